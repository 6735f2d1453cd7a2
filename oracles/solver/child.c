/* The parent enforces both limits from outside. A solver can overrun its own time-out, and an
 * address-space rlimit means nothing under AddressSanitizer, which reserves terabytes at start. */
#include "oracles/solver/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 10 };

struct SwChannel {
    int pipe;
};

/* Precedes each message in the pipe. The last header, with no message, says that work returned. */
typedef struct {
    size_t size;
    uint32_t kind;
    uint32_t is_last;
} Header;

double sw_wall_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

const char *sw_child_end_text(SwChildEnd end) {
    static const char *const texts[] = {[SW_CHILD_FINISHED] = "finished",
                                        [SW_CHILD_OUT_OF_TIME] = "ran out of time",
                                        [SW_CHILD_OUT_OF_MEMORY] = "ran out of memory",
                                        [SW_CHILD_CRASHED] = "crashed",
                                        [SW_CHILD_NOT_STARTED] = "could not be started"};
    return texts[end];
}

/* ---- In the child ---- */

static void write_all(const SwChannel *channel, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(channel->pipe, (const char *)bytes + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (errno != EINTR)
            _exit(EXIT_FAILURE);
    }
}

void sw_child_send(SwChannel *channel, SwMessage message) {
    write_all(channel, &(Header){.size = message.size, .kind = message.kind}, sizeof(Header));
    write_all(channel, message.bytes, message.size);
}

/* A crash here must not print, dump core, or run the crash handlers of the host program. */
static void go_quiet(void) {
    static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    for (size_t i = 0; i < SW_COUNT(crashes); i++)
        signal(crashes[i], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

static _Noreturn void be_child(const SwChildJob *job, pid_t parent, int pipe) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    /* If the host closed its standard streams, the pipe has one of their numbers. */
    SwChannel channel = {fcntl(pipe, F_DUPFD, STDERR_FILENO + 1)};
    go_quiet();
    job->work(job->context, &channel);
    write_all(&channel, &(Header){.is_last = true}, sizeof(Header));
    _exit(EXIT_SUCCESS);
}

/* ---- In the parent ---- */

typedef struct {
    const SwChildJob *job;
    SwArena *arena; /* holds `body` */
    int pipe;
    Header header;
    char *body;    /* NULL until the header is whole */
    size_t filled; /* bytes so far of the header, or of the body */
    bool finished;
} Inbox;

static void deliver(Inbox *inbox) {
    SwMessage message = {inbox->header.kind, inbox->body, inbox->header.size};
    inbox->finished = inbox->header.is_last;
    if (!inbox->finished)
        inbox->job->receive(inbox->job->context, message);
    sw_arena_reset(inbox->arena);
    inbox->body = NULL;
    inbox->filled = 0;
}

/* Reads once from a pipe that is ready. False when nothing more will come. */
static bool read_some(Inbox *inbox) {
    char *part = inbox->body ? inbox->body : (char *)&inbox->header;
    size_t size = inbox->body ? inbox->header.size : sizeof(Header);
    ssize_t got = read(inbox->pipe, part + inbox->filled, size - inbox->filled);
    if (got <= 0)
        return got < 0 && errno == EINTR;
    inbox->filled += (size_t)got;
    if (!inbox->body && inbox->filled == size) {
        inbox->body = SW_NEW(inbox->arena, char, inbox->header.size);
        inbox->filled = 0;
    }
    if (inbox->body && inbox->filled == inbox->header.size)
        deliver(inbox);
    return !inbox->finished;
}

static bool is_ready(const Inbox *inbox, int milliseconds) {
    return poll(&(struct pollfd){.fd = inbox->pipe, .events = POLLIN}, 1, milliseconds) > 0;
}

/* Without the pages of files, which a child maps anew and may never touch. 0 if the process is
 * gone. */
static size_t resident_bytes(pid_t process) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    size_t pages = 0;
    size_t of_files = 0;
    if (fscanf(file, "%*u %zu %zu", &pages, &of_files) != 2)
        pages = of_files = 0;
    fclose(file);
    return (pages - of_files) * (size_t)sysconf(_SC_PAGESIZE);
}

/* Takes messages until the child stops or passes a limit. */
static SwChildEnd watch(Inbox *inbox, pid_t child, size_t inherited) {
    double deadline = sw_wall_clock() + inbox->job->seconds;
    while (sw_wall_clock() < deadline) {
        if (is_ready(inbox, WATCH_MILLISECONDS) && !read_some(inbox))
            return inbox->finished ? SW_CHILD_FINISHED : SW_CHILD_CRASHED;
        size_t resident = resident_bytes(child);
        if (resident > inherited && resident - inherited > inbox->job->memory)
            return SW_CHILD_OUT_OF_MEMORY;
    }
    return SW_CHILD_OUT_OF_TIME;
}

static SwChildEnd be_parent(Inbox *inbox, pid_t child, size_t inherited) {
    SwChildEnd end = watch(inbox, child, inherited);
    kill(child, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    while (is_ready(inbox, 0) && read_some(inbox))
        continue;
    return inbox->finished ? SW_CHILD_FINISHED : end;
}

SwChildEnd sw_child_run(SwArena *arena, const SwChildJob *job) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return SW_CHILD_NOT_STARTED;
    pid_t parent = getpid();
    size_t inherited = resident_bytes(parent);
    pid_t child = fork();
    if (child == 0)
        be_child(job, parent, ends[1]);
    close(ends[1]);
    Inbox inbox = {.job = job, .arena = sw_arena_scratch(arena), .pipe = ends[0]};
    SwChildEnd end = child < 0 ? SW_CHILD_NOT_STARTED : be_parent(&inbox, child, inherited);
    sw_arena_free(inbox.arena);
    close(ends[0]);
    return end;
}
