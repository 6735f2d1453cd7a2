#include "oracles/driver/llvm_build.h"

#include "core/host/file.h"
#include "core/support/text.h"
#include "oracles/driver/origin.h"

SwLlvmBuild sw_llvm_build_by(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput module,
                             const SwLlvmAllocator *allocator) {
    return (SwLlvmBuild){arena, driver, module, .rest = allocator};
}

SwLlvmBuild sw_llvm_build_for(SwArena *arena, const SwProgram *program) {
    SwLlvmBuild build =
        sw_llvm_build_by(arena, &program->mir->driver, program->mir->module, sw_llvm_allocators);
    build.program = program;
    build.plans = SW_NEW(arena, SwPlanSteps, program->symbol_count);
    return build;
}

void sw_llvm_build_leave(SwLlvmBuild *build, const SwError *why) {
    SW_PUSH(build->arena, build->fallbacks, *why);
}

static void give_up(SwLlvmBuild *build, uint32_t symbol, const char *cause) {
    SwError why;
    sw_refuse(&why, 0, "function %.120s: its allocation was not written back: %s",
              build->program->symbols[symbol].name, cause);
    sw_llvm_build_leave(build, &why);
    build->plans[symbol].count = 0;
}

void sw_llvm_build_take(SwLlvmBuild *build, uint32_t symbol, const SwProblem *problem,
                        const SwEvaluation *judged) {
    if (judged->allocated)
        build->plans[symbol] =
            sw_llvm_write_back(build->arena, &build->program->mir->imports[symbol], symbol, problem,
                               judged->allocation);
    else
        give_up(build, symbol, "it is not one of whole registers");
}

bool sw_llvm_build_allocate(SwLlvmBuild *build, const SwInput *input, const SwAllocator *allocator,
                            const SwSettings *settings, SwError *error) {
    for (uint32_t symbol = 0; symbol < input->program->symbol_count; symbol++) {
        if (!input->program->symbols[symbol].function) {
            sw_llvm_build_leave(build, sw_llvm_refusal(input->program, symbol));
            continue;
        }
        SW_SCRATCH(scratch, build->arena);
        SwProblem problem = sw_input_problem(scratch, input, symbol, settings);
        SwEvaluation judged;
        if (sw_allocate_any(scratch, allocator, &problem, &settings->hooks, &judged, error) &&
            sw_perfect_for_llvm(scratch, allocator, &problem, &judged, error))
            sw_llvm_build_take(build, symbol, &problem, &judged);
        else if (error->status == SW_FINDING)
            return false;
        else
            sw_llvm_build_leave(build, error);
    }
    return true;
}

static bool has_plan(const SwLlvmBuild *build, uint32_t symbol) {
    return build->program && symbol < build->program->symbol_count && build->plans[symbol].count;
}

static SwStream join_plans(SwArena *arena, const SwLlvmBuild *build) {
    SwText all = sw_text_new(arena);
    for (uint32_t symbol = 0; build->program && symbol < build->program->symbol_count; symbol++)
        if (has_plan(build, symbol))
            sw_text_add(&all, (const char *)build->plans[symbol].at,
                        build->plans[symbol].count * sizeof(SwPlanStep));
    return (SwStream){all.chars, all.length};
}

/* LLVM has stopped. The function that it was at work on is suspected first, and then all. Returns
 * whether any plan is given up. */
static bool blame_plans(SwLlvmBuild *build, const SwLlvmDump *dump, const SwError *error) {
    uint32_t first = 0;
    while (dump && first < dump->functions.count && dump->functions.at[first].finished)
        first++;
    bool is_suspect = has_plan(build, first);
    uint32_t known = build->fallbacks.count;
    for (uint32_t symbol = 0; build->program && symbol < build->program->symbol_count; symbol++)
        if (has_plan(build, symbol) && (symbol == first || !is_suspect))
            give_up(build, symbol, error->message);
    return build->fallbacks.count > known;
}

static bool judge_all(SwArena *arena, SwLlvmBuild *build, const SwLlvmRun *run, SwError *error) {
    build->functions = run->dump->functions.count;
    build->unchecked = 0;
    for (uint32_t symbol = 0; symbol < build->functions; symbol++) {
        const char *name = run->dump->functions.at[symbol].name;
        SwLlvmVerdict verdict;
        if (sw_judge_llvm(arena, run, name, &verdict, error))
            continue;
        if (has_plan(build, symbol))
            give_up(build, symbol, error->message);
        else if (error->status == SW_FINDING)
            return sw_error_within(error, "%s: function %.120s", build->rest->name, name);
        else
            build->unchecked++;
    }
    return true;
}

bool sw_llvm_build_write(SwLlvmBuild *build, const char *path, bool is_assembly, SwError *error) {
    for (;;) {
        SW_SCRATCH(arena, build->arena);
        const SwLlvmOutput output = {path, is_assembly, join_plans(arena, build)};
        uint32_t known = build->fallbacks.count;
        SwLlvmRun run;
        bool is_made =
            sw_llvm_compile(arena, build->driver, build->module, build->rest, output, &run, error);
        if (is_made ? !judge_all(arena, build, &run, error) : !blame_plans(build, run.dump, error))
            return false;
        if (build->fallbacks.count == known)
            return true;
    }
}

const char *sw_llvm_build_summary(SwArena *arena, const SwLlvmBuild *build) {
    const char *own = build->program ? sw_format(arena, "%u of %u functions fell back to greedy",
                                                 build->fallbacks.count, build->functions)
                                     : sw_format(arena, "%u functions", build->functions);
    return build->unchecked
               ? sw_format(arena, "%s, and %u could not be checked", own, build->unchecked)
               : own;
}
