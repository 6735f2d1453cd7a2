/* What the tests of the bound share. */
#ifndef SW_TESTS_BOUND_BOUNDS_H
#define SW_TESTS_BOUND_BOUNDS_H

#include "oracles/bound/bound.h"
#include "tests/support/support.h"

#include <math.h>

/* In this process, and to the end. */
static const SwBoundSettings unhurried = {.seconds = INFINITY, .in_process = true};

static inline SwProblem problem_of(const SwFunction *fn, uint8_t regs) {
    return sw_problem(test_arena(), fn, (SwRegLimit){{regs, regs}});
}

static inline SwBound bound_of(const SwProblem *problem, SwBoundSettings settings) {
    SwBound bound;
    SwError error;
    cr_assert(sw_bound(test_arena(), problem, &settings, &bound, &error), "%s", error.message);
    return bound;
}

#endif
