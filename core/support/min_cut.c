/* A preflow. Each phase ranks the nodes by a search outwards from the deficits, then pushes excess
 * towards lower ranks, from the highest. In the end the nodes that still reach a deficit are on. To
 * prefer on, the problem is turned about: costs change sign, arcs direction, and the answer is
 * negated. */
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
    cut->has_flow = false;
    for (uint32_t i = 0; i < node_count; i++)
        cut->nodes[i] = (SwCutNode){0, SW_NONE, prefer_on ? i : node_count - 1 - i};
}

/* Only the nodes that were reached last time can be again. Returns how many have a deficit. */
static uint32_t find_deficits(const SwCut *cut) {
    uint32_t count = 0;
    for (uint32_t i = 0, end = cut->reached_count; i < end; i++) {
        uint32_t number = cut->reached[i];
        SwCutNode *node = &cut->nodes[number];
        uint32_t is_deficit = node->excess < 0;
        node->rank = count | (is_deficit - 1);
        cut->reached[count] = number;
        count += is_deficit;
    }
    return count;
}

/* Returns whether any excess can reach a deficit. The search has no branch on what it finds, since
 * the processor could not predict one. */
static bool rank_nodes(SwCut *cut) {
    SwCutNode *nodes = cut->nodes;
    const SwCutArc *arcs = cut->arcs;
    bool movable = false;
    uint32_t *reached = cut->reached;
    uint32_t count = find_deficits(cut);
    for (uint32_t done = 0; done < count; done++) {
        const SwCutNode *node = &nodes[reached[done]];
        movable |= node->excess > 0;
        for (uint32_t arc = node->first_arc; arc != SW_NONE; arc = arcs[arc].next) {
            uint32_t to = arcs[arc].to;
            uint32_t is_new = (uint32_t)(nodes[to].rank == SW_NONE) & (arcs[arc ^ 1].residual != 0);
            nodes[to].rank ^= ~count & -is_new;
            reached[count] = to;
            count += is_new;
        }
    }
    cut->reached_count = count;
    return movable;
}

static inline void push_downhill(SwCutNode *nodes, SwCutArc *arcs, SwCutNode *node) {
    int64_t excess = node->excess;
    for (uint32_t at = node->first_arc; excess > 0 && at != SW_NONE; at = arcs[at].next) {
        SwCutNode *next = &nodes[arcs[at].to];
        int64_t amount = SW_MIN(excess, arcs[at].residual) & -(int64_t)(next->rank < node->rank);
        arcs[at].residual -= amount;
        arcs[at ^ 1].residual += amount;
        excess -= amount;
        next->excess += amount;
    }
    node->excess = excess;
}

/* The first phase of a new problem needs no search: it takes the nodes to be in order of flow. */
bool sw_cut_solve(SwCut *cut) {
    uint32_t count = cut->reached_count = cut->node_count;
    bool movable = !cut->has_flow;
    cut->has_flow = true;
    for (uint32_t i = 0; i < count; i++)
        cut->reached[i] = cut->prefer_on ? i : count - 1 - i;
    for (int phase = 0; phase <= MAX_PHASES && (movable || !phase); phase++) {
        for (uint32_t i = movable ? cut->reached_count : 0; i-- > 0;)
            push_downhill(cut->nodes, cut->arcs, &cut->nodes[cut->reached[i]]);
        movable = rank_nodes(cut);
    }
    for (uint32_t i = 0; movable && i < cut->reached_count; i++)
        if (cut->nodes[cut->reached[i]].excess > 0)
            cut->nodes[cut->reached[i]].rank = SW_NONE;
    return !movable;
}
