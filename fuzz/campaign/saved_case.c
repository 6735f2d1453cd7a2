/* The function on which a plug-in failed, as a file. */
#include "core/host/file.h"
#include "core/plugin/plugin.h"
#include "core/support/text.h"
#include "core/target/target.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/replay.h"
#include "fuzz/edit/draft.h"

#include <glib.h>
#include <string.h>

#define FOLDER "spillway-findings"

/* Whatever else the function refers to becomes external. */
static char *case_text(SwArena *arena, const SwFunction *fn) {
    SwProgram *whole = sw_program_copy(arena, fn->program);
    bool *keep = SW_NEW(arena, bool, whole->symbol_count);
    for (uint32_t i = 0; i < whole->symbol_count; i++) {
        keep[i] = whole->symbols[i].function && !strcmp(whole->symbols[i].name, fn->name);
        if (keep[i])
            whole->symbols[i].function = (SwFunction *)fn;
    }
    return sw_print(arena, program_subset(arena, whole, keep));
}

/* Counts from a run can be had again only by running the whole program. */
static bool is_profiled(SwArena *arena, const SwProblem *problem) {
    const SwFunction *fn = problem->function;
    SwFrequencies estimate = sw_estimate_frequencies(arena, fn);
    return estimate.unit != problem->frequencies.unit ||
           memcmp(estimate.blocks, problem->frequencies.blocks,
                  fn->block_count * sizeof *estimate.blocks) != 0;
}

/* With --function, a main is not run without the functions that it calls. */
static const char *check_options(SwArena *arena, const SwAllocator *allocator,
                                 const SwProblem *problem, bool profiled) {
    const SwFunction *fn = problem->function;
    const char *chosen = profiled || !strcmp(fn->name, "main") ? fn->name : NULL;
    return sw_format(arena, "%s%s%s%s%s%s", replay_option(arena, "--allocator", allocator->name),
                     replay_option(arena, "--target", sw_target_path(fn->program->target)),
                     replay_hang(arena, sw_plugin_hang_seconds(allocator)),
                     replay_cost(arena, sw_prices(problem)), profiled ? " --profile" : "",
                     replay_option(arena, "--function", chosen));
}

static void add_comment(SwText *text, const char *label, const char *comment) {
    g_autofree char *line = g_strdelimit(g_strdup(comment), "\r\n", ' ');
    sw_text_printf(text, "; %s: %s\n", label, line);
}

/* The note is kept whole, at the cost of the message's end. */
static void append_note(SwError *finding, const char *note) {
    size_t length = SW_MIN(strlen(note), sizeof finding->message / 2);
    size_t kept = SW_MIN(strlen(finding->message), sizeof finding->message - length - 1);
    g_strlcpy(finding->message + kept, note, length + 1);
}

void save_case(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
               SwError *finding) {
    const SwFunction *fn = problem->function;
    bool profiled = is_profiled(arena, problem);
    const char *program = profiled ? sw_print(arena, fn->program) : case_text(arena, fn);
    const char *options = check_options(arena, allocator, problem, profiled);
    g_autofree char *hash = g_compute_checksum_for_string(
        G_CHECKSUM_SHA1, sw_format(arena, "%s%s", options, program), -1);
    const char *path = sw_format(arena, FOLDER "/%s-%.8s.sir", finding->rule, hash);
    SwText text = sw_text_new(arena);
    add_comment(&text, finding->rule, finding->message);
    add_comment(&text, "replay", sw_format(arena, "spillway check %s%s", path, options));
    sw_text_put(&text, program);
    SwError failure;
    g_mkdir_with_parents(FOLDER, 0777);
    append_note(finding, sw_file_write(path, text.chars, text.length, &failure)
                             ? sw_format(arena, " (saved as %s)", path)
                             : sw_format(arena, " (not saved: %s)", failure.message));
}
