/* The least spill cost of a tiny function, by trying every state of a tiny machine. It follows the
 * checker's rules one edit at a time, and shares nothing with the spill model. */
#ifndef SW_TESTS_BOUND_EXHAUSTIVE_H
#define SW_TESTS_BOUND_EXHAUSTIVE_H

#include "core/spillway.h"
#include "fuzz/random.h"

/* A function for `--regs 2`, with three variables and one constant. Operands may be fixed to $0, $1
 * or $16. Its blocks lie in order of flow, and with `joins` one of them has two ways in. */
char *tiny_function(SwArena *arena, Random *random, bool joins);

#define NO_ALLOCATION (UINT64_MAX / 4)

/* With two or three slots. */
uint64_t least_spill_cost(const SwProblem *problem, uint32_t slots);

#endif
