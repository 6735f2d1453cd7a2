/* A second opinion on MIR, which shares only the reader with the verifier. */
#ifndef SW_TESTS_MIR_SIMULATE_H
#define SW_TESTS_MIR_SIMULATE_H

#include "core/mir/module.h"

/* Runs both functions along the same random paths, with a new value for each result. Returns
 * whether some instruction then reads different values in the two. They must differ only in their
 * registers, copies, constants and spill code, and no virtual register may be read undefined. */
bool mir_runs_differ(SwArena *arena, const SwMirFunction *before, const SwMirFunction *after);

#endif
