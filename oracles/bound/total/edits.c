/* What may happen to a value between two instructions or on an edge, and its price. */
#include "core/ir/loaded.h"
#include "oracles/bound/total/model.h"

/* The arcs of one passage that start from one node. */
typedef struct {
    SwTotalModel *model;
    SwArc *first, *end;
    SwNode from;
    SwValue value;
    uint64_t frequency;
    SwWide write, reload, store;
} Fan;

/* A register that a move could fill might be filled more cheaply by a reload. */
static void set_prices(Fan *fan) {
    const SwProblem *problem = fan->model->problem;
    SwWeights weights = problem->weights;
    bool is_constant = fan->value.remat_def != SW_NONE;
    uint32_t remat = is_constant ? sw_remat_weight(problem, fan->value.remat_def) : 0;
    remat = fan->model->is_strict ? remat : SW_MIN(remat, weights.load);
    fan->reload = sw_edit_price(problem, is_constant ? remat : weights.load, fan->frequency) *
                  fan->model->spill_factor;
    fan->store = sw_edit_price(problem, weights.store, fan->frequency) * fan->model->spill_factor;
    fan->write = SW_MIN(fan->reload, sw_edit_price(problem, weights.move, fan->frequency));
}

static SwUnknown count_at_end(const SwTotalModel *model, const SwArc *arc, uint32_t place) {
    return model->nodes.at[arc->to].counts[place];
}

static void add_writes(const Fan *fan, SwArc *arc) {
    SwTotalModel *model = fan->model;
    arc->writes = sw_new_unknowns(model);
    arc->frequency = fan->frequency;
    for (uint32_t place = 0; place < model->places.count; place++) {
        SwUnknown after = count_at_end(model, arc, place);
        bool is_new = after == SW_ZERO || fan->from.counts[place] == SW_ZERO;
        arc->writes[place] =
            is_new ? after
                   : sw_linear_column(&model->linear, sw_linear_most(&model->linear, after));
        sw_linear_charge(&model->linear, arc->writes[place],
                         model->places.at[place].regs ? fan->write : fan->store);
        if (is_new || fan->end == fan->first + 1)
            continue;
        sw_linear_term(&model->linear, after, 1);
        sw_linear_term(&model->linear, arc->writes[place], -1);
        sw_linear_at_least(&model->linear, 0);
    }
}

/* Of a value that might use any number of slots, the model only says whether it has one. */
static bool is_saturated(const SwTotalModel *model, uint32_t node) {
    return model->most_slots[model->nodes.at[node].value] == SW_ALL_SLOTS;
}

void sw_constrain_keeping(SwTotalModel *model, const SwArc *first, const SwArc *end) {
    for (uint32_t place = 0; place < model->places.count; place++) {
        uint32_t most = 0;
        for (const SwArc *arc = first; arc < end; arc++) {
            most += sw_linear_most(&model->linear, count_at_end(model, arc, place));
            sw_linear_term(&model->linear, count_at_end(model, arc, place), -1);
            sw_linear_term(&model->linear, sw_writes(arc, place), 1);
        }
        bool serves_all = !model->places.at[place].regs && is_saturated(model, first->from);
        if (most)
            sw_linear_term(&model->linear, model->nodes.at[first->from].counts[place],
                           serves_all ? (int32_t)most : 1);
        sw_linear_at_least(&model->linear, 0);
    }
}

/* The reload is one of the writes, so it pays only the difference. */
static SwUnknown constrain_reload(const Fan *fan) {
    SwLinear *linear = &fan->model->linear;
    if (fan->from.held == SW_ONE)
        return SW_ZERO;
    SwUnknown reload = sw_linear_column(linear, 1);
    sw_linear_charge(linear, reload, fan->reload - fan->write);
    for (const SwArc *arc = fan->first; arc < fan->end; arc++) {
        sw_linear_term(linear, reload, 1);
        sw_linear_term(linear, fan->from.held, 1);
        sw_linear_term(linear, fan->model->nodes.at[arc->to].held, -1);
        sw_linear_at_least(linear, 0);
    }
    return reload;
}

/* A store needs the value in a register: one that it was in, one that it is reloaded into and stays
 * in, one that it only passes through, or the zero register. */
static void constrain_stores(const Fan *fan, SwUnknown reload) {
    SwTotalModel *model = fan->model;
    SwLinear *linear = &model->linear;
    uint32_t slots = model->slots[fan->value.cls];
    uint32_t most = 0;
    for (const SwArc *arc = fan->first; arc < fan->end; arc++)
        most += sw_linear_most(linear, arc->writes[slots]);
    bool has_its_slot = fan->value.remat_def == SW_NONE && most == 1 && !model->is_strict &&
                        model->most_slots[fan->from.value] == 1;
    if (!most || has_its_slot || fan->from.held == SW_ONE)
        return;
    SwUnknown passing = sw_linear_column(linear, 1);
    SwUnknown zeros = fan->value.is_zero ? sw_linear_column(linear, most) : SW_ZERO;
    sw_linear_charge(linear, passing, fan->reload);
    sw_linear_charge(linear, zeros,
                     (SwWide)fan->frequency * model->problem->weights.remat * model->spill_factor);
    sw_linear_term(linear, fan->from.held, (int32_t)most);
    sw_linear_term(linear, reload, (int32_t)most);
    sw_linear_term(linear, passing, (int32_t)most);
    sw_linear_term(linear, zeros, 1);
    for (const SwArc *arc = fan->first; arc < fan->end; arc++)
        sw_linear_term(linear, arc->writes[slots], -1);
    sw_linear_at_least(linear, 0);
    for (const SwArc *arc = fan->first; arc < fan->end; arc++)
        sw_register_terms(model, arc->writes, 1);
    sw_linear_term(linear, reload, -1);
    sw_linear_at_least(linear, 0);
}

void sw_constrain_edits(SwTotalModel *model, uint64_t frequency) {
    SwPassage passage = model->passages.at[model->passages.count - 1];
    for (uint32_t first = passage.first, end = first; end < model->arcs.count; first = end) {
        while (end < model->arcs.count && model->arcs.at[end].from == model->arcs.at[first].from)
            end++;
        Fan fan = {model, model->arcs.at + first, model->arcs.at + end,
                   model->nodes.at[model->arcs.at[first].from], .frequency = frequency};
        fan.value = model->values->list.at[fan.from.value];
        set_prices(&fan);
        model->linear.scale = (float)(fan.write + fan.store);
        for (SwArc *arc = fan.first; arc < fan.end; arc++)
            add_writes(&fan, arc);
        sw_constrain_keeping(model, fan.first, fan.end);
        constrain_stores(&fan, constrain_reload(&fan));
    }
}
