/* Random signatures, with the callers compiled by us and the callees by GCC, and the other way
 * round.
 */
#include "tests/native/signatures.h"
#include "core/emit/emit.h"
#include "core/support/text.h"
#include "oracles/native/alpha.h"
#include "tests/bench/support/bench.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROGRAMS = 10, PER_PROGRAM = 100, SIGNATURES = PROGRAMS * PER_PROGRAM };

static void write_file(const char *path, const char *text) {
    SwError error;
    if (!sw_file_write(path, text, strlen(text), &error))
        bench_fail(path, &error);
}

static void compile_ours(SwArena *arena, const char *path, const char *side, uint32_t number,
                         const char *to) {
    size_t allocators = 1;
    while (sw_allocators[allocators])
        allocators++;
    Options options = bench_options();
    SW_PUSH(arena, options.settings.clang_flags, side);
    SwInput input;
    SwTotals totals;
    SwError error;
    const SwProgram *program =
        sw_load_source(arena, path, &options.settings, &input, &error)
            ? sw_allocate_program(arena, &input, sw_allocators[number % allocators],
                                  &options.settings, &totals, &error)
            : NULL;
    const char *text = program ? sw_emit(arena, program, SW_DIALECT_ALPHA, &error) : NULL;
    if (!text)
        bench_fail(path, &error);
    write_file(to, text);
    sw_arena_free(options.arena);
}

/* How many signatures of program `number` agree. */
static unsigned long agreeing(const char *folder, uint32_t number, bool we_call) {
    SwArena *arena = cli_arena();
    const char *path = sw_format(arena, "%s/signatures.c", folder);
    const char *ours = sw_format(arena, "%s/ours.s", folder);
    write_file(path, signatures_program(arena, 1000 + number, PER_PROGRAM));
    compile_ours(arena, path, we_call ? "-DCALLERS" : "-DCALLEES", number, ours);
    const char *flags[] = {
        "-O1", we_call ? "-DCALLEES" : "-DCALLERS", "-x", "assembler", ours, "-x", "c"};
    const char *complaint = NULL;
    SwProcess run;
    SwError error;
    if (!sw_alpha_build_c(arena, folder, &(SwCSource){path, flags, SW_COUNT(flags)}, &complaint,
                          &error) ||
        (complaint && !sw_refuse(&error, 0, "%s", complaint)) ||
        !sw_native_run(arena, folder, "alpha", &(SwRunOptions){.argc = 1, .argv = &path},
                       SW_NATIVE_SECONDS, &run, &error))
        bench_fail(path, &error);
    const char *complaint_end = g_strrstr(run.output.bytes, "wrong\n");
    unsigned long count =
        strtoul(complaint_end ? complaint_end + strlen("wrong") : run.output.bytes, NULL, 10);
    if (count != PER_PROGRAM)
        printf("Program %u %s:\n%s", number, sw_process_end_text(arena, &run), run.output.bytes);
    sw_arena_free(arena);
    return count;
}

int main(void) {
    SwArena *arena = cli_arena();
    SwError error;
    const char *folder = sw_folder_new(arena, &error);
    if (!folder)
        bench_fail(NULL, &error);
    bool all_agree = true;
    for (int we_call = 0; we_call < 2; we_call++) {
        unsigned long count = 0;
        for (uint32_t number = 0; number < PROGRAMS; number++)
            count += agreeing(folder, number, we_call);
        printf("%s: %lu of %d signatures agree\n",
               we_call ? "Our callers, GCC's callees" : "GCC's callers, our callees", count,
               SIGNATURES);
        all_agree &= count == SIGNATURES;
    }
    sw_folder_remove(folder);
    sw_arena_free(arena);
    return !all_agree;
}
