#include "oracles/bound/job.h"

/* Gives up before building a model that would be too large: the live-in sets may add up to this
 * many times the limit on the model's variables. */
#define PAIRS_PER_VARIABLE 8

void sw_job_report(SwBoundJob *job, SwShortfall shortfall) {
    job->progress.shortfall = shortfall;
    job->progress.seconds = sw_cpu_seconds() - job->start;
    job->watcher.on_progress(job->watcher.context, &job->progress);
}

void sw_job_raise(SwBoundJob *job, const SwAnswer *answer) {
    SwProgress *progress = &job->progress;
    progress->lower = SW_MAX(progress->lower, (uint64_t)SW_MAX(answer->lower, 0));
    progress->certified = SW_MAX(progress->certified, (uint64_t)SW_MAX(answer->certified, 0));
    sw_job_report(job, SW_SHORT_OF_TIME);
}

static const SwCost NO_COST = {.spill_cost = UINT64_MAX, .total_cost = UINT64_MAX};

/* The model does not see all that a liberty needs, so the checker may reject its witness. */
static SwCost price(SwBoundJob *job, const SwAllocation *allocation) {
    SW_SCRATCH(scratch, job->arena);
    SwCost cost = NO_COST;
    if (allocation->wide) {
        sw_judge_with_liberties(scratch, job->problem, job->settings->liberties, allocation, &cost,
                                &(SwError){0});
        return cost;
    }
    SwAllocation ordered = *allocation;
    if (job->settings->order)
        ordered.order = sw_copy(scratch, job->settings->order, job->problem->function->inst_count,
                                sizeof(uint32_t));
    const SwFunction *allocated = sw_apply(scratch, job->problem, &ordered, &job->progress.error);
    return allocated ? sw_cost(job->problem, allocated) : cost;
}

SwCost sw_job_offer(SwBoundJob *job, SwAllocation *allocation) {
    if (!allocation)
        return NO_COST;
    SwCost cost = price(job, allocation);
    if (sw_is_cheaper(job->settings->objective, &cost, &job->cheapest)) {
        job->cheapest = cost;
        job->watcher.on_allocation(job->watcher.context, allocation);
    }
    return cost;
}

bool sw_job_is_finished(const SwBoundJob *job) {
    const SwBoundSettings *settings = job->settings;
    return job->progress.error.status != SW_OK ||
           sw_objective_cost(settings->objective, &job->cheapest) <= job->progress.lower ||
           (sw_stops_at_upper(settings) && settings->upper <= job->progress.lower);
}

double sw_job_share(const SwBoundJob *job, double share) {
    double now = sw_cpu_seconds();
    return now + share * (job->deadline - now);
}

bool sw_job_find_values(SwBoundJob *job, const SwProblem *problem, const uint32_t *order,
                        SwValues *values) {
    uint64_t max_pairs =
        SW_MIN((uint64_t)job->max_variables * PAIRS_PER_VARIABLE, SW_MAX_LIVE_PAIRS);
    if (sw_find_values(job->arena, problem, order, max_pairs, values))
        return true;
    sw_job_report(job, SW_SHORT_TOO_LARGE);
    return false;
}

bool sw_job_search(const SwBoundJob *job, SwSearch *search) {
    if (job->settings->max_nodes)
        search->max_nodes = job->settings->max_nodes;
    if (job->settings->solver == SW_SOLVER_Z3)
        sw_search_by_z3(search);
    else
        sw_search_by_cbc(search);
    return sw_is_optimum(search->answer);
}
