/* The corpus's run time under QEMU, with each allocator, beside that of GCC -O2's code. */
#include "core/emit/emit.h"
#include "core/support/text.h"
#include "oracles/native/alpha.h"
#include "tests/bench/support/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `language` is that of `path`, for GCC's -x. */
static double milliseconds(SwArena *arena, const char *folder, const char *path,
                           const char *language) {
    const char *flags[] = {"-O2", "-Wl,--wrap=main,-z,now", "-x", language, path, "-x", "c"};
    SwCSource timed = {"tests/data/native/timer.c", flags, SW_COUNT(flags)};
    const char *complaint = NULL;
    SwProcess run;
    SwError error;
    if (!sw_alpha_build_c(arena, folder, &timed, &complaint, &error) ||
        (complaint && !sw_refuse(&error, 0, "%s", complaint)) ||
        !sw_native_run(arena, folder, "alpha", &(SwRunOptions){.argc = 1, .argv = &path},
                       SW_NATIVE_SECONDS, &run, &error))
        bench_fail(path, &error);
    if (!sw_process_succeeded(&run)) {
        sw_finding(&error, "native", "it %s", sw_process_end_text(arena, &run));
        bench_fail(path, &error);
    }
    return 1000 * strtod(run.errors.bytes, NULL);
}

static double time_allocator(const Options *options, const char *folder, const SwInput *input,
                             const SwAllocator *allocator) {
    SwArena *arena = cli_arena();
    const char *path = sw_format(arena, "%s/ours.s", folder);
    SwTotals totals;
    SwError error;
    const SwProgram *program =
        sw_allocate_program(arena, input, allocator, &options->settings, &totals, &error);
    const char *text = program ? sw_emit(arena, program, SW_DIALECT_ALPHA, &error) : NULL;
    if (!text || !sw_file_write(path, text, strlen(text), &error))
        bench_fail(input->path, &error);
    double taken = milliseconds(arena, folder, path, "assembler");
    sw_arena_free(arena);
    return taken;
}

int main(void) {
    Options options = bench_options();
    SwArena *arena = options.arena;
    SwError error;
    const char *folder = sw_folder_new(arena, &error);
    if (!folder)
        bench_fail(NULL, &error);
    Table table = {arena, "lr", {0}};
    table_add(&table, "program\tGCC -O2, ms");
    size_t allocators = 0;
    for (; sw_allocators[allocators]; allocators++)
        table_add(&table, "%s", sw_allocators[allocators]->name);
    table_end_row(&table);
    double *logs = SW_NEW(arena, double, allocators);
    Inputs inputs = bench_inputs(&options, BENCH_CORPUS);
    for (const SwInput *input = inputs.at; input < inputs.at + inputs.count; input++) {
        double gcc = milliseconds(arena, folder, input->path, "c");
        table_add(&table, "%s\t%.2f", strrchr(input->path, '/') + 1, gcc);
        for (size_t i = 0; i < allocators; i++) {
            double ratio = time_allocator(&options, folder, input, sw_allocators[i]) / gcc;
            logs[i] += log(ratio);
            table_add(&table, "%.2f", ratio);
        }
        table_end_row(&table);
    }
    table_add(&table, "geometric mean\t-");
    for (size_t i = 0; i < allocators; i++)
        table_add(&table, "%.2f", exp(logs[i] / inputs.count));
    table_end_row(&table);
    puts("Run time under qemu-alpha, as a multiple of GCC's:");
    table_print(&table);
    sw_folder_remove(folder);
    sw_arena_free(arena);
    return 0;
}
