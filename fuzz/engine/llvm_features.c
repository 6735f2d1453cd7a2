/* Hands the engines the counters of what LLVM did, as instrumented code hands them its own. */
#include "fuzz/llvm/features.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the compiler chose this name. */
void __sanitizer_cov_8bit_counters_init(uint8_t *start, const uint8_t *stop);

__attribute__((constructor)) static void show_features(void) {
    __sanitizer_cov_8bit_counters_init(feature_counters, feature_counters + FEATURE_COUNTERS);
}
