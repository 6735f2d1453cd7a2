/* The contest for one class of registers.
 *
 * A row is crowded if more segments cross it than it has registers. Only crowded rows are kept
 * here, and only the values that cross one: the others stay in registers throughout. */
#ifndef SW_ALLOC_SPLIT_CONTEST_H
#define SW_ALLOC_SPLIT_CONTEST_H

#include "core/alloc/split/plan.h"
#include "core/support/min_cut.h"

typedef struct {
    int32_t capacity;
    int32_t room; /* what resident claims leave of it */
    float price;  /* how hard it is to cross */
} SwCrowdedRow;

/* A segment that is live. */
typedef struct {
    uint32_t segment, rival;
    uint32_t low, high; /* the crowded rows that it crosses */
    uint32_t head;      /* the claim of its chain's head */
    uint64_t frequency;
    uint32_t node; /* in the cut that is being solved */
    float length;  /* the sum of its rows' prices */
    float worth;   /* for each run of its block */
    uint8_t start, end;
    bool resident, saved;
} SwClaim;

/* A link, between claims. One of them is SW_NONE if it is a copy. */
typedef struct {
    uint32_t from, to;
    uint64_t frequency;
    bool closes_loop;
} SwPassage;

/* A value. Its claims lie together in the order of the blocks, and so do its passages. */
typedef struct {
    SwVar value;
    uint32_t first_claim, end_claim;
    uint32_t first_passage, end_passage;
    uint32_t load_price, store_price;
    bool loops; /* one of its passages leads backwards */
    double cost;
} SwRival;

typedef struct {
    SwArena *arena;
    const SwPlan *plan;
    SW_VEC(SwRival) rivals;
    SW_VEC(SwClaim) claims;
    SW_VEC(SwPassage) passages;
    uint32_t most_claims, most_passages; /* of one value */
    SW_VEC(SwCrowdedRow) rows;
    uint64_t *full;   /* a bit for each row that has no room */
    SwLists by_block; /* the claims that cross a crowded row */
    SwCut cut;
} SwContest;

/* The segments that cross a row, the longest that starts there, and the longest that ends just
 * before it. */
typedef struct {
    int32_t demand;
    uint32_t longest_starting, longest_ending;
} SwRowUse;

/* What stays the same when a class is tried with fewer registers. */
typedef struct {
    SwClass cls;
    const int32_t *capacity; /* by row */
    SwRowUse *rows;
} SwField;

SwField sw_field(const SwPlan *plan, SwClass cls, const int32_t *capacity);

/* Fills in `rows` and `full`. Returns, by the plan's row, how many of `rows` lie before it. */
uint32_t *sw_find_crowded_rows(SwContest *contest, const SwField *field, int32_t fewer);

/* Fills in `segments_of` and `links_of`. */
void sw_index_values(SwPlan *plan);

/* With `fewer` registers than the capacity counts, and no claim resident that crosses a crowded
 * row. */
SwContest sw_contest(SwArena *arena, const SwPlan *plan, const SwField *field, int32_t fewer);

/* Whether the claim is resident, or there is room for it to be. */
static inline bool sw_claim_fits(const SwContest *contest, const SwClaim *claim) {
    for (uint32_t row = claim->low; !claim->resident && row < claim->high; row = (row | 63) + 1) {
        uint64_t full = contest->full[row / 64] >> row % 64;
        if (full)
            return row + (uint32_t)__builtin_ctzll(full) >= claim->high;
    }
    return true;
}

void sw_set_resident(SwContest *contest, SwClaim *claim, bool resident);

/* Settles each claim's `worth`. */
void sw_appraise(SwContest *contest);

/* Makes resident, in each block, the claims of greatest total worth that fit. */
void sw_pack_blocks(SwContest *contest);

/* Gives the value the cheapest loads that the others leave room for. Among equals it takes the
 * fewest registers or, if `eager`, the most. */
void sw_place_loads(SwContest *contest, const SwRival *rival, bool eager);

/* Settles `saved`, and the value's cost. */
void sw_place_stores(SwContest *contest, SwRival *rival);

/* Tries to lower the cost of the values that have a large share of `total`. */
void sw_trade(SwContest *contest, double total);

#endif
