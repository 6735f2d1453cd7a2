#include "core/alloc/swcc/layout.h"

#include "core/alloc/common.h"
#include "core/analysis/webs.h"
#include "core/ir/loaded.h"

#define LEAST_COUNT 0.001 /* stands for a count of 0: positive, and far below 1 */

double sw_swcc_frequency(const SwccLayout *layout, uint64_t count) {
    return (count ? (double)count : LEAST_COUNT) / (double)layout->problem->frequencies.unit;
}

double sw_swcc_load_cost(const SwccLayout *layout, SwVar value) {
    const SwWeights *weights = &layout->problem->weights;
    uint32_t remat_def = layout->remat_defs[value];
    if (remat_def != SW_NONE && layout->fn->insts[remat_def].op == SW_OP_UNDEF)
        return 0;
    return (double)(remat_def == SW_NONE ? weights->load
                                         : sw_remat_weight(layout->problem, remat_def)) /
           SW_WEIGHT_UNIT;
}

double sw_swcc_store_cost(const SwccLayout *layout, SwVar value) {
    uint32_t weight = layout->remat_defs[value] == SW_NONE ? layout->problem->weights.store : 0;
    return (double)weight / SW_WEIGHT_UNIT;
}

bool sw_swcc_pays_to_save(SwccLayout *layout, SwClass cls, double gain) {
    const SwWeights *weights = &layout->problem->weights;
    double cost = (double)(weights->load + weights->store) / SW_WEIGHT_UNIT *
                  layout->segments.at[0].frequency;
    layout->forgone[cls] += gain;
    if (layout->forgone[cls] < cost)
        return false;
    layout->forgone[cls] = 0;
    return true;
}

SwRegSet sw_swcc_held_regs(const SwccLayout *layout, uint32_t boundary) {
    SwRegSet regs = 0;
    for (uint32_t i = 0; i < layout->holds[boundary].count; i++)
        regs |= sw_reg_bit(layout->holds[boundary].at[i].reg);
    return regs;
}

SwRegSet sw_swcc_grant(const SwccLayout *layout, const SwccSegment *segment) {
    return layout->problem->regs & ~sw_swcc_held_regs(layout, segment->in) &
           ~sw_swcc_held_regs(layout, segment->in + 1);
}

static SwccRef *ref_of(SwccLayout *layout, SwccStep *step, SwVar value) {
    for (uint32_t i = 0; i < step->ref_count; i++)
        if (swcc_refs(layout, step)[i].value == value)
            return &swcc_refs(layout, step)[i];
    SW_PUSH(layout->arena, layout->refs, (SwccRef){.value = value, .fixed = SW_NO_REG});
    return &swcc_refs(layout, step)[step->ref_count++];
}

/* Adds a step for the instruction's operands from `first` up to `end`. */
static void add_step(SwccLayout *layout, uint32_t at, uint32_t first, uint32_t end, bool pinned) {
    const SwInst *inst = &layout->fn->insts[at];
    const SwOperand *operands = sw_defs(layout->fn, inst);
    const SwVar *value_of = layout->webs.of_var;
    SwccStep step = {at, layout->refs.count, 0, pinned, SW_NONE};
    if (sw_inst_is_copy(layout->fn, inst) && value_of[operands[0].var] == value_of[operands[1].var])
        step.copied = value_of[operands[0].var];
    for (uint32_t i = first; i < end && step.copied == SW_NONE; i++) {
        if (operands[i].var == SW_NONE)
            continue;
        SwccRef *ref = ref_of(layout, &step, value_of[operands[i].var]);
        bool fixed_in_set = sw_has_reg(layout->problem->regs, operands[i].reg);
        ref->writes |= i < inst->def_count;
        ref->reads |= i >= inst->def_count;
        ref->needs_reg |= fixed_in_set || operands[i].reg == SW_NO_REG;
        ref->fixed = fixed_in_set ? operands[i].reg : ref->fixed;
    }
    layout->segments.at[layout->segments.count - 1].fixed |=
        sw_fixed_regs(operands + first, end - first);
    SW_PUSH(layout->arena, layout->steps, step);
}

static void open_segment(SwccLayout *layout, uint32_t block) {
    uint32_t in = layout->boundaries.count - 1;
    layout->boundaries.at[in].after = layout->segments.count;
    SW_PUSH(layout->arena, layout->segments,
            (SwccSegment){block, in, layout->steps.count, 0,
                          sw_swcc_frequency(layout, layout->problem->frequencies.blocks[block]),
                          0});
}

static void close_segment(SwccLayout *layout, const SwInst *last) {
    uint32_t number = layout->segments.count - 1;
    SwRegSet fixed = sw_fixed_regs(sw_defs(layout->fn, last), last->def_count + last->use_count);
    layout->segments.at[number].end_step = layout->steps.count;
    SW_PUSH(layout->arena, layout->boundaries,
            (SwccBoundary){number, SW_NONE, last->clobbers | fixed, last->op == SW_OP_CALL});
}

static void cut_block(SwccLayout *layout, uint32_t number) {
    const SwBlock *block = &layout->fn->blocks[number];
    SW_PUSH(layout->arena, layout->boundaries,
            (SwccBoundary){SW_NONE, SW_NONE, number ? 0 : ~0ULL, false});
    open_segment(layout, number);
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
        const SwInst *inst = &layout->fn->insts[at];
        uint32_t count = inst->def_count + inst->use_count;
        bool last = at + 1 == sw_block_end(block);
        if (last || !(inst->clobbers & layout->problem->regs)) {
            add_step(layout, at, 0, count, last || !at);
            continue;
        }
        add_step(layout, at, inst->def_count, count, true);
        close_segment(layout, inst);
        open_segment(layout, number);
        add_step(layout, at, 0, inst->def_count, true);
    }
    close_segment(layout, sw_terminator(layout->fn, block));
    layout->first_segment[number + 1] = layout->segments.count;
}

static void find_live_out(const SwccLayout *layout, const SwBlock *block, SwSet *live) {
    const SwEdge *edges = sw_edges(layout->fn, block);
    live->count = 0;
    for (const SwEdge *edge = edges; edge < edges + block->edge_count; edge++) {
        SwList live_in = sw_list(&layout->liveness.in, edge->to);
        for (uint32_t i = 0; i < live_in.count; i++)
            sw_set_add(live, layout->webs.of_var[live_in.at[i]]);
        for (uint32_t i = 0, to = 0, from = 0; i < edge->arg_count; i++)
            if (swcc_argument(layout, edge, i, &to, &from))
                sw_set_add(live, from);
    }
}

static void mark_alive(SwccLayout *layout, uint32_t block, uint32_t first_ref, SwSet *live) {
    find_live_out(layout, &layout->fn->blocks[block], live);
    for (uint32_t i = layout->refs.count; i-- > first_ref;) {
        SwccRef *ref = &layout->refs.at[i];
        ref->alive = sw_set_has(live, ref->value);
        if (ref->reads)
            sw_set_add(live, ref->value);
        else
            sw_set_remove(live, ref->value);
    }
}

bool sw_swcc_layout(SwArena *arena, const SwProblem *problem, SwccLayout *layout, SwError *error) {
    const SwFunction *fn = problem->function;
    *layout =
        (SwccLayout){.arena = arena,
                     .problem = problem,
                     .fn = fn,
                     .preds = sw_preds(arena, fn),
                     .remat_defs = sw_find_remat_defs(arena, fn),
                     .refs = {SW_NEW_RAW(arena, SwccRef, fn->operand_count), 0, fn->operand_count},
                     .first_segment = SW_NEW(arena, uint32_t, fn->block_count + 1),
                     .unsaved = sw_costly_regs(fn)};
    if (!sw_liveness(arena, fn, &layout->preds, &layout->liveness, error))
        return false;
    bool *joinable = SW_NEW(arena, bool, fn->var_count);
    for (SwVar var = 0; var < fn->var_count; var++)
        joinable[var] = layout->remat_defs[var] == SW_NONE;
    layout->webs = sw_coalesce_webs(arena, problem, &layout->liveness, joinable, SW_WEBS_DISJOINT);
    SwSet live = sw_set_new(arena, fn->var_count);
    for (uint32_t block = 0; block < fn->block_count; block++) {
        uint32_t first_ref = layout->refs.count;
        cut_block(layout, block);
        mark_alive(layout, block, first_ref, &live);
    }
    layout->holds = SW_NEW(arena, SwccHolds, layout->boundaries.count);
    return true;
}
