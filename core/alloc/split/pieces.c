/* Finds the pieces of each live range, and splits those that get no register. */
#include "core/alloc/split/hints.h"

#include "core/support/heap.h"
#include "core/support/union_find.h"

static bool continues(const SwPlan *plan, const SwSegment *segment) {
    return segment->previous != SW_NONE && plan->segments.at[segment->previous].resident;
}

/* A constant that was parted from a variable still wants its register. */
static SwVar whole_of(const SwPlan *plan, SwVar value) {
    const SwFunction *fn = plan->fn;
    if (value < fn->var_count)
        return value;
    return plan->webs.of_var[sw_defs(fn, &fn->insts[plan->remat_def[value]])->var];
}

static bool keeps_register(const SwPlan *plan, const SwSegmentLink *link) {
    const SwSegment *from = &plan->segments.at[link->from];
    const SwSegment *to = &plan->segments.at[link->to];
    return from->resident && to->resident &&
           (from->value == to->value || whole_of(plan, from->value) == to->value);
}

/* A union-find forest, in which each segment's parent comes before it. */
static uint32_t *join_components(SwHinter *hinter) {
    const SwPlan *plan = hinter->plan;
    uint32_t *parent = SW_NEW_RAW(plan->arena, uint32_t, plan->segments.count);
    for (uint32_t id = 0; id < plan->segments.count; id++) {
        const SwSegment *segment = &plan->segments.at[id];
        parent[id] = continues(plan, segment) ? parent[segment->previous] : id;
    }
    for (uint32_t id = 0; id < plan->links.count; id++) {
        const SwSegmentLink *link = &plan->links.at[id];
        if (!(plan->segments.at[link->from].resident & plan->segments.at[link->to].resident))
            continue;
        if (sw_link_is_copy(plan, link))
            SW_PUSH(plan->arena, hinter->copies, id);
        if (!keeps_register(plan, link))
            continue;
        uint32_t a = sw_find(parent, link->from);
        uint32_t b = sw_find(parent, link->to);
        parent[SW_MAX(a, b)] = SW_MIN(a, b);
    }
    return parent;
}

/* The forest turns into the pieces' numbers as it is read. */
void sw_find_pieces(SwHinter *hinter) {
    const SwPlan *plan = hinter->plan;
    SW_SCRATCH(scratch, plan->arena);
    uint32_t *piece_of = hinter->piece_of = join_components(hinter);
    SwPairs members = {SW_NEW_RAW(scratch, SwPair, plan->segments.count), 0, 0};
    uint32_t count = 0;
    for (uint32_t id = 0; id < plan->segments.count; id++) {
        const SwSegment *segment = &plan->segments.at[id];
        if (piece_of[id] != id)
            piece_of[id] = piece_of[piece_of[id]];
        else
            piece_of[id] = segment->resident || segment->lead ? count++ : SW_NONE;
        if (piece_of[id] != SW_NONE)
            members.at[members.count++] = (SwPair){piece_of[id], id};
    }
    hinter->segments_of = sw_group(plan->arena, &members, count);
}

static void index_links(SwHinter *hinter) {
    const SwPlan *plan = hinter->plan;
    SW_SCRATCH(scratch, plan->arena);
    SwPairs pairs = {SW_NEW_RAW(scratch, SwPair, plan->links.count), 0, 0};
    for (uint32_t id = 0; id < plan->links.count; id++)
        if (keeps_register(plan, &plan->links.at[id]))
            pairs.at[pairs.count++] = (SwPair){hinter->piece_of[plan->links.at[id].from], id};
    hinter->links_of = sw_group(plan->arena, &pairs, hinter->segments_of.key_count);
    hinter->place = SW_NEW_RAW(plan->arena, uint32_t, plan->segments.count);
}

/* One piece, as a forest over the places in its list of segments. */
typedef struct {
    SwHinter *hinter;
    SwArena *arena;
    SwList segments, links;
    uint32_t *parent;
    SwRegSet *free; /* by root */
} Splitter;

/* An interval is a run of segments within a block. assign.c moves a value within one only if it
 * must, so those stay whole. */
static void join_intervals(const Splitter *splitter, SwRegSet regs) {
    const SwHinter *hinter = splitter->hinter;
    for (uint32_t i = 0; i < splitter->segments.count; i++) {
        const SwSegment *segment = &hinter->plan->segments.at[splitter->segments.at[i]];
        uint32_t root = continues(hinter->plan, segment)
                            ? splitter->parent[hinter->place[segment->previous]]
                            : i;
        hinter->place[splitter->segments.at[i]] = i;
        splitter->parent[i] = root;
        splitter->free[i] = regs;
        splitter->free[root] &= ~sw_regs_along(&hinter->taken, segment);
    }
}

static void join_if_free(const Splitter *splitter, const SwSegmentLink *link) {
    uint32_t a = sw_find(splitter->parent, splitter->hinter->place[link->from]);
    uint32_t b = sw_find(splitter->parent, splitter->hinter->place[link->to]);
    SwRegSet common = splitter->free[a] & splitter->free[b];
    if (!common)
        return;
    splitter->parent[SW_MAX(a, b)] = SW_MIN(a, b);
    splitter->free[SW_MIN(a, b)] = common;
}

/* As in Kruskal's algorithm. The edges of a tangle count as one, since no single one can be cut. */
static void join_along_links(const Splitter *splitter) {
    const SwPlan *plan = splitter->hinter->plan;
    SwHeap busiest = {0};
    for (uint32_t i = 0; i < splitter->links.count; i++) {
        const SwSegmentLink *link = &plan->links.at[splitter->links.at[i]];
        const SwWay *way = &plan->ways[link->edge];
        if (way->is_tangled)
            join_if_free(splitter, link);
        else
            sw_heap_push(splitter->arena, &busiest, -way->frequency, splitter->links.at[i]);
    }
    while (busiest.count)
        join_if_free(splitter, &plan->links.at[sw_heap_pop(&busiest).id]);
}

/* Turns the forest into the number of each segment's part, and returns the parts' segments. */
static SwLists number_parts(const Splitter *splitter) {
    SwList all = splitter->segments;
    uint32_t *part = splitter->parent;
    SwPairs members = {SW_NEW_RAW(splitter->arena, SwPair, all.count), all.count, 0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        part[i] = part[i] == i ? count++ : part[part[i]];
        members.at[i] = (SwPair){part[i], all.at[i]};
    }
    return sw_group(splitter->arena, &members, count);
}

static SwLists links_between(const Splitter *splitter, uint32_t part_count) {
    const SwHinter *hinter = splitter->hinter;
    SwPairs ends = {0};
    for (uint32_t i = 0; i < splitter->links.count; i++) {
        const SwSegmentLink *link = &hinter->plan->links.at[splitter->links.at[i]];
        uint32_t from = splitter->parent[hinter->place[link->from]];
        uint32_t to = splitter->parent[hinter->place[link->to]];
        if (from == to)
            continue;
        SW_PUSH(splitter->arena, ends, (SwPair){from, splitter->links.at[i]});
        SW_PUSH(splitter->arena, ends, (SwPair){to, splitter->links.at[i]});
    }
    return sw_group(splitter->arena, &ends, part_count);
}

SwParts sw_split_piece(SwArena *arena, SwHinter *hinter, uint32_t piece, SwRegSet regs) {
    if (!hinter->place)
        index_links(hinter);
    SwList segments = sw_list(&hinter->segments_of, piece);
    Splitter splitter = {hinter,
                         arena,
                         segments,
                         sw_list(&hinter->links_of, piece),
                         SW_NEW_RAW(arena, uint32_t, segments.count),
                         SW_NEW_RAW(arena, SwRegSet, segments.count)};
    join_intervals(&splitter, regs);
    join_along_links(&splitter);
    SwLists parts = number_parts(&splitter);
    return (SwParts){parts, links_between(&splitter, parts.key_count)};
}
