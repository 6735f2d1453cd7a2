/* The steps of the instructions that float: copies, constants, and what was deleted or repeated. */
#include "oracles/checker/llvm/decoder.h"

#include <string.h>

/* Constants for each result of an instruction. Bytes past these are taken to be of no use. */
#define CONSTANT_BYTES 128U
/* An instruction with more results is not taken for a constant. */
#define CONSTANT_RESULTS 4U

static const SwProbeOperand *operands_of(const SwSide *side, const SwProbeInst *inst) {
    return sw_llvm_operands(&side->code, inst);
}

static bool is_result(const SwDecoder *decoder, const SwSide *side, const SwProbeInst *inst,
                      uint32_t at) {
    const SwProbeOperand *operand = &operands_of(side, inst)[at];
    return (operand->flags & (SW_PROBE_DEF | SW_PROBE_CONSTANT)) == SW_PROBE_DEF &&
           !sw_is_mark(decoder, &side->code, inst, at);
}

/* ---- Constants ---- */

/* The shape, then the registers that it reads. */
typedef struct {
    uint32_t words[1 + UINT8_MAX];
    size_t bytes;
} Key;

/* A write of part of a register names the whole as a source, so that the rest stays live. */
static bool passes_through(const SwDecoder *decoder, const SwLlvmCode *code,
                           const SwProbeInst *inst, uint32_t at) {
    const SwProbeOperand *operands = sw_llvm_operands(code, inst);
    return at >= inst->explicit_count && inst->explicit_count && (operands->flags & SW_PROBE_DEF) &&
           sw_operands_overlap(decoder, operands, &operands[at]);
}

/* Fails if the instruction reads anything that may change. */
static bool make_key(const SwDecoder *decoder, const SwLlvmCode *code, const SwProbeInst *inst,
                     Key *key) {
    const SwProbeOperand *operands = sw_llvm_operands(code, inst);
    uint32_t count = 0;
    key->words[count++] = inst->shape;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        if ((operands[i].flags & (SW_PROBE_USE | SW_PROBE_UNDEF)) != SW_PROBE_USE ||
            passes_through(decoder, code, inst, i))
            continue;
        if (!(operands[i].flags & SW_PROBE_CONSTANT))
            return false;
        key->words[count++] = operands[i].id;
    }
    key->bytes = count * sizeof key->words[0];
    return true;
}

/* The first of the constants that the instruction makes, or SW_NONE if the source has none such. */
static uint32_t find_constant(const SwDecoder *decoder, const SwLlvmCode *code,
                              const SwProbeInst *inst) {
    Key key;
    return inst->role == SW_PROBE_PLAIN && !(inst->traits & SW_PROBE_LOADS) &&
                   make_key(decoder, code, inst, &key)
               ? sw_map_get(&decoder->constant_ids, key.words, key.bytes)
               : SW_NONE;
}

/* A constant's other forms, such as x86's `mov` for `xor` or a store of it, share its number. */
static void number_constant(SwDecoder *decoder, uint32_t source_at) {
    const SwLlvmCode *code = &decoder->source.code;
    SwList forms = sw_list(&decoder->forms_of, source_at);
    Key key = {0};
    make_key(decoder, code, &code->insts[source_at], &key);
    uint32_t id = SW_NONE;
    for (int storing = 0; storing < 2; storing++) {
        for (uint32_t i = 0; i <= forms.count; i++) {
            key.words[0] =
                i ? decoder->stage->forms[forms.at[i - 1]].shape : code->insts[source_at].shape;
            uint32_t *known =
                sw_map_at(decoder->arena, &decoder->constant_ids, key.words, key.bytes);
            id = id == SW_NONE ? *known : id;
            *known = *known == SW_NONE ? id : *known;
        }
        if (id == SW_NONE) {
            id = decoder->trace.constant_count;
            decoder->trace.constant_count += CONSTANT_RESULTS * CONSTANT_BYTES;
        }
    }
}

static void note_stored_constant(SwDecoder *decoder, const SwProbeForm *form) {
    const SwLlvmCode *code = &decoder->source.code;
    if (form->folded_def != SW_NONE && sw_llvm_is_constant(code, &code->insts[form->inst]))
        *sw_map_at(decoder->arena, &decoder->stored_constants, &form->shape, sizeof form->shape) =
            code->insts[form->inst].first_operand + form->folded_def;
}

static SwPlace constant_place(uint32_t first, uint32_t result) {
    return sw_run_of(first + result * CONSTANT_BYTES,
                     result < CONSTANT_RESULTS ? CONSTANT_BYTES : 0);
}

/* ---- Records ---- */

static uint32_t reserve_ghost(SwDecoder *decoder, uint32_t bytes) {
    const SwSide ghosts = {.size = &decoder->trace.ghost_count};
    return sw_take_space(&ghosts, bytes);
}

static void record(SwDecoder *decoder, uint32_t source_at) {
    const SwSide *source = &decoder->source;
    const SwProbeInst *inst = &source->code.insts[source_at];
    const SwProbeOperand *operands = operands_of(source, inst);
    SwRecord *kept = &decoder->records[source_at];
    if (kept->at || sw_llvm_is_constant(&source->code, inst))
        return;
    kept->at = SW_NEW(decoder->arena, uint32_t, 2 * (size_t)inst->operand_count);
    kept->memory = reserve_ghost(decoder, SW_MEMORY_BYTES);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        if (operands[i].flags & SW_PROBE_USE)
            kept->at[i] =
                reserve_ghost(decoder, sw_read_place(decoder, source, &operands[i]).bytes);
        if (operands[i].flags & SW_PROBE_DEF)
            kept->at[inst->operand_count + i] = sw_take_space(
                &decoder->result, sw_written_place(decoder, source, &operands[i]).bytes);
    }
}

SwPlace sw_recorded_input(const SwDecoder *decoder, uint32_t source_at, uint32_t operand) {
    const SwSide *source = &decoder->source;
    const SwProbeOperand *was = &operands_of(source, &source->code.insts[source_at])[operand];
    return sw_run_of(decoder->first_ghost + decoder->records[source_at].at[operand],
                     sw_read_place(decoder, source, was).bytes);
}

SwPlace sw_recorded_result(const SwDecoder *decoder, uint32_t source_at, uint32_t operand) {
    const SwSide *source = &decoder->source;
    const SwProbeInst *inst = &source->code.insts[source_at];
    return sw_run_of(decoder->records[source_at].at[inst->operand_count + operand],
                     sw_written_place(decoder, source, &operands_of(source, inst)[operand]).bytes);
}

void sw_record_inputs(SwDecoder *decoder, uint32_t source_at) {
    const SwSide *source = &decoder->source;
    const SwProbeInst *inst = &source->code.insts[source_at];
    const SwProbeOperand *operands = operands_of(source, inst);
    if (!decoder->records[source_at].at)
        return;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (operands[i].flags & SW_PROBE_USE)
            sw_step_across(decoder, SW_STEP_ASSIGN, sw_recorded_input(decoder, source_at, i),
                           sw_read_place(decoder, source, &operands[i]), 0);
    if (inst->traits & SW_PROBE_LOADS)
        sw_trace_step(&decoder->trace, SW_STEP_ASSIGN,
                      decoder->first_ghost + decoder->records[source_at].memory,
                      decoder->memory_lane, SW_MEMORY_BYTES);
}

SwPlace sw_loaded_value(SwDecoder *decoder, uint32_t load) {
    const SwLlvmCode *code = &decoder->source.code;
    if (decoder->records[load].at)
        return sw_recorded_result(decoder, load, 0);
    SwPlace cells = sw_run_of(
        decoder->result.temporary,
        sw_written_place(decoder, &decoder->source, sw_llvm_operands(code, &code->insts[load]))
            .bytes);
    sw_step_across(decoder, SW_STEP_LOAD_CONSTANT, cells,
                   constant_place(find_constant(decoder, code, &code->insts[load]), 0), 0);
    return cells;
}

/* ---- What a floating instruction of the result may be ---- */

static bool is_candidate(const SwDecoder *decoder, const SwProbeForm *form) {
    const SwLlvmCode *code = &decoder->source.code;
    const SwProbeInst *inst = &code->insts[form->inst];
    bool loads_purely = form->load == SW_NONE || (code->insts[form->load].traits & SW_PROBE_PURE);
    return inst->role == SW_PROBE_PLAIN && (inst->traits & SW_PROBE_PURE) && loads_purely &&
           !sw_llvm_is_constant(code, inst);
}

static void consider(SwDecoder *decoder, SwProbeForm form, SwPairs *pairs) {
    uint32_t id = sw_map_get(&decoder->candidate_ids, &form.shape, sizeof form.shape);
    uint32_t partner = decoder->partner[form.inst];
    bool is_anchor = partner != SW_NONE && decoder->result.code.insts[partner].shape == form.shape;
    bool is_wanted = id != SW_NONE && is_candidate(decoder, &form);
    if (form.load != SW_NONE && (is_anchor || is_wanted))
        record(decoder, form.load);
    if (!is_wanted)
        return;
    record(decoder, form.inst);
    SW_PUSH(decoder->arena, *pairs, (SwPair){id, decoder->forms.count});
    SW_PUSH(decoder->arena, decoder->forms, form);
}

/* A constant's shape is wanted too: the source may have made it from a copy of a zero register. */
static void list_wanted_shapes(SwDecoder *decoder) {
    const SwLlvmCode *code = &decoder->result.code;
    for (uint32_t at = 0; at < code->head->inst_count; at++) {
        const SwProbeInst *inst = &code->insts[at];
        if (decoder->anchor_of[at] != SW_NONE || inst->role > SW_PROBE_COPY)
            continue;
        uint32_t *id =
            sw_map_at(decoder->arena, &decoder->candidate_ids, &inst->shape, sizeof inst->shape);
        *id = *id == SW_NONE ? decoder->candidate_ids.count - 1 : *id;
    }
}

void sw_find_candidates(SwDecoder *decoder) {
    const SwLlvmCode *code = &decoder->source.code;
    SwPairs pairs = {0};
    decoder->records = SW_NEW(decoder->arena, SwRecord, code->head->inst_count);
    decoder->recorded.base = decoder->trace.cell_count;
    list_wanted_shapes(decoder);
    for (uint32_t at = 0; at < code->head->inst_count; at++) {
        if (sw_llvm_is_constant(code, &code->insts[at]))
            number_constant(decoder, at);
        else if (code->insts[at].role == SW_PROBE_PLAIN)
            consider(decoder, sw_own_form(decoder, at), &pairs);
    }
    for (uint32_t i = 0; i < decoder->stage->form_count; i++) {
        note_stored_constant(decoder, &decoder->stage->forms[i]);
        consider(decoder, decoder->stage->forms[i], &pairs);
    }
    decoder->recorded.bytes = decoder->trace.cell_count - decoder->recorded.base;
    decoder->candidates = sw_group(decoder->arena, &pairs, decoder->candidate_ids.count);
}

/* ---- Either side ---- */

static void copy(SwDecoder *decoder, const SwSide *side, const SwProbeInst *inst) {
    const SwProbeOperand *to = &operands_of(side, inst)[inst->to];
    const SwProbeOperand *from = &operands_of(side, inst)[inst->from];
    SwPlace value = sw_read_place(decoder, side, from);
    bool is_undefined =
        (from->flags & SW_PROBE_UNDEF) &&
        (side == &decoder->source || decoder->with_marks || from->base == SW_PROBE_VIRTUAL);
    value.bytes = is_undefined ? 0 : SW_MIN(value.bytes, sw_read_place(decoder, side, to).bytes);
    if ((to->flags & SW_PROBE_CONSTANT) ||
        (side == &decoder->result && !is_undefined && sw_copies_in_place(&side->code, inst)))
        return;
    if (sw_operands_overlap(decoder, to, from)) {
        SwPlace held = sw_run_of(side->temporary, value.bytes);
        sw_step_across(decoder, side->copy, held, value, 0);
        value = held;
    }
    sw_lose_undefined_rest(decoder, side, inst);
    SwPlace written = sw_written_place(decoder, side, to);
    sw_step_across(decoder, side->copy, written, value, 0);
    sw_step_on(decoder, side->lose, written, value.bytes);
}

/* A copy, or an instruction that makes no code. KILL leaves a physical register as it is. */
static void decode_pseudo(SwDecoder *decoder, const SwSide *side, const SwProbeInst *inst) {
    const SwProbeOperand *operands = operands_of(side, inst);
    if (inst->role == SW_PROBE_COPY) {
        copy(decoder, side, inst);
    } else if (inst->role == SW_PROBE_IMPLICIT_DEF && !(operands->flags & SW_PROBE_RESERVED)) {
        sw_lose_undefined_rest(decoder, side, inst);
        sw_step_on(decoder, side->lose, sw_read_place(decoder, side, operands), 0);
    }
}

static void load_constants(SwDecoder *decoder, const SwSide *side, const SwProbeInst *inst,
                           uint32_t first) {
    SwStepKind kind = side == &decoder->source ? SW_STEP_ASSIGN_CONSTANT : SW_STEP_LOAD_CONSTANT;
    sw_lose_undefined_rest(decoder, side, inst);
    for (uint32_t i = 0, count = 0; i < inst->operand_count; i++) {
        if (!is_result(decoder, side, inst, i))
            continue;
        SwPlace written = sw_written_place(decoder, side, &operands_of(side, inst)[i]);
        SwPlace constants = constant_place(first, count++);
        sw_step_across(decoder, kind, written, constants, 0);
        sw_step_across(decoder, side == &decoder->source ? SW_STEP_DEFINE : SW_STEP_DESTROY,
                       written, sw_run_of(decoder->scratch, SW_WIDEST), constants.bytes);
    }
}

/* ---- The source ---- */

static void compute_nowhere(SwDecoder *decoder, uint32_t source_at) {
    const SwSide *source = &decoder->source;
    const SwProbeInst *inst = &source->code.insts[source_at];
    sw_record_inputs(decoder, source_at);
    sw_lose_undefined_rest(decoder, source, inst);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (is_result(decoder, source, inst, i))
            sw_define_at(decoder, sw_written_place(decoder, source, &operands_of(source, inst)[i]),
                         decoder->records[source_at].at ? sw_recorded_result(decoder, source_at, i)
                                                        : sw_run_of(decoder->scratch, 0));
}

void sw_decode_source_floating(SwDecoder *decoder, uint32_t source_at) {
    const SwSide *source = &decoder->source;
    const SwProbeInst *inst = &source->code.insts[source_at];
    if (inst->role != SW_PROBE_PLAIN)
        decode_pseudo(decoder, source, inst);
    else if (sw_llvm_is_constant(&source->code, inst))
        load_constants(decoder, source, inst, find_constant(decoder, &source->code, inst));
    else
        compute_nowhere(decoder, source_at);
    sw_clear_tops(decoder, source, inst);
    sw_apply_marks(decoder, source, inst, NULL);
}

/* ---- The result ---- */

/* An instruction with several readings. Each that holds adds what it knows of the results. */
typedef struct {
    SwDecoder *decoder;
    uint32_t at;
    const SwProbeInst *inst;
    const SwProbeOperand *operands;
    SwPlace pending[UINT8_MAX]; /* by operand; empty for all but the results */
} Choice;

static void repeat(const Choice *choice, const SwProbeForm *form) {
    SwDecoder *decoder = choice->decoder;
    const SwProbeInst *was = &decoder->source.code.insts[form->inst];
    SwImplicits implicits;
    sw_match_implicits(decoder, form->inst, choice->at, &implicits);
    sw_use_form(decoder, form, choice->at, &implicits, true);
    for (uint32_t i = 0; i < choice->inst->explicit_count; i++) {
        uint32_t origin = sw_origin(decoder, form, i);
        origin = origin == SW_PROBE_FOLDED ? form->folded_def : origin;
        if (!choice->pending[i].bytes || origin >= SW_PROBE_FROM_LOAD)
            continue;
        SwPlace value = sw_recorded_result(decoder, form->inst, origin);
        if (choice->operands[i].base == SW_PROBE_SLOT)
            value.bytes = sw_read_place(decoder, &decoder->source,
                                        &operands_of(&decoder->source, was)[origin])
                              .bytes;
        sw_step_across(decoder, SW_STEP_MERGE, choice->pending[i], value, 0);
    }
    for (uint32_t i = was->explicit_count; i < was->operand_count; i++)
        if (implicits.at[i] != SW_NONE)
            sw_step_across(decoder, SW_STEP_MERGE, choice->pending[implicits.at[i]],
                           sw_recorded_result(decoder, form->inst, i), 0);
}

/* What the instruction does whatever its inputs, if it is a copy or a constant. */
static void take_at_face_value(const Choice *choice, uint32_t constant) {
    SwDecoder *decoder = choice->decoder;
    const SwProbeInst *inst = choice->inst;
    for (uint32_t i = 0, count = 0; constant != SW_NONE && i < inst->operand_count; i++)
        if (choice->pending[i].bytes)
            sw_step_across(decoder, SW_STEP_LOAD_CONSTANT, choice->pending[i],
                           constant_place(constant, count++), 0);
    if (inst->role != SW_PROBE_COPY || (choice->operands[inst->from].flags & SW_PROBE_UNDEF))
        return;
    SwPlace to = choice->pending[inst->to];
    to.bytes = SW_MIN(to.bytes,
                      sw_read_place(decoder, &decoder->result, &choice->operands[inst->to]).bytes);
    sw_step_across(decoder, SW_STEP_MOVE, to,
                   sw_read_place(decoder, &decoder->result, &choice->operands[inst->from]), 0);
}

static void choose(SwDecoder *decoder, uint32_t at, uint32_t constant, SwList candidates) {
    const SwSide *result = &decoder->result;
    const SwProbeInst *inst = &result->code.insts[at];
    Choice choice = {decoder, at, inst, operands_of(result, inst), {{0}}};
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        uint32_t bytes = is_result(decoder, result, inst, i)
                             ? sw_written_place(decoder, result, &choice.operands[i]).bytes
                             : 0;
        choice.pending[i] = sw_run_of(sw_take_space(result, bytes), bytes);
        sw_step_on(decoder, SW_STEP_DESTROY, choice.pending[i], 0);
    }
    bool always_holds = constant != SW_NONE || inst->role == SW_PROBE_COPY;
    for (uint32_t i = !always_holds; i <= candidates.count; i++) {
        uint32_t start = sw_trace_alternative(&decoder->trace);
        if (i)
            repeat(&choice, &decoder->forms.at[candidates.at[i - 1]]);
        else
            take_at_face_value(&choice, constant);
        sw_trace_end_alternative(&decoder->trace, start);
    }
    sw_trace_step(&decoder->trace, SW_STEP_END_CHOICE, 0, 0, 0);
    sw_lose_undefined_rest(decoder, result, inst);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        if (!choice.pending[i].bytes)
            continue;
        sw_step_across(decoder, SW_STEP_MOVE,
                       sw_written_place(decoder, result, &choice.operands[i]), choice.pending[i],
                       0);
        sw_step_on(decoder, SW_STEP_DESTROY, choice.pending[i], 0);
    }
}

/* A store of a constant is as wide as the register that it was made for, whatever the slot. */
static bool fit_stored_constant(SwDecoder *decoder, uint32_t at) {
    const SwSide *source = &decoder->source;
    const SwProbeInst *inst = &decoder->result.code.insts[at];
    uint32_t replaced = sw_map_get(&decoder->stored_constants, &inst->shape, sizeof inst->shape);
    if (replaced == SW_NONE || operands_of(&decoder->result, inst)->base != SW_PROBE_SLOT)
        return true;
    const SwProbeOperand *was = &source->code.operands[replaced];
    SwPlace slot = sw_whole_value(&decoder->result, operands_of(&decoder->result, inst));
    uint32_t bytes = sw_written_place(decoder, source, was).bytes;
    sw_step_on(decoder, SW_STEP_DESTROY, slot, bytes);
    if (sw_read_place(decoder, source, was).bytes < bytes)
        sw_clear_top(decoder, &decoder->result, slot);
    return bytes <= slot.bytes ||
           sw_reject_llvm(decoder, at, "slot", "the slot is smaller than %u bytes", bytes);
}

bool sw_decode_result_floating(SwDecoder *decoder, uint32_t at) {
    const SwSide *result = &decoder->result;
    const SwProbeInst *inst = &result->code.insts[at];
    uint32_t constant = find_constant(decoder, &result->code, inst);
    uint32_t id = sw_map_get(&decoder->candidate_ids, &inst->shape, sizeof inst->shape);
    SwList candidates = id == SW_NONE ? (SwList){0} : sw_list(&decoder->candidates, id);
    if (!sw_check_floating_operands(decoder, at))
        return false;
    if (candidates.count)
        choose(decoder, at, constant, candidates);
    else if (inst->role != SW_PROBE_PLAIN)
        decode_pseudo(decoder, result, inst);
    else if (constant != SW_NONE)
        load_constants(decoder, result, inst, constant);
    else if (sw_llvm_is_constant(&result->code, inst))
        return sw_reject_llvm(decoder, at, "remat", "the source makes no such constant");
    else
        return sw_reject_llvm(
            decoder, at, "structure",
            "the source has no such instruction, and this is no copy, spill or reload");
    sw_clear_tops(decoder, result, inst);
    sw_apply_marks(decoder, result, inst, NULL);
    return fit_stored_constant(decoder, at);
}
