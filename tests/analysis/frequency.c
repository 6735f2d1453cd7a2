#include "core/analysis/branches.h"
#include "core/analysis/cfg.h"
#include "core/support/text.h"
#include "fuzz/random.h"
#include "tests/support/support.h"

static SwFrequencies conserved(const SwFunction *fn) {
    SwFrequencies counts = sw_estimate_frequencies(test_arena(), fn);
    uint64_t *in = SW_NEW(test_arena(), uint64_t, fn->block_count);
    in[0] = counts.unit;
    for (uint32_t edge = 0; edge < fn->edge_count; edge++)
        in[fn->edges[edge].to] += counts.edges[edge];
    for (uint32_t block = 0; block < fn->block_count; block++) {
        uint64_t out = counts.exits[block];
        for (uint32_t i = 0; i < fn->blocks[block].edge_count; i++)
            out += counts.edges[fn->blocks[block].first_edge + i];
        if (in[block] != out || out != counts.blocks[block] || out > 200000000000)
            cr_assert_fail("block %u: %lu in, %lu out", block, in[block], out);
    }
    return counts;
}

static double runs(const char *text, uint32_t block) {
    SwFrequencies counts = conserved(test_function(text));
    return (double)counts.blocks[block] / (double)counts.unit;
}

Test(frequency, loops_run_ten_times_unless_weights_say_otherwise) {
    const char *nest =
        "function @f {\nbr a\na: br b\nb: bne $31, b, c\nc: bne $31, a, d\nd: ret\ne: br a\n}";
    const double expected[] = {1, 10, 100, 10, 1, 0};
    for (uint32_t block = 0; block < 6; block++)
        cr_assert_float_eq(runs(nest, block), expected[block], 1e-9);
    cr_assert_float_eq(
        runs("function @f {\nbr a\na: bne $31, a weight 999, b weight 1\nb: ret\n}", 1), 1000,
        1e-9);
    cr_assert_float_eq(runs("function @f {\nbr a\na: br a\n}", 1), 10, 1e-9);
    cr_assert_lt(runs("function @f {\nbne $31, a, b\na: trap\nb: ret\n}", 1), 0.002);
}

static void assert_runs(const char *body, uint32_t block, double expected) {
    double found = runs(sw_format(test_arena(), "function @f {\n%s\n}", body), block);
    cr_expect_float_eq(found, expected, expected / 20, "%g runs, not %g, in\n%s", found, expected,
                       body);
}

Test(frequency, a_loop_that_ends_in_a_trap_runs_like_one_that_returns) {
    assert_runs("br a\na: bne $31, a, z\nz: trap", 1, 10);
    assert_runs("bne $31, a, z\na: bne $31, a, z\nz: trap", 1, 5);
    assert_runs("bne $31, a, r\na: bne $31, a, z\nz: trap\nr: ret", 1, 5);
    assert_runs("br a\na: br b\nb: bne $31, b, c\nc: bne $31, a, z\nz: trap", 2, 100);
    /* With a check in the body, and the test at the bottom or the top. */
    assert_runs("br a\na: bne $31, b, y\nb: bne $31, a, z\ny: trap\nz: trap", 1, 10);
    assert_runs("br a\na: bne $31, b, z\nb: bne $31, c, y\nc: br a\ny: trap\nz: trap", 1, 10);
    /* With another exit, which is rare. */
    assert_runs("br a\na: bne $31, b weight 2000, r weight 1\nb: bne $31, a, z\nz: trap\nr: ret", 1,
                10);
    /* Left only from its inner loop. */
    const char *nest = "function @f {\nbr a\na: br b\nb: bne $31, c, y\nc: bne $31, d, z\n"
                       "d: bne $31, b, a\ny: trap\nz: trap\n}";
    cr_expect_lt(runs(nest, 2), 10);
}

Test(frequency, a_check_in_a_loop_stays_cold) {
    assert_runs("br a\na: bne $31, b, y\nb: bne $31, a, r\ny: trap\nr: ret", 4, 1);
    assert_runs("br a\na: bne $31, b, r\nb: bne $31, a, y\ny: trap\nr: ret", 4, 1);
    assert_runs("br a\na: bne $31, b, y\nb: bne $31, a weight 99, r weight 1\ny: trap\nr: ret", 1,
                100);
}

/* Block 1 heads a loop that holds a nest and then block 2, a loop. Block 3 is a loop after them. */
static SwFunction *nest_and_lone_loops(int depth) {
    SwText text = sw_text_new(test_arena());
    sw_text_put(&text, "function @f {\nbr all\nall: br h0\nt0: bne $31, t0, again\n"
                       "last: bne $31, last, out\nagain: bne $31, all, last\nout: ret\n");
    for (int i = 0; i < depth; i++)
        sw_text_printf(&text, "h%d: br h%d\nt%d: bne $31, h%d, t%d\n", i, i + 1, i + 1, i, i);
    sw_text_printf(&text, "h%d: br t%d\n}", depth, depth);
    return test_function(text.chars);
}

Test(frequency, a_deep_nest_leaves_other_loops_alone) {
    static const int depths[] = {6, 7, 12, 31, 100};
    for (size_t i = 0; i < SW_COUNT(depths); i++) {
        const SwFunction *fn = nest_and_lone_loops(depths[i]);
        SwFrequencies counts = conserved(fn);
        double unit = (double)counts.unit;
        cr_expect_float_eq((double)counts.blocks[1] / unit, 10, 0.01, "depth %d", depths[i]);
        cr_expect_float_eq((double)counts.blocks[2] / unit, 100, 0.1, "depth %d", depths[i]);
        cr_expect_float_eq((double)counts.blocks[3] / unit, 10, 0.01, "depth %d", depths[i]);
        cr_expect_float_eq((double)counts.blocks[fn->block_count - 1] / unit, 1e7, 1e4);
    }
}

Test(frequency, nor_does_a_loop_that_is_irreducible_or_rarely_left_lower_the_next) {
    assert_runs("bne $31, a, b\nz: bne $31, z, r\na: br b\nb: bne $31, a, z\nr: ret", 1, 10);
    for (int tests = 30; tests <= 60; tests += 30) {
        SwText text = sw_text_new(test_arena());
        sw_text_put(&text, "br t0\nz: bne $31, z, r\nr: ret\n");
        for (int i = 0; i < tests; i++)
            sw_text_printf(&text, "t%d: bne $31, t0, t%d\n", i, i + 1);
        sw_text_printf(&text, "t%d: bne $31, t0, z", tests);
        assert_runs(text.chars, 1, 10);
    }
}

static SwFunction *random_graph(Random *random) {
    uint32_t count = 2 + random_below(random, 14);
    SwText text = sw_text_new(test_arena());
    sw_text_put(&text, "function @f {\n");
    for (uint32_t block = 0; block < count; block++) {
        uint32_t edges = random_below(random, 4);
        sw_text_printf(&text, "b%u: %s", block, edges ? "switch $31" : block % 2 ? "trap" : "ret");
        while (edges--)
            sw_text_printf(&text, ", b%u weight %u", 1 + random_below(random, count - 1),
                           block % 3 ? 0 : random_below(random, 1000));
        sw_text_put(&text, "\n");
    }
    sw_text_put(&text, "}");
    return test_function(text.chars);
}

Test(frequency, flow_is_conserved_and_only_back_edges_lead_back_in_any_graph) {
    Random random = {7};
    for (int round = 0; round < 1000; round++) {
        SwFunction *fn = random_graph(&random);
        conserved(fn);
        SwCfg cfg = sw_cfg(test_arena(), fn);
        for (uint32_t edge = 0; edge < fn->edge_count; edge++) {
            uint32_t from = cfg.preds.edge_from[edge];
            uint32_t to = fn->edges[edge].to;
            if (cfg.place[from] != SW_NONE && cfg.place[to] <= cfg.place[from])
                cr_assert(cfg.loop[to] == to && sw_loop_holds(&cfg, to, from));
        }
        sw_arena_reset(test_arena());
    }
}

Test(frequency, a_very_deep_nest_stays_under_the_cap) {
    enum { DEPTH = 2000 };
    SwText text = sw_text_new(test_arena());
    sw_text_put(&text, "function @f {\nbr h0\n");
    for (int i = 0; i < DEPTH; i++)
        sw_text_printf(&text, "h%d: br h%d\nt%d: bne $31, h%d, t%d\n", i, i + 1, i + 1, i, i);
    sw_text_printf(&text, "h%d: br t%d\nt0: ret\n}", DEPTH, DEPTH);
    SwFrequencies counts = conserved(test_function(text.chars));
    cr_assert_gt(counts.blocks[2 * DEPTH + 1], 1000 * counts.unit);
}

static double predicted(const char *body, uint32_t block) {
    SwFunction *fn = (SwFunction *)test_function(
        sw_format(test_arena(), "function @f {\nentry:\n%%x, %%y = params\n%s\n}\n", body));
    sw_predict_branches(test_arena(), fn);
    SwFrequencies counts = conserved(fn);
    return (double)counts.blocks[block] / (double)counts.unit;
}

#define COUNT(start, step, test)                                                                   \
    "%s = const " #start "\nbr l(%s)\nl(%i):\n%n = " step "\n" test "\nout:\nret"

Test(frequency, prediction_counts_a_loop_between_constants) {
    cr_assert_float_eq(
        predicted(COUNT(4, "addl %i, 2", "%c = cmpeq %n, 84\nbne %c, out, l(%n)"), 1), 40, 0.01);
    cr_assert_float_eq(
        predicted(COUNT(0, "addw %i, 3", "%c = cmplt %i, 10\nbne %c, l(%n), out"), 1), 5, 0.01);
    cr_assert_float_eq(predicted(COUNT(0, "addl %i, 1", "%c = cmple %n, 6\nbne %c, l(%n), out"), 1),
                       7, 0.01);
    cr_assert_float_eq(predicted(COUNT(3, "subl %i, 1", "bne %n, l(%n), out"), 1), 3, 0.01);
    cr_assert_float_eq(predicted(COUNT(3, "subl %i, 1", "bge %n, l(%n), out"), 1), 4, 0.01);
    cr_assert_float_eq(
        predicted(COUNT(0, "addl %i, 1", "%c = cmpeq %n, %y\nbne %c, out, l(%n)"), 1), 10, 0.01);
}

#define THEN(branch) branch "\nthen:\nbr join\nother:\nbr join\njoin:\nret"

Test(frequency, prediction_doubts_equality_and_yields_to_weights) {
    cr_assert_float_eq(predicted(THEN("%c = cmpeq %x, %y\nbne %c, then, other"), 1), 0.33, 1e-3);
    cr_assert_float_eq(predicted(THEN("%c = cmplt %x, %y\nbne %c, then, other"), 1), 0.5, 1e-3);
    cr_assert_float_eq(predicted(THEN("bge %x, then, other"), 1), 0.67, 1e-3);
    cr_assert_float_eq(predicted(THEN("bge %x, then weight 1, other weight 9"), 1), 0.1, 1e-3);
}
