/* Verifying one function's MIR, as `spillway verify` does. */
#ifndef SW_TESTS_MIR_PAIR_H
#define SW_TESTS_MIR_PAIR_H

#include "core/mir/mir.h"

typedef struct {
    SwError error; /* its status is SW_OK for a correct allocation */
    const SwMirModule *after;
    SwProblem problem;
    SwCost cost;
} MirVerdict;

/* NULL if the text is refused. */
const SwProgram *import_mir_text(SwArena *arena, const char *text, SwError *error);

/* Judges the program's first function. */
MirVerdict verify_mir_text(SwArena *arena, const SwProgram *before, const char *after);

#endif
