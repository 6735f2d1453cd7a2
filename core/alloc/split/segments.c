/* Cuts the live ranges into segments, and links those along the edges. */
#include "core/alloc/split/plan.h"

#include "core/ir/opcodes.h"

typedef struct {
    SwPlan *plan;
    uint32_t *open;      /* by value: its latest segment */
    const bool *absent;  /* by item of `live_in`; or NULL */
    uint32_t *away;      /* by value: the segment for the blocks that it is absent from */
    uint32_t away_count; /* of those, which are the first */
    uint32_t block;
    uint32_t past_call; /* the point after the latest call */
} Cutter;

static inline uint32_t open_segment(Cutter *cutter, SwVar value, SwSegmentStart start,
                                    uint32_t from, uint32_t lead) {
    SwPlan *plan = cutter->plan;
    uint32_t id = plan->segments.count++;
    uint32_t previous = start == SW_FROM_USE ? cutter->open[value] : SW_NONE;
    uint32_t head = start == SW_FROM_USE ? plan->segments.at[previous].head : id;
    plan->segments.at[id] = (SwSegment){.value = value,
                                        .block = cutter->block,
                                        .from = from,
                                        .to = from,
                                        .previous = previous,
                                        .head = head,
                                        .start = (uint8_t)start,
                                        .lead = (uint8_t)lead,
                                        .cls = (uint8_t)plan->fn->vars[value].cls};
    return cutter->open[value] = id;
}

static inline void close_segment(const Cutter *cutter, SwSegment *segment, SwSegmentEnd end,
                                 uint32_t to) {
    if (cutter->plan->has_vectors)
        segment->barred =
            cutter->plan->fn->vars[segment->value].vector && segment->from < cutter->past_call;
    segment->end = (uint8_t)end;
    segment->to = to;
    segment->resident = true;
}

/* ---- Sites ---- */

/* A fixed or tied source gives its register up, so to live through it needs a second one. Returns
 * whether there is one. */
static bool cut_at_sources(Cutter *cutter, const SwInst *inst, uint32_t point) {
    SwPlan *plan = cutter->plan;
    uint32_t first_new = plan->segments.count;
    const SwOperand *uses = sw_uses(plan->fn, inst);
    bool may_be_tied = inst->def_count > 1 || (inst->def_count && uses[-1].tied);
    bool is_constrained = false;
    for (uint32_t i = 0, count = inst->use_count; i < count; i++) {
        if (uses[i].var == SW_NONE)
            continue;
        SwVar value = plan->webs.of_var[uses[i].var];
        uint32_t id = cutter->open[value];
        if (id < first_new) {
            close_segment(cutter, &plan->segments.at[id], SW_TO_USE, point);
            id = open_segment(cutter, value, SW_FROM_USE, point + 1, 1);
        }
        if (uses[i].reg != SW_NO_REG || (may_be_tied && sw_is_tied_source(plan->fn, inst, i))) {
            SwSegment *segment = &plan->segments.at[id];
            segment->from = segment->to = point;
            segment->lead = 0;
            is_constrained = true;
        }
        plan->segment_of[inst->first_operand + inst->def_count + i] = id;
    }
    return is_constrained;
}

/* A constant takes a register at its definition only if it is kept from there on. Returns whether
 * any result is constrained. */
static bool cut_at_results(Cutter *cutter, const SwInst *inst, uint32_t point) {
    SwPlan *plan = cutter->plan;
    bool is_constrained = false;
    for (uint32_t i = 0, count = inst->def_count; i < count; i++) {
        SwOperand def = sw_defs(plan->fn, inst)[i];
        bool optional = plan->remat_def[def.var] != SW_NONE;
        bool spans = def.early | (def.tied != 0);
        uint32_t lead = optional || def.reg != SW_NO_REG ? 0 : 1U + spans;
        is_constrained |= spans | (def.reg != SW_NO_REG);
        plan->segment_of[inst->first_operand + i] = open_segment(
            cutter, plan->webs.of_var[def.var], SW_FROM_DEF, point + 2 - optional, lead);
    }
    return is_constrained;
}

/* A result that is fixed outside the registers must leave at once. So a copy that follows it is a
 * site even if it is deleted, though one with no operands. */
static void cut_at_site(Cutter *cutter, uint32_t at) {
    SwPlan *plan = cutter->plan;
    const SwInst *inst = &plan->fn->insts[at];
    uint32_t point = plan->point_count;
    bool is_special = cut_at_sources(cutter, inst, point);
    is_special |= cut_at_results(cutter, inst, point);
    is_special |= inst->clobbers || sw_op_is(inst->op, SW_IS_COPY);
    plan->sites.at[plan->sites.count++] = (SwSite){at, !is_special};
    plan->special_sites.at[plan->special_sites.count] = (SwSpecialSite){at, cutter->block, point};
    plan->special_sites.count += is_special;
    plan->point_count += 2;
    cutter->past_call = inst->op == SW_OP_CALL ? point + 2 : cutter->past_call;
    if (is_special && plan->fates[at + 1] != SW_KEPT &&
        sw_fixed_at(plan->fn, inst).writing & ~plan->regs) {
        plan->sites.at[plan->sites.count++] = (SwSite){at + 1, false};
        plan->point_count += 2;
    }
}

/* ---- Blocks ---- */

/* `item` points into `live_in`. */
static bool is_absent(const Cutter *cutter, const SwVar *item) {
    return cutter->absent && cutter->absent[item - cutter->plan->live_in.items];
}

static void enter_block(Cutter *cutter) {
    SwPlan *plan = cutter->plan;
    const SwBlock *block = &plan->fn->blocks[cutter->block];
    SwList live_in = sw_list(&plan->live_in, cutter->block);
    uint32_t entry = plan->point_count++;
    for (uint32_t i = block->first_param; i < block->first_param + block->param_count; i++)
        if (plan->webs.live_param[i])
            open_segment(cutter, plan->webs.of_var[plan->fn->edge_vars[i]], SW_FROM_ENTRY, entry,
                         0);
    for (const SwVar *value = live_in.at; value < live_in.at + live_in.count; value++) {
        if (!is_absent(cutter, value)) {
            open_segment(cutter, *value, SW_FROM_ENTRY, entry, 0);
            continue;
        }
        SwSegment *away = &plan->segments.at[cutter->open[*value] = cutter->away[*value]];
        away->from = SW_MIN(away->from, entry);
        away->to = entry + 2 * block->inst_count + 1;
    }
}

/* `to` is not known yet, unless the value is absent there. It counts the entry segments from
 * `away_count`. */
static inline void add_link(const Cutter *cutter, SwVar value, uint32_t to, uint32_t edge) {
    SwPlan *plan = cutter->plan;
    uint32_t from = cutter->open[value];
    if (from >= cutter->away_count)
        close_segment(cutter, &plan->segments.at[from], SW_TO_EXIT, plan->point_count);
    if (from != to || from >= cutter->away_count)
        SW_PUSH(plan->arena, plan->links, (SwSegmentLink){from, to, edge});
}

static void link_edge(const Cutter *cutter, uint32_t number) {
    const SwPlan *plan = cutter->plan;
    const SwFunction *fn = plan->fn;
    const SwEdge *edge = &fn->edges[number];
    SwList live_in = sw_list(&plan->live_in, edge->to);
    uint32_t to = cutter->away_count;
    uint32_t first = plan->links.count;
    for (uint32_t i = 0; i < edge->arg_count; i++)
        if (plan->webs.live_param[fn->blocks[edge->to].first_param + i])
            add_link(cutter, plan->webs.of_var[sw_args(fn, edge)[i]], to++, number);
    for (const SwVar *value = live_in.at; value < live_in.at + live_in.count; value++)
        add_link(cutter, *value, is_absent(cutter, value) ? cutter->away[*value] : to++, number);
    plan->links_of[number] = (SwSpan){first, plan->links.count};
}

static void cut_block(Cutter *cutter) {
    SwPlan *plan = cutter->plan;
    const SwFunction *fn = plan->fn;
    const SwBlock *block = &fn->blocks[cutter->block];
    SwBlockPlan *layout = &plan->blocks[cutter->block];
    layout->sites.start = plan->sites.count;
    layout->points.start = plan->point_count;
    layout->segments.start = plan->segments.count;
    enter_block(cutter);
    layout->entry_segments = plan->segments.count - layout->segments.start;
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++)
        if (plan->fates[at] == SW_KEPT)
            cut_at_site(cutter, at);
    for (uint32_t at = block->first_inst; block->edge_count > 1 && at < sw_block_end(block); at++)
        if (plan->fates[at] == SW_SUNK)
            cutter->open[plan->webs.of_var[sw_defs(fn, &fn->insts[at])->var]] =
                cutter->open[plan->webs.of_var[sw_uses(fn, &fn->insts[at])->var]];
    layout->sites.end = plan->sites.count;
    layout->points.end = plan->point_count;
    layout->segments.end = plan->segments.count;
    for (uint32_t i = 0; i < block->edge_count; i++)
        link_edge(cutter, block->first_edge + i);
}

/* ---- The function ---- */

static void cut_absences(Cutter *cutter) {
    SwPlan *plan = cutter->plan;
    cutter->away = sw_new_ids(plan->arena, plan->value_count);
    for (cutter->block = 0; cutter->block < plan->fn->block_count; cutter->block++) {
        SwList live_in = sw_list(&plan->live_in, cutter->block);
        for (const SwVar *value = live_in.at; value < live_in.at + live_in.count; value++) {
            if (!is_absent(cutter, value) || cutter->away[*value] != SW_NONE)
                continue;
            cutter->away[*value] = open_segment(cutter, *value, SW_FROM_ENTRY, SW_NONE, 0);
            plan->segments.at[cutter->away[*value]].end = SW_TO_EXIT;
            plan->segments.at[cutter->away[*value]].barred = true;
        }
    }
    cutter->away_count = plan->segments.count;
}

/* Room for every site and segment. Where values are absent, the links are too hard to count. */
static void reserve(const Cutter *cutter) {
    SwPlan *plan = cutter->plan;
    const SwFunction *fn = plan->fn;
    const SwLists *live_in = &plan->live_in;
    uint32_t present = live_in->start[fn->block_count];
    uint64_t links = fn->edge_var_count;
    for (uint32_t i = 0; cutter->absent && i < live_in->start[fn->block_count]; i++)
        present -= cutter->absent[i];
    for (uint32_t edge = 0; !cutter->absent && edge < fn->edge_count; edge++)
        links += sw_list(live_in, fn->edges[edge].to).count;
    plan->links.capacity = (uint32_t)SW_MIN(links, SW_MAX_LIVE_PAIRS);
    plan->links.at = SW_NEW_RAW(plan->arena, SwSegmentLink, plan->links.capacity);
    plan->links_of = SW_NEW_RAW(plan->arena, SwSpan, fn->edge_count);
    plan->segments.capacity =
        fn->operand_count + fn->edge_var_count + present + (cutter->absent ? fn->var_count : 0);
    plan->segments.at = SW_NEW_RAW(plan->arena, SwSegment, plan->segments.capacity);
    plan->blocks = SW_NEW_RAW(plan->arena, SwBlockPlan, fn->block_count);
    plan->sites.at = SW_NEW_RAW(plan->arena, SwSite, fn->inst_count);
    plan->special_sites.at = SW_NEW_RAW(plan->arena, SwSpecialSite, fn->inst_count);
    plan->segment_of = sw_new_ids(plan->arena, fn->operand_count);
}

void sw_cut_segments(SwPlan *plan) {
    Cutter cutter = {.plan = plan,
                     .open = sw_new_ids(plan->arena, plan->value_count),
                     .absent = sw_find_hopeless(plan)};
    reserve(&cutter);
    if (cutter.absent)
        cut_absences(&cutter);
    for (uint32_t i = 0; i < plan->fn->block_count; i++) {
        cutter.block = plan->cfg.order[i];
        cut_block(&cutter);
    }
    for (uint32_t i = 0; i < cutter.away_count; i++)
        plan->segments.at[i].to = SW_MIN(plan->segments.at[i].to, plan->point_count);
    for (SwSegmentLink *link = plan->links.at; link < plan->links.at + plan->links.count; link++)
        if (link->to >= cutter.away_count)
            link->to += plan->blocks[plan->ways[link->edge].to].segments.start - cutter.away_count;
}
