/* Instructions are sorted into kinds, and a feature is a kind that a pass has made more or fewer
 * of. That covers splits, spills, folds, rematerialisations and deletions alike. */
#include "fuzz/llvm/features.h"

#include "fuzz/random.h"

#include <string.h>

uint8_t feature_counters[FEATURE_COUNTERS];

static uint64_t mix(uint64_t hash, uint64_t word) {
    return random_next(&(Random){hash * 31 + word});
}

static uint64_t opcode_hash(const char *shape) {
    const char *equals = strstr(shape, " = ");
    uint64_t hash = 0;
    for (const char *c = equals ? equals + 3 : shape; *c > ' '; c++)
        hash = hash * 31 + (uint8_t)*c;
    return hash;
}

/* A copy's kind is its width, its direction and what it stands next to. */
static uint64_t copy_kind(const SwLlvmDump *dump, const SwLlvmCode *code, const SwProbeBlock *block,
                          const SwProbeInst *inst) {
    const unsigned landmarks = SW_PROBE_TERMINATOR | SW_PROBE_EH_LABEL | SW_PROBE_ASM;
    const SwProbeOperand *to = sw_llvm_operands(code, inst) + inst->to;
    const SwProbeOperand *from = sw_llvm_operands(code, inst) + inst->from;
    const SwProbeInst *first = code->insts + block->first_inst;
    uint64_t kind = mix(dump->parts.at[to->part]->bytes, to->base == SW_PROBE_SLOT);
    kind = mix(mix(kind, from->base == SW_PROBE_SLOT), to->flags & SW_PROBE_UNDEF);
    kind = mix(kind, block->is_landing_pad * 2 + block->is_asm_target);
    kind = mix(kind, inst == first ? 1 : inst[-1].traits & landmarks);
    return mix(kind, inst + 1 == first + block->inst_count ? 1 : inst[1].traits & landmarks);
}

static uint64_t plain_kind(const SwLlvmDump *dump, const SwLlvmCode *code,
                           const SwProbeInst *inst) {
    const SwProbeOperand *operands = sw_llvm_operands(code, inst);
    unsigned slot_flags = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (operands[i].base == SW_PROBE_SLOT)
            slot_flags |= operands[i].flags & (SW_PROBE_USE | SW_PROBE_DEF);
    return mix(opcode_hash(dump->texts.at[inst->shape]), slot_flags);
}

typedef struct {
    uint64_t seed;
    int32_t *changes; /* by counter */
    SwIds touched;
} Tally;

static void add_code(SwArena *arena, Tally *tally, const SwLlvmDump *dump, const SwLlvmCode *code,
                     int sign) {
    for (const SwProbeBlock *block = code->blocks; block < code->blocks + code->head->block_count;
         block++) {
        for (uint32_t i = 0; i < block->inst_count; i++) {
            const SwProbeInst *inst = code->insts + block->first_inst + i;
            uint64_t kind = inst->role == SW_PROBE_COPY ? copy_kind(dump, code, block, inst)
                                                        : plain_kind(dump, code, inst);
            uint32_t counter = (uint32_t)(mix(tally->seed, kind) % FEATURE_COUNTERS);
            tally->changes[counter] += sign;
            SW_PUSH(arena, tally->touched, counter);
        }
    }
}

/* The engines keep an input for each new count, and three are enough here. */
void count_features(SwArena *arena, const SwLlvmRun *run, const SwLlvmFunction *fn) {
    enum { MANY = 8 };
    Tally tally = {.changes = SW_NEW(arena, int32_t, FEATURE_COUNTERS)};
    for (const SwLlvmStage *stage = fn->stages.at; stage < fn->stages.at + fn->stages.count;
         stage++) {
        if (stage->before.head == stage->after.head)
            continue;
        tally.seed = mix(opcode_hash(run->pass), stage->pass);
        add_code(arena, &tally, run->dump, &stage->before, -1);
        add_code(arena, &tally, run->dump, &stage->after, 1);
    }
    for (uint32_t i = 0; i < tally.touched.count; i++) {
        int32_t change = tally.changes[tally.touched.at[i]];
        if (change)
            feature_counters[tally.touched.at[i]] = change < 0 ? 1 : change < MANY ? 2 : 3;
    }
}
