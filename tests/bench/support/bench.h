/* What the benchmarks share. They run from the top of the checkout, and stop at any error. */
#ifndef SW_TESTS_BENCH_H
#define SW_TESTS_BENCH_H

#include "cli/report/table.h"
#include "core/host/process.h"
#include "oracles/driver/allocate.h"
#include "oracles/interp/run.h"

typedef SW_VEC(SwInput) Inputs;

enum { BENCH_CORPUS = 1, BENCH_LIBRARIES = 2 /* stb_image.h and duktape.c */ };

/* The defaults of the command, with an arena that lasts until the benchmark ends. */
Options bench_options(void);

Inputs bench_inputs(const Options *options, unsigned which);

typedef struct {
    double instructions, loads, stores, remats, moves;
} Executed;

/* Allocates the program and interprets it. With NULL for `given`, it has no arguments or input. */
void bench_add_executed(const Options *options, const SwInput *input, const SwAllocator *allocator,
                        const SwRunOptions *given, Executed *sum);

/* A table of those sums, by heuristic and number of registers. */
void bench_show_executed(const Options *options, const SwInput *inputs, uint32_t count,
                         const SwRunOptions *given);

/* Runs a program that must succeed. */
SwProcess bench_run(SwArena *arena, const char *const *argv);

/* Reports the error and exits. */
_Noreturn void bench_fail(const char *path, const SwError *error);

#endif
