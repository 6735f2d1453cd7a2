/* A second opinion on an allocation, from Z3, that shares no code and no rule with the checker. */
#ifndef SW_SMT_EQUAL_H
#define SW_SMT_EQUAL_H

#include "oracles/smt/solver.h"

#define SW_SMT_MAX_CLAIMS 4000000U /* that one function's blocks hand to their successors */

/* Proves that on every path each instruction of `allocated` receives the values that it does in
 * `source`, that effects keep their order, and that each return restores the caller's registers.
 *
 * It fails with a finding where that is false: rule "smt-value", with a counterexample, or
 * "smt-shape" if the two functions cannot be paired. It fails with SW_BAD_INPUT where Z3 cannot
 * tell, or past the limit. Open `smt` for SW_SMT_EQUALITIES. */
bool sw_prove_equal(SwArena *arena, SwSmt *smt, const SwFunction *source,
                    const SwFunction *allocated, SwError *error);

#endif
