/* Leaving SSA form puts a copy before a branch even if only one of its edges needs the result. Such
 * a copy is made on that edge instead, where it runs less often and its result takes no register
 * until then. */
#include "core/alloc/split/plan.h"

#include <stdlib.h>

typedef struct {
    const SwPlan *plan;
    const SwLiveness *liveness;
    /* By value: the block in whose instructions, after the one at hand, it was last seen so. */
    uint32_t *named_in, *written_in;
} Sinker;

static int by_variable(const void *left, const void *right) {
    return (*(const SwVar *)left > *(const SwVar *)right) -
           (*(const SwVar *)left < *(const SwVar *)right);
}

/* An edge to a block with other predecessors needs a jump too, which counts as a second move. */
static bool is_cheaper_on_an_edge(const Sinker *sinker, uint32_t number, SwVar var) {
    const SwPlan *plan = sinker->plan;
    const SwBlock *block = &plan->fn->blocks[number];
    uint32_t needed_on = SW_NONE;
    for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
        SwList live = sw_list(&sinker->liveness->in, plan->ways[edge].to);
        if (!bsearch(&var, live.at, live.count, sizeof var, by_variable))
            continue;
        if (needed_on != SW_NONE)
            return false;
        needed_on = edge;
    }
    if (needed_on == SW_NONE)
        return false;
    bool needs_jump = sw_list(&plan->cfg.preds.in_edges, plan->ways[needed_on].to).count > 1;
    return !needs_jump || plan->ways[needed_on].shares[SW_FORWARD] < 0.501F;
}

static bool may_sink(const Sinker *sinker, uint32_t block, const SwInst *inst) {
    const SwFunction *fn = sinker->plan->fn;
    if (!sw_op_is(inst->op, SW_IS_COPY) || !sw_inst_is_copy(fn, inst) ||
        sw_defs(fn, inst)->reg != SW_NO_REG || sw_uses(fn, inst)->reg != SW_NO_REG)
        return false;
    SwVar to = sinker->plan->webs.of_var[sw_defs(fn, inst)->var];
    SwVar from = sinker->plan->webs.of_var[sw_uses(fn, inst)->var];
    return to != from && sinker->named_in[to] != block && sinker->written_in[from] != block &&
           is_cheaper_on_an_edge(sinker, block, sw_defs(fn, inst)->var);
}

static void sink_from(const Sinker *sinker, uint32_t number, bool *is_sunk) {
    const SwFunction *fn = sinker->plan->fn;
    const SwBlock *block = &fn->blocks[number];
    const SwVar *web = sinker->plan->webs.of_var;
    for (const SwEdge *edge = sw_edges(fn, block); edge < sw_edges(fn, block) + block->edge_count;
         edge++)
        for (uint32_t i = 0; i < edge->arg_count; i++)
            sinker->named_in[web[sw_args(fn, edge)[i]]] = number;
    for (uint32_t at = sw_block_end(block); at-- > block->first_inst;) {
        const SwInst *inst = &fn->insts[at];
        is_sunk[at] = may_sink(sinker, number, inst);
        for (int i = 0; i < inst->def_count + inst->use_count; i++) {
            SwVar var = sw_defs(fn, inst)[i].var;
            if (var != SW_NONE)
                sinker->named_in[web[var]] = number;
            if (i < inst->def_count)
                sinker->written_in[web[var]] = number;
        }
    }
}

const bool *sw_sink_copies(const SwPlan *plan, const SwLiveness *liveness) {
    enum { MOST_EDGES = 16 }; /* each copy is looked for on all of them */
    const SwFunction *fn = plan->fn;
    Sinker sinker = {plan, liveness, sw_new_ids(plan->arena, fn->var_count),
                     sw_new_ids(plan->arena, fn->var_count)};
    bool *is_sunk = SW_NEW(plan->arena, bool, fn->inst_count);
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (fn->blocks[block].edge_count > 1 && fn->blocks[block].edge_count <= MOST_EDGES)
            sink_from(&sinker, block, is_sunk);
    return is_sunk;
}
