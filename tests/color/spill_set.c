#include "oracles/color/spill_set.h"

#include "oracles/color/color.h"
#include "tests/color/graphs.h"
#include "tests/support/support.h"

#include <glib.h>

/* Long enough never to decide a test. */
#define PATIENT 300

/* The least cost of the vertices from `vertex` on, if that is below `limit`. */
static uint64_t brute_force(const SwSpillQuestion *question, uint32_t *colors, uint32_t vertex,
                            uint64_t limit) {
    if (vertex == question->graph->key_count)
        return 0;
    SwList neighbours = sw_list(question->graph, vertex);
    for (uint32_t color = 0; color < question->colors && limit; color++) {
        bool clash = false;
        for (uint32_t i = 0; i < neighbours.count; i++)
            clash |= neighbours.at[i] < vertex && colors[neighbours.at[i]] == color;
        colors[vertex] = color;
        limit = clash ? limit : brute_force(question, colors, vertex + 1, limit);
    }
    uint64_t cost = question->costs[vertex];
    colors[vertex] = SW_NONE;
    return cost < limit ? cost + brute_force(question, colors, vertex + 1, limit - cost) : limit;
}

static SwSpillSet solve(SwSpillQuestion question) {
    SwSpillSet set = sw_best_spill_set(test_arena(), &question);
    uint64_t cost = 0;
    for (uint32_t vertex = 0; vertex < question.graph->key_count; vertex++) {
        SwList neighbours = sw_list(question.graph, vertex);
        if (set.colors[vertex] == SW_NONE) {
            cost += question.costs[vertex];
            continue;
        }
        cr_assert_lt(set.colors[vertex], question.colors);
        for (uint32_t i = 0; i < neighbours.count; i++)
            cr_assert_neq(set.colors[vertex], set.colors[neighbours.at[i]]);
    }
    cr_assert_eq(cost, set.upper);
    return set;
}

Test(spill_set, equals_brute_force_on_random_graphs) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t seed = 0; seed < 24; seed++) {
        SwGraph graph = random_graph(seed, 10, 0.3 + 0.15 * (seed % 4));
        uint64_t costs[10];
        for (int i = 0; i < 10; i++)
            costs[i] = (uint64_t)g_rand_int_range(random, 0, 9) << (seed % 5 ? 0 : 40);
        SwSpillQuestion question = {&graph, costs, 1 + seed % 3, NULL, PATIENT};
        SwSpillSet set = solve(question);
        cr_assert(set.optimal, "seed %u", seed);
        cr_assert_eq(set.upper, brute_force(&question, (uint32_t[10]){0}, 0, UINT64_MAX), "seed %u",
                     seed);
    }
}

Test(spill_set, a_critical_graph_without_large_cliques_loses_its_cheapest_vertex) {
    SwGraph graph = mycielski_graph(4);
    uint64_t costs[] = {9, 8, 7, 6, 5, 3, 4, 5, 6, 7, 8};
    SwSpillSet set = solve((SwSpillQuestion){&graph, costs, 3, NULL, PATIENT});
    cr_assert(set.optimal && set.upper == 3 && set.colors[5] == SW_NONE);
}

Test(spill_set, without_a_solver_only_a_valid_hint_counts_and_nothing_is_proved) {
    SwGraph triangle = random_graph(0, 3, 1);
    uint64_t costs[] = {5, 1, 7};
    SwSpillSet hinted = solve((SwSpillQuestion){&triangle, costs, 2, (uint32_t[]){0, SW_NONE, 1}});
    cr_assert(hinted.upper == 1 && hinted.lower == 0 && !hinted.optimal);
    cr_assert_gt(solve((SwSpillQuestion){&triangle, costs, 2, (uint32_t[]){0, 0, 1}}).upper, 0);
    cr_assert_gt(solve((SwSpillQuestion){&triangle, costs, 2, (uint32_t[]){0, 2, 1}}).upper, 0);
    cr_assert(solve((SwSpillQuestion){&triangle, costs, 3}).optimal);
}

Test(spill_set, a_time_out_gives_an_interval) {
    SwGraph graph = mycielski_graph(8);
    uint64_t *costs = SW_NEW(test_arena(), uint64_t, graph.key_count);
    for (uint32_t vertex = 0; vertex < graph.key_count; vertex++)
        costs[vertex] = 1;
    SwSpillSet set = solve((SwSpillQuestion){&graph, costs, 7, NULL, 0.1});
    cr_assert(set.lower == 0 && set.upper >= 1 && !set.optimal);
    cr_assert_eq(set.solver, SW_CHILD_OUT_OF_TIME);
}
