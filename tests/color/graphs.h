/* Graphs whose chromatic numbers are known, by construction or by brute force. */
#ifndef SW_TESTS_COLOR_GRAPHS_H
#define SW_TESTS_COLOR_GRAPHS_H

#include "core/support/graph.h"

/* Each edge is present with the given probability. */
SwGraph random_graph(uint32_t seed, uint32_t vertices, double density);

/* Mycielski's graph: it has no triangle, and needs `colors` colours, which is at least 2. */
SwGraph mycielski_graph(uint32_t colors);

/* The two graphs side by side, with no edge between them. */
SwGraph disjoint_union(const SwGraph *first, const SwGraph *second);

uint32_t brute_force_colors(const SwGraph *graph);

#endif
