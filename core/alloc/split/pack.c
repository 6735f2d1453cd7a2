/* Packing intervals into registers is a minimum-cost flow. The nodes are the gaps between a block's
 * crowded rows, and each unit of flow is one register on its way down the block. It may idle across
 * a row, or carry a claim and earn its worth. Where a row has fewer registers than flow, a very
 * large reward draws the missing ones off. */
#include "core/alloc/split/contest.h"

#include "core/support/heap.h"

#include <math.h>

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
    SwContest *contest;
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
                    fmin(nodes[arc->to].potential, nodes[node].potential + arc->cost);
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
            sw_heap_push(network->contest->arena, &network->frontier, distance, arc->to);
        }
    }
}

/* Dijkstra's. Idling always has room, so every node is reached. */
static void find_cheapest_way(Network *network) {
    Node *nodes = network->nodes.at;
    for (uint32_t node = 0; node < network->nodes.count; node++) {
        nodes[node].distance = node ? INFINITY : 0;
        nodes[node].settled = false;
    }
    sw_heap_push(network->contest->arena, &network->frontier, 0, 0);
    while (network->frontier.count) {
        Node *node = &nodes[sw_heap_pop(&network->frontier).id];
        if (!node->settled) {
            node->settled = true;
            relax_from(network, node);
        }
    }
    for (uint32_t node = 0; node < network->nodes.count; node++)
        nodes[node].potential += nodes[node].distance;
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

static void pack_rows(Network *network, SwList claims, uint32_t low, uint32_t high) {
    SwContest *contest = network->contest;
    network->nodes.count = network->arcs.count = 0;
    for (uint32_t gap = low; gap <= high; gap++)
        SW_PUSH(contest->arena, network->nodes, (Node){.first_arc = SW_NONE});
    double reward = 1;
    for (uint32_t i = 0; i < claims.count; i++) {
        const SwClaim *claim = &contest->claims.at[claims.at[i]];
        add_arc(network, claim->low - low, claim->high - low, claim->worth > 0, -claim->worth);
        reward += claim->worth;
    }
    int32_t flow = 0;
    for (uint32_t row = low; row < high; row++)
        flow = SW_MAX(flow, contest->capacity[row]);
    for (uint32_t row = low; row < high; row++) {
        add_arc(network, row - low, row - low + 1, flow + 1, 0);
        if (contest->capacity[row] < flow)
            add_arc(network, row - low, row - low + 1, flow - contest->capacity[row], -reward);
    }
    set_potentials(network);
    while (flow > 0) {
        find_cheapest_way(network);
        flow -= send(network, flow);
    }
    for (uint32_t i = 0; i < claims.count; i++) {
        SwClaim *claim = &contest->claims.at[claims.at[i]];
        if (network->arcs.at[2 * i + 1].room && sw_claim_fits(contest, claim))
            sw_set_resident(contest, claim, true);
    }
}

void sw_pack_blocks(SwContest *contest) {
    Network network = {.contest = contest};
    for (uint32_t block = 0; block < contest->by_block.key_count; block++) {
        SwList claims = sw_list(&contest->by_block, block);
        uint32_t low = SW_NONE;
        uint32_t high = 0;
        for (uint32_t i = 0; i < claims.count; i++) {
            SwClaim *claim = &contest->claims.at[claims.at[i]];
            sw_set_resident(contest, claim, false);
            low = SW_MIN(low, claim->low);
            high = SW_MAX(high, claim->high);
        }
        if (low < high)
            pack_rows(&network, claims, low, high);
    }
}
