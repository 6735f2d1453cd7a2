/* Coalesces the variables into values, and finds where those are live. */
#include "core/alloc/split/plan.h"

#include "core/ir/opcodes.h"

static void survey_variables(SwPlan *plan) {
    unsigned classes = 0;
    bool has_vectors = false;
    for (SwVar var = 0; var < plan->fn->var_count; var++) {
        classes |= 1U << plan->fn->vars[var].cls;
        has_vectors |= plan->fn->vars[var].vector;
    }
    for (int cls = 0; cls < SW_CLASSES; cls++)
        plan->has_class[cls] = classes >> cls & 1;
    plan->has_vectors = has_vectors;
}

/* Constants are not coalesced, so that they can still be rematerialised. */
static SwWebs coalesce_copies(const SwPlan *plan, const SwLiveness *liveness) {
    bool *varies = SW_NEW_RAW(plan->arena, bool, plan->fn->var_count);
    for (SwVar var = 0; var < plan->fn->var_count; var++)
        varies[var] = plan->remat_def[var] == SW_NONE;
    return sw_coalesce_webs(plan->arena, plan->problem, liveness, varies, SW_WEBS_SHARING);
}

/* Turns the lists of variables into lists of values, in place. */
static SwLists name_values(const SwPlan *plan, SwLists live_in) {
    uint32_t *listed_in = sw_new_ids(plan->arena, plan->fn->var_count);
    uint32_t count = 0;
    for (uint32_t block = 0; block < live_in.key_count; block++) {
        SwList vars = sw_list(&live_in, block);
        live_in.start[block] = count;
        for (uint32_t i = 0; i < vars.count; i++) {
            SwVar value = live_in.items[count] = plan->webs.of_var[vars.at[i]];
            count += listed_in[value] != block;
            listed_in[value] = block;
        }
    }
    live_in.start[live_in.key_count] = count;
    return live_in;
}

/* Returns whether the block has any copy left. */
static bool mark_coalesced(const SwPlan *plan, const SwBlock *block) {
    const SwFunction *fn = plan->fn;
    const SwVar *web = plan->webs.of_var;
    bool has_copy = false;
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
        const SwOperand *operands = sw_defs(fn, &fn->insts[at]);
        if (!sw_op_is(fn->insts[at].op, SW_IS_COPY) || operands[1].var == SW_NONE)
            continue;
        bool is_within = web[operands[0].var] == web[operands[1].var];
        plan->fates[at] = is_within ? SW_COALESCED : SW_KEPT;
        has_copy |= !is_within;
    }
    return has_copy;
}

bool sw_coalesce_values(SwPlan *plan, SwError *error) {
    const SwFunction *fn = plan->fn;
    SwLiveness liveness;
    if (!sw_liveness(plan->arena, fn, &plan->cfg.preds, &liveness, error))
        return false;
    survey_variables(plan);
    plan->value_count = fn->var_count;
    plan->remat_def = sw_find_remat_defs(plan->arena, fn);
    plan->webs = coalesce_copies(plan, &liveness);
    plan->live_in = name_values(plan, liveness.in);
    plan->fates = SW_NEW(plan->arena, uint8_t, fn->inst_count + 1);
    SwIds branching = {0};
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (mark_coalesced(plan, &fn->blocks[block]) && fn->blocks[block].edge_count > 1)
            SW_PUSH(plan->arena, branching, block);
    if (branching.count)
        sw_sink_copies(plan, (SwList){branching.at, branching.count});
    return true;
}
