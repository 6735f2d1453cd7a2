/* Compares the runs before and after allocation.
 *
 * An undefined variable is poison before allocation but may be anything after it. So from the
 * moment that the original uses one, the two runs may rightly part. */
#include "core/support/error.h"
#include "oracles/interp/run.h"

#include <inttypes.h>

static const char *describe_end(const SwRun *run) {
    return run->end == SW_RUN_EXITED ? "it exited" : run->message;
}

static size_t common_prefix(const SwRun *a, const SwRun *b) {
    size_t length = 0;
    while (length < a->output_length && length < b->output_length &&
           a->output[length] == b->output[length])
        length++;
    return length;
}

static bool same_output(const SwRun *before, const SwRun *after, SwError *error) {
    size_t common = common_prefix(before, after);
    if (common < before->output_length || common < after->output_length)
        return sw_finding(error, "run-output", "the output differs after allocation, from byte %zu",
                          common);
    return before->output_hash == after->output_hash ||
           sw_finding(error, "run-output", "the output differs after allocation");
}

static bool same_behaviour(const SwRun *before, const SwRun *after, SwError *error) {
    if (before->end != after->end)
        return sw_finding(error, "run-end", "after allocation: %s; before: %s", describe_end(after),
                          describe_end(before));
    if (before->result != after->result)
        return sw_finding(error, "run-result",
                          "the result is %" PRId64 " after allocation, and %" PRId64 " before",
                          after->result, before->result);
    if (!same_output(before, after, error))
        return false;
    return before->memory_hash == after->memory_hash ||
           sw_finding(error, "run-memory", "memory ends up different after allocation");
}

static bool is_defined_at(const SwRun *before, uint64_t time) {
    return !before->poison.place || time < before->poison.time;
}

/* Frames take other room than variables, so only the steps mean the same in both runs. */
static bool is_cut_short(const SwRun *before, const SwRun *after) {
    return before->end == SW_RUN_LIMIT || (after->end == SW_RUN_LIMIT && !after->out_of_steps);
}

/* Whether the original got as far as `use`, and through it, with no undefined value. An instruction
 * that has moved up may run where the original stopped short of it, or sooner than it did. */
static bool ran_defined(const SwRun *before, const SwPoisonUse *use) {
    if (use->passed == SW_PASSED_CALL)
        return !before->left_a_block && !before->poison.place;
    bool may_stop_short =
        before->end == SW_RUN_LIMIT || (use->passed == SW_PASSED_TRAP && before->left_a_block);
    return (!may_stop_short || use->time < before->time) && is_defined_at(before, use->time);
}

bool sw_compare_runs(const SwRun *before, const SwRun *after, SwError *error) {
    if (after->poison.place && ran_defined(before, &after->poison))
        return sw_finding(error, "run-poison",
                          "%s: after allocation it uses a value that was destroyed or never set",
                          after->poison.place);
    if (after->end == SW_RUN_BROKEN)
        return sw_finding(error, "run-machine", "%s", after->message);
    if (is_cut_short(before, after) || !is_defined_at(before, after->time))
        return true;
    return same_behaviour(before, after, error);
}

const char *sw_runs_inconclusive(const SwRun *before, const SwRun *after) {
    SwError ignored;
    if (is_cut_short(before, after))
        return "a run stopped at a limit";
    if (!same_behaviour(before, after, &ignored))
        return "the runs differ, but the program uses an undefined value";
    return before->end == SW_RUN_UNSUPPORTED ? "the program needs what the interpreter lacks"
                                             : NULL;
}
