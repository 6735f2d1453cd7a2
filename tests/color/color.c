#include "oracles/color/color.h"

#include "oracles/color/decide.h"
#include "tests/color/graphs.h"
#include "tests/support/support.h"

#include <glib.h>

/* Long enough never to decide a test. */
#define PATIENT 300

static const SwList no_hint;

static SwColoring color(const SwGraph *graph, SwList hint, double timeout) {
    SwColoring coloring = sw_color(test_arena(), graph, hint, timeout);
    cr_assert(sw_is_coloring(graph, coloring.colors, coloring.upper));
    cr_assert(coloring.clique <= coloring.lower && coloring.lower <= coloring.upper);
    cr_assert(coloring.upper <= coloring.dsatur && coloring.upper <= coloring.simplify);
    cr_assert_eq(coloring.optimal, coloring.lower == coloring.upper);
    return coloring;
}

static void assert_bounds(SwColoring coloring, uint32_t lower, uint32_t upper) {
    cr_assert(coloring.lower == lower && coloring.upper == upper, "got %u to %u, not %u to %u",
              coloring.lower, coloring.upper, lower, upper);
}

Test(color, verifier_rejects_a_clash_and_a_colour_out_of_range) {
    SwGraph triangle = random_graph(0, 3, 1);
    cr_assert(sw_is_coloring(&triangle, (uint32_t[]){2, 0, 1}, 3));
    cr_assert_not(sw_is_coloring(&triangle, (uint32_t[]){2, 0, 2}, 3));
    cr_assert_not(sw_is_coloring(&triangle, (uint32_t[]){3, 0, 1}, 3));
    cr_assert_not(sw_is_coloring(&triangle, (uint32_t[]){SW_NONE, 0, 1}, 3));
}

Test(color, empty_edgeless_and_complete_graphs) {
    for (uint32_t vertices = 0; vertices < 6; vertices++) {
        SwGraph edgeless = random_graph(0, vertices, 0);
        SwGraph complete = random_graph(0, vertices, 1);
        assert_bounds(color(&edgeless, no_hint, 0), vertices > 0, vertices > 0);
        assert_bounds(color(&complete, no_hint, 0), vertices, vertices);
    }
}

Test(color, agrees_with_brute_force) {
    uint32_t refuted = 0;
    uint32_t improved = 0;
    for (uint32_t seed = 0; seed < 160; seed++) {
        SwGraph graph = random_graph(seed, 8 + seed % 17, 0.2 + 0.1 * (seed % 5));
        uint32_t truth = brute_force_colors(&graph);
        SwColoring unaided = color(&graph, no_hint, 0);
        cr_assert(unaided.lower <= truth && truth <= unaided.upper, "seed %u", seed);
        assert_bounds(color(&graph, no_hint, PATIENT), truth, truth);
        refuted += unaided.lower < truth;
        improved += unaided.upper > truth;
    }
    cr_assert(refuted >= 10 && improved >= 3, "%u refuted, %u improved", refuted, improved);
}

/* With a small clique, most colours are left to the rule that orders them. */
Test(color, symmetry_breaking_loses_no_colouring) {
    for (uint32_t seed = 0; seed < 24; seed++) {
        SwGraph graph = random_graph(seed, 12, 0.6);
        SwList clique =
            sw_clique_among(test_arena(), &graph, (SwList){(uint32_t[]){11, 5}, seed % 3});
        uint32_t truth = brute_force_colors(&graph);
        uint32_t colors[12];
        SwColorQuestion enough = {truth, UINT32_MAX};
        SwColorQuestion too_few = {truth - 1, UINT32_MAX};
        cr_assert_eq(sw_ask_z3(test_arena(), &graph, clique, enough, colors), SW_COLORABLE);
        cr_assert(sw_is_coloring(&graph, colors, truth));
        cr_assert_eq(sw_ask_z3(test_arena(), &graph, clique, too_few, colors), SW_UNCOLORABLE);
    }
}

Test(color, giving_up_is_no_refutation) {
    SwGraph graph = mycielski_graph(7);
    uint32_t *colors = SW_NEW(test_arena(), uint32_t, graph.key_count);
    SwColorQuestion question = {.colors = 6, .max_conflicts = 10};
    cr_assert_eq(sw_ask_z3(test_arena(), &graph, no_hint, question, colors), SW_UNDECIDED);
}

Test(color, the_hardest_part_decides) {
    SwGraph hard = mycielski_graph(5);
    SwGraph clique = random_graph(0, 4, 1);
    SwGraph easy = mycielski_graph(4);
    SwGraph two = disjoint_union(&clique, &hard);
    SwGraph three = disjoint_union(&two, &easy);
    SwColoring coloring = color(&three, no_hint, PATIENT);
    assert_bounds(coloring, 5, 5);
    cr_assert_eq(coloring.clique, 4);
}

Test(color, a_false_hint_proves_nothing) {
    SwGraph pentagon = mycielski_graph(3);
    const uint32_t hint[] = {0, 0, 1, 1, 2, 3, 4, 5, SW_NONE};
    assert_bounds(color(&pentagon, (SwList){hint, SW_COUNT(hint)}, 0), 2, 3);
}

Test(color, a_time_out_gives_bounds) {
    SwGraph graph = mycielski_graph(8);
    SwColoring coloring = color(&graph, no_hint, 0.5);
    cr_assert_eq(coloring.solver, SW_CHILD_OUT_OF_TIME);
    cr_assert(coloring.lower >= 2 && coloring.lower < 8 && coloring.upper == 8);
}

/* Live ranges in straight-line code: the chromatic number is the peak pressure. */
Test(color, interval_graphs_need_no_solver) {
    enum { RANGES = 3000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint32_t pressure[RANGES] = {0};
    uint32_t peak = 0;
    SwPairs edges = {0};
    for (uint32_t start = 0; start < RANGES; start++) {
        uint32_t end = start + (uint32_t)g_rand_int_range(random, 1, 60);
        for (uint32_t point = start; point < SW_MIN(end, RANGES); point++) {
            SW_PUSH(test_arena(), edges, (SwPair){start, point});
            pressure[point]++;
        }
        peak = SW_MAX(peak, pressure[start]);
    }
    SwGraph graph = sw_graph_new(test_arena(), &edges, RANGES);
    assert_bounds(color(&graph, no_hint, 0), peak, peak);
}

static uint32_t degree_among(const SwGraph *graph, uint32_t vertex, const bool *is_gone) {
    SwList neighbours = sw_list(graph, vertex);
    uint32_t degree = 0;
    for (uint32_t i = 0; i < neighbours.count; i++)
        degree += !is_gone[neighbours.at[i]];
    return degree;
}

Test(color, simplify_always_removes_a_vertex_of_least_degree) {
    enum { VERTICES = 40 };
    for (uint32_t seed = 0; seed < 20; seed++) {
        SwGraph graph = random_graph(seed, VERTICES, 0.05 * seed);
        SwElimination order = sw_smallest_degree_order(test_arena(), &graph);
        bool is_gone[VERTICES] = {0};
        for (uint32_t i = 0; i < VERTICES; i++) {
            uint32_t degree = degree_among(&graph, order.vertices[i], is_gone);
            cr_assert_eq(sw_list(&order.later, order.vertices[i]).count, degree);
            for (uint32_t other = 0; other < VERTICES; other++)
                cr_assert(is_gone[other] || degree_among(&graph, other, is_gone) >= degree);
            is_gone[order.vertices[i]] = true;
        }
    }
}

/* A crown graph makes colouring in the order of the vertices take a colour for each pair. */
Test(color, dsatur_is_exact_on_a_bipartite_graph) {
    SwPairs edges = {0};
    for (uint32_t left = 0; left < 10; left++)
        for (uint32_t right = 0; right < 10; right++)
            if (left != right)
                SW_PUSH(test_arena(), edges, (SwPair){2 * left, 2 * right + 1});
    SwGraph crown = sw_graph_new(test_arena(), &edges, 20);
    cr_assert_eq(color(&crown, no_hint, 0).dsatur, 2);
}

/* Small and large graphs are built in different ways. */
Test(color, a_graph_has_each_neighbour_once_at_any_size) {
    static const uint32_t sizes[] = {3, 63, 64, 65, 256, 257, 1000};
    for (size_t i = 0; i < SW_COUNT(sizes); i++) {
        uint32_t count = sizes[i];
        SwPairs edges = {0};
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            SW_PUSH(test_arena(), edges, (SwPair){vertex, (vertex + 1) % count});
            SW_PUSH(test_arena(), edges, (SwPair){vertex, vertex});
            SW_PUSH(test_arena(), edges, (SwPair){(vertex + 1) % count, vertex});
        }
        SwGraph ring = sw_graph_new(test_arena(), &edges, count);
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            SwList list = sw_list(&ring, vertex);
            uint32_t before = (vertex + count - 1) % count;
            uint32_t after = (vertex + 1) % count;
            cr_assert_eq(list.count, 2);
            cr_assert_eq(SW_MIN(list.at[0], list.at[1]), SW_MIN(before, after));
            cr_assert_eq(SW_MAX(list.at[0], list.at[1]), SW_MAX(before, after));
        }
    }
}
