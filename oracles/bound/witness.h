/* From a solution of the spill model to a real allocation. Moves are free, so any registers will
 * do; what the model does not see is that two values may want one slot, or that a copy may find no
 * register to pass through. The allocation is then still right, and costs more than the solution.
 */
#ifndef SW_BOUND_WITNESS_H
#define SW_BOUND_WITNESS_H

#include "oracles/bound/model.h"

typedef struct {
    const SwModel *model; /* one in which every value counts */
    const uint32_t *solution;
} SwPlan;

static inline bool sw_is_taken(SwPlan plan, uint32_t choice) {
    return sw_value_of(plan.solution, plan.model->taken[choice]) != 0;
}

/* NULL if some instruction's constraints defeat it. */
SwAllocation *sw_build_witness(SwArena *arena, SwPlan plan);

/* ---- Slots (stays.c) ---- */

/* The time that a value spends in one slot, within its block. Both ends are gaps, each named by the
 * position of the instruction after it, plus one. */
typedef struct {
    uint32_t value;
    uint32_t from;  /* the store; 0 if it arrives in the slot */
    uint32_t until; /* the last load; SW_NONE if it leaves in the slot */
    SwLoc slot;
} SwStay;

typedef struct {
    SW_VEC(SwStay) list;
    uint32_t *first; /* by value, and one more. Loads read a value's first stay */
    uint32_t slot_count;
} SwStays;

SwStays sw_plan_stays(SwArena *arena, SwPlan plan);

/* ---- Registers (seats.c) ---- */

/* A claim to one register. */
typedef struct {
    SwRegSet allowed;
    SwRegSet liked, next_best; /* either may be empty */
    SwReg reg;                 /* in: the one that it has now, or SW_NO_REG. Out: its seat */
} SwClaim;

/* Gives each claim a register of its own, and moves few. False if that cannot be done. */
bool sw_seat(SwClaim *claims, uint32_t count);

#endif
