/* The parts of sw_cost, for reports that price a listing line by line. */
#ifndef SW_ORACLES_COST_H
#define SW_ORACLES_COST_H

#include "core/spillway.h"

/* What one instruction of `allocated` adds to sw_cost, in a block of that frequency. */
SwCost sw_inst_cost(const SwProblem *problem, const SwFunction *allocated, const SwInst *inst,
                    uint64_t frequency);

#endif
