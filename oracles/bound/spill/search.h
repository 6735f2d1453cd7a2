/* The searches of the spill model. Each returns what would explain an interval that it leaves. */
#ifndef SW_BOUND_SPILL_SEARCH_H
#define SW_BOUND_SPILL_SEARCH_H

#include "oracles/bound/job.h"

/* Bounds the spill cost, and offers allocations that come as near to that as it can. */
SwShortfall sw_search_spills(SwBoundJob *job);

/* The same, but it settles for the relaxation and one allocation. */
SwShortfall sw_search_spills_briefly(SwBoundJob *job, double deadline);

/* Bounds the total cost, by the spill cost and the moves that are forced. */
SwShortfall sw_search_forced_moves(SwBoundJob *job);

#endif
