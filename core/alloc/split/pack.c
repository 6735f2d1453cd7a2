/* Packing intervals into registers is a minimum-cost flow. The nodes are the gaps between a block's
 * crowded rows, and each unit of flow is one register on its way down the block. It may idle across
 * a row, or carry a claim and earn its worth. Where a row has fewer registers than flow, a very
 * large reward draws the missing ones off. */
#include "core/alloc/split/contest.h"

#include "core/support/heap.h"

#include <math.h>
#include <stdlib.h>

/* Among so few, a scan finds the nearest sooner than a heap does. */
enum { FEW_NODES = 16 };

/* A long block is packed a window at a time, so that the work stays linear. The rows just past the
 * window take part, but their own claims are not yet settled. */
enum { WINDOW = 400, OVERLAP = 100 };

typedef struct {
    uint32_t to, next;
    int32_t room;
    double cost;
} Arc;

typedef struct {
    uint32_t first_arc, came_by;
    double potential, distance;
    bool settled;
} Node;

typedef struct {
    SwClaim *claim;
    float worth;
} Entry;

typedef struct {
    SwContest *contest;
    SW_VEC(Entry) entries; /* the block's undecided claims */
    int32_t *rises;        /* by row: how many more of them cross it than the last */
    SW_VEC(Node) nodes;
    SW_VEC(Arc) arcs; /* in pairs, each the reverse of the other; the claims' come first */
    SwHeap frontier;
} Network;

static void add_arc(Network *network, uint32_t from, uint32_t to, int32_t room, double cost) {
    Node *nodes = network->nodes.at;
    SW_PUSH(network->contest->arena, network->arcs, (Arc){to, nodes[from].first_arc, room, cost});
    SW_PUSH(network->contest->arena, network->arcs, (Arc){from, nodes[to].first_arc, 0, -cost});
    nodes[from].first_arc = network->arcs.count - 2;
    nodes[to].first_arc = network->arcs.count - 1;
}

/* Every arc with room leads down the block, so one pass finds the shortest distances. */
static void set_potentials(const Network *network) {
    Node *nodes = network->nodes.at;
    for (uint32_t node = 0; node < network->nodes.count; node++) {
        for (uint32_t at = nodes[node].first_arc; at != SW_NONE; at = network->arcs.at[at].next) {
            const Arc *arc = &network->arcs.at[at];
            if (arc->room)
                nodes[arc->to].potential =
                    SW_MIN(nodes[arc->to].potential, nodes[node].potential + arc->cost);
        }
    }
}

static void relax_from(Network *network, const Node *node) {
    for (uint32_t at = node->first_arc; at != SW_NONE; at = network->arcs.at[at].next) {
        const Arc *arc = &network->arcs.at[at];
        Node *next = &network->nodes.at[arc->to];
        double distance = node->distance + arc->cost + node->potential - next->potential;
        if (arc->room && !next->settled && distance < next->distance) {
            next->distance = distance;
            next->came_by = at;
            if (network->nodes.count > FEW_NODES)
                sw_heap_push(network->contest->arena, &network->frontier, distance, arc->to);
        }
    }
}

/* The nearest node that is not yet settled. */
static Node *nearest(Network *network) {
    Node *nodes = network->nodes.at;
    Node *best = NULL;
    if (network->nodes.count > FEW_NODES) {
        do
            best = &nodes[sw_heap_pop(&network->frontier).id];
        while (best->settled);
        return best;
    }
    for (Node *node = nodes; node < nodes + network->nodes.count; node++)
        if (!node->settled && (!best || node->distance < best->distance))
            best = node;
    return best;
}

/* Dijkstra's. Idling always has room, so every node is reached. */
static void find_cheapest_way(Network *network) {
    Node *nodes = network->nodes.at;
    for (uint32_t i = 0; i < network->nodes.count; i++) {
        nodes[i].distance = i ? INFINITY : 0;
        nodes[i].settled = false;
    }
    network->frontier.count = 0;
    Node *node = nodes;
    for (uint32_t left = network->nodes.count; node && --left; node = nearest(network)) {
        node->settled = true;
        relax_from(network, node);
    }
    for (node = nodes; node < nodes + network->nodes.count; node++)
        node->potential += node->distance;
}

/* Returns how much was sent. */
static int32_t send(const Network *network, int32_t most) {
    Arc *arcs = network->arcs.at;
    const Node *nodes = network->nodes.at;
    uint32_t last = network->nodes.count - 1;
    for (uint32_t node = last; node; node = arcs[nodes[node].came_by ^ 1].to)
        most = SW_MIN(most, arcs[nodes[node].came_by].room);
    for (uint32_t node = last; node; node = arcs[nodes[node].came_by ^ 1].to) {
        arcs[nodes[node].came_by].room -= most;
        arcs[nodes[node].came_by ^ 1].room += most;
    }
    return most;
}

static void pack_by_flow(Network *network, const Entry *entries, uint32_t count, uint32_t low,
                         uint32_t settled, uint32_t high) {
    SwContest *contest = network->contest;
    const SwCrowdedRow *rows = contest->rows.at;
    network->nodes.count = network->arcs.count = 0;
    for (uint32_t gap = low; gap <= high; gap++)
        SW_PUSH(contest->arena, network->nodes, (Node){.first_arc = SW_NONE});
    double reward = 1;
    for (uint32_t i = 0; i < count; i++) {
        const SwClaim *claim = entries[i].claim;
        uint32_t end = SW_MIN(claim->high, high);
        double inside = (double)(end - claim->low) / (claim->high - claim->low);
        add_arc(network, claim->low - low, end - low, 1, -entries[i].worth * inside);
        reward += entries[i].worth;
    }
    int32_t flow = 0;
    for (uint32_t row = low; row < high; row++)
        flow = SW_MAX(flow, rows[row].room);
    for (uint32_t row = low; row < high; row++) {
        add_arc(network, row - low, row - low + 1, flow + 1, 0);
        if (rows[row].room < flow)
            add_arc(network, row - low, row - low + 1, flow - rows[row].room, -reward);
    }
    set_potentials(network);
    while (flow > 0) {
        find_cheapest_way(network);
        flow -= send(network, flow);
    }
    for (uint32_t i = 0; i < count && entries[i].claim->low < settled; i++)
        if (network->arcs.at[2 * i + 1].room && sw_claim_fits(contest, entries[i].claim))
            sw_set_resident(contest, entries[i].claim, true);
}

static int by_first_row(const void *left, const void *right) {
    const SwClaim *a = ((const Entry *)left)->claim;
    const SwClaim *b = ((const Entry *)right)->claim;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low) : (a > b) - (a < b);
}

static void pack_windows(Network *network, uint32_t low, uint32_t high) {
    Entry *entries = network->entries.at;
    uint32_t count = network->entries.count;
    if (count && high - low > WINDOW + OVERLAP)
        qsort(entries, count, sizeof *entries, by_first_row);
    for (uint32_t first = 0, end = 0; first < count;) {
        uint32_t reach = SW_MIN(low + WINDOW + OVERLAP, high);
        uint32_t settled = reach == high ? high : low + WINDOW;
        while (end < count && entries[end].claim->low < reach)
            end++;
        pack_by_flow(network, entries + first, end - first, low, settled, reach);
        while (first < count && entries[first].claim->low < settled)
            first++;
        low = settled;
    }
}

/* Adds `entry` to the `most` worthiest, which are kept in falling order. Returns their number. */
static uint32_t rank(Entry *best, uint32_t count, uint32_t most, Entry entry) {
    if (count == most && (!most || best[most - 1].worth >= entry.worth))
        return count;
    uint32_t at = count == most ? most - 1 : count++;
    for (; at && best[at - 1].worth < entry.worth; at--)
        best[at] = best[at - 1];
    best[at] = entry;
    return count;
}

/* Most claims cross all of a block's rows, and among those only worth decides. The best of them win
 * whatever the others do, and the worst cannot, so few are left for the flow. */
static void pack_block(Network *network, SwList claims, uint32_t low, uint32_t high) {
    SwContest *contest = network->contest;
    Entry through[SW_REGS];
    uint32_t through_count = 0;
    int32_t most = SW_REGS;
    for (uint32_t row = low; row < high; row++)
        most = SW_MIN(most, contest->rows.at[row].room);
    network->entries.count = 0;
    for (uint32_t i = 0; i < claims.count; i++) {
        Entry entry = {&contest->claims.at[claims.at[i]], contest->claims.at[claims.at[i]].worth};
        if (entry.worth <= 0)
            continue;
        if (entry.claim->low == low && entry.claim->high == high) {
            through_count = rank(through, through_count, (uint32_t)most, entry);
        } else {
            SW_PUSH(contest->arena, network->entries, entry);
            network->rises[entry.claim->low]++;
            network->rises[entry.claim->high]--;
        }
    }
    int32_t sure = most;
    int32_t others = 0;
    for (uint32_t row = low; row < high; row++) {
        others += network->rises[row];
        sure = SW_MIN(sure, contest->rows.at[row].room - others);
    }
    network->rises[high] = 0;
    for (uint32_t i = 0; i < through_count; i++) {
        if ((int32_t)i < sure)
            sw_set_resident(contest, through[i].claim, true);
        else
            SW_PUSH(contest->arena, network->entries, through[i]);
    }
    pack_windows(network, low, high);
}

void sw_pack_blocks(SwContest *contest) {
    Network network = {.contest = contest,
                       .rises = SW_NEW(contest->arena, int32_t, contest->rows.count + 1)};
    for (uint32_t block = 0; block < contest->by_block.key_count; block++) {
        SwList claims = sw_list(&contest->by_block, block);
        uint32_t low = SW_NONE;
        uint32_t high = 0;
        for (uint32_t i = 0; i < claims.count; i++) {
            low = SW_MIN(low, contest->claims.at[claims.at[i]].low);
            high = SW_MAX(high, contest->claims.at[claims.at[i]].high);
        }
        if (low < high)
            pack_block(&network, claims, low, high);
    }
}
