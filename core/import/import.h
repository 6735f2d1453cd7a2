/* LLVM IR to SW1600 instructions. */
#ifndef SW_IMPORT_IMPORT_H
#define SW_IMPORT_IMPORT_H

#include "core/host/process.h"
#include "core/spillway.h"

/* Reads a module, as text or bitcode, and returns a validated program, with the registers and
 * calling convention of `target`. LLVM itself may end the process on corrupt input, so read what
 * you do not trust in a process of its own. */
SwProgram *sw_import_llvm(SwArena *arena, const SwTarget *target, const char *bytes, size_t length,
                          SwError *error);

/* From C and C++ to LLVM's bitcode, and from there to a program. */
typedef struct {
    SwStrings flags;
    const char *folder; /* to run in; or NULL */
    /* For one of LLVM's machines, and not for our importer; else `triple` is NULL. */
    const char *triple, *program, *package;
    bool keep_loops;    /* do not unroll */
    bool perfect_nests; /* leave loads and stores in the innermost loop */
    bool with_names;    /* variables' names with a `triple` too, where they slow LLVM down */
    bool is_linked;     /* with other files, so that it must follow Alpha's convention */
    /* As `spillway cc` runs it. */
    const char *language; /* if set, as -x takes it, whatever the file's name */
    SwStream *messages;   /* if set, it receives all that clang says, warnings too */
    SwStream source;      /* if set, the text of the file "-" */
    bool stops_early;     /* a flag such as -E has it write something other than bitcode */
} SwClang;

/* The major version of the LLVM that the importer was built with. It reads no later one's IR. */
unsigned sw_importer_llvm(void);

/* "c" or "c++", by the file's extension; or NULL. */
const char *sw_language_of(const char *path);

/* The bitcode that clang makes. Its `bytes` is NULL on failure. */
SwStream sw_compile_c(SwArena *arena, const char *path, SwClang settings, SwError *error);

/* sw_import_llvm, for text or bitcode that may be corrupt. */
SwProgram *sw_import_in_child(SwArena *arena, const SwTarget *target, SwStream module,
                              SwError *error);

#endif
