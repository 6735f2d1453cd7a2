/* The processor time of `split` beside that of LLVM's live intervals, greedy allocator and
 * rewriter. */
#ifndef SW_TESTS_BENCH_TIMING_H
#define SW_TESTS_BENCH_TIMING_H

#include "tests/bench/support/bench.h"

typedef struct {
    double split, greedy;
} Seconds;

/* Both are timed five times, in turns, and the fastest counts. `settings` must be those that
 * `input` was loaded with. */
Seconds bench_time_beside_greedy(const SwInput *input, const SwSettings *settings);

#endif
