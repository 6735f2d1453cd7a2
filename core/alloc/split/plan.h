/* What the passes of `split` share. A value is a web of coalesced variables, or a constant that was
 * parted from one. A site is an instruction that is not a coalesced copy. Pressure is counted at
 * program points: one at each block's start, and a read and a write point at each site. Sites,
 * points, segments and links all follow the blocks' `order`. */
#ifndef SW_ALLOC_SPLIT_PLAN_H
#define SW_ALLOC_SPLIT_PLAN_H

#include "core/analysis/webs.h"

typedef enum { SW_FROM_ENTRY, SW_FROM_DEF, SW_FROM_USE } SwSegmentStart;
typedef enum { SW_TO_NOTHING, SW_TO_USE, SW_TO_EXIT } SwSegmentEnd;

/* The part of a live range from one definition, use or block boundary to the next. All the blocks
 * in which a value is hopeless share one barred segment, which spans them and precedes the blocks'
 * own. */
typedef struct {
    SwVar value;
    uint32_t block;
    uint32_t from, to; /* if resident, it takes a register at the points [from, to) */
    uint32_t previous; /* the segment that ends at the use where this one starts; or SW_NONE */
    uint32_t head;     /* the first of that chain; it starts at the entry or a definition */
    uint8_t start;     /* SwSegmentStart */
    uint8_t end;       /* SwSegmentEnd */
    uint8_t lead;      /* points before `from` at which its first operand needs the register */
    uint8_t cls;       /* SwClass */
    bool resident;     /* it stays in a register throughout; else it is in none */
    bool barred;       /* it can never be resident, as when a vector crosses a call */
    bool stored;       /* the value's slot is valid throughout the chain */
} SwSegment;

/* The flow of a value along a control-flow edge, from an exit segment to an entry segment. If their
 * values differ, it is a copy, which uses the one and defines the other. */
typedef struct {
    uint32_t from, to, edge;
} SwSegmentLink;

typedef SW_VEC(SwSegmentLink) SwLinks;

typedef struct {
    uint32_t inst;
    bool is_plain; /* it is no copy, has no clobbers, and no operand is constrained */
} SwSite;

typedef struct {
    SwSpan sites, points;
    SwSpan segments; /* the entry segments come first */
    uint32_t entry_segments;
} SwBlockPlan;

/* A site that is not plain. */
typedef struct {
    uint32_t inst, block;
    uint32_t point; /* where it reads; it writes at the next */
} SwSpecialSite;

enum { SW_FORWARD, SW_BACKWARD, SW_DIRECTIONS };

/* What is known of a control-flow edge. */
typedef struct {
    float frequency;
    float shares[SW_DIRECTIONS]; /* of the runs that leave its source, and that enter its target */
    float edges;                 /* how many it stands for: see hub.c */
    uint32_t to;
    bool goes_back;
    bool is_tangled; /* it is one of many from its source, and one of many to its target */
} SwWay;

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwFunction *fn;
    SwCfg cfg;                  /* its `order` goes on through the unreachable blocks */
    double size;                /* the price of an instruction, beyond that of its runs */
    float load_size, move_size; /* that price, as so many runs of a load and of a move */
    SwWay *ways;                /* by edge */
    float *frequencies;         /* by block */
    uint64_t *entries;          /* by block: its frequency, less that of its back edges */

    SwWebs webs;
    SwLists live_in;      /* by block: values, in no set order */
    uint8_t *fates;       /* by instruction, and one more: SwFate */
    uint32_t value_count; /* the variables, and then the constants parted from them */
    uint32_t *remat_def;  /* by value: its rematerialisable definition, or SW_NONE */
    bool has_class[SW_CLASSES], has_vectors;

    SwBlockPlan *blocks;
    SW_VEC(SwSite) sites;
    SW_VEC(SwSpecialSite) special_sites;
    SW_VEC(SwSegment) segments;
    uint32_t *segment_of; /* by operand of a site: the one that starts there */
    SwLinks links;
    SwSpan *links_of; /* by edge */
    uint32_t point_count;

    /* The spiller's links may lead through hubs, which follow the other segments while it works,
     * as their ways follow the edges'. Built only if pressure is in excess. */
    SwLinks spill_links;
    bool has_spilled;
    SwRegSet regs;   /* the problem's, less the callee-saved ones that are left unused */
    SwRegSet costly; /* those whose use means saving them */
} SwPlan;

typedef enum {
    SW_KEPT,
    SW_COALESCED, /* a copy within one web */
    SW_SUNK       /* a copy that is made on an edge */
} SwFate;

/* Those of `regs` that are in `better`, unless none is. */
static inline SwRegSet sw_narrow(SwRegSet regs, SwRegSet better) {
    return regs & better ? regs & better : regs;
}

static inline bool sw_link_is_copy(const SwPlan *plan, const SwSegmentLink *link) {
    return plan->segments.at[link->from].value != plan->segments.at[link->to].value;
}

/* The registers that an instruction's operands are fixed to. */
typedef struct {
    SwRegSet reading; /* by sources and early results */
    SwRegSet writing; /* by results */
} SwFixed;

SwFixed sw_fixed_at(const SwFunction *fn, const SwInst *inst);

/* Whether some result is tied to source number `use`. */
bool sw_is_tied_source(const SwFunction *fn, const SwInst *inst, uint32_t use);

/* Fills in the first group of fields. */
void sw_survey_ways(SwPlan *plan);

/* Fills in the second. */
bool sw_coalesce_values(SwPlan *plan, SwError *error);

/* Marks as sunk the copies in those blocks that are to be made on an edge. */
void sw_sink_copies(SwPlan *plan, SwList blocks);

/* By item of `live_in`: whether the value passes through the block with no hope of a register.
 * NULL if too few do to matter. */
const bool *sw_find_hopeless(const SwPlan *plan);

/* Fills in the third group, with every live segment resident. */
void sw_cut_segments(SwPlan *plan);

/* Adds a value for each stretch of segments in which a variable holds one constant. */
void sw_part_constants(SwPlan *plan);

/* Sets `resident`, `stored` and `regs`. */
void sw_choose_spills(SwPlan *plan);

typedef struct {
    const SwReg *of_segment;
    /* The registers that are fixed, clobbered or hinted at a point, or throughout its block. */
    const SwRegSet *at_point, *in_block;
} SwHints;

/* It may also exchange a resident segment for a spilled one. */
SwHints sw_choose_hints(const SwPlan *plan);

SwAllocation *sw_assign_registers(const SwPlan *plan, SwHints hints, SwArena *arena,
                                  SwError *error);

#endif
