#include "cli/gap/profile.h"

#include "oracles/interp/run.h"

static void discard(void *context, int stream, const char *bytes, size_t length) {
    (void)context, (void)stream, (void)bytes, (void)length;
}

SwFrequencies *run_profile(SwArena *arena, const Input *input, const Options *options,
                           SwError *error) {
    if (!sw_program_function(input->program, "main")) {
        sw_refuse(error, 0, "--profile runs the program, and this one has no main");
        return NULL;
    }
    SwRun run = sw_run(arena, input->program,
                       &(SwRunOptions){.argc = 1,
                                       .argv = &input->path,
                                       .max_steps = options->max_steps,
                                       .max_memory = options->max_memory,
                                       .profile = true,
                                       .write = discard});
    if (run.end == SW_RUN_EXITED)
        return run.profile;
    sw_refuse(error, 0, "--profile cannot run the program to its end: %s", run.message);
    return NULL;
}
