/* All that `--cost` sets. SwWeights cannot grow, so a problem keeps `size` in its function. */
#ifndef SW_IR_PRICES_H
#define SW_IR_PRICES_H

#include "core/spillway.h"

/* In units of 1 / SW_WEIGHT_UNIT. */
typedef struct {
    uint32_t load, store, remat, move; /* for each run of an inserted instruction */
    uint32_t size;                     /* for each inserted instruction, once */
} SwPrices;

extern const SwPrices sw_default_prices;

SwPrices sw_prices(const SwProblem *problem);

/* For another `size`, the problem gets a copy of its function. */
void sw_set_prices(SwArena *arena, SwProblem *problem, SwPrices prices);

/* What each inserted instruction costs beyond its runs, in sw_cost's units. */
static inline uint64_t sw_size_price(const SwProblem *problem) {
    return problem->function->size_weight * problem->frequencies.unit;
}

#endif
