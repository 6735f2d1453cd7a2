/* The bounds on spill cost and on total cost, against every allocation that can be had: the
 * heuristics', the solver's for either objective, and the solver's with one edit taken out or made
 * cheaper. */
#include "oracles/bound/bound.h"
#include "core/alloc/common.h"

#include "core/ir/ir.h"
#include "core/ir/prices.h"
#include "core/support/set.h"
#include "fuzz/harness/harness.h"
#include "fuzz/random.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define JUDGE "bound"

/* Sizes and not time limit the solver, so that a case always runs the same way. */
enum { MAX_VARIABLES = 1500, THOROUGH_VARIABLES = 20000, MAX_NODES = 20, THEFTS = 24 };

enum { TOTAL_VARIABLES = 900 /* the total model is the harder to solve */ };
enum { OBJECTIVES = SW_OBJECTIVE_TOTAL + 1 };

typedef struct {
    SwArena *arena;
    SwProblem problem;
    SwBoundSettings settings;
    Finding *finding;
    Random random;
} BoundCase;

/* Both costs are UINT64_MAX unless the allocation is right. */
static SwCost checked_cost(const BoundCase *subject, SwAllocation *allocation) {
    SW_SCRATCH(scratch, subject->arena);
    SwError error;
    SwEvaluation result;
    bool is_right = allocation &&
                    sw_evaluate_allocation(scratch, &subject->problem, allocation, &result, &error);
    return is_right ? result.cost : (SwCost){.spill_cost = UINT64_MAX, .total_cost = UINT64_MAX};
}

/* `bounds` is by objective. */
static bool respects(const BoundCase *subject, SwCost cost, const SwBound *bounds,
                     const char *whose) {
    for (SwObjective objective = SW_OBJECTIVE_SPILL; objective <= SW_OBJECTIVE_TOTAL; objective++)
        if (sw_objective_cost(objective, &cost) < bounds[objective].lower)
            return finding_set(subject->finding, JUDGE, SW_RULE_UNSOUND,
                               "function %s: %s has a %s cost of %" PRIu64
                               ", which is below the bound of %" PRIu64,
                               subject->problem.function->name, whose, sw_objective_name(objective),
                               sw_objective_cost(objective, &cost), bounds[objective].lower);
    return true;
}

/* A refusal claims that there is no allocation, so it is a bound above every cost. */
static bool find_bound(const BoundCase *subject, const SwBoundSettings *settings, SwBound *bound) {
    SwError error;
    if (sw_bound(subject->arena, &subject->problem, settings, bound, &error))
        return true;
    *bound = (SwBound){.lower = UINT64_MAX};
    return error.status == SW_BAD_INPUT || finding_from_error(subject->finding, JUDGE, &error);
}

/* Another order takes as long again, so only a replay bounds its total cost. */
static bool find_bounds(const BoundCase *subject, SwBoundSettings settings, SwBound *bounds) {
    if (!find_bound(subject, &settings, &bounds[SW_OBJECTIVE_SPILL]))
        return false;
    settings.objective = SW_OBJECTIVE_TOTAL;
    if (settings.max_variables < THOROUGH_VARIABLES) {
        settings.max_variables = TOTAL_VARIABLES;
        settings.seconds = settings.order ? 0 : settings.seconds;
    }
    return find_bound(subject, &settings, &bounds[SW_OBJECTIVE_TOTAL]);
}

/* A wrong allocation is the allocators harness's to report. */
static bool judge_allocator(const BoundCase *subject, const SwAllocator *allocator,
                            const SwBound *bounds) {
    SwError error;
    finding_blame(subject->finding, allocator->name);
    SwAllocation *allocation =
        sw_run_allocator(subject->arena, allocator, &subject->problem, &error);
    SwCost cost = checked_cost(subject, allocation);
    finding_blame(subject->finding, "");
    if (cost.total_cost == UINT64_MAX)
        return true;
    if (!allocation->order)
        return respects(subject, cost, bounds, allocator->name);
    SwBoundSettings reordered = subject->settings;
    SwBound own[OBJECTIVES];
    reordered.order = allocation->order;
    return find_bounds(subject, reordered, own) && respects(subject, cost, own, allocator->name);
}

static SwReg random_reg(BoundCase *subject, SwClass cls) {
    SwRegSet regs = subject->problem.regs & sw_class_regs(cls);
    for (uint32_t skip = random_below(&subject->random, sw_reg_count(regs) + !regs); skip; skip--)
        sw_take_reg(&regs);
    return sw_first_reg(regs);
}

/* From the edit's point to the end of its block, operands read what the move did. */
static void read_source_instead(const BoundCase *subject, SwAllocation *thief, SwEdit move) {
    const SwFunction *fn = subject->problem.function;
    thief->regs = sw_copy(subject->arena, thief->regs, fn->operand_count, sizeof(SwReg));
    uint32_t end = sw_block_end(&fn->blocks[sw_block_of(fn, move.point)]);
    for (const SwInst *inst = fn->insts + move.point; inst < fn->insts + end; inst++)
        for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++)
            if (thief->regs[inst->first_operand + i] == move.to)
                thief->regs[inst->first_operand + i] = (SwReg)move.from;
}

/* Drops one edit, or turns it into a move. */
static SwAllocation steal(BoundCase *subject, const SwAllocation *honest, uint32_t number) {
    SwAllocation thief = *honest;
    thief.edits = sw_copy(subject->arena, honest->edits, honest->edit_count, sizeof(SwEdit));
    SwEdit *edit = &thief.edits[number];
    bool is_move = edit->kind == SW_EDIT_MOVE && !sw_is_slot(edit->to) && !sw_is_slot(edit->from);
    if (is_move && edit->point < subject->problem.function->inst_count &&
        random_below(&subject->random, 2))
        read_source_instead(subject, &thief, *edit);
    if (is_move || sw_is_slot(edit->to) || random_below(&subject->random, 2))
        memmove(edit, edit + 1, (--thief.edit_count - number) * sizeof *edit);
    else
        *edit = (SwEdit){edit->point, SW_EDIT_MOVE, edit->to,
                         random_reg(subject, sw_reg_class((SwReg)edit->to))};
    return thief;
}

static bool resists_theft(BoundCase *subject, const SwBound *victim, const SwBound *bounds) {
    const SwAllocation *honest = victim->allocation;
    for (uint32_t i = 0; honest && i < SW_MIN(honest->edit_count, THEFTS); i++) {
        SwAllocation thief =
            steal(subject, honest, random_below(&subject->random, honest->edit_count));
        if (!respects(subject, checked_cost(subject, &thief), bounds,
                      "the solver's allocation, less one edit,"))
            return false;
    }
    return !honest || respects(subject, victim->cost, bounds, "the solver's allocation");
}

static bool judge_function(BoundCase *subject, const SwAllocator *const *allocators) {
    SwBound bounds[OBJECTIVES];
    if (!find_bounds(subject, subject->settings, bounds) ||
        !resists_theft(subject, &bounds[SW_OBJECTIVE_SPILL], bounds) ||
        !resists_theft(subject, &bounds[SW_OBJECTIVE_TOTAL], bounds))
        return false;
    for (; *allocators; allocators++)
        if (!judge_allocator(subject, *allocators, bounds))
            return false;
    return true;
}

/* Half the time the defaults; else any order of the prices, with zeros. */
static SwPrices choose_prices(Random *random) {
    static const uint32_t choices[] = {0, 1, 20, 100, 100, 400, 700};
    SwPrices prices = sw_default_prices;
    if (random_below(random, 2)) {
        prices.load = choices[random_below(random, SW_COUNT(choices))];
        prices.store = choices[random_below(random, SW_COUNT(choices))];
        prices.remat = choices[random_below(random, SW_COUNT(choices))];
        prices.move = choices[random_below(random, SW_COUNT(choices))];
    }
    if (!random_below(random, 3))
        prices.size = choices[random_below(random, SW_COUNT(choices))];
    return prices;
}

bool judge_bound(SwArena *arena, const Case *input, Finding *finding) {
    const SwProgram *program = input->program;
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const SwFunction *fn = program->symbols[i].function;
        if (!fn)
            continue;
        /* Seeded from the function, so that a finding saved as text meets the same choices. */
        BoundCase subject = {
            .arena = arena,
            .problem = sw_problem(arena, fn, program->regs),
            .settings = {.seconds = INFINITY,
                         .max_variables = input->thorough ? THOROUGH_VARIABLES : MAX_VARIABLES,
                         .max_nodes = MAX_NODES,
                         .in_process = true},
            .finding = finding,
            .random = {(uint64_t)fn->inst_count << 32 | fn->operand_count}};
        sw_set_prices(arena, &subject.problem, choose_prices(&subject.random));
        if (!judge_function(&subject, input->trial.allocators))
            return false;
    }
    return true;
}
