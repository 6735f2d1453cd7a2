#include "core/alloc/swcc/demand.h"

static void note_if_full(SwccDemand *demand, int cls, uint32_t segment, uint32_t place) {
    SwSpan *full = &demand->full[cls][segment];
    if (demand->profile[place].of[cls] < swcc_capacity(demand->layout, cls))
        return;
    full->start = full->end ? SW_MIN(full->start, place) : place;
    full->end = SW_MAX(full->end, place + 1);
}

/* A constant is cheaper to compute again than any global is to spill, so it makes no demand between
 * its uses. */
static void forget_constants(const SwccLayout *layout, const SwccSegment *segment) {
    for (uint32_t at = segment->first_step; at < segment->end_step; at++) {
        const SwccStep *step = &layout->steps.at[at];
        for (uint32_t i = 0; i < step->touch_count; i++) {
            SwccTouch *touch = &swcc_touches(layout, step)[i];
            if (layout->recipes[touch->value] != SW_NONE)
                touch->before = touch->after = false;
        }
    }
}

/* What the segment would have to spare if every global that it mentions had a register throughout.
 */
static SwccCount find_spare(const SwccLayout *layout, const SwccSegment *segment) {
    SwccCount change = {{0}};
    SwccCount peak = {{0}};
    SwccCount exposed = {{0}};
    for (uint32_t at = segment->first_step; at < segment->end_step; at++) {
        const SwccStep *step = &layout->steps.at[at];
        for (uint32_t i = 0; i < step->touch_count; i++) {
            SwccTouch *touch = &swcc_touches(layout, step)[i];
            if (layout->recipes[touch->value] != SW_NONE)
                continue;
            exposed.of[swcc_class(layout, touch->value)] += touch->reads && !touch->before;
            touch->before = touch->reads;
            touch->after = touch->alive;
        }
        SwccLoad load = sw_swcc_load(layout, step, change);
        for (int cls = 0; cls < SW_CLASSES; cls++)
            peak.of[cls] = SW_MAX(peak.of[cls], SW_MAX(load.reading.of[cls], load.writing.of[cls]));
        change = load.after;
    }
    SwccCount spare;
    for (int cls = 0; cls < SW_CLASSES; cls++)
        spare.of[cls] = swcc_capacity(layout, cls) - exposed.of[cls] - peak.of[cls];
    return spare;
}

SwccDemand sw_swcc_demand(SwccPlanner *planner) {
    const SwccLayout *layout = planner->layout;
    uint32_t count = layout->segments.count;
    SwccDemand demand = {
        layout,
        SW_NEW(layout->arena, SwccCount, 2 * (size_t)layout->steps.count),
        {SW_NEW(layout->arena, SwSpan, count), SW_NEW(layout->arena, SwSpan, count)},
        SW_NEW(layout->arena, SwccCount, count)};
    for (uint32_t number = 0; number < count; number++) {
        const SwccSegment *segment = &layout->segments.at[number];
        SwccCount start = sw_swcc_plan(planner, segment);
        forget_constants(layout, segment);
        sw_swcc_profile(layout, segment, start, demand.profile);
        for (uint32_t place = 2 * segment->first_step; place < 2 * segment->end_step; place++)
            for (int cls = 0; cls < SW_CLASSES; cls++)
                note_if_full(&demand, cls, number, place);
        demand.spare[number] = find_spare(layout, segment);
    }
    return demand;
}

bool sw_swcc_is_demanded(const SwccDemand *demand, SwClass cls, SwccStretch stretch) {
    SwSpan full = demand->full[cls][stretch.segment];
    return stretch.start < stretch.end && full.start < stretch.end && stretch.start < full.end;
}

void sw_swcc_occupy(SwccDemand *demand, SwClass cls, SwccStretch stretch) {
    for (uint32_t place = stretch.start; place < stretch.end; place++) {
        demand->profile[place].of[cls]++;
        note_if_full(demand, (int)cls, stretch.segment, place);
    }
}

bool sw_swcc_is_crowded(const SwccDemand *demand, SwClass cls, uint32_t segment) {
    return demand->spare[segment].of[cls] <= 0 || demand->full[cls][segment].end;
}

void sw_swcc_pass_through(SwccDemand *demand, SwClass cls, uint32_t segment) {
    demand->spare[segment].of[cls]--;
    sw_swcc_occupy(demand, cls, swcc_whole(demand->layout, segment));
}

/* Leaves in `globals` the mentioned values that are live at either end of the segment. */
static void find_globals(const SwccLayout *layout, const SwccSegment *segment, SwSet *globals) {
    globals->count = 0;
    for (uint32_t at = segment->first_step; at < segment->end_step; at++) {
        const SwccStep *step = &layout->steps.at[at];
        for (uint32_t i = 0; i < step->touch_count; i++) {
            const SwccTouch *touch = &swcc_touches(layout, step)[i];
            if ((touch->reads && !touch->before) || (touch->alive && !touch->after))
                sw_set_add(globals, touch->value);
        }
    }
}

SwccCount sw_swcc_local_demand(SwccPlanner *planner, const SwccSegment *segment) {
    const SwccLayout *layout = planner->layout;
    SwccCount live = sw_swcc_plan(planner, segment);
    SwccCount peak = live;
    find_globals(layout, segment, &planner->wanted);
    for (uint32_t at = segment->first_step; at < segment->end_step; at++) {
        const SwccStep *step = &layout->steps.at[at];
        for (uint32_t i = 0; i < step->touch_count; i++) {
            const SwccTouch *touch = &swcc_touches(layout, step)[i];
            if (!sw_set_has(&planner->wanted, touch->value))
                live.of[swcc_class(layout, touch->value)] += touch->after - touch->before;
        }
        for (int cls = 0; cls < SW_CLASSES; cls++)
            peak.of[cls] = SW_MAX(peak.of[cls], live.of[cls]);
    }
    return peak;
}
