/* What is proved when a model is too large for the simplex method, or for any. */
#include "core/support/text.h"
#include "fuzz/random.h"
#include "oracles/solver/rounding.h"
#include "oracles/solver/search.h"
#include "oracles/solver/sparse.h"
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

/* The last column would let all the others be 1, as a register that is saved does, but the point
 * has none of it. */
Test(large, rounding_does_not_buy_a_column_of_many_rows_to_round_the_others_up) {
    enum { PAIRS = 100, WIDE = 2 * PAIRS };
    SwLinear linear = {.arena = test_arena()};
    double point[WIDE + 1] = {0};
    for (uint32_t i = 0; i < WIDE; i++) {
        sw_linear_charge(&linear, sw_linear_column(&linear, 1), -1);
        point[i] = 0.5;
    }
    sw_linear_charge(&linear, sw_linear_column(&linear, 1), 1000);
    for (uint32_t i = 0; i < WIDE; i += 2) {
        sw_linear_term(&linear, i, -1);
        sw_linear_term(&linear, i + 1, -1);
        sw_linear_term(&linear, WIDE, 1);
        sw_linear_at_least(&linear, -1);
    }
    int64_t cost = 0;
    cr_assert(sw_linear_evaluate(&linear, sw_round_point(test_arena(), &linear, point), &cost));
    cr_assert_eq(cost, -PAIRS);
}

/* With the first of its three columns at 0, the rest can be neither equal nor different. */
static void add_dead_end(SwLinear *linear) {
    uint32_t first = linear->columns.count;
    for (uint32_t i = 0; i < 3; i++)
        sw_linear_charge(linear, sw_linear_column(linear, 1), -1);
    for (int32_t signs = 0; signs < 4; signs++) {
        sw_linear_term(linear, first, 1);
        sw_linear_term(linear, first + 1, signs & 1 ? -1 : 1);
        sw_linear_term(linear, first + 2, signs & 2 ? -1 : 1);
        sw_linear_at_least(linear, 1 - (signs & 1) - signs / 2);
    }
}

Test(large, rounding_starts_again_with_each_column_that_was_left_no_value) {
    enum { DEAD_ENDS = 30 };
    SwLinear linear = {.arena = test_arena()};
    double point[3 * DEAD_ENDS] = {0};
    for (size_t i = 0; i < DEAD_ENDS; i++) {
        add_dead_end(&linear);
        point[3 * i + 1] = 0.8;
        point[3 * i + 2] = 0.4;
    }
    const uint32_t *solution = sw_round_point(test_arena(), &linear, point);
    cr_assert_not_null(solution);
    for (size_t i = 0; i < DEAD_ENDS; i++)
        cr_assert_arr_eq(solution + 3 * i, ((uint32_t[]){1, 1, 0}), 3 * sizeof(uint32_t));
}

/* Five values cross a crowded block, and then `quiet` blocks that each may leave. */
static SwBound bound_with_quiet_blocks(uint32_t quiet) {
    SwText text = sw_text_new(test_arena());
    sw_text_put(&text, "function @f {\nentry:\n");
    for (uint32_t i = 0; i < 5; i++)
        sw_text_printf(&text, "%%v%u = opaque \"make\"\n", i);
    sw_text_put(&text, "opaque \"op\" clobbers $0\nbr b0\n");
    for (uint32_t i = 0; i < quiet; i++)
        sw_text_printf(&text, "b%u:\nopaque.br \"b\" end weight 0, b%u weight 1\n", i, i + 1);
    sw_text_printf(&text, "b%u:\n", quiet);
    for (uint32_t i = 0; i < 5; i++)
        sw_text_printf(&text, "opaque \"use\" %%v%u\n", i);
    sw_text_put(&text, "br end\nend:\nret\n}\n");
    SwProblem problem = problem_of(test_function(text.chars), 3);
    return bound_of(&problem, unhurried);
}

Test(large, blocks_that_are_less_crowded_than_their_one_predecessor_add_no_unknowns) {
    SwBound few = bound_with_quiet_blocks(1);
    SwBound many = bound_with_quiet_blocks(30);
    cr_assert_eq(many.kind, SW_BOUND_CERTIFIED);
    cr_assert_gt(many.lower, 0);
    cr_assert_eq(many.variables, few.variables);
}

Test(large, a_sparse_product_is_that_of_the_entries_that_were_added) {
    enum { LINES = 5001, PLACES = 40 };
    Random random = {1};
    uint32_t *lengths = SW_NEW(test_arena(), uint32_t, LINES);
    float *expected = SW_NEW(test_arena(), float, LINES);
    float vector[PLACES];
    for (uint32_t i = 0; i < PLACES; i++)
        vector[i] = (float)i - 7;
    for (uint32_t i = 0; i < LINES; i++)
        lengths[i] = random_below(&random, i % 100 ? 5 : 400);
    SwSparse matrix = sw_sparse_new(test_arena(), lengths, LINES);
    for (uint32_t i = 0; i < LINES; i++) {
        for (uint32_t k = 0; k < lengths[i]; k++) {
            uint32_t place = random_below(&random, PLACES);
            int32_t factor = (int32_t)random_below(&random, 256) - 128;
            sw_sparse_add(&matrix, matrix.line_of[i], place, factor);
            expected[i] += (float)factor * vector[place];
        }
    }
    float *product = SW_NEW(test_arena(), float, matrix.lines);
    sw_sparse_multiply(&matrix, vector, product);
    for (uint32_t i = 0; i < LINES; i++)
        cr_assert_eq(product[matrix.line_of[i]], expected[i], "line %u", i);
}
