/* Changes a spill problem's solution, and keeps copies of it. */
#include "core/alloc/split/spill_problem.h"

#include <string.h>

void sw_set_resident(SwSpillProblem *spill, SwSpillSegment *seg, bool resident) {
    int change = seg->resident - resident;
    SwExcessPoint *points = spill->points.at;
    uint64_t *full = spill->full;
    seg->resident = resident;
    for (uint32_t point = seg->low, end = change ? seg->high : 0; point < end; point++) {
        int32_t residual = points[point].residual;
        full[point / 64] ^= (uint64_t)(residual == resident) << point % 64;
        points[point].residual = residual + change;
    }
}

void sw_find_full_points(SwSpillProblem *spill) {
    memset(spill->full, 0, (spill->points.count / 64 + 1) * sizeof *spill->full);
    for (uint32_t point = 0; point < spill->points.count; point++)
        spill->full[point / 64] |= (uint64_t)(spill->points.at[point].residual <= 0) << point % 64;
}

void sw_remember(const SwSpillProblem *spill, SwSolution *solution) {
    if (!solution->points) {
        solution->segments = sw_alloc_raw(spill->arena, spill->segments.count, sizeof(bool[2]));
        solution->points = SW_NEW_RAW(spill->arena, SwExcessPoint, spill->points.count);
        solution->costs = SW_NEW_RAW(spill->arena, double, spill->ranges.count);
    }
    solution->unused = spill->unused;
    for (uint32_t id = 0; id < spill->segments.count; id++) {
        solution->segments[id][0] = spill->segments.at[id].resident;
        solution->segments[id][1] = spill->segments.at[id].stored;
    }
    for (uint32_t point = 0; point < spill->points.count; point++)
        solution->points[point] = spill->points.at[point];
    for (uint32_t i = 0; i < spill->ranges.count; i++)
        solution->costs[i] = spill->ranges.at[i].cost;
}

void sw_recall(SwSpillProblem *spill, const SwSolution *solution) {
    spill->unused = solution->unused;
    for (uint32_t id = 0; id < spill->segments.count; id++) {
        spill->segments.at[id].resident = solution->segments[id][0];
        spill->segments.at[id].stored = solution->segments[id][1];
    }
    for (uint32_t point = 0; point < spill->points.count; point++)
        spill->points.at[point] = solution->points[point];
    for (uint32_t i = 0; i < spill->ranges.count; i++)
        spill->ranges.at[i].cost = solution->costs[i];
    sw_find_full_points(spill);
}
