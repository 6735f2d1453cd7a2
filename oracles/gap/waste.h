/* One allocator's avoidable cost over many functions, by cause and by place. */
#ifndef SW_GAP_WASTE_H
#define SW_GAP_WASTE_H

#include "oracles/gap/gap.h"

/* The avoidable spill code of one function that has one cause, line and variable. */
typedef struct {
    const SwFunctionGap *function;
    SwAvoidable sum;
    uint32_t instructions;
} SwWastePlace;

typedef struct {
    double cost;
    SwAverages by_function;    /* of those in which it has any */
    const SwWastePlace *worst; /* NULL if there is none */
} SwWasteSum;

typedef struct {
    double cost;        /* above the cheapest known allocations */
    double open;        /* between those and the bounds, which has no cause */
    double extra_moves; /* the cost of its moves, less that of theirs, where no gap counts them */
    SwWasteSum causes[SW_WASTES];
    SwWaste ranks[SW_WASTES];    /* the dearest first */
    SW_VEC(SwWastePlace) places; /* likewise */
} SwWasteSums;

SwWasteSums sw_sum_waste(SwArena *arena, SwFunctionGaps functions, const char *allocator);

#endif
