/* What allocated programs execute, as the interpreter counts it. */
#include "tests/bench/support/bench.h"

#include <stdlib.h>

void bench_add_executed(const Options *options, const SwInput *input, const SwAllocator *allocator,
                        const SwRunOptions *given, Executed *sum) {
    SwArena *arena = cli_arena();
    SwError error;
    SwTotals totals;
    const SwProgram *program =
        sw_allocate_program(arena, input, allocator, &options->settings, &totals, &error);
    if (!program)
        bench_fail(input->path, &error);
    SwRun run =
        sw_run(arena, program, given ? given : &(SwRunOptions){.argc = 1, .argv = &input->path});
    if (run.end != SW_RUN_EXITED || run.result) {
        sw_refuse(&error, 0, "the run failed: %s",
                  run.end == SW_RUN_EXITED ? run.errors : run.message);
        bench_fail(input->path, &error);
    }
    sum->instructions += (double)run.steps;
    sum->loads += (double)run.traffic.loads;
    sum->stores += (double)run.traffic.stores;
    sum->remats += (double)run.traffic.remats;
    sum->moves += (double)run.traffic.moves;
    sw_arena_free(arena);
}

void bench_show_executed(const Options *options, const SwInput *inputs, uint32_t count,
                         const SwRunOptions *given) {
    static const char *const labels[] = {"8", "12", "all"};
    static const char *const names[] = {"split", "swcc", "briggs"};
    Table table = {options->arena, "rlr", {0}};
    table_add(
        &table,
        "registers\texecuted, in 1000s\tinstructions\tloads\tstores\trematerialisations\tmoves");
    table_end_row(&table);
    for (size_t set = 0; set < SW_COUNT(labels); set++) {
        uint8_t regs = (uint8_t)strtoul(labels[set], NULL, 10);
        for (size_t name = 0; name < SW_COUNT(names); name++) {
            Executed sum = {0};
            for (uint32_t i = 0; i < count; i++) {
                inputs[i].program->regs = (SwRegLimit){{regs, regs}};
                bench_add_executed(options, &inputs[i], sw_allocator_find(names[name]), given,
                                   &sum);
            }
            table_add(&table, "%s\t%s\t%.0f\t%.0f\t%.0f\t%.0f\t%.0f", labels[set], names[name],
                      sum.instructions / 1e3, sum.loads / 1e3, sum.stores / 1e3, sum.remats / 1e3,
                      sum.moves / 1e3);
            table_end_row(&table);
        }
    }
    table_print(&table);
}
