/* fuzz --native. */
#include "tests/native/runs.h"

#include <glib.h>
#include <sys/stat.h>

Test(native_fuzz, csmith_and_generated_programs_agree) {
    const char *const sources[][2] = {{"csmith", "4"}, {"gen", "12"}};
    for (size_t i = 0; i < SW_COUNT(sources); i++) {
        Outcome outcome =
            SPILLWAY_FAST("fuzz", "--native", "--source", sources[i][0], "--count", sources[i][1],
                          "--seed=2", "--json", "--dir", test_path("d"));
        assert_status(outcome, 0);
        int executions = 0;
        int agreed = 0;
        cr_assert_eq(json_unpack(test_json(outcome), "{si s{si} s[!]}", "executions", &executions,
                                 "agreed", sources[i][0], &agreed, "findings"),
                     0);
        cr_assert_str_eq(sw_format(test_arena(), "%d", agreed), sources[i][1]);
        cr_assert_eq(executions, agreed);
    }
}

/* Seed 120 loops without effects, and clang compiles that to a trap. */
Test(native_fuzz, a_program_that_never_ends_is_skipped) {
    Outcome outcome = SPILLWAY_FAST("fuzz", "--native", "--source=csmith", "--seed=120",
                                    "--count=1", "--native-timeout=1", "--dir", test_path("d"));
    assert_status(outcome, 0);
    assert_contains(outcome.out, "1 skipped, 0 findings");
}

/* A PATH on which the Alpha compiler turns each addition into a subtraction before it assembles. */
static const char *path_with_a_faulty_assembler(void) {
    g_autofree char *real = g_find_program_in_path("alpha-linux-gnu-gcc");
    const char *script =
        sw_format(test_arena(), "#!/bin/sh\nsed -i s/addq/subq/ program.s\nexec %s \"$@\"\n", real);
    cr_assert_eq(chmod(test_file("alpha-linux-gnu-gcc", script), 0700), 0);
    return sw_format(test_arena(), "PATH=%s:%s", test_path(""), g_getenv("PATH"));
}

Test(native_fuzz, a_mismatch_is_saved_with_a_command_that_replays_it) {
    const char *faulty = path_with_a_faulty_assembler();
    Outcome outcome =
        RUN("env", faulty, "build/spillway-sanitized", "fuzz", "--native", "--json", "--source=gen",
            "--seed=5", "--regs=5,6", "--dir", test_path("it's here"));
    assert_status(outcome, 1);
    const char *kind = NULL;
    const char *path = NULL;
    const char *replay = NULL;
    cr_assert_eq(json_unpack(test_json(outcome), "{s[{ss ss ss}!]}", "findings", "kind", &kind,
                             "path", &path, "replay", &replay),
                 0);
    cr_assert_str_eq(kind, "native-interpreter");
    assert_contains(test_read(path), replay);
    const char *command = sw_format(test_arena(), "build/%s", replay);
    Outcome again = RUN("env", faulty, "sh", "-c", command);
    assert_status(again, 1);
    assert_contains(again.err, "the native run differs from the interpreter's");
    assert_status(RUN("sh", "-c", command), 0);
}

Test(native_fuzz, bad_usage_and_missing_tools_exit_with_2) {
    assert_status(SPILLWAY("fuzz", "--native", "--source", "yarpgen"), 2);
    assert_status(SPILLWAY("fuzz", "--native", "--regs", "3"), 2);
    Outcome outcome = RUN("env", "PATH=/nowhere", "build/spillway", "fuzz", "--native", "--seed=2");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "the Debian package csmith");
}
