#include "core/alloc/split/plan.h"

#include "core/analysis/webs.h"

typedef struct {
    SwPlan *plan;
    SwLiveness liveness;
    uint32_t *open;      /* by value: its latest segment */
    const bool *absent;  /* by item of the liveness; or NULL */
    uint32_t *away;      /* by value: the segment for the blocks that it is absent from */
    const bool *is_sunk; /* by instruction */
    uint32_t block;
    uint32_t *past_call; /* by block: the point after the latest call that has been passed */
} Cutter;

static uint32_t open_segment(Cutter *cutter, SwVar var, SwSegmentStart start, uint32_t from,
                             uint32_t lead) {
    SwPlan *plan = cutter->plan;
    SwVar value = plan->webs.of_var[var];
    uint32_t id = plan->segments.count;
    uint32_t previous = start == SW_FROM_USE ? cutter->open[value] : SW_NONE;
    uint32_t head = start == SW_FROM_USE ? plan->segments.at[previous].head : id;
    SW_PUSH(plan->arena, plan->segments,
            (SwSegment){value, cutter->block, from, from, previous, head, (uint8_t)start,
                        SW_TO_NOTHING, (uint8_t)lead, .hint = SW_NO_REG});
    return cutter->open[value] = id;
}

static void close_segment(const Cutter *cutter, SwSegment *segment, SwSegmentEnd end, uint32_t to) {
    segment->barred = cutter->plan->fn->vars[segment->value].vector &&
                      segment->from < cutter->past_call[cutter->block];
    segment->end = (uint8_t)end;
    segment->to = to;
    segment->resident = true;
}

/* A fixed or tied source gives its register up, so to live through it needs a second one. */
static void cut_at_sources(Cutter *cutter, const SwInst *inst, uint32_t point) {
    SwPlan *plan = cutter->plan;
    uint32_t first_new = plan->segments.count;
    for (uint32_t i = 0; i < inst->use_count; i++) {
        const SwOperand *use = &sw_uses(plan->fn, inst)[i];
        if (use->var == SW_NONE)
            continue;
        uint32_t id = cutter->open[plan->webs.of_var[use->var]];
        if (id < first_new) {
            close_segment(cutter, &plan->segments.at[id], SW_TO_USE, point);
            id = open_segment(cutter, use->var, SW_FROM_USE, point + 1, 1);
        }
        if (use->reg != SW_NO_REG || sw_is_tied_source(plan->fn, inst, i)) {
            SwSegment *segment = &plan->segments.at[id];
            segment->from = segment->to = point;
            segment->lead = 0;
        }
        plan->segment_of[inst->first_operand + inst->def_count + i] = id;
    }
}

/* A constant takes a register at its definition only if it is kept from there on. */
static void cut_at_results(Cutter *cutter, const SwInst *inst, uint32_t point) {
    SwPlan *plan = cutter->plan;
    for (uint32_t i = 0; i < inst->def_count; i++) {
        const SwOperand *def = &sw_defs(plan->fn, inst)[i];
        bool optional = plan->remat_def[def->var] != SW_NONE;
        uint32_t lead = optional || def->reg != SW_NO_REG ? 0 : 1U + (def->early || def->tied);
        plan->segment_of[inst->first_operand + i] =
            open_segment(cutter, def->var, SW_FROM_DEF, point + 2 - optional, lead);
    }
}

/* `item` points into the liveness. */
static bool is_absent(const Cutter *cutter, const SwVar *item) {
    return cutter->absent && cutter->absent[item - cutter->liveness.in.items];
}

static void cut_block(Cutter *cutter) {
    SwPlan *plan = cutter->plan;
    const SwFunction *fn = plan->fn;
    const SwBlock *block = &fn->blocks[cutter->block];
    const SwVar *web = plan->webs.of_var;
    SwList live_in = sw_list(&cutter->liveness.in, cutter->block);
    uint32_t entry = sw_entry_point(fn, cutter->block);
    for (uint32_t i = block->first_param; i < block->first_param + block->param_count; i++)
        if (plan->webs.live_param[i])
            open_segment(cutter, fn->edge_vars[i], SW_FROM_ENTRY, entry, 0);
    for (uint32_t i = 0; i < live_in.count; i++)
        if (!is_absent(cutter, live_in.at + i))
            open_segment(cutter, live_in.at[i], SW_FROM_ENTRY, entry, 0);
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
        const SwInst *inst = &fn->insts[at];
        if (sw_op_is(inst->op, SW_IS_COPY) && sw_inst_is_copy(fn, inst) &&
            (web[sw_defs(fn, inst)->var] == web[sw_uses(fn, inst)->var] || cutter->is_sunk[at]))
            continue;
        cut_at_sources(cutter, inst, sw_read_point(cutter->block, at));
        cut_at_results(cutter, inst, sw_read_point(cutter->block, at));
        if (inst->op == SW_OP_CALL)
            cutter->past_call[cutter->block] = sw_read_point(cutter->block, at) + 2;
    }
}

static void note_absence(Cutter *cutter, SwVar var, uint32_t block) {
    SwPlan *plan = cutter->plan;
    uint32_t *away = &cutter->away[plan->webs.of_var[var]];
    if (*away == SW_NONE) {
        *away = open_segment(cutter, var, SW_FROM_ENTRY, sw_entry_point(plan->fn, block), 0);
        plan->segments.at[*away].block = block;
        plan->segments.at[*away].end = SW_TO_EXIT;
        plan->segments.at[*away].barred = true;
        plan->segments.at[*away].entry_reg = SW_NO_REG;
    }
    plan->segments.at[*away].to = sw_exit_point(plan->fn, block);
}

static void cut_absences(Cutter *cutter) {
    cutter->away = sw_new_ids(cutter->plan->arena, cutter->plan->fn->var_count);
    for (uint32_t block = 0; block < cutter->plan->fn->block_count; block++) {
        SwList live_in = sw_list(&cutter->liveness.in, block);
        for (uint32_t i = 0; i < live_in.count; i++)
            if (is_absent(cutter, live_in.at + i))
                note_absence(cutter, live_in.at[i], block);
    }
}

/* With SW_NONE for `to`, the value is absent from the edge's target. */
static inline void link_value(Cutter *cutter, SwVar var, uint32_t to, uint32_t edge) {
    SwPlan *plan = cutter->plan;
    SwVar value = plan->webs.of_var[var];
    uint32_t from = cutter->open[value];
    bool is_here =
        from >= plan->first_segment[cutter->block] && from < plan->first_segment[cutter->block + 1];
    if (is_here && plan->segments.at[from].end != SW_TO_EXIT)
        close_segment(cutter, &plan->segments.at[from], SW_TO_EXIT,
                      sw_exit_point(plan->fn, cutter->block));
    if (is_here || to != SW_NONE)
        SW_PUSH(plan->arena, plan->links,
                (SwSegmentLink){is_here ? from : cutter->away[value],
                                to == SW_NONE ? cutter->away[value] : to, edge});
}

static void link_block(Cutter *cutter) {
    SwPlan *plan = cutter->plan;
    const SwFunction *fn = plan->fn;
    const SwBlock *block = &fn->blocks[cutter->block];
    for (uint32_t id = plan->first_segment[cutter->block];
         id < plan->first_segment[cutter->block + 1]; id++)
        cutter->open[plan->segments.at[id].value] = id;
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++)
        if (cutter->is_sunk[at])
            cutter->open[plan->webs.of_var[sw_defs(fn, &fn->insts[at])->var]] =
                cutter->open[plan->webs.of_var[sw_uses(fn, &fn->insts[at])->var]];
    for (uint32_t number = block->first_edge; number < block->first_edge + block->edge_count;
         number++) {
        const SwEdge *edge = &fn->edges[number];
        SwList live_in = sw_list(&cutter->liveness.in, edge->to);
        uint32_t to = plan->first_segment[edge->to];
        for (uint32_t i = 0; i < edge->arg_count; i++)
            if (plan->webs.live_param[fn->blocks[edge->to].first_param + i])
                link_value(cutter, sw_args(fn, edge)[i], to++, number);
        for (uint32_t i = 0; i < live_in.count; i++)
            link_value(cutter, live_in.at[i], is_absent(cutter, live_in.at + i) ? SW_NONE : to++,
                       number);
    }
}

/* Constants are not coalesced, so that they can still be rematerialised. */
static SwWebs coalesce_copies(const SwPlan *plan, const SwLiveness *liveness) {
    const SwFunction *fn = plan->fn;
    bool *copied = SW_NEW(plan->arena, bool, fn->var_count);
    for (uint32_t i = 0; i < fn->edge_var_count; i++)
        copied[fn->edge_vars[i]] = true;
    for (const SwInst *inst = fn->insts; inst < fn->insts + fn->inst_count; inst++)
        if (sw_op_is(inst->op, SW_IS_COPY) && sw_inst_is_copy(fn, inst))
            copied[sw_defs(fn, inst)->var] = copied[sw_uses(fn, inst)->var] = true;
    for (SwVar var = 0; var < fn->var_count; var++)
        copied[var] &= plan->remat_def[var] == SW_NONE;
    return sw_coalesce_webs(plan->arena, plan->problem, liveness, copied);
}

static void reserve(SwPlan *plan, const SwLiveness *liveness) {
    const SwFunction *fn = plan->fn;
    uint64_t links = fn->edge_var_count;
    for (uint32_t edge = 0; edge < fn->edge_count; edge++)
        links += sw_list(&liveness->in, fn->edges[edge].to).count;
    plan->links.capacity = (uint32_t)SW_MIN(links, SW_MAX_LIVE_PAIRS);
    plan->links.at = SW_NEW_RAW(plan->arena, SwSegmentLink, plan->links.capacity);
    plan->segments.capacity =
        fn->operand_count + fn->edge_var_count + liveness->in.start[fn->block_count];
    plan->segments.at = SW_NEW_RAW(plan->arena, SwSegment, plan->segments.capacity);
}

bool sw_cut_segments(SwPlan *plan, SwError *error) {
    const SwFunction *fn = plan->fn;
    Cutter cutter = {.plan = plan,
                     .past_call = SW_NEW(plan->arena, uint32_t, plan->fn->block_count),
                     .open = sw_new_ids(plan->arena, fn->var_count)};
    if (!sw_liveness(plan->arena, fn, &plan->cfg.preds, &cutter.liveness, error))
        return false;
    plan->remat_def = sw_find_remat_defs(plan->arena, fn);
    cutter.absent = sw_find_hopeless(plan, &cutter.liveness);
    plan->webs = coalesce_copies(plan, &cutter.liveness);
    plan->values = fn->vars;
    plan->value_count = fn->var_count;
    cutter.is_sunk = sw_sink_copies(plan, &cutter.liveness);
    plan->first_segment = SW_NEW(plan->arena, uint32_t, fn->block_count + 1);
    plan->segment_of = sw_new_ids(plan->arena, fn->operand_count);
    plan->point_count = 2 * fn->inst_count + fn->block_count;
    if (!cutter.absent)
        reserve(plan, &cutter.liveness);
    for (cutter.block = 0; cutter.block < fn->block_count; cutter.block++) {
        cut_block(&cutter);
        plan->first_segment[cutter.block + 1] = plan->segments.count;
    }
    if (cutter.absent)
        cut_absences(&cutter);
    for (uint32_t i = 0; i < plan->cfg.reachable; i++) {
        cutter.block = plan->cfg.order[i];
        link_block(&cutter);
    }
    for (cutter.block = 0; cutter.block < fn->block_count; cutter.block++)
        if (plan->cfg.place[cutter.block] == SW_NONE)
            link_block(&cutter);
    return true;
}
