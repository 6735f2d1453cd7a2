/* How many slots can be of use to a value. */
#include "core/support/set.h"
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

static void multiply_sources(const SwValues *values, uint32_t *most, SwSet *sources,
                             uint32_t ways) {
    for (uint32_t done = 0; done < sources->count; done++) {
        uint32_t value = sources->members[done];
        if (!most[value] || most[value] == SW_ALL_SLOTS)
            continue;
        uint64_t product = (uint64_t)most[value] * ways;
        most[value] = product > SW_MOST_COUNTED_SLOTS ? SW_ALL_SLOTS : (uint32_t)product;
        SwList links = sw_list(&values->links_in, value);
        for (uint32_t i = 0; i < links.count; i++)
            if (values->links.at[links.at[i]].from != SW_NONE)
                sw_set_add(sources, values->links.at[links.at[i]].from);
    }
}

/* Where an edge turns one value into several, each needs slots of its own. A cycle of such edges
 * must make good what it uses up, so each edge multiplies the need once at most. */
uint32_t *sw_find_most_slots(SwArena *arena, const SwValues *values, bool with_maybe_undef,
                             bool *uses_slot) {
    sw_mark_sources(arena, values, with_maybe_undef, uses_slot);
    uint32_t *most = SW_NEW(arena, uint32_t, values->list.count);
    for (uint32_t value = 0; value < values->list.count; value++)
        most[value] = uses_slot[value];
    SwSet sources = sw_set_new(arena, values->list.count);
    for (uint32_t link = 0; link < values->links.count;) {
        uint32_t from = values->links.at[link].from;
        uint32_t ways = 0;
        for (uint32_t end = sw_fan_out_end(values, link); link < end; link++)
            ways += most[values->links.at[link].to] > 0;
        if (from == SW_NONE || ways < 2)
            continue;
        sources.count = 0;
        sw_set_add(&sources, from);
        multiply_sources(values, most, &sources, ways);
    }
    return most;
}
