/* A call on AArch64 keeps only the lower halves of q8 to q15, and Windows's convention does so with
 * some of x86's. An allocator knows only whole registers, so it is not given those where it
 * matters.
 */
#include "core/llvm/narrow.h"
#include "core/support/set.h"

/* Whether a call is crossed by a variable of which more than 8 bytes are read somewhere. */
static bool has_wide_across_call(SwArena *arena, const SwLlvmImport *import) {
    const SwFunction *fn = import->function;
    bool *is_wide = SW_NEW(arena, bool, fn->var_count);
    for (uint32_t i = 0; i < fn->operand_count; i++)
        if (import->operands[i].bytes > 8)
            is_wide[fn->operands[i].var] = true;
    const SwVarList *live_in = sw_live_in(arena, fn);
    SwSet live = sw_set_new(arena, fn->var_count);
    for (const SwBlock *block = fn->blocks; live_in && block < fn->blocks + fn->block_count;
         block++) {
        live.count = 0;
        for (uint32_t i = 0; i < block->edge_count; i++) {
            const SwVarList *next = &live_in[sw_edges(fn, block)[i].to];
            for (const SwVar *var = next->vars; var < next->vars + next->count; var++)
                if (is_wide[*var])
                    sw_set_add(&live, *var);
        }
        for (uint32_t at = sw_block_end(block); at-- > block->first_inst;) {
            const SwInst *inst = &fn->insts[at];
            for (uint32_t i = 0; i < inst->def_count; i++)
                sw_set_remove(&live, sw_defs(fn, inst)[i].var);
            if (inst->clobbers && live.count)
                return true;
            for (uint32_t i = 0; i < inst->use_count; i++)
                if (is_wide[sw_uses(fn, inst)[i].var])
                    sw_set_add(&live, sw_uses(fn, inst)[i].var);
        }
    }
    return !live_in;
}

/* The floating-point roots of which the mask destroys the top, and not the bottom. */
static SwRegSet partly_kept(const SwLlvmMachine *machine, uint32_t mask) {
    const SwProbePart *part = machine->dump->parts.at[mask];
    SwRegSet roots = 0;
    for (SwRegSet rest = sw_class_regs(SW_FLOAT) & ~sw_roots_in(machine, mask); rest;) {
        SwReg root = sw_take_reg(&rest);
        uint32_t top =
            machine->first_byte[root] + sw_llvm_view(machine, SW_FLOAT, UINT8_MAX)->bytes - 1;
        for (uint32_t i = 0; i < part->extent_count; i++)
            if (top - sw_part_extents(part)[i].first < sw_part_extents(part)[i].count)
                roots |= sw_reg_bit(root);
    }
    return roots;
}

SwRegSet sw_llvm_withheld(SwArena *arena, const SwLlvmImport *import) {
    const SwLlvmCode *code = &import->code;
    SwRegSet roots = 0;
    for (uint32_t i = 0, last = SW_NONE; i < code->head->operand_count; i++) {
        if (code->operands[i].base != SW_PROBE_MASK || code->operands[i].part == last)
            continue;
        last = code->operands[i].part;
        roots |= partly_kept(import->machine, last);
    }
    SW_SCRATCH(scratch, arena);
    return roots && has_wide_across_call(scratch, import) ? roots & ~import->reserved : 0;
}
