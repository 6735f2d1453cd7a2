/* A problem whose bound holds for LLVM's code itself, in which an allocator may do more than to an
 * imported function. docs/optimum.md lists what. Only the bound may be asked of it: it is no valid
 * function. */
#ifndef SW_ORACLES_LLVM_RELAX_H
#define SW_ORACLES_LLVM_RELAX_H

#include "core/llvm/narrow.h"

/* `problem` is that of the import's function, and `stage` lists every fold of its code. An
 * order of its instructions, which may be NULL, is replaced by that of the result's. */
SwProblem sw_llvm_relax(SwArena *arena, const SwProblem *problem, const SwLlvmImport *import,
                        const SwLlvmStage *stage, const uint32_t **order);

#endif
