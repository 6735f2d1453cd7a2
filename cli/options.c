#include "cli/options.h"

#include "core/support/text.h"
#include "fuzz/harness/triage.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEY_TARGET = 0x100,
    KEY_CFLAGS,
    KEY_LLVM,
    KEY_LLC,
    KEY_LLC_FLAGS,
    KEY_INTERCHANGE,
    KEY_PROFILE,
    KEY_PREDICT,
    KEY_LINK,
    KEY_STDIN,
    KEY_READ,
    KEY_ALLOCATOR,
    KEY_REGS,
    KEY_COST,
    KEY_SPILL_HEURISTIC,
    KEY_NO_OPTIMISM,
    KEY_NO_REMAT,
    KEY_HANG,
    KEY_FUNCTION,
    KEY_MAX_STEPS,
    KEY_MAX_MEMORY,
    KEY_TIMEOUT,
    KEY_SOLVER,
    KEY_OBJECTIVE,
    KEY_MAX_VARIABLES,
    KEY_MAX_NODES,
    KEY_JSON
};

#define DEFAULT_TIMEOUT 10

static const struct {
    unsigned group;
    struct argp_option option;
} shared[] = {
    {WITH_INPUT, {NULL, 'I', "DIR", 0, "Search DIR for the headers of C input", 0}},
    {WITH_INPUT, {NULL, 'D', "NAME[=VALUE]", 0, "Define a macro for C input", 0}},
    {WITH_INPUT,
     {"cflags", KEY_CFLAGS, "FLAGS", 0, "More options for clang, split as a shell would", 0}},
    {WITH_INPUT,
     {NULL, 'p', "DIR", 0, "Take files and their flags from DIR/compile_commands.json", 0}},
    {WITH_INPUT | WITH_TARGET,
     {"target", KEY_TARGET, "TARGET", 0,
      "sw1600 (default), a target file, or LLVM's x86_64, aarch64, riscv64 or other triple", 0}},
    {WITH_ALLOCATORS,
     {"allocator", KEY_ALLOCATOR, "NAME[,NAME]", 0,
      "The allocators to use: built in, ./FILE.so or exec:COMMAND", 0}},
    {WITH_INPUT,
     {"llvm", KEY_LLVM, "N|PATH", 0,
      "Which LLVM: a version or an llvm-config (default the newest; for riscv64, 14)", 0}},
    {WITH_INPUT,
     {"llc", KEY_LLC, "PROGRAM", 0, "Run this llc, and check the MIR that it writes", 0}},
    {WITH_INPUT,
     {"llc-flags", KEY_LLC_FLAGS, "FLAGS", 0, "More options for LLVM's code generator, as for llc",
      0}},
    {WITH_INTERCHANGE,
     {"interchange", KEY_INTERCHANGE, NULL, 0,
      "Swap nested loops where that is legal and pays, and say why", 0}},
    {WITH_PROFILE,
     {"profile", KEY_PROFILE, NULL, 0,
      "Count frequencies by running the program first, with the arguments after '--'", 0}},
    {WITH_PROFILE,
     {"predict", KEY_PREDICT, NULL, 0,
      "Estimate frequencies with branch heuristics and loops' known lengths", 0}},
    {WITH_PROFILE,
     {"link", KEY_LINK, NULL, 0, "The files are one program, whose arguments follow '--'", 0}},
    {WITH_PROFILE, {"stdin", KEY_STDIN, "FILE", 0, "Give each run this standard input", 0}},
    {WITH_PROFILE,
     {"read", KEY_READ, "FILE", 0, "Let each run read a copy of this file; may be repeated", 0}},
    {WITH_ALLOCATORS | WITH_REGS,
     {"regs", KEY_REGS, "N[,M]", 0, "Use N integer and M floating-point registers, or all", 0}},
    {WITH_ALLOCATORS | WITH_COST,
     {"cost", KEY_COST, "WEIGHTS", 0, "Prices (default load=4,store=1,remat=0.2,move=0.2,size=0)",
      0}},
    {WITH_ALLOCATORS,
     {"spill-heuristic", KEY_SPILL_HEURISTIC, "RULE", 0,
      "What briggs spills: combined (default), conflicts, uses or loops", 0}},
    {WITH_ALLOCATORS,
     {"no-optimism", KEY_NO_OPTIMISM, NULL, 0, "Make briggs spill without trying to colour", 0}},
    {WITH_ALLOCATORS,
     {"hang", KEY_HANG, "SECONDS", 0,
      "A plug-in or fuzzing case that takes longer is a finding (default 10)", 0}},
    {WITH_FUNCTION, {"function", KEY_FUNCTION, "NAME", 0, "Work on this function alone", 0}},
    {WITH_RUN, {"max-steps", KEY_MAX_STEPS, "N", 0, "Stop a run after N instructions", 0}},
    {WITH_RUN, {"max-memory", KEY_MAX_MEMORY, "MIB", 0, "Give a run this much memory", 0}},
    {WITH_TIMEOUT,
     {"timeout", KEY_TIMEOUT, "SECONDS", 0,
      "Solver time for one function or graph (default 10; 0 solves nothing)", 0}},
    {WITH_SOLVER,
     {"solver", KEY_SOLVER, "NAME", 0, "Find the optimum with cbc (default) or z3", 0}},
    {WITH_OBJECTIVE,
     {"objective", KEY_OBJECTIVE, "COST", 0,
      "What the optimum minimises: spill (default), or total, which counts moves too", 0}},
    {WITH_SOLVER,
     {"max-variables", KEY_MAX_VARIABLES, "N", 0,
      "Leave a function unsolved if its model is larger; unlike time, this is repeatable", 0}},
    {WITH_SOLVER,
     {"max-nodes", KEY_MAX_NODES, "N", 0, "Stop branch and bound after N nodes, likewise", 0}},
    {WITH_NO_REMAT,
     {"no-remat", KEY_NO_REMAT, NULL, 0,
      "Allow no rematerialisation, in the bound or the allocators", 0}},
    {WITH_JSON, {"json", KEY_JSON, NULL, 0, "Print one JSON object", 0}},
};

uint64_t option_count(struct argp_state *state, const char *name, const char *text, uint64_t least,
                      uint64_t most) {
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL))
        argp_error(state, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                   least, most, text);
    return value;
}

static double option_real(struct argp_state *state, const char *name, const char *text,
                          double most) {
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    if (end == text || *end || !(value >= 0 && value <= most))
        argp_error(state, "%s takes a number from 0 to %.0f, not '%s'", name, most, text);
    return value;
}

double option_seconds(struct argp_state *state, const char *name, const char *text) {
    return option_real(state, name, text, 1e9);
}

double option_native_seconds(struct argp_state *state, const char *text) {
    return (double)option_count(state, "--native-timeout", text, 1, 86400);
}

static SwRegLimit parse_regs(struct argp_state *state, const char *text) {
    if (!g_ascii_strcasecmp(text, "all"))
        return (SwRegLimit){{SW_ALL_REGS, SW_ALL_REGS}};
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);
    const char *first = parts[0] ? g_strstrip(parts[0]) : "";
    const char *second = parts[0] && parts[1] ? g_strstrip(parts[1]) : first;
    return (SwRegLimit){{(uint8_t)option_count(state, "--regs", first, 1, 32),
                         (uint8_t)option_count(state, "--regs", second, 1, 32)}};
}

static SwObjective parse_objective(struct argp_state *state, const char *text) {
    if (!g_ascii_strcasecmp(text, "total"))
        return SW_OBJECTIVE_TOTAL;
    if (g_ascii_strcasecmp(text, "spill"))
        argp_error(state, "--objective takes spill or total, not '%s'", text);
    return SW_OBJECTIVE_SPILL;
}

static SwSolver parse_solver(struct argp_state *state, const char *text) {
    if (!g_ascii_strcasecmp(text, "z3"))
        return SW_SOLVER_Z3;
    if (g_ascii_strcasecmp(text, "cbc"))
        argp_error(state, "--solver takes cbc or z3, not '%s'", text);
    return SW_SOLVER_CBC;
}

static uint32_t *weight_named(SwPrices *weights, const char *name) {
    const char *const names[] = {"load", "store", "remat", "move", "size"};
    uint32_t *const fields[] = {&weights->load, &weights->store, &weights->remat, &weights->move,
                                &weights->size};
    for (size_t i = 0; i < SW_COUNT(names); i++)
        if (!g_ascii_strcasecmp(name, names[i]))
            return fields[i];
    return NULL;
}

static void parse_weights(struct argp_state *state, const char *text, SwPrices *weights) {
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, "=", 2);
        uint32_t *weight =
            parts[0] && parts[1] ? weight_named(weights, g_strstrip(parts[0])) : NULL;
        if (!weight) {
            argp_error(state, "--cost takes load=, store=, remat=, move= and size=, not '%s'",
                       *item);
            return;
        }
        double scaled = option_real(state, "--cost", g_strstrip(parts[1]), 1000) * SW_WEIGHT_UNIT;
        if (fabs(scaled - round(scaled)) > 1e-6)
            argp_error(state, "--cost takes multiples of 0.01, not '%s'", parts[1]);
        *weight = (uint32_t)lround(scaled);
    }
}

typedef struct {
    const Usage *usage;
    Options options;
    void *own_state;
    bool links;
    uint32_t quoted; /* how many words follow "--" */
} Parse;

static void add_words(struct argp_state *state, const char *name, const char *text,
                      SwStrings *words) {
    SwArena *arena = ((Parse *)state->input)->options.arena;
    g_auto(GStrv) parts = NULL;
    if (text[strspn(text, " \t\r\n")] && !g_shell_parse_argv(text, NULL, &parts, NULL))
        argp_error(state, "%s has a quote that is not closed: %s", name, text);
    for (char **part = parts; part && *part; part++)
        SW_PUSH(arena, *words, sw_format(arena, "%s", *part));
}

static error_t parse_input(int key, char *arg, struct argp_state *state) {
    Options *options = &((Parse *)state->input)->options;
    SwError error;
    switch (key) {
    case 'I':
    case 'D':
        SW_PUSH(options->arena, options->settings.clang_flags, key == 'I' ? "-I" : "-D");
        SW_PUSH(options->arena, options->settings.clang_flags, arg);
        break;
    case KEY_CFLAGS:
        add_words(state, "--cflags", arg, &options->settings.clang_flags);
        break;
    case 'p':
        SW_PUSH(options->arena, options->other_inputs,
                sw_format(options->arena, "%s/compile_commands.json", arg));
        if (!sw_read_compile_commands(options->arena, arg, &options->settings.commands, &error))
            exit(cli_report(NULL, &error));
        break;
    case KEY_TARGET:
        options->settings.target = arg;
        break;
    case KEY_LLVM:
        options->settings.llvm = arg;
        break;
    case KEY_LLC:
        options->settings.llc = arg;
        break;
    case KEY_LLC_FLAGS:
        add_words(state, "--llc-flags", arg, &options->settings.llc_flags);
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

/* With -p and no file, all that it lists. A file that it lacks would silently get no flags. */
static void take_listed_files(struct argp_state *state) {
    Parse *parse = state->input;
    const SwCompileCommands *commands = &parse->options.settings.commands;
    SwStrings *files = &parse->options.files;
    for (uint32_t i = 0; commands->count && i < files->count; i++)
        if (sw_is_c_path(files->at[i]) && !sw_compile_command(commands, files->at[i]))
            argp_failure(state, EXIT_REFUSED, 0, "%s: compile_commands.json has no command for it",
                         files->at[i]);
    if (files->count || (!parse->links && commands->count > parse->usage->max_files))
        return;
    for (uint32_t i = 0; i < commands->count; i++)
        SW_PUSH(parse->options.arena, *files, commands->at[i].path);
}

static void read_workload(Options *options, int key, const char *path) {
    SwError error;
    if (!(key == KEY_STDIN ? sw_workload_set_input : sw_workload_add_file)(
            options->arena, &options->settings.workload, path, &error))
        exit(cli_report(path, &error));
    SW_PUSH(options->arena, options->other_inputs, path);
}

/* Whether the words from `first` on can only be more input: each names a file, and the program
 * may read none. */
static bool are_more_files(const Options *options, uint32_t first) {
    for (uint32_t i = first; i < options->files.count; i++)
        if (!g_file_test(options->files.at[i], G_FILE_TEST_IS_REGULAR))
            return false;
    return sw_workload_is_empty(&options->settings.workload);
}

/* Without a file before it, "--" only marks files whose names look like options. */
static void take_program_arguments(Parse *parse) {
    Options *options = &parse->options;
    uint32_t count = options->files.count;
    uint32_t before = count - SW_MIN(parse->quoted, count);
    if (!parse->links && parse->usage->groups & WITH_ARGUMENTS)
        options->files.count = SW_MIN(count, 1);
    else if ((parse->links || (options->settings.profile && !are_more_files(options, before))) &&
             (before || options->settings.commands.count))
        options->files.count = before;
    for (uint32_t i = options->files.count; i < count; i++)
        SW_PUSH(options->arena, options->settings.workload.arguments, options->files.at[i]);
}

static void settle_files(struct argp_state *state) {
    Parse *parse = state->input;
    Options *options = &parse->options;
    take_program_arguments(parse);
    take_listed_files(state);
    if (options->files.count < parse->usage->min_files)
        argp_error(state, "expected %.*s", (int)strcspn(parse->usage->arguments, "\n"),
                   parse->usage->arguments);
    if (parse->links) {
        options->settings.linked = options->files;
        options->files.count = 1;
    }
    if (options->files.count > parse->usage->max_files)
        argp_error(state, "'%s' is one argument too many",
                   options->files.at[parse->usage->max_files]);
}

static error_t parse_shared(int key, char *arg, struct argp_state *state) {
    Options *options = &((Parse *)state->input)->options;
    switch (key) {
    case KEY_INTERCHANGE:
        options->settings.interchange = options->settings.keep_loops = true;
        break;
    case KEY_PREDICT:
        options->settings.predict = true;
        break;
    case KEY_PROFILE:
        options->settings.profile = true;
        break;
    case KEY_LINK:
        ((Parse *)state->input)->links = true;
        break;
    case KEY_STDIN:
    case KEY_READ:
        read_workload(options, key, arg);
        break;
    case KEY_ALLOCATOR:
        options->settings.allocators =
            options->settings.allocators
                ? sw_format(options->arena, "%s,%s", options->settings.allocators, arg)
                : arg;
        break;
    case KEY_REGS:
        options->settings.regs = parse_regs(state, arg);
        break;
    case KEY_COST:
        parse_weights(state, arg, &options->settings.weights);
        break;
    case KEY_SPILL_HEURISTIC:
        options->settings.spill_heuristic = arg;
        break;
    case KEY_NO_REMAT:
        options->settings.no_remat = true;
        break;
    case KEY_NO_OPTIMISM:
        options->settings.no_optimism = true;
        break;
    case KEY_HANG:
        options->settings.hang_seconds = (double)option_count(state, "--hang", arg, 1, 86400);
        break;
    case KEY_FUNCTION:
        options->settings.function = arg;
        break;
    case KEY_MAX_STEPS:
        options->settings.max_steps = option_count(state, "--max-steps", arg, 1, INT64_MAX);
        break;
    case KEY_MAX_MEMORY:
        options->settings.max_memory = option_count(state, "--max-memory", arg, 1, 1 << 20) << 20;
        break;
    case KEY_TIMEOUT:
        options->settings.timeout = option_seconds(state, "--timeout", arg);
        break;
    case KEY_OBJECTIVE:
        options->settings.bound.objective = parse_objective(state, arg);
        break;
    case KEY_SOLVER:
        options->settings.bound.solver = parse_solver(state, arg);
        break;
    case KEY_MAX_VARIABLES:
        options->settings.bound.max_variables =
            (uint32_t)option_count(state, "--max-variables", arg, 1, SW_BOUND_MAX_VARIABLES);
        break;
    case KEY_MAX_NODES:
        options->settings.bound.max_nodes =
            (uint32_t)option_count(state, "--max-nodes", arg, 1, INT32_MAX);
        break;
    case KEY_JSON:
        options->json = true;
        break;
    default:
        return parse_input(key, arg, state);
    }
    return 0;
}

static void keep_repeatable(Options *options, int key, const char *arg) {
    if (key == KEY_ALLOCATOR || key == KEY_FUNCTION || key == KEY_JSON || key == KEY_OBJECTIVE)
        return;
    for (size_t i = 0; i < SW_COUNT(shared); i++) {
        const char *name = shared[i].option.name;
        if (shared[i].option.key != key)
            continue;
        SW_PUSH(options->arena, options->repeatable,
                name ? sw_format(options->arena, "--%s", name)
                     : sw_format(options->arena, "-%c", key));
        if (arg)
            SW_PUSH(options->arena, options->repeatable, arg);
    }
}

static error_t parse_key(int key, char *arg, struct argp_state *state) {
    Parse *parse = state->input;
    SwStrings *files = &parse->options.files;
    switch (key) {
    case ARGP_KEY_INIT:
        if (parse->usage->own)
            state->child_inputs[0] = parse->own_state;
        return 0;
    case ARGP_KEY_ARG:
        SW_PUSH(parse->options.arena, *files, arg);
        return 0;
    case ARGP_KEY_END:
        settle_files(state);
        return 0;
    default:
        keep_repeatable(&parse->options, key, arg);
        return parse_shared(key, arg, state);
    }
}

Options parse_options(const Usage *usage, int argc, char **argv, void *own_state) {
    struct argp_option table[SW_COUNT(shared) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < SW_COUNT(shared); i++)
        if (usage->groups & shared[i].group)
            table[count++] = shared[i].option;
    const struct argp_child children[] = {{.argp = usage->own}, {0}};
    const struct argp argp = {.options = table,
                              .parser = parse_key,
                              .args_doc = usage->arguments,
                              .doc = usage->about,
                              .children = usage->own ? children : NULL};
    Parse parse = {usage,
                   {.arena = cli_arena(),
                    .settings = {.weights = sw_default_prices,
                                 .hang_seconds = DEFAULT_HANG_SECONDS,
                                 .timeout = DEFAULT_TIMEOUT,
                                 .hooks = cli_hooks}},
                   .own_state = own_state};
    for (int i = argc - 1; i > 0; i--)
        parse.quoted = strcmp(argv[i], "--") ? parse.quoted : (uint32_t)(argc - 1 - i);
    argv[0] = sw_format(parse.options.arena, "spillway %s", argv[0]);
    argp_err_exit_status = EXIT_REFUSED;
    argp_parse(&argp, argc, argv, 0, NULL, &parse);
    if (parse.options.files.count && usage->max_files != UINT32_MAX)
        cli_set_subject(parse.options.files.at[parse.options.files.count - 1]);
    return parse.options;
}
