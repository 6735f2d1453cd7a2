#include "core/alloc/split/saves.h"

#include <math.h>

/* Past the counts that are known, each register withheld is taken to cost GROWTH times the last.
 * With only one known, the last is taken to have cost FIRST_SLOPE of a save and the spills. In a
 * large problem, most of the spills do not depend on the count, so the share is less. */
#define GROWTH 1.3
#define FIRST_SLOPE 0.1
#define FIRST_SLOPE_IF_LARGE 0.04
enum { LARGE = 8000 /* segments */ };

/* Solving takes time in proportion to the segments, so these rise with their number. */
typedef struct {
    double least, per_segment, most;
} Threshold;

/* Another count is tried only if it may save this share of the cost. */
static const Threshold gain = {0.01, 1e-5, 0.06};
/* That is judged this far from the count's lower bound towards its prediction. */
static const Threshold caution = {0.1, 2.5e-4, 0.7};

static double threshold_at(const Threshold *threshold, uint32_t segments) {
    return fmin(threshold->least + threshold->per_segment * segments, threshold->most);
}

/* A value usually takes a move to get into the register, where a store would need none. */
static double save_price(const SwPlan *plan) {
    const SwFunction *fn = plan->fn;
    const SwProblem *problem = plan->problem;
    double on_entry = (double)problem->weights.store + problem->weights.move;
    double price = (double)problem->frequencies.blocks[0] * on_entry + plan->size;
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (sw_terminator(fn, &fn->blocks[block])->op == SW_OP_RET)
            price +=
                (double)problem->frequencies.blocks[block] * problem->weights.load + plan->size;
    return price;
}

/* Adds, by the count at which it starts to bind, what a spill around each block would cost. */
static void survey_block(SwSaveSearch *search, const SwPlan *plan, const SwClassPressure *pressure,
                         uint32_t block, double *slopes) {
    const SwProblem *problem = plan->problem;
    int32_t room = SW_REGS;
    for (uint32_t point = sw_entry_point(plan->fn, block); point < sw_exit_point(plan->fn, block);
         point++) {
        room = SW_MIN(room, pressure->capacity[point] - pressure->points[point].live);
        search->optional = SW_MIN(search->optional, pressure->capacity[point]);
    }
    search->spare = SW_MIN(search->spare, room);
    slopes[SW_MAX(room, 0)] += (double)problem->frequencies.blocks[block] *
                                   ((double)problem->weights.load + problem->weights.store) +
                               2 * plan->size;
}

SwSaveSearch sw_start_save_search(const SwPlan *plan, const SwClassPressure *pressure) {
    int32_t costly = (int32_t)sw_reg_count(plan->costly & sw_class_regs(pressure->cls));
    SwSaveSearch search = {.price = save_price(plan), .best = -1};
    double slopes[SW_REGS + 1] = {0};
    search.spare = search.optional = SW_MIN(costly, pressure->capacity[0] - 1);
    for (uint32_t block = 0; block < plan->fn->block_count; block++)
        survey_block(&search, plan, pressure, block, slopes);
    search.optional = SW_MAX(search.optional, 0);
    for (double slope = slopes[0]; search.likely < search.optional && slope < search.price;)
        slope += slopes[++search.likely];
    search.likely = SW_MAX(search.likely, search.spare);
    for (int32_t unused = 0; unused <= search.optional; unused++)
        search.spills[unused] = -1;
    if (search.spare >= 0 && !pressure->has_barred)
        sw_note_count(&search, search.spare, 0);
    return search;
}

static double total_cost(const SwSaveSearch *search, int32_t unused, double spills) {
    return spills + search->price * (search->optional - unused);
}

double sw_best_cost(const SwSaveSearch *search) {
    return search->best < 0 ? INFINITY
                            : total_cost(search, search->best, search->spills[search->best]);
}

bool sw_note_count(SwSaveSearch *search, int32_t unused, double spills) {
    bool is_best = total_cost(search, unused, spills) < sw_best_cost(search);
    search->spills[unused] = spills;
    search->best = is_best ? unused : search->best;
    return is_best;
}

/* The nearest known count in the direction of `step`; -1 if there is none, or `unused` is -1. */
static int32_t next_known(const SwSaveSearch *search, int32_t unused, int step) {
    for (int32_t at = unused + step; unused >= 0 && at >= 0 && at <= search->optional; at += step)
        if (search->spills[at] >= 0)
            return at;
    return -1;
}

static double on_line(const SwSaveSearch *search, int32_t a, int32_t b, int32_t unused) {
    if (a < 0 || b < 0)
        return 0;
    return search->spills[a] + (search->spills[b] - search->spills[a]) * (unused - a) / (b - a);
}

/* Between two known counts the cost is taken to grow geometrically, but for its first half save. */
static double on_curve(const SwSaveSearch *search, int32_t a, int32_t b, int32_t unused) {
    double base = search->price / 2 + 1;
    double growth = (search->spills[b] + base) / (search->spills[a] + base);
    return (search->spills[a] + base) * pow(growth, (double)(unused - a) / (b - a)) - base;
}

/* The least that the spills can cost, if they rise with the count and are convex. */
static double lower_bound(const SwSaveSearch *search, int32_t below, int32_t unused,
                          int32_t above) {
    double bound = fmax(on_line(search, next_known(search, below, -1), below, unused),
                        on_line(search, above, next_known(search, above, 1), unused));
    bound = fmax(bound, below < 0 ? 0 : search->spills[below]);
    return above < 0 ? bound : fmin(bound, search->spills[above]);
}

static double extrapolated(const SwSaveSearch *search, int32_t below, int32_t unused,
                           uint32_t segments) {
    int32_t before = next_known(search, below, -1);
    double share = segments > LARGE ? FIRST_SLOPE_IF_LARGE : FIRST_SLOPE;
    double slope = before < 0 ? share * (search->price + search->spills[below])
                              : on_line(search, before, below, below + 1) - search->spills[below];
    return search->spills[below] +
           fmax(slope, 0) * GROWTH * (pow(GROWTH, unused - below) - 1) / (GROWTH - 1);
}

/* The spills' cost at a count that is not known. */
typedef struct {
    double hoped, expected;
} Forecast;

static Forecast forecast(const SwSaveSearch *search, int32_t unused, uint32_t segments) {
    int32_t below = next_known(search, unused, -1);
    int32_t above = next_known(search, unused, 1);
    double bound = lower_bound(search, below, unused, above);
    double expected = below >= 0 ? extrapolated(search, below, unused, segments) : 0;
    if (below >= 0 && above >= 0)
        expected = on_curve(search, below, above, unused);
    else if (above >= 0)
        expected = search->spills[above] *
                   pow((double)(unused - search->spare) / (above - search->spare), 2);
    expected = fmax(expected, bound);
    return (Forecast){unused < search->likely
                          ? expected
                          : bound + threshold_at(&caution, segments) * (expected - bound),
                      expected};
}

int32_t sw_next_count(const SwSaveSearch *search, uint32_t segments) {
    double goal = (1 - threshold_at(&gain, segments)) * sw_best_cost(search);
    int32_t choice = -1;
    double least = INFINITY;
    for (int32_t unused = SW_MAX(search->spare, 0); unused <= search->optional; unused++) {
        if (search->spills[unused] >= 0)
            continue;
        Forecast spills = forecast(search, unused, segments);
        if (total_cost(search, unused, spills.hoped) < goal &&
            total_cost(search, unused, spills.expected) < least) {
            least = total_cost(search, unused, spills.expected);
            choice = unused;
        }
    }
    return choice;
}

int32_t sw_first_count(const SwSaveSearch *search) {
    if (search->best >= 0 && search->likely == search->spare)
        return sw_next_count(search, 0);
    return search->likely ? SW_MIN(search->likely + 1, search->optional) : 0;
}
