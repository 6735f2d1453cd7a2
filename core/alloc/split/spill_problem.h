/* The spill problem of one register class. Pressure is in excess at a point that more segments
 * cross than it has capacity for. The problem has only those points, and only the live ranges that
 * cross one: the others stay in registers throughout. */
#ifndef SW_ALLOC_SPLIT_SPILL_PROBLEM_H
#define SW_ALLOC_SPLIT_SPILL_PROBLEM_H

#include "core/alloc/split/plan.h"
#include "core/support/min_cut.h"

typedef struct {
    int32_t capacity;
    int32_t residual; /* the capacity that resident segments leave */
    float length;     /* what it adds to the length of a segment that crosses it */
} SwExcessPoint;

/* A live segment, as the spiller sees it. `origin` is its index in the plan. */
typedef struct {
    uint32_t origin, range;
    uint32_t low, high; /* it crosses the excess points [low, high) */
    uint32_t head;      /* the first segment of its chain */
    float frequency;
    uint32_t node; /* in the cut that is being solved */
    float length;  /* the sum of its points' lengths */
    float weight;  /* what being resident is expected to save, each time that its block runs */
    uint8_t start, end;
    bool resident, stored;
    bool is_shut_out; /* it did not fit when its range's loads were last placed */
    bool barred;      /* as in the plan. It then counts as crossing no point */
} SwSpillSegment;

/* A link between two segments of a live range. For a copy, the other value's end is the one
 * segment past the problem's last, which is always resident and never stored. */
typedef struct {
    uint32_t from, to;
    uint32_t edge;          /* the function's */
    float frequency, edges; /* as in its SwWay */
} SwSpillEdge;

/* Of one instruction: for each time that it runs, and for being there. */
typedef struct {
    double run, size;
} SwPrice;

static inline double sw_price(SwPrice price, float frequency) {
    return price.run * frequency + price.size;
}

static inline double sw_edge_price(SwPrice price, const SwSpillEdge *edge) {
    return price.run * edge->frequency + price.size * edge->edges;
}

/* Its segments are contiguous and in the order of the blocks, and so are its edges. */
typedef struct {
    SwVar value;
    uint32_t first_seg, end_seg;
    uint32_t first_edge, end_edge;
    SwPrice load, store; /* a constant's store is free */
    bool loops;          /* it has a back edge */
    double cost;
} SwLiveRange;

typedef struct {
    SwArena *arena;
    const SwPlan *plan;
    SW_VEC(SwLiveRange) ranges;
    SW_VEC(SwSpillSegment) segments;
    SW_VEC(SwSpillEdge) edges;
    int32_t unused;                     /* callee-saved registers that are taken off the capacity */
    uint32_t most_segments, most_edges; /* of one live range */
    SW_VEC(SwExcessPoint) points;
    uint64_t *full;   /* a bit for each point with no residual capacity */
    SwLists by_block; /* the segments that cross an excess point */
    SwCut cut;
} SwSpillProblem;

/* How many segments cross a point, and the lengths of the longest that starts there and of the
 * longest that ends just before it. */
typedef struct {
    int32_t live;
    uint32_t longest_starting, longest_ending;
} SwPointPressure;

/* The pressure in one class, which does not depend on how many registers are used. */
typedef struct {
    SwClass cls;
    const int32_t *capacity; /* by point */
    SwPointPressure *points;
    bool has_barred; /* such segments are not counted, and are spilled whatever the capacity */
} SwClassPressure;

SwClassPressure sw_class_pressure(const SwPlan *plan, SwClass cls, const int32_t *capacity);

/* Fills in `points`. Returns, by program point, how many of `points` lie before it. */
uint32_t *sw_find_excess_points(SwSpillProblem *spill, const SwClassPressure *pressure,
                                int32_t unused);

/* The plan's links, with those of a large tangle led through hubs, which it adds. */
SwLinks sw_untangle(SwPlan *plan);

/* Fills in `spill_links`, `segments_of` and `links_of`. */
void sw_index_values(SwPlan *plan);

/* The problem with `unused` callee-saved registers taken off the capacity. Each segment that
 * crosses an excess point starts out spilled. */
SwSpillProblem sw_spill_problem(SwArena *arena, const SwPlan *plan, const SwClassPressure *pressure,
                                int32_t unused);

/* A copy to solve, with no more registers `unused`. It shares what no solver changes. */
SwSpillProblem sw_copy_problem(SwArena *arena, const SwSpillProblem *blank, int32_t unused);

/* Whether the segment is resident, or the residual capacity would allow it to be. */
static inline bool sw_seg_fits(const SwSpillProblem *spill, const SwSpillSegment *seg) {
    for (uint32_t point = seg->low; !seg->resident && point < seg->high; point = (point | 63) + 1) {
        uint64_t full = spill->full[point / 64] >> point % 64;
        if (full)
            return point + (uint32_t)__builtin_ctzll(full) >= seg->high;
    }
    return true;
}

void sw_set_resident(SwSpillProblem *spill, SwSpillSegment *seg, bool resident);

/* Sets each segment's `weight`. */
void sw_weigh_segments(SwSpillProblem *spill);

/* Makes resident, in each block, the segments of greatest total weight that fit, or nearly. */
void sw_pack_blocks(SwSpillProblem *spill);

/* Places each range's loads and stores at least cost, with the others fixed. Returns their cost. */
double sw_place_ranges(SwSpillProblem *spill);

/* Of its loads and stores as they are placed. */
double sw_range_cost(const SwSpillProblem *spill, const SwLiveRange *range);

/* Tries to improve a solution of that cost, with so many rounds or a few more. Returns the cost. */
double sw_negotiate(SwSpillProblem *spill, double cost, int rounds);

/* Likewise, until about so many segments have been in cuts. */
void sw_evict(SwSpillProblem *spill, double cost, double most_work);

/* ---- For the passes that solve cuts ---- */

/* What being resident is expected to save, for each unit of a segment's length. */
static inline float sw_density(const SwSpillProblem *spill, const SwSpillSegment *seg) {
    const float least_weight = 0.02F; /* so that no toll starts at 0 */
    return (seg->frequency + spill->plan->load_size) * (seg->weight + least_weight) / seg->length;
}

/* A segment that crosses no excess point is always resident if either end is a definition or use.
 * assign.c relies on that: it cannot store a result and reload it in one parallel move. */
static inline bool sw_is_pinned(const SwSpillSegment *seg) {
    return seg->low == seg->high && (seg->end == SW_TO_USE || seg->start != SW_FROM_ENTRY);
}

static inline bool sw_pays_stores(const SwLiveRange *range) {
    return sw_price(range->store, 1) > 0;
}

/* In place of a node, for what is already decided. */
#define SW_OFF SW_NONE
#define SW_ON (SW_NONE - 1)

/* `cost` is paid if `from` is off and `to` is on. */
static inline void sw_connect(SwCut *cut, uint32_t from, uint32_t to, int64_t cost) {
    if (from == SW_ON || to == SW_OFF || (from == SW_OFF && to == SW_ON))
        return;
    if (from == SW_OFF)
        sw_cut_charge(cut, to, cost);
    else if (to == SW_ON)
        sw_cut_charge(cut, from, -cost);
    else
        sw_cut_connect(cut, from, to, (uint64_t)cost);
}

static inline bool sw_is_on(const SwCut *cut, uint32_t node) {
    return node == SW_ON || (node != SW_OFF && sw_cut_is_on(cut, node));
}

#endif
