/* The local phase: one forward pass over each segment, between the holds at its two ports. */
#ifndef SW_ALLOC_SWCC_LOCAL_H
#define SW_ALLOC_SWCC_LOCAL_H

#include "core/alloc/swcc/journal.h"
#include "core/alloc/swcc/pressure.h"

/* Assigns every operand, and adds the edits in blocks and on edges. `journals` is by segment, or
 * NULL. Fails only on an instruction whose operands need more registers than the set has. */
bool sw_swcc_assign_locals(SwccPlanner *planner, bool fat_points, SwccJournal *journals,
                           SwAllocation *allocation, SwError *error);

#endif
