#include "core/alloc/briggs/spill.h"

#include "core/support/fault.h"
#include "core/support/heap.h"

/* A crowd is thinned to half when it passes both this size and its share of the edges. */
#define LEAST_CROWD 192
#define EDGE_BUDGET (16U << 20)

typedef struct {
    const SwHomes *homes;
    SwUsage *usage;
    uint32_t *first_mention; /* by variable */
    uint32_t at;
    uint32_t depth;
    uint64_t frequency;
} Meter;

static void mention(Meter *meter, SwVar var, bool is_def) {
    if (var == SW_NONE)
        return;
    const SwWeights *weights = &meter->homes->problem->weights;
    uint32_t price = is_def ? weights->store : weights->load;
    if (meter->homes->recipe[var] != SW_NONE)
        price = is_def ? 0 : weights->remat;
    SwUsage *usage = &meter->usage[var];
    if (!usage->mentions++)
        meter->first_mention[var] = meter->at;
    usage->brief = meter->at <= meter->first_mention[var] + 1;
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
            mention(meter, sw_defs(fn, inst)[i].var, i < inst->def_count);
    }
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const SwEdge *edge = &sw_edges(fn, block)[e];
        meter->frequency = problem->frequencies.edges[block->first_edge + e];
        for (uint32_t i = 0; i < edge->arg_count; i++) {
            mention(meter, sw_args(fn, edge)[i], false);
            mention(meter, sw_params(fn, &fn->blocks[edge->to])[i], true);
        }
    }
}

SwUsage *sw_measure_usage(SwArena *arena, const SwHomes *homes, const SwCfg *cfg) {
    const SwFunction *fn = homes->problem->function;
    Meter meter = {.homes = homes,
                   .usage = SW_NEW(arena, SwUsage, fn->var_count),
                   .first_mention = SW_NEW(arena, uint32_t, fn->var_count)};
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
    return (SwUsage){a.cost + b.cost, a.mentions + b.mentions, SW_MAX(a.depth, b.depth), false};
}

SwReluctance sw_reluctance(SwSpillRule rule, SwUsage usage) {
    const uint32_t last = SW_UNSPILLABLE - 1;
    SwReluctance reluctance = {0, rule == SW_SPILL_COMBINED ? usage.cost : 0};
    if (rule == SW_SPILL_USES)
        reluctance.rank = SW_MIN(usage.mentions, last);
    if (rule == SW_SPILL_LOOPS)
        reluctance.rank = SW_MIN(usage.depth, last);
    if (usage.brief)
        reluctance.rank = last;
    return reluctance;
}

typedef struct {
    SwArena *arena;
    SwHomes *homes;
    const SwUsage *usage;
    uint32_t limit;
    SwSet live;
    SwHeap cheapest;
} Thinner;

static void thin(Thinner *thinner) {
    SwSet *live = &thinner->live;
    if (live->count <= thinner->limit)
        return;
    thinner->cheapest.count = 0;
    for (uint32_t i = live->count; i-- > 0;) {
        SwVar var = live->members[i];
        if (thinner->homes->spilled[var])
            sw_set_remove(live, var);
        else
            sw_heap_push(thinner->arena, &thinner->cheapest, thinner->usage[var].cost, var);
    }
    if (live->count <= thinner->limit)
        return;
    while (live->count > thinner->limit / 2) {
        SwVar var = sw_heap_pop(&thinner->cheapest).id;
        thinner->homes->spilled[var] = true;
        sw_set_remove(live, var);
    }
}

static void thin_block(Thinner *thinner, const SwFunction *fn, const SwBlock *block) {
    sw_live_out(fn, &thinner->homes->liveness, block, &thinner->live);
    for (uint32_t at = sw_block_end(block); at-- > block->first_inst;) {
        const SwInst *inst = &fn->insts[at];
        for (int i = 0; i < inst->def_count + inst->use_count; i++) {
            SwVar var = sw_defs(fn, inst)[i].var;
            if (i < inst->def_count)
                sw_set_remove(&thinner->live, var);
            else if (var != SW_NONE && !thinner->homes->spilled[var])
                sw_set_add(&thinner->live, var);
        }
        thin(thinner);
    }
}

void sw_thin_crowds(SwArena *arena, SwHomes *homes, const SwUsage *usage) {
    const SwFunction *fn = homes->problem->function;
    uint32_t limit = SW_MAX(LEAST_CROWD, EDGE_BUDGET / (fn->inst_count + fn->var_count));
    if (fn->var_count <= limit)
        return;
    Thinner thinner = {arena, homes, usage, limit, sw_set_new(arena, fn->var_count), {0}};
    for (uint32_t block = 0; block < fn->block_count; block++)
        thin_block(&thinner, fn, &fn->blocks[block]);
}
