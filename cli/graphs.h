/* A function's interference graph, as the reports show it: on the variables alone. */
#ifndef SW_CLI_GRAPHS_H
#define SW_CLI_GRAPHS_H

#include "cli/cli.h"
#include "core/alloc/briggs/briggs.h"

#define MAX_INTERFERENCE_EDGES 20000000U

typedef struct {
    SwGraph graph;
    SwIds vars; /* by vertex */
} ClassGraph;

/* "integer" or "float". */
const char *class_name(SwClass cls);

/* Fills a graph for each class, with nothing spilled. Refuses a function whose instructions times
 * its pressure pass MAX_INTERFERENCE_EDGES. */
bool class_graphs(SwArena *arena, const SwHomes *homes, ClassGraph *graphs, SwError *error);

/* A copy of `briggs`, with its settings, that reports each round. */
const SwAllocator *observed_briggs(SwArena *arena, const SwAllocator *briggs,
                                   void (*observe)(void *context, const SwBriggsRound *round),
                                   void *context);

#endif
