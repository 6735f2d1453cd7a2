#include "oracles/bound/spill/slot_paths.h"

#include "core/analysis/cfg.h"
#include "core/support/heap.h"
#include "core/support/set.h"

/* The values that the anchors may visit in all, which keeps the model to about twice its size. */
enum { SPARE_VISITS = 2000, ROWS_PER_VISIT = 3 };

#define FREE SW_ONE

typedef struct {
    SwModel *model;
    const SwValues *values;
    SwCfg cfg;
    uint32_t anchor;
    int32_t most;    /* of its slots */
    SwSet sources;   /* in its loop, if any: the values from whose block's end a path leads to it */
    SwSet contested; /* those to which a path leads from a lender, or from a block that has two */
    uint32_t *rivals;             /* by block: how many of `sources` it has */
    uint32_t *lends_to;           /* by value: an anchor, or SW_NONE */
    SwUnknown *at_start, *at_end; /* d, by contested value; the first may be FREE */
    SwUnknown *in_reach;          /* e, likewise */
    /* A store that only changes a value's slot may be more than its count has room for, and so has
     * an unknown of its own. By value and by link; SW_NONE until one is needed. */
    SwUnknown *more_in_block, *more_on_link;
} Follower;

/* ---- The values to follow ---- */

static uint32_t block_of(const Follower *follower, uint32_t value) {
    return follower->values->list.at[value].block;
}

static bool is_lender(const Follower *follower, uint32_t value) {
    return follower->lends_to[value] == follower->anchor;
}

/* A constant may have been stored at any time, and a maybe-undefined value may share a slot. */
static void add_sources(Follower *follower, uint32_t value) {
    const SwValues *values = follower->values;
    uint32_t loop = follower->cfg.loop[block_of(follower, follower->anchor)];
    SwList links = sw_list(&values->links_in, value);
    for (uint32_t i = 0; i < links.count; i++) {
        uint32_t from = values->links.at[links.at[i]].from;
        if (sw_is_variable(values, from) &&
            (loop == SW_NONE || sw_loop_holds(&follower->cfg, loop, block_of(follower, from))))
            sw_set_add(&follower->sources, from);
    }
}

/* A vector could not keep the register across a call. */
static bool may_lend(const Follower *follower, uint32_t value) {
    return value != follower->anchor && follower->lends_to[value] == SW_NONE &&
           block_of(follower, value) == block_of(follower, follower->anchor) &&
           follower->values->list.at[value].live_in &&
           !follower->values->list.at[follower->anchor].vector;
}

static void find_sources(Follower *follower) {
    SwSet *sources = &follower->sources;
    sources->count = 0;
    add_sources(follower, follower->anchor);
    for (uint32_t i = 0; i < sources->count; i++) {
        uint32_t value = sources->members[i];
        follower->rivals[block_of(follower, value)] = 0;
        if (may_lend(follower, value))
            follower->lends_to[value] = follower->anchor;
        else
            add_sources(follower, value);
    }
    for (uint32_t i = 0; i < sources->count; i++)
        follower->rivals[block_of(follower, sources->members[i])]++;
}

static void find_contested(Follower *follower) {
    const SwValues *values = follower->values;
    const SwSet *sources = &follower->sources;
    SwSet *contested = &follower->contested;
    contested->count = 0;
    for (uint32_t i = 0; i < sources->count; i++)
        if (follower->rivals[block_of(follower, sources->members[i])] > 1 ||
            is_lender(follower, sources->members[i]))
            sw_set_add(contested, sources->members[i]);
    for (uint32_t i = 0; i < contested->count; i++) {
        SwList links = sw_list(&values->links_out, contested->members[i]);
        for (uint32_t j = 0; j < links.count; j++)
            if (sw_set_has(sources, values->links.at[links.at[j]].to))
                sw_set_add(contested, values->links.at[links.at[j]].to);
    }
}

/* ---- Unknowns ---- */

static bool is_contested_at_start(const Follower *follower, uint32_t value) {
    SwList links = sw_list(&follower->values->links_in, value);
    for (uint32_t i = 0; i < links.count; i++) {
        uint32_t from = follower->values->links.at[links.at[i]].from;
        if (from != SW_NONE && sw_set_has(&follower->contested, from))
            return true;
    }
    return false;
}

static void add_unknowns(const Follower *follower) {
    SwModel *model = follower->model;
    for (uint32_t i = 0; i < follower->contested.count; i++) {
        uint32_t value = follower->contested.members[i];
        follower->at_end[value] = sw_linear_column(&model->linear, (uint32_t)follower->most);
        follower->in_reach[value] = sw_linear_column(&model->linear, (uint32_t)follower->most);
        if (is_lender(follower, value))
            follower->at_start[value] = SW_ZERO;
        else if (value == follower->anchor || !is_contested_at_start(follower, value))
            follower->at_start[value] = FREE;
        else if (sw_list(&model->segments->refs, value).count)
            follower->at_start[value] = sw_linear_column(&model->linear, (uint32_t)follower->most);
        else
            follower->at_start[value] = follower->at_end[value];
    }
    follower->at_start[follower->anchor] = model->slots_in[follower->anchor];
}

/* Adds to the open row the stores by which a count rises, and the further ones at that place. */
static void add_stores(const Follower *follower, SwUnknown before, SwUnknown after, SwUnknown *more,
                       uint64_t frequency) {
    SwLinear *linear = &follower->model->linear;
    if (*more == SW_NONE) {
        *more = sw_linear_column(linear, 0);
        sw_linear_charge(linear, *more, sw_store_price(follower->model, frequency));
    }
    SwColumn *column = &linear->columns.at[*more];
    column->most = SW_MAX(column->most, (uint32_t)follower->most);
    sw_linear_term(linear, *more, 1);
    sw_linear_term(linear, after, 1);
    sw_linear_term(linear, before, -1);
}

/* ---- Constraints ---- */

static void follow_in_block(const Follower *follower, uint32_t value) {
    SwModel *model = follower->model;
    uint64_t frequency = model->problem->frequencies.blocks[block_of(follower, value)];
    sw_scale_rows(model, value, frequency);
    sw_linear_term(&model->linear, model->taken[sw_last_seg(model->segments, value)],
                   follower->most);
    sw_require_at_most(&model->linear, follower->in_reach[value], follower->at_end[value]);
    if (follower->at_start[value] == FREE)
        return;
    if (sw_list(&model->segments->refs, value).count)
        add_stores(follower, model->slots_in[value], model->slots_out[value],
                   &follower->more_in_block[value], frequency);
    sw_require_at_most(&model->linear, follower->at_end[value], follower->at_start[value]);
}

/* Where the model has no store on a link, one that an allocation has there is put off. */
static void follow_link(const Follower *follower, uint32_t number) {
    SwModel *model = follower->model;
    SwLinear *linear = &model->linear;
    SwLink link = follower->values->links.at[number];
    uint64_t frequency = model->problem->frequencies.edges[link.edge];
    SwUnknown earlier = follower->at_end[link.from];
    SwUnknown later = follower->at_start[link.to];
    SwUnknown reload = SW_ZERO;
    sw_scale_rows(model, link.from, frequency);
    if (!sw_sole_link(model, link.to)) {
        SwEdgeCode code = model->edge_code[number];
        bool has_room = sw_linear_most(linear, code.stores) >= (uint32_t)follower->most;
        sw_linear_term(linear, code.stores, has_room ? 1 : follower->most);
        reload = code.reload == SW_ZERO ? SW_ONE : code.reload; /* the model has left it out */
    } else if (model->slots_in[link.to] != model->slots_out[link.from]) {
        add_stores(follower, model->slots_out[link.from], model->slots_in[link.to],
                   &follower->more_on_link[number], frequency);
    }
    sw_require_at_most(linear, later, earlier);
    bool passes_through = later == follower->at_end[link.to];
    sw_linear_term(linear, reload, follower->most);
    sw_require_at_most(linear, passes_through ? follower->in_reach[link.to] : later,
                       follower->in_reach[link.from]);
}

static void part_rivals(const Follower *follower, uint32_t block) {
    SwModel *model = follower->model;
    const uint32_t *first = follower->values->first;
    sw_scale_rows(model, follower->anchor, model->problem->frequencies.blocks[block]);
    for (uint32_t value = first[block]; value < first[block + 1]; value++)
        if (sw_set_has(&follower->contested, value))
            sw_linear_term(&model->linear, follower->at_end[value], -1);
    sw_require_at_most(&model->linear, SW_ZERO, model->slots_in[follower->anchor]);
    follower->rivals[block] = 0;
}

static void follow_anchor(const Follower *follower) {
    const SwValues *values = follower->values;
    add_unknowns(follower);
    for (uint32_t i = 0; i < follower->contested.count; i++) {
        uint32_t value = follower->contested.members[i];
        SwList links = sw_list(&values->links_out, value);
        follow_in_block(follower, value);
        for (uint32_t j = 0; j < links.count; j++) {
            uint32_t to = values->links.at[links.at[j]].to;
            if (to == follower->anchor || sw_set_has(&follower->contested, to))
                follow_link(follower, links.at[j]);
        }
        if (follower->rivals[block_of(follower, value)] > 1)
            part_rivals(follower, block_of(follower, value));
    }
}

/* ---- Anchors ---- */

/* By value: whether its links bring it from different definitions or merges. */
static bool *find_merges(SwArena *arena, const SwValues *values) {
    uint32_t *origin = sw_new_ids(arena, values->list.count);
    bool *is_merge = SW_NEW(arena, bool, values->list.count);
    for (uint32_t i = 0; i < values->reached.count; i++) {
        const uint32_t *first = values->first + values->reached.at[i];
        for (uint32_t value = first[0]; value < first[1]; value++) {
            SwList links = sw_list(&values->links_in, value);
            for (uint32_t j = 0; j < links.count; j++) {
                uint32_t from = values->links.at[links.at[j]].from;
                uint32_t brought = from == SW_NONE ? SW_NONE : origin[from];
                is_merge[value] |= j && brought != origin[value];
                origin[value] = brought;
            }
            if (is_merge[value] || origin[value] == SW_NONE)
                origin[value] = value;
        }
    }
    return is_merge;
}

/* Lower is earlier, and 0 is for no anchor. Those at a loop's header or past an open seam in a loop
 * come before other merges, and the frequent before the rare. */
static double turn_of(const Follower *follower, uint32_t value, bool is_merge) {
    const SwModel *model = follower->model;
    uint32_t block = block_of(follower, value);
    uint32_t loop = follower->cfg.loop[block];
    double frequency = (double)model->problem->frequencies.blocks[block];
    SwList edges = sw_list(&follower->values->in_edges, block);
    if (edges.count && loop != SW_NONE && (loop == block || model->is_seam[edges.at[0]]))
        return -1 - frequency;
    return is_merge && model->anchors_every_merge ? 1 / (1 + frequency) : 0;
}

static SwHeap find_anchors(SwArena *arena, const Follower *follower) {
    const SwModel *model = follower->model;
    const bool *has_rivals = sw_find_webs_with_rivals(arena, follower->values);
    const bool *is_merge = find_merges(arena, follower->values);
    SwHeap anchors = {0};
    for (uint32_t value = 0; value < follower->values->list.count; value++) {
        if (!has_rivals[value] || model->slots_in[value] == SW_ZERO || sw_sole_link(model, value))
            continue;
        double turn = turn_of(follower, value, is_merge[value]);
        if (turn != 0)
            sw_heap_push(arena, &anchors, turn, value);
    }
    return anchors;
}

void sw_follow_slots(SwModel *model) {
    SW_SCRATCH(scratch, model->arena);
    const SwValues *values = model->values;
    uint32_t count = values->list.count;
    Follower follower = {.model = model,
                         .values = values,
                         .cfg = sw_cfg(scratch, values->fn),
                         .sources = sw_set_new(scratch, count),
                         .contested = sw_set_new(scratch, count),
                         .rivals = SW_NEW(scratch, uint32_t, values->fn->block_count),
                         .lends_to = sw_new_ids(scratch, count),
                         .in_reach = sw_new_ids(scratch, count),
                         .at_start = sw_new_ids(scratch, count),
                         .at_end = sw_new_ids(scratch, count),
                         .more_in_block = sw_new_ids(scratch, count),
                         .more_on_link = sw_new_ids(scratch, values->links.count)};
    int64_t visits = SPARE_VISITS + model->linear.rows.count / ROWS_PER_VISIT;
    for (SwHeap anchors = find_anchors(scratch, &follower); anchors.count && visits > 0;) {
        follower.anchor = sw_heap_pop(&anchors).id;
        follower.most = (int32_t)sw_linear_most(&model->linear, model->slots_in[follower.anchor]);
        find_sources(&follower);
        find_contested(&follower);
        follow_anchor(&follower);
        model->follows_slots |= follower.contested.count > 0;
        visits -= follower.sources.count;
    }
}
