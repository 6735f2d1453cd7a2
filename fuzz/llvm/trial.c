#include "fuzz/llvm/trial.h"

#include "core/support/text.h"
#include "fuzz/llvm/features.h"
#include "oracles/llvm/judge.h"

#include <stdio.h>
#include <string.h>

/* ---- The driver, as text ---- */

enum { DRIVER_WORDS = 4 };

const char *driver_line(SwArena *arena, const SwLlvmDriver *driver) {
    const char *words[DRIVER_WORDS] = {driver->triple, driver->llvm.version, driver->llvm.bindir,
                                       driver->probe};
    SwText line = sw_text_new(arena);
    for (uint32_t i = 0; i < DRIVER_WORDS + driver->flags.count; i++) {
        g_autofree char *word =
            g_shell_quote(i < DRIVER_WORDS ? words[i] : driver->flags.at[i - DRIVER_WORDS]);
        sw_text_printf(&line, "%s ", word);
    }
    return line.chars;
}

const SwLlvmDriver *parse_driver(SwArena *arena, const char *line, SwError *error) {
    g_auto(GStrv) words = NULL;
    int count = 0;
    if (!g_shell_parse_argv(line, &count, &words, NULL) || count < DRIVER_WORDS) {
        sw_refuse(error, 0, "'%s' names no LLVM", line);
        return NULL;
    }
    const char **kept = SW_NEW(arena, const char *, (size_t)count);
    for (int i = 0; i < count; i++)
        kept[i] = sw_format(arena, "%s", words[i]);
    SwLlvmDriver driver = {
        .llvm = {(unsigned)strtoul(kept[1], NULL, 10), .bindir = kept[2], .version = kept[1]},
        .triple = kept[0],
        .probe = kept[3],
        .flags = {kept + DRIVER_WORDS, .count = (uint32_t)count - DRIVER_WORDS}};
    return sw_copy(arena, &driver, 1, sizeof driver);
}

/* ---- When LLVM gives no result ---- */

static bool is_out_of_registers(const char *message) {
    return strstr(message, "ran out of registers") || strstr(message, "requires more registers");
}

static bool declined(const char *module, const char *message, Finding *finding) {
    bool is_fault = is_out_of_registers(message) && !strstr(module, " asm ");
    return finding_set(finding, JUDGE_LLC, is_fault ? "out-of-registers" : KIND_REFUSED, "%.*s",
                       (int)strcspn(message, "\n"), message);
}

/* The first group of the last match, or "". */
static const char *last_match(SwArena *arena, const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *last = "";
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        last = sw_format(arena, "%s", group);
    }
    return last;
}

/* The probe has died, and llc says why. */
static bool ask_llc(SwArena *arena, const SwLlvmServer *server, const char *module,
                    Finding *finding) {
    const char *options[] = {server->allocator->option, "-disable-symbolication", "-o", "-", NULL};
    SwProcess llc = {0};
    SwError error;
    if (sw_llvm_run_llc(arena, server->driver, (SwStream){module, strlen(module)}, options, &llc,
                        &error))
        return finding_set(finding, "probe", "crash",
                           "LLVM crashed under the probe, though llc lives");
    /* After an error in the input, LLVM goes on with code that it has given up on. */
    if (llc.end != SW_PROCESS_KILLED || is_out_of_registers(error.message) ||
        strstr(llc.errors.bytes, "error: "))
        return declined(module, error.message, finding);
    const char *words = last_match(arena, "LLVM ERROR: ([^\\n]*)", llc.errors.bytes);
    snprintf(finding->pass, sizeof finding->pass, "%s",
             last_match(arena, "Running pass '([^']*)'", llc.errors.bytes));
    snprintf(finding->setting, sizeof finding->setting, "%.*s",
             (int)strcspn(words, ":%$0123456789"), words);
    return finding_set(finding, JUDGE_LLC, "crash", "llc %s in the pass '%s'%s%s",
                       sw_process_end_text(arena, &llc), finding->pass, *words ? ": " : "", words);
}

bool llc_hangs(SwArena *arena, const SwLlvmServer *server, const char *module, double seconds) {
    const SwLlvmDriver *driver = server->driver;
    SwStrings argv =
        sw_llvm_command(arena, driver, sw_format(arena, "%s/llc", driver->llvm.bindir));
    SW_PUSH(arena, argv, server->allocator->option);
    SW_PUSH(arena, argv, NULL);
    const SwCommand command = {argv.at, .input = {module, strlen(module)}, .seconds = seconds};
    SwProcess llc;
    return sw_process_run(arena, &command, &llc, &(SwError){0}) &&
           llc.end == SW_PROCESS_OUT_OF_TIME;
}

/* ---- Judging ---- */

/* The most unusual thing in the function. Faults that lose a value in one pass mostly differ in
 * this, so it keeps one from hiding another. */
static const char *setting_of(const SwLlvmFunction *fn) {
    const SwLlvmCode *code = &fn->stages.at[0].before;
    uint32_t traits = 0;
    bool unwinds = false;
    for (uint32_t i = 0; i < code->head->inst_count; i++)
        traits |= code->insts[i].traits;
    for (uint32_t i = 0; i < code->head->block_count; i++)
        unwinds |= code->blocks[i].is_landing_pad != 0;
    return traits & SW_PROBE_ASM_GOTO        ? "asm-goto"
           : traits & SW_PROBE_RETURNS_TWICE ? "setjmp"
           : unwinds                         ? "landing-pad"
           : traits & SW_PROBE_ASM           ? "asm"
                                             : "";
}

static bool try_function(SwArena *arena, const SwLlvmRun *run, const SwLlvmFunction *fn,
                         const char *module, Finding *finding) {
    SwLlvmVerdict verdict;
    SwError error;
    if (fn->failure)
        return declined(module, fn->failure, finding);
    count_features(arena, run, fn);
    if (sw_judge_llvm(arena, run, fn->name, &verdict, &error))
        return true;
    sw_error_within(&error, "function %.120s", fn->name);
    if (error.status == SW_FINDING) {
        snprintf(finding->pass, sizeof finding->pass, "%s", verdict.pass);
        bool is_broad = !g_strcmp0(error.rule, "value") || !g_strcmp0(error.rule, "marks");
        snprintf(finding->setting, sizeof finding->setting, "%s", is_broad ? setting_of(fn) : "");
        snprintf(finding->function, sizeof finding->function, "%s", fn->name);
    }
    return finding_from_error(finding, "checker", &error);
}

bool try_module(SwArena *arena, SwLlvmServer *server, const char *module, const char *function,
                Finding *finding) {
    SwLlvmRun run;
    SwError error;
    *finding = (Finding){0};
    finding_blame(finding, server->allocator->name);
    if (!sw_llvm_serve(arena, server, module, &run, &error))
        return !g_strcmp0(error.rule, "crash") ? ask_llc(arena, server, module, finding)
                                               : finding_from_error(finding, "process", &error);
    bool well = true;
    for (uint32_t i = 0; i < run.dump->functions.count; i++) {
        const SwLlvmFunction *fn = &run.dump->functions.at[i];
        if (!function || !strcmp(function, fn->name))
            well &= try_function(arena, &run, fn, module, finding);
        if (!well && strcmp(finding->kind, KIND_REFUSED) != 0)
            break;
    }
    return well;
}
