#include "oracles/bound/spill/seams.h"

#include "core/ir/build.h"
#include "core/support/graph.h"

typedef struct {
    const SwProblem *problem;
    const SwFunction *source;
    const uint32_t *order;
    const SwSeamKind *wanted;
    SwFunction *fn;
    SwSeams seams;
    SwPoint *edge_origin;
} Tailor;

static uint32_t inst_at(const Tailor *tailor, uint32_t position) {
    return tailor->order ? tailor->order[position] : position;
}

static void open_block(Tailor *tailor, uint32_t source_block) {
    SwFunction *fn = tailor->fn;
    tailor->seams.problem.frequencies.blocks[fn->block_count] =
        tailor->problem->frequencies.blocks[source_block];
    fn->blocks[fn->block_count++] = (SwBlock){.name = tailor->source->blocks[source_block].name,
                                              .first_inst = fn->inst_count,
                                              .first_edge = fn->edge_count};
}

static void add_inst(Tailor *tailor, SwInst inst, SwPoint origin) {
    SwFunction *fn = tailor->fn;
    tailor->seams.origin[fn->inst_count] = origin;
    fn->insts[fn->inst_count++] = inst;
    fn->blocks[fn->block_count - 1].inst_count++;
}

static void add_edge(Tailor *tailor, SwEdge edge, uint64_t frequency, SwPoint origin) {
    SwFunction *fn = tailor->fn;
    tailor->seams.problem.frequencies.edges[fn->edge_count] = frequency;
    tailor->edge_origin[fn->edge_count] = origin;
    fn->edges[fn->edge_count++] = edge;
    fn->blocks[fn->block_count - 1].edge_count++;
}

static void add_seam(Tailor *tailor, uint32_t source_block, uint32_t position) {
    SwPoint origin = sw_before(inst_at(tailor, position));
    add_inst(tailor, sw_inst(SW_OP_BR), origin);
    add_edge(tailor, (SwEdge){.to = tailor->fn->block_count},
             tailor->problem->frequencies.blocks[source_block], origin);
    open_block(tailor, source_block);
}

static SwSeamKind seam_at(const Tailor *tailor, const SwBlock *block, uint32_t position) {
    if (tailor->source->size_weight && position + 1 == sw_block_end(block) && block->edge_count > 1)
        return SW_OPEN_SEAM;
    return tailor->wanted ? tailor->wanted[position] : SW_NO_SEAM;
}

static void add_block(Tailor *tailor, uint32_t number, bool joins, const uint32_t *renamed) {
    const SwFunction *source = tailor->source;
    const SwBlock *block = &source->blocks[number];
    open_block(tailor, number);
    tailor->fn->blocks[renamed[number]].first_param = block->first_param;
    tailor->fn->blocks[renamed[number]].param_count = block->param_count;
    if (joins)
        add_seam(tailor, number, block->first_inst);
    for (uint32_t position = block->first_inst; position < sw_block_end(block); position++) {
        SwSeamKind seam = seam_at(tailor, block, position);
        if (seam != SW_NO_SEAM) {
            tailor->seams.is_seam[tailor->fn->edge_count] = seam == SW_OPEN_SEAM;
            add_seam(tailor, number, position);
        }
        uint32_t at = inst_at(tailor, position);
        add_inst(tailor, source->insts[at], sw_before(at));
    }
    for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count; i++) {
        SwEdge edge = source->edges[i];
        edge.to = renamed[edge.to];
        add_edge(tailor, edge, tailor->problem->frequencies.edges[i], sw_on_edge(source, i));
    }
}

static void make_room(SwArena *arena, Tailor *tailor, size_t seams) {
    const SwFunction *source = tailor->source;
    size_t edges = source->edge_count + seams;
    SwFunction *fn = tailor->fn = sw_copy(arena, source, 1, sizeof *source);
    fn->block_count = fn->inst_count = fn->edge_count = 0;
    fn->blocks = SW_NEW(arena, SwBlock, source->block_count + seams);
    fn->insts = SW_NEW(arena, SwInst, source->inst_count + seams);
    fn->edges = SW_NEW(arena, SwEdge, edges);
    tailor->edge_origin = SW_NEW(arena, SwPoint, edges);
    tailor->seams = (SwSeams){.problem = *tailor->problem,
                              .is_seam = SW_NEW(arena, bool, edges),
                              .source = source,
                              .origin = SW_NEW(arena, SwPoint, source->inst_count + seams + edges)};
    tailor->seams.problem.function = fn;
    tailor->seams.problem.frequencies =
        (SwFrequencies){SW_NEW(arena, uint64_t, source->block_count + seams),
                        SW_NEW(arena, uint64_t, edges), NULL, tailor->problem->frequencies.unit};
}

SwSeams sw_open_seams(SwArena *arena, const SwProblem *problem, const uint32_t *order,
                      const SwSeamKind *wanted) {
    const SwFunction *source = problem->function;
    if (!source->size_weight && !wanted)
        return (SwSeams){*problem, order, SW_NEW(arena, bool, source->edge_count), source, NULL};
    Tailor tailor = {.problem = problem, .source = source, .order = order, .wanted = wanted};
    uint32_t *arrivals = SW_NEW(arena, uint32_t, source->block_count);
    uint32_t *renamed = SW_NEW(arena, uint32_t, source->block_count + 1);
    for (uint32_t edge = 0; source->size_weight && edge < source->edge_count; edge++)
        arrivals[source->edges[edge].to]++;
    for (uint32_t i = 0; i < source->block_count; i++) {
        const SwBlock *block = &source->blocks[i];
        renamed[i + 1] = renamed[i] + 1 + (arrivals[i] > 1);
        for (uint32_t position = block->first_inst; position < sw_block_end(block); position++)
            renamed[i + 1] += seam_at(&tailor, block, position) != SW_NO_SEAM;
    }
    make_room(arena, &tailor, renamed[source->block_count] - source->block_count);
    for (uint32_t i = 0; i < source->block_count; i++)
        add_block(&tailor, i, arrivals[i] > 1, renamed);
    for (uint32_t edge = 0; edge < tailor.fn->edge_count; edge++)
        tailor.seams.origin[sw_on_edge(tailor.fn, edge)] = tailor.edge_origin[edge];
    return tailor.seams;
}

static void carry_edits(SwArena *arena, const SwSeams *seams, const SwAllocation *from,
                        SwList numbers, SwAllocation *to) {
    for (uint32_t i = 0; i < numbers.count; i++) {
        SwEdit edit = from->edits[numbers.at[i]];
        edit.point = seams->origin[edit.point];
        edit.from = edit.kind == SW_EDIT_REMAT ? seams->origin[edit.from] : edit.from;
        sw_allocation_add(arena, to, edit);
    }
}

/* Several points become one, so their edits must be listed in the order in which they run. */
SwAllocation *sw_close_seams(SwArena *arena, const SwSeams *seams, SwAllocation *allocation) {
    const SwFunction *fn = seams->problem.function;
    if (!seams->origin)
        return allocation;
    SwPairs pairs = {0};
    for (uint32_t i = 0; i < allocation->edit_count; i++)
        SW_PUSH(arena, pairs, (SwPair){allocation->edits[i].point, i});
    SwLists edits = sw_group(arena, &pairs, sw_on_edge(fn, fn->edge_count));
    SwAllocation *closed = sw_allocation_new(arena, seams->source);
    closed->regs = allocation->regs;
    for (const SwBlock *block = fn->blocks; block < fn->blocks + fn->block_count; block++) {
        for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
            closed->deleted[seams->origin[at]] |= allocation->deleted[at];
            carry_edits(arena, seams, allocation, sw_list(&edits, sw_before(at)), closed);
        }
        for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count; i++)
            carry_edits(arena, seams, allocation, sw_list(&edits, sw_on_edge(fn, i)), closed);
    }
    return closed;
}
