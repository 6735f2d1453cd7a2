#ifndef SW_FRAME_WELLFORMED_H
#define SW_FRAME_WELLFORMED_H

#include "core/spillway.h"

/* Whether the allocation can be written as instructions at all, right or wrong. A failure is a
 * finding. */
bool sw_allocation_is_wellformed(SwArena *arena, const SwFunction *fn,
                                 const SwAllocation *allocation, SwError *error);

#endif
