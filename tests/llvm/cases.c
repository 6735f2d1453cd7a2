/* Real miscompiles, and correct code that looks like one. */
#include "core/support/text.h"
#include "tests/llvm/pairs.h"

static Outcome check(const char *target, const char *llvm, const char *allocator,
                     const char *path) {
    return SPILLWAY("check", "--json", "--target", target, "--llvm", llvm, "--allocator", allocator,
                    path);
}

static json_int_t verdicts(Outcome outcome, const char *verdict) {
    return json_integer_value(
        json_object_get(json_object_get(test_json(outcome), "verdicts"), verdict));
}

static json_t *expect_fault(Outcome outcome, const char *pass, const char *rule) {
    assert_status(outcome, 1);
    json_t *finding = json_array_get(json_object_get(test_json(outcome), "findings"), 0);
    cr_expect_str_eq(json_string_value(json_object_get(finding, "pass")), pass);
    cr_expect_str_eq(json_string_value(json_object_get(finding, "rule")), rule);
    cr_expect_eq(verdicts(outcome, "wrong"), 1);
    return finding;
}

Test(llvm_cases, an_undefined_input_may_not_share_an_early_result) {
    expect_fault(check("riscv64", "14", "llvm-greedy", (LLVM_DATA "undef_input.ll")), "greedy",
                 "early");
    expect_fault(check("riscv64", "19", "llvm-greedy", (LLVM_DATA "undef_input.ll")), "greedy",
                 "early");
    assert_status(check("riscv64", "22", "llvm-greedy", (LLVM_DATA "undef_input.ll")), 0);
}

Test(llvm_cases, copy_propagation_may_not_give_two_outputs_one_register) {
    expect_fault(check("riscv64", "14", "llvm-greedy", (LLVM_DATA "two_outputs.ll")), "machine-cp",
                 "results");
    assert_status(check("riscv64", "19", "llvm-greedy", (LLVM_DATA "two_outputs.ll")), 0);
    assert_status(check("riscv64", "22", "llvm-greedy", (LLVM_DATA "two_outputs.ll")), 0);
}

Test(llvm_cases, a_finding_names_its_source_line) {
    char *source =
        test_file("outputs.c", "long plain(void) { return 1; }\nlong f(void) {\n  long first;\n"
                               "  register long second __asm__(\"a0\");\n"
                               "  __asm__(\"li %0, 5; li a0, 77\" : \"=r\"(first), "
                               "\"=r\"(second));\n  return first;\n}\n");
    Outcome outcome = check("riscv64", "14", "llvm-greedy", source);
    json_t *finding = expect_fault(outcome, "machine-cp", "results");
    cr_expect_str_eq(json_string_value(json_object_get(finding, "function")), "f");
    cr_expect_eq(json_integer_value(json_object_get(json_object_get(finding, "source"), "line")),
                 5);
    assert_contains(outcome.err, "outputs.c:5: block bb.0, `INLINEASM");
    cr_expect_eq(verdicts(outcome, "correct"), 1);
}

Test(llvm_cases, the_fast_allocator_loses_a_value_at_a_landing_pad) {
    expect_fault(check("aarch64", "22", "llvm-fast", (LLVM_DATA "landing_pad.ll")), "regallocfast",
                 "value");
    assert_status(check("aarch64", "22", "llvm-greedy", (LLVM_DATA "landing_pad.ll")), 0);
}

Test(llvm_cases, a_value_may_be_computed_again_from_another) {
    const char *module = (LLVM_DATA "remat_input.ll");
    assert_status(RUN("llc-22", "-stop-before=greedy", module, "-o", test_path("before.mir")), 0);
    assert_status(
        RUN("llc-22", "-stop-after=virtregrewriter,1", module, "-o", test_path("after.mir")), 0);
    assert_status(SPILLWAY("verify", "--llvm=22", test_path("before.mir"), test_path("after.mir")),
                  0);
    Outcome gap =
        SPILLWAY("gap", "--target=riscv64", "--llvm=22", "--allocator=llvm-greedy", module);
    assert_status(gap, 0);
    assert_contains(gap.out, "llvm-greedy's spill cost of");
}

Test(llvm_cases, one_refusal_leaves_the_other_functions_judged) {
    Outcome ours = check("riscv64", "14", "split", (LLVM_DATA "one_refused.c"));
    expect_refusal(ours, "asm goto");
    cr_expect(verdicts(ours, "correct") == 1 && verdicts(ours, "refused") == 1);
    cr_expect_eq(
        verdicts(check("riscv64", "14", "llvm-greedy", (LLVM_DATA "one_refused.c")), "correct"), 2);
    assert_status(
        SPILLWAY("check", "--target=riscv64", "--function=plain", (LLVM_DATA "one_refused.c")), 0);
    Outcome gap =
        SPILLWAY("gap", "--target=riscv64", "--timeout=0", "--json", (LLVM_DATA "one_refused.c"));
    expect_refusal(gap, "asm goto");
    cr_expect_eq(json_array_size(json_object_get(test_json(gap), "functions")), 1);
    char *module = test_file(
        "sve.ll",
        "define i64 @plain(i64 %a) {\n ret i64 %a\n}\n"
        "define <vscale x 2 x i64> @wide(<vscale x 2 x i64> %a) \"target-features\"=\"+sve\" {\n"
        " ret <vscale x 2 x i64> %a\n}\n");
    Outcome sve = check("aarch64", "22", "llvm-greedy", module);
    expect_refusal(sve, "function wide");
    cr_expect(verdicts(sve, "correct") == 1 && verdicts(sve, "refused") == 1);
}

Test(llvm_cases, a_tail_callee_is_in_a_register_that_the_epilogue_leaves) {
    Outcome outcome =
        SPILLWAY("alloc", "--target=riscv64", "--allocator=split", (LLVM_DATA "tail_class.c"));
    assert_status(outcome, 0);
    int reg = atoi(strstr(strstr(outcome.out, "PseudoTAILIndirect"), "\" $x") + strlen("\" $x"));
    cr_assert(reg == 6 || reg == 7 || (reg >= 10 && reg <= 17) || reg >= 28, "$x%d", reg);
}

Test(llvm_cases, every_allocator_passes_on_every_machine) {
    static const char *const machines[][2] = {{"x86_64", "--cflags=-march=skylake-avx512"},
                                              {"aarch64", "--cflags="},
                                              {"riscv64", "--cflags=-march=rv64gcv"}};
    static const char *const versions[] = {"14", "19", "22"};
    for (size_t i = 0; i < SW_COUNT(machines) * SW_COUNT(versions); i++) {
        const char *const *machine = machines[i % SW_COUNT(machines)];
        Outcome outcome = SPILLWAY("check", "--json", "--target", machine[0], machine[1], "--llvm",
                                   versions[i / SW_COUNT(machines)],
                                   "--allocator=llvm-greedy,llvm-basic,llvm-pbqp,llvm-fast",
                                   (LLVM_DATA "pressure.c"));
        assert_status(outcome, 0);
        cr_expect_eq(verdicts(outcome, "correct"), 4);
        cr_expect_eq(json_object_size(json_object_get(test_json(outcome), "passes")), 4);
    }
}
