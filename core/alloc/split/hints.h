/* What the files that choose register hints share. An interval is a run of one value's segments, in
 * one block, that need a register. A piece is a set of intervals that is to have a single one. */
#ifndef SW_ALLOC_SPLIT_HINTS_H
#define SW_ALLOC_SPLIT_HINTS_H

#include "core/alloc/split/plan.h"

enum { SW_ENTERS = 1, SW_EXITS = 2, SW_PASSES_THROUGH = SW_ENTERS | SW_EXITS };

typedef struct {
    SwSpan points;
    uint32_t block;
    uint32_t piece;
    uint32_t first_affinity; /* or SW_NONE */
    uint8_t ends;            /* SW_ENTERS and SW_EXITS, of its block */
    uint8_t cls;
    SwReg hint;
} SwInterval;

/* The first interval stands for every segment that needs no register, and is in no piece. */
enum { SW_NO_INTERVAL = 0 };

/* A move that is saved if an interval is in the register of interval `other`, or else in `reg`. */
typedef struct {
    uint32_t other;
    uint32_t next; /* of that interval's; or SW_NONE */
    SwReg reg;
    float saving;
} SwAffinity;

/* A set of registers at each point. Those that a block has throughout are kept apart, so that a
 * value which only passes through it costs one step. */
typedef struct {
    SwRegSet *at;                    /* by point */
    SwRegSet *throughout, *anywhere; /* by block */
} SwRegMap;

typedef struct {
    const SwPlan *plan;
    SwRegMap taken; /* fixed, clobbered or hinted */
    SW_VEC(SwInterval) intervals;
    uint32_t *interval_of; /* by segment */
    SwLists intervals_of;  /* by piece, in rising order */
    SwLinks joints;        /* the links within pieces, but between intervals */
    SwLinks copies;        /* likewise, those between different values */
    SW_VEC(SwAffinity) affinities;
    SwRegSet fixed;    /* the registers of fixed operands */
    SwRegSet *shunned; /* by piece: outside the narrow class of one of its operands; or NULL */
    SwLists joints_of; /* by piece; built when the first has to be split */
    uint32_t *place;   /* by interval, likewise: where it is in its piece's list */
} SwHinter;

static inline SwRegSet sw_regs_along(const SwRegMap *map, const SwInterval *interval) {
    if (interval->ends == SW_PASSES_THROUGH)
        return map->anywhere[interval->block];
    SwRegSet regs = map->throughout[interval->block];
    for (uint32_t point = interval->points.start; point < interval->points.end; point++)
        regs |= map->at[point];
    return regs;
}

/* What a move costs at that frequency, in runs. */
static inline float sw_move_saving(const SwPlan *plan, float frequency) {
    return frequency + plan->move_size;
}

/* SW_NO_REG if the other interval has no hint yet. */
static inline SwReg sw_wanted_reg(const SwHinter *hinter, const SwAffinity *affinity) {
    return affinity->other == SW_NONE ? affinity->reg : hinter->intervals.at[affinity->other].hint;
}

/* Finds the intervals, and makes a piece of each connected component of a value's. */
void sw_find_pieces(SwHinter *hinter);

/* Fills in `affinities`, `fixed`, `shunned`, and the fixed and clobbered part of `taken`. */
void sw_find_affinities(SwHinter *hinter);

typedef struct {
    SwLists intervals;
    SwLists joints; /* to and from the other parts */
} SwParts;

/* Splits a piece for which none of `regs` is free throughout. Each part has a free register if it
 * can, and the joints between the parts are the rarest. */
SwParts sw_split_piece(SwArena *arena, SwHinter *hinter, uint32_t piece, SwRegSet regs);

/* Improves the hints of a piece that was split. They must not be in `taken` yet. */
void sw_move_borders(SwArena *arena, const SwHinter *hinter, uint32_t piece);

/* Lets a value that is spilled round a call trade places with one that is moved round it, where
 * that pays. It changes their segments, and their `hints`, which are by segment. */
void sw_trade_places(const SwHinter *hinter, SwReg *hints);

#endif
