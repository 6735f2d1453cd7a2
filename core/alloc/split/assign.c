/* Assigns registers in one forward pass over each block. One parallel move before each instruction
 * stores the last results, reloads, fills fixed sources, and moves live-through values out of the
 * registers that it overwrites. Moves on the edges then reconcile the blocks. */
#include "core/alloc/common.h"
#include "core/alloc/split/plan.h"
#include "core/frame/moves.h"

#include <string.h>

typedef struct {
    SwPlan *plan;
    const SwFunction *fn;
    SwSegment *segments;
    const SwRegSet *hinted; /* by point */
    SwAllocation *allocation;
    SwSlots slots;
    SwMover mover;
    SwPairs reload_copies;    /* moves from a register just loaded, which spare a second load */
    SwReg *reg_of;            /* by value: its register, or SW_NO_REG */
    SwReg *last_exit;         /* by value: its register when it last left a block in one */
    uint32_t holder[SW_REGS]; /* a segment */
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

/* The segment's hint if possible; else the register that stays clear of other hints for longest. */
static SwReg pick(Assigner *assigner, uint32_t id, SwRegSet forbidden, SwRegSet avoid) {
    enum { LOOK_AHEAD = 64 }; /* points; a limit keeps the pass linear in long blocks */
    const SwSegment *segment = &assigner->segments[id];
    SwRegSet regs = assigner->plan->regs &
                    sw_class_regs(sw_segment_class(assigner->plan, segment)) & ~forbidden;
    regs = sw_narrow(regs, ~avoid);
    if (sw_has_reg(regs, segment->hint))
        return segment->hint;
    uint32_t first = segment->from - segment->lead;
    for (uint32_t point = first; point < segment->to && point < first + LOOK_AHEAD; point++)
        regs = sw_narrow(regs, ~assigner->hinted[point]);
    assigner->stuck |= !regs;
    return regs ? sw_first_reg(regs) : 0;
}

static void hold(Assigner *assigner, SwReg reg, uint32_t segment) {
    assigner->holder[reg] = segment;
    assigner->held |= sw_reg_bit(reg);
    assigner->reg_of[assigner->segments[segment].value] = reg;
}

/* Adds a move of `value` from register `from`; with SW_NO_REG, a load or a rematerialisation. */
static void add_move(Assigner *assigner, SwLoc to, SwVar value, SwReg from) {
    uint32_t remat_def = assigner->plan->remat_def[value];
    SwMove move = {to, from, assigner->plan->values[value].cls,
                   from == SW_NO_REG && remat_def != SW_NONE};
    if (from == SW_NO_REG)
        move.from = move.remat ? remat_def : assigner->slots.of_var[value];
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
    add_move(assigner, reg, value, from);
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
    SwReg hint = assigner->segments[segment].hint;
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

static void assign_results(Assigner *assigner, InstAssignment *site) {
    SwRegSet taken = site->through | site->fixed.writing;
    uint32_t count = SW_MIN(site->inst->def_count, site->count);
    for (uint32_t i = 0; i < count; i++)
        taken |= sw_reg_bit(site->regs[i]);
    assigner->just_fixed = site->fixed.writing;
    for (uint32_t i = 0; i < count; i++) {
        const SwSegment *segment = &assigner->segments[site->segment_of[i]];
        if (site->operands[i].reg != SW_NO_REG)
            site->regs[i] = site->operands[i].reg;
        else if (site->regs[i] == SW_NO_REG)
            site->regs[i] = pick(assigner, site->segment_of[i], taken, 0);
        taken |= sw_reg_bit(site->regs[i]);
        if (segment->stored)
            add_move(assigner, assigner->slots.of_var[segment->value], segment->value,
                     site->regs[i]);
        if (segment->resident)
            hold(assigner, site->regs[i], site->segment_of[i]);
    }
}

static bool is_deleted(const Assigner *assigner, const SwInst *inst) {
    if (sw_is_coalesced(assigner->plan, inst))
        return true;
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
    bool deleted = is_deleted(assigner, inst);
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

/* ---- Blocks and edges ---- */

/* A segment with no hint prefers the register in which its value last left a block. */
static void enter_block(Assigner *assigner, uint32_t block) {
    const SwPlan *plan = assigner->plan;
    assigner->held = assigner->just_fixed = 0;
    for (int unhinted = 0, passes = 1; unhinted < passes; unhinted++) {
        for (uint32_t id = plan->first_segment[block];
             id < plan->first_segment[block + 1] && assigner->segments[id].start == SW_FROM_ENTRY;
             id++) {
            SwSegment *segment = &assigner->segments[id];
            if (!segment->resident) {
                segment->entry_reg = SW_NO_REG;
            } else if ((segment->hint == SW_NO_REG) != unhinted) {
                passes = 2;
            } else {
                segment->entry_reg = unhinted ? assigner->last_exit[segment->value] : segment->hint;
                if (!sw_has_reg(plan->regs & ~assigner->held, segment->entry_reg))
                    segment->entry_reg = pick(assigner, id, assigner->held, 0);
                hold(assigner, segment->entry_reg, id);
            }
        }
    }
}

static bool assign_block(Assigner *assigner, uint32_t number, SwError *error) {
    const SwBlock *block = &assigner->fn->blocks[number];
    enter_block(assigner, number);
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
        assign_inst(assigner, at);
        if (assigner->stuck)
            return sw_refuse_inst(assigner->fn, at, error);
    }
    for (SwRegSet rest = assigner->held; rest;) {
        SwReg reg = sw_take_reg(&rest);
        SwSegment *segment = &assigner->segments[assigner->holder[reg]];
        segment->exit_reg = assigner->last_exit[segment->value] = reg;
        assigner->reg_of[segment->value] = SW_NO_REG;
    }
    return true;
}

/* Returns the register that the link fills, if any. */
static SwReg add_link(Assigner *assigner, const SwSegmentLink *link) {
    const SwSegment *from = &assigner->segments[link->from];
    const SwSegment *to = &assigner->segments[link->to];
    SwReg source = from->resident ? from->exit_reg : SW_NO_REG;
    if (to->resident && to->entry_reg != source)
        add_move(assigner, to->entry_reg, from->value, source);
    if (!to->stored || (from->value == to->value && assigner->segments[from->head].stored))
        return to->entry_reg;
    SwLoc slot = assigner->slots.of_var[to->value];
    if (to->resident && !from->resident)
        SW_PUSH(assigner->plan->arena, assigner->reload_copies, (SwPair){slot, to->entry_reg});
    else
        add_move(assigner, slot, from->value, source);
    return to->entry_reg;
}

static void assign_edges(Assigner *assigner) {
    const SwPlan *plan = assigner->plan;
    SwRegSet busy = 0;
    for (uint32_t i = 0; i < plan->links.count; i++) {
        const SwSegmentLink *link = &plan->links.at[i];
        busy |= sw_reg_bit(add_link(assigner, link));
        if (i + 1 == plan->links.count || link[1].edge != link->edge) {
            flush_moves(assigner, sw_on_edge(plan->fn, link->edge), ~busy);
            busy = 0;
        }
    }
}

static SwSlots find_slots(const SwPlan *plan) {
    SwSpan *extents = SW_NEW(plan->arena, SwSpan, plan->value_count);
    for (uint32_t n = 0; plan->segments_of.start && n < plan->segments.count; n++) {
        const SwSegment *segment = &plan->segments.at[n];
        SwSpan *extent = &extents[segment->value];
        if (!plan->segments.at[segment->head].stored)
            continue;
        extent->start = extent->end ? SW_MIN(extent->start, segment->from) : segment->from;
        extent->end = SW_MAX(extent->end, segment->to + 1);
    }
    return sw_pack_slots(plan->arena, extents, plan->value_count);
}

SwAllocation *sw_assign_registers(SwPlan *plan, const SwRegSet *hinted, SwArena *arena,
                                  SwError *error) {
    const SwFunction *fn = plan->fn;
    Assigner assigner = {.plan = plan,
                         .fn = fn,
                         .segments = plan->segments.at,
                         .hinted = hinted,
                         .allocation = sw_allocation_new(arena, fn),
                         .slots = find_slots(plan),
                         .reg_of = SW_NEW(plan->arena, SwReg, plan->value_count)};
    memset(assigner.reg_of, SW_NO_REG, plan->value_count);
    assigner.last_exit = sw_copy(plan->arena, assigner.reg_of, plan->value_count, sizeof(SwReg));
    assigner.mover = (SwMover){.arena = arena,
                               .allocation = assigner.allocation,
                               .regs = plan->regs,
                               .costly = plan->costly,
                               .spare_slots = sw_slot(assigner.slots.count)};
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (!assign_block(&assigner, block, error))
            return NULL;
    assign_edges(&assigner);
    return assigner.allocation;
}
