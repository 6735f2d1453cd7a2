/* verify --smt: Z3's opinion of an allocation. */
#ifndef SW_CLI_VERIFY_SMT_H
#define SW_CLI_VERIFY_SMT_H

#include "cli/options.h"
#include "core/support/text.h"
#include "oracles/smt/solver.h"

typedef struct {
    bool wanted;
    const char *script_path; /* from --smtlib; or NULL */
    SwText script;
    SwSmt smt; /* opening it takes longer than most proofs, so each child inherits this one */
} SmtOpinion;

/* --smt and --smtlib. The parser's input is a zeroed SmtOpinion. */
extern const struct argp smt_argp;

/* Proves the two functions equal, within --timeout, and sets "smt" in `json` to "proved", "refuted"
 * or "unknown". It fails in the last two cases. Without --smt it does nothing. */
bool smt_verify(SmtOpinion *opinion, const Options *options, const SwFunction *source,
                const SwFunction *allocated, json_t *json, SwError *error);

/* Closes the solver, writes the file that --smtlib names, if any, and returns an exit code. */
int smt_finish(SmtOpinion *opinion);

#endif
