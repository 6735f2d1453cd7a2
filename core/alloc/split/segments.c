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
    uint32_t *past_call; /* by block: the point after its latest call; NULL with no vectors */
} Cutter;

static inline uint32_t open_segment(Cutter *cutter, SwVar var, SwSegmentStart start, uint32_t from,
                                    uint32_t lead) {
    SwPlan *plan = cutter->plan;
    SwVar value = plan->webs.of_var[var];
    uint32_t id = plan->segments.count++;
    uint32_t previous = start == SW_FROM_USE ? cutter->open[value] : SW_NONE;
    uint32_t head = start == SW_FROM_USE ? plan->segments.at[previous].head : id;
    plan->segments.at[id] =
        (SwSegment){value, cutter->block,  from,          from,          previous,
                    head,  (uint8_t)start, SW_TO_NOTHING, (uint8_t)lead, .hint = SW_NO_REG};
    return cutter->open[value] = id;
}

static inline void close_segment(const Cutter *cutter, SwSegment *segment, SwSegmentEnd end,
                                 uint32_t to) {
    if (cutter->past_call)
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
        if (cutter->past_call && inst->op == SW_OP_CALL)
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

/* The segment in which the variable leaves the block; SW_NONE if it is absent from it. */
static inline uint32_t leave(const Cutter *cutter, SwVar var, uint32_t exit) {
    const SwPlan *plan = cutter->plan;
    uint32_t id = cutter->open[plan->webs.of_var[var]];
    if (cutter->absent &&
        (id < plan->first_segment[cutter->block] || id >= plan->first_segment[cutter->block + 1]))
        return SW_NONE;
    close_segment(cutter, &plan->segments.at[id], SW_TO_EXIT, exit);
    return id;
}

/* An end that is SW_NONE is where the variable is absent. */
static inline void add_link(const Cutter *cutter, SwVar var, SwSegmentLink link) {
    SwPlan *plan = cutter->plan;
    if (cutter->absent) {
        if (link.from == SW_NONE && link.to == SW_NONE)
            return;
        uint32_t away = cutter->away[plan->webs.of_var[var]];
        link.from = link.from == SW_NONE ? away : link.from;
        link.to = link.to == SW_NONE ? away : link.to;
    }
    SW_PUSH(plan->arena, plan->links, link);
}

static void link_edge(const Cutter *cutter, uint32_t number) {
    const SwPlan *plan = cutter->plan;
    const SwFunction *fn = plan->fn;
    const SwEdge *edge = &fn->edges[number];
    SwList live_in = sw_list(&cutter->liveness.in, edge->to);
    uint32_t exit = sw_exit_point(fn, cutter->block);
    uint32_t to = plan->first_segment[edge->to];
    for (uint32_t i = 0; i < edge->arg_count; i++) {
        SwVar var = sw_args(fn, edge)[i];
        if (plan->webs.live_param[fn->blocks[edge->to].first_param + i])
            add_link(cutter, var, (SwSegmentLink){leave(cutter, var, exit), to++, number});
    }
    for (const SwVar *var = live_in.at; var < live_in.at + live_in.count; var++)
        add_link(cutter, *var,
                 (SwSegmentLink){leave(cutter, *var, exit), is_absent(cutter, var) ? SW_NONE : to++,
                                 number});
}

static void link_block(const Cutter *cutter) {
    const SwPlan *plan = cutter->plan;
    const SwFunction *fn = plan->fn;
    const SwBlock *block = &fn->blocks[cutter->block];
    for (uint32_t id = plan->first_segment[cutter->block],
                  end = plan->first_segment[cutter->block + 1];
         id < end; id++)
        cutter->open[plan->segments.at[id].value] = id;
    for (uint32_t at = block->first_inst; block->edge_count > 1 && at < sw_block_end(block); at++)
        if (cutter->is_sunk[at])
            cutter->open[plan->webs.of_var[sw_defs(fn, &fn->insts[at])->var]] =
                cutter->open[plan->webs.of_var[sw_uses(fn, &fn->insts[at])->var]];
    for (uint32_t i = 0; i < block->edge_count; i++)
        link_edge(cutter, block->first_edge + i);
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

/* Room for every segment. Where values are absent, the links are too hard to count. */
static void reserve(const Cutter *cutter) {
    SwPlan *plan = cutter->plan;
    const SwFunction *fn = plan->fn;
    const SwLists *live_in = &cutter->liveness.in;
    uint32_t present = live_in->start[fn->block_count];
    uint64_t links = fn->edge_var_count;
    for (uint32_t i = 0; cutter->absent && i < live_in->start[fn->block_count]; i++)
        present -= cutter->absent[i];
    for (uint32_t edge = 0; !cutter->absent && edge < fn->edge_count; edge++)
        links += sw_list(live_in, fn->edges[edge].to).count;
    plan->links.capacity = (uint32_t)SW_MIN(links, SW_MAX_LIVE_PAIRS);
    plan->links.at = SW_NEW_RAW(plan->arena, SwSegmentLink, plan->links.capacity);
    plan->segments.capacity =
        fn->operand_count + fn->edge_var_count + present + (cutter->absent ? fn->var_count : 0);
    plan->segments.at = SW_NEW_RAW(plan->arena, SwSegment, plan->segments.capacity);
}

static bool has_vectors(const SwFunction *fn) {
    for (SwVar var = 0; var < fn->var_count; var++)
        if (fn->vars[var].vector)
            return true;
    return false;
}

bool sw_cut_segments(SwPlan *plan, SwError *error) {
    const SwFunction *fn = plan->fn;
    Cutter cutter = {.plan = plan,
                     .past_call =
                         has_vectors(fn) ? SW_NEW(plan->arena, uint32_t, fn->block_count) : NULL,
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
    reserve(&cutter);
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
