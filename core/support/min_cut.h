/* Chooses each node on or off at the least cost, by a minimum cut. Set `arena` and zero the rest;
 * the memory is reused from one problem to the next. */
#ifndef SW_SUPPORT_MIN_CUT_H
#define SW_SUPPORT_MIN_CUT_H

#include "core/support/arena.h"

typedef struct {
    int64_t excess; /* what being on costs, less what being off does */
    uint32_t first_arc;
    uint32_t rank;
} SwCutNode;

typedef struct {
    int64_t residual;
    uint32_t to, next;
} SwCutArc;

typedef struct {
    SwArena *arena;
    SwCutNode *nodes;
    SwCutArc *arcs; /* in pairs, each the reverse of the other */
    uint32_t *reached;
    uint32_t node_count, node_capacity, arc_count, arc_capacity, reached_count;
    bool prefer_on, has_flow;
} SwCut;

/* Starts a problem with at most so many connections. Among equally cheap answers it gives the one
 * with most nodes on, or fewest. It is solved soonest if most connections lead to higher numbers.
 */
void sw_cut_start(SwCut *cut, uint32_t node_count, uint32_t connections, bool prefer_on);

/* `node` pays `cost` if it is on. A negative cost rewards it. */
static inline void sw_cut_charge(SwCut *cut, uint32_t node, int64_t cost) {
    cut->nodes[node].excess += cut->prefer_on ? -cost : cost;
}

/* `cost` is paid if `from` is off and `to` is on. */
static inline void sw_cut_connect(SwCut *cut, uint32_t from, uint32_t to, uint64_t cost) {
    if (from == to || !cost)
        return;
    uint32_t arc = cut->arc_count;
    cut->arcs[arc] = (SwCutArc){cut->prefer_on ? 0 : (int64_t)cost, to, cut->nodes[from].first_arc};
    cut->arcs[arc + 1] =
        (SwCutArc){cut->prefer_on ? (int64_t)cost : 0, from, cut->nodes[to].first_arc};
    cut->nodes[from].first_arc = arc;
    cut->nodes[to].first_arc = arc + 1;
    cut->arc_count += 2;
}

/* The work is bounded by a multiple of the problem's size. On the rare problem that needs more, the
 * answer may not be the cheapest, and this returns false. */
bool sw_cut_solve(SwCut *cut);

static inline bool sw_cut_is_on(const SwCut *cut, uint32_t node) {
    return (cut->nodes[node].rank != SW_NONE) != cut->prefer_on;
}

#endif
