#include "core/alloc/split/saves.h"

#include <math.h>

/* A packing's losses are less than the spills' cost, since they leave out the rest of each path
 * that is broken. The cost is taken to be FIRST_RATE times them until some count is solved. Near
 * one that is, it is taken to change at the geometric mean of USUAL_RATE and MARGINAL_SHARE of its
 * own rate.
 */
#define FIRST_RATE 2.0
#define USUAL_RATE 2.8
#define MARGINAL_SHARE 0.8

/* Solving takes time in proportion to the segments, so a threshold moves with their number: from
 * `small` towards `large`, and half way at `midway`. */
typedef struct {
    double small, large, midway;
} Threshold;

/* Another count is tried only if it may save this share of the cost. */
static const Threshold gain = {0.003, 0.08, 3000};
/* For that, the predicted change in the spills may be out by this factor. */
static const Threshold doubt = {6, 1.2, 350};

static double threshold_at(const Threshold *threshold, uint32_t segments) {
    return (threshold->small * threshold->midway + threshold->large * segments) /
           (threshold->midway + segments);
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
    int32_t optional = search->optional;
    for (uint32_t at = plan->blocks[block].points.start; at < plan->blocks[block].points.end;
         at++) {
        SwPointPressure point = pressure->points[at];
        room = SW_MIN(room, point.capacity - point.live);
        optional = SW_MIN(optional, point.capacity);
    }
    search->optional = optional;
    search->spare = SW_MIN(search->spare, room);
    slopes[SW_MAX(room, 0)] += (double)problem->frequencies.blocks[block] *
                                   ((double)problem->weights.load + problem->weights.store) +
                               2 * plan->size;
}

SwSaveSearch sw_start_save_search(const SwPlan *plan, const SwClassPressure *pressure) {
    int32_t costly = (int32_t)sw_reg_count(plan->costly & sw_class_regs(pressure->cls));
    SwSaveSearch search = {.price = save_price(plan), .best = -1};
    double slopes[SW_REGS + 1] = {0};
    search.spare = search.optional = SW_MIN(costly, pressure->regs - 1);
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

/* The least that the spills can cost, if they rise with the count and are convex. */
static double lower_bound(const SwSaveSearch *search, int32_t below, int32_t unused,
                          int32_t above) {
    double bound = fmax(on_line(search, next_known(search, below, -1), below, unused),
                        on_line(search, above, next_known(search, above, 1), unused));
    bound = fmax(bound, below < 0 ? 0 : search->spills[below]);
    return above < 0 ? bound : fmin(bound, search->spills[above]);
}

/* What the spills cost for each unit of loss, between two known counts; or if `other` is -1, near
 * the first. */
static double rate_between(const SwSaveSearch *search, int32_t known, int32_t other) {
    const double *losses = search->losses;
    double more = other < 0 ? 0 : losses[other] - losses[known];
    if (more != 0)
        return fmax((search->spills[other] - search->spills[known]) / more, 0);
    if (search->spills[known] <= 0 || losses[known] <= 0)
        return USUAL_RATE;
    return sqrt(USUAL_RATE * MARGINAL_SHARE * search->spills[known] / losses[known]);
}

/* The spills' cost at a count that is not known. */
typedef struct {
    double hoped, expected;
} Forecast;

static Forecast forecast(const SwSaveSearch *search, int32_t unused, uint32_t segments) {
    int32_t below = next_known(search, unused, -1);
    int32_t above = next_known(search, unused, 1);
    if (below < 0 && above < 0)
        return (Forecast){0, FIRST_RATE * search->losses[unused]};
    int32_t nearest = below < 0 || (above >= 0 && above - unused < unused - below) ? above : below;
    int32_t other = below >= 0 && above >= 0
                        ? below + above - nearest
                        : next_known(search, nearest, nearest < unused ? -1 : 1);
    double change =
        rate_between(search, nearest, other) * (search->losses[unused] - search->losses[nearest]);
    double factor = threshold_at(&doubt, segments);
    double bound = lower_bound(search, below, unused, above);
    return (Forecast){fmax(search->spills[nearest] + fmin(change * factor, change / factor), bound),
                      fmax(search->spills[nearest] + change, bound)};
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
            (choice < 0 || total_cost(search, unused, spills.expected) < least)) {
            least = total_cost(search, unused, spills.expected);
            choice = unused;
        }
    }
    return choice;
}

bool sw_may_spill(const SwSaveSearch *search) {
    return search->best < 0 || search->spare < search->optional;
}
