/* The places of the total model, and their capacities. */
#include "core/support/set.h"
#include "oracles/bound/total/model.h"

/* Splits each place that has registers both in and out of the set. */
static void tell_apart(SwTotalModel *model, SwRegSet regs) {
    for (uint32_t i = model->places.count; i-- > 0;) {
        SwPlace part = model->places.at[i];
        part.regs &= regs;
        if (!part.regs || part.regs == model->places.at[i].regs)
            continue;
        model->places.at[i].regs &= ~regs;
        SW_PUSH(model->arena, model->places, part);
    }
}

static void single_out(SwTotalModel *model, SwRegSet regs) {
    while (regs)
        tell_apart(model, sw_reg_bit(sw_take_reg(&regs)));
}

/* Returns the registers that operands are fixed to. */
static SwRegSet tell_apart_by_instructions(SwTotalModel *model) {
    const SwFunction *fn = model->values->fn;
    SwRegSet fixed = 0;
    for (const SwInst *inst = fn->insts; inst < fn->insts + fn->inst_count; inst++) {
        uint32_t count = (uint32_t)inst->def_count + inst->use_count;
        fixed |= sw_checker_fixed_regs(sw_defs(fn, inst), count);
        tell_apart(model, inst->clobbers);
        for (uint32_t i = 0; fn->details && i < count; i++)
            tell_apart(model, sw_allowed_regs(fn, &sw_defs(fn, inst)[i]));
    }
    single_out(model, fixed);
    return fixed;
}

static void add_place(SwTotalModel *model, SwRegSet regs, SwClass cls, bool is_outside) {
    SW_PUSH(model->arena, model->places, (SwPlace){regs, cls, is_outside, SW_ZERO});
}

static void charge_saves(SwTotalModel *model, SwRegSet forced, SwRegSet optional) {
    SwWide price = sw_save_price(model->problem) * model->spill_factor;
    sw_linear_charge(&model->linear, SW_ONE, price * sw_reg_count(forced));
    for (SwPlace *place = model->places.at; place < model->places.at + model->places.count;
         place++) {
        if (!(place->regs & optional))
            continue;
        place->saved = sw_linear_column(&model->linear, sw_reg_count(place->regs));
        sw_linear_charge(&model->linear, place->saved, price);
    }
}

void sw_find_places(SwTotalModel *model) {
    SwRegSet regs = model->problem->regs;
    SwRegSet forced = sw_forced_saves(model->values);
    SwRegSet optional = regs & sw_checker_convention(model->values->fn).preserved & ~forced;
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        model->slots[cls] = model->places.count;
        add_place(model, 0, cls, false);
        if (regs & sw_class_regs(cls))
            add_place(model, regs & sw_class_regs(cls), cls, false);
    }
    tell_apart(model, optional);
    SwRegSet outside = tell_apart_by_instructions(model) & ~regs;
    for (uint32_t i = model->places.count; i-- > 0;)
        if (sw_reg_count(model->places.at[i].regs) <= model->most_alike)
            single_out(model, model->places.at[i].regs);
    while (outside) {
        SwReg reg = sw_take_reg(&outside);
        add_place(model, sw_reg_bit(reg), sw_reg_class(reg), true);
    }
    charge_saves(model, forced, optional);
}

void sw_constrain_capacity(SwTotalModel *model, uint32_t state) {
    SwMoment moment = model->states.at[state];
    for (uint32_t number = 0; number < model->places.count; number++) {
        SwPlace place = model->places.at[number];
        if (!place.regs || place.cls != moment.cls)
            continue;
        for (uint32_t node = moment.first; node < sw_rivals_end(model, state); node++)
            sw_linear_term(&model->linear, model->nodes.at[node].counts[number], -1);
        sw_linear_term(&model->linear, place.saved, 1);
        sw_linear_at_least(&model->linear,
                           place.saved == SW_ZERO ? -(int64_t)sw_reg_count(place.regs) : 0);
    }
}

void sw_register_terms(SwTotalModel *model, const SwUnknown *by_place, int32_t factor) {
    for (uint32_t place = 0; place < model->places.count; place++)
        if (model->places.at[place].regs)
            sw_linear_term(&model->linear, by_place[place], factor);
}
