#include "oracles/native/trial.h"

#include "core/emit/emit.h"
#include "core/ir/ir.h"
#include "core/support/text.h"

/* A run that passes its limit has hung if another needed less than this share of the limit. The
 * interpreter's steps are timed at a rate that QEMU beats on any code. */
#define HANG_SHARE 0.05
#define STEPS_A_SECOND 1e7
#define START_UP_SECONDS 0.05

static bool has_ended(const SwProcess *process) {
    return process->end == SW_PROCESS_EXITED || process->end == SW_PROCESS_KILLED;
}

/* A `main` that returns nothing exits with 0 in the interpreter, and with anything on a machine. */
static bool has_any_status(const SwNativeTrial *trial) {
    const SwFunction *entry = sw_program_function(trial->source, "main");
    bool returns_nothing = false;
    for (uint32_t at = 0; entry && at < entry->inst_count; at++)
        returns_nothing |= entry->insts[at].op == SW_OP_RET && !entry->insts[at].use_count &&
                           !sw_has_callee(&entry->insts[at]);
    return returns_nothing && (!trial->interpreted || !trial->interpreted->result);
}

static bool run(SwArena *arena, const SwNativeTrial *trial, SwProcess *process, SwError *error) {
    if (!sw_native_run(arena, trial->folder, "alpha", trial->run_options, trial->seconds, process,
                       error))
        return false;
    if (process->end == SW_PROCESS_EXITED && has_any_status(trial))
        process->code = 0;
    return true;
}

static bool run_gcc(SwNativeTrial *trial, SwError *error) {
    SwArena *arena = trial->arena;
    const char *complaint = NULL;
    if (!sw_alpha_build_c(arena, trial->folder, trial->c_source, &complaint, error))
        return false;
    if (complaint) {
        trial->gcc_failure = sw_format(arena, "GCC cannot build it: %s", complaint);
        return true;
    }
    SwProcess *gcc = SW_NEW(arena, SwProcess, 1);
    if (!run(arena, trial, gcc, error))
        return false;
    if (has_ended(gcc))
        trial->gcc = gcc;
    else
        trial->gcc_failure = sw_format(arena, "GCC's build %s", sw_process_end_text(arena, gcc));
    return true;
}

bool sw_native_begin(SwNativeTrial *trial, SwError *error) {
    if (!sw_can_emit(trial->source, error))
        return false;
    trial->folder = sw_folder_new(trial->arena, error);
    if (!trial->folder || (trial->c_source && !run_gcc(trial, error)))
        return false;
    return trial->interpreted || trial->gcc ||
           sw_refuse(error, 0, "the interpreter cannot run it, and %s",
                     trial->gcc_failure ? trial->gcc_failure : "there is no C for GCC to build");
}

void sw_native_end(SwNativeTrial *trial) {
    sw_folder_remove(trial->folder);
    trial->folder = NULL;
}

static SwProcess as_process(const SwRun *interpreted) {
    bool exited = interpreted->end == SW_RUN_EXITED;
    return (SwProcess){.end = exited ? SW_PROCESS_EXITED : SW_PROCESS_KILLED,
                       .code = exited ? (int)(interpreted->result & 0xFF) : SIGABRT,
                       .output = {interpreted->output, interpreted->output_length},
                       .errors = {interpreted->errors, interpreted->errors_length}};
}

/* A machine does not stop at every fault that the interpreter does, and nothing is owed after one.
 */
static bool has_faulted(const SwRun *interpreted) {
    return interpreted && interpreted->end == SW_RUN_TRAPPED && !interpreted->aborted;
}

static const SwRun *varied_run(SwNativeTrial *trial) {
    if (!trial->varied) {
        SwRunOptions options = *trial->run_options;
        options.displaced = true;
        SwRun run = sw_run(trial->arena, sw_quiet_nans(trial->arena, trial->source), &options);
        trial->varied = sw_copy(trial->arena, &run, 1, sizeof run);
    }
    return trial->varied;
}

/* The length of the whole lines that start both streams; or all, if the two are the same. */
static size_t shared_lines(SwStream a, SwStream b) {
    size_t lines = 0;
    size_t at = 0;
    for (; at < a.length && at < b.length && a.bytes[at] == b.bytes[at]; at++)
        if (a.bytes[at] == '\n')
            lines = at + 1;
    return at == a.length && at == b.length ? at : lines;
}

/* Whether `ours` may rightly differ from another run: the program shows something that no two
 * machines need agree on, and `ours` is right up to there. */
static bool shows_its_machine(SwArena *arena, SwNativeTrial *trial, const SwProcess *ours) {
    if (!trial->interpreted || varied_run(trial)->end == SW_RUN_LIMIT)
        return false;
    SwProcess plain = as_process(trial->interpreted);
    SwProcess varied = as_process(trial->varied);
    bool may_die = plain.end != SW_PROCESS_EXITED || varied.end != SW_PROCESS_EXITED;
    return sw_native_difference(arena, &plain, &varied) &&
           (may_die || ours->end == SW_PROCESS_EXITED) &&
           shared_lines(ours->output, plain.output) >= shared_lines(varied.output, plain.output);
}

/* One comparison of the native run. At most one field is set. */
typedef struct {
    bool agrees;
    const char *difference;
    const char *doubt; /* why it proves nothing */
} Agreement;

static Agreement compare(SwArena *arena, SwNativeTrial *trial, const SwProcess *ours,
                         const SwProcess *theirs) {
    const char *difference = sw_native_difference(arena, ours, theirs);
    if (difference && trial->interpreted && trial->interpreted->poison.place)
        return (Agreement){.doubt = "it uses an undefined value"};
    if (difference && shows_its_machine(arena, trial, ours))
        return (Agreement){.doubt = "it shows an address, the time or the bits of a NaN"};
    return (Agreement){!difference, difference, NULL};
}

static Agreement with_interpreter(SwArena *arena, SwNativeTrial *trial, const SwProcess *ours) {
    if (!trial->interpreted)
        return (Agreement){.doubt = "the interpreter cannot run it"};
    if (has_faulted(trial->interpreted))
        return (Agreement){.doubt = sw_format(arena, "it traps in the interpreter, and %s in QEMU",
                                              sw_process_end_text(arena, ours))};
    SwProcess theirs = as_process(trial->interpreted);
    return compare(arena, trial, ours, &theirs);
}

static Agreement with_gcc(SwArena *arena, SwNativeTrial *trial, const SwProcess *ours) {
    if (!trial->gcc || has_faulted(trial->interpreted))
        return (Agreement){.doubt = trial->gcc_failure};
    return compare(arena, trial, ours, trial->gcc);
}

static bool report(SwArena *arena, const SwNativeTrial *trial, Agreement interpreter, Agreement gcc,
                   SwError *error) {
    if (!gcc.difference)
        return sw_finding(error, "native-interpreter",
                          "the native run differs from the interpreter's%s: %s",
                          gcc.agrees ? ", but agrees with GCC's" : "", interpreter.difference);
    if (!interpreter.difference)
        return sw_finding(error, "native-gcc", "the native run differs from GCC's%s: %s",
                          interpreter.agrees ? ", but agrees with the interpreter's" : "",
                          gcc.difference);
    SwProcess interpreted = as_process(trial->interpreted);
    if (!sw_native_difference(arena, trial->gcc, &interpreted))
        return sw_finding(
            error, "native-both",
            "the native run differs from the interpreter's and GCC's, which agree: %s",
            gcc.difference);
    return sw_finding(error, "native-all",
                      "all three runs differ. The native run from the interpreter's: %s. From "
                      "GCC's: %s",
                      interpreter.difference, gcc.difference);
}

static SwNativeResult agreement(SwArena *arena, Agreement interpreter, Agreement gcc) {
    SwText text = sw_text_new(arena);
    bool conclusive = interpreter.agrees || gcc.agrees;
    sw_text_printf(&text, "%s%s%s%s", conclusive ? "same as " : "inconclusive",
                   interpreter.agrees ? "the interpreter" : "",
                   interpreter.agrees && gcc.agrees ? " and " : "", gcc.agrees ? "GCC" : "");
    if (interpreter.doubt)
        sw_text_printf(&text, "%s %s", conclusive ? ";" : ":", interpreter.doubt);
    if (gcc.doubt && gcc.doubt != interpreter.doubt)
        sw_text_printf(&text, "; %s", gcc.doubt);
    return (SwNativeResult){.text = text.chars, .conclusive = conclusive};
}

/* Whether passing a limit says something about the code, and not only about the limit. */
static bool should_have_ended(const SwNativeTrial *trial, const SwProcess *ours) {
    const SwRun *interpreted = trial->interpreted;
    if (ours->end == SW_PROCESS_WROTE_TOO_MUCH)
        return trial->gcc || SW_MAX(interpreted->output_length, interpreted->errors_length) <
                                 SW_NATIVE_OUTPUT_BYTES;
    double needed = trial->gcc ? trial->gcc->seconds : (double)interpreted->time / STEPS_A_SECOND;
    return needed + START_UP_SECONDS < HANG_SHARE * trial->seconds;
}

bool sw_native_judge(SwArena *arena, SwNativeTrial *trial, const SwProgram *allocated,
                     SwNativeResult *result, SwError *error) {
    SwProcess ours;
    if (!sw_alpha_build(arena, trial->folder, allocated, error) || !run(arena, trial, &ours, error))
        return false;
    if (!has_ended(&ours) && !should_have_ended(trial, &ours))
        return sw_refuse(error, 0, "the native run %s: the limits are %g s and %u MiB",
                         sw_process_end_text(arena, &ours), trial->seconds,
                         SW_NATIVE_OUTPUT_BYTES >> 20);
    Agreement interpreter = with_interpreter(arena, trial, &ours);
    Agreement gcc = with_gcc(arena, trial, &ours);
    if (interpreter.difference || gcc.difference)
        return report(arena, trial, interpreter, gcc, error);
    *result = agreement(arena, interpreter, gcc);
    result->seconds = ours.seconds;
    return true;
}
