/* Finds each block's anchors. A wrong guess here can raise a false alarm, but cannot let wrong code
 * pass: whatever is paired, and whatever floats, must still find its values. */
#include "oracles/checker/llvm/decoder.h"

#define RULE "structure"

typedef struct {
    SwDecoder *decoder;
    SwMap floated; /* by shape: the last block in which it floats */
    uint32_t block;
} Pairing;

static bool is_pure(const SwProbeInst *inst) { return inst && (inst->traits & SW_PROBE_PURE); }
static bool is_remat(const SwProbeInst *inst) {
    return is_pure(inst) && (inst->traits & SW_PROBE_REMAT);
}

static bool floats(const Pairing *pairing, const SwLlvmCode *code, const SwProbeInst *inst) {
    if (inst->role != SW_PROBE_PLAIN || !is_pure(inst))
        return inst->role != SW_PROBE_PLAIN;
    return sw_llvm_is_constant(code, inst) || (pairing->decoder->float_all && is_remat(inst)) ||
           sw_map_get(&pairing->floated, &inst->shape, sizeof inst->shape) == pairing->block;
}

/* Moves `*at` on to the next instruction that does not float, and returns that or NULL. */
static const SwProbeInst *next_anchor(const Pairing *pairing, const SwLlvmCode *code, uint32_t *at,
                                      uint32_t *partners) {
    const SwProbeBlock *block = &code->blocks[pairing->block];
    for (; *at < block->first_inst + block->inst_count; ++*at) {
        if (!floats(pairing, code, &code->insts[*at]))
            return &code->insts[*at];
        partners[*at] = SW_NONE;
    }
    return NULL;
}

static bool has_form(const SwDecoder *decoder, uint32_t source_at, uint32_t shape) {
    SwList forms = sw_list(&decoder->forms_of, source_at);
    for (uint32_t i = 0; i < forms.count; i++)
        if (decoder->stage->forms[forms.at[i]].shape == shape)
            return true;
    return decoder->source.code.insts[source_at].shape == shape;
}

/* A volatile load may have the shape of another instruction with a load folded into it. */
static bool is_lookalike(const SwDecoder *decoder, const SwProbeInst *was, const SwProbeInst *is) {
    return decoder->float_all && was->shape != is->shape && is_pure(was) && !is_pure(is);
}

/* Which of two instructions that differ is likelier to have been added or deleted; or NULL. */
static const SwProbeInst *suspect(const SwProbeInst *was, const SwProbeInst *is) {
    if (is_remat(is))
        return is;
    if (is_pure(was))
        return was;
    return is_pure(is) ? is : NULL;
}

static bool reject_difference(const Pairing *pairing, const SwProbeInst *was,
                              const SwProbeInst *is) {
    SwDecoder *decoder = pairing->decoder;
    const SwLlvmCode *result = &decoder->result.code;
    const char *expected =
        was ? sw_llvm_inst_text(decoder->arena, decoder->dump, &decoder->source.code, was) : NULL;
    if (!is)
        return sw_finding(decoder->error, RULE, "block bb.%u: it lacks `%.200s`",
                          result->blocks[pairing->block].number, expected);
    uint32_t at = (uint32_t)(is - result->insts);
    if (was)
        return sw_reject_llvm(decoder, at, RULE, "the source has `%.200s` here", expected);
    return sw_reject_llvm(decoder, at, RULE,
                          "the source has no more instructions here, and this is no copy, spill, "
                          "reload or rematerialisation");
}

/* Each difference makes one more shape float in the block, and the search starts again. */
static bool pair_block(Pairing *pairing) {
    SwDecoder *decoder = pairing->decoder;
    const SwLlvmCode *source = &decoder->source.code;
    const SwLlvmCode *result = &decoder->result.code;
    uint32_t source_at = source->blocks[pairing->block].first_inst;
    uint32_t at = result->blocks[pairing->block].first_inst;
    for (;;) {
        const SwProbeInst *was = next_anchor(pairing, source, &source_at, decoder->partner);
        const SwProbeInst *is = next_anchor(pairing, result, &at, decoder->anchor_of);
        if (!was && !is)
            return true;
        if (was && is && has_form(decoder, source_at, is->shape) &&
            !is_lookalike(decoder, was, is)) {
            decoder->anchor_of[at] = source_at;
            decoder->partner[source_at++] = at++;
            continue;
        }
        const SwProbeInst *odd = suspect(was, is);
        if (!odd)
            return reject_difference(pairing, was, is);
        *sw_map_at(decoder->arena, &pairing->floated, &odd->shape, sizeof odd->shape) =
            pairing->block;
        source_at = source->blocks[pairing->block].first_inst;
        at = result->blocks[pairing->block].first_inst;
    }
}

static bool same_edges(SwDecoder *decoder, uint32_t number) {
    const SwProbeBlock *was = &decoder->source.code.blocks[number];
    const SwProbeBlock *is = &decoder->result.code.blocks[number];
    bool same = was->edge_count == is->edge_count && was->is_landing_pad == is->is_landing_pad;
    for (uint32_t i = 0; same && i < is->edge_count; i++)
        same = decoder->source.code.edges[was->first_edge + i].to ==
               decoder->result.code.edges[is->first_edge + i].to;
    return same || sw_finding(decoder->error, "edge", "block bb.%u: its edges are not the source's",
                              is->number);
}

static bool ends_with_terminators(SwDecoder *decoder, uint32_t number) {
    const SwLlvmCode *code = &decoder->result.code;
    const SwProbeBlock *block = &code->blocks[number];
    for (uint32_t at = block->first_inst + 1; at < block->first_inst + block->inst_count; at++)
        if (code->insts[at - 1].traits & ~code->insts[at].traits & SW_PROBE_TERMINATOR)
            return sw_reject_llvm(decoder, at, RULE, "it follows the end of its block");
    return true;
}

static bool starts_with_label(const SwLlvmCode *code, const SwProbeBlock *block) {
    const SwProbeInst *inst = &code->insts[block->first_inst];
    const SwProbeInst *end = inst + block->inst_count;
    while (inst < end && inst->role > SW_PROBE_COPY)
        inst++;
    return inst < end && (inst->traits & SW_PROBE_EH_LABEL);
}

static bool lands_at_start(SwDecoder *decoder, uint32_t number) {
    const SwProbeBlock *is = &decoder->result.code.blocks[number];
    return !is->is_landing_pad || starts_with_label(&decoder->result.code, is) ||
           !starts_with_label(&decoder->source.code, &decoder->source.code.blocks[number]) ||
           sw_reject_llvm(decoder, is->first_inst, RULE,
                          "it comes before the landing pad's label, and so is never run");
}

/* A pass may add spill slots and constants, and nothing else outside the blocks. */
static bool same_outline(const SwDecoder *decoder) {
    const SwLlvmCode *source = &decoder->source.code;
    const SwLlvmCode *result = &decoder->result.code;
    if (source->head->block_count != result->head->block_count)
        return sw_finding(decoder->error, RULE, "its blocks are not the source's");
    for (uint32_t i = 0, next = 0; i < source->head->fixture_count; i++) {
        while (next < result->head->fixture_count && result->fixtures[next] != source->fixtures[i])
            next++;
        if (next++ == result->head->fixture_count)
            return sw_finding(decoder->error, RULE, "it lacks the source's %.200s",
                              decoder->dump->texts.at[source->fixtures[i]]);
    }
    return true;
}

bool sw_pair_insts(SwDecoder *decoder) {
    const SwProbeSnapshot *source = decoder->source.code.head;
    SwPairs owners = {0};
    for (uint32_t i = 0; i < decoder->stage->form_count; i++)
        SW_PUSH(decoder->arena, owners, (SwPair){decoder->stage->forms[i].inst, i});
    decoder->forms_of = sw_group(decoder->arena, &owners, source->inst_count);
    decoder->partner = SW_NEW_RAW(decoder->arena, uint32_t, source->inst_count);
    decoder->anchor_of =
        SW_NEW_RAW(decoder->arena, uint32_t, decoder->result.code.head->inst_count);
    Pairing pairing = {.decoder = decoder};
    if (!same_outline(decoder))
        return false;
    for (; pairing.block < source->block_count; pairing.block++)
        if (!ends_with_terminators(decoder, pairing.block) || !pair_block(&pairing) ||
            !same_edges(decoder, pairing.block) || !lands_at_start(decoder, pairing.block))
            return false;
    return true;
}
