/* check --native: what it accepts, and that each kind of disagreement is found and named. */
#include "oracles/native/trial.h"
#include "tests/native/runs.h"

#include <glib.h>
#include <glob.h>

#define CHECK(...) SPILLWAY("check", "--native", "--allocator", "split", __VA_ARGS__)

static void assert_says(const char *name, const char *text, int status, const char *words) {
    Outcome outcome = CHECK(test_file(name, text));
    assert_status(outcome, status);
    assert_contains(status ? outcome.err : outcome.out, words);
}

/* `make bench B=native_matrix` runs the whole corpus in every way. */
Test(native_check, corpus_programs_with_every_allocator) {
    const char *const cases[][2] = {{"corpus/programs/stb_sprintf.c", "4"},
                                    {"corpus/programs/graph_search.c", "8"},
                                    {"corpus/programs/fft.c", "all"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        Outcome outcome =
            SPILLWAY_FAST("check", "--native", "--json", "--regs", cases[i][1], cases[i][0]);
        assert_status(outcome, 0);
        json_t *file = json_array_get(json_object_get(test_json(outcome), "files"), 0);
        for (const SwAllocator *const *each = sw_allocators; *each; each++) {
            const char *run = "";
            json_unpack(file, "{s{s{s{ss}}}}", "allocators", (*each)->name, "native", "run", &run);
            cr_assert_str_eq(run, "same as the interpreter and GCC");
        }
    }
}

Test(native_check, regressions) {
    glob_t found;
    cr_assert_eq(glob("corpus/regressions/native/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Outcome outcome =
            SPILLWAY_FAST("check", "--native-timeout=1", "--allocator=split", found.gl_pathv[i]);
        assert_status(outcome, 0);
        const char *expected =
            strstr(test_read(found.gl_pathv[i]), "native: ") + strlen("native: ");
        assert_contains(outcome.out, sw_copy_text(test_arena(), expected, strcspn(expected, "\n")));
    }
    globfree(&found);
}

Test(native_check, both_compilers_get_the_flags_and_the_program_gets_its_name) {
    const char *path =
        test_file("an odd; name.c", "int puts(const char *);\n"
                                    "int main(int n, char **v) { puts(*v); return N; }");
    Outcome outcome = CHECK("-DN=7", path);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "same, exit 7  same as the interpreter and GCC");
}

Test(native_check, gcc_s_build_differs) {
    assert_says("a.c",
                "int puts(const char *);\nint main(void) { puts(\"one\");\n#ifdef __clang__\n"
                "puts(\"ours\");\n#else\nputs(\"theirs\");\n#endif\n}",
                1,
                "differs from GCC's, but agrees with the interpreter's: line 2 of the output has "
                "\"ours\\n\", not \"theirs\\n\"");
}

Test(native_check, a_new_file_stays_out_of_our_folder) {
    assert_says("a.c", "#include <stdio.h>\nint main(void) { return !fopen(\"new\", \"wx\"); }", 0,
                "same as the interpreter and GCC");
    cr_assert_not(g_file_test("new", G_FILE_TEST_EXISTS));
}

/* The interpreter sees none of the host's files. */
Test(native_check, the_interpreter_differs) {
    assert_says("a.c", "#include <stdio.h>\nint main(void) { return !fopen(\".\", \"r\"); }", 1,
                "differs from the interpreter's, but agrees with GCC's: it exits with 0, and the "
                "other exits with 1");
}

Test(native_check, one_reference_is_enough) {
    assert_says("a.c", "#include <unistd.h>\nint main(void) { return getppid() < 0; }", 0,
                "same as GCC; the interpreter cannot run it");
    assert_says("b.c", "int main(void) { _BitInt(9) x = 0; return x; }", 0,
                "same as the interpreter; GCC cannot build it");
    assert_says("c.c", "int missing(void);\nint main(void) { return missing(); }", 2,
                "undefined reference to `missing'");
}

Test(native_check, an_abort_is_compared_and_a_fault_is_not) {
    assert_says("a.c", "#include <assert.h>\nint main(int n, char **v) { assert(n == 9); }", 0,
                "same as the interpreter and GCC");
    assert_says("b.sir", "sir 1\nfunction @main {\n  trap\n}", 0,
                "inconclusive: it traps in the interpreter, and dies of SIGTRAP in QEMU");
}

Test(native_check, a_missing_tool_is_named) {
    Outcome outcome = RUN("env", "PATH=/nowhere", "build/spillway", "check", "--native",
                          "tests/data/native/pseudo.sir");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "the Debian package gcc-alpha-linux-gnu");
}

/* Judges the code of `actual` as though it were an allocation of `source`. */
static SwError judge_impostor(const char *source, const char *actual, double seconds) {
    const char *name = "program";
    const SwProgram *program = test_parse(source);
    SwRunOptions options = {.argc = 1, .argv = &name};
    SwRun interpreted = sw_run(test_arena(), program, &options);
    SwNativeTrial trial = {test_arena(), program, &options, &interpreted, .seconds = seconds};
    SwNativeResult result;
    SwError error = {0};
    cr_assert(sw_native_begin(&trial, &error));
    const char *folder = trial.folder;
    cr_assert_not(sw_native_judge(test_arena(), &trial, allocated_program(test_parse(actual)),
                                  &result, &error));
    sw_native_end(&trial);
    cr_assert_not(g_file_test(folder, G_FILE_TEST_EXISTS));
    return error;
}

static const char PRINTS_AN_ADDRESS[] =
    "sir 1\ndata @format size 16 align 1 {\n  bytes \"%d\\0a%p\\0a\"\n}\nfunction @main {\n"
    "  %n = const 5\n  %format = addr @format\n  call @printf(%format, %n, %format)\n"
    "  %zero = const 0\n  ret %zero\n}";

Test(native_check, an_address_excuses_no_earlier_line_and_no_crash) {
    SwError error = judge_impostor(PRINTS_AN_ADDRESS,
                                   test_replace(PRINTS_AN_ADDRESS, "const 5", "const 6"), 60);
    cr_assert_str_eq(error.rule, "native-interpreter");
    assert_contains(error.message, "line 1 of the output has \"6\\n\", not \"5\\n\"");
    error = judge_impostor(
        PRINTS_AN_ADDRESS,
        test_replace(PRINTS_AN_ADDRESS, "ret %zero", "call @fflush(%zero)\ntrap"), 60);
    assert_contains(error.message, "it dies of SIGTRAP, and the other exits with 0");
}

Test(native_check, a_hang_is_a_finding_unless_the_limit_is_tight) {
    const char *endless = "sir 1\nfunction @main {\n  br again\nagain:\n  br again\n}";
    SwError error = judge_impostor(PRINTS_AN_ADDRESS, endless, 1.01);
    cr_assert_eq(error.status, SW_FINDING);
    assert_contains(error.message, "it runs out of time");
    error = judge_impostor(PRINTS_AN_ADDRESS, endless, 0.05);
    cr_assert_eq(error.status, SW_BAD_INPUT);
    assert_contains(error.message, "the limits are 0.05 s");
}
