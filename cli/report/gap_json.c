#include "cli/report/cost.h"
#include "cli/report/gap.h"
#include "cli/report/table.h"
#include "cli/report/verdicts.h"

static json_t *ratio_json(double cost, double lower) {
    return lower > 0 ? json_real(cost / lower - 1) : json_null();
}

static json_t *classes_json(const uint32_t *counts) {
    return json_pack("{si si}", "integer", counts[SW_INT], "float", counts[SW_FLOAT]);
}

static json_t *coloring_json(const SwColoring *colors) {
    return json_pack("{si si sb s{si si}}", "lower", colors->lower, "upper", colors->upper,
                     "optimal", colors->optimal, "heuristics", "simplify", colors->simplify,
                     "dsatur", colors->dsatur);
}

static json_t *names_json(const SwSpilledVars *set) {
    json_t *names = json_array();
    for (uint32_t i = 0; i < set->names.count; i++)
        json_array_append_new(names, json_string(set->names.at[i]));
    return names;
}

static json_t *colors_json(const SwColorAnswers *answers) {
    json_t *colors = NULL;
    json_t *sets = NULL;
    if (answers->has_colorings)
        colors = json_pack("{so so}", "integer", coloring_json(&answers->colorings[SW_INT]),
                           "float", coloring_json(&answers->colorings[SW_FLOAT]));
    if (answers->has_spill_sets)
        sets = json_pack("{sf sf sb sf so s{sf so}}", "lower", answers->lower, "upper",
                         answers->best.cost, "optimal", answers->optimal, "seconds",
                         answers->seconds, "variables", names_json(&answers->best), "briggs",
                         "cost", answers->briggs.cost, "variables", names_json(&answers->briggs));
    return json_pack("{so so? so?}", "pressure", classes_json(answers->pressure.peak), "colors",
                     colors, "spill_set", sets);
}

static json_t *result_json(const SwAllocatorGap *result) {
    json_t *json = totals_json(&result->totals);
    json_t *rest = json_pack("{sf sf sf so so*}", "save_cost", result->save_cost, "weighted_loads",
                             result->weighted_loads, "weighted_stores", result->weighted_stores,
                             "gap", ratio_json(result->cost, result->bound.lower), "bound",
                             result->reordered ? interval_json(&result->bound) : NULL);
    json_object_update_new(json, rest);
    json_object_set_new(json, "extra_moves", json_real(result->extra_moves));
    json_object_set_new(json, "avoidable", avoidable_json(result->avoidable));
    return json;
}

static json_t *function_json(SwArena *arena, const SwFunctionGap *function, bool with_code) {
    json_t *json = json_pack("{ss ss si so ss}", "file", function->file, "name", function->name,
                             "instructions", function->instructions, "registers",
                             classes_json(function->registers), "target", function->target);
    if (function->colors.has_pressure)
        json_object_update_new(json, colors_json(&function->colors));
    json_t *results = json_object();
    for (uint32_t i = 0; i < function->allocators.count; i++)
        json_object_set_new(results, table_name(arena, function->allocators.at[i].name),
                            result_json(&function->allocators.at[i]));
    json_t *code = with_code ? json_loads(function->attachment, 0, NULL) : NULL;
    json_object_update_new(json, json_pack("{so so so* ss}", "bound",
                                           interval_json(&function->bound), "allocators", results,
                                           "code", code, "verdict", gap_verdict(function)));
    return json;
}

static json_t *sums_json(SwGapSums sums) {
    json_t *json = totals_json(&sums.totals);
    json_object_update_new(json, json_pack("{sf sf sf sf si si si so s{sf sf sf}}",
                                           "weighted_loads", sums.weighted_loads, "weighted_stores",
                                           sums.weighted_stores, "lower", sums.lower, "upper",
                                           sums.upper, "functions", sums.functions, "at_bound",
                                           sums.at_bound, "reordered", sums.reordered, "gap",
                                           ratio_json(sums.bounded.cost, sums.bounded.lower),
                                           "bounded", "cost", sums.bounded.cost, "lower",
                                           sums.bounded.lower, "upper", sums.bounded.upper));
    return json;
}

static json_t *summary_json(const SwSurvey *survey, SwFunctionGaps functions) {
    json_t *allocators = json_object();
    for (uint32_t i = 0; i < survey->allocators.count; i++) {
        const char *name = survey->allocators.at[i]->name;
        json_t *json = sums_json(sw_sum_gaps(functions, name));
        json_object_set_new(json, "gaps",
                            averages_json(sw_average_ratio(survey->arena, functions, name), 1));
        if (functions.at == survey->functions.at)
            json_object_set_new(json, "causes", causes_json(survey, name));
        json_object_set_new(allocators, table_name(survey->arena, name), json);
    }
    SwBoundSums sums = sw_sum_bounds(functions);
    return json_pack("{si si si si si sf sf s{si sf} so}", "functions", functions.count, "spilling",
                     sums.spilling, "certified", sums.kinds[SW_BOUND_CERTIFIED], "solver-optimal",
                     sums.kinds[SW_BOUND_SOLVER_OPTIMAL], "interval", sums.kinds[SW_BOUND_INTERVAL],
                     "lower", sums.lower, "upper", sums.upper, "unbounded", "functions",
                     sums.unbounded, "cost", sums.unbounded_cost, "allocators", allocators);
}

static json_t *sweep_json(const SwSurvey *survey) {
    json_t *sweep = survey->sweep.count ? json_array() : NULL;
    for (uint32_t point = 0; point < survey->sweep.count; point++) {
        uint32_t count = survey->sweep.at[point];
        json_t *regs = count == SW_ALL_REGS ? json_string("all") : json_integer(count);
        json_array_append_new(sweep, json_pack("{so so}", "regs", regs, "summary",
                                               summary_json(survey, survey->swept[point])));
    }
    return sweep;
}

json_t *comparison_json(const SwComparison *comparison) {
    json_t *rises = json_array();
    for (uint32_t i = 0; i < comparison->rises.count; i++) {
        const SwRise *rise = &comparison->rises.at[i];
        json_t *json = json_pack("{ss ss ss ss sf sf}", "file", rise->function->file, "name",
                                 rise->function->name, "allocator", rise->allocator, "cost",
                                 rise->is_total ? "total_cost" : "spill_cost", "before",
                                 rise->before, "after", rise->after);
        json_array_append_new(rises, json);
    }
    return json_pack("{si si si so}", "compared", comparison->compared, "fell", comparison->fell,
                     "unmatched", comparison->unmatched, "rises", rises);
}

/* As --regs takes it; null if that was not given. */
static json_t *regs_json(SwRegLimit regs) {
    const uint8_t *count = regs.count;
    if (!count[SW_INT] || count[SW_INT] == SW_ALL_REGS)
        return count[SW_INT] ? json_string("all") : json_null();
    return count[SW_INT] == count[SW_FLOAT] ? json_sprintf("%u", count[SW_INT])
                                            : json_sprintf("%u,%u", count[SW_INT], count[SW_FLOAT]);
}

json_t *gap_json(const GapReport *report, const bool *with_code) {
    const SwSurvey *survey = &report->survey;
    const SwSettings *settings = survey->settings;
    json_t *functions = json_array();
    for (uint32_t i = 0; i < survey->functions.count; i++)
        json_array_append_new(functions, function_json(survey->arena, &survey->functions.at[i],
                                                       with_code && with_code[i]));
    return json_pack("{si ss sb so so ss sf ss so so so so so* so*}", "version", GAP_JSON_VERSION,
                     "objective", gap_objective(survey), "remat", !settings->no_remat, "regs",
                     regs_json(settings->regs), "weights", weights_json(settings->weights),
                     "frequencies", gap_frequencies(settings), "timeout", settings->timeout,
                     "solver", settings->bound.solver == SW_SOLVER_Z3 ? "z3" : "cbc", "functions",
                     functions, "findings", failures_json(report->failures, true), "errors",
                     failures_json(report->failures, false), "summary",
                     summary_json(survey, survey->functions), "sweep", sweep_json(survey),
                     "baseline", report->comparison ? comparison_json(report->comparison) : NULL);
}
