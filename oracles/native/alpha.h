/* Builds programs for Alpha, in a temporary folder. */
#ifndef SW_NATIVE_ALPHA_H
#define SW_NATIVE_ALPHA_H

#include "core/host/file.h"
#include "oracles/native/run.h"

#define SW_ALPHA_GCC "alpha-linux-gnu-gcc"
#define SW_ALPHA_GCC_PACKAGE "gcc-alpha-linux-gnu"

typedef struct {
    const char *path;
    const char *const *flags; /* -I, -D and the level of optimisation */
    uint32_t flag_count;
} SwCSource;

/* Makes `program` the folder's executable. Text that the assembler rejects is a finding. A program
 * that does not link, as when it needs a symbol that nothing defines, is bad input. */
bool sw_alpha_build(SwArena *arena, const char *folder, const SwProgram *program, SwError *error);

/* The same with GCC's code. It fails only if GCC cannot be started. `*complaint` is NULL, or why
 * GCC made no executable. */
bool sw_alpha_build_c(SwArena *arena, const char *folder, const SwCSource *source,
                      const char **complaint, SwError *error);

#endif
