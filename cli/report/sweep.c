/* The shards' JSON is merged as it is, so that what a newer machine adds is kept. */
#include "cli/report/fuzz.h"

#include "cli/report/cost.h"
#include "cli/report/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const lists[] = {"functions", "findings", "errors"};
static const char *const settings[] = {"version", "weights", "frequencies", "objective"};

/* The machine knew the file by another name. */
static void merge_lists(json_t *merged, json_t *part, const char *path) {
    for (size_t i = 0; i < SW_COUNT(lists); i++) {
        json_t *list = json_object_get(part, lists[i]);
        for (size_t j = 0; j < json_array_size(list); j++)
            json_object_set_new(json_array_get(list, j), "file", cli_json_text(path));
        json_array_extend(json_object_get(merged, lists[i]), list);
    }
}

static int merge_job(json_t *merged, const SweepJob *job, const char *path) {
    const char *last = g_strrstr(job->out, SHARD_EXIT);
    int code = last ? (int)strtol(last + strlen(SHARD_EXIT), NULL, 10) : EXIT_REFUSED;
    json_t *part = json_loads(job->out, JSON_DISABLE_EOF_CHECK, NULL);
    if (!part)
        code = cli_worse(code, EXIT_REFUSED);
    if (code != EXIT_WELL)
        fprintf(stderr, "spillway: %s: %s\n%s", path,
                last && (part || *job->err) ? "its machine says:"
                                            : "its result is missing or damaged",
                job->err);
    for (size_t i = 0; i < SW_COUNT(settings); i++)
        json_object_set(merged, settings[i], json_object_get(part, settings[i]));
    merge_lists(merged, part, path);
    json_decref(part);
    return code;
}

static void add_row(Table *table, SwFunctionGaps functions, const char *allocator) {
    SwGapSums sums = sw_sum_gaps(functions, allocator);
    table_add(table, "%s\t%u\t%u\t%.1f\t%.1f", table_name(table->arena, allocator), sums.functions,
              sums.solved, sums.cost, sums.lower);
    if (sums.bounded.lower > 0)
        table_add(table, "%.1f%%", 100 * (sums.bounded.cost / sums.bounded.lower - 1));
    else
        table_add(table, "-");
    table_end_row(table);
}

static void print_summary(SwArena *arena, const GapCosts *costs) {
    Table table = {arena, "lr", {0}};
    table_add(&table, "allocator\tfunctions\tsolved\t%s cost\tlower bound\tgap",
              sw_objective_name(costs->objective));
    table_end_row(&table);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const SwFunctionGap *function = &costs->functions.at[i];
        for (uint32_t j = 0; j < function->allocators.count; j++)
            if (g_hash_table_add(seen, (char *)function->allocators.at[j].name))
                add_row(&table, costs->functions, function->allocators.at[j].name);
    }
    table_print(&table);
    puts(costs->has_weights ? sw_format(arena, "Weights: %s.", weights_text(arena, costs->weights))
                            : "");
}

int report_sweep(const Options *options, const SweepJob *jobs, const Baseline *baseline) {
    json_auto_t *merged = json_pack("{sn}", "weights");
    for (size_t i = 0; i < SW_COUNT(lists); i++)
        json_object_set_new(merged, lists[i], json_array());
    int code = EXIT_WELL;
    for (uint32_t i = 0; i < options->files.count; i++)
        code = cli_worse(code, merge_job(merged, &jobs[i], options->files.at[i]));
    GapCosts costs = gap_costs_from_json(options->arena, merged);
    if (code == EXIT_WELL)
        code = require_function(options, costs.functions.count);
    if (baseline->path && costs.functions.count) {
        SwComparison comparison;
        code = cli_worse(code, gap_compare(options->arena, baseline->path, &baseline->costs, &costs,
                                           &comparison));
        json_object_set_new(merged, "baseline", comparison_json(&comparison));
    }
    if (options->json)
        cli_print_json(json_incref(merged));
    else
        print_summary(options->arena, &costs);
    return code;
}
