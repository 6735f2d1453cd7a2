/* Which of an allocation's costs is minimised. */
#ifndef SW_BOUND_OBJECTIVE_H
#define SW_BOUND_OBJECTIVE_H

#include "core/spillway.h"

typedef enum { SW_OBJECTIVE_SPILL, SW_OBJECTIVE_TOTAL } SwObjective;

static inline const char *sw_objective_name(SwObjective objective) {
    return objective == SW_OBJECTIVE_TOTAL ? "total" : "spill";
}

static inline uint64_t sw_objective_cost(SwObjective objective, const SwCost *cost) {
    return objective == SW_OBJECTIVE_TOTAL ? cost->total_cost : cost->spill_cost;
}

/* Of two equal spill costs, the one with the cheaper moves wins. */
static inline bool sw_is_cheaper(SwObjective objective, const SwCost *one, const SwCost *other) {
    if (objective == SW_OBJECTIVE_SPILL && one->spill_cost != other->spill_cost)
        return one->spill_cost < other->spill_cost;
    return one->total_cost < other->total_cost;
}

#endif
