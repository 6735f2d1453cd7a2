/* Builds and runs programs in a temporary folder: on this machine, or else under QEMU. */
#ifndef SW_NATIVE_RUN_H
#define SW_NATIVE_RUN_H

#include "core/host/process.h"
#include "oracles/interp/run.h"

#define SW_NATIVE_SECONDS 60
#define SW_NATIVE_OUTPUT_BYTES (256U << 20)

/* Runs a compiler, with `folder` for its temporary files. It fails only if that cannot be started.
 * `*complaint` is NULL, or why it made nothing. */
bool sw_native_build(SwArena *arena, const char *folder, SwCommand command, const char **complaint,
                     SwError *error);

/* Runs the folder's executable, `program`, with the given arguments and input, and no variables, in
 * a folder that has only the given files. `machine` is the first word of a triple. */
bool sw_native_run(SwArena *arena, const char *folder, const char *machine,
                   const SwRunOptions *given, double seconds, SwProcess *process, SwError *error);

#endif
