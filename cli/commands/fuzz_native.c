/* spillway fuzz --native: random programs, run under QEMU beside the interpreter and GCC. */
#include "cli/fuzz_options.h"
#include "cli/report/fuzz.h"
#include "fuzz/differential/search.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum {
    KEY_NATIVE = FIRST_OTHER_KEY,
    KEY_SOURCE,
    KEY_COUNT,
    KEY_KEEP_GOING,
    KEY_REPLAY,
    KEY_NATIVE_TIMEOUT,
    KEY_LLVM
};

enum { DEFAULT_RUN_SECONDS = 10, LOG_CASES = 25 };

static const struct argp_option own_options[] = {
    {"native", KEY_NATIVE, NULL, OPTION_HIDDEN, NULL, 0},
    {"source", KEY_SOURCE, "NAME", 0, "csmith, gen or both (default)", 0},
    {"time", KEY_TIME, "SECONDS", 0, "How long to start cases for (default 60, without --count)",
     0},
    {"count", KEY_COUNT, "N", 0, "Stop when N programs have been compared", 0},
    {"dir", KEY_DIR, "DIR", 0, "Save findings in DIR/findings, not in spillway-findings", 0},
    {"seed", KEY_SEED, "N", 0, "The first program's seed; the others follow (default: any)", 0},
    {"keep-going", KEY_KEEP_GOING, NULL, 0, "Do not stop at the first finding", 0},
    {"replay", KEY_REPLAY, "FILE", 0, "Judge this saved case with each allocator, and no more", 0},
    {"native-timeout", KEY_NATIVE_TIMEOUT, "SECONDS", 0, "Processor time for each run (default 10)",
     0},
    {"llvm", KEY_LLVM, "N|PATH", 0, "With --target x86_64, aarch64 or riscv64: which LLVM", 0},
    {0}};

static CaseSource parse_source(struct argp_state *state, const char *name) {
    CaseSource source = name_place(name, source_names, SOURCE_COUNT);
    if (source == SOURCE_COUNT && g_ascii_strcasecmp(name, "both"))
        argp_error(state, "--source takes csmith, gen or both, not '%s'", name);
    return source;
}

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    NativeSearch *search = state->input;
    if (key == KEY_SOURCE)
        search->source = parse_source(state, arg);
    else if (key == KEY_COUNT)
        search->count = option_count(state, "--count", arg, 1, INT32_MAX);
    else if (key == KEY_DIR && !arg[0])
        argp_error(state, "--dir names no directory");
    else if (key == KEY_KEEP_GOING)
        search->campaign.keep_going = true;
    else if (key == KEY_REPLAY)
        search->replay = arg;
    else if (key == ARGP_KEY_END && search->replay &&
             (search->campaign.dir || search->count || search->campaign.seed ||
              search->campaign.seconds >= 0))
        argp_error(state,
                   "--replay runs no search, so it takes no --count, --dir, --seed or --time");
    else if (key == KEY_NATIVE_TIMEOUT)
        search->run_seconds = option_native_seconds(state, arg);
    else if (key == KEY_LLVM)
        search->llvm = arg;
    else if (key != KEY_NATIVE)
        return parse_campaign_option(key, arg, state, &search->campaign);
    return 0;
}

static void show_search(const NativeSearch *search, uint64_t tried) {
    const Results *results = &search->results;
    if (isatty(STDERR_FILENO) && search->count)
        cli_progress("programs", results->executions, search->count);
    else if (isatty(STDERR_FILENO))
        cli_progress("seconds", (size_t)results->seconds, (size_t)ceil(search->campaign.seconds));
    else if (tried % LOG_CASES == 0)
        fprintf(stderr, "%.0f s: %" PRIu64 " compared, %" PRIu64 " skipped, %u found\n",
                results->seconds, results->executions, search->skipped, results->findings.count);
}

static void print_json(const NativeSearch *search) {
    json_t *json = results_json(&search->campaign, &search->results);
    json_object_update_new(
        json,
        json_pack("{ss ss sI sI s{sI sI}}", "engine", "native", "harness", "native", "seed",
                  (json_int_t)search->campaign.seed, "skipped", (json_int_t)search->skipped,
                  "agreed", source_names[SOURCE_CSMITH], (json_int_t)search->agreed[SOURCE_CSMITH],
                  source_names[SOURCE_GEN], (json_int_t)search->agreed[SOURCE_GEN]));
    if (search->functions)
        json_object_update_new(json,
                               json_pack("{sI sI}", "functions", (json_int_t)search->functions,
                                         "fallbacks", (json_int_t)search->fallbacks));
    cli_print_json(json);
}

static void print_text(const NativeSearch *search) {
    const Results *results = &search->results;
    if (search->replay)
        printf("native, on %s: ", search->replay);
    else
        printf("native, from seed %u: ", search->campaign.seed);
    printf("%" PRIu64 " Csmith and %" PRIu64 " generated programs agree in %.1f s, %" PRIu64
           " skipped, %u findings\n",
           search->agreed[SOURCE_CSMITH], search->agreed[SOURCE_GEN], results->seconds,
           search->skipped, results->findings.count);
    if (search->functions)
        printf("%" PRIu64 " of their %" PRIu64 " functions fell back to greedy\n",
               search->fallbacks, search->functions);
    for (uint32_t i = 0; i < results->findings.count; i++)
        printf("\n%s:\n    %s\n", results->findings.at[i].finding.kind,
               how_to_replay(&results->findings.at[i]));
}

int command_fuzz_native(int argc, char **argv) {
    static const struct argp own = {.options = own_options, .parser = parse_own};
    static const Usage usage = {
        .arguments = "--native",
        .about =
            "Runs random programs under qemu-alpha, and compares each with the interpreter "
            "and, for Csmith's, with GCC's build. With --target x86_64, aarch64 or riscv64, it "
            "compares Csmith's with greedy's build. Allocators and sets of registers take turns."
            "\vExample: spillway fuzz --native --source csmith --count 100",
        .groups = WITH_TARGET | WITH_ALLOCATORS | WITH_TIMEOUT | WITH_JSON,
        .own = &own};
    NativeSearch search = {
        .campaign = {.harness = harnesses, .seconds = -1, .found = show_discovery},
        .source = SOURCE_COUNT,
        .run_seconds = DEFAULT_RUN_SECONDS,
        .progress = show_search};
    g_auto(Options) options = parse_options(&usage, argc, argv, &search);
    options.settings.llvm = search.llvm;
    SwError error;
    bool ran = search_natively(options.arena, &options.settings, &search, &error);
    cli_progress("", 0, 0);
    int status = ran ? EXIT_WELL : cli_report(NULL, &error);
    if (ran || search.results.findings.count)
        (options.json ? print_json : print_text)(&search);
    return search.results.findings.count ? EXIT_FINDING : status;
}
