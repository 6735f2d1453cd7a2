/* Reads a report that was written earlier or elsewhere, and says how the costs have changed. */
#include "cli/report/gap.h"
#include "cli/report/table.h"
#include "core/support/text.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static uint32_t whole(double value) { return (uint32_t)fmin(fmax(round(value), 0), UINT32_MAX); }

static const char *text_at(SwArena *arena, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return sw_format(arena, "%s", text ? text : "");
}

static SwFunctionGap read_function(SwArena *arena, const json_t *json, SwObjective objective) {
    const json_t *regs = json_object_get(json, "registers");
    SwFunctionGap function = {
        text_at(arena, json, "file"), text_at(arena, json, "name"), text_at(arena, json, "target"),
        whole(number(json, "instructions")),
        .registers = {whole(number(regs, "integer")), whole(number(regs, "float"))}};
    const char *name = NULL;
    json_t *each = NULL;
    json_object_foreach(json_object_get(json, "allocators"), name, each) {
        const json_t *bound =
            json_object_get(json_object_get(each, "bound") ? each : json, "bound");
        SwAllocatorGap result = {
            sw_format(arena, "%s", name),
            .totals.spill_cost = number(each, "spill_cost"),
            .totals.total_cost = number(each, "total_cost"),
            .bound.lower = number(bound, "lower"),
            .bound.upper = number(bound, "upper"),
            .cost = number(each, objective == SW_OBJECTIVE_TOTAL ? "total_cost" : "spill_cost"),
            .bound.optimal = json_is_true(json_object_get(bound, "optimal"))};
        SW_PUSH(arena, function.allocators, result);
    }
    return function;
}

GapCosts gap_costs_from_json(SwArena *arena, const json_t *report) {
    const json_t *weights = json_object_get(report, "weights");
    const json_t *functions = json_object_get(report, "functions");
    GapCosts costs = {.weights = {whole(number(weights, "load") * SW_WEIGHT_UNIT),
                                  whole(number(weights, "store") * SW_WEIGHT_UNIT),
                                  whole(number(weights, "remat") * SW_WEIGHT_UNIT),
                                  whole(number(weights, "move") * SW_WEIGHT_UNIT),
                                  whole(number(weights, "size") * SW_WEIGHT_UNIT)},
                      .has_weights = json_object_size(weights) > 0,
                      .profiled = !strcmp(text_at(arena, report, "frequencies"), "profile"),
                      .predicted = !strcmp(text_at(arena, report, "frequencies"), "predict"),
                      .no_remat = json_is_false(json_object_get(report, "remat"))};
    if (!strcmp(text_at(arena, report, "objective"), sw_objective_name(SW_OBJECTIVE_TOTAL)))
        costs.objective = SW_OBJECTIVE_TOTAL;
    for (size_t i = 0; i < json_array_size(functions); i++)
        SW_PUSH(arena, costs.functions,
                read_function(arena, json_array_get(functions, i), costs.objective));
    return costs;
}

/* A stored report knows each allocator by its printable name. */
GapCosts gap_costs(const SwSurvey *survey) {
    GapCosts costs = {{0},
                      survey->settings->weights,
                      true,
                      survey->settings->profile,
                      survey->settings->no_remat,
                      survey->settings->bound.objective,
                      !strcmp(gap_frequencies(survey->settings), "predict")};
    for (uint32_t i = 0; i < survey->functions.count; i++) {
        SwFunctionGap copy = survey->functions.at[i];
        copy.allocators.at = sw_copy(survey->arena, copy.allocators.at, copy.allocators.count,
                                     sizeof(SwAllocatorGap));
        for (uint32_t j = 0; j < copy.allocators.count; j++)
            copy.allocators.at[j].name = table_name(survey->arena, copy.allocators.at[j].name);
        SW_PUSH(survey->arena, costs.functions, copy);
    }
    return costs;
}

static bool check_function(const json_t *function, size_t place, SwError *error) {
    json_t *results = json_object_get(function, "allocators");
    bool well = json_is_string(json_object_get(function, "file")) &&
                json_is_string(json_object_get(function, "name")) && json_is_object(results);
    const char *name = NULL;
    json_t *result = NULL;
    json_object_foreach(results, name, result) {
        well = well && json_is_number(json_object_get(result, "spill_cost")) &&
               json_is_number(json_object_get(result, "total_cost"));
    }
    return well ||
           sw_refuse(error, 0, "function %zu lacks its file, its name or a cost", place + 1);
}

static bool check_report(const json_t *report, SwError *error) {
    const json_t *functions = json_object_get(report, "functions");
    if (!json_is_array(functions) || !json_is_number(json_object_get(report, "version")))
        return sw_refuse(error, 0, "this is not the output of 'spillway gap --json'");
    if (number(report, "version") != GAP_JSON_VERSION)
        return sw_refuse(error, 0, "this report has version %g, and this program reads version %d",
                         number(report, "version"), GAP_JSON_VERSION);
    for (size_t i = 0; i < json_array_size(functions); i++)
        if (!check_function(json_array_get(functions, i), i, error))
            return false;
    return true;
}

static json_t *parse_report(const char *text, size_t length, SwError *error) {
    if (g_str_has_prefix(text, "\xFF\xFE") || g_str_has_prefix(text, "\xFE\xFF")) {
        sw_refuse(error, 0, "the file is in UTF-16; save it as UTF-8");
        return NULL;
    }
    size_t mark = sw_bom_length(text, length);
    json_error_t failure;
    json_t *report = json_loadb(text + mark, length - mark, 0, &failure);
    if (!report)
        sw_refuse(error, (uint32_t)SW_MAX(failure.line, 0), "this is not JSON: %s", failure.text);
    return report;
}

bool gap_read_baseline(SwArena *arena, const char *path, GapCosts *baseline, SwError *error) {
    size_t length = 0;
    const char *text = sw_file_read(arena, path, &length, error);
    json_auto_t *report = text ? parse_report(text, length, error) : NULL;
    if (!report || !check_report(report, error))
        return false;
    *baseline = gap_costs_from_json(arena, report);
    return true;
}

static void warn_if(bool differs, const char *path, const char *what) {
    if (differs)
        fprintf(stderr, "spillway: %s: warning: the baseline has other %s\n", path, what);
}

int gap_compare(SwArena *arena, const char *path, const GapCosts *baseline, const GapCosts *now,
                SwComparison *comparison) {
    SwError error;
    if (!sw_compare_gaps(arena, baseline->functions, now->functions, comparison, &error))
        return cli_report(path, &error);
    for (uint32_t i = 0; i < comparison->new_files.count; i++)
        fprintf(stderr, "spillway: %s: not compared: it matches no file of the baseline\n",
                table_name(arena, comparison->new_files.at[i]));
    for (uint32_t i = 0; i < comparison->rises.count; i++) {
        const SwRise *rise = &comparison->rises.at[i];
        fprintf(stderr, "spillway: %s: function %s: %s: the %s cost rose from %.10g to %.10g\n",
                rise->function->file, table_name(arena, rise->function->name), rise->allocator,
                rise->is_total ? "total" : "spill", rise->before, rise->after);
    }
    warn_if(comparison->other_registers, path, "registers");
    warn_if(memcmp(&baseline->weights, &now->weights, sizeof now->weights) != 0, path, "weights");
    warn_if(baseline->profiled != now->profiled || baseline->predicted != now->predicted, path,
            "frequencies");
    warn_if(baseline->no_remat != now->no_remat, path, "rules for rematerialisation");
    if (comparison->compared)
        return comparison->rises.count ? EXIT_FINDING : EXIT_WELL;
    sw_refuse(&error, 0, "the baseline has none of these functions with these allocators");
    return cli_report(path, &error);
}
