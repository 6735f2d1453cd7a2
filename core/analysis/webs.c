/* Two webs may share a location unless one is given a new value while the other is live. A copy
 * from either gives none: by induction, all of their variables that are live together are equal. */
#include "core/analysis/webs.h"

#include "core/ir/opcodes.h"
#include "core/support/heap.h"
#include "core/support/union_find.h"

#include <string.h>

/* Where a variable is live. `source` is the variable that it is copied from at the start; or
 * `var_count` plus its place in `edge_vars`, for a parameter; or one of these. */
typedef struct {
    uint32_t start, end, source;
} Stretch;

#define COMPUTED SW_NONE
#define LIVE_IN (SW_NONE - 1)

/* Disjoint, and in rising order. */
typedef SW_VEC(Stretch) Stretches;

typedef struct {
    SwVar var;
    Stretch stretch;
} Owned;

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwFunction *fn;
    const SwLists *live_in;
    const bool *eligible;
    bool is_sharing;
    Stretch *latest; /* by variable */
    SW_VEC(Owned) earlier;
    Stretches *ranges; /* by variable; after joining, by the root of each group */
    SwWebs webs;       /* `of_var` is a union-find forest until the end */
    SwPairs copies;
    SwIds batches;  /* the first copy of each block and edge that has any */
    SwHeap busiest; /* of batches */
} WebBuilder;

/* ---- Stretches ---- */

static inline void close_stretch(WebBuilder *builder, SwVar var) {
    Stretch stretch = builder->latest[var];
    if (stretch.start == stretch.end)
        return;
    if (stretch.source - builder->fn->var_count < builder->fn->edge_var_count)
        builder->webs.live_param[stretch.source - builder->fn->var_count] = true;
    if (builder->eligible[var]) {
        builder->ranges[var].capacity++;
        SW_PUSH(builder->arena, builder->earlier, (Owned){var, stretch});
    }
}

static inline void open_stretch(WebBuilder *builder, SwVar var, Stretch stretch) {
    close_stretch(builder, var);
    builder->latest[var] = stretch;
}

static void scan_inst(WebBuilder *builder, uint32_t at) {
    const SwInst *inst = &builder->fn->insts[at];
    const SwOperand *uses = sw_uses(builder->fn, inst);
    for (uint32_t i = 0; i < inst->use_count; i++)
        if (uses[i].var != SW_NONE)
            builder->latest[uses[i].var].end = 2 * at + 1;
    uint32_t source = sw_op_is(inst->op, SW_IS_COPY) ? uses->var : COMPUTED;
    for (uint32_t i = 0; i < inst->def_count; i++)
        open_stretch(builder, sw_defs(builder->fn, inst)[i].var,
                     (Stretch){2 * at + 1, 2 * at + 2, source});
}

static void scan_block(WebBuilder *builder, uint32_t number) {
    const SwFunction *fn = builder->fn;
    const SwBlock *block = &fn->blocks[number];
    uint32_t start = 2 * block->first_inst;
    uint32_t end = 2 * sw_block_end(block);
    SwList live = sw_list(builder->live_in, number);
    for (uint32_t i = 0; i < live.count; i++)
        if (builder->latest[live.at[i]].end != start || !start)
            open_stretch(builder, live.at[i], (Stretch){start, start, LIVE_IN});
    for (uint32_t i = block->first_param; i < block->first_param + block->param_count; i++)
        open_stretch(builder, fn->edge_vars[i], (Stretch){start, start, fn->var_count + i});
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++)
        scan_inst(builder, at);
    for (const SwEdge *edge = sw_edges(fn, block); edge < sw_edges(fn, block) + block->edge_count;
         edge++) {
        live = sw_list(builder->live_in, edge->to);
        for (uint32_t i = 0; i < live.count; i++)
            builder->latest[live.at[i]].end = end;
        for (uint32_t i = 0; i < edge->arg_count; i++)
            builder->latest[sw_args(fn, edge)[i]].end = end;
    }
}

static void find_ranges(WebBuilder *builder) {
    for (uint32_t block = 0; block < builder->fn->block_count; block++)
        scan_block(builder, block);
    for (SwVar var = 0; var < builder->fn->var_count; var++)
        close_stretch(builder, var);
    Stretch *room = SW_NEW_RAW(builder->arena, Stretch, builder->earlier.count);
    for (SwVar var = 0; var < builder->fn->var_count; var++) {
        builder->ranges[var].at = room;
        room += builder->ranges[var].capacity;
    }
    for (uint32_t i = 0; i < builder->earlier.count; i++) {
        Stretches *range = &builder->ranges[builder->earlier.at[i].var];
        Stretch next = builder->earlier.at[i].stretch;
        if (!builder->is_sharing && range->count && range->at[range->count - 1].end == next.start)
            range->at[range->count - 1].end = next.end;
        else
            range->at[range->count++] = next;
    }
}

/* ---- Copies ---- */

static void note_copy(WebBuilder *builder, SwVar to, SwVar from) {
    if (from != SW_NONE && builder->eligible[to] && builder->eligible[from])
        SW_PUSH(builder->arena, builder->copies, (SwPair){to, from});
}

static void end_batch(WebBuilder *builder, uint64_t frequency) {
    if (builder->copies.count == builder->batches.at[builder->batches.count - 1])
        return;
    sw_heap_push(builder->arena, &builder->busiest, -(double)frequency, builder->batches.count - 1);
    SW_PUSH(builder->arena, builder->batches, builder->copies.count);
}

static void find_copies(WebBuilder *builder) {
    const SwFunction *fn = builder->fn;
    SW_PUSH(builder->arena, builder->batches, 0);
    for (uint32_t block = fn->block_count; block-- > 0;) {
        const SwInst *first = fn->insts + fn->blocks[block].first_inst;
        for (const SwInst *inst = first + fn->blocks[block].inst_count; inst-- > first;)
            if (sw_op_is(inst->op, SW_IS_COPY))
                note_copy(builder, sw_defs(fn, inst)->var, sw_uses(fn, inst)->var);
        end_batch(builder, builder->problem->frequencies.blocks[block]);
    }
    for (uint32_t number = 0; number < fn->edge_count; number++) {
        const SwEdge *edge = &fn->edges[number];
        const SwBlock *to = &fn->blocks[edge->to];
        for (uint32_t i = 0; i < edge->arg_count; i++)
            if (builder->webs.live_param[to->first_param + i])
                note_copy(builder, sw_params(fn, to)[i], sw_args(fn, edge)[i]);
        end_batch(builder, builder->problem->frequencies.edges[number]);
    }
}

/* ---- Joining ---- */

/* The index of the first stretch that ends after `position`. */
static uint32_t first_after(const Stretches *range, uint32_t position) {
    uint32_t low = 0;
    for (uint32_t count = range->count; count;) {
        uint32_t half = count / 2;
        bool is_later = range->at[low + half].end <= position;
        low += is_later ? half + 1 : 0;
        count = is_later ? count - half - 1 : half;
    }
    return low;
}

/* Whether a stretch of web `a` or `b` may start within one of the other. */
static bool brings_nothing_new(const WebBuilder *builder, Stretch stretch, SwVar a, SwVar b) {
    if (!builder->is_sharing || stretch.source >= builder->fn->var_count)
        return builder->is_sharing && stretch.source == LIVE_IN;
    SwVar web = sw_find(builder->webs.of_var, stretch.source);
    return web == a || web == b;
}

static bool interfere(const WebBuilder *builder, SwVar small, SwVar large) {
    const Stretches *others = &builder->ranges[large];
    for (uint32_t i = 0; i < builder->ranges[small].count; i++) {
        Stretch own = builder->ranges[small].at[i];
        for (uint32_t at = first_after(others, own.start);
             at < others->count && others->at[at].start < own.end; at++) {
            Stretch other = others->at[at];
            if ((own.start >= other.start && !brings_nothing_new(builder, own, small, large)) ||
                (other.start >= own.start && !brings_nothing_new(builder, other, small, large)))
                return true;
        }
    }
    return false;
}

/* Those that it overlaps become one with it, and so does one that it continues. */
static void add_stretch(const WebBuilder *builder, Stretches *range, Stretch added,
                        bool continues) {
    uint32_t first = first_after(range, added.start - (continues && added.start));
    uint32_t end = first;
    for (; end < range->count && range->at[end].start < added.end; end++)
        if (range->at[end].start < added.start)
            added = (Stretch){range->at[end].start, added.end, range->at[end].source};
    if (end == first)
        SW_PUSH(builder->arena, *range, added);
    else
        added.end = SW_MAX(added.end, range->at[end - 1].end);
    uint32_t rest = range->count - end - (end == first);
    if (end != first + 1)
        memmove(range->at + first + 1, range->at + end, rest * sizeof added);
    range->at[first] = added;
    range->count = first + 1 + rest;
}

static void try_to_join(WebBuilder *builder, SwPair copy) {
    SwVar a = sw_find(builder->webs.of_var, copy.key);
    SwVar b = sw_find(builder->webs.of_var, copy.item);
    SwVar large = builder->ranges[a].count > builder->ranges[b].count ? a : b;
    SwVar small = a + b - large;
    if (a == b || interfere(builder, small, large))
        return;
    for (uint32_t i = 0; i < builder->ranges[small].count; i++) {
        Stretch stretch = builder->ranges[small].at[i];
        add_stretch(builder, &builder->ranges[large], stretch,
                    brings_nothing_new(builder, stretch, a, b));
    }
    builder->ranges[small].count = 0;
    builder->webs.of_var[small] = large;
}

SwWebs sw_coalesce_webs(SwArena *arena, const SwProblem *problem, const SwLiveness *liveness,
                        const bool *eligible, SwWebRule rule) {
    const SwFunction *fn = problem->function;
    SW_SCRATCH(scratch, arena);
    WebBuilder builder = {
        .arena = scratch,
        .problem = problem,
        .fn = fn,
        .live_in = &liveness->in,
        .eligible = eligible,
        .is_sharing = rule == SW_WEBS_SHARING,
        .latest = SW_NEW(scratch, Stretch, fn->var_count),
        .earlier = {SW_NEW_RAW(scratch, Owned, 2 * (size_t)fn->var_count), 0, 2 * fn->var_count},
        .ranges = SW_NEW(scratch, Stretches, fn->var_count),
        .webs = {sw_new_forest(arena, fn->var_count), SW_NEW(arena, SwSpan, fn->var_count),
                 SW_NEW(arena, bool, fn->edge_var_count)}};
    find_ranges(&builder);
    find_copies(&builder);
    while (builder.busiest.count) {
        const uint32_t *batch = &builder.batches.at[sw_heap_pop(&builder.busiest).id];
        for (uint32_t i = batch[0]; i < batch[1]; i++)
            try_to_join(&builder, builder.copies.at[i]);
    }
    for (SwVar var = 0; var < fn->var_count; var++) {
        const Stretches *range = &builder.ranges[var];
        builder.webs.of_var[var] = sw_find(builder.webs.of_var, var);
        if (range->count)
            builder.webs.extents[var] =
                (SwSpan){range->at[0].start, range->at[range->count - 1].end};
    }
    return builder.webs;
}
