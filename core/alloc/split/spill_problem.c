/* Builds a spill problem. The plan is in the order of the blocks, and the problem in that of the
 * values, so each kind of part is first counted by value and then dealt out. */
#include "core/alloc/split/spill_problem.h"
#include "core/ir/loaded.h"

#include <math.h>

/* In place of a range, for a segment that no use follows. The others that are not in the problem
 * have the number past the last range's. */
#define DEAD SW_NONE

/* Many ranges are written in turns, so the memory of each is fetched this far ahead. */
enum { AHEAD = 4 };

typedef struct {
    uint32_t segments; /* that are live; then its range */
    bool crosses;
} Tally;

typedef struct {
    SwSpillProblem spill;
    const SwPlan *plan;
    const uint32_t *excess_before; /* by point */
    Tally *tallies;                /* by value */
    uint32_t rivals;
} ProblemBuilder;

static void tally_segments(const ProblemBuilder *builder, SwClass cls) {
    const uint32_t *before = builder->excess_before;
    for (uint32_t id = 0; id < builder->plan->segments.count; id++) {
        SwSegment segment = builder->plan->segments.at[id];
        Tally *tally = &builder->tallies[segment.value];
        tally->segments += segment.end != SW_TO_NOTHING;
        tally->crosses |=
            (segment.cls == cls) & (segment.barred | (before[segment.from] != before[segment.to]));
    }
}

/* Its `end_seg` and `end_edge` rise as it is filled. */
static void add_range(SwSpillProblem *spill, SwVar value, uint32_t segments) {
    const SwPlan *plan = spill->plan;
    const SwWeights *weights = &plan->problem->weights;
    bool constant = plan->remat_def[value] != SW_NONE;
    SW_PUSH(spill->arena, spill->ranges,
            (SwLiveRange){.value = value,
                          .first_seg = spill->segments.count,
                          .end_seg = spill->segments.count,
                          .load = {constant ? sw_remat_weight(plan->problem, plan->remat_def[value])
                                            : weights->load,
                                   plan->size},
                          .store = {constant ? 0 : weights->store, constant ? 0 : plan->size}});
    spill->segments.count += segments;
    spill->most_segments = SW_MAX(spill->most_segments, segments);
}

static void add_ranges(ProblemBuilder *builder) {
    SwSpillProblem *spill = &builder->spill;
    for (SwVar value = 0; value < builder->plan->value_count; value++) {
        Tally *tally = &builder->tallies[value];
        if (tally->crosses) {
            add_range(spill, value, tally->segments);
            tally->segments = spill->ranges.count - 1;
        }
    }
}

static inline void add_segment(ProblemBuilder *builder, uint32_t id) {
    SwSpillProblem *spill = &builder->spill;
    SwSegment segment = builder->plan->segments.at[id];
    Tally tally = builder->tallies[segment.value];
    if (!tally.crosses | (segment.end == SW_TO_NOTHING)) {
        spill->places[id] = (SwPlace){0, segment.end == SW_TO_NOTHING ? DEAD : spill->ranges.count};
        return;
    }
    uint32_t seg = spill->ranges.at[tally.segments].end_seg++;
    uint32_t low = builder->excess_before[segment.from];
    uint32_t high = segment.barred ? low : builder->excess_before[segment.to];
    __builtin_prefetch(&spill->segments.at[seg + AHEAD], 1);
    spill->places[id] = (SwPlace){seg, tally.segments};
    spill->segments.at[seg] =
        (SwSpillSegment){.low = low,
                         .high = high,
                         .head = spill->places[segment.head].seg,
                         .frequency = builder->plan->frequencies[segment.block],
                         .start = segment.start,
                         .end = segment.end,
                         .barred = segment.barred};
    if (low != high)
        spill->rivals[builder->rivals++] = (SwPlace){seg, tally.segments};
}

static void add_segments(ProblemBuilder *builder) {
    SwSpillProblem *spill = &builder->spill;
    const SwPlan *plan = builder->plan;
    uint32_t count = spill->segments.count;
    spill->segments.at = SW_NEW_RAW(spill->arena, SwSpillSegment, count + 1 + AHEAD);
    spill->segments.at[count] = (SwSpillSegment){
        .head = count, .frequency = INFINITY, .start = SW_FROM_DEF, .resident = true};
    spill->places = SW_NEW_RAW(spill->arena, SwPlace, plan->segments.count);
    spill->rivals = SW_NEW_RAW(spill->arena, SwPlace, count + 1);
    uint32_t id = 0;
    SwZone *zone = spill->zones.at;
    for (uint32_t i = 0; i < plan->fn->block_count; i++) {
        const SwBlockPlan *block = &plan->blocks[plan->cfg.order[i]];
        uint32_t first = builder->rivals;
        for (; id < block->segments.end; id++)
            add_segment(builder, id);
        if (builder->excess_before[block->points.start] !=
            builder->excess_before[block->points.end])
            zone++->rivals = (SwSpan){first, builder->rivals};
    }
    for (; id < plan->segments.count; id++)
        add_segment(builder, id);
}

/* `next` is by range, and one more. */
static void count_edges(SwSpillProblem *spill, uint32_t *next) {
    const SwLinks *links = &spill->plan->spill_links;
    for (uint32_t i = 0; i < links->count; i++) {
        uint32_t from = spill->places[links->at[i].from].range;
        uint32_t to = spill->places[links->at[i].to].range;
        if (to == DEAD)
            continue;
        next[from]++;
        if (from != to)
            next[to]++;
    }
    for (uint32_t i = 0; i < spill->ranges.count; i++) {
        SwLiveRange *range = &spill->ranges.at[i];
        spill->most_edges = SW_MAX(spill->most_edges, next[i]);
        range->end_edge = spill->edges.count + next[i];
        range->first_edge = next[i] = spill->edges.count;
        spill->edges.count = range->end_edge;
    }
    next[spill->ranges.count] = spill->edges.count;
}

/* The edges of the values outside the problem all land on one spare. */
static void add_edges(SwSpillProblem *spill) {
    const SwPlan *plan = spill->plan;
    uint32_t outside = spill->ranges.count;
    uint32_t *next = SW_NEW(spill->arena, uint32_t, outside + 1);
    count_edges(spill, next);
    SwSpillEdge *edges = SW_NEW_RAW(spill->arena, SwSpillEdge, spill->edges.count + 1 + AHEAD);
    for (uint32_t i = 0; i < plan->spill_links.count; i++) {
        SwSegmentLink link = plan->spill_links.at[i];
        SwPlace from = spill->places[link.from];
        SwPlace to = spill->places[link.to];
        if (to.range == DEAD)
            continue;
        const SwWay *way = &plan->ways[link.edge];
        SwSpillEdge edge = {from.seg, to.seg, link.edge, way->frequency, way->edges};
        if (from.range != to.range) {
            edges[next[to.range]] = edge;
            edges[next[to.range]].from = edge.to = spill->segments.count;
            next[to.range] += to.range != outside;
        }
        __builtin_prefetch(&edges[next[from.range] + AHEAD], 1);
        edges[next[from.range]] = edge;
        next[from.range] += from.range != outside;
    }
    spill->edges.at = edges;
}

SwSpillProblem sw_spill_problem(SwArena *arena, const SwPlan *plan, const SwClassPressure *pressure,
                                int32_t most_unused) {
    ProblemBuilder builder = {.spill = {.arena = arena,
                                        .plan = plan,
                                        .most_unused = most_unused,
                                        .unused = most_unused,
                                        .cut = {.arena = arena}},
                              .plan = plan,
                              .tallies = SW_NEW(arena, Tally, plan->value_count)};
    builder.excess_before = sw_find_excess_points(&builder.spill, pressure);
    tally_segments(&builder, pressure->cls);
    add_ranges(&builder);
    add_segments(&builder);
    add_edges(&builder.spill);
    sw_weigh_segments(&builder.spill);
    sw_survey_zones(&builder.spill);
    return builder.spill;
}
