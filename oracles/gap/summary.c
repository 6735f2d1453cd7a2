/* Sums and rankings over functions. */
#include "core/support/heap.h"
#include "oracles/gap/gap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const SwAllocatorGap *sw_gap_of(const SwFunctionGap *function, const char *allocator) {
    for (uint32_t i = 0; i < function->allocators.count; i++)
        if (!strcmp(function->allocators.at[i].name, allocator))
            return &function->allocators.at[i];
    return NULL;
}

static void add_result(SwGapSums *sums, const SwAllocatorGap *result) {
    sw_sum_totals(&sums->totals, &result->totals);
    sums->weighted_loads += result->weighted_loads;
    sums->weighted_stores += result->weighted_stores;
    sums->cost += result->cost;
    sums->lower += result->bound.lower;
    sums->upper += result->bound.upper;
    sums->save_cost += result->save_cost;
    sums->best_save_cost += result->bound.save_cost;
    sums->functions++;
    sums->solved += result->bound.optimal;
    sums->at_bound += result->cost == result->bound.lower;
    sums->reordered += result->reordered;
    if (!sw_is_useful(&result->bound))
        return;
    sums->bounded.cost += result->cost;
    sums->bounded.lower += result->bound.lower;
    sums->bounded.upper += result->bound.upper;
}

SwGapSums sw_sum_gaps(SwFunctionGaps functions, const char *allocator) {
    SwGapSums sums = {0};
    for (uint32_t i = 0; i < functions.count; i++)
        if (sw_gap_of(&functions.at[i], allocator))
            add_result(&sums, sw_gap_of(&functions.at[i], allocator));
    return sums;
}

static int rising(const void *first, const void *second) {
    const double *one = first;
    const double *other = second;
    return (*one > *other) - (*one < *other);
}

SwAverages sw_average(SwSamples samples) {
    uint32_t count = samples.count;
    if (!count)
        return (SwAverages){0};
    qsort(samples.at, count, sizeof(double), rising);
    double logarithms = 0;
    for (uint32_t i = 0; i < count; i++)
        logarithms += log(samples.at[i]);
    return (SwAverages){count, (samples.at[(count - 1) / 2] + samples.at[count / 2]) / 2,
                        exp(logarithms / count)};
}

SwAverages sw_average_ratio(SwArena *arena, SwFunctionGaps functions, const char *allocator) {
    SwSamples ratios = {0};
    for (uint32_t i = 0; i < functions.count; i++) {
        const SwAllocatorGap *result = sw_gap_of(&functions.at[i], allocator);
        if (result && result->bound.lower > 0 && sw_is_useful(&result->bound))
            SW_PUSH(arena, ratios, result->cost / result->bound.lower);
    }
    return sw_average(ratios);
}

SwBoundSums sw_sum_bounds(SwFunctionGaps functions) {
    SwBoundSums sums = {0};
    for (uint32_t i = 0; i < functions.count; i++) {
        const SwInterval *bound = &functions.at[i].bound;
        sums.lower += bound->lower;
        sums.upper += bound->upper;
        sums.spilling += bound->upper > 0;
        sums.unbounded += !sw_is_useful(bound);
        sums.unbounded_cost += sw_is_useful(bound) ? 0 : bound->upper;
        sums.kinds[bound->kind]++;
    }
    return sums;
}

/* Less is worse. A failure comes first, and where there is no excess a larger cost does. */
static double rank(const SwFunctionGap *function, const char *allocator) {
    const SwAllocatorGap *result = sw_gap_of(function, allocator);
    if (!result || function->failures.count)
        return -INFINITY;
    double excess = result->cost - result->bound.lower;
    return excess > 0 ? -excess : 1 / (1 + result->cost);
}

SwIds sw_worst_first(SwArena *arena, SwFunctionGaps functions, const char *allocator) {
    SwHeap heap = {0};
    for (uint32_t i = 0; i < functions.count; i++)
        sw_heap_push(arena, &heap, rank(&functions.at[i], allocator), i);
    SwIds places = {0};
    while (heap.count)
        SW_PUSH(arena, places, sw_heap_pop(&heap).id);
    return places;
}
