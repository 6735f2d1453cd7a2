/* Graphs in the DIMACS colouring format. Vertex 1 of a file is vertex 0 of its graph. */
#ifndef SW_COLOR_DIMACS_H
#define SW_COLOR_DIMACS_H

#include "core/support/graph.h"

enum { SW_DIMACS_MAX_VERTICES = 1000000, SW_DIMACS_MAX_EDGES = 20000000 };

typedef struct {
    SwGraph graph;
    uint32_t edges;      /* distinct, and without self loops */
    uint32_t self_loops; /* the lines that join a vertex to itself, which are ignored */
    uint32_t first_self_loop_line;
} SwDimacs;

/* The text need not end with a NUL. */
bool sw_dimacs_read(SwArena *arena, const char *text, size_t length, SwDimacs *dimacs,
                    SwError *error);

/* Lists each edge once. */
char *sw_dimacs_write(SwArena *arena, const SwGraph *graph);

#endif
