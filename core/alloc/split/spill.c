/* Solves each class's spill problem with different numbers of callee-saved registers left unused,
 * and improves the solution whose spills and saves cost least together. */
#include "core/alloc/split/saves.h"

#include <math.h>

/* A round of negotiation takes time that grows with the segments, and faster past MANY_SEGMENTS. It
 * starts where the spills come to LEAST_STAKE loads in a call for each segment, and gets
 * ROUNDS_PER_DOUBLING more rounds each time that they double. */
#define LEAST_STAKE 0.002
enum { SETUP_SEGMENTS = 100, MANY_SEGMENTS = 4000, ROUNDS_PER_DOUBLING = 3, MOST_ROUNDS = 36 };

static double solve(SwSpillProblem *spill) {
    sw_weigh_segments(spill);
    sw_pack_blocks(spill);
    return sw_place_ranges(spill);
}

/* The problem has no arena if nothing need be spilled. */
static SwSpillProblem solve_best_count(SwSaveSearch *search, SwPlan *plan,
                                       const SwClassPressure *pressure) {
    SwSpillProblem best = {0};
    for (int32_t unused = sw_first_count(search); unused >= 0;) {
        if (!plan->segments_of.start)
            sw_index_values(plan);
        SwSpillProblem spill =
            sw_spill_problem(sw_arena_scratch(plan->arena), plan, pressure, unused);
        bool is_best = sw_note_count(search, unused, solve(&spill));
        sw_arena_free(is_best ? best.arena : spill.arena);
        best = is_best ? spill : best;
        unused = sw_next_count(search, spill.segments.count);
    }
    return best;
}

/* Spills count for less where saves make up most of the cost. */
static void negotiate_if_worthwhile(SwSpillProblem *spill, const SwSaveSearch *search) {
    const SwProblem *problem = spill->plan->problem;
    double spills = search->spills[search->best];
    if (spills <= 0)
        return;
    double one_load =
        (double)SW_MAX(problem->frequencies.blocks[0], 1) * SW_MAX(problem->weights.load, 1);
    double share = spills / (sw_best_cost(search) + search->price);
    double segments = spill->segments.count;
    double effort = (segments + SETUP_SEGMENTS) * (1 + segments / MANY_SEGMENTS);
    double stake = share * spills / one_load / effort;
    if (stake > LEAST_STAKE)
        sw_negotiate(spill, spills,
                     (int)fmin(ROUNDS_PER_DOUBLING * (1 + log2(stake / LEAST_STAKE)), MOST_ROUNDS));
}

static void adopt(SwPlan *plan, const SwSpillProblem *spill) {
    for (uint32_t i = 0; i < spill->segments.count; i++) {
        const SwSpillSegment *seg = &spill->segments.at[i];
        SwSegment *segment = &plan->segments.at[seg->origin];
        segment->resident = seg->resident;
        segment->stored = seg->stored && plan->remat_def[segment->value] == SW_NONE;
    }
}

static void choose_for_class(SwPlan *plan, const SwClassPressure *pressure) {
    SwSaveSearch search = sw_start_save_search(plan, pressure);
    SwSpillProblem spill = solve_best_count(&search, plan, pressure);
    if (spill.arena) {
        negotiate_if_worthwhile(&spill, &search);
        adopt(plan, &spill);
        sw_arena_free(spill.arena);
    }
    SwRegSet left_unused = plan->costly & sw_class_regs(pressure->cls);
    while ((int32_t)sw_reg_count(left_unused) > search.best)
        sw_take_reg(&left_unused);
    plan->regs &= ~left_unused;
}

static bool has_class(const SwFunction *fn, SwClass cls) {
    for (SwVar var = 0; var < fn->var_count; var++)
        if (fn->vars[var].cls == cls)
            return true;
    return false;
}

void sw_choose_spills(SwPlan *plan) {
    SwCapacity capacity = sw_count_capacity(plan);
    uint32_t without_hubs = plan->segments.count;
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++) {
        if (!has_class(plan->fn, cls)) {
            plan->regs &= ~(plan->costly & sw_class_regs(cls));
            continue;
        }
        SwClassPressure pressure = sw_class_pressure(plan, cls, capacity.of[cls]);
        choose_for_class(plan, &pressure);
    }
    plan->segments.count = without_hubs;
}
