/* How near the static estimate is to the interpreter's counts on the corpus, with and without
 * --predict, and what `split` then executes. */
#include "tests/bench/support/bench.h"

#include <math.h>
#include <stdio.h>

enum { FEW_REGISTERS = 12, LEAST_BLOCKS = 4 };

/* Sums, which become means. */
typedef struct {
    double overlap;   /* of the two ways of sharing a function's runs among its blocks */
    double log_error; /* of a block's runs in a call, weighted by its share */
    double count;
} Accuracy;

static void add_function(Accuracy *sum, const SwFunction *fn, SwFrequencies guess,
                         SwFrequencies truth) {
    double guessed = 0;
    double counted = 0;
    for (uint32_t block = 0; block < fn->block_count; block++) {
        guessed += (double)guess.blocks[block];
        counted += (double)truth.blocks[block];
    }
    for (uint32_t block = 0; block < fn->block_count; block++) {
        double share = (double)truth.blocks[block] / counted;
        double per_call = (double)SW_MAX(guess.blocks[block], 1) / (double)guess.blocks[0];
        sum->overlap += fmin((double)guess.blocks[block] / guessed, share);
        if (share > 0)
            sum->log_error +=
                share * fabs(log(per_call * (double)truth.blocks[0] / (double)truth.blocks[block]));
    }
    sum->count++;
}

static void add_program(Accuracy *mean, const Options *options, const SwInput *profiled,
                        const SwInput *input) {
    Accuracy sum = {0};
    for (uint32_t i = 0; i < input->functions.count; i++) {
        uint32_t symbol = input->functions.at[i];
        SwProblem problem = sw_input_problem(options->arena, input, symbol, &options->settings);
        if (profiled->profile[symbol].blocks[0] && problem.function->block_count >= LEAST_BLOCKS)
            add_function(&sum, problem.function, problem.frequencies, profiled->profile[symbol]);
    }
    mean->overlap += sum.overlap / sum.count;
    mean->log_error += sum.log_error / sum.count;
    mean->count++;
}

static double executed_cost(const Options *options, const SwInput *input, uint8_t regs) {
    SwPrices prices = options->settings.weights;
    Executed sum = {0};
    input->program->regs = (SwRegLimit){{regs, regs}};
    bench_add_executed(options, input, sw_allocator_find("split"), NULL, &sum);
    return (sum.loads * prices.load + sum.stores * prices.store + sum.remats * prices.remat +
            sum.moves * prices.move) /
           SW_WEIGHT_UNIT;
}

static void add_row(Table *table, const char *name, const Options *options, Inputs profiled,
                    Inputs inputs) {
    Accuracy mean = {0};
    double few = 0;
    double all = 0;
    for (uint32_t i = 0; i < inputs.count; i++) {
        add_program(&mean, options, &profiled.at[i], &inputs.at[i]);
        few += log(executed_cost(options, &inputs.at[i], FEW_REGISTERS));
        all += log(executed_cost(options, &inputs.at[i], 0));
    }
    table_add(table, "%s\t%.0f%%\t%.1f\t%.0f\t%.0f", name, 100 * mean.overlap / mean.count,
              exp(mean.log_error / mean.count), exp(few / mean.count), exp(all / mean.count));
    table_end_row(table);
}

int main(void) {
    Options plain = bench_options();
    Options predicting = plain;
    Options profiling = plain;
    predicting.settings.predict = profiling.settings.profile = true;
    Inputs profiled = bench_inputs(&profiling, BENCH_CORPUS);
    Table table = {plain.arena, "lr", {0}};
    table_add(&table, "frequencies\toverlap\tout by a factor of\texecuted cost, %d registers\tall",
              FEW_REGISTERS);
    table_end_row(&table);
    add_row(&table, "estimated", &plain, profiled, bench_inputs(&plain, BENCH_CORPUS));
    add_row(&table, "--predict", &predicting, profiled, bench_inputs(&predicting, BENCH_CORPUS));
    add_row(&table, "--profile", &profiling, profiled, profiled);
    table_print(&table);
    sw_arena_free(plain.arena);
    return 0;
}
