#include "core/llvm/run.h"

#include "core/host/file.h"
#include "core/support/text.h"

#include <glib.h>
#include <string.h>

/* The time limit grows with the input. */
enum { SECONDS = 120, BYTES_PER_SECOND = 1 << 14 };

/* From this version on, RISC-V's vectors have an allocator of their own, which runs first. */
enum { TWO_RISCV_ALLOCATORS = 19 };

const SwLlvmAllocator sw_llvm_allocators[] = {{"llvm-greedy", "greedy", "-regalloc=default"},
                                              {"llvm-basic", "regallocbasic", "-regalloc=basic"},
                                              {"llvm-pbqp", "regallocpbqp", "-regalloc=pbqp"},
                                              {"llvm-fast", "regallocfast", "-O0"},
                                              {0}};

static bool is_fast(const SwLlvmAllocator *allocator) { return !strcmp(allocator->option, "-O0"); }

bool sw_llvm_is_fast(const SwLlvmRun *run) { return !g_strcmp0(run->pass, "regallocfast"); }

const SwLlvmAllocator *sw_llvm_allocator(const char *name) {
    for (const SwLlvmAllocator *each = sw_llvm_allocators; each->name; each++)
        if (!g_ascii_strcasecmp(name, each->name))
            return each;
    return NULL;
}

const char *sw_llvm_triple(SwArena *arena, const char *target) {
    static const char *const names[][2] = {{"x86_64", "x86_64"},
                                           {"x86-64", "x86_64"},
                                           {"aarch64", "aarch64"},
                                           {"arm64", "aarch64"},
                                           {"riscv64", "riscv64"}};
    for (size_t i = 0; i < SW_COUNT(names); i++)
        if (!g_ascii_strcasecmp(target, names[i][0]))
            return sw_format(arena, "%s-linux-gnu", names[i][1]);
    bool is_file = strchr(target, '/') || g_str_has_suffix(target, ".target") ||
                   g_file_test(target, G_FILE_TEST_EXISTS);
    return !is_file && g_ascii_isalpha(target[0]) && strchr(target, '-') ? target : NULL;
}

bool sw_is_riscv64(const char *triple) { return g_str_has_prefix(triple, "riscv64"); }

/* ---- Processes ---- */

SwStrings sw_llvm_command(SwArena *arena, const SwLlvmDriver *driver, const char *program) {
    SwStrings argv = {0};
    SW_PUSH(arena, argv, program);
    SW_PUSH(arena, argv, sw_format(arena, "-mtriple=%s", driver->triple));
    bool has_abi = false;
    for (uint32_t i = 0; i < driver->flags.count; i++)
        has_abi |= strstr(driver->flags.at[i], "-target-abi") != NULL;
    if (sw_is_riscv64(driver->triple) && !has_abi) {
        SW_PUSH(arena, argv, "-mattr=+m,+f,+d");
        SW_PUSH(arena, argv, "-target-abi=lp64d");
    }
    for (uint32_t i = 0; i < driver->flags.count; i++)
        SW_PUSH(arena, argv, driver->flags.at[i]);
    if (driver->every_fold && program == driver->probe)
        SW_PUSH(arena, argv, "-every-fold");
    return argv;
}

const char *sw_llvm_probe_option(const SwLlvmAllocator *allocator) {
    return is_fast(allocator) ? "-fast" : allocator->option;
}

static bool start(SwArena *arena, const SwLlvmDriver *driver, SwCommand command,
                  const char *const *options, SwProcess *run, SwError *error) {
    SwStrings argv = sw_llvm_command(arena, driver, command.argv[0]);
    for (; *options; options++)
        SW_PUSH(arena, argv, *options);
    SW_PUSH(arena, argv, NULL);
    command.argv = argv.at;
    command.seconds += SECONDS + (double)command.input.length / BYTES_PER_SECOND;
    return sw_process_run(arena, &command, run, error);
}

/* LLVM's first error. Its line is kept if it is in the file called `input`. */
static bool report(const char *who, const SwProcess *run, const char *input, SwError *error) {
    static const char label[] = "error: ";
    if (run->end == SW_PROCESS_OUT_OF_TIME)
        return sw_refuse(error, 0, "%s passed its time limit", who);
    const char *where = strstr(run->errors.bytes, input);
    uint32_t line = where && where[strlen(input)] == ':'
                        ? (uint32_t)strtoul(where + strlen(input) + 1, NULL, 10)
                        : 0;
    const char *cause = strcasestr(line && strstr(where, label) ? where : run->errors.bytes, label);
    cause = cause ? cause + strlen(label) : run->end == SW_PROCESS_KILLED ? "" : run->errors.bytes;
    return sw_refuse(error, line, "%s %s%s%.*s", who,
                     run->end == SW_PROCESS_KILLED ? "crashed" : "failed", *cause ? ": " : "",
                     (int)strcspn(cause, "\n"), cause);
}

bool sw_llvm_run_llc(SwArena *arena, const SwLlvmDriver *driver, SwStream module,
                     const char *const *options, SwProcess *run, SwError *error) {
    const char *llc = driver->llc ? driver->llc : sw_format(arena, "%s/llc", driver->llvm.bindir);
    const SwCommand command = {(const char *const[]){llc},
                               sw_format(arena, "llvm-%u", driver->llvm.major), .input = module};
    return start(arena, driver, command, options, run, error) &&
           (sw_process_succeeded(run) || report(llc, run, "<stdin>", error));
}

/* Gives each function that was not finished the cause, and fails if that is all of them. */
static bool read_dump(SwArena *arena, const SwLlvmDriver *driver, const SwProcess *process,
                      const char *input, SwLlvmRun *run, SwError *error) {
    SwLlvmDump *dump = sw_llvm_read_dump(arena, process->output.bytes, process->output.length);
    if (sw_process_succeeded(process))
        sw_refuse(error, 0, "its MIR is missing; the file may be cut short");
    else
        report(sw_format(arena, "LLVM %u", driver->llvm.major), process, input, error);
    const char *cause = sw_format(arena, "%s", error->message);
    bool has_result = sw_process_succeeded(process) && !dump->functions.count;
    for (SwLlvmFunction *fn = dump->functions.at;
         fn && fn < dump->functions.at + dump->functions.count; fn++) {
        fn->failure = fn->finished ? fn->failure : cause;
        has_result |= fn->finished;
    }
    if (!has_result && sw_process_succeeded(process))
        sw_refuse(error, 0, "no function has its MIR; the file may be cut short");
    run->dump = dump;
    return has_result;
}

static bool run_pipeline(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput input,
                         const char *option, SwLlvmRun *run, SwError *error) {
    const SwCommand command = {&driver->probe,
                               .input = input.mir ? input.mir->clean : input.module};
    SwProcess process;
    return start(arena, driver, command,
                 (const char *const[]){option, "-", input.mir ? "-mir" : NULL, NULL}, &process,
                 error) &&
           read_dump(arena, driver, &process, "<stdin>", run, error);
}

static bool read_pair(SwArena *arena, const SwLlvmDriver *driver, const SwMirText *before,
                      const SwMirText *after, SwLlvmRun *run, bool *in_after, SwError *error) {
    static const char name[] = "after.mir";
    const char *folder = sw_folder_new(arena, error);
    const SwCommand command = {&driver->probe, .folder = folder, .input = before->unverified,
                               .seconds = (double)after->clean.length / BYTES_PER_SECOND};
    SwProcess process;
    bool ran = folder &&
               sw_file_write(sw_format(arena, "%s/%s", folder, name), after->unverified.bytes,
                             after->unverified.length, error) &&
               start(arena, driver, command, (const char *const[]){"-mir", "-", name, NULL},
                     &process, error);
    sw_folder_remove(folder);
    *in_after = ran && (strstr(process.errors.bytes, name) || before->lines.count) &&
                !strstr(process.errors.bytes, "<stdin>");
    return ran && read_dump(arena, driver, &process, *in_after ? name : "<stdin>", run, error);
}

/* ---- Through llc ---- */

/* What llc writes when it stops at `pass`, after whatever it does for vectors. */
static const SwMirText *mir_from_llc(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput input,
                                     const SwLlvmAllocator *allocator, bool after, SwError *error) {
    bool is_second = sw_is_riscv64(driver->triple) && driver->llvm.major >= TWO_RISCV_ALLOCATORS;
    const char *last = is_fast(allocator) ? allocator->pass : after ? "virtregrewriter" : "greedy";
    const char *stop =
        sw_format(arena, "-stop-%s=%s%s", after ? "after" : "before", last, is_second ? ",1" : "");
    const char *level = is_fast(allocator) ? "-O0" : "-O2";
    const char *const on_module[] = {
        level, stop, "-o", "-", after && !is_fast(allocator) ? allocator->option : NULL, NULL};
    const char *const on_mir[] = {level,
                                  "-x=mir",
                                  "-o",
                                  "-",
                                  sw_format(arena, "-run-pass=%s%s", allocator->pass,
                                            is_fast(allocator) ? "" : ",virtregrewriter"),
                                  NULL};
    SwProcess run;
    if (input.mir && !after)
        return input.mir;
    return sw_llvm_run_llc(arena, driver, input.mir ? input.mir->clean : input.module,
                           input.mir ? on_mir : on_module, &run, error)
               ? sw_mir_text(arena, run.output)
               : NULL;
}

/* `after` is NULL for the allocator's own result. */
static bool pair_with(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput input,
                      const SwLlvmAllocator *allocator, const SwMirText *after, SwLlvmRun *run,
                      bool *in_after, SwError *error) {
    *in_after = false;
    const SwMirText *before = mir_from_llc(arena, driver, input, allocator, false, error);
    const SwMirText *result =
        after || !before ? after : mir_from_llc(arena, driver, input, allocator, true, error);
    if (!before || !result)
        return false;
    if (read_pair(arena, driver, before, result, run, in_after, error))
        return true;
    if (*in_after ? !after : !input.mir) {
        sw_error_within(error, "llc's MIR, line %u", error->line);
        error->line = 0;
    }
    return false;
}

/* ---- The jobs ---- */

bool sw_llvm_allocate(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput input,
                      const SwLlvmAllocator *allocator, SwLlvmRun *run, SwError *error) {
    bool in_after = false;
    *run = (SwLlvmRun){.allocator = allocator->name, .pass = allocator->pass};
    if (driver->llc)
        return pair_with(arena, driver, input, allocator, NULL, run, &in_after, error);
    return run_pipeline(arena, driver, input, sw_llvm_probe_option(allocator), run, error);
}

bool sw_llvm_prepare(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput input, SwLlvmRun *run,
                     SwError *error) {
    bool in_after = false;
    *run = (SwLlvmRun){0};
    if (!input.mir && !driver->llc)
        return run_pipeline(arena, driver, input, "-to-allocator", run, error);
    const SwMirText *before = mir_from_llc(arena, driver, input, sw_llvm_allocators, false, error);
    return before && read_pair(arena, driver, before, before, run, &in_after, error);
}

bool sw_llvm_compile(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput input,
                     const SwLlvmAllocator *allocator, SwLlvmOutput output, SwLlvmRun *run,
                     SwError *error) {
    const char *plan = sw_format(arena, "%s.plan", output.path);
    const char *const options[] = {sw_llvm_probe_option(allocator),
                                   output.is_assembly ? "-filetype=asm" : "-filetype=obj",
                                   sw_format(arena, "-o=%s", output.path),
                                   sw_format(arena, "-plan=%s", plan),
                                   "-",
                                   NULL};
    SwProcess process;
    *run = (SwLlvmRun){.allocator = allocator->name, .pass = allocator->pass};
    return sw_file_write(plan, output.plan.bytes, output.plan.length, error) &&
           start(arena, driver, (SwCommand){&driver->probe, .input = input.module}, options,
                 &process, error) &&
           read_dump(arena, driver, &process, "<stdin>", run, error) &&
           sw_process_succeeded(&process);
}

bool sw_llvm_compare(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput before,
                     const SwMirText *after, SwLlvmRun *run, bool *in_after, SwError *error) {
    *run = (SwLlvmRun){.after = after};
    return pair_with(arena, driver, before, sw_llvm_allocators, after, run, in_after, error);
}
