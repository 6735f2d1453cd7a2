#include "core/ir/narrow.h"

#include "core/ir/details.h"
#include "core/ir/ir.h"
#include "core/support/error.h"
#include "core/support/set.h"
#include "core/target/target.h"

static uint32_t operand_count(const SwInst *inst) {
    return (uint32_t)inst->def_count + inst->use_count;
}

static SwRegSet narrow_regs(const SwFunction *fn, const SwOperand *operand) {
    const SwRegClass *narrow = sw_constraint(fn, operand)->narrow;
    return narrow ? sw_regs_of_class(narrow) : 0;
}

static bool is_cramped(const SwProblem *problem, const SwInst *inst, SwRegSet members) {
    const SwFunction *fn = problem->function;
    const SwOperand *operands = sw_defs(fn, inst);
    uint32_t rivals = 0;
    for (uint32_t i = 0; i < operand_count(inst); i++)
        rivals += narrow_regs(fn, &operands[i]) != 0;
    return sw_reg_count(members & problem->regs & ~sw_fixed_regs(operands, operand_count(inst))) <
           rivals;
}

/* One instruction, whose narrow operands are being fixed. */
typedef struct {
    const SwProblem *problem;
    const SwInst *inst;
    SwOperand *operands;                   /* the copy's */
    SwRegSet choices[2 * SW_MAX_OPERANDS]; /* 0 for an operand that needs no fixing */
    uint32_t steps_left;
} Fixer;

static SwRegSet choices_of(const Fixer *fixer, uint32_t index) {
    const SwFunction *fn = fixer->problem->function;
    SwRegSet members = narrow_regs(fn, &sw_defs(fn, fixer->inst)[index]);
    bool may_leave = members && is_cramped(fixer->problem, fixer->inst, members);
    SwRegSet regs = may_leave ? sw_function_regs(fn, (SwRegLimit){0}) : fixer->problem->regs;
    return members ? members & regs : regs;
}

/* The registers of the other fixed operands that this one may not share. */
static SwRegSet taken_from(const Fixer *fixer, uint32_t index) {
    const SwOperand *operand = &fixer->operands[index];
    bool is_result = index < fixer->inst->def_count;
    SwRegSet taken = 0;
    for (uint32_t i = 0; i < operand_count(fixer->inst); i++) {
        const SwOperand *other = &fixer->operands[i];
        bool same_side = (i < fixer->inst->def_count) == is_result;
        if (i != index && sw_is_fixed(other) &&
            (same_side ? other->var != operand->var : other->early || operand->early))
            taken |= sw_reg_bit(other->reg);
    }
    return taken;
}

/* Best is one in the set that costs no save, and that no argument or result would want. */
static SwReg best_of(const Fixer *fixer, SwRegSet regs) {
    const SwTarget *target = fixer->problem->function->program->target;
    SwRegSet popular = sw_reg_bit(target->result[SW_INT]) | sw_reg_bit(target->result[SW_FLOAT]);
    for (uint32_t i = 0; i < target->arg_count; i++)
        popular |= sw_reg_bit(target->args[SW_INT][i]) | sw_reg_bit(target->args[SW_FLOAT][i]);
    const SwRegSet wishes[] = {fixer->problem->regs, ~sw_target_preserved(target),
                               fixer->inst->clobbers, ~popular};
    for (size_t i = 0; i < SW_COUNT(wishes); i++)
        regs = regs & wishes[i] ? regs & wishes[i] : regs;
    return sw_first_reg(regs);
}

static bool fix_from(Fixer *fixer, uint32_t index) {
    while (index < operand_count(fixer->inst) && !fixer->choices[index])
        index++;
    if (index == operand_count(fixer->inst))
        return true;
    SwOperand *operand = &fixer->operands[index];
    uint32_t twin = operand->tied ? fixer->inst->def_count + operand->tied - 1U : index;
    SwRegSet left = fixer->choices[index] & ~taken_from(fixer, index) & ~taken_from(fixer, twin);
    for (; left && fixer->steps_left; left &= ~sw_reg_bit(operand->reg)) {
        fixer->steps_left--;
        fixer->operands[twin].reg = operand->reg = best_of(fixer, left);
        if (fix_from(fixer, index + 1))
            return true;
    }
    fixer->operands[twin].reg = operand->reg = SW_NO_REG;
    return false;
}

/* A tied pair is fixed as one, and then needs no tie. */
static bool fix_inst(const SwProblem *problem, const SwInst *inst, SwOperand *operands) {
    enum { MOST_STEPS = 10000 };
    const SwFunction *fn = problem->function;
    Fixer fixer = {problem, inst, operands, .steps_left = MOST_STEPS};
    for (uint32_t i = 0; i < operand_count(inst); i++)
        fixer.choices[i] = narrow_regs(fn, &sw_defs(fn, inst)[i]) ? choices_of(&fixer, i) : 0;
    for (uint32_t i = 0; i < inst->def_count; i++) {
        uint32_t twin = inst->def_count + operands[i].tied - 1U;
        if (!operands[i].tied || !(fixer.choices[i] | fixer.choices[twin]))
            continue;
        SwRegSet any = ~(SwRegSet)0;
        fixer.choices[i] = (fixer.choices[i] ? fixer.choices[i] : any) &
                           (fixer.choices[twin] ? fixer.choices[twin] : any);
        fixer.choices[twin] = 0;
        if (!fixer.choices[i])
            return false;
    }
    bool fixed = fix_from(&fixer, 0);
    for (uint32_t i = 0; i < inst->def_count; i++)
        operands[i].tied = fixer.choices[i] ? 0 : operands[i].tied;
    return fixed;
}

bool sw_fix_narrow_operands(SwArena *arena, const SwProblem *problem, SwProblem *fixed,
                            SwError *error) {
    const SwFunction *fn = problem->function;
    *fixed = *problem;
    if (!fn->details)
        return true;
    SwFunction *copy = sw_copy(arena, fn, 1, sizeof *fn);
    copy->operands = sw_copy(arena, fn->operands, fn->operand_count, sizeof(SwOperand));
    copy->details = NULL;
    fixed->function = copy;
    for (uint32_t at = 0; at < fn->inst_count; at++)
        if (sw_ops[fn->insts[at].op].form == SW_FORM_OPAQUE &&
            !fix_inst(problem, &fn->insts[at], sw_defs(copy, &fn->insts[at])))
            return sw_refuse(error, 0,
                             "block %s, instruction %u: its operands do not fit their classes",
                             fn->blocks[sw_block_of(fn, at)].name,
                             at - fn->blocks[sw_block_of(fn, at)].first_inst);
    return true;
}

bool sw_keeps_to_classes(const SwFunction *fn, const SwAllocation *allocation) {
    for (uint32_t i = 0; i < fn->operand_count; i++) {
        SwRegSet members = narrow_regs(fn, &fn->operands[i]);
        if (members && !sw_has_reg(members, allocation->regs[i]))
            return false;
    }
    return true;
}
