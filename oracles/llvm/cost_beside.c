/* What LLVM's allocation adds to a function that was imported too, priced as one of ours would be:
 * with the same frequencies, and with a constant as kept only where the source has it. */
#include "core/support/set.h"
#include "core/target/target.h"
#include "oracles/checker/llvm/check.h"
#include "oracles/cost.h"
#include "oracles/llvm/judge.h"

typedef struct {
    const SwProblem *problem;
    const SwLlvmImport *import;
    SwLlvmMachine machine; /* with the stage's dump */
    const SwLlvmStage *stage;
    SwLlvmPairing pairing;
    bool *is_matched; /* by instruction of the source */
    SwRegSet written;
    SwCost cost;
} Tally;

static void charge(Tally *tally, SwOverhead overhead, uint32_t block) {
    const SwFrequencies *frequencies = &tally->problem->frequencies;
    sw_charge(&tally->cost, sw_prices(tally->problem), frequencies->unit, overhead,
              frequencies->blocks[block]);
}

static SwRegSet roots_of(const Tally *tally, const SwProbeOperand *operand) {
    return operand->base == SW_PROBE_PHYSICAL ? sw_reg_bit(tally->machine.roots[operand->id]) |
                                                    sw_roots_in(&tally->machine, operand->part)
                                              : 0;
}

static bool makes_a_value(const SwLlvmCode *code, const SwProbeInst *inst) {
    return inst->role == SW_PROBE_PLAIN ||
           (inst->role == SW_PROBE_COPY &&
            (sw_llvm_operands(code, inst)[inst->from].flags & SW_PROBE_CONSTANT));
}

/* The source's instruction, or a form of it, that has the shape; else NULL. */
static const SwProbeForm *form_of(const Tally *tally, uint32_t source_at, uint32_t shape) {
    static const SwProbeForm itself = {.load = SW_NONE, .folded_def = SW_NONE};
    SwList forms = sw_list(&tally->pairing.forms_of, source_at);
    for (uint32_t i = 0; i < forms.count; i++)
        if (tally->stage->forms[forms.at[i]].shape == shape)
            return &tally->stage->forms[forms.at[i]];
    return tally->stage->before.insts[source_at].shape == shape ? &itself : NULL;
}

/* An instruction that floats is the source's if that has it between the same two anchors. A store
 * of a constant, which needs no register, counts as a rematerialisation too. */
static const SwProbeForm *find_kept(Tally *tally, const SwProbeInst *inst, uint32_t first,
                                    uint32_t end) {
    const SwLlvmCode *before = &tally->stage->before;
    for (uint32_t at = first; at < end && tally->pairing.partner[at] == SW_NONE; at++) {
        const SwProbeInst *was = &before->insts[at];
        const SwProbeForm *form = tally->is_matched[at] || !makes_a_value(before, was)
                                      ? NULL
                                      : form_of(tally, at, inst->shape);
        if (form && (form->folded_def == SW_NONE || !sw_llvm_is_constant(before, was))) {
            tally->is_matched[at] = true;
            return form;
        }
    }
    return NULL;
}

/* A tuple counts for each member, and a register that is left to greedy for nothing. */
static void add_operands(Tally *tally, const SwProbeInst *inst, SwOverhead *overhead) {
    const SwProbeOperand *operands = sw_llvm_operands(&tally->stage->after, inst);
    uint32_t count = 1;
    if (inst->role == SW_PROBE_COPY && !makes_a_value(&tally->stage->after, inst)) {
        SwRegSet to = roots_of(tally, &operands[inst->to]);
        SwRegSet from = roots_of(tally, &operands[inst->from]);
        count = sw_reg_count(to ? to : from);
        overhead->moves += to && from && to != from ? count : 0;
    }
    for (const SwProbeOperand *each = operands; each < operands + inst->operand_count; each++) {
        overhead->loads += each->base == SW_PROBE_SLOT && (each->flags & SW_PROBE_USE) ? count : 0;
        overhead->stores += each->base == SW_PROBE_SLOT && (each->flags & SW_PROBE_DEF) ? count : 0;
        tally->written |= each->flags & SW_PROBE_DEF ? roots_of(tally, each) : 0;
    }
}

static void charge_block(Tally *tally, uint32_t number) {
    const SwLlvmCode *after = &tally->stage->after;
    const SwProbeBlock *block = &after->blocks[number];
    const SwProbeBlock *source = &tally->stage->before.blocks[number];
    const SwLlvmBlock *parts = &tally->import->blocks[number];
    uint32_t next = source->first_inst;
    for (uint32_t at = block->first_inst; at < block->first_inst + block->inst_count; at++) {
        const SwProbeInst *inst = &after->insts[at];
        uint32_t anchor = tally->pairing.anchor_of[at];
        SwOverhead overhead = {0};
        if (makes_a_value(after, inst)) {
            const SwProbeForm *form =
                anchor != SW_NONE
                    ? form_of(tally, anchor, inst->shape)
                    : find_kept(tally, inst, next, source->first_inst + source->inst_count);
            overhead.loads =
                form ? form->load != SW_NONE : sw_llvm_costs_a_load(&tally->machine, inst);
            overhead.remats = !form && !overhead.loads;
        }
        add_operands(tally, inst, &overhead);
        charge(tally, overhead, next > parts->thrower ? parts->tail : parts->head);
        next = anchor == SW_NONE ? next : anchor + 1;
    }
}

/* Whatever the source itself overwrites or names is saved, as in any allocation. An aligned slot
 * may call for a frame pointer that the source had not. */
static void charge_saves(Tally *tally) {
    const SwFunction *fn = tally->problem->function;
    const SwTarget *target = fn->program->target;
    bool has_frame_pointer = fn->moves_sp || tally->stage->after.head->frame_pointer != SW_NONE;
    SwRegSet written = tally->written |
                       (has_frame_pointer ? sw_reg_bit(target->frame_pointer) : 0) |
                       sw_fixed_regs(fn->operands, fn->operand_count);
    for (uint32_t at = 0; at < fn->inst_count; at++)
        written |= fn->insts[at].clobbers;
    uint32_t saves = sw_reg_count(written & sw_target_preserved(target));
    charge(tally, (SwOverhead){.saves = saves}, 0);
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (sw_terminator(fn, &fn->blocks[block])->op == SW_OP_RET)
            charge(tally, (SwOverhead){.restores = saves}, block);
}

bool sw_llvm_cost_beside(SwArena *arena, const SwProblem *problem, const SwLlvmImport *import,
                         const SwLlvmRun *run, SwCost *cost) {
    SW_SCRATCH(scratch, arena);
    const SwLlvmStage *stage =
        sw_llvm_last_allocation(sw_dump_function(run->dump, problem->function->name));
    if (!stage || sw_llvm_is_fast(run) || sw_llvm_has_virtuals(&stage->after) ||
        stage->before.head->inst_count != import->code.head->inst_count ||
        stage->before.head->block_count != import->code.head->block_count)
        return false;
    Tally tally = {problem, import, *import->machine, stage,
                   .is_matched = SW_NEW(scratch, bool, stage->before.head->inst_count)};
    tally.machine.dump = run->dump;
    if (!sw_pair_llvm_stage(scratch, run->dump, stage, &tally.pairing))
        return false;
    for (uint32_t number = 0; number < stage->after.head->block_count; number++)
        charge_block(&tally, number);
    charge_saves(&tally);
    *cost = tally.cost;
    return true;
}
