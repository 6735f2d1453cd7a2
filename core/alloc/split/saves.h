/* The search for how many callee-saved registers of a class to leave unused. Each one saves its
 * store and restore, and costs more spills than the one before. */
#ifndef SW_ALLOC_SPLIT_SAVES_H
#define SW_ALLOC_SPLIT_SAVES_H

#include "core/alloc/split/spill_problem.h"

typedef struct {
    int32_t spare;              /* can be unused with no spill; negative if even all are too few */
    int32_t likely;             /* can be unused, it seems, for less than it costs to save them */
    int32_t optional;           /* can be unused at all */
    double price;               /* of saving one */
    double spills[SW_REGS + 1]; /* their cost, by count; negative until it is known */
    const double *losses;       /* as in the latest spill problem; NULL before the first */
    int32_t best;               /* the count that costs least so far, or -1 */
} SwSaveSearch;

SwSaveSearch sw_start_save_search(const SwPlan *plan, const SwClassPressure *pressure);

/* Whether any count could do better than one that is known to need no spill. */
bool sw_may_spill(const SwSaveSearch *search);

/* Returns whether that count is now the best. */
bool sw_note_count(SwSaveSearch *search, int32_t unused, double spills);

/* The most promising count that is worth solving a problem of so many segments, or -1. */
int32_t sw_next_count(const SwSaveSearch *search, uint32_t segments);

/* Of spills and saves together. */
double sw_best_cost(const SwSaveSearch *search);

#endif
