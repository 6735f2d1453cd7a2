/* The bounds against a search of every allocation. */
#include "core/ir/prices.h"
#include "core/support/arena.h"
#include "tests/bound/bounds.h"
#include "tests/bound/exhaustive.h"

#include <inttypes.h>

typedef struct {
    SwObjective objective;
    uint32_t size_weight;
    bool joins;
    uint32_t first, end; /* seeds */
} Trial;

/* Returns the percentage of the functions that cost anything in which the bound is the optimum, and
 * the solver builds it. The models err low on purpose where a load is the cheapest edit, so
 * those are not counted. A search that builds nothing is never cut short by an allocation. */
static uint32_t percent_exact(Trial trial) {
    static const SwPrices prices[] = {{400, 100, 20, 20, 0},
                                      {100, 100, 100, 0, 0},
                                      {100, 300, 700, 50, 0},
                                      {400, 100, 20, 100, 0},
                                      {100, 20, 300, 400, 0}};
    SwBoundSettings settings = unhurried;
    settings.objective = trial.objective;
    uint32_t exact = 0;
    uint32_t costly = 0;
    for (uint32_t seed = trial.first; seed < trial.end; seed++) {
        const char *text = tiny_function(test_arena(), &(Random){seed}, trial.joins);
        SwProblem problem = problem_of(test_function(text), 2);
        SwPrices chosen = prices[seed % SW_COUNT(prices)];
        chosen.size = trial.size_weight;
        sw_set_prices(test_arena(), &problem, chosen);
        uint64_t least = least_cost_of(&problem, trial.objective, trial.joins ? 2 : 3);
        settings.lower_only = true;
        uint64_t lower = bound_of(&problem, settings).lower;
        cr_assert_leq(lower, least, "%" PRIu64 " is above %" PRIu64 " for seed %u:\n%s", lower,
                      least, seed, text);
        if (least >= NO_ALLOCATION || !least)
            continue;
        settings.lower_only = false;
        SwBound bound = bound_of(&problem, settings);
        /* With two slots the search may miss the best allocation, and with three it cannot. */
        cr_assert(trial.joins || bound.upper >= least, "the search missed an allocation of\n%s",
                  text);
        if (chosen.load < chosen.move || chosen.load < chosen.remat)
            continue;
        costly++;
        exact += bound.lower == least && bound.upper == least;
    }
    cr_assert_geq(costly, (trial.end - trial.first) / 10);
    return 100 * exact / costly;
}

Test(brute_force, without_joins) {
    cr_assert_geq(percent_exact((Trial){SW_OBJECTIVE_SPILL, 0, false, 0, 150}), 90);
}

Test(brute_force, with_joins_and_loops) {
    cr_assert_geq(percent_exact((Trial){SW_OBJECTIVE_SPILL, 0, true, 0, 50}), 70);
}

/* A count of slots alone is below the optimum in each of these. */
Test(brute_force, with_copies_between_slots) {
    static const uint32_t seeds[] = {18, 20, 24, 29, 33, 41, 49, 56, 87, 91};
    SwBoundSettings settings = unhurried;
    settings.lower_only = true;
    uint32_t exact = 0;
    for (size_t i = 0; i < SW_COUNT(seeds); i++) {
        const char *text = tiny_crowded_loop(test_arena(), &(Random){seeds[i]});
        SwProblem problem = problem_of(test_function(text), 2);
        sw_set_prices(test_arena(), &problem, (SwPrices){400, 100, 20, 20, seeds[i] % 4 ? 0 : 150});
        uint64_t least = least_cost_of(&problem, SW_OBJECTIVE_SPILL, 3);
        uint64_t lower = bound_of(&problem, settings).lower;
        cr_assert_leq(lower, least, "%" PRIu64 " is above %" PRIu64 ":\n%s", lower, least, text);
        exact += lower == least;
    }
    cr_assert_geq(exact, 5);
}

Test(brute_force, with_a_price_on_size) {
    cr_assert_geq(percent_exact((Trial){SW_OBJECTIVE_SPILL, 150, false, 0, 40}), 90);
    cr_assert_geq(percent_exact((Trial){SW_OBJECTIVE_SPILL, 150, true, 0, 10}), 70);
}

Test(brute_force, total_cost_without_joins) {
    cr_assert_geq(percent_exact((Trial){SW_OBJECTIVE_TOTAL, 0, false, 0, 40}), 90);
    cr_assert_geq(percent_exact((Trial){SW_OBJECTIVE_TOTAL, 150, false, 0, 20}), 90);
}

Test(brute_force, total_cost_with_joins_and_loops) {
    cr_assert_geq(percent_exact((Trial){SW_OBJECTIVE_TOTAL, 0, true, 100, 160}), 60);
    cr_assert_geq(percent_exact((Trial){SW_OBJECTIVE_TOTAL, 150, true, 300, 350}), 60);
}
