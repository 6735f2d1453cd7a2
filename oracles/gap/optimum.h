/* The bound, set beside checked allocations. */
#ifndef SW_GAP_OPTIMUM_H
#define SW_GAP_OPTIMUM_H

#include "oracles/bound/bound.h"
#include "oracles/driver/allocate.h"

/* Where the least cost lies, with costs as reports show them. */
typedef struct {
    double lower, upper; /* `upper` is the cost of a checked allocation, or else 0 */
    double save_cost;    /* of that allocation */
    bool has_upper, optimal;
    /* These are SwBound's. */
    double certified, seconds;
    SwBoundKind kind;
    const char *why;
    uint32_t variables, constraints;
} SwInterval;

/* A gap against less than half of the best known cost says more of the solver than of an allocator.
 */
static inline bool sw_is_useful(const SwInterval *bound) {
    return 2 * bound->lower >= bound->upper;
}

typedef struct {
    SwInterval interval;
    uint64_t lower;    /* in sw_cost's units */
    SwEvaluation best; /* the cheapest checked allocation in the order that was bounded, if any */
    /* For LLVM's code, a cheaper one still, which folds or repeats and so has only a cost. */
    bool takes_liberties;
    SwCost liberal_cost;
} SwOptimum;

/* The order of the source's instructions in `allocated`, as SwAllocation's; NULL if unchanged. */
uint32_t *sw_allocated_order(SwArena *arena, const SwFunction *source, const SwFunction *allocated);

/* Bounds the function in `settings.order`. `known` is the cheapest checked allocation in that
 * order, or NULL. It is a finding if that costs less than the bound. A bound that fails proves
 * nothing, and leaves an interval from 0. */
bool sw_find_optimum(SwArena *arena, const SwProblem *problem, SwBoundSettings settings,
                     const SwEvaluation *known, SwOptimum *optimum, SwError *error);

/* The same, beside the cheapest of LLVM's allocations that has only a cost, or NULL. With one, or
 * off RISC-V, the bound of LLVM's code allows for all that LLVM may do. `best` is still ours. */
bool sw_find_optimum_beside(SwArena *arena, const SwProblem *problem, SwBoundSettings settings,
                            const SwEvaluation *known, const SwCost *priced, SwOptimum *optimum,
                            SwError *error);

#endif
