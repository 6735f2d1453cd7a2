#include "core/support/text.h"
#include "tests/support/support.h"

#include <glib.h>
#include <unistd.h>

#define TOUR "corpus/examples/tour.sir"

static void assert_refusal(Outcome outcome, const char *cause) {
    assert_status(outcome, 2);
    assert_contains(outcome.err, cause);
}

Test(cli, run_gives_the_program_s_output_and_status_before_and_after) {
    cr_assert_str_eq(SPILLWAY("run", TOUR).out, "55 3 7.5\n");
    Outcome after = SPILLWAY("run", TOUR, "--allocator", "briggs", "--regs", "4", "--stats");
    cr_assert_str_eq(after.out, "55 3 7.5\n");
    assert_contains(after.err, "spill loads: ");
    char *counter = test_file("argc.sir", "sir 1\nfunction @main {\n%n = params\nret %n\n}\n");
    assert_status(SPILLWAY("run", counter, "--", "a", "-b"), 3);
}

Test(cli, an_allocation_can_be_written_verified_and_run) {
    char *after = test_path("after.sir");
    assert_status(SPILLWAY("alloc", TOUR, "--regs", "4", "-o", after), 0);
    assert_status(SPILLWAY("verify", TOUR, after), 0);
    cr_assert_str_eq(SPILLWAY("run", after).out, "55 3 7.5\n");
    cr_assert_str_eq(SPILLWAY("alloc", TOUR, "--regs", "4").out, test_read(after));

    char *text = test_read(after);
    Outcome wrong =
        SPILLWAY("verify", TOUR, test_file("a.sir", test_replace(text, "$24, $25", "$25, $24")));
    assert_status(wrong, 1);
    assert_contains(wrong.err, "function main: block entry, instruction 7");
    assert_status(
        SPILLWAY("verify", TOUR, test_file("b.sir", test_replace(text, "%ld %ld", "%lu %ld"))), 1);
    assert_status(SPILLWAY("verify", TOUR, after, "--regs", "2"), 1);
    assert_refusal(SPILLWAY("verify", after, after), "already allocated");
    assert_status(SPILLWAY("verify", TOUR, TOUR), 2);
}

Test(cli, one_function_can_be_picked) {
    char *after = test_path("after.sir");
    assert_status(SPILLWAY("alloc", TOUR, "--function", "sum", "-o", after), 0);
    assert_status(SPILLWAY("verify", TOUR, after, "--function", "sum"), 0);
    assert_status(SPILLWAY("verify", TOUR, after), 2);
    assert_refusal(SPILLWAY("check", TOUR, "--function", "nothing"),
                   "no function is called 'nothing'");
}

Test(cli, check_reports_in_json) {
    Outcome outcome = SPILLWAY("check", TOUR, "--json", "--allocator", "briggs", "--cost",
                               "load=1,store=1", "--spill-heuristic", "uses", "--no-optimism");
    assert_status(outcome, 0);
    int functions = 0;
    double load = 0;
    const char *verdict = NULL;
    const char *run = NULL;
    cr_assert_eq(json_unpack(test_json(outcome), "{s{sF} s[{si s{s{ss ss}}}] s[!]}", "weights",
                             "load", &load, "files", "functions", &functions, "allocators",
                             "briggs", "verdict", &verdict, "run", &run, "findings"),
                 0);
    cr_assert(functions == 3 && load == 1 && !strcmp(verdict, "correct") && !strcmp(run, "same"));
}

static json_t *priced_with(const char *cost) {
    Outcome outcome = SPILLWAY("check", TOUR, "--json", "--regs=4", "--allocator=briggs", cost);
    json_t *totals = NULL;
    cr_assert_eq(
        json_unpack(test_json(outcome), "{s[{s{so}}]}", "files", "allocators", "briggs", &totals),
        0);
    return totals;
}

static double figure(const json_t *totals, const char *key) {
    return json_number_value(json_object_get(totals, key));
}

Test(cli, size_is_a_price_for_each_inserted_instruction) {
    const json_t *plain = priced_with("--cost=size=0");
    const json_t *sized = priced_with("--cost=size=2.5");
    double spills = figure(plain, "loads") + figure(plain, "stores") + figure(plain, "remats");
    cr_assert(spills > 0 && figure(plain, "moves") > 0 && figure(plain, "frame_bytes") > 0);
    cr_assert_eq(figure(plain, "inserted"), spills + figure(plain, "moves"));
    cr_assert_float_eq(figure(sized, "spill_cost") - figure(plain, "spill_cost"), 2.5 * spills,
                       1e-6);
    cr_assert_float_eq(figure(sized, "total_cost") - figure(plain, "total_cost"),
                       2.5 * figure(plain, "inserted"), 1e-6);
}

Test(cli, predict_prices_a_loop_by_its_true_length) {
    const char *path = test_file(
        "count.sir", "sir 1\nfunction @f {\nentry:\nparams\n%s = const 0\nbr l(%s)\nl(%i):\n"
                     "opaque \"use\" %i:$0, %i:$1\n%n = addl %i, 1\n%c = cmpeq %n, 50\nbne %c, "
                     "out, l(%n)\nout:\nret\n}\n");
    double costs[2] = {0};
    for (int i = 0; i < 2; i++) {
        Outcome outcome =
            SPILLWAY("check", path, "--json", "--allocator=split", i ? "--predict" : "--regs=all");
        cr_assert_eq(json_unpack(test_json(outcome), "{s[{s{s{sF}}}]}", "files", "allocators",
                                 "split", "total_cost", &costs[i]),
                     0);
    }
    cr_assert(costs[0] > 0);
    cr_assert_float_eq(costs[1], 5 * costs[0], 1e-3);
}

Test(cli, check_shows_what_ran_beside_the_estimate) {
    const json_t *totals = priced_with("--cost=size=0");
    const json_t *executed = json_object_get(totals, "executed");
    Outcome outcome = SPILLWAY("check", TOUR, "--regs=4", "--allocator=briggs");
    const char *row = sw_format(test_arena(), "briggs +%.1f +%.0f +%.0f +%.0f +%.0f +%.0f\n",
                                figure(totals, "total_cost"), figure(totals, "inserted"),
                                figure(totals, "frame_bytes"), figure(executed, "instructions"),
                                figure(executed, "loads"), figure(executed, "stores"));
    cr_assert(g_regex_match_simple(row, outcome.out, 0, 0), "%s", outcome.out);
}

Test(cli, a_program_that_cannot_be_run_is_no_success) {
    char *endless = test_file("endless.sir", "sir 1\nfunction @main {\nbr a\na: br a\n}\n");
    assert_refusal(SPILLWAY("check", endless, "--max-steps", "1000"), "cannot be run to its end");
    char *lacking =
        test_file("lacking.sir", "sir 1\nfunction @main {\ncall @frobnicate()\nret\n}\n");
    assert_refusal(SPILLWAY("check", lacking), "frobnicate");
    assert_refusal(SPILLWAY("run", lacking), "frobnicate");
}

Test(cli, bad_usage_exits_2_with_the_cause) {
    assert_refusal(SPILLWAY("frob"), "unknown command 'frob'");
    assert_refusal(SPILLWAY("check"), "expected FILE");
    assert_refusal(SPILLWAY("check", TOUR, "--regs", "x"), "--regs takes a whole number");
    assert_refusal(SPILLWAY("check", TOUR, "--regs", "30"), "only 29 integer");
    assert_refusal(SPILLWAY("check", TOUR, "--allocator", "best"), "unknown allocator 'best'");
    assert_refusal(SPILLWAY("check", TOUR, "--spill-heuristic", "luck"), "--spill-heuristic takes");
    assert_refusal(SPILLWAY("check", TOUR, "--cost", "load=-1"), "--cost takes a number");
    assert_refusal(SPILLWAY("check", TOUR, "--target", "vax"), "vax");
    assert_refusal(SPILLWAY("alloc", TOUR, "--emit", "wav"), "'wav'");
    assert_refusal(SPILLWAY("alloc", TOUR, "-o", "/dev/full"), "cannot write");
}

Test(cli, bad_input_exits_2_with_file_line_and_cause_and_loses_nothing) {
    char *bad = test_file("bad.sir", "sir 1\nfunction @f {\n  %a = frob\n");
    char *kept = test_file("kept.sir", "precious");
    assert_refusal(SPILLWAY("alloc", bad, "-o", kept), "bad.sir:3: unknown instruction 'frob'");
    cr_assert_str_eq(test_read(kept), "precious");
    assert_refusal(SPILLWAY("check", "missing.sir"), "missing.sir: No such file");
    assert_refusal(SPILLWAY("check", "Makefile"), "unknown kind of file");
    Outcome mixed = SPILLWAY("check", bad, TOUR);
    assert_status(mixed, 2);
    assert_contains(mixed.out, "correct");
}

Test(cli, input_past_a_limit_is_refused) {
    char *huge = test_file("huge.sir", "sir 1\n");
    cr_assert_eq(truncate(huge, (off_t)SW_MAX_FILE_BYTES + 1), 0);
    assert_refusal(SPILLWAY("check", huge), "limit of 256 MiB");
    SwText text = sw_text_new(test_arena());
    sw_text_put(&text, "sir 1\nfunction @f {\n");
    for (uint32_t i = 0; i < SW_MAX_INSTS; i++)
        sw_text_put(&text, "%a = undef\n");
    assert_refusal(SPILLWAY_FAST("check", test_file("long.sir", text.chars)),
                   "long.sir:1000002: more than the limit of 1000000 instructions");
}

Test(cli, a_function_of_100000_instructions_is_checked) {
    char *path = test_path("large.sir");
    assert_status(SPILLWAY_FAST("gen", "--seed", "1", "--instructions", "100000", "--pressure",
                                "20", "-o", path),
                  0);
    assert_status(SPILLWAY_FAST("check", path), 0);
}
