/* Decides whether a graph has a colouring, and leaves to Z3 only the parts that need it. */
#ifndef SW_COLOR_DECIDE_H
#define SW_COLOR_DECIDE_H

#include "oracles/color/encode.h"
#include "oracles/color/heuristics.h"

/* `order` is the graph's smallest-degree order, and `clique` the largest known. `colors` is
 * overwritten, and holds the colouring if there is one. */
SwColorability sw_decide_coloring(SwArena *arena, const SwGraph *graph, const SwElimination *order,
                                  SwList clique, SwColorQuestion question, uint32_t *colors);

#endif
