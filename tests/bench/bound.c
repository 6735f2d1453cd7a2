/* How far the solver reaches, and each heuristic's gap to its bound. The one argument is the
 * solver's seconds for each function. */
#include "oracles/bound/bound.h"

#include "cli/report/cost.h"
#include "tests/bench/support/bench.h"

#include <glib.h>
#include <stdio.h>

enum { MAX_ALLOCATORS = 16, REACH = 20000 };

typedef struct {
    uint32_t functions, spilling, optimal, certified;
    uint32_t unbounded; /* of up to REACH instructions: with spill code, but no certified bound */
    uint32_t largest;   /* the most instructions of a function with a proved optimum */
    double seconds;
    double widest; /* the most by which the best allocation exceeds the certified bound */
} Reach;

/* Over one program: in all its functions, and in those whose optimum is proved. */
typedef struct {
    double costs[MAX_ALLOCATORS], lower;
    double proved_costs[MAX_ALLOCATORS], optimum;
} Sums;

static void note_reach(Reach *reach, const SwFunction *fn, const SwBound *bound, bool spills) {
    bool optimal = bound->kind != SW_BOUND_INTERVAL;
    reach->functions++;
    reach->spilling += spills;
    reach->optimal += spills && optimal;
    reach->certified += spills && bound->kind == SW_BOUND_CERTIFIED;
    reach->unbounded += fn->inst_count <= REACH && bound->upper && !bound->certified;
    reach->largest = SW_MAX(reach->largest, spills && optimal ? fn->inst_count : 0);
    if (bound->certified)
        reach->widest = SW_MAX(reach->widest, (double)bound->upper / (double)bound->certified - 1);
    reach->seconds += bound->seconds;
}

static void measure(const Options *options, const SwInput *input, uint32_t symbol, Reach *reach,
                    Sums *sums) {
    SwArena *arena = cli_arena();
    SwProblem problem = sw_input_problem(arena, input, symbol, &options->settings);
    SwBoundSettings settings = {.seconds = options->settings.timeout, .has_upper = true};
    double costs[MAX_ALLOCATORS] = {0};
    bool spills = false;
    SwError error;
    for (int i = 0; sw_allocators[i]; i++) {
        SwEvaluation judged;
        if (!sw_allocate_judged(arena, sw_allocators[i], &problem, &cli_hooks, &judged, &error))
            bench_fail(input->path, &error);
        costs[i] = sw_cost_value(&problem, judged.cost.spill_cost);
        if (i == 0) {
            settings.upper = judged.cost.spill_cost;
            spills = judged.cost.spill_cost > judged.cost.save_cost;
        }
    }
    SwBound bound;
    if (!sw_bound(arena, &problem, &settings, &bound, &error))
        bench_fail(input->path, &error);
    note_reach(reach, problem.function, &bound, spills);
    bool optimal = bound.kind != SW_BOUND_INTERVAL;
    sums->lower += sw_cost_value(&problem, bound.lower);
    sums->optimum += optimal * sw_cost_value(&problem, bound.lower);
    for (int i = 0; sw_allocators[i]; i++) {
        sums->costs[i] += costs[i];
        sums->proved_costs[i] += optimal * costs[i];
    }
    sw_arena_free(arena);
}

static void add_gaps(Table *table, const Sums *sums, uint32_t count, int allocator, bool proved) {
    double cost = 0;
    double lower = 0;
    double ratios = 0;
    uint32_t bounded = 0;
    for (const Sums *one = sums; one < sums + count; one++) {
        double one_cost = (proved ? one->proved_costs : one->costs)[allocator];
        double one_lower = proved ? one->optimum : one->lower;
        cost += one_cost;
        lower += one_lower;
        ratios += one_lower > 0 ? one_cost / one_lower : 0;
        bounded += one_lower > 0;
    }
    table_add(table, "%.1f%%\t%.1f%%", 100 * (cost / lower - 1), 100 * (ratios / bounded - 1));
}

static void study(const Options *options, const Inputs *inputs, const char *label, uint8_t regs,
                  Table *reaches, Table *gaps) {
    Reach reach = {0};
    Sums *sums = SW_NEW(options->arena, Sums, inputs->count);
    for (uint32_t i = 0; i < inputs->count; i++) {
        const SwInput *input = &inputs->at[i];
        input->program->regs = (SwRegLimit){{regs, regs}};
        for (uint32_t k = 0; k < input->functions.count; k++) {
            cli_progress(input->path, k, input->functions.count);
            measure(options, input, input->functions.at[k], &reach, &sums[i]);
        }
    }
    cli_progress("", 0, 0);
    table_add(reaches, "%s\t%u\t%u\t%u\t%u (%.1f%%)\t%u\t%u\t%.1f%%\t%.0f", label, reach.functions,
              reach.unbounded, reach.spilling, reach.optimal,
              100.0 * reach.optimal / reach.spilling, reach.certified, reach.largest,
              100 * reach.widest, reach.seconds);
    table_end_row(reaches);
    for (int i = 0; sw_allocators[i]; i++) {
        table_add(gaps, "%s\t%s", label, sw_allocators[i]->name);
        add_gaps(gaps, sums, inputs->count, i, true);
        add_gaps(gaps, sums, inputs->count, i, false);
        table_end_row(gaps);
    }
}

int main(int argc, char **argv) {
    static const char *const labels[] = {"8", "12", "16", "all"};
    Options options = bench_options();
    options.settings.timeout = argc > 1 ? g_ascii_strtod(argv[1], NULL) : SW_BOUND_SECONDS;
    Inputs inputs = bench_inputs(&options, BENCH_CORPUS | BENCH_LIBRARIES);
    Table reaches = {options.arena, "r", {0}};
    Table gaps = {options.arena, "rlr", {0}};
    table_add(&reaches,
              "registers\tfunctions\tup to %d with no certified bound\tthat spill\t"
              "optimum built\tof which certified\tlargest\twidest interval\tseconds",
              REACH);
    table_end_row(&reaches);
    table_add(&gaps, "registers\tallocator\tgap where proved\tmean by program\t"
                     "gap in all, at most\tmean by program");
    table_end_row(&gaps);
    for (size_t i = 0; i < SW_COUNT(labels); i++)
        study(&options, &inputs, labels[i], (uint8_t)g_ascii_strtoull(labels[i], NULL, 10),
              &reaches, &gaps);
    table_print(&reaches);
    putchar('\n');
    table_print(&gaps);
    printf("Solver: %g s for each function. Weights: %s.\n", options.settings.timeout,
           weights_text(options.arena, options.settings.weights));
    sw_arena_free(options.arena);
    return 0;
}
