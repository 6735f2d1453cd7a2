/* Prices an allocation that is plain data, as sw_cost would price its code. */
#include "core/ir/details.h"
#include "core/ir/ir.h"
#include "core/ir/loaded.h"
#include "core/ir/wide_allocation.h"
#include "core/target/machine.h"
#include "oracles/cost.h"

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwFunction *fn;
    const SwArchitecture *machine;
    const SwWideAllocation *answer;
    SwByteSet written;
    SwCost cost;
} Tally;

static void note_write(Tally *tally, SwLocation location) {
    if (!sw_is_spilled(location))
        sw_bytes_add_written(tally->arena, &tally->written, tally->machine, location);
}

static SwOverhead edit_overhead(Tally *tally, const SwWideEdit *edit) {
    note_write(tally, edit->to);
    if (edit->kind == SW_EDIT_REMAT) {
        const SwInst *inst = &tally->fn->insts[edit->from];
        bool loads = (inst->flags & SW_INST_LOAD) || sw_is_loaded_constant(inst);
        return (SwOverhead){.loads = loads, .remats = !loads && inst->op != SW_OP_UNDEF};
    }
    if (edit->kind == SW_EDIT_SWAP) {
        note_write(tally, edit->from);
        return (SwOverhead){.moves = 3};
    }
    bool loads = sw_is_spilled(edit->from);
    bool stores = sw_is_spilled(edit->to);
    return (SwOverhead){.loads = loads, .stores = stores, .moves = !loads && !stores};
}

/* Where the lowest byte that a copy's operand names lies in the register file. */
static uint32_t first_byte(const Tally *tally, const SwOperand *operand) {
    SwLocation reg = tally->answer->locations[operand - tally->fn->operands];
    SwByteSet bytes = {0};
    sw_bytes_add_part(tally->arena, &bytes, &tally->machine->file.regs[reg],
                      (SwExtent){sw_operand_part(tally->fn, operand).first, 1});
    return bytes.at->first;
}

/* An operand in a slot costs the load or the store that it folds in. */
static SwOverhead inst_overhead(Tally *tally, const SwInst *inst) {
    const SwOperand *operands = sw_defs(tally->fn, inst);
    SwOverhead overhead = {.moves = sw_inst_is_copy(tally->fn, inst) &&
                                    first_byte(tally, operands) != first_byte(tally, operands + 1)};
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++) {
        SwLocation location = tally->answer->locations[inst->first_operand + i];
        if (i < inst->def_count) {
            note_write(tally, location);
            overhead.stores += sw_is_spilled(location);
        } else if (operands[i].var != SW_NONE) {
            overhead.loads += sw_is_spilled(location);
        }
    }
    SwExtents lost = sw_clobbered(tally->arena, tally->machine, tally->fn, inst);
    for (uint32_t i = 0; i < lost.count; i++)
        sw_bytes_add(tally->arena, &tally->written, lost.at[i]);
    return overhead;
}

/* A register is saved if a byte that the caller counts on is written. For the link, that is any. */
static uint32_t count_saved(const Tally *tally) {
    const SwArchitecture *machine = tally->machine;
    const SwByteSet lost = {(SwExtent *)machine->call_clobbers, machine->call_clobber_count, 0};
    SwExtents owed = sw_bytes_less(tally->arena, &tally->written, &lost);
    SwExtents all = {tally->written.at, tally->written.count};
    uint32_t count = 0;
    for (uint32_t i = 0; i < machine->preserved_count; i++) {
        uint32_t reg = machine->preserved[i];
        bool is_link = reg < SW_REGS && reg == tally->fn->program->target->link;
        count += sw_register_meets(&machine->file.regs[reg], is_link ? all : owed);
    }
    return count;
}

static void charge(Tally *tally, SwOverhead overhead, uint64_t frequency) {
    sw_charge(&tally->cost, sw_prices(tally->problem), tally->problem->frequencies.unit, overhead,
              frequency);
}

static void charge_saves(Tally *tally) {
    const SwFunction *fn = tally->fn;
    const uint64_t *frequencies = tally->problem->frequencies.blocks;
    if (fn->moves_sp)
        note_write(tally, fn->program->target->frame_pointer);
    uint32_t saved = count_saved(tally);
    charge(tally, (SwOverhead){.saves = saved}, frequencies[0]);
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (sw_terminator(fn, &fn->blocks[block])->op == SW_OP_RET)
            charge(tally, (SwOverhead){.restores = saved}, frequencies[block]);
}

static uint64_t frequency_at(const SwProblem *problem, SwPoint point) {
    const SwFunction *fn = problem->function;
    return point < fn->inst_count ? problem->frequencies.blocks[sw_block_of(fn, point)]
                                  : problem->frequencies.edges[point - fn->inst_count];
}

SwCost sw_allocation_cost(SwArena *arena, const SwProblem *problem,
                          const SwAllocation *allocation) {
    const SwFunction *fn = problem->function;
    SW_SCRATCH(scratch, arena);
    Tally tally = {.arena = scratch,
                   .problem = problem,
                   .fn = fn,
                   .machine = sw_architecture(scratch, fn->program->target),
                   .answer = sw_wide_form(scratch, fn, allocation)};
    for (uint32_t at = 0; at < fn->inst_count; at++)
        if (!allocation->deleted[at])
            charge(&tally, inst_overhead(&tally, &fn->insts[at]), frequency_at(problem, at));
    for (uint32_t i = 0; i < tally.answer->edit_count; i++) {
        const SwWideEdit *edit = &tally.answer->edits[i];
        charge(&tally, edit_overhead(&tally, edit), frequency_at(problem, edit->point));
    }
    charge_saves(&tally);
    return tally.cost;
}
