/* Two values may share a location unless some path defines both and makes them differ. That always
 * holds of two that are always defined. For a value that is sometimes undefined, such a path must
 * be found against each of its neighbours, or else it is elusive. */
#include "oracles/bound/values.h"

#define MAX_PAIRS (1U << 26) /* beyond this, a doubtful value is simply taken to be elusive */

/* What a value is wherever it is defined: a constant's recipe, or one of these. */
#define NOTHING_YET SW_NONE
#define VARIOUS (SW_NONE - 1)

typedef struct {
    SwValues *values;
    bool *is_doubtful;  /* by value: undefined on some path */
    uint32_t *constant; /* by value */
    bool **differs;     /* by doubtful value, and place among its block's values; or NULL */
} Survey;

static bool spread_link(const Survey *survey, SwLink link) {
    bool is_doubtful = link.from == SW_NONE || survey->is_doubtful[link.from];
    uint32_t brought = link.from == SW_NONE ? NOTHING_YET : survey->constant[link.from];
    uint32_t old = survey->constant[link.to];
    bool is_news = is_doubtful && !survey->is_doubtful[link.to];
    survey->is_doubtful[link.to] |= is_doubtful;
    if (brought != NOTHING_YET && brought != old)
        survey->constant[link.to] = old == NOTHING_YET ? brought : VARIOUS;
    return is_news || survey->constant[link.to] != old;
}

static void spread(SwArena *arena, const Survey *survey) {
    const SwValues *values = survey->values;
    for (uint32_t id = 0; id < values->list.count; id++) {
        SwValue value = values->list.at[id];
        survey->constant[id] = value.recipe != SW_NONE || value.live_in ? value.recipe : VARIOUS;
    }
    SwIds pending = {0};
    for (uint32_t link = 0; link < values->links.count; link++)
        SW_PUSH(arena, pending, link);
    while (pending.count) {
        SwLink link = values->links.at[pending.at[--pending.count]];
        SwList next = sw_list(&values->links_out, link.to);
        if (!spread_link(survey, link))
            continue;
        for (uint32_t i = 0; i < next.count; i++)
            SW_PUSH(arena, pending, next.at[i]);
    }
}

static bool is_known_to_differ(const Survey *survey, uint32_t doubtful, uint32_t other) {
    const SwValue *value = &survey->values->list.at[other];
    if (value->recipe != SW_NONE)
        return survey->constant[doubtful] != value->recipe;
    const bool *differs = survey->differs[doubtful];
    return !value->live_in || (differs && differs[other - survey->values->first[value->block]]);
}

/* For two values of one block. */
static bool differ(const Survey *survey, uint32_t a, uint32_t b) {
    if (a == b || a == SW_NONE || b == SW_NONE)
        return false;
    if (survey->is_doubtful[a])
        return is_known_to_differ(survey, a, b);
    return !survey->is_doubtful[b] || is_known_to_differ(survey, b, a);
}

/* Returns whether the edge shows anything new. */
static bool compare_across(const Survey *survey, uint32_t edge) {
    const SwValues *values = survey->values;
    const SwLink *links = values->links.at;
    uint32_t first = values->first[values->fn->edges[edge].to];
    bool is_news = false;
    for (uint32_t i = values->first_link[edge]; i < values->first_link[edge + 1]; i++) {
        bool *differs = survey->differs[links[i].to];
        for (uint32_t j = values->first_link[edge]; differs && j < values->first_link[edge + 1];
             j++) {
            if (!differs[links[j].to - first] && differ(survey, links[i].from, links[j].from))
                is_news = differs[links[j].to - first] = true;
        }
    }
    return is_news;
}

static uint32_t live_in_count(const SwValues *values, uint32_t block) {
    SwList edges = sw_list(&values->in_edges, block);
    return edges.count ? values->first_link[edges.at[0] + 1] - values->first_link[edges.at[0]] : 0;
}

static void compare_all(SwArena *arena, const Survey *survey) {
    const SwValues *values = survey->values;
    uint64_t pairs = 0;
    for (uint32_t id = 0; id < values->list.count && pairs < MAX_PAIRS; id++) {
        if (!survey->is_doubtful[id])
            continue;
        uint32_t count = live_in_count(values, values->list.at[id].block);
        survey->differs[id] = SW_NEW(arena, bool, count);
        pairs += count;
    }
    for (bool again = pairs > 0; again;) {
        again = false;
        for (uint32_t i = 0; i < values->reached.count; i++) {
            SwList edges = sw_list(&values->in_edges, values->reached.at[i]);
            for (uint32_t j = 0; j < edges.count; j++)
                again |= compare_across(survey, edges.at[j]);
        }
    }
}

static bool is_elusive(const Survey *survey, uint32_t id) {
    uint32_t block = survey->values->list.at[id].block;
    uint32_t first = survey->values->first[block];
    for (uint32_t other = first; other < first + live_in_count(survey->values, block); other++)
        if (other != id && !differ(survey, id, other))
            return true;
    return survey->constant[id] != VARIOUS;
}

void sw_mark_elusive(SwArena *arena, SwValues *values) {
    Survey survey = {values, SW_NEW(arena, bool, values->list.count),
                     SW_NEW(arena, uint32_t, values->list.count),
                     SW_NEW(arena, bool *, values->list.count)};
    spread(arena, &survey);
    compare_all(arena, &survey);
    for (uint32_t id = 0; id < values->list.count; id++)
        values->list.at[id].elusive = survey.is_doubtful[id] && is_elusive(&survey, id);
}
