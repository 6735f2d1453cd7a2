/* Narrow classes, for allocators that know only fixed operands. */
#ifndef SW_IR_NARROW_H
#define SW_IR_NARROW_H

#include "core/spillway.h"

/* The same problem, but with each operand of a narrow class fixed to a member of it. An allocation
 * of one is an allocation of the other. The function may not be wide. */
bool sw_fix_narrow_operands(SwArena *arena, const SwProblem *problem, SwProblem *fixed,
                            SwError *error);

bool sw_keeps_to_classes(const SwFunction *fn, const SwAllocation *allocation);

#endif
