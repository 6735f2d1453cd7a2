/* spillway gap: each allocator's cost, and the colours that the heuristic needs beside the fewest.
 */
#include "cli/allocators.h"
#include "cli/judged.h"
#include "cli/table.h"
#include "core/alloc/briggs/interference.h"
#include "oracles/color/color.h"

#include <stdio.h>

typedef struct {
    Options options;
    Allocators allocators;
    Table table;
    json_t *functions;
    int code;
} Gap;

/* The class's part of the interference graph, on the variables alone. */
static SwGraph class_graph(SwArena *arena, const SwFunction *fn, const SwInterference *whole,
                           SwClass cls) {
    uint32_t *vertex = sw_new_ids(arena, whole->nodes.count);
    uint32_t count = 0;
    for (SwVar var = 0; var < fn->var_count; var++)
        if (fn->vars[var].cls == cls)
            vertex[var] = count++;
    SwPairs edges = {0};
    for (uint32_t i = 0; i < whole->edges.count; i++) {
        SwPair edge = {vertex[whole->edges.at[i].key], vertex[whole->edges.at[i].item]};
        if (edge.key != SW_NONE && edge.item != SW_NONE)
            SW_PUSH(arena, edges, edge);
    }
    return sw_graph_new(arena, &edges, count);
}

static json_t *report_colors(Gap *gap, SwArena *arena, const SwHomes *homes) {
    static const char *const classes[] = {"integer", "float"};
    SwInterference whole = sw_interference(arena, homes);
    json_t *json = json_object();
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++) {
        SwGraph graph = class_graph(arena, homes->problem->function, &whole, cls);
        SwColoring colors = sw_color(arena, &graph, (SwList){0}, gap->options.timeout);
        table_add(&gap->table, "%u / %s%u", colors.simplify,
                  colors.optimal ? "" : ">=", colors.lower);
        json_object_set_new(json, classes[cls],
                            json_pack("{si si sb s{si si}}", "lower", colors.lower, "upper",
                                      colors.upper, "optimal", colors.optimal, "heuristics",
                                      "simplify", colors.simplify, "dsatur", colors.dsatur));
    }
    return json;
}

static bool report_function(Gap *gap, SwArena *arena, const Input *input, uint32_t symbol,
                            SwError *error) {
    SwProblem problem = input_problem(arena, input, symbol, &gap->options);
    const SwFunction *fn = problem.function;
    Judged *judged = SW_NEW(arena, Judged, gap->allocators.count);
    uint64_t upper = UINT64_MAX;
    for (uint32_t i = 0; i < gap->allocators.count; i++) {
        if (!allocate_judged(arena, gap->allocators.at[i], &problem, &judged[i], error))
            return false;
        upper = SW_MIN(upper, judged[i].cost.spill_cost);
    }
    SwPreds preds = sw_preds(arena, fn);
    SwHomes homes;
    if (!sw_homes(arena, &problem, &preds, &homes, error))
        return false;
    SwPressure pressure = sw_pressure(arena, fn, &homes.liveness);
    table_add(&gap->table, "%s\t%s\tcorrect\t%u\t%u, %u", table_name(arena, input->path),
              table_name(arena, fn->name), fn->inst_count, pressure.peak[SW_INT],
              pressure.peak[SW_FLOAT]);
    json_t *colors = report_colors(gap, arena, &homes);
    json_t *allocators = json_object();
    for (uint32_t i = 0; i < gap->allocators.count; i++) {
        Totals totals = {0};
        add_to_totals(&totals, &problem, &judged[i]);
        table_add(&gap->table, "%.1f", totals.spill_cost);
        json_object_set_new(allocators, gap->allocators.at[i]->name, totals_json(&totals));
    }
    table_end_row(&gap->table);
    json_array_append_new(gap->functions,
                          json_pack("{so so si s{sf sf sb sf} so so}", "file",
                                    cli_json_text(input->path), "name", cli_json_text(fn->name),
                                    "instructions", fn->inst_count, "bound", "lower", 0.0, "upper",
                                    sw_cost_value(&problem, upper), "optimal", upper == 0,
                                    "seconds", 0.0, "allocators", allocators, "colors", colors));
    return true;
}

static void report_file(Gap *gap, const char *path) {
    SwArena *arena = cli_arena();
    SwError error;
    Input input = {0};
    if (!load_source(arena, path, &gap->options, &input, &error))
        gap->code = cli_worse(gap->code, cli_report(path, &error));
    for (uint32_t i = 0; i < input.functions.count; i++) {
        SwArena *scratch = cli_arena();
        if (!report_function(gap, scratch, &input, input.functions.at[i], &error))
            gap->code = cli_worse(gap->code, cli_report(path, &error));
        sw_arena_free(scratch);
        cli_progress(path, i + 1, input.functions.count);
    }
    sw_arena_free(arena);
}

static void report_files(Gap *gap) {
    const Options *options = &gap->options;
    gap->table = (Table){options->arena, "lllr", {0}};
    gap->functions = json_array();
    table_add(&gap->table,
              "file\tfunction\tverdict\tinstructions\tpressure\tinteger colours\tfloat colours");
    for (uint32_t i = 0; i < gap->allocators.count; i++)
        table_add(&gap->table, "%s", gap->allocators.at[i]->name);
    table_end_row(&gap->table);
    for (uint32_t i = 0; i < options->files.count; i++)
        report_file(gap, options->files.at[i]);
    if (gap->code == EXIT_WELL)
        gap->code = require_function(options, json_array_size(gap->functions));
    json_t *json = json_pack("{so so}", "weights", weights_json(options->weights), "functions",
                             gap->functions);
    if (options->json) {
        cli_print_json(json);
        return;
    }
    json_decref(json);
    table_print(&gap->table);
    printf("Colours: simplify and select / the fewest possible. Spill cost: %s.\n",
           weights_text(options->arena, options->weights));
}

int command_gap(int argc, char **argv) {
    static const Usage usage = {
        .arguments = "FILE...",
        .about = "Gives each allocator's cost, and each function's chromatic number.\v"
                 "Example: spillway gap --regs 8 program.c",
        .groups = WITH_INPUT | WITH_ALLOCATORS | WITH_FUNCTION | WITH_TIMEOUT | WITH_JSON,
        .min_files = 1,
        .max_files = UINT32_MAX};
    Gap gap = {.options = parse_options(&usage, argc, argv, NULL)};
    SwError error;
    if (choose_allocators(&gap.options, &gap.allocators, &error))
        report_files(&gap);
    else
        gap.code = cli_report(NULL, &error);
    sw_arena_free(gap.options.arena);
    return gap.code;
}
