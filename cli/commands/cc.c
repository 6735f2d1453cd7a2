/* spillway cc: a C compiler that checks each allocation. */
#include "cli/options.h"
#include "core/llvm/machine.h"
#include "oracles/driver/allocators.h"
#include "oracles/driver/cc/build.h"
#include "oracles/driver/llvm.h"

#include <stdio.h>
#include <string.h>

enum { KEY_LLVM = FIRST_OWN_KEY };

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    if (key != KEY_LLVM)
        return ARGP_ERR_UNKNOWN;
    *(char **)state->input = arg;
    return 0;
}

static const struct argp_option own_options[] = {
    {"llvm", KEY_LLVM, "N", 0, "Which LLVM; for the SW1600, a clang no newer than this build's", 0},
    {0}};

static const Usage usage = {
    .arguments = "ARGUMENT...",
    .about =
        "Compiles C, and checks each allocation. For the SW1600 it makes Alpha objects and "
        "programs. With --target x86_64, aarch64 or riscv64 it also takes C++, and LLVM makes the "
        "code, with our allocation in place of greedy's; -v says why any function falls back to "
        "greedy. The arguments are those of cc: -c, -S, -E, -o, -O, -g, -D, -I, -std, -W, -M, "
        "-fPIC, -shared, -static, -l, -L, and files of C, assembly and objects.\v"
        "Examples: make CC='spillway cc --allocator briggs --regs 8'\n"
        "          spillway cc --target x86_64 --allocator split -O2 program.cpp",
    .groups = WITH_TARGET | WITH_ALLOCATORS | WITH_TIMEOUT,
    .own = &(const struct argp){.options = own_options, .parser = parse_own}};

static Options parse_own_options(SwArena *arena, const SwCcJob *job) {
    SwStrings argv = {0};
    SW_PUSH(arena, argv, "cc");
    for (uint32_t i = 0; i < job->own.count; i++)
        SW_PUSH(arena, argv, job->own.at[i]);
    SW_PUSH(arena, argv, NULL);
    char *llvm = NULL;
    Options options = parse_options(&usage, (int)argv.count - 1, (char **)argv.at, &llvm);
    options.settings.llvm = llvm;
    options.settings.hooks.progress = NULL;
    for (uint32_t i = 0; i < job->inputs.count; i++)
        SW_PUSH(options.arena, options.files, job->inputs.at[i].path);
    return options;
}

/* The preprocessor may write any kind of file, and the linker a library. */
static void require_outputs(const Options *options, const SwCcJob *job) {
    for (uint32_t i = 0; job->stage > SW_CC_SYNTAX && i < job->inputs.count; i++) {
        if (job->stage == SW_CC_LINK ? i > 0 : job->inputs.at[i].kind == SW_CC_LINKED)
            continue;
        const char *path = job->stage == SW_CC_LINK
                               ? job->output
                               : sw_cc_output(options->arena, job, &job->inputs.at[i]);
        const char *extension = job->stage == SW_CC_ASSEMBLY ? ".s"
                                : job->stage == SW_CC_OBJECT ? ".o"
                                                             : ".so";
        if (job->stage == SW_CC_PREPROCESS && strrchr(path, '.'))
            extension = strrchr(path, '.');
        require_output(options, path, extension);
    }
}

static bool suits_machine(const SwCcBuild *build, SwError *error) {
    const char *target = build->settings->target;
    const char *triple = build->job->triple;
    const char *name = build->allocator->name;
    if (triple ? !sw_llvm_target(triple)
               : target && g_ascii_strcasecmp(target, sw_sw1600.name) &&
                     !g_str_has_prefix(target, "alpha"))
        return sw_refuse(
            error, 0, "cc builds only for sw1600, x86_64, aarch64 and riscv64, not for %s", target);
    if (triple && sw_llvm_allocator(name) && build->settings->regs.count[SW_INT] % SW_ALL_REGS)
        return sw_refuse(error, 0, "LLVM allocates with every register, so --regs cannot apply");
    return !sw_is_mir_path(name) || sw_refuse(error, 0, "cc takes no allocation from a .mir file");
}

static bool has_work(const SwCcJob *job, SwError *error) {
    return job->inputs.count || job->stage == SW_CC_QUESTION ||
           (job->stage == SW_CC_LINK && job->linker.count) || sw_refuse(error, 0, "no input files");
}

static void relay(SwStream output, SwStream errors) {
    fwrite(output.bytes, 1, output.length, stdout);
    fwrite(errors.bytes, 1, errors.length, stderr);
}

static void print_version(FILE *stream, const Options *options, const SwCcJob *job) {
    SwLlvm llvm = {.major = sw_importer_llvm()};
    if (job->triple)
        sw_choose_llvm(options->arena, job->triple, &options->settings, &llvm, &(SwError){0});
    fprintf(stream,
            "spillway cc " SW_VERSION ", with the front end of clang version %u\nTarget: %s\n",
            llvm.major, job->triple ? job->triple : "alpha-linux-gnu");
}

int command_cc(int argc, char **argv) {
    g_autoptr(SwArena) arena = cli_arena();
    SwCcJob job;
    SwError error;
    if (!sw_cc_parse(arena, argc - 1, argv + 1, &job, &error))
        return cli_report(NULL, &error);
    g_auto(Options) options = parse_own_options(arena, &job);
    if (job.shows_version || job.is_verbose)
        print_version(job.shows_version ? stdout : stderr, &options, &job);
    if (job.shows_version || (job.is_verbose && job.linker.count == 1))
        return EXIT_WELL;
    SwCcBuild build = {&job, &options.settings, .relay = relay};
    if (!has_work(&job, &error) ||
        !(build.allocator = sw_choose_allocator(options.arena, &options.settings, &error)) ||
        !suits_machine(&build, &error))
        return cli_report(NULL, &error);
    require_outputs(&options, &job);
    const char *culprit = NULL;
    if (sw_cc_build(options.arena, &build, &culprit, &error))
        return EXIT_WELL;
    return *error.message ? cli_report(culprit, &error) : EXIT_REFUSED;
}
