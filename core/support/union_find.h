/* Disjoint sets of dense ids. To join two, make one root the parent of the other. */
#ifndef SW_SUPPORT_UNION_FIND_H
#define SW_SUPPORT_UNION_FIND_H

#include "core/support/arena.h"

static inline uint32_t *sw_new_forest(SwArena *arena, uint32_t count) {
    uint32_t *parent = SW_NEW(arena, uint32_t, count);
    for (uint32_t id = 0; id < count; id++)
        parent[id] = id;
    return parent;
}

static inline uint32_t sw_find(uint32_t *parent, uint32_t id) {
    while (parent[id] != id) {
        parent[id] = parent[parent[id]];
        id = parent[id];
    }
    return id;
}

#endif
