/* verify --smt. */
#include "tests/smt/opinion.h"

#include <glib.h>

#define TOUR "corpus/examples/tour.sir"

static char *allocate(const char *source) {
    char *path = test_path("after.sir");
    assert_status(SPILLWAY_FAST("alloc", "--regs=4", source, "-o", path), 0);
    return path;
}

static const char *field(json_t *json, const char *list, size_t index, const char *key) {
    return json_string_value(
        json_object_get(json_array_get(json_object_get(json, list), index), key));
}

Test(smt_command, proves_each_function_and_writes_the_claims) {
    char *after = allocate(TOUR);
    Outcome outcome = SPILLWAY("verify", "--json", "--smtlib", test_path("all.smt2"), TOUR, after);
    assert_status(outcome, 0);
    for (size_t i = 0; i < 3; i++)
        cr_assert_str_eq(field(test_json(outcome), "functions", i, "smt"), "proved");
    char *answers = solve(test_read(test_path("all.smt2")));
    cr_assert(g_regex_match_simple("^(unsat\n){3,}$", answers, 0, 0), "%s", answers);
    assert_contains(SPILLWAY_FAST("verify", "--smt", TOUR, after).out, "proved equal by Z3");
    cr_assert_null(strstr(SPILLWAY_FAST("verify", "--json", TOUR, after).out, "\"smt\""));
}

Test(smt_command, gives_a_counterexample_beside_the_checkers_finding) {
    char *before = test_file("before.sir", "sir 1\nfunction @f {\n%r = const 1\nret %r\n}\n");
    char *after = test_file("after.sir", "sir 1\nfunction @f frame 0 {\n0: params\n1: deleted\n"
                                         "+ $0 = const 2\n2: ret $0\n}\n");
    Outcome outcome = SPILLWAY("verify", "--json", "--smtlib", test_path("f.smt2"), before, after);
    assert_status(outcome, 1);
    json_t *json = test_json(outcome);
    cr_assert_str_eq(field(json, "functions", 0, "smt"), "refuted");
    cr_assert_str_eq(field(json, "findings", 1, "rule"), "smt-value");
    assert_contains(field(json, "findings", 1, "message"), "%r is 0x1 but $0 is 0x2");
    cr_assert_str_eq(solve(test_read(test_path("f.smt2"))), "sat\n");
}

Test(smt_command, no_answer_is_a_failure) {
    char *after = allocate(TOUR);
    Outcome outcome = SPILLWAY("verify", "--smt", "--json", "--timeout=0", TOUR, after);
    assert_status(outcome, 2);
    cr_assert_str_eq(field(test_json(outcome), "functions", 0, "smt"), "unknown");
    cr_assert(json_is_false(json_object_get(test_json(outcome), "correct")));
    assert_contains(outcome.err, "--timeout");
    assert_status(SPILLWAY_FAST("verify", "--smtlib", test_path("none/f.smt2"), TOUR, after), 2);
}

Test(smt_command, proves_compiled_code) {
    const char *program = "corpus/programs/bytecode.c";
    assert_status(SPILLWAY_FAST("verify", "--smt", "--timeout=600", program, allocate(program)), 0);
}
