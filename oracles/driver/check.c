/* Is each allocator's result right? */
#include "core/emit/emit.h"
#include "core/ir/details.h"
#include "core/ir/source_map.h"
#include "core/ir/symbols.h"
#include "core/support/arena.h"
#include "oracles/driver/llvm_native.h"
#include "oracles/driver/origin.h"
#include "oracles/driver/reference.h"
#include "oracles/driver/verdict.h"

#include <glib.h>

void sw_add_failure(SwArena *arena, SwFailures *failures, const SwHooks *hooks, SwFailure failure) {
    SwSourceLine source = sw_error_source(arena, &failure.error);
    if (source.line) {
        failure.source_file = source.file;
        failure.source_line = source.line;
    }
    SW_PUSH(arena, *failures, failure);
    sw_tell_failure(hooks, failure.file, &failure.error);
}

void sw_locate_failure(SwArena *arena, const SwLlvmVerdict *verdict, SwFailure *failure) {
    failure->pass = verdict->pass;
    failure->source_file =
        verdict->source_file ? sw_format(arena, "%s", verdict->source_file) : NULL;
    failure->source_line = verdict->source_line;
}

typedef struct {
    SwArena *arena;   /* of the result */
    SwArena *scratch; /* of the file, or of the allocator at work */
    const SwSettings *settings;
    double native_seconds;
    SwInput input;
    SwReference reference;
    SwLlvmTrial trial; /* on LLVM's machines, in its place */
    bool has_trial;
    SwLlvmBuild build; /* for that, by the allocator at work */
    SwCheckedFile file;
    SwCheckedAllocator row;
    SwProgram *allocated; /* by the allocator at work */
    bool lacks_code;      /* some function's allocation is only data */
    SwError error;
} FileCheck;

static void record(FileCheck *check, SwFailure failure) {
    failure.error = check->error;
    failure.file = check->file.path;
    sw_add_failure(check->arena, &check->file.failures, &check->settings->hooks, failure);
}

/* Only a whole program can be run. */
static void begin_trial(FileCheck *check) {
    const SwInput *input = &check->input;
    if (check->settings->function || sw_program_symbol(input->program, "main") == SW_NONE)
        return;
    check->has_trial = sw_llvm_trial_begin(check->scratch, input, check->settings,
                                           check->native_seconds, &check->trial, &check->error);
    if (!check->has_trial)
        record(check, (SwFailure){0});
}

/* A run that stops early still has its allocations checked, but cannot count as a success. */
static void run_before(void *context) {
    FileCheck *check = context;
    const SwProgram *program = check->input.program;
    if (program->mir && check->native_seconds > 0) {
        begin_trial(check);
        return;
    }
    bool is_whole = !check->settings->function && !program->mir &&
                    sw_program_function(program, "main") && !sw_has_wide_function(program);
    bool ready = is_whole
                     ? sw_reference_begin(check->scratch, &check->input, check->settings,
                                          check->native_seconds, &check->reference, &check->error)
                     : check->native_seconds == 0 || sw_can_emit(program, &check->error);
    if (!ready)
        record(check, (SwFailure){0});
}

static const char *describe_runs(SwArena *arena, const SwRun *before, const SwRun *after) {
    const char *doubt = sw_runs_inconclusive(before, after);
    if (doubt)
        return sw_format(arena, "inconclusive: %s", doubt);
    if (after->end == SW_RUN_TRAPPED)
        return sw_format(arena, "same trap: %s", after->message);
    return after->result & 0xFF ? sw_format(arena, "same, exit %d", (int)(after->result & 0xFF))
                                : "same";
}

static bool run_after(FileCheck *check, const SwProgram *allocated) {
    const SwReference *reference = &check->reference;
    SwRun after = sw_run(check->scratch, allocated, &reference->run_options);
    if (!sw_compare_runs(&reference->before, &after, &check->error))
        return false;
    check->row.steps = after.steps;
    check->row.traffic = after.traffic;
    check->row.run = describe_runs(check->arena, &reference->before, &after);
    return check->row.is_interpreted = true;
}

static bool run_natively(FileCheck *check, const SwProgram *allocated) {
    SwNativeResult *native = &check->row.native;
    if (!(check->has_trial
              ? sw_llvm_trial_judge(&check->trial, &check->build, native, &check->error)
              : sw_native_judge(check->scratch, &check->reference.native, allocated, native,
                                &check->error)))
        return false;
    native->text = sw_format(check->arena, "%s", native->text);
    return check->row.is_native = true;
}

static bool allocate_function(FileCheck *check, uint32_t symbol, const SwHooks *hooks) {
    const SwInput *input = &check->input;
    SwEvaluation judged = {0};
    if (!input->program->symbols[symbol].function) {
        check->error = *sw_llvm_refusal(input->program, symbol);
        return sw_error_within(&check->error, "%s", check->row.allocator->name);
    }
    SwProblem problem = sw_input_problem(check->scratch, input, symbol, check->settings);
    bool needs_code = check->native_seconds > 0;
    if (!(needs_code ? sw_allocate_judged : sw_allocate_any)(
            check->scratch, check->row.allocator, &problem, hooks, &judged, &check->error) ||
        !sw_perfect_for_llvm(check->scratch, check->row.allocator, &problem, &judged,
                             &check->error))
        return false;
    sw_add_to_totals(&check->row.totals, &problem, &judged);
    check->allocated->symbols[symbol].function = judged.allocated;
    if (check->has_trial)
        sw_llvm_build_take(&check->build, symbol, &problem, &judged);
    check->lacks_code |= !judged.allocated;
    return true;
}

static bool judge_llvm_function(FileCheck *check, uint32_t symbol, const SwLlvmRun *run,
                                SwFailure *failure) {
    SW_SCRATCH(arena, check->scratch);
    SwLlvmOutcome outcome;
    bool correct = sw_judge_llvm_function(arena, &check->input, symbol, run, check->settings,
                                          &outcome, &check->error);
    for (int pass = 0; pass < SW_LLVM_PASSES; pass++)
        check->row
            .passes[pass][outcome.verdict.status[pass] == SW_OK        ? SW_VERDICT_CORRECT
                          : outcome.verdict.status[pass] == SW_FINDING ? SW_VERDICT_WRONG
                                                                       : SW_VERDICT_REFUSED] +=
            outcome.verdict.ran[pass];
    if (correct)
        sw_add_to_totals(&check->row.totals, &outcome.problem, &outcome.evaluation);
    else
        sw_blame_run(run, &check->error);
    sw_locate_failure(check->arena, &outcome.verdict, failure);
    return correct;
}

/* A plug-in's first finding is saved as a case, and stands for the others. */
static void judge_functions(FileCheck *check) {
    SwCheckedAllocator *row = &check->row;
    const SwStrings *names = &check->file.functions;
    const SwLlvmRun *run = sw_llvm_run_of(check->input.program, row->allocator->name);
    SwHooks hooks = check->settings->hooks;
    for (uint32_t i = 0; i < names->count; i++) {
        SwFailure failure = {.function = names->at[i]};
        uint32_t symbol = check->input.chosen.at[i];
        sw_progress(&hooks, row->allocator->name, i, names->count);
        bool correct = run ? judge_llvm_function(check, symbol, run, &failure)
                           : allocate_function(check, symbol, &hooks);
        row->functions[i] = correct ? SW_VERDICT_CORRECT : sw_verdict_of(&check->error);
        if (correct)
            continue;
        if (check->has_trial && !run)
            sw_llvm_build_leave(&check->build, &check->error);
        row->verdict = row->verdict == SW_VERDICT_WRONG ? row->verdict : row->functions[i];
        hooks.plugin_failed = row->verdict == SW_VERDICT_WRONG ? NULL : hooks.plugin_failed;
        record(check, failure);
        if (!g_strcmp0(check->error.rule, "hang") && check->error.status == SW_FINDING)
            break;
    }
    sw_progress(&hooks, "", 0, 0);
}

static void begin_build(FileCheck *check) {
    const struct SwMirOrigin *origin = check->input.program->mir;
    const SwLlvmAllocator *own = sw_llvm_allocator(check->row.allocator->name);
    check->build = own ? sw_llvm_build_by(check->scratch, &origin->driver, origin->module, own)
                       : sw_llvm_build_for(check->scratch, check->input.program);
}

/* LLVM can build a program of which some functions were refused, but none from a file of MIR. */
static bool run_all(FileCheck *check) {
    const SwCheckedAllocator *row = &check->row;
    if (check->has_trial)
        return row->verdict == SW_VERDICT_WRONG || sw_is_mir_path(row->allocator->name) ||
               run_natively(check, NULL);
    return !row->is_allocated || check->lacks_code ||
           ((!check->reference.interprets || run_after(check, check->allocated)) &&
            (!check->reference.is_native || run_natively(check, check->allocated)));
}

static void allocate_and_run(void *context) {
    FileCheck *check = context;
    SwCheckedAllocator *row = &check->row;
    check->allocated = sw_program_copy(check->scratch, check->input.program);
    check->lacks_code = false;
    if (check->has_trial)
        begin_build(check);
    judge_functions(check);
    row->is_allocated = row->verdict == SW_VERDICT_CORRECT;
    if (check->lacks_code)
        row->run = "in lockstep";
    if (run_all(check))
        return;
    sw_error_within(&check->error, "%s", row->allocator->name);
    row->verdict = sw_verdict_of(&check->error);
    record(check, (SwFailure){0});
}

static void check_allocator(FileCheck *check, const SwAllocator *allocator) {
    SwCheckedAllocator *row = &check->row;
    *row = (SwCheckedAllocator){allocator, SW_VERDICT_CORRECT,
                                SW_NEW(check->arena, SwVerdict, check->file.functions.count),
                                .run = "not run", .native.text = "not run"};
    check->scratch = sw_arena_scratch(check->arena);
    if (!sw_arena_try(allocate_and_run, check)) {
        sw_refuse(&check->error, 0, "%s: out of memory", allocator->name);
        row->verdict = row->verdict == SW_VERDICT_WRONG ? row->verdict : SW_VERDICT_REFUSED;
        record(check, (SwFailure){0});
    }
    sw_arena_free(check->scratch);
    SW_PUSH(check->arena, check->file.allocators, *row);
}

static void check_input(FileCheck *check, SwAllocators allocators) {
    const SwInput *input = &check->input;
    for (uint32_t i = 0; i < input->chosen.count; i++)
        SW_PUSH(check->arena, check->file.functions,
                sw_format(check->arena, "%s", input->program->symbols[input->chosen.at[i]].name));
    check->file.instructions = sw_input_instructions(input);
    if (!sw_arena_try(run_before, check)) {
        sw_refuse(&check->error, 0, "out of memory while running the program");
        record(check, (SwFailure){0});
        check->reference.interprets = check->reference.is_native = false;
    }
    for (uint32_t i = 0; i < allocators.count; i++)
        check_allocator(check, allocators.at[i]);
    sw_reference_end(&check->reference);
    sw_llvm_trial_end(&check->trial);
}

SwCheckedFile sw_check_file(SwArena *arena, const char *path, SwAllocators allocators,
                            const SwSettings *settings, double native_seconds) {
    SW_SCRATCH(scratch, arena);
    FileCheck check = {arena, scratch, settings, native_seconds, .file.path = path};
    check.file.is_loaded = sw_load_source(scratch, path, settings, &check.input, &check.error);
    if (!check.file.is_loaded)
        record(&check, (SwFailure){0});
    else if (check.input.chosen.count)
        check_input(&check, allocators);
    return check.file;
}
