/* Parts of the commands that show findings again. Each is one line of UTF-8 for a POSIX shell, so
 * that it survives in a comment and in JSON. */
#ifndef SW_FUZZ_CAMPAIGN_REPLAY_H
#define SW_FUZZ_CAMPAIGN_REPLAY_H

#include "core/ir/prices.h"
#include "core/support/arena.h"
#include "fuzz/finding.h"
#include "oracles/driver/settings.h"

/* Each result starts with a space, or is empty if there is nothing to say. */

const char *replay_word(SwArena *arena, const char *word);

/* Nothing for a null `value`. */
const char *replay_option(SwArena *arena, const char *option, const char *value);
const char *replay_file(SwArena *arena, const char *path);
const char *replay_hang(SwArena *arena, double seconds);

/* `names`, which may be NULL, with the settings of briggs. */
const char *replay_allocators(SwArena *arena, const SwSettings *settings, const char *names);
const char *replay_regs(SwArena *arena, SwRegLimit regs);
const char *replay_cost(SwArena *arena, SwPrices weights);

/* What decides how a file becomes a program: --regs, -I, -D and --llc. */
const char *replay_input(SwArena *arena, const SwSettings *settings);

/* The value of --regs that gives `regs`; NULL for zeros. */
const char *regs_value(SwArena *arena, SwRegLimit regs);

/* Whether `check` exits with 1 on the case. It takes a refusal for bad input, and leaves some
 * things unjudged that a search judges. */
bool shows_in_check(const Finding *finding);

#endif
