/* The bound, beside LLVM's allocators on their own machines. */
#include "tests/llvm/pairs.h"

#define AWKWARD (LLVM_DATA "awkward.c")

static double number(json_t *object, const char *key) {
    cr_assert(json_is_number(json_object_get(object, key)), "no %s", key);
    return json_number_value(json_object_get(object, key));
}

static json_t *gaps(const char *target, const char *allocators, const char *path) {
    Outcome outcome = SPILLWAY("gap", "--json", "--jobs=1", "--llvm=22", "--target", target,
                               "--allocator", allocators, path);
    assert_status(outcome, 0);
    return json_object_get(test_json(outcome), "functions");
}

static json_t *result_of(json_t *function, const char *allocator) {
    return json_object_get(json_object_get(function, "allocators"), allocator);
}

/* A cost below the bound would make `gap` exit with 1. */
Test(llvm_gap, no_allocator_is_below_the_bound) {
    static const char *const targets[] = {"x86_64", "aarch64"};
    for (size_t i = 0; i < 2; i++) {
        json_t *functions = gaps(targets[i], "llvm-greedy,llvm-basic,llvm-pbqp,split", AWKWARD);
        size_t index = 0;
        json_t *each = NULL;
        double lower = 0;
        json_array_foreach(functions, index, each) {
            lower += number(json_object_get(each, "bound"), "lower");
            cr_assert_eq(json_object_size(json_object_get(each, "allocators")), 4);
        }
        cr_assert_gt(lower, 100);
    }
}

/* One value across a call costs one save, 5, and no less. */
Test(llvm_gap, the_saves_are_shown_apart) {
    char *source = test_file("a.c", "long f(void);\nlong g(long a) { return f() * a; }\n");
    json_t *function = json_array_get(gaps("x86_64", "llvm-greedy", source), 0);
    json_t *bound = json_object_get(function, "bound");
    cr_assert(json_is_true(json_object_get(bound, "optimal")));
    cr_assert_eq(number(bound, "lower"), 5);
    cr_assert_eq(number(result_of(function, "llvm-greedy"), "spill_cost"), 5);
    cr_assert_eq(number(result_of(function, "llvm-greedy"), "save_cost"), 5);
}

static json_t *bound_with(const char *regs, const char *text) {
    Outcome outcome = SPILLWAY("gap", "--json", "--llvm=22", "--target=x86_64", "--allocator=split",
                               "--regs", regs, test_file("a.c", text));
    assert_status(outcome, 0);
    return json_object_get(json_array_get(json_object_get(test_json(outcome), "functions"), 0),
                           "bound");
}

static void assert_optimum(json_t *bound, double cost) {
    cr_assert_float_eq(number(bound, "lower"), cost, 1e-6, "%g", number(bound, "lower"));
    cr_assert(json_is_true(json_object_get(bound, "optimal")), "%g", number(bound, "upper"));
}

/* With rax and rcx alone, `sub` can take the third value from its slot. Without folds, another
 * would have to make room for it, and the cost would be 10. */
Test(llvm_gap, a_folded_operand_takes_no_register) {
    assert_optimum(bound_with("2", "volatile long v;\n"
                                   "void f(void) { long a = v, b = v, c = v; v = b; v = c;\n"
                                   "    c -= a; v = c; v = b; }\n"),
                   5);
}

/* `p + 8` can be made again from `p` after the call, for 0.2 in place of a second save. */
Test(llvm_gap, a_value_may_be_made_again_from_a_register) {
    assert_optimum(bound_with("all", "void f(char *, char *);\n"
                                     "void g(char *p) { f(p, p + 8); f(p + 8, p); f(p, 0); }\n"),
                   5.2);
}

/* `p` is dead by the second call, so `p + 8` must be kept, like `n`. */
Test(llvm_gap, a_value_is_not_made_again_from_a_dead_source) {
    assert_optimum(bound_with("all", "void f(char *, long);\n"
                                     "void g(char *p, long n) { *p = 0; f(p + 8, n);\n"
                                     "    f(p + 8, n); }\n"),
                   10);
}

/* The checker would let the two share rbx, as bl and bh, and no allocator here does so. */
Test(llvm_gap, two_bytes_across_a_call_leave_an_interval) {
    json_t *bound = bound_with("all", "volatile char v;\nvoid f(void);\n"
                                      "void g(void) { char a = v, b = v; f(); v = a; v = b; }\n");
    cr_assert_eq(number(bound, "lower"), 5);
    cr_assert_eq(number(bound, "upper"), 10);
}

/* Greedy could use 31 registers, and so go below a bound for 15. */
Test(llvm_gap, more_registers_than_are_modelled_are_refused) {
    char *source = test_file("a.c", "long g(long a) { return a * a; }\n");
    Outcome outcome =
        SPILLWAY("gap", "--llvm=22", "--target=x86_64", "--cflags=-O2 -mapxf", source);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "APX");
}
