/* The searches of the total model. */
#ifndef SW_BOUND_TOTAL_SEARCH_H
#define SW_BOUND_TOTAL_SEARCH_H

#include "oracles/bound/job.h"

/* Bounds the total cost, and offers allocations that come as near to that as it can. Returns what
 * would explain an interval that it leaves: SW_SHORT_OF_MOVES if the model is too large. */
SwShortfall sw_search_totals(SwBoundJob *job);

/* On a small function, offers an allocation with the cheapest moves of those that spill least.
 * Z3 would take too long. */
void sw_search_fewest_moves(SwBoundJob *job);

#endif
