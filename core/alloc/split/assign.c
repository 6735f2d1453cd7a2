/* Assigns registers in one forward pass over each block. One parallel move before each instruction
 * stores the last results, reloads, fills fixed sources, and moves live-through values out of the
 * registers that it overwrites. Moves on the edges then reconcile the blocks. */
#include "core/alloc/common.h"
#include "core/alloc/split/plan.h"
#include "core/frame/moves.h"

#include <string.h>

typedef struct {
    const SwPlan *plan;
    const SwFunction *fn;
    const SwSegment *segments;
    SwHints hints;
    SwReg *entry_reg, *exit_reg; /* by segment; or SW_NO_REG */
    SwAllocation *allocation;
    SwSlots slots;
    SwMover mover;
    SwPairs reload_copies; /* moves from a register just loaded, which spare a second load */
    SwReg *reg_of;         /* by value: its register, or SW_NO_REG */
    SwReg *last_exit;      /* by value: its register when it last left a block in one */
    uint32_t holder[SW_NO_REG + 1]; /* a segment */
    SwRegSet held;
    SwRegSet just_fixed; /* hold the last instruction's fixed results */
    bool stuck;
} Assigner;

/* The choices for one instruction. */
typedef struct {
    const SwInst *inst;
    const SwOperand *operands;
    const uint32_t *segment_of; /* by operand, like `regs` */
    SwReg *regs;
    uint32_t count;
    SwFixed fixed;
    SwRegSet forbidden; /* to values that live through it */
    SwRegSet sources;   /* where its sources are now */
    SwRegSet through;   /* hold values that live through it */
    SwRegSet taken;     /* those, and whatever it needs while it reads */
    uint32_t next_holder[SW_REGS];
    SwRegSet changed; /* the part of `through` for which `next_holder` is valid */
    SwVar loaded_value[SW_REGS];
    SwRegSet loaded; /* from slots; `loaded_value` is valid for these */
} InstAssignment;

/* Of `regs`, the one that stays clear of other hints for longest. */
static SwReg pick_unhinted(Assigner *assigner, const SwSegment *segment, SwRegSet regs) {
    enum { LOOK_AHEAD = 64 }; /* points; a limit keeps the pass linear in long blocks */
    uint32_t first = segment->from - segment->lead;
    regs = sw_narrow(regs, ~assigner->hints.in_block[segment->block]);
    for (uint32_t point = first; point < segment->to && point < first + LOOK_AHEAD; point++)
        regs = sw_narrow(regs, ~assigner->hints.at_point[point]);
    assigner->stuck |= !regs;
    return regs ? sw_first_reg(regs) : 0;
}

/* The segment's hint, if possible. */
static inline SwReg pick(Assigner *assigner, uint32_t id, SwRegSet forbidden, SwRegSet avoid) {
    const SwSegment *segment = &assigner->segments[id];
    SwRegSet regs =
        sw_narrow(assigner->plan->regs & sw_class_regs(segment->cls) & ~forbidden, ~avoid);
    SwReg hint = assigner->hints.of_segment[id];
    return sw_has_reg(regs, hint) ? hint : pick_unhinted(assigner, segment, regs);
}

static void hold(Assigner *assigner, SwReg reg, uint32_t segment) {
    assigner->holder[reg] = segment;
    assigner->held |= sw_reg_bit(reg);
    assigner->reg_of[assigner->segments[segment].value] = reg;
}

/* Adds a move of the segment's value from register `from`; with SW_NO_REG, a load or a
 * rematerialisation. */
static void add_move(Assigner *assigner, SwLoc to, const SwSegment *segment, SwReg from) {
    uint32_t remat_def = assigner->plan->remat_def[segment->value];
    SwMove move = {to, from, segment->cls, from == SW_NO_REG && remat_def != SW_NONE};
    if (from == SW_NO_REG)
        move.from = move.remat ? remat_def : assigner->slots.of_var[segment->value];
    sw_mover_add(&assigner->mover, move);
}

/* ---- One instruction ---- */

static SwReg current_reg(const Assigner *assigner, uint32_t segment) {
    return assigner->reg_of[assigner->segments[segment].value];
}

static void fill(Assigner *assigner, InstAssignment *site, SwReg reg, uint32_t segment) {
    SwVar value = assigner->segments[segment].value;
    SwReg from = current_reg(assigner, segment);
    bool is_filled = from == reg || sw_has_reg(site->taken, reg);
    site->taken |= sw_reg_bit(reg);
    if (is_filled)
        return;
    if (from == SW_NO_REG && assigner->plan->remat_def[value] == SW_NONE) {
        for (SwRegSet rest = site->loaded; rest;) {
            SwReg first = sw_take_reg(&rest);
            if (site->loaded_value[first] == value) {
                SW_PUSH(assigner->plan->arena, assigner->reload_copies, (SwPair){reg, first});
                return;
            }
        }
        site->loaded |= sw_reg_bit(reg) & assigner->plan->regs;
        site->loaded_value[reg] = value;
    }
    add_move(assigner, reg, &assigner->segments[segment], from);
}

static void keep_through(Assigner *assigner, InstAssignment *site, SwReg reg, uint32_t segment) {
    fill(assigner, site, reg, segment);
    site->through |= sw_reg_bit(reg);
    site->changed |= sw_reg_bit(reg);
    site->next_holder[reg] = segment;
}

/* A register that already carries this source's value into the instruction, or SW_NO_REG. */
static SwReg reg_carrying(const InstAssignment *site, uint32_t operand) {
    for (SwRegSet rest = site->changed; rest;) {
        SwReg reg = sw_take_reg(&rest);
        if (site->next_holder[reg] == site->segment_of[operand])
            return reg;
    }
    for (uint32_t i = site->inst->def_count; i < site->count; i++)
        if (site->segment_of[i] == site->segment_of[operand] &&
            site->operands[i].reg == SW_NO_REG && site->regs[i] != SW_NO_REG)
            return site->regs[i];
    return SW_NO_REG;
}

/* A fixed result moves to its hint at once, if that is free. */
static bool may_remain(const Assigner *assigner, const InstAssignment *site, SwReg reg,
                       uint32_t segment) {
    if (reg == SW_NO_REG || sw_has_reg(site->forbidden, reg))
        return false;
    SwReg hint = assigner->hints.of_segment[segment];
    return !sw_has_reg(assigner->just_fixed, reg) ||
           !sw_has_reg(~(assigner->held | site->forbidden), hint);
}

static void assign_live_through(Assigner *assigner, InstAssignment *site) {
    SwRegSet passing = assigner->held & ~site->sources;
    SwRegSet displaced = 0;
    for (SwRegSet rest = passing & (site->forbidden | assigner->just_fixed); rest;) {
        SwReg reg = sw_take_reg(&rest);
        displaced |= may_remain(assigner, site, reg, assigner->holder[reg]) ? 0 : sw_reg_bit(reg);
    }
    site->taken = site->through = passing & ~displaced;
    for (int moving = 0, passes = 1; moving < passes; moving++) {
        for (uint32_t i = site->inst->def_count; i < site->count; i++) {
            uint32_t id = site->segment_of[i];
            if (id == SW_NONE || !assigner->segments[id].resident ||
                reg_carrying(site, i) != SW_NO_REG)
                continue;
            if (moving)
                keep_through(assigner, site,
                             pick(assigner, id, site->forbidden | site->taken, site->sources), id);
            else if (may_remain(assigner, site, current_reg(assigner, id), id))
                keep_through(assigner, site, current_reg(assigner, id), id);
            else
                passes = 2;
        }
    }
    while (displaced) {
        uint32_t id = assigner->holder[sw_take_reg(&displaced)];
        keep_through(assigner, site,
                     pick(assigner, id, site->forbidden | site->taken, site->sources), id);
    }
}

/* Early and tied results, which take their registers while the instruction still reads. */
static void assign_early_results(Assigner *assigner, InstAssignment *site, bool tied) {
    SwRegSet forbidden = site->fixed.reading | site->fixed.writing | ~assigner->plan->regs;
    for (uint32_t i = 0; i < site->inst->def_count; i++) {
        const SwOperand *def = &site->operands[i];
        if (def->reg != SW_NO_REG || !(tied ? def->tied : def->early))
            continue;
        uint32_t use = site->inst->def_count + def->tied - 1U;
        SwReg reg = tied ? current_reg(assigner, site->segment_of[use]) : SW_NO_REG;
        if (!sw_has_reg(~(forbidden | site->taken), reg))
            reg = pick(assigner, site->segment_of[i], forbidden | site->taken, site->sources);
        if (tied)
            fill(assigner, site, site->regs[use] = reg, site->segment_of[use]);
        site->regs[i] = reg;
        site->taken |= sw_reg_bit(reg);
    }
}

static void assign_sources(Assigner *assigner, InstAssignment *site) {
    SwRegSet forbidden = site->fixed.reading | ~assigner->plan->regs;
    for (uint32_t i = site->inst->def_count; i < site->count; i++) {
        uint32_t id = site->segment_of[i];
        if (id == SW_NONE || site->regs[i] != SW_NO_REG)
            continue;
        SwReg reg =
            site->operands[i].reg != SW_NO_REG ? site->operands[i].reg : reg_carrying(site, i);
        if (reg == SW_NO_REG)
            reg = sw_has_reg(~(forbidden | site->taken), current_reg(assigner, id))
                      ? current_reg(assigner, id)
                      : pick(assigner, id, forbidden | site->taken, site->sources);
        fill(assigner, site, site->regs[i] = reg, id);
    }
}

static void advance(Assigner *assigner, const InstAssignment *site) {
    for (uint32_t i = site->inst->def_count; i < site->count; i++)
        if (site->segment_of[i] != SW_NONE)
            assigner->reg_of[assigner->segments[site->segment_of[i]].value] = SW_NO_REG;
    assigner->held = site->through;
    for (SwRegSet rest = site->changed; rest;) {
        SwReg reg = sw_take_reg(&rest);
        hold(assigner, reg, site->next_holder[reg]);
    }
}

static inline void take_result(Assigner *assigner, uint32_t id, SwReg reg) {
    const SwSegment *segment = &assigner->segments[id];
    if (segment->stored)
        add_move(assigner, assigner->slots.of_var[segment->value], segment, reg);
    if (segment->resident)
        hold(assigner, reg, id);
}

static void assign_results(Assigner *assigner, InstAssignment *site) {
    SwRegSet taken = site->through | site->fixed.writing;
    uint32_t count = SW_MIN(site->inst->def_count, site->count);
    for (uint32_t i = 0; i < count; i++)
        taken |= sw_reg_bit(site->regs[i]);
    assigner->just_fixed = site->fixed.writing;
    for (uint32_t i = 0; i < count; i++) {
        if (site->operands[i].reg != SW_NO_REG)
            site->regs[i] = site->operands[i].reg;
        else if (site->regs[i] == SW_NO_REG)
            site->regs[i] = pick(assigner, site->segment_of[i], taken, 0);
        taken |= sw_reg_bit(site->regs[i]);
        take_result(assigner, site->segment_of[i], site->regs[i]);
    }
}

/* Whether it makes a constant that is not kept in a register. */
static inline bool is_deleted(const Assigner *assigner, const SwInst *inst) {
    const SwSegment *result =
        inst->def_count ? &assigner->segments[assigner->plan->segment_of[inst->first_operand]]
                        : NULL;
    return result && !result->resident && assigner->plan->remat_def[result->value] != SW_NONE;
}

static void flush_moves(Assigner *assigner, SwPoint point, SwRegSet free) {
    if (assigner->mover.moves.count)
        sw_mover_flush(&assigner->mover, point, free);
    for (uint32_t i = 0; i < assigner->reload_copies.count; i++) {
        SwPair copy = assigner->reload_copies.at[i];
        sw_allocation_add(assigner->mover.arena, assigner->allocation,
                          (SwEdit){point, SW_EDIT_MOVE, copy.key, copy.item});
    }
    assigner->reload_copies.count = 0;
}

static void assign_inst(Assigner *assigner, uint32_t at) {
    const SwInst *inst = &assigner->fn->insts[at];
    bool deleted = assigner->plan->fates[at] != SW_KEPT || is_deleted(assigner, inst);
    InstAssignment site; /* not zeroed, for the sake of its arrays */
    site.inst = inst;
    site.operands = sw_defs(assigner->fn, inst);
    site.segment_of = assigner->plan->segment_of + inst->first_operand;
    site.regs = assigner->allocation->regs + inst->first_operand;
    site.count = deleted ? 0 : (uint32_t)inst->def_count + inst->use_count;
    site.fixed = sw_fixed_at(assigner->fn, inst);
    site.forbidden =
        inst->clobbers | site.fixed.reading | site.fixed.writing | ~assigner->plan->regs;
    site.sources = site.changed = site.loaded = 0;
    for (uint32_t i = inst->def_count; i < site.count; i++)
        if (site.segment_of[i] != SW_NONE)
            site.sources |= sw_reg_bit(current_reg(assigner, site.segment_of[i]));
    assign_live_through(assigner, &site);
    assign_early_results(assigner, &site, true);
    assign_early_results(assigner, &site, false);
    assign_sources(assigner, &site);
    if (assigner->stuck)
        return;
    flush_moves(assigner, sw_before(at), ~site.taken);
    advance(assigner, &site);
    assign_results(assigner, &site);
    assigner->allocation->deleted[at] =
        deleted || (sw_op_is(inst->op, SW_IS_COPY) && site.segment_of[1] != SW_NONE &&
                    site.regs[0] == site.regs[1]);
}

/* The usual case of assign_inst: a plain site whose sources are in registers, and with no move
 * to make first. Returns false if it is not that. */
static bool assign_plainly(Assigner *assigner, const SwInst *inst) {
    const uint32_t *segment_of = assigner->plan->segment_of + inst->first_operand;
    SwReg *regs = assigner->allocation->regs + inst->first_operand;
    uint32_t def_count = inst->def_count;
    uint32_t count = def_count + inst->use_count;
    SwRegSet freed = 0;
    if (assigner->just_fixed || assigner->mover.moves.count || is_deleted(assigner, inst))
        return false;
    for (uint32_t i = def_count; i < count; i++) {
        uint32_t id = segment_of[i];
        if (id == SW_NONE)
            continue;
        SwReg reg = current_reg(assigner, id);
        if (reg == SW_NO_REG) {
            memset(regs, SW_NO_REG, count);
            return false;
        }
        regs[i] = reg;
        freed |= (SwRegSet)!assigner->segments[id].resident << reg;
    }
    for (uint32_t i = def_count; i < count; i++) {
        uint32_t id = segment_of[i];
        if (id == SW_NONE)
            continue;
        assigner->holder[regs[i]] = id;
        assigner->reg_of[assigner->segments[id].value] = freed >> regs[i] & 1 ? SW_NO_REG : regs[i];
    }
    SwRegSet taken = assigner->held &= ~freed;
    for (uint32_t i = 0; i < def_count; i++) {
        regs[i] = pick(assigner, segment_of[i], taken, 0);
        taken |= sw_reg_bit(regs[i]);
        take_result(assigner, segment_of[i], regs[i]);
    }
    return true;
}

/* ---- Blocks and edges ---- */

/* No two hints clash. A segment with none prefers the register in which its value last left a
 * block. */
static void enter_block(Assigner *assigner, const SwBlockPlan *block) {
    uint32_t end = block->segments.start + block->entry_segments;
    bool is_hinted = true;
    assigner->held = assigner->just_fixed = 0;
    for (uint32_t id = block->segments.start; id < end; id++) {
        hold(assigner, assigner->entry_reg[id], id);
        is_hinted &= !assigner->segments[id].resident | (assigner->entry_reg[id] != SW_NO_REG);
    }
    for (uint32_t id = block->segments.start; !is_hinted && id < end; id++) {
        if (!assigner->segments[id].resident || assigner->entry_reg[id] != SW_NO_REG)
            continue;
        SwReg reg = assigner->last_exit[assigner->segments[id].value];
        if (!sw_has_reg(assigner->plan->regs & ~assigner->held, reg))
            reg = pick(assigner, id, assigner->held, 0);
        hold(assigner, assigner->entry_reg[id] = reg, id);
    }
}

static bool assign_block(Assigner *assigner, const SwBlockPlan *block, SwError *error) {
    enter_block(assigner, block);
    for (uint32_t i = block->sites.start; i < block->sites.end; i++) {
        SwSite site = assigner->plan->sites.at[i];
        assigner->allocation->deleted[site.inst] = false;
        if (!site.is_plain || !assign_plainly(assigner, &assigner->fn->insts[site.inst]))
            assign_inst(assigner, site.inst);
        if (assigner->stuck)
            return sw_refuse_inst(assigner->fn, site.inst, error);
    }
    for (SwRegSet rest = assigner->held; rest;) {
        SwReg reg = sw_take_reg(&rest);
        SwVar value = assigner->segments[assigner->holder[reg]].value;
        assigner->exit_reg[assigner->holder[reg]] = assigner->last_exit[value] = reg;
        assigner->reg_of[value] = SW_NO_REG;
    }
    return true;
}

static void add_link(Assigner *assigner, SwSegmentLink link) {
    const SwSegment *from = &assigner->segments[link.from];
    const SwSegment *to = &assigner->segments[link.to];
    SwReg source = assigner->exit_reg[link.from];
    SwReg reg = assigner->entry_reg[link.to];
    if ((reg != SW_NO_REG) & (reg != source))
        add_move(assigner, reg, from, source);
    if (!(to->stored & ((from->value != to->value) | !from->stored)))
        return;
    SwLoc slot = assigner->slots.of_var[to->value];
    if (to->resident && !from->resident)
        SW_PUSH(assigner->plan->arena, assigner->reload_copies, (SwPair){slot, reg});
    else
        add_move(assigner, slot, from, source);
}

static void assign_edges(Assigner *assigner) {
    const SwSegmentLink *end = assigner->plan->links.at + assigner->plan->links.count;
    for (const SwSegmentLink *link = assigner->plan->links.at; link < end;) {
        const SwSegmentLink *first = link;
        for (; link < end && link->edge == first->edge; link++)
            add_link(assigner, *link);
        if (!assigner->mover.moves.count)
            continue;
        SwRegSet busy = 0;
        for (const SwSegmentLink *each = first; each < link; each++)
            busy |= sw_reg_bit(assigner->entry_reg[each->to]);
        flush_moves(assigner, sw_on_edge(assigner->fn, first->edge), ~busy);
    }
}

static SwSlots find_slots(const SwPlan *plan) {
    if (!plan->has_spilled)
        return (SwSlots){SW_NEW(plan->arena, SwLoc, plan->value_count), 0};
    SwSpan *extents = SW_NEW(plan->arena, SwSpan, plan->value_count);
    for (uint32_t n = 0; n < plan->segments.count; n++) {
        const SwSegment *segment = &plan->segments.at[n];
        SwSpan *extent = &extents[segment->value];
        if (!segment->stored)
            continue;
        extent->start = extent->end ? SW_MIN(extent->start, segment->from) : segment->from;
        extent->end = SW_MAX(extent->end, segment->to + 1);
    }
    return sw_pack_slots(plan->arena, extents, plan->value_count);
}

static SwReg *new_regs(SwArena *arena, uint32_t count) {
    return memset(SW_NEW_RAW(arena, SwReg, count), SW_NO_REG, count);
}

SwAllocation *sw_assign_registers(const SwPlan *plan, SwHints hints, SwArena *arena,
                                  SwError *error) {
    const SwFunction *fn = plan->fn;
    Assigner assigner = {
        .plan = plan,
        .fn = fn,
        .segments = plan->segments.at,
        .hints = hints,
        .entry_reg = sw_copy(plan->arena, hints.of_segment, plan->segments.count, sizeof(SwReg)),
        .exit_reg = new_regs(plan->arena, plan->segments.count),
        .allocation = sw_allocation_new(arena, fn),
        .slots = find_slots(plan),
        .reg_of = new_regs(plan->arena, plan->value_count),
        .last_exit = new_regs(plan->arena, plan->value_count)};
    assigner.mover = (SwMover){.arena = arena,
                               .allocation = assigner.allocation,
                               .regs = plan->regs,
                               .costly = plan->costly,
                               .spare_slots = sw_slot(assigner.slots.count)};
    memset(assigner.allocation->deleted, true, fn->inst_count);
    for (uint32_t i = 0; i < fn->block_count; i++)
        if (!assign_block(&assigner, &plan->blocks[plan->cfg.order[i]], error))
            return NULL;
    assign_edges(&assigner);
    return assigner.allocation;
}
