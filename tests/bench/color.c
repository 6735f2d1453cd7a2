/* CPU time of the colouring heuristics, on graphs shaped like interference graphs. */
#include "oracles/color/color.h"

#include <glib.h>
#include <stdio.h>
#include <time.h>

/* Each vertex is a live range, which meets up to `longest` that start after it. One meeting in
 * `holes` is left out, so that the graph is not chordal and every heuristic runs. */
static SwGraph live_ranges(SwArena *arena, uint32_t count, int longest, int holes) {
    g_autoptr(GRand) random = g_rand_new_with_seed(count);
    SwPairs edges = {0};
    for (uint32_t start = 0; start < count; start++) {
        uint32_t end = start + (uint32_t)g_rand_int_range(random, 1, longest);
        for (uint32_t other = start + 1; other < SW_MIN(end, count); other++)
            if (g_rand_int_range(random, 0, holes) != 0)
                SW_PUSH(arena, edges, (SwPair){start, other});
    }
    return sw_graph_new(arena, &edges, count);
}

static void measure(uint32_t vertices, int longest, int repeats) {
    SwArena *arena = sw_arena_new(NULL);
    SwGraph graph = live_ranges(arena, vertices, longest, 20);
    clock_t start = clock();
    for (int i = 0; i < repeats; i++)
        sw_color(arena, &graph, (SwList){0}, 0);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("%9u %9u %9.2f\n", vertices, graph.start[vertices] / 2, 1000 * seconds / repeats);
    sw_arena_free(arena);
}

int main(void) {
    printf("Colouring heuristics\n%9s %9s %9s\n", "vertices", "edges", "ms");
    measure(100, 30, 1000);
    measure(10000, 100, 5);
    measure(100000, 100, 1);
    return 0;
}
