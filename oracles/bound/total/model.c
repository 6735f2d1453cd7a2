/* The states of the total model, block by block and class by class, and what each instruction asks
 * of the two around it. */
#include "oracles/bound/total/model.h"

#include "core/support/set.h"

#define MAX_STRICT_SLOTS 4U

typedef struct {
    SwTotalModel *model;
    const SwValues *values;
    SwClass cls;
    uint64_t frequency;
    uint32_t *last_use; /* by value: one past its position; SW_NONE if it is live-out */
    uint32_t *latest;   /* by value: its node in the newest state that has it */
    uint32_t *on_entry; /* likewise, in its block's first */
    uint32_t state;     /* the newest that is complete */
    SwRegDemand demand;
} StateWalk;

static bool is_ours(const StateWalk *walk, uint32_t value) {
    return sw_is_known(walk->values, value, walk->model->is_strict) &&
           walk->values->list.at[value].cls == walk->cls;
}

static bool is_constant(const StateWalk *walk, uint32_t value) {
    return walk->values->list.at[value].remat_def != SW_NONE;
}

static bool outlives(const StateWalk *walk, uint32_t value, uint32_t position) {
    return walk->last_use[value] > position + 1;
}

/* ---- Nodes, states and passages ---- */

static uint32_t open_state(const StateWalk *walk) {
    SwTotalModel *model = walk->model;
    SW_PUSH(model->arena, model->states, (SwMoment){model->nodes.count, 0, walk->cls});
    return model->states.count - 1;
}

static uint32_t add_node(const StateWalk *walk, uint32_t value, SwUnknown held, SwUnknown *counts) {
    SwTotalModel *model = walk->model;
    SW_PUSH(model->arena, model->nodes,
            (SwNode){value, model->states.count - 1, held, counts, false});
    model->states.at[model->states.count - 1].count++;
    return walk->latest[value] = model->nodes.count - 1;
}

/* One for each place within `regs`, of at most `most`; and 1 for each of the `fixed` registers. */
static SwUnknown *register_counts(const StateWalk *walk, SwRegSet regs, SwRegSet fixed,
                                  uint32_t most) {
    SwTotalModel *model = walk->model;
    SwUnknown *counts = sw_new_unknowns(model);
    for (uint32_t i = 0; i < model->places.count; i++) {
        SwPlace place = model->places.at[i];
        if (place.regs & fixed)
            counts[i] = SW_ONE;
        else if (place.cls == walk->cls && !place.is_outside && (place.regs & regs))
            counts[i] = sw_linear_column(&model->linear, SW_MIN(most, sw_reg_count(place.regs)));
    }
    return counts;
}

static SwUnknown slot_count(const StateWalk *walk, uint32_t value) {
    uint32_t most = walk->model->most_slots[value];
    return most ? sw_linear_column(&walk->model->linear, most == SW_ALL_SLOTS ? 1 : most) : SW_ZERO;
}

/* A node that need be in no register. Unless it is a constant, it is then in a slot. */
static uint32_t add_free_node(const StateWalk *walk, uint32_t value, SwRegSet regs,
                              SwUnknown slots) {
    SwTotalModel *model = walk->model;
    SwUnknown *counts = register_counts(walk, regs, 0, SW_REGS);
    SwUnknown held = sw_linear_column(&model->linear, 1);
    counts[model->slots[walk->cls]] = slots;
    sw_register_terms(model, counts, 1);
    sw_linear_term(&model->linear, held, -1);
    sw_linear_at_least(&model->linear, 0);
    sw_linear_term(&model->linear, held, 1);
    sw_linear_term(&model->linear, slots, 1);
    sw_linear_at_least(&model->linear, !is_constant(walk, value));
    return add_node(walk, value, held, counts);
}

static void open_passage(SwTotalModel *model, SwPoint point, bool is_inst) {
    SW_PUSH(model->arena, model->passages, (SwPassage){model->arcs.count, 0, point, is_inst});
}

static SwArc *add_arc(SwTotalModel *model, uint32_t from, uint32_t to) {
    SW_PUSH(model->arena, model->arcs, (SwArc){from, to, NULL, UINT64_MAX});
    model->passages.at[model->passages.count - 1].count++;
    return &model->arcs.at[model->arcs.count - 1];
}

static void scale_rows(const StateWalk *walk) {
    const SwProblem *problem = walk->model->problem;
    walk->model->linear.scale = (float)sw_edit_price(
        problem, problem->weights.store + problem->weights.move, walk->frequency);
}

/* ---- Before an instruction ---- */

static SwRegSet surviving_regs(const StateWalk *walk, const SwInst *inst, uint32_t value) {
    bool is_barred = inst->op == SW_OP_CALL && walk->values->list.at[value].vector;
    return is_barred ? 0 : ~walk->demand.overwritten;
}

/* A value that the instruction does not read is only where it will still be afterwards. */
static uint32_t add_node_before(const StateWalk *walk, const SwInst *inst, uint32_t value) {
    const SwRegDemand *demand = &walk->demand;
    const SwRead *read = sw_read_of(demand, value);
    if (!read)
        return add_free_node(walk, value, surviving_regs(walk, inst, value) & ~demand->fixed_reads,
                             slot_count(walk, value));
    SwUnknown *counts =
        register_counts(walk, ~demand->fixed_reads & ~demand->fixed_early, read->fixed, SW_REGS);
    counts[walk->model->slots[walk->cls]] = slot_count(walk, value);
    return add_node(walk, value, SW_ONE, counts);
}

static void constrain_sources(const StateWalk *walk, const SwInst *inst) {
    SwTotalModel *model = walk->model;
    const SwFunction *fn = walk->values->fn;
    for (uint32_t i = 0; i < inst->use_count; i++) {
        uint32_t operand = inst->first_operand + inst->def_count + i;
        if (!is_ours(walk, walk->values->of_operand[operand]))
            continue;
        uint32_t node = model->node_of[operand] = walk->latest[walk->values->of_operand[operand]];
        if (fn->operands[operand].reg != SW_NO_REG)
            continue;
        SwRegSet regs = sw_allowed_regs(fn, &fn->operands[operand]) & model->problem->regs;
        for (uint32_t place = 0; place < model->places.count; place++)
            if (model->places.at[place].regs & regs)
                sw_linear_term(&model->linear, model->nodes.at[node].counts[place], 1);
        sw_linear_at_least(&model->linear, 1);
    }
}

static void pass_gap(StateWalk *walk, uint32_t position) {
    SwTotalModel *model = walk->model;
    const SwInst *inst = sw_inst_at(walk->values, position);
    SwMoment before = model->states.at[walk->state];
    uint32_t state = open_state(walk);
    open_passage(model, sw_before(walk->values->order[position]), false);
    for (uint32_t node = before.first; node < before.first + before.count; node++) {
        uint32_t value = model->nodes.at[node].value;
        if (walk->last_use[value] > position)
            add_arc(model, node, add_node_before(walk, inst, value));
    }
    constrain_sources(walk, inst);
    sw_constrain_edits(model, walk->frequency);
    scale_rows(walk);
    walk->state = state;
}

/* ---- Through an instruction ---- */

static void add_result(const StateWalk *walk, const SwInst *inst, uint32_t result) {
    SwTotalModel *model = walk->model;
    const SwFunction *fn = walk->values->fn;
    const SwOperand *def = &sw_defs(fn, inst)[result];
    SwRegSet regs = def->reg == SW_NO_REG ? sw_allowed_regs(fn, def) : 0;
    if (def->early)
        regs &= ~sw_checker_fixed_regs(sw_uses(fn, inst), inst->use_count);
    if (def->tied)
        regs &= sw_allowed_regs(fn, &sw_uses(fn, inst)[def->tied - 1]);
    SwUnknown *counts =
        register_counts(walk, regs & ~walk->demand.fixed_results, sw_reg_bit(def->reg), 1);
    for (int32_t sign = -1; sign <= 1; sign += 2) {
        sw_register_terms(model, counts, sign);
        sw_linear_at_least(&model->linear, sign);
    }
    uint32_t operand = inst->first_operand + result;
    model->node_of[operand] = add_node(walk, walk->values->of_operand[operand], SW_ONE, counts);
    model->nodes.at[model->node_of[operand]].is_early = def->early;
}

static void add_results(const StateWalk *walk, const SwInst *inst, bool early) {
    for (uint32_t i = 0; i < inst->def_count; i++) {
        uint32_t value = walk->values->of_operand[inst->first_operand + i];
        if (is_ours(walk, value) && !is_constant(walk, value) &&
            sw_defs(walk->values->fn, inst)[i].early == early)
            add_result(walk, inst, i);
    }
}

/* The node goes on if it is still needed, and becomes each result that is tied to it. */
static void pass_node(const StateWalk *walk, uint32_t position, uint32_t node) {
    SwTotalModel *model = walk->model;
    const SwInst *inst = sw_inst_at(walk->values, position);
    SwNode from = model->nodes.at[node];
    uint32_t first = model->arcs.count;
    if (!sw_read_of(&walk->demand, from.value)) {
        add_arc(model, node, add_node(walk, from.value, from.held, from.counts));
        return;
    }
    SwRegSet regs = surviving_regs(walk, inst, from.value) &
                    (~walk->demand.fixed_reads | sw_read_of(&walk->demand, from.value)->fixed);
    if (outlives(walk, from.value, position))
        add_arc(model, node,
                add_free_node(walk, from.value, regs, from.counts[model->slots[walk->cls]]));
    for (uint32_t i = 0; i < inst->def_count; i++) {
        uint32_t tied = sw_defs(walk->values->fn, inst)[i].tied;
        if (tied && model->node_of[inst->first_operand + inst->def_count + tied - 1] == node)
            add_arc(model, node, model->node_of[inst->first_operand + i]);
    }
    if (first < model->arcs.count)
        sw_constrain_keeping(model, model->arcs.at + first, model->arcs.at + model->arcs.count);
}

/* A definition that is kept fills one more register for nothing. The checker does not see that a
 * location which held the constant when the block began holds the new variable too. */
static void define_constant(const StateWalk *walk, const SwInst *inst, uint32_t value,
                            uint32_t node) {
    SwTotalModel *model = walk->model;
    if (model->is_strict && walk->values->list.at[value].live_in)
        node = SW_NONE;
    SwNode from = node == SW_NONE ? (SwNode){.held = SW_ZERO} : model->nodes.at[node];
    SwUnknown slots = from.counts ? from.counts[model->slots[walk->cls]] : SW_ZERO;
    SwRegSet regs = sw_allowed_regs(walk->values->fn, sw_defs(walk->values->fn, inst));
    SwArc *arc =
        add_arc(model, node, add_free_node(walk, value, from.counts ? ~(SwRegSet)0 : regs, slots));
    SwNode to = model->nodes.at[arc->to];
    arc->writes = from.counts ? register_counts(walk, regs, 0, 1) : to.counts;
    sw_register_terms(model, arc->writes, -1);
    sw_linear_at_least(&model->linear, -1);
    sw_register_terms(model, arc->writes, 1);
    sw_linear_term(&model->linear, from.held, 1);
    sw_linear_term(&model->linear, to.held, -1);
    sw_linear_at_least(&model->linear, 0);
    if (from.counts)
        sw_constrain_keeping(model, arc, arc + 1);
}

/* The constant of our class that the instruction defines, if it is needed afterwards. */
static uint32_t needed_constant(const StateWalk *walk, uint32_t position) {
    const SwInst *inst = sw_inst_at(walk->values, position);
    uint32_t value = inst->def_count ? walk->values->of_operand[inst->first_operand] : SW_NONE;
    return is_ours(walk, value) && is_constant(walk, value) && outlives(walk, value, position)
               ? value
               : SW_NONE;
}

static void pass_inst(StateWalk *walk, uint32_t position) {
    SwTotalModel *model = walk->model;
    const SwInst *inst = sw_inst_at(walk->values, position);
    SwMoment before = model->states.at[walk->state];
    uint32_t state = open_state(walk);
    uint32_t constant = needed_constant(walk, position);
    open_passage(model, walk->values->order[position], true);
    add_results(walk, inst, true);
    add_results(walk, inst, false);
    if (constant != SW_NONE)
        define_constant(walk, inst, constant, walk->latest[constant]);
    bool has_results = model->states.at[state].count > 0;
    for (uint32_t node = before.first; node < before.first + before.count; node++)
        if (model->nodes.at[node].value != constant)
            pass_node(walk, position, node);
    sw_constrain_capacity(model, walk->state);
    if (has_results)
        sw_constrain_capacity(model, state);
    walk->state = state;
}

/* ---- Blocks and edges ---- */

/* Edits may as well wait until after an instruction that leaves the class alone. But any
 * instruction clears the registers outside the set, where the last may have left a result. */
static bool matters(const StateWalk *walk, const SwBlock *block, uint32_t position) {
    const SwValues *values = walk->values;
    const SwInst *inst = sw_inst_at(values, position);
    SwRegSet ours = sw_class_regs(walk->cls);
    bool result = position + 1 == sw_block_end(block) || (inst->clobbers & ours) ||
                  inst->op == SW_OP_CALL ||
                  (position > block->first_inst &&
                   (sw_overwritten(values->fn, sw_inst_at(values, position - 1)) & ours &
                    ~walk->model->problem->regs));
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++)
        result |= is_ours(walk, values->of_operand[inst->first_operand + i]);
    return result;
}

static void walk_block(StateWalk *walk, uint32_t number, uint32_t max_variables) {
    const SwValues *values = walk->values;
    const SwBlock *block = &values->fn->blocks[number];
    walk->frequency = walk->model->problem->frequencies.blocks[number];
    scale_rows(walk);
    walk->state = open_state(walk);
    for (uint32_t value = values->first[number]; value < values->first[number + 1]; value++)
        if (is_ours(walk, value) && values->list.at[value].live_in && walk->last_use[value])
            walk->on_entry[value] =
                add_free_node(walk, value, ~(SwRegSet)0, slot_count(walk, value));
    sw_constrain_capacity(walk->model, walk->state);
    for (uint32_t position = block->first_inst;
         position < sw_block_end(block) && walk->model->linear.columns.count <= max_variables;
         position++) {
        if (!matters(walk, block, position))
            continue;
        sw_find_demand(values, sw_inst_at(values, position), walk->model->is_strict, &walk->demand);
        pass_gap(walk, position);
        pass_inst(walk, position);
    }
}

/* What arrives from no value, or from one that is left out, may be anywhere. */
static void pass_edge(const StateWalk *walk, uint32_t edge) {
    SwTotalModel *model = walk->model;
    const SwValues *values = walk->values;
    uint32_t first = model->arcs.count;
    for (uint32_t i = values->first_link[edge]; i < values->first_link[edge + 1]; i++) {
        SwLink link = values->links.at[i];
        if (!is_ours(walk, link.from) || walk->on_entry[link.to] == SW_NONE)
            continue;
        uint32_t from = walk->latest[link.from];
        uint32_t to = walk->on_entry[link.to];
        if (model->arcs.count == first)
            open_passage(model, sw_on_edge(values->fn, edge), false);
        add_arc(model, from, to);
    }
    if (model->arcs.count > first)
        sw_constrain_edits(model, model->problem->frequencies.edges[edge]);
}

static uint32_t *find_last_uses(SwArena *arena, const SwValues *values) {
    uint32_t *last_use = SW_NEW(arena, uint32_t, values->list.count);
    for (uint32_t position = 0; position < values->fn->inst_count; position++) {
        const SwInst *inst = sw_inst_at(values, position);
        for (uint32_t i = 0; i < inst->use_count; i++)
            if (values->of_operand[inst->first_operand + inst->def_count + i] != SW_NONE)
                last_use[values->of_operand[inst->first_operand + inst->def_count + i]] =
                    position + 1;
    }
    for (uint32_t value = 0; value < values->list.count; value++)
        last_use[value] = values->list.at[value].live_out ? SW_NONE : last_use[value];
    return last_use;
}

/* The strict form has a slot to spare, for a value that must leave its own to another. */
static void find_most_slots(SwTotalModel *model) {
    const SwValues *values = model->values;
    bool *uses_slot = SW_NEW(model->arena, bool, values->list.count);
    for (uint32_t value = 0; value < values->list.count; value++)
        uses_slot[value] = values->list.at[value].remat_def == SW_NONE &&
                           sw_is_known(values, value, model->is_strict);
    uint32_t *most = model->most_slots = sw_find_most_slots(
        model->arena, values, (SwSlotCounting){.with_maybe_undef = model->is_strict}, uses_slot);
    for (uint32_t value = 0; model->is_strict && value < values->list.count; value++)
        most[value] = most[value] ? SW_MIN(most[value] + 1, MAX_STRICT_SLOTS) : 0;
}

bool sw_build_total_model(SwTotalModel *model, uint32_t max_variables) {
    const SwValues *values = model->values;
    model->linear.arena = model->arena;
    model->node_of = sw_new_ids(model->arena, values->fn->operand_count);
    sw_find_places(model);
    find_most_slots(model);
    StateWalk walk = {.model = model,
                      .values = values,
                      .last_use = find_last_uses(model->arena, values),
                      .latest = sw_new_ids(model->arena, values->list.count),
                      .on_entry = sw_new_ids(model->arena, values->list.count)};
    const uint32_t *size = &model->linear.columns.count;
    for (walk.cls = 0; walk.cls < SW_CLASSES; walk.cls++) {
        for (uint32_t block = 0; block < values->fn->block_count && *size <= max_variables; block++)
            walk_block(&walk, block, max_variables);
        for (uint32_t edge = 0; edge < values->fn->edge_count && *size <= max_variables; edge++)
            pass_edge(&walk, edge);
    }
    return *size <= max_variables;
}
