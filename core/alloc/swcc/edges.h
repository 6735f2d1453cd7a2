/* The code on edges: block arguments, and the borders between a global's parts and memory. */
#ifndef SW_ALLOC_SWCC_EDGES_H
#define SW_ALLOC_SWCC_EDGES_H

#include "core/alloc/swcc/file.h"

/* On each edge of the block, takes the values from where the file has them to where the successor
 * expects them. `held` is scratch space with room for every value. */
void sw_swcc_leave_block(SwccFile *file, uint32_t block, SwSet *held);

#endif
