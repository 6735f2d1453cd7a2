/* What LLVM did to a function, for the engines to use in place of its code coverage. */
#ifndef SW_FUZZ_LLVM_FEATURES_H
#define SW_FUZZ_LLVM_FEATURES_H

#include "core/llvm/run.h"

enum { FEATURE_COUNTERS = 1 << 15 };

/* The engine reads and clears them. */
extern uint8_t feature_counters[FEATURE_COUNTERS];

void count_features(SwArena *arena, const SwLlvmRun *run, const SwLlvmFunction *fn);

#endif
