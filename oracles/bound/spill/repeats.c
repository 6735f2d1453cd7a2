/* Repeats, in the spill model. A value that has a recipe at its block's end need be nowhere there.
 * On an edge, with b for a value that is brought into a register and m for one that is repeated,
 *
 *   m[e,v] <= b[e,v] <= m[e,v] + out[v]       it is repeated, or loaded from a slot
 *   m[e,v] <= r[last of s] + b[e,s]           for each of its sources
 *
 * and b takes the place of l. The instruction itself is taken out, and a seam follows it. Its
 * repeat on that seam is free. */
#include "core/support/set.h"
#include "oracles/bound/spill/model.h"

static bool holds_at_end(const SwValues *values, uint32_t value, const SwRecipe *recipe) {
    bool holds = recipe->position != SW_NONE && values->list.at[value].live_out;
    for (uint32_t i = 0; holds && i < SW_MOST_REPEAT_SOURCES; i++)
        holds = recipe->sources[i] == SW_NONE || values->list.at[recipe->sources[i]].live_out;
    return holds;
}

SwRecipe *sw_take_out_repeatables(SwArena *arena, SwValues *values, const SwLiberty *liberties) {
    SwRecipe *recipes = sw_find_recipes(arena, values, liberties);
    for (uint32_t value = 0; value < values->list.count; value++) {
        if (!holds_at_end(values, value, &recipes[value]))
            recipes[value].position = SW_NONE;
        if (recipes[value].position == SW_NONE || values->list.at[value].live_in)
            continue;
        const SwInst *inst = sw_inst_at(values, recipes[value].position);
        for (uint32_t i = 0; i <= inst->use_count; i++)
            values->of_operand[inst->first_operand + i] = SW_NONE;
    }
    return recipes;
}

void sw_note_recipes(SwModel *model) {
    const SwValues *values = model->values;
    model->is_supplied = SW_NEW(model->arena, bool, values->list.count);
    model->latest_supply = sw_new_ids(model->arena, values->list.count);
    for (uint32_t value = 0; value < values->list.count; value++) {
        if (!sw_has_recipe(model, value))
            continue;
        model->is_supplied[value] = true;
        model->is_barred[sw_first_seg(model->segments, value)] |= !values->list.at[value].live_in;
        for (uint32_t i = 0; i < SW_MOST_REPEAT_SOURCES; i++)
            if (model->recipes[value].sources[i] != SW_NONE)
                model->is_supplied[model->recipes[value].sources[i]] = true;
    }
}

/* ---- Bringing a value ---- */

static SwUnknown held_at_end(const SwModel *model, uint32_t value) {
    return model->taken[sw_last_seg(model->segments, value)];
}

static const SwSupply *known_supply(const SwModel *model, uint32_t edge, uint32_t value) {
    uint32_t latest = model->latest_supply[value];
    return latest != SW_NONE && model->supplies.at[latest].edge == edge
               ? &model->supplies.at[latest]
               : NULL;
}

static SwUnknown add_repeat(SwModel *model, uint32_t edge, uint32_t value, SwUnknown brought) {
    SwLinear *linear = &model->linear;
    const SwProblem *problem = model->problem;
    uint64_t frequency = problem->frequencies.edges[edge];
    SwUnknown repeated = sw_linear_column(linear, 1);
    SwWide price = model->values->list.at[value].live_in
                       ? sw_edit_price(problem, problem->weights.remat, frequency)
                       : 0;
    sw_linear_charge(linear, repeated, price - sw_reload_price(model, value, frequency));
    sw_require_at_most(linear, repeated, brought);
    sw_linear_term(linear, model->slots_out[value], 1);
    sw_require_at_most(linear, brought, repeated);
    for (uint32_t i = 0; i < SW_MOST_REPEAT_SOURCES; i++) {
        uint32_t source = model->recipes[value].sources[i];
        if (!sw_is_counted(model, source))
            continue;
        SwUnknown arrives = sw_supply(model, edge, source);
        sw_linear_term(linear, held_at_end(model, source), 1);
        sw_require_at_most(linear, repeated, arrives);
    }
    return repeated;
}

SwUnknown sw_supply(SwModel *model, uint32_t edge, uint32_t value) {
    if (held_at_end(model, value) == SW_ONE)
        return SW_ZERO;
    if (known_supply(model, edge, value))
        return known_supply(model, edge, value)->brought;
    SwSupply supply = {edge, value, sw_linear_column(&model->linear, 1), SW_ZERO};
    sw_linear_charge(&model->linear, supply.brought,
                     sw_reload_price(model, value, model->problem->frequencies.edges[edge]));
    if (sw_has_recipe(model, value))
        supply.repeated = add_repeat(model, edge, value, supply.brought);
    model->latest_supply[value] = model->supplies.count;
    SW_PUSH(model->arena, model->supplies, supply);
    return supply.brought;
}

/* ---- The registers that a repeat needs for a moment ---- */

static int32_t free_regs(const SwModel *model, SwClass cls) {
    return (int32_t)sw_reg_count(model->problem->regs & ~model->optional & sw_class_regs(cls));
}

/* The distinct sources that share the value's file. Returns how many. */
static int32_t list_rivals(const SwModel *model, uint32_t value, uint32_t *rivals) {
    int32_t count = 0;
    for (uint32_t i = 0; i < SW_MOST_REPEAT_SOURCES; i++) {
        uint32_t source = model->recipes[value].sources[i];
        bool is_new = sw_counts_in(model, source, model->values->list.at[value].cls);
        for (int32_t k = 0; k < count; k++)
            is_new &= rivals[k] != source;
        if (is_new)
            rivals[count++] = source;
    }
    return count;
}

/* Whether a repeat on the edge could lack a register. It is counted only into a block with one
 * predecessor, where no value has two links. */
static bool is_crowded(const SwModel *model, uint32_t edge, SwClass cls) {
    const SwValues *values = model->values;
    int32_t live = 0;
    int32_t most = 0;
    if (sw_list(&values->in_edges, values->fn->edges[edge].to).count != 1)
        return false;
    for (uint32_t link = values->first_link[edge]; link < values->first_link[edge + 1]; link++) {
        uint32_t from = values->links.at[link].from;
        uint32_t rivals[SW_MOST_REPEAT_SOURCES];
        live += sw_counts_in(model, from, cls);
        if (sw_counts_in(model, from, cls) && sw_has_recipe(model, from))
            most = SW_MAX(most, SW_MAX(list_rivals(model, from, rivals), 1));
    }
    return most && live - 1 + most > free_regs(model, cls);
}

void sw_mark_crowded(const SwModel *model, bool *is_constrained) {
    const SwValues *values = model->values;
    for (uint32_t edge = 0; edge < values->fn->edge_count; edge++) {
        const bool crowded[SW_CLASSES] = {is_crowded(model, edge, SW_INT),
                                          is_crowded(model, edge, SW_FLOAT)};
        for (uint32_t i = values->first_link[edge]; i < values->first_link[edge + 1]; i++)
            is_constrained[sw_first_seg(model->segments, values->links.at[i].to)] |=
                crowded[values->list.at[values->links.at[i].to].cls];
    }
}

/* At least 1 if the value has a register while the edge's repeats run. The witness brings all else
 * first, but an allocator may leave that until afterwards. */
static SwUnknown stays(SwModel *model, SwLink link, const SwSupply *supply) {
    SwUnknown arrives = model->taken[sw_first_seg(model->segments, link.to)];
    if (!supply || model->form == SW_MODEL_STRICT)
        return arrives;
    SwUnknown through = sw_linear_column(&model->linear, 1);
    sw_linear_term(&model->linear, supply->brought, 1);
    sw_require_at_most(&model->linear, arrives, through);
    return through;
}

/* `staying` is by value, and SW_ZERO for one that has no link. */
static void need_spare(SwModel *model, const SwSupply *supply, const SwUnknown *staying,
                       SwUnknown spare) {
    SwLinear *linear = &model->linear;
    uint32_t rivals[SW_MOST_REPEAT_SOURCES];
    int32_t count = list_rivals(model, supply->value, rivals);
    sw_linear_term(linear, staying[supply->value], 1);
    sw_require_at_most(linear, supply->repeated, spare);
    if (count < 2)
        return;
    for (int32_t i = 0; i < count; i++)
        sw_linear_term(linear, staying[rivals[i]], 1);
    sw_linear_term(linear, staying[supply->value], 1);
    sw_linear_term(linear, spare, 1);
    sw_linear_term(linear, supply->repeated, -count);
    sw_linear_at_least(linear, 0);
}

static void constrain_crowd(SwModel *model, uint32_t edge, SwClass cls, SwUnknown *staying) {
    SwLinear *linear = &model->linear;
    const SwLink *first = model->values->links.at + model->values->first_link[edge];
    const SwLink *end = model->values->links.at + model->values->first_link[edge + 1];
    SwUnknown spare = sw_linear_column(linear, SW_MOST_REPEAT_SOURCES);
    linear->scale = (float)sw_edit_price(model->problem, model->problem->weights.load,
                                         model->problem->frequencies.edges[edge]);
    for (const SwLink *link = first; link < end; link++)
        if (sw_counts_in(model, link->from, cls))
            staying[link->from] = stays(model, *link, known_supply(model, edge, link->from));
    for (uint32_t i = model->first_supply[edge]; i < model->first_supply[edge + 1]; i++)
        if (sw_counts_in(model, model->supplies.at[i].value, cls) &&
            model->supplies.at[i].repeated != SW_ZERO)
            need_spare(model, &model->supplies.at[i], staying, spare);
    for (const SwLink *link = first; link < end; link++) {
        if (!sw_counts_in(model, link->from, cls))
            continue;
        sw_linear_term(linear, staying[link->from], -1);
        staying[link->from] = SW_ZERO;
    }
    sw_linear_term(linear, spare, -1);
    sw_linear_term(linear, model->extra_saves[cls], 1);
    sw_linear_at_least(linear, -free_regs(model, cls));
}

void sw_constrain_crowds(SwModel *model) {
    const uint32_t edges = model->values->fn->edge_count;
    SwUnknown *staying = sw_new_ids(model->arena, model->values->list.count);
    model->first_supply = SW_NEW(model->arena, uint32_t, edges + 1);
    for (uint32_t edge = 0, next = 0; edge < edges; edge++) {
        for (; next < model->supplies.count && model->supplies.at[next].edge == edge; next++)
            model->latest_supply[model->supplies.at[next].value] = next;
        model->first_supply[edge + 1] = next;
        for (SwClass cls = 0; next > model->first_supply[edge] && cls < SW_CLASSES; cls++)
            if (is_crowded(model, edge, cls))
                constrain_crowd(model, edge, cls, staying);
    }
}
