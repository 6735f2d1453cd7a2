/* Orders, cliques and colourings that take close to linear time. */
#ifndef SW_COLOR_HEURISTICS_H
#define SW_COLOR_HEURISTICS_H

#include "core/support/graph.h"

/* An order in which to take the vertices out of a graph. */
typedef struct {
    uint32_t *vertices;
    SwLists later; /* by vertex: its neighbours that leave after it, the last to leave first */
} SwElimination;

/* Simplify: always removes a vertex of least degree. */
SwElimination sw_smallest_degree_order(SwArena *arena, const SwGraph *graph);

/* Maximum cardinality search, reversed. In a chordal graph, such as a program in SSA form has,
 * every `later` list is a clique, so this order gives the largest clique and the fewest colours. */
SwElimination sw_cardinality_order(SwArena *arena, const SwGraph *graph);

/* Select: goes back through the order, and gives each vertex whose colour is SW_NONE the lowest
 * that its later neighbours lack. Those that have a colour must be the last of the order. */
void sw_select_colors(SwArena *arena, const SwElimination *order, uint32_t *colors);

/* Brelaz's DSATUR: always colours the vertex whose neighbours show the most colours. */
uint32_t *sw_dsatur(SwArena *arena, const SwGraph *graph);

/* One more than the highest colour. */
uint32_t sw_color_count(const SwGraph *graph, const uint32_t *colors);

/* The clique made by keeping each candidate that is adjacent to all kept before it. */
SwList sw_clique_among(SwArena *arena, const SwGraph *graph, SwList candidates);

/* The largest clique that a bounded greedy search finds along the order, or else `best`. */
SwList sw_larger_clique(SwArena *arena, const SwGraph *graph, const SwElimination *order,
                        SwList best);

#endif
