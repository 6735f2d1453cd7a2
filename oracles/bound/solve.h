/* The work of sw_bound, which may run in a child process. */
#ifndef SW_BOUND_SOLVE_H
#define SW_BOUND_SOLVE_H

#include "oracles/bound/job.h"

void sw_solve_bound(SwArena *arena, const SwProblem *problem, const SwBoundSettings *settings,
                    SwWatcher watcher);

#endif
