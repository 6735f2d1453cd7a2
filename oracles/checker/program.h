#ifndef SW_CHECKER_PROGRAM_H
#define SW_CHECKER_PROGRAM_H

#include "core/spillway.h"

/* Fails, with a finding, unless the two programs define the same functions, by name, and the same
 * globals with the same contents. It does not look inside the functions. `counterparts` receives,
 * by symbol of `source`, the symbol of `allocated`. */
bool sw_check_symbols(SwArena *arena, const SwProgram *source, const SwProgram *allocated,
                      uint32_t *counterparts, SwError *error);

/* sw_check, which also tells the instruction of `allocated` that a finding is about, or SW_NONE. */
bool sw_check_blaming(SwArena *arena, const SwFunction *source, const SwFunction *allocated,
                      SwRegSet regs, uint32_t *culprit, SwError *error);

#endif
