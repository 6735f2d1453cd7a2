/* What the files that choose register hints share. A piece is a set of one value's segments that
 * is to have a single register. */
#ifndef SW_ALLOC_SPLIT_HINTS_H
#define SW_ALLOC_SPLIT_HINTS_H

#include "core/alloc/split/plan.h"

/* A move that is saved if a segment is in the register of segment `other`, or else in `reg`. */
typedef struct {
    uint32_t other;
    uint32_t next; /* of that segment's; or SW_NONE */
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
    SwPlan *plan;
    SwRegMap taken; /* fixed, clobbered or hinted */
    SW_VEC(SwAffinity) affinities;
    uint32_t *first_affinity; /* by segment; or SW_NONE */
    SwIds copies;             /* the links between resident segments of different values */
    SwRegSet fixed;           /* the registers of fixed operands */
    SwLists segments_of;      /* by piece, in rising order */
    uint32_t *piece_of;       /* by segment; SW_NONE if it needs no register */
    SwRegSet *shunned;        /* by piece: outside the narrow class of one of its operands */
    SwLists links_of;         /* by piece; built when the first has to be split */
    uint32_t *place;          /* by segment, likewise: where it is in its piece's list */
} SwHinter;

/* The points at which a segment needs a register. */
static inline SwSpan sw_held_span(const SwSegment *segment) {
    return (SwSpan){segment->from - segment->lead, segment->resident ? segment->to : segment->from};
}

static inline bool sw_passes_through(const SwSegment *segment) {
    return segment->start == SW_FROM_ENTRY && segment->end == SW_TO_EXIT;
}

static inline SwRegSet sw_regs_along(const SwRegMap *map, const SwSegment *segment) {
    if (sw_passes_through(segment))
        return map->anywhere[segment->block];
    SwRegSet regs = map->throughout[segment->block];
    SwSpan span = sw_held_span(segment);
    for (uint32_t point = span.start; point < span.end; point++)
        regs |= map->at[point];
    return regs;
}

/* What a move costs at that frequency, in runs. */
static inline float sw_move_saving(const SwPlan *plan, float frequency) {
    return frequency + plan->move_size;
}

/* Fills in `affinities`, `first_affinity`, `fixed`, `shunned`, and the fixed and clobbered part of
 * `taken`. The pieces must be known. */
void sw_find_affinities(SwHinter *hinter);

/* Makes a piece of each connected component of a value's resident segments. Fills in `copies`. */
void sw_find_pieces(SwHinter *hinter);

typedef struct {
    SwLists segments;
    SwLists links; /* to and from the other parts */
} SwParts;

/* Splits a piece for which none of `regs` is free throughout. Each part has a free register if it
 * can, and the links between the parts are the rarest. */
SwParts sw_split_piece(SwArena *arena, SwHinter *hinter, uint32_t piece, SwRegSet regs);

#endif
