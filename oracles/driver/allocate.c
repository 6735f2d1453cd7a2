#include "oracles/driver/allocate.h"

#include "core/ir/wide_allocation.h"
#include "core/plugin/plugin.h"
#include "core/support/arena.h"

typedef struct {
    SwArena *arena;
    const SwAllocator *allocator;
    const SwProblem *problem;
    SwEvaluation *result;
    SwError *error;
    bool well;
} Job;

static void allocate(void *context) {
    Job *job = context;
    job->well =
        sw_evaluate_allocate(job->arena, job->allocator, job->problem, job->result, job->error);
}

static void judge(void *context) {
    Job *job = context;
    job->well = sw_evaluate_judge(job->arena, job->problem, job->result, job->error);
}

static bool evaluate_guarded(Job *job, const SwHooks *hooks) {
    const SwFunction *fn = job->problem->function;
    if (hooks->allocating)
        hooks->allocating(job->allocator, fn);
    if (!sw_arena_try(allocate, job))
        sw_refuse(job->error, 0, "out of memory");
    if (hooks->allocating)
        hooks->allocating(NULL, NULL);
    if (!job->well)
        return sw_error_within(job->error, "function %s", fn->name);
    return sw_arena_try(judge, job)
               ? job->well
               : sw_refuse(job->error, 0, "function %s: out of memory while checking", fn->name);
}

bool sw_allocate_any(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                     const SwHooks *hooks, SwEvaluation *result, SwError *error) {
    SwEvaluation evaluation;
    if (!evaluate_guarded(&(Job){arena, allocator, problem, &evaluation, error, false}, hooks)) {
        sw_error_within(error, "%s", allocator->name);
        if (hooks->plugin_failed && sw_is_plugin(allocator) && error->status == SW_FINDING)
            hooks->plugin_failed(arena, allocator, problem, error);
        return false;
    }
    *result = evaluation;
    return result->cost.total_cost != UINT64_MAX ||
           sw_refuse(error, 0,
                     "%s: function %s: the cost does not fit in 64 bits; lower the weights",
                     allocator->name, problem->function->name);
}

bool sw_allocate_judged(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                        const SwHooks *hooks, SwEvaluation *result, SwError *error) {
    return sw_allocate_any(arena, allocator, problem, hooks, result, error) &&
           (sw_require_code(arena, problem->function, result->allocation, error) ||
            sw_error_within(error, "%s: function %s", allocator->name, problem->function->name));
}

void sw_sum_totals(SwTotals *sum, const SwTotals *more) {
    sum->spill_cost += more->spill_cost;
    sum->total_cost += more->total_cost;
    sum->seconds += more->seconds;
    sum->loads += more->loads;
    sum->stores += more->stores;
    sum->remats += more->remats;
    sum->moves += more->moves;
    sum->frame_bytes += more->frame_bytes;
    sum->functions += more->functions;
    sum->frameless += more->frameless;
}

void sw_add_to_totals(SwTotals *totals, const SwProblem *problem, const SwEvaluation *judged) {
    const SwCost *cost = &judged->cost;
    sw_sum_totals(totals,
                  &(SwTotals){.spill_cost = sw_cost_value(problem, cost->spill_cost),
                              .total_cost = sw_cost_value(problem, cost->total_cost),
                              .seconds = judged->seconds,
                              .loads = cost->loads,
                              .stores = cost->stores,
                              .remats = cost->remats,
                              .moves = cost->moves,
                              .frame_bytes = judged->allocated ? judged->allocated->frame_bytes : 0,
                              .functions = 1,
                              .frameless = !judged->allocated});
}

SwProgram *sw_allocate_program(SwArena *arena, const SwInput *input, const SwAllocator *allocator,
                               const SwSettings *settings, SwTotals *totals, SwError *error) {
    SwProgram *program = sw_program_copy(arena, input->program);
    *totals = (SwTotals){0};
    for (uint32_t i = 0; i < input->functions.count; i++) {
        uint32_t symbol = input->functions.at[i];
        sw_progress(&settings->hooks, allocator->name, i, input->functions.count);
        SwProblem problem = sw_input_problem(arena, input, symbol, settings);
        SwEvaluation judged = {0};
        if (!sw_allocate_judged(arena, allocator, &problem, &settings->hooks, &judged, error))
            return NULL;
        sw_add_to_totals(totals, &problem, &judged);
        program->symbols[symbol].function = judged.allocated;
    }
    sw_progress(&settings->hooks, "", 0, 0);
    return program;
}
