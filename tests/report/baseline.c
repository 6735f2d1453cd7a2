/* gap --baseline: what is compared with what. */
#include "core/support/text.h"
#include "tests/support/support.h"

#include <glib.h>
#include <stdio.h>

#define CHEAP "sir 1\nfunction @lecture {\nret\n}\n"
#define LECTURE "corpus/examples/lecture.sir"
#define GAP(...) SPILLWAY("gap", "--timeout=0", "--allocator=briggs", "--regs=3", __VA_ARGS__)

/* A file whose function spills, or one whose function of the same name does not. */
static char *source(const char *name, bool spills) {
    g_autofree char *folder = g_path_get_dirname(test_path(name));
    g_mkdir_with_parents(folder, 0700);
    return test_file(name, spills ? test_read(LECTURE) : CHEAP);
}

static char *baseline_of(Outcome outcome) {
    assert_status(outcome, 0);
    return sw_format(test_arena(), "--baseline=%s", test_file("old.json", outcome.out));
}

static void assert_says(Outcome outcome, int status, const char *words) {
    assert_status(outcome, status);
    assert_contains(sw_format(test_arena(), "%s%s", outcome.out, outcome.err), words);
}

Test(baseline, a_rise_is_a_finding) {
    char *baseline = baseline_of(GAP("--json", source("a.sir", false)));
    assert_says(GAP(baseline, source("a.sir", false)), 0, "1 costs compared");
    assert_says(GAP(baseline, source("a.sir", true)), 1,
                "function lecture: briggs: the spill cost rose");
    baseline = baseline_of(GAP("--json", source("a.sir", true)));
    assert_says(GAP(baseline, source("a.sir", false)), 0, "0 rose and 1 fell");
}

Test(baseline, a_damaged_or_later_one_is_refused) {
    Outcome whole = GAP("--json", LECTURE);
    Outcome other = {.out = sw_format(test_arena(), "%.200s", whole.out)};
    assert_says(GAP(baseline_of(other), LECTURE), 2, "not JSON");
    other.out = test_replace(whole.out, "\"version\": 1", "\"version\": 9");
    assert_says(GAP(baseline_of(other), LECTURE), 2, "version 9");
    other.out = "{\"version\": 1, \"functions\": []}";
    assert_says(GAP(baseline_of(other), LECTURE), 2, "none of these functions");
}

Test(baseline, a_namesake_in_a_new_file_is_new) {
    static const char *const others[] = {"a/other.sir", "a/domain.sir", "b/main.sir",
                                         "b/a/main.sir"};
    char *old = source("a/main.sir", false);
    char *baseline = baseline_of(GAP("--json", old));
    for (size_t i = 0; i < SW_COUNT(others); i++)
        assert_says(GAP(baseline, source(others[i], true), old), 0, "1 are new");
    for (size_t i = 0; i < 3; i++)
        assert_says(GAP(baseline, test_path(others[i])), 2, "matches no file");
}

Test(baseline, a_file_is_found_by_another_path) {
    char *baseline = baseline_of(GAP("--json", source("old/src/a.sir", false)));
    assert_says(GAP(baseline, source("copy.sir", false)), 0, "1 costs compared");
    assert_status(GAP(baseline, source("new/src/a.sir", true)), 1);
    assert_status(GAP(baseline, source("old/./src/../src//a.sir", true)), 1);
    cr_assert_eq(rename(test_path("old/src"), test_path("moved")), 0);
    assert_status(GAP(baseline, test_path("moved/a.sir")), 1);
}

Test(baseline, a_report_that_names_no_target_is_compared) {
    const char *report =
        "{\"version\": 1, \"frequencies\": \"estimate\", \"functions\": [{\"file\": "
        "\"lecture.sir\","
        "\"name\": \"lecture\", \"registers\": {\"integer\": 3, \"float\": 3}, \"allocators\":"
        "{\"briggs\": {\"spill_cost\": 0.0, \"total_cost\": 0.0}}}]}";
    assert_status(GAP("--baseline", test_file("old.json", report), LECTURE), 1);
}

Test(baseline, other_settings_are_compared_with_a_warning) {
    char *baseline = baseline_of(GAP("--json", "--regs=4", LECTURE));
    assert_says(GAP(baseline, LECTURE, "--regs=all"), 0,
                "warning: the baseline has other registers");
    assert_says(GAP(baseline, LECTURE), 1, "function lecture: briggs: the spill cost rose");
    char *file = test_file("a.sir", "sir 1\nfunction @main {\n%x = const 0\nret %x:$0\n}\n");
    baseline = baseline_of(GAP("--json", file));
    cr_assert_str_empty(GAP(baseline, file).err);
    assert_says(GAP(baseline, file, "--predict"), 0, "warning: the baseline has other frequencies");
    assert_says(GAP(baseline, file, "--cost=load=9"), 0, "warning: the baseline has other weights");
    assert_says(GAP(baseline, file, "--profile"), 0, "warning: the baseline has other frequencies");
}

Test(baseline, another_target_is_refused) {
    char *file = source("a.sir", false);
    Outcome report = GAP("--json", file);
    report.out = test_replace(report.out, "\"sw1600\"", "\"toy\"");
    assert_says(GAP(baseline_of(report), file), 2, "target \"toy\", not \"sw1600\"");
}

Test(baseline, a_sweep_compares_by_the_names_that_it_was_given) {
    g_setenv("HOME", test_path(""), TRUE);
    char *old = source("a.sir", false);
    char *baseline = baseline_of(GAP("--json", old));
    char *data = test_file("data.c", "int table[] = {1};\n");
    char *logins = test_file("logins", ":");
    for (int spills = 0; spills < 2; spills++)
        assert_status(SPILLWAY_FAST("sweep", source("a.sir", spills), source("b.sir", true), data,
                                    "--sshloginfile", logins, "--", "--timeout=0", "--regs=3",
                                    "--allocator=briggs", baseline),
                      spills);
    assert_says(SPILLWAY_FAST("sweep", data, "--sshloginfile", logins), 2, "defines no function");
}
