/* A live range's cut, for negotiation. It is solved many times, so it is made as small as it can
 * be.
 */
#include "core/alloc/split/market.h"

/* The segment that a hopeless value has may stand for any blocks. */
static inline bool is_cold(const SwMarket *market, uint32_t id) {
    const SwSpillSegment *seg = &market->spill->segments.at[id];
    return (seg->frequency < market->warm) &
           !(seg->barred && seg->start == SW_FROM_ENTRY && seg->end == SW_TO_EXIT);
}

bool sw_is_blocked(const SwSpillProblem *spill, const SwSpillSegment *seg) {
    for (uint32_t point = seg->low; point < seg->high; point++)
        if (!spill->points.at[point].capacity)
            return true;
    return seg->barred;
}

static bool is_idle(const SwSpillSegment *seg) {
    return (seg->low == seg->high) & (seg->start == SW_FROM_ENTRY) & (seg->end == SW_TO_EXIT) &
           !seg->barred;
}

/* An idle segment, which meets no reference and no toll, may as well do what its predecessors do,
 * if they all do the same: to put off a load or a store never makes it more frequent. A leader
 * comes before its followers. */
static void find_leaders(const SwMarket *market, const SwLiveRange *range) {
    const SwSpillSegment *segments = market->spill->segments.at;
    const SwSpillEdge *edges = market->spill->edges.at;
    uint32_t *leaders = market->leader;
    for (uint32_t id = range->first_seg; id < range->end_seg; id++)
        leaders[id] = is_idle(&segments[id]) ? SW_NONE : id;
    for (uint32_t i = range->first_edge; i < range->end_edge; i++)
        if (edges[i].to <= edges[i].from)
            leaders[edges[i].to] = edges[i].to;
    for (uint32_t i = range->first_edge; i < range->end_edge; i++) {
        uint32_t from = edges[i].from;
        uint32_t to = edges[i].to;
        if (leaders[from] == SW_NONE)
            leaders[from] = from;
        if (to >= range->end_seg || is_cold(market, from))
            continue;
        leaders[to] = leaders[to] == SW_NONE || leaders[to] == leaders[from] ? leaders[from] : to;
    }
}

/* Whether it has its leader's nodes, and none of its own. */
static bool follows(const SwMarket *market, uint32_t id) {
    return market->leader[id] != id && market->leader[id] != SW_NONE;
}

/* If not, it may as well be stored wherever it is defined. */
static bool stores_matter(const SwMarket *market, const SwLiveRange *range) {
    const SwSpillProblem *spill = market->spill;
    double cost = 0;
    for (uint32_t id = range->first_seg; id < range->end_seg; id++)
        if (spill->segments.at[id].start == SW_FROM_DEF)
            cost += sw_price(range->store, spill->segments.at[id].frequency);
    for (uint32_t i = range->first_edge; i < range->end_edge; i++)
        if (spill->edges.at[i].from == spill->segments.count)
            cost += sw_edge_price(range->store, &spill->edges.at[i]);
    return cost * market->scale > market->slight;
}

static uint32_t number_nodes(const SwMarket *market, const SwLiveRange *range) {
    SwSpillSegment *segments = market->spill->segments.at;
    bool has_stores = stores_matter(market, range);
    uint32_t count = 0;
    find_leaders(market, range);
    for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
        SwSpillSegment *seg = &segments[id];
        if (follows(market, id)) {
            market->resident[id] = market->resident[market->leader[id]];
            seg->node = segments[market->leader[id]].node;
        } else if (!is_cold(market, id)) {
            market->resident[id] = sw_is_blocked(market->spill, seg) ? SW_OFF
                                   : sw_is_pinned(seg)               ? SW_ON
                                                                     : count++;
            seg->node = !has_stores                 ? SW_OFF
                        : seg->start == SW_FROM_USE ? segments[seg->head].node
                                                    : count++;
        }
    }
    segments[market->spill->segments.count].node = SW_ON;
    return count;
}

void sw_build_bidder(const SwMarket *market, SwBidder *bidder) {
    const SwSpillProblem *spill = market->spill;
    const SwLiveRange *range = bidder->range;
    const SwRangeCut whole = {&bidder->cut, spill->segments.at, market->resident, range,
                              .scale = market->scale};
    bidder->cut.arena = spill->arena;
    sw_cut_start(&bidder->cut, number_nodes(market, range), sw_most_connections(range), true);
    for (uint32_t id = range->first_seg; id < range->end_seg; id++)
        if (!is_cold(market, id) && !follows(market, id))
            sw_connect_segment(&whole, id);
    for (uint32_t i = range->first_edge; i < range->end_edge; i++)
        if (!is_cold(market, spill->edges.at[i].from) && !is_cold(market, spill->edges.at[i].to))
            sw_connect_edge(&whole, &spill->edges.at[i]);
    for (uint32_t i = bidder->bids.start; i < bidder->bids.end; i++)
        market->bids.at[i].node = market->resident[market->bids.at[i].seg];
}
