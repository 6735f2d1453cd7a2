/* A piece is a connected part of a value that is resident. Each is wished into one register that is
 * free in all of its rows: first those that calls leave little choice, then those that span blocks,
 * the busiest first, then the rest in the order of the code. One that finds none falls apart into
 * its stretches within blocks, which try again. */
#include "core/alloc/split/plan.h"

#include "core/support/heap.h"
#include "core/support/union_find.h"

/* A move that is saved if `segment` is in the register of segment `other`, or else in `reg`. */
typedef struct {
    uint32_t segment, other;
    SwReg reg;
    uint64_t frequency;
} Affinity;

typedef struct {
    SwPlan *plan;
    SwRegSet *taken;   /* by row */
    uint32_t *stretch; /* by segment: the first of its run of resident segments */
    uint32_t *piece;   /* by segment; a union-find forest */
    SwLists members;   /* by piece */
    SW_VEC(Affinity) affinities;
    SwLists ties;    /* affinities, by segment */
    SwRegSet sought; /* by fixed operands */
} Wisher;

static uint32_t first_row(const SwSegment *segment) { return segment->from - segment->lead; }

static uint32_t end_row(const SwSegment *segment) {
    return segment->resident ? segment->to : segment->from;
}

static void attract(Wisher *wisher, uint32_t segment, uint32_t other, SwReg reg,
                    uint64_t frequency) {
    SW_PUSH(wisher->plan->arena, wisher->affinities,
            (Affinity){segment, other, reg, frequency + 1});
}

/* The segment whose register a source is read from, if there is one. */
static uint32_t source_of(const SwPlan *plan, uint32_t operand) {
    const SwSegment *segment = &plan->segments.at[plan->segment_of[operand]];
    return plan->segments.at[segment->previous].resident ? segment->previous
                                                         : plan->segment_of[operand];
}

static void survey_inst(Wisher *wisher, uint32_t block, uint32_t at) {
    const SwPlan *plan = wisher->plan;
    const SwInst *inst = &plan->fn->insts[at];
    uint64_t frequency = plan->problem->frequencies.blocks[block];
    uint32_t first_use = inst->first_operand + inst->def_count;
    uint32_t row = sw_read_row(block, at);
    wisher->taken[row + 1] = inst->clobbers;
    for (uint32_t id = inst->first_operand; id < first_use + inst->use_count; id++) {
        const SwOperand *operand = &plan->fn->operands[id];
        if (sw_is_fixed(operand)) {
            wisher->taken[row + (id < first_use)] |= sw_reg_bit(operand->reg);
            wisher->taken[row] |= operand->early ? sw_reg_bit(operand->reg) : 0;
            wisher->sought |= sw_reg_bit(operand->reg);
            attract(wisher, id < first_use ? plan->segment_of[id] : source_of(plan, id), SW_NONE,
                    operand->reg, frequency);
        } else if (operand->tied) {
            attract(wisher, plan->segment_of[id], source_of(plan, first_use + operand->tied - 1),
                    SW_NO_REG, frequency);
        }
    }
    if (sw_op_is(inst->op, SW_IS_COPY) && plan->segment_of[first_use] != SW_NONE)
        attract(wisher, plan->segment_of[inst->first_operand], source_of(plan, first_use),
                SW_NO_REG, frequency);
}

static void join_pieces(Wisher *wisher) {
    const SwPlan *plan = wisher->plan;
    const SwSegment *segments = plan->segments.at;
    for (uint32_t id = 0; id < plan->segments.count; id++) {
        uint32_t previous = segments[id].previous;
        wisher->stretch[id] =
            previous != SW_NONE && segments[previous].resident ? wisher->stretch[previous] : id;
        wisher->piece[id] = wisher->stretch[id];
    }
    for (uint32_t n = 0; n < plan->links.count; n++) {
        const SwLink *link = &plan->links.at[n];
        if (!segments[link->from].resident || !segments[link->to].resident)
            continue;
        if (sw_link_is_copy(plan, link)) {
            attract(wisher, link->from, link->to, SW_NO_REG, sw_link_frequency(plan, link));
        } else {
            uint32_t a = sw_find(wisher->piece, link->from);
            uint32_t b = sw_find(wisher->piece, link->to);
            wisher->piece[SW_MAX(a, b)] = SW_MIN(a, b);
        }
    }
    uint32_t count = plan->segments.count;
    SwPairs pairs = {SW_NEW_RAW(plan->arena, SwPair, count), 0, count};
    for (uint32_t id = 0; id < count; id++)
        if (segments[id].resident || segments[id].lead || wisher->stretch[id] != id)
            pairs.at[pairs.count++] = (SwPair){sw_find(wisher->piece, id), id};
    wisher->members = sw_group(plan->arena, &pairs, count);
}

static void index_affinities(Wisher *wisher) {
    SwPairs ends = {0};
    for (uint32_t i = 0; i < wisher->affinities.count; i++) {
        const Affinity *affinity = &wisher->affinities.at[i];
        SW_PUSH(wisher->plan->arena, ends, (SwPair){affinity->segment, i});
        if (affinity->other != SW_NONE)
            SW_PUSH(wisher->plan->arena, ends, (SwPair){affinity->other, i});
    }
    wisher->ties = sw_group(wisher->plan->arena, &ends, wisher->plan->segments.count);
}

static SwRegSet free_regs(const Wisher *wisher, SwList members) {
    const SwPlan *plan = wisher->plan;
    SwRegSet taken = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        const SwSegment *segment = &plan->segments.at[members.at[i]];
        for (uint32_t row = first_row(segment), end = end_row(segment); row < end; row++)
            taken |= wisher->taken[row];
    }
    return plan->regs & sw_class_regs(sw_segment_class(plan, &plan->segments.at[members.at[0]])) &
           ~taken;
}

/* The register that saves most moves; or else one that calls destroy and no fixed operand seeks. */
static SwReg best_reg(const Wisher *wisher, SwList members, SwRegSet free, SwReg usual) {
    const SwPlan *plan = wisher->plan;
    uint64_t saved[SW_REGS];
    SwRegSet wanted = 0;
    SwReg best = SW_NO_REG;
    for (uint32_t i = 0; i < members.count; i++) {
        SwList ties = sw_list(&wisher->ties, members.at[i]);
        for (uint32_t j = 0; j < ties.count; j++) {
            const Affinity *affinity = &wisher->affinities.at[ties.at[j]];
            uint32_t partner =
                affinity->segment == members.at[i] ? affinity->other : affinity->segment;
            SwReg reg = partner == SW_NONE ? affinity->reg : plan->segments.at[partner].hint;
            if (!sw_has_reg(free, reg))
                continue;
            saved[reg] = (sw_has_reg(wanted, reg) ? saved[reg] : 0) + affinity->frequency;
            wanted |= sw_reg_bit(reg);
            best = best == SW_NO_REG || saved[reg] > saved[best] ? reg : best;
        }
    }
    if (sw_has_reg(free, usual))
        return usual;
    if (best != SW_NO_REG)
        return best;
    SwRegSet cheap = free & plan->fn->program->target->call_clobbers;
    free = cheap ? cheap : free;
    return sw_first_reg(free & ~wisher->sought ? free & ~wisher->sought : free);
}

static SwReg wish(const Wisher *wisher, SwList members, SwReg usual) {
    SwReg reg = best_reg(wisher, members, free_regs(wisher, members), usual);
    for (uint32_t i = 0; reg != SW_NO_REG && i < members.count; i++) {
        SwSegment *segment = &wisher->plan->segments.at[members.at[i]];
        segment->hint = reg;
        for (uint32_t row = first_row(segment), end = end_row(segment); row < end; row++)
            wisher->taken[row] |= sw_reg_bit(reg);
    }
    return reg;
}

/* The members lie in rising order, so those of one stretch lie together. */
static void wish_piece(const Wisher *wisher, uint32_t piece) {
    SwList members = sw_list(&wisher->members, piece);
    if (wish(wisher, members, SW_NO_REG) != SW_NO_REG)
        return;
    SwReg usual = SW_NO_REG;
    for (uint32_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count &&
               wisher->stretch[members.at[end]] == wisher->stretch[members.at[first]])
            end++;
        SwReg reg = wish(wisher, (SwList){members.at + first, end - first}, usual);
        usual = reg == SW_NO_REG ? usual : reg;
    }
}

/* Lower is earlier, and 0 is for the pieces that can wait for their turn in the code. */
static double urgency(const Wisher *wisher, SwList members) {
    const SwPlan *plan = wisher->plan;
    const SwSegment *first = &plan->segments.at[members.at[0]];
    bool local = first->start != SW_FROM_ENTRY &&
                 plan->segments.at[members.at[members.count - 1]].end != SW_TO_EXIT &&
                 first->block == plan->segments.at[members.at[members.count - 1]].block;
    SwRegSet clobbered = plan->fn->program->target->call_clobbers;
    bool narrow = !(free_regs(wisher, members) & clobbered);
    if (local && !narrow)
        return 0;
    double weight = 1;
    for (uint32_t i = 0; i < members.count; i++) {
        const SwSegment *segment = &plan->segments.at[members.at[i]];
        weight +=
            (double)sw_segment_frequency(plan, segment) * (end_row(segment) - first_row(segment));
    }
    return narrow ? -1e30 * weight : -weight;
}

SwRegSet *sw_choose_hints(SwPlan *plan) {
    const SwFunction *fn = plan->fn;
    uint32_t count = plan->segments.count;
    Wisher wisher = {.plan = plan,
                     .taken = SW_NEW(plan->arena, SwRegSet, plan->row_count),
                     .stretch = SW_NEW_RAW(plan->arena, uint32_t, count),
                     .piece = SW_NEW_RAW(plan->arena, uint32_t, count)};
    for (uint32_t block = 0; block < fn->block_count; block++)
        for (uint32_t at = fn->blocks[block].first_inst; at < sw_block_end(&fn->blocks[block]);
             at++)
            survey_inst(&wisher, block, at);
    join_pieces(&wisher);
    index_affinities(&wisher);
    SwHeap urgent = {0};
    SwIds patient = {0};
    for (uint32_t piece = 0; piece < count; piece++) {
        const SwSegment *first = &plan->segments.at[piece];
        if (wisher.piece[piece] != piece || (!first->resident && !first->lead))
            continue;
        double key = urgency(&wisher, sw_list(&wisher.members, piece));
        if (key < 0)
            sw_heap_push(plan->arena, &urgent, key, piece);
        else
            SW_PUSH(plan->arena, patient, piece);
    }
    while (urgent.count)
        wish_piece(&wisher, sw_heap_pop(&urgent).id);
    for (uint32_t i = 0; i < patient.count; i++)
        wish_piece(&wisher, patient.at[i]);
    return wisher.taken;
}
