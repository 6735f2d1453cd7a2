/* Finds the rows that a contest must heed. */
#include "core/alloc/split/contest.h"

/* The part of its price that a row hands on when it is left out. */
#define MERGED_SHARE 0.3F

SwField sw_field(const SwPlan *plan, SwClass cls, const int32_t *capacity) {
    SwField field = {cls, capacity, SW_NEW(plan->arena, SwRowUse, plan->row_count + 1)};
    SwRowUse *rows = field.rows;
    for (const SwSegment *segment = plan->segments.at;
         segment < plan->segments.at + plan->segments.count; segment++) {
        if (segment->from == segment->to || sw_segment_class(plan, segment) != cls)
            continue;
        uint32_t length = segment->to - segment->from;
        rows[segment->from].demand++;
        rows[segment->to].demand--;
        rows[segment->from].longest_starting = SW_MAX(rows[segment->from].longest_starting, length);
        rows[segment->to].longest_ending = SW_MAX(rows[segment->to].longest_ending, length);
    }
    for (uint32_t row = 0; row < plan->row_count; row++)
        rows[row + 1].demand += rows[row].demand;
    return field;
}

/* A row that takes many registers at a stroke, as a call does, decides more than one among a run of
 * crowded rows, each of which differs from the last by a value. */
static float price_of(const SwField *field, uint32_t row) {
    enum { STROKE_PRICE = 12 };
    return field->capacity[0] - field->capacity[row] > 3 ? STROKE_PRICE : 1;
}

/* A crowded row is left out if its neighbour has all of its segments and no more registers. */
uint32_t *sw_find_crowded_rows(SwContest *contest, const SwField *field, int32_t fewer) {
    uint32_t row_count = contest->plan->row_count;
    uint32_t *before = SW_NEW(contest->arena, uint32_t, row_count + 1);
    uint32_t last = 0;  /* the row that was kept last */
    bool lost = true;   /* one of its segments has ended since */
    uint32_t reach = 0; /* the farthest end of those that have started since */
    for (uint32_t row = 0; row < row_count; row++) {
        const SwRowUse *here = &field->rows[row];
        lost |= here->longest_ending >= row - last;
        reach = SW_MAX(reach, row + here->longest_starting);
        int32_t capacity = SW_MAX(field->capacity[row] - fewer, 0);
        if (here->demand <= capacity)
            continue;
        SwCrowdedRow *kept =
            contest->rows.count ? &contest->rows.at[contest->rows.count - 1] : NULL;
        float price = price_of(field, row);
        if (kept && reach <= row && capacity >= kept->capacity) {
            kept->price += price * MERGED_SHARE;
            continue;
        }
        if (kept && !lost && capacity <= kept->capacity) {
            price += kept->price * MERGED_SHARE;
            before[last + 1] = 0;
            contest->rows.count--;
        }
        SW_PUSH(contest->arena, contest->rows, (SwCrowdedRow){capacity, capacity, price});
        before[row + 1] = 1;
        last = row, lost = false, reach = 0;
    }
    for (uint32_t row = 0; row < row_count; row++)
        before[row + 1] += before[row];
    contest->full = SW_NEW(contest->arena, uint64_t, contest->rows.count / 64 + 1);
    for (uint32_t row = 0; row < contest->rows.count; row++)
        contest->full[row / 64] |= (uint64_t)!contest->rows.at[row].room << row % 64;
    return before;
}

void sw_set_resident(SwContest *contest, SwClaim *claim, bool resident) {
    int change = claim->resident - resident;
    for (uint32_t row = claim->low; change && row < claim->high; row++) {
        int32_t *room = &contest->rows.at[row].room;
        contest->full[row / 64] ^= (uint64_t)(!*room || !(*room + change)) << row % 64;
        *room += change;
    }
    claim->resident = resident;
}
