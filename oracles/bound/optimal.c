/* The solver as an allocator. */
#include "oracles/bound/optimal.h"

#include "core/support/error.h"

static bool keeps_order(const SwFunction *fn, const SwAllocation *allocation) {
    for (uint32_t at = 0; allocation->order && at < fn->inst_count; at++)
        if (allocation->order[at] != at)
            return false;
    return true;
}

SwHeuristics sw_best_heuristics(SwArena *arena, const SwProblem *problem, SwObjective objective,
                                SwError *error) {
    SwHeuristics best = {0};
    for (const SwAllocator *const *each = sw_allocators; *each; each++) {
        SwEvaluation result;
        if (!sw_evaluate(arena, *each, problem, &result, error))
            continue;
        sw_keep_cheaper(objective, &best.in_any_order, &result);
        if (keeps_order(problem->function, result.allocation))
            sw_keep_cheaper(objective, &best.as_written, &result);
    }
    return best;
}

void sw_keep_cheaper(SwObjective objective, SwEvaluation *best, const SwEvaluation *other) {
    if (other->allocated &&
        (!best->allocated || sw_is_cheaper(objective, &other->cost, &best->cost)))
        *best = *other;
}

static SwAllocation *allocate(const SwAllocator *self, SwArena *arena, const SwProblem *problem,
                              SwError *error) {
    SwBoundSettings settings = {.seconds = SW_BOUND_SECONDS};
    if (self->settings)
        settings = *(const SwBoundSettings *)self->settings;
    SwHeuristics known = sw_best_heuristics(arena, problem, settings.objective, error);
    SwEvaluation best = known.as_written;
    if (best.allocated && !best.cost.total_cost)
        return best.allocation;
    settings.has_upper = best.allocated != NULL;
    settings.upper = sw_objective_cost(settings.objective, &best.cost);
    settings.lower_only = false;
    settings.fewest_moves = true;
    SwBound bound;
    if (!sw_bound(arena, problem, &settings, &bound, error))
        return NULL;
    sw_keep_cheaper(settings.objective, &best,
                    &(SwEvaluation){bound.allocation, bound.allocated, .cost = bound.cost});
    if (bound.kind == SW_BOUND_INTERVAL || settings.objective == SW_OBJECTIVE_TOTAL)
        sw_keep_cheaper(settings.objective, &best, &known.in_any_order);
    return best.allocation;
}

const SwAllocator sw_optimal = {"optimal", allocate, NULL};
