/* Solves the relaxed model for the bound, and builds its solutions. A large one is first solved
 * roughly. If no solution costs what the model says, the strict model is solved for a better
 * allocation, and the coarse one for a better bound. */
#include "oracles/bound/spill/search.h"

#include "core/ir/narrow.h"
#include "oracles/bound/spill/seams.h"
#include "oracles/bound/spill/witness.h"

#define STRICT_ROUNDS 6
/* The most that a rough search may take, of the time that is left. */
#define ROUGH_SHARE 0.95
#define BOUND_SHARE 0.5 /* if its solutions cannot be built */
#define STRICT_SHARE 0.7
#define TOLERATED_LOSS 0.005 /* in building a rough solution */
#define LOSS_OVER_GAIN 4

typedef struct {
    SwBoundJob *job;
    double deadline;
    SwSeams seams;
    SwValues values;
    SwValueSegments segments;
    SwLiberty *liberties; /* those that may pay; NULL if the job has none */
    const SwRecipe *recipes;
    SwModel model;
    int64_t last_tried; /* the cost of the last solution that was built */
    uint64_t lower;     /* of the relaxed model */
    uint64_t cheapest;  /* the least spill cost of the allocations built */
    SwShortfall shortfall;
    bool counts_forced_moves, wants_allocation;
    bool parts_rivals; /* with seams, and at every merge */
    bool is_brief;     /* one solution will do, with no proof */
    bool can_build;    /* from the model's solutions */
} SpillSearch;

static bool is_finished(const SpillSearch *search) {
    return sw_job_is_finished(search->job) || search->cheapest <= search->lower;
}

static bool goes_on(const SpillSearch *search) {
    return !is_finished(search) && sw_cpu_seconds() < search->deadline;
}

static bool is_large(const SpillSearch *search) {
    return sw_job_is_large(search->job, &search->model.linear);
}

static void try_solution(SpillSearch *search, const uint32_t *solution) {
    SW_SCRATCH(scratch, search->job->arena);
    const SwBoundSettings *settings = search->job->settings;
    bool is_hasty =
        settings->objective == SW_OBJECTIVE_SPILL && !settings->fewest_moves && is_large(search);
    const SwSolution solved = {&search->model, solution, is_hasty};
    SwAllocation *allocation = search->liberties
                                   ? sw_build_liberal_witness(scratch, solved, &search->seams)
                                   : sw_build_witness(scratch, solved);
    if (allocation && !search->liberties)
        allocation = sw_close_seams(scratch, &search->seams, allocation);
    uint64_t cost = sw_job_offer(search->job, allocation).spill_cost;
    search->cheapest = SW_MIN(search->cheapest, cost);
}

/* A large solution takes up to a second to build. */
static bool is_worth_building(const SpillSearch *search, int64_t cost) {
    const SwBoundSettings *settings = search->job->settings;
    return search->can_build && cost < search->last_tried && !is_finished(search) &&
           !(settings->has_upper && (uint64_t)cost > settings->upper && is_large(search));
}

/* Whether the solution was built, and every allocation costs more by over that share. */
static bool has_lost(const SpillSearch *search, SwAnswer answer, double share) {
    return answer.solution && search->last_tried == answer.cost &&
           search->cheapest > (uint64_t)answer.cost &&
           (double)(search->cheapest - (uint64_t)answer.cost) > share * (double)answer.cost;
}

/* Whether a solution loses several times more in building than the model has left to gain. */
static bool is_too_coarse(const SpillSearch *search, SwAnswer answer) {
    return search->model.form == SW_MODEL_COARSE && is_large(search) && search->lower &&
           has_lost(search, answer,
                    LOSS_OVER_GAIN * ((double)answer.cost / (double)search->lower - 1));
}

static bool on_answer(void *context, const SwAnswer *answer) {
    SpillSearch *search = context;
    if (search->model.form != SW_MODEL_STRICT) {
        search->lower = SW_MAX(search->lower, (uint64_t)SW_MAX(answer->lower, 0));
        sw_job_raise(search->job, answer);
    }
    if (is_worth_building(search, answer->cost)) {
        search->last_tried = answer->cost;
        try_solution(search, answer->solution);
    }
    if (is_too_coarse(search, *answer))
        return false;
    return !is_finished(search) && !(search->is_brief && answer->solution && !is_large(search));
}

static bool analyse(SpillSearch *search, const SwProblem *problem) {
    SwBoundJob *job = search->job;
    const SwSeamKind *wanted = NULL;
    search->shortfall = SW_SHORT_TOO_LARGE;
    if ((job->settings->liberties || search->parts_rivals) &&
        !sw_job_find_values(job, problem, job->settings->order, &search->values))
        return false;
    if (job->settings->liberties) {
        search->liberties = sw_copy(job->arena, job->settings->liberties,
                                    problem->function->operand_count, sizeof(SwLiberty));
        wanted = sw_find_repeat_seams(job->arena, problem, &search->values, search->liberties);
    } else if (search->parts_rivals) {
        wanted = sw_find_rival_seams(job->arena, &search->values);
    }
    search->seams = sw_open_seams(job->arena, problem, job->settings->order, wanted);
    if (!sw_job_find_values(job, &search->seams.problem, search->seams.order, &search->values))
        return false;
    if (search->liberties)
        search->recipes = sw_take_out_repeatables(job->arena, &search->values, search->liberties);
    search->segments = sw_find_segments(job->arena, &search->values);
    return true;
}

/* What no allocation can avoid is reported first, in case nothing more is proved. */
static void report_size(const SpillSearch *search) {
    SwBoundJob *job = search->job;
    job->progress.variables = search->model.linear.columns.count;
    job->progress.constraints = search->model.linear.rows.count;
    int64_t saves = (int64_t)SW_MIN(sw_forced_save_cost(&search->model), SW_MAX_PRICE);
    sw_job_raise(job, &(SwAnswer){.lower = saves, .certified = saves});
}

static bool build_model(SpillSearch *search, SwModelForm form) {
    SwBoundJob *job = search->job;
    search->model = (SwModel){.arena = job->arena,
                              .problem = &search->seams.problem,
                              .values = &search->values,
                              .segments = &search->segments,
                              .is_seam = search->seams.is_seam,
                              .form = form,
                              .counts_forced_moves = search->counts_forced_moves,
                              .anchors_every_merge = search->parts_rivals,
                              .liberties = search->liberties,
                              .recipes = search->recipes};
    SwError error;
    SwModelEnd end = sw_build_model(&search->model, job->max_variables, &error);
    if (form != SW_MODEL_STRICT && end == SW_MODEL_REFUSED)
        job->progress.error = error;
    else if (form != SW_MODEL_STRICT)
        report_size(search);
    search->can_build = search->wants_allocation &&
                        (form == SW_MODEL_STRICT || !sw_leaves_something_out(&search->values));
    search->shortfall = end == SW_MODEL_BUILT       ? SW_SHORT_TOO_COSTLY
                        : end == SW_MODEL_TOO_LARGE ? SW_SHORT_TOO_LARGE
                                                    : SW_SHORT_OF_WITNESS;
    return end == SW_MODEL_BUILT && !search->model.linear.overflowed;
}

static SwSearch search_until(SpillSearch *search, double deadline) {
    search->last_tried = INT64_MAX;
    return (SwSearch){.arena = search->job->arena,
                      .linear = &search->model.linear,
                      .deadline = deadline,
                      .listener = on_answer,
                      .context = search};
}

static SwAnswer search_exactly(SpillSearch *search) {
    SwSearch exact = search_until(search, search->deadline);
    sw_job_search(search->job, &exact);
    return exact.answer;
}

static SwAnswer search_roughly(SpillSearch *search, double share) {
    double now = sw_cpu_seconds();
    SwSearch rough = search_until(search, now + share * (search->deadline - now));
    rough.max_nodes = search->job->settings->max_nodes;
    sw_search_by_gradient(&rough, search->can_build);
    return rough.answer;
}

/* Narrow operands are fixed to one register. */
static bool build_strict_model(SpillSearch *search) {
    const SwProblem *problem = search->job->problem;
    SwProblem fixed;
    return sw_fix_narrow_operands(search->job->arena, problem, &fixed, &(SwError){0}) &&
           (fixed.function == problem->function || analyse(search, &fixed)) &&
           build_model(search, SW_MODEL_STRICT);
}

/* A solution that needs copies between slots has their price added, and the search is repeated. */
static void search_strictly(SpillSearch *search, bool is_rough) {
    if (!build_strict_model(search))
        return;
    for (int i = 0; i < STRICT_ROUNDS && goes_on(search); i++) {
        SwAnswer answer = is_rough ? search_roughly(search, STRICT_SHARE) : search_exactly(search);
        search->is_brief = true;
        if (!has_lost(search, answer, is_rough ? TOLERATED_LOSS : 0) ||
            !sw_charge_slot_copies(&search->model, answer.solution))
            return;
    }
}

/* The exact search of a large model may never end, so this leaves it a bound and an allocation. */
static void approach(SpillSearch *search) {
    SwModel exact = search->model;
    if (!build_model(search, SW_MODEL_COARSE))
        search->model = exact;
    bool needs_strict = search->wants_allocation && !search->can_build;
    SwAnswer rough = search_roughly(search, needs_strict ? BOUND_SHARE : ROUGH_SHARE);
    needs_strict |= has_lost(search, rough, TOLERATED_LOSS);
    search->model = exact;
    if (needs_strict && goes_on(search)) {
        SpillSearch strict = *search;
        search_strictly(&strict, true);
        search->cheapest = strict.cheapest;
    }
}

/* The relaxed model's optimum may be too low, by what it costs to copy values between slots.
 * Returns whether more time would not raise the bound. */
static bool search_slot_copies(SpillSearch *search) {
    search->is_brief = false;
    search->parts_rivals = true;
    if (search->liberties || !analyse(search, search->job->problem) ||
        !build_model(search, SW_MODEL_COARSE) || !search->model.follows_slots)
        return true;
    SwAnswer answer = is_large(search) ? search_roughly(search, 1) : search_exactly(search);
    return sw_is_optimum(answer) || answer.cost <= (int64_t)search->lower;
}

static bool has_done_enough(const SpillSearch *search) {
    return search->is_brief && (search->cheapest < UINT64_MAX || !search->wants_allocation) &&
           sw_cpu_seconds() < search->deadline;
}

static SwShortfall run(SpillSearch *search) {
    if (!analyse(search, search->job->problem) || !build_model(search, SW_MODEL_RELAXED))
        return search->shortfall;
    if (is_large(search)) {
        approach(search);
        if (has_done_enough(search))
            return SW_SHORT_UNASKED;
    }
    bool is_closed = goes_on(search) && sw_is_optimum(search_exactly(search));
    if (has_done_enough(search))
        return SW_SHORT_UNASKED;
    if (search->wants_allocation && goes_on(search))
        search_strictly(search, false);
    if (is_closed && goes_on(search))
        is_closed = search_slot_copies(search);
    if (sw_cpu_seconds() >= search->deadline)
        return SW_SHORT_OF_TIME;
    if (!is_closed)
        return SW_SHORT_OF_PROOF;
    return search->wants_allocation ? SW_SHORT_OF_WITNESS : SW_SHORT_UNASKED;
}

static SpillSearch new_search(SwBoundJob *job, double deadline) {
    return (SpillSearch){.job = job,
                         .deadline = deadline,
                         .wants_allocation = !job->settings->lower_only,
                         .cheapest = UINT64_MAX};
}

SwShortfall sw_search_spills(SwBoundJob *job) {
    SpillSearch search = new_search(job, job->deadline);
    return run(&search);
}

SwShortfall sw_search_spills_briefly(SwBoundJob *job, double deadline) {
    SpillSearch search = new_search(job, deadline);
    search.is_brief = true;
    return run(&search);
}

SwShortfall sw_search_forced_moves(SwBoundJob *job) {
    SpillSearch search = new_search(job, job->deadline);
    search.is_brief = search.counts_forced_moves = true;
    search.wants_allocation = false;
    SwShortfall shortfall = run(&search);
    return shortfall == SW_SHORT_UNASKED ? SW_SHORT_OF_MOVES : shortfall;
}
