/* The total cost: known optima, the moves that are forced, and the reports. */
#include "core/ir/prices.h"
#include "core/support/text.h"
#include "tests/bound/bounds.h"

static SwProblem problem_with(const char *body, uint8_t regs) {
    return problem_of(test_function(sw_format(test_arena(), "function @f {\n%s\n}\n", body)), regs);
}

static SwBound total_of(const SwProblem *problem, SwBoundSettings settings) {
    settings.objective = SW_OBJECTIVE_TOTAL;
    return bound_of(problem, settings);
}

static void assert_total(const char *body, uint8_t regs, double expected) {
    SwProblem problem = problem_with(body, regs);
    SwBound bound = total_of(&problem, unhurried);
    cr_assert_eq(bound.kind, SW_BOUND_CERTIFIED, "%s", body);
    cr_assert_eq(bound.cost.total_cost, bound.lower);
    double found = sw_cost_value(&problem, bound.lower);
    cr_assert_float_eq(found, expected, 1e-4, "%g for\n%s", found, body);
}

#define LOOP(body)                                                                                 \
    "entry:\n%n = opaque \"make\"\nbr loop(%n)\nloop(%i):\n" body                                  \
    "\nopaque.br \"b\" loop(%j) weight 9, end weight 1\nend:\nret"

Test(total, moves_between_fixed_registers) {
    assert_total("%a:$16 = params\nopaque \"use\" %a:$16\nret", 0, 0);
    assert_total("%a:$16 = params\nopaque \"use\" %a:$17\nret", 0, 0.2);
    assert_total("%a:$16 = params\n%b = mov %a\nopaque \"use\" %a:$16, %b:$17\nret", 0, 0.2);
    assert_total("%a:$16 = params\nopaque \"op\"\nopaque \"use\" %a:$16\nret", 2, 0.4);
    assert_total("%a = const 7\n%b = const 7\nopaque \"use\" %a:$16, %b:$17\nret", 0, 0);
}

/* The back edge runs 9 times, and the block 10. */
Test(total, a_loop_whose_next_value_overlaps_its_last_needs_a_move) {
    assert_total(LOOP("%j = opaque \"op\" %i"), 0, 0);
    assert_total(LOOP("%j = opaque \"op\" %i\nopaque \"use\" %i"), 0, 1.8);
    assert_total(LOOP("%j early = opaque \"op\" %i"), 0, 1.8);
}

Test(total, a_tied_source_that_lives_on_is_copied) {
    assert_total("%a = opaque \"make\"\n%b tied 0 = opaque \"op\" %a\nopaque \"use\" %a, %b\nret",
                 0, 0.2);
}

Test(total, an_exchange_takes_a_third_move_that_the_bound_does_not_claim) {
    SwProblem problem =
        problem_with("%a:$16, %b:$17 = params\nopaque \"use\" %a:$17, %b:$16\nret", 0);
    SwBound bound = total_of(&problem, unhurried);
    cr_assert_eq(bound.kind, SW_BOUND_INTERVAL);
    cr_assert_float_eq(sw_cost_value(&problem, bound.lower), 0.4, 1e-9);
    cr_assert_float_eq(sw_cost_value(&problem, bound.upper), 0.6, 1e-9);
}

#define CALL "opaque \"call\" %a:$16 clobbers $16\n"

Test(total, a_model_that_is_too_large_leaves_the_spills_and_the_forced_moves) {
    SwProblem problem =
        problem_with("entry:\n%a:$16 = params\n" CALL "br next\nnext:\n" CALL CALL "ret", 0);
    SwBoundSettings settings = unhurried;
    settings.max_variables = 8;
    SwBound bound = total_of(&problem, settings);
    cr_assert_str_eq(bound.why, "only the moves that are forced were counted");
    cr_assert_float_eq(sw_cost_value(&problem, bound.certified), 0.4, 1e-9);
    cr_assert_float_eq(sw_cost_value(&problem, total_of(&problem, unhurried).lower), 0.6, 1e-9);
}

Test(total, z3_finds_the_same) {
    SwProblem problem = problem_with(LOOP("%j = opaque \"op\" %i\nopaque \"use\" %i"), 3);
    SwBoundSettings settings = unhurried;
    settings.solver = SW_SOLVER_Z3;
    SwBound bound = total_of(&problem, settings);
    cr_assert_eq(bound.kind, SW_BOUND_SOLVER_OPTIMAL);
    cr_assert_eq(bound.lower, total_of(&problem, unhurried).lower);
}

/* ---- The command ---- */

static double number(const json_t *object, const char *key) {
    cr_assert(json_is_number(json_object_get(object, key)), "no %s", key);
    return json_number_value(json_object_get(object, key));
}

static const json_t *result_of(const json_t *function, const char *allocator) {
    return json_object_get(json_object_get(function, "allocators"), allocator);
}

static json_t *gaps_of(const char *objective) {
    json_t *report = test_json(SPILLWAY_FAST(
        "gap", "--json", "--objective", objective, "--allocator", "optimal,split,briggs", "--jobs",
        "1", "--timeout", "60", "--max-variables", "6000", "corpus/programs/graph_search.c"));
    cr_assert_str_eq(json_string_value(json_object_get(report, "objective")), objective);
    return report;
}

/* Returns the part of it that is for moves. */
static double assert_avoidable_adds_up(const json_t *result, double upper) {
    double sum = 0;
    double moves = 0;
    size_t i = 0;
    json_t *each = NULL;
    json_array_foreach(json_object_get(result, "avoidable"), i, each) {
        sum += number(each, "cost");
        if (!strcmp(json_string_value(json_object_get(each, "cause")), "needless-move"))
            moves += number(each, "cost");
    }
    cr_assert_float_eq(sum, number(result, "total_cost") - upper, 1e-6);
    return moves;
}

Test(total, gap_holds_the_total_cost_against_the_bound_and_finds_needless_moves) {
    json_auto_t *report = gaps_of("total");
    double moves = 0;
    size_t i = 0;
    json_t *function = NULL;
    json_array_foreach(json_object_get(report, "functions"), i, function) {
        const json_t *bound = json_object_get(function, "bound");
        const json_t *briggs = result_of(function, "briggs");
        double upper = number(bound, "upper");
        cr_assert_eq(number(result_of(function, "optimal"), "total_cost"), upper);
        cr_assert_leq(upper, number(result_of(function, "split"), "total_cost"));
        cr_assert(number(function, "instructions") > 40 || number(bound, "lower") == upper);
        if (number(bound, "lower") > 0)
            cr_assert_float_eq(number(briggs, "gap"),
                               number(briggs, "total_cost") / number(bound, "lower") - 1, 1e-9);
        moves += assert_avoidable_adds_up(briggs, upper);
    }
    cr_assert_gt(moves, 0);
}

Test(total, of_equal_spill_costs_optimal_has_the_cheapest_moves) {
    json_auto_t *report = gaps_of("spill");
    uint32_t ties = 0;
    size_t i = 0;
    json_t *function = NULL;
    json_array_foreach(json_object_get(report, "functions"), i, function) {
        const json_t *optimal = result_of(function, "optimal");
        const json_t *split = result_of(function, "split");
        if (number(optimal, "spill_cost") != number(split, "spill_cost"))
            continue;
        cr_assert_leq(number(optimal, "total_cost"), number(split, "total_cost"));
        ties += number(split, "moves") > 0;
    }
    cr_assert_gt(ties, 0);
}

Test(total, the_report_names_its_objective_and_refuses_another) {
    const char *path = "corpus/examples/lecture.sir";
    assert_contains(SPILLWAY("gap", "--objective", "Total", "--allocator", "briggs", path).out,
                    "briggs's total cost of");
    Outcome outcome = SPILLWAY("gap", "--objective", "speed", path);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "--objective takes spill or total, not 'speed'");
}
