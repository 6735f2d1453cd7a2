/* What edits cost, as the models count them. */
#ifndef SW_BOUND_PRICES_H
#define SW_BOUND_PRICES_H

#include "core/ir/ir.h"
#include "core/ir/prices.h"
#include "oracles/solver/linear.h"

/* Of one inserted instruction. */
static inline SwWide sw_edit_price(const SwProblem *problem, uint32_t weight, uint64_t frequency) {
    return (SwWide)frequency * weight + sw_size_price(problem);
}

/* A saved register is stored in the prologue, and loaded before each return. */
static inline SwWide sw_save_price(const SwProblem *problem) {
    const SwFunction *fn = problem->function;
    const uint64_t *frequencies = problem->frequencies.blocks;
    SwWide price = sw_edit_price(problem, problem->weights.store, frequencies[0]);
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (sw_terminator(fn, &fn->blocks[block])->op == SW_OP_RET)
            price += sw_edit_price(problem, problem->weights.load, frequencies[block]);
    return price;
}

#endif
