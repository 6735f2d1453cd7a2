#include "core/support/graph.h"
#include "fuzz/random.h"
#include "tests/support/support.h"

enum { VERTICES = 12 };

/* By vertex: a bit for each that it reaches, itself included. */
static uint32_t *closure(const SwPairs *arcs) {
    uint32_t *reached = SW_NEW(test_arena(), uint32_t, VERTICES);
    for (uint32_t vertex = 0; vertex < VERTICES; vertex++)
        reached[vertex] = 1U << vertex;
    for (uint32_t round = 0; round < VERTICES; round++)
        for (uint32_t i = 0; i < arcs->count; i++)
            reached[arcs->at[i].key] |= reached[arcs->at[i].item];
    return reached;
}

Test(components, are_the_vertices_that_reach_each_other_and_come_successors_first) {
    Random random = {1};
    for (uint32_t round = 0; round < 200; round++) {
        SwPairs arcs = {0};
        while (arcs.count < round % (2 * VERTICES)) {
            uint32_t from = random_below(&random, VERTICES);
            SW_PUSH(test_arena(), arcs, (SwPair){from, random_below(&random, VERTICES)});
        }
        SwLists successors = sw_group(test_arena(), &arcs, VERTICES);
        const uint32_t *component = sw_strong_components(test_arena(), &successors).of;
        const uint32_t *reached = closure(&arcs);
        for (uint32_t a = 0; a < VERTICES; a++) {
            for (uint32_t b = 0; b < VERTICES; b++) {
                cr_assert_eq(component[a] == component[b], reached[a] >> b & reached[b] >> a & 1);
                cr_assert(!(reached[a] >> b & 1) || component[b] <= component[a]);
            }
        }
    }
}

Test(components, a_cycle_of_a_million_vertices_is_one) {
    enum { LENGTH = 1000000 };
    SwPairs arcs = {0};
    for (uint32_t vertex = 0; vertex < LENGTH; vertex++)
        SW_PUSH(test_arena(), arcs, (SwPair){vertex, (vertex + 1) % LENGTH});
    SwLists successors = sw_group(test_arena(), &arcs, LENGTH);
    cr_assert_eq(sw_strong_components(test_arena(), &successors).members.key_count, 1);
}
