/* Weighted interval packing, as a minimum-cost flow. The nodes lie between a block's excess points,
 * and each unit of flow is one register. It crosses a point idle, at no cost, or along a segment's
 * arc, at minus its weight. Where a point has less capacity than the flow, an arc of very negative
 * cost absorbs the difference. */
#include "core/alloc/split/spill_problem.h"

#include "core/support/heap.h"

#include <math.h>
#include <stdlib.h>

/* Up to this many nodes, a linear scan finds the nearest faster than a heap does. */
enum { FEW_NODES = 16 };

/* A greedy choice is nearly as good as a flow. It is made among fewer than so many candidates, or
 * in a block with at most COLD_SHARE of the greatest frequency, among fewer than the second. */
enum { FEW_CANDIDATES = 6, MANY_CANDIDATES = 128 };
#define COLD_SHARE 0.03F

/* A long block is packed WINDOW points at a time, so that the work stays linear. The next OVERLAP
 * points are in the network too, as look-ahead, but their own segments are decided later. */
enum { WINDOW = 400, OVERLAP = 100 };

typedef struct {
    uint32_t to, next;
    int32_t residual;
    double cost;
} FlowArc;

typedef struct {
    uint32_t first_arc, parent_arc;
    double potential, distance;
    bool is_final;
} FlowNode;

typedef struct {
    SwSpillSegment *seg;
    float weight;
} Candidate;

typedef struct {
    SwSpillProblem *spill;
    SW_VEC(Candidate) candidates; /* the block's undecided segments */
    int32_t *deltas; /* by point: how many more of them cross it than cross the one before */
    SW_VEC(FlowNode) nodes;
    SW_VEC(FlowArc) arcs; /* in pairs, each the reverse of the other; the segments' come first */
    SwHeap frontier;
    float cold; /* the greatest frequency that is */
} Network;

static void add_arc(Network *network, uint32_t from, uint32_t to, int32_t residual, double cost) {
    FlowNode *nodes = network->nodes.at;
    SW_PUSH(network->spill->arena, network->arcs,
            (FlowArc){to, nodes[from].first_arc, residual, cost});
    SW_PUSH(network->spill->arena, network->arcs, (FlowArc){from, nodes[to].first_arc, 0, -cost});
    nodes[from].first_arc = network->arcs.count - 2;
    nodes[to].first_arc = network->arcs.count - 1;
}

/* Every arc with capacity leads forwards, so one pass finds the shortest distances. */
static void set_potentials(const Network *network) {
    FlowNode *nodes = network->nodes.at;
    for (uint32_t node = 0; node < network->nodes.count; node++) {
        for (uint32_t at = nodes[node].first_arc; at != SW_NONE; at = network->arcs.at[at].next) {
            const FlowArc *arc = &network->arcs.at[at];
            if (arc->residual)
                nodes[arc->to].potential =
                    SW_MIN(nodes[arc->to].potential, nodes[node].potential + arc->cost);
        }
    }
}

static void relax_from(Network *network, const FlowNode *node) {
    for (uint32_t at = node->first_arc; at != SW_NONE; at = network->arcs.at[at].next) {
        const FlowArc *arc = &network->arcs.at[at];
        FlowNode *next = &network->nodes.at[arc->to];
        double distance = node->distance + arc->cost + node->potential - next->potential;
        if (arc->residual && !next->is_final && distance < next->distance) {
            next->distance = distance;
            next->parent_arc = at;
            if (network->nodes.count > FEW_NODES)
                sw_heap_push(network->spill->arena, &network->frontier, distance, arc->to);
        }
    }
}

/* The nearest node whose distance is not yet final. */
static FlowNode *nearest(Network *network) {
    FlowNode *nodes = network->nodes.at;
    FlowNode *best = NULL;
    if (network->nodes.count > FEW_NODES) {
        do
            best = &nodes[sw_heap_pop(&network->frontier).id];
        while (best->is_final);
        return best;
    }
    for (FlowNode *node = nodes; node < nodes + network->nodes.count; node++)
        if (!node->is_final && (!best || node->distance < best->distance))
            best = node;
    return best;
}

/* Dijkstra's algorithm on reduced costs. The idle arcs never fill, so every node is reached. */
static void find_shortest_path(Network *network) {
    FlowNode *nodes = network->nodes.at;
    for (uint32_t i = 0; i < network->nodes.count; i++) {
        nodes[i].distance = i ? INFINITY : 0;
        nodes[i].is_final = false;
    }
    network->frontier.count = 0;
    FlowNode *node = nodes;
    for (uint32_t left = network->nodes.count; node && --left; node = nearest(network)) {
        node->is_final = true;
        relax_from(network, node);
    }
    for (node = nodes; node < nodes + network->nodes.count; node++)
        node->potential += node->distance;
}

/* Returns how much was sent. */
static int32_t augment(const Network *network, int32_t most) {
    FlowArc *arcs = network->arcs.at;
    const FlowNode *nodes = network->nodes.at;
    uint32_t last = network->nodes.count - 1;
    for (uint32_t node = last; node; node = arcs[nodes[node].parent_arc ^ 1].to)
        most = SW_MIN(most, arcs[nodes[node].parent_arc].residual);
    for (uint32_t node = last; node; node = arcs[nodes[node].parent_arc ^ 1].to) {
        arcs[nodes[node].parent_arc].residual -= most;
        arcs[nodes[node].parent_arc ^ 1].residual += most;
    }
    return most;
}

static void pack_by_flow(Network *network, const Candidate *candidates, uint32_t count,
                         uint32_t low, uint32_t decided, uint32_t high) {
    SwSpillProblem *spill = network->spill;
    const SwExcessPoint *points = spill->points.at;
    network->nodes.count = network->arcs.count = 0;
    for (uint32_t gap = low; gap <= high; gap++)
        SW_PUSH(spill->arena, network->nodes, (FlowNode){.first_arc = SW_NONE});
    double reward = 1;
    for (uint32_t i = 0; i < count; i++) {
        const SwSpillSegment *seg = candidates[i].seg;
        uint32_t end = SW_MIN(seg->high, high);
        double inside = (double)(end - seg->low) / (seg->high - seg->low);
        add_arc(network, seg->low - low, end - low, 1, -candidates[i].weight * inside);
        reward += candidates[i].weight;
    }
    int32_t flow = 0;
    for (uint32_t point = low; point < high; point++)
        flow = SW_MAX(flow, points[point].residual);
    for (uint32_t point = low; point < high; point++) {
        add_arc(network, point - low, point - low + 1, flow + 1, 0);
        if (points[point].residual < flow)
            add_arc(network, point - low, point - low + 1, flow - points[point].residual, -reward);
    }
    set_potentials(network);
    while (flow > 0) {
        find_shortest_path(network);
        flow -= augment(network, flow);
    }
    for (uint32_t i = 0; i < count && candidates[i].seg->low < decided; i++)
        if (network->arcs.at[2 * i + 1].residual && sw_seg_fits(spill, candidates[i].seg))
            sw_set_resident(spill, candidates[i].seg, true);
}

static int by_first_point(const void *left, const void *right) {
    const SwSpillSegment *a = ((const Candidate *)left)->seg;
    const SwSpillSegment *b = ((const Candidate *)right)->seg;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low) : (a > b) - (a < b);
}

/* In falling order of weight for each unit of length. */
static void pack_greedily(Network *network) {
    Candidate *candidates = network->candidates.at;
    for (uint32_t i = 0; i < network->candidates.count; i++) {
        Candidate next = {candidates[i].seg, candidates[i].weight / candidates[i].seg->length};
        uint32_t at = i;
        for (; at && candidates[at - 1].weight < next.weight; at--)
            candidates[at] = candidates[at - 1];
        candidates[at] = next;
    }
    for (uint32_t i = 0; i < network->candidates.count; i++)
        if (sw_seg_fits(network->spill, candidates[i].seg))
            sw_set_resident(network->spill, candidates[i].seg, true);
}

static void pack_windows(Network *network, uint32_t low, uint32_t high) {
    Candidate *candidates = network->candidates.at;
    uint32_t count = network->candidates.count;
    if (count && high - low > WINDOW + OVERLAP)
        qsort(candidates, count, sizeof *candidates, by_first_point);
    for (uint32_t first = 0, end = 0; first < count;) {
        uint32_t reach = SW_MIN(low + WINDOW + OVERLAP, high);
        uint32_t decided = reach == high ? high : low + WINDOW;
        while (end < count && candidates[end].seg->low < reach)
            end++;
        pack_by_flow(network, candidates + first, end - first, low, decided, reach);
        while (first < count && candidates[first].seg->low < decided)
            first++;
        low = decided;
    }
}

/* Adds `candidate` to the `most` heaviest, which are kept in falling order. Returns how many. */
static uint32_t rank(Candidate *best, uint32_t count, uint32_t most, Candidate candidate) {
    if (count == most && (!most || best[most - 1].weight >= candidate.weight))
        return count;
    uint32_t at = count == most ? most - 1 : count++;
    for (; at && best[at - 1].weight < candidate.weight; at--)
        best[at] = best[at - 1];
    best[at] = candidate;
    return count;
}

/* Most segments cross all of a block's points, and among those only weight decides. The heaviest
 * fit whatever the others do, and the lightest never fit, so few are left for the flow. */
static void pack_block(Network *network, SwList segments, uint32_t low, uint32_t high) {
    SwSpillProblem *spill = network->spill;
    Candidate through[SW_REGS];
    uint32_t through_count = 0;
    int32_t most = SW_REGS;
    for (uint32_t point = low; point < high; point++)
        most = SW_MIN(most, spill->points.at[point].residual);
    network->candidates.count = 0;
    for (uint32_t i = 0; i < segments.count; i++) {
        Candidate candidate = {&spill->segments.at[segments.at[i]],
                               spill->segments.at[segments.at[i]].weight};
        if (candidate.weight <= 0)
            continue;
        if (candidate.seg->low == low && candidate.seg->high == high) {
            through_count = rank(through, through_count, (uint32_t)most, candidate);
        } else {
            SW_PUSH(spill->arena, network->candidates, candidate);
            network->deltas[candidate.seg->low]++;
            network->deltas[candidate.seg->high]--;
        }
    }
    int32_t sure = most;
    int32_t others = 0;
    for (uint32_t point = low; point < high; point++) {
        others += network->deltas[point];
        sure = SW_MIN(sure, spill->points.at[point].residual - others);
    }
    network->deltas[high] = 0;
    for (uint32_t i = 0; i < through_count; i++) {
        if ((int32_t)i < sure)
            sw_set_resident(spill, through[i].seg, true);
        else
            SW_PUSH(spill->arena, network->candidates, through[i]);
    }
    bool is_cold = spill->segments.at[segments.at[0]].frequency <= network->cold;
    if (network->candidates.count < (is_cold ? MANY_CANDIDATES : FEW_CANDIDATES))
        pack_greedily(network);
    else
        pack_windows(network, low, high);
}

/* Of the blocks with an excess point. */
static uint64_t greatest_frequency(const SwSpillProblem *spill) {
    uint64_t most = 0;
    for (uint32_t block = 0; block < spill->by_block.key_count; block++)
        if (sw_list(&spill->by_block, block).count)
            most = SW_MAX(most, spill->plan->problem->frequencies.blocks[block]);
    return most;
}

void sw_pack_blocks(SwSpillProblem *spill) {
    Network network = {.spill = spill,
                       .deltas = SW_NEW(spill->arena, int32_t, spill->points.count + 1),
                       .cold = COLD_SHARE * (float)greatest_frequency(spill)};
    for (uint32_t block = 0; block < spill->by_block.key_count; block++) {
        SwList segments = sw_list(&spill->by_block, block);
        uint32_t low = SW_NONE;
        uint32_t high = 0;
        for (uint32_t i = 0; i < segments.count; i++) {
            low = SW_MIN(low, spill->segments.at[segments.at[i]].low);
            high = SW_MAX(high, spill->segments.at[segments.at[i]].high);
        }
        if (low < high)
            pack_block(&network, segments, low, high);
    }
}
