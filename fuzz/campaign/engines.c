/* How libFuzzer and AFL++ are started, and where AFL++ leaves things. */
#include "fuzz/campaign/state.h"
#include "fuzz/harness/triage.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* From the home. A merge passes the harness's path on through a shell, and AFL++ splits the
 * mutator's at commas and colons, so neither may see the real one. */
#define TOOLS "work/tools"

enum { RECHECK_PATIENCE = 30 };

const char *const engine_names[ENGINE_COUNT] = {"libfuzzer", "afl"};

static const char *const afl_variables[] = {"AFL_NO_UI",
                                            "AFL_SKIP_CPUFREQ",
                                            "AFL_NO_AFFINITY",
                                            "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
                                            "AFL_DISABLE_TRIM",
                                            "AFL_FAST_CAL",
                                            "AFL_NO_STARTUP_CALIBRATION"};

/* These suit AFL++ to a slow or a small machine, and change nothing that it finds. */
static const char *const users_afl_variables[] = {"AFL_FORKSRV_INIT_TMOUT", "AFL_TESTCACHE_SIZE",
                                                  NULL};

/* LSAN_OPTIONS can also set what all the sanitizers share, such as the exit code. */
static void keep_choice_of_leaks(Campaign *campaign) {
    const char *given = g_getenv("LSAN_OPTIONS");
    g_autoptr(GRegex) choice =
        g_regex_new("(?<![^\\s:,])(suppressions|detect_leaks)=('[^']*'|\"[^\"]*\"|[^\\s:,]*)",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GString) kept = g_string_new(NULL);
    for (g_regex_match(choice, given ? given : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *setting = g_match_info_fetch(match, 0);
        g_string_append_printf(kept, "%s:", setting);
    }
    set_variable(campaign, "LSAN_OPTIONS", kept->len ? kept->str : NULL);
}

void clear_engine_variables(Campaign *campaign) {
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_regex_match_simple("^(_*AFL_|[A-Z]+SAN_OPTIONS$)", *name, G_REGEX_RAW, 0) &&
            !g_strv_contains(users_afl_variables, *name))
            set_variable(campaign, *name, NULL);
    set_variable(campaign, "UBSAN_OPTIONS", "print_stacktrace=1");
    keep_choice_of_leaks(campaign);
}

void unlink_tools(Campaign *campaign) { unlink(path_in(campaign, campaign->home, TOOLS)); }

bool link_tools(Campaign *campaign) {
    const char *link = path_in(campaign, campaign->home, TOOLS);
    sw_folder_remove(link);
    return symlink(campaign->tools, link) == 0 ||
           sw_refuse(campaign->error, 0, "cannot create %s: %s", link, strerror(errno));
}

SW_PRINTF(2) static void add(GStrvBuilder *argv, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(argv, text);
}

/* The mutator of programs shares out the allocators' time itself. There, libFuzzer's own schedule
 * and its hunt for shorter inputs cost more than they find. */
void add_libfuzzer_options(GStrvBuilder *argv, const CampaignOptions *options, uint32_t seed) {
    g_strv_builder_add_many(argv, "-artifact_prefix=inbox/", "-print_funcs=0", NULL);
    add(argv, "-timeout=%.0f", ceil(options->hang_seconds));
    add(argv, "-rss_limit_mb=%d", ENGINE_MEMORY_MIB);
    add(argv, "-max_len=%zu", harness_input_limit(options->harness));
    add(argv, "-seed=%u", seed);
    if (options->harness->judge == judge_allocators)
        g_strv_builder_add_many(argv, "-entropic=0", "-reduce_inputs=0", "-mutate_depth=2", NULL);
    else
        add(argv, "-entropic_scale_per_exec_time=1");
}

/* Paths are relative to the campaign's home, since a merge passes them on through a shell. */
static void libfuzzer_command(const Campaign *campaign, GStrvBuilder *argv, Task task,
                              uint32_t seed) {
    const CampaignOptions *options = campaign->options;
    if (task == TASK_RECHECK)
        g_strv_builder_add_many(argv, "nice", "-n", "10", NULL);
    add(argv, TOOLS "/%s/%s", runs_unsanitized(options, task) ? "fast" : "libfuzzer",
        options->harness->name);
    add_libfuzzer_options(argv, options, seed);
    if (task == TASK_SCREEN || task == TASK_RECHECK)
        add(argv, "-runs=0");
    /* It may wait long for a processor, and the search has timed these inputs already. */
    if (task == TASK_RECHECK)
        add(argv, "-timeout=%.0f", RECHECK_PATIENCE * ceil(options->hang_seconds));
    if (task == TASK_MERGE)
        g_strv_builder_add_many(argv, "-merge=1", "-merge_control_file=work/merge", "work/merged",
                                NULL);
    add(argv, task == TASK_RECHECK ? "-seed_inputs=@" BATCH_FILE : "corpus");
}

static void afl_command(Campaign *campaign, GStrvBuilder *argv, uint32_t job, uint32_t seed) {
    for (size_t i = 0; i < SW_COUNT(afl_variables); i++)
        set_variable(campaign, afl_variables[i], "1");
    set_variable(campaign, "AFL_CUSTOM_MUTATOR_LIBRARY", TOOLS "/afl/mutator.so");
    /* A random byte in a stretch would mostly make a huge case. */
    if (draws_swarm(campaign->options->harness))
        set_variable(campaign, "AFL_CUSTOM_MUTATOR_ONLY", "1");
    g_strv_builder_add_many(argv, "afl-fuzz", "-i", "corpus", "-o", "work/afl", NULL);
    add(argv, "-%cjob%u", job ? 'S' : 'M', job);
    add(argv, "-t%.0f", 1000 * ceil(campaign->options->hang_seconds));
    add(argv, "-G%zu", harness_input_limit(campaign->options->harness));
    if (seed)
        add(argv, "-s%u", seed);
    add(argv, "--");
    add(argv, TOOLS "/afl/%s", campaign->options->harness->name);
}

const char *engine_log(const Campaign *campaign, uint32_t job) {
    return sw_format(campaign->arena, "%s/job%u.log", campaign->work, job);
}

bool start_engine(Campaign *campaign, Task task, uint32_t job, SwGroup *engine) {
    const CampaignOptions *options = campaign->options;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* A restart with the same seed would only walk into the same failure. */
    uint32_t seed = options->seed ? options->seed + 7919 * campaign->starts : 0;
    campaign->starts += task != TASK_RECHECK;
    bool is_afl = task == TASK_FUZZ && options->engine == ENGINE_AFL;
    if (is_afl)
        afl_command(campaign, builder, job, seed);
    else
        libfuzzer_command(campaign, builder, task, seed);
    set_variable(campaign, "ASAN_OPTIONS",
                 is_afl ? QUIET_SANITIZERS ":abort_on_error=1:detect_leaks=0" : QUIET_SANITIZERS);
    /* AFL++ looks for no leaks, and refuses most values of this. */
    if (is_afl)
        set_variable(campaign, "LSAN_OPTIONS", NULL);
    if (runs_unsanitized(options, task))
        set_variable(campaign, "LSAN_OPTIONS", IDLE_LEAK_SANITIZER);
    set_variable(campaign, ENV_KNOWN, campaign->known.chars);
    set_variable(campaign, ENV_COUNTER,
                 task == TASK_FUZZ || task == TASK_SCREEN ? campaign->counter : NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    bool started = start_process(campaign, (const char **)argv, engine_log(campaign, job), engine);
    keep_choice_of_leaks(campaign);
    return started;
}

static GPtrArray *afl_jobs(const Campaign *campaign) {
    g_autofree char *folder = g_build_filename(campaign->work, "afl", NULL);
    return list_folder(folder);
}

/* The most inputs that any job has in that folder of its own. */
static uint32_t afl_count(const Campaign *campaign, const char *name) {
    g_autoptr(GPtrArray) jobs = afl_jobs(campaign);
    uint32_t most = 0;
    for (guint job = 0; job < jobs->len; job++) {
        g_autofree char *folder = g_build_filename(jobs->pdata[job], name, NULL);
        g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
        uint32_t count = 0;
        for (const char *entry; dir && (entry = g_dir_read_name(dir));)
            count += g_str_has_prefix(entry, "id:") ? 1 : 0;
        most = SW_MAX(most, count);
    }
    return most;
}

bool afl_has_failures(const Campaign *campaign) {
    return afl_count(campaign, "crashes") || afl_count(campaign, "hangs");
}

uint32_t afl_queue_length(const Campaign *campaign) { return afl_count(campaign, "queue"); }

/* Copies to `folder` what each job has in its folder `name`. */
static bool afl_collect(Campaign *campaign, const char *name, const char *folder) {
    g_autoptr(GPtrArray) jobs = afl_jobs(campaign);
    for (guint job = 0; job < jobs->len; job++) {
        g_autofree char *from = g_build_filename(jobs->pdata[job], name, NULL);
        if (!store_inputs(campaign, folder, from, "id:"))
            return false;
    }
    return true;
}

bool afl_collect_failures(Campaign *campaign) {
    return afl_collect(campaign, "crashes", campaign->inbox) &&
           afl_collect(campaign, "hangs", campaign->inbox);
}

bool afl_collect_queue(Campaign *campaign) {
    if (!afl_collect(campaign, "queue", campaign->corpus))
        return false;
    sw_folder_remove(path_in(campaign, campaign->work, "afl"));
    return true;
}
