/* A preflow. Each phase finds every node's distance to a deficit, then pushes excess downhill from
 * the farthest. In the end the nodes that still reach a deficit are on. To prefer on, the problem
 * is turned about: costs change sign, arcs direction, and the answer is negated. */
#include "core/support/min_cut.h"

#define MAX_PHASES 64

void sw_cut_start(SwCut *cut, uint32_t node_count, bool prefer_on) {
    cut->nodes.count = cut->arcs.count = 0;
    cut->prefer_on = prefer_on;
    for (uint32_t i = 0; i < node_count; i++)
        SW_PUSH(cut->arena, cut->nodes, (SwCutNode){0, SW_NONE, SW_NONE});
}

static void add_arc(SwCut *cut, uint32_t from, uint32_t to, int64_t room) {
    SwCutArc arc = {room, to, cut->nodes.at[from].first_arc};
    cut->nodes.at[from].first_arc = cut->arcs.count;
    SW_PUSH(cut->arena, cut->arcs, arc);
}

void sw_cut_connect(SwCut *cut, uint32_t from, uint32_t to, uint64_t cost) {
    if (from == to || !cost)
        return;
    add_arc(cut, from, to, cut->prefer_on ? 0 : (int64_t)cost);
    add_arc(cut, to, from, cut->prefer_on ? (int64_t)cost : 0);
}

/* Returns whether any excess can reach a deficit. */
static bool measure_distances(SwCut *cut) {
    SwCutNode *nodes = cut->nodes.at;
    bool movable = false;
    cut->reached.count = 0;
    for (uint32_t node = 0; node < cut->nodes.count; node++) {
        nodes[node].distance = nodes[node].excess < 0 ? 0 : SW_NONE;
        if (nodes[node].excess < 0)
            SW_PUSH(cut->arena, cut->reached, node);
    }
    for (uint32_t done = 0; done < cut->reached.count; done++) {
        const SwCutNode *node = &nodes[cut->reached.at[done]];
        for (uint32_t arc = node->first_arc; arc != SW_NONE; arc = cut->arcs.at[arc].next) {
            uint32_t other = cut->arcs.at[arc].to;
            if (nodes[other].distance != SW_NONE || !cut->arcs.at[arc ^ 1].room)
                continue;
            nodes[other].distance = node->distance + 1;
            movable |= nodes[other].excess > 0;
            SW_PUSH(cut->arena, cut->reached, other);
        }
    }
    return movable;
}

static void push_downhill(SwCut *cut, SwCutNode *node) {
    for (uint32_t at = node->first_arc; node->excess > 0 && at != SW_NONE;
         at = cut->arcs.at[at].next) {
        SwCutArc *arc = &cut->arcs.at[at];
        SwCutNode *next = &cut->nodes.at[arc->to];
        if (next->distance >= node->distance)
            continue;
        int64_t amount = SW_MIN(node->excess, arc->room);
        arc->room -= amount;
        cut->arcs.at[at ^ 1].room += amount;
        node->excess -= amount;
        next->excess += amount;
    }
}

void sw_cut_solve(SwCut *cut) {
    for (int phase = 0; measure_distances(cut) && phase < MAX_PHASES; phase++)
        for (uint32_t i = cut->reached.count; i-- > 0;)
            push_downhill(cut, &cut->nodes.at[cut->reached.at[i]]);
    for (uint32_t i = 0; i < cut->reached.count; i++)
        if (cut->nodes.at[cut->reached.at[i]].excess > 0)
            cut->nodes.at[cut->reached.at[i]].distance = SW_NONE;
}
