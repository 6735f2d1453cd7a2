#include "core/alloc/split/split.h"

#include "core/alloc/split/spill_problem.h"
#include "core/ir/prices.h"
#include "core/support/min_cut.h"
#include "core/support/text.h"
#include "fuzz/gen/generate.h"
#include "fuzz/random.h"
#include "oracles/driver/allocate.h"
#include "tests/bound/bounds.h"

#include <math.h>

static SwCost cost_of(const SwProblem *problem) {
    SwEvaluation judged;
    SwError error;
    cr_assert(sw_allocate_judged(test_arena(), &sw_split, problem, &(SwHooks){0}, &judged, &error),
              "%s", error.message);
    return judged.cost;
}

static SwProblem problem_with(const char *body, uint8_t regs) {
    return problem_of(
        test_function(sw_format(test_arena(), "function @f {\nentry:\n%s\nret\n}\n", body)), regs);
}

static void assert_costs(const char *body, uint8_t regs, double expected) {
    SwProblem problem = problem_with(body, regs);
    double found = sw_cost_value(&problem, cost_of(&problem).spill_cost);
    cr_assert_float_eq(found, expected, 1e-3, "%g for\n%s", found, body);
}

static SwPlan plan_of(const SwProblem *problem) {
    SwPlan plan = {
        .arena = test_arena(), .problem = problem, .fn = problem->function, .regs = problem->regs};
    sw_survey_ways(&plan);
    cr_assert(sw_coalesce_values(&plan, &(SwError){0}));
    sw_cut_segments(&plan);
    return plan;
}

static SwSpillProblem packed(SwPlan *plan) {
    SwClassPressure pressures[SW_CLASSES];
    sw_measure_pressure(plan, pressures);
    plan->spill_links = sw_untangle(plan);
    SwSpillProblem spill = sw_spill_problem(test_arena(), plan, &pressures[SW_INT], 0);
    sw_pack_zones(&spill, 0);
    return spill;
}

static bool has_hopeless_values(const SwProblem *problem) {
    SwPlan plan = plan_of(problem);
    return plan.blocks[0].segments.start > 0;
}

#define MAKE(name) "%" #name " = opaque \"make\"\n"
#define USE(names) "opaque \"use\" " names "\n"
#define PRESSURE MAKE(x) MAKE(y) USE("%x, %y")
#define LOOP(name, body)                                                                           \
    "br " name "\n" name ":\n" body "opaque.br \"b\" " name " weight 9, after_" name               \
    " weight 1\nafter_" name ":\n"

Test(split, is_the_default) { cr_assert_eq(sw_allocators[0], &sw_split); }

Test(split, spill_code_stays_out_of_loops) {
    assert_costs(MAKE(a) LOOP("pressed", PRESSURE) LOOP("using", USE("%a")), 2, 5);
}

Test(split, spill_code_goes_to_the_rare_path) {
    assert_costs(MAKE(a) "opaque.br \"b\" rare weight 1, end weight 9\nrare:\n" PRESSURE
                         "br end\nend:\n" USE("%a"),
                 2, 0.5);
}

Test(split, the_value_that_a_loop_does_not_use_goes) {
    assert_costs(MAKE(a) MAKE(b) LOOP("l", MAKE(x) USE("%x, %b")) USE("%a"), 2, 5);
}

Test(split, a_constant_is_rematerialised) {
    assert_costs("%a = const 7\n" PRESSURE USE("%a"), 2, 0.2);
}

/* The return address costs 5, and so does the third register, which is callee-saved. */
Test(split, a_register_is_saved_only_if_that_pays) {
    assert_costs("%a = const 7\ncall @g()\n" USE("%a"), 3, 5.2);
    assert_costs(MAKE(a) LOOP("l", "call @g()\n" USE("%a")), 3, 10);
}

Test(split, a_value_is_loaded_once_for_two_registers) {
    assert_costs(MAKE(a) PRESSURE "opaque \"use\" %a:$0, %a:$1\n", 2, 5);
}

#define CASE(name) name ":\n" USE("%a") "br end\n"
#define RARE_USES(usual)                                                                           \
    MAKE(a)                                                                                        \
    PRESSURE "opaque.br \"b\" fan weight 1, end weight " #usual "\nfan:\n"                         \
             "opaque.br \"b\" p, q, r, end\n" CASE("p") CASE("q") CASE("r") "end:"

Test(split, a_price_on_size_buys_one_load_in_place_of_three) {
    SwProblem problem = problem_with(RARE_USES(1), 2);
    cr_assert_eq(cost_of(&problem).loads, 3);
    sw_set_prices(test_arena(), &problem, (SwPrices){400, 100, 20, 20, .size = 50});
    SwCost cost = cost_of(&problem);
    cr_assert_eq(cost.loads, 1);
    cr_assert_float_eq(sw_cost_value(&problem, cost.spill_cost), 1 + 4 * 0.5 + 2 * 0.5, 1e-3);
}

Test(split, cold_code_gets_few_instructions_by_default) {
    SwProblem problem = problem_with(RARE_USES(500), 2);
    cr_assert_eq(cost_of(&problem).loads, 1);
}

/* The inner loop is long, so each value's way from one use to the next is very long. */
Test(split, the_value_that_a_whole_nest_does_not_use_goes) {
    SwText inner = sw_text_new(test_arena());
    for (int i = 0; i < 200; i++)
        sw_text_put(&inner, "%x = opaque \"make\"\n%y = opaque \"step\" %x\n" USE("%y"));
    SwProblem problem =
        problem_with(sw_format(test_arena(), "%s" LOOP("outer", LOOP("inner", "%s") "%s") "%s",
                               MAKE(a) MAKE(b), inner.chars, USE("%b"), USE("%a")),
                     2);
    SwPlan plan = plan_of(&problem);
    SwSpillProblem spill = packed(&plan);
    double first = sw_cost_value(&problem, (uint64_t)sw_place_ranges(&spill));
    cr_assert_float_eq(first, 5, 0.2, "%g before any negotiation", first);
}

#define COPY_BEFORE_BRANCH(rare, usual)                                                            \
    MAKE(a)                                                                                        \
    "%b = mov %a\nopaque.br \"b\" join weight " #rare ", other weight " #usual "\n"                \
    "other:\n" MAKE(b) "br join\njoin:\n%b = addl %b, 1\n" USE("%a, %b")

static double total_cost(const char *body, uint8_t regs) {
    SwProblem problem = problem_with(body, regs);
    return sw_cost_value(&problem, cost_of(&problem).total_cost);
}

/* On the usual edge it would save less than the jump that the edge then needs. */
Test(split, a_copy_sinks_to_a_rare_edge) {
    cr_assert_float_eq(total_cost(COPY_BEFORE_BRANCH(1, 9), 2), 0.02, 1e-3);
    cr_assert_float_eq(total_cost(COPY_BEFORE_BRANCH(9, 1), 2), 0.2, 1e-3);
}

Test(split, a_copy_stays_if_its_source_changes) {
    cr_assert_float_eq(total_cost(MAKE(a) "%b = mov %a\n%a = addl %a, 1\n"
                                          "opaque.br \"b\" rare weight 1, end weight 9\n"
                                          "rare:\n" USE("%b") "br end\nend:\n" USE("%a"),
                                  2),
                       0.2, 1e-3);
}

/* The pressure leaves one register, and one load serves both variables. */
Test(split, variables_that_copies_keep_equal_are_one_value) {
    assert_costs(MAKE(a) "%b = mov %a\n" MAKE(x) USE("%x") USE("%a, %b"), 2, 0);
    assert_costs(MAKE(a) "%b = mov %a\n%c = mov %a\n" PRESSURE USE("%b") USE("%c") USE("%a"), 2, 5);
    cr_assert_eq(total_cost(MAKE(a) "%b = mov %a\n" LOOP("l", USE("%a") USE("%b")), 2), 0);
}

Test(split, a_copy_is_kept_if_either_side_changes_on_some_path) {
    const char *const changes[] = {"%a = addl %a, 1\n", "%b = addl %b, 1\n", "%b = mov %c\n"};
    for (size_t i = 0; i < SW_COUNT(changes); i++) {
        const char *body = sw_format(test_arena(), "%s" LOOP("l", USE("%%a, %%b, %%c") "%s"),
                                     MAKE(a) MAKE(c) "%b = mov %a\n", changes[i]);
        cr_assert_gt(total_cost(body, 4), 0, "%s", changes[i]);
    }
}

Test(split, a_result_outside_the_registers_leaves_before_a_deleted_copy) {
    assert_costs(MAKE(a) "%r:$7 = opaque \"make\"\n%b = mov %a\n" PRESSURE USE("%r, %b"), 2, 10);
}

/* %kept is in the callee-saved register since the first call. The rare call can keep one value. */
Test(split, a_rare_call_leaves_a_callee_saved_register_to_its_holder) {
    SwProblem problem = problem_with(
        MAKE(kept) LOOP("first", "call @g()\n" USE("%kept")) MAKE(a) "br l\nl:\n" USE(
            "%a") "opaque.br \"b\" rare weight 1, latch weight 100000\nrare:\ncall @g()\nbr latch\n"
                  "latch:\nopaque.br \"b\" l weight 9, end weight 1\nend:\n" USE("%kept"),
        8);
    cr_assert_eq(cost_of(&problem).moves, 0);
}

#define CLOBBER "opaque \"c\" clobbers $0\n"
#define AROUND_A_CALL                                                                              \
    "opaque.br \"b\" call weight 1, end weight 3\ncall:\n" CLOBBER "br end\nend:\n" USE("%a, %b")

/* The first call puts %a in $1. The second is as cheap for either value, and keeps only $1. */
Test(split, the_value_that_is_spilled_round_a_call_is_the_one_that_would_move) {
    static const char *const bodies[] = {MAKE(a) CLOBBER MAKE(b) AROUND_A_CALL,
                                         MAKE(b) USE("%b") MAKE(a) CLOBBER MAKE(b) AROUND_A_CALL};
    for (size_t i = 0; i < SW_COUNT(bodies); i++) {
        SwProblem problem = problem_with(bodies[i], 2);
        SwCost cost = cost_of(&problem);
        cr_assert_eq(cost.moves, 0);
        cr_assert_float_eq(sw_cost_value(&problem, cost.spill_cost), 1.25, 1e-3);
    }
}

/* %a cannot keep one register. The three edges are each rarer than any one that all paths take. */
Test(split, one_move_serves_for_three_that_run_as_often) {
    const char *body =
        MAKE(a) "opaque \"c\" clobbers $0\nbr fan\nfan:\nopaque.br \"b\" p, q, r\n" CASE("p")
            CASE("q") CASE("r") "end:\nbr last\nlast:\nopaque \"c\" clobbers $1\n" USE("%a");
    SwProblem problem = problem_with(body, 2);
    cr_assert_eq(cost_of(&problem).moves, 1);
}

Test(split, a_variable_is_rematerialised_while_it_holds_a_constant) {
    assert_costs("%i = const 7\n" PRESSURE LOOP("l", "%i = addl %i, 1\n") USE("%i"), 2, 0.2);
    assert_costs("%i = const 7\n" LOOP("l", PRESSURE "%i = addl %i, 1\n") USE("%i"), 2, 50);
}

/* Blocks in one loop, each of which changes one of many values. */
static const char *crowded_loop(uint32_t blocks, uint32_t values) {
    Random random = {1};
    SwText text = sw_text_new(test_arena());
    for (uint32_t i = 0; i < values; i++)
        sw_text_printf(&text, "%%v%u = opaque \"make\"\n", i);
    for (uint32_t i = 0; i < blocks; i++) {
        uint32_t changed = random_below(&random, values);
        sw_text_printf(&text, "br b%u\nb%u:\n%%v%u = addl %%v%u, %%v%u\n", i, i, changed, changed,
                       random_below(&random, values));
    }
    sw_text_put(&text, "bne %v0, b0, out\nout:\n");
    for (uint32_t i = 0; i < values; i++)
        sw_text_printf(&text, "opaque \"use\" %%v%u\n", i);
    return text.chars;
}

Test(split, hopeless_values_get_no_segments) {
    enum { BLOCKS = 300, VALUES = 300 };
    SwProblem problem = problem_with(crowded_loop(BLOCKS, VALUES), 8);
    cr_assert_lt(plan_of(&problem).segments.count, BLOCKS * VALUES / 10);
}

static void add_gap(const SwProblem *problem, double *cost, double *lower) {
    SwBound bound = bound_of(problem, unhurried);
    if (bound.kind == SW_BOUND_INTERVAL)
        return;
    *cost += sw_cost_value(problem, cost_of(problem).spill_cost);
    *lower += sw_cost_value(problem, bound.lower);
}

/* %a stays live, so the parameter has a slot of its own, which the pressure then needs. */
Test(split, an_argument_is_loaded_once_for_a_register_and_a_slot) {
    SwProblem problem =
        problem_with(MAKE(a) PRESSURE "br next(%a)\nnext(%p):\n" USE(
                         "%p") "%x2 = opaque \"make\"\n%y2 = opaque \"make\"\n" USE("%x2, %y2")
                         USE("%p") USE("%a"),
                     2);
    cr_assert_eq(cost_of(&problem).loads, 3);
}

Test(split, is_near_the_optimum_among_hopeless_values) {
    double cost = 0;
    double lower = 0;
    SwProblem problem = problem_with(crowded_loop(40, 60), 5);
    cr_assert(has_hopeless_values(&problem));
    add_gap(&problem, &cost, &lower);
    cr_assert(lower > 0 && cost <= 1.02 * lower, "%g against %g", cost, lower);
}

/* Each handler may jump to any. Most use %a, some use %b, and one needs a register of its own. */
Test(split, a_tangle_of_jumps_goes_through_a_hub) {
    enum { HANDLERS = 16 };
    SwText text = sw_text_new(test_arena());
    sw_text_put(&text, MAKE(a) MAKE(b) MAKE(idle) "br h0\n");
    for (int from = 0; from < HANDLERS; from++) {
        sw_text_printf(&text, "h%d:\n%s%sopaque.br \"jump\" end", from,
                       from == 5 ? MAKE(x) USE("%x") : "", from % 4 ? USE("%a") : USE("%b"));
        for (int to = 0; to < HANDLERS; to++)
            sw_text_printf(&text, ", h%d", to);
        sw_text_put(&text, "\n");
    }
    sw_text_put(&text, "end:\n" USE("%idle"));
    SwProblem problem = problem_with(text.chars, 2);
    SwPlan plan = plan_of(&problem);
    cr_assert_lt(sw_untangle(&plan).count, plan.links.count / 4);
    double cost = 0;
    double lower = 0;
    add_gap(&problem, &cost, &lower);
    cr_assert(lower > 0 && cost <= 1.02 * lower, "%g against %g", cost, lower);
}

static SwProblem generated(uint64_t seed, uint8_t regs, uint32_t pressure, uint32_t instructions) {
    GenOptions options = {.target = &sw_sw1600,
                          .regs = {{regs, regs}},
                          .pressure = pressure,
                          .instructions = instructions};
    SwProgram *program = generate_from_seed(test_arena(), &options, seed);
    return problem_of(sw_program_function(program, "main"), regs);
}

Test(split, is_correct_among_hopeless_values_of_every_shape) {
    uint32_t pruned = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        SwProblem problem = generated(seed, 5, 40, 400);
        cr_assert_gt(cost_of(&problem).loads, 0);
        pruned += has_hopeless_values(&problem);
    }
    cr_assert_geq(pruned, 5);
}

Test(split, is_near_the_optimum_on_generated_programs) {
    double cost = 0;
    double lower = 0;
    for (uint64_t seed = 0; seed < 25; seed++) {
        SwProblem problem = generated(seed, 8, 8, 60);
        add_gap(&problem, &cost, &lower);
    }
    cr_assert(lower > 0 && cost <= 1.05 * lower, "%g against %g", cost, lower);
}

static double cost_of_ranges(const SwSpillProblem *spill) {
    double cost = 0;
    for (uint32_t i = 0; i < spill->ranges.count; i++)
        cost += sw_range_cost(spill, &spill->ranges.at[i]);
    return cost;
}

Test(split, eviction_keeps_to_the_capacities_and_never_costs_more) {
    uint32_t improved = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        SwProblem problem = generated(seed, 6, 12, 200);
        SwPlan plan = plan_of(&problem);
        SwSpillProblem spill = packed(&plan);
        double before = sw_place_ranges(&spill);
        sw_evict(&spill, before, INFINITY);
        cr_assert_leq(cost_of_ranges(&spill), (1 + 1e-6) * before);
        improved += cost_of_ranges(&spill) < 0.995 * before;
        for (uint32_t point = 0; point < spill.points.count; point++)
            cr_assert_geq(spill.points.at[point].residual, 0);
    }
    cr_assert_geq(improved, 10);
}

Test(split, negotiation_keeps_to_the_capacities_and_never_costs_more) {
    uint32_t improved = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        SwProblem problem = generated(seed, 6, 12, seed % 2 ? 100 : 1000);
        SwPlan plan = plan_of(&problem);
        SwSpillProblem spill = packed(&plan);
        double before = sw_place_ranges(&spill);
        double after = sw_negotiate(&spill, before, 1);
        cr_assert_leq(after, before);
        cr_assert_float_eq(cost_of_ranges(&spill), after, 1e-6 * before);
        improved += after < 0.995 * before;
        for (uint32_t point = 0; point < spill.points.count; point++)
            cr_assert_geq(spill.points.at[point].residual, 0);
    }
    cr_assert_geq(improved, 10);
}

Test(split, ranking_agrees_with_a_stable_sort) {
    enum { MOST = 300 };
    Random random = {1};
    for (uint32_t count = 0; count <= MOST;
         count += count < 10 || (count > 125 && count < 130) ? 1 : 29) {
        SwRanked items[MOST];
        float keys[MOST];
        for (uint32_t i = 0; i < count; i++)
            items[i] = (SwRanked){keys[i] = ldexpf((float)random_below(&random, 20),
                                                   (int)random_below(&random, 9) * 10 - 40),
                                  i};
        sw_rank(test_arena(), items, count);
        for (uint32_t i = 0; i < count; i++) {
            cr_assert_eq(items[i].key, keys[items[i].id]);
            cr_assert(!i || items[i - 1].key > items[i].key ||
                      (items[i - 1].key == items[i].key && items[i - 1].id < items[i].id));
        }
    }
}

enum { NODES = 7, ARCS = 12 };

typedef struct {
    int64_t charges[NODES];
    uint32_t from[ARCS], to[ARCS], cost[ARCS];
} CutProblem;

static int64_t price(const CutProblem *problem, uint32_t on) {
    int64_t sum = 0;
    for (int i = 0; i < NODES; i++)
        sum += on >> i & 1 ? problem->charges[i] : 0;
    for (int i = 0; i < ARCS; i++)
        sum += !(on >> problem->from[i] & 1) && on >> problem->to[i] & 1 ? problem->cost[i] : 0;
    return sum;
}

Test(split, the_minimum_cut_agrees_with_a_search) {
    SwCut cut = {.arena = test_arena()};
    Random random = {1};
    for (int round = 0; round < 500; round++) {
        CutProblem problem;
        sw_cut_start(&cut, NODES, ARCS, round % 2);
        for (uint32_t i = 0; i < NODES; i++)
            sw_cut_charge(&cut, i, problem.charges[i] = (int64_t)random_below(&random, 11) - 5);
        for (int i = 0; i < ARCS; i++) {
            problem.from[i] = random_below(&random, NODES);
            problem.to[i] = random_below(&random, NODES);
            problem.cost[i] = random_below(&random, 5);
            sw_cut_connect(&cut, problem.from[i], problem.to[i], problem.cost[i]);
        }
        cr_assert(sw_cut_solve(&cut));
        uint32_t found = 0;
        for (uint32_t i = 0; i < NODES; i++)
            found |= (uint32_t)sw_cut_is_on(&cut, i) << i;
        bool is_best = true;
        for (uint32_t on = 0; on < 1U << NODES; on++) {
            int64_t more = price(&problem, on) - price(&problem, found);
            is_best &= more > 0 || (more == 0 && (on | found) == (round % 2 ? found : on));
        }
        cr_assert(is_best, "round %d", round);
    }
}
