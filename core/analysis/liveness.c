/* Each variable in turn is followed backwards from its uses, as far as its definitions. */
#include "core/analysis/liveness.h"

#include "core/support/error.h"
#include "core/support/fault.h"

typedef struct {
    SwArena *arena;
    SwPairs defs, exposed;             /* variable and block */
    uint32_t *defined_in, *exposed_in; /* by variable: the latest such block */
} UseDefs;

static void note_def(UseDefs *found, SwVar var, uint32_t block) {
    if (found->defined_in[var] != block)
        SW_PUSH(found->arena, found->defs, (SwPair){var, block});
    found->defined_in[var] = block;
}

static void note_use(UseDefs *found, SwVar var, uint32_t block) {
    if (var == SW_NONE || found->defined_in[var] == block || found->exposed_in[var] == block)
        return;
    found->exposed_in[var] = block;
    SW_PUSH(found->arena, found->exposed, (SwPair){var, block});
}

static void note_block(UseDefs *found, const SwFunction *fn, uint32_t number) {
    const SwBlock *block = &fn->blocks[number];
    for (uint32_t i = 0; i < block->param_count; i++)
        note_def(found, sw_params(fn, block)[i], number);
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
        const SwInst *inst = &fn->insts[at];
        for (uint32_t i = 0; i < inst->use_count; i++)
            note_use(found, sw_uses(fn, inst)[i].var, number);
        for (uint32_t i = 0; i < inst->def_count; i++)
            note_def(found, sw_defs(fn, inst)[i].var, number);
    }
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const SwEdge *edge = &sw_edges(fn, block)[e];
        for (uint32_t i = 0; i < edge->arg_count; i++)
            note_use(found, sw_args(fn, edge)[i], number);
    }
}

typedef struct {
    SwLists preds;         /* blocks, by block */
    SwLists defs, exposed; /* blocks, by variable */
    SwVar *settled;        /* by block: the latest variable that it defines or is known to need */
    uint32_t *live_in;
} LiveTracer;

/* Leaves in `live_in` the blocks that `var` is live into, and returns how many. */
static uint32_t trace(const LiveTracer *tracer, SwVar var) {
    SwList exposed = sw_list(&tracer->exposed, var);
    SwList defs = sw_list(&tracer->defs, var);
    uint32_t count = exposed.count;
    for (uint32_t i = 0; exposed.count && i < defs.count; i++)
        tracer->settled[defs.at[i]] = var;
    for (uint32_t i = 0; i < exposed.count; i++)
        tracer->settled[tracer->live_in[i] = exposed.at[i]] = var;
    for (uint32_t done = 0; done < count; done++) {
        uint32_t to = tracer->live_in[done];
        SwList preds = sw_list(&tracer->preds, to);
        for (uint32_t i = 0; i < preds.count; i++) {
            uint32_t from = preds.at[i];
            SW_FAULT_IF(LOOP_LIVENESS, from > exposed.at[exposed.count - 1], continue);
            SW_FAULT_IF(LIVENESS_FIXPOINT, from >= to && to > exposed.at[exposed.count - 1],
                        continue);
            tracer->live_in[count] = from;
            count += tracer->settled[from] != var;
            tracer->settled[from] = var;
        }
    }
    return count;
}

static LiveTracer new_tracer(SwArena *arena, const SwFunction *fn, const SwPreds *preds) {
    UseDefs found = {.arena = arena,
                     .defined_in = sw_new_ids(arena, fn->var_count),
                     .exposed_in = sw_new_ids(arena, fn->var_count)};
    SwLists blocks = preds->in_edges;
    blocks.items = SW_NEW_RAW(arena, uint32_t, fn->edge_count);
    for (uint32_t i = 0; i < blocks.start[fn->block_count]; i++)
        blocks.items[i] = preds->edge_from[preds->in_edges.items[i]];
    for (uint32_t block = 0; block < fn->block_count; block++)
        note_block(&found, fn, block);
    return (LiveTracer){blocks, sw_group(arena, &found.defs, fn->var_count),
                        sw_group(arena, &found.exposed, fn->var_count),
                        sw_new_ids(arena, fn->block_count),
                        SW_NEW_RAW(arena, uint32_t, fn->block_count + 1)};
}

/* Turns each variable's blocks into each block's variables. */
static SwLists by_block(SwArena *arena, const SwFunction *fn, const SwList *blocks,
                        uint32_t total) {
    uint32_t *start = SW_NEW(arena, uint32_t, fn->block_count + 1);
    uint32_t *items = SW_NEW(arena, uint32_t, total);
    for (SwVar var = 0; var < fn->var_count; var++)
        for (uint32_t i = 0; i < blocks[var].count; i++)
            start[blocks[var].at[i]]++;
    for (uint32_t block = 0; block < fn->block_count; block++)
        start[block + 1] += start[block];
    for (SwVar var = fn->var_count; var-- > 0;)
        for (uint32_t i = 0; i < blocks[var].count; i++)
            items[--start[blocks[var].at[i]]] = var;
    return (SwLists){start, items, fn->block_count};
}

bool sw_liveness(SwArena *arena, const SwFunction *fn, const SwPreds *preds, SwLiveness *liveness,
                 SwError *error) {
    SW_SCRATCH(scratch, arena);
    LiveTracer tracer = new_tracer(scratch, fn, preds);
    SwList *blocks = SW_NEW(scratch, SwList, fn->var_count);
    uint32_t total = 0;
    for (SwVar var = 0; var < fn->var_count && total <= SW_MAX_LIVE_PAIRS; var++) {
        uint32_t count = trace(&tracer, var);
        if (count)
            blocks[var] =
                (SwList){sw_copy(scratch, tracer.live_in, count, sizeof(uint32_t)), count};
        total += count;
    }
    if (total <= SW_MAX_LIVE_PAIRS)
        liveness->in = by_block(arena, fn, blocks, total);
    return total <= SW_MAX_LIVE_PAIRS ||
           sw_refuse(error, 0, "its blocks' live variables add up to more than the limit of %u",
                     SW_MAX_LIVE_PAIRS);
}

void sw_live_out(const SwFunction *fn, const SwLiveness *liveness, const SwBlock *block,
                 SwSet *live) {
    live->count = 0;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const SwEdge *edge = &sw_edges(fn, block)[e];
        SwList in = sw_list(&liveness->in, edge->to);
        for (uint32_t i = 0; i < in.count; i++)
            sw_set_add(live, in.at[i]);
        for (uint32_t i = 0; i < edge->arg_count; i++)
            sw_set_add(live, sw_args(fn, edge)[i]);
    }
}

typedef struct {
    const SwFunction *fn;
    SwSet live;
    uint32_t now[SW_CLASSES];
    SwPressure pressure;
} Gauge;

static void gauge_add(Gauge *gauge, const SwOperand *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        SwVar var = operands[i].var;
        if (var != SW_NONE && !sw_set_has(&gauge->live, var)) {
            sw_set_add(&gauge->live, var);
            gauge->now[gauge->fn->vars[var].cls]++;
        }
    }
    for (int cls = 0; cls < SW_CLASSES; cls++)
        gauge->pressure.peak[cls] = SW_MAX(gauge->pressure.peak[cls], gauge->now[cls]);
}

static void gauge_block(Gauge *gauge, const SwBlock *block) {
    const SwFunction *fn = gauge->fn;
    gauge->now[SW_INT] = gauge->now[SW_FLOAT] = 0;
    for (uint32_t i = 0; i < gauge->live.count; i++)
        gauge->now[fn->vars[gauge->live.members[i]].cls]++;
    for (uint32_t at = sw_block_end(block); at-- > block->first_inst;) {
        const SwInst *inst = &fn->insts[at];
        /* A result takes a register even if nothing reads it. */
        gauge_add(gauge, sw_defs(fn, inst), inst->def_count);
        for (uint32_t i = 0; i < inst->def_count; i++) {
            sw_set_remove(&gauge->live, sw_defs(fn, inst)[i].var);
            gauge->now[sw_operand_class(fn, &sw_defs(fn, inst)[i])]--;
        }
        gauge_add(gauge, sw_uses(fn, inst), inst->use_count);
    }
}

SwPressure sw_pressure(SwArena *arena, const SwFunction *fn, const SwLiveness *liveness) {
    Gauge gauge = {.fn = fn, .live = sw_set_new(arena, fn->var_count)};
    for (uint32_t block = 0; block < fn->block_count; block++) {
        sw_live_out(fn, liveness, &fn->blocks[block], &gauge.live);
        gauge_block(&gauge, &fn->blocks[block]);
    }
    return gauge.pressure;
}
