/* An allocation as straight runs of actions, each with the width that it needs. An allocator moves
 * whole registers, but LLVM's moves, spills and marks of liveness name just the bytes that are read
 * later. Those include the zeros above a 32-bit result, wherever the code counts on them. */
#ifndef SW_LLVM_DEMAND_H
#define SW_LLVM_DEMAND_H

#include "core/llvm/narrow.h"

typedef enum {
    SW_ACTION_MOVE,     /* of a location to another */
    SW_ACTION_KEEP,     /* instruction `from`, a constant, where the function has it */
    SW_ACTION_REPEAT,   /* or elsewhere */
    SW_ACTION_UNDEFINE, /* what is read of `to` later has no value */
    SW_ACTION_INST      /* any other instruction, `from` */
} SwActionKind;

typedef struct {
    uint8_t kind;  /* SwActionKind */
    uint8_t bytes; /* of `to` that are read later */
    bool is_last;  /* a move after which `from` is not read */
    SwLoc to;
    uint32_t from;
    SwLoc *inputs; /* of a repeat that has sources, their registers */
} SwAction;

typedef SW_VEC(SwAction) SwActions;

/* An action whose result nothing reads is left out. */
typedef struct {
    const SwWideAllocation *wide; /* the allocation, before any renaming */
    SwActions *blocks, *edges;
    /* By operand: how much of a result is read later, or of a source's register after the
     * instruction. */
    uint8_t *bytes_after;
    SwLoc *places; /* by operand. One that is read from the pool has the last slot but one */
    uint32_t slot_count;
} SwDemand;

static inline SwLoc sw_pool_place(const SwDemand *demand) {
    return sw_slot(demand->slot_count - 2);
}

/* The allocation has passed the checker. If it is wide, it has only whole registers and slots. On
 * x86-64 its registers are renamed (see webs.h). */
SwDemand sw_llvm_demand(SwArena *arena, const SwLlvmImport *import, const SwProblem *problem,
                        const SwAllocation *allocation);

#endif
