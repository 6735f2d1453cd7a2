/* Registers, splits and spills together, as an integer program that prices moves too.
 *
 * Registers that no instruction tells apart are one place, and so are each class's slots. A state
 * is a moment at a block's start, or just before or after an instruction, and a node is one value
 * in one state. An arc joins a node to one that it becomes. The unknowns are
 *
 *   x[n,g] >= 0      how many locations of place g hold node n
 *   w[a,g] >= 0      how many of those at the end of arc a did not hold the value at its start
 *   r[n] in {0, 1}   node n is in a register
 *   l[n] in {0, 1}   it is reloaded, in the gap or on the edge that follows
 *   k[g] >= 0        how many optional callee-saved registers of place g are saved
 *
 *   minimise    f (move * w[a,g] + (load - move) * l[n] + store * w[a,slots]) + save * k[g]
 *   subject to  sum of x[n,g] over a state <= the size of g, or k[g]
 *               sum of (x[m,g] - w[a,g]) <= x[n,g]    over the arcs a from n to m, at one point
 *               r[m] <= r[n] + l[n]                   for each of those arcs
 *               r[n] <= sum of x[n,g] over registers, and r[n] + x[n,slots] >= 1
 *
 * and each instruction's constraints on its operands. Counting hides the moves within a place,
 * which cuts.c brings back, and the extra move that breaks a cycle. witness.c asks Z3 for registers
 * that need no more edits than a solution has.
 *
 * The relaxed form admits every allocation. The strict form is for finding one. */
#ifndef SW_BOUND_TOTAL_MODEL_H
#define SW_BOUND_TOTAL_MODEL_H

#include "oracles/bound/prices.h"
#include "oracles/bound/values/segments.h"

typedef struct {
    SwRegSet regs; /* none for the slots */
    SwClass cls;
    bool is_outside; /* one register beyond the allocator's, which holds only a fixed operand */
    SwUnknown saved; /* k; SW_ZERO unless the registers are optional */
} SwPlace;

typedef struct {
    uint32_t value, state;
    SwUnknown held;    /* r */
    SwUnknown *counts; /* x, by place */
    bool is_early;     /* a result that shares no register with the state before its own, either */
} SwNode;

typedef struct {
    uint32_t first, count; /* of its nodes, which are of one class */
    SwClass cls;
} SwMoment;

typedef struct {
    uint32_t from, to;  /* `from` is SW_NONE before a constant's first definition */
    SwUnknown *writes;  /* w, by place; NULL if nothing can be written */
    uint64_t frequency; /* of its edits; UINT64_MAX through an instruction */
} SwArc;

/* Arcs that are crossed at once: at a point for edits, or through an instruction. */
typedef struct {
    uint32_t first, count; /* of its arcs, which are together if they have one `from` */
    SwPoint point;
    bool is_inst; /* `point` is then the instruction's number */
} SwPassage;

/* Set the first six fields. */
typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwValues *values;
    bool is_strict;
    uint32_t spill_factor; /* multiplies the prices of all but moves */
    uint32_t most_alike;   /* a place of up to so many registers is split into single ones */
    SW_VEC(SwPlace) places;
    uint32_t slots[SW_CLASSES]; /* places */
    SW_VEC(SwNode) nodes;
    SW_VEC(SwMoment) states;
    SW_VEC(SwArc) arcs;
    SW_VEC(SwPassage) passages;
    uint32_t *most_slots; /* by value */
    uint32_t *node_of;    /* by operand; SW_NONE if it has no value, or can be deleted */
    SwLinear linear;
} SwTotalModel;

/* Fails if the model would have more variables. No operand may be cramped. */
bool sw_build_total_model(SwTotalModel *model, uint32_t max_variables);

/* Adds rows that every allocation meets and `point`, by column, does not. Returns whether it found
 * any. */
bool sw_add_cuts(SwTotalModel *model, const double *point);

/* NULL if no registers fit the solution. */
SwAllocation *sw_build_total_witness(SwArena *arena, const SwTotalModel *model,
                                     const uint32_t *solution);

static inline SwUnknown sw_writes(const SwArc *arc, uint32_t place) {
    return arc->writes ? arc->writes[place] : SW_ZERO;
}

/* One past the last node that needs room in the state. Early results come first in the next. */
static inline uint32_t sw_rivals_end(const SwTotalModel *model, uint32_t state) {
    uint32_t end = model->states.at[state].first + model->states.at[state].count;
    while (end < model->nodes.count && model->nodes.at[end].is_early &&
           model->nodes.at[end].state == state + 1)
        end++;
    return end;
}

static inline bool sw_is_constant_node(const SwTotalModel *model, uint32_t node) {
    return model->values->list.at[model->nodes.at[node].value].remat_def != SW_NONE;
}

/* ---- The steps of sw_build_total_model ---- */

/* places.c: sets `places` and `slots`, and charges for saves. */
void sw_find_places(SwTotalModel *model);

/* Limits each place to its size in the state, which the next must follow already if it has early
 * results. */
void sw_constrain_capacity(SwTotalModel *model, uint32_t state);

/* edits.c: constrains and prices the arcs of the last passage, and gives them their `writes`. */
void sw_constrain_edits(SwTotalModel *model, uint64_t frequency);

/* What a passage's arcs keep of each node is no more than it had. */
void sw_constrain_keeping(SwTotalModel *model, const SwArc *first, const SwArc *end);

/* By place, all SW_ZERO. */
static inline SwUnknown *sw_new_unknowns(const SwTotalModel *model) {
    return sw_new_ids(model->arena, model->places.count);
}

/* Adds the term of each register's place to the open row. */
void sw_register_terms(SwTotalModel *model, const SwUnknown *by_place, int32_t factor);

#endif
