/* LLVM's allocators, on a program that was loaded with their results. */
#include "core/support/text.h"
#include "core/target/target.h"
#include "oracles/driver/llvm.h"
#include "oracles/driver/origin.h"

#include <string.h>
#include <strings.h>

const SwError *sw_llvm_refusal(const SwProgram *program, uint32_t symbol) {
    return program->mir->refusals[symbol];
}

uint32_t sw_llvm_inst_count(const SwProgram *program, uint32_t symbol) {
    const SwProbeSnapshot *head = program->mir->imports[symbol].code.head;
    return head ? head->inst_count : 0;
}

const SwLlvmRun *sw_llvm_run_of(const SwProgram *program, const char *allocator) {
    for (uint32_t i = 0; program->mir && i < program->mir->runs.count; i++)
        if (!strcmp(program->mir->runs.at[i].allocator, allocator))
            return &program->mir->runs.at[i];
    return NULL;
}

/* A function that a pass left alone, or that has no virtual register, could be any pass's. */
const char *sw_llvm_other_pass(const SwLlvmRun *run) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < run->dump->functions.count; i++) {
        const SwLlvmStage *stage = run->dump->functions.at[i].stages.at;
        if (stage && (stage->before.head != stage->after.head || stage->pass != SW_PROBE_ALLOCATOR))
            seen |= 1U << stage->pass;
    }
    return !seen || (seen >> SW_PROBE_ALLOCATOR & 1)
               ? NULL
               : sw_llvm_pass_name(run, (SwProbePass)__builtin_ctz(seen));
}

void sw_blame_run(const SwLlvmRun *run, SwError *error) {
    if (error->line)
        sw_error_within(error, "%s:%u", run->allocator, error->line);
    else
        sw_error_within(error, "%s", run->allocator);
    error->line = 0;
}

static bool refuse_regs(SwError *error) {
    return sw_refuse(error, 0, "LLVM allocates with every register, so --regs cannot apply");
}

static bool has_all_registers(const SwProblem *problem, uint32_t symbol) {
    return problem->regs ==
           sw_llvm_regs(&problem->function->program->mir->imports[symbol], (SwRegLimit){0});
}

static SwAllocation *read_allocation(SwArena *arena, const SwProgram *program, uint32_t symbol,
                                     const SwLlvmRun *run, SwError *error) {
    const SwLlvmFunction *fn = sw_dump_function(run->dump, program->symbols[symbol].name);
    const SwLlvmStage *stage = sw_llvm_last_allocation(fn);
    if (sw_llvm_is_fast(run)) {
        sw_refuse(error, 0, "it is given other code than the rest, so only `check` takes it");
        return NULL;
    }
    if (!sw_llvm_is_readable(&program->mir->imports[symbol])) {
        sw_refuse(error, 0, "its code can be priced, but not read as an allocation");
        return NULL;
    }
    return sw_llvm_allocation(arena, &program->mir->imports[symbol], run->dump,
                              &(stage ? stage : fn->stages.at)->after, error);
}

static bool price_only(SwArena *arena, const SwProblem *problem, uint32_t symbol,
                       const SwLlvmRun *run, SwEvaluation *result) {
    *result = (SwEvaluation){0};
    return sw_llvm_cost_beside(arena, problem, &problem->function->program->mir->imports[symbol],
                               run, &result->cost);
}

bool sw_price_llvm_allocator(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                             SwEvaluation *result) {
    const SwProgram *program = problem->function->program;
    const SwLlvmRun *run = sw_llvm_run_of(program, allocator->name);
    uint32_t symbol = run ? sw_program_symbol(program, problem->function->name) : SW_NONE;
    return run && has_all_registers(problem, symbol) &&
           sw_judge_llvm(arena, run, problem->function->name, &(SwLlvmVerdict){0}, &(SwError){0}) &&
           price_only(arena, problem, symbol, run, result);
}

/* Where the allocation fits the import, it is priced as `gap` would price it. */
bool sw_judge_llvm_function(SwArena *arena, const SwInput *input, uint32_t symbol,
                            const SwLlvmRun *run, const SwSettings *settings,
                            SwLlvmOutcome *outcome, SwError *error) {
    const SwSymbol *own = &input->program->symbols[symbol];
    *outcome = (SwLlvmOutcome){0};
    if (sw_target_regs(input->program->target, input->program->regs) !=
        sw_target_regs(input->program->target, (SwRegLimit){0}))
        return refuse_regs(error);
    if (!sw_judge_llvm(arena, run, own->name, &outcome->verdict, error))
        return sw_error_within(error, "function %.120s", own->name);
    SwError ignored;
    if (own->function) {
        outcome->problem = sw_input_problem(arena, input, symbol, settings);
        SwAllocation *allocation = read_allocation(arena, input->program, symbol, run, &ignored);
        if ((allocation && sw_evaluate_allocation(arena, &outcome->problem, allocation,
                                                  &outcome->evaluation, &ignored)) ||
            price_only(arena, &outcome->problem, symbol, run, &outcome->evaluation))
            return true;
    }
    outcome->problem = (SwProblem){0};
    outcome->evaluation = (SwEvaluation){
        .cost = sw_llvm_cost(arena, run->dump, sw_dump_function(run->dump, own->name),
                             settings->weights, &outcome->problem.frequencies)};
    return true;
}

/* LLVM's code has passed by the time that it is read as an allocation, so a reading that the
 * checker rejects is ours to answer for. */
static SwAllocation *allocate_like_llvm(const SwAllocator *self, SwArena *arena,
                                        const SwProblem *problem, SwError *error) {
    const SwProgram *program = problem->function->program;
    const char *name = problem->function->name;
    const SwLlvmRun *run = sw_llvm_run_of(program, self->name);
    SwLlvmVerdict verdict;
    SwEvaluation trial;
    if (!run) {
        sw_refuse(
            error, 0,
            "it needs a .mir file, or C or LLVM input with --target riscv64, x86_64 or aarch64");
        return NULL;
    }
    if (!has_all_registers(problem, sw_program_symbol(program, name))) {
        refuse_regs(error);
        return NULL;
    }
    if (!sw_judge_llvm(arena, run, name, &verdict, error)) {
        if (error->line)
            sw_blame_run(run, error);
        return NULL;
    }
    SwAllocation *allocation =
        read_allocation(arena, program, sw_program_symbol(program, name), run, error);
    if (!allocation || sw_evaluate_allocation(arena, problem, allocation, &trial, error))
        return allocation;
    sw_refuse(error, 0,
              "its allocation is correct, but not one that the bound and Spillway's own allocators "
              "model");
    return NULL;
}

const SwAllocator *sw_llvm_allocator_named(SwArena *arena, const char *name) {
    const SwLlvmAllocator *own = sw_llvm_allocator(name);
    if (!own && (!sw_is_mir_path(name) || !strncasecmp(name, "exec:", strlen("exec:"))))
        return NULL;
    SwAllocator *allocator = SW_NEW(arena, SwAllocator, 1);
    allocator->name = own ? own->name : sw_format(arena, "%s", name);
    allocator->allocate = allocate_like_llvm;
    return allocator;
}
