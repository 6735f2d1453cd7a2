/* How often the least total cost is proved on the corpus's small functions, and how far `split` is
 * from it. */
#include "oracles/bound/optimal.h"
#include "tests/bench/support/bench.h"

#include <glib.h>

enum { SMALL = 100 };

typedef struct {
    uint32_t functions, proved, certified;
    double split, lower, upper, seconds;
} Tally;

static void measure(const Options *options, const SwInput *input, uint32_t symbol, Tally *tally) {
    SW_SCRATCH(arena, options->arena);
    SwProblem problem = sw_input_problem(arena, input, symbol, &options->settings);
    SwEvaluation split;
    SwBound bound;
    SwError error;
    if (!sw_evaluate(arena, sw_allocators[0], &problem, &split, &error))
        bench_fail(input->path, &error);
    SwBoundSettings settings = {SW_BOUND_SECONDS, .objective = SW_OBJECTIVE_TOTAL,
                                .upper = split.cost.total_cost, .has_upper = true};
    if (!sw_bound(arena, &problem, &settings, &bound, &error))
        bench_fail(input->path, &error);
    tally->functions++;
    tally->proved += bound.kind != SW_BOUND_INTERVAL;
    tally->certified += bound.kind == SW_BOUND_CERTIFIED;
    tally->split += sw_cost_value(&problem, split.cost.total_cost);
    tally->lower += sw_cost_value(&problem, bound.lower);
    tally->upper += sw_cost_value(&problem, bound.upper);
    tally->seconds += bound.seconds;
}

static void study(const Options *options, const Inputs *inputs, const char *label, Table *table) {
    uint8_t regs = (uint8_t)g_ascii_strtoull(label, NULL, 10);
    Tally tally = {0};
    for (uint32_t i = 0; i < inputs->count; i++) {
        const SwInput *input = &inputs->at[i];
        input->program->regs = (SwRegLimit){{regs, regs}};
        for (uint32_t k = 0; k < input->functions.count; k++)
            if (input->program->symbols[input->functions.at[k]].function->inst_count <= SMALL)
                measure(options, input, input->functions.at[k], &tally);
    }
    table_add(table, "%s\t%u\t%u\t%u\t%.2f%%\t%.1f%%\t%.0f", label, tally.functions, tally.proved,
              tally.certified, 100 * (tally.upper / tally.lower - 1),
              100 * (tally.split / tally.lower - 1), tally.seconds);
    table_end_row(table);
}

int main(void) {
    static const char *const labels[] = {"8", "12", "16", "all"};
    Options options = bench_options();
    Inputs inputs = bench_inputs(&options, BENCH_CORPUS);
    Table table = {options.arena, "r", {0}};
    table_add(&table, "registers\tfunctions\tproved\tcertified\tleft open\tsplit's gap\tseconds");
    table_end_row(&table);
    for (size_t i = 0; i < SW_COUNT(labels); i++)
        study(&options, &inputs, labels[i], &table);
    table_print(&table);
    sw_arena_free(options.arena);
    return 0;
}
