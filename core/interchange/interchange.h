/* Loop interchange: swaps a perfect nest of two counted loops where that is legal and shortens the
 * strides of the inner one. docs/cache.md gives the rules. */
#ifndef SW_INTERCHANGE_H
#define SW_INTERCHANGE_H

#include "core/support/arena.h"

typedef struct {
    const char *function;
    const char *outer, *inner; /* the loops' first blocks */
    bool swapped;
    const char *reason;
} SwNestVerdict;

typedef SW_VEC(SwNestVerdict) SwNestVerdicts;

/* Returns the function with its nests swapped, which is `fn` itself if none is; or NULL past a
 * limit. Adds a verdict for each innermost loop that lies in another. */
SwFunction *sw_interchange(SwArena *arena, SwFunction *fn, SwNestVerdicts *verdicts,
                           SwError *error);

#endif
