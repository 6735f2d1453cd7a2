/* The search by CLP and CBC:
 *
 *   1. CLP solves the relaxation, and its duals are certified.
 *   2. CBC chooses the few columns that it left fractional. That nearly always meets the bound.
 *   3. If not, the certificate settles most columns, and CBC searches all the rest. */
#include "core/support/text.h"
#include "oracles/solver/certify.h"
#include "oracles/solver/search.h"

#include <Cbc_C_Interface.h>
#include <Clp_C_Interface.h>
#include <math.h>

#define WHOLE 1e-6          /* how near a whole number a column must be to count as one */
#define LARGEST_COST 0x1p24 /* of what the solvers see: their tolerances are absolute */
#define FINEST_STEP 0x1p-18 /* below this, CBC cannot be believed to tell two costs apart */
#define FIRST_ITERATIONS 4000
#define CUT_ROUNDS 60
#define NEARBY_NODES 200

/* A program by columns, in doubles. */
typedef struct {
    int columns, rows;
    CoinBigIndex *start;
    int *row;
    double *factor, *most, *cost, *least;
    double scale; /* what one unit of cost became */
    double step;  /* and sw_linear_step */
} CoinMatrix;

static void fill_terms(SwArena *arena, const SwLinear *linear, CoinMatrix *matrix) {
    for (uint32_t i = 0; i < linear->terms.count; i++)
        matrix->start[linear->terms.at[i].column + 1]++;
    for (int i = 0; i < matrix->columns; i++)
        matrix->start[i + 1] += matrix->start[i];
    CoinBigIndex *next = sw_copy(arena, matrix->start, linear->columns.count, sizeof *next);
    for (int number = 0; number < matrix->rows; number++) {
        SwRow row = linear->rows.at[number];
        matrix->least[number] = (double)row.least;
        for (uint32_t i = row.first; i < row.first + row.count; i++) {
            CoinBigIndex place = next[linear->terms.at[i].column]++;
            matrix->row[place] = number;
            matrix->factor[place] = linear->terms.at[i].factor;
        }
    }
}

static CoinMatrix matrix_of(SwArena *arena, const SwLinear *linear) {
    CoinMatrix matrix = {.columns = (int)linear->columns.count,
                         .rows = (int)linear->rows.count,
                         .start = SW_NEW(arena, CoinBigIndex, linear->columns.count + 1),
                         .row = SW_NEW(arena, int, linear->terms.count),
                         .factor = SW_NEW(arena, double, linear->terms.count),
                         .most = SW_NEW(arena, double, linear->columns.count),
                         .cost = SW_NEW(arena, double, linear->columns.count),
                         .least = SW_NEW(arena, double, linear->rows.count),
                         .step = 1};
    fill_terms(arena, linear, &matrix);
    double step = (double)sw_linear_step(linear);
    for (int i = 0; i < matrix.columns; i++)
        while (fabs((double)linear->columns.at[i].cost) / step * matrix.step > LARGEST_COST)
            matrix.step /= 2;
    matrix.scale = matrix.step / step;
    for (int i = 0; i < matrix.columns; i++) {
        matrix.most[i] = linear->columns.at[i].most;
        matrix.cost[i] = (double)linear->columns.at[i].cost / step * matrix.step;
    }
    return matrix;
}

/* ---- The relaxation ---- */

typedef struct {
    SwCertificate certificate;
    uint32_t *whole; /* by column: its value, or SW_NONE if fractional; NULL if CLP did not end */
} Relaxation;

static SwCertificate certify_duals(SwSearch *search, Clp_Simplex *clp, const CoinMatrix *matrix) {
    const double *prices = Clp_getRowPrice(clp);
    double *duals = SW_NEW(search->arena, double, search->linear->rows.count);
    for (uint32_t i = 0; i < search->linear->rows.count; i++)
        duals[i] = prices[i] / matrix->scale;
    SwCertificate certificate = sw_certify(search->arena, search->linear, duals);
    sw_search_raise(search, certificate.lower, true);
    return certificate;
}

static uint32_t nearest(double value) { return (uint32_t)fmin(fmax(round(value), 0), 0x1p31); }

static uint32_t *whole_values(SwArena *arena, const double *values, int count) {
    uint32_t *whole = SW_NEW(arena, uint32_t, (size_t)count);
    for (int i = 0; i < count; i++)
        whole[i] = fabs(values[i] - round(values[i])) < WHOLE ? nearest(values[i]) : SW_NONE;
    return whole;
}

static void add_row(SwArena *arena, Clp_Simplex *clp, const SwLinear *linear, SwRow row) {
    int *columns = SW_NEW(arena, int, row.count);
    double *factors = SW_NEW(arena, double, row.count);
    for (uint32_t i = 0; i < row.count; i++) {
        columns[i] = (int)linear->terms.at[row.first + i].column;
        factors[i] = linear->terms.at[row.first + i].factor;
    }
    Clp_addRows(clp, 1, &(double){(double)row.least}, NULL,
                (CoinBigIndex[]){0, (CoinBigIndex)row.count}, columns, factors);
}

static bool add_cuts(const SwSearch *search, Clp_Simplex *clp) {
    uint32_t row = search->linear->rows.count;
    if (!search->tighten || !Clp_isProvenOptimal(clp) ||
        !search->tighten(search->context, Clp_getColSolution(clp)))
        return false;
    for (; row < search->linear->rows.count; row++)
        add_row(search->arena, clp, search->linear, search->linear->rows.at[row]);
    return true;
}

/* CLP stops now and then, so that a bound survives if the deadline ends the process. */
static Relaxation relax(SwSearch *search) {
    CoinMatrix matrix = matrix_of(search->arena, search->linear);
    Relaxation relaxation = {0};
    Clp_Simplex *clp = Clp_newModel();
    Clp_setLogLevel(clp, 0);
    Clp_loadProblem(clp, matrix.columns, matrix.rows, matrix.start, matrix.row, matrix.factor, NULL,
                    matrix.most, matrix.cost, matrix.least, NULL);
    Clp_scaling(clp, 0);
    Clp_setPerturbation(clp, 50);
    int iterations = FIRST_ITERATIONS;
    int rounds = 0;
    do {
        Clp_setMaximumIterations(clp, iterations);
        Clp_dual(clp, 0);
        iterations += Clp_isIterationLimitReached(clp) ? iterations / 4 : 0;
        relaxation.certificate = certify_duals(search, clp, &matrix);
    } while (!sw_search_is_over(search) && (Clp_isIterationLimitReached(clp) ||
                                            (rounds++ < CUT_ROUNDS && add_cuts(search, clp))));
    if (Clp_isProvenOptimal(clp))
        relaxation.whole = whole_values(search->arena, Clp_getColSolution(clp), matrix.columns);
    Clp_deleteModel(clp);
    return relaxation;
}

/* ---- Branch and bound ---- */

static void set_number(SwArena *arena, Cbc_Model *cbc, const char *name, double value) {
    Cbc_setParameter(cbc, name, sw_format(arena, "%.17g", value));
}

typedef struct {
    double seconds; /* may be INFINITY */
    uint32_t nodes; /* 0 for no limit */
} Quota;

/* By default CBC spends seconds at the root of even a small program, which no limit on nodes stops.
 */
static void limit_root(const SwSearch *search, Cbc_Model *cbc, Quota limits) {
    Cbc_setParameter(cbc, "passCuts", "3");
    if (limits.nodes && search->tighten)
        Cbc_setParameter(cbc, "cuts", "off");
    if (!limits.nodes && search->answer.solution)
        Cbc_setParameter(cbc, "heuristicsOnOff", "off");
}

static void configure(const SwSearch *search, Cbc_Model *cbc, const CoinMatrix *matrix,
                      Quota limits) {
    Cbc_setLogLevel(cbc, 0);
    Cbc_setParameter(cbc, "log", "0");
    Cbc_setParameter(cbc, "slog", "0");
    Cbc_setParameter(cbc, "timeMode", "cpu");
    if (isfinite(limits.seconds))
        set_number(search->arena, cbc, "seconds", fmin(fmax(limits.seconds, 0), 1e8));
    set_number(search->arena, cbc, "ratioGap", 0);
    set_number(search->arena, cbc, "increment", matrix->step / 2);
    limit_root(search, cbc, limits);
    if (limits.nodes)
        set_number(search->arena, cbc, "maxNodes", fmin(limits.nodes, INT32_MAX));
}

static void offer(SwSearch *search, const uint32_t *fixed, const double *rest) {
    uint32_t count = search->linear->columns.count;
    uint32_t *solution = sw_copy(search->arena, fixed, count, sizeof *solution);
    for (uint32_t i = 0; i < count; i++)
        if (fixed[i] == SW_NONE)
            solution[i] = nearest(*rest++);
    sw_search_offer(search, solution);
}

static bool ran_to_its_end(Cbc_Model *cbc, Quota limits) {
    return Cbc_status(cbc) == 0 &&
           (!limits.nodes || (uint32_t)Cbc_getNodeCount(cbc) < limits.nodes);
}

/* Returns whether CBC claims that nothing in `rest` beats the search's solution. */
static bool run_cbc(SwSearch *search, const SwLinear *rest, const uint32_t *fixed, Quota limits) {
    CoinMatrix matrix = matrix_of(search->arena, rest);
    Cbc_Model *cbc = Cbc_newModel();
    Cbc_loadProblem(cbc, matrix.columns, matrix.rows, matrix.start, matrix.row, matrix.factor, NULL,
                    matrix.most, matrix.cost, matrix.least, NULL);
    for (int i = 0; i < matrix.columns; i++)
        Cbc_setInteger(cbc, i);
    configure(search, cbc, &matrix, limits);
    Cbc_solve(cbc);
    if (Cbc_bestSolution(cbc))
        offer(search, fixed, Cbc_bestSolution(cbc));
    double ours = ((double)search->answer.cost - (double)rest->constant) * matrix.scale;
    bool is_closed = Cbc_isProvenInfeasible(cbc) ||
                     (Cbc_isProvenOptimal(cbc) && ours < Cbc_getObjValue(cbc) + matrix.step / 2);
    is_closed = is_closed && ran_to_its_end(cbc, limits);
    Cbc_deleteModel(cbc);
    return is_closed && matrix.step >= FINEST_STEP;
}

/* Searches the solutions that agree with `fixed`. Returns whether it seems that none is left that
 * could be cheaper than the search's own. */
static bool branch(SwSearch *search, const uint32_t *fixed, Quota limits) {
    SwLinear rest = sw_linear_restrict(search->arena, search->linear, fixed);
    if (rest.infeasible || rest.overflowed)
        return rest.infeasible;
    if (rest.rows.count)
        return run_cbc(search, &rest, fixed, limits);
    double *best = SW_NEW(search->arena, double, rest.columns.count);
    for (uint32_t i = 0; i < rest.columns.count; i++)
        best[i] = rest.columns.at[i].cost < 0 ? rest.columns.at[i].most : 0;
    offer(search, fixed, best);
    return true;
}

/* CBC must stop before the deadline ends the process, or its best solution is lost. */
static Quota in_time(const SwSearch *search, uint32_t nodes) {
    return (Quota){0.9 * sw_search_seconds_left(search), nodes};
}

/* When its time limit falls in preprocessing, CBC calls a feasible program infeasible, and reports
 * no limit. It also keeps several clocks. So a claim counts only once a search with no time limit
 * has repeated it, which is tried if there is time to do the same work again. */
static bool prove_best(SwSearch *search, const uint32_t *fixed) {
    Quota limits = in_time(search, search->max_nodes);
    double before = sw_search_seconds_left(search);
    if (!branch(search, fixed, limits))
        return false;
    if (!isfinite(limits.seconds))
        return true;
    return !sw_search_is_over(search) && sw_search_seconds_left(search) > before / 2 &&
           branch(search, fixed, (Quota){INFINITY, limits.nodes});
}

void sw_search_by_cbc(SwSearch *search) {
    sw_search_begin(search);
    if (sw_search_is_over(search))
        return;
    Relaxation relaxation = relax(search);
    if (!relaxation.whole || search->stopped)
        return;
    branch(search, relaxation.whole, in_time(search, NEARBY_NODES));
    if (sw_search_is_over(search))
        return;
    const uint32_t *certain = sw_certain_values(search->arena, search->linear,
                                                &relaxation.certificate, search->answer.cost);
    if (prove_best(search, certain) && search->answer.solution)
        sw_search_raise(search, search->answer.cost, false);
}
