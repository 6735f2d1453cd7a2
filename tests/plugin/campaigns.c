/* Plug-ins and target files under both engines. */
#include "tests/plugin/plugins.h"

#include <stdlib.h>

TestSuite(plugin_campaign, .init = enter_own_folder);

static void assert_found(const char *engine, const char *allocator, const char *kind) {
    json_t *finding =
        first_finding(SPILLWAY_FAST("fuzz", "--json", "--seed=1", "--time=300", "--hang=300",
                                    "--engine", engine, "--allocator", allocator, "--target", TOY));
    cr_assert_str_eq(json_text_at(finding, "kind"), kind);
    cr_assert_str_eq(json_text_at(finding, "allocator"), allocator);
    const char *path = json_text_at(finding, "path");
    assert_contains(test_read(path), "target toy\n");
    cr_assert_leq(json_integer_value(json_object_get(finding, "instructions")), 8);
    assert_status(replay_saved(path), 1);
}

Test(plugin_campaign, afl_finds_a_library_that_exits) {
    g_setenv("MISBEHAVE", "exit", TRUE);
    assert_found("afl", MISBEHAVE, "crash");
}

Test(plugin_campaign, a_library_cannot_pass_by_rewriting_its_input) {
    g_setenv("MISBEHAVE", "cheat", TRUE);
    assert_found("libfuzzer", MISBEHAVE, "value");
}

Test(plugin_campaign, a_program_with_a_long_command_is_found_and_replayed) {
    assert_found("libfuzzer",
                 "exec:echo '{\"version\": 1, \"registers\": [], \"declined\": null, "
                 "\"edits\": [], \"deleted\": []}'",
                 "malformed");
}

/* The library aborts on a division, which some mutants have even so. */
Test(plugin_campaign, nothing_unsupported_reaches_the_allocator) {
    g_setenv("MISBEHAVE", "unsupported", TRUE);
    Outcome outcome = SPILLWAY_FAST("fuzz", "--seed=1", "--time=1", "--allocator", MISBEHAVE,
                                    "tests/data/plugin/divides.sir");
    assert_status(outcome, 0);
}

static json_t *replay_crash(const char *way, const char *path) {
    g_setenv("MISBEHAVE", way, TRUE);
    return first_finding(SPILLWAY_FAST("fuzz", "--json", "--time=300", "--hang=300", "--no-seeds",
                                       "--allocator", MISBEHAVE, path));
}

Test(plugin_campaign, each_panic_is_its_own_finding_and_survives_reduction) {
    const char *text =
        "sir 1\nfunction @f {\n %a = params\n %b = mull %a, %a\n %c = divl %b, %a\n ret %c\n}\n";
    json_t *product = replay_crash("panic", test_file("product.sir", text));
    json_t *quotient =
        replay_crash("panic", test_file("quotient.sir", test_replace(text, "mull", "addl")));
    assert_contains(json_text_at(product, "path"), "-lib_rs_10.sir");
    assert_contains(json_text_at(quotient, "path"), "-lib_rs_20.sir");
    cr_assert(g_str_has_prefix(json_text_at(product, "message"),
                               "panicked at src/lib.rs:10:5: no register for a product"));
    assert_contains(test_read(json_text_at(product, "path")), "= mull");
}

Test(plugin_campaign, a_rare_shape_is_reached_without_coverage) {
    g_setenv("RARE", "callee", TRUE);
    json_t *finding =
        first_finding(SPILLWAY_FAST("fuzz", "--json", "--seed=1", "--time=300", "--hang=300",
                                    "--allocator=build/plugins/rare.so"));
    cr_assert_str_eq(json_text_at(finding, "kind"), "crash");
    cr_assert_lt(json_integer_value(json_object_get(finding, "executions")), 5000);
    assert_contains(test_read(json_text_at(finding, "path")), "call %");
}

Test(plugin_campaign, a_library_that_is_built_with_sanitizers_runs_under_them) {
    assert_status(RUN("clang-14", "-shared", "-fPIC", "-fsanitize=address", "-Ibuild/..",
                      "-Ibuild/../core", "tests/data/plugin/rare.c", "-o", "own.so"),
                  0);
    g_setenv("RARE", "frame", TRUE);
    Outcome outcome = SPILLWAY_FAST("fuzz", "--json", "--seed=1", "--time=300", "--hang=300",
                                    "--allocator=./own.so");
    cr_assert_str_eq(json_text_at(first_finding(outcome), "kind"), "crash");
}

static long number_after(const char *text, const char *label) {
    assert_contains(text, label);
    return strtol(strchr(strstr(text, label), ':') + 1, NULL, 10);
}

static long libfuzzer_coverage(void) {
    return number_after(RUN("build/fuzz/libfuzzer/allocators", "-runs=0", "inputs").err,
                        "INITED cov");
}

static long afl_coverage(const char *output) {
    assert_status(RUN("env", "ASAN_OPTIONS=abort_on_error=1:symbolize=0", "AFL_NO_UI=1",
                      "AFL_NO_AFFINITY=1", "AFL_SKIP_CPUFREQ=1",
                      "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1", "afl-fuzz", "-E1", "-s1",
                      "-t60000", "-i", "inputs", "-o", output, "--", "build/fuzz/afl/allocators"),
                  0);
    return number_after(test_read(sw_format(test_arena(), "%s/default/fuzzer_stats", output)),
                        "edges_found");
}

/* The two libraries give the same answers, and only one is instrumented. */
Test(plugin_campaign, an_instrumented_library_guides_both_engines) {
    g_mkdir_with_parents("inputs", 0700);
    test_file("inputs/case", test_read("tests/data/plugin/divides.sir"));
    g_setenv("SPILLWAY_ALLOCATORS", LINEAR_SCAN, TRUE);
    long plain[] = {libfuzzer_coverage(), afl_coverage("plain")};
    g_setenv("SPILLWAY_ALLOCATORS", MISBEHAVE, TRUE);
    cr_assert_gt(libfuzzer_coverage(), plain[0] + 50);
    cr_assert_gt(afl_coverage("guided"), plain[1] + 50);
}
