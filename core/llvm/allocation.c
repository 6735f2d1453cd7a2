/* Reads an allocation off the code after it, which the checker has already passed. Copies,
 * constants and spill code may come and go; every other instruction must be the source's, in order.
 *
 * Every copy of the source counts as deleted, and every copy in the result as an edit, which costs
 * the same. A constant counts as kept if the source has it between the same two other instructions.
 */
#include "core/llvm/narrow.h"
#include "core/support/text.h"
#include "core/target/target.h"

#include <string.h>

/* Lends itself to a spill or reload of a reserved register. */
#define BORROWED ((SwReg)5)

typedef struct {
    SwArena *arena;
    const SwLlvmImport *import;
    const SwLlvmDump *dump; /* of `after`, like the machine */
    const SwLlvmMachine *machine;
    const SwLlvmCode *before, *after;
    SwError *error;
    SwAllocation *allocation;
    /* Constants of `before` with one name form a chain. */
    SwMap chains;
    uint32_t *firsts, *upcoming; /* by chain: its first instruction, and its first not yet passed */
    uint32_t *next_alike;        /* by instruction */
    /* Where we are. */
    const SwProbeInst *inst;    /* of `after` */
    uint32_t next, anchor, end; /* in `before`: the first unmatched, anchor, and past the block */
    uint32_t last;              /* the block's terminator, in the function */
} Match;

static bool refuse(const Match *match) {
    return sw_refuse(
        match->error, 0, "LLVM has %s, which the bound and Spillway's own allocators do not model",
        match->inst
            ? sw_format(match->arena, "added, moved or replaced `%.200s`",
                        sw_llvm_inst_text(match->arena, match->dump, match->after, match->inst))
            : "deleted an instruction");
}

static SwNarrowKind source_kind(const Match *match, uint32_t at) {
    return sw_narrow_kind(match->import->machine, match->before, &match->before->insts[at]);
}

static const char *source_name(const Match *match, uint32_t at) {
    return sw_narrow_name(match->arena, match->import->machine->dump, match->before,
                          &match->before->insts[at]);
}

static void find_anchor(Match *match) {
    match->anchor = match->next;
    while (match->anchor < match->end && source_kind(match, match->anchor) > SW_NARROW_MARKER)
        match->anchor++;
}

static void add_edit(const Match *match, SwEditKind kind, SwLoc to, uint32_t from) {
    uint32_t at = match->next < match->end ? match->import->positions[match->next] : match->last;
    sw_allocation_add(match->arena, match->allocation, (SwEdit){sw_before(at), kind, to, from});
}

static SwLoc location(const Match *match, uint32_t index) {
    const SwProbeOperand *operand = &sw_llvm_operands(match->after, match->inst)[index];
    if (operand->base == SW_PROBE_SLOT)
        return sw_slot(match->after->values[operand->id].number);
    return operand->base == SW_PROBE_PHYSICAL ? match->machine->roots[operand->id] : SW_NO_REG;
}

/* ---- Constants ---- */

static void chain_constants(Match *match) {
    uint32_t inst_count = match->before->head->inst_count;
    match->next_alike = SW_NEW(match->arena, uint32_t, inst_count);
    match->firsts = SW_NEW(match->arena, uint32_t, inst_count);
    match->upcoming = SW_NEW(match->arena, uint32_t, inst_count);
    for (uint32_t at = inst_count, count = 0; at-- > 0;) {
        if (source_kind(match, at) != SW_NARROW_ZERO &&
            source_kind(match, at) != SW_NARROW_CONSTANT)
            continue;
        const char *key = source_name(match, at);
        uint32_t *chain = sw_map_at(match->arena, &match->chains, key, strlen(key));
        if (*chain == SW_NONE) {
            *chain = count++;
            match->firsts[*chain] = SW_NONE;
        }
        match->next_alike[at] = match->firsts[*chain];
        match->firsts[*chain] = match->upcoming[*chain] = at;
    }
}

static SwReg *regs_of(const Match *match, uint32_t at) {
    return match->allocation->regs +
           match->import->function->insts[match->import->positions[at]].first_operand;
}

static bool match_constant(Match *match) {
    const char *key = sw_narrow_name(match->arena, match->dump, match->after, match->inst);
    uint32_t chain = sw_map_get(&match->chains, key, strlen(key));
    if (chain == SW_NONE)
        return refuse(match);
    uint32_t *at = &match->upcoming[chain];
    while (*at < match->next)
        *at = match->next_alike[*at];
    if (*at >= match->anchor) {
        add_edit(match, SW_EDIT_REMAT, location(match, 0),
                 match->import->positions[match->firsts[chain]]);
        return true;
    }
    *regs_of(match, *at) = (SwReg)location(match, 0);
    match->allocation->deleted[match->import->positions[*at]] = false;
    match->next = *at + 1;
    return true;
}

/* ---- The other instructions ---- */

static void pass_anchor(Match *match) {
    match->next = match->anchor + 1;
    find_anchor(match);
}

static bool match_anchor(Match *match) {
    const SwProbeInst *was = &match->before->insts[match->anchor];
    if (match->anchor == match->end || was->operand_count > match->inst->operand_count ||
        strcmp(match->import->machine->dump->texts.at[was->shape],
               match->dump->texts.at[match->inst->shape]) != 0)
        return refuse(match);
    const SwProbeOperand *operands = sw_llvm_operands(match->before, was);
    SwReg *next = regs_of(match, match->anchor);
    for (unsigned role = SW_PROBE_DEF; role; role = role == SW_PROBE_DEF ? SW_PROBE_USE : 0)
        for (uint32_t i = 0; i < was->operand_count; i++)
            if ((operands[i].flags & role) &&
                sw_narrow_has_operand(match->import->machine, match->before, was, &operands[i]))
                *next++ = (SwReg)location(match, i);
    pass_anchor(match);
    return true;
}

/* LLVM folds a copy of a reserved register, such as the stack pointer, into a spill or reload. The
 * IR cannot, so the copy goes through a register that waits in a slot of its own meanwhile. */
static bool match_folded_copy(Match *match, SwLoc to, SwLoc from) {
    bool spills = sw_is_slot(to);
    const char *reg = sw_riscv64.reg_names[spills ? from : to];
    uint32_t slots = 0;
    for (uint32_t id = 0; id < match->after->head->value_count; id++)
        slots = SW_MAX(slots, match->after->values[id].number + 1);
    if (match->anchor == match->end ||
        strcmp(source_name(match, match->anchor),
               spills ? sw_format(match->arena, "_ = COPY $%s", reg)
                      : sw_format(match->arena, "$%s = COPY _", reg)) != 0)
        return refuse(match);
    add_edit(match, SW_EDIT_MOVE, sw_slot(slots), BORROWED);
    if (!spills)
        add_edit(match, SW_EDIT_MOVE, BORROWED, from);
    *regs_of(match, match->anchor) = BORROWED;
    pass_anchor(match);
    if (spills)
        add_edit(match, SW_EDIT_MOVE, to, BORROWED);
    add_edit(match, SW_EDIT_MOVE, BORROWED, sw_slot(slots));
    return true;
}

static bool match_move(Match *match) {
    const SwProbeOperand *operands = sw_llvm_operands(match->after, match->inst);
    SwLoc to = location(match, match->inst->to);
    SwLoc from = location(match, match->inst->from);
    if ((operands[0].flags | operands[1].flags) & SW_PROBE_RESERVED &&
        from != sw_riscv64.zero[SW_INT])
        return match_folded_copy(match, to, from);
    if (to != from)
        add_edit(match, SW_EDIT_MOVE, to, from);
    return true;
}

static bool match_inst(Match *match) {
    switch (sw_narrow_kind(match->machine, match->after, match->inst)) {
    case SW_NARROW_PLAIN:
    case SW_NARROW_MARKER:
        return match_anchor(match);
    case SW_NARROW_COPY:
    case SW_NARROW_TRANSFER:
        return match_move(match);
    case SW_NARROW_ZERO:
    case SW_NARROW_CONSTANT:
        return match_constant(match);
    default:
        return true;
    }
}

static bool match_block(Match *match, uint32_t number) {
    const SwProbeBlock *block = &match->after->blocks[number];
    match->next = match->before->blocks[number].first_inst;
    match->end = match->next + match->before->blocks[number].inst_count;
    match->last = sw_block_end(&match->import->function->blocks[number]) - 1;
    find_anchor(match);
    for (uint32_t i = 0; i < block->inst_count; i++) {
        match->inst = &match->after->insts[block->first_inst + i];
        if (!match_inst(match))
            return false;
    }
    match->inst = NULL;
    return match->anchor == match->end || refuse(match);
}

bool sw_llvm_is_readable(const SwLlvmImport *import) {
    return import->function && import->machine->target == &sw_riscv64 &&
           import->function->block_count == import->code.head->block_count;
}

SwAllocation *sw_llvm_allocation(SwArena *arena, const SwLlvmImport *import, const SwLlvmDump *dump,
                                 const SwLlvmCode *after, SwError *error) {
    const SwFunction *fn = import->function;
    SwLlvmMachine machine = *import->machine;
    machine.dump = dump;
    Match match = {arena,         import, dump,  &machine,
                   &import->code, after,  error, .allocation = sw_allocation_new(arena, fn)};
    if (after->head->block_count != fn->block_count || sw_llvm_has_virtuals(after)) {
        sw_refuse(error, 0, "this is no allocation of the code that greedy is given");
        return NULL;
    }
    for (uint32_t at = 0; at < fn->inst_count; at++)
        match.allocation->deleted[at] =
            sw_inst_is_copy(fn, &fn->insts[at]) || sw_inst_is_remat(fn, &fn->insts[at]);
    for (uint32_t i = 0; i < fn->operand_count; i++)
        match.allocation->regs[i] = fn->operands[i].reg;
    chain_constants(&match);
    for (uint32_t number = 0; number < fn->block_count; number++)
        if (!match_block(&match, number))
            return NULL;
    return match.allocation;
}
