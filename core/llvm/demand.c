#include "core/llvm/demand.h"

#include "core/analysis/cfg.h"
#include "core/ir/loaded.h"
#include "core/ir/wide_allocation.h"
#include "core/llvm/webs.h"
#include "core/support/set.h"
#include "core/target/target.h"

#include <string.h>

typedef struct {
    SwArena *arena;
    const SwLlvmImport *import;
    const SwFunction *fn;
    const SwAllocation *allocation;
    SwLists edits; /* by point */
    SwDemand demand;
    uint32_t width; /* of a state: a byte for each location, which says how much of it is read */
    uint8_t *on_entry, *now;
    SwActions *kept; /* on the last pass, receives the live actions, backwards; else NULL */
} Analysis;

/* ---- Runs ---- */

static void add(Analysis *analysis, SwActions *run, SwActionKind kind, SwLoc to, uint32_t from) {
    if (kind != SW_ACTION_MOVE && kind != SW_ACTION_INST &&
        analysis->fn->insts[from].op == SW_OP_UNDEF)
        kind = SW_ACTION_UNDEFINE;
    SW_PUSH(analysis->arena, *run, (SwAction){(uint8_t)kind, .to = to, .from = from});
}

/* LLVM has no swap, so one goes through a slot of its own, the last. */
static void add_edits(Analysis *analysis, SwActions *run, SwPoint point) {
    SwList numbers = sw_list(&analysis->edits, point);
    SwLoc spare = sw_slot(analysis->demand.slot_count - 1);
    for (uint32_t i = 0; i < numbers.count; i++) {
        const SwWideEdit *edit = &analysis->demand.wide->edits[numbers.at[i]];
        if (edit->kind == SW_EDIT_REMAT) {
            add(analysis, run, SW_ACTION_REPEAT, edit->to, edit->from);
            const SwInst *inst = &analysis->fn->insts[edit->from];
            if (!sw_inst_is_remat(analysis->fn, inst))
                run->at[run->count - 1].inputs =
                    sw_copy(analysis->arena, edit->inputs, inst->use_count, sizeof(SwLoc));
            continue;
        }
        if (edit->kind == SW_EDIT_SWAP)
            add(analysis, run, SW_ACTION_MOVE, spare, edit->to);
        add(analysis, run, SW_ACTION_MOVE, sw_narrow_location(edit->to),
            sw_narrow_location(edit->from));
        if (edit->kind == SW_EDIT_SWAP)
            add(analysis, run, SW_ACTION_MOVE, edit->from, spare);
    }
}

/* A constant that has changed places may no longer find the flags dead. */
static void add_inst(Analysis *analysis, SwActions *run, uint32_t at) {
    const SwInst *inst = &analysis->fn->insts[at];
    const SwLoc *regs = analysis->demand.places + inst->first_operand;
    if (analysis->allocation->deleted[at])
        return;
    if (sw_inst_is_copy(analysis->fn, inst))
        add(analysis, run, SW_ACTION_MOVE, regs[0], regs[1]);
    else if (sw_inst_is_remat(analysis->fn, inst))
        add(analysis, run, analysis->allocation->order ? SW_ACTION_REPEAT : SW_ACTION_KEEP, regs[0],
            at);
    else
        add(analysis, run, SW_ACTION_INST, 0, at);
}

/* What follows a call that throws runs on neither edge unless it is put on both. */
static void list_block(Analysis *analysis, uint32_t number, bool throws) {
    const SwBlock *block = &analysis->fn->blocks[number];
    const uint32_t *order = analysis->allocation->order;
    SwActions *run = &analysis->demand.blocks[number];
    uint32_t end = sw_block_end(block) - throws;
    for (uint32_t position = block->first_inst; position < end; position++) {
        add_edits(analysis, run, sw_before(order ? order[position] : position));
        add_inst(analysis, run, order ? order[position] : position);
    }
    for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
        if (throws)
            add_edits(analysis, &analysis->demand.edges[edge], sw_before(end));
        add_edits(analysis, &analysis->demand.edges[edge], sw_on_edge(analysis->fn, edge));
    }
}

static void list_places(Analysis *analysis) {
    const SwWideAllocation *wide = analysis->demand.wide;
    SwLoc *places = SW_NEW(analysis->arena, SwLoc, analysis->fn->operand_count);
    SwLocation last = SW_SPILL_AREA;
    for (const SwWideEdit *edit = wide->edits; edit && edit < wide->edits + wide->edit_count;
         edit++)
        last = SW_MAX(last, SW_MAX(edit->to, edit->kind == SW_EDIT_MOVE ? edit->from : 0));
    for (uint32_t id = 0; id < analysis->fn->operand_count; id++)
        last = SW_MAX(last, wide->locations[id] < SW_POOL ? wide->locations[id] : 0);
    analysis->demand.slot_count = sw_narrow_location(last) - SW_REGS + 3;
    for (uint32_t id = 0; id < analysis->fn->operand_count; id++)
        places[id] = wide->locations[id] < SW_POOL ? sw_narrow_location(wide->locations[id])
                                                   : sw_pool_place(&analysis->demand);
    analysis->demand.places = places;
}

static void list_actions(Analysis *analysis) {
    const SwFunction *fn = analysis->fn;
    SwPairs pairs = {0};
    for (uint32_t i = 0; i < analysis->demand.wide->edit_count; i++)
        SW_PUSH(analysis->arena, pairs, (SwPair){analysis->demand.wide->edits[i].point, i});
    analysis->edits = sw_group(analysis->arena, &pairs, sw_on_edge(fn, fn->edge_count));
    bool *throws = SW_NEW(analysis->arena, bool, fn->block_count);
    for (uint32_t i = 0; i < analysis->import->code.head->block_count; i++)
        throws[analysis->import->blocks[i].head] = analysis->import->blocks[i].thrower != SW_NONE;
    for (uint32_t number = 0; number < fn->block_count; number++)
        list_block(analysis, number, throws[number]);
}

/* ---- Backwards ---- */

static void keep(const Analysis *analysis, SwAction action) {
    if (analysis->kept)
        SW_PUSH(analysis->arena, *analysis->kept, action);
}

/* The registers' values end here, so any later read of one is of something undefined. */
static void lose(const Analysis *analysis, SwRegSet regs) {
    while (regs) {
        SwReg reg = sw_take_reg(&regs);
        if (analysis->now[reg])
            keep(analysis, (SwAction){SW_ACTION_UNDEFINE, analysis->now[reg], .to = reg});
        analysis->now[reg] = 0;
    }
}

static void pass_inst(const Analysis *analysis, SwAction action) {
    const SwInst *inst = &analysis->fn->insts[action.from];
    const SwLoc *regs = analysis->demand.places + inst->first_operand;
    const SwLlvmOperand *origins = analysis->import->operands + inst->first_operand;
    uint8_t *after = analysis->demand.bytes_after + inst->first_operand;
    uint8_t *now = analysis->now;
    uint32_t count = (uint32_t)inst->def_count + inst->use_count;
    for (uint32_t i = 0; i < inst->def_count; i++) {
        after[i] = now[regs[i]];
        now[regs[i]] = 0;
    }
    lose(analysis, inst->clobbers);
    for (uint32_t i = inst->def_count; i < count; i++)
        after[i] = now[regs[i]];
    for (uint32_t i = 0; i < count; i++) {
        uint8_t read = i >= inst->def_count    ? origins[i].bytes
                       : origins[i].keeps_rest ? after[i]
                                               : 0;
        now[regs[i]] = SW_MAX(now[regs[i]], read);
    }
    keep(analysis, action);
}

static void pass_action(const Analysis *analysis, SwAction action) {
    uint8_t *now = analysis->now;
    if (action.kind == SW_ACTION_INST) {
        pass_inst(analysis, action);
        return;
    }
    if (!now[action.to] || (action.kind == SW_ACTION_MOVE && action.to == action.from))
        return;
    SwClass cls = sw_reg_class((SwReg)(sw_is_slot(action.to) ? action.from : action.to));
    action.bytes = (uint8_t)sw_llvm_view(analysis->import->machine, cls, now[action.to])->bytes;
    now[action.to] = 0;
    if (action.kind == SW_ACTION_MOVE) {
        action.is_last = !now[action.from];
        now[action.from] = SW_MAX(now[action.from], action.bytes);
    }
    const SwInst *inst = action.inputs ? &analysis->fn->insts[action.from] : NULL;
    for (uint32_t i = 0; inst && i < inst->use_count; i++)
        now[action.inputs[i]] = SW_MAX(
            now[action.inputs[i]], analysis->import->operands[inst->first_operand + 1 + i].bytes);
    keep(analysis, action);
}

/* On the last pass, the run is replaced by its live actions. */
static void pass_run(Analysis *analysis, SwActions *run, bool is_last, SwRegSet lost_before) {
    SwActions kept = {0};
    analysis->kept = is_last ? &kept : NULL;
    for (uint32_t i = run->count; i-- > 0;)
        pass_action(analysis, run->at[i]);
    lose(analysis, lost_before);
    analysis->kept = NULL;
    if (!is_last)
        return;
    run->count = 0;
    while (kept.count)
        SW_PUSH(analysis->arena, *run, kept.at[--kept.count]);
}

/* Returns whether more is read on entry than was known. */
static bool pass_block(Analysis *analysis, uint32_t number, uint8_t *on_exit, bool is_last) {
    const SwFunction *fn = analysis->fn;
    const SwBlock *block = &fn->blocks[number];
    size_t width = analysis->width;
    memset(on_exit, 0, width);
    for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
        memcpy(analysis->now, analysis->on_entry + fn->edges[edge].to * width, width);
        pass_run(analysis, &analysis->demand.edges[edge], is_last, 0);
        for (size_t i = 0; i < width; i++)
            on_exit[i] = SW_MAX(on_exit[i], analysis->now[i]);
    }
    memcpy(analysis->now, on_exit, width);
    pass_run(analysis, &analysis->demand.blocks[number], is_last,
             number ? 0 : sw_function_regs(fn, (SwRegLimit){0}));
    bool changed = memcmp(analysis->on_entry + number * width, analysis->now, width) != 0;
    memcpy(analysis->on_entry + number * width, analysis->now, width);
    return changed;
}

static void analyse(Analysis *analysis) {
    const uint32_t blocks = analysis->fn->block_count;
    uint8_t *on_exit = SW_NEW(analysis->arena, uint8_t, analysis->width);
    memset(analysis->on_entry, 0, (size_t)analysis->width * blocks);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t number = blocks; number-- > 0;)
            changed |= pass_block(analysis, number, on_exit, false);
    }
    for (uint32_t number = 0; number < blocks; number++)
        pass_block(analysis, number, on_exit, true);
}

static void rename_registers(Analysis *analysis, const SwProblem *problem) {
    SW_SCRATCH(scratch, analysis->arena);
    SwRegSet *live_in = SW_NEW(scratch, SwRegSet, analysis->fn->block_count);
    for (size_t number = 0; number < analysis->fn->block_count; number++)
        for (SwReg reg = 0; reg < SW_REGS; reg++)
            live_in[number] |=
                analysis->on_entry[number * analysis->width + reg] ? sw_reg_bit(reg) : 0;
    SwLlvmWebs webs =
        sw_llvm_webs(scratch, analysis->import, &problem->frequencies, live_in, &analysis->demand);
    sw_llvm_rename(scratch, problem, &webs);
}

SwDemand sw_llvm_demand(SwArena *arena, const SwLlvmImport *import, const SwProblem *problem,
                        const SwAllocation *allocation) {
    const SwFunction *fn = import->function;
    Analysis analysis = {arena, import, fn, allocation,
                         .demand = {.wide = sw_wide_form(arena, fn, allocation),
                                    .blocks = SW_NEW(arena, SwActions, fn->block_count),
                                    .edges = SW_NEW(arena, SwActions, fn->edge_count),
                                    .bytes_after = SW_NEW(arena, uint8_t, fn->operand_count)}};
    list_places(&analysis);
    list_actions(&analysis);
    analysis.width = sw_slot(analysis.demand.slot_count);
    analysis.on_entry = SW_NEW(arena, uint8_t, (size_t)analysis.width * fn->block_count);
    analysis.now = SW_NEW(arena, uint8_t, analysis.width);
    analyse(&analysis);
    if (fn->program->target == &sw_x86_64) {
        rename_registers(&analysis, problem);
        analyse(&analysis);
    }
    return analysis.demand;
}
