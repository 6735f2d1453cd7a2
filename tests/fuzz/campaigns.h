/* What the tests of campaigns share. */
#ifndef SW_TESTS_CAMPAIGNS_H
#define SW_TESTS_CAMPAIGNS_H

#include "fuzz/campaign/state.h"
#include "tests/support/support.h"

/* Makes the commands that follow use the harnesses that fail as `how` says. */
void use_sabotage(const char *how);

/* Starts a command that dies with the test, and sends its output to the file `log`. */
GPid start_command(const char *const *argv, const char *log);
#define START(log, ...) start_command((const char *const[]){__VA_ARGS__, NULL}, log)

/* Its exit code, or 128 plus the signal. */
int wait_for_command(GPid process);

uint32_t count_entries(const char *folder);

/* Fails the test if `condition` does not come true within minutes. */
#define AWAIT(condition)                                                                           \
    for (int waited = 0; !(condition); g_usleep(20000))                                            \
    cr_assert_lt(++waited, 6000, "never: %s", #condition)

#endif
