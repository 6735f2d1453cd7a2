/* Small things that every allocator needs. */
#ifndef SW_ALLOC_COMMON_H
#define SW_ALLOC_COMMON_H

#include "core/analysis/webs.h"
#include "core/spillway.h"

/* The preserved registers that the function must save only if an allocator chooses to use them. */
SwRegSet sw_costly_regs(const SwFunction *fn);

/* Refuses the function, because the operands of instruction `at` alone need too many registers. */
bool sw_refuse_inst(const SwFunction *fn, uint32_t at, SwError *error);

/* Runs an allocator that knows only whole registers, as sw_allocate does. */
SwAllocation *sw_run_allocator(SwArena *arena, const SwAllocator *allocator,
                               const SwProblem *problem, SwError *error);

/* Whether it looks at an operand's narrow class, and keeps to it where that costs nothing. */
bool sw_heeds_classes(const SwAllocator *allocator);

/* Spill slots for whole variables. */
typedef struct {
    SwLoc *of_var; /* meaningful for the spilled variables */
    uint32_t count;
} SwSlots;

/* Gives each variable in `spilled` a slot that is its own wherever it is live or defined. Variables
 * that are copied to one another share a slot where they can, the busiest copies first. */
SwSlots sw_assign_slots(SwArena *arena, const SwProblem *problem, const SwLiveness *liveness,
                        const bool *spilled);

/* Gives each extent that is not empty a slot, which no extent that overlaps it has. */
SwSlots sw_pack_slots(SwArena *arena, const SwSpan *extents, uint32_t count);

#endif
