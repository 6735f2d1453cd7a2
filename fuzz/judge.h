/* Judging one case: the step that the harnesses, the reducer and the tests share. */
#ifndef SW_FUZZ_JUDGE_H
#define SW_FUZZ_JUDGE_H

#include "core/ir/prices.h"
#include "fuzz/finding.h"
#include "oracles/interp/run.h"

typedef struct {
    const SwAllocator *const *allocators; /* ending with NULL */
    uint64_t max_steps, max_memory;       /* of a run; 0 for the interpreter's defaults */
    const SwPrices *weights;              /* NULL for the default */
    unsigned wrong_ends; /* a bit for each SwRunEnd that the run before allocation may not have */
} Trial;

/* Allocates `program` with each allocator, within its own `regs`. Each result is validated, checked
 * and priced; and if there is a main, it is run and compared with the run before allocation.
 * Returns true if all is well. A refusal is reported only if no allocator does worse.
 * `finding->allocator` is kept current throughout, so that a parent process which shares it knows
 * whom to blame for a crash. */
bool judge_case(SwArena *arena, const SwProgram *program, const Trial *trial, Finding *finding);

/* The first half of that, for one allocator: the checked program, or NULL. A function stays as it
 * was if no SW64 code can stand for its allocation. */
SwProgram *judge_allocation(SwArena *arena, const SwProgram *program, const SwAllocator *allocator,
                            const SwPrices *weights, Finding *finding);

bool is_all_allocated(const SwProgram *program);

SwRun trial_run(SwArena *arena, const SwProgram *program, const Trial *trial);

#endif
