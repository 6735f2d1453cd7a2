/* A solver that is cut short proves nothing. */
#include "fuzz/random.h"
#include "oracles/solver/search.h"
#include "tests/support/support.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define YEAR (365L * 24 * 60 * 60)

/* CBC reads its use of the processor. This one leaps by a year at a chosen reading, and so puts the
 * time limit at any point of a solve, whatever the machine's speed. */
static uint32_t readings, leap_at = UINT32_MAX;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int getrusage(__rusage_who_t who, struct rusage *usage) {
    int result = (int)syscall(SYS_getrusage, who, usage);
    usage->ru_utime.tv_sec += readings++ >= leap_at ? YEAR : 0;
    return result;
}

/* With this seed, only the last search finds the optimum. */
static SwLinear set_cover(void) {
    enum { SETS = 24, MEMBERS = 50 };
    Random random = {8};
    SwLinear linear = {.arena = test_arena()};
    for (uint32_t i = 0; i < SETS; i++)
        sw_linear_charge(&linear, sw_linear_column(&linear, 1), 100 + random_below(&random, 100));
    for (uint32_t row = 0; row < MEMBERS; row++) {
        for (uint32_t i = 0; i < 3; i++)
            sw_linear_term(&linear, i * SETS / 3 + random_below(&random, SETS / 3), 1);
        sw_linear_at_least(&linear, 1);
    }
    return linear;
}

static bool go_on(void *context, const SwAnswer *answer) {
    (void)context, (void)answer;
    return true;
}

static SwAnswer solve(const SwLinear *linear) {
    SwSearch search = {.arena = test_arena(), .linear = linear, .listener = go_on};
    search.deadline = -sw_search_seconds_left(&search) + 1e6;
    readings = 0;
    sw_search_by_cbc(&search);
    return search.answer;
}

Test(limits, no_moment_for_a_time_out_makes_a_proof) {
    SwLinear linear = set_cover();
    SwAnswer best = solve(&linear);
    cr_assert(best.lower == best.cost && best.certified < best.cost);
    uint32_t moments = readings;
    cr_assert_gt(moments, 50);
    for (leap_at = 0; leap_at < SW_MIN(moments, 160); leap_at++)
        cr_assert_leq(solve(&linear).lower, best.cost, "at reading %u", leap_at);
}
