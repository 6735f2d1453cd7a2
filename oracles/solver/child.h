/* Runs a solver in a child process, where it can be stopped and where its crash is harmless.
 * The child sends each result as soon as it has it, so those found before the end survive. */
#ifndef SW_SOLVER_CHILD_H
#define SW_SOLVER_CHILD_H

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

/* The child is gone when this returns, and is killed if the caller dies first. */
SwChildEnd sw_child_run(SwArena *arena, const SwChildJob *job);

/* For `work` to call. */
void sw_child_send(SwChannel *channel, SwMessage message);

/* A few words, such as "ran out of time". */
const char *sw_child_end_text(SwChildEnd end);

/* Seconds on a clock that never goes back. */
double sw_wall_clock(void);

#endif
