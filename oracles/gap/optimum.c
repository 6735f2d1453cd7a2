#include "oracles/gap/optimum.h"

#include "core/ir/ir.h"
#include "oracles/bound/optimal.h"

#include <math.h>

uint32_t *sw_allocated_order(SwArena *arena, const SwFunction *source,
                             const SwFunction *allocated) {
    uint32_t *order = SW_NEW(arena, uint32_t, source->inst_count);
    uint32_t count = 0;
    bool changed = false;
    for (uint32_t number = 0; number < allocated->block_count; number++) {
        const SwBlock *block = &allocated->blocks[number];
        uint32_t first = count;
        for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
            if (allocated->insts[at].role != SW_ROLE_SOURCE)
                continue;
            order[count] = first + allocated->insts[at].origin;
            changed |= order[count] != count;
            count++;
        }
    }
    return changed ? order : NULL;
}

bool sw_find_optimum(SwArena *arena, const SwProblem *problem, SwBoundSettings settings,
                     const SwEvaluation *known, SwOptimum *optimum, SwError *error) {
    SwEvaluation best = known ? *known : (SwEvaluation){0};
    settings.has_upper = known != NULL;
    settings.upper = sw_objective_cost(settings.objective, &best.cost);
    SwBound bound;
    bool is_bounded = sw_bound(arena, problem, &settings, &bound, error);
    if (!is_bounded)
        bound = (SwBound){.why = "failed"};
    sw_keep_cheaper(settings.objective, &best,
                    &(SwEvaluation){.allocated = bound.allocated, .cost = bound.cost});
    uint64_t upper = sw_objective_cost(settings.objective, &best.cost);
    SwInterval interval = {.lower = sw_cost_value(problem, bound.lower),
                           .upper = sw_cost_value(problem, upper),
                           .has_upper = best.allocated != NULL,
                           .optimal = is_bounded && best.allocated && upper == bound.lower,
                           .certified = sw_cost_value(problem, bound.certified),
                           .seconds = bound.seconds,
                           .kind = bound.kind,
                           .why = bound.why,
                           .variables = bound.variables,
                           .constraints = bound.constraints};
    *optimum = (SwOptimum){interval, bound.lower, best};
    return is_bounded;
}

bool sw_gap(SwArena *arena, const SwProblem *problem, const SwFunction *allocated, double seconds,
            SwGap *gap, SwError *error) {
    const SwFunction *source = problem->function;
    if (source->allocated || !allocated->allocated)
        return sw_refuse(error, 0, "function %s: a gap needs it both before and after allocation",
                         source->name);
    SwEvaluation own = {.allocated = (SwFunction *)allocated};
    if (!sw_evaluate_judge(arena, problem, &own, error))
        return false;
    uint64_t cost = own.cost.spill_cost;
    if (cost == UINT64_MAX)
        return sw_refuse(error, 0, "function %s: the cost does not fit in 64 bits", source->name);
    SwBoundSettings settings = {seconds, .order = sw_allocated_order(arena, source, allocated)};
    SwOptimum optimum;
    if (!sw_find_optimum(arena, problem, settings, &own, &optimum, error))
        return false;
    *gap = (SwGap){.cost = cost,
                   .lower = optimum.lower,
                   .upper = optimum.best.cost.spill_cost,
                   .best = optimum.best.allocated,
                   .proved = optimum.interval.optimal,
                   .certified = optimum.interval.kind == SW_BOUND_CERTIFIED,
                   .gap = cost ? INFINITY : 0};
    if (optimum.lower)
        gap->gap = (double)(cost - optimum.lower) / (double)optimum.lower;
    return true;
}
