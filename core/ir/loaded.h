/* A constant of LLVM's may be a load: from a pool, the GOT or an argument on the stack. Unlike one
 * with SW_INST_LOAD, every allocator can take it. The mark changes only its price, and `.sir` text
 * does not keep it. */
#ifndef SW_IR_LOADED_H
#define SW_IR_LOADED_H

#include "core/spillway.h"

enum { SW_LOADED_CONSTANT = 1 }; /* the `imm` of such an opaque instruction */

/* The location of an operand that reads such a constant where it lies. It is no slot. */
#define SW_POOL (SW_SPILL_AREA + SW_MAX_SPILL_BYTES)

static inline bool sw_is_loaded_constant(const SwInst *inst) {
    return inst->op == SW_OP_OPAQUE && (inst->flags & SW_INST_REMAT) &&
           inst->imm == SW_LOADED_CONSTANT;
}

/* The weight of repeating instruction `at`. */
static inline uint32_t sw_remat_weight(const SwProblem *problem, uint32_t at) {
    return sw_is_loaded_constant(&problem->function->insts[at]) ? problem->weights.load
                                                                : problem->weights.remat;
}

#endif
