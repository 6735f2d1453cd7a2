/* Follows the plan through each block, seating the values afresh at each instruction, and then
 * makes each edge bring its values to where the next block expects them. */
#include "oracles/bound/witness.h"

#include "core/support/set.h"
#include "core/target/target.h"
#include "oracles/bound/deliver.h"

#include <string.h>

/* More than the registers and one instruction's operands together. */
#define MOST_CLAIMS (2 * SW_REGS + 2 * SW_MAX_OPERANDS)

/* The claims of one moment. */
typedef struct {
    SwClaim claims[MOST_CLAIMS];
    uint32_t value[MOST_CLAIMS]; /* that must be brought to the seat, or SW_NONE */
    uint32_t count;
    uint32_t passing_count;                   /* the first claims: values that stay in their seat */
    uint32_t of_operand[2 * SW_MAX_OPERANDS]; /* its claim, or SW_NONE */
} Seating;

typedef struct {
    SwPlan plan;
    const SwValues *values;
    const SwSpans *spans;
    SwAllocation *allocation;
    SwCourier courier;
    SwLists stores;           /* stays, by the gap that they start in */
    uint32_t *clobbers_until; /* by position: how many instructions before it clobber anything */
    uint32_t *span;           /* by value: the current one */
    SwReg *reg_of;            /* by value: where it is; once its block is done, where it leaves */
    SwReg *on_entry;          /* by value */
    bool *is_done;            /* by block */
    SwSet seated;             /* the values of this block that are in a register */
    SwDemand demand;
    Seating seating;
} Writer;

static SwRegSet usable_for(const Writer *writer, uint32_t value) {
    return writer->courier.usable & sw_class_regs(writer->values->list.at[value].cls);
}

/* ---- Which register would spare a move ---- */

static SwRegSet liked_beyond(const Writer *writer, uint32_t value) {
    SwList links = sw_list(&writer->values->links_out, value);
    SwRegSet regs = 0;
    for (uint32_t i = 0; i < links.count; i++)
        regs |= sw_reg_bit(writer->on_entry[writer->values->links.at[links.at[i]].to]);
    return regs;
}

static SwRegSet fixed_at(const Writer *writer, uint32_t value, uint32_t position) {
    const SwInst *inst = sw_inst_at(writer->values, position);
    SwRegSet regs = 0;
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++)
        if (writer->values->of_operand[inst->first_operand + i] == value)
            regs |= sw_reg_bit(sw_defs(writer->values->fn, inst)[i].reg);
    return regs;
}

/* For the value's current span, which has come as far as `position`. */
static SwClaim claim_for(const Writer *writer, uint32_t value, uint32_t position, SwRegSet barred) {
    const SwFunction *fn = writer->values->fn;
    uint32_t span = writer->span[value];
    bool is_last = span == sw_last_span(writer->spans, value);
    uint32_t end = is_last ? sw_block_end(&fn->blocks[writer->values->list.at[value].block])
                           : writer->spans->mentions.items[sw_mention_after(value, span)];
    SwRegSet safe = fn->program->target->callee_saved;
    bool is_exposed = writer->clobbers_until[end] > writer->clobbers_until[position];
    SwRegSet liked = is_last ? liked_beyond(writer, value) : fixed_at(writer, value, end);
    return (SwClaim){.allowed = usable_for(writer, value) & ~barred,
                     .liked = is_exposed ? liked & safe : liked,
                     .next_best = is_exposed ? safe : ~safe,
                     .reg = writer->reg_of[value]};
}

static uint32_t add_claim(Seating *seating, SwClaim claim, uint32_t value) {
    seating->claims[seating->count] = claim;
    seating->value[seating->count] = value;
    return seating->count++;
}

/* ---- One instruction ---- */

/* A value that is fixed to a register that survives may as well pass in it. */
static void claim_passage(Writer *writer, uint32_t value, uint32_t position) {
    const SwDemand *demand = &writer->demand;
    if (!sw_is_taken(writer->plan, writer->span[value]))
        return;
    const SwRead *read = sw_read_of(demand, value);
    SwRegSet refuge = read ? read->fixed & ~demand->overwritten & writer->courier.usable : 0;
    SwRegSet barred = refuge ? ~refuge : demand->overwritten | demand->fixed_reads;
    add_claim(&writer->seating, claim_for(writer, value, position, barred), value);
}

static void claim_passages(Writer *writer, uint32_t position) {
    const SwDemand *demand = &writer->demand;
    writer->seating.count = 0;
    for (uint32_t i = 0; i < demand->read_count; i++) {
        writer->span[demand->reads[i].value]++;
        sw_set_add(&writer->seated, demand->reads[i].value);
    }
    for (uint32_t i = 0; i < writer->seated.count; i++)
        claim_passage(writer, writer->seated.members[i], position);
    writer->seating.passing_count = writer->seating.count;
}

static uint32_t claim_holding(const Seating *seating, uint32_t value) {
    for (uint32_t i = 0; i < seating->count; i++)
        if (seating->value[i] == value)
            return i;
    return SW_NONE;
}

/* The undefined ones too, which take no room but must still keep clear of early results. */
static SwRegSet fixed_sources(const Writer *writer, const SwInst *inst) {
    return sw_fixed_regs(sw_uses(writer->values->fn, inst), inst->use_count);
}

/* A source that is neither fixed nor tied shares any register that has its value already. */
static void claim_sources(Writer *writer, const SwInst *inst, uint32_t position, bool tied) {
    const SwDemand *demand = &writer->demand;
    Seating *seating = &writer->seating;
    for (uint32_t i = 0; i < inst->use_count; i++) {
        uint32_t operand = inst->def_count + i;
        uint32_t value = writer->values->of_operand[inst->first_operand + operand];
        uint32_t result = sw_tied_result(writer->values->fn, inst, i);
        if (value == SW_NONE || sw_uses(writer->values->fn, inst)[i].reg != SW_NO_REG ||
            tied != (result != SW_NONE))
            continue;
        uint32_t claim = tied ? SW_NONE : claim_holding(seating, value);
        SwRegSet barred =
            demand->fixed_reads | (tied ? demand->fixed_results : demand->fixed_early);
        if (tied && sw_defs(writer->values->fn, inst)[result].early)
            barred |= fixed_sources(writer, inst);
        if (claim == SW_NONE &&
            (tied || !(sw_read_of(demand, value)->fixed & writer->courier.usable)))
            claim = add_claim(seating, claim_for(writer, value, position, barred), value);
        seating->of_operand[operand] = claim;
        if (tied)
            seating->of_operand[result] = claim;
    }
}

static void claim_early_results(Writer *writer, const SwInst *inst, uint32_t position) {
    const SwOperand *defs = sw_defs(writer->values->fn, inst);
    SwRegSet barred = fixed_sources(writer, inst) | writer->demand.fixed_results;
    for (uint32_t i = 0; i < inst->def_count; i++) {
        uint32_t value = writer->values->of_operand[inst->first_operand + i];
        if (defs[i].early && defs[i].reg == SW_NO_REG)
            writer->seating.of_operand[i] = add_claim(
                &writer->seating, claim_for(writer, value, position + 1, barred), SW_NONE);
    }
}

/* Returns the registers of the early results, or sets `*fits` to false. */
static SwRegSet seat_results(const Writer *writer, const SwInst *inst, uint32_t position,
                             bool *fits) {
    const Seating *seating = &writer->seating;
    const SwOperand *defs = sw_defs(writer->values->fn, inst);
    SwReg *regs = writer->allocation->regs + inst->first_operand;
    SwRegSet busy = 0;
    SwRegSet early = 0;
    for (uint32_t i = 0; i < seating->passing_count; i++)
        busy |= sw_reg_bit(seating->claims[i].reg);
    for (uint32_t i = 0; i < inst->def_count; i++) {
        uint32_t claim = seating->of_operand[i];
        regs[i] = claim == SW_NONE ? defs[i].reg : seating->claims[claim].reg;
        busy |= sw_reg_bit(regs[i]);
        early |= defs[i].early ? sw_reg_bit(regs[i]) : 0;
    }
    for (uint32_t i = 0; i < inst->def_count; i++) {
        if (regs[i] != SW_NO_REG)
            continue;
        uint32_t value = writer->values->of_operand[inst->first_operand + i];
        SwClaim claim = claim_for(writer, value, position + 1, busy);
        *fits &= sw_seat(&claim, 1);
        busy |= sw_reg_bit(regs[i] = claim.reg);
    }
    return early;
}

/* An undefined source may be read from any register but an early result's. */
static SwReg source_reg(const Writer *writer, const SwInst *inst, uint32_t source, SwRegSet early) {
    const SwFunction *fn = writer->values->fn;
    const SwOperand *use = &sw_uses(fn, inst)[source];
    uint32_t value = writer->values->of_operand[inst->first_operand + inst->def_count + source];
    uint32_t claim = writer->seating.of_operand[inst->def_count + source];
    uint32_t result = sw_tied_result(fn, inst, source);
    if (use->reg != SW_NO_REG)
        return use->reg;
    if (claim != SW_NONE)
        return writer->seating.claims[claim].reg;
    if (result != SW_NONE)
        return writer->allocation->regs[inst->first_operand + result];
    if (value != SW_NONE)
        return sw_first_reg(sw_read_of(&writer->demand, value)->fixed & writer->courier.usable);
    return sw_first_reg(writer->plan.model->problem->regs & ~early &
                        sw_class_regs(sw_operand_class(fn, use)));
}

static bool seat_operands(Writer *writer, const SwInst *inst, uint32_t position) {
    Seating *seating = &writer->seating;
    memset(seating->of_operand, 0xFF, sizeof seating->of_operand);
    claim_sources(writer, inst, position, true);
    claim_sources(writer, inst, position, false);
    claim_early_results(writer, inst, position);
    bool fits = sw_seat(seating->claims, seating->count);
    SwRegSet early = fits ? seat_results(writer, inst, position, &fits) : 0;
    for (uint32_t i = 0; fits && i < inst->use_count; i++) {
        SwReg reg = source_reg(writer, inst, i, early);
        writer->allocation->regs[inst->first_operand + inst->def_count + i] = reg;
        fits = reg != SW_NO_REG;
    }
    return fits;
}

static void fill_gap(Writer *writer, uint32_t position) {
    const Seating *seating = &writer->seating;
    SwRegSet filled = 0;
    for (uint32_t i = 0; i < seating->count; i++) {
        if (seating->value[i] != SW_NONE)
            sw_order(&writer->courier, seating->value[i], seating->claims[i].reg);
        filled |= sw_reg_bit(seating->claims[i].reg);
    }
    for (uint32_t i = 0; i < writer->demand.read_count; i++)
        for (SwRegSet rest = writer->demand.reads[i].fixed & ~filled; rest;)
            sw_order(&writer->courier, writer->demand.reads[i].value, sw_take_reg(&rest));
    SwList stores = sw_list(&writer->stores, position + 1);
    for (uint32_t i = 0; i < stores.count; i++) {
        SwStay stay = writer->courier.stays->list.at[stores.at[i]];
        sw_order(&writer->courier, stay.value, stay.slot);
    }
    sw_deliver(&writer->courier, sw_before(writer->values->order[position]));
}

static void put(Writer *writer, uint32_t value, SwReg reg) {
    writer->reg_of[value] = reg;
    sw_set_add(&writer->seated, value);
}

/* Copies always go, since their two ends are one value. A constant's definition stays if the plan
 * holds or stores the result. */
static bool is_deleted(const Writer *writer, const SwInst *inst, uint32_t position) {
    if (!inst->def_count)
        return false;
    uint32_t value = writer->values->of_operand[inst->first_operand];
    if (value == SW_NONE || !sw_is_constant(writer->plan.model, value))
        return value == SW_NONE;
    SwList stores = sw_list(&writer->stores, position + 2);
    for (uint32_t i = 0; i < stores.count; i++) {
        bool is_stored = writer->courier.stays->list.at[stores.at[i]].value == value;
        if (is_stored && writer->plan.model->may_be_stored[value])
            return false;
    }
    return !sw_is_taken(writer->plan, writer->span[value]);
}

static bool write_inst(Writer *writer, uint32_t position) {
    const SwInst *inst = sw_inst_at(writer->values, position);
    const uint32_t *results = writer->values->of_operand + inst->first_operand;
    Seating *seating = &writer->seating;
    sw_find_demand(writer->values, inst, true, &writer->demand);
    claim_passages(writer, position);
    for (uint32_t i = 0; i < inst->def_count && results[i] != SW_NONE; i++)
        writer->span[results[i]]++;
    bool deleted = is_deleted(writer, inst, position);
    writer->allocation->deleted[writer->values->order[position]] = deleted;
    if (deleted ? !sw_seat(seating->claims, seating->count)
                : !seat_operands(writer, inst, position))
        return false;
    fill_gap(writer, position);
    while (writer->seated.count)
        writer->reg_of[writer->seated.members[--writer->seated.count]] = SW_NO_REG;
    for (uint32_t i = 0; i < seating->passing_count; i++)
        put(writer, seating->value[i], seating->claims[i].reg);
    for (uint32_t i = 0; !deleted && i < inst->def_count; i++)
        put(writer, results[i], writer->allocation->regs[inst->first_operand + i]);
    return true;
}

/* ---- Blocks and edges ---- */

/* Where the busiest edge from a finished block brings the value. */
static SwReg arrives_in(const Writer *writer, uint32_t value) {
    const uint64_t *frequencies = writer->plan.model->problem->frequencies.edges;
    SwList links = sw_list(&writer->values->links_in, value);
    const SwLink *best = NULL;
    for (uint32_t i = 0; i < links.count; i++) {
        const SwLink *link = &writer->values->links.at[links.at[i]];
        if (link->from != SW_NONE && writer->is_done[writer->values->edge_from[link->edge]] &&
            (!best || frequencies[link->edge] > frequencies[best->edge]))
            best = link;
    }
    return best ? writer->reg_of[best->from] : SW_NO_REG;
}

static bool write_block(Writer *writer, uint32_t number) {
    const SwValues *values = writer->values;
    const SwBlock *block = &values->fn->blocks[number];
    Seating *seating = &writer->seating;
    seating->count = writer->seated.count = 0;
    for (uint32_t value = values->first[number]; value < values->first[number + 1]; value++) {
        writer->span[value] = sw_first_span(writer->spans, value);
        if (!sw_is_taken(writer->plan, writer->span[value]))
            continue;
        SwClaim claim = claim_for(writer, value, block->first_inst, 0);
        claim.reg = arrives_in(writer, value);
        add_claim(seating, claim, value);
    }
    bool fits = sw_seat(seating->claims, seating->count);
    for (uint32_t i = 0; i < seating->count; i++)
        put(writer, seating->value[i],
            writer->on_entry[seating->value[i]] = seating->claims[i].reg);
    for (uint32_t position = block->first_inst; fits && position < sw_block_end(block); position++)
        fits = write_inst(writer, position);
    writer->is_done[number] = true;
    return fits;
}

static bool leaves_in(const SwStays *stays, uint32_t value, SwLoc slot) {
    for (uint32_t i = stays->first[value]; i < stays->first[value + 1]; i++)
        if (stays->list.at[i].slot == slot && stays->list.at[i].until == SW_NONE)
            return true;
    return false;
}

static void write_edge(Writer *writer, uint32_t edge) {
    const SwValues *values = writer->values;
    const SwStays *stays = writer->courier.stays;
    for (uint32_t number = values->first_link[edge]; number < values->first_link[edge + 1];
         number++) {
        SwLink link = values->links.at[number];
        if (link.from == SW_NONE)
            continue;
        if (writer->on_entry[link.to] != SW_NO_REG)
            sw_order(&writer->courier, link.from, writer->on_entry[link.to]);
        for (uint32_t i = stays->first[link.to]; i < stays->first[link.to + 1]; i++)
            if (!stays->list.at[i].from && !leaves_in(stays, link.from, stays->list.at[i].slot))
                sw_order(&writer->courier, link.from, stays->list.at[i].slot);
    }
    sw_deliver(&writer->courier, sw_on_edge(values->fn, edge));
}

static SwRegSet usable_regs(SwPlan plan) {
    SwRegSet regs = plan.model->problem->regs & ~plan.model->optional;
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        SwRegSet rest = plan.model->optional & sw_class_regs(cls);
        for (uint32_t i = sw_value_of(plan.solution, plan.model->extra_saves[cls]); i > 0; i--)
            regs |= sw_reg_bit(sw_take_reg(&rest));
    }
    return regs;
}

static SwReg *no_regs(SwArena *arena, uint32_t count) {
    return memset(SW_NEW(arena, SwReg, count), SW_NO_REG, count);
}

static Writer *new_writer(SwArena *arena, SwPlan plan, const SwStays *stays) {
    const SwValues *values = plan.model->values;
    const SwFunction *fn = values->fn;
    SwPairs stores = {0};
    for (uint32_t i = 0; i < stays->list.count; i++)
        SW_PUSH(arena, stores, (SwPair){stays->list.at[i].from, i});
    Writer *writer = SW_NEW(arena, Writer, 1);
    *writer = (Writer){.plan = plan,
                       .values = values,
                       .spans = plan.model->spans,
                       .allocation = sw_allocation_new(arena, fn),
                       .stores = sw_group(arena, &stores, fn->inst_count + 2),
                       .clobbers_until = SW_NEW(arena, uint32_t, fn->inst_count + 1),
                       .span = SW_NEW(arena, uint32_t, values->list.count),
                       .reg_of = no_regs(arena, values->list.count),
                       .on_entry = no_regs(arena, values->list.count),
                       .is_done = SW_NEW(arena, bool, fn->block_count),
                       .seated = sw_set_new(arena, values->list.count)};
    for (uint32_t at = 0; at < fn->inst_count; at++)
        writer->clobbers_until[at + 1] =
            writer->clobbers_until[at] + !!sw_inst_at(values, at)->clobbers;
    SwRegSet usable = usable_regs(plan);
    SwMover mover = {.arena = arena,
                     .allocation = writer->allocation,
                     .regs = plan.model->problem->regs,
                     .costly = ~usable,
                     .spare_slots = sw_slot(stays->slot_count)};
    writer->courier = (SwCourier){.values = values,
                                  .stays = stays,
                                  .reg_of = writer->reg_of,
                                  .usable = usable,
                                  .mover = mover};
    return writer;
}

SwAllocation *sw_build_witness(SwArena *arena, SwPlan plan) {
    const SwValues *values = plan.model->values;
    SwStays stays = sw_plan_stays(arena, plan);
    Writer *writer = new_writer(arena, plan, &stays);
    for (uint32_t i = 0; i < values->reached.count; i++)
        if (!write_block(writer, values->reached.at[i]))
            return NULL;
    for (uint32_t block = 0; block < values->fn->block_count; block++)
        if (!writer->is_done[block] && !write_block(writer, block))
            return NULL;
    for (uint32_t edge = 0; edge < values->fn->edge_count; edge++)
        write_edge(writer, edge);
    return writer->allocation;
}
