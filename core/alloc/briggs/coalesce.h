#ifndef SW_ALLOC_BRIGGS_COALESCE_H
#define SW_ALLOC_BRIGGS_COALESCE_H

#include "core/alloc/briggs/interference.h"

/* Merges the ends of moves, the busiest first, wherever Briggs's or George's test shows that the
 * graph stays as easy to simplify. Nodes keep their numbers: `*merged_into` gives, for each, the
 * one that now stands for it, which is a variable if any of them is. */
SwInterference sw_coalesce(SwArena *arena, const SwInterference *built, uint32_t **merged_into);

#endif
