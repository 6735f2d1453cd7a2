/* The instructions that read or make a value cut its life in a block into spans. A value is either
 * held in registers for the whole of a span or absent from them for the whole of it: to hold it for
 * a part would save nothing, since all of a block runs equally often. */
#ifndef SW_BOUND_SPANS_H
#define SW_BOUND_SPANS_H

#include "oracles/bound/values.h"

/* A value with n mentions has n + 1 spans. Span i ends at mention i, and the last at the block's
 * end. Spans and mentions are numbered through the whole function, value by value. */
typedef struct {
    SwLists mentions; /* by value: positions, rising */
    bool *makes;      /* by mention: it defines the value. A constant may have several such */
    bool *is_live;    /* by span: a read or an edge wants the value at its end */
    uint32_t count;
} SwSpans;

SwSpans sw_find_spans(SwArena *arena, const SwValues *values);

static inline uint32_t sw_first_span(const SwSpans *spans, uint32_t value) {
    return spans->mentions.start[value] + value;
}

static inline uint32_t sw_last_span(const SwSpans *spans, uint32_t value) {
    return spans->mentions.start[value + 1] + value;
}

/* The mention that ends a span other than the value's last. */
static inline uint32_t sw_mention_after(uint32_t value, uint32_t span) { return span - value; }

/* Whether the block reads the value; and whether it defines it. */
bool sw_is_read(const SwSpans *spans, uint32_t value);
bool sw_is_made(const SwSpans *spans, uint32_t value);

/* What an instruction asks of one value that it reads. */
typedef struct {
    uint32_t value;
    SwRegSet fixed;
    uint32_t tied; /* sources whose register a result takes over */
    bool anywhere; /* some source is neither fixed nor tied */
} SwRead;

typedef struct {
    SwRead reads[SW_MAX_OPERANDS];
    uint32_t read_count;
    SwRegSet fixed_reads, fixed_results, fixed_early;
    SwRegSet overwritten; /* clobbers and fixed results */
} SwDemand;

/* Leaves out elusive values unless `with_elusive`. */
void sw_find_demand(const SwValues *values, const SwInst *inst, bool with_elusive,
                    SwDemand *demand);

/* NULL if the instruction does not read the value. */
const SwRead *sw_read_of(const SwDemand *demand, uint32_t value);

/* The result that is tied to source number `source`, or SW_NONE. */
uint32_t sw_tied_result(const SwFunction *fn, const SwInst *inst, uint32_t source);

#endif
