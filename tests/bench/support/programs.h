/* The real programs of programs.txt. */
#ifndef SW_TESTS_BENCH_PROGRAMS_H
#define SW_TESTS_BENCH_PROGRAMS_H

#include "tests/bench/support/bench.h"

typedef struct {
    const char *set, *name;
    SwStrings files, flags;
} Program;

typedef SW_VEC(Program) Programs;

/* Fetches their sources, unless it has already. */
Programs bench_programs(SwArena *arena);

#endif
