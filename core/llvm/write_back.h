/* An allocation of an imported function, as the probe's plan for LLVM's code. Nothing here is
 * trusted: the checker judges what the probe makes of it. */
#ifndef SW_LLVM_WRITE_BACK_H
#define SW_LLVM_WRITE_BACK_H

#include "core/llvm/narrow.h"
#include "core/llvm/plan.h"

typedef SW_VEC(SwPlanStep) SwPlanSteps;

/* `number` is the function's place in the dump. The allocation has passed the checker. If it is
 * wide, it has only whole registers and slots, and may fold and repeat as oracles/bound/liberties.h
 * says. */
SwPlanSteps sw_llvm_write_back(SwArena *arena, const SwLlvmImport *import, uint32_t number,
                               const SwProblem *problem, const SwAllocation *allocation);

#endif
