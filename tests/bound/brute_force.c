/* The bound against a search of every allocation. */
#include "core/support/arena.h"
#include "tests/bound/bounds.h"
#include "tests/bound/exhaustive.h"

#include <inttypes.h>

/* Returns in how many of the functions spill code is needed and the bound is the optimum. */
static uint32_t count_exact(uint32_t count, bool joins, uint32_t *spilling) {
    static const SwWeights weights[] = {{400, 100, 20, 20}, {100, 100, 100, 0}, {100, 300, 700, 0}};
    uint32_t exact = 0;
    for (uint32_t seed = 0; seed < count; seed++) {
        const char *text = tiny_function(test_arena(), &(Random){seed}, joins);
        SwProblem problem = problem_of(test_function(text), 2);
        problem.weights = weights[seed % SW_COUNT(weights)];
        uint64_t least = least_spill_cost(&problem, joins ? 2 : 3);
        SwBound bound = bound_of(&problem, unhurried);
        cr_assert_leq(bound.lower, least, "%" PRIu64 " is above %" PRIu64 " for seed %u:\n%s",
                      bound.lower, least, seed, text);
        if (least == NO_ALLOCATION || !least)
            continue;
        /* With two slots the search may miss the best allocation, and with three it cannot. */
        cr_assert(joins || bound.upper >= least, "the search missed an allocation of\n%s", text);
        ++*spilling;
        exact += bound.lower == least && bound.upper == least;
    }
    return exact;
}

Test(brute_force, without_joins) {
    uint32_t spilling = 0;
    uint32_t exact = count_exact(150, false, &spilling);
    cr_assert_geq(spilling, 50);
    cr_assert_geq(exact, spilling * 9 / 10);
}

Test(brute_force, with_joins_and_loops) {
    uint32_t spilling = 0;
    uint32_t exact = count_exact(50, true, &spilling);
    cr_assert_geq(spilling, 25);
    cr_assert_geq(exact, spilling * 7 / 10);
}
