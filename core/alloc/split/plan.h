/* What the passes of `split` share. A value is a web of coalesced variables, or a constant that was
 * parted from one. Pressure is counted at
 * program points: one at each block's start, and a read and a write point in each instruction. */
#ifndef SW_ALLOC_SPLIT_PLAN_H
#define SW_ALLOC_SPLIT_PLAN_H

#include "core/analysis/webs.h"

typedef enum { SW_FROM_ENTRY, SW_FROM_DEF, SW_FROM_USE } SwSegmentStart;
typedef enum { SW_TO_NOTHING, SW_TO_USE, SW_TO_EXIT } SwSegmentEnd;

/* The part of a live range from one definition, use or block boundary to the next. All the blocks
 * in which a value is hopeless share one barred segment, which spans them and follows the blocks'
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
    bool resident;     /* it stays in a register throughout; else it is in none */
    bool barred;       /* it can never be resident, as when a vector crosses a call */
    bool stored;       /* of a head: the value's slot is valid throughout the chain */
    SwReg hint;
    SwReg entry_reg, exit_reg;
} SwSegment;

/* The flow of a value along a control-flow edge, from an exit segment to an entry segment. If their
 * values differ, it is a copy, which uses the one and defines the other. */
typedef struct {
    uint32_t from, to, edge;
} SwSegmentLink;

typedef SW_VEC(SwSegmentLink) SwLinks;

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
    SwCfg cfg;
    SwWebs webs;
    double size;                /* the price of an instruction, beyond that of its runs */
    float load_size, move_size; /* that price, as so many runs of a load and of a move */
    SwWay *ways;                /* by edge */
    uint64_t *entries;          /* by block: its frequency, less that of its back edges */
    SwVarInfo *values;          /* the variables, and then the constants parted from them */
    uint32_t value_count;
    uint32_t *remat_def; /* by value: its rematerialisable definition, or SW_NONE */
    SW_VEC(SwSegment) segments;
    uint32_t *first_segment; /* by block, and one more; a block's entry segments come first */
    uint32_t *segment_of;    /* by operand: the one that starts there; SW_NONE if coalesced */
    SwLinks links;           /* by edge, in the order of `cfg` */
    uint32_t point_count;
    /* Built only if pressure is in excess. The spiller's links may lead through hubs, which follow
     * the other segments while it works, as their ways follow the edges'. */
    SwLinks spill_links;
    SwLists segments_of, links_of; /* by value: the live segments, and their `spill_links` */
    SwRegSet regs;   /* the problem's, less the callee-saved ones that are left unused */
    SwRegSet costly; /* those whose use means saving them */
} SwPlan;

static inline uint32_t sw_entry_point(const SwFunction *fn, uint32_t block) {
    return 2 * fn->blocks[block].first_inst + block;
}

/* The instruction's write point is the next. */
static inline uint32_t sw_read_point(uint32_t block, uint32_t inst) { return 2 * inst + block + 1; }

/* The first point past the block. */
static inline uint32_t sw_exit_point(const SwFunction *fn, uint32_t block) {
    return sw_read_point(block, sw_block_end(&fn->blocks[block]));
}

/* Those of `regs` that are in `better`, unless none is. */
static inline SwRegSet sw_narrow(SwRegSet regs, SwRegSet better) {
    return regs & better ? regs & better : regs;
}

static inline SwClass sw_segment_class(const SwPlan *plan, const SwSegment *segment) {
    return plan->values[segment->value].cls;
}

static inline uint64_t sw_segment_frequency(const SwPlan *plan, const SwSegment *segment) {
    return plan->problem->frequencies.blocks[segment->block];
}

static inline bool sw_link_is_copy(const SwPlan *plan, const SwSegmentLink *link) {
    return plan->segments.at[link->from].value != plan->segments.at[link->to].value;
}

/* Whether it is a copy within one web, or one that is made on an edge, and so is deleted. */
static inline bool sw_is_coalesced(const SwPlan *plan, const SwInst *inst) {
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

/* Fills in `cfg`, the prices, `ways` and `entries`. */
void sw_survey_ways(SwPlan *plan);

/* By item of the liveness: whether the variable passes through the block with no hope of a
 * register. NULL if too few do to matter. */
const bool *sw_find_hopeless(const SwPlan *plan, const SwLiveness *liveness);

/* By instruction: whether it is a copy that is to be made on an edge. `webs` must be known. */
const bool *sw_sink_copies(const SwPlan *plan, const SwLiveness *liveness);

/* Fills in the rest up to `point_count`, with every live segment resident. */
bool sw_cut_segments(SwPlan *plan, SwError *error);

/* Adds a value for each stretch of segments in which a variable holds one constant. */
void sw_part_constants(SwPlan *plan);

/* By class and point: the registers that the operands leave for segments, with every callee-saved
 * register in use. It is negative where the operands alone may need more. */
typedef struct {
    int32_t *of[SW_CLASSES];
} SwCapacity;

SwCapacity sw_count_capacity(const SwPlan *plan);

/* Sets `resident`, `stored` and `regs`. */
void sw_choose_spills(SwPlan *plan);

/* Sets `hint`. Returns, by point, the registers that are fixed, clobbered or hinted there. */
SwRegSet *sw_choose_hints(SwPlan *plan);

SwAllocation *sw_assign_registers(SwPlan *plan, const SwRegSet *hinted, SwArena *arena,
                                  SwError *error);

#endif
