/* Counts the registers that each instruction leaves for the values that pass it.
 *
 * A register outside the allocator's set holds a fixed operand at no charge, and nothing else: the
 * checker clears it at every instruction. */
#include "core/support/error.h"
#include "core/support/set.h"
#include "core/target/target.h"
#include "oracles/bound/model.h"

/* How many of the latest crowds a new one is compared with. */
#define WINDOW 6

typedef struct {
    SwModel *model;
    SwClass cls;
    SwRegSet regs;     /* of the class, without the optional ones */
    uint32_t *span;    /* by value: the current one */
    SwSet passing;     /* the values whose current span is live */
    SwSet crowd;       /* the choices of the crowd being gathered */
    uint32_t first;    /* of the block's crowds */
    int32_t shortfall; /* the most that an instruction needs beyond `regs` */
    SwDemand demand;
} Walk;

static SwRegSet written_regs(const SwValues *values, const SwInst *inst) {
    SwDemand demand;
    sw_find_demand(values, inst, true, &demand);
    return demand.overwritten | demand.fixed_reads;
}

static void find_saves(SwModel *model) {
    const SwFunction *fn = model->values->fn;
    const SwTarget *target = fn->program->target;
    SwRegSet written = fn->moves_sp ? sw_reg_bit(target->frame_pointer) & target->callee_saved : 0;
    for (uint32_t at = 0; at < fn->inst_count; at++)
        written |= written_regs(model->values, &fn->insts[at]);
    model->saved = written & sw_target_preserved(target);
    model->optional = model->problem->regs & sw_target_preserved(target) & ~written;
}

/* One crowd implies another if it would leave room enough with all the other's members added. */
static bool compare_with_latest(const Walk *walk, int32_t room) {
    SwModel *model = walk->model;
    uint32_t compared = 0;
    for (uint32_t i = model->crowds.count; i-- > walk->first && compared < WINDOW;) {
        SwCrowd *old = &model->crowds.at[i];
        if (old->is_implied)
            continue;
        compared++;
        int64_t common = 0;
        for (uint32_t j = old->first; j < old->first + old->count; j++)
            common += sw_set_has(&walk->crowd, model->crowd_members.at[j]);
        if (walk->crowd.count - common + old->room <= room)
            return false;
        old->is_implied = old->count - common + room <= old->room;
    }
    return true;
}

static void close_crowd(Walk *walk, int32_t room) {
    SwModel *model = walk->model;
    walk->shortfall = SW_MAX(walk->shortfall, -room);
    if ((int64_t)walk->crowd.count > room && compare_with_latest(walk, room)) {
        SwCrowd crowd = {model->crowd_members.count, walk->crowd.count, room, walk->cls, false};
        SW_PUSH(model->arena, model->crowds, crowd);
        for (uint32_t i = 0; i < walk->crowd.count; i++)
            SW_PUSH(model->arena, model->crowd_members, walk->crowd.members[i]);
    }
}

static void open_crowd(Walk *walk) {
    walk->crowd.count = 0;
    for (uint32_t i = 0; i < walk->passing.count; i++)
        sw_set_add(&walk->crowd, walk->span[walk->passing.members[i]]);
}

static int32_t count_in_set(const Walk *walk, SwRegSet regs) {
    return (int32_t)sw_reg_count(regs & walk->regs);
}

static bool is_ours(const Walk *walk, uint32_t value) {
    return sw_is_counted(walk->model, value) &&
           walk->model->values->list.at[value].cls == walk->cls;
}

static void enter_span(Walk *walk, uint32_t value, uint32_t span) {
    walk->span[value] = span;
    if (walk->model->spans->is_live[span])
        sw_set_add(&walk->passing, value);
    else
        sw_set_remove(&walk->passing, value);
}

/* The results that may take any register of the set. */
static int32_t free_results(const Walk *walk, const SwInst *inst, bool early_only) {
    const SwValues *values = walk->model->values;
    int32_t count = 0;
    for (uint32_t i = 0; i < inst->def_count; i++) {
        const SwOperand *def = &sw_defs(values->fn, inst)[i];
        count += is_ours(walk, values->of_operand[inst->first_operand + i]) &&
                 def->reg == SW_NO_REG && (def->early || !early_only);
    }
    return count;
}

/* While the sources are read. One that passes on needs a further register unless one of its own
 * will survive. */
static void crowd_before(Walk *walk, const SwInst *inst) {
    const SwDemand *demand = &walk->demand;
    int32_t room = count_in_set(walk, ~demand->fixed_early) - free_results(walk, inst, true);
    open_crowd(walk);
    for (const SwRead *read = demand->reads; read < demand->reads + demand->read_count; read++) {
        if (!is_ours(walk, read->value))
            continue;
        int32_t fixed = count_in_set(walk, read->fixed);
        int32_t tied = (int32_t)read->tied;
        int32_t to_read = SW_MAX(SW_MAX(fixed, tied), read->anywhere);
        bool has_refuge = count_in_set(walk, read->fixed & ~demand->overwritten) > 0;
        if (SW_MAX(fixed + !has_refuge, tied + 1) == to_read)
            sw_set_remove(&walk->crowd, walk->span[read->value]);
        room -= to_read;
    }
    close_crowd(walk, room);
}

/* While the clobbers are destroyed. */
static void crowd_during(Walk *walk) {
    const SwDemand *demand = &walk->demand;
    open_crowd(walk);
    for (const SwRead *read = demand->reads; read < demand->reads + demand->read_count; read++)
        if (count_in_set(walk, read->fixed & ~demand->overwritten))
            sw_set_remove(&walk->crowd, walk->span[read->value]);
    close_crowd(walk, count_in_set(walk, ~demand->overwritten & ~demand->fixed_reads));
}

static void crowd_after(Walk *walk, const SwInst *inst) {
    open_crowd(walk);
    close_crowd(walk,
                count_in_set(walk, ~walk->demand.fixed_results) - free_results(walk, inst, false));
}

/* The definition may be deleted, so it takes a register only by choice. */
static void pass_constant(Walk *walk, uint32_t value) {
    uint32_t mention = sw_mention_after(value, walk->span[value]);
    enter_span(walk, value, walk->span[value] + 1);
    open_crowd(walk);
    if (walk->model->may_be_stored[value]) {
        sw_set_remove(&walk->crowd, walk->span[value]);
        sw_set_add(&walk->crowd, sw_keep_choice(walk->model, mention));
    }
    close_crowd(walk, count_in_set(walk, walk->regs));
}

static void pass_inst(Walk *walk, const SwInst *inst) {
    const SwValues *values = walk->model->values;
    const uint32_t *results = values->of_operand + inst->first_operand;
    if (inst->def_count && is_ours(walk, *results) && sw_is_constant(walk->model, *results)) {
        pass_constant(walk, *results);
        return;
    }
    sw_find_demand(values, inst, walk->model->is_strict, &walk->demand);
    for (uint32_t i = 0; i < walk->demand.read_count; i++) {
        uint32_t value = walk->demand.reads[i].value;
        if (is_ours(walk, value))
            enter_span(walk, value, walk->span[value] + 1);
    }
    crowd_before(walk, inst);
    if (count_in_set(walk, walk->demand.overwritten | walk->demand.fixed_reads))
        crowd_during(walk);
    crowd_after(walk, inst);
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (is_ours(walk, results[i]))
            enter_span(walk, results[i], walk->span[results[i]] + 1);
}

static SwModelEnd walk_block(Walk *walk, uint32_t number, uint64_t max_members, SwError *error) {
    const SwModel *model = walk->model;
    const SwValues *values = model->values;
    const SwBlock *block = &values->fn->blocks[number];
    uint32_t optional = sw_reg_count(model->optional & sw_class_regs(walk->cls));
    walk->first = model->crowds.count;
    walk->passing.count = 0;
    for (uint32_t value = values->first[number]; value < values->first[number + 1]; value++)
        if (is_ours(walk, value))
            enter_span(walk, value, sw_first_span(model->spans, value));
    open_crowd(walk);
    close_crowd(walk, count_in_set(walk, walk->regs));
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
        pass_inst(walk, sw_inst_at(values, at));
        if (model->crowd_members.count > max_members)
            return SW_MODEL_TOO_LARGE;
        if (walk->shortfall > (int32_t)optional) {
            sw_refuse(error, 0, "block %s, instruction %u needs more than the %u %s registers",
                      block->name, values->order[at] - block->first_inst,
                      sw_reg_count(walk->regs) + optional,
                      walk->cls == SW_INT ? "integer" : "floating-point");
            return SW_MODEL_REFUSED;
        }
    }
    return SW_MODEL_BUILT;
}

SwModelEnd sw_find_crowds(SwModel *model, uint64_t max_members, SwError *error) {
    const SwValues *values = model->values;
    Walk walk = {.model = model,
                 .span = SW_NEW(model->arena, uint32_t, values->list.count),
                 .passing = sw_set_new(model->arena, values->list.count),
                 .crowd = sw_set_new(model->arena, 2 * model->spans->count)};
    SwModelEnd end = SW_MODEL_BUILT;
    find_saves(model);
    for (walk.cls = 0; walk.cls < SW_CLASSES; walk.cls++) {
        walk.regs = model->problem->regs & ~model->optional & sw_class_regs(walk.cls);
        walk.shortfall = 0;
        for (uint32_t block = 0; block < values->fn->block_count && end == SW_MODEL_BUILT; block++)
            end = walk_block(&walk, block, max_members, error);
    }
    return end;
}
