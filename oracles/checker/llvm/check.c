#include "oracles/checker/llvm/check.h"

#include "oracles/checker/llvm/decoder.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool sw_reject_llvm(SwDecoder *decoder, uint32_t at, const char *rule, const char *format, ...) {
    const SwLlvmCode *code = &decoder->result.code;
    char cause[sizeof decoder->error->message];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    const SwProbeBlock *block = code->blocks;
    while (at >= block->first_inst + block->inst_count)
        block++;
    decoder->culprit = at;
    return sw_finding(decoder->error, rule, "block bb.%u, `%.160s`: %s", block->number,
                      sw_llvm_inst_text(decoder->arena, decoder->dump, code, &code->insts[at]),
                      cause);
}

static bool decode_and_run(SwDecoder *decoder) {
    sw_lay_out(decoder);
    if (!sw_pair_insts(decoder))
        return false;
    sw_find_candidates(decoder);
    sw_find_zeros(decoder);
    sw_find_stale(decoder, &decoder->source);
    sw_find_stale(decoder, &decoder->result);
    uint32_t at = SW_NONE;
    SwError *error = decoder->error;
    return sw_decode_blocks(decoder) &&
           (sw_check_trace(&decoder->trace, &at, error) ||
            (at < decoder->result.code.head->inst_count &&
             sw_reject_llvm(decoder, at, error->rule, "%s", error->message)));
}

/* `how` has the stage and the choices; the rest is thrown away afterwards. */
static bool attempt(SwDecoder how, uint32_t *culprit, SwError *error) {
    how.arena = sw_arena_scratch(how.arena);
    how.error = error;
    how.culprit = SW_NONE;
    bool right = decode_and_run(&how);
    sw_arena_free(how.arena);
    *culprit = how.culprit;
    return right;
}

/* An instruction that was deleted may have been paired with another of its shape that was added in
 * its place. Hence the second try, which is slower. */
static bool check(SwDecoder how, uint32_t *culprit, SwError *error) {
    if (attempt(how, culprit, error))
        return true;
    SwError other;
    uint32_t other_culprit = SW_NONE;
    how.float_all = true;
    return error->status == SW_FINDING && attempt(how, &other_culprit, &other);
}

/* LLVM leaves a KILL with no result in place of the spill of an undefined value. From there on some
 * slot is free, and the code does not say which. */
static bool has_dropped_spill(const SwLlvmCode *code) {
    for (const SwProbeInst *inst = code->insts; inst < code->insts + code->head->inst_count; inst++)
        if (inst->role == SW_PROBE_KILL && inst->operand_count == 1 &&
            (sw_llvm_operands(code, inst)->flags & SW_PROBE_USE))
            return true;
    return false;
}

static uint32_t count_plain(const SwLlvmCode *code) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < code->head->inst_count; i++)
        count += code->insts[i].role == SW_PROBE_PLAIN;
    return count;
}

/* With a zero for one source, an instruction may become a copy, and that may then go too. */
static bool may_simplify_away(const SwLlvmStage *stage) {
    for (uint32_t i = 0; i < stage->form_count; i++)
        if (stage->forms[i].zero != SW_NONE)
            return count_plain(&stage->after) < count_plain(&stage->before);
    return false;
}

/* The paths include jumps to a setjmp that has not run. With one setjmp those do no harm, but with
 * several, one may spoil what another needs. */
static bool needs_two_setjmps(SwDecoder how) {
    const SwLlvmCode *code = &how.stage->before;
    uint32_t count = 0;
    for (const SwProbeInst *inst = code->insts; inst < code->insts + code->head->inst_count;
         inst++) {
        how.only_setjmp = inst;
        if (!(inst->traits & SW_PROBE_RETURNS_TWICE))
            continue;
        if (!check(how, &(uint32_t){0}, &(SwError){0}))
            return false;
        count++;
    }
    return count > 1;
}

static void refuse_if_in_doubt(SwDecoder how, SwError *error) {
    how.with_marks = true;
    if (how.stage->pass == SW_PROBE_SLOT_COLORING && !strcmp(error->rule, "value") &&
        has_dropped_spill(&how.stage->before))
        sw_refuse(error, 0, "a slot is overwritten, and may be the one whose value is undefined");
    else if (!strcmp(error->rule, "value") && may_simplify_away(how.stage))
        sw_refuse(error, 0, "an instruction that is simplified and then removed is not modelled");
    else if (needs_two_setjmps(how))
        sw_refuse(error, 0,
                  "it is right for each setjmp alone, and jumps to several are not modelled");
}

bool sw_check_llvm_stage(SwArena *arena, const SwLlvmDump *dump, const SwLlvmStage *stage,
                         const SwProbeInst **culprit, SwError *error) {
    SwDecoder how = {.arena = arena, .dump = dump, .stage = stage, .with_marks = true};
    uint32_t at = SW_NONE;
    *culprit = NULL;
    if (!sw_llvm_is_modelled(dump, &stage->before, error) ||
        !sw_llvm_is_modelled(dump, &stage->after, error))
        return false;
    if (stage->before.head == stage->after.head || check(how, &at, error))
        return true;
    SwError unmarked;
    uint32_t unmarked_at = SW_NONE;
    how.with_marks = false;
    if (error->status == SW_FINDING && check(how, &unmarked_at, &unmarked)) {
        error->rule = "marks";
        sw_error_within(error,
                        "a `dead`, `killed` or `undef` flag, or a list of live-ins, gives up "
                        "a value that is still needed");
    } else if (error->status == SW_FINDING) {
        *error = unmarked;
        at = unmarked_at;
    }
    if (error->status == SW_FINDING)
        refuse_if_in_doubt(how, error);
    *culprit = at == SW_NONE ? NULL : &stage->after.insts[at];
    return false;
}

bool sw_pair_llvm_stage(SwArena *arena, const SwLlvmDump *dump, const SwLlvmStage *stage,
                        SwLlvmPairing *pairing) {
    SwDecoder decoder = {.arena = arena, .dump = dump, .stage = stage, .error = &(SwError){0}};
    sw_lay_out(&decoder);
    bool is_paired = sw_pair_insts(&decoder);
    *pairing = (SwLlvmPairing){decoder.anchor_of, decoder.partner, decoder.forms_of};
    return is_paired;
}
