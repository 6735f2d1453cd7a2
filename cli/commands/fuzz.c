/* spillway fuzz: a campaign, or the replay of what one found. */
#include "cli/report/fuzz.h"
#include "cli/fuzz_options.h"
#include "core/target/target.h"
#include "fuzz/campaign/llvm.h"
#include "fuzz/gen/generate.h"

#include <math.h>
#include <string.h>

enum {
    KEY_HARNESS = FIRST_OTHER_KEY,
    KEY_OBJECTIVE,
    KEY_KEEP_GOING,
    KEY_NO_SEEDS,
    KEY_REPLAY,
    KEY_SHARDS,
    KEY_AS_SHARD
};

enum { DEFAULT_SECONDS = 60, MAX_SHARDS = 10000 };

typedef struct {
    CampaignOptions campaign;
    bool seeks_gap, has_time, replay, as_shard;
} FuzzArgs;

static const struct argp_option own_options[] = {
    {"engine", KEY_ENGINE, "NAME", 0, "libfuzzer (default) or afl", 0},
    {"harness", KEY_HARNESS, "NAME", 0,
     "allocators (default), bound, checker, dimacs, interchange, llvm, moves or parser", 0},
    {"objective", KEY_OBJECTIVE, "WHAT", 0,
     "failure (default); or gap, for the programs on which each allocator is furthest from the "
     "optimum",
     0},
    {"fault", KEY_FAULT, "NAME", 0, "Switch on a seeded fault; 'spillway faults' lists them", 0},
    {"time", KEY_TIME, "SECONDS", 0, "How long to fuzz (default 60; with --dir, until stopped)", 0},
    {"dir", KEY_DIR, "DIR", 0, "Keep the campaign in DIR, or resume the one there", 0},
    {"jobs", KEY_JOBS, "N", 0, "Run N engines at once on each machine", 0},
    {"seed", KEY_SEED, "N", 0, "Seed the engine's random numbers", 0},
    {"keep-going", KEY_KEEP_GOING, NULL, 0, "Do not stop at the first finding", 0},
    {"no-seeds", KEY_NO_SEEDS, NULL, 0, "Start without the built-in seeds", 0},
    {"replay", KEY_REPLAY, NULL, 0, "Judge each FILE once, under the sanitizers", 0},
    {"sshloginfile", KEY_LOGINS, "FILE", 0, "Fuzz on these machines, through GNU parallel", 0},
    {"shards", KEY_SHARDS, "N", 0, "Run N shards of --time each (default: one for each job)", 0},
    {"remote", KEY_REMOTE, "PATH", 0, "Where spillway is on those machines (default: as here)", 0},
    {"--native", 0, NULL, OPTION_DOC | OPTION_NO_USAGE,
     "Compare random programs under QEMU instead; see 'fuzz --native --help'", 0},
    {"as-shard", KEY_AS_SHARD, NULL, OPTION_HIDDEN, NULL, 0},
    {0}};

static const Harness *parse_harness(struct argp_state *state, const char *name) {
    SwError error = {0};
    const Harness *harness = harness_find(name, &error);
    if (!harness)
        argp_error(state, "%s", error.message);
    return harness;
}

static void check_request(struct argp_state *state, FuzzArgs *request) {
    CampaignOptions *campaign = &request->campaign;
    if (request->seeks_gap && campaign->harness != harnesses)
        argp_error(state, "--objective gap has a harness of its own, and takes no --harness");
    if (request->seeks_gap)
        campaign->harness = parse_harness(state, "gap");
    if (campaign->fault && campaign->harness->judge == judge_gap)
        argp_error(state, "the search for gaps runs the release build, and takes no --fault");
    if (!request->has_time)
        campaign->seconds = campaign->dir && !campaign->logins ? INFINITY : DEFAULT_SECONDS;
    if (!campaign->logins && (campaign->shards || campaign->remote))
        argp_error(state, "--shards and --remote go with --sshloginfile");
    if (request->replay && (campaign->dir || campaign->logins || request->has_time))
        argp_error(state,
                   "--replay runs no campaign, so it takes no --dir, --time or --sshloginfile");
    if (campaign->dir && !campaign->dir[0])
        argp_error(state, "--dir names no directory");
}

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    FuzzArgs *request = state->input;
    CampaignOptions *campaign = &request->campaign;
    request->has_time |= key == KEY_TIME;
    if (key == KEY_HARNESS)
        campaign->harness = parse_harness(state, arg);
    else if (key == KEY_OBJECTIVE)
        request->seeks_gap = parse_objective(state, arg);
    else if (key == KEY_KEEP_GOING)
        campaign->keep_going = true;
    else if (key == KEY_NO_SEEDS)
        campaign->no_seeds = true;
    else if (key == KEY_REPLAY)
        request->replay = true;
    else if (key == KEY_SHARDS)
        campaign->shards = (uint32_t)option_count(state, "--shards", arg, 1, MAX_SHARDS);
    else if (key == KEY_AS_SHARD)
        request->as_shard = campaign->no_coverage = campaign->no_seeds = true;
    else if (key == ARGP_KEY_END)
        check_request(state, request);
    else
        return parse_campaign_option(key, arg, state, campaign);
    return 0;
}

static const Usage usage = {
    .arguments = "[FILE...]",
    .about =
        "Search for an input that breaks an allocator, or another part. Each FILE, or folder of "
        "files, is a seed; C, LLVM and .sir programs serve as they are."
        "\vExample: spillway fuzz --engine afl --dir nightly --time 3600 --jobs 8",
    .groups = WITH_INPUT | WITH_ALLOCATORS | WITH_JSON,
    .max_files = UINT32_MAX,
    .own = &(const struct argp){.options = own_options, .parser = parse_own}};

static bool choose_subject(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign,
                           SwError *error) {
    if (campaign->harness->judge == judge_llvm || is_for_llvm(arena, settings))
        return aim_at_llvm(arena, settings, campaign, error);
    const SwTarget *target = sw_target_load(settings->target, error);
    campaign->regs = settings->regs;
    return target && generator_check_regs(target, &campaign->regs, error) &&
           name_allocators(arena, settings, campaign, error);
}

static int prepare(const Options *options, FuzzArgs *request) {
    CampaignOptions *campaign = &request->campaign;
    SwError error = {0};
    campaign->hang_seconds = options->settings.hang_seconds;
    if (request->replay && !options->files.count)
        sw_refuse(&error, 0, "--replay needs a FILE");
    if (error.status || !choose_subject(options->arena, &options->settings, campaign, &error))
        return cli_report(NULL, &error);
    if (request->as_shard)
        campaign->hunt.allocators = NULL;
    for (uint32_t i = 0; i < options->files.count; i++) {
        const char *bad = add_seed_path(options->arena, &options->settings, campaign,
                                        options->files.at[i], request->replay, &error);
        if (bad)
            return cli_report(bad, &error);
    }
    if (campaign->logins)
        describe_fuzz_shard(options->arena, &options->settings, campaign);
    return EXIT_WELL;
}

static int run_campaign(const Options *options, FuzzArgs *request) {
    CampaignOptions *campaign = &request->campaign;
    Results results = {0};
    SwError error = {0};
    if (request->replay)
        campaign->hunt.allocators = NULL; /* a replay only judges */
    else
        campaign->stop = catch_interrupts();
    bool ran = request->replay
                   ? campaign_replay(options->arena, campaign, options->files.at, &results, &error)
                   : campaign_run(options->arena, campaign, &results, &error);
    cli_progress("", 0, 0);
    if (results.warning)
        fprintf(stderr, "spillway: %s\n", results.warning);
    int status = ran ? EXIT_WELL : cli_report(NULL, &error);
    if (!ran && !results.findings.count && !results.gaps.count)
        return status;
    if (options->json)
        cli_print_json(results_json(campaign, &results));
    else
        print_results(campaign, &results);
    /* To GNU parallel, any other exit means that the shard must be run again. */
    return results.findings.count && !request->as_shard ? EXIT_FINDING : status;
}

static bool asks_for_native(int argc, char **argv) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (!strcmp(argv[i], "--native"))
            return true;
    return false;
}

int command_fuzz(int argc, char **argv) {
    if (asks_for_native(argc, argv))
        return command_fuzz_native(argc, argv);
    FuzzArgs request = {
        .campaign = {
            .harness = harnesses, .jobs = 1, .progress = show_progress, .found = show_discovery}};
    g_auto(Options) options = parse_options(&usage, argc, argv, &request);
    int status = prepare(&options, &request);
    return status == EXIT_WELL ? run_campaign(&options, &request) : status;
}
