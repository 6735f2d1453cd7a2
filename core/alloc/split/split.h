/* `split` decides where each value is in a register first, and which register afterwards.
 *
 *   segments.c  cuts each value's life at its references and at block boundaries
 *   rows.c      counts the registers that each point has for values passing by
 *   spill.c     chooses the segments that stay in registers, and how many registers to save:
 *     crowd.c     finds the points that have too few
 *     worth.c     shares each load that could be saved among the segments that it depends on
 *     pack.c      fills each block with the worthiest segments, by minimum-cost flow
 *     place.c     places each value's loads and stores, by minimum cut
 *     trade.c     lets the costliest values try another's registers
 *   hints.c     wishes each connected piece of a value into one register
 *   assign.c    follows the wishes, and inserts moves where it cannot
 */
#ifndef SW_ALLOC_SPLIT_H
#define SW_ALLOC_SPLIT_H

#include "core/spillway.h"

extern const SwAllocator sw_split;

#endif
