/* The spiller does not see registers. So at a call it may spill a value that has a callee-saved
 * register on both sides, and keep another that must then be moved into that register and out
 * again. If both only pass through the block they can trade places, which leaves the pressure and
 * the other hints as they are. */
#include "core/alloc/split/hints.h"
#include "core/ir/loaded.h"

/* Where a segment keeps its value. */
typedef struct {
    bool resident, stored;
    SwReg reg;
} Home;

/* About one block. */
typedef struct {
    const SwPlan *plan;
    SwReg *hints;
    uint32_t first; /* of its entry segments */
    SwLists links;  /* by entry segment, if it passes through */
} Trader;

static Home home_of(const Trader *trader, uint32_t id) {
    const SwSegment *segment = &trader->plan->segments.at[id];
    return (Home){segment->resident, segment->stored, trader->hints[id]};
}

/* ---- Costs ---- */

static double link_cost(const SwPlan *plan, const SwSegmentLink *link, Home from, Home to) {
    const SwWeights *weights = &plan->problem->weights;
    uint32_t remat_def = plan->remat_def[plan->segments.at[link->from].value];
    double runs = plan->ways[link->edge].frequency;
    bool stores = to.stored && (!from.stored || sw_link_is_copy(plan, link));
    double cost = stores ? runs * weights->store + plan->size : 0;
    if (from.resident)
        return cost + (to.resident && from.reg != to.reg ? runs * weights->move + plan->size : 0);
    double load = remat_def == SW_NONE ? weights->load : sw_remat_weight(plan->problem, remat_def);
    return cost + (to.resident || stores ? runs * load + plan->size : 0);
}

/* Of the code on the segment's links, if it had that home. */
static double cost_at(const Trader *trader, uint32_t id, Home home) {
    SwList links = sw_list(&trader->links, id - trader->first);
    double cost = 0;
    for (uint32_t i = 0; i < links.count; i++) {
        const SwSegmentLink *link = &trader->plan->links.at[links.at[i]];
        cost += link_cost(trader->plan, link, link->from == id ? home : home_of(trader, link->from),
                          link->to == id ? home : home_of(trader, link->to));
    }
    return cost;
}

static double saving_at(const Trader *trader, uint32_t id, Home home) {
    return cost_at(trader, id, home_of(trader, id)) - cost_at(trader, id, home);
}

/* ---- One block ---- */

static void move_home(const Trader *trader, uint32_t id, Home home) {
    trader->plan->segments.at[id].resident = home.resident;
    trader->plan->segments.at[id].stored = home.stored;
    trader->hints[id] = home.reg;
}

/* To be worth making, a trade must save more than rounding could. */
static void trade_if_cheaper(const Trader *trader, uint32_t holder, uint32_t spilled) {
    const SwSegment *segments = trader->plan->segments.at;
    Home memory = {false, trader->plan->remat_def[segments[holder].value] == SW_NONE, SW_NO_REG};
    Home reg = {true, segments[spilled].stored, trader->hints[holder]};
    Home reg_alone = {true, false, reg.reg};
    if (cost_at(trader, spilled, reg_alone) < cost_at(trader, spilled, reg))
        reg = reg_alone;
    if (saving_at(trader, holder, memory) + saving_at(trader, spilled, reg) <
        trader->plan->size / 2)
        return;
    move_home(trader, holder, memory);
    move_home(trader, spilled, reg);
}

static bool passes_through(const SwSegment *segment) {
    return segment->start == SW_FROM_ENTRY && segment->end == SW_TO_EXIT && !segment->barred;
}

static SwLists find_links(SwArena *arena, const SwPlan *plan, uint32_t block) {
    const SwBlockPlan *layout = &plan->blocks[block];
    const SwBlock *source = &plan->fn->blocks[block];
    SwList in_edges = sw_list(&plan->cfg.preds.in_edges, block);
    SwPairs ends = {0};
    for (uint32_t i = 0; i < in_edges.count + source->edge_count; i++) {
        bool enters = i < in_edges.count;
        SwSpan links =
            plan->links_of[enters ? in_edges.at[i] : source->first_edge + i - in_edges.count];
        for (uint32_t at = links.start; at < links.end; at++) {
            uint32_t id = enters ? plan->links.at[at].to : plan->links.at[at].from;
            if (passes_through(&plan->segments.at[id]))
                SW_PUSH(arena, ends, (SwPair){id - layout->segments.start, at});
        }
    }
    return sw_group(arena, &ends, layout->entry_segments);
}

/* A spilled value bids for each register that it has beyond one of its links. */
static void bid(const Trader *trader, uint32_t id, const uint32_t *holders) {
    SwList links = sw_list(&trader->links, id - trader->first);
    for (uint32_t i = 0; i < links.count && !home_of(trader, id).resident; i++) {
        const SwSegmentLink *link = &trader->plan->links.at[links.at[i]];
        Home beyond = home_of(trader, link->from == id ? link->to : link->from);
        uint32_t holder =
            beyond.resident && beyond.reg != SW_NO_REG ? holders[beyond.reg] : SW_NONE;
        if (holder != SW_NONE && home_of(trader, holder).resident)
            trade_if_cheaper(trader, holder, id);
    }
}

static void trade_in_block(const SwPlan *plan, SwReg *hints, uint32_t block) {
    SW_SCRATCH(arena, plan->arena);
    Trader trader = {plan, hints, plan->blocks[block].segments.start,
                     find_links(arena, plan, block)};
    uint32_t end = trader.first + plan->blocks[block].entry_segments;
    uint32_t *holders = sw_new_ids(arena, SW_NO_REG + 1);
    for (uint32_t id = trader.first; id < end; id++)
        if (passes_through(&plan->segments.at[id]) && plan->segments.at[id].resident)
            holders[hints[id]] = id;
    for (uint32_t id = trader.first; id < end; id++)
        bid(&trader, id, holders);
}

/* By block: whether a value changes its register only to pass through. */
static const bool *find_movers(const SwHinter *hinter) {
    bool *has_mover = SW_NEW(hinter->plan->arena, bool, hinter->plan->fn->block_count);
    for (uint32_t i = 0; i < hinter->joints.count; i++) {
        const SwInterval *from = &hinter->intervals.at[hinter->joints.at[i].from];
        const SwInterval *to = &hinter->intervals.at[hinter->joints.at[i].to];
        has_mover[to->block] |= (from->hint != to->hint) & (to->ends == SW_PASSES_THROUGH);
    }
    return has_mover;
}

void sw_trade_places(const SwHinter *hinter, SwReg *hints) {
    const SwPlan *plan = hinter->plan;
    bool has_split_pieces = hinter->place;
    if (!has_split_pieces || !plan->has_spilled)
        return;
    const bool *has_mover = find_movers(hinter);
    for (uint32_t block = 0; block < plan->fn->block_count; block++)
        if (has_mover[block])
            trade_in_block(plan, hints, block);
}
