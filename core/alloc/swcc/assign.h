/* Gives the operands of one instruction their registers. */
#ifndef SW_ALLOC_SWCC_ASSIGN_H
#define SW_ALLOC_SWCC_ASSIGN_H

#include "core/alloc/swcc/choose.h"

/* Assigns the instruction of the chooser's step. Its results are those of step `writing`: the same,
 * or for a call the next. Fails only if its own operands need more registers than the set has. */
bool sw_swcc_assign(SwccChooser *chooser, uint32_t writing);

/* Moves or stores those results of the step that are fixed to registers outside the set. */
void sw_swcc_rescue_results(SwccChooser *chooser, uint32_t writing);

#endif
