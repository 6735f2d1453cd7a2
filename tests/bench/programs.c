/* `split` on the two sets of real programs in programs.txt, beside the bound and LLVM's greedy
 * allocator; and what an interpreter of each set executes. The arguments are the solver's seconds
 * for each function, and then perhaps the one thing to measure: a set, "lua" or "mujs". */
#include "tests/bench/support/programs.h"
#include "oracles/bound/bound.h"
#include "oracles/driver/llvm.h"
#include "oracles/interp/run.h"
#include "tests/bench/support/timing.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FEW_REGISTERS = 12 };

/* ---- One program on one machine ---- */

typedef struct {
    SwTotals split, greedy;
    Seconds seconds;
    double spills, lower; /* of the functions that have a bound */
    uint32_t unbounded;
} Score;

static SwCost add_allocation(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                             SwTotals *totals) {
    SwEvaluation judged;
    SwError error;
    if (!sw_allocate_judged(arena, allocator, problem, &cli_hooks, &judged, &error))
        bench_fail(NULL, &error);
    sw_add_to_totals(totals, problem, &judged);
    return judged.cost;
}

static void add_function(Score *score, const SwInput *input, uint32_t symbol,
                         const SwSettings *settings) {
    SwArena *arena = cli_arena();
    SwProblem problem = sw_input_problem(arena, input, symbol, settings);
    uint64_t cost =
        add_allocation(arena, sw_allocator_find("split"), &problem, &score->split).spill_cost;
    if (settings->target)
        add_allocation(arena, sw_llvm_allocator_named(arena, settings->allocators), &problem,
                       &score->greedy);
    SwBoundSettings solver = {
        .seconds = settings->timeout, .upper = cost, .has_upper = true, .lower_only = true};
    SwBound bound = {0};
    SwError error;
    if (cost && !sw_bound(arena, &problem, &solver, &bound, &error))
        bench_fail(input->path, &error);
    bool is_unbounded = cost && !bound.lower && !bound.is_closed;
    score->unbounded += is_unbounded;
    score->spills += is_unbounded ? 0 : sw_cost_value(&problem, cost);
    score->lower += sw_cost_value(&problem, bound.lower);
    sw_arena_free(arena);
}

static Score score_of(const Program *program, SwSettings settings) {
    Score score = {0};
    settings.clang_flags = program->flags;
    for (uint32_t i = 0; i < program->files.count; i++) {
        SwArena *arena = cli_arena();
        SwInput input;
        SwError error;
        if (!sw_load_source(arena, program->files.at[i], &settings, &input, &error))
            bench_fail(program->files.at[i], &error);
        for (uint32_t k = 0; k < input.functions.count; k++)
            add_function(&score, &input, input.functions.at[k], &settings);
        Seconds seconds =
            settings.target ? bench_time_beside_greedy(&input, &settings) : (Seconds){0};
        score.seconds.split += seconds.split;
        score.seconds.greedy += seconds.greedy;
        sw_arena_free(arena);
    }
    return score;
}

/* ---- A set ---- */

typedef enum { INSERTED, TOTAL_COST, TIME, RISCV_GAP, FEW_REGISTERS_GAP, MEASURES } Measure;

/* A ratio, over a set's programs. */
typedef struct {
    double logs, worst, above, below;
} Ratios;

static void add_cell(Table *table, Measure measure, double ratio) {
    if (measure < RISCV_GAP)
        table_add(table, "%.2f", ratio);
    else
        table_add(table, "%.1f%%", 100 * (ratio - 1));
}

static void add_ratio(Table *table, Ratios *all, Measure measure, double above, double below) {
    double ratio = above == below ? 1 : above / below;
    Ratios *ratios = &all[measure];
    *ratios = (Ratios){ratios->logs + log(ratio), fmax(ratios->worst, ratio), ratios->above + above,
                       ratios->below + below};
    add_cell(table, measure, ratio);
}

static void add_program(Table *table, Ratios *all, const Program *program,
                        const SwSettings *settings) {
    SwSettings riscv = *settings;
    SwSettings few = *settings;
    riscv.target = "riscv64";
    riscv.allocators = "llvm-greedy";
    few.regs = (SwRegLimit){{FEW_REGISTERS, FEW_REGISTERS}};
    Score wide = score_of(program, riscv);
    Score narrow = score_of(program, few);
    table_add(table, "%s", program->name);
    add_ratio(table, all, INSERTED, (double)sw_inserted(&wide.split),
              (double)sw_inserted(&wide.greedy));
    add_ratio(table, all, TOTAL_COST, wide.split.total_cost, wide.greedy.total_cost);
    add_ratio(table, all, TIME, wide.seconds.split, wide.seconds.greedy);
    add_ratio(table, all, RISCV_GAP, wide.spills, wide.lower);
    add_ratio(table, all, FEW_REGISTERS_GAP, narrow.spills, narrow.lower);
    table_add(table, "%u\t%u", wide.split.functions, wide.unbounded + narrow.unbounded);
    table_end_row(table);
}

static void add_summaries(Table *table, const Ratios *all, uint32_t count) {
    static const char *const names[] = {"geometric mean", "worst", "sum"};
    for (size_t row = 0; row < SW_COUNT(names); row++) {
        table_add(table, "%s", names[row]);
        for (Measure measure = INSERTED; measure < MEASURES; measure++) {
            const Ratios *ratios = &all[measure];
            const double figures[] = {exp(ratios->logs / count), ratios->worst,
                                      ratios->above / ratios->below};
            add_cell(table, measure, figures[row]);
        }
        table_add(table, "-\t-");
        table_end_row(table);
    }
}

static void show_set(const Options *options, Programs programs, const char *set) {
    Table table = {options->arena, "lr", {0}};
    Ratios all[MEASURES] = {{0}};
    uint32_t count = 0;
    table_add(&table,
              "%s\tinserted / greedy's\ttotal / greedy's\ttime / greedy's\tgap, RISC-V\tgap, %d "
              "registers\tfunctions\tno bound",
              set, FEW_REGISTERS);
    table_end_row(&table);
    for (uint32_t i = 0; i < programs.count; i++) {
        if (strcmp(programs.at[i].set, set) != 0)
            continue;
        cli_progress(programs.at[i].name, i, programs.count);
        add_program(&table, all, &programs.at[i], &options->settings);
        count++;
    }
    cli_progress("", 0, 0);
    add_summaries(&table, all, count);
    table_print(&table);
    putchar('\n');
}

/* ---- Interpreters at work ---- */

static void show_workload(const Options *options, const Program *program,
                          const char *standard_input) {
    const char *const argv[] = {program->name, "-"};
    SwSettings settings = options->settings;
    settings.linked = program->files;
    settings.clang_flags = program->flags;
    SwRunOptions given = {.argc = SW_COUNT(argv), .argv = argv};
    SwInput input;
    SwError error;
    given.input = sw_file_read(options->arena, standard_input, &given.input_length, &error);
    if (!given.input ||
        !sw_load_source(options->arena, program->files.at[0], &settings, &input, &error))
        bench_fail(program->name, &error);
    printf("\n%s:\n", program->name);
    bench_show_executed(options, &input, 1, &given);
}

/* The MuJS of programs.txt is only a part of the library, and cannot run. */
static void show_mujs(const Options *options) {
    Program mujs = {.name = "mujs"};
    bench_add_words(options->arena, "tests/data/llvm/bench/workloads/script.c -DMUJS @mujs/one.c",
                    &mujs.files, &mujs.flags);
    show_workload(options, &mujs, "/dev/null");
}

int main(int argc, char **argv) {
    static const char *const sets[] = {"tuning", "held-out"};
    Options options = bench_options();
    if (argc > 1)
        options.settings.timeout = g_ascii_strtod(argv[1], NULL);
    Programs programs = bench_programs(options.arena);
    for (size_t i = 0; i < SW_COUNT(sets); i++)
        if (argc < 3 || !strcmp(argv[2], sets[i]))
            show_set(&options, programs, sets[i]);
    printf("Solver: %g s for each function.\n", options.settings.timeout);
    for (uint32_t i = 0; i < programs.count; i++)
        if (!strcmp(programs.at[i].name, "lua") && (argc < 3 || !strcmp(argv[2], "lua")))
            show_workload(&options, &programs.at[i], "tests/bench/workload.lua");
    if (argc < 3 || !strcmp(argv[2], "mujs"))
        show_mujs(&options);
    sw_arena_free(options.arena);
    return 0;
}
