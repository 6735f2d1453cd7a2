#include "fuzz/differential/search.h"

#include "core/host/clock.h"
#include "core/host/file.h"
#include "core/llvm/machine.h"
#include "core/support/text.h"
#include "fuzz/campaign/replay.h"
#include "fuzz/gen/generate.h"
#include "fuzz/interrupt.h"
#include "oracles/driver/llvm.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { DEFAULT_SECONDS = 60 };

/* The seed alone decides the case, so that a range of seeds can be run again, or split up. The
 * generator chooses its own registers. */
static NativeCase plan_case(const NativeSearch *search, uint64_t seed) {
    static const uint8_t REGS[] = {0, 4, 8};
    bool both = search->source == SOURCE_COUNT;
    uint64_t turn = both ? seed / SOURCE_COUNT : seed;
    NativeCase each = {.source = both ? (CaseSource)(seed % SOURCE_COUNT) : search->source,
                       .seed = turn,
                       .allocator = search->allocators.at[turn % search->allocators.count],
                       .regs = search->settings->regs,
                       .seconds = search->run_seconds};
    uint8_t regs = REGS[turn / search->allocators.count % SW_COUNT(REGS)];
    if (each.source == SOURCE_CSMITH && !each.regs.count[SW_INT] &&
        !sw_llvm_allocator(each.allocator->name))
        each.regs = (SwRegLimit){{regs, regs}};
    return each;
}

/* `check` passes a program that traps alike before and after, and one whose run is in doubt. */
static bool shows_in_native_check(const Finding *finding) {
    bool differs = g_str_has_prefix(finding->kind, "native-") &&
                   !strcmp(finding->judge, "native") &&
                   strcmp(finding->kind, "native-inconclusive") != 0;
    return differs || shows_in_check(finding);
}

static const char *native_command(const NativeSearch *search, const NativeCase *each,
                                  const Discovery *found) {
    const SwSettings *settings = search->settings;
    SwArena *arena = search->arena;
    bool checks = shows_in_native_check(&found->finding);
    SwText command = sw_text_new(arena);
    sw_text_printf(&command, "spillway %s --native%s%s%s%s --native-timeout %.0f",
                   checks ? "check" : "fuzz",
                   replay_allocators(arena, settings, each->allocator->name),
                   replay_regs(arena, each->regs), replay_cost(arena, settings->weights),
                   replay_hang(arena, settings->hang_seconds), each->seconds);
    if (settings->target)
        sw_text_printf(&command, " --target%s", replay_file(arena, settings->target));
    if (settings->llvm)
        sw_text_printf(&command, " --llvm%s", replay_file(arena, settings->llvm));
    if (!strcmp(each->allocator->name, sw_optimal.name))
        sw_text_printf(&command, " --timeout %g", settings->timeout);
    if (checks && each->source == SOURCE_CSMITH)
        sw_text_put(&command, " " CSMITH_INCLUDE);
    sw_text_printf(&command, "%s%s", checks ? "" : " --replay", replay_file(arena, found->path));
    return command.chars;
}

/* Without room for the case, the finding holds it. */
static bool save_case_text(const NativeSearch *search, const NativeCase *each, Discovery *found,
                           SwError *error) {
    SwArena *arena = search->arena;
    char *text = sw_format(arena, "%s %s\n%s", each->source == SOURCE_CSMITH ? "//" : ";",
                           found->replay, each->text);
    if (make_folder(search->folder, error) && sw_file_write(found->path, text, strlen(text), error))
        return true;
    found->path = found->replay = NULL;
    found->unsaved = (Bytes){(uint8_t *)text, strlen(text)};
    return false;
}

static bool report_finding(NativeSearch *search, const NativeCase *each, const CaseVerdict *verdict,
                           SwError *error) {
    SwArena *arena = search->arena;
    Discovery found = {.finding = verdict->finding,
                       .path = search->replay,
                       .instructions = verdict->instructions,
                       .seconds = search->results.seconds,
                       .executions = search->results.executions};
    if (!search->replay)
        found.path = sw_format(arena, "%s/native-%s-%" PRIu64 ".%s", search->folder,
                               source_names[each->source], each->seed, case_extension(each));
    found.replay = native_command(search, each, &found);
    bool well = search->replay || save_case_text(search, each, &found, error);
    SW_PUSH(arena, search->results.findings, found);
    search->campaign.found(&found);
    return well;
}

static bool record(NativeSearch *search, const NativeCase *each, const CaseVerdict *verdict,
                   SwError *error) {
    /* The signal may have ended a tool of this case. */
    if (caught_interrupt() && verdict->end != CASE_AGREES)
        return true;
    if (verdict->end == CASE_FAILED && search->replay)
        return sw_refuse(error, 0, "%s: %s", search->replay, verdict->finding.message);
    if (verdict->end == CASE_FAILED)
        return sw_refuse(error, 0, "%s, seed %" PRIu64 ": %s", source_names[each->source],
                         each->seed, verdict->finding.message);
    search->skipped += verdict->end == CASE_SKIPPED;
    search->agreed[each->source] += verdict->end == CASE_AGREES;
    search->functions += verdict->end == CASE_AGREES ? verdict->functions : 0;
    search->fallbacks += verdict->end == CASE_AGREES ? verdict->fallbacks : 0;
    search->results.executions += verdict->end != CASE_SKIPPED;
    return verdict->end != CASE_FINDING || report_finding(search, each, verdict, error);
}

/* Makes the case's text, if it has none. */
static bool try_case(NativeSearch *search, NativeCase each, SwError *error) {
    SW_SCRATCH(arena, search->arena);
    const char *folder = sw_folder_new(arena, error);
    bool going = folder && (each.text || case_make(arena, folder, &each, error));
    if (going) {
        CaseVerdict verdict = case_judge(arena, search->settings, folder, &each);
        going = record(search, &each, &verdict, error);
    }
    sw_folder_remove(folder);
    return going;
}

static bool run_search(NativeSearch *search, SwError *error) {
    Results *results = &search->results;
    double start = sw_wall_clock();
    catch_interrupts();
    for (uint64_t tried = 0; !caught_interrupt() && results->seconds < search->campaign.seconds;) {
        bool going = try_case(search, plan_case(search, search->campaign.seed + tried++), error);
        results->seconds = sw_wall_clock() - start;
        if (!going)
            return false;
        if ((search->count && results->executions == search->count) ||
            (results->findings.count && !search->campaign.keep_going))
            break;
        search->progress(search, tried);
    }
    return true;
}

static bool run_replay(NativeSearch *search, SwError *error) {
    size_t length = 0;
    g_autofree char *lower = g_ascii_strdown(search->replay, -1);
    NativeCase each = {.source = g_str_has_suffix(lower, ".c") ? SOURCE_CSMITH : SOURCE_GEN,
                       .regs = search->settings->regs,
                       .seconds = search->run_seconds,
                       .text = sw_file_read(search->arena, search->replay, &length, error)};
    if (!each.text) {
        sw_error_within(error, "%s", search->replay);
        return false;
    }
    double start = sw_wall_clock();
    bool going = true;
    for (uint32_t i = 0; going && i < search->allocators.count; i++) {
        each.allocator = search->allocators.at[i];
        going = try_case(search, each, error);
    }
    search->results.seconds = sw_wall_clock() - start;
    return going &&
           (!search->skipped || sw_refuse(error, 0, "%s does not run to its end", search->replay));
}

/* The probe is built here, before a case's time starts. */
static bool choose_for_llvm(SwArena *arena, const char *triple, NativeSearch *search,
                            SwError *error) {
    SwLlvmDriver driver;
    if (!triple || !sw_llvm_target(triple))
        return sw_refuse(error, 0, "--native runs only sw1600, x86_64, aarch64 and riscv64");
    if (search->source == SOURCE_GEN)
        return sw_refuse(error, 0, "on LLVM's machines, the only source is csmith");
    search->source = SOURCE_CSMITH;
    if (!sw_choose_allocators(arena, search->settings, &search->allocators, error))
        return false;
    for (uint32_t i = 0; i < search->allocators.count; i++) {
        const char *name = search->allocators.at[i]->name;
        if (sw_llvm_allocator(name) == sw_llvm_allocators || sw_is_mir_path(name))
            return sw_refuse(error, 0, "%s cannot be compared with greedy's build", name);
    }
    return sw_llvm_driver(arena, triple, search->settings, &driver, error);
}

static bool choose_subject(SwArena *arena, NativeSearch *search, SwError *error) {
    SwSettings *settings = search->settings;
    if (settings->target && g_ascii_strcasecmp(settings->target, sw_sw1600.name))
        return choose_for_llvm(arena, sw_llvm_triple(arena, settings->target), search, error);
    return generator_check_regs(&sw_sw1600, &settings->regs, error) &&
           sw_choose_runnable_allocators(arena, settings, &search->allocators, error);
}

bool search_natively(SwArena *arena, SwSettings *settings, NativeSearch *search, SwError *error) {
    const char *dir = search->campaign.dir;
    search->arena = arena;
    search->settings = settings;
    search->folder = dir ? sw_format(arena, "%s/findings", dir) : "spillway-findings";
    if (search->campaign.seconds < 0)
        search->campaign.seconds = search->count ? INFINITY : DEFAULT_SECONDS;
    if (!search->campaign.seed && !search->replay)
        search->campaign.seed = (uint32_t)g_random_int_range(1, INT32_MAX);
    return choose_subject(arena, search, error) && (!dir || make_folder(search->folder, error)) &&
           (search->replay || check_room(search->folder, error)) &&
           (search->replay ? run_replay : run_search)(search, error);
}
