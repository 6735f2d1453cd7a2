/* The edits of one point, which bring values from where they are to where they are wanted. */
#ifndef SW_BOUND_PARALLEL_COPY_H
#define SW_BOUND_PARALLEL_COPY_H

#include "core/frame/moves.h"
#include "oracles/bound/values/values.h"

/* Set the first six fields and zero the rest. */
typedef struct {
    const SwValues *values;
    const SwReg *reg_of;  /* by value: where it is now; SW_NO_REG if in no register */
    const SwLoc *slot_of; /* by value: where it is, if in no register and no constant */
    SwRegSet usable;      /* the allocator's registers that need no further save */
    bool remats_freely;   /* a rematerialisation is as good as a move */
    SwMover mover;
    SwPairs pending; /* value and destination */
    SW_VEC(SwMove) onward;
} SwParallelCopy;

void sw_add_destination(SwParallelCopy *copy, uint32_t value, SwLoc to);

/* Emits the pending copies as one. A register that is no destination may lose what it holds, unless
 * it is among `kept`. */
void sw_emit_parallel_copy(SwParallelCopy *copy, SwPoint point, SwRegSet kept);

#endif
