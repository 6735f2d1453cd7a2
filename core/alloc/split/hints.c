/* Gives one register hint to each piece of a live range. Those that span calls choose first, by
 * how many; then those that span blocks, and then the local ones, both in program order.
 * A piece with no register free throughout is split into parts, which have a hint each. */
#include "core/alloc/split/hints.h"

#include "core/support/rank.h"

#include <math.h>

static SwRegMap new_map(const SwPlan *plan) {
    return (SwRegMap){SW_NEW(plan->arena, SwRegSet, plan->point_count),
                      SW_NEW(plan->arena, SwRegSet, plan->fn->block_count),
                      SW_NEW(plan->arena, SwRegSet, plan->fn->block_count)};
}

static inline void take_hint(const SwRegMap *map, const SwInterval *interval) {
    SwRegSet regs = sw_reg_bit(interval->hint);
    map->anywhere[interval->block] |= regs;
    if (interval->ends == SW_PASSES_THROUGH)
        map->throughout[interval->block] |= regs;
    else
        for (uint32_t point = interval->points.start; point < interval->points.end; point++)
            map->at[point] |= regs;
}

static SwRegSet class_regs(const SwHinter *hinter, SwList intervals) {
    return hinter->plan->regs & sw_class_regs(hinter->intervals.at[intervals.at[0]].cls);
}

/* ---- One piece ---- */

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
static SwReg favourite(const SwHinter *hinter, SwList intervals, SwList joints, SwRegSet free) {
    const SwInterval *all = hinter->intervals.at;
    Ballot ballot; /* not zeroed, for the sake of its array */
    ballot.free = free, ballot.voted = 0, ballot.best = SW_NO_REG;
    for (uint32_t i = 0; i < intervals.count; i++) {
        for (uint32_t at = all[intervals.at[i]].first_affinity; at != SW_NONE;) {
            const SwAffinity *affinity = &hinter->affinities.at[at];
            vote(&ballot, sw_wanted_reg(hinter, affinity), affinity->saving);
            at = affinity->next;
        }
    }
    for (uint32_t i = 0; i < joints.count; i++) {
        SwSegmentLink joint = hinter->joints.at[joints.at[i]];
        vote(&ballot, all[joint.from].hint == SW_NO_REG ? all[joint.to].hint : all[joint.from].hint,
             sw_move_saving(hinter->plan, hinter->plan->ways[joint.edge].frequency));
    }
    return ballot.best;
}

/* With no favourite, it takes a caller-saved register that no operand is fixed to. Returns false if
 * no register is free. */
static bool set_hint(const SwHinter *hinter, SwList intervals, SwList joints) {
    SwInterval *all = hinter->intervals.at;
    SwRegSet free = class_regs(hinter, intervals);
    bool has_affinity = joints.count;
    for (uint32_t i = 0; i < intervals.count; i++) {
        free &= ~sw_regs_along(&hinter->taken, &all[intervals.at[i]]);
        has_affinity |= all[intervals.at[i]].first_affinity != SW_NONE;
    }
    if (!free)
        return false;
    if (hinter->shunned)
        free = sw_narrow(free, ~hinter->shunned[all[intervals.at[0]].piece]);
    SwReg reg = has_affinity ? favourite(hinter, intervals, joints, free) : SW_NO_REG;
    if (reg == SW_NO_REG)
        reg = sw_first_reg(sw_narrow(
            sw_narrow(free, hinter->plan->fn->program->target->call_clobbers), ~hinter->fixed));
    for (uint32_t i = 0; i < intervals.count; i++)
        all[intervals.at[i]].hint = reg;
    return true;
}

static void hint_parts(SwHinter *hinter, uint32_t piece, SwRegSet regs) {
    SW_SCRATCH(scratch, hinter->plan->arena);
    SwParts parts = sw_split_piece(scratch, hinter, piece, regs);
    for (uint32_t i = 0; i < parts.intervals.key_count; i++)
        set_hint(hinter, sw_list(&parts.intervals, i), sw_list(&parts.joints, i));
    sw_move_borders(scratch, hinter, piece);
}

static void hint_piece(SwHinter *hinter, uint32_t piece) {
    SwList intervals = sw_list(&hinter->intervals_of, piece);
    if (!set_hint(hinter, intervals, (SwList){0}) && intervals.count > 1)
        hint_parts(hinter, piece, class_regs(hinter, intervals));
    for (uint32_t i = 0; i < intervals.count; i++)
        take_hint(&hinter->taken, &hinter->intervals.at[intervals.at[i]]);
}

/* ---- The order ---- */

/* Rises with the intervals in which fixed operands and clobbers leave no caller-saved register, and
 * more slowly with their frequency: each is likely to cost moves if the piece chooses late. */
static float calls_spanned(const SwHinter *hinter, SwList intervals) {
    const SwPlan *plan = hinter->plan;
    SwRegSet clobbered = class_regs(hinter, intervals) & plan->fn->program->target->call_clobbers;
    float sum = 0;
    for (uint32_t i = 0; i < intervals.count; i++) {
        const SwInterval *interval = &hinter->intervals.at[intervals.at[i]];
        if (!(clobbered & ~hinter->taken.anywhere[interval->block]) &&
            !(clobbered & ~sw_regs_along(&hinter->taken, interval)))
            sum += sqrtf(sw_move_saving(plan, plan->frequencies[interval->block]));
    }
    return sum;
}

static void hint_pieces(SwHinter *hinter) {
    SwArena *arena = hinter->plan->arena;
    uint32_t count = hinter->intervals_of.key_count;
    SW_VEC(SwRanked) across_calls = {0};
    uint32_t *others = SW_NEW_RAW(arena, uint32_t, count + 1); /* the local ones from the end */
    uint32_t globals = 0;
    uint32_t locals = count;
    for (uint32_t piece = 0; piece < count; piece++) {
        SwList intervals = sw_list(&hinter->intervals_of, piece);
        float calls = calls_spanned(hinter, intervals);
        if (calls > 0)
            SW_PUSH(arena, across_calls, (SwRanked){calls, piece});
        else
            others[hinter->intervals.at[intervals.at[0]].ends ? globals++ : --locals] = piece;
    }
    sw_rank(arena, across_calls.at, across_calls.count);
    for (uint32_t i = 0; i < across_calls.count; i++)
        hint_piece(hinter, across_calls.at[i].id);
    for (uint32_t i = 0; i < globals; i++)
        hint_piece(hinter, others[i]);
    for (uint32_t i = count; i-- > locals;)
        hint_piece(hinter, others[i]);
}

SwHints sw_choose_hints(const SwPlan *plan) {
    SwHinter hinter = {.plan = plan, .taken = new_map(plan)};
    sw_find_pieces(&hinter);
    sw_find_affinities(&hinter);
    hint_pieces(&hinter);
    SwReg *of_segment = SW_NEW_RAW(plan->arena, SwReg, plan->segments.count);
    for (uint32_t id = 0; id < plan->segments.count; id++)
        of_segment[id] = hinter.intervals.at[hinter.interval_of[id]].hint;
    sw_trade_places(&hinter, of_segment);
    return (SwHints){of_segment, hinter.taken.at, hinter.taken.throughout};
}
