/* Reachability and liveness, computed apart from the allocators' so that no bug is shared. */
#include "core/support/set.h"
#include "oracles/bound/values/values.h"

static SwIds reverse_postorder(SwArena *arena, const SwFunction *fn) {
    uint32_t *edges_left = sw_new_ids(arena, fn->block_count);
    uint32_t *path = SW_NEW(arena, uint32_t, fn->block_count);
    uint32_t *blocks = SW_NEW(arena, uint32_t, fn->block_count);
    uint32_t first = fn->block_count;
    edges_left[0] = fn->blocks[0].edge_count;
    for (uint32_t depth = 1; depth;) {
        uint32_t block = path[depth - 1];
        if (!edges_left[block]) {
            blocks[--first] = path[--depth];
            continue;
        }
        uint32_t to = fn->edges[fn->blocks[block].first_edge + --edges_left[block]].to;
        if (edges_left[to] == SW_NONE)
            edges_left[path[depth++] = to] = fn->blocks[to].edge_count;
    }
    return (SwIds){blocks + first, fn->block_count - first, fn->block_count - first};
}

void sw_find_paths(SwArena *arena, SwValues *values) {
    const SwFunction *fn = values->fn;
    values->reached = reverse_postorder(arena, fn);
    values->edge_from = sw_new_ids(arena, fn->edge_count);
    SwPairs arrivals = {0};
    for (uint32_t i = 0; i < values->reached.count; i++) {
        const SwBlock *block = &fn->blocks[values->reached.at[i]];
        for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count;
             edge++) {
            values->edge_from[edge] = values->reached.at[i];
            SW_PUSH(arena, arrivals, (SwPair){fn->edges[edge].to, edge});
        }
    }
    values->in_edges = sw_group(arena, &arrivals, fn->block_count);
}

void sw_bind_arguments(const SwFunction *fn, const SwEdge *edge, bool passing, SwVar *argument_of) {
    for (uint32_t i = 0; i < edge->arg_count; i++)
        argument_of[sw_params(fn, &fn->blocks[edge->to])[i]] =
            passing ? sw_args(fn, edge)[i] : SW_NONE;
}

typedef struct {
    const SwValues *values;
    SwIds *live_in;
    SwSet live;
    SwVar *argument_of;
} LiveSweep;

static void pass_edge_back(LiveSweep *sweep, const SwEdge *edge) {
    const SwIds *beyond = &sweep->live_in[edge->to];
    sw_bind_arguments(sweep->values->fn, edge, true, sweep->argument_of);
    for (uint32_t i = 0; i < beyond->count; i++) {
        SwVar argument = sweep->argument_of[beyond->at[i]];
        sw_set_add(&sweep->live, argument == SW_NONE ? beyond->at[i] : argument);
    }
    sw_bind_arguments(sweep->values->fn, edge, false, sweep->argument_of);
}

static void pass_inst_back(LiveSweep *sweep, const SwInst *inst) {
    const SwFunction *fn = sweep->values->fn;
    if (sw_checker_is_copy(fn, inst) && !sw_set_has(&sweep->live, sw_defs(fn, inst)->var))
        return;
    for (uint32_t i = 0; i < inst->def_count; i++)
        sw_set_remove(&sweep->live, sw_defs(fn, inst)[i].var);
    for (uint32_t i = 0; i < inst->use_count; i++)
        if (sw_uses(fn, inst)[i].var != SW_NONE)
            sw_set_add(&sweep->live, sw_uses(fn, inst)[i].var);
}

static void pass_block_back(LiveSweep *sweep, const SwBlock *block) {
    sweep->live.count = 0;
    for (uint32_t i = 0; i < block->edge_count; i++)
        pass_edge_back(sweep, &sw_edges(sweep->values->fn, block)[i]);
    for (uint32_t position = sw_block_end(block); position-- > block->first_inst;)
        pass_inst_back(sweep, sw_inst_at(sweep->values, position));
}

SwIds *sw_find_live_in(SwArena *arena, const SwValues *values, uint64_t max_pairs) {
    const SwFunction *fn = values->fn;
    LiveSweep sweep = {values, SW_NEW(arena, SwIds, fn->block_count),
                       sw_set_new(arena, fn->var_count), sw_new_ids(arena, fn->var_count)};
    uint64_t pairs = 0;
    for (uint64_t before = UINT64_MAX; pairs != before;) {
        before = pairs;
        for (uint32_t i = values->reached.count; i-- > 0;) {
            SwIds *live_in = &sweep.live_in[values->reached.at[i]];
            pass_block_back(&sweep, &fn->blocks[values->reached.at[i]]);
            pairs += sweep.live.count - live_in->count;
            if (pairs > max_pairs)
                return NULL;
            live_in->count = 0;
            for (uint32_t j = 0; j < sweep.live.count; j++)
                SW_PUSH(arena, *live_in, sweep.live.members[j]);
        }
    }
    return sweep.live_in;
}
