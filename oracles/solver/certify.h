/* Turns a solver's dual values into a lower bound that does not depend on their being right.
 *
 * For any multipliers y >= 0 and any solution x, cost.x >= y.least + (cost - y.A).x, and each term
 * of the last product is least at one of its column's two bounds. All of it is done in integers. */
#ifndef SW_SOLVER_CERTIFY_H
#define SW_SOLVER_CERTIFY_H

#include "oracles/solver/linear.h"

typedef struct {
    int64_t lower; /* no solution costs less */
    /* The next two are in units of 1 / denominator. */
    SwWide exact;    /* `lower` before it was rounded up to a cost that can occur */
    SwWide *reduced; /* by column: cost - y.A */
    int64_t denominator;
} SwCertificate;

/* `duals` has one for each row, and may hold anything at all; NULL stands for zeros. */
SwCertificate sw_certify(SwArena *arena, const SwLinear *linear, const double *duals);

/* Only the bound, in a quarter of the time, for duals that are not near exact ones. */
int64_t sw_certify_roughly(SwArena *arena, const SwLinear *linear, const double *duals);

/* By column: the value that it has in every solution that costs less than `cost`, or SW_NONE. */
uint32_t *sw_certain_values(SwArena *arena, const SwLinear *linear,
                            const SwCertificate *certificate, int64_t cost);

#endif
