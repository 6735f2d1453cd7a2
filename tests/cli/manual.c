/* The manual agrees with the product. */
#include "core/support/text.h"
#include "fuzz/harness/harness.h"
#include "tests/support/support.h"

#include <glib.h>
#include <glob.h>
#include <unistd.h>

/* The first group of each match, and then NULL. */
static char **matches(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    SW_VEC(char *) list = {0};
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        char *copy = sw_format(test_arena(), "%s", group);
        SW_PUSH(test_arena(), list, copy);
    }
    SW_PUSH(test_arena(), list, NULL);
    return list.at;
}

static bool has_anchor(const char *path, const char *anchor) {
    for (char **heading = matches("^#+ (.*)", test_read(path)); *heading; heading++) {
        SwText made = sw_text_new(test_arena());
        for (const char *c = *heading; *c; c++)
            if (g_ascii_isalnum(*c) || *c == '-' || *c == ' ')
                sw_text_printf(&made, "%c", *c == ' ' ? '-' : g_ascii_tolower(*c));
        if (!strcmp(made.chars, anchor))
            return true;
    }
    return false;
}

static void expect_links_lead_somewhere(const char *page) {
    g_autofree char *folder = g_path_get_dirname(page);
    for (char **link = matches("\\]\\((?!https:)([^)]+)\\)", test_read(page)); *link; link++) {
        int length = (int)strcspn(*link, "#");
        const char *path =
            length ? sw_format(test_arena(), "%s/%.*s", folder, length, *link) : page;
        cr_expect(access(path, R_OK) == 0 &&
                      (!(*link)[length] || has_anchor(path, *link + length + 1)),
                  "%s links to %s", page, *link);
    }
}

Test(manual, every_link_leads_somewhere) {
    glob_t pages;
    cr_assert_eq(glob("{README.md,docs/*.md,proofs/*.md}", GLOB_BRACE, NULL, &pages), 0);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        expect_links_lead_somewhere(pages.gl_pathv[i]);
    globfree(&pages);
}

Test(manual, every_command_has_an_example_and_is_described) {
    char **commands = matches("^  ([a-z]+) ", SPILLWAY("--help").out);
    cr_assert_not_null(*commands);
    for (; *commands; commands++) {
        const char *example = strstr(SPILLWAY(*commands, "--help").out, "\nExample");
        cr_assert_not_null(example, "%s", *commands);
        assert_contains(example, sw_format(test_arena(), "spillway %s", *commands));
        assert_contains(test_read("docs/command.md"), sw_format(test_arena(), "`%s", *commands));
        assert_contains(test_read("docs/spillway.1"), sw_format(test_arena(), "Cm %s", *commands));
    }
}

Test(manual, every_harness_is_offered_and_described) {
    const char *offered = *matches("--harness=NAME([^-]+)", SPILLWAY("fuzz", "--help").out);
    cr_assert_not_null(offered);
    for (const Harness *harness = harnesses; harness->name; harness++) {
        /* This one is chosen with --objective. */
        if (harness->judge == judge_gap)
            continue;
        assert_contains(offered, harness->name);
        assert_contains(test_read("docs/fuzzing.md"),
                        sw_format(test_arena(), "\n| `%s`", harness->name));
    }
}
