/* Spill weights. A register saves a load only if the value keeps it all the way from one reference
 * (a definition or use) to the next use, which may be blocks away. So a segment's weight is
 *
 *   load * P(it lies on such a path) * its length / the path's expected length
 *
 * plus a share of the store. The probabilities and the expected distances to the nearest references
 * are propagated forwards and backwards over the live range. A back edge carries a guess, from how
 * far the range runs in that loop for each reference. */
#include "core/alloc/split/spill_problem.h"

/* P(both ends reach a reference) is taken to be at least this share of the product of the two,
 * so that a segment on a rare path keeps some weight. */
#define MIN_JOINT_SHARE 0.1F

#define RARE_CALL 0.01F /* as a share of the frequency of a range's busiest */
#define IDLE_SHARE 0.1  /* with fewer references for each entry, a value is idle in a loop */

/* No probability or length is less, which keeps the arithmetic clear of slow subnormals. */
#define TINY 1e-9F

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

/* Sums over some of a live range's exit segments, weighted by frequency. */
typedef struct {
    double length, refs;
} Mileage;

/* The frequencies of all of a live range's definitions, and of the busiest call that it crosses. */
typedef struct {
    float definitions, busiest_call;
} Usage;

/* What a live range does in a loop whose back edge it crosses. */
typedef struct {
    const SwLiveRange *range;
    float length; /* that it runs for each reference or entry */
    bool is_idle;
} LoopStay;

/* All but the first two and the last are about one live range at a time. */
typedef struct {
    SwSpillProblem *spill;
    uint32_t *blocked_before; /* by excess point: those that no count gives any capacity */
    PathNode *nodes;
    float *lengths;   /* by node */
    float *is_open;   /* likewise: 1 if it can be resident, else 0 */
    Mileage *mileage; /* likewise: that of the nodes before it */
    PathArc *arcs;
    uint32_t arc_count;
    uint32_t *back_edges; /* by their numbers in the problem; they are not among `arcs` */
    uint32_t back_count;
    LoopStay *stays; /* by header */
} Weigher;

static inline void carry(PathNode *nodes, const PathArc *arc, int dir, NextRef beyond) {
    NextRef *ref = &nodes[arc->nodes[dir]].refs[dir];
    ref->chance += arc->shares[dir] * SW_MIN(beyond.chance, MOST_CHANCE);
    ref->length += arc->shares[dir] * SW_MIN(beyond.length, MOST_LENGTH);
}

/* The arcs are in topological order. */
static void sweep(const Weigher *weigher) {
    PathNode *nodes = weigher->nodes;
    const PathArc *last = weigher->arcs + weigher->arc_count;
    for (const PathArc *arc = weigher->arcs; last > weigher->arcs; arc++) {
        last--;
        carry(nodes, last, SW_FORWARD, nodes[last->nodes[SW_BACKWARD]].refs[SW_FORWARD]);
        carry(nodes, arc, SW_BACKWARD, nodes[arc->nodes[SW_FORWARD]].refs[SW_BACKWARD]);
    }
}

static Usage init_nodes(const Weigher *weigher, const SwSpillSegment *segments, uint32_t count) {
    static const float sure_if[] = {TINY, 1};
    static const float one_if[] = {0, 1};
    Mileage sums = {0};
    Usage usage = {0};
    for (uint32_t i = 0; i < count; i++) {
        SwSpillSegment seg = segments[i];
        float length = weigher->lengths[i] = sw_seg_length(weigher->spill, &seg);
        bool exits = seg.end == SW_TO_EXIT;
        bool follows_reference = seg.start != SW_FROM_ENTRY;
        weigher->is_open[i] = one_if[!seg.barred & (weigher->blocked_before[seg.high] ==
                                                    weigher->blocked_before[seg.low])];
        weigher->nodes[i] = (PathNode){
            {{sure_if[!exits], length + TINY}, {sure_if[follows_reference], length + TINY}}};
        weigher->mileage[i] = sums;
        sums.length += (double)(seg.frequency * length);
        sums.refs += (double)(seg.frequency * one_if[exits & follows_reference]);
        usage.definitions += seg.frequency * one_if[seg.start == SW_FROM_DEF];
        float calls = seg.frequency * one_if[length >= SW_CALL_LENGTH];
        usage.busiest_call = SW_MAX(usage.busiest_call, calls);
    }
    weigher->mileage[count] = sums;
    weigher->is_open[count] = 1;
    weigher->nodes[count] = (PathNode){{{1, 0}, {1, 0}}};
    return usage;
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

/* The segments from the header's to the back edge's are those of the loop. */
static void measure_loop(const Weigher *weigher, const SwLiveRange *range,
                         const SwSpillEdge *edge) {
    const SwPlan *plan = weigher->spill->plan;
    uint32_t header = plan->ways[edge->edge].to;
    Mileage before = weigher->mileage[SW_MIN(edge->to, edge->from) - range->first_seg];
    Mileage after = weigher->mileage[edge->from + 1 - range->first_seg];
    double refs = after.refs - before.refs;
    double length = after.length - before.length;
    weigher->stays[header] =
        (LoopStay){range, (float)(length / SW_MAX(refs + (double)plan->entries[header], 1)),
                   refs < IDLE_SHARE * (double)plan->entries[header]};
}

static void init_arcs(Weigher *weigher, const SwLiveRange *range) {
    const SwSpillProblem *spill = weigher->spill;
    uint32_t count = 0;
    weigher->back_count = 0;
    for (uint32_t i = range->first_edge; i < range->end_edge; i++) {
        const SwSpillEdge *edge = &spill->edges.at[i];
        if (spill->plan->ways[edge->edge].goes_back &&
            SW_MAX(edge->from, edge->to) < range->end_seg) {
            measure_loop(weigher, range, edge);
            weigher->back_edges[weigher->back_count++] = i;
        } else {
            weigher->arcs[count++] = arc_of(weigher, range, edge);
        }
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
    for (uint32_t i = 0; i < weigher->back_count; i++) {
        const SwSpillEdge *edge = &weigher->spill->edges.at[weigher->back_edges[i]];
        NextRef guess = guess_for_loop(weigher, range, weigher->spill->plan->ways[edge->edge].to);
        PathArc arc = arc_of(weigher, range, edge);
        for (int dir = 0; dir < SW_DIRECTIONS; dir++)
            carry(weigher->nodes, &arc, dir, guess);
    }
}

/* The store is saved only if the value is never spilled, so all of its segments share that. */
static void share_savings(const Weigher *weigher, const SwLiveRange *range, float definitions) {
    SwSpillSegment *segments = weigher->spill->segments.at + range->first_seg;
    uint32_t count = range->end_seg - range->first_seg;
    float weighted_length = (float)weigher->mileage[count].length;
    float store_price = (float)range->store.run;
    float store_density = weighted_length > 0 ? store_price * definitions / weighted_length : 0;
    float load_run = (float)range->load.run;
    float load_size = (float)range->load.size;
    float size_in_runs = weigher->spill->plan->load_size;
    for (uint32_t i = 0; i < count; i++) {
        NextRef ahead = weigher->nodes[i].refs[SW_FORWARD];
        NextRef behind = weigher->nodes[i].refs[SW_BACKWARD];
        float chance = SW_MAX(ahead.chance + behind.chance - 1,
                              MIN_JOINT_SHARE * ahead.chance * behind.chance);
        float share = 1 / SW_MAX(ahead.length + behind.length - weigher->lengths[i], 1);
        float runs = segments[i].frequency + size_in_runs;
        float density = (load_run * runs + load_size) * chance * share +
                        runs * SW_MIN(store_density, store_price * share);
        segments[i].density = density * SW_MIN(weigher->is_open[i], weigher->lengths[i]);
    }
}

/* A range that crosses a frequent call is likely to be in a callee-saved register already. At a
 * rare one, where only the count of instructions matters, it spares two moves by keeping that. */
static void favour_callee_saved(const Weigher *weigher, const SwLiveRange *range,
                                float busiest_call) {
    SwSpillSegment *segments = weigher->spill->segments.at + range->first_seg;
    float rare = SW_MIN(RARE_CALL * busiest_call, weigher->spill->plan->load_size);
    for (uint32_t i = 0; rare > 0 && i < range->end_seg - range->first_seg; i++)
        if (segments[i].frequency < rare &&
            weigher->lengths[i] * weigher->is_open[i] >= SW_CALL_LENGTH)
            segments[i].density += 2 * (float)range->load.size / weigher->lengths[i];
}

static void weigh_range(Weigher *weigher, const SwLiveRange *range) {
    Usage usage = init_nodes(weigher, weigher->spill->segments.at + range->first_seg,
                             range->end_seg - range->first_seg);
    init_arcs(weigher, range);
    close_loops(weigher, range);
    sweep(weigher);
    share_savings(weigher, range, usage.definitions);
    favour_callee_saved(weigher, range, usage.busiest_call);
}

void sw_weigh_segments(SwSpillProblem *spill) {
    SW_SCRATCH(scratch, spill->arena);
    size_t nodes = (size_t)spill->most_segments + 1;
    Weigher weigher = {.spill = spill,
                       .blocked_before = SW_NEW(scratch, uint32_t, spill->points.count + 1),
                       .nodes = SW_NEW_RAW(scratch, PathNode, nodes),
                       .lengths = SW_NEW_RAW(scratch, float, nodes),
                       .is_open = SW_NEW_RAW(scratch, float, nodes),
                       .mileage = SW_NEW_RAW(scratch, Mileage, nodes),
                       .arcs = SW_NEW_RAW(scratch, PathArc, spill->most_edges + 1),
                       .back_edges = SW_NEW_RAW(scratch, uint32_t, spill->most_edges),
                       .stays = SW_NEW(scratch, LoopStay, spill->plan->fn->block_count)};
    for (uint32_t point = 0; point < spill->points.count; point++) {
        weigher.blocked_before[point + 1] =
            weigher.blocked_before[point] +
            !(spill->points.at[point].capacity + spill->most_unused);
    }
    for (uint32_t n = 0; n < spill->ranges.count; n++)
        weigh_range(&weigher, &spill->ranges.at[n]);
}
