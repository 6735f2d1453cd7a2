#include "oracles/native/process.h"

#include "core/support/text.h"
#include "oracles/solver/child.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MICROSECONDS = 2000 };

/* In a group of its own, the child can be stopped along with whatever it started. */
static void prepare_child(gpointer context) {
    const SwCommand *command = context;
    rlim_t seconds = (rlim_t)ceil(fmin(command->seconds, INT32_MAX));
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    if (command->file_bytes)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){command->file_bytes, command->file_bytes});
}

/* Leaves the child unreaped, so that its group's number is not reused. */
static bool ends_within(pid_t child, double seconds) {
    for (double deadline = sw_wall_clock() + seconds; sw_wall_clock() < deadline;) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid)
            return true;
        g_usleep(WATCH_MICROSECONDS);
    }
    return false;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static SwProcess finish(pid_t child, double limit) {
    bool in_time = ends_within(child, limit * SW_WALL_FACTOR);
    kill(-child, SIGKILL);
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    SwProcess process = {.end = SW_PROCESS_EXITED,
                         .code = WEXITSTATUS(status),
                         .seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)};
    if (WIFEXITED(status))
        return process;
    process.code = WTERMSIG(status);
    if (!in_time || process.code == SIGXCPU || process.seconds >= limit)
        process.end = SW_PROCESS_OUT_OF_TIME;
    else
        process.end = process.code == SIGXFSZ ? SW_PROCESS_WROTE_TOO_MUCH : SW_PROCESS_KILLED;
    return process;
}

static SwStream read_stream(SwArena *arena, int fd) {
    off_t end = lseek(fd, 0, SEEK_END);
    size_t size = end > 0 ? (size_t)end : 0;
    char *bytes = SW_NEW(arena, char, size + 1);
    ssize_t got = pread(fd, bytes, size, 0);
    return (SwStream){bytes, got > 0 ? (size_t)got : 0};
}

/* Most of the caller's variables are dropped, since QEMU and GCC would heed some of them. */
static bool start(const SwCommand *command, int output, int errors, GPid *child, SwError *error) {
    char *environment[3] = {0};
    size_t kept = 0;
    for (char **each = environ; *each && kept + 1 < SW_COUNT(environment); each++)
        if (g_str_has_prefix(*each, "PATH=") || g_str_has_prefix(*each, "TMPDIR="))
            environment[kept++] = *each;
    g_autoptr(GError) failure = NULL;
    return g_spawn_async_with_fds(
               command->folder, (char **)command->argv, environment,
               G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDIN_FROM_DEV_NULL,
               prepare_child, (gpointer)command, child, -1, output, errors, &failure) ||
           sw_refuse(error, 0, "cannot start %s, from the Debian package %s: %s", command->argv[0],
                     command->package, failure->message);
}

bool sw_process_run(SwArena *arena, const SwCommand *command, SwProcess *process, SwError *error) {
    int output = memfd_create("output", MFD_CLOEXEC);
    int errors = memfd_create("errors", MFD_CLOEXEC);
    GPid child = 0;
    bool started = output >= 0 && errors >= 0
                       ? start(command, output, errors, &child, error)
                       : sw_refuse(error, 0, "cannot make a buffer: %s", strerror(errno));
    if (started) {
        *process = finish(child, command->seconds);
        process->output = read_stream(arena, output);
        process->errors = read_stream(arena, errors);
    }
    close(output);
    close(errors);
    return started;
}

const char *sw_process_end_text(SwArena *arena, const SwProcess *process) {
    if (process->end == SW_PROCESS_EXITED)
        return sw_format(arena, "exits with %d", process->code);
    if (process->end == SW_PROCESS_OUT_OF_TIME)
        return "runs out of time";
    if (process->end == SW_PROCESS_WROTE_TOO_MUCH)
        return "writes too much";
    const char *name = sigabbrev_np(process->code);
    return name ? sw_format(arena, "dies of SIG%s", name)
                : sw_format(arena, "dies of signal %d", process->code);
}
