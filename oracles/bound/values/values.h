/* Global value numbering. Variables that are equal on every path are one value, since the checker
 * lets them share a location. Each block has its own values, and links join them across edges. */
#ifndef SW_BOUND_VALUES_H
#define SW_BOUND_VALUES_H

#include "core/ir/ir.h"
#include "core/support/graph.h"
#include "oracles/checker/sw64/machine.h"

typedef struct {
    uint32_t block;
    uint32_t remat_def; /* for a constant, its first definition; else SW_NONE */
    SwClass cls;
    bool vector;
    bool is_zero; /* a constant that can be stored from the zero register */
    bool live_in, live_out;
    /* It is undefined on some paths, and on the rest may be a constant or equal to another value.
     * It might then need no location of its own. */
    bool maybe_undef;
} SwValue;

typedef struct {
    uint32_t edge;
    uint32_t from; /* SW_NONE where the edge brings nothing defined */
    uint32_t to;
} SwLink;

typedef struct {
    const SwFunction *fn;
    const uint32_t *order; /* the instruction at each position */
    SwIds reached;         /* the blocks that a path leads to, in reverse postorder */
    uint32_t *edge_from;
    SwLists in_edges; /* by block: those from reached blocks */
    SW_VEC(SwValue) list;
    uint32_t *first; /* by block, and one more. A block's live-in values come first */
    /* SW_NONE for a zero register, an undefined source, and both ends of a copy. */
    uint32_t *of_operand;
    bool *is_cramped;            /* by operand: its narrow class lets it leave the register set */
    SW_VEC(SwLink) links;        /* by edge, and within an edge by `from` */
    uint32_t *first_link;        /* by edge, and one more */
    SwLists links_in, links_out; /* by value */
} SwValues;

/* `order` may be NULL. Fails if the blocks' live variables add up to more than `max_pairs`. */
bool sw_find_values(SwArena *arena, const SwProblem *problem, const uint32_t *order,
                    uint64_t max_pairs, SwValues *values);

static inline const SwInst *sw_inst_at(const SwValues *values, uint32_t position) {
    return &values->fn->insts[values->order[position]];
}

/* The end of the run of links that starts at `link` and shares its edge and its `from`. */
uint32_t sw_fan_out_end(const SwValues *values, uint32_t link);

static inline bool sw_is_known(const SwValues *values, uint32_t value, bool with_maybe_undef) {
    return value != SW_NONE && (with_maybe_undef || !values->list.at[value].maybe_undef);
}

/* Whether it is neither a constant nor maybe undefined, and so needs a location of its own. */
static inline bool sw_is_variable(const SwValues *values, uint32_t value) {
    return sw_is_known(values, value, false) && values->list.at[value].remat_def == SW_NONE;
}

/* By value: one that stands for its web, the variables that links join to it, directly or not. */
uint32_t *sw_find_value_webs(SwArena *arena, const SwValues *values);

bool sw_has_cramped_operand(const SwValues *values);

/* Whether a value is maybe undefined, or an operand cramped. A model that admits every allocation
 * leaves those out, so its solutions cannot be built. */
bool sw_leaves_something_out(const SwValues *values);

/* Marks every value from which links lead to a marked one. */
void sw_mark_sources(SwArena *arena, const SwValues *values, bool with_maybe_undef, bool *marked);

/* Past this many slots for one value, the count is SW_ALL_SLOTS. Any limit is sound, and a small
 * one keeps the models' coefficients small. */
#define SW_MOST_COUNTED_SLOTS 64U
#define SW_ALL_SLOTS (2 * SW_MAX_SLOTS + 1) /* the checker accepts no frame with more */

typedef struct {
    bool with_maybe_undef;
    /* Gives SW_ALL_SLOTS to every value on a cycle that forks, and has each with SW_ALL_SLOTS ask
     * for just one slot of those that it is made of. */
    bool saturates;
} SwSlotCounting;

/* By value: the most slots that can be of use to it, or to the values that it becomes. `uses_slot`
 * tells which may need one for themselves, and is overwritten. */
uint32_t *sw_find_most_slots(SwArena *arena, const SwValues *values, SwSlotCounting counting,
                             bool *uses_slot);

/* ---- The steps of sw_find_values ---- */

/* Sets `reached`, `edge_from` and `in_edges`. */
void sw_find_paths(SwArena *arena, SwValues *values);

/* By block: the variables that are live-in, once the block's parameters have been passed. A copy's
 * source is live only if its result is. NULL past `max_pairs`. */
SwIds *sw_find_live_in(SwArena *arena, const SwValues *values, uint64_t max_pairs);

/* By parameter, sets `argument_of` to the edge's arguments; or, without `passing`, to SW_NONE. */
void sw_bind_arguments(const SwFunction *fn, const SwEdge *edge, bool passing, SwVar *argument_of);

void sw_mark_maybe_undef(SwArena *arena, SwValues *values);

#endif
