#include "oracles/bound/values/segments.h"

#include "core/ir/details.h"

static SwLists find_refs(SwArena *arena, const SwValues *values) {
    uint32_t *latest = sw_new_ids(arena, values->list.count);
    SwPairs pairs = {0};
    for (uint32_t position = 0; position < values->fn->inst_count; position++) {
        const SwInst *inst = sw_inst_at(values, position);
        for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++) {
            uint32_t value = values->of_operand[inst->first_operand + i];
            if (value == SW_NONE || latest[value] == position)
                continue;
            latest[value] = position;
            SW_PUSH(arena, pairs, (SwPair){value, position});
        }
    }
    return sw_group(arena, &pairs, values->list.count);
}

static bool defines(const SwValues *values, const SwInst *inst, uint32_t value) {
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (values->of_operand[inst->first_operand + i] == value)
            return true;
    return false;
}

SwValueSegments sw_find_segments(SwArena *arena, const SwValues *values) {
    SwValueSegments segments = {.refs = find_refs(arena, values)};
    const SwLists *refs = &segments.refs;
    segments.count = refs->start[values->list.count] + values->list.count;
    segments.is_def = SW_NEW(arena, bool, refs->start[values->list.count]);
    segments.is_live = SW_NEW(arena, bool, segments.count);
    for (uint32_t value = 0; value < values->list.count; value++) {
        for (uint32_t i = refs->start[value]; i < refs->start[value + 1]; i++) {
            segments.is_def[i] = defines(values, sw_inst_at(values, refs->items[i]), value);
            segments.is_live[i + value] = !segments.is_def[i];
        }
        segments.is_live[sw_last_seg(&segments, value)] = values->list.at[value].live_out;
    }
    return segments;
}

static bool has_ref(const SwValueSegments *segments, uint32_t value, bool is_def) {
    for (uint32_t i = segments->refs.start[value]; i < segments->refs.start[value + 1]; i++)
        if (segments->is_def[i] == is_def)
            return true;
    return false;
}

bool sw_is_used(const SwValueSegments *segments, uint32_t value) {
    return has_ref(segments, value, false);
}

bool sw_is_defined(const SwValueSegments *segments, uint32_t value) {
    return has_ref(segments, value, true);
}

const SwRead *sw_read_of(const SwRegDemand *demand, uint32_t value) {
    for (uint32_t i = 0; i < demand->read_count; i++)
        if (demand->reads[i].value == value)
            return &demand->reads[i];
    return NULL;
}

uint32_t sw_tied_result(const SwFunction *fn, const SwInst *inst, uint32_t source) {
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (sw_defs(fn, inst)[i].tied == source + 1)
            return i;
    return SW_NONE;
}

SwRegSet sw_allowed_regs(const SwFunction *fn, const SwOperand *operand) {
    const SwRegClass *narrow = sw_constraint(fn, operand)->narrow;
    return narrow ? sw_regs_of_class(narrow) : sw_class_regs(sw_operand_class(fn, operand));
}

SwRegSet sw_forced_saves(const SwValues *values) {
    const SwFunction *fn = values->fn;
    const SwTarget *target = fn->program->target;
    SwRegSet written = fn->moves_sp ? sw_reg_bit(target->frame_pointer) & target->callee_saved : 0;
    for (uint32_t at = 0; at < fn->inst_count; at++) {
        SwRegDemand demand;
        sw_find_demand(values, &fn->insts[at], true, &demand);
        written |= demand.overwritten | demand.fixed_reads;
    }
    return written & sw_checker_convention(fn).preserved;
}

static void add_read(const SwValues *values, const SwInst *inst, uint32_t source,
                     SwRegDemand *demand) {
    uint32_t operand = inst->first_operand + inst->def_count + source;
    SwReg reg = values->fn->operands[operand].reg;
    bool is_tied = sw_tied_result(values->fn, inst, source) != SW_NONE;
    const SwRead *known = sw_read_of(demand, values->of_operand[operand]);
    SwRead *read = &demand->reads[known ? known - demand->reads : demand->read_count++];
    if (!known)
        *read = (SwRead){.value = values->of_operand[operand]};
    read->fixed |= sw_reg_bit(reg);
    read->tied += is_tied && !values->is_cramped[operand];
    read->anywhere |= reg == SW_NO_REG && !is_tied && !values->is_cramped[operand];
    demand->fixed_reads |= sw_reg_bit(reg);
}

void sw_find_demand(const SwValues *values, const SwInst *inst, bool with_maybe_undef,
                    SwRegDemand *demand) {
    const SwFunction *fn = values->fn;
    demand->read_count = 0;
    demand->fixed_reads = demand->fixed_early = 0;
    demand->fixed_results = sw_checker_fixed_regs(sw_defs(fn, inst), inst->def_count);
    demand->overwritten = demand->fixed_results | inst->clobbers;
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (sw_defs(fn, inst)[i].early)
            demand->fixed_early |= sw_reg_bit(sw_defs(fn, inst)[i].reg);
    for (uint32_t i = 0; i < inst->use_count; i++) {
        uint32_t value = values->of_operand[inst->first_operand + inst->def_count + i];
        if (sw_is_known(values, value, with_maybe_undef))
            add_read(values, inst, i, demand);
    }
}
