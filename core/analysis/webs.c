#include "core/analysis/webs.h"

#include "core/support/heap.h"
#include "core/support/union_find.h"

#include <string.h>

/* Disjoint, and the latest first. */
typedef SW_VEC(SwSpan) Range;

typedef struct {
    SwArena *arena;
    const SwFunction *fn;
    const bool *wanted;
    Range *ranges;   /* by variable; after joining, by the root of each group */
    uint32_t *group; /* a union-find forest */
    SwSet live;
    uint32_t *live_until;
    bool *live_param;
    SwPairs copies;
    SwHeap busiest; /* of copies */
} Weaver;

static void add_span(Weaver *weaver, SwVar var, uint32_t start, uint32_t end) {
    Range *range = &weaver->ranges[var];
    if (!weaver->wanted[var])
        return;
    if (range->count && range->at[range->count - 1].start == end)
        range->at[range->count - 1].start = start;
    else
        SW_PUSH(weaver->arena, *range, (SwSpan){start, end});
}

static void note_copy(Weaver *weaver, SwVar to, SwVar from, uint64_t frequency) {
    if (!weaver->wanted[to] || !weaver->wanted[from])
        return;
    sw_heap_push(weaver->arena, &weaver->busiest, -(double)frequency, weaver->copies.count);
    SW_PUSH(weaver->arena, weaver->copies, (SwPair){to, from});
}

static void scan_inst(Weaver *weaver, uint32_t at) {
    const SwInst *inst = &weaver->fn->insts[at];
    for (uint32_t i = 0; i < inst->def_count; i++) {
        SwVar var = sw_defs(weaver->fn, inst)[i].var;
        bool live = sw_set_has(&weaver->live, var);
        add_span(weaver, var, 2 * at + 1, live ? weaver->live_until[var] : 2 * at + 2);
        sw_set_remove(&weaver->live, var);
    }
    for (uint32_t i = 0; i < inst->use_count; i++) {
        SwVar var = sw_uses(weaver->fn, inst)[i].var;
        if (var != SW_NONE && !sw_set_has(&weaver->live, var)) {
            sw_set_add(&weaver->live, var);
            weaver->live_until[var] = 2 * at + 1;
        }
    }
}

/* `live` holds what is live out of the block. */
static void scan_block(Weaver *weaver, const SwBlock *block, uint64_t frequency) {
    const SwFunction *fn = weaver->fn;
    const SwSet *live = &weaver->live;
    for (uint32_t i = 0; i < live->count; i++)
        weaver->live_until[live->members[i]] = 2 * sw_block_end(block);
    for (uint32_t at = sw_block_end(block); at-- > block->first_inst;) {
        const SwInst *inst = &fn->insts[at];
        scan_inst(weaver, at);
        if (sw_inst_is_copy(fn, inst))
            note_copy(weaver, sw_defs(fn, inst)->var, sw_uses(fn, inst)->var, frequency);
    }
    for (uint32_t i = 0; i < live->count; i++)
        add_span(weaver, live->members[i], 2 * block->first_inst,
                 weaver->live_until[live->members[i]]);
    for (uint32_t i = block->first_param; i < block->first_param + block->param_count; i++)
        weaver->live_param[i] = sw_set_has(live, fn->edge_vars[i]);
}

/* The index of the first span that starts before `position`. */
static uint32_t first_before(const Range *range, uint32_t position) {
    uint32_t low = 0;
    uint32_t high = range->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (range->at[middle].start < position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool overlap(const Range *small, const Range *large) {
    for (uint32_t i = 0; i < small->count; i++) {
        uint32_t at = first_before(large, small->at[i].end);
        if (at < large->count && large->at[at].end > small->at[i].start)
            return true;
    }
    return false;
}

static void join_if_disjoint(Weaver *weaver, SwPair copy) {
    uint32_t a = sw_find(weaver->group, copy.key);
    uint32_t b = sw_find(weaver->group, copy.item);
    uint32_t root = weaver->ranges[a].count > weaver->ranges[b].count ? a : b;
    uint32_t other = a + b - root;
    Range *large = &weaver->ranges[root];
    Range *small = &weaver->ranges[other];
    if (a == b || overlap(small, large))
        return;
    for (uint32_t i = 0; i < small->count; i++) {
        uint32_t at = first_before(large, small->at[i].end);
        SW_PUSH(weaver->arena, *large, small->at[i]);
        memmove(large->at + at + 1, large->at + at, (large->count - 1 - at) * sizeof(SwSpan));
        large->at[at] = small->at[i];
    }
    small->count = 0;
    weaver->group[other] = root;
}

static void note_arguments(Weaver *weaver, const SwEdge *edge, uint64_t frequency) {
    const SwFunction *fn = weaver->fn;
    const SwBlock *to = &fn->blocks[edge->to];
    for (uint32_t i = 0; i < edge->arg_count; i++)
        if (weaver->live_param[to->first_param + i])
            note_copy(weaver, sw_params(fn, to)[i], sw_args(fn, edge)[i], frequency);
}

SwWebs sw_weave(SwArena *arena, const SwProblem *problem, const SwLiveness *liveness,
                const bool *wanted) {
    const SwFunction *fn = problem->function;
    Weaver weaver = {.arena = arena,
                     .fn = fn,
                     .wanted = wanted,
                     .ranges = SW_NEW(arena, Range, fn->var_count),
                     .group = sw_new_forest(arena, fn->var_count),
                     .live = sw_set_new(arena, fn->var_count),
                     .live_until = SW_NEW(arena, uint32_t, fn->var_count),
                     .live_param = SW_NEW(arena, bool, fn->edge_var_count)};
    for (uint32_t block = fn->block_count; block-- > 0;) {
        sw_live_out(fn, liveness, &fn->blocks[block], &weaver.live);
        scan_block(&weaver, &fn->blocks[block], problem->frequencies.blocks[block]);
    }
    for (uint32_t edge = 0; edge < fn->edge_count; edge++)
        note_arguments(&weaver, &fn->edges[edge], problem->frequencies.edges[edge]);
    while (weaver.busiest.count)
        join_if_disjoint(&weaver, weaver.copies.at[sw_heap_pop(&weaver.busiest).id]);
    SwSpan *extents = SW_NEW(arena, SwSpan, fn->var_count);
    for (SwVar var = 0; var < fn->var_count; var++) {
        const Range *range = &weaver.ranges[var];
        weaver.group[var] = sw_find(weaver.group, var);
        if (range->count)
            extents[var] = (SwSpan){range->at[range->count - 1].start, range->at[0].end};
    }
    return (SwWebs){weaver.group, extents, weaver.live_param};
}
