/* What is proved when a model is too large for the simplex method, or for any. */
#include "core/support/text.h"
#include "fuzz/random.h"
#include "oracles/solver/rounding.h"
#include "oracles/solver/search.h"
#include "tests/bound/bounds.h"

/* Every handler jumps to every handler, as in threaded code, and uses a few of the values. */
static const char *interpreter(uint32_t handlers, uint32_t values) {
    Random random = {1};
    SwText text = sw_text_new(test_arena());
    sw_text_put(&text, "sir 1\nfunction @f {\nentry:\n");
    for (uint32_t i = 0; i < values; i++)
        sw_text_printf(&text, "%%v%u = opaque \"make\"\n", i);
    sw_text_put(&text, "br h0\n");
    for (uint32_t handler = 0; handler < handlers; handler++) {
        sw_text_printf(&text, "h%u:\n", handler);
        for (int i = 0; i < 3; i++)
            sw_text_printf(&text, "opaque \"use\" %%v%u\n",
                           random_below(&random, 1 + random_below(&random, values)));
        sw_text_put(&text, "opaque.br \"next\" end weight 1");
        for (uint32_t next = 0; next < handlers; next++)
            sw_text_printf(&text, ", h%u weight 1", next);
        sw_text_put(&text, "\n");
    }
    sw_text_put(&text, "end:\nret\n}\n");
    return text.chars;
}

/* For the total cost, a large spill model is solved only roughly. */
Test(large, threaded_code_has_a_certified_bound_near_its_best_allocation) {
    SwProblem problem = problem_of(sw_program_function(test_parse(interpreter(30, 16)), "f"), 6);
    SwBoundSettings settings = unhurried;
    settings.objective = SW_OBJECTIVE_TOTAL;
    settings.max_variables = 40000;
    SwBound bound = bound_of(&problem, settings);
    cr_assert_gt(bound.constraints, SW_LARGE_ROWS);
    cr_assert_geq((double)bound.certified, 0.97 * (double)bound.cost.spill_cost);
}

Test(large, the_saves_that_are_forced_are_a_bound_when_nothing_is_solved) {
    SwProblem problem = problem_of(
        test_function("function @f {\n%a = opaque \"make\"\n%b = opaque \"make\"\ncall @f()\n"
                      "opaque \"use\" %a, %b\nret\n}\n"),
        2);
    SwBound bound = bound_of(&problem, (SwBoundSettings){.seconds = 1e-9, .in_process = true});
    cr_assert_eq(bound.kind, SW_BOUND_INTERVAL);
    cr_assert_eq(sw_cost_value(&problem, bound.certified), 5);
}

Test(large, a_function_with_no_useful_bound_is_named_and_is_in_no_gap) {
    const char *small = "function @g {\n%a = opaque \"make\"\nopaque \"op\" clobbers $0, $1\n"
                        "opaque \"use\" %a\nret\n}\n";
    const char *path =
        test_file("two.sir", sw_format(test_arena(), "%s%s", interpreter(6, 8), small));
    json_auto_t *report = test_json(
        SPILLWAY("gap", "--regs=2", "--max-variables=20", "--allocator=split", "--json", path));
    int functions = 0;
    double cost = 0;
    double upper = 0;
    double gap = 1;
    cr_assert_eq(json_unpack(report, "{s{s{si sf} sf s{s{sf}}}}", "summary", "unbounded",
                             "functions", &functions, "cost", &cost, "upper", &upper, "allocators",
                             "split", "gap", &gap),
                 0);
    cr_assert(functions == 1 && gap == 0);
    cr_assert_float_eq(cost, upper - 5, 1e-9);
    assert_contains(
        SPILLWAY("gap", "--regs=2", "--max-variables=20", "--allocator=split", path).out,
        "of the cost, in 1 of 2 functions, has no useful bound");
}

/* Only one of the three columns may be 1. */
Test(large, rounding_keeps_to_the_rows_where_the_nearest_numbers_would_not) {
    SwLinear linear = {.arena = test_arena()};
    for (uint32_t i = 0; i < 3; i++)
        sw_linear_charge(&linear, sw_linear_column(&linear, 1), -1);
    for (uint32_t i = 0; i < 3; i++) {
        sw_linear_term(&linear, i, -1);
        sw_linear_term(&linear, (i + 1) % 3, -1);
        sw_linear_at_least(&linear, -1);
    }
    cr_assert_arr_eq(sw_round_point(test_arena(), &linear, (double[]){0.6, 0.9, 0.6}),
                     ((uint32_t[]){0, 1, 0}), 3 * sizeof(uint32_t));
}
