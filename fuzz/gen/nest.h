/* Random nests of two loops, for loop interchange. */
#ifndef SW_FUZZ_GEN_NEST_H
#define SW_FUZZ_GEN_NEST_H

#include "core/spillway.h"

enum { NEST_GENES = 96 };

/* Any bytes give a valid program that ends. Its nest may be perfect or not, and a swap may or may
 * not change what it computes. */
SwProgram *generate_nest(SwArena *arena, const uint8_t *genes, size_t size);

SwProgram *generate_nest_from_seed(SwArena *arena, uint64_t seed);

#endif
