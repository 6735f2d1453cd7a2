/* Apart from the rest of the driver, since the harnesses link it for the sake of the gap. */
#include "oracles/driver/llvm.h"
#include "oracles/driver/origin.h"
#include "oracles/llvm/relax.h"

bool sw_relax_for_llvm(SwArena *arena, const SwProblem *problem, SwProblem *relaxed,
                       const uint32_t **order) {
    const SwProgram *program = problem->function->program;
    const struct SwMirOrigin *origin = program->mir;
    const SwLlvmFunction *fn = sw_dump_function(origin->source.dump, problem->function->name);
    const SwLlvmStage *stage = sw_llvm_last_allocation(fn);
    if (origin->driver.every_fold)
        *relaxed =
            sw_llvm_relax(arena, problem, &origin->imports[sw_program_symbol(program, fn->name)],
                          stage ? stage : fn->stages.at, order);
    return origin->driver.every_fold;
}
