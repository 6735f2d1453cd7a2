/* The user's own LLVM, and the probe that is built against it. */
#ifndef SW_LLVM_TOOLCHAIN_H
#define SW_LLVM_TOOLCHAIN_H

#include "core/support/arena.h"

typedef struct {
    unsigned major;
    const char *config; /* its llvm-config */
    const char *bindir;
    const char *version; /* in full */
} SwLlvm;

/* `choice` is a major version or the path of an llvm-config. With NULL it is the newest installed,
 * or `preferred` if that is installed and not 0. */
bool sw_llvm_find(SwArena *arena, const char *choice, unsigned preferred, SwLlvm *llvm,
                  SwError *error);

/* The choice that names the LLVM which this llc belongs to; or NULL if it does not say. */
const char *sw_llvm_of_llc(SwArena *arena, const char *llc);

/* The probe's path. It is built on first use, in the user's cache, and again if that LLVM or the
 * probe's source has changed. `announce`, which may be NULL, is called before a build. */
const char *sw_llvm_probe(SwArena *arena, const SwLlvm *llvm, void (*announce)(const char *text),
                          SwError *error);

#endif
