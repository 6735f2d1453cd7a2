/* The real programs of programs.txt. */
#ifndef SW_TESTS_BENCH_PROGRAMS_H
#define SW_TESTS_BENCH_PROGRAMS_H

#include "tests/bench/support/bench.h"

typedef struct {
    const char *set, *name;
    SwStrings files, flags;
} Program;

typedef SW_VEC(Program) Programs;

#define BENCH_SOURCES "build/bench/sources"

/* Fills that folder, unless it is full already. */
void bench_fetch_sources(SwArena *arena);

/* Fetches their sources too. */
Programs bench_programs(SwArena *arena);

#endif
