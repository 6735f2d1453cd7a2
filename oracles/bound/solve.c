/* Which searches run, in what order and for how long. */
#include "oracles/bound/solve.h"

#include "core/ir/prices.h"
#include "oracles/bound/spill/search.h"
#include "oracles/bound/total/search.h"

/* The share of its time after which the search stops by itself; the rest is for sending results. */
#define SOFT_DEADLINE 0.97

/* Of the time, for the spill model, when the objective is the total cost. */
#define SPILL_SHARE 0.6

/* The total model also sees which values need the same slot, and so may meet the bound where the
 * spill model's solutions do not. */
static SwShortfall minimise_spills(SwBoundJob *job) {
    SwShortfall shortfall = sw_search_spills(job);
    bool has_moves =
        job->settings->fewest_moves && job->cheapest.total_cost > job->cheapest.spill_cost;
    bool is_unmet = shortfall == SW_SHORT_OF_WITNESS && !sw_job_is_finished(job);
    if ((has_moves || is_unmet) && !job->settings->liberties &&
        job->progress.error.status == SW_OK && sw_job_has_time(job)) {
        sw_job_report(job, shortfall);
        sw_search_fewest_moves(job);
    }
    return shortfall;
}

/* The spill model is by far the smaller, and gives both a bound and an allocation. */
static SwShortfall minimise_total(SwBoundJob *job) {
    const SwProblem *problem = job->problem;
    if (!problem->weights.move && !sw_size_price(problem))
        return sw_search_spills(job);
    SwShortfall shortfall = sw_search_spills_briefly(job, sw_job_share(job, SPILL_SHARE));
    if (sw_job_is_finished(job) || shortfall == SW_SHORT_TOO_LARGE ||
        shortfall == SW_SHORT_TOO_COSTLY)
        return shortfall;
    SwShortfall forced = sw_search_forced_moves(job);
    if (sw_job_is_finished(job) || !sw_job_has_time(job))
        return forced;
    shortfall = sw_search_totals(job);
    return shortfall == SW_SHORT_OF_MOVES ? forced : shortfall;
}

void sw_solve_bound(SwArena *arena, const SwProblem *problem, const SwBoundSettings *settings,
                    SwWatcher watcher) {
    SW_SCRATCH(scratch, arena);
    double start = sw_cpu_seconds();
    SwBoundJob job = {.arena = scratch,
                      .problem = problem,
                      .settings = settings,
                      .watcher = watcher,
                      .start = start,
                      .deadline = start + SOFT_DEADLINE * settings->seconds,
                      .max_variables = settings->max_variables ? settings->max_variables
                                                               : SW_BOUND_MAX_VARIABLES,
                      .cheapest = {.spill_cost = UINT64_MAX, .total_cost = UINT64_MAX}};
    sw_job_report(&job, settings->objective == SW_OBJECTIVE_TOTAL ? minimise_total(&job)
                                                                  : minimise_spills(&job));
}
