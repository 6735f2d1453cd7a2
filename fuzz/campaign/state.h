/* What the parts of a campaign share. A function that returns false has filled in `error`. */
#ifndef SW_FUZZ_CAMPAIGN_STATE_H
#define SW_FUZZ_CAMPAIGN_STATE_H

#include "core/host/clock.h"
#include "core/host/file.h"
#include "core/host/process.h"
#include "core/support/text.h"
#include "fuzz/campaign/campaign.h"

#include <glib.h>

/* Naming the functions in a report takes longer than most cases, so only a finding gets that. */
#define QUIET_SANITIZERS "symbolize=0:quarantine_size_mb=32:malloc_context_size=0"

/* LSAN_OPTIONS for the fast harness, which leaves leaks to the recheck. The slow unwinder would
 * crash on a smashed stack, before the input is saved. */
#define IDLE_LEAK_SANITIZER                                                                        \
    "symbolize=0:malloc_context_size=0:detect_leaks=0:fast_unwind_on_fatal=1"

#define NOTHING_FAILS                                                                              \
    "no allocator fails on this program, so there is nothing to reduce; --objective gap keeps a "  \
    "gap instead"

/* In a home, the count of the cases judged. It is there from the start of a campaign. */
#define COUNTER_FILE "executions"

/* From a home: the inputs that TASK_RECHECK runs, between commas. */
#define BATCH_FILE "work/batch"

typedef struct {
    GHashTable *passed; /* names of inputs */
    GPtrArray *batch;   /* likewise */
    SwGroup process;
    double due; /* seconds into the campaign */
} Recheck;

typedef struct {
    SwArena *arena;
    const CampaignOptions *options;
    Results *results;
    SwError *error;
    double start, cpu_start;
    const char *tools, *replay; /* the folder of harness programs, and one of them */
    const char *home; /* this harness's part of the directory; it and the next three are absolute */
    const char *corpus, *inbox, *work;
    const char *counter;
    const char *findings;
    const char *temporary; /* to be removed at the end, or NULL */
    uint64_t remote_executions;
    int lock;
    uint32_t starts; /* of engines */
    char **environment;
    SwText known; /* as ENV_KNOWN has them */
    Recheck recheck;
} Campaign;

static inline const char *path_in(const Campaign *campaign, const char *folder, const char *name) {
    return sw_format(campaign->arena, "%s/%s", folder, name);
}

/* ---- store.c: the directory ---- */

/* `part` names the home. */
bool store_open(Campaign *campaign, const char *part);

void campaign_close(Campaign *campaign);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Campaign, campaign_close)

/* The paths of a folder's entries, sorted; none if it is missing. */
GPtrArray *list_folder(const char *folder);
bool write_file(Campaign *campaign, const char *path, const void *bytes, size_t size);

/* Inputs are named by their SHA-1, as libFuzzer names them. */
bool store_input(Campaign *campaign, const char *folder, Bytes bytes);

/* Copies into `folder` each file of `from` whose name starts with `prefix`, or fails. */
bool store_inputs(Campaign *campaign, const char *folder, const char *from, const char *prefix);

/* Into the campaign's arena. */
bool read_file(Campaign *campaign, const char *path, Bytes *bytes);

uint64_t read_counter(const char *path);

/* ---- process.c: child processes, which end when the campaign's process does ---- */

/* The folder of the harnesses, or NULL. */
const char *find_tools(SwArena *arena, SwError *error);
void set_variable(Campaign *campaign, const char *name, const char *value);

/* Starts `argv` in the campaign's home, with its output in `log`. */
bool start_process(Campaign *campaign, const char *const *argv, const char *log, SwGroup *process);

/* Gives it a moment to tidy up, if it is still running. */
void stop_process(SwGroup *process);

/* To its end, in the campaign's environment. */
bool run_process(Campaign *campaign, SwCommand command, SwProcess *process);

static inline const char *complaint_of(const SwProcess *process) {
    return g_strchomp((char *)process->errors.bytes);
}

/* Refuses with the last lines of `log`. */
bool blame_log(Campaign *campaign, const char *who, const char *log);

/* ---- engines.c ---- */

typedef enum { TASK_FUZZ, TASK_SCREEN, TASK_RECHECK, TASK_MERGE } Task;

/* Takes from the environment what would stop an engine, or hide a failure from it. */
void clear_engine_variables(Campaign *campaign);

/* The engines reach the tools through a link in `work`. */
bool link_tools(Campaign *campaign);
void unlink_tools(Campaign *campaign);

/* Screening runs each input of the corpus once. Merging notes in the file "merge" of `work`
 * what each adds. They and a recheck are libFuzzer's, whatever the engine. */
bool start_engine(Campaign *campaign, Task task, uint32_t job, SwGroup *engine);
const char *engine_log(const Campaign *campaign, uint32_t job);

/* For a run in a home, whatever its task. */
void add_libfuzzer_options(GStrvBuilder *argv, const CampaignOptions *options, uint32_t seed);

/* AFL++ keeps its own folders, and goes on after a failure. */
bool afl_has_failures(const Campaign *campaign);
uint32_t afl_queue_length(const Campaign *campaign);
bool afl_collect_failures(Campaign *campaign);

/* After its failures are collected, since it removes AFL++'s folders. */
bool afl_collect_queue(Campaign *campaign);

/* ---- recheck.c ---- */

bool runs_unsanitized(const CampaignOptions *options, Task task);

/* Starts a batch when one is due. Sets `*failed` if the last has ended in a failure. */
bool tend_recheck(Campaign *campaign, bool *failed);

/* The batch in hand is run again later. */
void stop_recheck(Campaign *campaign);

/* Runs the inputs that are left, up to the first that fails. */
bool finish_recheck(Campaign *campaign);
void free_recheck(Recheck *recheck);

/* ---- findings.c ---- */

/* How the names of this campaign's findings start. */
const char *findings_prefix(const Campaign *campaign);

/* Judges the input at `path`. A new kind of failure is reduced, saved and reported. If it
 * `has_failed` elsewhere, it is a finding even if it passes here. */
bool examine(Campaign *campaign, const char *path, bool has_failed);

/* Judges `*input`. If it fails, that is in `finding`, and it is reduced for at most `seconds` or
 * until `stop`; if not, it is emptied. Nothing is saved. */
bool reduce_input(Campaign *campaign, Bytes *input, double seconds, Finding *finding);

/* Examines what the engines left in the inbox, and takes it out of the inbox and the corpus. */
bool empty_inbox(Campaign *campaign, uint32_t *count);

/* ---- parallel.c ---- */

/* Writes the logins as GNU parallel is to read them, and counts them. */
bool prepare_logins(Campaign *campaign, uint32_t *count);

bool add_shard_command(Campaign *campaign, GStrvBuilder *argv);

/* Whether the files of a job are here. Jobs are numbered from 1. */
typedef bool HasReturned(const Campaign *campaign, uint32_t job);

/* Runs GNU parallel in the home, to its end or an interrupt, with `arguments` after its usual
 * ones. Jobs that an unfinished run completed are not run again. `has_returned` is NULL if the
 * caller reports missing results itself. */
bool run_parallel(Campaign *campaign, GStrvBuilder *arguments, HasReturned *has_returned);

/* ---- campaign.c, coverage.c, gaps.c, prune.c, remote.c, replay.c ---- */

Campaign campaign_new(SwArena *arena, const CampaignOptions *options, Results *results,
                      SwError *error);

/* Finds the harness, checks its settings and opens its home. */
bool campaign_begin(Campaign *campaign);

double elapsed(const Campaign *campaign);
bool has_enough(const Campaign *campaign);

/* Waits a moment. Once a second it also reports progress, and returns true. */
bool pause_and_report(Campaign *campaign);

/* `clean` says that the task came to its own end, and met no failure. */
bool run_round(Campaign *campaign, Task task, bool *clean);
bool prune(Campaign *campaign, bool *clean);

/* A case that is `as_given`, and not a program that we printed, does not state its registers. */
const char *replay_command(const Campaign *campaign, const Discovery *discovery, bool as_given);

const char *gaps_folder(const Campaign *campaign);
bool report_coverage(Campaign *campaign);
bool harvest_gaps(Campaign *campaign);
bool run_shards(Campaign *campaign);

#endif
