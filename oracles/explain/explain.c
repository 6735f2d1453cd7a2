#include "oracles/explain/explain.h"

/* Every block's live variables are listed, and every range is drawn. */
#define MAX_LIVE_POINTS 10000000U

static bool analyse(SwExplanation *explanation, SwError *error) {
    SwArena *arena = explanation->arena;
    const SwFunction *fn = explanation->problem->function;
    if (fn->inst_count > SW_MAX_LISTED_INSTS)
        return sw_refuse(error, 0, "function %s has %u instructions, and a page shows at most %u",
                         fn->name, fn->inst_count, SW_MAX_LISTED_INSTS);
    explanation->cfg = sw_cfg(arena, fn);
    explanation->notes = SW_NEW(arena, const char *, fn->var_count);
    if (!sw_homes(arena, explanation->problem, &explanation->cfg.preds, &explanation->homes, error))
        return false;
    SwPressure pressure = sw_pressure(arena, fn, &explanation->homes.liveness);
    uint64_t peak = (uint64_t)pressure.peak[SW_INT] + pressure.peak[SW_FLOAT];
    return peak * fn->inst_count <= MAX_LIVE_POINTS ||
           sw_refuse(error, 0, "function %s: instructions times pressure pass a page's limit of %u",
                     fn->name, MAX_LIVE_POINTS);
}

static bool find_optimum(SwExplainer *explainer, SwExplanation *explanation, SwError *error) {
    const SwEvaluation *own = &explanation->own;
    const SwEvaluation *known = &explainer->written.best;
    SwBoundSettings bound = sw_bound_settings(explainer->settings);
    bound.objective = SW_OBJECTIVE_SPILL;
    bound.order =
        sw_allocated_order(explainer->arena, explainer->problem->function, own->allocated);
    explanation->reordered = bound.order != NULL;
    if (!bound.order && known->allocated && known->cost.spill_cost <= own->cost.spill_cost) {
        explanation->optimum = explainer->written;
        return true;
    }
    if (!sw_find_optimum(explainer->arena, explainer->problem, bound, own, &explanation->optimum,
                         error))
        return false;
    if (!bound.order)
        explainer->written = explanation->optimum;
    return true;
}

bool sw_explain(SwExplainer *explainer, const SwAllocator *allocator, SwExplanation *explanation,
                SwError *error) {
    *explanation = (SwExplanation){.arena = explainer->arena, .problem = explainer->problem};
    if (!analyse(explanation, error) ||
        !sw_allocate_judged(explainer->arena, sw_watch(explanation, allocator), explainer->problem,
                            &explainer->settings->hooks, &explanation->own, error) ||
        !find_optimum(explainer, explanation, error))
        return false;
    sw_explain_pressure(explanation);
    sw_explain_spills(explanation);
    return true;
}

uint32_t sw_dearest_function(SwArena *arena, const SwInput *input, const SwAllocator *allocator,
                             const SwSettings *settings, SwError *error) {
    uint32_t dearest = input->functions.at[0];
    double most = -1;
    for (uint32_t i = 0; i < input->functions.count; i++) {
        uint32_t symbol = input->functions.at[i];
        if (input->program->symbols[symbol].function->inst_count > SW_MAX_LISTED_INSTS)
            continue;
        SwArena *scratch = sw_arena_scratch(arena);
        SwProblem problem = sw_input_problem(scratch, input, symbol, settings);
        SwEvaluation judged = {0};
        bool allocated =
            sw_allocate_judged(scratch, allocator, &problem, &settings->hooks, &judged, error);
        double cost = sw_cost_value(&problem, judged.cost.spill_cost);
        sw_arena_free(scratch);
        if (!allocated)
            return SW_NONE;
        dearest = cost > most ? symbol : dearest;
        most = SW_MAX(most, cost);
        sw_progress(&settings->hooks, input->path, i + 1, input->functions.count);
    }
    sw_progress(&settings->hooks, "", 0, 0);
    return dearest;
}
