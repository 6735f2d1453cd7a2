/* Z3's meaning of the integer opcodes. proofs/opcodes.c proves it equal to the interpreter's. */
#ifndef SW_SMT_OPCODES_H
#define SW_SMT_OPCODES_H

#include "oracles/smt/terms.h"

/* Arithmetic, logic, selects and divisions on integers, `ldi`, `ldih` and `mov`. */
static inline bool sw_smt_has_meaning(SwOp op) { return op <= SW_OP_LDIH || op == SW_OP_MOV; }

/* The result of such an opcode on words `a`, `b` and `c`, of which it may ignore the last ones. A
 * literal or a displacement is `b`. */
Z3_ast sw_smt_result(Z3_context z3, SwOp op, Z3_ast a, Z3_ast b, Z3_ast c);

/* Whether it traps instead, as a division by zero does. */
Z3_ast sw_smt_traps(Z3_context z3, SwOp op, Z3_ast b);

/* Whether an integer branch takes its first edge, or an integer select its second source. */
Z3_ast sw_smt_condition(Z3_context z3, SwOp op, Z3_ast a);

/* SW_OP_CTPOP, SW_OP_CTLZ or SW_OP_CTTZ at the width of `a`, whatever that is. */
Z3_ast sw_smt_count(Z3_context z3, SwOp op, Z3_ast a);

#endif
