#include "core/support/text.h"
#include "tests/report/browser.h"

#define LECTURE "corpus/examples/lecture.sir"

/* Each of 52 blocks can go to every other. dot would take many seconds over that. */
Test(explain, a_dense_graph_is_not_given_to_dot) {
    SwText text = sw_text_new(test_arena());
    sw_text_put(&text, "sir 1\nfunction @f {\nbr b0\n");
    for (int from = 0; from < 52; from++) {
        sw_text_printf(&text, "b%d: switch $31", from);
        for (int to = 0; to < 52; to++)
            sw_text_printf(&text, ", b%d", to);
        sw_text_put(&text, "\n");
    }
    sw_text_put(&text, "}\n");
    Outcome outcome = RUN("env", "PATH=", "build/spillway", "explain", "--allocator=split",
                          test_file("dense.sir", text.chars));
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\"layout\":null");
}

Test(explain, other_tools_read_the_graphs) {
    const char *graph = test_path("lecture.col");
    assert_status(SPILLWAY("alloc", "--emit=dimacs", LECTURE, "-o", graph), 0);
    json_t *colored = test_json(SPILLWAY("color", "--json", graph));
    cr_assert_eq(json_integer_value(json_object_get(colored, "edges")), 11);
    cr_assert_eq(json_integer_value(json_object_get(colored, "upper")), 4);
    const char *source =
        test_file("a.sir", test_replace(test_read(LECTURE), "@lecture", HOSTILE_SYMBOL));
    const char *drawing = test_path("lecture.dot");
    assert_status(SPILLWAY("explain", "--emit=dot", source, "-o", drawing), 0);
    cr_assert_eq(test_count(RUN("dot", "-Tplain", drawing).out, "\nedge "), 11);
    assert_status(SPILLWAY("explain", "--emit=cfg", source, "-o", drawing), 0);
    cr_assert_eq(test_count(RUN("dot", "-Tplain", drawing).out, "\nnode "), 6);
}

static Outcome draw(const char *format, const char *source) {
    const char *drawing = test_path("large.dot");
    assert_status(SPILLWAY_FAST("explain", format, test_file("large.sir", source), "-o", drawing),
                  0);
    Outcome outcome = RUN("dot", "-Tsvg", drawing);
    assert_status(outcome, 0);
    cr_assert_str_empty(outcome.err);
    return outcome;
}

static const char *repeated(const char *part, uint32_t count) {
    SwText text = sw_text_new(test_arena());
    while (count--)
        sw_text_put(&text, part);
    return text.chars;
}

Test(explain, graphviz_draws_long_lines_blocks_and_names) {
    SwArena *arena = test_arena();
    const char *name = repeated("n", 200);
    const char *wide = sw_format(arena, "sir 1\nfunction @f {\nswitch $31%s\n%s: ret\n}",
                                 repeated(sw_format(arena, ", %s", name), 100), name);
    cr_assert_eq(test_count(draw("--emit=cfg", wide).out, "class=\"edge\""), 100);
    const char *tall =
        sw_format(arena, "sir 1\nfunction @f {\n%sret\n}", repeated("%x = const 7\n", 33000));
    cr_assert_eq(test_count(draw("--emit=cfg", tall).out, "const 7"), 33000);
    name = repeated("\xc3\xa9&", 6000);
    const char *named = sw_format(arena, "sir 1\nfunction @\"%s\" {\n%%%s = const 1\nret\n}", name,
                                  repeated("v", 20000));
    draw("--emit=cfg", named);
    draw("--emit=dot", named);
}
