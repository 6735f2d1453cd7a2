/* What the passes of `split` share.
 *
 * A value is a web of variables. A row is a point at which registers are counted: each block has
 * one at its start, and each instruction one while it reads and one while it writes. */
#ifndef SW_ALLOC_SPLIT_PLAN_H
#define SW_ALLOC_SPLIT_PLAN_H

#include "core/analysis/webs.h"

typedef enum { SW_FROM_ENTRY, SW_FROM_DEF, SW_FROM_USE } SwSegmentStart;
typedef enum { SW_TO_NOTHING, SW_TO_USE, SW_TO_EXIT } SwSegmentEnd;

/* A stretch of one block, from one reference to a value up to the next. */
typedef struct {
    SwVar value;
    uint32_t block;
    uint32_t from,
        to; /* the rows in which it takes a register, if resident; `to` is not included */
    uint32_t previous; /* the segment that ends at the use where this one starts; or SW_NONE */
    uint32_t head;     /* the first of that chain, which starts at the entry or a definition */
    uint8_t start;     /* SwSegmentStart */
    uint8_t end;       /* SwSegmentEnd */
    uint8_t lead;      /* rows before `from` in which its first operand needs the register anyway */
    bool resident;     /* it stays in a register throughout; else it is in none */
    bool saved;        /* of a head: the value's slot is valid throughout the chain */
    SwReg hint;
    SwReg entry_reg, exit_reg;
} SwSegment;

/* An edge's passing of a value from an exit segment to an entry segment. If their values differ, it
 * is a copy, which reads the one and defines the other. */
typedef struct {
    uint32_t from, to, edge;
} SwLink;

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwFunction *fn;
    SwCfg cfg;
    SwWebs webs;
    uint64_t *entries; /* by block: its runs, but for those that come round a loop */
    uint32_t *recipe;  /* by value */
    SW_VEC(SwSegment) segments;
    uint32_t *first_segment; /* by block, and one more; a block's entry segments come first */
    uint32_t *segment_of;    /* by operand: the one that starts there; SW_NONE in a vanished copy */
    SW_VEC(SwLink) links;    /* by edge, in the order of `cfg` */
    uint32_t row_count;
    SwLists segments_of,
        links_of;    /* by value, those that are live; only once a contest needs them */
    SwRegSet regs;   /* the problem's, less those that are not worth saving */
    SwRegSet costly; /* those whose use means saving them */
} SwPlan;

static inline uint32_t sw_entry_row(const SwFunction *fn, uint32_t block) {
    return 2 * fn->blocks[block].first_inst + block;
}

/* The next row is the one in which it writes. */
static inline uint32_t sw_read_row(uint32_t block, uint32_t inst) { return 2 * inst + block + 1; }

static inline SwClass sw_segment_class(const SwPlan *plan, const SwSegment *segment) {
    return plan->fn->vars[segment->value].cls;
}

static inline uint64_t sw_segment_frequency(const SwPlan *plan, const SwSegment *segment) {
    return plan->problem->frequencies.blocks[segment->block];
}

static inline uint64_t sw_link_frequency(const SwPlan *plan, const SwLink *link) {
    return plan->problem->frequencies.edges[link->edge];
}

static inline bool sw_link_is_copy(const SwPlan *plan, const SwLink *link) {
    return plan->segments.at[link->from].value != plan->segments.at[link->to].value;
}

static inline bool sw_leads_back(const SwPlan *plan, uint32_t edge) {
    return plan->cfg.place[plan->fn->edges[edge].to] <=
           plan->cfg.place[plan->cfg.preds.edge_from[edge]];
}

/* A copy within one web. */
static inline bool sw_vanishes(const SwPlan *plan, const SwInst *inst) {
    return sw_op_is(inst->op, SW_IS_COPY) && plan->segment_of[inst->first_operand] == SW_NONE;
}

/* The registers that an instruction's operands are fixed to. */
typedef struct {
    SwRegSet reading; /* by sources and early results */
    SwRegSet writing; /* by results */
} SwFixed;

SwFixed sw_fixed_at(const SwFunction *fn, const SwInst *inst);

/* Whether some result is tied to source number `use`. */
bool sw_is_tied_source(const SwFunction *fn, const SwInst *inst, uint32_t use);

/* Fills in everything up to `row_count`, with every live segment resident. */
bool sw_cut_segments(SwPlan *plan, SwError *error);

/* By class and row: the registers left for segments, with all of the problem's in use. It is
 * negative where the operands alone may need more. */
typedef struct {
    int32_t *of[SW_CLASSES];
} SwCapacity;

SwCapacity sw_count_rows(const SwPlan *plan);

/* Settles `resident`, `saved` and `regs`. */
void sw_choose_spills(SwPlan *plan);

/* Settles `hint`. Returns, by row, the registers that are fixed, clobbered or wished for there. */
SwRegSet *sw_choose_hints(SwPlan *plan);

SwAllocation *sw_assign_registers(SwPlan *plan, const SwRegSet *wished, SwArena *arena,
                                  SwError *error);

#endif
