/* sw_bound: known optima, agreement between the solvers, and what is left when a solver fails. */
#include "core/alloc/swcc/swcc.h"
#include "core/ir/prices.h"
#include "core/support/text.h"
#include "fuzz/faults.h"
#include "fuzz/gen/generate.h"
#include "fuzz/harness/harness.h"
#include "fuzz/random.h"
#include "tests/bound/bounds.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum { PATIENT = 300 };

/* With two registers, a load at 4, a store at 1 and a rematerialisation at 0.2. */
static void assert_optimum(const char *body, double expected) {
    const char *text = sw_format(test_arena(), "function @f {\nentry:\n%s\nret\n}\n", body);
    SwProblem problem = problem_of(test_function(text), 2);
    SwBound bound = bound_of(&problem, unhurried);
    cr_assert_eq(bound.kind, SW_BOUND_CERTIFIED, "%s", text);
    cr_assert_eq(bound.cost.spill_cost, bound.lower);
    double found = sw_cost_value(&problem, bound.lower);
    cr_assert_float_eq(found, expected, 1e-9, "%g for\n%s", found, text);
}

#define MAKE(name) "%" #name " = opaque \"make\"\n"
#define USE(names) "opaque \"use\" " names "\n"
#define PRESSURE MAKE(x) MAKE(y) USE("%x, %y")

Test(bound, known_optima) {
    assert_optimum(PRESSURE, 0);
    assert_optimum(MAKE(a) PRESSURE USE("%a"), 5);
    assert_optimum(MAKE(a) PRESSURE USE("%a") PRESSURE USE("%a"), 9);
    assert_optimum(MAKE(a) "%b = mov %a\n" PRESSURE USE("%a, %b"), 5);
    assert_optimum("%a = const 7\n" PRESSURE USE("%a"), 0.2);
    assert_optimum("%a = undef\n" PRESSURE USE("%a"), 0);
    assert_optimum(MAKE(a) "opaque \"call\" clobbers $0\n" USE("%a"), 0);
    assert_optimum(MAKE(a) "opaque \"call\" clobbers $0, $1\n" USE("%a"), 5);
}

Test(bound, spill_code_goes_where_it_runs_least) {
    assert_optimum(MAKE(a) "br loop\nloop:\n" PRESSURE
                           "opaque.br \"b\" loop weight 9, end weight 1\nend:\n" USE("%a"),
                   5);
    assert_optimum(MAKE(a) "opaque.br \"b\" rare weight 1, end weight 9\nrare:\n" PRESSURE
                           "br end\nend:\n" USE("%a"),
                   0.5);
}

/* The loop runs ten times, and loads `a` each time. On each of the nine ways round, `b` is loaded
 * and stored in the slot of `a`, and `c` in that of `b`. */
Test(bound, a_value_that_must_change_slots_is_loaded_and_stored) {
    assert_optimum("%p = opaque \"make\"\n%q = opaque \"make\"\nbr loop(%p, %q)\n"
                   "loop(%a, %b):\nopaque \"call\" clobbers $0, $1\nopaque \"use\" %a\n"
                   "opaque \"call\" clobbers $0, $1\n%c = opaque \"make\"\n"
                   "opaque.br \"b\" loop(%b, %c) weight 9, end weight 1\nend:",
                   2 + 10 * 4 + 9 * (4 + 1 + 1));
}

Test(bound, two_values_in_memory_that_merge_need_a_copy_on_the_rarer_path) {
    assert_optimum("%p = opaque \"make\"\n%q = opaque \"make\"\nopaque \"call\" clobbers $0, $1\n"
                   "opaque.br \"b\" join(%p) weight 3, join(%q) weight 1\n"
                   "join(%a):\nopaque \"call\" clobbers $0, $1\nopaque \"use\" %a",
                   2 + (4 + 1) / 4.0 + 4);
}

static double with_size(const char *body) {
    SwProblem problem =
        problem_of(test_function(sw_format(test_arena(), "function @f {\nentry:\n%s}\n", body)), 2);
    sw_set_prices(test_arena(), &problem, (SwPrices){400, 100, 20, 20, 1000});
    SwBound bound = bound_of(&problem, unhurried);
    cr_assert_eq(bound.kind, SW_BOUND_CERTIFIED, "%s", body);
    return sw_cost_value(&problem, bound.lower);
}

/* Each instruction costs 10 more, so one in a block beats one on each of its edges. */
Test(bound, with_a_price_on_size_arms_share_their_spill_code) {
    cr_assert_eq(with_size(MAKE(a) PRESSURE "br fork\nfork:\nopaque.br \"b\" left, right\n"
                                            "left:\n" USE("%a") "ret\nright:\n" USE("%a") "ret\n"),
                 25);
    cr_assert_eq(with_size("opaque.br \"b\" left, right\nleft:\n" MAKE(
                     a) "br join\n"
                        "right:\n" MAKE(a) "br join\njoin:\n" PRESSURE USE("%a") "ret\n"),
                 25);
}

Test(bound, a_fault_in_the_allocators_preserved_set_does_not_reach_it) {
    SwProblem problem = problem_of(
        test_function("function @f {\n%a = fconst 1.0\nopaque \"use\" %a:$f2\nret\n}\n"), 2);
    SwBoundSettings settings = unhurried;
    settings.lower_only = true;
    cr_assert(fault_seed("preserved-set", &(SwError){0}));
    cr_assert_eq(sw_cost_value(&problem, bound_of(&problem, settings).lower), 5);
}

static SwProblem generated(uint64_t seed, uint32_t instructions) {
    GenOptions options = {
        .target = &sw_sw1600, .regs = {{4, 4}}, .pressure = 4, .instructions = instructions};
    return problem_of(sw_program_function(generate_from_seed(test_arena(), &options, seed), "main"),
                      4);
}

Test(bound, z3_agrees_with_cbc) {
    SwBoundSettings by_z3 = unhurried;
    by_z3.solver = SW_SOLVER_Z3;
    for (uint64_t seed = 0; seed < 12; seed++) {
        SwProblem problem = generated(seed, 40);
        SwBound cbc = bound_of(&problem, unhurried);
        SwBound z3 = bound_of(&problem, by_z3);
        cr_assert_gt(cbc.lower, 0);
        cr_assert_eq(cbc.lower, z3.lower, "seed %u", (unsigned)seed);
        cr_assert_not_null(z3.allocated);
    }
}

Test(bound, the_harness_finds_no_allocation_below_it) {
    const Harness *harness = harness_find("bound", &(SwError){0});
    for (uint64_t seed = 0; seed < 12; seed++) {
        Random random = {seed};
        uint8_t genes[24 * GENE_BYTES];
        for (size_t i = 0; i < sizeof genes; i++)
            genes[i] = (uint8_t)random_next(&random);
        Finding finding = {0};
        cr_assert(
            harness_run(test_arena(), harness, &(Setup){0}, (Bytes){genes, sizeof genes}, &finding),
            "seed %u: %s", (unsigned)seed, finding.message);
    }
}

Test(bound, a_cost_below_it_is_a_finding) {
    SwProblem problem = generated(1, 40);
    SwBoundSettings settings = unhurried;
    settings.has_upper = true;
    settings.upper = bound_of(&problem, unhurried).lower - 1;
    SwError error;
    cr_assert_not(sw_bound(test_arena(), &problem, &settings, &(SwBound){0}, &error));
    cr_assert_str_eq(error.rule, SW_RULE_UNSOUND);
}

Test(bound, refuses_frequencies_that_do_not_conserve_flow) {
    SwProblem problem = problem_of(test_function("function @f {\nbr end\nend:\nret\n}\n"), 2);
    problem.frequencies.blocks[1]++;
    SwError error;
    cr_assert_not(sw_bound(test_arena(), &problem, &unhurried, &(SwBound){0}, &error));
    assert_contains(error.message, "do not conserve flow at block end");
}

/* swcc moves loads down to their uses, and so beats every allocation of the order as written. */
Test(bound, a_reordered_block_has_a_bound_of_its_own) {
    SwProgram *program = test_parse(test_read("corpus/examples/swcc-fat.sir"));
    SwProblem problem = problem_of(sw_program_function(program, "main"), 8);
    SwError error;
    SwAllocation *allocation = sw_swcc.allocate(&sw_swcc, test_arena(), &problem, &error);
    uint64_t cost =
        sw_cost(&problem, sw_apply(test_arena(), &problem, allocation, &error)).spill_cost;
    cr_assert_lt(cost, bound_of(&problem, unhurried).lower);
    SwBoundSettings settings = unhurried;
    settings.order = allocation->order;
    SwBound own = bound_of(&problem, settings);
    cr_assert_eq(own.kind, SW_BOUND_CERTIFIED);
    cr_assert_leq(own.lower, cost);
    cr_assert_arr_eq(own.allocation->order, allocation->order,
                     problem.function->inst_count * sizeof(uint32_t));
}

/* ---- Intervals ---- */

/* `optimal` must still give an allocation. */
static void assert_interval(SwBoundSettings settings, const char *why) {
    SwProblem problem = generated(2, 60);
    SwBound bound = bound_of(&problem, settings);
    cr_assert_eq(bound.kind, SW_BOUND_INTERVAL);
    cr_assert_str_eq(bound.why, why);
    cr_assert_lt(bound.lower, bound_of(&problem, unhurried).lower);
    SwAllocator optimal = {sw_optimal.name, sw_optimal.allocate, &settings};
    SwError error;
    SwFunction *allocated = sw_allocate(test_arena(), &optimal, &problem, &error);
    cr_assert(allocated &&
              sw_check(test_arena(), problem.function, allocated, problem.regs, &error));
}

Test(interval, without_time_nothing_is_solved) {
    assert_interval((SwBoundSettings){0}, "not solved");
}

Test(interval, past_the_size_limit) {
    assert_interval((SwBoundSettings){.seconds = PATIENT, .max_variables = 10},
                    "the model is over the size limit");
}

Test(interval, when_the_solver_heeds_its_deadline) {
    assert_interval((SwBoundSettings){.seconds = 1e-9, .in_process = true}, "ran out of time");
}

static void hang(void) {
    for (;;)
        pause();
}

Test(interval, when_the_solver_hangs) {
    pthread_atfork(NULL, NULL, hang);
    assert_interval((SwBoundSettings){.seconds = 0.05}, "ran out of time");
}

static void die(void) { raise(SIGKILL); }

Test(interval, when_the_solver_crashes) {
    pthread_atfork(NULL, NULL, die);
    assert_interval((SwBoundSettings){.seconds = PATIENT}, "crashed");
}

/* ---- The allocator ---- */

Test(optimal, passes_the_checker_the_interpreter_and_qemu) {
    const char *const cases[][2] = {{"corpus/programs/graph_search.c", "6"},
                                    {"corpus/programs/fft.c", "4"},
                                    {"corpus/programs/nbody.c", "all"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        Outcome outcome = SPILLWAY_FAST("check", "--native", "--json", "--allocator", "optimal",
                                        "--max-nodes=20", "--regs", cases[i][1], cases[i][0]);
        assert_status(outcome, 0);
        assert_contains(outcome.out, "same as the interpreter and GCC");
    }
}
