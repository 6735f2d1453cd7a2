/* Why one allocation's spill code costs more than another's. Every report takes it from here. */
#ifndef SW_EXPLAIN_CAUSES_H
#define SW_EXPLAIN_CAUSES_H

#include "oracles/gap/gap.h"

/* Both have passed the checker, with one order of instructions. The costs add up to the cost
 * of `own` less that of `best`, and there are none unless that is positive. */
SwAvoidables sw_find_avoidable(SwArena *arena, const SwProblem *problem, SwObjective objective,
                               const SwFunction *own, const SwFunction *best);

/* Sets each allocator's `avoidable`. */
void sw_find_causes(SwArena *arena, const SwProblem *problem, SwFunctionGap *gap);

/* As in JSON, such as "hot-block"; and in words. */
const char *sw_waste_name(SwWaste cause);
const char *sw_waste_text(SwWaste cause);

#endif
