#include "oracles/llvm/judge.h"

#include "core/host/file.h"
#include "core/ir/source_map.h"
#include "core/support/error.h"
#include "oracles/checker/llvm/check.h"

#include <string.h>

const char *sw_llvm_pass_name(const SwLlvmRun *run, SwProbePass pass) {
    static const char *const names[] = {"register-coalescer", "regalloc", "stack-slot-coloring",
                                        "machine-cp"};
    return pass == SW_PROBE_ALLOCATOR && run->pass ? run->pass : names[pass];
}

/* Spill code has no line, so it takes that of the next instruction that has, or else of the last.
 */
static void find_source(SwArena *arena, const SwLlvmDump *dump, const SwLlvmCode *code,
                        const SwProbeInst *inst, SwLlvmVerdict *verdict) {
    const SwProbeInst *last = code->insts + code->head->inst_count - 1;
    while (!inst->line && inst < last)
        inst++;
    while (!inst->line && inst > code->insts)
        inst--;
    verdict->source_file =
        inst->line ? sw_source_path(arena, "", dump->texts.at[inst->file]) : NULL;
    verdict->source_line = inst->line;
}

static void locate(SwArena *arena, const SwLlvmRun *run, const SwLlvmFunction *fn,
                   const SwLlvmStage *stage, const SwProbeInst *culprit, SwLlvmVerdict *verdict,
                   SwError *error) {
    verdict->pass = sw_llvm_pass_name(run, stage->pass);
    if (culprit)
        find_source(arena, run->dump, &stage->after, culprit, verdict);
    if (verdict->source_line)
        sw_error_within(error, "%s, at %s:%u", verdict->pass, verdict->source_file,
                        verdict->source_line);
    else
        sw_error_within(error, "%s", verdict->pass);
    if (run->after && run->after->unended && !strcmp(run->after->unended, fn->name) &&
        error->status == SW_FINDING)
        sw_refuse(error, 0, "the file ends within it, with no `...`; it is cut short");
    error->line =
        run->after ? sw_mir_line(run->after, fn->name, culprit ? culprit->ordinal : SW_NONE) : 0;
}

/* Code with slots no longer says which of them hold a value that is undefined, and colouring may
 * overwrite those. So it is also enough if its result is right for the allocator's source. */
static bool is_right_from_allocator(SwArena *arena, const SwLlvmRun *run, const SwLlvmFunction *fn,
                                    uint32_t at) {
    const SwLlvmStage *stage = &fn->stages.at[at];
    if (stage->pass != SW_PROBE_SLOT_COLORING || !at || stage[-1].pass != SW_PROBE_ALLOCATOR ||
        stage[-1].after.head != stage->before.head)
        return false;
    SwLlvmStage both = stage[-1];
    both.after = stage->after;
    return sw_check_llvm_stage(arena, run->dump, &both, &(const SwProbeInst *){NULL},
                               &(SwError){0});
}

/* The coalescer drops a copy of an undefined value into a part of a register, and only LLVM's live
 * intervals remember that the part may be lost. */
static bool may_hide_an_undefined_part(const SwLlvmDump *dump, const SwLlvmStage *stage) {
    const SwLlvmCode *code = &stage->before;
    for (uint32_t i = 0; stage->pass == SW_PROBE_COALESCER && i < code->head->inst_count; i++) {
        const SwProbeInst *inst = &code->insts[i];
        const SwProbeOperand *operands = sw_llvm_operands(code, inst);
        if (inst->role == SW_PROBE_COPY && operands[inst->to].base == SW_PROBE_VIRTUAL &&
            dump->parts.at[operands[inst->to].part]->name != SW_NONE &&
            (operands[inst->from].flags & ~operands[inst->to].flags & SW_PROBE_UNDEF))
            return true;
    }
    return false;
}

static bool has_lost_a_value(const SwError *error) {
    return error->status == SW_FINDING &&
           (!strcmp(error->rule, "value") || !strcmp(error->rule, "marks"));
}

static bool judge_stages(SwArena *arena, const SwLlvmRun *run, const SwLlvmFunction *fn,
                         SwLlvmVerdict *verdict, SwError *error) {
    error->status = SW_OK;
    for (uint32_t i = 0; i < fn->stages.count; i++) {
        const SwLlvmStage *stage = &fn->stages.at[i];
        const SwProbeInst *culprit = NULL;
        SwError own;
        verdict->ran[stage->pass] = true;
        if (sw_check_llvm_stage(arena, run->dump, stage, &culprit, &own) ||
            is_right_from_allocator(arena, run, fn, i))
            continue;
        if (stage->pass == SW_PROBE_ALLOCATOR && has_lost_a_value(&own) &&
            may_hide_an_undefined_part(run->dump, fn->stages.at))
            sw_refuse(&own, 0, "a part of a register is lost, and may be one that was undefined");
        verdict->status[stage->pass] = SW_MAX(verdict->status[stage->pass], own.status);
        if (own.status > error->status) {
            *error = own;
            locate(arena, run, fn, stage, culprit, verdict, error);
        }
    }
    return error->status == SW_OK;
}

bool sw_judge_llvm(SwArena *arena, const SwLlvmRun *run, const char *function,
                   SwLlvmVerdict *verdict, SwError *error) {
    const SwLlvmFunction *fn = sw_dump_function(run->dump, function);
    *verdict = (SwLlvmVerdict){0};
    if (fn && fn->failure)
        return sw_refuse(error, 0, "%.*s", (int)strcspn(fn->failure, "\n"), fn->failure);
    return fn && fn->stages.count ? judge_stages(arena, run, fn, verdict, error)
                                  : sw_refuse(error, 0, "no allocator ran on it");
}
