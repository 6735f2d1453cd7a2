/* What the searches for one function's bound share: their limits, and the best that any has found.
 */
#ifndef SW_BOUND_JOB_H
#define SW_BOUND_JOB_H

#include "oracles/bound/bound.h"
#include "oracles/bound/values/values.h"
#include "oracles/solver/search.h"

/* Why the bound and the cheapest allocation have not met. */
typedef enum {
    SW_SHORT_OF_TIME,
    SW_SHORT_TOO_LARGE,
    SW_SHORT_TOO_COSTLY, /* the prices pass what the model can add up */
    SW_SHORT_OF_PROOF,   /* the solver stopped before it had closed its search */
    SW_SHORT_OF_WITNESS,
    SW_SHORT_UNASKED, /* no allocation was wanted */
    SW_SHORT_OF_MOVES /* the bound has only the moves that are forced */
} SwShortfall;

/* Holds no pointer but the error's rule, which is a literal, and so can cross a pipe. */
typedef struct {
    uint64_t lower, certified;
    uint32_t variables, constraints;
    SwShortfall shortfall;
    double seconds; /* of processor time */
    SwError error;
} SwProgress;

typedef struct {
    void (*on_progress)(void *context, const SwProgress *progress);
    /* Each allocation is cheaper than the last, and lives only as long as the call. */
    void (*on_allocation)(void *context, const SwAllocation *allocation);
    void *context;
} SwWatcher;

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwBoundSettings *settings;
    SwWatcher watcher;
    double start, deadline; /* on sw_cpu_seconds */
    uint32_t max_variables;
    SwCost cheapest; /* of the allocations offered; both costs are UINT64_MAX before the first */
    SwProgress progress;
} SwBoundJob;

void sw_job_report(SwBoundJob *job, SwShortfall shortfall);

/* The answer must be that of a model which admits every allocation. */
void sw_job_raise(SwBoundJob *job, const SwAnswer *answer);

/* Prices an allocation in the settings' order, and passes it to the watcher if it is the cheapest
 * yet. The watcher checks it. NULL, or one that is malformed, costs UINT64_MAX. */
SwCost sw_job_offer(SwBoundJob *job, SwAllocation *allocation);

/* Whether there is an error, or the bound has reached the cost of a known allocation. */
bool sw_job_is_finished(const SwBoundJob *job);

static inline bool sw_job_has_time(const SwBoundJob *job) {
    return sw_cpu_seconds() < job->deadline;
}

/* The moment at which that share of the time that is left will have passed. */
double sw_job_share(const SwBoundJob *job, double share);

/* Reports a shortfall and fails if there are too many. */
bool sw_job_find_values(SwBoundJob *job, const SwProblem *problem, const uint32_t *order,
                        SwValues *values);

/* Whether the program should first be solved roughly. */
static inline bool sw_job_is_large(const SwBoundJob *job, const SwLinear *linear) {
    return linear->rows.count > SW_LARGE_ROWS && job->settings->solver == SW_SOLVER_CBC;
}

/* Runs the settings' solver, with their limit on nodes if they have one. Returns whether the
 * optimum is known. */
bool sw_job_search(const SwBoundJob *job, SwSearch *search);

#endif
