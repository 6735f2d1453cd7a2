/* The moves that a choice of registers can save: to and from fixed operands, ties and copies. */
#include "core/alloc/split/hints.h"

#include "core/ir/details.h"

static void add_affinity(SwHinter *hinter, uint32_t segment, uint32_t other, SwReg reg,
                         float frequency) {
    SW_PUSH(hinter->plan->arena, hinter->affinities,
            (SwAffinity){segment, other, reg, sw_move_saving(hinter->plan, frequency)});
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
            add_affinity(hinter, plan->segment_of[id],
                         source_of(plan, first_use + operand->tied - 1), SW_NO_REG, frequency);
        }
    }
    hinter->taken.anywhere[block] |= taken[0] | taken[1];
    if (sw_op_is(inst->op, SW_IS_COPY) && plan->segment_of[first_use] != SW_NONE)
        add_affinity(hinter, plan->segment_of[inst->first_operand], source_of(plan, first_use),
                     SW_NO_REG, frequency);
}

static void scan_links(SwHinter *hinter) {
    const SwPlan *plan = hinter->plan;
    const SwSegment *segments = plan->segments.at;
    for (const SwSegmentLink *link = plan->links.at; link < plan->links.at + plan->links.count;
         link++)
        if (sw_link_is_copy(plan, link) && segments[link->from].resident &&
            segments[link->to].resident)
            add_affinity(hinter, link->from, link->to, SW_NO_REG, plan->ways[link->edge].frequency);
}

static void index_affinities(SwHinter *hinter) {
    SwPairs ends = {SW_NEW_RAW(hinter->plan->arena, SwPair, 2 * (size_t)hinter->affinities.count),
                    0, 0};
    for (uint32_t i = 0; i < hinter->affinities.count; i++) {
        const SwAffinity *affinity = &hinter->affinities.at[i];
        ends.at[ends.count++] = (SwPair){affinity->segment, i};
        if (affinity->other != SW_NONE)
            ends.at[ends.count++] = (SwPair){affinity->other, i};
    }
    hinter->affinities_of = sw_group(hinter->plan->arena, &ends, hinter->plan->segments.count);
}

void sw_find_affinities(SwHinter *hinter) {
    const SwFunction *fn = hinter->plan->fn;
    hinter->shunned = SW_NEW(hinter->plan->arena, SwRegSet, hinter->segments_of.key_count);
    for (uint32_t block = 0; block < fn->block_count; block++)
        for (uint32_t at = fn->blocks[block].first_inst; at < sw_block_end(&fn->blocks[block]);
             at++)
            scan_inst(hinter, block, at);
    scan_links(hinter);
    index_affinities(hinter);
}
