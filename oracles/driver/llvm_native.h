/* The native judge on LLVM's machines. It runs each allocator's build beside greedy's. */
#ifndef SW_ORACLES_DRIVER_LLVM_NATIVE_H
#define SW_ORACLES_DRIVER_LLVM_NATIVE_H

#include "oracles/driver/llvm_build.h"
#include "oracles/native/trial.h"

/* To run out of time is a finding only where greedy's build had so many times what it needed. */
#define SW_LLVM_TIME_MARGIN 10

typedef struct {
    SwArena *arena;
    const SwProgram *program;
    SwRunOptions run_options;
    double seconds;    /* for each run */
    bool is_plus_plus; /* it may need C++'s library */
    const char *folder;
    SwProcess greedy;
} SwLlvmTrial;

/* Builds and runs greedy's program. Call sw_llvm_trial_end whether or not this succeeds. */
bool sw_llvm_trial_begin(SwArena *arena, const SwInput *input, const SwSettings *settings,
                         double seconds, SwLlvmTrial *trial, SwError *error);
void sw_llvm_trial_end(SwLlvmTrial *trial);

/* A run that differs from greedy's is a finding, unless greedy's differs from itself. */
bool sw_llvm_trial_judge(SwLlvmTrial *trial, SwLlvmBuild *build, SwNativeResult *result,
                         SwError *error);

#endif
