/* Machine code from LLVM, with our own allocations in place of greedy's wherever there is one. */
#ifndef SW_ORACLES_DRIVER_LLVM_BUILD_H
#define SW_ORACLES_DRIVER_LLVM_BUILD_H

#include "core/llvm/write_back.h"
#include "oracles/driver/allocate.h"
#include "oracles/driver/llvm.h"

typedef struct {
    SwArena *arena;
    const SwLlvmDriver *driver;
    SwLlvmInput module;
    const SwLlvmAllocator *rest; /* takes each function that has no plan */
    const SwProgram *program;    /* NULL if it takes them all */
    SwPlanSteps *plans;          /* by symbol */
    SW_VEC(SwError) fallbacks;   /* why each function of the program is left to it */
    /* Once it is written. The checker refused the unchecked, which are all among the rest. */
    uint32_t functions, unchecked;
} SwLlvmBuild;

/* For one of LLVM's own allocators. */
SwLlvmBuild sw_llvm_build_by(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput module,
                             const SwLlvmAllocator *allocator);

/* For a program that was loaded with `writes_back`. Each function must then be taken or left. */
SwLlvmBuild sw_llvm_build_for(SwArena *arena, const SwProgram *program);

/* `judged` has passed the checker. */
void sw_llvm_build_take(SwLlvmBuild *build, uint32_t symbol, const SwProblem *problem,
                        const SwEvaluation *judged);
void sw_llvm_build_leave(SwLlvmBuild *build, const SwError *why);

/* Does that for every function, by running the allocator. Fails on a finding. */
bool sw_llvm_build_allocate(SwLlvmBuild *build, const SwInput *input, const SwAllocator *allocator,
                            const SwSettings *settings, SwError *error);

/* Writes an object, or assembly. A function whose code does not pass both the checker and LLVM's
 * verifier is left to greedy, and all is made again. Wrong code of LLVM's own is a finding. On
 * failure the file may hold anything, so it should be a temporary one. */
bool sw_llvm_build_write(SwLlvmBuild *build, const char *path, bool is_assembly, SwError *error);

/* As in "2 of 40 functions fell back to greedy". */
const char *sw_llvm_build_summary(SwArena *arena, const SwLlvmBuild *build);

#endif
