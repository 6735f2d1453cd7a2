/* Optimal spilling as an integer program. Values (values.c) are cut into segments (segments.c).
 * With f the frequency, the unknowns (unknowns.c) are
 *
 *   r[s] in {0, 1}        segment s is in a register
 *   in[v], out[v] >= 0    how many slots hold value v at the start and at the end of its block
 *   l[e,v], w[e,v] >= 0   the reloads and the stores of v on edge e
 *   k[c] >= 0             how many optional callee-saved registers of class c are saved
 *
 *   minimise    load  * (sum of f(s) (1 - r[s]) over s that end at a use + sum of f(e) l[e,v])
 *             + store * (sum of f(v) (out[v] - in[v]) + sum of f(e) w[e,v]) + save * sum of k[c]
 *   subject to  sum of r[s] over s live at p <= capacity(p) + k[c]   at each point p (pressure.c)
 *               r[s] + (in[v] if s is v's first, else out[v]) >= 1   a live value is somewhere
 *               r[s] = 0                                             if a vector's s crosses a call
 *               out[v] >= in[v]
 *               r[last of v] + l[e,v] >= r[first of u]               for each u that e makes of v
 *               out[v] + w[e,v] >= sum of in[u] over those u
 *               w[e,v] <= M (r[last of v] + l[e,v])                  a store needs a register
 *
 * docs/optimum.md adds constants and the forced saves. The model is nearest to that of Appel and
 * George ("Optimal Spilling for CISC Machines with Few Registers", PLDI 2001): it too splits live
 * ranges optimally, counts no moves, and assigns registers afterwards. To bound every allocation
 * that the checker accepts, it counts values and not variables, and lets a value be in a register
 * and in several slots at once. Memory operands (folds.c) and repeats from registers
 * (repeats.c) are liberties, which only LLVM's code is given.
 *
 * The relaxed form admits every allocation, and so gives the bound. The strict form admits only
 * what witness.c can build. For most functions they are the same. The coarse form is a bound too.
 * Of a value that might use many slots, it only says whether it has one; but it knows that two
 * values cannot have the same (slot_paths.h). */
#ifndef SW_BOUND_MODEL_H
#define SW_BOUND_MODEL_H

#include "oracles/bound/prices.h"
#include "oracles/bound/values/recipes.h"
#include "oracles/bound/values/segments.h"

/* At most `capacity` of these choices are 1, plus one for each optional register that is saved. */
typedef struct {
    uint32_t first, count; /* in `members` */
    int32_t capacity;
    SwClass cls;
    uint32_t block;
    bool is_implied;   /* by another constraint */
    bool is_inherited; /* from the block before, and so implied; it is kept to imply others */
} SwCapacityConstraint;

/* An operand that may be in memory, or a tied pair. Each value may be SW_NONE. */
typedef struct {
    uint32_t position;
    uint32_t source, source_ref;
    uint32_t result;
    uint32_t choice; /* it is in a register */
} SwFold;

/* How an edge brings a value that has a recipe, or is in one, into a register. */
typedef struct {
    uint32_t edge, value;
    SwUnknown brought, repeated;
} SwSupply;

/* The unknowns w and l, of a link that is not a sole link and may bring a slot. */
typedef struct {
    SwUnknown stores, reload;
} SwEdgeCode;

typedef enum { SW_MODEL_RELAXED, SW_MODEL_COARSE, SW_MODEL_STRICT } SwModelForm;

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwValues *values;
    const SwValueSegments *segments;
    const bool *is_seam; /* by edge: see seams.h */
    SwModelForm form;
    bool counts_forced_moves; /* and so bounds the total cost: see forced_moves.c */
    bool anchors_every_merge; /* in the coarse form, and not only in loops: see slot_paths.h */
    SwRegSet saved;           /* the preserved registers that every allocation saves */
    SwRegSet optional;        /* the allocator's other preserved ones. No instruction names any */
    /* By value: a constant that the block defines and does not use, and that flows into a variable
     * with other values. To store it, the block must keep a definition. */
    bool *may_be_stored;
    SW_VEC(SwCapacityConstraint) constraints;
    SwIds members;
    bool *is_barred;        /* by segment: a vector's across a call, or a result's that is yet to be
                               repeated */
    bool *has_forced_edits; /* by value: in its web */
    bool *may_use_any_slots; /* by value: it may, or it takes over the count of one that may */
    bool follows_slots;      /* slot_paths.c has added constraints */
    SwLinear linear;
    /* By choice, a 0-1 unknown. The first choices are r, by segment. The rest are by reference:
     * this definition of a constant that may be stored is kept. */
    SwUnknown *taken;
    SwUnknown *slots_in, *slots_out; /* by value: how many slots hold it, at the block's ends */
    SwUnknown extra_saves[SW_CLASSES];
    SwEdgeCode *edge_code; /* by link */

    /* The rest are NULL or empty without liberties. The caller sets the first two. */
    const SwLiberty *liberties;
    const SwRecipe *recipes; /* from sw_take_out_repeatables */
    SW_VEC(SwFold) folds;
    uint32_t *fold_choice; /* by reference; or SW_NONE */
    bool *is_supplied;     /* by value */
    SW_VEC(SwSupply) supplies;
    uint32_t *first_supply;  /* by edge, and one more */
    uint32_t *latest_supply; /* by value */
} SwModel;

typedef enum { SW_MODEL_BUILT, SW_MODEL_TOO_LARGE, SW_MODEL_REFUSED } SwModelEnd;

/* Set the first five fields and zero the rest. `error` says why it was refused. */
SwModelEnd sw_build_model(SwModel *model, uint32_t max_variables, SwError *error);

/* For a model that was not refused. */
SwWide sw_forced_save_cost(const SwModel *model);

static inline uint32_t sw_keep_choice(const SwModel *model, uint32_t ref) {
    return model->segments->count + ref;
}

/* The relaxed form leaves out maybe-undefined values. */
static inline bool sw_is_counted(const SwModel *model, uint32_t value) {
    return sw_is_known(model->values, value, model->form == SW_MODEL_STRICT);
}

static inline bool sw_counts_in(const SwModel *model, uint32_t value, SwClass cls) {
    return sw_is_counted(model, value) && model->values->list.at[value].cls == cls;
}

static inline bool sw_is_constant(const SwModel *model, uint32_t value) {
    return model->values->list.at[value].remat_def != SW_NONE;
}

static inline bool sw_has_recipe(const SwModel *model, uint32_t value) {
    return model->recipes && model->recipes[value].position != SW_NONE;
}

/* By value: the recipe that holds at its block's end. The values must be those of a function with
 * the seams of sw_find_repeat_seams. Each instruction that may be deleted loses its operands. */
SwRecipe *sw_take_out_repeatables(SwArena *arena, SwValues *values, const SwLiberty *liberties);

/* ---- The steps of sw_build_model ---- */

/* Ends a row: with the terms that it has so far, `larger` is at least `smaller`. */
void sw_require_at_most(SwLinear *linear, SwUnknown smaller, SwUnknown larger);

/* Sets the scale of the next rows, which are about that value. */
void sw_scale_rows(SwModel *model, uint32_t value, uint64_t frequency);

SwWide sw_reload_price(const SwModel *model, uint32_t value, uint64_t frequency);
SwWide sw_store_price(const SwModel *model, uint64_t frequency);

/* Sets `saved`, `optional` and the capacity constraints, and bars vectors. */
SwModelEnd sw_find_constraints(SwModel *model, uint64_t max_members, SwError *error);

/* Sets `taken`, `slots_in`, `slots_out` and `extra_saves`. */
void sw_choose_unknowns(SwModel *model);

/* The link into a value whose block has one predecessor, if both ends are counted; else NULL. */
const SwLink *sw_sole_link(const SwModel *model, uint32_t value);

/* Sets `has_forced_edits`, and returns how often those edits run. Not for the strict form. */
SwWide sw_find_forced_edits(SwModel *model);

/* With liberties. The marks are of choices that their rows will name. */
void sw_find_folds(SwModel *model);
void sw_note_recipes(SwModel *model);
void sw_mark_folded(const SwModel *model, bool *is_constrained);
void sw_mark_crowded(const SwModel *model, bool *is_constrained);
SwUnknown sw_supply(SwModel *model, uint32_t edge, uint32_t value); /* returns `brought` */
void sw_constrain_crowds(SwModel *model);
void sw_constrain_folds(SwModel *model);

#endif
