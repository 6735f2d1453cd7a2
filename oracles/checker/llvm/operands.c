/* Each operand of the result meets its constraints. */
#include "oracles/checker/llvm/decoder.h"
#include "oracles/checker/overlap.h"

#include <string.h>

/* An instruction of the result, and the source's operand that each of its own stands for. */
typedef struct {
    SwDecoder *decoder;
    uint32_t at;
    const SwProbeInst *inst;
    const SwProbeOperand *operands;
    const SwProbeOperand *origins[UINT8_MAX]; /* NULL where there is none */
    const bool *is_real;
} Subject;

static const char *text_of(const Subject *subject, const SwSide *side,
                           const SwProbeOperand *operand) {
    return sw_llvm_operand_text(subject->decoder->arena, subject->decoder->dump, &side->code,
                                operand);
}

static const char *name(const Subject *subject, uint32_t index) {
    return text_of(subject, &subject->decoder->result, &subject->operands[index]);
}

/* ---- Implicit operands ---- */

bool sw_is_mark(const SwDecoder *decoder, const SwLlvmCode *code, const SwProbeInst *inst,
                uint32_t operand) {
    const SwProbeOperand *operands = sw_llvm_operands(code, inst);
    if (inst->role == SW_PROBE_KILL)
        return true;
    if (operand < inst->explicit_count || inst->role != SW_PROBE_PLAIN)
        return operand >= inst->explicit_count;
    if (!(operands[operand].flags & SW_PROBE_DEF) || (inst->traits & SW_PROBE_ASM))
        return false;
    for (uint32_t i = 0; i < inst->explicit_count; i++)
        if ((operands[i].flags & SW_PROBE_DEF) &&
            sw_operands_overlap(decoder, &operands[i], &operands[operand]))
            return true;
    return false;
}

static bool same_direction(const SwProbeOperand *a, const SwProbeOperand *b) {
    return !((a->flags ^ b->flags) & SW_PROBE_DEF);
}

/* A physical register is found by name. A virtual one is the first operand that is left. */
static uint32_t find_implicit(const SwProbeOperand *wanted, const SwProbeInst *inst,
                              const SwProbeOperand *operands, const bool *taken) {
    for (uint32_t i = inst->explicit_count; i < inst->operand_count; i++)
        if (!taken[i] && same_direction(wanted, &operands[i]) &&
            (wanted->base != SW_PROBE_PHYSICAL ||
             (operands[i].base == SW_PROBE_PHYSICAL && operands[i].id == wanted->id)))
            return i;
    return SW_NONE;
}

void sw_match_implicits(const SwDecoder *decoder, uint32_t source_at, uint32_t at,
                        SwImplicits *implicits) {
    const SwLlvmCode *source = &decoder->source.code;
    const SwProbeInst *was = &source->insts[source_at];
    const SwProbeInst *is = &decoder->result.code.insts[at];
    const SwProbeOperand *wanted = sw_llvm_operands(source, was);
    memset(implicits->is_real, true, is->explicit_count);
    memset(implicits->is_real + is->explicit_count, false, is->operand_count - is->explicit_count);
    for (unsigned base = SW_PROBE_PHYSICAL; base <= SW_PROBE_VIRTUAL; base++) {
        for (uint32_t i = was->explicit_count; i < was->operand_count; i++) {
            if (wanted[i].base != base)
                continue;
            implicits->at[i] =
                sw_is_mark(decoder, source, was, i)
                    ? SW_NONE
                    : find_implicit(&wanted[i], is, sw_llvm_operands(&decoder->result.code, is),
                                    implicits->is_real);
            if (implicits->at[i] != SW_NONE)
                implicits->is_real[implicits->at[i]] = true;
        }
    }
}

/* LLVM drops an implicit operand when it adds a wider register that covers it. */
static bool is_covered(const Subject *subject, const SwProbeOperand *wanted) {
    for (uint32_t i = 0; i < subject->inst->operand_count; i++)
        if (same_direction(wanted, &subject->operands[i]) &&
            sw_operands_overlap(subject->decoder, wanted, &subject->operands[i]))
            return true;
    return false;
}

static bool find_implicit_origins(Subject *subject, const SwProbeForm *form,
                                  const SwImplicits *implicits) {
    SwDecoder *decoder = subject->decoder;
    const SwLlvmCode *source = &decoder->source.code;
    const SwProbeInst *was = &source->insts[form->inst];
    for (uint32_t i = was->explicit_count; i < was->operand_count; i++) {
        const SwProbeOperand *wanted = &sw_llvm_operands(source, was)[i];
        if (implicits->at[i] != SW_NONE)
            subject->origins[implicits->at[i]] = wanted;
        else if (wanted->base == SW_PROBE_PHYSICAL && form->first_origin == SW_SAME_ORDER &&
                 !sw_is_mark(decoder, source, was, i) && !is_covered(subject, wanted))
            return sw_reject_llvm(decoder, subject->at, "fixed",
                                  "it lacks the source's implicit operand %s",
                                  text_of(subject, &decoder->source, wanted));
    }
    return true;
}

/* ---- One operand ---- */

static bool is_unchanged(const SwProbeOperand *was, const SwProbeOperand *is) {
    return was && was->base == SW_PROBE_PHYSICAL && is->base == SW_PROBE_PHYSICAL &&
           was->id == is->id;
}

static bool check_class(const Subject *subject, uint32_t index) {
    const SwProbeOperand *operand = &subject->operands[index];
    if (operand->base != SW_PROBE_PHYSICAL || operand->cls == SW_NONE)
        return true;
    const SwRegClass *cls = &subject->decoder->dump->file.classes[operand->cls];
    for (uint32_t i = 0; i < cls->reg_count; i++)
        if (cls->regs[i] == operand->id)
            return true;
    return sw_reject_llvm(subject->decoder, subject->at, "class", "%s is not of class %s",
                          name(subject, index), cls->name);
}

/* `access` is the operand, of either side, that says how wide the instruction is. */
static bool check_slot(const Subject *subject, uint32_t index, const SwProbeOperand *access) {
    const SwDecoder *decoder = subject->decoder;
    const SwProbeOperand *operand = &subject->operands[index];
    uint32_t bytes = decoder->dump->parts.at[access->part]->bytes;
    return bytes <= decoder->result.code.values[operand->id].bytes ||
           sw_reject_llvm(subject->decoder, subject->at, "slot", "%s is smaller than %u bytes",
                          name(subject, index), bytes);
}

/* The coalescer may compute a value straight into the reserved register that it was copied to. */
static bool may_write(const Subject *subject, const SwProbeOperand *operand) {
    return (operand->flags & (SW_PROBE_DEF | SW_PROBE_RESERVED | SW_PROBE_CONSTANT)) !=
               (SW_PROBE_DEF | SW_PROBE_RESERVED) ||
           subject->decoder->stage->pass == SW_PROBE_COALESCER;
}

static bool check_operand(const Subject *subject, uint32_t index, bool is_only_form) {
    SwDecoder *decoder = subject->decoder;
    const SwProbeOperand *was = subject->origins[index];
    const SwProbeOperand *is = &subject->operands[index];
    if (!was || is_unchanged(was, is))
        return was || check_class(subject, index);
    if (is->base == SW_PROBE_SLOT)
        return !(is->flags & SW_PROBE_DEF) || check_slot(subject, index, was);
    if (!sw_is_register(was) || !sw_is_register(is)) {
        bool same = was->base == is->base &&
                    (is->base == SW_PROBE_MASK ? was->part == is->part : was->id == is->id);
        return same || sw_reject_llvm(
                           decoder, subject->at, was->base == SW_PROBE_BLOCK ? "edge" : "structure",
                           "the source has %s for %s", text_of(subject, &decoder->source, was),
                           name(subject, index));
    }
    if (was->base == SW_PROBE_PHYSICAL && !(was->flags & SW_PROBE_RENAMABLE) && is_only_form)
        return sw_reject_llvm(decoder, subject->at, "fixed", "%s stands where the source has %s",
                              name(subject, index), text_of(subject, &decoder->source, was));
    if (!may_write(subject, is))
        return sw_reject_llvm(decoder, subject->at, "reserved", "%s is reserved",
                              name(subject, index));
    return check_class(subject, index);
}

/* ---- The operands together ---- */

static SwPlaced place_operand(const Subject *subject, uint32_t index) {
    const SwDecoder *decoder = subject->decoder;
    const SwProbeOperand *was = subject->origins[index];
    const SwProbeOperand *is = &subject->operands[index];
    SwPlaced placed = {.tied = is->tied,
                       .owner = SW_NONE,
                       .is_result = is->flags & SW_PROBE_DEF,
                       .lasting = is->flags & SW_PROBE_EARLY};
    if (is_unchanged(was, is) || (!was && index >= subject->inst->explicit_count))
        placed.owner = 0; /* no pass chose it */
    else if (was && was->base == SW_PROBE_VIRTUAL)
        placed.owner = 1 + was->id;
    if (!sw_is_register(is) || !subject->is_real[index] || (is->flags & SW_PROBE_CONSTANT))
        return placed;
    SwPlace place = sw_read_place(decoder, &decoder->result, is);
    placed.extent_count = decoder->dump->parts.at[is->part]->extent_count;
    SwExtent *cells = sw_copy(decoder->arena, place.extents, placed.extent_count, sizeof *cells);
    for (uint32_t i = 0; i < placed.extent_count; i++)
        cells[i].first += place.base;
    placed.cells = cells;
    return placed;
}

static bool may_clash(const Subject *subject) {
    uint32_t results = 0;
    for (uint32_t i = 0; i < subject->inst->operand_count; i++) {
        const SwProbeOperand *operand = &subject->operands[i];
        if (operand->tied || (operand->flags & SW_PROBE_EARLY))
            return true;
        results += (operand->flags & SW_PROBE_DEF) && subject->is_real[i];
    }
    return results > 1;
}

static bool check_overlap(const Subject *subject) {
    SwPlaced placed[UINT8_MAX];
    if (!may_clash(subject))
        return true;
    for (uint32_t i = 0; i < subject->inst->operand_count; i++)
        placed[i] = place_operand(subject, i);
    SwClash clash = sw_find_clash(placed, subject->inst->operand_count);
    return !clash.rule ||
           sw_reject_llvm(subject->decoder, subject->at, clash.rule, "%s",
                          sw_clash_text(subject->decoder->arena, clash, name(subject, clash.result),
                                        name(subject, clash.other)));
}

static void begin(Subject *subject, SwDecoder *decoder, uint32_t at, const bool *is_real) {
    subject->decoder = decoder;
    subject->at = at;
    subject->inst = &decoder->result.code.insts[at];
    subject->operands = sw_llvm_operands(&decoder->result.code, subject->inst);
    subject->is_real = is_real;
    memset(subject->origins, 0, subject->inst->operand_count * sizeof subject->origins[0]);
}

bool sw_check_anchor_operands(SwDecoder *decoder, const SwProbeForm *form, uint32_t at,
                              const SwImplicits *implicits, bool is_only_form) {
    const SwLlvmCode *source = &decoder->source.code;
    Subject subject;
    begin(&subject, decoder, at, implicits->is_real);
    for (uint32_t i = 0; i < subject.inst->explicit_count; i++) {
        uint32_t origin = sw_origin(decoder, form, i);
        origin = origin == SW_PROBE_FOLDED ? form->folded_def : origin;
        if (origin < SW_PROBE_FROM_LOAD)
            subject.origins[i] = &sw_llvm_operands(source, &source->insts[form->inst])[origin];
    }
    if (!find_implicit_origins(&subject, form, implicits))
        return false;
    for (uint32_t i = 0; i < subject.inst->operand_count; i++)
        if (!check_operand(&subject, i, is_only_form))
            return false;
    return check_overlap(&subject);
}

bool sw_check_floating_operands(SwDecoder *decoder, uint32_t at) {
    bool is_real[UINT8_MAX];
    Subject subject;
    begin(&subject, decoder, at, is_real);
    for (uint32_t i = 0; i < subject.inst->operand_count; i++) {
        is_real[i] = !sw_is_mark(decoder, &decoder->result.code, subject.inst, i);
        if (subject.operands[i].base == SW_PROBE_SLOT
                ? !check_slot(&subject, i, &subject.operands[i])
                : !check_class(&subject, i))
            return false;
    }
    return check_overlap(&subject);
}
