/* Turns what the two phases decided into an allocation that outlives them. */
#ifndef SW_ALLOC_SWCC_FINISH_H
#define SW_ALLOC_SWCC_FINISH_H

#include "core/alloc/swcc/layout.h"

/* Records the order of the steps, numbers the slots, and moves the edits to `arena`. */
void sw_swcc_finish(SwArena *arena, const SwccLayout *layout, SwAllocation *allocation);

#endif
