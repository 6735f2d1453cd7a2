/* Solves each class's spill problem with different numbers of callee-saved registers left unused,
 * and improves the solution whose spills and saves cost least together. */
#include "core/alloc/split/saves.h"

#include <math.h>

/* Where even all the registers are too few, a problem is built for so many more to be unused than
 * are at hand, since few more points are then in excess; else for the second number more. */
enum { AHEAD_IF_CROWDED = 4, AHEAD = 2 };

/* Improving a solution takes time that grows with the segments, and faster past MANY_SEGMENTS. The
 * stake is the spills' cost, as loads in a call, for each segment. Negotiation starts at the first
 * stake and eviction at the second, and each gets so much more effort each time that it doubles. */
#define NEGOTIATION_STAKE 2e-3
#define EVICTION_STAKE 1e-4
#define VISITS_PER_DOUBLING 0.25 /* of each segment */
enum { SETUP_SEGMENTS = 100, MANY_SEGMENTS = 4000, ROUNDS_PER_DOUBLING = 3, MOST_ROUNDS = 36 };

/* Makes `blank` a weighed problem that serves for that count, unless it is one. That of the last
 * count serves for no other: its calls leave no register, and so it has next to no weights. */
static void provide_problem(SwArena *arena, const SwSaveSearch *search, SwPlan *plan,
                            const SwClassPressure *pressure, int32_t unused,
                            SwSpillProblem *blank) {
    if (blank->arena && unused <= blank->unused && blank->unused != search->optional)
        return;
    if (!plan->segments_of.start)
        sw_index_values(plan);
    int32_t ahead = unused + (search->spare < 0 ? AHEAD_IF_CROWDED : AHEAD);
    ahead = SW_MIN(ahead, search->optional - 1);
    *blank = sw_spill_problem(arena, plan, pressure, SW_MAX(unused, ahead));
    sw_weigh_segments(blank);
}

/* The problem has no arena if nothing need be spilled. What it shares lies in `arena`. */
static SwSpillProblem solve_best_count(SwArena *arena, SwSaveSearch *search, SwPlan *plan,
                                       const SwClassPressure *pressure) {
    SwSpillProblem blank = {0};
    SwSpillProblem best = {0};
    for (int32_t unused = sw_first_count(search); unused >= 0;) {
        provide_problem(arena, search, plan, pressure, unused, &blank);
        SwSpillProblem spill = sw_copy_problem(sw_arena_scratch(arena), &blank, unused);
        sw_pack_blocks(&spill);
        bool is_best = sw_note_count(search, unused, sw_place_ranges(&spill));
        sw_arena_free(is_best ? best.arena : spill.arena);
        best = is_best ? spill : best;
        unused = sw_next_count(search, spill.segments.count);
    }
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
    double segments = spill->segments.count;
    double effort = (segments + SETUP_SEGMENTS) * (1 + segments / MANY_SEGMENTS);
    double stake = share * spills / one_load / effort;
    if (stake > NEGOTIATION_STAKE)
        spills = sw_negotiate(
            spill, spills,
            (int)fmin(ROUNDS_PER_DOUBLING * (1 + log2(stake / NEGOTIATION_STAKE)), MOST_ROUNDS));
    if (stake > EVICTION_STAKE && spills > 0)
        sw_evict(spill, spills,
                 VISITS_PER_DOUBLING * log2(stake / EVICTION_STAKE) * (segments + SETUP_SEGMENTS));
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
    SW_SCRATCH(scratch, plan->arena);
    SwSpillProblem spill = solve_best_count(scratch, &search, plan, pressure);
    if (spill.arena) {
        improve_if_worthwhile(&spill, &search);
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
