/* `split` beside LLVM's greedy allocator and the proved bound, on the same RISC-V machine code.
 * The one argument is the solver's seconds for each function; with 0 nothing is bounded. */
#include "oracles/driver/llvm.h"
#include "cli/report/cost.h"
#include "core/support/text.h"
#include "oracles/bound/bound.h"
#include "tests/bench/support/timing.h"

#include <glib.h>
#include <stdio.h>

#define DEFAULT_SECONDS 10.0

enum { SPLIT, GREEDY, RIVALS };

typedef struct {
    double spill, saves, total, seconds;
    double spill_where_proved; /* in the functions whose optimum is known */
} Score;

typedef struct {
    Score scores[RIVALS];
    double lower, optimum; /* the bound of every function; and of those where it is met */
    uint32_t functions, proved;
} Scores;

static void add_row(Scores *sum, const Scores *row) {
    for (int i = 0; i < RIVALS; i++) {
        sum->scores[i].spill += row->scores[i].spill;
        sum->scores[i].saves += row->scores[i].saves;
        sum->scores[i].total += row->scores[i].total;
        sum->scores[i].seconds += row->scores[i].seconds;
        sum->scores[i].spill_where_proved += row->scores[i].spill_where_proved;
    }
    sum->lower += row->lower;
    sum->optimum += row->optimum;
    sum->functions += row->functions;
    sum->proved += row->proved;
}

static Scores measure_function(const SwInput *input, uint32_t symbol, const Options *options) {
    const SwAllocator *const rivals[RIVALS] = {
        sw_allocator_find("split"), sw_llvm_allocator_named(options->arena, "llvm-greedy")};
    SwArena *arena = cli_arena();
    SwProblem problem = sw_input_problem(arena, input, symbol, &options->settings);
    SwBoundSettings settings = {
        .seconds = options->settings.timeout, .upper = UINT64_MAX, .has_upper = true};
    SwError error;
    Scores row = {.functions = 1};
    for (int i = 0; i < RIVALS; i++) {
        SwEvaluation judged;
        if (!sw_allocate_judged(arena, rivals[i], &problem, &cli_hooks, &judged, &error))
            bench_fail(input->path, &error);
        settings.upper = SW_MIN(settings.upper, judged.cost.spill_cost);
        row.scores[i] = (Score){sw_cost_value(&problem, judged.cost.spill_cost),
                                sw_cost_value(&problem, judged.cost.save_cost),
                                sw_cost_value(&problem, judged.cost.total_cost), 0, 0};
    }
    SwBound bound;
    if (!sw_bound(arena, &problem, &settings, &bound, &error))
        bench_fail(input->path, &error);
    row.lower = sw_cost_value(&problem, bound.lower);
    row.proved = bound.kind != SW_BOUND_INTERVAL;
    row.optimum = row.proved * row.lower;
    for (int i = 0; i < RIVALS; i++)
        row.scores[i].spill_where_proved = row.proved * row.scores[i].spill;
    sw_arena_free(arena);
    return row;
}

static Scores measure_file(const SwInput *input, const Options *options) {
    Scores sum = {0};
    for (uint32_t i = 0; i < input->functions.count; i++) {
        cli_progress(input->path, i, input->functions.count);
        Scores row = measure_function(input, input->functions.at[i], options);
        add_row(&sum, &row);
    }
    cli_progress("", 0, 0);
    SwSettings whole = options->settings;
    if (g_str_has_suffix(input->path, "/stb_image.h"))
        SW_PUSH(options->arena, whole.clang_flags, "-DSTB_IMAGE_IMPLEMENTATION");
    Seconds seconds = bench_time_beside_greedy(input, &whole);
    sum.scores[SPLIT].seconds = seconds.split;
    sum.scores[GREEDY].seconds = seconds.greedy;
    return sum;
}

/* ---- Tables ---- */

typedef struct {
    Table ratios, gaps;
} Tables;

static void add_ratio(Table *table, double ours, double theirs) {
    table_add(table, "%s", theirs > 0 ? sw_format(table->arena, "%.2f", ours / theirs) : "-");
}

static void add_gap(Table *table, double cost, double bound) {
    table_add(table, "%s",
              bound > 0 ? sw_format(table->arena, "%.1f%%", 100 * (cost / bound - 1)) : "-");
}

static void show_row(Tables *tables, const char *name, const Scores *row) {
    const Score *split = &row->scores[SPLIT];
    const Score *greedy = &row->scores[GREEDY];
    table_add(&tables->ratios, "%s\t%.0f", name, greedy->spill);
    add_ratio(&tables->ratios, split->spill, greedy->spill);
    add_ratio(&tables->ratios, split->spill - split->saves, greedy->spill - greedy->saves);
    add_ratio(&tables->ratios, split->total, greedy->total);
    table_add(&tables->ratios, "%.1f", 1e3 * greedy->seconds);
    add_ratio(&tables->ratios, split->seconds, greedy->seconds);
    table_end_row(&tables->ratios);
    table_add(&tables->gaps, "%s\t%u\t%u", name, row->functions, row->proved);
    add_gap(&tables->gaps, greedy->spill_where_proved, row->optimum);
    add_gap(&tables->gaps, split->spill_where_proved, row->optimum);
    add_gap(&tables->gaps, greedy->spill, row->lower);
    add_gap(&tables->gaps, split->spill, row->lower);
    table_end_row(&tables->gaps);
}

/* Each program counts alike, so that one hot loop cannot decide the figure. */
static void show_means(Tables *tables, const Scores *rows, uint32_t count) {
    double spill = 0;
    double total = 0;
    double gaps[2][RIVALS] = {{0}};
    uint32_t counts[2] = {0};
    for (const Scores *row = rows; row < rows + count; row++) {
        spill += row->scores[SPLIT].spill / row->scores[GREEDY].spill;
        total += row->scores[SPLIT].total / row->scores[GREEDY].total;
        counts[0] += row->optimum > 0;
        counts[1] += row->lower > 0;
        for (int i = 0; i < RIVALS; i++) {
            gaps[0][i] += row->optimum > 0 ? row->scores[i].spill_where_proved / row->optimum : 0;
            gaps[1][i] += row->lower > 0 ? row->scores[i].spill / row->lower : 0;
        }
    }
    table_add(&tables->ratios, "mean over programs\t-\t%.2f\t-\t%.2f\t-\t-", spill / count,
              total / count);
    table_end_row(&tables->ratios);
    table_add(&tables->gaps, "mean over programs\t-\t-");
    for (int kind = 0; kind < 2; kind++) {
        add_gap(&tables->gaps, gaps[kind][GREEDY], counts[kind]);
        add_gap(&tables->gaps, gaps[kind][SPLIT], counts[kind]);
    }
    table_end_row(&tables->gaps);
}

static Tables new_tables(SwArena *arena) {
    Tables tables = {{arena, "lr", {0}}, {arena, "lr", {0}}};
    table_add(&tables.ratios, "split over llvm-greedy\tgreedy's spill cost\tspill cost\t"
                              "without saves\ttotal cost\tLLVM's ms\ttime");
    table_end_row(&tables.ratios);
    table_add(&tables.gaps, "Gap\tfunctions\toptimum proved\tgreedy, in those\tsplit, in those\t"
                            "greedy, in all, at most\tsplit, in all, at most");
    table_end_row(&tables.gaps);
    return tables;
}

int main(int argc, char **argv) {
    Options options = bench_options();
    options.settings.target = "riscv64";
    options.settings.allocators = "llvm-greedy";
    options.settings.timeout = argc > 1 ? g_ascii_strtod(argv[1], NULL) : DEFAULT_SECONDS;
    Inputs inputs = bench_inputs(&options, BENCH_CORPUS | BENCH_LIBRARIES);
    Tables tables = new_tables(options.arena);
    Scores *rows = SW_NEW(options.arena, Scores, inputs.count);
    Scores sum = {0};
    for (uint32_t i = 0; i < inputs.count; i++) {
        g_autofree char *name = g_path_get_basename(inputs.at[i].path);
        rows[i] = measure_file(&inputs.at[i], &options);
        show_row(&tables, name, &rows[i]);
        add_row(&sum, &rows[i]);
    }
    show_row(&tables, "sum", &sum);
    show_means(&tables, rows, inputs.count);
    table_print(&tables.ratios);
    putchar('\n');
    table_print(&tables.gaps);
    printf("Solver: %g s for each function. Weights: %s.\n", options.settings.timeout,
           weights_text(options.arena, options.settings.weights));
    sw_arena_free(options.arena);
    return 0;
}
