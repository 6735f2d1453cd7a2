/* Lists of ids packed by key, and graphs made of them. */
#ifndef SW_SUPPORT_GRAPH_H
#define SW_SUPPORT_GRAPH_H

#include "core/support/arena.h"

typedef struct {
    uint32_t key, item;
} SwPair;

typedef SW_VEC(SwPair) SwPairs;

/* The list of key k is items[start[k]] to items[start[k + 1] - 1]. */
typedef struct {
    uint32_t *start;
    uint32_t *items;
    uint32_t key_count;
} SwLists;

typedef struct {
    const uint32_t *at;
    uint32_t count;
} SwList;

static inline SwList sw_list(const SwLists *lists, uint32_t key) {
    return (SwList){lists->items + lists->start[key], lists->start[key + 1] - lists->start[key]};
}

/* Each list keeps the order of the pairs. */
SwLists sw_group(SwArena *arena, const SwPairs *pairs, uint32_t key_count);

/* The strongly connected components of a directed graph. No arc leads to one of a higher number. */
typedef struct {
    uint32_t *of; /* by vertex */
    SwLists members;
} SwComponents;

SwComponents sw_strong_components(SwArena *arena, const SwLists *successors);

/* Each vertex's neighbours, once each, in no set order, and without the vertex itself. */
typedef SwLists SwGraph;

/* The edges may repeat, in either direction. Self loops are dropped. */
SwGraph sw_graph_new(SwArena *arena, const SwPairs *edges, uint32_t vertex_count);

#endif
