/* The spill model as an integer program. docs/optimum.md states it and argues that it is sound.
 *
 *   values.c    what must be kept              pressure.c  what fits in the registers, and where
 *   spans.c     where it may leave a register  model.c     the unknowns, prices and other rows
 *
 * The loose form admits every allocation, and so gives the bound. The strict form admits only what
 * witness.c knows how to build. For most functions they are the same. */
#ifndef SW_BOUND_MODEL_H
#define SW_BOUND_MODEL_H

#include "oracles/bound/spans.h"
#include "oracles/solver/linear.h"

/* At most `room` of these choices are taken, plus one for each optional register that is saved. */
typedef struct {
    uint32_t first, count; /* in `crowd_members` */
    int32_t room;
    SwClass cls;
    bool is_implied; /* by another crowd */
} SwCrowd;

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwValues *values;
    const SwSpans *spans;
    bool is_strict;
    SwRegSet saved;    /* the preserved registers that every allocation saves */
    SwRegSet optional; /* the allocator's other preserved ones. No instruction names any */
    /* By value: a constant that the block makes and hands on without reading it, and that ends up
     * in a variable with other values. To store it, the block must keep a definition. */
    bool *may_be_stored;
    SW_VEC(SwCrowd) crowds;
    SwIds crowd_members;
    SwLinear linear;
    /* By choice. The first choices are the spans: the value is held in a register. The rest are by
     * mention: this definition of a constant that may be stored is kept. */
    SwUnknown *taken;
    SwUnknown *slots_in, *slots_out; /* by value: how many slots hold it, at the block's ends */
    SwUnknown extra_saves[SW_CLASSES];
} SwModel;

typedef enum { SW_MODEL_BUILT, SW_MODEL_TOO_LARGE, SW_MODEL_REFUSED } SwModelEnd;

/* Set the first five fields and zero the rest. `error` says why it was refused. */
SwModelEnd sw_build_model(SwModel *model, uint32_t max_variables, SwError *error);

static inline uint32_t sw_keep_choice(const SwModel *model, uint32_t mention) {
    return model->spans->count + mention;
}

/* The loose form asks nothing of an elusive value. */
static inline bool sw_is_counted(const SwModel *model, uint32_t value) {
    return value != SW_NONE && (model->is_strict || !model->values->list.at[value].elusive);
}

static inline bool sw_is_constant(const SwModel *model, uint32_t value) {
    return model->values->list.at[value].recipe != SW_NONE;
}

/* ---- The steps of sw_build_model ---- */

/* Sets `saved`, `optional` and the crowds. */
SwModelEnd sw_find_crowds(SwModel *model, uint64_t max_members, SwError *error);

/* Sets `taken`, `slots_in`, `slots_out` and `extra_saves`. */
void sw_choose_unknowns(SwModel *model);

/* The one link into a value whose block has one way in, if both its ends count; else NULL. */
const SwLink *sw_sole_link(const SwModel *model, uint32_t value);

/* Marks every counted value from which links lead to a marked one. */
void sw_mark_sources(const SwModel *model, bool *marked);

/* Beyond this many slots for one value, the loose form stops counting. */
#define SW_MOST_COUNTED_SLOTS 64U

#endif
