#include "oracles/llvm/liberties.h"

#include "core/ir/loaded.h"
#include "core/support/graph.h"

typedef struct {
    const SwLlvmImport *import;
    const SwLlvmStage *stage;
    const SwFunction *fn;
    SwLists forms;         /* by LLVM's instruction */
    uint32_t *definitions; /* by variable: how many it has */
} Survey;

const SwProbeInst *sw_llvm_original(const SwLlvmImport *import, uint32_t at) {
    return import->origins[at] == SW_NONE ? NULL : &import->code.insts[import->origins[at]];
}

const SwProbeOperand *sw_llvm_virtual(const SwLlvmImport *import, uint32_t at, uint32_t id) {
    uint32_t place = import->operands[id].place;
    const SwProbeOperand *operand =
        place == SW_NO_PLACE
            ? NULL
            : &sw_llvm_operands(&import->code, sw_llvm_original(import, at))[place];
    return operand && operand->base == SW_PROBE_VIRTUAL ? operand : NULL;
}

bool sw_llvm_is_ordinary(const SwLlvmImport *import, uint32_t at) {
    const SwInst *inst = &import->function->insts[at];
    return (inst->op == SW_OP_OPAQUE || inst->op == SW_OP_OPAQUE_BR) && !inst->flags &&
           sw_llvm_original(import, at);
}

/* ---- Repeats ---- */

static bool might_repeat(const Survey *survey, uint32_t at) {
    const unsigned traits = SW_PROBE_PURE | SW_PROBE_REMAT | SW_PROBE_LOADS;
    const SwInst *inst = &survey->fn->insts[at];
    const SwOperand *operands = sw_defs(survey->fn, inst);
    if (inst->def_count != 1 || operands->tied ||
        (sw_llvm_original(survey->import, at)->traits & traits) != (SW_PROBE_PURE | SW_PROBE_REMAT))
        return false;
    for (uint32_t i = 0; i <= inst->use_count; i++)
        if (operands[i].reg != SW_NO_REG || (i && operands[i].var == operands->var))
            return false;
    return true;
}

/* It can run anywhere: it names no register, such as the flags, that the import leaves out. */
static bool can_repeat(const Survey *survey, uint32_t at) {
    const SwInst *inst = &survey->fn->insts[at];
    const SwProbeInst *original = sw_llvm_original(survey->import, at);
    const SwProbeOperand *operands = sw_llvm_operands(&survey->import->code, original);
    uint32_t named = 0;
    for (uint32_t i = 0; i < original->operand_count; i++)
        named += !(operands[i].flags & SW_PROBE_CONSTANT);
    return named == 1U + inst->use_count && inst->use_count <= SW_MOST_REPEAT_SOURCES &&
           !sw_defs(survey->fn, inst)->early && !(original->traits & SW_PROBE_READS_CONSTANT) &&
           !sw_is_in_tuple(survey->import->machine, &survey->import->code, operands);
}

/* ---- Folds ---- */

/* How many forms fold the operand; and of those, how many to a slot and to a loaded constant. */
typedef struct {
    uint32_t all, slots, constants;
} Folds;

static Folds count_folds(const Survey *survey, uint32_t at, uint32_t id) {
    const SwLlvmImport *import = survey->import;
    uint32_t place = import->operands[id].place;
    SwList forms = sw_list(&survey->forms, import->origins[at]);
    Folds folds = {0};
    for (uint32_t i = 0; i < forms.count; i++) {
        const SwProbeForm *form = &survey->stage->forms[forms.at[i]];
        if (form->folded_use != place && form->folded_def != place)
            continue;
        folds.all++;
        if (form->load == SW_NONE)
            folds.slots++;
        else
            folds.constants +=
                sw_is_loaded_constant(&survey->fn->insts[import->positions[form->load]]);
    }
    return folds;
}

static bool repeats_previous(const SwFunction *fn, uint32_t at, uint32_t id) {
    return id > fn->insts[at].first_operand + fn->insts[at].def_count &&
           fn->operands[id].var == fn->operands[id - 1].var;
}

static bool is_hub(const SwLlvmImport *import, uint32_t at) {
    return import->positions[import->origins[at]] != at;
}

/* A copy can always be a spill or a reload, and a hub stands for jumps of several kinds. */
static SwLiberty might_fold(const Survey *survey, uint32_t at, uint32_t id) {
    bool might = sw_llvm_original(survey->import, at)->role == SW_PROBE_COPY ||
                 is_hub(survey->import, at) || count_folds(survey, at, id).all ||
                 (repeats_previous(survey->fn, at, id) && count_folds(survey, at, id - 1).all);
    return might ? SW_MAY_FOLD : 0;
}

/* Both sources of `test` fold as one, which the first has as a second form. */
static SwLiberty can_fold(const Survey *survey, uint32_t at, uint32_t id) {
    const SwInst *inst = &survey->fn->insts[at];
    if (is_hub(survey->import, at) ||
        (inst->def_count && survey->import->operands[inst->first_operand].keeps_rest) ||
        (sw_llvm_original(survey->import, at)->traits & SW_PROBE_RETURN))
        return 0;
    if (repeats_previous(survey->fn, at, id))
        return count_folds(survey, at, id - 1).slots > 1 ? SW_MAY_FOLD : 0;
    Folds folds = count_folds(survey, at, id);
    bool is_constant = folds.constants && survey->definitions[survey->fn->operands[id].var] == 1;
    return (folds.slots ? SW_MAY_FOLD : 0) | (is_constant ? SW_MAY_FOLD_CONSTANT : 0);
}

static void survey_inst(const Survey *survey, uint32_t at, SwLibertyKind kind,
                        SwLiberty *liberties) {
    const SwInst *inst = &survey->fn->insts[at];
    bool is_certain = kind == SW_LIBERTIES_CERTAIN;
    bool repeats = might_repeat(survey, at) && (!is_certain || can_repeat(survey, at));
    if (repeats)
        liberties[inst->first_operand] = SW_MAY_REPEAT;
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++) {
        uint32_t id = inst->first_operand + i;
        /* A fold would leave no instruction to repeat. */
        if (sw_llvm_virtual(survey->import, at, id) && !(is_certain && repeats))
            liberties[id] |= (is_certain ? can_fold : might_fold)(survey, at, id);
    }
}

SwLiberty *sw_llvm_liberties(SwArena *arena, const SwLlvmImport *import, const SwLlvmStage *stage,
                             SwLibertyKind kind) {
    SW_SCRATCH(scratch, arena);
    const SwFunction *fn = import->function;
    SwPairs forms = {0};
    for (uint32_t i = 0; i < stage->form_count; i++)
        SW_PUSH(scratch, forms, (SwPair){stage->forms[i].inst, i});
    const Survey survey = {import, stage, fn,
                           sw_group(scratch, &forms, import->code.head->inst_count),
                           SW_NEW(scratch, uint32_t, fn->var_count)};
    for (const SwInst *inst = fn->insts; inst < fn->insts + fn->inst_count; inst++)
        for (uint32_t i = 0; i < inst->def_count; i++)
            survey.definitions[sw_defs(fn, inst)[i].var]++;
    SwLiberty *liberties = SW_NEW(arena, SwLiberty, fn->operand_count);
    for (uint32_t at = 0; at < fn->inst_count; at++)
        if (sw_llvm_is_ordinary(import, at))
            survey_inst(&survey, at, kind, liberties);
    return liberties;
}
