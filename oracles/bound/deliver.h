/* The edits of one point, for witness.c: each value goes wherever it is wanted, all at once, and is
 * fetched from memory or rematerialised only once if there is a register for it to pass through. */
#ifndef SW_BOUND_DELIVER_H
#define SW_BOUND_DELIVER_H

#include "core/alloc/moves.h"
#include "oracles/bound/witness.h"

/* Set the first five fields and zero the rest. */
typedef struct {
    const SwValues *values;
    const SwStays *stays;
    const SwReg *reg_of; /* by value: where it is now; SW_NO_REG if in no register */
    SwRegSet usable;     /* the allocator's registers that need no further save */
    SwMover mover;
    SwPairs orders; /* value and destination */
    SW_VEC(SwMove) onward;
} SwCourier;

void sw_order(SwCourier *courier, uint32_t value, SwLoc to);

/* Carries out the orders. A register that none of them names may lose what it holds. */
void sw_deliver(SwCourier *courier, SwPoint point);

#endif
