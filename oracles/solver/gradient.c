/* Prices span many orders of magnitude, so each row's step is in proportion to its `scale`, and
 * each column's in inverse proportion to those of its rows. A column that only pays for breaking
 * one row is left out, and its price caps that row's dual. */
#include "oracles/solver/gradient.h"

#include "oracles/solver/sparse.h"

#include <math.h>
#include <string.h>

enum { STEPS = 40 };
#define FIRST_BALANCE 0.1F
#define NOISE 0.2

/* A restart comes when the residual has fallen to the first share, or to the second and is rising,
 * or when this run has had the third share of all steps. */
#define ENOUGH_DECAY 0.2
#define SOME_DECAY 0.8
#define LONGEST_RUN 0.36

/* The primals or the duals. Each one's slope is its `base` plus its line of the matrix times the
 * other side. The arrays are by line. */
typedef struct {
    SwSparse matrix;
    float *base; /* a column's price, negated; or a row's right side */
    float *most, *step;
    float *now, *anchor;
    float *reflected; /* the last step, taken twice */
    float *next;      /* where the last round ended */
    float *product;
} Side;

struct SwGradient {
    const SwLinear *linear;
    Side primals, duals;
    uint32_t *slack;     /* by row: the column that was left out, or SW_NONE */
    uint32_t *primal_of; /* by column: its line, or SW_NONE */
    float balance;       /* multiplies the duals' steps, and divides the primals' */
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

static Side new_side(SwArena *arena, const uint32_t *lengths, uint32_t count) {
    Side side = {.matrix = sw_sparse_new(arena, lengths, count)};
    float **arrays[] = {&side.base,   &side.most,      &side.step, &side.now,
                        &side.anchor, &side.reflected, &side.next, &side.product};
    for (size_t i = 0; i < SW_COUNT(arrays); i++)
        *arrays[i] = SW_NEW(arena, float, side.matrix.lines);
    return side;
}

/* Leaves each primal's number in `primal_of`. */
static void add_sides(SwArena *arena, SwGradient *gradient) {
    SW_SCRATCH(scratch, arena);
    const SwLinear *linear = gradient->linear;
    uint32_t *by_column = SW_NEW(scratch, uint32_t, linear->columns.count);
    uint32_t *by_row = SW_NEW(scratch, uint32_t, linear->rows.count);
    uint32_t *number = gradient->primal_of = SW_NEW(arena, uint32_t, linear->columns.count);
    for (uint32_t i = 0; i < linear->terms.count; i++)
        by_column[linear->terms.at[i].column]++;
    for (uint32_t row = 0; row < linear->rows.count; row++) {
        uint32_t slack = gradient->slack[row] = find_slack(linear, linear->rows.at[row], by_column);
        by_row[row] = linear->rows.at[row].count - (slack != SW_NONE);
        if (slack != SW_NONE)
            number[slack] = SW_NONE;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < linear->columns.count; i++)
        if (number[i] != SW_NONE)
            by_column[number[i] = count++] = by_column[i];
    gradient->primals = new_side(arena, by_column, count);
    gradient->duals = new_side(arena, by_row, linear->rows.count);
}

static void add_primal(const SwGradient *gradient, uint32_t column) {
    const Side *primals = &gradient->primals;
    uint32_t line = gradient->primal_of[column] =
        primals->matrix.line_of[gradient->primal_of[column]];
    primals->base[line] = -(float)gradient->linear->columns.at[column].cost;
    primals->most[line] = (float)gradient->linear->columns.at[column].most;
}

/* Leaves the inverse of each primal's step. */
static void add_dual(const SwGradient *gradient, uint32_t number) {
    const SwLinear *linear = gradient->linear;
    const Side *duals = &gradient->duals;
    SwRow row = linear->rows.at[number];
    uint32_t line = duals->matrix.line_of[number];
    uint32_t slack = gradient->slack[number];
    float scale = fmaxf(row.scale, 1);
    float length = 0;
    for (uint32_t i = row.first; i < row.first + row.count; i++) {
        uint32_t primal = gradient->primal_of[linear->terms.at[i].column];
        int32_t factor = linear->terms.at[i].factor;
        if (primal == SW_NONE)
            continue;
        sw_sparse_add(&duals->matrix, line, primal, -factor);
        sw_sparse_add(&gradient->primals.matrix, primal, line, factor);
        gradient->primals.step[primal] += scale * fabsf((float)factor);
        length += fabsf((float)factor);
    }
    duals->base[line] = (float)row.least;
    duals->most[line] = slack == SW_NONE ? INFINITY : (float)linear->columns.at[slack].cost;
    duals->step[line] = scale / fmaxf(length, 1);
}

bool sw_gradient_takes(const SwLinear *linear) {
    return SW_MAX(linear->rows.count, linear->columns.count) < SW_SPARSE_PLACES;
}

SwGradient *sw_gradient_new(SwArena *arena, const SwLinear *linear) {
    SwGradient *gradient = SW_NEW(arena, SwGradient, 1);
    *gradient = (SwGradient){.linear = linear,
                             .slack = SW_NEW(arena, uint32_t, linear->rows.count),
                             .balance = FIRST_BALANCE};
    add_sides(arena, gradient);
    for (uint32_t i = 0; i < linear->columns.count; i++)
        if (gradient->primal_of[i] != SW_NONE)
            add_primal(gradient, i);
    for (uint32_t row = 0; row < linear->rows.count; row++)
        add_dual(gradient, row);
    float *steps = gradient->primals.step;
    for (uint32_t i = 0; i < gradient->primals.matrix.lines; i++)
        steps[i] = steps[i] > 0 ? 1 / steps[i] : 1;
    return gradient;
}

/* ---- Steps ---- */

static float clamp(float value, float most) {
    value = value > 0 ? value : 0;
    return value < most ? value : most;
}

static float advanced(const Side *side, size_t line, float now, float pace) {
    return clamp(now + pace * side->step[line] * (side->base[line] + side->product[line]),
                 side->most[line]);
}

/* `keep` is the new point's share, beside the anchor's. The loop is vectorised only with `restrict`
 * parameters, which inlining would lose. */
__attribute__((noinline)) static void average(Side side, float *restrict now,
                                              float *restrict reflected, float pace, float keep) {
    for (size_t i = 0; i < side.matrix.lines; i++) {
        reflected[i] = 2 * advanced(&side, i, now[i], pace) - now[i];
        now[i] = side.anchor[i] + keep * (reflected[i] - side.anchor[i]);
    }
}

static void step(const Side *side, const float *other, float pace, float keep, bool is_last) {
    sw_sparse_multiply(&side->matrix, other, side->product);
    for (uint32_t i = 0; is_last && i < side->matrix.lines; i++)
        side->next[i] = advanced(side, i, side->now[i], pace);
    average(*side, side->now, side->reflected, pace, keep);
}

/* Of the point where the last round ended. */
static void find_slopes(const Side *side, const Side *other) {
    sw_sparse_multiply(&side->matrix, other->next, side->product);
}

static float rise(const Side *side, uint32_t line) {
    return clamp(side->base[line] + side->product[line], INFINITY);
}

static SwEstimate estimate(const SwGradient *gradient) {
    const SwLinear *linear = gradient->linear;
    const Side *primals = &gradient->primals;
    const Side *duals = &gradient->duals;
    SwEstimate sums = {(double)linear->constant, (double)linear->constant};
    find_slopes(primals, duals);
    find_slopes(duals, primals);
    for (uint32_t row = 0; row < linear->rows.count; row++) {
        uint32_t line = duals->matrix.line_of[row];
        float penalty = isinf(duals->most[line]) ? linear->rows.at[row].scale + duals->next[line]
                                                 : duals->most[line];
        sums.lower += (double)duals->base[line] * duals->next[line];
        sums.upper += (double)rise(duals, line) * penalty;
    }
    for (uint32_t i = 0; i < primals->matrix.lines; i++) {
        sums.lower -= (double)primals->most[i] * rise(primals, i);
        sums.upper -= (double)primals->base[i] * primals->next[i];
    }
    return sums;
}

/* ---- Restarts ---- */

/* The square of that from `point` to where the last round ended. */
static double distance(const Side *side, const float *point) {
    double sum = 0;
    for (uint32_t i = 0; i < side->matrix.lines; i++) {
        double way = side->next[i] - point[i];
        sum += side->step[i] > 0 ? way * way / side->step[i] : 0;
    }
    return sum;
}

static bool is_restart_due(SwGradient *gradient) {
    double residual = sqrt(distance(&gradient->primals, gradient->primals.now) * gradient->balance +
                           distance(&gradient->duals, gradient->duals.now) / gradient->balance);
    bool is_rising = residual > gradient->last_residual;
    gradient->last_residual = residual;
    if (gradient->run == STEPS)
        gradient->first_residual = residual;
    return residual < (is_rising ? SOME_DECAY : ENOUGH_DECAY) * gradient->first_residual ||
           gradient->run >= LONGEST_RUN * gradient->steps;
}

static void anchor_side(const Side *side) {
    memcpy(side->now, side->next, side->matrix.lines * sizeof(float));
    memcpy(side->anchor, side->next, side->matrix.lines * sizeof(float));
}

static void anchor(SwGradient *gradient) {
    anchor_side(&gradient->primals);
    anchor_side(&gradient->duals);
    gradient->run = 0;
}

/* The balance moves towards the one at which both sides would have come equally far. */
static void restart(SwGradient *gradient) {
    double primal = distance(&gradient->primals, gradient->primals.anchor);
    double dual = distance(&gradient->duals, gradient->duals.anchor);
    if (primal > 0 && dual > 0)
        gradient->balance = (float)sqrt(gradient->balance * sqrt(dual / primal));
    anchor(gradient);
}

SwEstimate sw_gradient_advance(SwGradient *gradient) {
    for (int i = 1; i <= STEPS; i++, gradient->steps++) {
        float keep = 1 - 1 / (float)(++gradient->run + 1);
        step(&gradient->primals, gradient->duals.now, 1 / gradient->balance, keep, i == STEPS);
        step(&gradient->duals, gradient->primals.reflected, gradient->balance, keep, i == STEPS);
    }
    SwEstimate sums = estimate(gradient);
    if (is_restart_due(gradient))
        restart(gradient);
    return sums;
}

/* A little noise parts the columns that nothing else does. */
void sw_gradient_tilt(SwGradient *gradient, double strength) {
    const Side *primals = &gradient->primals;
    for (uint32_t column = 0; column < gradient->linear->columns.count; column++) {
        uint32_t line = gradient->primal_of[column];
        if (line == SW_NONE)
            continue;
        double noise = (column * 2654435761U) / 0x1p32 - 0.5;
        double lean = fmin(primals->next[line], 1) - 0.5 + noise * NOISE;
        primals->base[line] = (float)(strength * lean / primals->step[line] -
                                      (double)gradient->linear->columns.at[column].cost);
    }
    anchor(gradient);
}

double *sw_gradient_point(SwArena *arena, const SwGradient *gradient) {
    const SwLinear *linear = gradient->linear;
    double *point = SW_NEW(arena, double, linear->columns.count);
    for (uint32_t i = 0; i < linear->columns.count; i++)
        if (gradient->primal_of[i] != SW_NONE)
            point[i] = gradient->primals.next[gradient->primal_of[i]];
    find_slopes(&gradient->duals, &gradient->primals);
    for (uint32_t row = 0; row < linear->rows.count; row++)
        if (gradient->slack[row] != SW_NONE)
            point[gradient->slack[row]] =
                rise(&gradient->duals, gradient->duals.matrix.line_of[row]);
    return point;
}

double *sw_gradient_duals(SwArena *arena, const SwGradient *gradient) {
    double *duals = SW_NEW(arena, double, gradient->linear->rows.count);
    for (uint32_t row = 0; row < gradient->linear->rows.count; row++)
        duals[row] = gradient->duals.next[gradient->duals.matrix.line_of[row]];
    return duals;
}
