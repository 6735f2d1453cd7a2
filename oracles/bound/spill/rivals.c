/* The values of a web could all share one slot, unless two are in one block: those are rivals. */
#include "oracles/bound/spill/seams.h"
#include "oracles/bound/spill/slot_paths.h"

bool *sw_find_webs_with_rivals(SwArena *arena, const SwValues *values) {
    SW_SCRATCH(scratch, arena);
    uint32_t count = values->list.count;
    const uint32_t *web = sw_find_value_webs(scratch, values);
    uint32_t *seen_in = sw_new_ids(scratch, count);
    bool *has_rivals = SW_NEW(arena, bool, count);
    for (uint32_t value = 0; value < count; value++) {
        has_rivals[web[value]] |= seen_in[web[value]] == values->list.at[value].block;
        seen_in[web[value]] = values->list.at[value].block;
    }
    for (uint32_t value = 0; value < count; value++)
        has_rivals[value] = has_rivals[web[value]];
    return has_rivals;
}

typedef struct {
    const SwValues *values;
    SwValueSegments segments;
    const uint32_t *web;
    uint32_t *needed_until; /* by web: the end of its live-in values, in the block at hand */
    SwSeamKind *wanted;
} RivalFinder;

/* The position past the value's last reference; 0 if it has none. */
static uint32_t past_last_ref(const RivalFinder *finder, uint32_t value) {
    SwList refs = sw_list(&finder->segments.refs, value);
    return refs.count ? refs.at[refs.count - 1] + 1 : 0;
}

static void part_in_block(const RivalFinder *finder, uint32_t block) {
    const SwValues *values = finder->values;
    uint32_t end = sw_block_end(&values->fn->blocks[block]);
    for (uint32_t id = values->first[block]; id < values->first[block + 1]; id++) {
        uint32_t *until = &finder->needed_until[finder->web[id]];
        uint32_t past = past_last_ref(finder, id);
        if (values->list.at[id].live_in)
            *until = SW_MAX(*until, values->list.at[id].live_out ? end : past);
        else if (values->list.at[id].live_out && past && past < *until)
            finder->wanted[past] = SW_OPEN_SEAM;
    }
    for (uint32_t id = values->first[block]; id < values->first[block + 1]; id++)
        finder->needed_until[finder->web[id]] = 0;
}

SwSeamKind *sw_find_rival_seams(SwArena *arena, const SwValues *values) {
    SW_SCRATCH(scratch, arena);
    RivalFinder finder = {values, sw_find_segments(scratch, values),
                          sw_find_value_webs(scratch, values),
                          SW_NEW(scratch, uint32_t, values->list.count),
                          SW_NEW(arena, SwSeamKind, values->fn->inst_count)};
    for (uint32_t i = 0; i < values->reached.count; i++)
        part_in_block(&finder, values->reached.at[i]);
    return finder.wanted;
}
