/* The capacity of each point: the registers that the instruction's operands leave for values that
 * live through it. Where the pressure is within it, assign.c always finds a register. */
#include "core/alloc/split/plan.h"

SwFixed sw_fixed_at(const SwFunction *fn, const SwInst *inst) {
    SwFixed fixed = {0};
    for (int i = 0; i < inst->def_count + inst->use_count; i++) {
        const SwOperand *operand = &sw_defs(fn, inst)[i];
        if (!sw_is_fixed(operand))
            continue;
        if (i < inst->def_count)
            fixed.writing |= sw_reg_bit(operand->reg);
        if (i >= inst->def_count || operand->early)
            fixed.reading |= sw_reg_bit(operand->reg);
    }
    return fixed;
}

bool sw_is_tied_source(const SwFunction *fn, const SwInst *inst, uint32_t use) {
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (sw_defs(fn, inst)[i].tied == use + 1)
            return true;
    return false;
}

/* Of the operands that are not fixed, by class. */
typedef struct {
    int32_t reading[SW_CLASSES], writing[SW_CLASSES];
    int32_t spanning[SW_CLASSES]; /* results that hold their registers at both points */
} OperandCounts;

/* Whether another source's register will hold this one's value too. */
static bool can_share(const SwFunction *fn, const SwInst *inst, uint32_t use) {
    const SwOperand *uses = sw_uses(fn, inst);
    for (uint32_t i = 0; i < inst->use_count; i++)
        if (i != use && uses[i].var == uses[use].var && uses[i].reg == SW_NO_REG &&
            (i < use || sw_is_tied_source(fn, inst, i)))
            return true;
    return false;
}

static OperandCounts count_operands(const SwPlan *plan, const SwInst *inst) {
    const SwFunction *fn = plan->fn;
    OperandCounts operands = {0};
    for (uint32_t i = 0; i < inst->def_count; i++) {
        const SwOperand *def = &sw_defs(fn, inst)[i];
        SwClass cls = fn->vars[def->var].cls;
        SwVar value = plan->segments.at[plan->segment_of[inst->first_operand + i]].value;
        if (def->reg != SW_NO_REG || plan->remat_def[value] != SW_NONE)
            continue;
        operands.writing[cls]++;
        operands.reading[cls] += def->early || def->tied;
        operands.spanning[cls] += def->early || def->tied;
    }
    for (uint32_t i = 0; i < inst->use_count; i++) {
        const SwOperand *use = &sw_uses(fn, inst)[i];
        if (use->reg == SW_NO_REG && !sw_is_tied_source(fn, inst, i) && !can_share(fn, inst, i))
            operands.reading[fn->vars[use->var].cls]++;
    }
    return operands;
}

static int32_t count_without(SwRegSet regs, int32_t count, SwRegSet forbidden) {
    return regs & forbidden ? (int32_t)sw_reg_count(regs & ~forbidden) : count;
}

static void count_inst(const SwPlan *plan, const SwInst *inst, uint32_t point,
                       const SwCapacity *capacity) {
    OperandCounts operands = count_operands(plan, inst);
    SwFixed fixed = sw_fixed_at(plan->fn, inst);
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++) {
        SwRegSet regs = plan->problem->regs & sw_class_regs(cls);
        int32_t *points = capacity->of[cls] + point;
        int32_t all = capacity->of[cls][0];
        int32_t through = count_without(regs, all, inst->clobbers | fixed.reading | fixed.writing);
        points[0] =
            count_without(regs, all, fixed.reading | (operands.spanning[cls] ? fixed.writing : 0)) -
            operands.reading[cls];
        points[1] = count_without(regs, all, fixed.writing) - operands.writing[cls];
        points[1] = SW_MIN(points[1], through);
        points[1] = SW_MIN(points[1], count_without(regs, all, fixed.reading | fixed.writing) -
                                          operands.spanning[cls]);
    }
}

SwCapacity sw_count_capacity(const SwPlan *plan) {
    const SwFunction *fn = plan->fn;
    SwCapacity capacity;
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++) {
        int32_t all = (int32_t)sw_reg_count(plan->problem->regs & sw_class_regs(cls));
        capacity.of[cls] = SW_NEW_RAW(plan->arena, int32_t, plan->point_count);
        for (uint32_t point = 0; point < plan->point_count; point++)
            capacity.of[cls][point] = all;
    }
    for (uint32_t block = 0; block < fn->block_count; block++)
        for (uint32_t at = fn->blocks[block].first_inst; at < sw_block_end(&fn->blocks[block]);
             at++)
            if (!sw_is_coalesced(plan, &fn->insts[at]))
                count_inst(plan, &fn->insts[at], sw_read_point(block, at), &capacity);
    return capacity;
}
