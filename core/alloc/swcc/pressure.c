#include "core/alloc/swcc/pressure.h"

SwccPlanner sw_swcc_planner(SwccLayout *layout) {
    uint32_t count = layout->fn->var_count;
    return (SwccPlanner){layout, sw_set_new(layout->arena, count),
                         SW_NEW(layout->arena, uint32_t, count),
                         SW_NEW(layout->arena, SwReg, count)};
}

static void want(SwccPlanner *planner, SwVar value, uint32_t next, SwReg wish) {
    sw_set_add(&planner->wanted, value);
    planner->next[value] = next;
    planner->wish[value] = wish;
}

/* A source that dies in a copy, or in a tie, would best be where the result wants to go. */
static SwReg inherited_wish(const SwccPlanner *planner, const SwccStep *step, SwVar value) {
    const SwccLayout *layout = planner->layout;
    const SwInst *inst = &layout->fn->insts[step->inst];
    if (!inst->def_count || step->pinned)
        return SW_NO_REG;
    uint32_t source = sw_inst_is_copy(layout->fn, inst) ? 1 : sw_defs(layout->fn, inst)->tied;
    if (!source || layout->webs.of_var[sw_uses(layout->fn, inst)[source - 1].var] != value)
        return SW_NO_REG;
    return swcc_touches(layout, step)->wish;
}

static void look_ahead(SwccPlanner *planner, uint32_t at) {
    const SwccStep *step = &planner->layout->steps.at[at];
    for (uint32_t i = 0; i < step->touch_count; i++) {
        SwccTouch *touch = &swcc_touches(planner->layout, step)[i];
        touch->after = touch->alive && sw_set_has(&planner->wanted, touch->value);
        touch->next = planner->next[touch->value];
        touch->wish = touch->after ? planner->wish[touch->value] : touch->fixed;
        if (touch->wish == SW_NO_REG && touch->reads)
            touch->wish = touch->after ? touch->fixed : inherited_wish(planner, step, touch->value);
        if (touch->reads)
            want(planner, touch->value, at, touch->wish);
        else
            sw_set_remove(&planner->wanted, touch->value);
    }
}

static void look_behind(SwccPlanner *planner, const SwccStep *step) {
    for (uint32_t i = 0; i < step->touch_count; i++) {
        SwccTouch *touch = &swcc_touches(planner->layout, step)[i];
        touch->before = touch->reads && sw_set_has(&planner->wanted, touch->value);
        sw_set_add(&planner->wanted, touch->value);
    }
}

SwccCount sw_swcc_plan(SwccPlanner *planner, const SwccSegment *segment) {
    const SwccLayout *layout = planner->layout;
    const SwccHolds *in = &layout->holds[segment->in];
    const SwccHolds *out = in + 1;
    SwccCount start = {{0}};
    planner->wanted.count = 0;
    for (uint32_t i = 0; i < out->count; i++)
        want(planner, out->at[i].value, segment->end_step, out->at[i].reg);
    for (uint32_t at = segment->end_step; at-- > segment->first_step;)
        look_ahead(planner, at);
    for (SwccHold *hold = in->at; in->count && hold < in->at + in->count; hold++) {
        bool wanted = sw_set_has(&planner->wanted, hold->value);
        hold->next = wanted ? planner->next[hold->value] : SW_NONE;
        hold->wish = planner->wish[hold->value];
        start.of[sw_reg_class(hold->reg)] += wanted;
    }
    planner->wanted.count = 0;
    for (uint32_t i = 0; i < in->count; i++)
        sw_set_add(&planner->wanted, in->at[i].value);
    for (uint32_t at = segment->first_step; at < segment->end_step; at++)
        look_behind(planner, &layout->steps.at[at]);
    return start;
}

SwccLoad sw_swcc_load(const SwccLayout *layout, const SwccStep *step, SwccCount before) {
    SwccLoad load = {before, before, before};
    const SwccTouch *touches = swcc_touches(layout, step);
    for (const SwccTouch *touch = touches; touch < touches + step->touch_count; touch++) {
        SwClass cls = swcc_class(layout, touch->value);
        load.reading.of[cls] += touch->reads && !touch->before && touch->needs_reg;
        load.writing.of[cls] +=
            (touch->after || (touch->writes && touch->needs_reg)) - touch->before;
        load.after.of[cls] += touch->after - touch->before;
    }
    const SwInst *inst = &layout->fn->insts[step->inst];
    const SwOperand *defs = sw_defs(layout->fn, inst);
    for (uint32_t i = 0; i < inst->def_count && !step->pinned; i++)
        load.reading.of[swcc_class(layout, defs[i].var)] += defs[i].early;
    return load;
}

void sw_swcc_profile(const SwccLayout *layout, const SwccSegment *segment, SwccCount start,
                     SwccCount *profile) {
    for (size_t at = segment->first_step; at < segment->end_step; at++) {
        SwccLoad load = sw_swcc_load(layout, &layout->steps.at[at], start);
        profile[2 * at] = load.reading;
        profile[2 * at + 1] = load.writing;
        start = load.after;
    }
}
