/* Each cause on two allocations made by hand, and then the reports on real code. */
#include "oracles/explain/causes.h"

#include "cli/report/sarif.h"
#include "core/support/text.h"
#include "oracles/evaluate.h"
#include "tests/support/support.h"

#include <glib.h>

#define MATMUL "corpus/programs/matmul.c"

static const char LOOP[] = "function @f {\n"
                           "entry:\n"
                           "  %a, %b = params\n"
                           "  %k = const 1000\n"
                           "  br loop\n"
                           "loop:\n"
                           "  %b = addl %b, %a\n"
                           "  %b = addl %b, %k\n"
                           "  %b = addl %b, %a\n"
                           "  bne %b, loop, exit\n"
                           "exit:\n"
                           "  %r = addl %a, %b\n"
                           "  ret %r\n"
                           "}\n";

enum { A = 16, B = 17, K = 1, R = 0, CALLEE_SAVED = 9, LAPS = 10 };

/* clang-format off */
#define STORE(at, reg) {at, SW_EDIT_MOVE, sw_slot(reg), reg}
#define LOAD(at, reg) {at, SW_EDIT_MOVE, reg, sw_slot(reg)}
#define EVICT(at, reg) {at, SW_EDIT_MOVE, reg, B}
#define EDITS(...) (const SwEdit[]){__VA_ARGS__, {SW_NONE}}
#define NO_EDITS (const SwEdit[]){{SW_NONE}}
/* clang-format on */

static const SwFunction *allocate(const SwProblem *problem, const SwEdit *edits) {
    const SwFunction *fn = problem->function;
    SwAllocation *allocation = sw_allocation_new(test_arena(), fn);
    for (uint32_t i = 0; i < fn->operand_count; i++)
        allocation->regs[i] = (SwReg[]){A, B, K, R}[fn->operands[i].var];
    for (; edits->point != SW_NONE; edits++)
        sw_allocation_add(test_arena(), allocation, *edits);
    SwEvaluation result;
    SwError error;
    cr_assert(sw_evaluate_allocation(test_arena(), problem, allocation, &result, &error), "%s",
              error.message);
    return result.allocated;
}

/* As "cause variable cost", with a ';' after each. */
static const char *causes(const SwEdit *own, const SwEdit *best) {
    SwProblem problem = sw_problem(test_arena(), test_function(LOOP), (SwRegLimit){0});
    problem.frequencies = (SwFrequencies){(uint64_t[]){1, LAPS, 1}, (uint64_t[]){1, LAPS - 1, 1},
                                          (uint64_t[]){0, 0, 1}, 1};
    SwAvoidables found = sw_find_avoidable(test_arena(), &problem, SW_OBJECTIVE_SPILL,
                                           allocate(&problem, own), allocate(&problem, best));
    SwText text = sw_text_new(test_arena());
    for (uint32_t i = 0; i < found.count; i++)
        sw_text_printf(&text, "%s %s %g;", sw_waste_name(found.at[i].cause),
                       found.at[i].variable ? found.at[i].variable : "-", found.at[i].cost);
    return text.chars;
}

Test(causes, a_save_that_the_optimum_lacks) {
    cr_assert_str_eq(causes(EDITS(EVICT(1, CALLEE_SAVED)), NO_EDITS),
                     "needless-save - 4;needless-save - 1;");
}

/* The cheaper code has the second load one instruction later, so the first is the avoidable one. */
Test(causes, a_load_is_cancelled_by_its_neighbour) {
    SwProblem problem = sw_problem(test_arena(), test_function(LOOP), (SwRegLimit){0});
    const SwFunction *own = allocate(&problem, EDITS(STORE(1, A), LOAD(3, A), LOAD(5, A)));
    const SwFunction *best = allocate(&problem, EDITS(STORE(1, A), LOAD(6, A)));
    SwAvoidables found = sw_find_avoidable(test_arena(), &problem, SW_OBJECTIVE_SPILL, own, best);
    cr_assert_eq(found.count, 1);
    cr_assert_eq(found.at[0].inst, own->blocks[1].first_inst);
}

Test(causes, a_load_of_what_a_register_holds_on_every_path) {
    cr_assert_str_eq(causes(EDITS(STORE(1, A), LOAD(7, A)), NO_EDITS),
                     "needless-reload a 4;wrong-value a 1;");
    cr_assert_str_eq(causes(EDITS(STORE(1, A), LOAD(3, A), EVICT(6, A), LOAD(7, A)), NO_EDITS),
                     "wrong-value a 40;wrong-value a 4;wrong-value a 1;");
}

Test(causes, a_second_load_where_the_optimum_has_one) {
    cr_assert_str_eq(causes(EDITS(STORE(1, A), EVICT(3, A), LOAD(3, A), EVICT(4, A), LOAD(5, A)),
                            EDITS(STORE(1, A), EVICT(3, A), LOAD(3, A))),
                     "needless-reload a 40;");
}

Test(causes, a_store_in_the_loop_costs_what_one_before_it_would_not) {
    cr_assert_str_eq(causes(EDITS(STORE(4, A), EVICT(7, A), LOAD(7, A)),
                            EDITS(STORE(1, A), EVICT(7, A), LOAD(7, A))),
                     "hot-block a 9;");
}

Test(causes, a_constant_in_memory) {
    cr_assert_str_eq(causes(EDITS(STORE(2, K), EVICT(4, K), LOAD(4, K)),
                            EDITS(EVICT(4, K), {4, SW_EDIT_REMAT, K, 1})),
                     "missed-remat k 38;missed-remat k 1;");
}

Test(causes, a_load_that_the_optimum_has_nearby_is_not_avoidable) {
    cr_assert_str_eq(causes(EDITS(STORE(1, A), STORE(2, K), EVICT(3, A), LOAD(3, A), LOAD(4, K)),
                            EDITS(STORE(2, A), EVICT(4, A), LOAD(5, A))),
                     "missed-remat k 40;missed-remat k 1;");
}

Test(causes, nothing_is_avoidable_in_the_cheaper_code) {
    cr_assert_str_eq(causes(EDITS(STORE(1, A)), EDITS(STORE(4, B))), "");
}

static double number(const json_t *object, const char *key) {
    cr_assert(json_is_number(json_object_get(object, key)), "no %s", key);
    return json_number_value(json_object_get(object, key));
}

/* Returns how many there are. */
static size_t assert_parts_add_up(const json_t *function, const json_t *result) {
    const json_t *bound =
        json_object_get(json_object_get(result, "bound") ? result : function, "bound");
    const json_t *avoidable = json_object_get(result, "avoidable");
    double sum = 0;
    for (size_t i = 0; i < json_array_size(avoidable); i++) {
        const json_t *each = json_array_get(avoidable, i);
        cr_assert(number(each, "cost") > 0 && number(each, "line") > 0);
        cr_assert_str_eq(json_string_value(json_object_get(each, "file")), MATMUL);
        sum += number(each, "cost");
    }
    cr_assert_float_eq(sum, number(result, "spill_cost") - number(bound, "upper"), 1e-6);
    return json_array_size(avoidable);
}

Test(causes, the_parts_add_up_and_have_lines) {
    json_t *report = test_json(SPILLWAY("gap", "--regs=6", "--timeout=0", "--json", MATMUL));
    size_t place = 0, parts = 0;
    const char *name = NULL;
    json_t *function = NULL, *result = NULL;
    json_array_foreach(json_object_get(report, "functions"), place, function) {
        json_object_foreach(json_object_get(function, "allocators"), name, result) {
            parts += assert_parts_add_up(function, result);
        }
    }
    cr_assert_gt(parts, 20);
}

Test(causes, averages_are_not_swayed_by_one_function) {
    SwAverages averages = sw_average((SwSamples){(double[]){1000, 1, 2, 8}, 4, 4});
    cr_assert_eq(averages.median, 5);
    cr_assert_float_eq(averages.geometric_mean, 11.2468, 1e-4);
}

static void assert_fits_the_terminal(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        cr_assert_leq(g_utf8_strlen(*line, -1), 100, "%s", *line);
}

Test(causes, the_terminal_has_the_answer_first_and_within_100_columns) {
    const char *path =
        test_file("a_name_as_long_as_those_that_build_systems_give.c", test_read(MATMUL));
    Outcome gap = SPILLWAY("gap", "--regs=6", "--timeout=0",
                           "--allocator=briggs,split,swcc,swcc-fat", "--verbose", path, MATMUL);
    cr_assert(g_pattern_match_simple("briggs's spill cost*\nThe largest cause is *.c:*\ncause *",
                                     gap.out),
              "%s", gap.out);
    assert_contains(gap.out, "best spill set");
    assert_fits_the_terminal(gap.out);
    Outcome check = SPILLWAY("check", "--function=multiply_tile", path, MATMUL);
    cr_assert(g_str_has_prefix(check.out, "Correct. Files: 2. Functions: 2."), "%s", check.out);
    assert_fits_the_terminal(check.out);
}

Test(causes, a_summed_check_still_says_what_it_left_out) {
    const char *path = "corpus/examples/lecture.sir";
    Outcome check = SPILLWAY("check", path, path, path, path, "missing.sir");
    cr_assert(g_str_has_prefix(check.out, "Not all checked."), "%s", check.out);
    assert_contains(check.out, "4 of 4");
}

/* Three constants and a parameter are live at once. */
static const char CONSTANTS[] = "sir 1\nfunction @f {\nentry:\n  %a = params\n  %x = const 1000\n"
                                "  %y = const 2000\n  %z = const 3000\n  %a = addl %a, %x\n"
                                "  %a = addl %a, %y\n  %a = addl %a, %z\n  ret %a\n}\n";

Test(causes, without_remat_the_bound_pays_for_memory_and_says_so) {
    const char *path = test_file("constants.sir", CONSTANTS);
    json_t *with = test_json(SPILLWAY("gap", "--regs=3", "--json", path));
    json_t *without = test_json(SPILLWAY("gap", "--regs=3", "--json", "--no-remat", path));
    cr_assert_lt(number(json_object_get(with, "summary"), "upper"), 1);
    cr_assert_geq(number(json_object_get(without, "summary"), "lower"), 5);
    cr_assert(json_is_false(json_object_get(without, "remat")));
    assert_contains(SPILLWAY("gap", "--regs=3", "--no-remat", path).out,
                    "without rematerialisation");
    assert_status(SPILLWAY("gap", "--no-remat", "--allocator=llvm-greedy", path), 2);
}

Test(causes, sarif_has_each_place_and_what_was_refused) {
    const char *path = test_file("a b#.c", test_read(MATMUL));
    Outcome outcome = SPILLWAY("gap", "--regs=6", "--timeout=0", "--sarif=-", path, "missing.c");
    const char *version = NULL, *rule = NULL, *uri = NULL;
    json_t *results = NULL;
    int line = 0, successful = 1;
    assert_status(outcome, 2);
    cr_assert_eq(json_unpack(test_json(outcome), "{ss s[{so s[{sb}]}]}", "version", &version,
                             "runs", "results", &results, "invocations", "executionSuccessful",
                             &successful),
                 0);
    cr_assert_eq(json_unpack(results, "[{ss s[{s{s{ss} s{si}}}]}]", "ruleId", &rule, "locations",
                             "physicalLocation", "artifactLocation", "uri", &uri, "region",
                             "startLine", &line),
                 0);
    cr_assert_str_eq(version, "2.1.0");
    cr_assert(g_pattern_match_simple("file:///*/a%20b%23.c", uri), "%s", uri);
    cr_assert(line > 0 && !successful);
}

Test(causes, sarif_has_a_finding_at_its_source_line) {
    SwFailure failure = {"in.c", "f", .source_file = "in.h", .source_line = 7};
    sw_finding(&failure.error, "value", "lost {x}");
    Sarif sarif = sarif_new(test_arena());
    sarif_add_failures(&sarif, (SwFailures){&failure, 1, 1});
    cr_assert_eq(sarif_write(&sarif, test_path("log.sarif")), 0);
    json_auto_t *log = json_load_file(test_path("log.sarif"), 0, NULL);
    g_autofree char *text = json_dumps(log, JSON_COMPACT);
    assert_contains(
        text, "\"ruleId\":\"value\",\"level\":\"error\",\"message\":{\"text\":\"lost {{x}}\"}");
    assert_contains(text, "{\"uri\":\"in.h\"},\"region\":{\"startLine\":7}");
    assert_contains(text, "\"executionSuccessful\":true");
}
