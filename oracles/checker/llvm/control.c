/* Blocks and edges. An edge leaves from the instruction that takes it, so a block of LLVM's may be
 * several of the trace's: a landing pad is reached from the call that throws, before whatever
 * follows that call. */
#include "core/support/set.h"
#include "oracles/checker/llvm/decoder.h"

/* A call of setjmp, to which any later call may return a second time. The registers are then as
 * they were the first time and the slots as they are now. C gives a variable that has changed since
 * no certain value, so one that may have is taken as undefined. */
typedef struct {
    uint32_t at, block;    /* in the source */
    uint32_t continuation; /* the trace's block after it */
    bool *reaches;         /* by block: whether its start can come after the call */
    uint32_t *saved_at; /* by value: lanes for a copy of it, CHANGED, or SW_NONE if it is unused */
    uint32_t saved_lanes, saved_cells; /* images of the register file */
    uint32_t saved_ghosts, saved_records;
    SwIds edges;
} Setjmp;

#define CHANGED (SW_NONE - 1)

typedef struct {
    SwDecoder *decoder;
    const SwLlvmCode *source;
    uint32_t number;   /* of the current block */
    uint32_t *starts;  /* by block: its first in the trace */
    SwIds block_edges; /* the trace's edges whose `to` is still one of LLVM's blocks */
    SwSet taken;       /* the current block's successors that have their edge */
    SW_VEC(Setjmp) setjmps;
} Walk;

static uint32_t block_end(const SwProbeBlock *block) {
    return block->first_inst + block->inst_count;
}

static void leave_for(Walk *walk, uint32_t block) {
    SW_PUSH(walk->decoder->arena, walk->block_edges, walk->decoder->trace.edges.count);
    sw_trace_edge(&walk->decoder->trace, block);
    sw_set_add(&walk->taken, block);
}

static void split_block(SwTrace *trace) {
    sw_trace_edge(trace, trace->blocks.count);
    sw_trace_block(trace);
}

/* ---- setjmp ---- */

static void note_values(const Walk *walk, Setjmp *setjmp, uint32_t first, uint32_t end) {
    for (const SwProbeInst *inst = &walk->source->insts[first]; first < end; first++, inst++) {
        for (uint32_t i = 0; i < inst->operand_count; i++) {
            const SwProbeOperand *operand = &sw_llvm_operands(walk->source, inst)[i];
            if (operand->base != SW_PROBE_VIRTUAL && operand->base != SW_PROBE_SLOT)
                continue;
            uint32_t *saved = &setjmp->saved_at[operand->id];
            if (operand->flags & SW_PROBE_DEF)
                *saved = CHANGED;
            else if (*saved == SW_NONE)
                *saved =
                    sw_take_space(&walk->decoder->source, walk->source->values[operand->id].bytes);
        }
    }
}

static Setjmp survey_setjmp(const Walk *walk, uint32_t number, uint32_t at) {
    SwDecoder *decoder = walk->decoder;
    const SwLlvmCode *code = walk->source;
    Setjmp setjmp = {.at = at,
                     .block = number,
                     .reaches = SW_NEW(decoder->arena, bool, code->head->block_count),
                     .saved_at = sw_new_ids(decoder->arena, code->head->value_count),
                     .saved_lanes = sw_take_space(&decoder->source, 64 * decoder->set_words),
                     .saved_cells = sw_take_space(&decoder->result, 64 * decoder->set_words),
                     .saved_ghosts = sw_take_space(&decoder->source, decoder->trace.ghost_count),
                     .saved_records = sw_take_space(&decoder->result, decoder->recorded.bytes)};
    note_values(walk, &setjmp, at + 1, block_end(&code->blocks[number]));
    SwIds pending = {0};
    SW_PUSH(decoder->arena, pending, number);
    while (pending.count) {
        const SwProbeBlock *block = &code->blocks[pending.at[--pending.count]];
        for (uint32_t i = 0; i < block->edge_count; i++) {
            uint32_t to = code->edges[block->first_edge + i].to;
            if (setjmp.reaches[to])
                continue;
            setjmp.reaches[to] = true;
            note_values(walk, &setjmp, code->blocks[to].first_inst, block_end(&code->blocks[to]));
            SW_PUSH(decoder->arena, pending, to);
        }
    }
    return setjmp;
}

/* Before allocation it is not known which values will be in slots. */
static void survey_setjmps(Walk *walk) {
    const SwLlvmCode *code = walk->source;
    const SwProbeInst *only = walk->decoder->only_setjmp;
    if (walk->decoder->stage->pass == SW_PROBE_COALESCER)
        return;
    for (uint32_t number = 0; number < code->head->block_count; number++)
        for (uint32_t at = code->blocks[number].first_inst; at < block_end(&code->blocks[number]);
             at++)
            if ((code->insts[at].traits & SW_PROBE_RETURNS_TWICE) &&
                (!only || only == &code->insts[at]))
                SW_PUSH(walk->decoder->arena, walk->setjmps, survey_setjmp(walk, number, at));
    /* By way of one call's second return, the code after it can run after any other. */
    for (uint32_t i = 0; i < walk->setjmps.count; i++)
        for (uint32_t id = 0; id < code->head->value_count; id++)
            for (uint32_t k = 0;
                 walk->setjmps.at[i].saved_at[id] == CHANGED && k < walk->setjmps.count; k++)
                walk->setjmps.at[k].saved_at[id] = CHANGED;
}

static void keep_image(SwDecoder *decoder, SwStepKind kind, SwPlace place, uint32_t image,
                       bool saving) {
    SwPlace saved = sw_run_of(image, place.bytes);
    sw_step_across(decoder, kind, saving ? saved : place, saving ? place : saved, 0);
}

static void save_or_restore(const Walk *walk, const Setjmp *setjmp, bool saving) {
    SwDecoder *decoder = walk->decoder;
    /* Only an allocator repeats an instruction far from the first. */
    if (decoder->stage->pass == SW_PROBE_ALLOCATOR) {
        keep_image(decoder, SW_STEP_ASSIGN,
                   sw_run_of(decoder->first_ghost, decoder->trace.ghost_count),
                   setjmp->saved_ghosts, saving);
        keep_image(decoder, SW_STEP_MOVE, decoder->recorded, setjmp->saved_records, saving);
    }
    sw_step_on_set(decoder, SW_STEP_ASSIGN, decoder->named, saving ? setjmp->saved_lanes : 0,
                   saving ? 0 : setjmp->saved_lanes);
    sw_step_on_set(decoder, SW_STEP_MOVE, decoder->named, saving ? setjmp->saved_cells : 0,
                   saving ? 0 : setjmp->saved_cells);
    for (uint32_t id = 0; id < walk->source->head->value_count; id++) {
        SwPlace value = sw_run_of(decoder->source.value_at[id], walk->source->values[id].bytes);
        if (setjmp->saved_at[id] < CHANGED)
            keep_image(decoder, SW_STEP_ASSIGN, value, setjmp->saved_at[id], saving);
        else if (setjmp->saved_at[id] == CHANGED && !saving)
            sw_step_on(decoder, SW_STEP_UNDEFINE, value, 0);
    }
}

static bool may_follow(const Setjmp *setjmp, uint32_t block, uint32_t at) {
    return setjmp->reaches[block] || (block == setjmp->block && at > setjmp->at);
}

static void leave_by_longjmp(Walk *walk, uint32_t at) {
    SwTrace *trace = &walk->decoder->trace;
    for (uint32_t i = 0; i < walk->setjmps.count; i++) {
        Setjmp *each = &walk->setjmps.at[i];
        if (each->at == at) {
            save_or_restore(walk, each, true);
            split_block(trace);
            each->continuation = trace->blocks.count - 1;
        } else if (may_follow(each, walk->number, at)) {
            SW_PUSH(trace->arena, each->edges, trace->edges.count);
            sw_trace_edge(trace, SW_NONE);
            split_block(trace);
        }
    }
}

static void return_again(const Walk *walk, const Setjmp *setjmp) {
    SwTrace *trace = &walk->decoder->trace;
    for (uint32_t i = 0; i < setjmp->edges.count; i++)
        trace->edges.at[setjmp->edges.at[i]].to = trace->blocks.count;
    sw_trace_block(trace);
    save_or_restore(walk, setjmp, false);
    sw_trace_edge(trace, setjmp->continuation);
}

/* ---- Edges ---- */

/* The last call, or else inline assembly, before the label that ends the block's range. */
static uint32_t find_thrower(const SwLlvmCode *code, const SwProbeBlock *block) {
    uint32_t last = SW_NONE;
    uint32_t labelled = SW_NONE;
    for (uint32_t at = block->first_inst; at < block_end(block); at++) {
        if (code->insts[at].traits & (SW_PROBE_CALL | SW_PROBE_ASM))
            last = at;
        if (code->insts[at].traits & SW_PROBE_EH_LABEL)
            labelled = last;
    }
    return labelled == SW_NONE ? last : labelled;
}

/* To LLVM's liveness every edge leaves from the end of its block. So to write a virtual register
 * after an abnormal edge is to say, like a mark, that the edge has no use for its old value. */
static void give_up_rewritten(const Walk *walk, const SwSide *side, uint32_t at) {
    SwDecoder *decoder = walk->decoder;
    while (++at < block_end(&side->code.blocks[walk->number])) {
        const SwProbeInst *inst = &side->code.insts[at];
        const SwProbeOperand *operands = sw_llvm_operands(&side->code, inst);
        sw_lose_undefined_rest(decoder, side, inst);
        for (uint32_t i = 0; i < inst->operand_count; i++)
            if (operands[i].base == SW_PROBE_VIRTUAL && (operands[i].flags & SW_PROBE_DEF))
                sw_step_on(decoder, side->lose, sw_read_place(decoder, side, &operands[i]), 0);
    }
}

/* Returns whether it names any. */
static bool leave_for_operands(Walk *walk, const SwProbeInst *inst) {
    const SwProbeOperand *operands = sw_llvm_operands(walk->source, inst);
    uint32_t edges = walk->block_edges.count;
    for (uint32_t i = 0; i < inst->explicit_count; i++)
        if (operands[i].base == SW_PROBE_BLOCK)
            leave_for(walk, operands[i].id);
    return edges != walk->block_edges.count;
}

static bool is_abnormal(const SwProbeBlock *to, bool throws) {
    return throws ? to->is_landing_pad : to->is_asm_target;
}

/* For the landing pads, or the labels of `asm goto`, which before LLVM 15 does not name them. */
static void leave_abnormally(Walk *walk, uint32_t at, bool throws) {
    SwDecoder *decoder = walk->decoder;
    SwTrace *trace = &decoder->trace;
    const SwLlvmCode *code = walk->source;
    const SwProbeBlock *block = &code->blocks[walk->number];
    const SwProbeEdge *edges = code->edges + block->first_edge;
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->edge_count; i++)
        count += is_abnormal(&code->blocks[edges[i].to], throws);
    if (throws && !count)
        return;
    uint32_t onward = trace->edges.count;
    sw_trace_edge(trace, SW_NONE);
    split_block(trace);
    give_up_rewritten(walk, &decoder->source, at);
    if (decoder->with_marks)
        give_up_rewritten(walk, &decoder->result, decoder->partner[at]);
    bool is_named = !throws && leave_for_operands(walk, &code->insts[at]);
    for (uint32_t i = 0; !is_named && i < block->edge_count; i++)
        if (is_abnormal(&code->blocks[edges[i].to], throws))
            leave_for(walk, edges[i].to);
    trace->edges.at[onward].to = trace->blocks.count;
    sw_trace_block(trace);
}

static void leave_from(Walk *walk, uint32_t at, bool throws) {
    const SwProbeInst *inst = &walk->source->insts[at];
    if (inst->traits & SW_PROBE_CALL)
        leave_by_longjmp(walk, at);
    if (inst->traits & SW_PROBE_ASM_GOTO)
        leave_abnormally(walk, at, false);
    if (throws)
        leave_abnormally(walk, at, true);
    if ((inst->traits & SW_PROBE_TERMINATOR) && leave_for_operands(walk, inst) &&
        at + 1 < block_end(&walk->source->blocks[walk->number]))
        split_block(&walk->decoder->trace);
}

/* Control that falls through reaches the next block, even if an earlier edge does too. */
static void leave_at_end(Walk *walk) {
    const SwLlvmCode *code = walk->source;
    const SwProbeBlock *block = &code->blocks[walk->number];
    bool falls =
        !block->inst_count || !(code->insts[block_end(block) - 1].traits & SW_PROBE_BARRIER);
    for (uint32_t i = 0; i < block->edge_count; i++) {
        uint32_t to = code->edges[block->first_edge + i].to;
        if (!sw_set_has(&walk->taken, to) ||
            (falls && to == walk->number + 1 && !code->blocks[to].is_landing_pad))
            leave_for(walk, to);
    }
}

/* ---- Blocks ---- */

/* No instruction need name a reserved register that it depends on, so one that a floating
 * instruction writes must be right at once. A status word that it sets in passing need not. */
static void use_reserved(SwDecoder *decoder, const SwSide *side, uint32_t first, uint32_t end) {
    const unsigned mask = SW_PROBE_DEF | SW_PROBE_RESERVED | SW_PROBE_CONSTANT;
    for (const SwProbeInst *inst = &side->code.insts[first]; first < end; first++, inst++) {
        for (uint32_t i = 0; i < inst->operand_count; i++) {
            const SwProbeOperand *operand = &sw_llvm_operands(&side->code, inst)[i];
            if ((operand->flags & mask) != (SW_PROBE_DEF | SW_PROBE_RESERVED) ||
                (i >= inst->explicit_count &&
                 ((operand->flags & SW_PROBE_DEAD) || inst->role == SW_PROBE_COPY)))
                continue;
            if (side == &decoder->result)
                decoder->trace.inst = first;
            SwPlace place = sw_read_place(decoder, side, operand);
            sw_use_at(decoder, place, place);
        }
    }
}

/* The floating instructions of each side, from the given ones up to the next anchor or the end. */
static bool decode_gap(const Walk *walk, uint32_t *source_at, uint32_t *at) {
    SwDecoder *decoder = walk->decoder;
    uint32_t source_end = block_end(&walk->source->blocks[walk->number]);
    uint32_t end = block_end(&decoder->result.code.blocks[walk->number]);
    uint32_t source_start = *source_at;
    uint32_t start = *at;
    for (; *source_at < source_end && decoder->partner[*source_at] == SW_NONE; ++*source_at)
        sw_decode_source_floating(decoder, *source_at);
    for (; *at < end && decoder->anchor_of[*at] == SW_NONE; ++*at) {
        decoder->trace.inst = *at;
        if (!sw_decode_result_floating(decoder, *at))
            return false;
    }
    use_reserved(decoder, &decoder->source, source_start, *source_at);
    if (decoder->stage->pass != SW_PROBE_COALESCER)
        use_reserved(decoder, &decoder->result, start, *at);
    return true;
}

static void unwind(SwDecoder *decoder) {
    const SwLlvmCode *code = &decoder->source.code;
    for (uint32_t i = 0; i < code->head->unwinding.count; i++) {
        const SwProbeOperand *operand = &code->operands[code->head->unwinding.first + i];
        SwPlace place = sw_written_place(decoder, &decoder->source, operand);
        if (operand->base == SW_PROBE_MASK)
            sw_apply_mask(decoder, operand);
        else
            sw_define_at(decoder, place, place);
    }
}

static void enter_block(Walk *walk) {
    SwDecoder *decoder = walk->decoder;
    walk->starts[walk->number] = decoder->trace.blocks.count;
    walk->taken.count = 0;
    sw_trace_block(&decoder->trace);
    if (walk->source->blocks[walk->number].is_landing_pad)
        unwind(decoder);
    const SwSide *sides[] = {&decoder->source, &decoder->result};
    for (size_t i = 0; i < SW_COUNT(sides); i++)
        if (sides[i]->stale)
            sw_step_on_set(decoder, sides[i]->lose,
                           sides[i]->stale + (size_t)walk->number * decoder->set_words, 0, 0);
}

static bool decode_block(Walk *walk) {
    SwDecoder *decoder = walk->decoder;
    const SwProbeBlock *block = &walk->source->blocks[walk->number];
    uint32_t thrower = find_thrower(walk->source, block);
    uint32_t source_at = block->first_inst;
    uint32_t at = decoder->result.code.blocks[walk->number].first_inst;
    enter_block(walk);
    for (;; source_at++, at++) {
        if (!decode_gap(walk, &source_at, &at))
            return false;
        if (source_at == block_end(block))
            break;
        decoder->trace.inst = at;
        if (!sw_decode_anchor(decoder, at))
            return false;
        leave_from(walk, source_at, source_at == thrower);
    }
    leave_at_end(walk);
    return true;
}

/* On entry each register holds the variable that the source knows it as. */
static void enter_function(Walk *walk) {
    SwDecoder *decoder = walk->decoder;
    sw_trace_block(&decoder->trace);
    sw_step_on_set(decoder, SW_STEP_DEFINE, decoder->named, 0, 0);
    sw_trace_step(&decoder->trace, SW_STEP_DEFINE, decoder->memory_lane, decoder->memory_cell,
                  SW_MEMORY_BYTES);
    leave_for(walk, 0);
}

bool sw_decode_blocks(SwDecoder *decoder) {
    SwTrace *trace = &decoder->trace;
    uint32_t block_count = decoder->source.code.head->block_count;
    Walk walk = {.decoder = decoder,
                 .source = &decoder->source.code,
                 .starts = SW_NEW(decoder->arena, uint32_t, block_count),
                 .taken = sw_set_new(decoder->arena, block_count)};
    survey_setjmps(&walk);
    decoder->first_ghost = sw_take_space(&decoder->source, trace->ghost_count);
    enter_function(&walk);
    for (; walk.number < block_count; walk.number++)
        if (!decode_block(&walk))
            return false;
    for (uint32_t i = 0; i < walk.setjmps.count; i++)
        return_again(&walk, &walk.setjmps.at[i]);
    for (uint32_t i = 0; i < walk.block_edges.count; i++) {
        SwTraceEdge *edge = &trace->edges.at[walk.block_edges.at[i]];
        edge->to = walk.starts[edge->to];
    }
    return true;
}
