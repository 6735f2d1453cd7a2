/* The commands, on MIR and with LLVM's allocators. */
#include "core/support/text.h"
#include "tests/llvm/pairs.h"

#define BEFORE (LLVM_DATA "before.mir")
#define AFTER (LLVM_DATA "after.mir")
#define PRESSURE (LLVM_DATA "pressure.c")
#define SHAPES (LLVM_DATA "shapes.c")

static json_t *result_of(json_t *check, const char *allocator) {
    json_t *file = json_array_get(json_object_get(check, "files"), 0);
    return json_object_get(json_object_get(file, "allocators"), allocator);
}

static double number(json_t *object, const char *key) {
    cr_assert(json_is_number(json_object_get(object, key)), "no %s", key);
    return json_number_value(json_object_get(object, key));
}

/* As the manual's commands make it, by way of module.ll. `flag` is for clang. */
static char *make_mir(const char *source, const char *flag, const char *stop, const char *name) {
    char *module = test_path("module.ll");
    char *mir = test_path(name);
    assert_status(RUN("clang-14", "--target=riscv64-linux-gnu", "-march=rv64g", "-O2", flag,
                      "-isystem", "/usr/riscv64-linux-gnu/include", "-S", "-emit-llvm", source,
                      "-o", module),
                  0);
    assert_status(
        RUN("llc-14", "-O2", "-mattr=+m,+f,+d", "-target-abi=lp64d", module, stop, "-o", mir), 0);
    return mir;
}

Test(llvm_command, verify_shows_the_wrong_operand) {
    Outcome right = SPILLWAY("verify", BEFORE, AFTER);
    assert_status(right, 0);
    assert_contains(right.out, "correct. Functions: 1. Spill cost: 38.0");
    char *wrong =
        test_file("wrong.mir", test_replace(test_read(AFTER), "$x12 = LUI", "$x14 = LUI"));
    Outcome outcome = SPILLWAY("verify", BEFORE, wrong, "--json");
    assert_status(outcome, 1);
    assert_contains(outcome.err, "wrong.mir:44: function f: regalloc: block bb.1");
    assert_contains(outcome.err, "expected %4 in $x12");
    assert_contains(outcome.err, "%4 is in $x14");
    cr_assert(json_is_false(json_object_get(test_json(outcome), "correct")));
    assert_status(SPILLWAY("check", BEFORE, "--allocator", wrong), 1);
}

Test(llvm_command, unusual_code_verifies) {
    static const char *const flags[] = {"-g", "-fno-omit-frame-pointer", "-fPIC"};
    for (size_t i = 0; i < SW_COUNT(flags); i++) {
        char *before = make_mir(SHAPES, flags[i], "-stop-before=greedy", "before.mir");
        char *after = make_mir(SHAPES, flags[i], "-stop-after=virtregrewriter", "after.mir");
        assert_contains(test_read(after), "SD $x2, %stack.");
        Outcome outcome = SPILLWAY("verify", before, after);
        assert_status(outcome, 0);
        assert_contains(outcome.out, "Functions: 15.");
    }
}

Test(llvm_command, every_allocator_takes_the_same_code) {
    static const char *const names[] = {"split", "briggs", "llvm-greedy", "llvm-basic"};
    const char *const inputs[] = {SHAPES, make_mir(SHAPES, "-g0", "-stop-before=greedy", "a.mir"),
                                  test_path("module.ll")};
    for (size_t i = 0; i < SW_COUNT(inputs); i++) {
        Outcome outcome = SPILLWAY("check", "--target", "riscv64", "--json", inputs[i],
                                   "--allocator", "split,briggs,llvm-greedy,llvm-basic");
        assert_status(outcome, 0);
        json_t *json = test_json(outcome);
        for (size_t k = 0; k < SW_COUNT(names); k++)
            cr_assert_gt(number(result_of(json, names[k]), "loads"), 0);
        cr_assert_lt(number(result_of(json, "llvm-greedy"), "spill_cost"),
                     number(result_of(json, "llvm-basic"), "spill_cost"));
    }
}

Test(llvm_command, counts_agree_with_llvms_remarks) {
    char *after = make_mir(PRESSURE, "-g0", "-stop-after=virtregrewriter", "after.mir");
    Outcome llc = RUN("llc-14", "-O2", "-target-abi=lp64d", test_path("module.ll"),
                      "-pass-remarks-missed=regalloc", "-o", test_path("module.s"));
    Outcome outcome = SPILLWAY("verify", test_path("module.ll"), after, "--json");
    assert_status(outcome, 0);
    json_t *function = json_array_get(json_object_get(test_json(outcome), "functions"), 0);
    const double saved = 12 + 12 + 1; /* every callee-saved register, and the link */
    const char *remark = strrchr(llc.err, ':');
    assert_contains(remark,
                    sw_format(test_arena(), " %g spills ", number(function, "stores") - saved));
    assert_contains(remark,
                    sw_format(test_arena(), " %g reloads ", number(function, "loads") - saved));
}

Test(llvm_command, an_allocation_of_mir_can_be_saved_and_verified) {
    char *saved = test_path("saved.sir");
    assert_status(SPILLWAY("alloc", BEFORE, "--allocator", AFTER, "-o", saved), 0);
    Outcome outcome = SPILLWAY("verify", BEFORE, saved);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "Spill cost: 38.0");
}

Test(llvm_command, c_sees_its_own_machines_headers_and_types) {
    char *source = test_file("own.c", "#include <errno.h>\n"
                                      "_Static_assert(EAGAIN == AGAIN, \"headers\");\n"
                                      "_Static_assert((char)-1 == CHAR, \"char\");\n"
                                      "int again(void) { return errno == EAGAIN; }\n");
    assert_status(SPILLWAY("check", "--target", "riscv64", "-DAGAIN=11", "-DCHAR=255", source), 0);
    assert_status(SPILLWAY("check", "-DAGAIN=35", "-DCHAR=-1", source), 0);
}

Test(llvm_command, refusals) {
    expect_refusal(SPILLWAY("verify", AFTER, BEFORE), "after.mir: function f is already allocated");
    expect_refusal(SPILLWAY("verify", BEFORE, BEFORE), "still has virtual registers");
    expect_refusal(SPILLWAY("verify", BEFORE, test_file("empty.mir", "")), "is empty");
    expect_refusal(SPILLWAY("check", BEFORE, "--target", "sw1600"), "is for riscv64, not sw1600");
    expect_refusal(SPILLWAY("check", BEFORE, "--allocator", AFTER, "--regs", "8"), "--regs");
    expect_refusal(SPILLWAY("check", BEFORE, "--allocator", "absent.mir"), "absent.mir: No such");
    expect_refusal(SPILLWAY("check", "corpus/examples/lecture.sir", "--allocator", "llvm-greedy"),
                   "--target riscv64");
    expect_refusal(SPILLWAY("check", "--target", "x86_64", "--llvm", "99", PRESSURE),
                   "llvm-99-dev");
    expect_refusal(SPILLWAY("check", "--target", "x86_64", "--llvm", "./absent", PRESSURE),
                   "./absent");
    expect_refusal(
        SPILLWAY("check", "--target", "mips-linux-gnu", "--allocator", "split", PRESSURE),
        "only LLVM's own");
    expect_refusal(
        SPILLWAY("gap", "--target", "mips-linux-gnu", "--allocator", "llvm-greedy", PRESSURE),
        "only by `check`");
    expect_refusal(SPILLWAY("check", "--target", "frob-linux-gnu",
                            test_file("f.ll", "define void @f() {\nret void\n}")),
                   "frob");
    expect_refusal(SPILLWAY("check", "--target", "x86_64", test_file("empty.ll", "")),
                   "no function");
    expect_refusal(SPILLWAY("check", test_file("a.cpp", "")), "--target x86_64");
    expect_refusal(SPILLWAY("check", "--target", "riscv64", "--llc", "./absent", PRESSURE),
                   "./absent");
    expect_refusal(SPILLWAY("check", "--target", "riscv64", "--llc", "false", PRESSURE),
                   "false failed");
    expect_refusal(SPILLWAY("check", "--target", "riscv64", test_file("bad.ll", "\n\nfrob\n")),
                   "bad.ll:3: LLVM 14 failed: expected top-level entity");
}

Test(llvm_command, a_named_llc_is_the_one_that_runs) {
    char *script = test_file("llc", "#!/bin/sh\nllc-14 \"$@\" | sed '/type: spill-slot/,$ s/ = LD "
                                    "%stack.[0-9]*,/ = LD %stack.0,/'\n");
    assert_status(RUN("chmod", "+x", script), 0);
    assert_status(SPILLWAY("check", "--target=riscv64", "--allocator=llvm-greedy,llvm-basic",
                           "--llc=llc-14", PRESSURE),
                  0);
    assert_status(
        SPILLWAY("check", "--target=riscv64", "--allocator=llvm-greedy", "--llc=llc-22", PRESSURE),
        0);
    assert_status(
        SPILLWAY("check", "--target=riscv64", "--allocator=llvm-greedy", "--llc", script, PRESSURE),
        1);
}

Test(llvm_command, a_project_brings_its_own_flags) {
    char *c =
        test_file("one.c", "#include \"size.h\"\nint one(int *a) { return a[SIZE + MORE]; }\n");
    test_file("two.cpp",
              "#include <vector>\nvoid two(std::vector<int> &v) { v.push_back(EXTRA); }\n");
    assert_status(RUN("mkdir", test_path("build"), test_path("own headers")), 0);
    test_file("own headers/size.h", "#define SIZE 3\n");
    test_file("build/compile_commands.json",
              "[{\"directory\": \"..\", \"file\": \"one.c\",\r\n"
              "  \"command\": \"ccache gcc '-Iown headers' -DMORE=1 -MD -MF one.d -Werror -o one.o "
              "-c one.c\"},\r\n"
              " {\"directory\": \".\", \"file\": \"../two.cpp\", \"arguments\": [\"c++\", \"-c\", "
              "\"../two.cpp\"]},\r\n"
              " {\"directory\": \".\", \"file\": \"start.S\", \"arguments\": [\"cc\", \"-c\", "
              "\"start.S\"]}]");
    Outcome all = SPILLWAY("check", "--target=aarch64", "-p", test_path("build"),
                           "--cflags=-DEXTRA='1 + 1' -g", "--jobs=2", "--json");
    assert_status(all, 0);
    cr_assert_eq(json_array_size(json_object_get(test_json(all), "files")), 2);
    cr_assert_eq(RUN("test", "-e", test_path("one.d")).status, 1);
    Outcome partly =
        SPILLWAY("check", "--target=x86_64", "-p", test_path("build"), "--jobs=2", "--json");
    expect_refusal(partly, "two.cpp:2: use of undeclared identifier");
    cr_assert_eq(number(json_object_get(test_json(partly), "verdicts"), "correct"), 1);
    assert_status(SPILLWAY("check", "-p", test_path("build"), c), 0);
    expect_refusal(SPILLWAY("check", "-p", test_path("build"), PRESSURE), "has no command for it");
    expect_refusal(SPILLWAY("check", "-p", test_path("own headers")), "compile_commands.json");
}

Test(llvm_command, a_loop_towards_exit_runs_as_often_as_any) {
    const char *loop =
        "void exit(int);\nlong step(long);\nlong f(long n, long *a) {\n  long s = 0;\n"
        "  do s += step(s) * a[s & 7]; while (s < n);\n  %s;\n}\n";
    double costs[2];
    for (int exits = 0; exits < 2; exits++) {
        char *file = test_file("loop.c", test_replace(loop, "%s", exits ? "exit(s)" : "return s"));
        Outcome outcome =
            SPILLWAY("check", "--target=riscv64", "--regs=4", "--allocator=briggs", "--json", file);
        costs[exits] = number(result_of(test_json(outcome), "briggs"), "spill_cost");
    }
    cr_assert(costs[1] > 0 && costs[1] < 2 * costs[0], "%g and %g", costs[0], costs[1]);
}
