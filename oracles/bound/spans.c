#include "oracles/bound/spans.h"

static SwLists find_mentions(SwArena *arena, const SwValues *values) {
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

SwSpans sw_find_spans(SwArena *arena, const SwValues *values) {
    SwSpans spans = {.mentions = find_mentions(arena, values)};
    const SwLists *mentions = &spans.mentions;
    spans.count = mentions->start[values->list.count] + values->list.count;
    spans.makes = SW_NEW(arena, bool, mentions->start[values->list.count]);
    spans.is_live = SW_NEW(arena, bool, spans.count);
    for (uint32_t value = 0; value < values->list.count; value++) {
        for (uint32_t i = mentions->start[value]; i < mentions->start[value + 1]; i++) {
            spans.makes[i] = defines(values, sw_inst_at(values, mentions->items[i]), value);
            spans.is_live[i + value] = !spans.makes[i];
        }
        spans.is_live[sw_last_span(&spans, value)] = values->list.at[value].live_out;
    }
    return spans;
}

static bool has_mention(const SwSpans *spans, uint32_t value, bool makes) {
    for (uint32_t i = spans->mentions.start[value]; i < spans->mentions.start[value + 1]; i++)
        if (spans->makes[i] == makes)
            return true;
    return false;
}

bool sw_is_read(const SwSpans *spans, uint32_t value) { return has_mention(spans, value, false); }

bool sw_is_made(const SwSpans *spans, uint32_t value) { return has_mention(spans, value, true); }

const SwRead *sw_read_of(const SwDemand *demand, uint32_t value) {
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

static void add_read(SwDemand *demand, uint32_t value, SwReg reg, bool is_tied) {
    const SwRead *known = sw_read_of(demand, value);
    SwRead *read = &demand->reads[known ? known - demand->reads : demand->read_count++];
    if (!known)
        *read = (SwRead){.value = value};
    read->fixed |= sw_reg_bit(reg);
    read->tied += is_tied;
    read->anywhere |= reg == SW_NO_REG && !is_tied;
    demand->fixed_reads |= sw_reg_bit(reg);
}

void sw_find_demand(const SwValues *values, const SwInst *inst, bool with_elusive,
                    SwDemand *demand) {
    const SwFunction *fn = values->fn;
    demand->read_count = 0;
    demand->fixed_reads = demand->fixed_early = 0;
    demand->fixed_results = sw_fixed_regs(sw_defs(fn, inst), inst->def_count);
    demand->overwritten = demand->fixed_results | inst->clobbers;
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (sw_defs(fn, inst)[i].early)
            demand->fixed_early |= sw_reg_bit(sw_defs(fn, inst)[i].reg);
    for (uint32_t i = 0; i < inst->use_count; i++) {
        uint32_t value = values->of_operand[inst->first_operand + inst->def_count + i];
        if (value != SW_NONE && (with_elusive || !values->list.at[value].elusive))
            add_read(demand, value, sw_uses(fn, inst)[i].reg,
                     sw_tied_result(fn, inst, i) != SW_NONE);
    }
}
