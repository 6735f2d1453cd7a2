/* From an input that an engine saved to a reduced finding, by way of the replay program. */
#include "core/plugin/crash.h"
#include "fuzz/campaign/llvm.h"
#include "fuzz/campaign/state.h"
#include "fuzz/llvm/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REDUCE_SECONDS = 20, LLVM_REDUCE_SECONDS = 60, FIELDS = 3, SHA1_DIGITS = 40 };

typedef struct {
    Discovery discovery;
    bool fails;
    Bytes bytes;        /* the case, as it is to be saved */
    bool is_raw;        /* that is the engine's input, not the program made from it */
    const char *report; /* a sanitizer's, or NULL */
    const char *name;   /* that its failure would be saved under */
} Verdict;

static void read_finding(SwArena *arena, char **fields, Verdict *verdict) {
    gsize size = 0;
    g_autofree guchar *finding = g_base64_decode(fields[0], &size);
    memcpy(&verdict->discovery.finding, finding, SW_MIN(size, sizeof(Finding)));
    verdict->discovery.instructions = (uint32_t)strtoul(fields[1], NULL, 10);
    g_autofree guchar *bytes = g_base64_decode(fields[2], &size);
    verdict->bytes = (Bytes){(uint8_t *)sw_copy_text(arena, (char *)bytes, size), size};
}

/* With `stop`, that flag ends the reducing early. */
static bool run_triage(Campaign *campaign, const char *path, double reduce_seconds,
                       const volatile sig_atomic_t *stop, Verdict *verdict) {
    g_autofree char *hang = g_strdup_printf("%g", campaign->options->hang_seconds);
    g_autofree char *reduce = g_strdup_printf("%g", reduce_seconds);
    const char *argv[] = {campaign->replay, "triage", campaign->options->harness->name, path, hang,
                          reduce,           NULL};
    SwProcess triage;
    set_variable(campaign, "ASAN_OPTIONS", QUIET_SANITIZERS);
    if (!run_process(campaign, (SwCommand){argv, .stop = stop}, &triage))
        return false;
    if (triage.end == SW_PROCESS_EXITED && triage.code == 2)
        return sw_refuse(campaign->error, 0, "%s", complaint_of(&triage));
    g_auto(GStrv) fields = g_strsplit(triage.output.bytes, "\n", FIELDS);
    verdict->fails = !sw_process_succeeded(&triage);
    verdict->is_raw = g_strv_length(fields) != FIELDS;
    if (!verdict->is_raw)
        read_finding(campaign->arena, fields, verdict);
    else if (verdict->fails)
        finding_set(&verdict->discovery.finding, "process", "crash", "it crashed");
    return !verdict->is_raw || read_file(campaign, path, &verdict->bytes);
}

/* Runs the case with no child between, for the sanitizers' report. Only that shows a leak. */
static bool run_openly(Campaign *campaign, const char *path, Verdict *verdict) {
    const char *argv[] = {campaign->replay, "run", campaign->options->harness->name, path, NULL};
    SwProcess run;
    set_variable(campaign, "ASAN_OPTIONS", "handle_abort=1:handle_sigill=1:" CRASH_REPORT_OPTIONS);
    if (!run_process(campaign, (SwCommand){.argv = argv}, &run))
        return false;
    verdict->report = run.errors.bytes;
    if (!sw_process_succeeded(&run) && !verdict->fails)
        verdict->fails =
            !finding_set(&verdict->discovery.finding, "process", "crash", "it crashed");
    return true;
}

/* The first look at an input. */
static bool identify(Campaign *campaign, const char *path, bool has_failed, Verdict *verdict) {
    Finding *finding = &verdict->discovery.finding;
    Crash crash = {.place = ""};
    if (!run_triage(campaign, path, 0, NULL, verdict))
        return false;
    if (!verdict->fails ||
        (!strcmp(finding->kind, "crash") && strcmp(finding->judge, JUDGE_LLC) != 0)) {
        if (!run_openly(campaign, path, verdict))
            return false;
        if (sw_crash_read_report(campaign->arena, verdict->report, &crash))
            finding_set(finding, "sanitizer", "crash", "%s", crash.message);
    }
    if (!verdict->fails && has_failed)
        verdict->fails = !finding_set(finding, "process", "unrepeatable",
                                      "it failed under the engine, and passes alone");
    verdict->name = sw_format(campaign->arena, "%s%s%s", finding_signature(finding).text,
                              *crash.place ? "-" : "", crash.place);
    return true;
}

static void announce(Campaign *campaign, const Discovery *discovery) {
    SW_PUSH(campaign->arena, campaign->results->findings, *discovery);
    if (campaign->options->found)
        campaign->options->found(discovery);
}

static void add_comment(GString *text, const char *label, const char *comment) {
    g_autofree char *line = g_strdelimit(g_utf8_make_valid(comment, -1), "\r\n", ' ');
    g_string_append_printf(text, "; %s: %s\n", label, line);
}

const char *findings_prefix(const Campaign *campaign) {
    const SwLlvmDriver *llvm = campaign->options->llvm;
    return llvm ? sw_format(campaign->arena, "llvm%u-%.*s-", llvm->llvm.major,
                            (int)strcspn(llvm->triple, "-"), llvm->triple)
                : sw_format(campaign->arena, "%s-", campaign->options->harness->name);
}

/* A program carries its description as comments. Other cases must stay exactly as they are, so
 * theirs goes in a file beside them, as does a sanitizer's report. */
static bool save(Campaign *campaign, Verdict *verdict) {
    const Harness *harness = campaign->options->harness;
    const char *fault = campaign->options->fault;
    Discovery *discovery = &verdict->discovery;
    bool takes_programs = harness->input == INPUT_PROGRAM || harness->input == INPUT_LLVM;
    bool is_program = takes_programs && !verdict->is_raw;
    const char *extension = takes_programs && !is_program ? "bin" : harness->extension;
    const char *stem =
        sw_format(campaign->arena, "%s/%s%s%s%s", campaign->findings, findings_prefix(campaign),
                  fault ? fault : "", fault ? "-" : "", verdict->name);
    discovery->path = sw_format(campaign->arena, "%s.%s", stem, extension);
    discovery->replay = replay_command(campaign, discovery, !is_program);
    const SwLlvmDriver *llvm = is_program ? campaign->options->llvm : NULL;
    g_autoptr(GString) notes = g_string_new(
        llvm ? module_heading(campaign->arena, llvm, discovery->finding.allocator, discovery->path)
             : "");
    add_comment(notes, discovery->finding.kind, discovery->finding.message);
    add_comment(notes, "replay", discovery->replay);
    g_autoptr(GString) contents = g_string_new(is_program ? notes->str : "");
    g_string_append_len(contents, (char *)verdict->bytes.at, (gssize)verdict->bytes.size);
    g_string_append(notes, verdict->report ? verdict->report : "");
    if (!make_folder(campaign->findings, campaign->error) ||
        !write_file(campaign, discovery->path, contents->str, contents->len)) {
        discovery->path = discovery->replay = NULL;
        discovery->unsaved = verdict->bytes;
        return false;
    }
    return (is_program && !verdict->report) ||
           write_file(campaign, sw_format(campaign->arena, "%s.txt", stem), notes->str, notes->len);
}

/* If the reducer itself fails, the case stays as it was. A crash keeps its first description. */
static bool reduce(Campaign *campaign, const char *path, Verdict *verdict) {
    Verdict reduced = {0};
    if (verdict->is_raw)
        return true;
    if (!run_triage(campaign, path, campaign->options->llvm ? LLVM_REDUCE_SECONDS : REDUCE_SECONDS,
                    NULL, &reduced))
        return false;
    if (reduced.is_raw)
        return true;
    verdict->bytes = reduced.bytes;
    verdict->discovery.instructions = reduced.discovery.instructions;
    if (!verdict->report)
        verdict->discovery.finding = reduced.discovery.finding;
    return true;
}

/* Whether it was not known before. */
static bool learn(Campaign *campaign, const char *name) {
    g_autofree char *entry = g_strconcat(",", name, ",", NULL);
    bool is_new = !strstr(campaign->known.chars, entry);
    if (is_new)
        sw_text_put(&campaign->known, entry);
    return is_new;
}

/* What a failure of LLVM's stands next to may go when it is reduced, and show it to be an old one.
 */
static bool is_still_new(Campaign *campaign, Verdict *verdict) {
    Signature signature = finding_signature(&verdict->discovery.finding);
    if (!campaign->options->llvm || verdict->report || !strcmp(signature.text, verdict->name))
        return true;
    verdict->name = sw_format(campaign->arena, "%s", signature.text);
    return learn(campaign, verdict->name);
}

bool examine(Campaign *campaign, const char *path, bool has_failed) {
    Verdict verdict = {.discovery = {.seconds = elapsed(campaign),
                                     .cpu_seconds = sw_children_cpu_seconds() - campaign->cpu_start,
                                     .executions = read_counter(campaign->counter)}};
    if (!identify(campaign, path, has_failed, &verdict))
        return false;
    if (!verdict.fails || !learn(campaign, verdict.name))
        return true;
    bool well = reduce(campaign, path, &verdict);
    if (!is_still_new(campaign, &verdict))
        return well;
    well &= save(campaign, &verdict);
    verdict.discovery.report = well ? NULL : verdict.report;
    announce(campaign, &verdict.discovery);
    return well;
}

bool campaign_replay(SwArena *arena, const CampaignOptions *options, const char *const *paths,
                     Results *results, SwError *error) {
    g_auto(Campaign) campaign = campaign_new(arena, options, results, error);
    bool well = campaign_begin(&campaign);
    for (uint32_t i = 0; well && i < options->seeds.count; i++, results->executions++) {
        const char *input = path_in(&campaign, campaign.work, "input");
        Verdict verdict = {.discovery.path = paths[i]};
        well = write_file(&campaign, input, options->seeds.at[i].at, options->seeds.at[i].size) &&
               identify(&campaign, input, false, &verdict);
        if (well && verdict.fails) {
            verdict.discovery.report = verdict.report;
            verdict.discovery.replay = replay_command(&campaign, &verdict.discovery, true);
            announce(&campaign, &verdict.discovery);
        }
    }
    results->seconds = elapsed(&campaign);
    return well;
}

bool reduce_input(Campaign *campaign, Bytes *input, double seconds, Finding *finding) {
    const char *path = path_in(campaign, campaign->work, "input");
    Verdict verdict = {0};
    if (!write_file(campaign, path, input->at, input->size) ||
        !run_triage(campaign, path, seconds, campaign->options->stop, &verdict))
        return false;
    if (verdict.is_raw && *campaign->options->stop)
        return sw_refuse(campaign->error, 0, "interrupted before any failure was seen");
    *input = verdict.fails ? verdict.bytes : (Bytes){0};
    *finding = verdict.discovery.finding;
    return true;
}

/* Whether the file is there, and has the SHA-1 `hash` if that is one. */
static bool is_whole(const char *path, const char *hash) {
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL))
        return false;
    g_autofree char *found = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (guchar *)bytes, size);
    return strlen(hash) != SHA1_DIGITS || !strcmp(found, hash);
}

/* The name of a failing input ends with its SHA-1, which is its name in the corpus. The copy there
 * goes only if the inbox has it whole. */
static bool take_from_corpus(Campaign *campaign, const char *path) {
    const char *name = strrchr(path, '/') + 1;
    const char *hash = strrchr(name, '-') ? strrchr(name, '-') + 1 : name;
    g_autofree char *twin = g_build_filename(campaign->corpus, hash, NULL);
    if (is_whole(path, hash)) {
        remove(twin);
        return true;
    }
    if (is_whole(twin, hash) && rename(twin, path) == 0)
        return true;
    const char *aside = path_in(campaign, campaign->work, name);
    rename(path, aside);
    return sw_refuse(campaign->error, 0,
                     "the engine met a failure, and saved only part of its input, as %s; is there "
                     "room?",
                     aside);
}

bool empty_inbox(Campaign *campaign, uint32_t *count) {
    g_autoptr(GPtrArray) paths = list_folder(campaign->inbox);
    *count = paths->len;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!take_from_corpus(campaign, path))
            return false;
        if (has_enough(campaign))
            continue;
        if (!examine(campaign, path, g_str_has_prefix(strrchr(path, '/') + 1, "crash-")))
            return false;
        remove(path);
    }
    return true;
}
