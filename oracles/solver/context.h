/* What the questions to Z3 share. The command asks them in a child: see host/child.h. */
#ifndef SW_SOLVER_CONTEXT_H
#define SW_SOLVER_CONTEXT_H

#include <stdint.h>
#include <z3.h>

/* An error in this context aborts, since no answer can be trusted after one. */
Z3_context sw_z3_context(void);

/* An optimiser that nothing interrupts, since it might then pass off a poor solution as the best.
 * The caller has one reference to it. */
Z3_optimize sw_z3_optimizer(Z3_context z3);

/* A solver for bit vectors and counts, which gives up after so many conflicts. The caller has one
 * reference to it. */
Z3_solver sw_z3_finite_solver(Z3_context z3, uint32_t max_conflicts);

Z3_ast sw_z3_value(Z3_context z3, Z3_model model, Z3_ast term);
bool sw_z3_holds(Z3_context z3, Z3_model model, Z3_ast formula);

#endif
