#include "core/alloc/briggs/spill.h"

#include "core/ir/loaded.h"
#include "core/support/fault.h"
#include "core/support/heap.h"

/* A cap on pressure keeps the graph to about EDGE_BUDGET edges, and so bounds its memory. It is at
 * least six times a class's 32 registers. Pressure that passes the cap is cut to half of it. */
#define MIN_PRESSURE_CAP 192
#define EDGE_BUDGET (16U << 20)

typedef struct {
    const SwHomes *homes;
    SwUsage *usage;
    uint32_t *first_ref; /* by variable */
    uint32_t at;
    uint32_t depth;
    uint64_t frequency;
} Meter;

static void count_ref(Meter *meter, SwVar var, bool is_def) {
    if (var == SW_NONE)
        return;
    const SwWeights *weights = &meter->homes->problem->weights;
    uint32_t price = is_def ? weights->store : weights->load;
    if (meter->homes->remat_def[var] != SW_NONE)
        price = is_def ? 0 : sw_remat_weight(meter->homes->problem, meter->homes->remat_def[var]);
    SwUsage *usage = &meter->usage[var];
    if (!usage->refs++)
        meter->first_ref[var] = meter->at;
    usage->brief = meter->at <= meter->first_ref[var] + 1;
    usage->cost += (double)meter->frequency * price;
    SW_FAULT(COST_OVERFLOW, usage->cost += 1 << 3 * meter->depth);
    usage->depth = SW_MAX(usage->depth, meter->depth);
}

static void meter_block(Meter *meter, const SwBlock *block) {
    const SwProblem *problem = meter->homes->problem;
    const SwFunction *fn = problem->function;
    for (meter->at = block->first_inst; meter->at < sw_block_end(block); meter->at++) {
        const SwInst *inst = &fn->insts[meter->at];
        for (int i = 0; i < inst->def_count + inst->use_count; i++)
            count_ref(meter, sw_defs(fn, inst)[i].var, i < inst->def_count);
    }
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const SwEdge *edge = &sw_edges(fn, block)[e];
        meter->frequency = problem->frequencies.edges[block->first_edge + e];
        for (uint32_t i = 0; i < edge->arg_count; i++) {
            count_ref(meter, sw_args(fn, edge)[i], false);
            count_ref(meter, sw_params(fn, &fn->blocks[edge->to])[i], true);
        }
    }
}

SwUsage *sw_measure_usage(SwArena *arena, const SwHomes *homes, const SwCfg *cfg) {
    const SwFunction *fn = homes->problem->function;
    Meter meter = {.homes = homes,
                   .usage = SW_NEW(arena, SwUsage, fn->var_count),
                   .first_ref = SW_NEW(arena, uint32_t, fn->var_count)};
    for (uint32_t block = 0; block < fn->block_count; block++) {
        meter.depth = cfg->depth[block];
        meter.frequency = homes->problem->frequencies.blocks[block];
        meter_block(&meter, &fn->blocks[block]);
    }
    const SwLists *live_in = &homes->liveness.in;
    for (uint32_t i = 0; i < live_in->start[fn->block_count]; i++)
        meter.usage[live_in->items[i]].brief = false;
    return meter.usage;
}

SwUsage sw_join_usage(SwUsage a, SwUsage b) {
    return (SwUsage){a.cost + b.cost, a.refs + b.refs, SW_MAX(a.depth, b.depth), false};
}

SwSpillWeight sw_spill_weight(SwSpillRule rule, SwUsage usage) {
    const uint32_t last = SW_UNSPILLABLE - 1;
    SwSpillWeight weight = {0, rule == SW_SPILL_COMBINED ? usage.cost : 0};
    if (rule == SW_SPILL_USES)
        weight.rank = SW_MIN(usage.refs, last);
    if (rule == SW_SPILL_LOOPS)
        weight.rank = SW_MIN(usage.depth, last);
    if (usage.brief)
        weight.rank = last;
    return weight;
}

typedef struct {
    SwArena *arena;
    SwHomes *homes;
    const SwUsage *usage;
    uint32_t limit;
    SwSet live;
    SwHeap cheapest;
} PressureCap;

static void spill_cheapest(PressureCap *cap) {
    SwSet *live = &cap->live;
    if (live->count <= cap->limit)
        return;
    cap->cheapest.count = 0;
    for (uint32_t i = live->count; i-- > 0;) {
        SwVar var = live->members[i];
        if (cap->homes->spilled[var])
            sw_set_remove(live, var);
        else
            sw_heap_push(cap->arena, &cap->cheapest, cap->usage[var].cost, var);
    }
    if (live->count <= cap->limit)
        return;
    while (live->count > cap->limit / 2) {
        SwVar var = sw_heap_pop(&cap->cheapest).id;
        cap->homes->spilled[var] = true;
        sw_set_remove(live, var);
    }
}

static void cap_block(PressureCap *cap, const SwFunction *fn, const SwBlock *block) {
    sw_live_out(fn, &cap->homes->liveness, block, &cap->live);
    for (uint32_t at = sw_block_end(block); at-- > block->first_inst;) {
        const SwInst *inst = &fn->insts[at];
        for (int i = 0; i < inst->def_count + inst->use_count; i++) {
            SwVar var = sw_defs(fn, inst)[i].var;
            if (i < inst->def_count)
                sw_set_remove(&cap->live, var);
            else if (var != SW_NONE && !cap->homes->spilled[var])
                sw_set_add(&cap->live, var);
        }
        spill_cheapest(cap);
    }
}

void sw_cap_pressure(SwArena *arena, SwHomes *homes, const SwUsage *usage) {
    const SwFunction *fn = homes->problem->function;
    uint32_t limit = SW_MAX(MIN_PRESSURE_CAP, EDGE_BUDGET / (fn->inst_count + fn->var_count));
    if (fn->var_count <= limit)
        return;
    PressureCap cap = {arena, homes, usage, limit, sw_set_new(arena, fn->var_count), {0}};
    for (uint32_t block = 0; block < fn->block_count; block++)
        cap_block(&cap, fn, &fn->blocks[block]);
}
