#include "tests/color/graphs.h"

#include "tests/support/support.h"

#include <glib.h>

SwGraph random_graph(uint32_t seed, uint32_t vertices, double density) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    SwPairs edges = {0};
    for (uint32_t one = 0; one < vertices; one++)
        for (uint32_t other = 0; other < one; other++)
            if (g_rand_double(random) < density)
                SW_PUSH(test_arena(), edges, (SwPair){one, other});
    return sw_graph_new(test_arena(), &edges, vertices);
}

/* Each step gives every vertex a twin with the same neighbours, and joins the twins to a hub. */
SwGraph mycielski_graph(uint32_t colors) {
    SwPairs edges = {0};
    SW_PUSH(test_arena(), edges, (SwPair){0, 1});
    uint32_t vertices = 2;
    for (uint32_t step = 2; step < colors; step++) {
        for (uint32_t i = edges.count; i-- > 0;) {
            SwPair edge = edges.at[i];
            SW_PUSH(test_arena(), edges, (SwPair){edge.key + vertices, edge.item});
            SW_PUSH(test_arena(), edges, (SwPair){edge.key, edge.item + vertices});
        }
        for (uint32_t twin = vertices; twin < 2 * vertices; twin++)
            SW_PUSH(test_arena(), edges, (SwPair){twin, 2 * vertices});
        vertices = 2 * vertices + 1;
    }
    return sw_graph_new(test_arena(), &edges, vertices);
}

static void add_edges(SwPairs *edges, const SwGraph *graph, uint32_t offset) {
    for (uint32_t vertex = 0; vertex < graph->key_count; vertex++) {
        SwList neighbours = sw_list(graph, vertex);
        for (uint32_t i = 0; i < neighbours.count; i++)
            SW_PUSH(test_arena(), *edges, (SwPair){offset + vertex, offset + neighbours.at[i]});
    }
}

SwGraph disjoint_union(const SwGraph *first, const SwGraph *second) {
    SwPairs edges = {0};
    add_edges(&edges, first, 0);
    add_edges(&edges, second, first->key_count);
    return sw_graph_new(test_arena(), &edges, first->key_count + second->key_count);
}

/* Whether the colours of the vertices before `vertex`, `used` in all, extend to the rest. */
static bool extends(const SwGraph *graph, uint32_t *colors, uint32_t vertex, uint32_t used,
                    uint32_t limit) {
    if (vertex == graph->key_count)
        return true;
    SwList neighbours = sw_list(graph, vertex);
    for (uint32_t color = 0; color <= used && color < limit; color++) {
        bool is_free = true;
        for (uint32_t i = 0; i < neighbours.count; i++)
            is_free &= neighbours.at[i] > vertex || colors[neighbours.at[i]] != color;
        colors[vertex] = color;
        if (is_free && extends(graph, colors, vertex + 1, SW_MAX(used, color + 1), limit))
            return true;
    }
    return false;
}

uint32_t brute_force_colors(const SwGraph *graph) {
    uint32_t *colors = SW_NEW(test_arena(), uint32_t, graph->key_count);
    uint32_t limit = 0;
    while (!extends(graph, colors, 0, 0, limit))
        limit++;
    return limit;
}
