/* The register file during the local phase. Values are placed and lifted freely; settling then
 * emits the one parallel move, with its loads and stores, that makes the machine agree. */
#ifndef SW_ALLOC_SWCC_FILE_H
#define SW_ALLOC_SWCC_FILE_H

#include "core/alloc/moves.h"
#include "core/alloc/swcc/layout.h"

/* A value that is in no register is dead, a constant, or in its slot. */
typedef struct {
    SwReg reg;     /* where it is to be */
    SwReg settled; /* where it is */
    SwReg wish;
    bool unstored;   /* it is needed, and its slot is out of date */
    bool must_store; /* even if it keeps its register */
    uint32_t next;   /* the step that next wants it */
} SwccValue;

typedef struct {
    SwccLayout *layout;
    SwMover mover;
    SwccValue *values;
    SwVar holder[SW_REGS];
    SwRegSet occupied;
    SwRegSet filled; /* the registers that the coming instruction reads */
    SwVar filling[SW_REGS];
    SwSet unsettled;
} SwccFile;

/* Until sw_swcc_finish numbers them, each value has a slot of its own. */
static inline SwLoc swcc_slot(SwVar value) { return sw_slot(value); }

SwccFile sw_swcc_file(SwccLayout *layout, SwAllocation *allocation);

void sw_swcc_place(SwccFile *file, SwVar value, SwReg reg);

/* Takes the value out of its register, if it has one. */
void sw_swcc_lift(SwccFile *file, SwVar value);

/* Records that the value is in `reg` already. That may be outside the set, until it is settled. */
void sw_swcc_arrive(SwccFile *file, SwVar value, SwReg reg, bool unstored);

/* Makes `reg` hold the value for the coming instruction, whether or not it is placed there. */
void sw_swcc_fill(SwccFile *file, SwVar value, SwReg reg);

/* Adds a move of the value, from where it has settled, to those of the next settling. */
void sw_swcc_fetch(SwccFile *file, SwLoc to, SwVar value);

void sw_swcc_settle(SwccFile *file, SwPoint point);

/* Forgets every value, with no code. */
void sw_swcc_clear(SwccFile *file);

#endif
