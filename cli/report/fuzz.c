#include "cli/report/fuzz.h"

#include "fuzz/edit/draft.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { LOG_SECONDS = 10 };

static double rate(const Results *results) {
    return results->seconds > 0 ? (double)results->executions / results->seconds : 0;
}

/* Called each second. A terminal has one line that changes, and a log a line now and then. */
void show_progress(const Results *results, double limit) {
    bool terminal = isatty(STDERR_FILENO);
    if (!terminal && (uint64_t)results->seconds % LOG_SECONDS != 0)
        return;
    if (results->shards) {
        cli_progress("shards", results->shards_done, results->shards);
        if (!terminal)
            fprintf(stderr, "%.0f s: %u of %u shards done\n", results->seconds,
                    results->shards_done, results->shards);
        return;
    }
    if (terminal && results->seconds < limit && isfinite(limit))
        cli_progress("s:", (size_t)results->seconds, (size_t)ceil(limit));
    else
        fprintf(stderr, "%s%.0f s:", terminal ? "\r\033[K" : "", results->seconds);
    fprintf(stderr, " %" PRIu64 " cases, %u kept, %u found%s", results->executions, results->corpus,
            results->findings.count, terminal ? "" : "\n");
}

static bool is_text(Bytes bytes) {
    return g_utf8_validate_len((const char *)bytes.at, bytes.size, NULL);
}

static void show_unsaved(Bytes bytes) {
    g_autofree char *encoded = is_text(bytes) ? NULL : g_base64_encode(bytes.at, bytes.size);
    if (encoded)
        fprintf(stderr, "The case, in base64:\n%s\n", encoded);
    else
        fprintf(stderr, "The case:\n%.*s\n", (int)bytes.size, (const char *)bytes.at);
}

void show_discovery(const Discovery *discovery) {
    const Finding *finding = &discovery->finding;
    cli_progress("", 0, 0);
    fprintf(stderr, "%sspillway: %s: %s%s%s: %s\n", discovery->report ? discovery->report : "",
            discovery->path ? discovery->path : "not saved", finding->allocator,
            finding->allocator[0] ? ": " : "", finding->kind, finding->message);
    if (!discovery->path)
        show_unsaved(discovery->unsaved);
}

void show_if_unsaved(const Discovery *discovery) {
    if (!discovery->path)
        show_discovery(discovery);
}

const char *how_to_replay(const Discovery *discovery) {
    return discovery->replay ? discovery->replay : "not saved; the case is on standard error";
}

static void print_gaps(const Results *results) {
    g_autoptr(SwArena) arena = cli_arena();
    for (uint32_t i = 0; i < results->gaps.count; i++) {
        const Gap *gap = &results->gaps.at[i];
        printf("\n%s, in %u instructions:\n    %s\n",
               loss_text(arena, gap->defeat.allocator->name, gap->defeat.loss),
               program_instructions(gap->defeat.program), gap->path ? gap->path : "not saved:");
        if (!gap->path)
            fputs(sw_print(arena, gap->defeat.program), stdout);
    }
}

static void print_lack_of_gaps(Harvest harvest) {
    if (!harvest.finished)
        puts("Nothing is known of gaps: the search was stopped before it weighed its programs.");
    else if (!harvest.weighed)
        puts("Nothing is known of gaps: no program that the search kept could be weighed.");
    else if (harvest.undecided)
        printf("No gap was shown, but the solver left open %u of the %u programs weighed.\n",
               harvest.undecided, harvest.weighed);
    else
        printf("No allocator was seen to lose to the optimum. Programs weighed: %u.\n",
               harvest.weighed);
}

void print_results(const CampaignOptions *campaign, const Results *results) {
    printf("%s on %s: %" PRIu64 " cases in %.1f s (%.0f a second), %u findings\n",
           engine_names[campaign->engine], campaign->harness->name, results->executions,
           results->seconds, rate(results), results->findings.count);
    for (uint32_t i = 0; i < results->findings.count; i++) {
        const Discovery *found = &results->findings.at[i];
        printf("\n%s, from the %s", found->finding.kind, found->finding.judge);
        if (found->instructions)
            printf(", in %u instructions", found->instructions);
        printf(":\n    %s\n", how_to_replay(found));
    }
    print_gaps(results);
    if (campaign->hunt.allocators && !results->gaps.count && !results->findings.count)
        print_lack_of_gaps(results->harvest);
    if (!results->coverage_path)
        return;
    printf("\n%u inputs are kept. Lines that the directory's harnesses reach (%s):\n",
           results->corpus, results->coverage_path);
    for (uint32_t i = 0; i < results->coverage.count; i++) {
        const Coverage *part = &results->coverage.at[i];
        if (part->covered)
            printf("    %-20s %5.1f%% of %u\n", part->folder, 100.0 * part->covered / part->lines,
                   part->lines);
    }
}

json_t *finding_json(const Finding *finding) {
    json_t *json =
        json_pack("{ss ss so so}", "kind", finding->kind, "judge", finding->judge, "allocator",
                  finding->allocator[0] ? cli_json_text(finding->allocator) : json_null(),
                  "message", cli_json_text(finding->message));
    if (finding->pass[0])
        json_object_set_new(json, "pass", cli_json_text(finding->pass));
    if (finding->function[0])
        json_object_set_new(json, "function", cli_json_text(finding->function));
    return json;
}

json_t *discovery_json(const Discovery *found) {
    json_t *json = finding_json(&found->finding);
    json_object_update_new(
        json, json_pack("{so so si sf sf sI}", "path", cli_json_text(found->path), "replay",
                        cli_json_text(found->replay), "instructions", found->instructions,
                        "seconds", found->seconds, "cpu_seconds", found->cpu_seconds, "executions",
                        (json_int_t)found->executions));
    if (!found->path) {
        g_autofree char *encoded = g_base64_encode(found->unsaved.at, found->unsaved.size);
        json_object_set_new(json, "base64", json_string(encoded));
    }
    return json;
}

json_t *defeat_json(const Defeat *defeat) {
    Loss loss = defeat->loss;
    return json_pack("{so si sf sf sf so}", "allocator", cli_json_text(defeat->allocator->name),
                     "instructions", defeat->program ? program_instructions(defeat->program) : 0,
                     "spill_cost", loss.cost, "lower", loss.lower, "upper", loss.best, "gap",
                     loss.best > 0 ? json_real(loss_gap(loss)) : json_null());
}

static json_t *gaps_json(const Results *results) {
    json_t *gaps = json_array();
    g_autoptr(SwArena) arena = cli_arena();
    for (uint32_t i = 0; i < results->gaps.count; i++) {
        const Gap *gap = &results->gaps.at[i];
        json_t *json = defeat_json(&gap->defeat);
        json_object_set_new(json, "path", cli_json_text(gap->path));
        if (!gap->path)
            json_object_set_new(json, "sir", cli_json_text(sw_print(arena, gap->defeat.program)));
        json_array_append_new(gaps, json);
    }
    return gaps;
}

static json_t *harvest_json(Harvest harvest) {
    return harvest.finished
               ? json_pack("{si si}", "weighed", harvest.weighed, "undecided", harvest.undecided)
               : json_null();
}

json_t *results_json(const CampaignOptions *campaign, const Results *results) {
    json_t *findings = json_array();
    for (uint32_t i = 0; i < results->findings.count; i++)
        json_array_append_new(findings, discovery_json(&results->findings.at[i]));
    json_t *coverage = results->coverage_path ? json_object() : json_null();
    for (uint32_t i = 0; i < results->coverage.count; i++) {
        const Coverage *part = &results->coverage.at[i];
        json_object_set_new(coverage, part->folder,
                            json_pack("{si si}", "covered", part->covered, "lines", part->lines));
    }
    return json_pack("{ss ss ss? sI sf si so so so so}", "engine", engine_names[campaign->engine],
                     "harness", campaign->harness->name, "fault", campaign->fault, "executions",
                     (json_int_t)results->executions, "seconds", results->seconds, "corpus",
                     results->corpus, "findings", findings, "gaps", gaps_json(results),
                     "gap_programs", harvest_json(results->harvest), "coverage", coverage);
}
