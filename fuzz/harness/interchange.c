/* Loop interchange, against the interpreter. */
#include "core/interchange/interchange.h"

#include "fuzz/harness/harness.h"

bool judge_interchange(SwArena *arena, const Case *input, Finding *finding) {
    SwProgram *swapped = sw_program_copy(arena, input->program);
    SwNestVerdicts verdicts = {0};
    SwError error;
    bool changed = false;
    for (uint32_t i = 0; i < swapped->symbol_count; i++) {
        SwFunction *fn = swapped->symbols[i].function;
        SwFunction *result = fn ? sw_interchange(arena, fn, &verdicts, &error) : NULL;
        if (result && result != fn) {
            result->program = swapped;
            swapped->symbols[i].function = result;
            changed = true;
        }
    }
    if (!changed)
        return true;
    if (!sw_validate(arena, swapped, &error))
        return finding_set(finding, "validator", "invalid", "%s", error.message);
    /* A nest that faults, or that computes with undefined values, may do so in any order. */
    SwRun before = trial_run(arena, input->program, &input->trial);
    if (before.end != SW_RUN_EXITED || before.poison.place)
        return true;
    SwRun after = trial_run(arena, swapped, &(Trial){.max_steps = before.time * 1000});
    if (after.end != SW_RUN_EXITED)
        return finding_set(finding, "interpreter", "end", "after the swap: %s", after.message);
    if (after.result != before.result || after.output_hash != before.output_hash ||
        after.memory_hash != before.memory_hash)
        return finding_set(finding, "interpreter", "values",
                           "the swap changed the result, the output or the memory");
    return true;
}
