/* The least cost of a tiny function, by trying every state of a tiny machine. It follows the
 * checker's rules one edit at a time, and shares nothing with the models. */
#ifndef SW_TESTS_BOUND_EXHAUSTIVE_H
#define SW_TESTS_BOUND_EXHAUSTIVE_H

#include "fuzz/random.h"
#include "oracles/bound/objective.h"

/* A function for `--regs 2`, with three variables and one constant. Operands may be fixed to $0, $1
 * or $16. Its blocks lie in order of flow, and with `joins` one of them has two ways in. */
char *tiny_function(SwArena *arena, Random *random, bool joins);

/* Likewise, a loop with two ways round, in which values change places and often have no register.
 */
char *tiny_crowded_loop(SwArena *arena, Random *random);

#define NO_ALLOCATION (UINT64_MAX / 4)
#define TOO_MUCH_WORK UINT64_MAX /* only for the total cost of a function with a join */

/* With two or three slots. */
uint64_t least_cost_of(const SwProblem *problem, SwObjective objective, uint32_t slots);

#endif
