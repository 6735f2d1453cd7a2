/* The allocators, against the checker and the interpreter. */
#include "fuzz/harness/harness.h"
#include "fuzz/plugin/plugin.h"

#include <string.h>

bool judge_allocators(SwArena *arena, const Case *input, Finding *finding) {
    if (judge_case(arena, input->program, &input->trial, finding))
        return true;
    if (!input->thorough && !strcmp(finding->kind, RULE_UNSUPPORTED))
        return true;
    return input->may_refuse && !strcmp(finding->kind, KIND_REFUSED);
}
