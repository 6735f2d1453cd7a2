/* The allocators, against the checker and the interpreter. */
#include "fuzz/harness/harness.h"
#include "fuzz/plugin/plugin.h"

#include <string.h>

bool judge_allocators(SwArena *arena, const Case *input, Finding *finding) {
    if (judge_case(arena, input->program, &input->trial, finding))
        return true;
    if (!input->thorough && !strcmp(finding->kind, RULE_UNSUPPORTED))
        return true;
    /* Only a generated program is known to fit its registers. A mutant may be rightly refused. */
    bool is_mutant = !input->trial.wrong_ends && !input->thorough;
    return is_mutant && !strcmp(finding->kind, KIND_REFUSED);
}
