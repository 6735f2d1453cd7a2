#include "core/alloc/common.h"

#include "core/ir/ir.h"
#include "core/support/error.h"
#include "core/target/target.h"

SwRegSet sw_costly_regs(const SwFunction *fn) {
    SwRegSet costly =
        sw_target_preserved(fn->program->target) & ~sw_fixed_regs(fn->operands, fn->operand_count);
    for (uint32_t at = 0; at < fn->inst_count; at++)
        costly &= ~fn->insts[at].clobbers;
    return costly;
}

bool sw_refuse_inst(const SwFunction *fn, uint32_t at, SwError *error) {
    const SwBlock *block = &fn->blocks[sw_block_of(fn, at)];
    return sw_refuse(error, 0, "block %s, instruction %u: %s needs more registers than are given",
                     block->name, at - block->first_inst, sw_op_name(fn->insts[at].op));
}
