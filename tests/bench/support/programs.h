/* The real programs of programs.txt. */
#ifndef SW_TESTS_BENCH_PROGRAMS_H
#define SW_TESTS_BENCH_PROGRAMS_H

#include "tests/bench/support/bench.h"

typedef struct {
    const char *set, *name;
    SwStrings files, flags;
} Program;

typedef SW_VEC(Program) Programs;

/* Fills the folder of sources, unless it is full already. */
void bench_fetch_sources(SwArena *arena);

/* Sorts words into clang's flags and patterns of files. In both, @ stands for that folder. */
void bench_add_words(SwArena *arena, const char *text, SwStrings *files, SwStrings *flags);

/* Fetches their sources too. */
Programs bench_programs(SwArena *arena);

#endif
