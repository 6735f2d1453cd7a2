/* Frequencies that were counted, for --profile. */
#ifndef SW_CLI_GAP_PROFILE_H
#define SW_CLI_GAP_PROFILE_H

#include "cli/input.h"

/* Runs the program's `main` to its end, and returns the counts by symbol; or NULL. */
SwFrequencies *run_profile(SwArena *arena, const Input *input, const Options *options,
                           SwError *error);

#endif
