/* How a file is loaded, allocated and run. Each field has the meaning of the option of its name. */
#ifndef SW_ORACLES_DRIVER_SETTINGS_H
#define SW_ORACLES_DRIVER_SETTINGS_H

#include "core/host/process.h"
#include "core/import/compile_commands.h"
#include "core/interchange/interchange.h"
#include "core/ir/prices.h"
#include "core/support/error.h"
#include "oracles/bound/bound.h"
#include "oracles/driver/workload.h"

/* The counts of `--regs all`, until a target is known. */
enum { SW_ALL_REGS = 0xFF };

/* The library prints nothing, and tells its caller through these. Any may be NULL. */
typedef struct {
    void (*progress)(const char *label, size_t done, size_t total);
    /* What `interchange` made of each nest of a file. */
    void (*nests)(SwArena *arena, const char *path, SwNestVerdicts verdicts);
    /* Called before an allocator starts on a function, and with nulls when it has returned. */
    void (*allocating)(const SwAllocator *allocator, const SwFunction *fn);
    /* A plug-in has failed. This may add to the message. */
    void (*plugin_failed)(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                          SwError *finding);
    /* A failure that the work goes on after, as soon as it is known. */
    void (*failed)(const char *path, const SwError *error);
    /* Something slow that happens once. */
    void (*announce)(const char *text);
} SwHooks;

static inline void sw_progress(const SwHooks *hooks, const char *label, size_t done, size_t total) {
    if (hooks->progress)
        hooks->progress(label, done, total);
}

static inline void sw_tell_failure(const SwHooks *hooks, const char *path, const SwError *error) {
    if (hooks->failed)
        hooks->failed(path, error);
}

/* How many of the functions of LLVM's code must fit Spillway's own allocators and bound. */
typedef enum { SW_NEED_ALL, SW_NEED_SOME, SW_NEED_NONE } SwImportNeed;

/* NULL or 0 stands for the default, but in `weights`, `hang_seconds` and `timeout`. */
typedef struct {
    SwStrings clang_flags;
    SwCompileCommands commands; /* from -p */
    const char *target, *llvm, *llc;
    SwStrings llc_flags;
    SwImportNeed need; /* not an option: the command's own */
    bool with_names;   /* likewise: it shows the source's names of variables */
    bool writes_back;  /* likewise: LLVM will be given the allocations */
    bool keep_loops;   /* compile C without unrolling */
    bool interchange, profile, predict;
    SwStrings linked; /* with --link, all the files. The first one's path then stands for them */
    SwWorkload workload;
    const char *function;
    SwRegLimit regs;
    SwPrices weights;
    const char *allocators; /* NAME[,NAME] */
    const char *spill_heuristic;
    bool no_optimism, no_remat;
    double hang_seconds;
    uint64_t max_steps, max_memory;
    double timeout;
    SwBoundSettings bound; /* `solver`, `objective`, `max_variables` and `max_nodes` */
    SwHooks hooks;
} SwSettings;

static inline SwRunOptions sw_run_options(SwArena *arena, const SwSettings *settings,
                                          const char *path) {
    SwRunOptions options = sw_workload_options(arena, &settings->workload, path);
    options.max_steps = settings->max_steps;
    options.max_memory = settings->max_memory;
    return options;
}

static inline SwBoundSettings sw_bound_settings(const SwSettings *settings) {
    SwBoundSettings bound = settings->bound;
    bound.seconds = settings->timeout;
    return bound;
}

#endif
