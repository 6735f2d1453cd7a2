#include "tests/bench/support/bench.h"

#include "core/support/error.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

Options bench_options(void) {
    return (Options){.arena = cli_arena(),
                     .settings = {.weights = sw_default_prices, .timeout = 10, .hooks = cli_hooks}};
}

_Noreturn void bench_fail(const char *path, const SwError *error) { exit(cli_report(path, error)); }

SwProcess bench_run(SwArena *arena, const char *const *argv) {
    SwProcess process;
    SwError error;
    if (!sw_process_run(arena, &(SwCommand){.argv = argv}, &process, &error) ||
        (!sw_process_succeeded(&process) && !sw_refuse(&error, 0, "%s", process.errors.bytes)))
        bench_fail(argv[0], &error);
    return process;
}

static void add_input(Inputs *inputs, const Options *options, const char *path) {
    SwInput input;
    SwError error;
    if (!sw_load_source(options->arena, sw_copy_text(options->arena, path, strlen(path)),
                        &options->settings, &input, &error))
        bench_fail(path, &error);
    SW_PUSH(options->arena, *inputs, input);
}

Inputs bench_inputs(const Options *options, unsigned which) {
    Inputs inputs = {0};
    if (which & BENCH_CORPUS) {
        glob_t found;
        glob("corpus/programs/*.c", GLOB_NOCHECK, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++)
            add_input(&inputs, options, found.gl_pathv[i]);
        globfree(&found);
    }
    if (which & BENCH_LIBRARIES) {
        Options whole = *options;
        whole.settings.clang_flags = (SwStrings){0};
        SW_PUSH(whole.arena, whole.settings.clang_flags, "-DSTB_IMAGE_IMPLEMENTATION");
        add_input(&inputs, &whole, "/usr/include/stb/stb_image.h");
        add_input(&inputs, options, "/usr/share/duktape/duktape.c");
    }
    return inputs;
}
