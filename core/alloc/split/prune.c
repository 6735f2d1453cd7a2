/* Where far more values pass through a block than there are registers, most have no hope of one.
 * Those with the longest way from their last reference to their next use get no segment in that
 * block, so that the rest of the work grows with the registers and not with the pressure. */
#include "core/alloc/split/plan.h"

#include <math.h>
#include <string.h>

/* A use is worth half as much for lying this many instructions ahead. */
#define HALF_LIFE 10.0F
/* A constant's is worth this share of another's, as it needs no load. */
#define CONSTANT_WORTH 0.05F
/* Smaller prospects count as 0, which keeps the arithmetic clear of slow subnormals. */
#define NEGLIGIBLE 1e-18F

enum { MARGIN = 4 }; /* how many more values than registers stay in the running */
/* Pruning errs now and then, so it waits for this many values too many for each operand. */
enum { CROWDED = 4 };
enum { SWEEPS = 2 /* the second carries prospects across back edges */, GRADES = 256 };

typedef struct {
    const SwPlan *plan;
    const SwLists *live_in;
    /* By item of `live_in`. The first is the chance of a use soon, times at last that of a recent
     * reference; it is 1 for a use in the block. The second sums the latter over the ways in. */
    float *prospects, *arriving;
    float *near;               /* by value, for one block at a time */
    uint32_t room[SW_CLASSES]; /* how many may pass through a block */
} Pruner;

static float flushed(float chance) { return chance < NEGLIGIBLE ? 0 : chance; }

static float share_of(const Pruner *pruner, const SwBlock *block, uint32_t edge, int direction) {
    return pruner->plan->ways[edge].shares[direction] * HALF_LIFE /
           (HALF_LIFE + (float)block->inst_count);
}

static void note_successors(const Pruner *pruner, const SwBlock *block) {
    const SwLists *live_in = pruner->live_in;
    for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
        uint32_t to = pruner->plan->fn->edges[edge].to;
        float share = share_of(pruner, block, edge, SW_FORWARD);
        for (uint32_t i = live_in->start[to]; i < live_in->start[to + 1]; i++)
            pruner->near[live_in->items[i]] += share * pruner->prospects[i];
    }
}

static void note_uses(const Pruner *pruner, const SwBlock *block) {
    const SwFunction *fn = pruner->plan->fn;
    const SwVar *web = pruner->plan->webs.of_var;
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
        const SwOperand *uses = sw_uses(fn, &fn->insts[at]);
        for (uint32_t i = 0; i < fn->insts[at].use_count; i++)
            if (uses[i].var != SW_NONE && pruner->plan->fates[at] != SW_COALESCED)
                pruner->near[web[uses[i].var]] = 1;
    }
    for (const SwEdge *edge = sw_edges(fn, block); edge < sw_edges(fn, block) + block->edge_count;
         edge++)
        for (uint32_t i = 0; i < edge->arg_count; i++)
            pruner->near[web[sw_args(fn, edge)[i]]] = 1;
}

static void look_ahead(const Pruner *pruner, uint32_t block) {
    const SwLists *live_in = pruner->live_in;
    for (uint32_t i = live_in->start[block]; i < live_in->start[block + 1]; i++)
        pruner->near[live_in->items[i]] = 0;
    note_successors(pruner, &pruner->plan->fn->blocks[block]);
    note_uses(pruner, &pruner->plan->fn->blocks[block]);
    for (uint32_t i = live_in->start[block]; i < live_in->start[block + 1]; i++)
        pruner->prospects[i] = flushed(pruner->near[live_in->items[i]]);
}

static void note_definitions(const Pruner *pruner, const SwBlock *block) {
    const SwFunction *fn = pruner->plan->fn;
    const SwVar *web = pruner->plan->webs.of_var;
    for (uint32_t i = 0; i < block->param_count; i++)
        pruner->near[web[sw_params(fn, block)[i]]] = 1;
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++)
        for (uint32_t i = 0; i < fn->insts[at].def_count; i++)
            if (pruner->plan->fates[at] != SW_COALESCED)
                pruner->near[web[sw_defs(fn, &fn->insts[at])[i].var]] = 1;
}

static void look_back(const Pruner *pruner, uint32_t number, bool is_last) {
    const SwLists *live_in = pruner->live_in;
    const SwBlock *block = &pruner->plan->fn->blocks[number];
    for (uint32_t i = live_in->start[number]; i < live_in->start[number + 1]; i++) {
        float chance = pruner->near[live_in->items[i]] = SW_MIN(flushed(pruner->arriving[i]), 1);
        pruner->prospects[i] *= is_last && pruner->prospects[i] < 1 ? chance : 1;
        pruner->arriving[i] = 0;
    }
    note_uses(pruner, block);
    note_definitions(pruner, block);
    for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
        uint32_t to = pruner->plan->fn->edges[edge].to;
        float share = share_of(pruner, block, edge, SW_BACKWARD);
        for (uint32_t i = live_in->start[to]; i < live_in->start[to + 1]; i++)
            pruner->arriving[i] += share * pruner->near[live_in->items[i]];
    }
}

/* A rank that rises by four as the prospect halves; 0 is for a use. */
static uint32_t grade(float prospect) {
    const uint32_t one = 0x3F800000;
    uint32_t bits = 0;
    memcpy(&bits, &prospect, sizeof bits);
    return bits >= one ? 0 : SW_MIN(1 + ((one - bits) >> 21), GRADES - 1);
}

static uint32_t grade_of(const Pruner *pruner, uint32_t item) {
    float prospect = pruner->prospects[item];
    bool is_constant = pruner->plan->remat_def[pruner->live_in->items[item]] != SW_NONE;
    return grade(is_constant && prospect < 1 ? prospect * CONSTANT_WORTH : prospect);
}

static void prune_block(const Pruner *pruner, uint32_t block, bool *absent) {
    const SwLists *live_in = pruner->live_in;
    const SwVarInfo *vars = pruner->plan->fn->vars;
    uint32_t places[SW_CLASSES][GRADES] = {{0}}; /* first the candidates for them */
    for (uint32_t i = live_in->start[block]; i < live_in->start[block + 1]; i++)
        places[vars[live_in->items[i]].cls][grade_of(pruner, i)]++;
    for (int cls = 0; cls < SW_CLASSES; cls++)
        for (uint32_t rank = 1, left = pruner->room[cls]; rank < GRADES; rank++)
            left -= places[cls][rank] = SW_MIN(places[cls][rank], left);
    for (uint32_t i = live_in->start[block]; i < live_in->start[block + 1]; i++) {
        uint32_t *left = &places[vars[live_in->items[i]].cls][grade_of(pruner, i)];
        absent[i] = !*left;
        *left -= !absent[i];
    }
}

/* Whether pruning could save most of the work. */
static bool is_crowded(const Pruner *pruner) {
    const SwFunction *fn = pruner->plan->fn;
    uint64_t surplus = 0;
    for (uint32_t block = 0; block < fn->block_count; block++) {
        SwList vars = sw_list(pruner->live_in, block);
        uint32_t counts[SW_CLASSES] = {0};
        for (uint32_t i = 0;
             vars.count > SW_MIN(pruner->room[SW_INT], pruner->room[SW_FLOAT]) && i < vars.count;
             i++)
            counts[fn->vars[vars.at[i]].cls]++;
        for (int cls = 0; cls < SW_CLASSES; cls++)
            surplus += counts[cls] - SW_MIN(counts[cls], pruner->room[cls]);
    }
    return surplus > (uint64_t)fn->operand_count * CROWDED;
}

const bool *sw_find_hopeless(const SwPlan *plan) {
    const SwFunction *fn = plan->fn;
    Pruner pruner = {.plan = plan, .live_in = &plan->live_in};
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++)
        pruner.room[cls] = sw_reg_count(plan->regs & sw_class_regs(cls)) + MARGIN;
    if (!is_crowded(&pruner))
        return NULL;
    SW_SCRATCH(scratch, plan->arena);
    bool *absent = SW_NEW(plan->arena, bool, plan->live_in.start[fn->block_count]);
    pruner.prospects = SW_NEW(scratch, float, plan->live_in.start[fn->block_count]);
    pruner.arriving = SW_NEW(scratch, float, plan->live_in.start[fn->block_count]);
    pruner.near = SW_NEW(scratch, float, fn->var_count);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (uint32_t i = plan->cfg.reachable; i-- > 0;)
            look_ahead(&pruner, plan->cfg.order[i]);
    for (int sweep = 1; sweep <= SWEEPS; sweep++)
        for (uint32_t i = 0; i < plan->cfg.reachable; i++)
            look_back(&pruner, plan->cfg.order[i], sweep == SWEEPS);
    for (uint32_t block = 0; block < fn->block_count; block++) {
        if (plan->cfg.place[block] == SW_NONE)
            look_ahead(&pruner, block);
        prune_block(&pruner, block, absent);
    }
    return absent;
}
