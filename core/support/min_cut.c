/* A preflow. Each phase finds every node's distance to a deficit, then pushes excess downhill from
 * the farthest. In the end the nodes that still reach a deficit are on. To prefer on, the problem
 * is turned about: costs change sign, arcs direction, and the answer is negated. */
#include "core/support/min_cut.h"

#define MAX_PHASES 64

void sw_cut_start(SwCut *cut, uint32_t node_count, uint32_t connections, bool prefer_on) {
    if (node_count > cut->node_capacity) {
        cut->node_capacity = SW_MAX(node_count, 2 * cut->node_capacity);
        cut->nodes = SW_NEW_RAW(cut->arena, SwCutNode, cut->node_capacity);
        cut->reached = SW_NEW_RAW(cut->arena, uint32_t, cut->node_capacity + 1);
    }
    if (2 * connections > cut->arc_capacity) {
        cut->arc_capacity = 2 * SW_MAX(connections, cut->arc_capacity);
        cut->arcs = SW_NEW_RAW(cut->arena, SwCutArc, cut->arc_capacity);
    }
    cut->node_count = node_count;
    cut->arc_count = 0;
    cut->prefer_on = prefer_on;
    for (uint32_t i = 0; i < node_count; i++)
        cut->nodes[i] = (SwCutNode){0, SW_NONE, SW_NONE};
}

/* Returns whether any excess can reach a deficit. The search has no branch on what it finds, since
 * the processor could not predict one. */
static bool measure_distances(SwCut *cut) {
    SwCutNode *nodes = cut->nodes;
    const SwCutArc *arcs = cut->arcs;
    bool movable = false;
    uint32_t *reached = cut->reached;
    uint32_t count = 0;
    for (uint32_t node = 0; node < cut->node_count; node++) {
        nodes[node].distance = nodes[node].excess < 0 ? 0 : SW_NONE;
        reached[count] = node;
        count += nodes[node].excess < 0;
    }
    for (uint32_t done = 0; done < count; done++) {
        const SwCutNode *node = &nodes[reached[done]];
        uint32_t distance = node->distance + 1;
        movable |= node->excess > 0;
        for (uint32_t arc = node->first_arc; arc != SW_NONE; arc = arcs[arc].next) {
            SwCutNode *other = &nodes[arcs[arc].to];
            uint32_t is_new =
                (uint32_t)(other->distance == SW_NONE) & (arcs[arc ^ 1].residual != 0);
            other->distance ^= ~distance & -is_new;
            reached[count] = arcs[arc].to;
            count += is_new;
        }
    }
    cut->reached_count = count;
    return movable;
}

static void push_downhill(SwCut *cut, SwCutNode *node) {
    for (uint32_t at = node->first_arc; node->excess > 0 && at != SW_NONE;
         at = cut->arcs[at].next) {
        SwCutArc *arc = &cut->arcs[at];
        SwCutNode *next = &cut->nodes[arc->to];
        if (next->distance >= node->distance)
            continue;
        int64_t amount = SW_MIN(node->excess, arc->residual);
        arc->residual -= amount;
        cut->arcs[at ^ 1].residual += amount;
        node->excess -= amount;
        next->excess += amount;
    }
}

void sw_cut_solve(SwCut *cut) {
    for (int phase = 0; measure_distances(cut) && phase < MAX_PHASES; phase++)
        for (uint32_t i = cut->reached_count; i-- > 0;)
            push_downhill(cut, &cut->nodes[cut->reached[i]]);
    for (uint32_t i = 0; i < cut->reached_count; i++)
        if (cut->nodes[cut->reached[i]].excess > 0)
            cut->nodes[cut->reached[i]].distance = SW_NONE;
}
