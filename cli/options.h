/* The options that subcommands share. Each subcommand picks its groups, and may add its own. */
#ifndef SW_CLI_OPTIONS_H
#define SW_CLI_OPTIONS_H

#include "cli/cli.h"
#include "oracles/driver/input.h"

#include <argp.h>

typedef struct {
    SwArena *arena;         /* holds the options, and whatever else lasts as long as the command */
    SwStrings files;        /* every argument that is not an option */
    SwStrings other_inputs; /* files that the subcommand's own options name */
    /* The shared options as they were given, for a command about one allocator and one function:
     * without --allocator, --function and --json. */
    SwStrings repeatable;
    SwSettings settings;
    bool json;
} Options;

static inline void free_options(Options *options) { sw_arena_free(options->arena); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, free_options)

enum {
    WITH_INPUT = 1,
    WITH_ALLOCATORS = 2,
    WITH_FUNCTION = 4,
    WITH_RUN = 8,
    WITH_TIMEOUT = 16,
    WITH_JSON = 32,
    WITH_SOLVER = 512,
    WITH_INTERCHANGE = 1024,
    WITH_NO_REMAT = 4096,
    WITH_OBJECTIVE = 8192,
    WITH_PROFILE = 2048,      /* with --link and the workload */
    WITH_ARGUMENTS = 1 << 16, /* without --link, all after the first file is for the program */
    WITH_REGS = 64,           /* --regs without the rest of WITH_ALLOCATORS */
    WITH_COST = 256,          /* --cost likewise */
    WITH_TARGET = 128         /* --target without the rest of WITH_INPUT */
};

/* A subcommand's own long options take keys from here up. */
enum { FIRST_OWN_KEY = 0x400 };

typedef struct {
    const char *arguments; /* as in "FILE..." */
    const char *about;     /* what it does; then '\v' and an example */
    unsigned groups;
    uint32_t min_files, max_files;
    const struct argp *own; /* its own options, or NULL; their parser's input is `own_state` */
} Usage;

/* Ends the command after --help, and with EXIT_REFUSED on bad usage. */
Options parse_options(const Usage *usage, int argc, char **argv, void *own_state);

/* Ends the command with EXIT_REFUSED if `path`, which may be NULL, cannot be written, is an input,
 * or is a source file of another kind than the command writes, as in ".sir". */
void require_output(const Options *options, const char *path, const char *extension);

/* Whether one file of several has no function to work on, and is to be passed over. Says so, unless
 * --function is the reason. */
bool note_if_idle(const SwInput *input, const Options *options);

/* EXIT_REFUSED, with a message, if the files had no function, or not the one of --function. */
int require_function(const Options *options, size_t functions_seen);

/* The place of `name` among `names`, in any letter case; `count` if it is not there. */
static inline unsigned name_place(const char *name, const char *const *names, unsigned count) {
    unsigned place = 0;
    while (place < count && g_ascii_strcasecmp(name, names[place]))
        place++;
    return place;
}

/* For parsers: the value of option `name`, or the end of the command with a message. */
uint64_t option_count(struct argp_state *state, const char *name, const char *text, uint64_t least,
                      uint64_t most);
double option_seconds(struct argp_state *state, const char *name, const char *text);
double option_native_seconds(struct argp_state *state, const char *text);

#endif
