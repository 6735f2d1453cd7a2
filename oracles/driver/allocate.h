/* Allocations that have been checked and priced. No command uses any other kind. */
#ifndef SW_ORACLES_DRIVER_ALLOCATE_H
#define SW_ORACLES_DRIVER_ALLOCATE_H

#include "oracles/driver/input.h"
#include "oracles/evaluate.h"

/* sw_evaluate, as a user sees it: the error names the allocator and the function, and a lack of
 * memory or a cost past 64 bits is a refusal. On failure there is no allocated function to use. */
bool sw_allocate_judged(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                        const SwHooks *hooks, SwEvaluation *result, SwError *error);

/* The same, but it also takes an allocation that has no SW64 code. */
bool sw_allocate_any(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                     const SwHooks *hooks, SwEvaluation *result, SwError *error);

typedef struct {
    const char *file;
    const char *function; /* NULL if it concerns the file, or a run of the program */
    SwError error;
    /* LLVM's pass, and the user's line, where they are known; else NULL and 0. */
    const char *pass, *source_file;
    uint32_t source_line;
} SwFailure;

typedef SW_VEC(SwFailure) SwFailures;

/* Sums over a program's functions, with costs as reports show them. */
typedef struct {
    double spill_cost, total_cost, seconds;
    uint64_t loads, stores, remats, moves, frame_bytes;
    uint32_t functions;
    uint32_t frameless; /* functions with no SW64 code, whose frames are not known */
} SwTotals;

static inline uint64_t sw_inserted(const SwTotals *totals) {
    return totals->loads + totals->stores + totals->remats + totals->moves;
}

void sw_sum_totals(SwTotals *sum, const SwTotals *more);
void sw_add_to_totals(SwTotals *totals, const SwProblem *problem, const SwEvaluation *judged);

/* A copy of the input's program, with the input's functions allocated. NULL on failure, when
 * `totals` holds the functions before the one that failed. */
SwProgram *sw_allocate_program(SwArena *arena, const SwInput *input, const SwAllocator *allocator,
                               const SwSettings *settings, SwTotals *totals, SwError *error);

#endif
