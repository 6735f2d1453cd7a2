#include "core/alloc/slots.h"

#include "core/support/heap.h"
#include "core/support/union_find.h"

#include <string.h>

/* Instruction i reads at position 2i and writes at 2i + 1. The end is not included. */
typedef struct {
    uint32_t start, end;
} Span;

/* Disjoint, and the latest first. */
typedef SW_VEC(Span) Range;

typedef struct {
    SwArena *arena;
    const SwFunction *fn;
    const bool *wanted;
    Range *ranges;   /* by variable; after sharing, by the root of each group */
    uint32_t *group; /* a union-find forest */
    SwSet live;
    uint32_t *live_until;
    SwPairs copies;
    SwHeap busiest; /* of copies */
} Slotter;

static void add_span(Slotter *slotter, SwVar var, uint32_t start, uint32_t end) {
    Range *range = &slotter->ranges[var];
    if (!slotter->wanted[var])
        return;
    if (range->count && range->at[range->count - 1].start == end)
        range->at[range->count - 1].start = start;
    else
        SW_PUSH(slotter->arena, *range, (Span){start, end});
}

static void note_copy(Slotter *slotter, SwVar to, SwVar from, uint64_t frequency) {
    if (!slotter->wanted[to] || !slotter->wanted[from])
        return;
    sw_heap_push(slotter->arena, &slotter->busiest, -(double)frequency, slotter->copies.count);
    SW_PUSH(slotter->arena, slotter->copies, (SwPair){to, from});
}

static void scan_inst(Slotter *slotter, uint32_t at) {
    const SwInst *inst = &slotter->fn->insts[at];
    for (uint32_t i = 0; i < inst->def_count; i++) {
        SwVar var = sw_defs(slotter->fn, inst)[i].var;
        bool live = sw_set_has(&slotter->live, var);
        add_span(slotter, var, 2 * at + 1, live ? slotter->live_until[var] : 2 * at + 2);
        sw_set_remove(&slotter->live, var);
    }
    for (uint32_t i = 0; i < inst->use_count; i++) {
        SwVar var = sw_uses(slotter->fn, inst)[i].var;
        if (var != SW_NONE && !sw_set_has(&slotter->live, var)) {
            sw_set_add(&slotter->live, var);
            slotter->live_until[var] = 2 * at + 1;
        }
    }
}

/* `live` holds what is live out of the block. */
static void scan_block(Slotter *slotter, const SwBlock *block, uint64_t frequency) {
    const SwFunction *fn = slotter->fn;
    const SwSet *live = &slotter->live;
    for (uint32_t i = 0; i < live->count; i++)
        slotter->live_until[live->members[i]] = 2 * sw_block_end(block);
    for (uint32_t at = sw_block_end(block); at-- > block->first_inst;) {
        const SwInst *inst = &fn->insts[at];
        scan_inst(slotter, at);
        if (sw_inst_is_copy(fn, inst))
            note_copy(slotter, sw_defs(fn, inst)->var, sw_uses(fn, inst)->var, frequency);
    }
    for (uint32_t i = 0; i < live->count; i++)
        add_span(slotter, live->members[i], 2 * block->first_inst,
                 slotter->live_until[live->members[i]]);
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

static void share_if_disjoint(Slotter *slotter, SwPair copy) {
    uint32_t a = sw_find(slotter->group, copy.key);
    uint32_t b = sw_find(slotter->group, copy.item);
    uint32_t root = slotter->ranges[a].count > slotter->ranges[b].count ? a : b;
    uint32_t other = a + b - root;
    Range *large = &slotter->ranges[root];
    Range *small = &slotter->ranges[other];
    if (a == b || overlap(small, large))
        return;
    for (uint32_t i = 0; i < small->count; i++) {
        uint32_t at = first_before(large, small->at[i].end);
        SW_PUSH(slotter->arena, *large, small->at[i]);
        memmove(large->at + at + 1, large->at + at, (large->count - 1 - at) * sizeof(Span));
        large->at[at] = small->at[i];
    }
    small->count = 0;
    slotter->group[other] = root;
}

/* A linear scan over each group's extent, from its first position to its last. */
static SwSlots number_slots(Slotter *slotter) {
    uint32_t var_count = slotter->fn->var_count;
    SwSlots slots = {SW_NEW(slotter->arena, SwLoc, var_count), 0};
    SwHeap waiting = {0};
    SwHeap taken = {0};
    for (SwVar var = 0; var < var_count; var++) {
        const Range *range = &slotter->ranges[var];
        if (range->count)
            sw_heap_push(slotter->arena, &waiting, range->at[range->count - 1].start, var);
    }
    while (waiting.count) {
        SwHeapItem next = sw_heap_pop(&waiting);
        bool reuse = taken.count && taken.at[0].key <= next.key;
        slots.of_var[next.id] = reuse ? sw_heap_pop(&taken).id : sw_slot(slots.count++);
        sw_heap_push(slotter->arena, &taken, slotter->ranges[next.id].at[0].end,
                     slots.of_var[next.id]);
    }
    for (SwVar var = 0; var < var_count; var++)
        slots.of_var[var] = slots.of_var[sw_find(slotter->group, var)];
    return slots;
}

SwSlots sw_assign_slots(SwArena *arena, const SwProblem *problem, const SwLiveness *liveness,
                        const bool *wanted) {
    const SwFunction *fn = problem->function;
    Slotter slotter = {.arena = arena,
                       .fn = fn,
                       .wanted = wanted,
                       .ranges = SW_NEW(arena, Range, fn->var_count),
                       .group = sw_new_forest(arena, fn->var_count),
                       .live = sw_set_new(arena, fn->var_count),
                       .live_until = SW_NEW(arena, uint32_t, fn->var_count)};
    for (uint32_t block = fn->block_count; block-- > 0;) {
        sw_live_out(fn, liveness, &fn->blocks[block], &slotter.live);
        scan_block(&slotter, &fn->blocks[block], problem->frequencies.blocks[block]);
    }
    for (uint32_t e = 0; e < fn->edge_count; e++) {
        const SwEdge *edge = &fn->edges[e];
        for (uint32_t i = 0; i < edge->arg_count; i++)
            note_copy(&slotter, sw_params(fn, &fn->blocks[edge->to])[i], sw_args(fn, edge)[i],
                      problem->frequencies.edges[e]);
    }
    while (slotter.busiest.count)
        share_if_disjoint(&slotter, slotter.copies.at[sw_heap_pop(&slotter.busiest).id]);
    return number_slots(&slotter);
}
