/* What LLVM's allocation adds to a function, on any machine. */
#include "oracles/cost.h"

#include "core/llvm/narrow.h"
#include "oracles/checker/overlap.h"
#include "oracles/llvm/judge.h"

/* A copy of a zero register is a constant too. */
static bool may_be_repeated(const SwLlvmCode *code, const SwProbeInst *inst) {
    if (inst->role == SW_PROBE_COPY)
        return sw_llvm_operands(code, inst)[inst->from].flags & SW_PROBE_CONSTANT;
    return inst->role == SW_PROBE_PLAIN && (inst->traits & SW_PROBE_PURE) &&
           (inst->traits & SW_PROBE_REMAT);
}

/* The instructions that a block has more of, by shape, after the pass than before it. */
static uint32_t count_remats(SwArena *arena, const SwLlvmStage *stage, uint32_t number,
                             SwMap *balances) {
    const SwLlvmCode *sides[] = {&stage->before, &stage->after};
    uint32_t count = 0;
    for (size_t side = 0; side < SW_COUNT(sides); side++) {
        const SwProbeBlock *block = &sides[side]->blocks[number];
        for (uint32_t at = block->first_inst; at < block->first_inst + block->inst_count; at++) {
            if (!may_be_repeated(sides[side], &sides[side]->insts[at]))
                continue;
            const uint32_t key[] = {number, sides[side]->insts[at].shape};
            uint32_t *left = sw_map_at(arena, balances, key, sizeof key);
            *left = *left == SW_NONE ? 0 : *left;
            if (!side)
                ++*left;
            else if (*left)
                --*left;
            else
                count++;
        }
    }
    return count;
}

/* An operand in a slot costs what its load or store would. */
static void add_inst(const SwLlvmCode *code, const SwProbeInst *inst, SwOverhead *overhead) {
    const SwProbeOperand *operands = sw_llvm_operands(code, inst);
    for (uint32_t i = 0; i < inst->explicit_count; i++) {
        overhead->loads += operands[i].base == SW_PROBE_SLOT && (operands[i].flags & SW_PROBE_USE);
        overhead->stores += operands[i].base == SW_PROBE_SLOT && (operands[i].flags & SW_PROBE_DEF);
    }
    overhead->moves += inst->role == SW_PROBE_COPY && sw_is_register(&operands[inst->to]) &&
                       sw_is_register(&operands[inst->from]) && !may_be_repeated(code, inst) &&
                       operands[inst->to].id != operands[inst->from].id;
}

static bool is_written(const SwLlvmDump *dump, const SwLlvmCode *code,
                       const SwProbeOperand *saved) {
    const SwRegister *reg = &dump->file.regs[saved->id];
    for (uint32_t i = code->blocks->first_live_in; i < code->head->operand_count; i++) {
        const SwProbeOperand *operand = &code->operands[i];
        if (operand->base == SW_PROBE_PHYSICAL && (operand->flags & SW_PROBE_DEF) &&
            sw_extents_overlap(reg->units, reg->unit_count, dump->file.regs[operand->id].units,
                               dump->file.regs[operand->id].unit_count))
            return true;
    }
    return saved->id == code->head->frame_pointer;
}

static uint32_t count_saves(const SwLlvmDump *dump, const SwLlvmCode *code) {
    uint32_t count = 0;
    for (uint32_t i = 0; !code->head->has_prologue && i < code->head->callee_saved.count; i++)
        count += is_written(dump, code, &code->operands[code->head->callee_saved.first + i]);
    return count;
}

/* A run of the allocator before the last leaves its spill code for that one to count. */
static void charge_stage(SwArena *arena, const SwLlvmStage *stage, uint32_t saves, bool is_last,
                         SwPrices prices, const SwFrequencies *frequencies, SwCost *cost) {
    const SwLlvmCode *code = &stage->after;
    SwMap balances = {0};
    for (uint32_t number = 0; number < code->head->block_count; number++) {
        const SwProbeBlock *block = &code->blocks[number];
        SwOverhead overhead = {.remats = count_remats(arena, stage, number, &balances),
                               .saves = is_last && !number ? saves : 0};
        for (uint32_t at = block->first_inst; is_last && at < block->first_inst + block->inst_count;
             at++) {
            add_inst(code, &code->insts[at], &overhead);
            overhead.restores += code->insts[at].traits & SW_PROBE_RETURN ? saves : 0;
        }
        sw_charge(cost, prices, frequencies->unit, overhead, frequencies->blocks[number]);
    }
}

SwCost sw_llvm_cost(SwArena *arena, const SwLlvmDump *dump, const SwLlvmFunction *fn,
                    SwPrices prices, SwFrequencies *frequencies) {
    const SwLlvmStage *last = sw_llvm_last_allocation(fn);
    last = last ? last : fn->stages.at;
    SwCost cost = {0};
    *frequencies = sw_llvm_frequencies(arena, &last->after);
    for (const SwLlvmStage *stage = fn->stages.at; stage <= last; stage++) {
        bool fits = stage->after.head->block_count == last->after.head->block_count;
        if (stage == last || (stage->pass == SW_PROBE_ALLOCATOR && fits))
            charge_stage(arena, stage, count_saves(dump, &stage->after), stage == last, prices,
                         frequencies, &cost);
    }
    return cost;
}
