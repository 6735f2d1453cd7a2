/* Solves each class's spill problem with different numbers of callee-saved registers left unused,
 * and improves the solution whose spills and saves cost least together. */
#include "core/alloc/split/saves.h"

#include <math.h>

/* A problem serves for so many more registers to be unused than the count at hand. Where even all
 * the registers are too few, it is fewer, so that the weights suit the count that is likely to win.
 */
enum { AHEAD = 10, AHEAD_IF_CROWDED = 6 };

/* Improving a solution takes time in proportion to the segments, and that of a few more to set up.
 * The stake is the spills' cost, as loads in a call, for each of those. */
enum { SETUP_SEGMENTS = 80 };
#define NEGOTIATION_STAKE 1e-3
/* Eviction gains less in a large problem, so its stake is halved at so many segments. It visits
 * each segment so many more times whenever the stake doubles. */
#define EVICTION_STAKE 3e-4
#define EVICTION_HALVING 600.0
#define VISITS_PER_DOUBLING 0.15

static SwSpillProblem *new_problem(SwArena *arena, SwSaveSearch *search, SwPlan *plan,
                                   const SwClassPressure *pressure, int32_t unused) {
    if (!plan->has_spilled)
        plan->spill_links = sw_untangle(plan);
    plan->has_spilled = true;
    int32_t ahead = unused + (search->spare < 0 ? AHEAD_IF_CROWDED : AHEAD);
    SwSpillProblem *spill = SW_NEW_RAW(arena, SwSpillProblem, 1);
    *spill = sw_spill_problem(arena, plan, pressure, SW_MIN(ahead, search->optional));
    search->losses = spill->losses;
    return spill;
}

/* Returns NULL if nothing need be spilled. */
static SwSpillProblem *solve_best_count(SwArena *arena, SwSaveSearch *search, SwPlan *plan,
                                        const SwClassPressure *pressure) {
    if (!sw_may_spill(search))
        return NULL;
    SwSpillProblem *spill = new_problem(arena, search, plan, pressure, search->likely);
    SwSpillProblem *best = NULL;
    SwSolution solution = {0};
    bool is_best = false; /* the solution that `best` holds now */
    for (int32_t unused; (unused = sw_next_count(search, spill->segments.count)) >= 0;) {
        if (unused > spill->most_unused) {
            spill = new_problem(arena, search, plan, pressure, unused);
            continue;
        }
        if (is_best) {
            solution = (SwSolution){0};
            sw_remember(best, &solution);
        }
        sw_pack_zones(spill, unused);
        is_best = sw_note_count(search, unused, sw_place_ranges(spill));
        best = is_best ? spill : best;
    }
    if (best && !is_best)
        sw_recall(best, &solution);
    return best;
}

/* Spills count for less where saves make up most of the cost. */
static void improve_if_worthwhile(SwSpillProblem *spill, const SwSaveSearch *search) {
    const SwProblem *problem = spill->plan->problem;
    double spills = search->spills[search->best];
    if (spills <= 0)
        return;
    double one_load =
        (double)SW_MAX(problem->frequencies.blocks[0], 1) * SW_MAX(problem->weights.load, 1);
    double share = spills / (sw_best_cost(search) + search->price);
    double segments = spill->segments.count + SETUP_SEGMENTS;
    double stake = share * spills / one_load / segments;
    if (stake > NEGOTIATION_STAKE)
        spills = sw_negotiate(spill, spills, stake);
    stake /= 1 + spill->segments.count / EVICTION_HALVING;
    if (stake > EVICTION_STAKE && spills > 0)
        sw_evict(spill, spills, VISITS_PER_DOUBLING * log2(stake / EVICTION_STAKE) * segments);
}

static void adopt(SwPlan *plan, const SwSpillProblem *spill) {
    const SwSpillSegment *segments = spill->segments.at;
    for (uint32_t id = 0; id < plan->segments.count; id++) {
        SwPlace place = spill->places[id];
        if (place.range >= spill->ranges.count)
            continue;
        SwSegment *segment = &plan->segments.at[id];
        segment->resident = segments[place.seg].resident;
        segment->stored = segments[segments[place.seg].head].stored &
                          (plan->remat_def[segment->value] == SW_NONE);
    }
}

/* Returns how many callee-saved registers to leave unused. */
static int32_t choose_for_class(SwPlan *plan, const SwClassPressure *pressure) {
    SwSaveSearch search = sw_start_save_search(plan, pressure);
    SW_SCRATCH(scratch, plan->arena);
    SwSpillProblem *spill = solve_best_count(scratch, &search, plan, pressure);
    if (spill) {
        improve_if_worthwhile(spill, &search);
        adopt(plan, spill);
    }
    return search.best;
}

void sw_choose_spills(SwPlan *plan) {
    SwClassPressure pressures[SW_CLASSES];
    uint32_t without_hubs = plan->segments.count;
    sw_measure_pressure(plan, pressures);
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++) {
        SwRegSet unused = plan->costly & sw_class_regs(cls);
        int32_t count = plan->has_class[cls] ? choose_for_class(plan, &pressures[cls]) : SW_REGS;
        while ((int32_t)sw_reg_count(unused) > count)
            sw_take_reg(&unused);
        plan->regs &= ~unused;
    }
    plan->segments.count = without_hubs;
}
