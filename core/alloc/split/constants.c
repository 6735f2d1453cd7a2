/* A variable with several definitions may hold one constant over part of its live range. That part
 * becomes a value of its own, which needs no slot, and is copied to the rest on the edges. */
#include "core/alloc/split/plan.h"

#include <string.h>

/* What a chain holds: the result of a rematerialisable instruction, by its number, or one of these.
 */
#define VARYING SW_NONE
#define UNREACHED (SW_NONE - 1)

/* Each rematerialisable instruction whose result lives on and is not a constant yet, and its
 * segment. */
static SwPairs find_candidates(SwArena *arena, const SwPlan *plan) {
    const SwFunction *fn = plan->fn;
    SwPairs found = {0};
    for (uint32_t i = 0; i < plan->sites.count; i++) {
        uint32_t at = plan->sites.at[i].inst;
        const SwInst *inst = &fn->insts[at];
        if (!(sw_inst_traits(inst) & SW_IS_REMAT) || inst->def_count != 1 ||
            plan->remat_def[sw_defs(fn, inst)->var] != SW_NONE || !sw_inst_is_remat(fn, inst))
            continue;
        uint32_t id = plan->segment_of[inst->first_operand];
        if (plan->segments.at[id].end != SW_TO_NOTHING)
            SW_PUSH(arena, found, (SwPair){at, id});
    }
    return found;
}

/* A chain that starts at a block's entry holds what all the links to it bring. Returns whether
 * another sweep is needed. */
static bool sweep(const SwPlan *plan, uint32_t *holds) {
    const SwSegment *segments = plan->segments.at;
    bool is_stale = false;
    for (uint32_t i = 0; i < plan->links.count; i++) {
        const SwSegmentLink *link = &plan->links.at[i];
        uint32_t *held = &holds[link->to];
        if (*held == VARYING)
            continue;
        uint32_t brought = sw_link_is_copy(plan, link) ? VARYING : holds[segments[link->from].head];
        if (brought == UNREACHED || brought == *held)
            continue;
        is_stale |= plan->ways[link->edge].goes_back || segments[link->to].barred;
        *held = *held == UNREACHED ? brought : VARYING;
    }
    return is_stale;
}

/* Those of the values that have a candidate. */
static SwIds find_segments(SwArena *arena, const SwPlan *plan, SwPairs candidates) {
    bool *has_candidate = SW_NEW(arena, bool, plan->value_count);
    SwIds found = {SW_NEW_RAW(arena, uint32_t, plan->segments.count + 1), 0, 0};
    for (uint32_t i = 0; i < candidates.count; i++)
        has_candidate[plan->segments.at[candidates.at[i].item].value] = true;
    for (uint32_t id = 0; id < plan->segments.count; id++) {
        found.at[found.count] = id;
        found.count += has_candidate[plan->segments.at[id].value];
    }
    return found;
}

/* By head. NULL if it does not settle soon, which takes a maze of loops. */
static uint32_t *propagate(SwArena *arena, const SwPlan *plan, SwPairs candidates, SwIds ids) {
    enum { MOST_SWEEPS = 10 };
    uint32_t *holds = sw_new_ids(arena, plan->segments.count);
    for (uint32_t i = 0; i < ids.count; i++) {
        const SwSegment *segment = &plan->segments.at[ids.at[i]];
        uint32_t place = plan->cfg.place[segment->block];
        if (segment->start == SW_FROM_ENTRY && place && place != SW_NONE)
            holds[ids.at[i]] = UNREACHED;
    }
    for (uint32_t i = 0; i < candidates.count; i++)
        holds[candidates.at[i].item] = candidates.at[i].key;
    for (int i = 0; i < MOST_SWEEPS; i++)
        if (!sweep(plan, holds))
            return holds;
    return NULL;
}

static void make_room(SwPlan *plan, uint32_t more) {
    uint32_t count = plan->value_count;
    plan->remat_def = memcpy(SW_NEW_RAW(plan->arena, uint32_t, count + more), plan->remat_def,
                             count * sizeof(uint32_t));
}

/* Like any constant, it takes a register at its definition only if it is kept from there on. */
static void add_constant(SwPlan *plan, uint32_t at, SwSegment *first) {
    plan->remat_def[plan->value_count] = at;
    first->value = plan->value_count++;
    first->from--;
    first->lead = 0;
}

void sw_part_constants(SwPlan *plan) {
    SW_SCRATCH(scratch, plan->arena);
    SwPairs candidates = find_candidates(scratch, plan);
    if (!candidates.count)
        return;
    SwIds ids = find_segments(scratch, plan, candidates);
    const uint32_t *holds = propagate(scratch, plan, candidates, ids);
    if (!holds)
        return;
    SwSegment *segments = plan->segments.at;
    make_room(plan, candidates.count);
    for (uint32_t i = 0; i < candidates.count; i++)
        add_constant(plan, candidates.at[i].key, &segments[candidates.at[i].item]);
    for (uint32_t i = 0; i < ids.count; i++) {
        uint32_t at = holds[segments[ids.at[i]].head];
        if (at < UNREACHED)
            segments[ids.at[i]].value =
                segments[plan->segment_of[plan->fn->insts[at].first_operand]].value;
    }
}
