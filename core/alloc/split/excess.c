/* Finds the points of excess pressure. */
#include "core/alloc/split/spill_problem.h"

/* A dominated point adds this share of its length to the point that dominates it, so that a long
 * run of excess counts for more than one point, but for less than all of its points. */
#define DOMINATED_SHARE 0.3F

/* A point that loses many registers at once, as at a call, forces more spills than one in a run of
 * excess points that differ by a value each. Ordinary operands take up to three registers. */
static float length_of(const SwClassPressure *pressure, uint32_t point) {
    enum { ORDINARY_OPERANDS = 3 };
    return pressure->regs - pressure->points[point].capacity > ORDINARY_OPERANDS ? SW_CALL_LENGTH
                                                                                 : 1;
}

/* A point is dominated, and dropped, if a neighbour has all its segments and no more capacity. */
static uint32_t *find_points(SwSpillProblem *spill, const SwClassPressure *pressure) {
    uint32_t point_count = spill->plan->point_count;
    uint32_t *before = SW_NEW(spill->arena, uint32_t, point_count + 1);
    uint32_t last = 0;     /* the point that was kept last */
    bool has_ended = true; /* one of its segments has ended since */
    uint32_t reach = 0;    /* the farthest end of those that have started since */
    for (uint32_t point = 0; point < point_count; point++) {
        const SwPointPressure *here = &pressure->points[point];
        has_ended |= here->longest_ending >= point - last;
        reach = SW_MAX(reach, point + here->longest_starting);
        int32_t capacity = SW_MAX(here->capacity - spill->most_unused, 0);
        if (here->live <= capacity)
            continue;
        SwExcessPoint *kept =
            spill->points.count ? &spill->points.at[spill->points.count - 1] : NULL;
        float length = length_of(pressure, point);
        if (kept && reach <= point && capacity >= kept->capacity) {
            kept->length += length * DOMINATED_SHARE;
            continue;
        }
        if (kept && !has_ended && capacity <= kept->capacity) {
            length += kept->length * DOMINATED_SHARE;
            before[last + 1] = 0;
            spill->points.count--;
        }
        SW_PUSH(spill->arena, spill->points, (SwExcessPoint){capacity, .length = length});
        before[point + 1] = 1;
        last = point, has_ended = false, reach = 0;
    }
    for (uint32_t point = 0; point < point_count; point++)
        before[point + 1] += before[point];
    return before;
}

uint32_t *sw_find_excess_points(SwSpillProblem *spill, const SwClassPressure *pressure) {
    const SwPlan *plan = spill->plan;
    uint32_t *before = find_points(spill, pressure);
    spill->length_before = SW_NEW(spill->arena, double, spill->points.count + 1);
    spill->full = SW_NEW(spill->arena, uint64_t, spill->points.count / 64 + 1);
    for (uint32_t i = 0; i < plan->fn->block_count; i++) {
        SwSpan span = plan->blocks[plan->cfg.order[i]].points;
        SwZone zone = {.low = before[span.start], .high = before[span.end]};
        for (uint32_t point = zone.low; point < zone.high; point++) {
            spill->points.at[point].zone = spill->zones.count;
            spill->length_before[point + 1] =
                spill->length_before[point] + spill->points.at[point].length;
        }
        if (zone.low < zone.high)
            SW_PUSH(spill->arena, spill->zones, zone);
    }
    return before;
}
