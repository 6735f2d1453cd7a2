/* What the target lets an allocator do to an imported function's operands. */
#ifndef SW_ORACLES_LLVM_LIBERTIES_H
#define SW_ORACLES_LLVM_LIBERTIES_H

#include "core/llvm/narrow.h"
#include "oracles/bound/liberties.h"

/* For the bound, all that might be allowed; for an allocation, only what can be written back. */
typedef enum { SW_LIBERTIES_POSSIBLE, SW_LIBERTIES_CERTAIN } SwLibertyKind;

/* By operand. `stage` lists every fold of the import's code. A possible repeat may have any number
 * of sources, and may load. */
SwLiberty *sw_llvm_liberties(SwArena *arena, const SwLlvmImport *import, const SwLlvmStage *stage,
                             SwLibertyKind kind);

/* LLVM's instruction that an imported one stands for; or NULL. */
const SwProbeInst *sw_llvm_original(const SwLlvmImport *import, uint32_t at);

/* NULL unless operand `id` of instruction `at` stands for a virtual register. */
const SwProbeOperand *sw_llvm_virtual(const SwLlvmImport *import, uint32_t at, uint32_t id);

/* One of LLVM's that is neither a copy nor a constant. */
bool sw_llvm_is_ordinary(const SwLlvmImport *import, uint32_t at);

#endif
