/* What LLVM's allocators may do to a plain function, beyond what ours can: read or write an operand
 * in memory, and repeat an instruction that reads registers. */
#ifndef SW_BOUND_LIBERTIES_H
#define SW_BOUND_LIBERTIES_H

#include "core/spillway.h"

/* Flags, by operand. An instruction has one operand in memory at most; a tied pair counts as one,
 * and so do two sources that are one variable. */
typedef uint8_t SwLiberty;

enum {
    SW_MAY_FOLD = 1,          /* it may be a slot */
    SW_MAY_FOLD_CONSTANT = 2, /* it may be SW_POOL: its variable is only ever a loaded constant */
    /* The only result, untied, of an opaque instruction that may be deleted, and repeated wherever
     * its result has come from it on every path and its sources are still live. */
    SW_MAY_REPEAT = 4
};

#define SW_MOST_REPEAT_SOURCES 3

/* Checks and prices a wide allocation that takes them. */
bool sw_judge_with_liberties(SwArena *arena, const SwProblem *problem, const SwLiberty *liberties,
                             const SwAllocation *allocation, SwCost *cost, SwError *error);

#endif
