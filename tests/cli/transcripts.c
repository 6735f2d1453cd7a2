/* The manual's `console` blocks are real. Each "$ " line is run, and must print the lines below it
 * in their order, give or take spaces. "..." stands for any text, and "# exits 1" for a finding. */
#include "core/support/text.h"
#include "tests/support/support.h"

#include <glib.h>

static char *squeezed(const char *line) {
    SwText text = sw_text_new(test_arena());
    sw_text_printf(&text, "%s", "");
    for (const char *c = line + strspn(line, " "); *c; c++)
        if (c[0] != ' ' || (c[1] != ' ' && c[1] != '\0'))
            sw_text_printf(&text, "%c", *c);
    return text.chars;
}

/* Takes lines from `output` up to one that is as `shown`. */
static bool find_line(char **output, const char *shown) {
    g_auto(GStrv) parts = g_strsplit(squeezed(shown), "...", -1);
    g_autofree char *pattern = g_strjoinv("*", parts);
    for (const char *line; (line = strsep(output, "\n"));)
        if (g_pattern_match_simple(pattern, squeezed(line)))
            return true;
    return false;
}

static char *run_command(const char *command) {
    Outcome outcome = RUN("sh", "-c", sw_format(test_arena(), "exec 2>&1; %s", command));
    cr_assert_eq(outcome.status, strstr(command, "# exits 1") ? 1 : 0, "%s ends with %d:\n%s",
                 command, outcome.status, outcome.out);
    return outcome.out;
}

static void follow_block(char *block) {
    const char *command = NULL, *whole = NULL;
    char *rest = NULL;
    for (const char *line; (line = strsep(&block, "\n"));) {
        if (g_str_has_prefix(line, "$ ")) {
            command = line + 2;
            whole = run_command(command);
            rest = sw_format(test_arena(), "%s", whole);
        } else if (line[0] && strcmp(line, "...") != 0) {
            cr_assert(find_line(&rest, line), "%s does not print\n%s\nbut\n%s", command, line,
                      whole);
        }
    }
}

static void follow(const char *name) {
    static const char *const links[] = {"build", "corpus", "docs", "tests"};
    const char *page = test_file("page.md", test_read(name));
    test_enter_own_folder(links, SW_COUNT(links));
    g_setenv("PATH", sw_format(test_arena(), "%s:%s", test_path("build"), g_getenv("PATH")), TRUE);
    int blocks = 0;
    for (char *block; (block = fenced_block(page, "console", blocks)); blocks++)
        follow_block(block);
    cr_assert_gt(blocks, 0, "%s has no transcript", name);
}

Test(transcripts, a_line_must_be_printed_and_in_its_place) {
    char *output = (char[]){"one  1\ntwo 2 \nthree 3\n"};
    cr_assert(find_line(&output, "  two ...2"));
    cr_assert_not(find_line(&output, "one 1"));
    output = (char[]){"one 12\n"};
    cr_assert_not(find_line(&output, "one 1"));
}

Test(transcripts, the_three_questions) { follow("README.md"); }

Test(transcripts, an_llvm_maintainer) { follow("docs/llvm.md"); }

Test(transcripts, a_build_with_llvm) { follow("docs/building.md"); }

Test(transcripts, a_gap_and_its_causes) { follow("docs/gap.md"); }

Test(transcripts, a_jits_author) { follow("docs/plugins.md"); }

Test(transcripts, compiling_for_the_sw1600) { follow("docs/native.md"); }
