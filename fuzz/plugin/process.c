#include "fuzz/plugin/process.h"

#include "core/support/arena.h"
#include "oracles/solver/child.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100, LIFELINE_NUMBER = 100 };

static void close_end(int *end) {
    if (*end >= 0)
        close(*end);
    *end = -1;
}

/* A forked child only lets go of its parent's process. */
void process_stop(Process *process) {
    if (!process->id)
        return;
    if (process->owner == getpid()) {
        kill(-process->id, SIGKILL);
        while (waitpid(process->id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    close_end(&process->input);
    close_end(&process->input_reader);
    close_end(&process->output);
    close_end(&process->lifeline);
    process->id = 0;
}

/* The lifeline is a pipe that nobody writes to. When its writing end closes, the kernel signals the
 * reader's owner: here, with SIGKILL, the whole group, so a wrapper script leaves no orphan. */
static void prepare_child(gpointer lifeline) {
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL); /* a harness starts it in each fork */
    signal(SIGTTOU, SIG_IGN);
    int reader = fcntl(*(int *)lifeline, F_DUPFD, LIFELINE_NUMBER);
    fcntl(reader, F_SETOWN, -getpid());
    fcntl(reader, F_SETSIG, SIGKILL);
    fcntl(reader, F_SETFL, O_ASYNC);
}

static bool spawn(const Exchange *exchange, int input, int output, int lifeline, GPid *id,
                  SwError *error) {
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        (exchange->is_quiet ? G_SPAWN_STDERR_TO_DEV_NULL : 0);
    g_autoptr(GError) failure = NULL;
    return g_spawn_async_with_fds(exchange->directory, exchange->argv, NULL, flags, prepare_child,
                                  &lifeline, id, input, output, -1, &failure) ||
           sw_refuse(error, 0, "%s", failure->message);
}

static bool start(Process *process, const Exchange *exchange, SwError *error) {
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    int lifeline[2] = {-1, -1};
    GPid id = 0;
    bool started = pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC) || pipe2(lifeline, O_CLOEXEC)
                       ? sw_refuse(error, 0, "cannot make a pipe: %s", strerror(errno))
                       : spawn(exchange, input[0], output[1], lifeline[0], &id, error);
    close_end(&output[1]);
    close_end(&lifeline[0]);
    fcntl(input[1], F_SETFL, O_NONBLOCK);
    *process = (Process){.id = started ? id : -1,
                         .owner = started ? getpid() : 0,
                         .input = input[1],
                         .input_reader = input[0],
                         .output = output[0],
                         .lifeline = lifeline[1]};
    return started;
}

typedef struct {
    Process *process;
    const Exchange *exchange;
    GString *answer;
    double deadline;
    size_t sent, received;
    bool has_line, has_ended; /* its output */
} Talk;

static void send_some(Talk *talk) {
    const GString *request = talk->exchange->request;
    ssize_t sent =
        write(talk->process->input, request->str + talk->sent, request->len - talk->sent);
    talk->sent += sent > 0 ? (size_t)sent : 0;
    if (talk->sent == request->len && !talk->exchange->stays_alive)
        close_end(&talk->process->input);
}

/* Blank lines before an answer do not count. */
static void receive_some(Talk *talk) {
    char buffer[1 << 16];
    ssize_t got = read(talk->process->output, buffer, sizeof buffer);
    talk->has_ended = got == 0 || (got < 0 && errno != EINTR);
    talk->received += got > 0 ? (size_t)got : 0;
    const char *from = buffer;
    for (; got > 0 && !talk->answer->len && g_ascii_isspace(*from); got--)
        from++;
    if (got <= 0)
        return;
    g_string_append_len(talk->answer, from, got);
    talk->has_line |= memchr(from, '\n', (size_t)got) != NULL;
}

static bool report_hang(const Talk *talk, SwError *error) {
    return sw_finding(error, "hang", "no answer in %.0f s%s; --hang allows longer",
                      floor(talk->exchange->seconds),
                      talk->exchange->stays_alive ? " (is each one a flushed line?)" : "");
}

static bool converse(Talk *talk, SwError *error) {
    const Exchange *exchange = talk->exchange;
    while (!talk->has_ended && !(talk->has_line && exchange->stays_alive)) {
        if (sw_wall_clock() > talk->deadline)
            return report_hang(talk, error);
        if (talk->received > exchange->answer_limit)
            return sw_finding(error, "malformed", "the answer is longer than %zu bytes",
                              exchange->answer_limit);
        struct pollfd ends[] = {
            {talk->sent < exchange->request->len ? talk->process->input : -1, POLLOUT, 0},
            {talk->process->output, POLLIN, 0}};
        poll(ends, SW_COUNT(ends), POLL_MILLISECONDS);
        if (ends[0].revents)
            send_some(talk);
        if (ends[1].revents)
            receive_some(talk);
    }
    return true;
}

/* Left unreaped, the process keeps its group's number from being reused. */
static bool await_exit(const Talk *talk, SwError *error) {
    siginfo_t end = {0};
    close_end(&talk->process->input);
    while (waitid(P_PID, (id_t)talk->process->id, &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           !end.si_pid) {
        if (sw_wall_clock() > talk->deadline)
            return report_hang(talk, error);
        g_usleep(200);
    }
    if (end.si_pid && end.si_code != CLD_EXITED)
        return sw_finding(error, "crash", "the allocator crashed: %s", strsignal(end.si_status));
    if (end.si_status)
        return sw_finding(error, "crash", "the allocator exited with status %d", end.si_status);
    return talk->answer->len || sw_finding(error, "crash", "the allocator exited with no answer");
}

bool process_ask(Process *process, const Exchange *exchange, GString *answer, SwError *error) {
    if (process->owner != getpid())
        process_stop(process);
    Talk talk = {process, exchange, answer, .deadline = sw_wall_clock() + exchange->seconds};
    bool well = (process->id || start(process, exchange, error)) && converse(&talk, error) &&
                (!talk.has_ended || await_exit(&talk, error));
    if (!well || talk.has_ended || talk.sent < exchange->request->len)
        process_stop(process);
    return well;
}
