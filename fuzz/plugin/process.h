/* A program that reads requests on its standard input and answers on its standard output. */
#ifndef SW_FUZZ_PLUGIN_PROCESS_H
#define SW_FUZZ_PLUGIN_PROCESS_H

#include "core/support/error.h"

#include <glib.h>

/* Not running when zeroed. It and all that it starts are killed when its owner ends, however. */
typedef struct {
    GPid id, owner;
    int input, output;
    int input_reader; /* held open, so that writing never raises SIGPIPE */
    int lifeline;
} Process;

typedef struct {
    char **argv;
    const char *directory; /* or NULL */
    bool is_quiet;         /* its standard error is discarded */
    /* If so, the answer is one line. If not, its input is closed after the request, and the answer
     * is all that it writes before it exits. */
    bool stays_alive;
    double seconds; /* may be infinite */
    const GString *request;
    size_t answer_limit;
} Exchange;

/* Starts the process unless this one has already, and stops it unless all went well and it stays
 * alive. Failure to start is a refusal; a crash, a hang or endless output is a finding. */
bool process_ask(Process *process, const Exchange *exchange, GString *answer, SwError *error);

void process_stop(Process *process);

#endif
