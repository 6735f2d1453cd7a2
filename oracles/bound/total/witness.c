/* Writes out the allocation that a solution of the total model and its locations describe. */
#include "core/support/set.h"
#include "oracles/bound/parallel_copy.h"
#include "oracles/bound/total/locations.h"

typedef struct {
    const SwTotalModel *model;
    const SwFunction *fn;
    SwLocations locations;
    SwAllocation *allocation;
    SwParallelCopy copy;
    SwReg *reg_of;  /* by value */
    SwLoc *slot_of; /* by value */
} TotalWriter;

static SwRegSet regs_of(const TotalWriter *writer, uint32_t node) {
    SwList places = node == SW_NONE ? (SwList){0} : sw_list(&writer->locations.of_node, node);
    SwRegSet regs = 0;
    for (uint32_t i = 0; i < places.count; i++)
        regs |= sw_is_slot(places.at[i]) ? 0 : sw_reg_bit((SwReg)places.at[i]);
    return regs;
}

static bool is_in(const TotalWriter *writer, uint32_t node, SwLoc location) {
    SwList places = sw_list(&writer->locations.of_node, node);
    for (uint32_t i = 0; i < places.count; i++)
        if (places.at[i] == location)
            return true;
    return false;
}

/* ---- Edits ---- */

/* Returns the registers that stay as they are. */
static SwRegSet list_writes(TotalWriter *writer, SwPassage passage) {
    SwRegSet kept = 0;
    for (uint32_t number = passage.first; number < passage.first + passage.count; number++) {
        SwArc arc = writer->model->arcs.at[number];
        SwList places = sw_list(&writer->locations.of_node, arc.to);
        kept |= regs_of(writer, arc.from) & regs_of(writer, arc.to);
        for (uint32_t i = 0; i < places.count; i++)
            if (!is_in(writer, arc.from, places.at[i]))
                sw_add_destination(&writer->copy, writer->model->nodes.at[arc.from].value,
                                   places.at[i]);
    }
    return kept;
}

static SwRegSet written_regs(const TotalWriter *writer) {
    SwRegSet regs = 0;
    for (uint32_t i = 0; i < writer->copy.pending.count; i++) {
        SwLoc to = writer->copy.pending.at[i].item;
        regs |= sw_is_slot(to) ? 0 : sw_reg_bit((SwReg)to);
    }
    return regs;
}

static bool is_stored(const TotalWriter *writer, uint32_t value) {
    for (uint32_t i = 0; i < writer->copy.pending.count; i++)
        if (writer->copy.pending.at[i].key == value && sw_is_slot(writer->copy.pending.at[i].item))
            return true;
    return false;
}

/* A source that nothing overwrites is in no cycle. Nor is a rematerialisation. */
static void choose_source(const TotalWriter *writer, uint32_t node, SwRegSet written) {
    const SwTotalModel *model = writer->model;
    uint32_t value = model->nodes.at[node].value;
    SwRegSet regs = regs_of(writer, node);
    SwList places = sw_list(&writer->locations.of_node, node);
    bool is_remade =
        sw_is_constant_node(model, node) && !is_stored(writer, value) && writer->copy.remats_freely;
    writer->reg_of[value] =
        is_remade ? SW_NO_REG : sw_first_reg(regs & ~written ? regs & ~written : regs);
    for (uint32_t i = 0; i < places.count; i++)
        if (sw_is_slot(places.at[i]))
            writer->slot_of[value] = places.at[i];
}

static SwRegSet source_regs(const TotalWriter *writer) {
    SwRegSet regs = 0;
    for (uint32_t i = 0; i < writer->copy.pending.count; i++)
        regs |= sw_reg_bit(writer->reg_of[writer->copy.pending.at[i].key]);
    return regs;
}

/* A value that must also go to an idle register goes there first, and is read from there. That
 * breaks a cycle with no extra move. Returns the registers that were filled. */
static SwRegSet step_aside(TotalWriter *writer, SwPoint point) {
    SwPairs *pending = &writer->copy.pending;
    SwRegSet filled = 0;
    for (uint32_t i = pending->count; i-- > 0;) {
        SwPair write = pending->at[i];
        SwReg *source = &writer->reg_of[write.key];
        if (sw_is_slot(write.item) || !sw_has_reg(written_regs(writer), *source) ||
            !sw_has_reg(writer->copy.usable & ~source_regs(writer), (SwReg)write.item))
            continue;
        sw_allocation_add(writer->copy.mover.arena, writer->allocation,
                          (SwEdit){point, SW_EDIT_MOVE, write.item, *source});
        filled |= sw_reg_bit(*source = (SwReg)write.item);
        pending->at[i] = pending->at[--pending->count];
        i = pending->count;
    }
    return filled;
}

static void write_edits(TotalWriter *writer, SwPassage passage) {
    SwRegSet kept = list_writes(writer, passage);
    SwRegSet written = written_regs(writer);
    for (uint32_t i = passage.first; i < passage.first + passage.count; i++)
        choose_source(writer, writer->model->arcs.at[i].from, written);
    kept |= step_aside(writer, passage.point);
    sw_emit_parallel_copy(&writer->copy, passage.point, kept);
}

/* ---- Instructions ---- */

/* The definition is kept if it fills a register. Fails if the solution counts on a location that
 * has held the constant since before the block, which the checker would not follow. */
static bool write_constant(const TotalWriter *writer, const SwInst *inst, const SwArc *arc) {
    const SwTotalModel *model = writer->model;
    SwRegSet filled = regs_of(writer, arc->to) & ~regs_of(writer, arc->from);
    writer->allocation->regs[inst->first_operand] = sw_first_reg(filled);
    writer->allocation->deleted[inst - writer->fn->insts] = !filled;
    return arc->from == SW_NONE ||
           !model->values->list.at[model->nodes.at[arc->to].value].live_in ||
           sw_list(&writer->locations.of_node, arc->to).count == sw_reg_count(filled);
}

/* An undefined source may be read from any register but an early result's. */
static SwReg source_reg(const TotalWriter *writer, const SwInst *inst, uint32_t source) {
    const SwReg *regs = writer->allocation->regs + inst->first_operand;
    const SwOperand *use = &sw_uses(writer->fn, inst)[source];
    uint32_t node = writer->model->node_of[inst->first_operand + inst->def_count + source];
    uint32_t result = sw_tied_result(writer->fn, inst, source);
    if (use->reg != SW_NO_REG || result != SW_NONE)
        return result == SW_NONE ? use->reg : regs[result];
    SwRegSet allowed = sw_allowed_regs(writer->fn, use) & writer->model->problem->regs;
    for (uint32_t i = 0; i < inst->def_count; i++)
        allowed &= sw_defs(writer->fn, inst)[i].early ? ~sw_reg_bit(regs[i]) : allowed;
    return sw_first_reg(node == SW_NONE ? allowed : allowed & regs_of(writer, node));
}

/* Leaves a constant's definition deleted. */
static bool write_operands(const TotalWriter *writer, uint32_t at) {
    const SwInst *inst = &writer->fn->insts[at];
    const uint32_t *nodes = writer->model->node_of + inst->first_operand;
    SwReg *regs = writer->allocation->regs + inst->first_operand;
    bool fits = true;
    writer->allocation->deleted[at] = inst->def_count && nodes[0] == SW_NONE;
    if (writer->allocation->deleted[at])
        return true;
    for (uint32_t i = 0; i < inst->def_count; i++)
        regs[i] = sw_first_reg(regs_of(writer, nodes[i]));
    for (uint32_t i = 0; i < inst->use_count; i++)
        fits &= (regs[inst->def_count + i] = source_reg(writer, inst, i)) != SW_NO_REG;
    return fits;
}

static bool write_passage(TotalWriter *writer, SwPassage passage) {
    if (!passage.count)
        return true;
    const SwArc *arc = &writer->model->arcs.at[passage.first];
    if (!passage.is_inst)
        write_edits(writer, passage);
    return !passage.is_inst || !arc->writes ||
           write_constant(writer, &writer->fn->insts[passage.point], arc);
}

SwAllocation *sw_build_total_witness(SwArena *arena, const SwTotalModel *model,
                                     const uint32_t *solution) {
    const SwValues *values = model->values;
    SwWeights weights = model->problem->weights;
    TotalWriter writer = {.model = model,
                          .fn = values->fn,
                          .allocation = sw_allocation_new(arena, values->fn),
                          .reg_of = SW_NEW(arena, SwReg, values->list.count),
                          .slot_of = SW_NEW(arena, SwLoc, values->list.count)};
    if (!sw_choose_locations(arena, model, solution, &writer.locations))
        return NULL;
    writer.copy = (SwParallelCopy){values,
                                   writer.reg_of,
                                   writer.slot_of,
                                   writer.locations.usable,
                                   (uint64_t)weights.remat * model->spill_factor <= weights.move,
                                   .mover = {.arena = arena,
                                             .allocation = writer.allocation,
                                             .regs = model->problem->regs,
                                             .costly = ~writer.locations.usable,
                                             .spare_slots = sw_slot(writer.locations.slot_count)}};
    bool fits = true;
    for (uint32_t at = 0; fits && at < values->fn->inst_count; at++)
        fits = write_operands(&writer, at);
    for (uint32_t i = 0; fits && i < model->passages.count; i++)
        fits = write_passage(&writer, model->passages.at[i]);
    return fits ? writer.allocation : NULL;
}
