/* spillway cc, as make and configure scripts use it. */
#include "tests/native/runs.h"

#include <glib.h>
#include <unistd.h>

#define CC(...) SPILLWAY("cc", __VA_ARGS__)

static void enter_own_folder(void) { test_enter_own_folder((const char *[]){"build", "tests"}, 2); }

TestSuite(project_cc, .init = enter_own_folder);

static bool exists(const char *path) { return access(path, F_OK) == 0; }

Test(project_cc, an_ordinary_makefile_builds_a_program_and_its_libraries) {
    assert_status(RUN("cp", "-r", "tests/data/project/words/.", "."), 0);
    Outcome made =
        RUN("env", "-u", "MAKEFLAGS", "make", "CC=build/spillway cc --allocator briggs --regs 4");
    assert_status(made, 0);
    cr_assert_str_empty(made.err, "%s", made.err);
    test_file("text", "to be or not to be to\n");
    Outcome run = RUN("qemu-alpha", "-L", "/usr/alpha-linux-gnu", "./words", "text");
    cr_assert_str_eq(run.out, "to: twice 1.0\nbe: twice 1.0\nto: often 1.5\n42 8\n");
    assert_contains(test_read("table.d"), "table.o: table.c words.h\n");
    const char *exported = RUN("alpha-linux-gnu-nm", "-D", "libstyle.so").out;
    assert_contains(exported, " T show\n");
    cr_assert_null(strstr(exported, "separator"));
}

Test(project_cc, each_stage_writes_what_cc_would) {
    test_file("a.c",
              "#if defined __alpha__ && !defined __riscv\nint main(void) { return N; }\n#endif\n");
    assert_contains(CC("-E", "-DN=7", "a.c").out, "int main(void) { return 7; }");
    cr_assert_str_eq(CC("-MM", "a.c").out, "a.o: a.c\n");
    assert_status(CC("-fsyntax-only", "-DN=7", "a.c"), 0);
    cr_assert_not(exists("a.o") || exists("a.out"));
    assert_status(CC("-S", "-D", "N=7", "a.c"), 0);
    assert_status(CC("-c", "a.s"), 0);
    test_file("arguments", "a.o\r\n-static\r\n");
    assert_status(CC("@arguments"), 0);
    assert_status(RUN("qemu-alpha", "./a.out"), 7);
    assert_status(RUN("sh", "-c", "build/spillway cc -DN=8 -x c - -opiped <a.c"), 0);
    assert_status(QEMU("./piped"), 8);
    assert_status(CC("-DN=9", "-MD", "-MT", "made", "-MF", "list", "-c", "a.c", "-o", "/dev/null"),
                  0);
    assert_contains(test_read("list"), "made: a.c");
}

Test(project_cc, the_probes_of_a_configure_script_get_true_answers) {
    assert_contains(CC("--version").out, "spillway cc " SW_VERSION);
    assert_status(CC("-v"), 0);
    cr_assert_str_eq(CC("-dumpmachine").out, "alpha-linux-gnu\n");
    test_file("has.c", "char F(); int main(void) { return F(); }");
    assert_status(CC("-w", "-DF=vprintf", "has.c"), 0);
    Outcome lacking = CC("-DF=no_such_function", "has.c", "-o", "lacking");
    assert_status(lacking, 2);
    assert_contains(lacking.err, "undefined reference to `no_such_function'");
    cr_assert_not(exists("lacking"));
    test_file("unused.c", "void f(void) { int unused; }");
    assert_contains(CC("-Wall", "-Wlogical-op", "-c", "unused.c").err, "warning: unused variable");
    assert_status(CC("-Wall", "-Werror", "-c", "unused.c"), 2);
    assert_status(CC("-fno-such-option", "-c", "unused.c"), 2);
}

Test(project_cc, what_it_cannot_do_is_refused_by_name) {
    test_file("a.c", "int main(void) { return 0; }");
    test_file("b.c", "void f(void) {\n__asm__(\"nop\"); }");
    static const char *const cases[][4] = {
        {"--target", "mips-linux-gnu", "a.c", "and riscv64, not for mips-linux-gnu"},
        {"--llvm", "99", "a.c", "`make LLVM=99`"},
        {"-c", "-msse2", "a.c", "the option -msse2 is not supported"},
        {"-c", "-O2", "a.cpp", "the language c++ is not supported"},
        {"-c", "-O2", "b.c", "b.c:2): inline assembly"},
        {"-c", "-O2", "-Wall", "no input files"},
        {"-c", "a.c", "-o", "-o needs an argument"},
        {"-o", "a.c", "a.c", "would overwrite the input"},
        {"-o", "b.c", "a.c", "would overwrite a source file"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        Outcome outcome = CC(cases[i][0], cases[i][1], cases[i][2]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, cases[i][3]);
    }
    cr_assert_not(exists("a.o") || exists("b.o") || exists("a.out"));
}

Test(project_cc, a_wrong_allocation_makes_no_object) {
    test_file("a.c", "long g(long); long f(long a, long b) { return g(a) + g(b) / a; }");
    assert_status(RUN("env", "MISBEHAVE=no-edits", "build/spillway", "cc", "--allocator",
                      "build/plugins/misbehave.so", "--regs", "4", "-O2", "-c", "a.c"),
                  1);
    cr_assert_not(exists("a.o"));
}

Test(project_cc, the_linker_warns_of_threads_beside_atomics) {
    test_file("a.c", "_Atomic int n; int main(void) { return n++; }");
    test_file("b.c",
              "#include <pthread.h>\nint f(pthread_t *t) { return pthread_create(t, 0, 0, 0); }");
    cr_assert_str_empty(CC("a.c").err);
    assert_contains(CC("-w", "-pthread", "a.c", "b.c").err, "variables for one thread");
}

/* libgcc's unwinder reads the tables that a debugger does. */
Test(project_cc, frames_of_every_shape_unwind) {
    assert_status(CC("-O2", "--regs", "8", "-c", "tests/data/project/frames.c"), 0);
    assert_status(ALPHA_GCC("-rdynamic", "tests/data/project/unwinder.c", "frames.o", "-o", "walk"),
                  0);
    Outcome run = QEMU("./walk");
    assert_status(run, 0);
    cr_assert_str_eq(run.out,
                     "innermost small large growing two_ways_out variadic main 1234 5678\n");
}
