/* The objective of the spill model, and all constraints but those on capacity. */
#include "oracles/bound/spill/model.h"

#include "core/ir/loaded.h"
#include "core/support/error.h"
#include "core/support/set.h"
#include "oracles/bound/spill/slot_paths.h"

/* Caps memory: the capacity constraints may have this many terms for each variable allowed. */
#define MEMBERS_PER_VARIABLE 16

/* Of a load in the same block. The value that would lose its register mostly waits for a colder
 * one, or is a constant. */
#define REGISTER_WORTH 0.25F

void sw_require_at_most(SwLinear *linear, SwUnknown smaller, SwUnknown larger) {
    sw_linear_term(linear, larger, 1);
    sw_linear_term(linear, smaller, -1);
    sw_linear_at_least(linear, 0);
}

/* Charges for the amount by which `to` exceeds `from`, which it must not be below. */
static void charge_increase(SwLinear *linear, SwUnknown from, SwUnknown to, SwWide price) {
    if (from == to)
        return;
    sw_require_at_most(linear, from, to);
    sw_linear_charge(linear, to, price);
    sw_linear_charge(linear, from, -price);
}

/* What each forced edit adds, and each load that might be one costs less. */
static uint32_t forced_weight(const SwModel *model) {
    return SW_MIN(model->problem->weights.move, model->problem->weights.load);
}

/* Of a load or a rematerialisation. If loading is the cheaper way to reload a constant, the relaxed
 * form takes it to be in memory already. */
static uint32_t reload_weight(const SwModel *model, uint32_t value) {
    SwWeights weights = model->problem->weights;
    if (!sw_is_constant(model, value))
        return weights.load - (model->has_forced_edits[value] ? forced_weight(model) : 0);
    uint32_t remat = sw_remat_weight(model->problem, model->values->list.at[value].remat_def);
    return model->form == SW_MODEL_STRICT ? remat : SW_MIN(remat, weights.load);
}

SwWide sw_reload_price(const SwModel *model, uint32_t value, uint64_t frequency) {
    return sw_edit_price(model->problem, reload_weight(model, value), frequency);
}

SwWide sw_store_price(const SwModel *model, uint64_t frequency) {
    return sw_edit_price(model->problem, model->problem->weights.store, frequency);
}

void sw_scale_rows(SwModel *model, uint32_t value, uint64_t frequency) {
    model->linear.scale =
        (float)(sw_reload_price(model, value, frequency) +
                (sw_is_constant(model, value) ? 0 : sw_store_price(model, frequency)));
}

/* Its count of slots stops at 1. */
static bool is_saturated(const SwModel *model, uint32_t value) {
    return model->form == SW_MODEL_COARSE && model->may_use_any_slots[value];
}

/* The big M, given that at most `most` stores can be of use; or 0 for no such constraint. A value
 * that needs at most one slot has it already when it is in no register. */
static int32_t stores_per_reload(const SwModel *model, uint32_t value, uint64_t most) {
    uint32_t own = sw_linear_most(&model->linear, model->slots_out[value]);
    bool is_idle =
        !sw_is_constant(model, value) && !sw_has_recipe(model, value) && own <= 1 && most <= 1;
    bool is_uncounted = is_saturated(model, value) ||
                        (most > SW_MOST_COUNTED_SLOTS && model->form != SW_MODEL_STRICT);
    return is_idle || is_uncounted ? 0 : (int32_t)most;
}

/* ---- Within a block ---- */

static void constrain_segments(SwModel *model, uint32_t value, uint64_t frequency) {
    const SwValueSegments *segments = model->segments;
    uint32_t first = sw_first_seg(segments, value);
    uint32_t last = sw_last_seg(segments, value);
    const SwLink *link = sw_sole_link(model, value);
    for (uint32_t seg = first; seg <= last; seg++) {
        SwUnknown held = model->taken[seg];
        if (held == SW_ONE || !segments->is_live[seg])
            continue;
        if (seg < last)
            charge_increase(&model->linear, held, SW_ONE, sw_reload_price(model, value, frequency));
        if (sw_is_constant(model, value) || (seg == last && sw_has_recipe(model, value)) ||
            (link && !model->is_barred[seg] &&
             held == model->taken[sw_last_seg(segments, link->from)]))
            continue;
        sw_linear_term(&model->linear, held, 1);
        sw_linear_term(&model->linear, (seg == first ? model->slots_in : model->slots_out)[value],
                       1);
        sw_linear_at_least(&model->linear, 1);
    }
}

/* A constant that the block never reads is in a register only where a definition is kept. */
static void constrain_keeps(SwModel *model, uint32_t value) {
    SwLinear *linear = &model->linear;
    const SwLists *refs = &model->segments->refs;
    for (uint32_t i = refs->start[value]; i < refs->start[value + 1]; i++)
        sw_require_at_most(linear, model->taken[i + value + 1],
                           model->taken[sw_keep_choice(model, i)]);
    int32_t stores =
        stores_per_reload(model, value, sw_linear_most(linear, model->slots_out[value]));
    if (!stores)
        return;
    for (uint32_t i = refs->start[value]; i < refs->start[value + 1]; i++)
        sw_linear_term(linear, model->taken[sw_keep_choice(model, i)], stores);
    sw_linear_term(linear, model->slots_in[value], 1);
    sw_linear_term(linear, model->slots_out[value], -1);
    sw_linear_at_least(linear, 0);
}

static void constrain_value(SwModel *model, uint32_t value) {
    uint64_t frequency = model->problem->frequencies.blocks[model->values->list.at[value].block];
    sw_scale_rows(model, value, frequency);
    constrain_segments(model, value, frequency);
    charge_increase(&model->linear, model->slots_in[value], model->slots_out[value],
                    sw_store_price(model, frequency));
    if (model->may_be_stored[value])
        constrain_keeps(model, value);
}

/* ---- Along an edge ---- */

/* Into a block with one predecessor no load is needed: it costs the same inside the block. */
static void constrain_sole_link(SwModel *model, SwLink link) {
    SwLinear *linear = &model->linear;
    SwUnknown held = model->taken[sw_last_seg(model->segments, link.from)];
    SwUnknown before = model->slots_out[link.from];
    SwUnknown after = model->slots_in[link.to];
    sw_require_at_most(linear, model->taken[sw_first_seg(model->segments, link.to)], held);
    if (after == SW_ZERO || after == before)
        return;
    charge_increase(linear, before, after,
                    sw_store_price(model, model->problem->frequencies.edges[link.edge]));
    int32_t stores = stores_per_reload(model, link.from, sw_linear_most(linear, after));
    if (!stores)
        return;
    sw_linear_term(linear, held, stores);
    sw_linear_term(linear, before, 1);
    sw_linear_term(linear, after, -1);
    sw_linear_at_least(linear, 0);
}

/* The links of one edge that start from one value. */
typedef struct {
    const SwLink *first, *end;
    uint32_t from;
    uint64_t frequency;
    SwUnknown held; /* at the end of the block */
    uint64_t most_slots;
} FanOut;

static SwUnknown held_on_arrival(const SwModel *model, const SwLink *link) {
    return model->taken[sw_first_seg(model->segments, link->to)];
}

static void constrain_arrivals(SwModel *model, const FanOut *fan, SwUnknown reload) {
    for (const SwLink *link = fan->first; link < fan->end; link++) {
        sw_linear_term(&model->linear, reload, 1);
        sw_require_at_most(&model->linear, held_on_arrival(model, link), fan->held);
    }
}

/* One reload serves every value that the source becomes. Returns its unknown, or SW_ONE if the
 * source is sure to be in a register. */
static SwUnknown constrain_reload(SwModel *model, const FanOut *fan) {
    SwLinear *linear = &model->linear;
    SwWide price = sw_reload_price(model, fan->from, fan->frequency);
    bool is_sure = fan->held == SW_ONE;
    if (!is_sure && model->liberties && model->is_supplied[fan->from]) {
        SwUnknown brought = sw_supply(model, fan->first->edge, fan->from);
        constrain_arrivals(model, fan, brought);
        return brought;
    }
    bool may_reload = stores_per_reload(model, fan->from, fan->most_slots) > 0;
    for (const SwLink *link = fan->first; link < fan->end; link++) {
        SwUnknown arrives = held_on_arrival(model, link);
        is_sure |= arrives == SW_ONE;
        may_reload |= arrives != SW_ZERO && arrives != fan->held;
    }
    if (is_sure)
        charge_increase(linear, fan->held, SW_ONE, price);
    if (is_sure || !may_reload)
        return is_sure ? SW_ONE : SW_ZERO;
    SwUnknown reload = sw_linear_column(linear, 1);
    sw_linear_charge(linear, reload, price);
    constrain_arrivals(model, fan, reload);
    return reload;
}

/* A store from the zero register is one instruction, which is priced as a rematerialisation too.
 * With no price on size, a reload does as well. */
static SwUnknown zero_stores(SwModel *model, const FanOut *fan) {
    if (!model->values->list.at[fan->from].is_zero || !sw_size_price(model->problem))
        return SW_ZERO;
    SwUnknown stores = sw_linear_column(&model->linear, (uint32_t)fan->most_slots);
    sw_linear_charge(&model->linear, stores,
                     (SwWide)fan->frequency * model->problem->weights.remat);
    return stores;
}

/* The stores, and the slots that the source has already, must be enough for those links. */
static void cover_slots(SwModel *model, SwUnknown stores, const SwLink *first, const SwLink *end) {
    SwLinear *linear = &model->linear;
    uint64_t most = 0;
    for (const SwLink *link = first; link < end; link++) {
        sw_linear_term(linear, model->slots_in[link->to], -1);
        most += sw_linear_most(linear, model->slots_in[link->to]);
    }
    sw_linear_term(linear, stores, 1);
    sw_linear_term(linear, model->slots_out[first->from],
                   is_saturated(model, first->from) ? (int32_t)SW_MIN(most, INT32_MAX) : 1);
    sw_linear_at_least(linear, 0);
}

/* Distinct values lie in distinct slots, and a store fills one. A fraction of a saturated count
 * would cover a whole link, so such a source has a row for each too. */
static void constrain_stores(SwModel *model, const FanOut *fan, SwUnknown reload) {
    SwLinear *linear = &model->linear;
    SwUnknown stores = sw_linear_column(linear, (uint32_t)SW_MIN(fan->most_slots, INT32_MAX));
    sw_linear_charge(linear, stores, sw_store_price(model, fan->frequency));
    linear->scale = (float)sw_store_price(model, fan->frequency);
    cover_slots(model, stores, fan->first, fan->end);
    for (const SwLink *link = fan->first; link < fan->end; link++) {
        model->edge_code[link - model->values->links.at] = (SwEdgeCode){stores, reload};
        if (is_saturated(model, fan->from) && fan->end - fan->first > 1)
            cover_slots(model, stores, link, link + 1);
    }
    int32_t per_reload = stores_per_reload(model, fan->from, fan->most_slots);
    if (!per_reload)
        return;
    sw_linear_term(linear, fan->held, per_reload);
    sw_linear_term(linear, reload, per_reload);
    sw_linear_term(linear, zero_stores(model, fan), 1);
    sw_linear_term(linear, stores, -1);
    sw_linear_at_least(linear, 0);
}

static void constrain_fan(SwModel *model, const SwLink *first, const SwLink *end) {
    FanOut fan = {.first = first,
                  .end = end,
                  .from = first->from,
                  .frequency = model->problem->frequencies.edges[first->edge],
                  .held = model->taken[sw_last_seg(model->segments, first->from)]};
    for (const SwLink *link = first; link < end; link++)
        fan.most_slots += sw_linear_most(&model->linear, model->slots_in[link->to]);
    SwUnknown reload = constrain_reload(model, &fan);
    if (fan.most_slots)
        constrain_stores(model, &fan, reload);
}

static void constrain_edges(SwModel *model) {
    const SwValues *values = model->values;
    model->edge_code = SW_NEW(model->arena, SwEdgeCode, values->links.count);
    for (uint32_t link = 0, end = 0; link < values->links.count; link = end) {
        const SwLink *first = &values->links.at[link];
        end = sw_fan_out_end(values, link);
        if (!sw_is_counted(model, first->from))
            continue;
        sw_scale_rows(model, first->from, model->problem->frequencies.edges[first->edge]);
        if (sw_sole_link(model, first->to))
            constrain_sole_link(model, *first);
        else
            constrain_fan(model, first, values->links.at + end);
    }
}

/* ---- The whole function ---- */

static void constrain_constraints(SwModel *model) {
    for (uint32_t number = 0; number < model->constraints.count; number++) {
        SwCapacityConstraint constraint = model->constraints.at[number];
        if (constraint.is_implied)
            continue;
        for (uint32_t i = constraint.first; i < constraint.first + constraint.count; i++)
            sw_linear_term(&model->linear, model->taken[model->members.at[i]], -1);
        sw_linear_term(&model->linear, model->extra_saves[constraint.cls], 1);
        model->linear.scale =
            REGISTER_WORTH *
            (float)sw_edit_price(model->problem, model->problem->weights.load,
                                 model->problem->frequencies.blocks[constraint.block]);
        sw_linear_at_least(&model->linear, -constraint.capacity);
    }
}

SwWide sw_forced_save_cost(const SwModel *model) {
    return sw_save_price(model->problem) * sw_reg_count(model->saved);
}

static void charge_saves(SwModel *model) {
    sw_linear_charge(&model->linear, SW_ONE, sw_forced_save_cost(model));
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        sw_linear_charge(&model->linear, model->extra_saves[cls], sw_save_price(model->problem));
}

/* The model moves spill code between a block and its edges, which must not change its price. */
static bool conserves_flow(const SwModel *model, SwError *error) {
    const SwValues *values = model->values;
    const SwFrequencies *frequencies = &model->problem->frequencies;
    for (uint32_t i = 0; i < values->reached.count; i++) {
        uint32_t number = values->reached.at[i];
        const SwBlock *block = &values->fn->blocks[number];
        SwList edges = sw_list(&values->in_edges, number);
        SwWide in = number ? 0 : frequencies->blocks[0];
        SwWide out = 0;
        for (uint32_t j = 0; j < edges.count; j++)
            in += frequencies->edges[edges.at[j]];
        for (uint32_t j = 0; j < block->edge_count; j++)
            out += frequencies->edges[block->first_edge + j];
        if (in != frequencies->blocks[number] || out > in)
            return sw_refuse(error, 0, "the frequencies do not conserve flow at block %s",
                             block->name);
    }
    return true;
}

static void find_storable_constants(SwModel *model) {
    const SwValues *values = model->values;
    bool *marked = model->may_be_stored = SW_NEW(model->arena, bool, values->list.count);
    for (uint32_t value = 0; value < values->list.count; value++)
        marked[value] = !sw_is_constant(model, value) && sw_is_counted(model, value);
    sw_mark_sources(model->arena, values, model->form == SW_MODEL_STRICT, marked);
    for (uint32_t value = 0; value < values->list.count; value++)
        marked[value] &= sw_is_constant(model, value) && sw_is_defined(model->segments, value) &&
                         !sw_is_used(model->segments, value);
}

SwModelEnd sw_build_model(SwModel *model, uint32_t max_variables, SwError *error) {
    if (!conserves_flow(model, error))
        return SW_MODEL_REFUSED;
    model->linear.arena = model->arena;
    find_storable_constants(model);
    model->is_barred = SW_NEW(model->arena, bool, model->segments->count);
    if (model->liberties) {
        sw_find_folds(model);
        sw_note_recipes(model);
    }
    uint64_t max_members = SW_MIN((uint64_t)max_variables * MEMBERS_PER_VARIABLE, INT32_MAX);
    SwModelEnd end = sw_find_constraints(model, max_members, error);
    if (end != SW_MODEL_BUILT)
        return end;
    sw_choose_unknowns(model);
    model->has_forced_edits = SW_NEW(model->arena, bool, model->values->list.count);
    if (model->counts_forced_moves)
        sw_linear_charge(&model->linear, SW_ONE,
                         sw_find_forced_edits(model) * forced_weight(model));
    for (uint32_t value = 0; value < model->values->list.count; value++)
        if (sw_is_counted(model, value))
            constrain_value(model, value);
    constrain_edges(model);
    constrain_constraints(model);
    if (model->liberties) {
        sw_constrain_crowds(model);
        sw_constrain_folds(model);
    } else if (model->form == SW_MODEL_COARSE) {
        sw_follow_slots(model);
    }
    charge_saves(model);
    return model->linear.columns.count > max_variables ? SW_MODEL_TOO_LARGE : SW_MODEL_BUILT;
}
