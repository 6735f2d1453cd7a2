/* Presolve: creates only the unknowns that matter. Outside the capacity constraints, a value in a
 * register may as well stay there, and one in memory may as well wait for its use. */
#include "core/support/set.h"
#include "oracles/bound/spill/model.h"

#define MAX_STRICT_SLOTS 8U /* keeps M small; a limit here cannot affect the bound */

const SwLink *sw_sole_link(const SwModel *model, uint32_t value) {
    SwList links = sw_list(&model->values->links_in, value);
    const SwLink *link = links.count == 1 ? &model->values->links.at[links.at[0]] : NULL;
    if (!link || model->is_seam[link->edge] || !sw_is_counted(model, link->from) ||
        !sw_is_counted(model, value))
        return NULL;
    return model->liberties && model->is_supplied[link->from] ? NULL : link;
}

static SwIds marked_values(const SwModel *model, const bool *marked) {
    SwIds found = {0};
    for (uint32_t value = 0; value < model->values->list.count; value++)
        if (marked[value])
            SW_PUSH(model->arena, found, value);
    return found;
}

/* ---- Registers ---- */

/* By choice. A constant can be held after a definition only if that is kept. */
static bool *find_constrained(const SwModel *model) {
    const SwValueSegments *segments = model->segments;
    bool *is_constrained = SW_NEW(model->arena, bool, 2 * (size_t)segments->count);
    for (uint32_t seg = 0; seg < segments->count; seg++)
        is_constrained[seg] = model->is_barred[seg];
    for (uint32_t number = 0; number < model->constraints.count; number++) {
        SwCapacityConstraint constraint = model->constraints.at[number];
        for (uint32_t i = 0; !constraint.is_implied && i < constraint.count; i++)
            is_constrained[model->members.at[constraint.first + i]] = true;
    }
    for (uint32_t value = 0; value < model->values->list.count; value++)
        for (uint32_t seg = sw_first_seg(segments, value); seg < sw_last_seg(segments, value);
             seg++)
            is_constrained[seg + 1] |=
                is_constrained[sw_keep_choice(model, sw_ref_after(value, seg))];
    if (model->liberties) {
        sw_mark_folded(model, is_constrained);
        sw_mark_crowded(model, is_constrained);
    }
    return is_constrained;
}

/* By value: whether a capacity constraint since its last reference may have left it spilled. */
static bool *find_maybe_spilled(const SwModel *model, const bool *is_constrained) {
    const SwValues *values = model->values;
    bool *maybe_spilled = SW_NEW(model->arena, bool, values->list.count);
    for (uint32_t value = 0; value < values->list.count; value++)
        maybe_spilled[value] = is_constrained[sw_last_seg(model->segments, value)];
    for (SwIds pending = marked_values(model, maybe_spilled); pending.count;) {
        SwList links = sw_list(&values->links_out, pending.at[--pending.count]);
        for (uint32_t i = 0; i < links.count; i++) {
            uint32_t to = values->links.at[links.at[i]].to;
            if (sw_is_counted(model, to) && !maybe_spilled[to] &&
                !sw_list(&model->segments->refs, to).count) {
                maybe_spilled[to] = true;
                SW_PUSH(model->arena, pending, to);
            }
        }
    }
    return maybe_spilled;
}

static void choose_registers(SwModel *model, uint32_t value, const bool *is_constrained,
                             const bool *maybe_spilled) {
    const SwValueSegments *segments = model->segments;
    uint32_t first = sw_first_seg(segments, value);
    uint32_t last = sw_last_seg(segments, value);
    const SwLink *link = sw_sole_link(model, value);
    for (uint32_t seg = first; seg <= last; seg++) {
        if (!segments->is_live[seg] || model->is_barred[seg])
            model->taken[seg] = SW_ZERO;
        else if (seg == first && link && !is_constrained[seg])
            model->taken[seg] = model->taken[sw_last_seg(segments, link->from)];
        else if (is_constrained[seg] || (first == last && maybe_spilled[value]))
            model->taken[seg] = sw_linear_column(&model->linear, 1);
        else
            model->taken[seg] = SW_ONE;
    }
    for (uint32_t seg = first; seg < last; seg++) {
        uint32_t keep = sw_keep_choice(model, sw_ref_after(value, seg));
        model->taken[keep] = is_constrained[keep] ? sw_linear_column(&model->linear, 1) : SW_ONE;
    }
}

/* ---- Slots ---- */

static uint32_t *find_most_slots(const SwModel *model) {
    const SwValueSegments *segments = model->segments;
    uint32_t count = model->values->list.count;
    bool *uses_slot = SW_NEW(model->arena, bool, count);
    for (uint32_t value = 0; value < count; value++)
        for (uint32_t seg = sw_first_seg(segments, value); seg <= sw_last_seg(segments, value);
             seg++)
            uses_slot[value] |= !sw_is_constant(model, value) && segments->is_live[seg] &&
                                model->taken[seg] != SW_ONE;
    SwSlotCounting counting = {model->form == SW_MODEL_STRICT, model->form == SW_MODEL_COARSE};
    return sw_find_most_slots(model->arena, model->values, counting, uses_slot);
}

/* A count that starts from `earlier`, and may rise. */
static SwUnknown slot_count(SwModel *model, SwUnknown earlier, uint32_t most) {
    return sw_linear_column(&model->linear, SW_MAX(most, sw_linear_most(&model->linear, earlier)));
}

static void choose_slots(SwModel *model, uint32_t value, uint32_t most,
                         const bool *is_constrained) {
    const SwValueSegments *segments = model->segments;
    const SwLink *link = sw_sole_link(model, value);
    SwUnknown earlier = link ? model->slots_out[link->from] : SW_ZERO;
    SwUnknown in = SW_ZERO;
    model->may_use_any_slots[value] =
        most == SW_ALL_SLOTS || (link && model->may_use_any_slots[link->from]);
    if (model->form == SW_MODEL_STRICT)
        most = SW_MIN(most, MAX_STRICT_SLOTS);
    else if (model->form == SW_MODEL_COARSE && model->may_use_any_slots[value])
        most = SW_MIN(most, 1);
    /* The checker does not see that a slot filled earlier holds a constant defined afresh. */
    bool starts_afresh = model->form == SW_MODEL_STRICT && sw_is_defined(segments, value);
    if (most && model->values->list.at[value].live_in && !starts_afresh)
        in = link && !is_constrained[sw_first_seg(segments, value)]
                 ? earlier
                 : slot_count(model, earlier, most);
    model->slots_in[value] = in;
    model->slots_out[value] =
        most && sw_list(&segments->refs, value).count ? slot_count(model, in, most) : in;
}

void sw_choose_unknowns(SwModel *model) {
    const SwValues *values = model->values;
    const bool *is_constrained = find_constrained(model);
    const bool *maybe_spilled = find_maybe_spilled(model, is_constrained);
    model->taken = sw_new_ids(model->arena, 2 * (size_t)model->segments->count);
    model->slots_in = sw_new_ids(model->arena, values->list.count);
    model->slots_out = sw_new_ids(model->arena, values->list.count);
    model->may_use_any_slots = SW_NEW(model->arena, bool, values->list.count);
    SwIds counted = {0};
    for (uint32_t i = 0; i < values->reached.count; i++) {
        uint32_t block = values->reached.at[i];
        for (uint32_t value = values->first[block]; value < values->first[block + 1]; value++)
            if (sw_is_counted(model, value))
                SW_PUSH(model->arena, counted, value);
    }
    for (uint32_t i = 0; i < counted.count; i++)
        choose_registers(model, counted.at[i], is_constrained, maybe_spilled);
    const uint32_t *most = find_most_slots(model);
    for (uint32_t i = 0; i < counted.count; i++)
        choose_slots(model, counted.at[i], most[counted.at[i]], is_constrained);
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        model->extra_saves[cls] =
            sw_linear_column(&model->linear, sw_reg_count(model->optional & sw_class_regs(cls)));
}
