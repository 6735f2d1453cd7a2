/* The fuzzing harnesses. Each is one source file here and one row of the table in harness.c, and
 * knows nothing of the engine that drives it. */
#ifndef SW_FUZZ_HARNESS_H
#define SW_FUZZ_HARNESS_H

#include "fuzz/edit/reduce.h"
#include "fuzz/harness/setup.h"
#include "fuzz/judge.h"

typedef struct {
    Bytes bytes;
    const SwProgram *program; /* for INPUT_PROGRAM */
    Trial trial;
    /* For INPUT_LLVM */
    const char *module;
    SwLlvmServer **servers; /* ending with NULL */
    bool thorough;
    bool may_refuse; /* the program is not known to fit its registers */
} Case;

typedef enum {
    INPUT_BYTES,
    INPUT_SIR,     /* any text, best if it is nearly `.sir` */
    INPUT_PROGRAM, /* the text of a valid program, or else genes for the generator */
    INPUT_LLVM     /* likewise for a module of LLVM IR */
} InputKind;

/* Returns true if all is well. */
typedef bool HarnessJudge(SwArena *arena, const Case *input, Finding *finding);

typedef struct {
    const char *name;
    HarnessJudge *judge;
    const char *extension; /* of a saved finding */
    InputKind input;
    bool wants_nests; /* genes go to the generator of nests */
} Harness;

/* Ending with a null name. The first is the default. */
extern const Harness harnesses[];

HarnessJudge judge_allocators, judge_bound, judge_checker, judge_dimacs, judge_gap,
    judge_interchange, judge_llvm, judge_moves, judge_parser;

/* The part of judge_checker for functions that cannot be run as SW64 code. */
HarnessJudge judge_checker_on_data;

/* Whether `bytes` name the checker harness's own machine, which no other command knows. */
bool is_for_own_target(const Harness *harness, Bytes bytes);

/* The longest input, but for the allocators' harness; its longest, which is all that AFL++ takes;
 * and the most of one that is read as genes. */
enum { MAX_INPUT_BYTES = 16384, MAX_PROGRAM_BYTES = 1 << 20, MAX_GENE_BYTES = 576 };

size_t harness_input_limit(const Harness *harness);

/* More than any generated case takes. */
enum { THOROUGH_STEPS = 50000000 };

/* NULL, with an error that lists the names, if there is none. */
const Harness *harness_find(const char *name, SwError *error);

/* The program that `bytes` are the text of, if it is valid, for `target` and not allocated; else
 * NULL. */
SwProgram *harness_parse(SwArena *arena, const SwTarget *target, Bytes bytes);

/* Whether `bytes` are a swarm case that may have thousands of instructions. */
bool is_stretched_far(Bytes bytes);

Case harness_decode(SwArena *arena, const Harness *harness, const Setup *setup, Bytes bytes);

/* Decodes and judges. */
bool harness_run(SwArena *arena, const Harness *harness, const Setup *setup, Bytes bytes,
                 Finding *finding);

/* Whether the mutator makes swarm cases for it. */
bool draws_swarm(const Harness *harness);

typedef struct {
    const Harness *harness;
    const Setup *setup;
    Series series; /* zeroed at first */
} Mutator;

/* Mutates `bytes` in place, within `capacity`. Returns false to leave this turn to the engine. */
bool harness_mutate(SwArena *arena, Mutator *mutator, Bytes *bytes, size_t capacity, uint64_t seed);

#endif
