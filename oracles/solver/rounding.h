/* From a point of the relaxation to a solution near it, in time that is nearly linear. */
#ifndef SW_SOLVER_ROUNDING_H
#define SW_SOLVER_ROUNDING_H

#include "oracles/solver/linear.h"

/* NULL if it runs into a dead end. */
uint32_t *sw_round_point(SwArena *arena, const SwLinear *linear, const double *point);

#endif
