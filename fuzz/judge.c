#include "fuzz/judge.h"

#include "core/ir/details.h"
#include "core/support/arena.h"

#include <inttypes.h>
#include <string.h>

/* The two recounts judge the cost, for faults that leave the code correct. The problem's
 * frequencies must conserve flow. */
static bool recount_flow(SwArena *arena, const SwProblem *problem, Finding *finding) {
    const SwFunction *fn = problem->function;
    const SwFrequencies *counts = &problem->frequencies;
    uint64_t *in = SW_NEW(arena, uint64_t, fn->block_count);
    in[0] = counts->unit;
    for (uint32_t edge = 0; edge < fn->edge_count; edge++)
        in[fn->edges[edge].to] += counts->edges[edge];
    for (uint32_t number = 0; number < fn->block_count; number++) {
        const SwBlock *block = &fn->blocks[number];
        uint64_t out = counts->exits[number];
        for (uint32_t i = 0; i < block->edge_count; i++)
            out += counts->edges[block->first_edge + i];
        if (in[number] != counts->blocks[number] || out != in[number] || out > INT64_MAX)
            return finding_set(finding, "cost", "flow",
                               "block %s of @%s has a frequency of %" PRIu64 ", but %" PRIu64
                               " flow in and %" PRIu64 " out",
                               block->name, fn->name, counts->blocks[number], in[number], out);
    }
    return true;
}

/* Priced by the profile of the run before, `allocated` must have as many loads and stores as the
 * run after executed. */
static bool recount_traffic(const SwProgram *source, const SwRun *before,
                            const SwProgram *allocated, const SwRun *after, Finding *finding) {
    /* A profile counts whole blocks. And an undefined value may send two runs down different paths
     * to the same result. */
    if (before->end != SW_RUN_EXITED || before->left_a_block || before->poison.place ||
        sw_runs_inconclusive(before, after))
        return true;
    SwTraffic priced = {0};
    for (uint32_t i = 0; i < source->symbol_count; i++) {
        if (!source->symbols[i].function)
            continue;
        SwProblem problem = {source->symbols[i].function, 0, before->profile[i],
                             sw_default_weights};
        SwCost cost = sw_cost(&problem, allocated->symbols[i].function);
        priced.loads += cost.weighted_loads;
        priced.stores += cost.weighted_stores;
    }
    return (priced.loads == after->traffic.loads && priced.stores == after->traffic.stores) ||
           finding_set(finding, "cost", "miscount",
                       "the cost counts %" PRIu64 " loads and %" PRIu64
                       " stores, and the run %" PRIu64 " and %" PRIu64,
                       priced.loads, priced.stores, after->traffic.loads, after->traffic.stores);
}

static SwFunction *judge_function(SwArena *arena, SwFunction *fn, const SwAllocator *allocator,
                                  const SwPrices *weights, Finding *finding) {
    SwError error = {0};
    SwProblem problem = sw_problem(arena, fn, fn->program->regs);
    if (weights)
        sw_set_prices(arena, &problem, *weights);
    if (!recount_flow(arena, &problem, finding))
        return NULL;
    SwEvaluation result;
    if (sw_evaluate_allocate(arena, allocator, &problem, &result, &error) &&
        sw_evaluate_judge(arena, &problem, &result, &error))
        return result.allocated ? result.allocated : fn;
    if (result.stage == SW_STAGE_ALLOCATOR)
        sw_error_within(&error, "function %s", fn->name);
    finding_from_stage(finding, result.stage, &error);
    return NULL;
}

SwProgram *judge_allocation(SwArena *arena, const SwProgram *program, const SwAllocator *allocator,
                            const SwPrices *weights, Finding *finding) {
    finding_blame(finding, allocator->name);
    SwProgram *result = sw_program_copy(arena, program);
    for (SwSymbol *symbol = result->symbols; symbol < result->symbols + result->symbol_count;
         symbol++) {
        if (!symbol->function)
            continue;
        symbol->function = judge_function(arena, symbol->function, allocator, weights, finding);
        if (!symbol->function)
            return NULL;
    }
    return result;
}

bool is_all_allocated(const SwProgram *program) {
    for (uint32_t i = 0; i < program->symbol_count; i++)
        if (program->symbols[i].function && !program->symbols[i].function->allocated)
            return false;
    return true;
}

SwRun trial_run(SwArena *arena, const SwProgram *program, const Trial *trial) {
    return sw_run(arena, program,
                  &(SwRunOptions){.max_steps = trial->max_steps,
                                  .max_memory = trial->max_memory,
                                  .profile = true});
}

/* `before` is NULL if the program has no main. */
static bool judge_allocator(SwArena *arena, const SwProgram *program, const SwAllocator *allocator,
                            const Trial *trial, const SwRun *before, Finding *finding) {
    SwProgram *allocated = judge_allocation(arena, program, allocator, trial->weights, finding);
    if (!allocated || !before || !is_all_allocated(allocated))
        return allocated;
    SwError error = {0};
    SwRun after = trial_run(arena, allocated, trial);
    if (!sw_compare_runs(before, &after, &error))
        return finding_from_error(finding, "interpreter", &error);
    return recount_traffic(program, before, allocated, &after, finding);
}

bool judge_case(SwArena *arena, const SwProgram *program, const Trial *trial, Finding *finding) {
    finding_blame(finding, "");
    bool runs = sw_program_function(program, "main") && !sw_has_wide_function(program);
    SwRun before = runs ? trial_run(arena, program, trial) : (SwRun){0};
    if (trial->wrong_ends >> before.end & 1)
        return finding_set(finding, "generator", "no-exit", "%s", before.message);
    Finding refusal = {0};
    for (const SwAllocator *const *allocator = trial->allocators; *allocator; allocator++) {
        if (judge_allocator(arena, program, *allocator, trial, runs ? &before : NULL, finding))
            continue;
        if (strcmp(finding->kind, KIND_REFUSED) != 0)
            return false;
        refusal = refusal.kind[0] ? refusal : *finding;
    }
    *finding = refusal;
    return !refusal.kind[0];
}
