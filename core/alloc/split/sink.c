/* Leaving SSA form puts a copy before a branch even if only one of its edges needs the result. Such
 * a copy is made on that edge instead, where it runs less often and its result takes no register
 * until then. */
#include "core/alloc/split/plan.h"

#include <string.h>

/* What is known of a value, in the blocks that the first three name. */
typedef struct {
    uint32_t named_in, written_in; /* by an instruction after the one at hand */
    uint32_t leaves;
    uint32_t needed_on; /* the edge by which it leaves; SW_NONE if there are several */
} Sighting;

static void note_edges(const SwPlan *plan, uint32_t number, Sighting *seen) {
    const SwFunction *fn = plan->fn;
    const SwBlock *block = &fn->blocks[number];
    for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
        SwList live = sw_list(&plan->live_in, fn->edges[edge].to);
        for (uint32_t i = 0; i < live.count; i++) {
            Sighting *value = &seen[live.at[i]];
            value->needed_on = value->leaves == number ? SW_NONE : edge;
            value->leaves = number;
        }
        for (uint32_t i = 0; i < fn->edges[edge].arg_count; i++)
            seen[plan->webs.of_var[sw_args(fn, &fn->edges[edge])[i]]].named_in = number;
    }
}

/* An edge to a block with other predecessors needs a jump too, which counts as a second move. */
static bool is_cheaper_on(const SwPlan *plan, const SwWay *way) {
    bool needs_jump = sw_list(&plan->cfg.preds.in_edges, way->to).count > 1;
    return !needs_jump || way->shares[SW_FORWARD] < 0.501F;
}

static bool may_sink(const SwPlan *plan, uint32_t block, const SwInst *inst, const Sighting *seen) {
    const SwFunction *fn = plan->fn;
    if (!sw_inst_is_copy(fn, inst) || sw_defs(fn, inst)->reg != SW_NO_REG ||
        sw_uses(fn, inst)->reg != SW_NO_REG)
        return false;
    const Sighting *to = &seen[plan->webs.of_var[sw_defs(fn, inst)->var]];
    const Sighting *from = &seen[plan->webs.of_var[sw_uses(fn, inst)->var]];
    return to->named_in != block && from->written_in != block && to->leaves == block &&
           to->needed_on != SW_NONE && is_cheaper_on(plan, &plan->ways[to->needed_on]);
}

static void sink_from(const SwPlan *plan, uint32_t number, Sighting *seen) {
    const SwFunction *fn = plan->fn;
    const SwBlock *block = &fn->blocks[number];
    note_edges(plan, number, seen);
    for (uint32_t at = sw_block_end(block); at-- > block->first_inst;) {
        const SwInst *inst = &fn->insts[at];
        if (plan->fates[at] == SW_COALESCED)
            continue;
        if (may_sink(plan, number, inst, seen))
            plan->fates[at] = SW_SUNK;
        for (int i = 0; i < inst->def_count + inst->use_count; i++) {
            SwVar var = sw_defs(fn, inst)[i].var;
            if (var != SW_NONE)
                seen[plan->webs.of_var[var]].named_in = number;
            if (i < inst->def_count)
                seen[plan->webs.of_var[var]].written_in = number;
        }
    }
}

void sw_sink_copies(SwPlan *plan, SwList blocks) {
    SW_SCRATCH(scratch, plan->arena);
    size_t count = plan->fn->var_count;
    Sighting *seen = memset(SW_NEW_RAW(scratch, Sighting, count), 0xFF, count * sizeof(Sighting));
    for (uint32_t i = 0; i < blocks.count; i++)
        sink_from(plan, blocks.at[i], seen);
}
