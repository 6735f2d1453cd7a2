/* The moves that a choice of registers can save: to and from fixed operands, ties and copies. */
#include "core/alloc/split/hints.h"

#include "core/ir/details.h"

static void add_affinity(SwHinter *hinter, uint32_t segment, uint32_t other, SwReg reg,
                         float frequency) {
    SW_PUSH(hinter->plan->arena, hinter->affinities,
            (SwAffinity){other, hinter->first_affinity[segment], reg,
                         sw_move_saving(hinter->plan, frequency)});
    hinter->first_affinity[segment] = hinter->affinities.count - 1;
}

static void pair_up(SwHinter *hinter, uint32_t a, uint32_t b, float frequency) {
    add_affinity(hinter, a, b, SW_NO_REG, frequency);
    add_affinity(hinter, b, a, SW_NO_REG, frequency);
}

/* The segment whose register a source is read from, if there is one. */
static uint32_t source_of(const SwPlan *plan, uint32_t operand) {
    const SwSegment *segment = &plan->segments.at[plan->segment_of[operand]];
    return plan->segments.at[segment->previous].resident ? segment->previous
                                                         : plan->segment_of[operand];
}

/* sw_run_allocator has the function allocated again if an operand misses its class. */
static void note_class(const SwHinter *hinter, uint32_t operand, bool is_source) {
    const SwPlan *plan = hinter->plan;
    const SwRegClass *narrow = sw_constraint(plan->fn, &plan->fn->operands[operand])->narrow;
    if (!narrow || plan->segment_of[operand] == SW_NONE)
        return;
    uint32_t piece =
        hinter->piece_of[is_source ? source_of(plan, operand) : plan->segment_of[operand]];
    if (piece != SW_NONE)
        hinter->shunned[piece] |= ~sw_regs_of_class(narrow);
}

static void scan_inst(SwHinter *hinter, uint32_t block, uint32_t at) {
    const SwPlan *plan = hinter->plan;
    const SwInst *inst = &plan->fn->insts[at];
    float frequency = (float)plan->problem->frequencies.blocks[block];
    uint32_t first_use = inst->first_operand + inst->def_count;
    SwRegSet *taken = hinter->taken.at + sw_read_point(block, at);
    taken[1] = inst->clobbers;
    for (uint32_t id = inst->first_operand; id < first_use + inst->use_count; id++) {
        const SwOperand *operand = &plan->fn->operands[id];
        if (plan->fn->details)
            note_class(hinter, id, id >= first_use);
        if (sw_is_fixed(operand)) {
            taken[id < first_use] |= sw_reg_bit(operand->reg);
            taken[0] |= operand->early ? sw_reg_bit(operand->reg) : 0;
            hinter->fixed |= sw_reg_bit(operand->reg);
            add_affinity(hinter, id < first_use ? plan->segment_of[id] : source_of(plan, id),
                         SW_NONE, operand->reg, frequency);
        } else if (operand->tied) {
            pair_up(hinter, plan->segment_of[id], source_of(plan, first_use + operand->tied - 1),
                    frequency);
        }
    }
    hinter->taken.anywhere[block] |= taken[0] | taken[1];
    if (sw_op_is(inst->op, SW_IS_COPY) && plan->segment_of[first_use] != SW_NONE)
        pair_up(hinter, plan->segment_of[inst->first_operand], source_of(plan, first_use),
                frequency);
}

void sw_find_affinities(SwHinter *hinter) {
    const SwFunction *fn = hinter->plan->fn;
    hinter->first_affinity = sw_new_ids(hinter->plan->arena, hinter->plan->segments.count);
    hinter->shunned = SW_NEW(hinter->plan->arena, SwRegSet, hinter->segments_of.key_count);
    for (uint32_t block = 0; block < fn->block_count; block++)
        for (uint32_t at = fn->blocks[block].first_inst; at < sw_block_end(&fn->blocks[block]);
             at++)
            scan_inst(hinter, block, at);
    for (uint32_t i = 0; i < hinter->copies.count; i++) {
        const SwSegmentLink *link = &hinter->plan->links.at[hinter->copies.at[i]];
        pair_up(hinter, link->from, link->to, hinter->plan->ways[link->edge].frequency);
    }
}
