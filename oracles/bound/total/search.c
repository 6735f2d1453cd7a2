/* Solves the total model, with more cuts each time until its solution breaks none. If that cannot
 * be built at the model's price, the strict form is solved for a better allocation. */
#include "oracles/bound/total/search.h"

#include "core/support/set.h"
#include "oracles/bound/total/model.h"

#define MOST_VARIABLES 600000U /* beyond these, a rough solution takes more than a few seconds */
#define MOST_ROUNDS 20
#define ROUGH_ROUNDS 4
#define SMALL_ROWS 8000U
#define FIRST_SHARE 0.3
#define SMALL_PLACE 8U /* if counting its registers is not enough, each is given its own place */
/* For the search of the fewest moves. No answer depends on it, so it gets little effort. */
#define MOVES_VARIABLES 8000U
#define MOVES_NODES 50U
#define SPILL_FACTOR 1024

typedef struct {
    SwBoundJob *job;
    double deadline;
    SwValues values;
    SwTotalModel model;
    uint32_t max_variables;
    bool can_build;
    int64_t last_tried; /* the cost of the last solution that was built */
    bool lacks_colors;  /* no registers fitted it */
    bool is_met;        /* that allocation cost no more than its solution */
} TotalSearch;

static bool is_finished(const TotalSearch *search) {
    if (search->model.spill_factor > 1)
        return search->job->progress.error.status != SW_OK;
    return sw_job_is_finished(search->job);
}

static void try_solution(TotalSearch *search, const SwAnswer *answer) {
    SW_SCRATCH(scratch, search->job->arena);
    SwAllocation *allocation = sw_build_total_witness(scratch, &search->model, answer->solution);
    SwCost cost = sw_job_offer(search->job, allocation);
    search->lacks_colors = !allocation;
    search->last_tried = answer->cost;
    search->is_met = cost.total_cost + (SwWide)cost.spill_cost * (search->model.spill_factor - 1) <=
                     answer->cost;
}

static bool on_answer(void *context, const SwAnswer *answer) {
    TotalSearch *search = context;
    if (!search->model.is_strict)
        sw_job_raise(search->job, answer);
    if (search->can_build && answer->cost < search->last_tried && !is_finished(search))
        try_solution(search, answer);
    return !is_finished(search);
}

static bool add_cuts(void *context, const double *point) {
    return sw_add_cuts(&((TotalSearch *)context)->model, point);
}

static bool cut_off(TotalSearch *search, const uint32_t *solution) {
    SW_SCRATCH(scratch, search->job->arena);
    double *point = SW_NEW(scratch, double, search->model.linear.columns.count);
    for (uint32_t i = 0; i < search->model.linear.columns.count; i++)
        point[i] = solution[i];
    return sw_add_cuts(&search->model, point);
}

static bool build_model(TotalSearch *search, bool is_strict, uint32_t spill_factor,
                        uint32_t most_alike) {
    SwBoundJob *job = search->job;
    search->model = (SwTotalModel){job->arena, job->problem, &search->values,
                                   is_strict,  spill_factor, .most_alike = most_alike};
    search->can_build =
        !job->settings->lower_only && (is_strict || !sw_leaves_something_out(&search->values));
    search->is_met = false;
    return sw_build_total_model(&search->model,
                                SW_MIN(search->max_variables, job->max_variables)) &&
           !search->model.linear.overflowed && !search->model.linear.infeasible;
}

static SwSearch new_search(TotalSearch *search, SwArena *arena) {
    search->last_tried = INT64_MAX;
    return (SwSearch){.arena = arena,
                      .linear = &search->model.linear,
                      .deadline = search->deadline,
                      .max_nodes = search->model.spill_factor > 1 ? MOVES_NODES : 0,
                      .listener = on_answer,
                      .tighten = add_cuts,
                      .context = search};
}

/* Returns whether the optimum is known, with all its cuts. */
static bool search_model(TotalSearch *search) {
    for (int round = 0; round < MOST_ROUNDS && sw_cpu_seconds() < search->deadline; round++) {
        SW_SCRATCH(scratch, search->job->arena);
        SwSearch exact = new_search(search, scratch);
        bool is_closed = sw_job_search(search->job, &exact);
        if (is_finished(search) || !is_closed || !exact.answer.solution || search->is_met ||
            !cut_off(search, exact.answer.solution))
            return is_closed;
    }
    return false;
}

static bool goes_on(const TotalSearch *search) {
    return !is_finished(search) && sw_job_has_time(search->job);
}

static void search_roughly(TotalSearch *search) {
    for (int round = 0; round < ROUGH_ROUNDS && goes_on(search); round++) {
        SW_SCRATCH(scratch, search->job->arena);
        SwSearch rough = new_search(search, scratch);
        rough.max_nodes = search->job->settings->max_nodes;
        sw_search_by_gradient(&rough, search->can_build);
        if (!rough.answer.solution || search->is_met || !cut_off(search, rough.answer.solution))
            return;
    }
}

/* CLP stalls on some models that are not large, so it first gets only a share of the time. */
static bool search_relaxed(TotalSearch *search) {
    SwBoundJob *job = search->job;
    if (job->settings->solver != SW_SOLVER_CBC || search->model.linear.rows.count < SMALL_ROWS)
        return search_model(search);
    if (!sw_job_is_large(job, &search->model.linear)) {
        search->deadline = sw_job_share(job, FIRST_SHARE);
        bool is_closed = search_model(search);
        bool had_time = sw_cpu_seconds() < search->deadline;
        search->deadline = job->deadline;
        if (is_closed || had_time)
            return is_closed;
    }
    search_roughly(search);
    return goes_on(search) && search_model(search);
}

/* From the relaxed one, which is built. Returns whether its optimum is known. */
static bool search_both_forms(TotalSearch *search) {
    bool is_closed = goes_on(search) && search_relaxed(search);
    if (!search->job->settings->lower_only && goes_on(search) &&
        build_model(search, true, 1, search->model.most_alike))
        search_model(search);
    return is_closed;
}

static bool has_small_place(const SwTotalModel *model) {
    for (uint32_t i = 0; i < model->places.count; i++)
        if (sw_reg_count(model->places.at[i].regs) > 1 &&
            sw_reg_count(model->places.at[i].regs) <= SMALL_PLACE)
            return true;
    return false;
}

static bool analyse(TotalSearch *search) {
    SwBoundJob *job = search->job;
    return sw_job_find_values(job, job->problem, job->settings->order, &search->values) &&
           !sw_has_cramped_operand(&search->values);
}

SwShortfall sw_search_totals(SwBoundJob *job) {
    TotalSearch search = {job, job->deadline, .max_variables = MOST_VARIABLES};
    if (!analyse(&search) || !build_model(&search, false, 1, 1))
        return SW_SHORT_OF_MOVES;
    job->progress.variables = search.model.linear.columns.count;
    job->progress.constraints = search.model.linear.rows.count;
    bool is_closed = search_both_forms(&search);
    if (is_closed && goes_on(&search) && search.lacks_colors && has_small_place(&search.model) &&
        build_model(&search, false, 1, SMALL_PLACE))
        is_closed = search_both_forms(&search);
    if (!sw_job_has_time(job))
        return SW_SHORT_OF_TIME;
    if (!is_closed)
        return SW_SHORT_OF_PROOF;
    return job->settings->lower_only ? SW_SHORT_UNASKED : SW_SHORT_OF_WITNESS;
}

void sw_search_fewest_moves(SwBoundJob *job) {
    TotalSearch search = {job, job->deadline, .max_variables = MOVES_VARIABLES};
    if (job->settings->solver == SW_SOLVER_CBC &&
        job->problem->function->inst_count < MOVES_VARIABLES && analyse(&search) &&
        build_model(&search, true, SPILL_FACTOR, 1))
        search_model(&search);
}
