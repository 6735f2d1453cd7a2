/* The fork helper: runs a function in a child process, where it can be stopped and where its crash
 * is harmless. The child sends each result as soon as it has it, so those found before the end
 * survive. */
#ifndef SW_HOST_CHILD_H
#define SW_HOST_CHILD_H

#include "core/host/clock.h"
#include "core/support/arena.h"

typedef enum {
    SW_CHILD_FINISHED,
    SW_CHILD_OUT_OF_TIME,
    SW_CHILD_OUT_OF_MEMORY,
    SW_CHILD_CRASHED,
    SW_CHILD_NOT_STARTED /* the system refused a process or a pipe */
} SwChildEnd;

typedef struct {
    uint32_t kind;
    const void *bytes; /* aligned for any type; the receiver copies what it wants to keep */
    size_t size;
} SwMessage;

typedef struct SwChannel SwChannel;

typedef struct {
    /* Runs in the child, on a copy of the parent's memory, with its output discarded. */
    void (*work)(void *context, SwChannel *channel);
    /* Runs in the parent, for each message that arrived whole, in order. */
    void (*receive)(void *context, SwMessage message);
    void *context;
    double seconds; /* by the wall clock */
    size_t memory;  /* resident bytes beyond the parent's own, sampled every few milliseconds */
} SwChildJob;

#define SW_SOLVER_MEMORY ((size_t)2 << 30)

/* The child and all that it started are gone when this returns, or if the caller ends first. */
SwChildEnd sw_child_run(SwArena *arena, const SwChildJob *job);

/* The same, but `seconds` are of the child's processor time, so that a busy machine changes no
 * result. By the wall clock it may take SW_CHILD_PATIENCE times as long. */
SwChildEnd sw_child_run_metered(SwArena *arena, const SwChildJob *job);

#define SW_CHILD_PATIENCE 8

typedef struct {
    bool echoes;              /* set by the caller: the child's output goes on to standard error */
    int signal;               /* that ended a child that crashed, or 0 */
    char last_words[1 << 15]; /* the end of its output */
} SwChildWatch;

/* The same, for a caller who wants to know why the child crashed. */
SwChildEnd sw_child_run_watched(SwArena *arena, const SwChildJob *job, SwChildWatch *watch);

/* For `work` to call. */
void sw_child_send(SwChannel *channel, SwMessage message);

/* A few words, such as "ran out of time". */
const char *sw_child_end_text(SwChildEnd end);

/* ---- A pool runs tasks side by side. One that crashes loses only its own result. ---- */

typedef struct SwWorkers SwWorkers;

/* Runs in a child, which shares the parent's output, and sends one message. */
typedef void SwWorkerTask(void *context, uint32_t number, SwChannel *channel);

typedef struct {
    SwChildEnd end;
    SwMessage message; /* in the pool's arena */
} SwWorkerResult;

/* `progress`, which may be NULL, is called while the pool waits. */
SwWorkers *sw_workers_new(SwArena *arena, uint32_t jobs,
                          void (*progress)(const char *label, size_t done, size_t total));

/* Runs tasks 0 to `count` - 1, and returns as soon as the last has begun, so that `context` may be
 * freed and the next batch prepared. `label`, which must last, names them to `progress`. */
bool sw_workers_run(SwWorkers *pool, SwWorkerTask *task, void *context, uint32_t count,
                    const char *label, SwError *error);

/* Waits for every task. The results are in the order in which the tasks were given. */
const SwWorkerResult *sw_workers_finish(SwWorkers *pool);

#endif
