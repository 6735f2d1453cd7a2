/* The search of a large program. The gradient method's duals are certified as they improve, and its
 * point is rounded. The columns in which the point and that solution agree are then fixed, which
 * leaves a smaller program to search for a better one. */
#include "oracles/solver/certify.h"
#include "oracles/solver/gradient.h"
#include "oracles/solver/rounding.h"
#include "oracles/solver/search.h"

#include <math.h>

#define NEAR_ENOUGH 0.005 /* the relative gap at which the steps end */
#define STEP_SHARE 0.6    /* of the time, for the steps before a solution is sought */
#define AGREEMENT 0.1
#define CUT_ROUNDS 8
#define CUT_SHARE 0.25 /* of the time, for the steps before each */
#define ROUNDS_BEFORE_CUTS 16
#define MOST_ROUNDS 500
#define TILTS 30
#define FIRST_TILT 0.001
#define TILT_GROWTH 1.2

typedef struct {
    SwSearch *search;
    SwGradient *gradient;
    uint32_t rounds, most_rounds;
    double *duals; /* the best so far, if they have not been certified yet */
    double best;   /* their estimate */
    bool has_converged;
} Descent;

static void certify(Descent *descent) {
    SW_SCRATCH(scratch, descent->search->arena);
    if (descent->duals)
        sw_search_raise(descent->search,
                        sw_certify(scratch, descent->search->linear, descent->duals).lower, true);
    descent->duals = NULL;
}

static Descent begin(SwSearch *search) {
    return (Descent){search, sw_gradient_new(search->arena, search->linear),
                     .most_rounds = MOST_ROUNDS, .best = -INFINITY};
}

/* A certificate costs as much as a round, so they come ever further apart. */
static void descend(Descent *descent, double share) {
    SwSearch *search = descent->search;
    SW_SCRATCH(scratch, search->arena);
    double deadline = sw_cpu_seconds() + share * sw_search_seconds_left(search);
    uint32_t due = descent->rounds + 2;
    while (!descent->has_converged && descent->rounds < descent->most_rounds &&
           sw_cpu_seconds() < deadline && !sw_search_is_over(search)) {
        SwEstimate estimate = sw_gradient_advance(descent->gradient);
        if (estimate.lower > descent->best) {
            sw_arena_reset(scratch);
            descent->best = estimate.lower;
            descent->duals = sw_gradient_duals(scratch, descent->gradient);
        }
        double upper = fmin(estimate.upper, (double)search->answer.cost);
        descent->has_converged = fabs(upper - descent->best) <= NEAR_ENOUGH * descent->best;
        if (++descent->rounds >= due) {
            certify(descent);
            due += due / 3 + 1;
        }
    }
    certify(descent);
}

/* ---- Solutions ---- */

static void find_solution(Descent *descent);

/* Where many solutions are equally good, the point is their mean, and rounds badly. */
static void search_by_tilting(SwSearch *search) {
    sw_search_begin(search);
    Descent descent = begin(search);
    descend(&descent, STEP_SHARE / 2);
    double tilt = FIRST_TILT;
    for (int i = 0; i < TILTS && !sw_search_is_over(search); i++) {
        sw_gradient_tilt(descent.gradient, tilt *= TILT_GROWTH);
        sw_gradient_advance(descent.gradient);
    }
    find_solution(&descent);
}

/* The search of what is left when some columns are fixed. */
typedef struct {
    SwSearch *outer;
    const uint32_t *fixed;
    bool is_exact;
} Neighbourhood;

static bool pass_on(void *context, const SwAnswer *answer) {
    const Neighbourhood *near = context;
    const uint32_t *chosen = answer->solution;
    if (answer->cost >= near->outer->answer.cost)
        return !near->is_exact || !chosen;
    uint32_t count = near->outer->linear->columns.count;
    uint32_t *solution = SW_NEW(near->outer->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        solution[i] = near->fixed[i] == SW_NONE ? *chosen++ : near->fixed[i];
    sw_search_offer(near->outer, solution);
    return !near->is_exact && !near->outer->stopped;
}

static void search_nearby(SwSearch *search, const double *point, const uint32_t *solution) {
    SW_SCRATCH(scratch, search->arena);
    uint32_t *fixed = SW_NEW(scratch, uint32_t, search->linear->columns.count);
    for (uint32_t i = 0; i < search->linear->columns.count; i++)
        fixed[i] = fabs(point[i] - solution[i]) < AGREEMENT ? solution[i] : SW_NONE;
    SwLinear rest = sw_linear_restrict(scratch, search->linear, fixed);
    Neighbourhood near = {search, fixed, rest.rows.count <= SW_LARGE_ROWS};
    SwSearch inner = {scratch,           &rest,   search->deadline,
                      search->max_nodes, pass_on, .context = &near};
    if (rest.overflowed)
        return;
    if (near.is_exact)
        sw_search_by_cbc(&inner);
    else if (rest.rows.count < search->linear->rows.count / 10 * 9)
        search_by_tilting(&inner);
}

static void find_solution(Descent *descent) {
    SwSearch *search = descent->search;
    const double *point = sw_gradient_point(search->arena, descent->gradient);
    const uint32_t *solution =
        search->stopped ? NULL : sw_round_point(search->arena, search->linear, point);
    if (solution)
        sw_search_offer(search, solution);
    if (solution && !sw_search_is_over(search))
        search_nearby(search, point, solution);
}

/* A rough point is enough to find cuts by. Returns whether there were any. */
static bool add_cuts(Descent *descent) {
    const SwSearch *search = descent->search;
    descent->most_rounds = ROUNDS_BEFORE_CUTS;
    descend(descent, CUT_SHARE);
    descent->most_rounds = MOST_ROUNDS;
    return (descent->has_converged || descent->rounds == ROUNDS_BEFORE_CUTS) &&
           !sw_search_is_over(search) &&
           search->tighten(search->context, sw_gradient_point(search->arena, descent->gradient));
}

void sw_search_by_gradient(SwSearch *search, bool with_solution) {
    sw_search_begin(search);
    Descent descent = begin(search);
    for (int i = 0; search->tighten && i < CUT_ROUNDS && add_cuts(&descent); i++)
        descent = begin(search);
    if (with_solution) {
        descend(&descent, STEP_SHARE);
        find_solution(&descent);
    }
    descend(&descent, 1);
}
