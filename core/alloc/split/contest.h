/* The contest for one class of registers.
 *
 * A row is crowded if more segments cross it than it has registers. Only crowded rows are kept
 * here, and only the values that cross one: the others stay in registers throughout. */
#ifndef SW_ALLOC_SPLIT_CONTEST_H
#define SW_ALLOC_SPLIT_CONTEST_H

#include "core/alloc/split/plan.h"
#include "core/support/min_cut.h"

/* A segment that is live. */
typedef struct {
    uint32_t segment;
    uint32_t low, high; /* the crowded rows that it crosses */
    uint32_t head;      /* the claim of its chain's head */
    uint64_t frequency;
    float length; /* the sum of its rows' prices */
    float worth;  /* for each run of its block */
    uint8_t start, end;
    bool resident, saved;
} SwClaim;

/* A link, between claims. One of them is SW_NONE if it is a copy. */
typedef struct {
    uint32_t from, to;
    uint64_t frequency;
} SwPassage;

/* A value. Its claims lie together in the order of the blocks, and so do its passages. */
typedef struct {
    uint32_t first_claim, end_claim;
    uint32_t first_passage, end_passage;
    uint32_t load_price, store_price;
    double cost;
} SwRival;

typedef struct {
    SwArena *arena;
    const SwPlan *plan;
    SW_VEC(SwRival) rivals;
    SW_VEC(SwClaim) claims;
    SW_VEC(SwPassage) passages;
    uint32_t row_count;
    int32_t *capacity; /* by crowded row */
    int32_t *room;     /* what resident claims leave of it */
    float *price;      /* how hard it is to cross */
    SwLists by_block;  /* the claims that cross a crowded row */
    SwCut cut;
} SwContest;

/* What stays the same when a class is tried with fewer registers. */
typedef struct {
    SwClass cls;
    const int32_t *capacity; /* by row */
    const int32_t *demand;   /* by row: the segments that cross it */
} SwField;

/* With `fewer` registers than the capacity counts, and no claim resident that crosses a crowded
 * row. */
SwContest sw_contest(SwArena *arena, const SwPlan *plan, const SwField *field, int32_t fewer);

/* Whether the claim is resident, or there is room for it to be. */
bool sw_claim_fits(const SwContest *contest, const SwClaim *claim);
void sw_set_resident(SwContest *contest, SwClaim *claim, bool resident);

/* Settles each claim's `worth`. After the first round it heeds who is resident. */
void sw_appraise(SwContest *contest, int round);

/* Makes resident, in each block, the claims of greatest total worth that fit. */
void sw_pack_blocks(SwContest *contest);

/* Gives the value the cheapest loads that the others leave room for. Among equals it takes the
 * fewest registers or, if `eager`, the most. */
void sw_place_loads(SwContest *contest, SwRival *rival, bool eager);

/* Settles `saved`, and the value's cost. */
void sw_place_stores(SwContest *contest, SwRival *rival);

#endif
