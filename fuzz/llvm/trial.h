/* Has LLVM allocate a module, and judges what it did. */
#ifndef SW_FUZZ_LLVM_TRIAL_H
#define SW_FUZZ_LLVM_TRIAL_H

#include "core/llvm/server.h"
#include "fuzz/finding.h"

/* The judge of a crash, which counts only if llc itself has it. */
#define JUDGE_LLC "llc"

/* One line that `parse_driver` reads back, so that a harness need not look for LLVM again. */
const char *driver_line(SwArena *arena, const SwLlvmDriver *driver);
const SwLlvmDriver *parse_driver(SwArena *arena, const char *line, SwError *error);

/* Returns true if every function is correct, or with `function` that one. A wrong function is
 * reported before one that is refused. A module that LLVM declines, as it does assembly that needs
 * more registers than there are, is KIND_REFUSED. */
bool try_module(SwArena *arena, SwLlvmServer *server, const char *module, const char *function,
                Finding *finding);

/* Whether llc needs more than so many seconds of processor time for the module. */
bool llc_hangs(SwArena *arena, const SwLlvmServer *server, const char *module, double seconds);

#endif
