/* Builds a spill problem: the live ranges that cross an excess point, their segments and edges. */
#include "core/alloc/split/spill_problem.h"
#include "core/ir/loaded.h"

#include <math.h>

/* A value's segments and links lie far apart in the plan, so they are fetched this far ahead. */
enum { AHEAD = 8 };

typedef struct {
    SwSpillProblem spill;
    const SwPlan *plan;
    uint32_t *excess_before; /* by point */
    uint32_t *index_of;      /* by segment of the plan: its index in the problem, or SW_NONE */
    SwPairs crossing;        /* block and segment */
} ProblemBuilder;

static bool crosses(const ProblemBuilder *builder, SwList segments) {
    for (uint32_t i = 0; i < segments.count; i++) {
        const SwSegment *segment = &builder->plan->segments.at[segments.at[i]];
        if (segment->barred ||
            builder->excess_before[segment->from] != builder->excess_before[segment->to])
            return true;
    }
    return false;
}

static void add_range(SwSpillProblem *spill, SwVar value) {
    const SwPlan *plan = spill->plan;
    const SwWeights *weights = &plan->problem->weights;
    bool constant = plan->remat_def[value] != SW_NONE;
    uint32_t segments = sw_list(&plan->segments_of, value).count;
    uint32_t edges = sw_list(&plan->links_of, value).count;
    SW_PUSH(spill->arena, spill->ranges,
            (SwLiveRange){.value = value,
                          .first_seg = spill->segments.count,
                          .end_seg = spill->segments.count + segments,
                          .first_edge = spill->edges.count,
                          .end_edge = spill->edges.count + edges,
                          .load = {constant ? sw_remat_weight(plan->problem, plan->remat_def[value])
                                            : weights->load,
                                   plan->size},
                          .store = {constant ? 0 : weights->store, constant ? 0 : plan->size}});
    spill->segments.count += segments;
    spill->edges.count += edges;
    spill->most_segments = SW_MAX(spill->most_segments, segments);
    spill->most_edges = SW_MAX(spill->most_edges, edges);
}

static void add_segments(ProblemBuilder *builder, uint32_t number) {
    const SwPlan *plan = builder->plan;
    const SwLiveRange *range = &builder->spill.ranges.at[number];
    SwList segments = sw_list(&plan->segments_of, range->value);
    for (uint32_t i = 0; i < segments.count; i++) {
        __builtin_prefetch(&plan->segments.at[segments.at[SW_MIN(i + AHEAD, segments.count - 1)]]);
        const SwSegment *segment = &plan->segments.at[segments.at[i]];
        uint32_t id = builder->index_of[segments.at[i]] = range->first_seg + i;
        uint32_t low = builder->excess_before[segment->from];
        uint32_t high = segment->barred ? low : builder->excess_before[segment->to];
        builder->spill.segments.at[id] =
            (SwSpillSegment){.origin = segments.at[i],
                             .range = number,
                             .low = low,
                             .high = high,
                             .head = builder->index_of[segment->head],
                             .frequency = (float)sw_segment_frequency(plan, segment),
                             .start = segment->start,
                             .end = segment->end,
                             .resident = low == high && !segment->barred,
                             .barred = segment->barred};
        builder->crossing.at[builder->crossing.count] = (SwPair){segment->block, id};
        builder->crossing.count += low != high;
    }
}

static uint32_t index_in(const ProblemBuilder *builder, const SwLiveRange *range,
                         uint32_t segment) {
    uint32_t id = builder->index_of[segment];
    return id >= range->first_seg && id < range->end_seg ? id : builder->spill.segments.count;
}

static void add_edges(const ProblemBuilder *builder, SwLiveRange *range) {
    const SwPlan *plan = builder->plan;
    SwList links = sw_list(&plan->links_of, range->value);
    for (uint32_t i = 0; i < links.count; i++) {
        __builtin_prefetch(&plan->spill_links.at[links.at[SW_MIN(i + AHEAD, links.count - 1)]]);
        const SwSegmentLink *link = &plan->spill_links.at[links.at[i]];
        const SwWay *way = &plan->ways[link->edge];
        SwSpillEdge edge = {index_in(builder, range, link->from),
                            index_in(builder, range, link->to), link->edge, way->frequency,
                            way->edges};
        range->loops |= (SW_MAX(edge.from, edge.to) < range->end_seg) & way->goes_back;
        builder->spill.edges.at[range->first_edge + i] = edge;
    }
}

SwSpillProblem sw_spill_problem(SwArena *arena, const SwPlan *plan, const SwClassPressure *pressure,
                                int32_t unused) {
    ProblemBuilder builder = {.spill = {.arena = arena, .plan = plan, .unused = unused},
                              .plan = plan,
                              .index_of = sw_new_ids(arena, plan->segments.count)};
    SwSpillProblem *spill = &builder.spill;
    builder.excess_before = sw_find_excess_points(spill, pressure, unused);
    for (SwVar value = 0; value < plan->value_count; value++)
        if (plan->values[value].cls == pressure->cls &&
            crosses(&builder, sw_list(&plan->segments_of, value)))
            add_range(spill, value);
    spill->segments.at = SW_NEW_RAW(arena, SwSpillSegment, spill->segments.count + 1);
    spill->segments.at[spill->segments.count] = (SwSpillSegment){.head = spill->segments.count,
                                                                 .frequency = INFINITY,
                                                                 .start = SW_FROM_DEF,
                                                                 .resident = true};
    spill->edges.at = SW_NEW_RAW(arena, SwSpillEdge, spill->edges.count);
    builder.crossing.at = SW_NEW_RAW(arena, SwPair, spill->segments.count + 1);
    for (uint32_t number = 0; number < spill->ranges.count; number++) {
        add_segments(&builder, number);
        add_edges(&builder, &spill->ranges.at[number]);
    }
    spill->by_block = sw_group(arena, &builder.crossing, plan->fn->block_count);
    return *spill;
}

void sw_index_values(SwPlan *plan) {
    plan->spill_links = sw_untangle(plan);
    const SwSegment *segments = plan->segments.at;
    SW_SCRATCH(scratch, plan->arena);
    SwPairs pairs = {SW_NEW_RAW(scratch, SwPair,
                                SW_MAX(plan->segments.count, 2 * (size_t)plan->spill_links.count)),
                     0, 0};
    for (uint32_t id = 0; id < plan->segments.count; id++)
        if (segments[id].end != SW_TO_NOTHING)
            pairs.at[pairs.count++] = (SwPair){segments[id].value, id};
    plan->segments_of = sw_group(plan->arena, &pairs, plan->value_count);
    pairs.count = 0;
    for (uint32_t id = 0; id < plan->spill_links.count; id++) {
        const SwSegmentLink *link = &plan->spill_links.at[id];
        if (segments[link->to].end == SW_TO_NOTHING)
            continue;
        pairs.at[pairs.count++] = (SwPair){segments[link->from].value, id};
        if (sw_link_is_copy(plan, link))
            pairs.at[pairs.count++] = (SwPair){segments[link->to].value, id};
    }
    plan->links_of = sw_group(plan->arena, &pairs, plan->value_count);
}
