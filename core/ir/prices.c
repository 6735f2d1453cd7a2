#include "core/ir/prices.h"

#include "core/support/arena.h"

#define DEFAULTS .load = 400, .store = 100, .remat = 20, .move = 20

const SwWeights sw_default_weights = {DEFAULTS};
const SwPrices sw_default_prices = {DEFAULTS};

SwPrices sw_prices(const SwProblem *problem) {
    SwWeights weights = problem->weights;
    return (SwPrices){weights.load, weights.store, weights.remat, weights.move,
                      problem->function->size_weight};
}

void sw_set_prices(SwArena *arena, SwProblem *problem, SwPrices prices) {
    problem->weights = (SwWeights){prices.load, prices.store, prices.remat, prices.move};
    if (problem->function->size_weight == prices.size)
        return;
    SwFunction *copy = sw_copy(arena, problem->function, 1, sizeof *copy);
    copy->size_weight = prices.size;
    problem->function = copy;
}
