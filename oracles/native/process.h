/* Runs another program to its end, within limits, and keeps what it wrote. */
#ifndef SW_NATIVE_PROCESS_H
#define SW_NATIVE_PROCESS_H

#include "core/support/arena.h"

typedef struct {
    const char *const *argv; /* ending with NULL */
    const char *package;     /* the Debian package to name if argv[0] is missing */
    const char *folder;      /* to run in; NULL for the caller's */
    double seconds;          /* of processor time; SW_WALL_FACTOR times as many may pass */
    uint64_t file_bytes;     /* the most that it may write to one file or stream; 0 for any */
} SwCommand;

enum { SW_WALL_FACTOR = 5 };

typedef enum {
    SW_PROCESS_EXITED,
    SW_PROCESS_KILLED,
    SW_PROCESS_OUT_OF_TIME,
    SW_PROCESS_WROTE_TOO_MUCH
} SwProcessEnd;

typedef struct {
    const char *bytes; /* with a NUL after them */
    size_t length;
} SwStream;

typedef struct {
    SwProcessEnd end;
    int code; /* the exit status, or the signal that killed it */
    SwStream output, errors;
    double seconds; /* of processor time */
} SwProcess;

/* Its standard input is empty. Fails only if it could not be started. */
bool sw_process_run(SwArena *arena, const SwCommand *command, SwProcess *process, SwError *error);

static inline bool sw_process_succeeded(const SwProcess *process) {
    return process->end == SW_PROCESS_EXITED && process->code == 0;
}

/* As in "exits with 3" or "dies of SIGSEGV". */
const char *sw_process_end_text(SwArena *arena, const SwProcess *process);

#endif
