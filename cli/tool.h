/* Running clang and llc, with their input and output in files that have no name. */
#ifndef SW_CLI_TOOL_H
#define SW_CLI_TOOL_H

#include "cli/options.h"

#include <sys/types.h>

typedef struct {
    const char *at; /* with a NUL after them; NULL on failure */
    size_t length;
} Bytes;

/* A file that nothing can leave behind. Close `fd` when done. */
typedef struct {
    int fd;
    char path[32];
} Buffer;

bool open_buffer(Buffer *buffer, SwError *error);

/* The child's status, as waitpid gives it. */
int wait_for(pid_t child);

typedef struct {
    Strings argv;       /* ends with NULL */
    Bytes input;        /* its standard input */
    unsigned seconds;   /* of processor time; 0 for no limit */
    const char *advice; /* what to say if it cannot be started */
} Tool;

typedef struct {
    int status;
    Bytes output, messages;
} ToolRun;

/* Fails if the tool cannot be started or its output read, but not if the tool itself fails. */
bool run_tool(SwArena *arena, const Tool *tool, ToolRun *run, SwError *error);

#endif
