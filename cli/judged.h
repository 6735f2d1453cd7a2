/* Allocations that have been checked and priced. No command uses any other kind. */
#ifndef SW_CLI_JUDGED_H
#define SW_CLI_JUDGED_H

#include "cli/input.h"

typedef struct {
    SwFunction *allocated;
    SwCost cost;
    double seconds; /* of processor time, in the allocator and the frame pass */
} Judged;

/* The error names the allocator and the function. A plug-in's finding is saved as a case. If a
 * built-in allocator crashes, the command ends with a message and EXIT_FINDING. */
bool allocate_judged(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                     Judged *judged, SwError *error);

/* Sums over a program's functions, with costs as reports show them. */
typedef struct {
    double spill_cost, total_cost, seconds;
    uint64_t loads, stores, remats, moves;
} Totals;

void add_to_totals(Totals *totals, const SwProblem *problem, const Judged *judged);

/* With the keys "spill_cost", "total_cost", "loads", "stores", "remats", "moves" and "seconds". */
json_t *totals_json(const Totals *totals);

/* A copy of the input's program, with the input's functions allocated. NULL on failure. */
SwProgram *allocate_program(SwArena *arena, const Input *input, const SwAllocator *allocator,
                            const Options *options, Totals *totals, SwError *error);

/* As in "load 4, store 1, remat 0.2, move 0.2", and as an object with those keys. */
char *weights_text(SwArena *arena, SwWeights weights);
json_t *weights_json(SwWeights weights);

#endif
