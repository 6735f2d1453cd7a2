/* The liberties are wide shapes of the IR, so the checker and the cost function know them. */
#include "oracles/bound/liberties.h"

#include "core/ir/details.h"
#include "core/ir/loaded.h"
#include "core/support/arena.h"
#include "core/support/error.h"

static SwFunction *with_wide_shapes(SwArena *arena, const SwFunction *source,
                                    const SwLiberty *liberties) {
    SwFunction *fn = sw_copy(arena, source, 1, sizeof *source);
    SwDetails *details = sw_copy_details(arena, source);
    fn->insts = sw_copy(arena, source->insts, source->inst_count, sizeof(SwInst));
    fn->operands = sw_copy(arena, source->operands, source->operand_count, sizeof(SwOperand));
    fn->details = details;
    for (uint32_t id = 0; id < fn->operand_count; id++)
        if (liberties[id] & SW_MAY_FOLD)
            details->constraints[id].storage = SW_IN_EITHER;
    for (SwInst *inst = fn->insts; inst < fn->insts + fn->inst_count; inst++)
        if (inst->def_count && (liberties[inst->first_operand] & SW_MAY_REPEAT))
            inst->flags |= SW_INST_REMAT;
    return fn;
}

/* A source that repeats the one before it loses its variable, as it costs no second load. */
static bool folds_once(SwFunction *fn, const SwInst *inst, const SwLiberty *liberties,
                       const SwLocation *locations) {
    uint32_t first_source = inst->first_operand + inst->def_count;
    uint32_t count = 0;
    for (uint32_t id = inst->first_operand; id < first_source + inst->use_count; id++) {
        SwOperand *operand = &fn->operands[id];
        if (operand->var == SW_NONE || operand->tied || !sw_is_spilled(locations[id]))
            continue;
        if (!(liberties[id] & (locations[id] == SW_POOL ? SW_MAY_FOLD_CONSTANT : SW_MAY_FOLD)))
            return false;
        if (id > first_source && operand->var == operand[-1].var &&
            locations[id] == locations[id - 1])
            operand->var = SW_NONE;
        else
            count++;
    }
    return count <= 1;
}

bool sw_judge_with_liberties(SwArena *arena, const SwProblem *problem, const SwLiberty *liberties,
                             const SwAllocation *allocation, SwCost *cost, SwError *error) {
    SW_SCRATCH(scratch, arena);
    const SwLocation *locations = allocation->wide->locations;
    SwFunction *fn = with_wide_shapes(scratch, problem->function, liberties);
    SwProblem wide = *problem;
    wide.function = fn;
    for (uint32_t at = 0; at < fn->inst_count; at++)
        if (!allocation->deleted[at] && !folds_once(fn, &fn->insts[at], liberties, locations))
            return sw_finding(error, "storage", "instruction %u cannot have those in memory", at);
    SwOperand *priced = sw_copy(scratch, fn->operands, fn->operand_count, sizeof(SwOperand));
    for (uint32_t id = 0; id < fn->operand_count; id++)
        if (locations[id] == SW_POOL)
            fn->operands[id].var = SW_NONE;
    if (!sw_check_allocation(scratch, &wide, allocation, error))
        return false;
    fn->operands = priced;
    *cost = sw_allocation_cost(scratch, &wide, allocation);
    return true;
}
