#include "oracles/color/dimacs.h"

#include "tests/color/graphs.h"
#include "tests/support/support.h"

/* Reads from an exact copy, so that the sanitizer sees any look past the end. */
static bool read_bytes(const char *text, size_t length, SwDimacs *dimacs, SwError *error) {
    return sw_dimacs_read(test_arena(), sw_copy(test_arena(), text, length, 1), length, dimacs,
                          error);
}

static SwDimacs read_text(const char *text) {
    SwDimacs dimacs;
    SwError error = {0};
    cr_assert(read_bytes(text, strlen(text), &dimacs, &error), "%s: %s", text, error.message);
    return dimacs;
}

Test(dimacs, every_spelling_gives_the_same_graph) {
    const char *const clean = "p edge 4 2\ne 1 2\ne 2 3\n";
    const char *const spellings[] = {
        clean,
        "p edge 4 2\r\ne 1 2\r\ne 2 3\r\n",
        "p edge 4 2\re 1 2\re 2 3\r",
        "\xEF\xBB\xBFp edge 4 2\ne 1 2\ne 2 3",
        "c\ncomment\n\np col 4 2\nc e 1 4\n \ne 1 2\ne 2 3\n\nc",
        "C\n  P\tEDGES  4 2 \nE\t1\t2\t\nE 02 3\n",
        "p edge 4 2\nn 1 7\nn 4 0.5\ne 1 2\ne 2 3\n",
        "p edge 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "p edge 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "p edge 4 3\ne 1 2\ne 2 3\ne 1 2\n",
        "p edge 4 3\ne 1 2\ne 4 4\ne 2 3\n",
    };
    for (size_t i = 0; i < SW_COUNT(spellings); i++) {
        SwDimacs dimacs = read_text(spellings[i]);
        cr_assert_eq(dimacs.edges, 2);
        cr_assert_str_eq(sw_dimacs_write(test_arena(), &dimacs.graph), clean);
    }
}

Test(dimacs, self_loops_are_counted) {
    SwDimacs dimacs = read_text("p edge 2 3\ne 1 2\ne 2 2\ne 2 2\n");
    cr_assert(dimacs.self_loops == 2 && dimacs.first_self_loop_line == 3);
}

Test(dimacs, errors_give_line_and_cause) {
    static const struct {
        const char *text;
        uint32_t line;
        const char *cause;
    } cases[] = {
        {"", 1, "no 'p edge"},
        {"c\nc\n", 2, "no 'p edge"},
        {"e 1 2\n", 1, "expected 'p edge VERTICES EDGES', not 'e'"},
        {"\x01\xFF", 1, "not '?\?'"},
        {"p cnf 1 1\n", 1, "not 'cnf'"},
        {"p edge 3\n", 1, "an edge count"},
        {"p edge 1000001 0\n", 1, "from 0 to 1000000"},
        {"p edge 3 20000001\n", 1, "from 0 to 20000000"},
        {"p edge 3 0\r\n\r\np edge 3 0\r\n", 3, "a second 'p' line"},
        {"p edge 3 1\ne 0 1\n", 2, "from 1 to 3, not '0'"},
        {"p edge 3 1\ne 1 4\n", 2, "from 1 to 3, not '4'"},
        {"p edge 3 1\ne 1 -2\n", 2, "not '-2'"},
        {"p edge 3 1\ne 1 2x\n", 2, "not '2x'"},
        {"p edge 3 1\ne 1 18446744073709551618\n", 2, "from 1 to 3"},
        {"p edge 3 1\ne 1 2 3\n", 2, "the end of the line"},
        {"p edge 3 1\nn 1\n", 2, "a weight"},
        {"p edge 3 1\nx 1 2\n", 2, "not 'x'"},
        {"p edge 3 2\ne 1 2\n", 2, "ends after 1 of the 2 edges"},
        {"p edge 3 1\ne 1 2\ne 1 3\n", 1, "lists 2"},
    };
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        SwDimacs dimacs;
        SwError error = {0};
        cr_assert_not(read_bytes(cases[i].text, strlen(cases[i].text), &dimacs, &error));
        assert_contains(error.message, cases[i].cause);
        cr_assert_eq(error.line, cases[i].line, "%s: line %u", cases[i].text, error.line);
    }
}

Test(dimacs, a_written_graph_reads_back_and_no_truncation_of_it_does) {
    SwGraph graph = random_graph(1, 9, 0.5);
    const char *text = sw_dimacs_write(test_arena(), &graph);
    SwDimacs dimacs = read_text(text);
    cr_assert_eq(2 * dimacs.edges, graph.start[graph.key_count]);
    cr_assert_str_eq(sw_dimacs_write(test_arena(), &dimacs.graph), text);
    for (size_t length = 0; length < strlen(text) - 1; length++)
        cr_assert_not(read_bytes(text, length, &dimacs, &(SwError){0}), "%zu bytes", length);
}
