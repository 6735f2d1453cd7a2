/* Spill weights. A register saves a load only if the value keeps it all the way from one reference
 * (a definition or use) to the next use, which may be blocks away. So a segment's weight is
 *
 *   load * P(it lies on such a path) * its length / the path's expected length
 *
 * plus a share of the store. The probabilities and the expected distances to the nearest references
 * are propagated forwards and backwards over the live range. */
#include "core/alloc/split/spill_problem.h"

#define SWEEPS 2 /* the second carries the estimates across back edges */
/* P(both ends reach a reference) is taken to be at least this share of the product of the two,
 * so that a segment on a rare path keeps some weight. */
#define MIN_JOINT_SHARE 0.1F

#define IDLE_SHARE 0.1 /* with fewer references for each entry, a value is idle in a loop */

/* Smaller probabilities count as 0, which keeps the arithmetic clear of slow subnormals. */
#define NEGLIGIBLE 1e-6F

/* An edge that passes a value twice counts it twice, and a chain of such edges would overflow. */
#define MOST_CHANCE 1e3F
#define MOST_LENGTH 1e12F

/* Beyond one end of a segment: the probability of reaching a reference, and the expected distance
 * to it, both averaged over the runs of its block. */
typedef struct {
    float chance, length;
} NextRef;

/* A segment, or the reference that a copy stands for. */
typedef struct {
    NextRef refs[SW_DIRECTIONS];
    float length;       /* negative if it can never be resident */
    uint32_t first_arc; /* the first that leaves its block, if it is an entry segment */
} PathNode;

/* An edge. For each direction: the node that it propagates to, its share of that node's frequency,
 * and what it has added to that node's estimate. */
typedef struct {
    uint32_t nodes[SW_DIRECTIONS];
    float shares[SW_DIRECTIONS];
    NextRef added[SW_DIRECTIONS];
    double length_before, refs_before; /* sums over the earlier arcs, weighted by frequency */
    bool closes_loop;
} PathArc;

/* What a live range does in a loop whose back edge it crosses. */
typedef struct {
    const SwLiveRange *range;
    float length; /* that it runs for each reference or entry */
    bool is_idle;
} LoopStay;

/* The nodes and arcs are those of one live range at a time. */
typedef struct {
    SwSpillProblem *spill;
    double *length_before;    /* by excess point */
    uint32_t *blocked_before; /* likewise: the points of capacity 0 */
    PathNode *nodes;
    PathArc *arcs;
    LoopStay *stays; /* by header */
} Weigher;

static inline void propagate(PathNode *nodes, PathArc *arc, int dir) {
    const PathNode *next = &nodes[arc->nodes[!dir]];
    NextRef beyond = next->refs[dir];
    beyond.chance = SW_MIN(beyond.chance, MOST_CHANCE);
    float length = SW_MIN(beyond.length + next->length, MOST_LENGTH);
    float share = next->length < 0 || beyond.chance < NEGLIGIBLE ? 0 : arc->shares[dir];
    NextRef *ref = &nodes[arc->nodes[dir]].refs[dir];
    ref->chance += share * beyond.chance - arc->added[dir].chance;
    ref->length += share * length - arc->added[dir].length;
    arc->added[dir] = (NextRef){share * beyond.chance, share * length};
}

static void init_nodes(const Weigher *weigher, SwSpillSegment *segments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        SwSpillSegment *seg = &segments[i];
        seg->length = (float)(weigher->length_before[seg->high] - weigher->length_before[seg->low]);
        bool blocked =
            seg->barred || weigher->blocked_before[seg->high] != weigher->blocked_before[seg->low];
        weigher->nodes[i] = (PathNode){
            {{(float)(seg->end != SW_TO_EXIT), 0}, {(float)(seg->start != SW_FROM_ENTRY), 0}},
            blocked ? -1 : seg->length,
            SW_NONE};
    }
    weigher->nodes[count] = (PathNode){{{1, 0}, {1, 0}}, 0, SW_NONE};
}

static void sum_lengths(const Weigher *weigher, const SwLiveRange *range, const SwSpillEdge *edge,
                        uint32_t number) {
    PathArc *arc = &weigher->arcs[number];
    arc[1].length_before = arc->length_before;
    arc[1].refs_before = arc->refs_before;
    if (edge->from == SW_NONE)
        return;
    const SwSpillSegment *from = &weigher->spill->segments.at[edge->from];
    PathNode *head = &weigher->nodes[from->head - range->first_seg];
    head->first_arc = SW_MIN(head->first_arc, number);
    arc[1].length_before += (double)edge->frequency * from->length;
    arc[1].refs_before += from->start == SW_FROM_ENTRY ? 0 : (double)edge->frequency;
}

static void measure_loop(const Weigher *weigher, const SwLiveRange *range, const SwSpillEdge *edge,
                         const PathArc *last) {
    const SwPlan *plan = weigher->spill->plan;
    uint32_t header = plan->ways[edge->edge].to;
    uint32_t first_arc = weigher->nodes[edge->to - range->first_seg].first_arc;
    const PathArc *first = first_arc == SW_NONE ? last : &weigher->arcs[first_arc];
    double refs = last[1].refs_before - first->refs_before;
    double length = last[1].length_before - first->length_before;
    weigher->stays[header] =
        (LoopStay){range, (float)(length / SW_MAX(refs + (double)plan->entries[header], 1)),
                   refs < IDLE_SHARE * (double)plan->entries[header]};
}

/* A first estimate for a back edge. Sweeps alone would need as many iterations as the loop makes to
 * converge on it. Past a loop where it is idle, the path goes on round the next loop out. */
static NextRef estimate_loop(const Weigher *weigher, const SwLiveRange *range, uint32_t header) {
    enum { MOST_LEVELS = 4 };
    float length = weigher->stays[header].length;
    for (int level = 0; level < MOST_LEVELS && weigher->stays[header].is_idle; level++) {
        header = weigher->spill->plan->cfg.outer[header];
        if (header == SW_NONE || weigher->stays[header].range != range)
            break;
        length = SW_MAX(length, weigher->stays[header].length);
    }
    return (NextRef){1, SW_MIN(length, MOST_LENGTH)};
}

static bool closes_loop(const SwPlan *plan, const SwSpillEdge *edge) {
    return plan->ways[edge->edge].goes_back && edge->from != SW_NONE && edge->to != SW_NONE;
}

static void measure_loops(const Weigher *weigher, const SwLiveRange *range) {
    for (uint32_t i = 0; i < range->end_edge - range->first_edge; i++) {
        const SwSpillEdge *edge = &weigher->spill->edges.at[range->first_edge + i];
        sum_lengths(weigher, range, edge, i);
        if (closes_loop(weigher->spill->plan, edge))
            measure_loop(weigher, range, edge, &weigher->arcs[i]);
    }
}

static void init_arcs(const Weigher *weigher, const SwLiveRange *range) {
    const SwPlan *plan = weigher->spill->plan;
    uint32_t count = range->end_seg - range->first_seg;
    for (uint32_t i = range->first_edge; i < range->end_edge; i++) {
        const SwSpillEdge *edge = &weigher->spill->edges.at[i];
        PathArc *arc = &weigher->arcs[i - range->first_edge];
        arc->closes_loop = closes_loop(plan, edge);
        NextRef guess = arc->closes_loop ? estimate_loop(weigher, range, plan->ways[edge->edge].to)
                                         : (NextRef){0, 0};
        for (int dir = 0; dir < SW_DIRECTIONS; dir++) {
            uint32_t seg = dir == SW_FORWARD ? edge->from : edge->to;
            arc->nodes[dir] = seg == SW_NONE ? count : seg - range->first_seg;
            PathNode *node = &weigher->nodes[arc->nodes[dir]];
            arc->shares[dir] = plan->ways[edge->edge].shares[dir];
            arc->added[dir] =
                (NextRef){arc->shares[dir] * guess.chance, arc->shares[dir] * guess.length};
            node->refs[dir].chance += arc->added[dir].chance;
            node->refs[dir].length += arc->added[dir].length;
        }
    }
}

/* The store is saved only if the value is never spilled, so all of its segments share that. */
static void share_savings(const Weigher *weigher, const SwLiveRange *range) {
    SwSpillSegment *segments = weigher->spill->segments.at + range->first_seg;
    uint32_t count = range->end_seg - range->first_seg;
    float stores = 0;
    float weighted_length = 0;
    for (uint32_t i = 0; i < count; i++) {
        stores += segments[i].start == SW_FROM_DEF ? segments[i].frequency : 0;
        weighted_length += segments[i].frequency * segments[i].length;
    }
    float store_price = (float)range->store.run;
    float store_density = weighted_length > 0 ? store_price * stores / weighted_length : 0;
    for (uint32_t i = 0; i < count; i++) {
        const PathNode *node = &weigher->nodes[i];
        if (node->length <= 0)
            continue;
        NextRef ahead = node->refs[SW_FORWARD];
        NextRef behind = node->refs[SW_BACKWARD];
        float chance = SW_MAX(ahead.chance + behind.chance - 1,
                              MIN_JOINT_SHARE * ahead.chance * behind.chance);
        float share = node->length / (node->length + ahead.length + behind.length);
        float store = SW_MIN(store_density * node->length, store_price * share);
        float runs = segments[i].frequency + weigher->spill->plan->load_size;
        float load = (float)range->load.run + (float)range->load.size / runs;
        segments[i].weight = load * chance * share + store;
    }
}

/* The edges are in topological order, but for back edges. */
static void weigh_range(const Weigher *weigher, const SwLiveRange *range) {
    uint32_t arcs = range->end_edge - range->first_edge;
    init_nodes(weigher, weigher->spill->segments.at + range->first_seg,
               range->end_seg - range->first_seg);
    if (range->loops)
        measure_loops(weigher, range);
    init_arcs(weigher, range);
    for (int sweep = 0; sweep < (range->loops ? SWEEPS : 1); sweep++) {
        for (uint32_t i = 0; i < arcs; i++) {
            if (sweep || !weigher->arcs[arcs - 1 - i].closes_loop)
                propagate(weigher->nodes, &weigher->arcs[arcs - 1 - i], SW_FORWARD);
            if (sweep || !weigher->arcs[i].closes_loop)
                propagate(weigher->nodes, &weigher->arcs[i], SW_BACKWARD);
        }
    }
    share_savings(weigher, range);
}

void sw_weigh_segments(SwSpillProblem *spill) {
    Weigher weigher = {spill,
                       SW_NEW(spill->arena, double, spill->points.count + 1),
                       SW_NEW(spill->arena, uint32_t, spill->points.count + 1),
                       SW_NEW_RAW(spill->arena, PathNode, spill->most_segments + 1),
                       SW_NEW(spill->arena, PathArc, spill->most_edges + 1),
                       SW_NEW(spill->arena, LoopStay, spill->plan->fn->block_count)};
    for (uint32_t point = 0; point < spill->points.count; point++) {
        weigher.length_before[point + 1] =
            weigher.length_before[point] + spill->points.at[point].length;
        weigher.blocked_before[point + 1] =
            weigher.blocked_before[point] + !spill->points.at[point].capacity;
    }
    for (uint32_t n = 0; n < spill->ranges.count; n++)
        weigh_range(&weigher, &spill->ranges.at[n]);
}
