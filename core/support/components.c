/* Tarjan's algorithm, with a stack of its own, since a path may be millions of vertices long. */
#include "core/support/graph.h"

typedef struct {
    uint32_t vertex, next_arc;
    uint32_t place; /* in `open` */
} Visit;

typedef struct {
    SwArena *arena;
    const SwLists *successors;
    uint32_t *component; /* by vertex; SW_NONE until it is closed */
    uint32_t *lowest;    /* by vertex: the first place in `open` that it is known to reach */
    SwIds open;
    SW_VEC(Visit) path;
    uint32_t count;
} Walk;

static void enter(Walk *walk, uint32_t vertex) {
    walk->lowest[vertex] = walk->open.count;
    SW_PUSH(walk->arena, walk->path,
            (Visit){vertex, walk->successors->start[vertex], walk->open.count});
    SW_PUSH(walk->arena, walk->open, vertex);
}

static void leave(Walk *walk) {
    Visit visit = walk->path.at[--walk->path.count];
    if (walk->lowest[visit.vertex] < visit.place)
        return;
    while (walk->open.count > visit.place)
        walk->component[walk->open.at[--walk->open.count]] = walk->count;
    walk->count++;
}

/* An arc to a new vertex is looked at twice: before that vertex's visit, and after it. */
static void step(Walk *walk) {
    Visit *visit = &walk->path.at[walk->path.count - 1];
    if (visit->next_arc == walk->successors->start[visit->vertex + 1]) {
        leave(walk);
        return;
    }
    uint32_t next = walk->successors->items[visit->next_arc];
    if (walk->lowest[next] == SW_NONE) {
        enter(walk, next);
        return;
    }
    visit->next_arc++;
    if (walk->component[next] == SW_NONE)
        walk->lowest[visit->vertex] = SW_MIN(walk->lowest[visit->vertex], walk->lowest[next]);
}

SwComponents sw_strong_components(SwArena *arena, const SwLists *successors) {
    SW_SCRATCH(scratch, arena);
    uint32_t vertices = successors->key_count;
    Walk walk = {scratch, successors, sw_new_ids(arena, vertices),
                 .lowest = sw_new_ids(scratch, vertices)};
    SwPairs members = {0};
    for (uint32_t vertex = 0; vertex < vertices; vertex++) {
        if (walk.lowest[vertex] == SW_NONE)
            enter(&walk, vertex);
        while (walk.path.count)
            step(&walk);
        SW_PUSH(scratch, members, (SwPair){walk.component[vertex], vertex});
    }
    return (SwComponents){walk.component, sw_group(arena, &members, walk.count)};
}
