/* An allocation as straight runs of actions, each with the width that it needs. An allocator moves
 * whole registers, but LLVM's moves, spills and marks of liveness name just the bytes that are read
 * later. Those include the zeros above a 32-bit result, wherever the code counts on them. */
#ifndef SW_LLVM_DEMAND_H
#define SW_LLVM_DEMAND_H

#include "core/llvm/narrow.h"

typedef enum {
    SW_ACTION_MOVE,     /* of a location to another */
    SW_ACTION_KEEP,     /* constant `from`, where the function has it */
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
} SwAction;

typedef SW_VEC(SwAction) SwActions;

/* An action whose result nothing reads is left out. */
typedef struct {
    SwActions *blocks, *edges;
    /* By operand: how much of a result is read later, or of a source's register after the
     * instruction. */
    uint8_t *bytes_after;
    uint32_t slot_count;
} SwDemand;

/* The allocation has passed the checker, and is not wide. */
SwDemand sw_llvm_demand(SwArena *arena, const SwLlvmImport *import, const SwAllocation *allocation);

#endif
