/* What `optimal` falls back on, for those who run its steps themselves. */
#ifndef SW_BOUND_OPTIMAL_H
#define SW_BOUND_OPTIMAL_H

#include "oracles/bound/bound.h"
#include "oracles/evaluate.h"

/* The cheapest checked allocations of the built-in heuristics; with no function if there is none.
 */
typedef struct {
    SwEvaluation as_written, in_any_order;
} SwHeuristics;

/* `error` is that of the last one that failed. */
SwHeuristics sw_best_heuristics(SwArena *arena, const SwProblem *problem, SwObjective objective,
                                SwError *error);

/* Either may have no function. */
void sw_keep_cheaper(SwObjective objective, SwEvaluation *best, const SwEvaluation *other);

#endif
