/* The capacity constraints: the registers that each instruction leaves for values that live through
 * it. A register outside the allocator's set holds a fixed operand at no charge, and nothing else:
 * the checker clears it at every instruction. */
#include "core/support/error.h"
#include "core/support/set.h"
#include "oracles/bound/spill/model.h"

/* A new constraint is tested for dominance against only this many of the latest, which keeps the
 * pass linear. One that is missed makes the model larger, and leaves its optimum the same. */
#define WINDOW 6

typedef struct {
    uint32_t first, end;
} Range;

typedef struct {
    SwModel *model;
    SwClass cls;
    uint32_t block;
    SwRegSet regs;     /* of the class, without the optional ones */
    uint32_t *seg;     /* by value: the current one */
    SwSet live;        /* the values whose current segment is live */
    SwSet constraint;  /* the choices of the constraint being built */
    SwSet carried;     /* those of a predecessor's */
    uint32_t first;    /* of the block's constraints */
    Range *of_block;   /* once it has been walked: its constraints */
    int32_t shortfall; /* the most that an instruction needs beyond `regs` */
    int32_t foldable;  /* of the constraint's choices, the operands that may be in memory */
    SwRegDemand demand;
} PressureWalk;

static bool is_superseded(const SwCapacityConstraint *constraint) {
    return constraint->is_implied && !constraint->is_inherited;
}

/* One constraint implies another if it does so even with all the other's extra members at 1. Marks
 * the old ones that the new one implies, and returns false if it is implied itself. */
static bool compare_with_latest(const PressureWalk *walk, int32_t capacity) {
    SwModel *model = walk->model;
    uint32_t compared = 0;
    for (uint32_t i = model->constraints.count; i-- > walk->first && compared < WINDOW;) {
        SwCapacityConstraint *old = &model->constraints.at[i];
        if (is_superseded(old))
            continue;
        compared++;
        int64_t common = 0;
        for (uint32_t j = old->first; j < old->first + old->count; j++)
            common += sw_set_has(&walk->constraint, model->members.at[j]);
        if (walk->constraint.count - common + old->capacity <= capacity)
            return false;
        old->is_implied |= old->count - common + capacity <= old->capacity;
    }
    return true;
}

static void add_constraint(const PressureWalk *walk, int32_t capacity, bool is_inherited) {
    SwModel *model = walk->model;
    if ((int64_t)walk->constraint.count > capacity && compare_with_latest(walk, capacity)) {
        SwCapacityConstraint constraint = {
            model->members.count, walk->constraint.count, capacity,    walk->cls,
            walk->block,          is_inherited,           is_inherited};
        SW_PUSH(model->arena, model->constraints, constraint);
        for (uint32_t i = 0; i < walk->constraint.count; i++)
            SW_PUSH(model->arena, model->members, walk->constraint.members[i]);
    }
}

static void close_constraint(PressureWalk *walk, int32_t capacity) {
    walk->shortfall = SW_MAX(walk->shortfall, walk->foldable - capacity);
    add_constraint(walk, capacity, false);
}

static void open_constraint(PressureWalk *walk) {
    walk->constraint.count = 0;
    walk->foldable = 0;
    for (uint32_t i = 0; i < walk->live.count; i++)
        sw_set_add(&walk->constraint, walk->seg[walk->live.members[i]]);
}

static int32_t count_in_set(const PressureWalk *walk, SwRegSet regs) {
    return (int32_t)sw_reg_count(regs & walk->regs);
}

static bool is_in_class(const PressureWalk *walk, uint32_t value) {
    return sw_counts_in(walk->model, value, walk->cls);
}

static void enter_seg(PressureWalk *walk, uint32_t value, uint32_t seg) {
    walk->seg[value] = seg;
    if (walk->model->segments->is_live[seg])
        sw_set_add(&walk->live, value);
    else
        sw_set_remove(&walk->live, value);
}

/* Whether the reference that ends the segment may be in memory. If so it takes a register only by
 * choice, which joins the constraint. */
static bool add_foldable(PressureWalk *walk, uint32_t value, uint32_t seg) {
    const SwModel *model = walk->model;
    uint32_t choice = model->liberties ? model->fold_choice[sw_ref_after(value, seg)] : SW_NONE;
    if (choice == SW_NONE)
        return false;
    sw_set_add(&walk->constraint, choice);
    walk->foldable++;
    return true;
}

/* The results that may take any register of the set. */
static int32_t free_results(const PressureWalk *walk, const SwInst *inst, bool early_only) {
    const SwValues *values = walk->model->values;
    int32_t count = 0;
    for (uint32_t i = 0; i < inst->def_count; i++) {
        const SwOperand *def = &sw_defs(values->fn, inst)[i];
        count += is_in_class(walk, values->of_operand[inst->first_operand + i]) &&
                 def->reg == SW_NO_REG && !values->is_cramped[inst->first_operand + i] &&
                 (def->early || !early_only);
    }
    return count;
}

/* A source that lives through needs a further register, unless one of its own survives. */
static void constrain_reads(PressureWalk *walk, const SwInst *inst) {
    const SwRegDemand *demand = &walk->demand;
    int32_t capacity = count_in_set(walk, ~demand->fixed_early) - free_results(walk, inst, true);
    open_constraint(walk);
    for (const SwRead *read = demand->reads; read < demand->reads + demand->read_count; read++) {
        if (!is_in_class(walk, read->value))
            continue;
        int32_t fixed = count_in_set(walk, read->fixed);
        int32_t tied = (int32_t)read->tied;
        int32_t to_read = SW_MAX(SW_MAX(fixed, tied), read->anywhere);
        bool survives = count_in_set(walk, read->fixed & ~demand->overwritten) > 0;
        if (SW_MAX(fixed + !survives, tied + 1) == to_read)
            sw_set_remove(&walk->constraint, walk->seg[read->value]);
        capacity -= to_read - add_foldable(walk, read->value, walk->seg[read->value] - 1);
    }
    close_constraint(walk, capacity);
}

/* While the clobbers are destroyed. */
static void constrain_clobbers(PressureWalk *walk) {
    const SwRegDemand *demand = &walk->demand;
    open_constraint(walk);
    for (const SwRead *read = demand->reads; read < demand->reads + demand->read_count; read++)
        if (count_in_set(walk, read->fixed & ~demand->overwritten))
            sw_set_remove(&walk->constraint, walk->seg[read->value]);
    close_constraint(walk, count_in_set(walk, ~demand->overwritten & ~demand->fixed_reads));
}

static void bar_vectors(const PressureWalk *walk) {
    for (const uint32_t *value = walk->live.members; value < walk->live.members + walk->live.count;
         value++)
        walk->model->is_barred[walk->seg[*value]] |= walk->model->values->list.at[*value].vector;
}

static void constrain_writes(PressureWalk *walk, const SwInst *inst) {
    const uint32_t *results = walk->model->values->of_operand + inst->first_operand;
    int32_t capacity =
        count_in_set(walk, ~walk->demand.fixed_results) - free_results(walk, inst, false);
    open_constraint(walk);
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (is_in_class(walk, results[i]))
            capacity += add_foldable(walk, results[i], walk->seg[results[i]]);
    close_constraint(walk, capacity);
}

/* The definition may be deleted, so it takes a register only by choice. */
static void pass_constant(PressureWalk *walk, uint32_t value) {
    uint32_t ref = sw_ref_after(value, walk->seg[value]);
    enter_seg(walk, value, walk->seg[value] + 1);
    open_constraint(walk);
    if (walk->model->may_be_stored[value]) {
        sw_set_remove(&walk->constraint, walk->seg[value]);
        sw_set_add(&walk->constraint, sw_keep_choice(walk->model, ref));
    }
    close_constraint(walk, count_in_set(walk, walk->regs));
}

static void pass_inst(PressureWalk *walk, const SwInst *inst) {
    const SwValues *values = walk->model->values;
    const uint32_t *results = values->of_operand + inst->first_operand;
    if (inst->def_count && is_in_class(walk, *results) && sw_is_constant(walk->model, *results)) {
        pass_constant(walk, *results);
        return;
    }
    sw_find_demand(values, inst, walk->model->form == SW_MODEL_STRICT, &walk->demand);
    for (uint32_t i = 0; i < walk->demand.read_count; i++) {
        uint32_t value = walk->demand.reads[i].value;
        if (is_in_class(walk, value))
            enter_seg(walk, value, walk->seg[value] + 1);
    }
    if (inst->op == SW_OP_CALL)
        bar_vectors(walk);
    constrain_reads(walk, inst);
    if (count_in_set(walk, walk->demand.overwritten | walk->demand.fixed_reads))
        constrain_clobbers(walk);
    constrain_writes(walk, inst);
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (is_in_class(walk, results[i]))
            enter_seg(walk, results[i], walk->seg[results[i]] + 1);
}

/* Opens the constraint that the edge makes of one of its source's. */
static void carry_across(PressureWalk *walk, SwCapacityConstraint old, uint32_t edge) {
    const SwModel *model = walk->model;
    const SwValues *values = model->values;
    walk->constraint.count = walk->carried.count = 0;
    for (uint32_t i = old.first; i < old.first + old.count; i++)
        sw_set_add(&walk->carried, model->members.at[i]);
    for (uint32_t i = values->first_link[edge]; i < values->first_link[edge + 1]; i++) {
        const SwLink *link = sw_sole_link(model, values->links.at[i].to);
        if (!link || !sw_set_has(&walk->carried, sw_last_seg(model->segments, link->from)))
            continue;
        sw_set_remove(&walk->carried, sw_last_seg(model->segments, link->from));
        sw_set_add(&walk->constraint, sw_first_seg(model->segments, link->to));
    }
}

/* A value enters a block with one predecessor in a register only if it left that one so. The
 * predecessor's constraints therefore hold here too, for the segments that run on. */
static void inherit(PressureWalk *walk, uint32_t edge) {
    Range theirs = walk->of_block[walk->model->values->edge_from[edge]];
    for (uint32_t i = theirs.end, tried = 0; i-- > theirs.first && tried < WINDOW;) {
        SwCapacityConstraint old = walk->model->constraints.at[i];
        if (is_superseded(&old))
            continue;
        tried++;
        carry_across(walk, old, edge);
        add_constraint(walk, old.capacity, true);
    }
}

/* The jump to a seam is no instruction: a fixed register outside the set survives it. */
static bool is_unseen(const SwModel *model, uint32_t edge) {
    return model->is_seam[edge] && model->form != SW_MODEL_STRICT;
}

static uint32_t own_end(const SwModel *model, const SwBlock *block) {
    return sw_block_end(block) - (block->edge_count && is_unseen(model, block->first_edge));
}

static SwModelEnd walk_block(PressureWalk *walk, uint32_t number, uint64_t max_members,
                             SwError *error) {
    const SwModel *model = walk->model;
    const SwValues *values = model->values;
    const SwBlock *block = &values->fn->blocks[number];
    uint32_t optional = sw_reg_count(model->optional & sw_class_regs(walk->cls));
    walk->first = model->constraints.count;
    walk->block = number;
    walk->live.count = 0;
    for (uint32_t value = values->first[number]; value < values->first[number + 1]; value++)
        if (is_in_class(walk, value))
            enter_seg(walk, value, sw_first_seg(model->segments, value));
    SwList arrivals = sw_list(&values->in_edges, number);
    if (arrivals.count == 1)
        inherit(walk, arrivals.at[0]);
    open_constraint(walk);
    if (!arrivals.count || !is_unseen(model, arrivals.at[0]))
        close_constraint(walk, count_in_set(walk, walk->regs));
    for (uint32_t at = block->first_inst; at < own_end(model, block); at++) {
        pass_inst(walk, sw_inst_at(values, at));
        if (model->members.count > max_members)
            return SW_MODEL_TOO_LARGE;
        if (walk->shortfall > (int32_t)optional) {
            sw_refuse(error, 0, "block %s, instruction %u needs more than the %u %s registers",
                      block->name, values->order[at] - block->first_inst,
                      sw_reg_count(walk->regs) + optional,
                      walk->cls == SW_INT ? "integer" : "floating-point");
            return SW_MODEL_REFUSED;
        }
    }
    walk->of_block[number] = (Range){walk->first, model->constraints.count};
    return SW_MODEL_BUILT;
}

/* Those that can run come first, each after any sole predecessor. */
static SwIds blocks_in_order(const SwModel *model) {
    const SwValues *values = model->values;
    SwIds blocks = {0};
    for (uint32_t i = 0; i < values->reached.count; i++)
        SW_PUSH(model->arena, blocks, values->reached.at[i]);
    for (uint32_t block = 1; block < values->fn->block_count; block++)
        if (!sw_list(&values->in_edges, block).count)
            SW_PUSH(model->arena, blocks, block);
    return blocks;
}

SwModelEnd sw_find_constraints(SwModel *model, uint64_t max_members, SwError *error) {
    const SwValues *values = model->values;
    PressureWalk walk = {.model = model,
                         .seg = SW_NEW(model->arena, uint32_t, values->list.count),
                         .live = sw_set_new(model->arena, values->list.count),
                         .carried = sw_set_new(model->arena, 2 * model->segments->count),
                         .constraint = sw_set_new(model->arena, 2 * model->segments->count)};
    SwIds blocks = blocks_in_order(model);
    SwModelEnd end = SW_MODEL_BUILT;
    model->saved = sw_forced_saves(values);
    model->optional =
        model->problem->regs & sw_checker_convention(values->fn).preserved & ~model->saved;
    for (walk.cls = 0; walk.cls < SW_CLASSES; walk.cls++) {
        walk.regs = model->problem->regs & ~model->optional & sw_class_regs(walk.cls);
        walk.shortfall = 0;
        walk.of_block = SW_NEW(model->arena, Range, values->fn->block_count);
        for (uint32_t i = 0; i < blocks.count && end == SW_MODEL_BUILT; i++)
            end = walk_block(&walk, blocks.at[i], max_members, error);
    }
    return end;
}
