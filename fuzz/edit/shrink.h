/* The ways to make a function simpler. */
#ifndef SW_FUZZ_SHRINK_H
#define SW_FUZZ_SHRINK_H

#include "fuzz/edit/draft.h"

/* A pass numbers the places at which it could act, and acts at those from `first` to `end` - 1. */
typedef struct {
    uint32_t first, end;
    uint32_t seen;
} Sites;

/* Counts one more site, and says whether to act there. */
static inline bool take_site(Sites *sites) {
    uint32_t site = sites->seen++;
    return site >= sites->first && site < sites->end;
}

typedef void Shrink(Draft *draft, Sites *sites);

/* The coarsest first, ending with NULL. Repeating them in any order comes to an end. */
extern Shrink *const shrinks[];

#endif
