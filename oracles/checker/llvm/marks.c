/* Later passes take `dead`, `killed` and the live-in lists on trust, and reuse or drop what these
 * call dead. So each such mark loses the value here, and one that is false shows at the next use.
 * The source's marks excuse the result from keeping what an earlier pass had given up. */
#include "oracles/checker/llvm/decoder.h"

#include <string.h>

static bool is_tracked(const SwProbeOperand *operand) {
    return operand->base == SW_PROBE_PHYSICAL && !(operand->flags & SW_PROBE_RESERVED);
}

static bool applies(const SwDecoder *decoder, const SwSide *side) {
    return decoder->with_marks || side == &decoder->source;
}

/* ---- Instructions ---- */

typedef struct {
    SwDecoder *decoder;
    const SwSide *side;
    const SwProbeInst *inst;
    const SwProbeOperand *operands;
    const bool *is_real;
} Marked;

static bool is_mere_mark(const Marked *marked, uint32_t at) {
    return marked->is_real ? !marked->is_real[at]
                           : sw_is_mark(marked->decoder, &marked->side->code, marked->inst, at);
}

/* Whether the operand says that its register's contents are of no more use. A definition that
 * writes nothing does: the register is live from here on, and so was not before. */
static bool gives_up(const Marked *marked, uint32_t at) {
    unsigned flags = marked->operands[at].flags;
    return is_tracked(&marked->operands[at]) &&
           ((flags & (SW_PROBE_KILLED | SW_PROBE_DEAD)) ||
            ((flags & SW_PROBE_DEF) && is_mere_mark(marked, at)));
}

static bool is_overwritten(const Marked *marked, const SwProbeOperand *use) {
    for (uint32_t i = 0; i < marked->inst->explicit_count; i++)
        if ((marked->operands[i].flags & SW_PROBE_DEF) &&
            sw_operands_overlap(marked->decoder, &marked->operands[i], use))
            return true;
    return false;
}

/* A source is some other value if it is wider than the register which is said to be defined, or if
 * it dies in another part of that register than the result takes. */
static bool passes_on(const Marked *marked, const SwProbeOperand *use, const SwProbeOperand *def) {
    const SwProbePart *const *parts = marked->decoder->dump->parts.at;
    bool is_explicit = use < marked->operands + marked->inst->explicit_count;
    if (is_explicit && (use->flags & SW_PROBE_KILLED) && !is_overwritten(marked, use))
        return false;
    return !(use->flags & SW_PROBE_UNDEF) &&
           (marked->side == &marked->decoder->result || marked->inst->role != SW_PROBE_PLAIN ||
            !is_explicit || parts[use->part]->bytes <= parts[def->part]->bytes);
}

/* Spares, of a live definition, what the instruction writes or else passes through. */
static void spare(const Marked *marked, uint32_t at, SwByteSet lost) {
    const SwDecoder *decoder = marked->decoder;
    const SwProbeOperand *operands = marked->operands;
    if (!is_mere_mark(marked, at)) {
        sw_set_bytes(decoder, lost, sw_written_place(decoder, marked->side, &operands[at]), false);
        return;
    }
    for (uint32_t i = 0; i < marked->inst->operand_count; i++) {
        bool holds = operands[i].flags & SW_PROBE_USE
                         ? passes_on(marked, &operands[i], &operands[at])
                         : !is_mere_mark(marked, i);
        if (holds && sw_operands_overlap(decoder, &operands[i], &operands[at]))
            sw_set_bytes(decoder, lost, sw_written_place(decoder, marked->side, &operands[i]),
                         false);
    }
}

static bool is_live_def(const SwProbeOperand *operand) {
    return (operand->flags & (SW_PROBE_DEF | SW_PROBE_DEAD)) == SW_PROBE_DEF;
}

static bool meets_live_def(const Marked *marked, uint32_t at) {
    for (uint32_t i = 0; i < marked->inst->operand_count; i++)
        if (is_live_def(&marked->operands[i]) &&
            sw_operands_overlap(marked->decoder, &marked->operands[i], &marked->operands[at]))
            return true;
    return false;
}

static void lose_all_but_live(const Marked *marked, SwPlace place) {
    SwDecoder *decoder = marked->decoder;
    SwByteSet lost = memset(decoder->spare_set, 0, decoder->set_words * sizeof(uint64_t));
    sw_set_bytes(decoder, lost, place, true);
    for (uint32_t i = 0; i < marked->inst->operand_count; i++)
        if (is_tracked(&marked->operands[i]) && is_live_def(&marked->operands[i]))
            spare(marked, i, lost);
    sw_step_on_set(decoder, marked->side->lose, lost, 0, 0);
}

void sw_apply_marks(SwDecoder *decoder, const SwSide *side, const SwProbeInst *inst,
                    const bool *is_real) {
    const Marked marked = {decoder, side, inst, sw_llvm_operands(&side->code, inst), is_real};
    for (uint32_t i = 0; applies(decoder, side) && i < inst->operand_count; i++) {
        const SwProbeOperand *operand = &marked.operands[i];
        bool is_dead_virtual =
            operand->base == SW_PROBE_VIRTUAL && (operand->flags & SW_PROBE_DEAD);
        if (!gives_up(&marked, i) && !is_dead_virtual)
            continue;
        SwPlace place = sw_written_place(decoder, side, operand);
        if (!meets_live_def(&marked, i))
            sw_step_on(decoder, side->lose, place, 0);
        else if (!is_dead_virtual)
            lose_all_but_live(&marked, place);
    }
}

/* ---- Blocks ---- */

static void set_operands(const SwDecoder *decoder, const SwSide *side, SwByteSet set,
                         SwProbeOperands range, bool value) {
    for (uint32_t i = range.first; i < range.first + range.count; i++)
        if (side->code.operands[i].base == SW_PROBE_PHYSICAL)
            sw_set_bytes(decoder, set, sw_written_place(decoder, side, &side->code.operands[i]),
                         value);
}

/* Every register that the block names or has live-in. The two lie together among the operands. */
static SwProbeOperands all_operands(const SwLlvmCode *code, uint32_t number) {
    uint32_t first = code->blocks[number].first_live_in;
    uint32_t end = number + 1 < code->head->block_count ? code->blocks[number + 1].first_live_in
                                                        : code->head->operand_count;
    return (SwProbeOperands){first, end - first};
}

void sw_find_stale(SwDecoder *decoder, SwSide *side) {
    const SwLlvmCode *code = &side->code;
    size_t words = decoder->set_words;
    if (!applies(decoder, side) || !code->head->tracks_liveness)
        return;
    side->stale = SW_NEW(decoder->arena, uint64_t, words * code->head->block_count);
    memcpy(side->stale, decoder->named, words * sizeof(uint64_t));
    for (uint32_t number = 0; number < code->head->block_count; number++) {
        const SwProbeBlock *block = &code->blocks[number];
        SwByteSet left = memset(decoder->spare_set, 0, words * sizeof(uint64_t));
        set_operands(decoder, side, left, all_operands(code, number), true);
        for (uint32_t i = 0; i < block->edge_count; i++)
            for (size_t word = 0; word < words; word++)
                side->stale[code->edges[block->first_edge + i].to * words + word] |= left[word];
    }
    for (uint32_t number = 0; number < code->head->block_count; number++) {
        const SwProbeBlock *block = &code->blocks[number];
        SwByteSet stale = side->stale + number * words;
        if (block->is_landing_pad)
            set_operands(decoder, side, stale, code->head->unwinding, true);
        set_operands(decoder, side, stale,
                     (SwProbeOperands){block->first_live_in, block->live_in_count}, false);
        for (size_t word = 0; word < words; word++)
            stale[word] &= ~decoder->reserved[word];
    }
}
