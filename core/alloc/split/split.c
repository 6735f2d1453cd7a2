#include "core/alloc/split/split.h"

#include "core/alloc/common.h"
#include "core/alloc/split/plan.h"

static SwAllocation *allocate(const SwAllocator *self, SwArena *arena, const SwProblem *problem,
                              SwError *error) {
    (void)self;
    SwPlan plan = {.arena = sw_arena_scratch(arena),
                   .problem = problem,
                   .fn = problem->function,
                   .regs = problem->regs,
                   .costly = problem->regs & sw_costly_regs(problem->function)};
    SwAllocation *allocation = NULL;
    sw_survey_ways(&plan);
    if (sw_coalesce_values(&plan, error)) {
        sw_cut_segments(&plan);
        sw_part_constants(&plan);
        sw_choose_spills(&plan);
        allocation = sw_assign_registers(&plan, sw_choose_hints(&plan), arena, error);
    }
    sw_arena_free(plan.arena);
    return allocation;
}

const SwAllocator sw_split = {"split", allocate, NULL};
