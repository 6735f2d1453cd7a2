/* The rules of the machine that one allocated instruction can break by itself. */
#include "core/ir/ir.h"
#include "oracles/interp/code.h"

bool sw_is_slot_access(const SwInst *inst) {
    return sw_ops[inst->op].bytes && inst->role != SW_ROLE_SOURCE && inst->area == SW_AREA_NONE;
}

static bool is_read(const SwFunction *fn, const SwInst *inst, SwReg reg) {
    for (uint32_t i = 0; i < inst->use_count; i++)
        if (sw_uses(fn, inst)[i].reg == reg)
            return true;
    return false;
}

static const char *result_objection(const SwFunction *fn, const SwInst *inst,
                                    const SwOperand *def) {
    uint32_t tied = sw_op_is(inst->op, SW_IS_TIED) ? inst->use_count : def->tied;
    if (tied && (tied > inst->use_count || sw_uses(fn, inst)[tied - 1].reg != def->reg))
        return "a tied result is not in its source's register";
    if ((def->early || sw_op_is(inst->op, SW_IS_EARLY)) && is_read(fn, inst, def->reg))
        return "an early result shares a register with a source";
    return NULL;
}

static bool is_fixed_to(const SwOperand *operand, SwReg reg) {
    return reg == SW_NO_REG || operand->reg == reg;
}

const char *sw_machine_objection(const SwFunction *fn, const SwInst *inst) {
    const SwTarget *target = fn->program->target;
    const SwOperand *defs = sw_defs(fn, inst);
    const SwOperand *uses = sw_uses(fn, inst);
    for (uint32_t i = 0; i < inst->def_count; i++) {
        const char *problem = result_objection(fn, inst, &defs[i]);
        if (problem)
            return problem;
    }
    if (sw_op_is(inst->op, SW_IS_DIVIDE) &&
        !(is_fixed_to(&uses[0], target->dividend) && is_fixed_to(&uses[1], target->divisor) &&
          is_fixed_to(&defs[0], target->quotient)))
        return "a division's operands are not in the helper's registers";
    if (inst->op == SW_OP_CALL && inst->ref == SW_NONE &&
        !is_fixed_to(&uses[0], target->callee_address))
        return "the callee's address is not in its register";
    if (sw_is_slot_access(inst) && sw_ops[inst->op].bytes != 8)
        return "an access to a slot is not 8 bytes wide";
    return NULL;
}
