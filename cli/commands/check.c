/* spillway check: is each allocator's result right? */
#include "cli/report/sarif.h"
#include "cli/report/verdicts.h"
#include "oracles/driver/llvm.h"

enum { KEY_NATIVE = FIRST_OWN_KEY, KEY_NATIVE_TIMEOUT, KEY_SARIF };

typedef struct {
    double native_seconds; /* 0 without --native */
    uint32_t jobs;
    const char *sarif; /* a path, or NULL */
    bool verbose;
} CheckArgs;

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    CheckArgs *args = state->input;
    if (key == KEY_NATIVE_TIMEOUT)
        args->native_seconds = option_native_seconds(state, arg);
    else if (key == KEY_NATIVE)
        args->native_seconds = args->native_seconds > 0 ? args->native_seconds : SW_NATIVE_SECONDS;
    else if (key == KEY_SARIF)
        args->sarif = arg;
    else if (key == 'v')
        args->verbose = true;
    else if (key == 'j')
        args->jobs = (uint32_t)option_count(state, "--jobs", arg, 1, 1024);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static int write_sarif(const Options *options, const SwCheckedFile *files, const char *path) {
    Sarif sarif = sarif_new(options->arena);
    sarif_add_failures(&sarif, check_failures(options, files));
    return sarif_write(&sarif, path);
}

int command_check(int argc, char **argv) {
    static const struct argp_option own_options[] = {
        {"native", KEY_NATIVE, NULL, 0,
         "Also run each allocation under qemu-alpha, and compare it with the interpreter and, for "
         "C, with GCC's build; on LLVM's machines, run it beside greedy's build",
         0},
        {"native-timeout", KEY_NATIVE_TIMEOUT, "SECONDS", 0,
         "--native, with this much processor time for each run (default 60)", 0},
        {"jobs", 'j', "N", 0,
         "For LLVM's machines, check N files at once (default: one for each processor)", 0},
        {"sarif", KEY_SARIF, "FILE", 0, "Also write the findings as SARIF", 0},
        {"verbose", 'v', NULL, 0, "List every file, however many there are", 0},
        {0}};
    static const struct argp own = {.options = own_options, .parser = parse_own};
    static const Usage usage = {
        .arguments = "FILE...",
        .about = "Allocates with every heuristic allocator, checks every function, and runs the "
                 "program before and after if it has a main.\v"
                 "Examples: spillway check --regs 8 program.c\n"
                 "          spillway check --target x86_64 --allocator llvm-greedy -p build",
        .groups = WITH_INPUT | WITH_INTERCHANGE | WITH_PROFILE | WITH_ALLOCATORS | WITH_FUNCTION |
                  WITH_RUN | WITH_TIMEOUT | WITH_SOLVER | WITH_OBJECTIVE | WITH_JSON,
        .min_files = 1,
        .max_files = UINT32_MAX,
        .own = &own};
    CheckArgs args = {.jobs = g_get_num_processors()};
    g_auto(Options) options = parse_options(&usage, argc, argv, &args);
    require_output(&options, args.sarif, ".sarif");
    options.settings.writes_back = args.native_seconds > 0;
    sw_prepare_to_check(options.arena, options.files, &options.settings);
    SwError error;
    SwAllocators allocators;
    if (!sw_choose_allocators(options.arena, &options.settings, &allocators, &error))
        return cli_report(NULL, &error);
    const SwCheckedFile *files = sw_check_files(options.arena, options.files, allocators,
                                                &options.settings, args.native_seconds, args.jobs);
    size_t functions = 0;
    int code = EXIT_WELL;
    for (uint32_t i = 0; i < options.files.count; i++) {
        if (files[i].is_loaded && !files[i].functions.count)
            note_if_idle(&(SwInput){.path = files[i].path}, &options);
        functions += files[i].functions.count;
        code = cli_worse(code, failures_code(files[i].failures));
    }
    if (code == EXIT_WELL)
        code = require_function(&options, functions);
    if (args.sarif)
        code = cli_worse(code, write_sarif(&options, files, args.sarif));
    bool is_output_taken = !g_strcmp0(args.sarif, "-");
    if (options.json && !is_output_taken)
        cli_print_json(check_json(&options, files));
    else if (functions && !is_output_taken)
        print_check(&options, files, allocators, args.native_seconds > 0, args.verbose);
    return code;
}
