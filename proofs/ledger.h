/* Hands obligations to Z3, and counts what comes back. */
#ifndef SW_PROOFS_LEDGER_H
#define SW_PROOFS_LEDGER_H

#include "core/support/text.h"
#include "oracles/smt/solver.h"
#include "oracles/smt/terms.h"

typedef struct {
    SwArena *arena;
    SwSmt smt;
    Z3_context z3;
    const char *only;   /* decide only the claims whose name has this text; or NULL */
    const char *folder; /* receives each claim as SMT-LIB; or NULL */
    unsigned effort;    /* of Z3, for one claim; see sw_smt_open */
    bool verbose;
    unsigned proved, refuted, failed, scripts;
    const char *control; /* the name of the control under way; or NULL */
    bool control_refuted;
} Ledger;

/* Replaces the solver, and with it every term. */
void ledger_restart(Ledger *ledger, SwSmtKind kind);
void ledger_close(Ledger *ledger);

/* Whether a claim of this name is worth building. */
bool ledger_wants(const Ledger *ledger, const char *name);

/* An obligation. Returns true if it failed with a counterexample, which the caller may describe. */
bool ledger_claim(Ledger *ledger, const char *name, Z3_ast claim);

/* Records what was decided elsewhere. */
void ledger_record(Ledger *ledger, const char *name, SwSmtAnswer answer);

/* A negative control runs a proof's own code on a broken subject. Z3 must refute one of the claims
 * that are made between these two calls. */
void ledger_begin_control(Ledger *ledger, const char *name);
void ledger_end_control(Ledger *ledger);

/* Ends the program, on a subject that the proofs cannot read. */
SW_PRINTF(1) _Noreturn void give_up(const char *format, ...);

#endif
