/* Two values may share a location unless some path defines both and makes them differ. That always
 * holds of two that are always defined. A value that is undefined on some path is marked
 * `maybe_undef` unless such a path is found against each other value that is live-in with it. */
#include "oracles/bound/values/values.h"

#define MAX_PAIRS (1U << 26) /* caps the bytes of `differs`; later values are just marked */

/* The lattice of constant propagation: a constant's definition, or one of these. */
#define TOP SW_NONE
#define BOTTOM (SW_NONE - 1)

typedef struct {
    SwValues *values;
    bool *has_undef_path; /* by value: undefined on some path */
    uint32_t *constant;   /* by value */
    bool **differs;       /* by value with an undefined path, and by value of its block; or NULL */
} UndefAnalysis;

static bool propagate_link(const UndefAnalysis *analysis, SwLink link) {
    bool has_undef_path = link.from == SW_NONE || analysis->has_undef_path[link.from];
    uint32_t incoming = link.from == SW_NONE ? TOP : analysis->constant[link.from];
    uint32_t old = analysis->constant[link.to];
    bool changed = has_undef_path && !analysis->has_undef_path[link.to];
    analysis->has_undef_path[link.to] |= has_undef_path;
    if (incoming != TOP && incoming != old)
        analysis->constant[link.to] = old == TOP ? incoming : BOTTOM;
    return changed || analysis->constant[link.to] != old;
}

static void propagate(SwArena *arena, const UndefAnalysis *analysis) {
    const SwValues *values = analysis->values;
    for (uint32_t id = 0; id < values->list.count; id++) {
        SwValue value = values->list.at[id];
        analysis->constant[id] =
            value.remat_def != SW_NONE || value.live_in ? value.remat_def : BOTTOM;
    }
    SwIds pending = {0};
    for (uint32_t link = 0; link < values->links.count; link++)
        SW_PUSH(arena, pending, link);
    while (pending.count) {
        SwLink link = values->links.at[pending.at[--pending.count]];
        SwList next = sw_list(&values->links_out, link.to);
        if (!propagate_link(analysis, link))
            continue;
        for (uint32_t i = 0; i < next.count; i++)
            SW_PUSH(arena, pending, next.at[i]);
    }
}

static bool is_known_to_differ(const UndefAnalysis *analysis, uint32_t partial, uint32_t other) {
    const SwValue *value = &analysis->values->list.at[other];
    if (value->remat_def != SW_NONE)
        return analysis->constant[partial] != value->remat_def;
    const bool *differs = analysis->differs[partial];
    return !value->live_in || (differs && differs[other - analysis->values->first[value->block]]);
}

/* For two values of one block. */
static bool differ(const UndefAnalysis *analysis, uint32_t a, uint32_t b) {
    if (a == b || a == SW_NONE || b == SW_NONE)
        return false;
    if (analysis->has_undef_path[a])
        return is_known_to_differ(analysis, a, b);
    return !analysis->has_undef_path[b] || is_known_to_differ(analysis, b, a);
}

/* Returns whether the edge shows anything new. */
static bool compare_across(const UndefAnalysis *analysis, uint32_t edge) {
    const SwValues *values = analysis->values;
    const SwLink *links = values->links.at;
    uint32_t first = values->first[values->fn->edges[edge].to];
    bool changed = false;
    for (uint32_t i = values->first_link[edge]; i < values->first_link[edge + 1]; i++) {
        bool *differs = analysis->differs[links[i].to];
        for (uint32_t j = values->first_link[edge]; differs && j < values->first_link[edge + 1];
             j++) {
            if (!differs[links[j].to - first] && differ(analysis, links[i].from, links[j].from))
                changed = differs[links[j].to - first] = true;
        }
    }
    return changed;
}

static uint32_t live_in_count(const SwValues *values, uint32_t block) {
    SwList edges = sw_list(&values->in_edges, block);
    return edges.count ? values->first_link[edges.at[0] + 1] - values->first_link[edges.at[0]] : 0;
}

static void compare_all(SwArena *arena, const UndefAnalysis *analysis) {
    const SwValues *values = analysis->values;
    uint64_t pairs = 0;
    for (uint32_t id = 0; id < values->list.count && pairs < MAX_PAIRS; id++) {
        if (!analysis->has_undef_path[id])
            continue;
        uint32_t count = live_in_count(values, values->list.at[id].block);
        analysis->differs[id] = SW_NEW(arena, bool, count);
        pairs += count;
    }
    for (bool again = pairs > 0; again;) {
        again = false;
        for (uint32_t i = 0; i < values->reached.count; i++) {
            SwList edges = sw_list(&values->in_edges, values->reached.at[i]);
            for (uint32_t j = 0; j < edges.count; j++)
                again |= compare_across(analysis, edges.at[j]);
        }
    }
}

static bool is_maybe_undef(const UndefAnalysis *analysis, uint32_t id) {
    uint32_t block = analysis->values->list.at[id].block;
    uint32_t first = analysis->values->first[block];
    for (uint32_t other = first; other < first + live_in_count(analysis->values, block); other++)
        if (other != id && !differ(analysis, id, other))
            return true;
    return analysis->constant[id] != BOTTOM;
}

void sw_mark_maybe_undef(SwArena *arena, SwValues *values) {
    UndefAnalysis analysis = {values, SW_NEW(arena, bool, values->list.count),
                              SW_NEW(arena, uint32_t, values->list.count),
                              SW_NEW(arena, bool *, values->list.count)};
    propagate(arena, &analysis);
    compare_all(arena, &analysis);
    for (uint32_t id = 0; id < values->list.count; id++)
        values->list.at[id].maybe_undef =
            analysis.has_undef_path[id] && is_maybe_undef(&analysis, id);
}
