/* Apart from the rest of the driver, since the harnesses link it for the sake of the gap. */
#include "core/target/target.h"
#include "oracles/driver/llvm.h"
#include "oracles/driver/origin.h"
#include "oracles/llvm/relax.h"

static const SwLlvmImport *import_of(const SwFunction *fn) {
    return &fn->program->mir->imports[sw_program_symbol(fn->program, fn->name)];
}

/* NULL if LLVM was not asked for its folds. */
static SwLiberty *liberties_of(SwArena *arena, const SwFunction *fn, SwLibertyKind kind) {
    const struct SwMirOrigin *origin = fn->program->mir;
    if (!origin->driver.every_fold)
        return NULL;
    const SwLlvmFunction *own = sw_dump_function(origin->source.dump, fn->name);
    const SwLlvmStage *stage = sw_llvm_last_allocation(own);
    return sw_llvm_liberties(arena, import_of(fn), stage ? stage : own->stages.at, kind);
}

const SwLiberty *sw_relax_for_llvm(SwArena *arena, const SwProblem *problem, SwProblem *relaxed) {
    SwLiberty *liberties = liberties_of(arena, problem->function, SW_LIBERTIES_POSSIBLE);
    if (liberties)
        *relaxed = sw_llvm_relax(arena, problem, import_of(problem->function), liberties);
    return liberties;
}

bool sw_take_llvm_liberties(SwArena *arena, const SwProblem *problem, SwBoundSettings settings,
                            const SwCost *known, SwBound *bound, SwError *error) {
    *bound = (SwBound){0};
    settings.liberties = liberties_of(arena, problem->function, SW_LIBERTIES_CERTAIN);
    settings.has_upper = known != NULL;
    settings.upper = known ? known->spill_cost : 0;
    settings.lower_only = settings.fewest_moves = false;
    if (!settings.liberties || settings.order || settings.objective != SW_OBJECTIVE_SPILL)
        return true;
    if (!sw_bound(arena, problem, &settings, bound, error))
        return false;
    if (known && bound->cost.spill_cost >= known->spill_cost)
        bound->allocation = NULL;
    return true;
}

bool sw_perfect_for_llvm(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                         SwEvaluation *judged, SwError *error) {
    const SwProgram *program = problem->function->program;
    SwBound bound;
    if (allocator->allocate != sw_optimal.allocate || !allocator->settings || !program->mir ||
        program->target == &sw_riscv64 || judged->allocation->order)
        return true;
    if (!sw_take_llvm_liberties(arena, problem, *(const SwBoundSettings *)allocator->settings,
                                &judged->cost, &bound, error))
        return sw_error_within(error, "%s", allocator->name);
    judged->seconds += bound.seconds;
    if (bound.allocation) {
        judged->allocation = bound.allocation;
        judged->cost = bound.cost;
    }
    return true;
}
