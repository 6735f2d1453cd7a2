/* Judges of the cost, for faults that leave the code correct. Each returns true if all is well. */
#ifndef SW_FUZZ_RECOUNT_H
#define SW_FUZZ_RECOUNT_H

#include "fuzz/finding.h"
#include "oracles/interp/run.h"

/* The problem's frequencies must conserve flow. */
bool recount_flow(SwArena *arena, const SwProblem *problem, Finding *finding);

/* Priced by the profile of the run before, `allocated` must have as many loads and stores as the
 * run after executed. */
bool recount_traffic(const SwProgram *source, const SwRun *before, const SwProgram *allocated,
                     const SwRun *after, Finding *finding);

#endif
