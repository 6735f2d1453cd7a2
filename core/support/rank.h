/* Sorting by a float, in linear time. */
#ifndef SW_SUPPORT_RANK_H
#define SW_SUPPORT_RANK_H

#include "core/support/arena.h"

/* `key` is not negative. */
typedef struct {
    float key;
    uint32_t id;
} SwRanked;

/* Puts the greatest key first. Keys that agree in their first 16 binary digits count as equal, and
 * their items keep their order. */
void sw_rank(SwArena *arena, SwRanked *items, uint32_t count);

#endif
