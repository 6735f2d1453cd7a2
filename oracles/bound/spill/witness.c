/* Follows the solution through each block, matching values to registers afresh at each instruction.
 * A parallel copy on each edge then reconciles the blocks. */
#include "oracles/bound/spill/witness.h"

#include "core/support/set.h"
#include "oracles/bound/parallel_copy.h"

#include <string.h>

/* More than the registers and one instruction's operands together. */
#define MAX_REQUESTS (2 * SW_REGS + 2 * SW_MAX_OPERANDS)

/* The requests at one program point. */
typedef struct {
    SwRegRequest requests[MAX_REQUESTS];
    uint32_t value[MAX_REQUESTS]; /* to be copied into the register, or SW_NONE */
    uint32_t count;
    uint32_t through_count;                   /* the first requests: values that live through */
    uint32_t of_operand[2 * SW_MAX_OPERANDS]; /* its request, or SW_NONE */
} Assignment;

typedef struct {
    SwSolution solution;
    const SwValues *values;
    const SwValueSegments *segments;
    SwAllocation *allocation;
    SwSlotIntervals intervals;
    SwParallelCopy copy;
    SwLists stores;     /* intervals, by the gap that they start in */
    const SwReg *homes; /* by segment */
    SwRegSet occupied;  /* by values that the next instruction, or a later one, needs there */
    uint32_t *seg;      /* by value: the current one */
    SwReg *reg_of;      /* by value: where it is; once its block is done, where it leaves */
    SwReg *on_entry;    /* by value */
    SwSet in_regs;      /* the values of this block that are in a register */
    SwRegDemand demand;
    Assignment assignment;
} WitnessWriter;

static SwRegSet usable_for(const WitnessWriter *writer, uint32_t value) {
    return writer->copy.usable & sw_class_regs(writer->values->list.at[value].cls);
}

/* ---- Register preferences ---- */

/* A value goes home as soon as nothing that is still needed is there. */
static SwRegRequest request_for(const WitnessWriter *writer, uint32_t value, SwRegSet forbidden) {
    SwReg home = writer->homes[writer->seg[value]];
    SwReg now = writer->reg_of[value];
    SwRegSet allowed = usable_for(writer, value) & ~forbidden;
    bool goes_home = sw_has_reg(allowed, home) &&
                     (!sw_has_reg(allowed, now) || !sw_has_reg(writer->occupied, home));
    return (SwRegRequest){.allowed = allowed,
                          .preferred = sw_reg_bit(home) | sw_reg_bit(now),
                          .fallback = ~writer->occupied,
                          .reg = goes_home ? home : now};
}

static SwRegSet outside_class(const WitnessWriter *writer, const SwInst *inst, uint32_t operand) {
    return ~sw_allowed_regs(writer->values->fn, &sw_defs(writer->values->fn, inst)[operand]);
}

static uint32_t add_request(Assignment *assignment, SwRegRequest request, uint32_t value) {
    assignment->requests[assignment->count] = request;
    assignment->value[assignment->count] = value;
    return assignment->count++;
}

/* ---- One instruction ---- */

/* A value that is fixed to a register that survives may live through in that register. */
static void request_through(WitnessWriter *writer, uint32_t value) {
    const SwRegDemand *demand = &writer->demand;
    if (!sw_is_taken(writer->solution, writer->seg[value]))
        return;
    const SwRead *read = sw_read_of(demand, value);
    SwRegSet surviving = read ? read->fixed & ~demand->overwritten & writer->copy.usable : 0;
    SwRegSet forbidden = surviving ? ~surviving : demand->overwritten | demand->fixed_reads;
    add_request(&writer->assignment, request_for(writer, value, forbidden), value);
}

static void request_live_through(WitnessWriter *writer) {
    const SwRegDemand *demand = &writer->demand;
    writer->assignment.count = 0;
    for (uint32_t i = 0; i < demand->read_count; i++) {
        writer->seg[demand->reads[i].value]++;
        sw_set_add(&writer->in_regs, demand->reads[i].value);
    }
    writer->occupied = 0;
    for (uint32_t i = 0; i < writer->in_regs.count; i++) {
        uint32_t value = writer->in_regs.members[i];
        if (sw_read_of(demand, value) || sw_is_taken(writer->solution, writer->seg[value]))
            writer->occupied |= sw_reg_bit(writer->reg_of[value]);
    }
    for (uint32_t i = 0; i < writer->in_regs.count; i++)
        request_through(writer, writer->in_regs.members[i]);
    writer->assignment.through_count = writer->assignment.count;
}

static uint32_t request_holding(const Assignment *assignment, uint32_t value) {
    for (uint32_t i = 0; i < assignment->count; i++)
        if (assignment->value[i] == value)
            return i;
    return SW_NONE;
}

/* The undefined ones too, which take no capacity but must still keep clear of early results. */
static SwRegSet fixed_sources(const WitnessWriter *writer, const SwInst *inst) {
    return sw_checker_fixed_regs(sw_uses(writer->values->fn, inst), inst->use_count);
}

/* A tied source that must be copied or loaded anyway goes to its result's home. */
static SwRegRequest request_source(const WitnessWriter *writer, const SwInst *inst, uint32_t source,
                                   SwRegSet forbidden) {
    const uint32_t *operands = writer->values->of_operand + inst->first_operand;
    uint32_t value = operands[inst->def_count + source];
    uint32_t result = sw_tied_result(writer->values->fn, inst, source);
    SwRegRequest request = request_for(writer, value, forbidden);
    request.reg = writer->reg_of[value];
    if (result != SW_NONE)
        request.preferred = sw_reg_bit(writer->homes[writer->seg[operands[result]]]);
    return request;
}

/* A source that is neither fixed nor tied shares any register that has its value already. */
static void request_sources(WitnessWriter *writer, const SwInst *inst, bool tied) {
    const SwRegDemand *demand = &writer->demand;
    Assignment *assignment = &writer->assignment;
    for (uint32_t i = 0; i < inst->use_count; i++) {
        uint32_t operand = inst->def_count + i;
        uint32_t value = writer->values->of_operand[inst->first_operand + operand];
        uint32_t result = sw_tied_result(writer->values->fn, inst, i);
        if (value == SW_NONE || sw_uses(writer->values->fn, inst)[i].reg != SW_NO_REG ||
            tied != (result != SW_NONE))
            continue;
        uint32_t request = tied ? SW_NONE : request_holding(assignment, value);
        SwRegSet narrow = outside_class(writer, inst, operand);
        SwRegSet forbidden = demand->fixed_reads | narrow |
                             (tied ? demand->fixed_results | outside_class(writer, inst, result)
                                   : demand->fixed_early);
        if (request != SW_NONE && !(assignment->requests[request].allowed & ~narrow))
            request = SW_NONE;
        if (request != SW_NONE)
            assignment->requests[request].allowed &= ~narrow;
        else if (tied || !(sw_read_of(demand, value)->fixed & writer->copy.usable & ~narrow))
            request = add_request(assignment, request_source(writer, inst, i, forbidden), value);
        assignment->of_operand[operand] = request;
        if (tied)
            assignment->of_operand[result] = request;
    }
}

static void request_early_results(WitnessWriter *writer, const SwInst *inst) {
    const SwOperand *defs = sw_defs(writer->values->fn, inst);
    SwRegSet forbidden = fixed_sources(writer, inst) | writer->demand.fixed_results;
    for (uint32_t i = 0; i < inst->def_count; i++) {
        uint32_t value = writer->values->of_operand[inst->first_operand + i];
        if (defs[i].early && defs[i].reg == SW_NO_REG)
            writer->assignment.of_operand[i] = add_request(
                &writer->assignment,
                request_for(writer, value, forbidden | outside_class(writer, inst, i)), SW_NONE);
    }
}

/* Returns the registers of the early results, or sets `*fits` to false. */
static SwRegSet assign_results(const WitnessWriter *writer, const SwInst *inst, bool *fits) {
    const Assignment *assignment = &writer->assignment;
    const SwOperand *defs = sw_defs(writer->values->fn, inst);
    SwReg *regs = writer->allocation->regs + inst->first_operand;
    SwRegSet busy = 0;
    SwRegSet early = 0;
    for (uint32_t i = 0; i < assignment->through_count; i++)
        busy |= sw_reg_bit(assignment->requests[i].reg);
    for (uint32_t i = 0; i < inst->def_count; i++) {
        uint32_t request = assignment->of_operand[i];
        regs[i] = request == SW_NONE ? defs[i].reg : assignment->requests[request].reg;
        busy |= sw_reg_bit(regs[i]);
        early |= defs[i].early ? sw_reg_bit(regs[i]) : 0;
    }
    for (uint32_t i = 0; i < inst->def_count; i++) {
        if (regs[i] != SW_NO_REG)
            continue;
        uint32_t value = writer->values->of_operand[inst->first_operand + i];
        SwRegRequest request = request_for(writer, value, busy | outside_class(writer, inst, i));
        *fits &= sw_match_regs(&request, 1);
        busy |= sw_reg_bit(regs[i] = request.reg);
    }
    return early;
}

/* An undefined source may be read from any register but an early result's. */
static SwReg source_reg(const WitnessWriter *writer, const SwInst *inst, uint32_t source,
                        SwRegSet early) {
    const SwFunction *fn = writer->values->fn;
    const SwOperand *use = &sw_uses(fn, inst)[source];
    uint32_t value = writer->values->of_operand[inst->first_operand + inst->def_count + source];
    uint32_t request = writer->assignment.of_operand[inst->def_count + source];
    uint32_t result = sw_tied_result(fn, inst, source);
    if (use->reg != SW_NO_REG)
        return use->reg;
    if (request != SW_NONE)
        return writer->assignment.requests[request].reg;
    if (result != SW_NONE)
        return writer->allocation->regs[inst->first_operand + result];
    if (value != SW_NONE)
        return sw_first_reg(sw_read_of(&writer->demand, value)->fixed & writer->copy.usable &
                            sw_allowed_regs(fn, use));
    return sw_first_reg(writer->solution.model->problem->regs & ~early & sw_allowed_regs(fn, use));
}

static bool assign_operands(WitnessWriter *writer, const SwInst *inst) {
    Assignment *assignment = &writer->assignment;
    memset(assignment->of_operand, 0xFF, sizeof assignment->of_operand);
    request_sources(writer, inst, true);
    request_sources(writer, inst, false);
    request_early_results(writer, inst);
    bool fits = sw_match_regs(assignment->requests, assignment->count);
    SwRegSet early = fits ? assign_results(writer, inst, &fits) : 0;
    for (uint32_t i = 0; fits && i < inst->use_count; i++) {
        SwReg reg = source_reg(writer, inst, i, early);
        writer->allocation->regs[inst->first_operand + inst->def_count + i] = reg;
        fits =
            reg != SW_NO_REG && !sw_has_reg(outside_class(writer, inst, inst->def_count + i), reg);
    }
    return fits;
}

static void fill_gap(WitnessWriter *writer, uint32_t position) {
    const Assignment *assignment = &writer->assignment;
    SwRegSet filled = 0;
    for (uint32_t i = 0; i < assignment->count; i++) {
        if (assignment->value[i] != SW_NONE)
            sw_add_destination(&writer->copy, assignment->value[i], assignment->requests[i].reg);
        filled |= sw_reg_bit(assignment->requests[i].reg);
    }
    for (uint32_t i = 0; i < writer->demand.read_count; i++)
        for (SwRegSet rest = writer->demand.reads[i].fixed & ~filled; rest;)
            sw_add_destination(&writer->copy, writer->demand.reads[i].value, sw_take_reg(&rest));
    SwList stores = sw_list(&writer->stores, position + 1);
    for (uint32_t i = 0; i < stores.count; i++) {
        SwSlotInterval interval = writer->intervals.list.at[stores.at[i]];
        sw_add_destination(&writer->copy, interval.value, interval.slot);
    }
    sw_emit_parallel_copy(&writer->copy, sw_before(writer->values->order[position]), 0);
}

static void put(WitnessWriter *writer, uint32_t value, SwReg reg) {
    writer->reg_of[value] = reg;
    sw_set_add(&writer->in_regs, value);
}

/* Copies are always deleted, since their two ends are one value. A constant's definition is kept if
 * the solution holds or stores the result. */
static bool is_deleted(const WitnessWriter *writer, const SwInst *inst, uint32_t position) {
    if (!inst->def_count)
        return false;
    uint32_t value = writer->values->of_operand[inst->first_operand];
    if (value == SW_NONE || !sw_is_constant(writer->solution.model, value))
        return value == SW_NONE;
    SwList stores = sw_list(&writer->stores, position + 2);
    for (uint32_t i = 0; i < stores.count; i++) {
        bool is_stored = writer->intervals.list.at[stores.at[i]].value == value;
        if (is_stored && writer->solution.model->may_be_stored[value])
            return false;
    }
    return !sw_is_taken(writer->solution, writer->seg[value]);
}

static bool write_inst(WitnessWriter *writer, uint32_t position) {
    const SwInst *inst = sw_inst_at(writer->values, position);
    const uint32_t *results = writer->values->of_operand + inst->first_operand;
    Assignment *assignment = &writer->assignment;
    sw_find_demand(writer->values, inst, true, &writer->demand);
    request_live_through(writer);
    for (uint32_t i = 0; i < inst->def_count && results[i] != SW_NONE; i++)
        writer->seg[results[i]]++;
    bool deleted = is_deleted(writer, inst, position);
    writer->allocation->deleted[writer->values->order[position]] = deleted;
    if (deleted ? !sw_match_regs(assignment->requests, assignment->count)
                : !assign_operands(writer, inst))
        return false;
    fill_gap(writer, position);
    while (writer->in_regs.count)
        writer->reg_of[writer->in_regs.members[--writer->in_regs.count]] = SW_NO_REG;
    for (uint32_t i = 0; i < assignment->through_count; i++)
        put(writer, assignment->value[i], assignment->requests[i].reg);
    for (uint32_t i = 0; !deleted && i < inst->def_count; i++)
        put(writer, results[i], writer->allocation->regs[inst->first_operand + i]);
    return true;
}

/* ---- Blocks and edges ---- */

/* A value with no home stays where the most frequent edge from a finished block brings it. */
static SwRegRequest request_on_entry(const WitnessWriter *writer, uint32_t value) {
    const uint64_t *frequencies = writer->solution.model->problem->frequencies.edges;
    SwList links = sw_list(&writer->values->links_in, value);
    SwRegRequest request = {.allowed = usable_for(writer, value),
                            .reg = writer->homes[writer->seg[value]]};
    uint64_t most = 0;
    for (uint32_t i = 0; i < links.count; i++) {
        SwLink link = writer->values->links.at[links.at[i]];
        if (link.from != SW_NONE && writer->reg_of[link.from] != SW_NO_REG &&
            frequencies[link.edge] >= most) {
            most = frequencies[link.edge];
            request.preferred = sw_reg_bit(writer->reg_of[link.from]);
        }
    }
    return request;
}

static bool write_block(WitnessWriter *writer, uint32_t number) {
    const SwValues *values = writer->values;
    const SwBlock *block = &values->fn->blocks[number];
    Assignment *assignment = &writer->assignment;
    assignment->count = writer->in_regs.count = 0;
    for (uint32_t value = values->first[number]; value < values->first[number + 1]; value++) {
        writer->seg[value] = sw_first_seg(writer->segments, value);
        if (sw_is_taken(writer->solution, writer->seg[value]))
            add_request(assignment, request_on_entry(writer, value), value);
    }
    bool fits = sw_match_regs(assignment->requests, assignment->count);
    for (uint32_t i = 0; i < assignment->count; i++)
        put(writer, assignment->value[i],
            writer->on_entry[assignment->value[i]] = assignment->requests[i].reg);
    for (uint32_t position = block->first_inst; fits && position < sw_block_end(block); position++)
        fits = write_inst(writer, position);
    return fits;
}

static bool leaves_in(const SwSlotIntervals *intervals, uint32_t value, SwLoc slot) {
    for (uint32_t i = intervals->first[value]; i < intervals->first[value + 1]; i++)
        if (intervals->list.at[i].slot == slot && intervals->list.at[i].until == SW_NONE)
            return true;
    return false;
}

static void write_edge(WitnessWriter *writer, uint32_t edge) {
    const SwValues *values = writer->values;
    const SwSlotIntervals *intervals = &writer->intervals;
    for (uint32_t number = values->first_link[edge]; number < values->first_link[edge + 1];
         number++) {
        SwLink link = values->links.at[number];
        if (link.from == SW_NONE)
            continue;
        if (writer->on_entry[link.to] != SW_NO_REG)
            sw_add_destination(&writer->copy, link.from, writer->on_entry[link.to]);
        for (uint32_t i = intervals->first[link.to]; i < intervals->first[link.to + 1]; i++)
            if (!intervals->list.at[i].from &&
                !leaves_in(intervals, link.from, intervals->list.at[i].slot))
                sw_add_destination(&writer->copy, link.from, intervals->list.at[i].slot);
    }
    if (writer->solution.model->liberties)
        sw_emit_with_repeats(&writer->copy, writer->solution, edge);
    else
        sw_emit_parallel_copy(&writer->copy, sw_on_edge(values->fn, edge), 0);
}

static SwRegSet usable_regs(SwSolution solution) {
    SwRegSet regs = solution.model->problem->regs & ~solution.model->optional;
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        SwRegSet rest = solution.model->optional & sw_class_regs(cls);
        for (uint32_t i = sw_value_of(solution.columns, solution.model->extra_saves[cls]); i > 0;
             i--)
            regs |= sw_reg_bit(sw_take_reg(&rest));
    }
    return regs;
}

static SwReg *no_regs(SwArena *arena, uint32_t count) {
    return memset(SW_NEW(arena, SwReg, count), SW_NO_REG, count);
}

static SwLoc *first_slots(SwArena *arena, const SwSlotIntervals *intervals, uint32_t values) {
    SwLoc *slots = SW_NEW(arena, SwLoc, values);
    for (uint32_t i = intervals->list.count; i-- > 0;)
        slots[intervals->list.at[i].value] = intervals->list.at[i].slot;
    return slots;
}

static WitnessWriter *new_writer(SwArena *arena, SwSolution solution,
                                 const SwSlotIntervals *intervals) {
    const SwValues *values = solution.model->values;
    const SwFunction *fn = values->fn;
    SwPairs stores = {0};
    for (uint32_t i = 0; i < intervals->list.count; i++)
        SW_PUSH(arena, stores, (SwPair){intervals->list.at[i].from, i});
    SwRegSet usable = usable_regs(solution);
    WitnessWriter *writer = SW_NEW(arena, WitnessWriter, 1);
    *writer = (WitnessWriter){.solution = solution,
                              .values = values,
                              .segments = solution.model->segments,
                              .allocation = sw_allocation_new(arena, fn),
                              .stores = sw_group(arena, &stores, fn->inst_count + 2),
                              .intervals = *intervals,
                              .homes = sw_choose_homes(arena, solution, usable),
                              .seg = SW_NEW(arena, uint32_t, values->list.count),
                              .reg_of = no_regs(arena, values->list.count),
                              .on_entry = no_regs(arena, values->list.count),
                              .in_regs = sw_set_new(arena, values->list.count)};
    SwMover mover = {.arena = arena,
                     .allocation = writer->allocation,
                     .regs = solution.model->problem->regs,
                     .costly = ~usable,
                     .spare_slots = sw_slot(intervals->slot_count)};
    writer->copy = (SwParallelCopy){.values = values,
                                    .slot_of = first_slots(arena, intervals, values->list.count),
                                    .reg_of = writer->reg_of,
                                    .usable = usable,
                                    .mover = mover};
    return writer;
}

SwAllocation *sw_build_witness(SwArena *arena, SwSolution solution) {
    const SwValues *values = solution.model->values;
    SwSlotIntervals intervals = sw_slot_intervals(arena, solution);
    WitnessWriter *writer = new_writer(arena, solution, &intervals);
    for (uint32_t i = 0; i < values->reached.count; i++)
        if (!write_block(writer, values->reached.at[i]))
            return NULL;
    for (uint32_t block = 1; block < values->fn->block_count; block++)
        if (!sw_list(&values->in_edges, block).count && !write_block(writer, block))
            return NULL;
    for (uint32_t edge = 0; edge < values->fn->edge_count; edge++)
        write_edge(writer, edge);
    return writer->allocation;
}
