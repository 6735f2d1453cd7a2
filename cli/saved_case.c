#include "cli/saved_case.h"

#include "core/support/text.h"
#include "fuzz/edit/draft.h"
#include "fuzz/plugin/machine.h"
#include "fuzz/plugin/plugin.h"

#include <glib.h>
#include <string.h>

#define FOLDER "spillway-findings"

/* Whatever else the function mentions becomes external. */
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

/* With --function, a main is not run without the functions that it calls. */
static char *replay_command(SwArena *arena, const SwAllocator *allocator, const SwFunction *fn,
                            const char *path) {
    const char *target = machine_path(fn->program->target);
    return sw_format(arena, "spillway check %s --allocator %s%s%s%s", path,
                     shell_word(arena, allocator->name), target ? " --target " : "",
                     target ? shell_word(arena, target) : "",
                     strcmp(fn->name, "main") ? "" : " --function main");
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

void save_case(SwArena *arena, const SwAllocator *allocator, const SwFunction *fn,
               SwError *finding) {
    const char *program = case_text(arena, fn);
    g_autofree char *hash = g_compute_checksum_for_string(
        G_CHECKSUM_SHA1, sw_format(arena, "%s%s", allocator->name, program), -1);
    const char *path = sw_format(arena, FOLDER "/%s-%.8s.sir", finding->rule, hash);
    SwText text = sw_text_new(arena);
    add_comment(&text, finding->rule, finding->message);
    add_comment(&text, "replay", replay_command(arena, allocator, fn, path));
    sw_text_put(&text, program);
    SwError failure;
    g_mkdir_with_parents(FOLDER, 0777);
    append_note(finding, cli_write(path, text.chars, text.length, &failure)
                             ? sw_format(arena, " (saved as %s)", path)
                             : sw_format(arena, " (not saved: %s)", failure.message));
}
