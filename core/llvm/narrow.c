#include "core/llvm/narrow.h"

#include "core/support/set.h"
#include "core/target/target.h"

bool sw_narrow_is_own(const SwLlvmMachine *machine, const SwLlvmCode *code,
                      const SwProbeOperand *operand) {
    return !(operand->flags & SW_PROBE_RESERVED) && sw_operand_roots(machine, code, operand);
}

bool sw_llvm_costs_a_load(const SwLlvmMachine *machine, const SwProbeInst *inst) {
    return (inst->traits & SW_PROBE_READS_CONSTANT) && machine->target != &sw_riscv64;
}

bool sw_narrow_keeps_rest(const SwLlvmMachine *machine, const SwLlvmCode *code,
                          const SwProbeOperand *result) {
    return result->base == SW_PROBE_VIRTUAL && !(result->flags & SW_PROBE_UNDEF) &&
           !sw_is_in_tuple(machine, code, result) &&
           machine->dump->parts.at[result->part]->written_bytes < code->values[result->id].bytes;
}

/* Whether its first operand is a register of ours, of which it writes the lowest bytes and keeps
 * none. Its other results must be dead, or only say that more of that register is live. */
static bool has_one_result(const SwLlvmMachine *machine, const SwLlvmCode *code,
                           const SwProbeInst *inst) {
    const SwProbeOperand *result = sw_llvm_operands(code, inst);
    if (!sw_narrow_is_own(machine, code, result) ||
        sw_operand_extent(machine, code, result).first ||
        sw_narrow_keeps_rest(machine, code, result))
        return false;
    for (const SwProbeOperand *other = result + 1; other < result + inst->operand_count; other++) {
        if (!(other->flags & SW_PROBE_DEF))
            continue;
        bool is_same = other->base == result->base &&
                       (other->base == SW_PROBE_VIRTUAL
                            ? other->id == result->id
                            : machine->roots[other->id] == machine->roots[result->id]);
        if (!is_same && (sw_operand_roots(machine, code, other) || !(other->flags & SW_PROBE_DEAD)))
            return false;
    }
    return true;
}

static uint32_t count_sources(const SwLlvmCode *code, const SwProbeInst *inst) {
    const SwProbeOperand *operands = sw_llvm_operands(code, inst);
    uint32_t count = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        count += !(operands[i].flags & (SW_PROBE_DEF | SW_PROBE_CONSTANT));
    return count;
}

static SwClass file_of(SwRegSet roots) { return sw_reg_class(sw_first_reg(roots)); }

static SwNarrowKind copy_kind(const SwLlvmMachine *machine, const SwLlvmCode *code,
                              const SwProbeInst *inst) {
    const SwProbeOperand *to = &sw_llvm_operands(code, inst)[inst->to];
    const SwProbeOperand *from = &sw_llvm_operands(code, inst)[inst->from];
    SwRegSet roots = sw_operand_roots(machine, code, from);
    if (to->base == SW_PROBE_SLOT || from->base == SW_PROBE_SLOT)
        return SW_NARROW_TRANSFER;
    if (!has_one_result(machine, code, inst) || count_sources(code, inst) > 1)
        return SW_NARROW_PLAIN;
    if (sw_has_reg(roots, machine->target->zero[SW_INT]) && from->base == SW_PROBE_PHYSICAL)
        return SW_NARROW_ZERO;
    if (!roots && (from->flags & SW_PROBE_CONSTANT))
        return SW_NARROW_CONSTANT;
    if (!sw_narrow_is_own(machine, code, from))
        return SW_NARROW_PLAIN;
    if (from->flags & SW_PROBE_UNDEF)
        return SW_NARROW_UNDEF;
    return sw_operand_members(machine, code, from).count ==
                       sw_operand_members(machine, code, to).count &&
                   file_of(roots) == file_of(sw_operand_roots(machine, code, to)) &&
                   !sw_operand_extent(machine, code, from).first
               ? SW_NARROW_COPY
               : SW_NARROW_PLAIN;
}

SwNarrowKind sw_narrow_kind(const SwLlvmMachine *machine, const SwLlvmCode *code,
                            const SwProbeInst *inst) {
    const SwProbeOperand *operands = sw_llvm_operands(code, inst);
    if (inst->role == SW_PROBE_COPY)
        return copy_kind(machine, code, inst);
    if (inst->role == SW_PROBE_KILL)
        return SW_NARROW_NOTHING;
    if (inst->role == SW_PROBE_IMPLICIT_DEF)
        return has_one_result(machine, code, inst) ? SW_NARROW_UNDEF : SW_NARROW_PLAIN;
    bool is_jump = (inst->traits & SW_PROBE_BARRIER) && inst->operand_count == 1 &&
                   operands->base == SW_PROBE_BLOCK;
    if (is_jump || (inst->traits & (SW_PROBE_FRAME_SETUP | SW_PROBE_EH_LABEL)))
        return SW_NARROW_MARKER;
    return sw_llvm_is_constant(code, inst) && !count_sources(code, inst) &&
                   has_one_result(machine, code, inst) &&
                   sw_operand_members(machine, code, operands).count == 1
               ? SW_NARROW_CONSTANT
               : SW_NARROW_PLAIN;
}

bool sw_narrow_has_operand(const SwLlvmMachine *machine, const SwLlvmCode *code,
                           const SwProbeInst *inst, const SwProbeOperand *operand) {
    if (!sw_narrow_is_own(machine, code, operand))
        return false;
    if (operand->flags & SW_PROBE_USE)
        return !(operand->flags & SW_PROBE_UNDEF);
    return !(inst->traits & SW_PROBE_CALL) || !(operand->flags & SW_PROBE_DEAD) ||
           operand->base == SW_PROBE_VIRTUAL;
}

static const char *name_operand(SwArena *arena, const SwLlvmDump *dump, const SwLlvmCode *code,
                                const SwProbeOperand *operand) {
    if (operand->base == SW_PROBE_BLOCK)
        return "%bb";
    return sw_is_register(operand) && !(operand->flags & SW_PROBE_RESERVED)
               ? "_"
               : sw_llvm_operand_text(arena, dump, code, operand);
}

const char *sw_narrow_name(SwArena *arena, const SwLlvmDump *dump, const SwLlvmCode *code,
                           const SwProbeInst *inst) {
    return sw_llvm_fill_shape(arena, dump, code, inst, name_operand);
}
