#include "oracles/gap/waste.h"

#include "core/support/map.h"
#include "core/support/text.h"

#include <stdlib.h>
#include <string.h>

static const char *place_key(SwArena *arena, const SwAvoidable *each) {
    return sw_format(arena, "%d %u %s\n%s", each->cause, each->line.line,
                     each->variable ? each->variable : "", each->line.file ? each->line.file : "");
}

static void add_places(SwArena *arena, const SwFunctionGap *function, SwAvoidables avoidable,
                       SwWasteSums *sums) {
    SW_SCRATCH(scratch, arena);
    SwMap ids = {0};
    for (uint32_t i = 0; i < avoidable.count; i++) {
        const char *key = place_key(scratch, &avoidable.at[i]);
        uint32_t *id = sw_map_at(scratch, &ids, key, strlen(key));
        if (*id >= sums->places.count) {
            *id = sums->places.count;
            SW_PUSH(arena, sums->places, (SwWastePlace){function, avoidable.at[i], 1});
        } else {
            sums->places.at[*id].sum.cost += avoidable.at[i].cost;
            sums->places.at[*id].instructions++;
        }
    }
}

static void add_causes(SwArena *arena, SwAvoidables avoidable, SwWasteSums *sums,
                       SwSamples *samples) {
    double costs[SW_WASTES] = {0};
    for (uint32_t i = 0; i < avoidable.count; i++)
        costs[avoidable.at[i].cause] += avoidable.at[i].cost;
    for (int cause = 0; cause < SW_WASTES; cause++) {
        sums->cost += costs[cause];
        sums->causes[cause].cost += costs[cause];
        if (costs[cause] > 0)
            SW_PUSH(arena, samples[cause], costs[cause]);
    }
}

static int dearest_first(const void *first, const void *second) {
    const SwWastePlace *one = first;
    const SwWastePlace *other = second;
    if (one->sum.cost != other->sum.cost)
        return one->sum.cost > other->sum.cost ? -1 : 1;
    if (one->function != other->function)
        return one->function < other->function ? -1 : 1;
    return (one->sum.inst > other->sum.inst) - (one->sum.inst < other->sum.inst);
}

static void rank(SwWasteSums *sums) {
    if (sums->places.count)
        qsort(sums->places.at, sums->places.count, sizeof(SwWastePlace), dearest_first);
    for (uint32_t i = sums->places.count; i-- > 0;)
        sums->causes[sums->places.at[i].sum.cause].worst = &sums->places.at[i];
    for (int cause = 0; cause < SW_WASTES; cause++) {
        int place = cause;
        for (; place && sums->causes[sums->ranks[place - 1]].cost < sums->causes[cause].cost;
             place--)
            sums->ranks[place] = sums->ranks[place - 1];
        sums->ranks[place] = (SwWaste)cause;
    }
}

SwWasteSums sw_sum_waste(SwArena *arena, SwFunctionGaps functions, const char *allocator) {
    SwWasteSums sums = {0};
    SwSamples samples[SW_WASTES] = {0};
    for (uint32_t i = 0; i < functions.count; i++) {
        const SwAllocatorGap *result = sw_gap_of(&functions.at[i], allocator);
        if (!result)
            continue;
        sums.open += result->bound.upper - result->bound.lower;
        sums.extra_moves +=
            functions.at[i].objective == SW_OBJECTIVE_SPILL ? result->extra_moves : 0;
        add_places(arena, &functions.at[i], result->avoidable, &sums);
        add_causes(arena, result->avoidable, &sums, samples);
    }
    for (int cause = 0; cause < SW_WASTES; cause++)
        sums.causes[cause].by_function = sw_average(samples[cause]);
    rank(&sums);
    return sums;
}
