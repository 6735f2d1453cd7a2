/* Which values can be made again from others, by repeating the instruction that made them. */
#ifndef SW_BOUND_RECIPES_H
#define SW_BOUND_RECIPES_H

#include "oracles/bound/liberties.h"
#include "oracles/bound/values/values.h"

/* On every path, the value is the result of the instruction's last run, and `sources` are the
 * values of the same block that it read. One that was undefined is SW_NONE, as are the spare ones.
 */
typedef struct {
    uint32_t position; /* of the instruction; SW_NONE if the value has no recipe */
    uint32_t sources[SW_MOST_REPEAT_SOURCES];
} SwRecipe;

/* By value, for the instructions that have SW_MAY_REPEAT. */
SwRecipe *sw_find_recipes(SwArena *arena, const SwValues *values, const SwLiberty *liberties);

#endif
