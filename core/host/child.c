/* The parent enforces both limits from outside. A solver can overrun its own time-out, and an
 * address-space rlimit means nothing under AddressSanitizer, which reserves terabytes at start. */
#include "core/host/child.h"

#include "core/host/group.h"
#include "core/support/arena.h"
#include "core/support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 10 };

struct SwChannel {
    int pipe;
    uint32_t place; /* of the task among a pool's results */
};

/* Precedes each message in the pipe. A task's last header has no message, and says how it ended. */
typedef struct {
    size_t size;
    uint32_t kind, place;
    uint32_t is_last, end;
} Header;

/* The parent's side. */
typedef struct {
    SwGroup group;
    int pipe;
    Header header;
    char *body;    /* NULL until the header is whole */
    size_t filled; /* bytes so far of the header, or of the body */
} Child;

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
    write_all(channel,
              &(Header){.size = message.size, .kind = message.kind, .place = channel->place},
              sizeof(Header));
    write_all(channel, message.bytes, message.size);
}

/* Returns 0 in the child, which gets `channel`; and -1 if the system refuses. */
static pid_t fork_child(Child *child, SwChannel *channel) {
    int ends[2];
    *child = (Child){.pipe = -1};
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t id = sw_group_open(&child->group) ? fork() : -1;
    if (id == 0) {
        sw_group_enter(&child->group, SIGKILL);
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* a stray fork of the owner may hold the lifeline */
        sw_group_stop(&child->group);
        __fpurge(stdout);
        /* If the host closed its standard streams, the pipe has one of their numbers. */
        *channel = (SwChannel){.pipe = fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
        close(ends[0]);
    } else if (id > 0) {
        child->group.id = id;
        child->pipe = ends[0];
    } else {
        sw_group_stop(&child->group);
        close(ends[0]);
    }
    close(ends[1]);
    return id;
}

/* The child ends with the work that ran out of memory, since not all of that can be freed. */
static void run_to_end(void (*work)(void *), void *context, const SwChannel *channel) {
    SwChildEnd end = sw_arena_try(work, context) ? SW_CHILD_FINISHED : SW_CHILD_OUT_OF_MEMORY;
    write_all(channel, &(Header){.place = channel->place, .is_last = true, .end = end},
              sizeof(Header));
    if (end != SW_CHILD_FINISHED)
        _exit(EXIT_FAILURE);
}

/* ---- In the parent ---- */

typedef enum { READ_PART, READ_WHOLE, READ_END } Read;

/* Reads once from a pipe that is ready. After READ_WHOLE, `header` heads `message`. */
static Read read_some(SwArena *arena, Child *child, SwMessage *message) {
    char *part = child->body ? child->body : (char *)&child->header;
    size_t size = child->body ? child->header.size : sizeof(Header);
    ssize_t got = read(child->pipe, part + child->filled, size - child->filled);
    if (got <= 0)
        return got < 0 && errno == EINTR ? READ_PART : READ_END;
    child->filled += (size_t)got;
    if (!child->body && child->filled == size) {
        child->body = SW_NEW(arena, char, child->header.size);
        child->filled = 0;
    }
    if (!child->body || child->filled < child->header.size)
        return READ_PART;
    *message = (SwMessage){child->header.kind, child->body, child->header.size};
    child->body = NULL;
    child->filled = 0;
    return READ_WHOLE;
}

static bool is_ready(int pipe) {
    return poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, 0) > 0;
}

/* ---- One job ---- */

typedef struct {
    const SwChildJob *job;
    SwArena *arena; /* holds one message */
    Child child;
    SwChannel channel;
    SwChildWatch *watch;
    int output[2];
    SwChildEnd end;
    bool has_ended; /* by its own word */
    bool is_metered;
} Watch;

/* A crash here must not run the crash handlers of the host program. */
static void work_quietly(void *context) {
    static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    Watch *run = context;
    for (size_t i = 0; i < SW_COUNT(crashes); i++)
        signal(crashes[i], SIG_DFL);
    int output = fcntl(run->output[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    run->job->work(run->job->context, &run->channel);
}

/* False when nothing more will come. */
static bool receive_some(Watch *run) {
    SwMessage message;
    Read read = read_some(run->arena, &run->child, &message);
    if (read != READ_WHOLE)
        return read == READ_PART;
    run->has_ended = run->child.header.is_last;
    if (run->has_ended)
        run->end = (SwChildEnd)run->child.header.end;
    else
        run->job->receive(run->job->context, message);
    sw_arena_reset(run->arena);
    return !run->has_ended;
}

static bool overhear(const Watch *run) {
    char *words = run->watch->last_words;
    char chunk[PIPE_BUF];
    ssize_t got = is_ready(run->output[0]) ? read(run->output[0], chunk, sizeof chunk) : 0;
    if (got <= 0)
        return false;
    if (run->watch->echoes)
        fwrite(chunk, 1, (size_t)got, stderr);
    size_t length = strlen(words);
    size_t kept = SW_MIN(length, sizeof run->watch->last_words - sizeof chunk - 1);
    memmove(words, words + length - kept, kept);
    *(char *)mempcpy(words + kept, chunk, (size_t)got) = '\0';
    return true;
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

/* Takes messages until the child stops or passes a limit. A process that it started may keep the
 * pipe open after it. */
static SwChildEnd follow(Watch *run, size_t inherited) {
    double seconds = run->job->seconds;
    double deadline = sw_wall_clock() + seconds * (run->is_metered ? SW_CHILD_PATIENCE : 1);
    while (sw_wall_clock() < deadline &&
           (!run->is_metered || sw_process_cpu_seconds(run->child.group.id) < seconds)) {
        struct pollfd pipes[] = {{run->child.pipe, POLLIN, 0}, {run->output[0], POLLIN, 0}};
        poll(pipes, SW_COUNT(pipes), WATCH_MILLISECONDS);
        if (pipes[1].revents)
            overhear(run);
        if (pipes[0].revents ? !receive_some(run) : sw_group_await(&run->child.group, 0))
            return SW_CHILD_CRASHED;
        size_t resident = resident_bytes(run->child.group.id);
        if (resident > inherited && resident - inherited > run->job->memory)
            return SW_CHILD_OUT_OF_MEMORY;
    }
    return SW_CHILD_OUT_OF_TIME;
}

static SwChildEnd run_child(SwArena *arena, Watch *run) {
    size_t inherited = resident_bytes(getpid());
    pid_t id = fork_child(&run->child, &run->channel);
    if (id < 0)
        return SW_CHILD_NOT_STARTED;
    if (id == 0) {
        run_to_end(work_quietly, run, &run->channel);
        _exit(EXIT_SUCCESS);
    }
    run->arena = sw_arena_scratch(arena);
    SwChildEnd end = follow(run, inherited);
    sw_group_stop(&run->child.group);
    while (is_ready(run->child.pipe) && receive_some(run))
        continue;
    /* No more than a pipe holds, as a process that left the group may write for ever. */
    for (int left = fcntl(run->output[0], F_GETPIPE_SZ); left > 0 && overhear(run);)
        left -= PIPE_BUF;
    close(run->child.pipe);
    sw_arena_free(run->arena);
    return run->has_ended ? run->end : end;
}

static SwChildEnd run_job(SwArena *arena, Watch run) {
    if (pipe2(run.output, O_CLOEXEC) != 0)
        return SW_CHILD_NOT_STARTED;
    SwChildEnd end = run_child(arena, &run);
    if (end == SW_CHILD_CRASHED && WIFSIGNALED(run.child.group.status))
        run.watch->signal = WTERMSIG(run.child.group.status);
    close(run.output[0]);
    close(run.output[1]);
    return end;
}

SwChildEnd sw_child_run_watched(SwArena *arena, const SwChildJob *job, SwChildWatch *watch) {
    return run_job(arena, (Watch){.job = job, .watch = watch});
}

SwChildEnd sw_child_run_metered(SwArena *arena, const SwChildJob *job) {
    return run_job(arena, (Watch){.job = job, .watch = &(SwChildWatch){0}, .is_metered = true});
}

SwChildEnd sw_child_run(SwArena *arena, const SwChildJob *job) {
    return sw_child_run_watched(arena, job, &(SwChildWatch){0});
}

/* ---- A pool. The workers of one batch draw tasks from a counter that they share. ---- */

struct SwWorkers {
    SwArena *arena;
    uint32_t jobs, running, done;
    Child *workers;
    struct pollfd *pipes; /* by worker */
    SW_VEC(SwWorkerResult) results;
    void (*progress)(const char *label, size_t done, size_t total);
    const char *label;
};

typedef struct {
    SwWorkerTask *task;
    void *context;
    uint32_t count, first_place;
    atomic_uint *next;
    SwChannel channel;
} Batch;

SwWorkers *sw_workers_new(SwArena *arena, uint32_t jobs,
                          void (*progress)(const char *label, size_t done, size_t total)) {
    SwWorkers *pool = SW_NEW(arena, SwWorkers, 1);
    *pool = (SwWorkers){arena, jobs, .workers = SW_NEW(arena, Child, jobs),
                        .pipes = SW_NEW(arena, struct pollfd, jobs), .progress = progress};
    return pool;
}

static void do_task(void *context) {
    Batch *batch = context;
    batch->task(batch->context, batch->channel.place - batch->first_place, &batch->channel);
}

/* A worker is given its first task, so that every start is progress even if each one crashes. */
static bool start_worker(SwWorkers *pool, Batch *batch) {
    uint32_t number = atomic_fetch_add(batch->next, 1);
    if (number >= batch->count)
        return true;
    Child *worker = &pool->workers[pool->running];
    pid_t id = fork_child(worker, &batch->channel);
    if (id > 0)
        pool->pipes[pool->running++] = (struct pollfd){.fd = worker->pipe, .events = POLLIN};
    if (id != 0)
        return id > 0;
    for (; number < batch->count; number = atomic_fetch_add(batch->next, 1)) {
        batch->channel.place = batch->first_place + number;
        run_to_end(do_task, batch, &batch->channel);
    }
    _exit(EXIT_SUCCESS);
}

static void read_worker(SwWorkers *pool, uint32_t number) {
    Child *worker = &pool->workers[number];
    SwMessage message;
    Read read = read_some(pool->arena, worker, &message);
    if (read == READ_END) {
        sw_group_stop(&worker->group);
        close(worker->pipe);
        *worker = pool->workers[--pool->running];
        pool->pipes[number] = pool->pipes[pool->running];
    } else if (read == READ_WHOLE && worker->header.is_last) {
        pool->results.at[worker->header.place].end = (SwChildEnd)worker->header.end;
        pool->done++;
    } else if (read == READ_WHOLE) {
        pool->results.at[worker->header.place].message = message;
    }
}

static void listen_once(SwWorkers *pool) {
    if (pool->progress)
        pool->progress(pool->label, pool->done, pool->results.count);
    if (poll(pool->pipes, pool->running, -1) > 0)
        for (uint32_t number = pool->running; number-- > 0;)
            if (pool->pipes[number].revents)
                read_worker(pool, number);
}

bool sw_workers_run(SwWorkers *pool, SwWorkerTask *task, void *context, uint32_t count,
                    const char *label, SwError *error) {
    Batch batch = {task, context, count, pool->results.count,
                   .next = mmap(NULL, sizeof *batch.next, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    for (uint32_t i = 0; i < count; i++)
        SW_PUSH(pool->arena, pool->results, (SwWorkerResult){.end = SW_CHILD_CRASHED});
    pool->label = label;
    bool well = batch.next != MAP_FAILED;
    while (well && *batch.next < count) {
        if (pool->running < pool->jobs)
            well = start_worker(pool, &batch);
        else
            listen_once(pool);
    }
    if (!well)
        sw_refuse(error, 0, "cannot start a process: %s", strerror(errno));
    if (batch.next != MAP_FAILED)
        munmap(batch.next, sizeof *batch.next);
    return well;
}

const SwWorkerResult *sw_workers_finish(SwWorkers *pool) {
    while (pool->running)
        listen_once(pool);
    if (pool->progress)
        pool->progress("", 0, 0);
    return pool->results.at;
}
