/* Walks each block, giving every operand a register. Before each instruction one parallel move does
 * all that is needed there: the stores of the last results, the reloads, the fixed sources, and
 * getting values out of the instruction's way. The edges then reconcile the blocks. */
#include "core/alloc/common.h"
#include "core/alloc/moves.h"
#include "core/alloc/slots.h"
#include "core/alloc/split/plan.h"

#include <string.h>

typedef struct {
    SwPlan *plan;
    const SwFunction *fn;
    SwSegment *segments;
    const SwRegSet *wished; /* by row */
    SwAllocation *allocation;
    SwSlots slots;
    SwMover mover;
    SwPairs echoes;           /* moves from a register just loaded, which spare a second load */
    SwReg *place;             /* by value: its register, or SW_NO_REG */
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
    SwRegSet barred;  /* to values that outlive it */
    SwRegSet sources; /* where its sources are now */
    SwRegSet lasting; /* hold values that outlive it */
    SwRegSet taken;   /* those, and whatever it needs while it reads */
    uint32_t next_holder[SW_REGS];
    SwRegSet changed; /* the part of `lasting` that `next_holder` speaks of */
    SwVar loaded_value[SW_REGS];
    SwRegSet loaded; /* from slots; `loaded_value` speaks of these */
} Site;

static SwRegSet narrow(SwRegSet regs, SwRegSet better) {
    return regs & better ? regs & better : regs;
}

/* The segment's wish if possible; else the register that other wishes leave alone for longest. */
static SwReg pick(Assigner *assigner, uint32_t id, SwRegSet barred, SwRegSet unwelcome) {
    enum { LOOK_AHEAD = 64 };
    const SwSegment *segment = &assigner->segments[id];
    SwRegSet regs =
        assigner->plan->regs & sw_class_regs(sw_segment_class(assigner->plan, segment)) & ~barred;
    regs = narrow(regs, ~unwelcome);
    if (sw_has_reg(regs, segment->hint))
        return segment->hint;
    uint32_t first = segment->from - segment->lead;
    for (uint32_t row = first; row < segment->to && row < first + LOOK_AHEAD; row++)
        regs = narrow(regs, ~assigner->wished[row]);
    assigner->stuck |= !regs;
    return regs ? sw_first_reg(regs) : 0;
}

static void hold(Assigner *assigner, SwReg reg, uint32_t segment) {
    assigner->holder[reg] = segment;
    assigner->held |= sw_reg_bit(reg);
    assigner->place[assigner->segments[segment].value] = reg;
}

/* Adds a move of `value` from register `from` or, with SW_NO_REG, from its slot or recipe. */
static void add_move(Assigner *assigner, SwLoc to, SwVar value, SwReg from) {
    uint32_t recipe = assigner->plan->recipe[value];
    SwMove move = {to, from, assigner->fn->vars[value].cls, from == SW_NO_REG && recipe != SW_NONE};
    if (from == SW_NO_REG)
        move.from = move.remat ? recipe : assigner->slots.of_var[value];
    sw_mover_add(&assigner->mover, move);
}

/* ---- One instruction ---- */

static SwReg place_of(const Assigner *assigner, uint32_t segment) {
    return assigner->place[assigner->segments[segment].value];
}

static void fill(Assigner *assigner, Site *site, SwReg reg, uint32_t segment) {
    SwVar value = assigner->segments[segment].value;
    SwReg from = place_of(assigner, segment);
    bool is_filled = from == reg || sw_has_reg(site->taken, reg);
    site->taken |= sw_reg_bit(reg);
    if (is_filled)
        return;
    if (from == SW_NO_REG && assigner->plan->recipe[value] == SW_NONE) {
        for (SwRegSet rest = site->loaded; rest;) {
            SwReg first = sw_take_reg(&rest);
            if (site->loaded_value[first] == value) {
                SW_PUSH(assigner->plan->arena, assigner->echoes, (SwPair){reg, first});
                return;
            }
        }
        site->loaded |= sw_reg_bit(reg) & assigner->plan->regs;
        site->loaded_value[reg] = value;
    }
    add_move(assigner, reg, value, from);
}

static void make_last(Assigner *assigner, Site *site, SwReg reg, uint32_t segment) {
    fill(assigner, site, reg, segment);
    site->lasting |= sw_reg_bit(reg);
    site->changed |= sw_reg_bit(reg);
    site->next_holder[reg] = segment;
}

/* A register that already carries this source's value into the instruction, or SW_NO_REG. */
static SwReg carrier(const Site *site, uint32_t operand) {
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

/* A fixed result goes to its wished register at once, if that is free. */
static bool may_stay(const Assigner *assigner, const Site *site, SwReg reg, uint32_t segment) {
    if (reg == SW_NO_REG || sw_has_reg(site->barred, reg))
        return false;
    SwReg hint = assigner->segments[segment].hint;
    return !sw_has_reg(assigner->just_fixed, reg) ||
           !sw_has_reg(~(assigner->held | site->barred), hint);
}

static void place_lasting(Assigner *assigner, Site *site) {
    SwRegSet passing = assigner->held & ~site->sources;
    SwRegSet displaced = 0;
    for (SwRegSet rest = passing & (site->barred | assigner->just_fixed); rest;) {
        SwReg reg = sw_take_reg(&rest);
        displaced |= may_stay(assigner, site, reg, assigner->holder[reg]) ? 0 : sw_reg_bit(reg);
    }
    site->taken = site->lasting = passing & ~displaced;
    for (int moving = 0; moving < 2; moving++) {
        for (uint32_t i = site->inst->def_count; i < site->count; i++) {
            uint32_t id = site->segment_of[i];
            if (id == SW_NONE || !assigner->segments[id].resident || carrier(site, i) != SW_NO_REG)
                continue;
            if (moving)
                make_last(assigner, site,
                          pick(assigner, id, site->barred | site->taken, site->sources), id);
            else if (may_stay(assigner, site, place_of(assigner, id), id))
                make_last(assigner, site, place_of(assigner, id), id);
        }
    }
    while (displaced) {
        uint32_t id = assigner->holder[sw_take_reg(&displaced)];
        make_last(assigner, site, pick(assigner, id, site->barred | site->taken, site->sources),
                  id);
    }
}

/* Results that take their registers while the instruction still reads. */
static void place_spanning(Assigner *assigner, Site *site, bool tied) {
    SwRegSet barred = site->fixed.reading | site->fixed.writing | ~assigner->plan->regs;
    for (uint32_t i = 0; i < site->inst->def_count; i++) {
        const SwOperand *def = &site->operands[i];
        if (def->reg != SW_NO_REG || !(tied ? def->tied : def->early))
            continue;
        uint32_t use = site->inst->def_count + def->tied - 1U;
        SwReg reg = tied ? place_of(assigner, site->segment_of[use]) : SW_NO_REG;
        if (!sw_has_reg(~(barred | site->taken), reg))
            reg = pick(assigner, site->segment_of[i], barred | site->taken, site->sources);
        if (tied)
            fill(assigner, site, site->regs[use] = reg, site->segment_of[use]);
        site->regs[i] = reg;
        site->taken |= sw_reg_bit(reg);
    }
}

static void place_sources(Assigner *assigner, Site *site) {
    SwRegSet barred = site->fixed.reading | ~assigner->plan->regs;
    for (uint32_t i = site->inst->def_count; i < site->count; i++) {
        uint32_t id = site->segment_of[i];
        if (id == SW_NONE || site->regs[i] != SW_NO_REG)
            continue;
        SwReg reg = site->operands[i].reg != SW_NO_REG ? site->operands[i].reg : carrier(site, i);
        if (reg == SW_NO_REG)
            reg = sw_has_reg(~(barred | site->taken), place_of(assigner, id))
                      ? place_of(assigner, id)
                      : pick(assigner, id, barred | site->taken, site->sources);
        fill(assigner, site, site->regs[i] = reg, id);
    }
}

static void pass_over(Assigner *assigner, const Site *site) {
    for (uint32_t i = site->inst->def_count; i < site->count; i++)
        if (site->segment_of[i] != SW_NONE)
            assigner->place[assigner->segments[site->segment_of[i]].value] = SW_NO_REG;
    assigner->held = site->lasting;
    for (SwRegSet rest = site->changed; rest;) {
        SwReg reg = sw_take_reg(&rest);
        hold(assigner, reg, site->next_holder[reg]);
    }
}

static void place_results(Assigner *assigner, Site *site) {
    SwRegSet taken = site->lasting | site->fixed.writing;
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
        if (segment->saved)
            add_move(assigner, assigner->slots.of_var[segment->value], segment->value,
                     site->regs[i]);
        if (segment->resident)
            hold(assigner, site->regs[i], site->segment_of[i]);
    }
}

static bool is_dropped(const Assigner *assigner, const SwInst *inst) {
    if (sw_vanishes(assigner->plan, inst))
        return true;
    const SwSegment *result =
        inst->def_count ? &assigner->segments[assigner->plan->segment_of[inst->first_operand]]
                        : NULL;
    return result && !result->resident && assigner->plan->recipe[result->value] != SW_NONE;
}

static void flush_moves(Assigner *assigner, uint32_t at, SwRegSet free) {
    if (assigner->mover.moves.count)
        sw_mover_flush(&assigner->mover, sw_before(at), free);
    for (uint32_t i = 0; i < assigner->echoes.count; i++) {
        SwPair echo = assigner->echoes.at[i];
        sw_allocation_add(assigner->mover.arena, assigner->allocation,
                          (SwEdit){sw_before(at), SW_EDIT_MOVE, echo.key, echo.item});
    }
    assigner->echoes.count = 0;
}

static void assign_inst(Assigner *assigner, uint32_t at) {
    const SwInst *inst = &assigner->fn->insts[at];
    bool dropped = is_dropped(assigner, inst);
    Site site; /* not zeroed, for the sake of its arrays */
    site.inst = inst;
    site.operands = sw_defs(assigner->fn, inst);
    site.segment_of = assigner->plan->segment_of + inst->first_operand;
    site.regs = assigner->allocation->regs + inst->first_operand;
    site.count = dropped ? 0 : (uint32_t)inst->def_count + inst->use_count;
    site.fixed = sw_fixed_at(assigner->fn, inst);
    site.barred = inst->clobbers | site.fixed.reading | site.fixed.writing | ~assigner->plan->regs;
    site.sources = site.changed = site.loaded = 0;
    for (uint32_t i = inst->def_count; i < site.count; i++)
        if (site.segment_of[i] != SW_NONE)
            site.sources |= sw_reg_bit(place_of(assigner, site.segment_of[i]));
    place_lasting(assigner, &site);
    place_spanning(assigner, &site, true);
    place_spanning(assigner, &site, false);
    place_sources(assigner, &site);
    if (assigner->stuck)
        return;
    flush_moves(assigner, at, ~site.taken);
    pass_over(assigner, &site);
    place_results(assigner, &site);
    assigner->allocation->deleted[at] =
        dropped || (sw_op_is(inst->op, SW_IS_COPY) && site.segment_of[1] != SW_NONE &&
                    site.regs[0] == site.regs[1]);
}

/* ---- Blocks and edges ---- */

/* A segment with no wish tries to stay where its value was in the block that was walked last. */
static void enter_block(Assigner *assigner, uint32_t block) {
    const SwPlan *plan = assigner->plan;
    assigner->held = assigner->just_fixed = 0;
    for (int wishless = 0; wishless < 2; wishless++) {
        for (uint32_t id = plan->first_segment[block];
             id < plan->first_segment[block + 1] && assigner->segments[id].start == SW_FROM_ENTRY;
             id++) {
            SwSegment *segment = &assigner->segments[id];
            if (!segment->resident) {
                segment->entry_reg = SW_NO_REG;
            } else if ((segment->hint == SW_NO_REG) == wishless) {
                segment->entry_reg = wishless ? assigner->last_exit[segment->value] : segment->hint;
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
        assigner->place[segment->value] = SW_NO_REG;
    }
    return true;
}

/* Returns the register that the link fills, if any. */
static SwReg add_link(Assigner *assigner, const SwLink *link) {
    const SwSegment *from = &assigner->segments[link->from];
    const SwSegment *to = &assigner->segments[link->to];
    SwReg source = from->resident ? from->exit_reg : SW_NO_REG;
    if (to->resident && to->entry_reg != source)
        add_move(assigner, to->entry_reg, from->value, source);
    if (to->saved && (from->value != to->value || !assigner->segments[from->head].saved))
        add_move(assigner, assigner->slots.of_var[to->value], from->value, source);
    return to->entry_reg;
}

static void assign_edges(Assigner *assigner) {
    const SwPlan *plan = assigner->plan;
    SwRegSet busy = 0;
    for (uint32_t i = 0; i < plan->links.count; i++) {
        const SwLink *link = &plan->links.at[i];
        busy |= sw_reg_bit(add_link(assigner, link));
        if (i + 1 == plan->links.count || link[1].edge != link->edge) {
            sw_mover_flush(&assigner->mover, sw_on_edge(plan->fn, link->edge), ~busy);
            busy = 0;
        }
    }
}

static SwSlots find_slots(const SwPlan *plan) {
    SwSpan *extents = SW_NEW(plan->arena, SwSpan, plan->fn->var_count);
    for (uint32_t n = 0; n < plan->segments.count; n++) {
        const SwSegment *segment = &plan->segments.at[n];
        SwSpan *extent = &extents[segment->value];
        if (!plan->segments.at[segment->head].saved)
            continue;
        extent->start = extent->end ? extent->start : segment->from;
        extent->end = SW_MAX(extent->end, segment->to + 1);
    }
    return sw_pack_slots(plan->arena, extents, plan->fn->var_count);
}

SwAllocation *sw_assign_registers(SwPlan *plan, const SwRegSet *wished, SwArena *arena,
                                  SwError *error) {
    const SwFunction *fn = plan->fn;
    Assigner assigner = {.plan = plan,
                         .fn = fn,
                         .segments = plan->segments.at,
                         .wished = wished,
                         .allocation = sw_allocation_new(arena, fn),
                         .slots = find_slots(plan),
                         .place = SW_NEW(plan->arena, SwReg, fn->var_count)};
    memset(assigner.place, SW_NO_REG, fn->var_count);
    assigner.last_exit = sw_copy(plan->arena, assigner.place, fn->var_count, sizeof(SwReg));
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
