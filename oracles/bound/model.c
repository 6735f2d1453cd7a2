/* The prices of the spill model, and the rows that tie its unknowns together. */
#include "oracles/bound/model.h"

#include "core/support/error.h"
#include "core/support/set.h"

/* Crowds may be this many times as large, in all, as the limit on variables. */
#define MEMBERS_PER_VARIABLE 16

static void require_at_most(SwLinear *linear, SwUnknown smaller, SwUnknown larger) {
    sw_linear_term(linear, larger, 1);
    sw_linear_term(linear, smaller, -1);
    sw_linear_at_least(linear, 0);
}

/* Charges for the amount by which `to` exceeds `from`, which it must not be below. */
static void charge_rise(SwLinear *linear, SwUnknown from, SwUnknown to, SwWide price) {
    if (from == to)
        return;
    require_at_most(linear, from, to);
    sw_linear_charge(linear, to, price);
    sw_linear_charge(linear, from, -price);
}

/* Of bringing the value into a register. If loading is the cheaper way to fetch a constant, the
 * loose form takes it to be in memory already. */
static SwWide fetch_price(const SwModel *model, uint32_t value, uint64_t frequency) {
    SwWeights weights = model->problem->weights;
    uint32_t remat = model->is_strict ? weights.remat : SW_MIN(weights.remat, weights.load);
    return (SwWide)frequency * (sw_is_constant(model, value) ? remat : weights.load);
}

static SwWide store_price(const SwModel *model, uint64_t frequency) {
    return (SwWide)frequency * model->problem->weights.store;
}

/* How many stores of the value to allow for each register that holds it, given that at most `most`
 * can be of use; or 0 for no such row. A value that needs one slot at most has it already when it
 * is out of the registers. */
static int32_t stores_per_fetch(const SwModel *model, uint32_t value, uint64_t most) {
    uint32_t own = sw_linear_most(&model->linear, model->slots_out[value]);
    bool is_idle = !sw_is_constant(model, value) && own <= 1 && most <= 1;
    return is_idle || (most > SW_MOST_COUNTED_SLOTS && !model->is_strict) ? 0 : (int32_t)most;
}

/* ---- Within a block ---- */

static void state_spans(SwModel *model, uint32_t value, uint64_t frequency) {
    const SwSpans *spans = model->spans;
    uint32_t first = sw_first_span(spans, value);
    uint32_t last = sw_last_span(spans, value);
    const SwLink *link = sw_sole_link(model, value);
    for (uint32_t span = first; span <= last; span++) {
        SwUnknown held = model->taken[span];
        if (held >= SW_ONE)
            continue;
        if (span < last)
            charge_rise(&model->linear, held, SW_ONE, fetch_price(model, value, frequency));
        if (sw_is_constant(model, value) ||
            (link && held == model->taken[sw_last_span(spans, link->from)]))
            continue;
        sw_linear_term(&model->linear, held, 1);
        sw_linear_term(&model->linear, (span == first ? model->slots_in : model->slots_out)[value],
                       1);
        sw_linear_at_least(&model->linear, 1);
    }
}

/* A constant that the block never reads is in a register only where a definition is kept. */
static void state_keeps(SwModel *model, uint32_t value) {
    SwLinear *linear = &model->linear;
    const SwLists *mentions = &model->spans->mentions;
    for (uint32_t i = mentions->start[value]; i < mentions->start[value + 1]; i++)
        require_at_most(linear, model->taken[i + value + 1],
                        model->taken[sw_keep_choice(model, i)]);
    int32_t stores =
        stores_per_fetch(model, value, sw_linear_most(linear, model->slots_out[value]));
    if (!stores)
        return;
    for (uint32_t i = mentions->start[value]; i < mentions->start[value + 1]; i++)
        sw_linear_term(linear, model->taken[sw_keep_choice(model, i)], stores);
    sw_linear_term(linear, model->slots_in[value], 1);
    sw_linear_term(linear, model->slots_out[value], -1);
    sw_linear_at_least(linear, 0);
}

static void state_value(SwModel *model, uint32_t value) {
    uint64_t frequency = model->problem->frequencies.blocks[model->values->list.at[value].block];
    state_spans(model, value, frequency);
    charge_rise(&model->linear, model->slots_in[value], model->slots_out[value],
                store_price(model, frequency));
    if (model->may_be_stored[value])
        state_keeps(model, value);
}

/* ---- Along an edge ---- */

/* Into a block with no other way in, a load might as well wait. */
static void state_sole_link(SwModel *model, SwLink link) {
    SwLinear *linear = &model->linear;
    SwUnknown held = model->taken[sw_last_span(model->spans, link.from)];
    SwUnknown before = model->slots_out[link.from];
    SwUnknown after = model->slots_in[link.to];
    require_at_most(linear, model->taken[sw_first_span(model->spans, link.to)], held);
    if (after == SW_ZERO || after == before)
        return;
    charge_rise(linear, before, after,
                store_price(model, model->problem->frequencies.edges[link.edge]));
    int32_t stores = stores_per_fetch(model, link.from, sw_linear_most(linear, after));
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
} Fan;

static SwUnknown held_on_arrival(const SwModel *model, const SwLink *link) {
    return model->taken[sw_first_span(model->spans, link->to)];
}

/* One fetch serves every value that the source becomes. Returns it, or SW_ONE if the source is sure
 * to be in a register. */
static SwUnknown state_fetch(SwModel *model, const Fan *fan) {
    SwLinear *linear = &model->linear;
    SwWide price = fetch_price(model, fan->from, fan->frequency);
    bool is_sure = fan->held == SW_ONE;
    bool may_be_wanted = stores_per_fetch(model, fan->from, fan->most_slots) > 0;
    for (const SwLink *link = fan->first; link < fan->end; link++) {
        SwUnknown wanted = held_on_arrival(model, link);
        is_sure |= wanted == SW_ONE;
        may_be_wanted |= wanted != SW_ZERO && wanted != fan->held;
    }
    if (is_sure)
        charge_rise(linear, fan->held, SW_ONE, price);
    if (is_sure || !may_be_wanted)
        return is_sure ? SW_ONE : SW_ZERO;
    SwUnknown fetch = sw_linear_column(linear, 1);
    sw_linear_charge(linear, fetch, price);
    for (const SwLink *link = fan->first; link < fan->end; link++) {
        sw_linear_term(linear, fetch, 1);
        require_at_most(linear, held_on_arrival(model, link), fan->held);
    }
    return fetch;
}

/* Distinct values lie in distinct slots, and a store fills one. */
static void state_stores(SwModel *model, const Fan *fan, SwUnknown fetch) {
    SwLinear *linear = &model->linear;
    SwUnknown stores = sw_linear_column(linear, (uint32_t)SW_MIN(fan->most_slots, INT32_MAX));
    sw_linear_charge(linear, stores, store_price(model, fan->frequency));
    sw_linear_term(linear, stores, 1);
    sw_linear_term(linear, model->slots_out[fan->from], 1);
    for (const SwLink *link = fan->first; link < fan->end; link++)
        sw_linear_term(linear, model->slots_in[link->to], -1);
    sw_linear_at_least(linear, 0);
    int32_t per_fetch = stores_per_fetch(model, fan->from, fan->most_slots);
    if (!per_fetch)
        return;
    sw_linear_term(linear, fan->held, per_fetch);
    sw_linear_term(linear, fetch, per_fetch);
    sw_linear_term(linear, stores, -1);
    sw_linear_at_least(linear, 0);
}

static void state_fan(SwModel *model, const SwLink *first, const SwLink *end) {
    Fan fan = {.first = first,
               .end = end,
               .from = first->from,
               .frequency = model->problem->frequencies.edges[first->edge],
               .held = model->taken[sw_last_span(model->spans, first->from)]};
    for (const SwLink *link = first; link < end; link++)
        fan.most_slots += sw_linear_most(&model->linear, model->slots_in[link->to]);
    SwUnknown fetch = state_fetch(model, &fan);
    if (fan.most_slots)
        state_stores(model, &fan, fetch);
}

static void state_edges(SwModel *model) {
    const SwValues *values = model->values;
    for (uint32_t link = 0, end = 0; link < values->links.count; link = end) {
        const SwLink *first = &values->links.at[link];
        end = sw_fan_end(values, link);
        if (sw_sole_link(model, first->to))
            state_sole_link(model, *first);
        else if (sw_is_counted(model, first->from))
            state_fan(model, first, values->links.at + end);
    }
}

/* ---- The whole function ---- */

static void state_crowds(SwModel *model) {
    for (uint32_t number = 0; number < model->crowds.count; number++) {
        SwCrowd crowd = model->crowds.at[number];
        if (crowd.is_implied)
            continue;
        for (uint32_t i = crowd.first; i < crowd.first + crowd.count; i++)
            sw_linear_term(&model->linear, model->taken[model->crowd_members.at[i]], -1);
        sw_linear_term(&model->linear, model->extra_saves[crowd.cls], 1);
        sw_linear_at_least(&model->linear, -crowd.room);
    }
}

/* A saved register is stored in the prologue, and loaded before each return. */
static void charge_saves(SwModel *model) {
    const SwFunction *fn = model->values->fn;
    const uint64_t *frequencies = model->problem->frequencies.blocks;
    SwWide price = store_price(model, frequencies[0]);
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (sw_terminator(fn, &fn->blocks[block])->op == SW_OP_RET)
            price += (SwWide)frequencies[block] * model->problem->weights.load;
    sw_linear_charge(&model->linear, SW_ONE, price * sw_reg_count(model->saved));
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        sw_linear_charge(&model->linear, model->extra_saves[cls], price);
}

/* The model moves loads and stores between a block and its edges, which must not change their
 * price. */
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
    sw_mark_sources(model, marked);
    for (uint32_t value = 0; value < values->list.count; value++)
        marked[value] &= sw_is_constant(model, value) && sw_is_made(model->spans, value) &&
                         !sw_is_read(model->spans, value);
}

SwModelEnd sw_build_model(SwModel *model, uint32_t max_variables, SwError *error) {
    if (!conserves_flow(model, error))
        return SW_MODEL_REFUSED;
    model->linear.arena = model->arena;
    find_storable_constants(model);
    uint64_t max_members = SW_MIN((uint64_t)max_variables * MEMBERS_PER_VARIABLE, INT32_MAX);
    SwModelEnd end = sw_find_crowds(model, max_members, error);
    if (end != SW_MODEL_BUILT)
        return end;
    sw_choose_unknowns(model);
    for (uint32_t value = 0; value < model->values->list.count; value++)
        if (sw_is_counted(model, value))
            state_value(model, value);
    state_edges(model);
    state_crowds(model);
    charge_saves(model);
    return model->linear.columns.count > max_variables ? SW_MODEL_TOO_LARGE : SW_MODEL_BUILT;
}
