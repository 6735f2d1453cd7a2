/* The spill problem of one register class. Pressure is in excess at a point that more segments
 * cross than it has capacity for. The problem has only those points, and only the live ranges that
 * cross one: the others stay in registers throughout. */
#ifndef SW_ALLOC_SPLIT_SPILL_PROBLEM_H
#define SW_ALLOC_SPLIT_SPILL_PROBLEM_H

#include "core/alloc/split/plan.h"
#include "core/support/min_cut.h"
#include "core/support/rank.h"

/* ---- Pressure ---- */

typedef struct {
    int32_t live; /* the segments that cross it */
    /* The registers that the operands leave for those, with every callee-saved register in use. It
     * is negative where the operands alone may need more. */
    int32_t capacity;
    /* The lengths of the longest segment that starts there, and that ends just before. */
    uint32_t longest_starting, longest_ending;
} SwPointPressure;

/* The pressure in one class, which does not depend on how many registers are used. */
typedef struct {
    SwClass cls;
    int32_t regs;
    SwPointPressure *points; /* NULL if no variable is of the class */
    bool has_barred; /* such segments are not counted, and are spilled whatever the capacity */
} SwClassPressure;

void sw_measure_pressure(const SwPlan *plan, SwClassPressure pressures[SW_CLASSES]);

/* ---- The problem ---- */

enum { SW_CALL_LENGTH = 12 }; /* that of a call's point, where others have 1 */

typedef struct {
    int32_t capacity;
    int32_t residual; /* the capacity that resident segments leave */
    float length;     /* what it adds to the length of a segment that crosses it */
    uint32_t zone;
} SwExcessPoint;

/* A block's excess points, and the segments that cross any. */
typedef struct {
    uint32_t low, high;
    SwSpan rivals; /* in the problem's list */
} SwZone;

/* A live segment, as the spiller sees it. */
typedef struct {
    uint32_t low, high; /* it crosses the excess points [low, high) */
    uint32_t head;      /* the first segment of its chain */
    uint32_t node;      /* in the cut that is being solved */
    float frequency;
    float density; /* what being resident is expected to save, for each unit of its length */
    uint8_t start, end;
    bool resident;
    bool stored;      /* of a head */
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
    double cost;
} SwLiveRange;

/* Where one of the plan's segments is in the problem. */
typedef struct {
    uint32_t seg, range;
} SwPlace;

typedef struct {
    SwArena *arena;
    const SwPlan *plan;
    SW_VEC(SwLiveRange) ranges;
    SW_VEC(SwSpillSegment) segments;
    SW_VEC(SwSpillEdge) edges;
    SwPlace *places;                    /* by segment of the plan */
    int32_t most_unused, unused;        /* callee-saved registers that are taken off the capacity */
    uint32_t most_segments, most_edges; /* of one live range */
    SW_VEC(SwExcessPoint) points;
    double *length_before; /* by point, and one more */
    uint64_t *full;        /* a bit for each point with no residual capacity */
    SW_VEC(SwZone) zones;
    SwPlace *rivals;
    /* By the count of unused registers: about the weight that packing leaves out. It is too low
     * past `most_unused`. */
    double losses[SW_REGS + 1];
    SwCut cut;
} SwSpillProblem;

/* Fills in `points`, `length_before` and the points of `zones`. Returns, by program point, how many
 * of `points` lie before it. */
uint32_t *sw_find_excess_points(SwSpillProblem *spill, const SwClassPressure *pressure);

/* The plan's links, with those of a large tangle led through hubs, which it adds. */
SwLinks sw_untangle(SwPlan *plan);

/* A weighed problem, which serves for up to so many unused registers. */
SwSpillProblem sw_spill_problem(SwArena *arena, const SwPlan *plan, const SwClassPressure *pressure,
                                int32_t most_unused);

/* Sets each segment's `density`. */
void sw_weigh_segments(SwSpillProblem *spill);

/* ---- Solutions ---- */

static inline float sw_seg_length(const SwSpillProblem *spill, const SwSpillSegment *seg) {
    return (float)(spill->length_before[seg->high] - spill->length_before[seg->low]);
}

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

/* Brings `full` up to date with the residuals. */
void sw_find_full_points(SwSpillProblem *spill);

/* A copy of what the solvers change. Zeroed, it is empty. */
typedef struct {
    int32_t unused;
    bool (*segments)[2]; /* resident and stored */
    SwExcessPoint *points;
    double *costs; /* by range */
} SwSolution;

/* A `solution` that is not empty must be of this problem. */
void sw_remember(const SwSpillProblem *spill, SwSolution *solution);
void sw_recall(SwSpillProblem *spill, const SwSolution *solution);

/* Readies the zones for packing, and sets `losses`. The segments must have been weighed. */
void sw_survey_zones(SwSpillProblem *spill);

/* Starts a solution with so many unused registers: makes the segments of greatest total weight
 * resident in each zone, or nearly, and spills the rest. */
void sw_pack_zones(SwSpillProblem *spill, int32_t unused);

/* Places each range's loads and stores at least cost, with the others fixed. Returns their cost. */
double sw_place_ranges(SwSpillProblem *spill);

/* Of its loads and stores as they are placed. */
double sw_range_cost(const SwSpillProblem *spill, const SwLiveRange *range);

/* Tries to improve a solution of that cost, the harder the higher the stake, which spill.c defines.
 * Returns the cost. */
double sw_negotiate(SwSpillProblem *spill, double cost, double stake);

/* Tries to improve it until about so many segments have been in cuts. */
void sw_evict(SwSpillProblem *spill, double cost, double most_work);

/* ---- For the passes that solve cuts ---- */

/* The segment's density, but never 0. It must cross a point. */
static inline float sw_claim_of(const SwSpillProblem *spill, const SwSpillSegment *seg) {
    const float least_weight = 0.02F;
    return seg->density +
           (seg->frequency + spill->plan->load_size) * least_weight / sw_seg_length(spill, seg);
}

/* A segment that crosses no excess point is always resident if either end is a definition or use.
 * assign.c relies on that: it cannot store a result and reload it in one parallel move. */
static inline bool sw_is_pinned(const SwSpillSegment *seg) {
    return (seg->low == seg->high) & ((seg->end == SW_TO_USE) | (seg->start != SW_FROM_ENTRY));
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
