/* A use that is fixed to a register needs an edit to write that register, unless the value can have
 * been there since its definition. If the instruction then overwrites the register, the edit serves
 * no other use. It is a move or a load, so each such use adds the lesser of their prices, and the
 * loads of that value's web cost as much less. */
#include "core/support/set.h"
#include "oracles/bound/spill/model.h"

#define ANY_REG (~(SwRegSet)0)

/* A web whose forced edits are fewer than one for so many uses might lose more than it gains. */
#define USES_PER_FORCED_EDIT 16

typedef struct {
    const SwModel *model;
    SwRegSet *lost;        /* by position: the registers that the instruction overwrites */
    SwRegSet *on_entry;    /* by value: the registers that it may be in with no edit */
    SwWide *forced, *uses; /* by value, weighted by frequency */
} Forcing;

static SwRegSet defined_in(const SwValues *values, const SwInst *inst, uint32_t value) {
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (values->of_operand[inst->first_operand + i] == value &&
            sw_defs(values->fn, inst)[i].reg != SW_NO_REG)
            return sw_reg_bit(sw_defs(values->fn, inst)[i].reg);
    return ANY_REG;
}

static SwRegSet surviving(const Forcing *forcing, SwRegSet regs, uint32_t from, uint32_t until) {
    for (uint32_t position = from; regs && position < until; position++)
        regs &= ~forcing->lost[position];
    return regs;
}

static uint32_t forced_at(const Forcing *forcing, uint32_t value, uint32_t position,
                          SwRegSet regs) {
    const SwValues *values = forcing->model->values;
    SwRegDemand demand;
    sw_find_demand(values, sw_inst_at(values, position), false, &demand);
    return sw_reg_count(sw_read_of(&demand, value)->fixed & forcing->lost[position] & ~regs);
}

/* Counts the value's forced edits, and returns the registers that it may leave its block in. */
static SwRegSet follow(const Forcing *forcing, uint32_t value) {
    const SwValues *values = forcing->model->values;
    const SwValueSegments *segments = forcing->model->segments;
    uint32_t number = values->list.at[value].block;
    uint64_t frequency = forcing->model->problem->frequencies.blocks[number];
    uint32_t position = values->fn->blocks[number].first_inst;
    SwRegSet regs = forcing->on_entry[value];
    forcing->forced[value] = forcing->uses[value] = 0;
    for (uint32_t i = segments->refs.start[value]; i < segments->refs.start[value + 1]; i++) {
        uint32_t next = segments->refs.items[i];
        regs = segments->is_def[i] ? defined_in(values, sw_inst_at(values, next), value)
                                   : surviving(forcing, regs, position, next);
        position = next + segments->is_def[i];
        if (segments->is_def[i])
            continue;
        forcing->forced[value] += (SwWide)frequency * forced_at(forcing, value, next, regs);
        forcing->uses[value] += frequency;
    }
    return surviving(forcing, regs, position, sw_block_end(&values->fn->blocks[number]));
}

/* A constant can be made in any register, and a value that is left out may be in any. */
static void propagate(const Forcing *forcing, SwArena *arena) {
    const SwValues *values = forcing->model->values;
    SwSet pending = sw_set_new(arena, values->list.count);
    for (uint32_t i = 0; i < values->links.count; i++)
        if (!sw_is_variable(values, values->links.at[i].from))
            forcing->on_entry[values->links.at[i].to] = ANY_REG;
    for (uint32_t value = values->list.count; value-- > 0;)
        sw_set_add(&pending, value);
    while (pending.count) {
        uint32_t value = pending.members[--pending.count];
        SwRegSet regs = sw_is_variable(values, value) ? follow(forcing, value) : 0;
        SwList links = sw_list(&values->links_out, value);
        for (uint32_t i = 0; i < links.count; i++) {
            uint32_t to = values->links.at[links.at[i]].to;
            if (regs & ~forcing->on_entry[to])
                sw_set_add(&pending, to);
            forcing->on_entry[to] |= regs;
        }
    }
}

SwWide sw_find_forced_edits(SwModel *model) {
    const SwValues *values = model->values;
    SW_SCRATCH(scratch, model->arena);
    uint32_t count = values->list.count;
    Forcing forcing = {model, SW_NEW(scratch, SwRegSet, values->fn->inst_count),
                       SW_NEW(scratch, SwRegSet, count), SW_NEW(scratch, SwWide, count),
                       SW_NEW(scratch, SwWide, count)};
    for (uint32_t position = 0; position < values->fn->inst_count; position++)
        forcing.lost[position] =
            sw_overwritten(values->fn, sw_inst_at(values, position)) | ~model->problem->regs;
    propagate(&forcing, scratch);
    const uint32_t *webs = sw_find_value_webs(scratch, values);
    for (uint32_t value = 0; value < count; value++) {
        uint32_t root = webs[value];
        forcing.forced[root] += root == value ? 0 : forcing.forced[value];
        forcing.uses[root] += root == value ? 0 : forcing.uses[value];
    }
    SwWide edits = 0;
    for (uint32_t value = 0; value < count; value++) {
        uint32_t root = webs[value];
        model->has_forced_edits[value] =
            forcing.forced[root] * USES_PER_FORCED_EDIT > forcing.uses[root];
        edits += root == value && model->has_forced_edits[value] ? forcing.forced[root] : 0;
    }
    return edits;
}
