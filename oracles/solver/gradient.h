/* The linear relaxation by a first-order method, whose steps take time in proportion to the
 * program's size: the primal-dual hybrid gradient, with Halpern's averaging and restarts. */
#ifndef SW_SOLVER_GRADIENT_H
#define SW_SOLVER_GRADIENT_H

#include "oracles/solver/linear.h"

typedef struct SwGradient SwGradient;

/* Estimates, in the program's units. */
typedef struct {
    double lower; /* what the duals would certify */
    double upper; /* the point's cost, with a penalty for the rows that it breaks */
} SwEstimate;

/* Whether it has few enough rows and columns: under about 16 million. */
bool sw_gradient_takes(const SwLinear *linear);

SwGradient *sw_gradient_new(SwArena *arena, const SwLinear *linear);

/* Takes a few dozen steps. */
SwEstimate sw_gradient_advance(SwGradient *gradient);

/* Changes the prices to draw each column towards the whole number that it is nearest. `strength`
 * is a share of its rows' scales. The estimates then mean nothing. */
void sw_gradient_tilt(SwGradient *gradient, double strength);

/* The latest point, by column; and its duals, by row. */
double *sw_gradient_point(SwArena *arena, const SwGradient *gradient);
double *sw_gradient_duals(SwArena *arena, const SwGradient *gradient);

#endif
