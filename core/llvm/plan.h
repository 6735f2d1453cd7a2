/* What the probe reads, to put an allocation in place of greedy's: a list of steps. Registers,
 * classes, blocks and instructions have the numbers that protocol.h gave them, in an earlier run on
 * the same module. This header is both C and C++. */
#ifndef SW_LLVM_PLAN_H
#define SW_LLVM_PLAN_H

#include <stdint.h>

typedef enum {
    /* The steps up to the next of these are for the `a`th function that the probe lists, which has
     * `b` blocks and `c` instructions. */
    SW_PLAN_FUNCTION,
    SW_PLAN_SLOT,  /* the next slot has `a` bytes */
    SW_PLAN_THROW, /* block `a` has the call `b` that may throw, whose range ends at label `c` */

    /* Where the code that follows goes. */
    SW_PLAN_BEFORE, /* instruction `a` */
    SW_PLAN_END,    /* before the terminators of block `a` */
    SW_PLAN_EDGE,   /* in a block of its own, on the way from block `a` to block `b` */

    SW_PLAN_MOVE,     /* to register `a` from register `b` */
    SW_PLAN_SPILL,    /* register `a` to slot `b`, as class `c` */
    SW_PLAN_RELOAD,   /* likewise */
    SW_PLAN_UNDEFINE, /* register `a` is live, with no value */
    SW_PLAN_WIDEN,    /* register `a` is live, with the value of its part `b` */
    SW_PLAN_DELETE,   /* instruction `a`, once all else is done */

    /* Each of these makes an instruction the current one. */
    SW_PLAN_TAKE,   /* instruction `a`, where it stands */
    SW_PLAN_KEEP,   /* a copy of it */
    SW_PLAN_REPEAT, /* a rematerialisation of it */

    /* Its operand `a` gets register `b`, before any sub-register index is applied. If `c` is not 0,
     * all of that register is live after a result. */
    SW_PLAN_OPERAND,
    SW_PLAN_PARTIAL, /* likewise, and it was live before */
    SW_PLAN_MEMBERS, /* likewise, but `b` is just the part of a tuple that it names */
    /* If the target has such an instruction, the one that step `a` made takes in step `b`, which
     * loads a source, and step `c`, which spills a result. Steps count from the function's own,
     * which stands for none. */
    SW_PLAN_FOLD
} SwPlanKind;

typedef struct {
    uint32_t kind, a, b, c;
} SwPlanStep;

#endif
