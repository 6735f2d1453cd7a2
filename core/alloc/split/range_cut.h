/* A live range's loads and stores together, as part of a minimum cut. One node for each segment is
 * on if it is resident. The segment's own `node` is its chain's, and is on if that is not stored.
 */
#ifndef SW_ALLOC_SPLIT_RANGE_CUT_H
#define SW_ALLOC_SPLIT_RANGE_CUT_H

#include "core/alloc/split/spill_problem.h"

#include <math.h>

/* The cost of the solution at hand, in the cuts' units. No dearer arc can be in a better one. */
#define SW_WHOLE_COST 1e12
#define SW_FORBIDDEN (4 * (int64_t)SW_WHOLE_COST)

typedef struct {
    SwCut *cut;
    const SwSpillSegment *segments;
    const uint32_t *resident; /* by segment: its node */
    const SwLiveRange *range;
    double scale;   /* from costs to the cut's units */
    bool is_turned; /* each node of the range is off where it would be on */
} SwRangeCut;

/* Room for a node by segment. The one at the far end of a copy is on. */
static inline uint32_t *sw_new_resident_nodes(const SwSpillProblem *spill) {
    uint32_t *nodes = SW_NEW(spill->arena, uint32_t, spill->segments.count + 1);
    nodes[spill->segments.count] = SW_ON;
    return nodes;
}

/* The least frequency at which a load costs that much. */
static inline float sw_least_warm(const SwSpillProblem *spill, double cost) {
    return (float)((cost - spill->plan->size) / SW_MAX(spill->plan->problem->weights.load, 1));
}

static inline uint32_t sw_most_connections(const SwLiveRange *range) {
    return 2 * (range->end_edge - range->first_edge) + range->end_seg - range->first_seg;
}

/* Exchanges SW_ON and SW_OFF. */
static inline uint32_t sw_turned(uint32_t node) { return node ^ (node >= SW_ON); }

__attribute__((always_inline)) static inline void
sw_connect_in_range(const SwRangeCut *cut, uint32_t from, uint32_t to, double cost) {
    if (from != SW_ON && to != SW_OFF)
        sw_connect(cut->cut, cut->is_turned ? sw_turned(to) : from,
                   cut->is_turned ? sw_turned(from) : to,
                   (int64_t)SW_MIN(cost * cut->scale, (double)SW_FORBIDDEN));
}

static inline void sw_connect_segment(const SwRangeCut *cut, uint32_t id) {
    const SwSpillSegment *seg = &cut->segments[id];
    sw_connect_in_range(cut, cut->resident[id], seg->node, INFINITY);
    if (seg->end == SW_TO_USE)
        sw_connect_in_range(cut, cut->resident[id], SW_ON,
                            sw_price(cut->range->load, seg->frequency));
    if (seg->start == SW_FROM_DEF)
        sw_connect_in_range(cut, seg->node, SW_ON, sw_price(cut->range->store, seg->frequency));
}

static inline void sw_connect_edge(const SwRangeCut *cut, const SwSpillEdge *edge) {
    sw_connect_in_range(cut, cut->resident[edge->from], cut->resident[edge->to],
                        sw_edge_price(cut->range->load, edge));
    if (sw_pays_stores(cut->range))
        sw_connect_in_range(cut, cut->segments[edge->to].node, cut->segments[edge->from].node,
                            sw_edge_price(cut->range->store, edge));
}

#endif
