/* Spill weights. A register saves a load only if the value keeps it all the way from one reference
 * (a definition or use) to the next use, which may be blocks away. So a segment's weight is
 *
 *   load * P(it lies on such a path) * its length / the path's expected length
 *
 * plus a share of the store. The probabilities and the expected distances to the nearest references
 * are propagated forwards and backwards over the live range. In the first sweep a back edge carries
 * a guess, and in the second what the first found. */
#include "core/alloc/split/spill_problem.h"

#include <string.h>

/* P(both ends reach a reference) is taken to be at least this share of the product of the two,
 * so that a segment on a rare path keeps some weight. */
#define MIN_JOINT_SHARE 0.1F

#define IDLE_SHARE 0.1 /* with fewer references for each entry, a value is idle in a loop */

/* Smaller probabilities count as 0, which keeps the arithmetic clear of slow subnormals. */
#define NEGLIGIBLE 1e-6F

/* An edge that passes a value twice counts it twice, and a chain of such edges would overflow. */
#define MOST_CHANCE 1e3F
#define MOST_LENGTH 1e12F

/* From one end of a segment, across it and beyond: the probability of reaching a reference, and the
 * expected distance to it, both averaged over the runs of its block. */
typedef struct {
    float chance, length;
} NextRef;

/* A segment, or the reference that a copy stands for. */
typedef struct {
    NextRef refs[SW_DIRECTIONS];
} PathNode;

/* An edge. For each direction: the node that it propagates to, and its share of that node's
 * frequency. The share is 0 if the other node can never be resident. */
typedef struct {
    uint32_t nodes[SW_DIRECTIONS];
    float shares[SW_DIRECTIONS];
} PathArc;

/* Sums over some of a live range's edges, weighted by frequency. */
typedef struct {
    double length, refs;
} Mileage;

/* What a live range does in a loop whose back edge it crosses. */
typedef struct {
    const SwLiveRange *range;
    float length; /* that it runs for each reference or entry */
    bool is_idle;
} LoopStay;

/* All but the first three and the last are about one live range at a time. */
typedef struct {
    SwSpillProblem *spill;
    double *length_before;    /* by excess point */
    uint32_t *blocked_before; /* likewise: the points of capacity 0 */
    PathNode *nodes, *first_sweep;
    float *is_open;    /* by node: 1 if it can be resident, else 0 */
    Mileage *on_entry; /* by node that heads a chain: that of the edges before its first */
    PathArc *arcs;
    uint32_t arc_count;
    uint32_t *back_edges; /* by their numbers in the problem; they are not among `arcs` */
    uint32_t back_count;
    LoopStay *stays; /* by header */
} Weigher;

static inline void carry(PathNode *nodes, const PathArc *arc, int dir, NextRef beyond) {
    float share = beyond.chance < NEGLIGIBLE ? 0 : arc->shares[dir];
    NextRef *ref = &nodes[arc->nodes[dir]].refs[dir];
    ref->chance += share * SW_MIN(beyond.chance, MOST_CHANCE);
    ref->length += share * SW_MIN(beyond.length, MOST_LENGTH);
}

/* The arcs are in topological order. */
static void sweep(const Weigher *weigher, PathNode *nodes) {
    const PathArc *last = weigher->arcs + weigher->arc_count;
    for (const PathArc *arc = weigher->arcs; last > weigher->arcs; arc++) {
        last--;
        carry(nodes, last, SW_FORWARD, nodes[last->nodes[SW_BACKWARD]].refs[SW_FORWARD]);
        carry(nodes, arc, SW_BACKWARD, nodes[arc->nodes[SW_FORWARD]].refs[SW_BACKWARD]);
    }
}

static void init_nodes(const Weigher *weigher, SwSpillSegment *segments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        SwSpillSegment *seg = &segments[i];
        float length =
            (float)(weigher->length_before[seg->high] - weigher->length_before[seg->low]);
        seg->length = length;
        weigher->is_open[i] = (float)(!seg->barred & (weigher->blocked_before[seg->high] ==
                                                      weigher->blocked_before[seg->low]));
        weigher->nodes[i] = (PathNode){{{(float)(seg->end != SW_TO_EXIT), length},
                                        {(float)(seg->start != SW_FROM_ENTRY), length}}};
        weigher->on_entry[i].refs = -1;
    }
    weigher->is_open[count] = 1;
    weigher->nodes[count] = (PathNode){{{1, 0}, {1, 0}}};
}

/* A copy propagates nothing to its far end. */
static inline PathArc arc_of(const Weigher *weigher, const SwLiveRange *range,
                             const SwSpillEdge *edge) {
    const float *shares = weigher->spill->plan->ways[edge->edge].shares;
    uint32_t from = SW_MIN(edge->from, range->end_seg) - range->first_seg;
    uint32_t to = SW_MIN(edge->to, range->end_seg) - range->first_seg;
    return (PathArc){
        {from, to},
        {edge->from < range->end_seg ? shares[SW_FORWARD] * weigher->is_open[to] : 0,
         edge->to < range->end_seg ? shares[SW_BACKWARD] * weigher->is_open[from] : 0}};
}

static void measure_loop(const Weigher *weigher, const SwLiveRange *range, const SwSpillEdge *edge,
                         Mileage before, Mileage after) {
    const SwPlan *plan = weigher->spill->plan;
    uint32_t header = plan->ways[edge->edge].to;
    Mileage first = weigher->on_entry[edge->to - range->first_seg];
    first = first.refs < 0 ? before : first;
    double refs = after.refs - first.refs;
    double length = after.length - first.length;
    weigher->stays[header] =
        (LoopStay){range, (float)(length / SW_MAX(refs + (double)plan->entries[header], 1)),
                   refs < IDLE_SHARE * (double)plan->entries[header]};
}

/* Returns the sums with that edge. */
static Mileage pass_edge(const Weigher *weigher, const SwLiveRange *range, const SwSpillEdge *edge,
                         Mileage sums) {
    const SwSpillSegment *from = &weigher->spill->segments.at[edge->from];
    Mileage *first = &weigher->on_entry[from->head - range->first_seg];
    if (first->refs < 0)
        *first = sums;
    return (Mileage){sums.length + (double)(edge->frequency * from->length),
                     sums.refs + (double)(edge->frequency * (float)(from->start != SW_FROM_ENTRY))};
}

static void init_arcs(Weigher *weigher, const SwLiveRange *range) {
    const SwSpillProblem *spill = weigher->spill;
    Mileage sums = {0};
    uint32_t count = 0;
    weigher->back_count = 0;
    for (uint32_t i = range->first_edge; i < range->end_edge; i++) {
        const SwSpillEdge *edge = &spill->edges.at[i];
        if (range->loops && edge->from < range->end_seg) {
            Mileage before = sums;
            sums = pass_edge(weigher, range, edge, sums);
            if (spill->plan->ways[edge->edge].goes_back && edge->to < range->end_seg) {
                measure_loop(weigher, range, edge, before, sums);
                weigher->back_edges[weigher->back_count++] = i;
                continue;
            }
        }
        weigher->arcs[count++] = arc_of(weigher, range, edge);
    }
    weigher->arc_count = count;
}

/* Sweeps alone would need as many iterations as the loop makes to converge on this. Past a loop
 * where the value is idle, the path goes on round the next loop out. */
static NextRef guess_for_loop(const Weigher *weigher, const SwLiveRange *range, uint32_t header) {
    enum { MOST_LEVELS = 4 };
    float length = weigher->stays[header].length;
    for (int level = 0; level < MOST_LEVELS && weigher->stays[header].is_idle; level++) {
        header = weigher->spill->plan->cfg.outer[header];
        if (header == SW_NONE || weigher->stays[header].range != range)
            break;
        length = SW_MAX(length, weigher->stays[header].length);
    }
    return (NextRef){1, length};
}

/* Adds to `nodes` what the back edges carry. */
static void close_loops(const Weigher *weigher, const SwLiveRange *range) {
    const SwSpillProblem *spill = weigher->spill;
    PathNode *first = memcpy(weigher->first_sweep, weigher->nodes,
                             (range->end_seg - range->first_seg + 1) * sizeof(PathNode));
    for (uint32_t i = 0; i < weigher->back_count; i++) {
        const SwSpillEdge *edge = &spill->edges.at[weigher->back_edges[i]];
        const SwWay *way = &spill->plan->ways[edge->edge];
        PathArc arc = arc_of(weigher, range, edge);
        memcpy(arc.shares, way->shares, sizeof arc.shares);
        for (int dir = 0; dir < SW_DIRECTIONS; dir++)
            carry(first, &arc, dir, guess_for_loop(weigher, range, way->to));
    }
    sweep(weigher, first);
    for (uint32_t i = 0; i < weigher->back_count; i++) {
        PathArc arc = arc_of(weigher, range, &spill->edges.at[weigher->back_edges[i]]);
        for (int dir = 0; dir < SW_DIRECTIONS; dir++)
            carry(weigher->nodes, &arc, dir, first[arc.nodes[!dir]].refs[dir]);
    }
}

/* The store is saved only if the value is never spilled, so all of its segments share that. */
static void share_savings(const Weigher *weigher, const SwLiveRange *range) {
    SwSpillSegment *segments = weigher->spill->segments.at + range->first_seg;
    uint32_t count = range->end_seg - range->first_seg;
    float stores = 0;
    float weighted_length = 0;
    for (uint32_t i = 0; sw_pays_stores(range) && i < count; i++) {
        stores += segments[i].start == SW_FROM_DEF ? segments[i].frequency : 0;
        weighted_length += segments[i].frequency * segments[i].length;
    }
    float store_price = (float)range->store.run;
    float store_density = weighted_length > 0 ? store_price * stores / weighted_length : 0;
    float load_run = (float)range->load.run;
    float load_size = (float)range->load.size;
    for (uint32_t i = 0; i < count; i++) {
        float length = segments[i].length;
        if (length * weigher->is_open[i] <= 0)
            continue;
        NextRef ahead = weigher->nodes[i].refs[SW_FORWARD];
        NextRef behind = weigher->nodes[i].refs[SW_BACKWARD];
        float chance = SW_MAX(ahead.chance + behind.chance - 1,
                              MIN_JOINT_SHARE * ahead.chance * behind.chance);
        float share = length / (ahead.length + behind.length - length);
        float store = SW_MIN(store_density * length, store_price * share);
        float runs = segments[i].frequency + weigher->spill->plan->load_size;
        segments[i].weight = (load_run + load_size / runs) * chance * share + store;
    }
}

static void weigh_range(Weigher *weigher, const SwLiveRange *range) {
    init_nodes(weigher, weigher->spill->segments.at + range->first_seg,
               range->end_seg - range->first_seg);
    init_arcs(weigher, range);
    if (range->loops)
        close_loops(weigher, range);
    sweep(weigher, weigher->nodes);
    share_savings(weigher, range);
}

void sw_weigh_segments(SwSpillProblem *spill) {
    SW_SCRATCH(scratch, spill->arena);
    size_t nodes = (size_t)spill->most_segments + 1;
    Weigher weigher = {.spill = spill,
                       .length_before = SW_NEW(scratch, double, spill->points.count + 1),
                       .blocked_before = SW_NEW(scratch, uint32_t, spill->points.count + 1),
                       .nodes = SW_NEW_RAW(scratch, PathNode, nodes),
                       .first_sweep = SW_NEW_RAW(scratch, PathNode, nodes),
                       .is_open = SW_NEW_RAW(scratch, float, nodes),
                       .on_entry = SW_NEW_RAW(scratch, Mileage, nodes),
                       .arcs = SW_NEW_RAW(scratch, PathArc, spill->most_edges + 1),
                       .back_edges = SW_NEW_RAW(scratch, uint32_t, spill->most_edges),
                       .stays = SW_NEW(scratch, LoopStay, spill->plan->fn->block_count)};
    for (uint32_t point = 0; point < spill->points.count; point++) {
        weigher.length_before[point + 1] =
            weigher.length_before[point] + spill->points.at[point].length;
        weigher.blocked_before[point + 1] =
            weigher.blocked_before[point] + !spill->points.at[point].capacity;
    }
    for (uint32_t n = 0; n < spill->ranges.count; n++)
        weigh_range(&weigher, &spill->ranges.at[n]);
}
