/* Turns a solution of the model into an allocation, the witness that the bound can be met. Any
 * registers will do, and it picks those that need few moves. The model does not see that two values
 * may need one slot, or that a copy between slots may find no free register; the allocation is then
 * still correct, but costs more than the solution. */
#ifndef SW_BOUND_WITNESS_H
#define SW_BOUND_WITNESS_H

#include "oracles/bound/parallel_copy.h"
#include "oracles/bound/spill/model.h"
#include "oracles/bound/spill/seams.h"

typedef struct {
    const SwModel *model; /* one that leaves out no value */
    const uint32_t *columns;
    bool is_hasty; /* little time is spent on saving moves */
} SwSolution;

static inline bool sw_is_taken(SwSolution solution, uint32_t choice) {
    return sw_value_of(solution.columns, solution.model->taken[choice]) != 0;
}

/* NULL if some instruction's constraints defeat it. */
SwAllocation *sw_build_witness(SwArena *arena, SwSolution solution);

/* ---- Liberties (liberal_witness.c) ---- */

/* A wide allocation of the seams' source, which may be wrong; or NULL. */
SwAllocation *sw_build_liberal_witness(SwArena *arena, SwSolution solution, const SwSeams *seams);

/* Emits the edge's pending copies, and repeats each value that the solution says. */
void sw_emit_with_repeats(SwParallelCopy *copy, SwSolution solution, uint32_t edge);

/* ---- Slots (slots.c) ---- */

/* The time that a value spends in one slot, within its block. Each end is a gap between
 * instructions, numbered as the position of the instruction after it, plus one. */
typedef struct {
    uint32_t value;
    uint32_t from;  /* the store; 0 if it arrives in the slot */
    uint32_t until; /* the last load; SW_NONE if it leaves in the slot */
    SwLoc slot;
} SwSlotInterval;

typedef struct {
    SW_VEC(SwSlotInterval) list;
    uint32_t *first; /* by value, and one more. Loads read a value's first interval */
    uint32_t slot_count;
} SwSlotIntervals;

SwSlotIntervals sw_slot_intervals(SwArena *arena, SwSolution solution);

/* Adds to the model's prices, for each slot that the solution takes over on an edge although it
 * must be copied there, the price of that copy. Returns whether there is any. */
bool sw_charge_slot_copies(SwModel *model, const uint32_t *solution);

/* ---- Registers (homes.c, matching.c) ---- */

/* By segment: a register for all of it, among `usable`; or SW_NO_REG. */
SwReg *sw_choose_homes(SwArena *arena, SwSolution solution, SwRegSet usable);

/* A request for one register. */
typedef struct {
    SwRegSet allowed;
    SwRegSet preferred, fallback; /* either may be empty */
    SwReg reg; /* in: its current register, or SW_NO_REG. Out: the one assigned */
} SwRegRequest;

/* Gives each request a register of its own, with few moves. False if that cannot be done. */
bool sw_match_regs(SwRegRequest *requests, uint32_t count);

#endif
