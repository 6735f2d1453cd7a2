/* When each of an interpreter's handlers ends in its own indirect jump, the edges between them
 * outnumber all the rest. For the spiller, each value crosses such a tangle by way of one empty
 * segment, its hub. That never understates the cost, and assign.c mends the real edges. */
#include "core/alloc/split/spill_problem.h"

#include <string.h>

/* Hubs are used if the tangled edges are so many times more than the blocks at their ends. */
enum { LEAST_SAVING = 4 };

typedef struct {
    SwPlan *plan;
    SwWay *ways[SW_DIRECTIONS]; /* by block: from it to the hub, and from the hub to it */
    uint32_t *hub_of;           /* by value */
    uint32_t busiest;           /* the block that hubs are said to lie in */
    uint8_t *linked;            /* by segment: a bit for each direction */
} Untangler;

static uint32_t end_of(const SwPlan *plan, uint32_t edge, int direction) {
    return direction == SW_FORWARD ? plan->cfg.preds.edge_from[edge] : plan->fn->edges[edge].to;
}

static bool is_worthwhile(const SwPlan *plan) {
    uint8_t *seen = NULL;
    uint32_t edges = 0;
    uint32_t ends = 0;
    for (uint32_t edge = 0; edge < plan->fn->edge_count; edge++) {
        if (!plan->ways[edge].is_tangled)
            continue;
        seen = edges++ ? seen : SW_NEW(plan->arena, uint8_t, plan->fn->block_count);
        for (int dir = 0; dir < SW_DIRECTIONS; dir++) {
            ends += !(seen[end_of(plan, edge, dir)] >> dir & 1);
            seen[end_of(plan, edge, dir)] |= (uint8_t)(1 << dir);
        }
    }
    return edges > LEAST_SAVING * ends;
}

static void sum_ways(Untangler *untangler) {
    const SwPlan *plan = untangler->plan;
    float total = 0;
    for (uint32_t edge = 0; edge < plan->fn->edge_count; edge++) {
        const SwWay *real = &plan->ways[edge];
        total += real->is_tangled ? real->frequency + plan->load_size : 0;
        for (int dir = 0; real->is_tangled && dir < SW_DIRECTIONS; dir++) {
            SwWay *way = &untangler->ways[dir][end_of(plan, edge, dir)];
            way->frequency += real->frequency;
            way->edges++;
            way->shares[dir] += real->shares[dir];
        }
    }
    for (uint32_t block = 0; block < plan->fn->block_count; block++) {
        SwWay *out = &untangler->ways[SW_FORWARD][block];
        SwWay *in = &untangler->ways[SW_BACKWARD][block];
        out->shares[SW_BACKWARD] = (out->frequency + out->edges * plan->load_size) / total;
        in->shares[SW_FORWARD] = (in->frequency + in->edges * plan->load_size) / total;
        in->to = block;
        in->goes_back = true;
        if (out->frequency > untangler->ways[SW_FORWARD][untangler->busiest].frequency)
            untangler->busiest = block;
    }
}

static uint32_t hub_for(const Untangler *untangler, uint32_t segment) {
    SwPlan *plan = untangler->plan;
    SwVar value = plan->segments.at[segment].value;
    uint8_t cls = plan->segments.at[segment].cls;
    if (untangler->hub_of[value] == SW_NONE) {
        untangler->hub_of[value] = plan->segments.count;
        SW_PUSH(plan->arena, plan->segments,
                (SwSegment){.value = value,
                            .block = untangler->busiest,
                            .previous = SW_NONE,
                            .head = untangler->hub_of[value],
                            .start = SW_FROM_ENTRY,
                            .end = SW_TO_EXIT,
                            .cls = cls,
                            .resident = true});
    }
    return untangler->hub_of[value];
}

/* Links the segment to its hub, or from it, unless that is done. */
static void link_once(const Untangler *untangler, uint32_t segment, int dir, SwLinks *links) {
    SwPlan *plan = untangler->plan;
    if (untangler->linked[segment] >> dir & 1)
        return;
    untangler->linked[segment] |= (uint8_t)(1 << dir);
    uint32_t hub = hub_for(untangler, segment);
    uint32_t way = (uint32_t)(untangler->ways[dir] - plan->ways) + plan->segments.at[segment].block;
    SW_PUSH(plan->arena, *links,
            dir == SW_FORWARD ? (SwSegmentLink){segment, hub, way}
                              : (SwSegmentLink){hub, segment, way});
}

static bool can_use_hub(const SwPlan *plan, const SwSegmentLink *link) {
    return plan->ways[link->edge].is_tangled && !sw_link_is_copy(plan, link) &&
           !plan->segments.at[link->from].barred && !plan->segments.at[link->to].barred;
}

SwLinks sw_untangle(SwPlan *plan) {
    const SwFunction *fn = plan->fn;
    if (!is_worthwhile(plan))
        return plan->links;
    SwWay *ways = SW_NEW(plan->arena, SwWay, fn->edge_count + 2 * (size_t)fn->block_count);
    plan->ways = memcpy(ways, plan->ways, fn->edge_count * sizeof *ways);
    Untangler untangler = {.plan = plan,
                           .ways = {ways + fn->edge_count, ways + fn->edge_count + fn->block_count},
                           .hub_of = sw_new_ids(plan->arena, plan->value_count),
                           .linked = SW_NEW(plan->arena, uint8_t, plan->segments.count)};
    sum_ways(&untangler);
    SwLinks links = {0};
    SwLinks from_hubs = {0};
    for (const SwSegmentLink *link = plan->links.at; link < plan->links.at + plan->links.count;
         link++) {
        if (can_use_hub(plan, link)) {
            link_once(&untangler, link->from, SW_FORWARD, &links);
            link_once(&untangler, link->to, SW_BACKWARD, &from_hubs);
        } else {
            SW_PUSH(plan->arena, links, *link);
        }
    }
    for (uint32_t i = 0; i < from_hubs.count; i++)
        SW_PUSH(plan->arena, links, from_hubs.at[i]);
    return links;
}
