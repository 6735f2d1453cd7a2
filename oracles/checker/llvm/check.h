/* Checks one run of one of LLVM's passes. */
#ifndef SW_CHECKER_LLVM_CHECK_H
#define SW_CHECKER_LLVM_CHECK_H

#include "core/llvm/dump.h"
#include "core/support/graph.h"

/* Proves that on every path the code after the pass gives each instruction the values that it had
 * before, within its constraints, and that the marks which later passes rely on are true. What is
 * not modelled is refused. `*culprit` is the instruction to blame, after the pass; or NULL. */
bool sw_check_llvm_stage(SwArena *arena, const SwLlvmDump *dump, const SwLlvmStage *stage,
                         const SwProbeInst **culprit, SwError *error);

/* Which instructions both sides have, in the same order. */
typedef struct {
    uint32_t *anchor_of; /* by instruction of the result: the source's, or SW_NONE */
    uint32_t *partner;   /* the converse */
    SwLists forms_of;    /* by instruction of the source */
} SwLlvmPairing;

bool sw_pair_llvm_stage(SwArena *arena, const SwLlvmDump *dump, const SwLlvmStage *stage,
                        SwLlvmPairing *pairing);

#endif
