/* How much of each allocator's spill code was avoidable: in one function, and summed over many.
 * Costs are as reports show them. */
#ifndef SW_GAP_GAP_H
#define SW_GAP_GAP_H

#include "oracles/driver/allocators.h"
#include "oracles/gap/avoidable.h"
#include "oracles/gap/colors.h"
#include "oracles/gap/optimum.h"

typedef struct {
    const char *name; /* of the allocator */
    SwTotals totals;
    double cost; /* the one of those that the bound is for */
    double save_cost, weighted_loads, weighted_stores;
    SwInterval bound; /* for the order of instructions that it chose */
    bool reordered;
    bool is_priced;         /* on LLVM's code, with a cost and no SwFunction */
    SwAvoidables avoidable; /* from sw_find_causes */
    double extra_moves;     /* the cost of its moves, less that of the cheapest known */
    /* Its code, and the cheapest known in its order. A survey keeps neither. */
    const SwFunction *allocated, *best;
} SwAllocatorGap;

typedef struct {
    const char *file, *name, *target;
    uint32_t instructions, registers[SW_CLASSES];
    bool is_llvms;
    SwColorAnswers colors;
    SwObjective objective;
    SwInterval bound;                  /* for the order as written */
    SW_VEC(SwAllocatorGap) allocators; /* those that did not fail */
    SW_VEC(SwError) failures;
    /* A survey sets these. The input's program lasts as long as the survey's caller keeps it. */
    const SwInput *input;
    uint32_t symbol;
    const char *attachment;
} SwFunctionGap;

typedef SW_VEC(SwFunctionGap) SwFunctionGaps;

/* Gives every allocator's checked cost, and a bound for each order of instructions. */
SwFunctionGap sw_measure_gap(SwArena *arena, const SwProblem *problem, SwAllocators allocators,
                             const SwSettings *settings, bool with_colors);

/* NULL if that allocator has no result there. */
const SwAllocatorGap *sw_gap_of(const SwFunctionGap *function, const char *allocator);

/* One allocator's sums over the functions where it has a result. */
typedef struct {
    SwTotals totals;
    double cost, weighted_loads, weighted_stores, lower, upper;
    double save_cost, best_save_cost; /* the saves' parts of `cost` and of `upper` */
    struct {
        double cost, lower, upper;
    } bounded; /* in the functions with a useful bound, which are all that a gap counts */
    uint32_t functions, solved, at_bound, reordered;
} SwGapSums;

SwGapSums sw_sum_gaps(SwFunctionGaps functions, const char *allocator);

/* Of positive numbers; zeros if there are none. One large function cannot sway these. */
typedef struct {
    uint32_t count;
    double median, geometric_mean;
} SwAverages;

typedef SW_VEC(double) SwSamples;

/* Sorts the samples. */
SwAverages sw_average(SwSamples samples);

/* Of cost over the bound, in the functions whose bound is useful and not 0. */
SwAverages sw_average_ratio(SwArena *arena, SwFunctionGaps functions, const char *allocator);

/* The sums of the bounds for the order as written. */
typedef struct {
    double lower, upper;
    double unbounded_cost; /* the part of `upper` that has no useful bound */
    uint32_t spilling, unbounded, kinds[SW_BOUND_CERTIFIED + 1]; /* counts of functions */
} SwBoundSums;

SwBoundSums sw_sum_bounds(SwFunctionGaps functions);

/* The functions' places, by falling excess of the allocator's cost over its bound. */
SwIds sw_worst_first(SwArena *arena, SwFunctionGaps functions, const char *allocator);

#endif
