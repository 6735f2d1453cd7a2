/* Makes and judges one case of the search. */
#include "core/host/child.h"
#include "core/host/file.h"
#include "core/ir/ir.h"
#include "core/support/text.h"
#include "fuzz/differential/search.h"
#include "fuzz/gen/generate.h"
#include "oracles/driver/llvm_native.h"
#include "oracles/driver/origin.h"
#include "oracles/driver/reference.h"
#include "oracles/native/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Csmith does not promise that its programs end. Most of those that do are far shorter. */
enum { MOST_STEPS = 20000000, CSMITH_SECONDS = 60, BUILDING_SECONDS = 300 };

const char *const source_names[SOURCE_COUNT] = {"csmith", "gen"};

static bool make_with_csmith(SwArena *arena, const char *folder, NativeCase *each, SwError *error) {
    const char *seed = sw_format(arena, "%" PRIu64, each->seed);
    const char *argv[] = {"csmith",    "--seed",      seed, "--no-packed-struct",
                          "--concise", "--max-funcs", "6",  "--max-array-len-per-dim",
                          "5",         NULL};
    SwProcess csmith;
    if (!sw_process_run(arena, &(SwCommand){argv, "csmith", folder, .seconds = CSMITH_SECONDS},
                        &csmith, error))
        return false;
    each->text = csmith.output.bytes;
    return sw_process_succeeded(&csmith) ||
           sw_refuse(error, 0, "csmith --seed %s %s", seed, sw_process_end_text(arena, &csmith));
}

/* A process shows only eight bits of its result and none of its memory, so a new main calls the
 * generated one and prints both. */
static void add_printing_main(SwText *text, const SwProgram *program) {
    sw_text_put(text, "\nlocal readonly data @format size 5 align 1 {\n  bytes \"%lx\\0a\"\n}\n\n"
                      "function @main {\n  %result = call @generated()\n"
                      "  %format = addr @format\n  call @printf(%format, %result)\n");
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const SwSymbol *symbol = &program->symbols[i];
        for (uint32_t at = 0; symbol->data && at + 8 <= symbol->data->size; at += 8)
            sw_text_printf(text,
                           "  %%base = addr @%s\n  %%word = ldl %u(%%base)\n"
                           "  call @printf(%%format, %%word)\n",
                           symbol->name, at);
    }
    sw_text_put(text, "  %zero = const 0\n  ret %zero\n}\n");
}

static void make_with_generator(SwArena *arena, NativeCase *each) {
    GenOptions options = {.target = &sw_sw1600,
                          .avoid = shape_bit(SHAPE_OPAQUE),
                          .regs = each->regs,
                          .hide_addresses = true,
                          .vectors = each->seed % 4 == 3,
                          .instructions = 100U << each->seed % 5};
    SwProgram *program = sw_quiet_nans(arena, generate_from_seed(arena, &options, each->seed));
    SwSymbol *entry = &program->symbols[sw_program_symbol(program, "main")];
    entry->name = entry->function->name = "generated";
    SwText text = sw_text_new(arena);
    sw_text_put(&text, sw_print(arena, program));
    add_printing_main(&text, program);
    each->text = text.chars;
}

bool case_make(SwArena *arena, const char *folder, NativeCase *each, SwError *error) {
    if (each->source == SOURCE_CSMITH)
        return make_with_csmith(arena, folder, each, error);
    make_with_generator(arena, each);
    return true;
}

typedef struct {
    SwArena *arena;
    SwSettings settings;
    const char *folder;
    const NativeCase *each;
    CaseVerdict verdict;
} DiffJob;

static CaseEnd failure(Finding *finding, const char *judge, const SwError *error) {
    finding_from_error(finding, judge, error);
    return error->status == SW_FINDING ? CASE_FINDING : CASE_FAILED;
}

/* These programs are free of faults, so a trap or a doubt is itself a finding. */
static CaseEnd compare(DiffJob *job, const SwInput *input, SwReference *reference) {
    SwArena *arena = job->arena;
    Finding *finding = &job->verdict.finding;
    /* Clang may turn an endless loop into a trap, or into nothing, where GCC keeps it. */
    if (reference->native.gcc_failure)
        return CASE_SKIPPED;
    if (reference->before.end != SW_RUN_EXITED) {
        finding_set(finding, "interpreter", "native-trap", "before allocation: %s",
                    reference->before.message);
        return CASE_FINDING;
    }
    finding_blame(finding, job->each->allocator->name);
    SwError error;
    SwTotals totals;
    const SwProgram *allocated =
        sw_allocate_program(arena, input, job->each->allocator, &job->settings, &totals, &error);
    if (!allocated) {
        finding_from_error(finding, "checker", &error);
        return CASE_FINDING;
    }
    SwNativeResult result;
    if (!sw_native_judge(arena, &reference->native, allocated, &result, &error))
        return failure(finding, "native", &error);
    if (!result.conclusive)
        finding_set(finding, "native", "native-inconclusive", "%s", result.text);
    return result.conclusive ? CASE_AGREES : CASE_FINDING;
}

static CaseEnd compare_with_greedy(DiffJob *job, const SwInput *input, SwLlvmTrial *trial) {
    const struct SwMirOrigin *origin = input->program->mir;
    const SwAllocator *allocator = job->each->allocator;
    const SwLlvmAllocator *own = sw_llvm_allocator(allocator->name);
    SwLlvmBuild build = own ? sw_llvm_build_by(job->arena, &origin->driver, origin->module, own)
                            : sw_llvm_build_for(job->arena, input->program);
    Finding *finding = &job->verdict.finding;
    SwError error;
    SwNativeResult result;
    finding_blame(finding, allocator->name);
    if (!own && !sw_llvm_build_allocate(&build, input, allocator, &job->settings, &error))
        return failure(finding, "checker", &error);
    if (!sw_llvm_trial_judge(trial, &build, &result, &error))
        return failure(finding, "native", &error);
    job->verdict.functions = build.functions;
    job->verdict.fallbacks = build.fallbacks.count;
    return result.conclusive ? CASE_AGREES : CASE_SKIPPED;
}

/* A program that never ends may be made to do anything. About one in nine is such, so greedy's
 * build gets little time. */
static CaseEnd judge_on_llvm(DiffJob *job, const SwInput *input) {
    SwLlvmTrial trial;
    SwError error;
    CaseEnd end = CASE_SKIPPED;
    double seconds = SW_MAX(job->each->seconds / SW_LLVM_TIME_MARGIN, 1);
    bool has_run = sw_llvm_trial_begin(job->arena, input, &job->settings, seconds, &trial, &error);
    trial.seconds = job->each->seconds;
    if (has_run && sw_process_succeeded(&trial.greedy))
        end = compare_with_greedy(job, input, &trial);
    else if (trial.greedy.end == SW_PROCESS_EXITED && !has_run)
        end = failure(&job->verdict.finding, "native", &error);
    sw_llvm_trial_end(&trial);
    return end;
}

static CaseEnd load_and_compare(DiffJob *job) {
    SwArena *arena = job->arena;
    const NativeCase *each = job->each;
    const char *path = sw_format(arena, "%s/case.%s", job->folder, case_extension(each));
    SwError error;
    SwInput input;
    if (!sw_file_write(path, each->text, strlen(each->text), &error) ||
        !sw_load_source(arena, path, &job->settings, &input, &error))
        return failure(&job->verdict.finding, "importer", &error);
    job->verdict.instructions = sw_input_instructions(&input);
    if (input.program->mir)
        return judge_on_llvm(job, &input);
    if (!sw_program_function(input.program, "main")) {
        finding_set(&job->verdict.finding, "importer", KIND_REFUSED, "it has no main");
        return CASE_FAILED;
    }
    SwReference reference;
    CaseEnd end = CASE_SKIPPED;
    if (sw_reference_begin(arena, &input, &job->settings, each->seconds, &reference, &error))
        end = compare(job, &input, &reference);
    else if (reference.before.end != SW_RUN_LIMIT)
        end = failure(&job->verdict.finding, "native", &error);
    sw_reference_end(&reference);
    return end;
}

static void work(void *context, SwChannel *channel) {
    DiffJob *job = context;
    /* The parent removes this folder, with whatever a crash leaves in it. */
    setenv("TMPDIR", job->folder, true);
    job->verdict.end = load_and_compare(job);
    sw_child_send(channel, (SwMessage){.bytes = &job->verdict, .size = sizeof job->verdict});
}

static void receive(void *context, SwMessage message) {
    memcpy(&((DiffJob *)context)->verdict, message.bytes, sizeof(CaseVerdict));
}

CaseVerdict case_judge(SwArena *arena, const SwSettings *settings, const char *folder,
                       const NativeCase *each) {
    DiffJob job = {arena, *settings, folder, .each = each};
    job.settings.regs = each->regs;
    job.settings.max_steps = MOST_STEPS;
    job.settings.allocators = each->allocator->name;
    job.settings.need = SW_NEED_NONE;
    job.settings.writes_back = true;
    SW_PUSH(arena, job.settings.clang_flags, CSMITH_INCLUDE);
    double seconds = BUILDING_SECONDS + 2 * SW_WALL_FACTOR * each->seconds;
    SwChildEnd end =
        sw_child_run(arena, &(SwChildJob){work, receive, &job, seconds, SW_SOLVER_MEMORY});
    if (end == SW_CHILD_FINISHED)
        return job.verdict;
    const char *kind = end == SW_CHILD_OUT_OF_TIME     ? "hang"
                       : end == SW_CHILD_OUT_OF_MEMORY ? "memory"
                                                       : "crash";
    CaseVerdict verdict = {.end = end == SW_CHILD_NOT_STARTED ? CASE_FAILED : CASE_FINDING};
    finding_blame(&verdict.finding, each->allocator->name);
    finding_set(&verdict.finding, "native", kind, "the case %s", sw_child_end_text(end));
    return verdict;
}
