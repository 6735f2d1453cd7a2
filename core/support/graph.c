#include "core/support/graph.h"

static SwLists new_lists(SwArena *arena, uint32_t key_count, size_t item_count) {
    return (SwLists){SW_NEW(arena, uint32_t, (size_t)key_count + 1),
                     SW_NEW_RAW(arena, uint32_t, item_count), key_count};
}

/* Turns each list's length into its end. Filling the lists backwards then leaves their starts. */
static void sum_lengths(SwLists *lists) {
    for (uint32_t key = 0; key < lists->key_count; key++)
        lists->start[key + 1] += lists->start[key];
}

SwLists sw_group(SwArena *arena, const SwPairs *pairs, uint32_t key_count) {
    SwLists lists = new_lists(arena, key_count, pairs->count);
    for (uint32_t i = 0; i < pairs->count; i++)
        lists.start[pairs->at[i].key]++;
    sum_lengths(&lists);
    for (uint32_t i = pairs->count; i-- > 0;)
        lists.items[--lists.start[pairs->at[i].key]] = pairs->at[i].item;
    return lists;
}

static void drop_repeats(SwArena *arena, SwGraph *graph) {
    uint32_t *seen_from = sw_new_ids(arena, graph->key_count);
    uint32_t kept = 0;
    for (uint32_t vertex = 0; vertex < graph->key_count; vertex++) {
        SwList list = sw_list(graph, vertex);
        graph->start[vertex] = kept;
        seen_from[vertex] = vertex;
        for (uint32_t i = 0; i < list.count; i++) {
            uint32_t neighbour = list.at[i];
            graph->items[kept] = neighbour;
            kept += seen_from[neighbour] != vertex;
            seen_from[neighbour] = vertex;
        }
    }
    graph->start[graph->key_count] = kept;
}

static void fill_by_counting(SwArena *arena, const SwPairs *edges, SwGraph *graph) {
    for (uint32_t i = 0; i < edges->count; i++) {
        graph->start[edges->at[i].key]++;
        graph->start[edges->at[i].item]++;
    }
    sum_lengths(graph);
    for (uint32_t i = edges->count; i-- > 0;) {
        SwPair edge = edges->at[i];
        graph->items[--graph->start[edge.key]] = edge.item;
        graph->items[--graph->start[edge.item]] = edge.key;
    }
    drop_repeats(arena, graph);
}

/* Up to this many vertices, a matrix of bits is the quickest way to lose the repeats. */
#define MAX_MATRIX_VERTICES 256

static void fill_from_matrix(SwArena *arena, const SwPairs *edges, SwGraph *graph) {
    size_t width = (graph->key_count + 63) / 64;
    uint64_t *matrix = SW_NEW(arena, uint64_t, width * graph->key_count);
    for (uint32_t i = 0; i < edges->count; i++) {
        SwPair edge = edges->at[i];
        uint64_t bit = edge.key != edge.item;
        matrix[edge.key * width + edge.item / 64] |= bit << edge.item % 64;
        matrix[edge.item * width + edge.key / 64] |= bit << edge.key % 64;
    }
    uint32_t filled = 0;
    for (uint32_t vertex = 0; vertex < graph->key_count; vertex++) {
        for (uint32_t word = 0; word < width; word++)
            for (uint64_t bits = *matrix++; bits; bits &= bits - 1)
                graph->items[filled++] = 64 * word + (uint32_t)__builtin_ctzll(bits);
        graph->start[vertex + 1] = filled;
    }
}

SwGraph sw_graph_new(SwArena *arena, const SwPairs *edges, uint32_t vertex_count) {
    SwGraph graph = new_lists(arena, vertex_count, 2 * (size_t)edges->count);
    if (vertex_count <= MAX_MATRIX_VERTICES)
        fill_from_matrix(arena, edges, &graph);
    else
        fill_by_counting(arena, edges, &graph);
    return graph;
}
