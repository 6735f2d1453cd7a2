/* With the other live ranges fixed, one range's loads and stores are placed by two minimum cuts,
 * whose nodes are its undecided segments. A load is paid where a spilled segment leads to a use or
 * to a resident segment; a store where a stored chain follows a definition or an unstored chain. */
#include "core/alloc/split/spill_problem.h"

#define MOST_SIZE_IN_RUNS 1e9

static inline int64_t whole(SwPrice price, float frequency) {
    return (int64_t)sw_price(price, frequency);
}

/* The price in fractions of one run of the range's dearer instruction, so that no weight can
 * overflow a cut. Nothing is quite free. */
static SwPrice in_runs(const SwLiveRange *range, SwPrice price) {
    enum { FRACTIONS = 256 };
    double run = SW_MAX(SW_MAX(range->load.run, range->store.run), 1);
    return (SwPrice){FRACTIONS * price.run / run,
                     FRACTIONS * SW_MIN(price.size / run, MOST_SIZE_IN_RUNS) + 1};
}

/* Returns how many segments are undecided, or SW_NONE if all can be resident. */
static uint32_t number_segments(const SwSpillProblem *spill, const SwLiveRange *range) {
    SwSpillSegment *segments = spill->segments.at;
    uint32_t count = 0;
    bool all_fit = true;
    segments[spill->segments.count].node = SW_ON;
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg;
         seg++) {
        seg->is_shut_out = seg->barred || !sw_seg_fits(spill, seg);
        seg->node = seg->is_shut_out ? SW_OFF : sw_is_pinned(seg) ? SW_ON : count++;
        all_fit &= !seg->is_shut_out;
    }
    return all_fit ? SW_NONE : count;
}

static void cut_loads(SwSpillProblem *spill, const SwLiveRange *range, uint32_t count) {
    const SwSpillSegment *segments = spill->segments.at;
    SwCut *cut = &spill->cut;
    SwPrice price = in_runs(range, range->load);
    sw_cut_start(cut, count, range->end_edge - range->first_edge, false);
    for (uint32_t i = range->first_seg; i < range->end_seg; i++)
        if (segments[i].end == SW_TO_USE)
            sw_connect(cut, segments[i].node, SW_ON, whole(price, segments[i].frequency));
    for (uint32_t i = range->first_edge; i < range->end_edge; i++) {
        const SwSpillEdge *edge = &spill->edges.at[i];
        sw_connect(cut, segments[edge->from].node, segments[edge->to].node,
                   (int64_t)sw_edge_price(price, edge));
    }
    sw_cut_solve(cut);
}

/* Among equal costs it makes the fewest segments resident: a register that saves nothing is of use
 * to others, and may take moves to keep. */
static void place_loads(SwSpillProblem *spill, const SwLiveRange *range) {
    uint32_t count = number_segments(spill, range);
    if (count && count != SW_NONE)
        cut_loads(spill, range, count);
    for (uint32_t i = range->first_seg; i < range->end_seg; i++) {
        SwSpillSegment *seg = &spill->segments.at[i];
        if (seg->resident != (count == SW_NONE || sw_is_on(&spill->cut, seg->node)))
            sw_set_resident(spill, seg, !seg->resident);
    }
}

/* Whether a segment fits that did not when the range's loads were placed. */
static bool has_more_room(const SwSpillProblem *spill, const SwLiveRange *range) {
    for (uint32_t i = range->first_seg; i < range->end_seg; i++) {
        const SwSpillSegment *seg = &spill->segments.at[i];
        if (seg->is_shut_out && !seg->barred && sw_seg_fits(spill, seg))
            return true;
    }
    return false;
}

double sw_range_cost(const SwSpillProblem *spill, const SwLiveRange *range) {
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
        const SwSpillSegment *from = &segments[edge->from];
        const SwSpillSegment *to = &segments[edge->to];
        if (from->resident < to->resident)
            cost += sw_edge_price(range->load, edge);
        if (segments[from->head].stored < to->stored)
            cost += sw_edge_price(range->store, edge);
    }
    return cost;
}

/* A spilled segment that stops being stored must be resident, which may take a load on the way in.
 */
static void connect_stores(SwSpillProblem *spill, const SwLiveRange *range) {
    const SwSpillSegment *segments = spill->segments.at;
    SwCut *cut = &spill->cut;
    SwPrice load = in_runs(range, range->load);
    SwPrice store = in_runs(range, range->store);
    for (uint32_t i = range->first_seg; i < range->end_seg; i++)
        if (segments[i].start == SW_FROM_DEF)
            sw_connect(cut, SW_OFF, segments[i].node, whole(store, segments[i].frequency));
    for (uint32_t i = range->first_edge; i < range->end_edge; i++) {
        const SwSpillEdge *edge = &spill->edges.at[i];
        uint32_t from = segments[edge->from].node;
        uint32_t to = segments[edge->to].node;
        sw_connect(cut, from, to, (int64_t)sw_edge_price(store, edge));
        if (!segments[edge->from].resident && !segments[edge->to].resident)
            sw_connect(cut, to, from, (int64_t)sw_edge_price(load, edge));
    }
}

/* Decides the chains that need not be stored. A spilled segment of one that is not becomes
 * resident. Among equal costs it stores early, which takes fewer instructions and splits no edges.
 */
static void cut_stores(SwSpillProblem *spill, const SwLiveRange *range) {
    SwSpillSegment *segments = spill->segments.at;
    uint32_t count = 0;
    segments[spill->segments.count].node = SW_OFF;
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg; seg++)
        seg->node = seg->start == SW_FROM_USE ? segments[seg->head].node
                    : seg->stored             ? SW_ON
                                              : count++;
    sw_cut_start(&spill->cut, count, 2 * (range->end_edge - range->first_edge), true);
    connect_stores(spill, range);
    sw_cut_solve(&spill->cut);
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg;
         seg++) {
        bool is_stored = sw_is_on(&spill->cut, seg->node);
        seg->stored = seg->start != SW_FROM_USE && is_stored;
        if (!is_stored && !seg->resident)
            sw_set_resident(spill, seg, true);
    }
}

static void place_stores(SwSpillProblem *spill, SwLiveRange *range) {
    SwSpillSegment *segments = spill->segments.at;
    bool has_choice = sw_pays_stores(range) && range->first_edge < range->end_edge;
    bool spilled = false;
    for (SwSpillSegment *seg = segments + range->first_seg; seg < segments + range->end_seg;
         seg++) {
        seg->stored = false;
        segments[seg->head].stored |=
            !seg->resident &&
            (!has_choice || seg->barred || seg->end == SW_TO_USE || !sw_seg_fits(spill, seg));
        spilled |= !seg->resident;
    }
    if (spilled && has_choice)
        cut_stores(spill, range);
    range->cost = spilled ? sw_range_cost(spill, range) : 0;
}

/* The ranges with a spilled segment, by its greatest density. It also forgets every store. Returns
 * how many there are. */
static uint32_t rank_ranges(SwSpillProblem *spill, SwRanked *ranked) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < spill->ranges.count; i++) {
        SwLiveRange *range = &spill->ranges.at[i];
        float density = 0;
        bool is_resident = true;
        range->cost = 0;
        for (uint32_t at = range->first_seg; at < range->end_seg; at++) {
            SwSpillSegment *seg = &spill->segments.at[at];
            float unmet = seg->density * (float)!seg->resident;
            density = SW_MAX(density, unmet);
            is_resident &= seg->resident;
            seg->stored = false;
        }
        ranked[count] = (SwRanked){density, i};
        count += !is_resident;
    }
    sw_rank(spill->arena, ranked, count);
    return count;
}

/* Ranges first release the registers that gain them nothing, then take what is left. */
double sw_place_ranges(SwSpillProblem *spill) {
    SwRanked *ranked = SW_NEW_RAW(spill->arena, SwRanked, spill->ranges.count);
    uint32_t count = rank_ranges(spill, ranked);
    for (uint32_t i = 0; i < count; i++)
        place_loads(spill, &spill->ranges.at[ranked[i].id]);
    double cost = 0;
    for (uint32_t i = 0; i < count; i++) {
        SwLiveRange *range = &spill->ranges.at[ranked[i].id];
        if (has_more_room(spill, range))
            place_loads(spill, range);
        place_stores(spill, range);
        cost += range->cost;
    }
    return cost;
}
