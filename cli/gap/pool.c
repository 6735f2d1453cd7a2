/* The workers of one batch draw tasks from a counter that they share, and send each result up a
 * pipe as one line: [place, result]. */
#include "cli/gap/pool.h"

#include "core/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t process;
    SwText line; /* what has come of its next result */
} Worker;

struct Pool {
    SwArena *arena;
    uint32_t jobs, running;
    Worker *workers;
    struct pollfd *pipes; /* by worker */
    json_t *results;
    size_t done;
    const char *label;
};

typedef struct {
    PoolTask *task;
    void *context;
    uint32_t count;
    size_t first_place; /* among the results */
    atomic_uint *next;
} Batch;

Pool *pool_new(SwArena *arena, uint32_t jobs) {
    Pool *pool = SW_NEW(arena, Pool, 1);
    *pool = (Pool){.arena = arena,
                   .jobs = jobs,
                   .workers = SW_NEW(arena, Worker, jobs),
                   .pipes = SW_NEW(arena, struct pollfd, jobs),
                   .results = json_array(),
                   .label = ""};
    return pool;
}

static _Noreturn void work(const Batch *batch, uint32_t number, pid_t parent, int pipe) {
    FILE *stream = fdopen(pipe, "w");
    if (!stream || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    for (; number < batch->count; number = atomic_fetch_add(batch->next, 1)) {
        size_t place = batch->first_place + number;
        json_t *line = json_pack("[Io]", (json_int_t)place, batch->task(batch->context, number));
        json_dumpf(line, stream, JSON_COMPACT);
        fputc('\n', stream);
        fflush(stream);
        json_decref(line);
    }
    _exit(EXIT_SUCCESS);
}

/* A worker is given its first task, so that every start is progress even if each one crashes. */
static bool start_worker(Pool *pool, const Batch *batch) {
    uint32_t number = atomic_fetch_add(batch->next, 1);
    int ends[2];
    if (number >= batch->count)
        return true;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    fflush(stdout);
    pid_t parent = getpid();
    pid_t process = fork();
    if (process == 0)
        work(batch, number, parent, ends[1]);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    pool->workers[pool->running] = (Worker){process, sw_text_new(pool->arena)};
    pool->pipes[pool->running++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    return true;
}

static void take_line(Pool *pool, SwText *line) {
    json_t *pair = json_loadb(line->chars, line->length, 0, NULL);
    json_array_set(pool->results, (size_t)json_integer_value(json_array_get(pair, 0)),
                   json_array_get(pair, 1));
    json_decref(pair);
    line->length = 0;
    pool->done++;
}

/* False once the worker has ended. */
static bool read_worker(Pool *pool, uint32_t number) {
    char buffer[1 << 16];
    SwText *line = &pool->workers[number].line;
    ssize_t got = read(pool->pipes[number].fd, buffer, sizeof buffer);
    if (got <= 0)
        return got < 0 && errno == EINTR;
    const char *at = buffer;
    for (const char *end; (end = memchr(at, '\n', (size_t)(buffer + got - at))); at = end + 1) {
        sw_text_add(line, at, (size_t)(end - at));
        take_line(pool, line);
    }
    sw_text_add(line, at, (size_t)(buffer + got - at));
    return true;
}

static void retire_worker(Pool *pool, uint32_t number) {
    close(pool->pipes[number].fd);
    while (waitpid(pool->workers[number].process, NULL, 0) < 0 && errno == EINTR)
        continue;
    pool->workers[number] = pool->workers[--pool->running];
    pool->pipes[number] = pool->pipes[pool->running];
}

static void listen_once(Pool *pool) {
    cli_progress(pool->label, pool->done, json_array_size(pool->results));
    if (poll(pool->pipes, pool->running, -1) <= 0)
        return;
    for (uint32_t number = pool->running; number-- > 0;)
        if (pool->pipes[number].revents && !read_worker(pool, number))
            retire_worker(pool, number);
}

bool pool_run(Pool *pool, PoolTask *task, void *context, uint32_t count, const char *label,
              SwError *error) {
    Batch batch = {
        task, context, count, json_array_size(pool->results),
        mmap(NULL, sizeof *batch.next, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(pool->results, json_null());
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

json_t *pool_finish(Pool *pool) {
    while (pool->running)
        listen_once(pool);
    cli_progress("", 0, 0);
    return pool->results;
}
