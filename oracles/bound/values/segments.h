/* A value's references, which are its definitions and uses, cut its live range in a block into
 * segments. It is in a register for all of a segment or for none of it: to be there for a part
 * would save nothing, since all of a block runs equally often. */
#ifndef SW_BOUND_SEGMENTS_H
#define SW_BOUND_SEGMENTS_H

#include "oracles/bound/values/values.h"

/* A value with n references has n + 1 segments. Segment i ends at reference i, and the last at the
 * block's end. Segments and references are numbered through the whole function, value by value. */
typedef struct {
    SwLists refs;  /* by value: positions, rising */
    bool *is_def;  /* by reference: it defines the value. A constant may have several such */
    bool *is_live; /* by segment: a use or an edge needs the value at its end */
    uint32_t count;
} SwValueSegments;

SwValueSegments sw_find_segments(SwArena *arena, const SwValues *values);

static inline uint32_t sw_first_seg(const SwValueSegments *segments, uint32_t value) {
    return segments->refs.start[value] + value;
}

static inline uint32_t sw_last_seg(const SwValueSegments *segments, uint32_t value) {
    return segments->refs.start[value + 1] + value;
}

/* The reference that ends a segment other than the value's last. */
static inline uint32_t sw_ref_after(uint32_t value, uint32_t seg) { return seg - value; }

/* Whether the block uses the value; and whether it defines it. */
bool sw_is_used(const SwValueSegments *segments, uint32_t value);
bool sw_is_defined(const SwValueSegments *segments, uint32_t value);

/* An instruction's constraints on one value that it uses. */
typedef struct {
    uint32_t value;
    SwRegSet fixed;
    uint32_t tied; /* sources whose register a result takes over */
    bool anywhere; /* some source is neither fixed, tied nor cramped */
} SwRead;

typedef struct {
    SwRead reads[SW_MAX_OPERANDS];
    uint32_t read_count;
    SwRegSet fixed_reads, fixed_results, fixed_early;
    SwRegSet overwritten; /* clobbers and fixed results */
} SwRegDemand;

static inline SwRegSet sw_overwritten(const SwFunction *fn, const SwInst *inst) {
    return sw_checker_fixed_regs(sw_defs(fn, inst), inst->def_count) | inst->clobbers;
}

/* The registers that the operand's class allows, whether the allocator has them or not. */
SwRegSet sw_allowed_regs(const SwFunction *fn, const SwOperand *operand);

/* The preserved registers that every allocation saves, since the function itself writes them. */
SwRegSet sw_forced_saves(const SwValues *values);

/* Leaves out maybe-undefined values unless `with_maybe_undef`. */
void sw_find_demand(const SwValues *values, const SwInst *inst, bool with_maybe_undef,
                    SwRegDemand *demand);

/* NULL if the instruction does not read the value. */
const SwRead *sw_read_of(const SwRegDemand *demand, uint32_t value);

/* The result that is tied to source number `source`, or SW_NONE. */
uint32_t sw_tied_result(const SwFunction *fn, const SwInst *inst, uint32_t source);

#endif
