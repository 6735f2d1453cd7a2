#include "oracles/bound/spill/affinities.h"

#include "core/support/set.h"

#include <stdlib.h>

#define HEAVIEST ((int64_t)1 << 38) /* so that all can be added up */

typedef struct {
    SwArena *arena;
    SwSolution solution;
    const SwValues *values;
    const SwValueSegments *segments;
    SwRegSet usable;
    SwRegSet *lost; /* by position: no other value lives through in these */
    SwAffinities found;
} Finder;

static bool is_held(const Finder *finder, uint32_t seg) {
    return seg != SW_NONE && sw_is_taken(finder->solution, seg);
}

static void add_affinity(Finder *finder, uint32_t one, uint32_t other, uint64_t frequency) {
    const SwProblem *problem = finder->solution.model->problem;
    int64_t weight =
        (int64_t)SW_MIN(sw_edit_price(problem, problem->weights.move, frequency) + 1, HEAVIEST);
    if (one != other && is_held(finder, one) &&
        (other >= finder->segments->count || is_held(finder, other)))
        SW_PUSH(finder->arena, finder->found.list, (SwAffinity){{one, other}, weight});
}

/* An early result needs its register while the sources are read, and so does a source that is
 * reloaded there. */
static bool starts_early(const Finder *finder, uint32_t value, uint32_t seg) {
    uint32_t ref = sw_ref_after(value, seg - 1);
    const SwInst *inst = sw_inst_at(finder->values, finder->segments->refs.items[ref]);
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (finder->values->of_operand[inst->first_operand + i] == value)
            return sw_defs(finder->values->fn, inst)[i].early;
    return !is_held(finder, seg - 1);
}

static void add_span(Finder *finder, uint32_t value, uint32_t seg) {
    const SwValueSegments *segments = finder->segments;
    SwValue about = finder->values->list.at[value];
    const SwBlock *block = &finder->values->fn->blocks[about.block];
    uint32_t ref = sw_ref_after(value, seg);
    bool is_first = seg == sw_first_seg(segments, value);
    uint32_t from = is_first ? block->first_inst : segments->refs.items[ref - 1] + 1;
    uint32_t until =
        seg == sw_last_seg(segments, value) ? sw_block_end(block) : segments->refs.items[ref];
    SwRegSet allowed = finder->usable & sw_class_regs(about.cls);
    if (!is_first && !segments->is_def[ref - 1])
        allowed &= ~sw_overwritten(finder->values->fn, sw_inst_at(finder->values, from - 1));
    for (uint32_t position = from; position < until; position++)
        allowed &= ~finder->lost[position];
    from -= !is_first && starts_early(finder, value, seg);
    finder->found.spans[seg] = (SwSpan){from + about.block, until + about.block, allowed};
}

/* The segment that ends at the reference of this operand; or SW_NONE. */
static uint32_t seg_before(const Finder *finder, const uint32_t *current, uint32_t operand) {
    uint32_t value = finder->values->of_operand[operand];
    return value == SW_NONE ? SW_NONE : sw_first_seg(finder->segments, value) + current[value];
}

/* `current`, by value, counts its references so far. */
static void add_operand_affinities(Finder *finder, const SwInst *inst, uint64_t frequency,
                                   const uint32_t *current) {
    const SwOperand *operands = sw_defs(finder->values->fn, inst);
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++) {
        uint32_t seg = seg_before(finder, current, inst->first_operand + i);
        if (seg == SW_NONE)
            continue;
        seg += i < inst->def_count;
        finder->found.popular |= sw_reg_bit(operands[i].reg);
        if (operands[i].reg != SW_NO_REG)
            add_affinity(finder, seg, finder->segments->count + operands[i].reg, frequency);
        if (operands[i].tied)
            add_affinity(finder,
                         seg_before(finder, current,
                                    inst->first_operand + inst->def_count + operands[i].tied - 1),
                         seg, frequency);
    }
}

static void pass_references(const Finder *finder, uint32_t position, uint32_t *current) {
    const SwInst *inst = sw_inst_at(finder->values, position);
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++) {
        uint32_t value = finder->values->of_operand[inst->first_operand + i];
        if (value == SW_NONE)
            continue;
        SwList refs = sw_list(&finder->segments->refs, value);
        current[value] += current[value] < refs.count && refs.at[current[value]] == position;
    }
}

static void describe_block(Finder *finder, uint32_t number, uint32_t *current) {
    const SwValues *values = finder->values;
    const SwBlock *block = &values->fn->blocks[number];
    uint64_t frequency = finder->solution.model->problem->frequencies.blocks[number];
    for (uint32_t position = block->first_inst; position < sw_block_end(block); position++) {
        const SwInst *inst = sw_inst_at(values, position);
        finder->lost[position] = sw_overwritten(values->fn, inst) |
                                 sw_checker_fixed_regs(sw_uses(values->fn, inst), inst->use_count);
        add_operand_affinities(finder, inst, frequency, current);
        pass_references(finder, position, current);
    }
    for (uint32_t value = values->first[number]; value < values->first[number + 1]; value++) {
        uint32_t last = sw_last_seg(finder->segments, value);
        for (uint32_t seg = sw_first_seg(finder->segments, value); seg <= last; seg++) {
            if (is_held(finder, seg))
                add_span(finder, value, seg);
            if (seg < last)
                add_affinity(finder, seg, seg + 1, frequency);
        }
    }
}

static int heaviest_first(const void *a, const void *b) {
    const SwAffinity *left = a;
    const SwAffinity *right = b;
    if (left->weight != right->weight)
        return left->weight > right->weight ? -1 : 1;
    int side = left->ends[0] == right->ends[0];
    return (left->ends[side] > right->ends[side]) - (left->ends[side] < right->ends[side]);
}

static void describe(Finder *finder) {
    const SwValues *values = finder->values;
    uint32_t *current = SW_NEW(finder->arena, uint32_t, values->list.count);
    for (uint32_t block = 0; block < values->fn->block_count; block++)
        describe_block(finder, block, current);
    for (uint32_t i = 0; i < values->links.count; i++) {
        SwLink link = values->links.at[i];
        if (link.from != SW_NONE)
            add_affinity(finder, sw_last_seg(finder->segments, link.from),
                         sw_first_seg(finder->segments, link.to),
                         finder->solution.model->problem->frequencies.edges[link.edge]);
    }
    if (finder->found.list.count)
        qsort(finder->found.list.at, finder->found.list.count, sizeof(SwAffinity), heaviest_first);
}

SwAffinities sw_find_segment_affinities(SwArena *arena, SwSolution solution, SwRegSet usable) {
    const SwModel *model = solution.model;
    const SwFunction *fn = model->values->fn;
    Finder finder = {arena,
                     solution,
                     model->values,
                     model->segments,
                     usable,
                     SW_NEW(arena, SwRegSet, fn->inst_count),
                     .found = {.spans = SW_NEW(arena, SwSpan, model->segments->count),
                               .segment_count = model->segments->count,
                               .time_count = fn->inst_count + fn->block_count}};
    describe(&finder);
    return finder.found;
}

SwRegSet sw_free_homes(const SwHomes *homes, uint32_t seg) {
    SwSpan span = homes->affinities.spans[seg];
    for (uint32_t time = span.from; span.allowed && time <= span.until; time++)
        span.allowed &= ~homes->busy[time];
    return span.allowed;
}

void sw_move_home(const SwHomes *homes, uint32_t seg, SwReg reg) {
    SwSpan span = homes->affinities.spans[seg];
    SwRegSet change = sw_reg_bit(homes->of_end[seg]) ^ sw_reg_bit(reg);
    for (uint32_t time = span.from; time <= span.until; time++)
        homes->busy[time] ^= change;
    homes->of_end[seg] = reg;
}
