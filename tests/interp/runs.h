/* Running small programs, given as text with no header. */
#ifndef SW_TESTS_INTERP_RUNS_H
#define SW_TESTS_INTERP_RUNS_H

#include "core/support/text.h"
#include "oracles/interp/run.h"
#include "tests/support/support.h"

static inline SwProgram *program_of(const char *text) {
    return test_parse(sw_format(test_arena(), "sir 1\n%s\n", text));
}

static inline SwRun run_with(const char *text, SwRunOptions options) {
    return sw_run(test_arena(), program_of(text), &options);
}

static inline SwRun run_text(const char *text) { return run_with(text, (SwRunOptions){0}); }

/* `body` is that of @main, and `before` is what else the program declares. */
static inline char *main_text(const char *before, const char *body) {
    return sw_format(test_arena(), "%s\nfunction @main {\n%s\n}", before, body);
}

static inline int64_t result_of(SwRun run) {
    cr_assert_eq(run.end, SW_RUN_EXITED, "%s", run.message);
    return run.result;
}

static inline void assert_stopped(SwRun run, SwRunEnd end, const char *cause) {
    cr_assert_eq(run.end, end, "expected \"%s\", but it ended as %d: %s", cause, run.end,
                 run.message);
    assert_contains(run.message, cause);
}

#endif
