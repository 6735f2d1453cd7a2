/* An allocator's excess over the cheapest known allocation, instruction by instruction.
 * oracles/explain/causes.h works it out. */
#ifndef SW_GAP_AVOIDABLE_H
#define SW_GAP_AVOIDABLE_H

#include "core/support/arena.h"

/* From the least certain fault of an instruction to the most. docs/gap.md defines them. */
typedef enum {
    SW_WASTE_WRONG_VALUE,
    SW_WASTE_HOT_BLOCK,
    SW_WASTE_SAVE,
    SW_WASTE_RELOAD,
    SW_WASTE_REMAT,
    SW_WASTE_MOVE, /* only of the total cost */
    SW_WASTES
} SwWaste;

typedef struct {
    double cost; /* as reports show it: all of the instruction's, or a part */
    SwWaste cause;
    uint32_t inst; /* of the allocated function */
    SwSourceLine line;
    const char *variable; /* its name in the source; or NULL */
} SwAvoidable;

/* The dearest first. */
typedef SW_VEC(SwAvoidable) SwAvoidables;

#endif
