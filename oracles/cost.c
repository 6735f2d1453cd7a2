/* The one function that prices every allocation, from the instructions that were really written. */
#include "oracles/cost.h"

#include "core/ir/ir.h"
#include "core/ir/loaded.h"
#include "core/support/arena.h"

typedef struct {
    const SwProblem *problem;
    const SwFunction *fn;
    SwCost cost;
    uint64_t frequency;
} Tally;

static void add(uint64_t *sum, uint64_t frequency, uint64_t weight) {
    uint64_t product = 0;
    if (__builtin_mul_overflow(frequency, weight, &product) ||
        __builtin_add_overflow(*sum, product, sum))
        *sum = UINT64_MAX;
}

void sw_charge(SwCost *cost, SwPrices prices, uint64_t unit, SwOverhead overhead,
               uint64_t frequency) {
    uint32_t loads = overhead.loads + overhead.restores;
    uint32_t stores = overhead.stores + overhead.saves;
    uint64_t spills = (uint64_t)loads * prices.load + (uint64_t)stores * prices.store +
                      (uint64_t)overhead.remats * prices.remat;
    cost->loads += loads;
    cost->stores += stores;
    cost->remats += overhead.remats;
    cost->moves += overhead.moves;
    add(&cost->weighted_loads, frequency, loads);
    add(&cost->weighted_stores, frequency, stores);
    add(&cost->spill_cost, frequency, spills);
    add(&cost->total_cost, frequency, spills + (uint64_t)overhead.moves * prices.move);
    add(&cost->save_cost, frequency,
        (uint64_t)overhead.restores * prices.load + (uint64_t)overhead.saves * prices.store);
    if (!prices.size)
        return;
    uint64_t inserted = (uint64_t)loads + stores + overhead.remats;
    add(&cost->spill_cost, unit, inserted * prices.size);
    add(&cost->total_cost, unit, (inserted + overhead.moves) * prices.size);
    add(&cost->save_cost, unit, ((uint64_t)overhead.restores + overhead.saves) * prices.size);
}

static bool reads_zero(const Tally *tally, const SwInst *inst) {
    SwReg reg = sw_uses(tally->fn, inst)->reg;
    return reg == tally->fn->program->target->zero[sw_reg_class(reg)];
}

static SwOverhead overhead_of(const Tally *tally, const SwInst *inst) {
    bool is_edit = inst->role == SW_ROLE_EDIT;
    if (sw_op_is(inst->op, SW_WRITES_MEMORY) && sw_ops[inst->op].bytes)
        return (SwOverhead){
            .stores = is_edit, .saves = !is_edit, .remats = reads_zero(tally, inst)};
    if (sw_ops[inst->op].bytes || sw_is_loaded_constant(inst))
        return (SwOverhead){.loads = is_edit, .restores = !is_edit};
    if (!is_edit || inst->op == SW_OP_BR || inst->op == SW_OP_UNDEF)
        return (SwOverhead){0};
    bool is_remat = !inst->use_count || inst->area || reads_zero(tally, inst);
    return (SwOverhead){.remats = is_remat, .moves = !is_remat};
}

static void charge(Tally *tally, SwOverhead overhead) {
    sw_charge(&tally->cost, sw_prices(tally->problem), tally->problem->frequencies.unit, overhead,
              tally->frequency);
}

static void charge_inst(Tally *tally, const SwInst *inst) {
    if (inst->role != SW_ROLE_SOURCE)
        charge(tally, overhead_of(tally, inst));
    else if (sw_op_is(inst->op, SW_IS_COPY) && !reads_zero(tally, inst) &&
             sw_defs(tally->fn, inst)->reg != sw_uses(tally->fn, inst)->reg)
        charge(tally, (SwOverhead){.moves = 1});
}

static void charge_block(Tally *tally, const SwBlock *block, uint64_t frequency) {
    tally->frequency = frequency;
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++)
        charge_inst(tally, &tally->fn->insts[at]);
}

SwCost sw_inst_cost(const SwProblem *problem, const SwFunction *allocated, const SwInst *inst,
                    uint64_t frequency) {
    Tally tally = {.problem = problem, .fn = allocated, .frequency = frequency};
    charge_inst(&tally, inst);
    return tally.cost;
}

SwCost sw_cost(const SwProblem *problem, const SwFunction *allocated) {
    const SwFrequencies *frequencies = &problem->frequencies;
    Tally tally = {.problem = problem, .fn = allocated};
    uint32_t source_block = 0;
    uint32_t source_edge = 0;
    for (uint32_t number = 0; number < allocated->block_count; number++) {
        const SwBlock *block = &allocated->blocks[number];
        if (sw_is_edge_block(allocated, block))
            continue;
        charge_block(&tally, block, frequencies->blocks[source_block++]);
        for (uint32_t i = 0; i < block->edge_count; i++, source_edge++) {
            const SwBlock *next = &allocated->blocks[sw_edges(allocated, block)[i].to];
            if (sw_is_edge_block(allocated, next))
                charge_block(&tally, next, frequencies->edges[source_edge]);
        }
    }
    return tally.cost;
}

double sw_cost_value(const SwProblem *problem, uint64_t cost) {
    return (double)cost / ((double)SW_WEIGHT_UNIT * (double)problem->frequencies.unit);
}
