/* Allocations and problems, as plain data. */
#include "core/alloc/common.h"
#include "core/ir/details.h"
#include "core/ir/narrow.h"
#include "core/support/arena.h"
#include "core/support/error.h"
#include "core/target/target.h"

#include <string.h>

SwAllocation *sw_allocation_new(SwArena *arena, const SwFunction *fn) {
    SwAllocation *allocation = SW_NEW(arena, SwAllocation, 1);
    allocation->regs =
        memset(SW_NEW(arena, SwReg, fn->operand_count), SW_NO_REG, fn->operand_count);
    allocation->deleted = SW_NEW(arena, bool, fn->inst_count);
    return allocation;
}

void sw_allocation_add(SwArena *arena, SwAllocation *allocation, SwEdit edit) {
    if (allocation->edit_count == allocation->edit_room)
        allocation->edits = sw_grow(arena, allocation->edits, &allocation->edit_room, sizeof edit);
    allocation->edits[allocation->edit_count++] = edit;
}

void sw_wide_allocation_add(SwArena *arena, SwWideAllocation *wide, SwWideEdit edit) {
    if (wide->edit_count == wide->edit_room)
        wide->edits = sw_grow(arena, wide->edits, &wide->edit_room, sizeof edit);
    wide->edits[wide->edit_count++] = edit;
}

SwProblem sw_problem(SwArena *arena, const SwFunction *fn, SwRegLimit limit) {
    return (SwProblem){fn, sw_function_regs(fn, limit), sw_estimate_frequencies(arena, fn),
                       sw_default_weights};
}

/* Most narrow classes leave out only a register or two, and fixing an operand may cost a move. So
 * the allocator first has a free hand. */
SwAllocation *sw_run_allocator(SwArena *arena, const SwAllocator *allocator,
                               const SwProblem *problem, SwError *error) {
    const SwFunction *fn = problem->function;
    if (!fn->details)
        return allocator->allocate(allocator, arena, problem, error);
    if (!sw_require_plain(fn, "this allocator", error))
        return NULL;
    SwFunction *plain = sw_copy(arena, fn, 1, sizeof *fn);
    SwProblem eased = *problem;
    plain->details = sw_heeds_classes(allocator) ? fn->details : NULL;
    eased.function = plain;
    SwAllocation *allocation = allocator->allocate(allocator, arena, &eased, error);
    if (!allocation || sw_keeps_to_classes(fn, allocation))
        return allocation;
    return sw_fix_narrow_operands(arena, problem, &eased, error)
               ? allocator->allocate(allocator, arena, &eased, error)
               : NULL;
}

SwFunction *sw_allocate(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                        SwError *error) {
    const SwAllocation *allocation = sw_run_allocator(arena, allocator, problem, error);
    SwFunction *allocated = allocation ? sw_apply(arena, problem, allocation, error) : NULL;
    if (!allocated)
        sw_error_within(error, "function %s", problem->function->name);
    return allocated;
}
