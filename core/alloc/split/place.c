/* With the other live ranges fixed, one range's loads and stores are placed by two minimum cuts,
 * whose nodes are its undecided segments. A load is paid where a spilled segment leads to a use or
 * to a resident segment; a store where a stored chain follows a definition or an unstored chain. */
#include "core/alloc/split/spill_problem.h"

#include "core/support/heap.h"

#define MOST_SIZE_IN_RUNS 1e9

static inline int64_t whole(SwPrice price, float frequency) {
    return (int64_t)sw_price(price, frequency);
}

/* The price in fractions of one run, so that no weight can overflow a cut. Nothing is quite free.
 */
static SwPrice in_runs(SwPrice price) {
    enum { FRACTIONS = 256 };
    if (price.run <= 0)
        return (SwPrice){0, 1};
    return (SwPrice){FRACTIONS, FRACTIONS * SW_MIN(price.size / price.run, MOST_SIZE_IN_RUNS) + 1};
}

/* Among equal costs it makes the fewest segments resident or, if `eager`, the most. */
static void place_loads(SwSpillProblem *spill, const SwLiveRange *range, bool eager) {
    SwSpillSegment *segments = spill->segments.at;
    SwCut *cut = &spill->cut;
    uint32_t count = 0;
    bool matters = eager; /* to other live ranges */
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg;
         seg++) {
        if (seg->barred) {
            seg->node = SW_OFF;
        } else if (seg->low == seg->high) {
            seg->node = sw_is_pinned(seg) ? SW_ON : count++;
        } else {
            seg->node = sw_seg_fits(spill, seg) ? count++ : SW_OFF;
            matters |= seg->node != SW_OFF;
        }
    }
    if (!matters)
        return;
    SwPrice price = in_runs(range->load);
    sw_cut_start(cut, count, range->end_edge - range->first_edge, eager);
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg; seg++)
        if (seg->end == SW_TO_USE)
            sw_connect(cut, seg->node, SW_ON, whole(price, seg->frequency));
    for (uint32_t i = range->first_edge; count && i < range->end_edge; i++) {
        const SwSpillEdge *edge = &spill->edges.at[i];
        if (edge->from != SW_NONE)
            sw_connect(cut, segments[edge->from].node,
                       edge->to == SW_NONE ? SW_ON : segments[edge->to].node,
                       whole(price, edge->frequency));
    }
    sw_cut_solve(cut);
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg; seg++)
        if (seg->resident != sw_is_on(cut, seg->node))
            sw_set_resident(spill, seg, !seg->resident);
}

static double count_cost(const SwSpillProblem *spill, const SwLiveRange *range) {
    const SwSpillSegment *segments = spill->segments.at;
    double cost = 0;
    for (const SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg;
         seg++) {
        cost += seg->end == SW_TO_USE && !seg->resident ? sw_price(range->load, seg->frequency) : 0;
        cost +=
            seg->start == SW_FROM_DEF && seg->stored ? sw_price(range->store, seg->frequency) : 0;
    }
    for (uint32_t i = range->first_edge; i < range->end_edge; i++) {
        const SwSpillEdge *edge = &spill->edges.at[i];
        const SwSpillSegment *from = edge->from == SW_NONE ? NULL : &segments[edge->from];
        const SwSpillSegment *to = edge->to == SW_NONE ? NULL : &segments[edge->to];
        if (from && !from->resident && (!to || to->resident))
            cost += sw_price(range->load, edge->frequency);
        if (to && to->stored && (!from || !segments[from->head].stored))
            cost += sw_price(range->store, edge->frequency);
    }
    return cost;
}

/* Marks further chains as stored where that moves the stores to less frequent places. Among equal
 * costs it stores early, which takes fewer instructions and splits no edges. */
static void move_stores(SwSpillProblem *spill, const SwLiveRange *range) {
    SwSpillSegment *segments = spill->segments.at;
    SwCut *cut = &spill->cut;
    uint32_t count = 0;
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg; seg++)
        seg->node = seg->start == SW_FROM_USE ? segments[seg->head].node
                    : seg->stored             ? SW_ON
                                              : count++;
    SwPrice price = in_runs(range->store);
    sw_cut_start(cut, count, range->end_edge - range->first_edge, true);
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg; seg++)
        if (seg->start == SW_FROM_DEF)
            sw_connect(cut, SW_OFF, seg->node, whole(price, seg->frequency));
    for (uint32_t i = range->first_edge; i < range->end_edge; i++) {
        const SwSpillEdge *edge = &spill->edges.at[i];
        if (edge->to != SW_NONE)
            sw_connect(cut, edge->from == SW_NONE ? SW_OFF : segments[edge->from].node,
                       segments[edge->to].node, whole(price, edge->frequency));
    }
    sw_cut_solve(cut);
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg; seg++)
        seg->stored = seg->start != SW_FROM_USE && sw_is_on(cut, seg->node);
}

static void place_stores(SwSpillProblem *spill, SwLiveRange *range) {
    SwSpillSegment *segments = spill->segments.at;
    bool spilled = false;
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg;
         seg++) {
        seg->stored = false;
        segments[seg->head].stored |= !seg->resident;
        spilled |= !seg->resident;
    }
    if (spilled && sw_pays_stores(range) && range->first_edge < range->end_edge)
        move_stores(spill, range);
    range->cost = spilled ? count_cost(spill, range) : 0;
}

/* The ranges with a spilled segment, by its greatest weight for each unit of length. It also
 * forgets every store. */
static SwIds rank_ranges(SwSpillProblem *spill) {
    SwHeap heap = {0};
    SwIds ranked = {0};
    for (uint32_t i = 0; i < spill->ranges.count; i++) {
        SwLiveRange *range = &spill->ranges.at[i];
        float weight = -1;
        range->cost = 0;
        for (uint32_t at = range->first_seg; at < range->end_seg; at++) {
            SwSpillSegment *seg = &spill->segments.at[at];
            seg->stored = false;
            if (seg->barred || (!seg->resident && seg->low == seg->high))
                weight = SW_MAX(weight, 0);
            else if (!seg->resident)
                weight = SW_MAX(weight, sw_density(spill, seg));
        }
        if (weight >= 0)
            sw_heap_push(spill->arena, &heap, -weight, i);
    }
    while (heap.count) {
        uint32_t id = sw_heap_pop(&heap).id;
        SW_PUSH(spill->arena, ranked, id);
    }
    return ranked;
}

/* Ranges first release the registers that gain them nothing, then take what is left. */
double sw_place_ranges(SwSpillProblem *spill) {
    SwIds ranked = rank_ranges(spill);
    for (uint32_t i = 0; i < ranked.count; i++)
        place_loads(spill, &spill->ranges.at[ranked.at[i]], false);
    double cost = 0;
    for (uint32_t i = 0; i < ranked.count; i++) {
        SwLiveRange *range = &spill->ranges.at[ranked.at[i]];
        place_loads(spill, range, true);
        place_stores(spill, range);
        cost += range->cost;
    }
    return cost;
}
