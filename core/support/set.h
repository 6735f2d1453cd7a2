/* Sets of registers, and of dense ids. */
#ifndef SW_SUPPORT_SET_H
#define SW_SUPPORT_SET_H

#include "core/support/arena.h"

static inline bool sw_has_reg(SwRegSet set, SwReg reg) { return (set & sw_reg_bit(reg)) != 0; }
static inline uint32_t sw_reg_count(SwRegSet set) { return (uint32_t)__builtin_popcountll(set); }

/* The lowest register, or SW_NO_REG. */
static inline SwReg sw_first_reg(SwRegSet set) {
    return set ? (SwReg)__builtin_ctzll(set) : SW_NO_REG;
}

/* Removes and returns the lowest register. */
static inline SwReg sw_take_reg(SwRegSet *set) {
    SwReg reg = sw_first_reg(*set);
    *set &= *set - 1;
    return reg;
}

/* Ids below a fixed bound. Every operation takes constant time, and setting `count` to 0 empties
 * the set. Removal reorders `members`. */
typedef struct {
    uint32_t *members;
    uint32_t *place;
    uint32_t count;
} SwSet;

static inline SwSet sw_set_new(SwArena *arena, uint32_t bound) {
    return (SwSet){SW_NEW_RAW(arena, uint32_t, bound), SW_NEW(arena, uint32_t, bound), 0};
}

static inline bool sw_set_has(const SwSet *set, uint32_t id) {
    return set->place[id] < set->count && set->members[set->place[id]] == id;
}

static inline void sw_set_add(SwSet *set, uint32_t id) {
    if (sw_set_has(set, id))
        return;
    set->place[id] = set->count;
    set->members[set->count++] = id;
}

static inline void sw_set_remove(SwSet *set, uint32_t id) {
    if (!sw_set_has(set, id))
        return;
    uint32_t last = set->members[--set->count];
    set->members[set->place[id]] = last;
    set->place[last] = set->place[id];
}

#endif
