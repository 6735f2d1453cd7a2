/* Our allocations, written back into LLVM's pipeline and run. */
#include "core/support/text.h"
#include "tests/llvm/pairs.h"

#include <glib.h>
#include <unistd.h>

#define AWKWARD (LLVM_DATA "awkward.c")
#define THROWS (LLVM_DATA "throws.cpp")
#define SKEWED (LLVM_DATA "skewed.c")

static const char *const TARGETS[] = {"x86_64", "aarch64", "riscv64"};

/* The text says so if any function fell back. */
static void assert_same_as_greedy(Outcome outcome) {
    assert_status(outcome, 0);
    json_t *file = json_array_get(json_object_get(test_json(outcome), "files"), 0);
    const char *name = NULL;
    json_t *result = NULL;
    cr_assert_gt(json_object_size(json_object_get(file, "allocators")), 0);
    json_object_foreach(json_object_get(file, "allocators"), name, result) {
        const char *run =
            json_string_value(json_object_get(json_object_get(result, "native"), "run"));
        cr_assert_str_eq(run, "same as greedy's", "%s: %s", name, run);
    }
}

Test(llvm_build, awkward_code_runs_as_greedys_does) {
    for (size_t i = 0; i < SW_COUNT(TARGETS); i++)
        assert_same_as_greedy(SPILLWAY("check", "--native", "--json", "--llvm", "22", "--target",
                                       TARGETS[i], "--regs", "5", "--allocator",
                                       "split,briggs,swcc", AWKWARD));
}

/* LLVM 19 copies an indirect jump into each block before it allocates. */
Test(llvm_build, other_versions_take_an_allocation_too) {
    assert_same_as_greedy(SPILLWAY("check", "--native", "--json", "--llvm", "14", "--target",
                                   "x86_64", "--allocator", "split,optimal", AWKWARD));
    assert_same_as_greedy(SPILLWAY("check", "--native", "--json", "--llvm", "19", "--target",
                                   "aarch64", "--regs", "6", "--allocator", "split", AWKWARD));
}

Test(llvm_build, the_optimum_of_crowded_code_runs_as_greedys_does) {
    assert_same_as_greedy(SPILLWAY_FAST("check", "--native", "--json", "--llvm", "22", "--target",
                                        "x86_64", "--timeout", "1", "--allocator", "optimal",
                                        "corpus/programs/enough.c"));
}

Test(llvm_build, exceptions_find_their_values) {
    for (size_t i = 0; i < SW_COUNT(TARGETS); i++)
        assert_same_as_greedy(SPILLWAY("check", "--native", "--json", "--llvm", "22", "--target",
                                       TARGETS[i], "--regs", i ? "8" : "all", "--allocator",
                                       "split", THROWS));
}

Test(llvm_build, cc_makes_a_program_of_c_plus_plus) {
    char *program = test_path("program");
    Outcome built = SPILLWAY("cc", "--target=x86_64", "-O2", "-g", THROWS, "-o", program);
    assert_status(built, 0);
    cr_assert_null(strstr(built.err, "fell back"), "%s", built.err);
    char *ours = RUN(program).out;
    assert_status(RUN("g++", THROWS, "-o", program), 0);
    cr_assert_str_eq(ours, RUN(program).out);
}

Test(llvm_build, cc_makes_libraries_from_any_source) {
    test_enter_own_folder((const char *[]){"build"}, 1);
    test_file("data.c", "int table[] = {3, 4};\n");
    test_file("code.c", "extern int table[];\n_Thread_local int n = 1;\n"
                        "int pick(void) { return table[n]; }\n");
    test_file("five.S", "#define N 5\n.globl five\nfive: mov $N, %eax\nret\n");
    test_file("main.c",
              "int pick(void), five(void);\nint main(void) { return pick() + five(); }\n");
    assert_status(SPILLWAY("cc", "--target", "x86_64", "--llvm", "14", "-O1", "-O3", "-fPIC",
                           "-ffunction-sections", "-ffunction-sections", "-shared", "data.c",
                           "code.c", "five.S", "-o", "libpick.so"),
                  0);
    assert_status(SPILLWAY("cc", "--target", "x86_64", "main.c", "./libpick.so"), 0);
    assert_status(RUN("./a.out"), 9);
}

Test(llvm_build, a_wrong_allocation_makes_no_object) {
    char *object = test_path("a.o");
    Outcome outcome = RUN("env", "MISBEHAVE=no-edits", "MISBEHAVE_ALWAYS=1", "build/spillway", "cc",
                          "--target", "x86_64", "--allocator", "build/plugins/misbehave.so", "-O2",
                          "-c", SKEWED, "-o", object);
    assert_status(outcome, 1);
    cr_assert_neq(access(object, F_OK), 0);
}

Test(llvm_build, a_reload_is_folded_into_its_user) {
    char *source = test_file("a.c", "long f(void);\n"
                                    "long g(long a, long b, long c) { return f() * a + b ^ c; }\n");
    Outcome few = SPILLWAY("cc", "--target", "x86_64", "--regs", "2", "-O2", "-S", source, "-o-");
    assert_status(few, 0);
    cr_assert(g_regex_match_simple("imulq\t\\d*\\(%rsp\\)", few.out, 0, 0), "%s", few.out);
    cr_assert_null(strstr(few.out, "%rbx"), "%s", few.out);
    Outcome greedy = SPILLWAY("cc", "--target", "x86_64", "--allocator", "llvm-greedy", "-O2", "-S",
                              source, "-o-");
    assert_contains(greedy.out, "%rbx");
}

static char *assembly_of(const char *allocator, const char *regs, const char *text) {
    Outcome outcome = SPILLWAY("cc", "--llvm=22", "--target=x86_64", "--allocator", allocator,
                               "--regs", regs, "-O2", "-S", test_file("a.c", text), "-o-");
    assert_status(outcome, 0);
    cr_assert_null(strstr(outcome.err, "fell back"), "%s", outcome.err);
    return outcome.out;
}

Test(llvm_build, the_optimum_folds_and_repeats_in_real_code) {
    char *folded = assembly_of("optimal", "2",
                               "volatile long v;\n"
                               "void f(void) { long a = v, b = v, c = v; v = b; v = c;\n"
                               "    c -= a; v = c; v = b; }\n");
    cr_assert_eq(test_count(folded, "(%rsp)"), 2, "%s", folded);
    char *repeated = assembly_of("optimal", "all",
                                 "void f(char *, char *);\n"
                                 "void g(char *p) { f(p, p + 8); f(p + 8, p); f(p, 0); }\n");
    cr_assert_eq(test_count(repeated, "leaq\t8("), 2, "%s", repeated);
    cr_assert_eq(test_count(repeated, "Spill") + test_count(repeated, "pushq"), 1, "%s", repeated);
}

/* split avoids the registers of arguments, and so would take r8 and r9. */
Test(llvm_build, registers_are_renamed_to_those_with_no_prefix) {
    char *code = assembly_of("split", "all",
                             "volatile int v;\nvoid f(int, int, int, int);\n"
                             "int g(void) { v = v * v; f(1, 2, 3, 4); return 0; }\n");
    cr_assert_not(g_regex_match_simple("%r\\d", code, 0, 0), "%s", code);
}

Test(llvm_build, a_function_that_does_not_fit_falls_back_and_is_counted) {
    char *source =
        test_file("a.c", "int f(int x) { asm goto(\"\" :::: out); return x; out: return 2; }\n"
                         "int main(int n, char **v) { return f(n + 6); }\n");
    char *program = test_path("program");
    Outcome built =
        SPILLWAY("cc", "-v", "--target", "x86_64", "-O2", "-fno-inline", source, "-o", program);
    assert_status(built, 0);
    assert_contains(built.err, "is an `asm goto`");
    assert_contains(built.err, "a.c: 1 of 2 functions fell back to greedy");
    assert_status(RUN(program), 7);
}

Test(llvm_build, bad_input_makes_no_object) {
    char *object = test_path("a.o");
    char *source = test_file("a.c", "void f(void) { asm(\"nonsense\"); }\n");
    Outcome outcome = SPILLWAY("cc", "--target", "x86_64", "-c", source, "-o", object);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "nonsense");
    cr_assert_neq(access(object, F_OK), 0);
    outcome = SPILLWAY("cc", "--target", "mips-linux-gnu", "-c", source, "-o", object);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "not for mips-linux-gnu");
}

static double spill_cost(const char *flags) {
    Outcome outcome = SPILLWAY("check", "--json", "--llvm", "14", "--target", "x86_64", flags,
                               "--function", "skewed", "--allocator", "split", SKEWED);
    assert_status(outcome, 0);
    json_t *file = json_array_get(json_object_get(test_json(outcome), "files"), 0);
    return json_number_value(json_object_get(
        json_object_get(json_object_get(file, "allocators"), "split"), "spill_cost"));
}

/* With the profile, the spills go round the loop that runs once. */
Test(llvm_build, a_profile_reaches_the_frequencies) {
    char *program = test_path("program");
    char *raw = test_path("raw");
    char *merged = test_path("merged");
    assert_status(SPILLWAY("cc", "--llvm", "14", "--target", "x86_64", "-O2",
                           "-fprofile-instr-generate", SKEWED, "-o", program),
                  0);
    assert_status(RUN("env", sw_format(test_arena(), "LLVM_PROFILE_FILE=%s", raw), program), 0);
    assert_status(RUN("llvm-profdata-14", "merge", raw, "-o", merged), 0);
    double guessed = spill_cost("--cflags=-O2");
    double known = spill_cost(sw_format(test_arena(), "--cflags=-fprofile-use=%s", merged));
    cr_assert_neq(known, guessed);
    cr_assert_lt(known, 5000, "a reload is in the loop that runs 5,000 times");
}

Test(llvm_build, csmith_programs_run_as_greedys_do) {
    Outcome outcome =
        SPILLWAY("fuzz", "--native", "--target", "x86_64", "--allocator", "split", "--seed", "4",
                 "--count", "2", "--dir", test_path("found"), "--json");
    assert_status(outcome, 0);
    json_t *json = test_json(outcome);
    cr_assert_gt(json_integer_value(json_object_get(json, "functions")), 0);
    cr_assert_eq(json_integer_value(json_object_get(json, "fallbacks")), 0);
}
