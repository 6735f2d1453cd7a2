/* Gives one register hint to each piece of a live range. Those that span calls choose first, the
 * most frequent first; then those that span blocks, and then the local ones, both in program order.
 * A piece with no register free throughout is split into parts, which have a hint each. */
#include "core/alloc/split/hints.h"

#include "core/support/heap.h"

static SwRegMap new_map(const SwPlan *plan) {
    return (SwRegMap){SW_NEW(plan->arena, SwRegSet, plan->point_count),
                      SW_NEW(plan->arena, SwRegSet, plan->fn->block_count),
                      SW_NEW(plan->arena, SwRegSet, plan->fn->block_count)};
}

static void mark(const SwRegMap *map, const SwSegment *segment, SwRegSet regs) {
    SwSpan span = sw_held_span(segment);
    if (span.start < span.end)
        map->anywhere[segment->block] |= regs;
    if (sw_passes_through(segment))
        map->throughout[segment->block] |= regs;
    else
        for (uint32_t point = span.start; point < span.end; point++)
            map->at[point] |= regs;
}

static SwRegSet class_regs(const SwPlan *plan, SwList segments) {
    return plan->regs & sw_class_regs(sw_segment_class(plan, &plan->segments.at[segments.at[0]]));
}

static SwRegSet free_regs(const SwHinter *hinter, SwList segments) {
    SwRegSet taken = 0;
    for (uint32_t i = 0; i < segments.count; i++)
        taken |= sw_regs_along(&hinter->taken, &hinter->plan->segments.at[segments.at[i]]);
    return class_regs(hinter->plan, segments) & ~taken;
}

/* The moves that each register would save a piece. */
typedef struct {
    SwRegSet free, voted;
    float savings[SW_REGS]; /* of those in `voted` */
    SwReg best;
} Ballot;

static void vote(Ballot *ballot, SwReg reg, float saving) {
    if (!sw_has_reg(ballot->free, reg))
        return;
    ballot->savings[reg] = (sw_has_reg(ballot->voted, reg) ? ballot->savings[reg] : 0) + saving;
    ballot->voted |= sw_reg_bit(reg);
    if (ballot->best == SW_NO_REG || ballot->savings[reg] > ballot->savings[ballot->best])
        ballot->best = reg;
}

/* The one of `free` that saves most moves, or SW_NO_REG if none saves any. */
static SwReg favourite(const SwHinter *hinter, SwList segments, SwList links, SwRegSet free) {
    const SwPlan *plan = hinter->plan;
    Ballot ballot; /* not zeroed, for the sake of its array */
    ballot.free = free, ballot.voted = 0, ballot.best = SW_NO_REG;
    for (uint32_t i = 0; i < segments.count; i++) {
        for (uint32_t at = hinter->first_affinity[segments.at[i]]; at != SW_NONE;) {
            const SwAffinity *affinity = &hinter->affinities.at[at];
            vote(&ballot,
                 affinity->other == SW_NONE ? affinity->reg
                                            : plan->segments.at[affinity->other].hint,
                 affinity->saving);
            at = affinity->next;
        }
    }
    for (uint32_t i = 0; i < links.count; i++) {
        const SwSegmentLink *link = &plan->links.at[links.at[i]];
        SwReg from = plan->segments.at[link->from].hint;
        vote(&ballot, from == SW_NO_REG ? plan->segments.at[link->to].hint : from,
             sw_move_saving(plan, plan->ways[link->edge].frequency));
    }
    return ballot.best;
}

/* With no favourite, it takes a caller-saved register that no operand is fixed to. Returns false if
 * no register is free. */
static bool set_hint(const SwHinter *hinter, SwList segments, SwList links) {
    SwRegSet free = free_regs(hinter, segments);
    if (!free)
        return false;
    free = sw_narrow(free, ~hinter->shunned[hinter->piece_of[segments.at[0]]]);
    SwReg reg = favourite(hinter, segments, links, free);
    if (reg == SW_NO_REG)
        reg = sw_first_reg(sw_narrow(
            sw_narrow(free, hinter->plan->fn->program->target->call_clobbers), ~hinter->fixed));
    for (uint32_t i = 0; i < segments.count; i++) {
        SwSegment *segment = &hinter->plan->segments.at[segments.at[i]];
        segment->hint = reg;
        mark(&hinter->taken, segment, sw_reg_bit(reg));
    }
    return true;
}

static bool is_local(const SwPlan *plan, SwList segments) {
    const SwSegment *first = &plan->segments.at[segments.at[0]];
    const SwSegment *last = &plan->segments.at[segments.at[segments.count - 1]];
    return first->start != SW_FROM_ENTRY && last->end != SW_TO_EXIT && first->block == last->block;
}

static void hint_piece(SwHinter *hinter, uint32_t piece) {
    SwList segments = sw_list(&hinter->segments_of, piece);
    if (set_hint(hinter, segments, (SwList){0}) || is_local(hinter->plan, segments))
        return;
    SW_SCRATCH(scratch, hinter->plan->arena);
    SwParts parts = sw_split_piece(scratch, hinter, piece, class_regs(hinter->plan, segments));
    for (uint32_t i = 0; i < parts.segments.key_count; i++)
        set_hint(hinter, sw_list(&parts.segments, i), sw_list(&parts.links, i));
}

/* Whether the fixed operands and clobbers of some block leave it no caller-saved register. */
static bool spans_call(const SwHinter *hinter, SwList segments) {
    const SwPlan *plan = hinter->plan;
    SwRegSet left = class_regs(plan, segments) & plan->fn->program->target->call_clobbers;
    for (uint32_t i = 0; left && i < segments.count; i++) {
        const SwSegment *segment = &plan->segments.at[segments.at[i]];
        if (!(left & ~hinter->taken.anywhere[segment->block]))
            left &= ~sw_regs_along(&hinter->taken, segment);
    }
    return !left;
}

static float weighted_length(const SwPlan *plan, SwList segments) {
    float sum = 0;
    for (uint32_t i = 0; i < segments.count; i++) {
        const SwSegment *segment = &plan->segments.at[segments.at[i]];
        SwSpan span = sw_held_span(segment);
        sum += sw_move_saving(plan, (float)sw_segment_frequency(plan, segment)) *
               (float)(span.end - span.start);
    }
    return sum;
}

/* How far its first block is from the end of the order. */
static uint32_t lead_of(const SwPlan *plan, SwList segments) {
    uint32_t lead = 0;
    for (uint32_t i = 0; i < segments.count; i++) {
        uint32_t place = plan->cfg.place[plan->segments.at[segments.at[i]].block];
        lead = SW_MAX(lead, plan->cfg.reachable - place);
    }
    return lead;
}

/* Lower is earlier; 0 is for the local pieces, which are taken in program order. */
static double priority(const SwHinter *hinter, SwList segments) {
    const SwPlan *plan = hinter->plan;
    if (spans_call(hinter, segments))
        return -1.0 - weighted_length(plan, segments);
    if (is_local(plan, segments))
        return 0;
    return -(double)lead_of(plan, segments) / (plan->cfg.reachable + 2.0);
}

static SwRegSet *by_point(const SwFunction *fn, const SwRegMap *map) {
    for (uint32_t block = 0; block < fn->block_count; block++)
        for (uint32_t point = sw_entry_point(fn, block); point < sw_exit_point(fn, block); point++)
            map->at[point] |= map->throughout[block];
    return map->at;
}

SwRegSet *sw_choose_hints(SwPlan *plan) {
    SwHinter hinter = {.plan = plan, .taken = new_map(plan)};
    sw_find_pieces(&hinter);
    sw_find_affinities(&hinter);
    SwHeap queue = {0};
    SwIds locals = {0};
    for (uint32_t piece = 0; piece < hinter.segments_of.key_count; piece++) {
        double key = priority(&hinter, sw_list(&hinter.segments_of, piece));
        if (key < 0)
            sw_heap_push(plan->arena, &queue, key, piece);
        else
            SW_PUSH(plan->arena, locals, piece);
    }
    while (queue.count)
        hint_piece(&hinter, sw_heap_pop(&queue).id);
    for (uint32_t i = 0; i < locals.count; i++)
        hint_piece(&hinter, locals.at[i]);
    return by_point(plan->fn, &hinter.taken);
}
