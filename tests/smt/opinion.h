#ifndef SW_TESTS_SMT_OPINION_H
#define SW_TESTS_SMT_OPINION_H

#include "core/support/text.h"
#include "oracles/smt/equal.h"
#include "tests/support/support.h"

/* Its status is SW_OK if Z3 proves the two functions equal. */
static inline SwError opinion(const SwFunction *source, const SwFunction *allocated) {
    static SwSmt smt;
    if (!smt.z3)
        smt = sw_smt_open(SW_SMT_EQUALITIES, 0);
    SwError error = {0};
    bool proved = sw_prove_equal(test_arena(), &smt, source, allocated, &error);
    cr_assert_eq(proved, error.status == SW_OK);
    return error;
}

/* What a solver that has only the text says of it. */
static inline char *solve(const char *script) {
    Z3_config config = Z3_mk_config();
    Z3_context z3 = Z3_mk_context(config);
    char *answers = sw_format(test_arena(), "%s", Z3_eval_smtlib2_string(z3, script));
    Z3_del_context(z3);
    Z3_del_config(config);
    return answers;
}

#endif
