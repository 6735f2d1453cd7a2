/* The blocks of an imported function. An allocator may put code on any of their edges, so each must
 * be one that LLVM's code can be given a block for. */
#include "core/llvm/narrow.h"
#include "core/support/error.h"

#include <stdlib.h>

static uint32_t block_end(const SwProbeBlock *block) {
    return block->first_inst + block->inst_count;
}

uint32_t sw_llvm_thrower(const SwLlvmCode *code, const SwProbeBlock *block, uint32_t *label) {
    bool has_pad = false;
    for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count; i++)
        has_pad |= code->blocks[code->edges[i].to].is_landing_pad;
    uint32_t thrower = SW_NONE;
    for (uint32_t at = block->first_inst, last = SW_NONE; has_pad && at < block_end(block); at++) {
        if (code->insts[at].traits & (SW_PROBE_CALL | SW_PROBE_ASM))
            last = at;
        if ((code->insts[at].traits & SW_PROBE_EH_LABEL) && last != SW_NONE) {
            thrower = last;
            *label = at;
        }
    }
    return thrower;
}

static uint32_t find_terminator(const SwLlvmImport *import, const SwProbeBlock *block) {
    for (uint32_t at = block->first_inst; at < block_end(block); at++) {
        const SwProbeInst *inst = &import->code.insts[at];
        if ((inst->traits & SW_PROBE_TERMINATOR) &&
            sw_narrow_kind(import->machine, &import->code, inst) != SW_NARROW_MARKER)
            return at;
    }
    return SW_NONE;
}

static bool jumps_indirectly(const SwLlvmImport *import, uint32_t number) {
    uint32_t at = import->blocks[number].terminator;
    return at != SW_NONE && import->code.blocks[number].edge_count &&
           (import->code.insts[at].traits & SW_PROBE_BARRIER);
}

static int by_value(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* The first block that jumps indirectly to just the same successors. */
static uint32_t first_alike(SwArena *arena, const SwLlvmCode *code, SwMap *firsts,
                            uint32_t number) {
    const SwProbeBlock *block = &code->blocks[number];
    uint32_t *key = SW_NEW(arena, uint32_t, block->edge_count);
    for (uint32_t i = 0; i < block->edge_count; i++)
        key[i] = code->edges[block->first_edge + i].to;
    qsort(key, block->edge_count, sizeof *key, by_value);
    uint32_t *first = sw_map_at(arena, firsts, key, block->edge_count * sizeof *key);
    return *first = SW_MIN(*first, number);
}

/* A hub passes variables on, and those of one file. */
static bool can_join_hub(const SwLlvmImport *import, uint32_t number) {
    const SwLlvmCode *code = &import->code;
    const SwProbeInst *jump = &code->insts[import->blocks[number].terminator];
    const SwProbeOperand *operands = sw_llvm_operands(code, jump);
    for (const SwProbeOperand *each = operands; each < operands + jump->operand_count; each++)
        if (sw_narrow_has_operand(import->machine, code, jump, each) &&
            (each->base != SW_PROBE_VIRTUAL ||
             (sw_operand_roots(import->machine, code, each) & sw_class_regs(SW_FLOAT))))
            return false;
    return true;
}

uint32_t sw_llvm_outline(SwArena *arena, SwLlvmImport *import, SwError *error) {
    const SwLlvmCode *code = &import->code;
    SwLlvmBlock *blocks = import->blocks = SW_NEW(arena, SwLlvmBlock, code->head->block_count);
    uint32_t count = 0;
    for (uint32_t number = 0; number < code->head->block_count; number++) {
        SwLlvmBlock *block = &blocks[number];
        *block = (SwLlvmBlock){count, .label = SW_NONE, .hub = SW_NONE,
                               .terminator = find_terminator(import, &code->blocks[number])};
        block->thrower = sw_llvm_thrower(code, &code->blocks[number], &block->label);
        block->tail = count + (block->thrower != SW_NONE);
        count = block->tail + 1;
    }
    SW_SCRATCH(scratch, arena);
    SwMap firsts = {0};
    for (uint32_t number = 0; import->with_hubs && number < code->head->block_count; number++) {
        uint32_t first =
            jumps_indirectly(import, number) ? first_alike(scratch, code, &firsts, number) : number;
        if (first == number)
            continue;
        if (!can_join_hub(import, first) || !can_join_hub(import, number))
            return sw_refuse(error, 0, "an indirect jump has a fixed operand; " SW_ONLY_LLVM);
        blocks[first].hub = blocks[first].hub == SW_NONE ? count++ : blocks[first].hub;
        blocks[number].hub = blocks[first].hub;
    }
    return count;
}
