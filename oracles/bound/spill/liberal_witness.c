/* A witness that takes liberties. It is built as a narrow allocation, in which an operand in memory
 * is fixed to a register outside the set, and a repeat has its inputs in the upper bytes of `to`.
 * It is then made wide. */
#include "core/ir/loaded.h"
#include "core/ir/wide_allocation.h"
#include "core/support/set.h"
#include "oracles/bound/spill/witness.h"

/* ---- The repeats of one edge ---- */

typedef struct {
    SwParallelCopy *copy;
    SwSolution solution;
    uint32_t edge;
    SwPairs wanted; /* value and destination */
    SwPairs placed; /* value and a register that keeps it until the edge ends */
    SwRegSet free;
    SW_VEC(SwEdit) edits; /* those that follow the parallel copy */
} Repeater;

static bool is_repeated(const Repeater *repeater, uint32_t value) {
    const SwModel *model = repeater->solution.model;
    for (uint32_t i = model->first_supply[repeater->edge];
         i < model->first_supply[repeater->edge + 1]; i++)
        if (model->supplies.at[i].value == value)
            return repeater->copy->reg_of[value] == SW_NO_REG &&
                   sw_value_of(repeater->solution.columns, model->supplies.at[i].repeated);
    return false;
}

static SwReg register_among(SwPairs pairs, uint32_t value) {
    for (uint32_t i = 0; i < pairs.count; i++)
        if (pairs.at[i].key == value && !sw_is_slot(pairs.at[i].item))
            return (SwReg)pairs.at[i].item;
    return SW_NO_REG;
}

static SwReg deliver(Repeater *repeater, uint32_t value, SwReg spare);

/* One source that is wanted nowhere else comes in the result's register. */
static void repeat(Repeater *repeater, uint32_t value, SwReg reg) {
    const SwValues *values = repeater->copy->values;
    const SwRecipe *recipe = &repeater->solution.model->recipes[value];
    SwEdit edit = {sw_on_edge(values->fn, repeater->edge), SW_EDIT_REMAT, reg,
                   values->order[recipe->position]};
    uint32_t carried = SW_NONE;
    for (uint32_t i = 0; i < SW_MOST_REPEAT_SOURCES; i++) {
        uint32_t source = recipe->sources[i];
        SwReg input = source == SW_NONE || source == carried
                          ? reg
                          : deliver(repeater, source, carried == SW_NONE ? reg : SW_NO_REG);
        carried = input == reg && source != SW_NONE ? source : carried;
        edit.to |= (SwLoc)input << 8 * (i + 1);
    }
    SW_PUSH(repeater->copy->mover.arena, repeater->edits, edit);
}

/* Returns a register that will have the value; or SW_NO_REG, which the checker will reject. */
static SwReg deliver(Repeater *repeater, uint32_t value, SwReg spare) {
    SwRegSet file = sw_class_regs(repeater->copy->values->list.at[value].cls);
    SwReg reg = register_among(repeater->placed, value);
    if (reg != SW_NO_REG)
        return reg;
    reg = register_among(repeater->wanted, value);
    if (reg == SW_NO_REG)
        reg = sw_has_reg(file, spare) ? spare : sw_first_reg(repeater->free & file);
    repeater->free &= ~sw_reg_bit(reg);
    if (is_repeated(repeater, value))
        repeat(repeater, value, reg);
    else if (reg != SW_NO_REG)
        sw_add_destination(repeater->copy, value, reg);
    if (reg != spare)
        SW_PUSH(repeater->copy->mover.arena, repeater->placed, (SwPair){value, reg});
    return reg;
}

void sw_emit_with_repeats(SwParallelCopy *copy, SwSolution solution, uint32_t edge) {
    SwArena *arena = copy->mover.arena;
    SwPoint point = sw_on_edge(copy->values->fn, edge);
    Repeater repeater = {copy, solution, edge, copy->pending, .free = copy->usable};
    copy->pending = (SwPairs){0};
    for (uint32_t i = 0; i < repeater.wanted.count; i++) {
        SwPair each = repeater.wanted.at[i];
        repeater.free &= sw_is_slot(each.item) ? ~(SwRegSet)0 : ~sw_reg_bit((SwReg)each.item);
        if (is_repeated(&repeater, each.key))
            continue;
        sw_add_destination(copy, each.key, each.item);
        SW_PUSH(arena, repeater.placed, each);
    }
    for (uint32_t i = 0; i < repeater.wanted.count; i++) {
        SwPair each = repeater.wanted.at[i];
        SwLoc from =
            is_repeated(&repeater, each.key) ? deliver(&repeater, each.key, SW_NO_REG) : each.item;
        if (from != each.item)
            SW_PUSH(arena, repeater.edits, (SwEdit){point, SW_EDIT_MOVE, each.item, from});
    }
    sw_emit_parallel_copy(copy, point, 0);
    for (uint32_t i = 0; i < repeater.edits.count; i++)
        sw_allocation_add(arena, copy->mover.allocation, repeater.edits.at[i]);
}

/* ---- Folds ---- */

typedef struct {
    SwFunction fn;
    SwRegSet stand_ins; /* the registers that stand for memory */
    SwLoc *slots;       /* by operand: where it is folded, SW_POOL included; else SW_NONE */
} Folded;

static SwLoc memory_of(SwSolution solution, const SwSlotIntervals *intervals, uint32_t value) {
    if (sw_is_constant(solution.model, value))
        return SW_POOL;
    return intervals->first[value] < intervals->first[value + 1]
               ? intervals->list.at[intervals->first[value]].slot
               : SW_NONE;
}

static bool fold_operands(SwSolution solution, const SwSlotIntervals *intervals, const SwFold *fold,
                          Folded *folded) {
    const SwValues *values = solution.model->values;
    const SwInst *inst = sw_inst_at(values, fold->position);
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++) {
        uint32_t id = inst->first_operand + i;
        uint32_t value = values->of_operand[id];
        if (value == SW_NONE || (value != fold->source && value != fold->result))
            continue;
        SwReg stand_in = values->list.at[value].cls == SW_INT
                             ? values->fn->program->target->stack_pointer
                             : SW_REGS - 1;
        folded->slots[id] = memory_of(solution, intervals, value);
        if (folded->slots[id] == SW_NONE || sw_has_reg(solution.model->problem->regs, stand_in))
            return false;
        folded->fn.operands[id].reg = stand_in;
        folded->fn.operands[id].tied = 0;
        folded->stand_ins |= sw_reg_bit(stand_in);
    }
    return true;
}

static bool is_stand_in(const Folded *folded, SwLoc loc) {
    return loc < SW_REGS && sw_has_reg(folded->stand_ins, (SwReg)loc);
}

/* What is read from a stand-in is the result of the instruction before. */
static void drop_stand_ins(const Folded *folded, SwAllocation *allocation) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < allocation->edit_count; i++) {
        SwEdit edit = allocation->edits[i];
        bool is_move = edit.kind == SW_EDIT_MOVE;
        if (is_move && is_stand_in(folded, edit.from) && edit.point < folded->fn.inst_count) {
            const SwInst *before = &folded->fn.insts[edit.point - 1];
            for (uint32_t k = 0; k < before->def_count; k++)
                if (folded->slots[before->first_operand + k] != SW_NONE)
                    edit.from = folded->slots[before->first_operand + k];
        }
        if (!is_stand_in(folded, edit.to) && !(is_move && edit.to == edit.from))
            allocation->edits[kept++] = edit;
    }
    allocation->edit_count = kept;
}

/* ---- The wide form ---- */

static void widen(SwArena *arena, const SwFunction *fn, const Folded *folded,
                  SwAllocation *allocation) {
    SwLocation *inputs =
        SW_NEW(arena, SwLocation, (size_t)allocation->edit_count * SW_MOST_REPEAT_SOURCES);
    for (size_t i = 0; i < allocation->edit_count; i++) {
        SwEdit *edit = &allocation->edits[i];
        if (edit->kind != SW_EDIT_REMAT)
            continue;
        for (uint32_t k = 0; k < SW_MOST_REPEAT_SOURCES; k++)
            inputs[i * SW_MOST_REPEAT_SOURCES + k] = edit->to >> 8 * (k + 1) & UINT8_MAX;
        edit->to &= UINT8_MAX;
    }
    SwWideAllocation *wide = sw_allocation_widen(arena, fn, allocation);
    for (size_t i = 0; i < wide->edit_count; i++)
        wide->edits[i].inputs = inputs + i * SW_MOST_REPEAT_SOURCES;
    for (uint32_t id = 0; id < fn->operand_count; id++)
        if (folded->slots[id] != SW_NONE)
            wide->locations[id] =
                folded->slots[id] == SW_POOL ? SW_POOL : sw_wide_location(folded->slots[id]);
}

/* A repeat just after its deleted instruction is that instruction, and what led up to it comes
 * before. The edits of one point lie together. */
static void restore_originals(const SwFunction *fn, const SwLiberty *liberties,
                              SwAllocation *allocation) {
    SwWideAllocation *wide = allocation->wide;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < wide->edit_count; i++) {
        SwWideEdit edit = wide->edits[i];
        const SwInst *inst = edit.kind == SW_EDIT_REMAT ? &fn->insts[edit.from] : NULL;
        if (!inst || edit.point != edit.from + 1 || !allocation->deleted[edit.from] ||
            !(liberties[inst->first_operand] & SW_MAY_REPEAT)) {
            wide->edits[kept++] = edit;
            continue;
        }
        for (uint32_t k = kept; k > 0 && wide->edits[k - 1].point == edit.point; k--)
            wide->edits[k - 1].point = edit.from;
        allocation->deleted[edit.from] = false;
        for (uint32_t k = 0; k <= inst->use_count; k++)
            wide->locations[inst->first_operand + k] = k ? edit.inputs[k - 1] : edit.to;
    }
    wide->edit_count = kept;
}

SwAllocation *sw_build_liberal_witness(SwArena *arena, SwSolution solution, const SwSeams *seams) {
    SwModel model = *solution.model;
    SwValues values = *model.values;
    const SwSlotIntervals intervals = sw_slot_intervals(arena, solution);
    Folded folded = {*values.fn, 0, sw_new_ids(arena, values.fn->operand_count)};
    folded.fn.operands =
        sw_copy(arena, folded.fn.operands, folded.fn.operand_count, sizeof(SwOperand));
    for (uint32_t i = 0; i < model.folds.count; i++)
        if (!sw_is_taken(solution, model.folds.at[i].choice) &&
            !fold_operands(solution, &intervals, &model.folds.at[i], &folded))
            return NULL;
    values.fn = &folded.fn;
    model.values = &values;
    SwAllocation *allocation =
        sw_build_witness(arena, (SwSolution){&model, solution.columns, solution.is_hasty});
    if (!allocation)
        return NULL;
    drop_stand_ins(&folded, allocation);
    allocation = sw_close_seams(arena, seams, allocation);
    widen(arena, seams->source, &folded, allocation);
    restore_originals(seams->source, model.liberties, allocation);
    return allocation;
}
