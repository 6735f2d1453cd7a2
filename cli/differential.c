#include "cli/differential.h"

#include <string.h>
#include <strings.h>

static bool is_c(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && (!strcasecmp(extension, ".c") || !strcasecmp(extension, ".h"));
}

/* -O1 builds in half the time of -O2. Some C does not link at -O0, where `inline` is not done. */
static SwCSource c_source(SwArena *arena, const Input *input, const Options *options) {
    Strings flags = {0};
    SW_PUSH(arena, flags, "-O1");
    for (uint32_t i = 0; i < options->clang_flags.count; i++)
        SW_PUSH(arena, flags, options->clang_flags.at[i]);
    return (SwCSource){input->path, flags.at, flags.count};
}

bool reference_begin(SwArena *arena, const Input *input, const Options *options,
                     double native_seconds, Reference *reference, SwError *error) {
    *reference = (Reference){.run_options = {.argc = 1,
                                             .argv = &input->path,
                                             .max_steps = options->max_steps,
                                             .max_memory = options->max_memory},
                             .c_source = c_source(arena, input, options)};
    const SwRun *before = &reference->before;
    reference->before = sw_run(arena, input->program, &reference->run_options);
    reference->interprets = before->end != SW_RUN_LIMIT && before->end != SW_RUN_UNSUPPORTED;
    bool gcc_stands_in = native_seconds > 0 && is_c(input->path) && before->end != SW_RUN_LIMIT;
    if (!reference->interprets && !gcc_stands_in)
        return sw_refuse(error, 0, "cannot be run to its end: %s", before->message);
    if (native_seconds == 0)
        return true;
    reference->native = (SwNativeTrial){.arena = arena,
                                        .source = input->program,
                                        .run_options = &reference->run_options,
                                        .interpreted = reference->interprets ? before : NULL,
                                        .c_source = is_c(input->path) ? &reference->c_source : NULL,
                                        .seconds = native_seconds};
    reference->is_native = sw_native_begin(&reference->native, error);
    return reference->is_native;
}

void reference_end(Reference *reference) { sw_native_end(&reference->native); }

double option_native_seconds(struct argp_state *state, const char *text) {
    return (double)option_count(state, "--native-timeout", text, 1, 86400);
}
