/* The certificate and both searches, on integer programs small enough to enumerate. */
#include "fuzz/random.h"
#include "oracles/solver/certify.h"
#include "oracles/solver/search.h"
#include "tests/support/support.h"

#include <math.h>

enum { COLUMNS = 7, ROWS = 6, MOST = 2 };

/* Each row holds for some solution, which is the same for all. */
static SwLinear random_program(Random *random) {
    SwLinear linear = {.arena = test_arena()};
    int32_t known[COLUMNS];
    for (uint32_t i = 0; i < COLUMNS; i++) {
        uint32_t most = 1 + random_below(random, MOST);
        known[i] = (int32_t)random_below(random, most + 1);
        sw_linear_charge(&linear, sw_linear_column(&linear, most),
                         (SwWide)random_below(random, 40) - 10);
    }
    for (uint32_t row = 0; row < ROWS; row++) {
        int64_t least = -(int64_t)random_below(random, 2);
        for (uint32_t i = 0; i < 4; i++) {
            uint32_t column = random_below(random, COLUMNS);
            int32_t factor = (int32_t)random_below(random, 6) - 2;
            sw_linear_term(&linear, column, factor);
            least += (int64_t)factor * known[column];
        }
        sw_linear_at_least(&linear, least);
    }
    return linear;
}

/* Of the solutions that disagree with `certain` somewhere; or, without it, of all. */
static int64_t least_cost(const SwLinear *linear, const uint32_t *certain) {
    int64_t best = INT64_MAX;
    for (uint32_t code = 0; code < (uint32_t)pow(MOST + 1, COLUMNS); code++) {
        uint32_t solution[COLUMNS];
        bool counts = !certain;
        for (uint32_t i = 0, rest = code; i < COLUMNS; i++, rest /= MOST + 1) {
            solution[i] = rest % (MOST + 1);
            counts |= certain && certain[i] != SW_NONE && certain[i] != solution[i];
        }
        int64_t cost = 0;
        if (counts && sw_linear_evaluate(linear, solution, &cost))
            best = SW_MIN(best, cost);
    }
    return best;
}

/* Cover a triangle's edges with vertices at 10 each. The relaxation's optimum is 15. */
static SwLinear triangle(void) {
    SwLinear linear = {.arena = test_arena()};
    for (uint32_t i = 0; i < 3; i++)
        sw_linear_charge(&linear, sw_linear_column(&linear, 1), 10);
    for (uint32_t i = 0; i < 3; i++) {
        sw_linear_term(&linear, i, 1);
        sw_linear_term(&linear, (i + 1) % 3, 1);
        sw_linear_at_least(&linear, 1);
    }
    return linear;
}

Test(certificate, true_duals_prove_the_optimum_and_inflated_ones_do_not_raise_it) {
    SwLinear linear = triangle();
    cr_assert_eq(sw_certify(test_arena(), &linear, (double[]){5, 5, 5}).lower, 20);
    cr_assert_eq(sw_certify(test_arena(), &linear, (double[]){4.9999, 5.0001, 5}).lower, 20);
    cr_assert_eq(sw_certify(test_arena(), &linear, (double[]){50, 50, 50}).lower, 0);
    cr_assert_eq(sw_certify(test_arena(), &linear, (double[]){NAN, -5, INFINITY}).lower, 0);
}

Test(certificate, holds_for_any_duals_at_all) {
    const double wild[] = {NAN, INFINITY, -INFINITY, -3, 1e18, 4e18, 1e300, 1e-300};
    uint32_t decided = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        Random random = {seed};
        SwLinear linear = random_program(&random);
        double duals[ROWS];
        for (uint32_t i = 0; i < ROWS; i++)
            duals[i] = random_below(&random, 8) ? random_below(&random, 40) / 7.0
                                                : wild[random_below(&random, SW_COUNT(wild))];
        SwCertificate certificate = sw_certify(test_arena(), &linear, duals);
        int64_t least = least_cost(&linear, NULL);
        cr_assert_leq(certificate.lower, least, "seed %u", seed);
        int64_t others =
            least_cost(&linear, sw_certain_values(test_arena(), &linear, &certificate, least + 1));
        cr_assert_gt(others, least, "seed %u: an optimum was ruled out", seed);
        decided += others != INT64_MAX;
    }
    cr_assert_gt(decided, 20);
}

static bool go_on(void *context, const SwAnswer *answer) {
    (void)context;
    (void)answer;
    return true;
}

static SwSearch search_of(const SwLinear *linear) {
    return (SwSearch){
        .arena = test_arena(), .linear = linear, .deadline = INFINITY, .listener = go_on};
}

Test(solvers, a_solution_that_breaks_a_row_or_a_bound_is_ignored) {
    SwLinear linear = triangle();
    SwSearch search = search_of(&linear);
    sw_search_begin(&search);
    sw_search_offer(&search, (uint32_t[]){1, 0, 0});
    sw_search_offer(&search, (uint32_t[]){2, 1, 0});
    cr_assert_null(search.answer.solution);
    sw_search_offer(&search, (uint32_t[]){1, 1, 0});
    cr_assert_eq(search.answer.cost, 20);
}

Test(solvers, the_gradient_method_is_sound_and_near_the_relaxation) {
    uint32_t equal = 0;
    uint32_t solved = 0;
    for (uint32_t seed = 0; seed < 40; seed++) {
        SwLinear linear = random_program(&(Random){seed});
        for (uint32_t i = 0; i < linear.rows.count; i++)
            linear.rows.at[i].scale = 10;
        SwSearch rough = search_of(&linear);
        SwSearch cbc = search_of(&linear);
        sw_search_by_gradient(&rough, true);
        sw_search_by_cbc(&cbc);
        cr_assert_leq(rough.answer.lower, cbc.answer.cost, "seed %u", seed);
        cr_assert_eq(rough.answer.lower, rough.answer.certified);
        equal += rough.answer.lower == cbc.answer.certified;
        solved += rough.answer.cost == cbc.answer.cost;
    }
    cr_assert(equal >= 36 && solved >= 25, "%u, %u", equal, solved);
}

Test(solvers, both_find_what_enumeration_finds) {
    uint32_t branched = 0;
    for (uint32_t seed = 0; seed < 40; seed++) {
        SwLinear linear = random_program(&(Random){seed});
        int64_t least = least_cost(&linear, NULL);
        SwSearch cbc = search_of(&linear);
        SwSearch z3 = search_of(&linear);
        sw_search_by_cbc(&cbc);
        sw_search_by_z3(&z3);
        cr_assert(cbc.answer.lower == least && cbc.answer.cost == least, "CBC, seed %u", seed);
        cr_assert(z3.answer.lower == least && z3.answer.cost == least, "Z3, seed %u", seed);
        branched += cbc.answer.certified < least;
    }
    cr_assert_gt(branched, 5);
}
