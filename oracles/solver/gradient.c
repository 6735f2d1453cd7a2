/* Prices span many orders of magnitude, so each row's step is in proportion to its `scale`, and
 * each column's in inverse proportion to those of its rows. A column that only pays for breaking
 * one row is left out, and its price caps that row's dual. */
#include "oracles/solver/gradient.h"

#include <math.h>
#include <string.h>

enum { STEPS = 40 };
#define FIRST_BALANCE 0.2F
#define NOISE 0.2

/* A restart comes when the residual has fallen to the first share, or to the second and is rising,
 * or when this run has had the third share of all steps. */
#define ENOUGH_DECAY 0.2
#define SOME_DECAY 0.8
#define LONGEST_RUN 0.36

typedef struct {
    float now, anchor, step;
    float least, most; /* the row's right side, and the dual's cap */
    uint32_t end;      /* of its terms */
} Dual;

typedef struct {
    float now, anchor, step, next;
    float cost, most;
    uint32_t column;
} Primal;

/* What the rows read and write, kept apart for the cache's sake. */
typedef struct {
    float reflected, pull;
} Shared;

typedef struct {
    uint32_t primal;
    float factor;
} Term;

struct SwGradient {
    const SwLinear *linear;
    Dual *duals;
    float *next_duals;
    Primal *primals;
    Shared *shared;
    Term *terms;
    uint32_t *slack; /* by row: the column that was left out, or SW_NONE */
    uint32_t primal_count;
    float balance; /* multiplies the duals' steps, and divides the primals' */
    uint32_t steps, run;
    double first_residual, last_residual;
};

/* ---- Setting up ---- */

static uint32_t find_slack(const SwLinear *linear, SwRow row, const uint32_t *row_counts) {
    for (uint32_t i = row.first; i < row.first + row.count; i++) {
        SwTerm term = linear->terms.at[i];
        if (row_counts[term.column] != 1 || term.factor != 1 ||
            linear->columns.at[term.column].cost < 0)
            continue;
        int64_t lowest = 0;
        for (uint32_t j = row.first; j < row.first + row.count; j++)
            lowest += (int64_t)SW_MIN(linear->terms.at[j].factor, 0) *
                      linear->columns.at[linear->terms.at[j].column].most;
        if (lowest + linear->columns.at[term.column].most >= row.least)
            return term.column;
    }
    return SW_NONE;
}

/* By column: its number among the primals, or SW_NONE. */
static uint32_t *add_primals(SwArena *arena, SwGradient *gradient) {
    const SwLinear *linear = gradient->linear;
    uint32_t *numbers = SW_NEW(arena, uint32_t, linear->columns.count);
    for (uint32_t i = 0; i < linear->terms.count; i++)
        numbers[linear->terms.at[i].column]++;
    for (uint32_t row = 0; row < linear->rows.count; row++) {
        gradient->slack[row] = find_slack(linear, linear->rows.at[row], numbers);
        if (gradient->slack[row] != SW_NONE)
            numbers[gradient->slack[row]] = SW_NONE;
    }
    for (uint32_t i = 0; i < linear->columns.count; i++) {
        if (numbers[i] == SW_NONE)
            continue;
        SwColumn column = linear->columns.at[i];
        gradient->primals[numbers[i] = gradient->primal_count++] =
            (Primal){.cost = (float)column.cost, .most = (float)column.most, .column = i};
    }
    return numbers;
}

/* Leaves the inverse of each primal's step. */
static void add_dual(SwGradient *gradient, uint32_t number, const uint32_t *primal_of) {
    const SwLinear *linear = gradient->linear;
    SwRow row = linear->rows.at[number];
    uint32_t slack = gradient->slack[number];
    uint32_t end = number ? gradient->duals[number - 1].end : 0;
    float scale = fmaxf(row.scale, 1);
    float length = 0;
    for (uint32_t i = row.first; i < row.first + row.count; i++) {
        Term term = {primal_of[linear->terms.at[i].column], (float)linear->terms.at[i].factor};
        if (term.primal == SW_NONE)
            continue;
        gradient->terms[end++] = term;
        gradient->primals[term.primal].step += scale * fabsf(term.factor);
        length += fabsf(term.factor);
    }
    gradient->duals[number] =
        (Dual){.step = scale / fmaxf(length, 1),
               .least = (float)row.least,
               .most = slack == SW_NONE ? INFINITY : (float)linear->columns.at[slack].cost,
               .end = end};
}

SwGradient *sw_gradient_new(SwArena *arena, const SwLinear *linear) {
    SwGradient *gradient = SW_NEW(arena, SwGradient, 1);
    *gradient = (SwGradient){.linear = linear,
                             .duals = SW_NEW(arena, Dual, linear->rows.count),
                             .next_duals = SW_NEW(arena, float, linear->rows.count),
                             .primals = SW_NEW(arena, Primal, linear->columns.count),
                             .shared = SW_NEW(arena, Shared, linear->columns.count),
                             .terms = SW_NEW(arena, Term, linear->terms.count),
                             .slack = SW_NEW(arena, uint32_t, linear->rows.count),
                             .balance = FIRST_BALANCE};
    const uint32_t *primal_of = add_primals(arena, gradient);
    for (uint32_t row = 0; row < linear->rows.count; row++)
        add_dual(gradient, row, primal_of);
    for (Primal *each = gradient->primals; each < gradient->primals + gradient->primal_count;
         each++)
        each->step = 1 / (each->step > 0 ? each->step : 1);
    return gradient;
}

/* ---- Steps ---- */

static float clamp(float value, float most) {
    value = value > 0 ? value : 0;
    return value < most ? value : most;
}

/* `keep` is the new point's share, beside the anchor's. */
static void step_primals(const SwGradient *gradient, float keep) {
    float pace = 1 / gradient->balance;
    for (uint32_t i = 0; i < gradient->primal_count; i++) {
        Primal *x = &gradient->primals[i];
        x->next = clamp(x->now - pace * x->step * (x->cost - gradient->shared[i].pull), x->most);
        gradient->shared[i] = (Shared){2 * x->next - x->now, 0};
        x->now = x->anchor + keep * (gradient->shared[i].reflected - x->anchor);
    }
}

static void step_duals(const SwGradient *gradient, float keep) {
    const Term *terms = gradient->terms;
    Shared *shared = gradient->shared;
    float pace = gradient->balance;
    for (uint32_t row = 0, first = 0; row < gradient->linear->rows.count; row++) {
        Dual *y = &gradient->duals[row];
        float lack = y->least;
        for (uint32_t i = first; i < y->end; i++)
            lack -= terms[i].factor * shared[terms[i].primal].reflected;
        float next = gradient->next_duals[row] = clamp(y->now + pace * y->step * lack, y->most);
        float now = y->now = y->anchor + keep * (2 * next - y->now - y->anchor);
        for (uint32_t i = first; i < y->end; i++)
            shared[terms[i].primal].pull += terms[i].factor * now;
        first = y->end;
    }
}

static float lack_of(const SwGradient *gradient, uint32_t row) {
    float lack = gradient->duals[row].least;
    for (uint32_t i = row ? gradient->duals[row - 1].end : 0; i < gradient->duals[row].end; i++)
        lack -= gradient->terms[i].factor * gradient->primals[gradient->terms[i].primal].next;
    return lack;
}

static void pull_by(const SwGradient *gradient, bool by_next) {
    memset(gradient->shared, 0, gradient->primal_count * sizeof(Shared));
    for (uint32_t row = 0, i = 0; row < gradient->linear->rows.count; row++)
        for (; i < gradient->duals[row].end; i++)
            gradient->shared[gradient->terms[i].primal].pull +=
                gradient->terms[i].factor *
                (by_next ? gradient->next_duals[row] : gradient->duals[row].now);
}

/* Leaves the pull of the next duals. */
static SwEstimate estimate(const SwGradient *gradient) {
    const SwLinear *linear = gradient->linear;
    SwEstimate sums = {(double)linear->constant, (double)linear->constant};
    pull_by(gradient, true);
    for (uint32_t row = 0; row < linear->rows.count; row++) {
        const Dual *y = &gradient->duals[row];
        sums.lower += (double)y->least * gradient->next_duals[row];
        sums.upper += (double)clamp(lack_of(gradient, row), INFINITY) *
                      (gradient->slack[row] == SW_NONE ? linear->rows.at[row].scale : y->most);
    }
    for (uint32_t i = 0; i < gradient->primal_count; i++) {
        const Primal *x = &gradient->primals[i];
        sums.lower -= (double)x->most * clamp(gradient->shared[i].pull - x->cost, INFINITY);
        sums.upper += (double)x->cost * x->next;
    }
    return sums;
}

/* ---- Restarts ---- */

typedef struct {
    double primal, dual;
} Distances;

/* The squares of those from the next point to the anchor, or else to the present one. */
static Distances distances(const SwGradient *gradient, bool to_anchor) {
    Distances sums = {0};
    for (uint32_t i = 0; i < gradient->primal_count; i++) {
        const Primal *x = &gradient->primals[i];
        double way = x->next - (to_anchor ? x->anchor : x->now);
        sums.primal += way * way / x->step;
    }
    for (uint32_t row = 0; row < gradient->linear->rows.count; row++) {
        const Dual *y = &gradient->duals[row];
        double way = gradient->next_duals[row] - (to_anchor ? y->anchor : y->now);
        sums.dual += way * way / y->step;
    }
    return sums;
}

static bool is_restart_due(SwGradient *gradient) {
    Distances last = distances(gradient, false);
    double residual = sqrt(last.primal * gradient->balance + last.dual / gradient->balance);
    bool is_rising = residual > gradient->last_residual;
    gradient->last_residual = residual;
    if (gradient->run == STEPS)
        gradient->first_residual = residual;
    return residual < (is_rising ? SOME_DECAY : ENOUGH_DECAY) * gradient->first_residual ||
           gradient->run >= LONGEST_RUN * gradient->steps;
}

static void anchor(SwGradient *gradient) {
    for (Primal *x = gradient->primals; x < gradient->primals + gradient->primal_count; x++)
        x->now = x->anchor = x->next;
    for (uint32_t row = 0; row < gradient->linear->rows.count; row++)
        gradient->duals[row].now = gradient->duals[row].anchor = gradient->next_duals[row];
    gradient->run = 0;
}

/* The balance moves towards the one at which both sides would have come equally far. */
static void restart(SwGradient *gradient) {
    Distances moved = distances(gradient, true);
    if (moved.primal > 0 && moved.dual > 0)
        gradient->balance = (float)sqrt(gradient->balance * sqrt(moved.dual / moved.primal));
    anchor(gradient);
}

SwEstimate sw_gradient_advance(SwGradient *gradient) {
    for (int i = 0; i < STEPS; i++, gradient->steps++) {
        float keep = 1 - 1 / (float)(++gradient->run + 1);
        step_primals(gradient, keep);
        step_duals(gradient, keep);
    }
    SwEstimate sums = estimate(gradient);
    if (is_restart_due(gradient))
        restart(gradient);
    else
        pull_by(gradient, false);
    return sums;
}

/* A little noise parts the columns that nothing else does. */
void sw_gradient_tilt(SwGradient *gradient, double strength) {
    for (Primal *x = gradient->primals; x < gradient->primals + gradient->primal_count; x++) {
        double noise = (x->column * 2654435761U) / 0x1p32 - 0.5;
        double lean = fmin(x->next, 1) - 0.5 + noise * NOISE;
        x->cost = (float)((double)gradient->linear->columns.at[x->column].cost -
                          strength * lean / x->step);
    }
    pull_by(gradient, true);
    anchor(gradient);
}

double *sw_gradient_point(SwArena *arena, const SwGradient *gradient) {
    double *point = SW_NEW(arena, double, gradient->linear->columns.count);
    for (uint32_t i = 0; i < gradient->primal_count; i++)
        point[gradient->primals[i].column] = gradient->primals[i].next;
    for (uint32_t row = 0; row < gradient->linear->rows.count; row++)
        if (gradient->slack[row] != SW_NONE)
            point[gradient->slack[row]] = clamp(lack_of(gradient, row), INFINITY);
    return point;
}

double *sw_gradient_duals(SwArena *arena, const SwGradient *gradient) {
    double *duals = SW_NEW(arena, double, gradient->linear->rows.count);
    for (uint32_t row = 0; row < gradient->linear->rows.count; row++)
        duals[row] = gradient->next_duals[row];
    return duals;
}
