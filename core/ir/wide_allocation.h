/* Between the two forms of an allocation. sw_allocation_widen is public. */
#ifndef SW_IR_WIDE_ALLOCATION_H
#define SW_IR_WIDE_ALLOCATION_H

#include "core/support/arena.h"

/* Between the two names of an int or float register, or of an 8-byte slot. */
SwLocation sw_wide_location(SwLoc loc);
SwLoc sw_narrow_location(SwLocation location);

/* The allocation's `wide`, or what it would be. */
const SwWideAllocation *sw_wide_form(SwArena *arena, const SwFunction *fn,
                                     const SwAllocation *allocation);

/* Puts the allocation back in `regs` and `edits`, which sw_apply takes, if the function is not wide
 * and they can say the same. Returns whether it is in that form. */
bool sw_allocation_narrow(SwArena *arena, const SwFunction *fn, SwAllocation *allocation);

/* The same, for one that is known to name only int and float registers and 8-byte slots. */
void sw_allocation_force_narrow(SwArena *arena, const SwFunction *fn, SwAllocation *allocation);

/* Like sw_allocation_narrow, but refuses an allocation that no SW64 code can stand for. */
bool sw_require_code(SwArena *arena, const SwFunction *fn, SwAllocation *allocation,
                     SwError *error);

/* As words with no pointers, to cross between processes. The result of unpacking points into them.
 */
SwIds sw_pack_wide_allocation(SwArena *arena, const SwFunction *fn, const SwWideAllocation *wide);
SwWideAllocation *sw_unpack_wide_allocation(SwArena *arena, const SwFunction *fn, uint32_t *words);

#endif
