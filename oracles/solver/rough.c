/* The search of a large program. The gradient method's duals are certified as they improve, and its
 * point is rounded. The columns in which the point and that solution agree are then fixed, which
 * leaves a smaller program to search for a better one. */
#include "oracles/solver/certify.h"
#include "oracles/solver/gradient.h"
#include "oracles/solver/rounding.h"
#include "oracles/solver/search.h"

#include <math.h>

#define NEAR_ENOUGH 0.005 /* the relative gap at which the steps end, or the whole search */
#define PASSES 3          /* of steps and a search for a solution, each pass finer than the last */
#define FINER 0.25
#define STEP_SHARE 0.4 /* of the time that is left, for the steps of one pass */
/* A point whose gap is still so wide rounds badly. It gets this share of the time then left. */
#define WIDE_GAP 0.05
#define LATE_SHARE 0.5
#define AGREEMENT 0.1
#define EXACT_ROWS 10000U /* CBC searches a neighbourhood of up to so many */
#define CUT_ROUNDS 8
#define CUT_SHARE 0.25 /* of the time, for the steps before each */
#define ROUNDS_BEFORE_CUTS 16
#define MOST_ROUNDS 500
#define ROUNDS_PER_CERTIFICATE 3
#define ROUNDS_BEFORE_TILTS 24
/* Past about 0.01, a tilt outweighs the prices. */
#define TILTS 8
#define ROUNDS_PER_TILT 3
#define FIRST_TILT 0.001
#define TILT_GROWTH 1.4

typedef struct {
    SwSearch *search;
    SwGradient *gradient;
    uint32_t rounds, most_rounds;
    double *duals;    /* the best so far, if they have not been certified yet */
    double best;      /* their estimate */
    double gap;       /* from that to the estimate of the point's cost, as a share */
    double tolerance; /* of that gap */
} Descent;

static void certify(Descent *descent) {
    SW_SCRATCH(scratch, descent->search->arena);
    if (descent->duals)
        sw_search_raise(descent->search,
                        sw_certify_roughly(scratch, descent->search->linear, descent->duals), true);
    descent->duals = NULL;
}

static Descent begin(SwSearch *search) {
    return (Descent){search,
                     sw_gradient_new(search->arena, search->linear),
                     .most_rounds = MOST_ROUNDS,
                     .best = -INFINITY,
                     .gap = INFINITY,
                     .tolerance = NEAR_ENOUGH};
}

static bool is_done(const Descent *descent) {
    return descent->gap <= descent->tolerance || descent->rounds >= descent->most_rounds;
}

static void descend(Descent *descent, double share) {
    SwSearch *search = descent->search;
    SW_SCRATCH(scratch, search->arena);
    double deadline = sw_cpu_seconds() + share * sw_search_seconds_left(search);
    while (!is_done(descent) && sw_cpu_seconds() < deadline && !sw_search_is_over(search)) {
        SwEstimate estimate = sw_gradient_advance(descent->gradient);
        if (estimate.lower > descent->best) {
            sw_arena_reset(scratch);
            descent->best = estimate.lower;
            descent->duals = sw_gradient_duals(scratch, descent->gradient);
        }
        double upper = fmin(estimate.upper, (double)search->answer.cost);
        descent->gap = fabs(upper - descent->best) / fmax(fabs(descent->best), 1);
        if (++descent->rounds % ROUNDS_PER_CERTIFICATE == 0)
            certify(descent);
    }
    certify(descent);
}

/* ---- Solutions ---- */

/* What is left of a program when some columns are fixed. */
typedef struct {
    SwSearch *outer;
    const uint32_t *fixed;
    SwLinear rest;
} Neighbourhood;

/* Rounds the point, and fixes the columns in which it agrees with the result, or failing that with
 * the best solution. False if there is none, or no need for a better. */
static bool find_neighbourhood(SwArena *arena, const Descent *descent, Neighbourhood *near) {
    SwSearch *search = descent->search;
    if (search->stopped)
        return false;
    const double *point = sw_gradient_point(arena, descent->gradient);
    const uint32_t *solution = sw_round_point(search->arena, search->linear, point);
    if (solution)
        sw_search_offer(search, solution);
    if (!solution)
        solution = search->answer.solution;
    if (!solution || sw_search_is_over(search))
        return false;
    uint32_t *fixed = SW_NEW(arena, uint32_t, search->linear->columns.count);
    for (uint32_t i = 0; i < search->linear->columns.count; i++)
        fixed[i] = fabs(point[i] - solution[i]) < AGREEMENT ? solution[i] : SW_NONE;
    *near = (Neighbourhood){search, fixed, sw_linear_restrict(arena, search->linear, fixed)};
    return !near->rest.overflowed;
}

static void pass_on(const Neighbourhood *near, const SwAnswer *answer) {
    const uint32_t *chosen = answer->solution;
    if (answer->cost >= near->outer->answer.cost)
        return;
    uint32_t count = near->outer->linear->columns.count;
    uint32_t *solution = SW_NEW(near->outer->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        solution[i] = near->fixed[i] == SW_NONE ? *chosen++ : near->fixed[i];
    sw_search_offer(near->outer, solution);
}

static bool until_solved(void *context, const SwAnswer *answer) {
    (void)context;
    return !answer->solution;
}

static bool to_the_end(void *context, const SwAnswer *answer) {
    (void)context;
    (void)answer;
    return true;
}

static SwSearch search_of(SwArena *arena, const Neighbourhood *near) {
    return (SwSearch){arena, &near->rest, near->outer->deadline, near->outer->max_nodes,
                      .listener = to_the_end};
}

static void search_exactly(SwArena *arena, const Neighbourhood *near) {
    SwSearch inner = search_of(arena, near);
    inner.listener = until_solved;
    sw_search_by_cbc(&inner);
    pass_on(near, &inner.answer);
}

/* Where many solutions are equally good, the point is their mean, and rounds badly. It is drawn
 * ever harder towards whole numbers, until what is still open is small enough for CBC. */
static void search_by_tilting(SwArena *arena, const Neighbourhood *near) {
    SwSearch inner = search_of(arena, near);
    sw_search_begin(&inner);
    Descent descent = begin(&inner);
    descent.most_rounds = ROUNDS_BEFORE_TILTS;
    descend(&descent, STEP_SHARE);
    bool is_small = false;
    for (int i = 0; i < TILTS && !is_small && !sw_search_is_over(&inner); i++) {
        SW_SCRATCH(scratch, arena);
        for (int round = 0; round < ROUNDS_PER_TILT; round++) {
            sw_gradient_tilt(descent.gradient, FIRST_TILT * pow(TILT_GROWTH, i));
            sw_gradient_advance(descent.gradient);
        }
        Neighbourhood nearer;
        is_small =
            find_neighbourhood(scratch, &descent, &nearer) && nearer.rest.rows.count <= EXACT_ROWS;
        if (is_small)
            search_exactly(scratch, &nearer);
    }
    pass_on(near, &inner.answer);
}

static void find_solution(const Descent *descent) {
    SW_SCRATCH(scratch, descent->search->arena);
    Neighbourhood near;
    if (!find_neighbourhood(scratch, descent, &near))
        return;
    if (near.rest.rows.count <= EXACT_ROWS)
        search_exactly(scratch, &near);
    else
        search_by_tilting(scratch, &near);
}

/* ---- The whole search ---- */

/* A rough point is enough to find cuts by. Returns whether there were any. */
static bool add_cuts(Descent *descent) {
    const SwSearch *search = descent->search;
    descent->most_rounds = ROUNDS_BEFORE_CUTS;
    descend(descent, CUT_SHARE);
    bool is_ready = is_done(descent);
    descent->most_rounds = MOST_ROUNDS;
    return is_ready && !sw_search_is_over(search) &&
           search->tighten(search->context, sw_gradient_point(search->arena, descent->gradient));
}

static bool is_near_enough(const SwSearch *search) {
    return sw_search_is_over(search) ||
           (double)search->answer.cost <= (1 + NEAR_ENOUGH) * (double)search->answer.lower;
}

/* A pass starts only if there is more time left than the last search for a solution took. */
static void run_passes(Descent *descent) {
    double seconds = 0;
    for (int pass = 0; pass < PASSES && !is_near_enough(descent->search) &&
                       sw_search_seconds_left(descent->search) > seconds;
         pass++) {
        descent->tolerance = NEAR_ENOUGH * pow(FINER, pass);
        descend(descent, STEP_SHARE);
        if (descent->gap > WIDE_GAP)
            descend(descent, LATE_SHARE);
        double start = sw_cpu_seconds();
        find_solution(descent);
        seconds = sw_cpu_seconds() - start;
    }
}

void sw_search_by_gradient(SwSearch *search, bool with_solution) {
    sw_search_begin(search);
    if (!sw_gradient_takes(search->linear))
        return;
    Descent descent = begin(search);
    for (int i = 0; search->tighten && i < CUT_ROUNDS && add_cuts(&descent); i++)
        descent = begin(search);
    if (with_solution)
        run_passes(&descent);
    descend(&descent, 1);
}
