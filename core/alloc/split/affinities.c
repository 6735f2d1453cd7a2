/* The moves that a choice of registers can save: to and from fixed operands, ties and copies. */
#include "core/alloc/split/hints.h"

#include "core/ir/details.h"

static void add_affinity(SwHinter *hinter, uint32_t interval, uint32_t other, SwReg reg,
                         float frequency) {
    uint32_t *first = &hinter->intervals.at[interval].first_affinity;
    SW_PUSH(hinter->plan->arena, hinter->affinities,
            (SwAffinity){other, *first, reg, sw_move_saving(hinter->plan, frequency)});
    *first = hinter->affinities.count - 1;
}

static void pair_up(SwHinter *hinter, uint32_t a, uint32_t b, float frequency) {
    add_affinity(hinter, a, b, SW_NO_REG, frequency);
    add_affinity(hinter, b, a, SW_NO_REG, frequency);
}

static uint32_t interval_at(const SwHinter *hinter, uint32_t operand) {
    return hinter->interval_of[hinter->plan->segment_of[operand]];
}

/* sw_run_allocator has the function allocated again if an operand misses its class. */
static void note_class(const SwHinter *hinter, uint32_t operand) {
    const SwPlan *plan = hinter->plan;
    const SwRegClass *narrow = sw_constraint(plan->fn, &plan->fn->operands[operand])->narrow;
    if (narrow && plan->segment_of[operand] != SW_NONE &&
        interval_at(hinter, operand) != SW_NO_INTERVAL)
        hinter->shunned[hinter->intervals.at[interval_at(hinter, operand)].piece] |=
            ~sw_regs_of_class(narrow);
}

static void scan_site(SwHinter *hinter, SwSpecialSite site) {
    const SwPlan *plan = hinter->plan;
    const SwInst *inst = &plan->fn->insts[site.inst];
    float frequency = plan->frequencies[site.block];
    uint32_t first_use = inst->first_operand + inst->def_count;
    SwRegSet *taken = hinter->taken.at + site.point;
    taken[1] = inst->clobbers;
    for (uint32_t id = inst->first_operand; id < first_use + inst->use_count; id++) {
        const SwOperand *operand = &plan->fn->operands[id];
        if (sw_is_fixed(operand)) {
            taken[id < first_use] |= sw_reg_bit(operand->reg);
            taken[0] |= operand->early ? sw_reg_bit(operand->reg) : 0;
            hinter->fixed |= sw_reg_bit(operand->reg);
            add_affinity(hinter, interval_at(hinter, id), SW_NONE, operand->reg, frequency);
        } else if (operand->tied) {
            pair_up(hinter, interval_at(hinter, id),
                    interval_at(hinter, first_use + operand->tied - 1), frequency);
        }
    }
    hinter->taken.anywhere[site.block] |= taken[0] | taken[1];
    if (sw_op_is(inst->op, SW_IS_COPY) && plan->segment_of[first_use] != SW_NONE)
        pair_up(hinter, interval_at(hinter, inst->first_operand), interval_at(hinter, first_use),
                frequency);
}

void sw_find_affinities(SwHinter *hinter) {
    const SwPlan *plan = hinter->plan;
    if (plan->fn->details) {
        hinter->shunned = SW_NEW(plan->arena, SwRegSet, hinter->intervals_of.key_count);
        for (uint32_t operand = 0; operand < plan->fn->operand_count; operand++)
            note_class(hinter, operand);
    }
    hinter->affinities.capacity = 3 * plan->special_sites.count;
    hinter->affinities.at = SW_NEW_RAW(plan->arena, SwAffinity, hinter->affinities.capacity);
    for (uint32_t i = 0; i < plan->special_sites.count; i++)
        scan_site(hinter, plan->special_sites.at[i]);
    for (uint32_t i = 0; i < hinter->copies.count; i++) {
        SwSegmentLink copy = hinter->copies.at[i];
        pair_up(hinter, copy.from, copy.to, plan->ways[copy.edge].frequency);
    }
}
