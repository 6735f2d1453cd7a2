/* spillway run: interprets a program. */
#include "oracles/interp/run.h"

#include "cli/allocators.h"
#include "cli/judged.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    bool stats;
} Request;

enum { KEY_STATS = FIRST_OWN_KEY };

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    (void)arg;
    if (key != KEY_STATS)
        return ARGP_ERR_UNKNOWN;
    ((Request *)state->input)->stats = true;
    return 0;
}

static void write_through(void *context, int stream, const char *bytes, size_t length) {
    (void)context;
    fwrite(bytes, 1, length, stream == 1 ? stdout : stderr);
}

static size_t read_through(void *context, char *buffer, size_t room) {
    (void)context;
    fflush(stdout);
    ssize_t got = read(STDIN_FILENO, buffer, room);
    return got > 0 ? (size_t)got : 0;
}

static void print_stats(const SwRun *run) {
    fflush(stdout);
    fprintf(stderr,
            "instructions: %" PRIu64 "\nspill loads: %" PRIu64 "\nspill stores: %" PRIu64
            "\nrematerialisations: %" PRIu64 "\nmoves: %" PRIu64 "\n",
            run->steps, run->traffic.loads, run->traffic.stores, run->traffic.remats,
            run->traffic.moves);
}

static const SwProgram *prepare(const Options *options, SwError *error) {
    const char *path = options->files.at[0];
    Input input;
    if (!options->allocators)
        return load_input(options->arena, path, options, &input, error) ? input.program : NULL;
    const SwAllocator *allocator = choose_allocator(options, error);
    if (!allocator || !load_source(options->arena, path, options, &input, error))
        return NULL;
    Totals totals;
    return allocate_program(options->arena, &input, allocator, options, &totals, error);
}

static int run_program(const Options *options, const Request *request) {
    const char *path = options->files.at[0];
    SwError error;
    const SwProgram *program = prepare(options, &error);
    if (!program)
        return cli_report(path, &error);
    SwRun run = sw_run(options->arena, program,
                       &(SwRunOptions){.argc = (int)options->files.count,
                                       .argv = options->files.at,
                                       .max_steps = options->max_steps,
                                       .max_memory = options->max_memory,
                                       .read = read_through,
                                       .write = write_through});
    if (request->stats)
        print_stats(&run);
    if (run.end == SW_RUN_EXITED)
        return (int)(run.result & 0xFF);
    if (run.end == SW_RUN_BROKEN)
        sw_finding(&error, "run", "%s", run.message);
    else
        sw_refuse(&error, 0, "%s", run.message);
    int code = cli_report(path, &error);
    return run.aborted ? 128 + SIGABRT : code;
}

int command_run(int argc, char **argv) {
    static const struct argp_option own_options[] = {
        {"stats", KEY_STATS, NULL, 0, "Count the instructions and spill code executed", 0}, {0}};
    static const struct argp own = {.options = own_options, .parser = parse_own};
    static const Usage usage = {
        .arguments = "FILE [-- ARGUMENT...]",
        .about = "Interprets a program, after allocation if --allocator is given. The output and "
                 "the exit status are the program's.\v"
                 "Example: spillway run --allocator briggs --regs 4 --stats program.c",
        .groups = WITH_INPUT | WITH_ALLOCATORS | WITH_RUN | WITH_TIMEOUT | WITH_SOLVER,
        .min_files = 1,
        .max_files = UINT32_MAX,
        .own = &own};
    Request request = {0};
    Options options = parse_options(&usage, argc, argv, &request);
    int code = run_program(&options, &request);
    sw_arena_free(options.arena);
    return code;
}
