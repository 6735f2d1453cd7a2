#include "core/alloc/briggs/coalesce.h"

#include "core/support/fault.h"
#include "core/support/heap.h"
#include "core/support/union_find.h"

/* A test costs the sum of two degrees. Past this it is not tried, which keeps the pass linear;
 * select still gives such nodes one colour where it can. */
#define MAX_TESTED_DEGREE 4096

typedef struct {
    SwArena *arena;
    SwNode *nodes;
    uint32_t *parent;
    SwList *neighbours; /* of a root; may repeat, and name nodes that have been merged since */
    uint32_t *degree;   /* of a root; exact */
    SwSet around[2];    /* the neighbours of the two nodes under test */
} Coalescer;

static void gather(Coalescer *coalescer, uint32_t node, SwSet *around) {
    SwList list = coalescer->neighbours[node];
    around->count = 0;
    for (uint32_t i = 0; i < list.count; i++)
        sw_set_add(around, sw_find(coalescer->parent, list.at[i]));
}

/* Neighbours that simplify could not remove at once, if the two nodes were one. */
typedef struct {
    uint32_t own, shared;
} Heavy;

static Heavy count_heavy(const Coalescer *coalescer, const SwSet *around, const SwSet *other) {
    Heavy heavy = {0};
    for (uint32_t i = 0; i < around->count; i++) {
        uint32_t node = around->members[i];
        bool shared = sw_set_has(other, node);
        if (coalescer->degree[node] - shared >= sw_reg_count(coalescer->nodes[node].allowed))
            *(shared ? &heavy.shared : &heavy.own) += 1;
    }
    return heavy;
}

static bool is_safe(const Coalescer *coalescer, uint32_t a, uint32_t b) {
    const SwSet *around = coalescer->around;
    SwRegSet allowed = coalescer->nodes[a].allowed & coalescer->nodes[b].allowed;
    Heavy of_a = count_heavy(coalescer, &around[0], &around[1]);
    Heavy of_b = count_heavy(coalescer, &around[1], &around[0]);
    bool briggs = of_a.own + of_b.own + of_a.shared < sw_reg_count(allowed);
    bool george = (!of_b.own && allowed == coalescer->nodes[a].allowed) ||
                  (!of_a.own && allowed == coalescer->nodes[b].allowed);
    return briggs || george;
}

static void merge(Coalescer *coalescer, uint32_t root, uint32_t other) {
    SwSet *around = coalescer->around;
    for (uint32_t i = 0; i < around[1].count; i++) {
        coalescer->degree[around[1].members[i]] -= sw_set_has(&around[0], around[1].members[i]);
        sw_set_add(&around[0], around[1].members[i]);
    }
    coalescer->parent[other] = root;
    coalescer->nodes[root].allowed &= coalescer->nodes[other].allowed;
    SW_FAULT(FIXED_REG_LOST, coalescer->nodes[root].allowed = coalescer->nodes[other].allowed);
    coalescer->degree[root] = around[0].count;
    coalescer->neighbours[root] =
        (SwList){sw_copy(coalescer->arena, around[0].members, around[0].count, sizeof(uint32_t)),
                 around[0].count};
}

static bool try_merge(Coalescer *coalescer, const SwAffinity *affinity) {
    uint32_t a = sw_find(coalescer->parent, affinity->node);
    uint32_t b = sw_find(coalescer->parent, affinity->other);
    if (a == b ||
        coalescer->neighbours[a].count + coalescer->neighbours[b].count > MAX_TESTED_DEGREE)
        return false;
    gather(coalescer, a, &coalescer->around[0]);
    if (sw_set_has(&coalescer->around[0], b))
        return false;
    gather(coalescer, b, &coalescer->around[1]);
    if (!is_safe(coalescer, a, b))
        return false;
    merge(coalescer, SW_MIN(a, b), SW_MAX(a, b));
    return true;
}

/* The graph and the moves, in terms of the roots. */
static void contract(Coalescer *coalescer, SwInterference *result) {
    const uint32_t *root = coalescer->parent;
    SwArena *arena = coalescer->arena;
    SwPairs *edges = &result->edges;
    edges->at = sw_copy(arena, edges->at, edges->count, sizeof(SwPair));
    edges->room = edges->count;
    for (uint32_t i = 0; i < edges->count; i++)
        edges->at[i] = (SwPair){root[edges->at[i].key], root[edges->at[i].item]};
    result->graph = sw_graph_new(arena, edges, result->nodes.count);
    const SwAffinity *affinities = result->affinities.at;
    uint32_t count = result->affinities.count;
    result->affinities.count = result->affinities.room = 0;
    for (uint32_t i = 0; i < count; i++) {
        SwAffinity affinity = affinities[i];
        affinity.node = root[affinity.node];
        affinity.other = affinity.other == SW_NONE ? SW_NONE : root[affinity.other];
        if (affinity.node != affinity.other)
            SW_PUSH(arena, result->affinities, affinity);
    }
}

SwInterference sw_coalesce(SwArena *arena, const SwInterference *built, uint32_t **merged_into) {
    uint32_t count = built->nodes.count;
    SwInterference result = *built;
    result.nodes.at = sw_copy(arena, built->nodes.at, count, sizeof(SwNode));
    result.nodes.room = count;
    Coalescer coalescer = {arena,
                           result.nodes.at,
                           sw_new_forest(arena, count),
                           SW_NEW(arena, SwList, count),
                           SW_NEW(arena, uint32_t, count),
                           {sw_set_new(arena, count), sw_set_new(arena, count)}};
    for (uint32_t node = 0; node < count; node++) {
        coalescer.neighbours[node] = sw_list(&built->graph, node);
        coalescer.degree[node] = coalescer.neighbours[node].count;
    }
    SwHeap busiest = {0};
    for (uint32_t i = 0; i < built->affinities.count; i++)
        if (built->affinities.at[i].other != SW_NONE)
            sw_heap_push(arena, &busiest, -(double)built->affinities.at[i].frequency, i);
    bool changed = false;
    while (busiest.count)
        changed |= try_merge(&coalescer, &built->affinities.at[sw_heap_pop(&busiest).id]);
    for (uint32_t node = 0; node < count; node++)
        coalescer.parent[node] = sw_find(coalescer.parent, node);
    if (changed)
        contract(&coalescer, &result);
    *merged_into = coalescer.parent;
    return result;
}
