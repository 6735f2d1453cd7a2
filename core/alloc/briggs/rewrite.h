#ifndef SW_ALLOC_BRIGGS_REWRITE_H
#define SW_ALLOC_BRIGGS_REWRITE_H

#include "core/alloc/briggs/interference.h"

/* The allocation that a colouring stands for. `colors` is by node, and `node_of` by operand.
 * `costly` holds the registers that nothing has had to save so far. */
SwAllocation *sw_rewrite(SwArena *arena, const SwHomes *homes, const uint32_t *node_of,
                         const SwReg *colors, SwRegSet costly);

#endif
