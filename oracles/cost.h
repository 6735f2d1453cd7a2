/* The parts of sw_cost: for other kinds of code, and for reports that price a listing by line. */
#ifndef SW_ORACLES_COST_H
#define SW_ORACLES_COST_H

#include "core/ir/prices.h"

/* Work that an allocation adds, on any machine. Saves and restores are those of the prologue and
 * the epilogues, and count as stores and loads too. */
typedef struct {
    uint32_t loads, stores, remats, moves, saves, restores;
} SwOverhead;

/* Adds to `cost` the price of that much work, at a point of that frequency. `unit` is that of the
 * frequencies. */
void sw_charge(SwCost *cost, SwPrices prices, uint64_t unit, SwOverhead overhead,
               uint64_t frequency);

/* What one instruction of `allocated` adds to sw_cost, in a block of that frequency. */
SwCost sw_inst_cost(const SwProblem *problem, const SwFunction *allocated, const SwInst *inst,
                    uint64_t frequency);

#endif
