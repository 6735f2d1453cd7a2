/* From --target to a machine: a built-in one, or the user's file. */
#ifndef SW_FUZZ_PLUGIN_MACHINE_H
#define SW_FUZZ_PLUGIN_MACHINE_H

#include "core/spillway.h"

/* `name` may be NULL, for the default. The same name gives the same target, which lasts as long as
 * the process. The error's message holds the file and the line. */
const SwTarget *machine_find(const char *name, SwError *error);

/* The name that machine_find was given for a target from a file; NULL for a built-in one. */
const char *machine_path(const SwTarget *target);

#endif
