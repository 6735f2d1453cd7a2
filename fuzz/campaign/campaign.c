/* The course of a campaign: resume, fuzz in rounds that each end at a failure, prune, report. */
#include "core/host/clock.h"
#include "fuzz/campaign/state.h"
#include "fuzz/faults.h"
#include "fuzz/interrupt.h"
#include "fuzz/llvm/trial.h"

#include <inttypes.h>
#include <string.h>

enum { POLL_MICROSECONDS = 20000 };

double elapsed(const Campaign *campaign) { return sw_wall_clock() - campaign->start; }

bool has_enough(const Campaign *campaign) {
    return campaign->results->findings.count > 0 && !campaign->options->keep_going;
}

static bool is_over(const Campaign *campaign) {
    const CampaignOptions *options = campaign->options;
    return has_enough(campaign) || *options->stop || elapsed(campaign) >= options->seconds;
}

static void take_stock(Campaign *campaign) {
    Results *results = campaign->results;
    g_autoptr(GPtrArray) corpus = list_folder(campaign->corpus);
    uint32_t queued = afl_queue_length(campaign);
    results->corpus = SW_MAX(corpus->len, queued);
    results->executions = read_counter(campaign->counter) + campaign->remote_executions;
    results->seconds = elapsed(campaign);
}

bool pause_and_report(Campaign *campaign) {
    g_usleep(POLL_MICROSECONDS);
    if (elapsed(campaign) < campaign->results->seconds + 1)
        return false;
    take_stock(campaign);
    if (campaign->options->progress)
        campaign->options->progress(campaign->results, campaign->options->seconds);
    return true;
}

/* An engine that cannot write goes on without a word, and loses what it finds. */
static bool can_write(Campaign *campaign) { return check_room(campaign->inbox, campaign->error); }

/* Waits until a job ends or there is reason to end them all. `*ended` is then that job, or is left
 * alone. */
static bool watch(Campaign *campaign, Task task, const SwGroup *jobs, uint32_t count,
                  uint32_t *ended) {
    while (task == TASK_FUZZ ? !is_over(campaign) && !afl_has_failures(campaign)
                             : !*campaign->options->stop) {
        for (uint32_t job = 0; job < count; job++)
            if (sw_group_await(&jobs[job], 0)) {
                *ended = job;
                return true;
            }
        if (pause_and_report(campaign) && task == TASK_FUZZ && !can_write(campaign))
            return false;
        bool failed = false;
        if (task == TASK_FUZZ && !tend_recheck(campaign, &failed))
            return false;
        if (failed)
            break;
    }
    return true;
}

/* Failures come first, so that they are shown even if there is no room for the other inputs. */
static bool collect(Campaign *campaign, uint32_t *failures) {
    return afl_collect_failures(campaign) && empty_inbox(campaign, failures) &&
           afl_collect_queue(campaign);
}

bool run_round(Campaign *campaign, Task task, bool *clean) {
    uint32_t count = task == TASK_FUZZ ? campaign->options->jobs : 1;
    g_autofree SwGroup *jobs = g_new0(SwGroup, count);
    bool well = true;
    for (uint32_t job = 0; job < count && well; job++)
        well = start_engine(campaign, task, job, &jobs[job]);
    uint32_t ended = SW_NONE;
    well = well && watch(campaign, task, jobs, count, &ended);
    for (uint32_t job = 0; job < count; job++)
        stop_process(&jobs[job]);
    stop_recheck(campaign);
    uint32_t failures = 0;
    if (!well || !collect(campaign, &failures) || (task == TASK_FUZZ && !can_write(campaign)))
        return false;
    *clean = ended != SW_NONE && !jobs[ended].status && !failures;
    return ended == SW_NONE || failures || (task != TASK_FUZZ && *clean) ||
           (can_write(campaign) && blame_log(campaign, "the engine", engine_log(campaign, ended)));
}

/* AFL++ passes over a starting input that fails, so libFuzzer screens them for it. With no time to
 * fuzz, screening is all that there is to do. */
static bool fuzz_here(Campaign *campaign) {
    const CampaignOptions *options = campaign->options;
    bool screens = options->engine == ENGINE_AFL || options->seconds == 0;
    bool clean = false;
    do {
        if (screens && !run_round(campaign, TASK_SCREEN, &clean))
            return false;
        if ((clean || !screens) && options->seconds > 0 && !run_round(campaign, TASK_FUZZ, &clean))
            return false;
    } while (!is_over(campaign));
    return true;
}

static bool add_seeds(Campaign *campaign) {
    const CampaignOptions *options = campaign->options;
    for (uint32_t i = 0; i < options->seeds.count; i++)
        if (!store_input(campaign, campaign->corpus, options->seeds.at[i]))
            return false;
    const char *seeds =
        sw_format(campaign->arena, "%s/seeds/%s", campaign->tools, options->harness->name);
    /* AFL++ cannot start from nothing. */
    return store_input(campaign, campaign->corpus, (Bytes){(uint8_t[]){0}, 1}) &&
           (options->no_seeds || store_inputs(campaign, campaign->corpus, seeds, ""));
}

/* Findings of earlier runs count again for as long as they fail. */
static bool resume(Campaign *campaign) {
    g_autoptr(GPtrArray) saved = list_folder(campaign->findings);
    const char *prefix = findings_prefix(campaign);
    for (guint i = 0; i < saved->len && campaign->options->dir && !has_enough(campaign); i++) {
        const char *name = strrchr(saved->pdata[i], '/') + 1;
        if (g_str_has_prefix(name, prefix) && !g_str_has_suffix(name, ".txt") &&
            !examine(campaign, saved->pdata[i], false))
            return false;
    }
    uint32_t left = 0;
    return collect(campaign, &left);
}

/* The replay program knows which allocators the harnesses have. */
static bool check_setup(Campaign *campaign) {
    const CampaignOptions *options = campaign->options;
    const uint8_t *regs = options->regs.count;
    set_variable(campaign, ENV_HARNESS, options->harness->name);
    set_variable(campaign, ENV_ALLOCATORS, options->allocators);
    g_autofree char *directory = g_get_current_dir();
    set_variable(campaign, ENV_DIRECTORY, directory);
    set_variable(campaign, ENV_TOOLS, campaign->tools);
    set_variable(campaign, ENV_LLVM,
                 options->llvm ? driver_line(campaign->arena, options->llvm) : NULL);
    set_variable(campaign, ENV_TARGET, options->target);
    set_variable(campaign, ENV_AVOID, sw_format(campaign->arena, "%" PRIu64, options->avoid));
    set_variable(campaign, ENV_ACCEPT, sw_format(campaign->arena, "%u", options->needs.accept));
    set_variable(campaign, ENV_FAULT, options->fault);
    set_variable(campaign, ENV_REGS,
                 regs[0] ? sw_format(campaign->arena, "%u,%u", regs[0], regs[1]) : NULL);
    clear_engine_variables(campaign);
    const char *argv[] = {campaign->replay, "run", options->harness->name, NULL};
    SwProcess replay;
    return run_process(campaign, (SwCommand){.argv = argv}, &replay) &&
           (sw_process_succeeded(&replay) ||
            sw_refuse(campaign->error, 0, "%s", complaint_of(&replay)));
}

Campaign campaign_new(SwArena *arena, const CampaignOptions *options, Results *results,
                      SwError *error) {
    return (Campaign){arena,
                      options,
                      results,
                      error,
                      sw_wall_clock(),
                      sw_children_cpu_seconds(),
                      .lock = -1,
                      .environment = g_get_environ(),
                      .known = sw_text_new(arena)};
}

bool campaign_begin(Campaign *campaign) {
    campaign->tools = find_tools(campaign->arena, campaign->error);
    if (!campaign->tools)
        return false;
    campaign->replay = path_in(campaign, campaign->tools, "replay");
    return check_setup(campaign) && store_open(campaign, campaign->options->harness->name);
}

/* An interrupt ends the fuzzing, and a second one the tidying. Coverage is that of the code
 * without hooks, so a seeded fault gets no report. */
static bool tidy_up(Campaign *campaign) {
    const CampaignOptions *options = campaign->options;
    bool hunts = options->hunt.allocators;
    if (has_enough(campaign))
        return true;
    /* Pruning runs every input under the sanitizers too. */
    if (!options->dir && !hunts)
        return *options->stop || finish_recheck(campaign);
    *options->stop = false;
    if (hunts && !harvest_gaps(campaign))
        return false;
    bool clean = false;
    bool measures = !options->no_coverage && !options->fault && !hunts;
    return !options->dir ||
           (prune(campaign, &clean) && (!clean || !measures || report_coverage(campaign)));
}

static bool check_folders(Campaign *campaign) {
    return can_write(campaign) && check_room(campaign->corpus, campaign->error) &&
           check_room(campaign->findings, campaign->error) &&
           (!campaign->options->hunt.allocators ||
            check_room(gaps_folder(campaign), campaign->error));
}

bool campaign_run(SwArena *arena, const CampaignOptions *options, Results *results,
                  SwError *error) {
    g_auto(Campaign) campaign = campaign_new(arena, options, results, error);
    if (!campaign_begin(&campaign))
        return false;
    bool well = check_folders(&campaign) && link_tools(&campaign) && add_seeds(&campaign) &&
                resume(&campaign) &&
                (has_enough(&campaign) || (options->logins ? run_shards : fuzz_here)(&campaign));
    double seconds = elapsed(&campaign);
    well = well && tidy_up(&campaign);
    unlink_tools(&campaign);
    take_stock(&campaign);
    results->seconds = seconds;
    return well;
}

bool hunt_faults(SwArena *arena, CampaignOptions campaign, const SwHooks *hooks, FaultHunts *hunts,
                 SwError *error) {
    campaign.stop = catch_interrupts();
    uint32_t engines = hunts->at[hunts->count - 1].engine - hunts->at[0].engine + 1;
    for (uint32_t i = 0; i < hunts->count; i++) {
        campaign.fault = hunts->at[i].fault;
        campaign.engine = hunts->at[i].engine;
        sw_progress(hooks, campaign.fault, i / engines, hunts->count / engines);
        Results results = {0};
        bool well = campaign_run(arena, &campaign, &results, error) &&
                    (!*campaign.stop || sw_refuse(error, 0, "interrupted"));
        hunts->at[i].found = results.findings.at;
        if (!well) {
            hunts->count = i + (results.findings.count > 0);
            return false;
        }
    }
    sw_progress(hooks, "", 0, 0);
    return true;
}
