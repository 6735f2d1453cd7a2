/* How many slots can be of use to a value. */
#include "oracles/bound/values/values.h"

void sw_mark_sources(SwArena *arena, const SwValues *values, bool with_maybe_undef, bool *marked) {
    SwIds pending = {0};
    for (uint32_t value = 0; value < values->list.count; value++)
        if (marked[value])
            SW_PUSH(arena, pending, value);
    while (pending.count) {
        SwList links = sw_list(&values->links_in, pending.at[--pending.count]);
        for (uint32_t i = 0; i < links.count; i++) {
            uint32_t from = values->links.at[links.at[i]].from;
            if (sw_is_known(values, from, with_maybe_undef) && !marked[from]) {
                marked[from] = true;
                SW_PUSH(arena, pending, from);
            }
        }
    }
}

typedef struct {
    const SwValues *values;
    const bool *uses_slot;
    SwComponents cycles; /* of the links between those values */
    uint32_t *most;
    bool saturates;
} SlotNeeds;

static SwComponents find_cycles(SwArena *arena, const SwValues *values, const bool *uses_slot) {
    SwPairs arcs = {0};
    for (uint32_t i = 0; i < values->links.count; i++) {
        SwLink link = values->links.at[i];
        if (link.from != SW_NONE && uses_slot[link.from] && uses_slot[link.to])
            SW_PUSH(arena, arcs, (SwPair){link.from, link.to});
    }
    SwLists successors = sw_group(arena, &arcs, values->list.count);
    return sw_strong_components(arena, &successors);
}

/* What the edges out of some values of one component ask of them. */
typedef struct {
    uint64_t
        on_leaving; /* the most slots that an edge takes, if no path in the component goes on */
    uint64_t in_passing; /* those that the other edges hand to values outside it */
    uint64_t ways;       /* by how many times those edges multiply a path in it */
} Demand;

static Demand demand_of_fan(const SlotNeeds *needs, uint32_t link, uint32_t end) {
    const SwLink *links = needs->values->links.at;
    uint64_t inside = 0;
    uint64_t outside = 0;
    for (; link < end; link++) {
        uint32_t most = needs->most[links[link].to];
        if (needs->cycles.of[links[link].to] == needs->cycles.of[links[link].from])
            inside++;
        else
            outside += most == SW_ALL_SLOTS && needs->saturates ? 1 : most;
    }
    return inside ? (Demand){0, outside, inside} : (Demand){outside, 0, 1};
}

/* A path leaves a value by one edge. */
static Demand demand_of_value(const SlotNeeds *needs, uint32_t value) {
    SwList links = sw_list(&needs->values->links_out, value);
    Demand all = {.ways = 1};
    for (uint32_t i = 0; i < links.count;) {
        uint32_t end = sw_fan_out_end(needs->values, links.at[i]);
        Demand fan = demand_of_fan(needs, links.at[i], end);
        all = (Demand){SW_MAX(all.on_leaving, fan.on_leaving),
                       SW_MAX(all.in_passing, fan.in_passing), SW_MAX(all.ways, fan.ways)};
        i += end - links.at[i];
    }
    return all;
}

/* A cycle must make good the slots that it uses up, so no path needs to meet a value twice. */
static uint32_t most_in_component(const SlotNeeds *needs, SwList members) {
    Demand all = {.on_leaving = 1, .ways = 1};
    for (uint32_t i = 0; i < members.count; i++) {
        Demand own = demand_of_value(needs, members.at[i]);
        all = (Demand){SW_MAX(all.on_leaving, own.on_leaving), all.in_passing + own.in_passing,
                       all.ways * own.ways};
        if ((needs->saturates && all.ways > 1) ||
            (all.on_leaving + all.in_passing) * all.ways > SW_MOST_COUNTED_SLOTS)
            return SW_ALL_SLOTS;
    }
    return (uint32_t)((all.on_leaving + all.in_passing) * all.ways);
}

/* Where an edge turns one value into several, each needs slots of its own. */
uint32_t *sw_find_most_slots(SwArena *arena, const SwValues *values, SwSlotCounting counting,
                             bool *uses_slot) {
    SW_SCRATCH(scratch, arena);
    sw_mark_sources(scratch, values, counting.with_maybe_undef, uses_slot);
    SlotNeeds needs = {values, uses_slot, find_cycles(scratch, values, uses_slot),
                       SW_NEW(arena, uint32_t, values->list.count), counting.saturates};
    for (uint32_t number = 0; number < needs.cycles.members.key_count; number++) {
        SwList members = sw_list(&needs.cycles.members, number);
        uint32_t most = uses_slot[members.at[0]] ? most_in_component(&needs, members) : 0;
        for (uint32_t i = 0; i < members.count; i++)
            needs.most[members.at[i]] = most;
    }
    return needs.most;
}
