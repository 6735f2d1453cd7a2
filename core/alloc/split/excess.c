/* Finds the points of excess pressure. */
#include "core/alloc/split/spill_problem.h"

/* A dominated point adds this share of its length to the point that dominates it, so that a long
 * run of excess counts for more than one point, but for less than all of its points. */
#define DOMINATED_SHARE 0.3F

SwClassPressure sw_class_pressure(const SwPlan *plan, SwClass cls, const int32_t *capacity) {
    SwClassPressure pressure = {
        cls, capacity, .points = SW_NEW(plan->arena, SwPointPressure, plan->point_count + 1)};
    SwPointPressure *points = pressure.points;
    for (const SwSegment *segment = plan->segments.at;
         segment < plan->segments.at + plan->segments.count; segment++) {
        if (segment->from == segment->to || sw_segment_class(plan, segment) != cls)
            continue;
        pressure.has_barred |= segment->barred;
        if (segment->barred)
            continue;
        uint32_t length = segment->to - segment->from;
        points[segment->from].live++;
        points[segment->to].live--;
        points[segment->from].longest_starting =
            SW_MAX(points[segment->from].longest_starting, length);
        points[segment->to].longest_ending = SW_MAX(points[segment->to].longest_ending, length);
    }
    for (uint32_t point = 0; point < plan->point_count; point++)
        points[point + 1].live += points[point].live;
    return pressure;
}

/* A point that loses many registers at once, as at a call, forces more spills than one in a run of
 * excess points that differ by a value each. Ordinary operands take up to three registers. */
static float length_of(const SwClassPressure *pressure, uint32_t point) {
    enum { ORDINARY_OPERANDS = 3, CALL_LENGTH = 12 };
    return pressure->capacity[0] - pressure->capacity[point] > ORDINARY_OPERANDS ? CALL_LENGTH : 1;
}

/* A point is dominated, and dropped, if a neighbour has all its segments and no more capacity. */
uint32_t *sw_find_excess_points(SwSpillProblem *spill, const SwClassPressure *pressure,
                                int32_t unused) {
    uint32_t point_count = spill->plan->point_count;
    uint32_t *before = SW_NEW(spill->arena, uint32_t, point_count + 1);
    uint32_t last = 0;     /* the point that was kept last */
    bool has_ended = true; /* one of its segments has ended since */
    uint32_t reach = 0;    /* the farthest end of those that have started since */
    for (uint32_t point = 0; point < point_count; point++) {
        const SwPointPressure *here = &pressure->points[point];
        has_ended |= here->longest_ending >= point - last;
        reach = SW_MAX(reach, point + here->longest_starting);
        int32_t capacity = SW_MAX(pressure->capacity[point] - unused, 0);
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
        SW_PUSH(spill->arena, spill->points, (SwExcessPoint){capacity, capacity, length});
        before[point + 1] = 1;
        last = point, has_ended = false, reach = 0;
    }
    for (uint32_t point = 0; point < point_count; point++)
        before[point + 1] += before[point];
    return before;
}

SwSpillProblem sw_copy_problem(SwArena *arena, const SwSpillProblem *blank, int32_t unused) {
    SwSpillProblem spill = *blank;
    spill.arena = spill.cut.arena = arena;
    spill.unused = unused;
    spill.ranges.at = sw_copy(arena, blank->ranges.at, blank->ranges.count, sizeof(SwLiveRange));
    spill.segments.at =
        sw_copy(arena, blank->segments.at, blank->segments.count + 1, sizeof(SwSpillSegment));
    spill.points.at = sw_copy(arena, blank->points.at, blank->points.count, sizeof(SwExcessPoint));
    spill.full = SW_NEW(arena, uint64_t, spill.points.count / 64 + 1);
    for (uint32_t number = 0; number < spill.points.count; number++) {
        SwExcessPoint *point = &spill.points.at[number];
        point->residual = point->capacity += blank->unused - unused;
        spill.full[number / 64] |= (uint64_t)!point->residual << number % 64;
    }
    return spill;
}

void sw_set_resident(SwSpillProblem *spill, SwSpillSegment *seg, bool resident) {
    int change = seg->resident - resident;
    for (uint32_t point = seg->low; change && point < seg->high; point++) {
        int32_t *residual = &spill->points.at[point].residual;
        spill->full[point / 64] ^= (uint64_t)((*residual <= 0) != (*residual + change <= 0))
                                   << point % 64;
        *residual += change;
    }
    seg->resident = resident;
}
