/* Operands in memory, in the spill model. Such an operand is loaded or stored like any other, but
 * takes a register only by choice. That choice must be taken if the value is in a register on
 * either side, and for all but one operand of an instruction. */
#include "oracles/bound/spill/model.h"

static bool is_free(const SwModel *model, uint32_t id, SwLiberty wanted) {
    const SwOperand *operand = &model->values->fn->operands[id];
    return (model->liberties[id] & wanted) && operand->reg == SW_NO_REG && !operand->early &&
           !model->values->is_cramped[id];
}

static bool lives_on(const SwModel *model, uint32_t value, uint32_t ref) {
    return model->segments->is_live[ref + value + 1];
}

/* The witness has no slot for a result that is dead. */
static bool result_may_fold(const SwModel *model, uint32_t id) {
    uint32_t value = model->values->of_operand[id];
    return sw_is_counted(model, value) && !sw_is_constant(model, value) &&
           is_free(model, id, SW_MAY_FOLD) &&
           (model->form != SW_MODEL_STRICT ||
            lives_on(model, value, model->segments->refs.start[value]));
}

static void add_fold(SwModel *model, SwFold fold) {
    uint32_t result_ref =
        fold.result == SW_NONE ? SW_NONE : model->segments->refs.start[fold.result];
    fold.choice = sw_keep_choice(model, result_ref == SW_NONE ? fold.source_ref : result_ref);
    if (fold.source != SW_NONE)
        model->fold_choice[fold.source_ref] = fold.choice;
    if (fold.result != SW_NONE)
        model->fold_choice[result_ref] = fold.choice;
    SW_PUSH(model->arena, model->folds, fold);
}

/* It gains only if no operand of the instruction needs the value in a register. To put a constant
 * in a slot for a tied operand costs no less than to make room for it. */
static void consider_source(SwModel *model, uint32_t value, uint32_t ref) {
    const SwValues *values = model->values;
    SwFold fold = {model->segments->refs.items[ref], value, ref, .result = SW_NONE};
    const SwInst *inst = sw_inst_at(values, fold.position);
    bool is_strict = model->form == SW_MODEL_STRICT;
    SwLiberty wanted = !sw_is_constant(model, value) ? SW_MAY_FOLD
                       : is_strict                   ? SW_MAY_FOLD_CONSTANT
                                                     : SW_MAY_FOLD | SW_MAY_FOLD_CONSTANT;
    uint32_t count = 0;
    for (uint32_t i = 0; i < inst->use_count; i++) {
        uint32_t id = inst->first_operand + inst->def_count + i;
        if (values->of_operand[id] != value)
            continue;
        uint32_t tied = sw_tied_result(values->fn, inst, i);
        if (!is_free(model, id, wanted) ||
            (tied != SW_NONE && !result_may_fold(model, inst->first_operand + tied)))
            return;
        count++;
        fold.result =
            tied == SW_NONE ? fold.result : values->of_operand[inst->first_operand + tied];
    }
    if (fold.result == SW_NONE || (count == 1 && !sw_is_constant(model, value) &&
                                   !(is_strict && lives_on(model, value, ref))))
        add_fold(model, fold);
}

/* A result that is tied goes with its source, unless that is not counted. */
static void consider_result(SwModel *model, uint32_t value, uint32_t position) {
    const SwValues *values = model->values;
    const SwInst *inst = sw_inst_at(values, position);
    const uint32_t *operands = values->of_operand + inst->first_operand;
    for (uint32_t i = 0; i < inst->def_count; i++) {
        uint32_t tied = sw_defs(values->fn, inst)[i].tied;
        bool is_alone = !tied || (model->form != SW_MODEL_STRICT &&
                                  !sw_is_counted(model, operands[inst->def_count + tied - 1]));
        if (operands[i] == value && is_alone && result_may_fold(model, inst->first_operand + i))
            add_fold(model, (SwFold){position, SW_NONE, SW_NONE, .result = value});
    }
}

void sw_find_folds(SwModel *model) {
    const SwLists *refs = &model->segments->refs;
    model->fold_choice = sw_new_ids(model->arena, refs->start[model->values->list.count]);
    for (uint32_t value = 0; value < model->values->list.count; value++) {
        for (uint32_t ref = refs->start[value];
             sw_is_counted(model, value) && ref < refs->start[value + 1]; ref++) {
            if (model->segments->is_def[ref])
                consider_result(model, value, refs->items[ref]);
            else
                consider_source(model, value, ref);
        }
    }
}

/* The segments that meet at the fold's operands. Returns how many. */
static uint32_t list_sides(const SwModel *model, const SwFold *fold, uint32_t sides[3]) {
    uint32_t count = 0;
    if (fold->source != SW_NONE) {
        sides[count++] = fold->source_ref + fold->source;
        sides[count++] = fold->source_ref + fold->source + 1;
    }
    if (fold->result != SW_NONE)
        sides[count++] = sw_first_seg(model->segments, fold->result) + 1;
    return count;
}

void sw_mark_folded(const SwModel *model, bool *is_constrained) {
    for (uint32_t i = 0; i < model->folds.count; i++) {
        uint32_t sides[3];
        for (uint32_t count = list_sides(model, &model->folds.at[i], sides); count-- > 0;)
            is_constrained[sides[count]] |= is_constrained[model->folds.at[i].choice];
    }
}

/* A constant that is read from memory costs a load, whatever it takes to repeat. */
static void constrain_fold(SwModel *model, const SwFold *fold) {
    const SwProblem *problem = model->problem;
    uint32_t value = fold->source == SW_NONE ? fold->result : fold->source;
    uint64_t frequency = problem->frequencies.blocks[model->values->list.at[value].block];
    SwWide load = sw_edit_price(problem, problem->weights.load, frequency);
    SwUnknown in_register = model->taken[fold->choice];
    uint32_t sides[3];
    model->linear.scale = (float)load;
    for (uint32_t count = list_sides(model, fold, sides); count-- > 0;)
        sw_require_at_most(&model->linear, model->taken[sides[count]], in_register);
    SwWide extra = load - sw_reload_price(model, value, frequency);
    sw_linear_charge(&model->linear, SW_ONE, extra);
    sw_linear_charge(&model->linear, in_register, -extra);
}

void sw_constrain_folds(SwModel *model) {
    SwPairs open = {0};
    for (uint32_t i = 0; i < model->folds.count; i++)
        if (model->taken[model->folds.at[i].choice] != SW_ONE)
            SW_PUSH(model->arena, open, (SwPair){model->folds.at[i].position, i});
    SwLists by_position = sw_group(model->arena, &open, model->values->fn->inst_count);
    for (uint32_t position = 0; position < by_position.key_count; position++) {
        SwList here = sw_list(&by_position, position);
        for (uint32_t i = 0; i < here.count; i++)
            constrain_fold(model, &model->folds.at[here.at[i]]);
        if (here.count < 2)
            continue;
        for (uint32_t i = 0; i < here.count; i++)
            sw_linear_term(&model->linear, model->taken[model->folds.at[here.at[i]].choice], 1);
        sw_linear_at_least(&model->linear, here.count - 1);
    }
}
