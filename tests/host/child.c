#include "core/host/child.h"

#include "tests/support/support.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENT = 300, LARGE = 300000 };

typedef struct {
    uint32_t count;
    SwMessage messages[4];
} Log;

static void record(void *context, SwMessage message) {
    Log *log = context;
    cr_assert_lt(log->count, SW_COUNT(log->messages));
    message.bytes = sw_copy(test_arena(), message.bytes, message.size, 1);
    log->messages[log->count++] = message;
}

static Log run(void (*work)(void *, SwChannel *), double seconds, size_t memory, SwChildEnd end) {
    Log log = {0};
    SwChildJob job = {work, record, &log, seconds, memory};
    cr_assert_str_eq(sw_child_end_text(sw_child_run(test_arena(), &job)), sw_child_end_text(end));
    cr_assert(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "the child is still there");
    return log;
}

static void send_three(void *context, SwChannel *channel) {
    (void)context;
    static uint32_t numbers[LARGE];
    for (uint32_t i = 0; i < LARGE; i++)
        numbers[i] = i;
    sw_child_send(channel, (SwMessage){7, numbers, sizeof numbers});
    sw_child_send(channel, (SwMessage){8, NULL, 0});
    sw_child_send(channel, (SwMessage){9, "end", 4});
}

Test(child, messages_arrive_whole_and_in_order) {
    Log log = run(send_three, PATIENT, SW_SOLVER_MEMORY, SW_CHILD_FINISHED);
    cr_assert_eq(log.count, 3);
    cr_assert(log.messages[0].kind == 7 && log.messages[0].size == LARGE * sizeof(uint32_t));
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < LARGE; i++)
        wrong += ((const uint32_t *)log.messages[0].bytes)[i] != i;
    cr_assert_eq(wrong, 0);
    cr_assert(log.messages[1].kind == 8 && log.messages[1].size == 0);
    cr_assert_str_eq(log.messages[2].bytes, "end");
}

static void send_and_hang(void *context, SwChannel *channel) {
    (void)context;
    pid_t self = getpid();
    sw_child_send(channel, (SwMessage){1, &self, sizeof self});
    for (;;)
        pause();
}

Test(child, a_message_survives_the_deadline) {
    cr_assert_eq(run(send_and_hang, 2, SW_SOLVER_MEMORY, SW_CHILD_OUT_OF_TIME).count, 1);
}

static void wait_and_send(void *context, SwChannel *channel) {
    usleep(1200000);
    send_three(context, channel);
}

static void spin(void *context, SwChannel *channel) {
    (void)context, (void)channel;
    while (sw_cpu_seconds() < 0.5)
        continue;
}

Test(child, a_metered_one_is_charged_for_working_and_not_for_waiting) {
    SwChildJob job = {wait_and_send, record, &(Log){0}, 1, SW_SOLVER_MEMORY};
    cr_assert_eq(sw_child_run_metered(test_arena(), &job), SW_CHILD_FINISHED);
    job = (SwChildJob){spin, record, &(Log){0}, 0.1, SW_SOLVER_MEMORY};
    cr_assert_eq(sw_child_run_metered(test_arena(), &job), SW_CHILD_OUT_OF_TIME);
}

static void send_and_abort(void *context, SwChannel *channel) {
    (void)context;
    sw_child_send(channel, (SwMessage){0});
    abort();
}

Test(child, a_message_survives_a_crash) {
    cr_assert_eq(run(send_and_abort, PATIENT, SW_SOLVER_MEMORY, SW_CHILD_CRASHED).count, 1);
}

static void leave_early(void *context, SwChannel *channel) {
    (void)context;
    (void)channel;
    _exit(EXIT_SUCCESS);
}

Test(child, an_exit_is_not_a_finish) {
    run(leave_early, PATIENT, SW_SOLVER_MEMORY, SW_CHILD_CRASHED);
}

static void hoard(void *context, SwChannel *channel) {
    sw_new_ids(test_arena(), 16 << 20);
    send_and_hang(context, channel);
}

Test(child, memory_is_capped) { run(hoard, 60, 16 << 20, SW_CHILD_OUT_OF_MEMORY); }

static void die(void *context, SwMessage message) {
    (void)context;
    (void)message;
    raise(SIGKILL);
}

/* The test adopts the orphan, and so can see how it ends. */
Test(child, dies_with_its_parent, .timeout = 60) {
    cr_assert_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    if (fork() == 0) {
        sw_child_run(test_arena(), &(SwChildJob){send_and_hang, die, NULL, PATIENT, SIZE_MAX});
        _exit(EXIT_FAILURE);
    }
    for (int processes = 0; processes < 2; processes++) {
        int status = 0;
        cr_assert_gt(wait(&status), 0);
        cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    }
}

static void square(void *context, uint32_t number, SwChannel *channel) {
    uint32_t value = *(uint32_t *)context + number * number;
    if (number == 1)
        raise(SIGKILL);
    if (number == 2)
        sw_alloc(test_arena(), SIZE_MAX, 2);
    sw_child_send(channel, (SwMessage){0, &value, sizeof value});
}

Test(child, workers_give_results_in_order_and_outlive_a_failure) {
    enum { COUNT = 6 };
    SwWorkers *pool = sw_workers_new(test_arena(), 3, NULL);
    for (uint32_t base = 0; base <= 100; base += 100)
        cr_assert(sw_workers_run(pool, square, &base, COUNT, "", &(SwError){0}));
    const SwWorkerResult *results = sw_workers_finish(pool);
    for (uint32_t i = 0; i < 2 * COUNT; i++) {
        uint32_t number = i % COUNT;
        if (number == 1 || number == 2)
            cr_assert_eq(results[i].end, number == 1 ? SW_CHILD_CRASHED : SW_CHILD_OUT_OF_MEMORY);
        else
            cr_assert_eq(*(const uint32_t *)results[i].message.bytes,
                         i / COUNT * 100 + number * number);
    }
}
