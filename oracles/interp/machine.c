/* How a run stops, and what it reports on the way. */
#include "oracles/interp/machine.h"

#include "core/ir/ir.h"
#include "oracles/interp/libc/library.h"

#include <stdarg.h>
#include <stdio.h>

static void describe_instruction(SwText *text, const SwFunction *fn, uint32_t number) {
    static const char *const roles[] = {[SW_ROLE_EDIT] = "an edit",
                                        [SW_ROLE_PROLOGUE] = "the prologue",
                                        [SW_ROLE_EPILOGUE] = "the epilogue"};
    const SwInst *inst = &fn->insts[number];
    uint32_t block_number = sw_block_of(fn, number);
    const SwBlock *block = &fn->blocks[block_number];
    if (block->name)
        sw_text_printf(text, "@%.80s, block %.60s, ", fn->name, block->name);
    else
        sw_text_printf(text, "@%.80s, block %u, ", fn->name, block_number);
    if (inst->role == SW_ROLE_SOURCE)
        sw_text_printf(text, "instruction %u",
                       fn->allocated ? inst->origin : number - block->first_inst);
    else
        sw_text_put(text, roles[inst->role]);
    sw_text_printf(text, " (%s)", sw_op_name(inst->op));
}

static const char *describe_place(const SwMachine *m, SwArena *arena) {
    SwText text = sw_text_new(arena);
    if (m->at)
        describe_instruction(&text, m->top->code->fn, m->at->inst);
    if (m->builtin)
        sw_text_printf(&text, "%sin %s", m->at ? ", " : "", m->builtin->name);
    return text.chars;
}

void sw_stop(SwMachine *m, SwRunEnd end, const char *format, ...) {
    const char *place = describe_place(m, m->arena);
    char *message = m->run.message;
    size_t used = *place ? (size_t)snprintf(message, sizeof m->run.message, "%.300s: ", place) : 0;
    va_list args;
    va_start(args, format);
    vsnprintf(message + used, sizeof m->run.message - used, format, args);
    va_end(args);
    m->run.end = end;
    longjmp(m->stop, 1);
}

void sw_stop_exited(SwMachine *m, uint64_t result) {
    m->run.end = SW_RUN_EXITED;
    m->run.result = (int64_t)result;
    longjmp(m->stop, 1);
}

void sw_stop_out_of_steps(SwMachine *m) {
    m->run.out_of_steps = true;
    sw_stop(m, SW_RUN_LIMIT, "passed the limit of %llu steps", (unsigned long long)m->max_steps);
}

/* A variadic function stores every argument register, passed or not. */
static bool only_copies(const SwInst *inst) {
    return inst->role != SW_ROLE_SOURCE || (inst->area == SW_AREA_INCOMING && inst->imm < 0);
}

static SwPassed passed_by(const SwFunction *fn, uint32_t number) {
    SwPassed passed = SW_PASSED_NOTHING;
    const SwInst *end = fn->insts + sw_block_end(&fn->blocks[sw_block_of(fn, number)]);
    for (const SwInst *later = fn->insts + number + 1; later < end; later++) {
        if (later->role != SW_ROLE_SOURCE || later->origin > fn->insts[number].origin)
            continue;
        if (later->op == SW_OP_CALL || later->op == SW_OP_ALLOCA)
            return SW_PASSED_CALL;
        if (sw_inst_traits(later) & (SW_READS_MEMORY | SW_WRITES_MEMORY | SW_MAY_TRAP))
            passed = SW_PASSED_TRAP;
    }
    return passed;
}

void sw_note_poison(SwMachine *m) {
    if (m->run.poison.place || (m->at && only_copies(&m->top->code->fn->insts[m->at->inst])))
        return;
    m->run.poison.place = describe_place(m, m->streams[0].arena);
    m->run.poison.time = m->max_steps - m->steps_left;
    if (m->allocated && m->at)
        m->run.poison.passed = passed_by(m->top->code->fn, m->at->inst);
}

void sw_write_stream(SwMachine *m, int stream, const void *bytes, size_t length) {
    if (!length)
        return;
    sw_spend(m, length);
    for (size_t i = 0; i < length; i++)
        m->run.output_hash =
            sw_mix(m->run.output_hash, (uint64_t)stream << 8 | ((const uint8_t *)bytes)[i]);
    if (m->options->write) {
        m->options->write(m->options->context, stream, bytes, length);
        return;
    }
    /* A text that doubles in an arena leaves its earlier copies behind. */
    sw_claim(m, 4 * (uint64_t)length);
    sw_text_add(&m->streams[stream - 1], bytes, length);
}
