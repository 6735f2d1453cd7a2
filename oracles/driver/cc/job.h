/* A C compiler's command line, sorted by who must hear each argument. */
#ifndef SW_ORACLES_DRIVER_CC_JOB_H
#define SW_ORACLES_DRIVER_CC_JOB_H

#include "core/host/process.h"

/* How far to go. Of several, the earliest holds. */
typedef enum {
    SW_CC_QUESTION, /* about the toolchain, such as -dumpmachine */
    SW_CC_SYNTAX,
    SW_CC_PREPROCESS,
    SW_CC_ASSEMBLY,
    SW_CC_OBJECT,
    SW_CC_LINK
} SwCcStage;

typedef enum { SW_CC_C, SW_CC_ASSEMBLER, SW_CC_LINKED } SwCcKind;

typedef struct {
    const char *path;
    SwCcKind kind;
    const char *language; /* from -x, or for clang from the name; or NULL */
    uint32_t place;       /* in `linker` */
} SwCcInput;

typedef struct {
    SwCcStage stage;
    const char *triple; /* of one of LLVM's machines; NULL for the SW1600 */
    const char *output; /* or NULL */
    SW_VEC(SwCcInput) inputs;
    SwStrings compiler;  /* clang's flags */
    SwStrings assembler; /* for assembly: GCC's, or with a `triple` clang's */
    SwStrings linker;    /* likewise, with the inputs in their places */
    SwStrings own;       /* Spillway's options */
    bool shared;         /* the code may go in a shared library */
    bool has_plus_plus;  /* some source is C++ */
    bool shows_version, is_verbose;
    bool lists_dependencies, names_list, names_target; /* -MD or -MMD; -MF; -MT or -MQ */
} SwCcJob;

bool sw_cc_parse(SwArena *arena, int count, char *const *arguments, SwCcJob *job, SwError *error);

/* The file that a job which stops before linking makes of this input; "-" for standard output. */
const char *sw_cc_output(SwArena *arena, const SwCcJob *job, const SwCcInput *input);

/* Clang's flags for this input. */
SwStrings sw_cc_flags(SwArena *arena, const SwCcJob *job, const SwCcInput *input);

#endif
