/* A fuzzing campaign: engines run as child processes over a directory that outlives them.
 * docs/fuzzing.md gives the directory's layout. */
#ifndef SW_FUZZ_CAMPAIGN_H
#define SW_FUZZ_CAMPAIGN_H

#include "core/support/arena.h"
#include "fuzz/gap/loss.h"
#include "fuzz/harness/harness.h"
#include "oracles/driver/settings.h"

#include <signal.h>

typedef enum { ENGINE_LIBFUZZER, ENGINE_AFL, ENGINE_COUNT } Engine;

extern const char *const engine_names[ENGINE_COUNT];

/* Which of the cases of libFuzzer's search for wrong allocations run under the sanitizers. */
typedef enum {
    SANITIZE_KEPT,
    SANITIZE_ALL, /* some library cannot be loaded without them */
    SANITIZE_NONE /* every allocator is a program, which they cannot see into */
} Sanitizing;

typedef struct {
    Finding finding;
    const char *path, *replay; /* the saved case, and the command that shows it again */
    Bytes unsaved;             /* if those are NULL, the case that could not be saved */
    const char *report;        /* from a sanitizer, on a replay; else NULL */
    uint32_t instructions;     /* of a program */
    double seconds;            /* into the campaign */
    double cpu_seconds;        /* of this machine's engines, likewise */
    uint64_t executions;
} Discovery;

typedef struct {
    const char *folder;
    uint32_t covered, lines;
} Coverage;

typedef struct {
    Defeat defeat;
    const char *path; /* NULL if it could not be saved */
} Gap;

/* What the end of a search for gaps made of the programs that it had kept. */
typedef struct {
    bool finished;
    uint32_t weighed;
    uint32_t undecided; /* of those: no loss was shown, and the optimum is not known */
} Harvest;

typedef struct {
    uint64_t executions;
    double seconds;
    uint32_t corpus; /* inputs kept */
    uint32_t shards, shards_done;
    SW_VEC(Discovery) findings;
    SW_VEC(Gap) gaps; /* the worst of each allocator that was seen to lose */
    Harvest harvest;
    SW_VEC(Coverage) coverage;
    const char *coverage_path; /* NULL if there is no report */
    const char *warning;       /* why not, if there should have been one */
} Results;

typedef struct {
    const Harness *harness;
    Engine engine;
    const char *dir;      /* NULL to keep only the findings */
    const char *findings; /* without `dir`, where they go; NULL for the usual folder */
    double seconds;       /* may be infinite */
    double hang_seconds;
    uint32_t jobs;
    uint32_t seed; /* 0 for any */
    bool keep_going;
    bool no_seeds; /* leave out the built-in ones */
    bool no_coverage;
    Sanitizing sanitizing;
    SW_VEC(Bytes) seeds;
    const char *allocators;   /* as ENV_ALLOCATORS has them, or NULL */
    const char *target;       /* as ENV_TARGET has it, or NULL */
    const SwLlvmDriver *llvm; /* if the allocators are LLVM's; else NULL */
    /* For replay commands, the options that chose the allocators and that shaped the inputs */
    const char *allocator_words, *input_words;
    ShapeSet avoid;
    SwPluginNeeds needs;
    SwRegLimit regs;
    const char *fault; /* the one to switch on, or NULL */
    Setup hunt; /* to harvest gaps at the end, what the harness was told; else with no allocators */
    /* On many machines */
    const char *logins; /* GNU parallel's file of them, or NULL */
    const char *remote; /* the path of spillway there; NULL for the same as here */
    uint32_t shards;    /* 0 for one on each job of each machine */
    SW_VEC(const char *) shard_command;
    /* While it runs. Either function may be NULL */
    volatile sig_atomic_t *stop;
    void (*progress)(const Results *results, double limit);
    void (*found)(const Discovery *discovery);
} CampaignOptions;

/* Sets `campaign->allocators`, and for the gap harness `hunt`. With no option about allocators the
 * harness tries them all in every setting; or with a fault, the one that holds it. */
bool name_allocators(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign,
                     SwError *error);

#define AS_SHARD "--as-shard"

/* A shard is this campaign again, on one job. GNU parallel adds its seed and its directory. */
void describe_fuzz_shard(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign);
void describe_sweep_shard(SwArena *arena, const SwSettings *settings, char **gap_options,
                          CampaignOptions *campaign);

/* Adds a file, or each file of a folder. A program too long for an input is split into its
 * functions, unless the file must stay `whole`. Returns NULL, or the path of a file that failed. */
const char *add_seed_path(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign,
                          const char *path, bool whole, SwError *error);

bool make_folder(const char *path, SwError *error);

/* Refuses unless an input can be written in `folder`, which need not exist yet. Leaves nothing. */
bool check_room(const char *folder, SwError *error);

/* Fails only if the campaign could not be run. Whatever it found before that is in `results`. */
bool campaign_run(SwArena *arena, const CampaignOptions *options, Results *results, SwError *error);

/* Judges each of `options->seeds`, which came from `paths`, and saves nothing. */
bool campaign_replay(SwArena *arena, const CampaignOptions *options, const char *const *paths,
                     Results *results, SwError *error);

typedef struct {
    const SwProgram *program; /* the failing one, and then the reduced one */
    const SwAllocator *const *allocators;
    const char *fault; /* the one to switch on, or NULL */
    double seconds;
    Finding finding;
    bool blames_program; /* the error concerns it, and not the settings or the system */
} Reduction;

bool reduce_to_failure(SwArena *arena, const SwSettings *settings, Reduction *reduction,
                       SwError *error);

typedef struct {
    const char *fault;
    Engine engine;
    const Discovery *found; /* NULL if it was missed */
} FaultHunt;

typedef SW_VEC(FaultHunt) FaultHunts;

/* Runs a campaign for each; those of one fault lie together. On failure, only those that have a
 * result are left. */
bool hunt_faults(SwArena *arena, CampaignOptions campaign, const SwHooks *hooks, FaultHunts *hunts,
                 SwError *error);

typedef struct {
    const char *extension; /* with its dot */
    Bytes bytes;
    const char *out, *err; /* what the command printed */
} SweepJob;

/* Runs `options->shard_command` on a copy of each job's file, and fills in what it printed. Of the
 * other options only the directory, the logins, the jobs, `stop` and `progress` count. A command
 * that fails three times, or an interrupt, fails the sweep, and the same sweep then resumes. */
bool campaign_sweep(SwArena *arena, const CampaignOptions *options, SweepJob *jobs, uint32_t count,
                    SwError *error);

/* Saves the function on which a plug-in failed, as a file that shows the failure again. Ends the
 * finding's message with the file's path, or with why there is no file. */
void save_case(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
               SwError *finding);

#endif
