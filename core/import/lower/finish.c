/* Copies a lowered function without what nothing uses, and makes it safe for longjmp.
 *
 * After longjmp, a register or a spill slot may hold anything that the code after setjmp put there.
 * So every variable that is live across such a call is stored in a stack object before it and
 * loaded again after it, and no allocator has anything to keep. */
#include "core/import/lower/lowering.h"
#include "core/support/graph.h"

typedef struct {
    const SwBuilder *from;
    SwBuilder to;
    SwArena *scratch;
    bool *used;    /* by variable */
    SwLists saved; /* by instruction: the variables to keep in memory across it */
} Copy;

static const SwOperand *defs_of(const SwBuilder *from, const SwInst *inst) {
    return from->operands.at + inst->first_operand;
}

static bool is_removable(const SwInst *inst) {
    return inst->def_count == 1 && !sw_op_is(inst->op, SW_WRITES_MEMORY | SW_IS_ABI);
}

/* For each variable, the ones that its definition reads. One more key stands for the effects. */
static SwLists find_needs(const SwLowering *lo) {
    const SwBuilder *from = &lo->builder;
    SwVar effects = from->vars.count;
    SwPairs needs = {0};
    for (uint32_t i = 0; i < lo->kept.count; i++)
        SW_PUSH(from->arena, needs, (SwPair){effects, lo->kept.at[i]});
    for (uint32_t i = 0; i < from->insts.count; i++) {
        const SwInst *inst = &from->insts.at[i];
        const SwOperand *operands = defs_of(from, inst);
        SwVar user = is_removable(inst) ? operands[0].var : effects;
        for (int use = inst->def_count; use < inst->def_count + inst->use_count; use++)
            if (operands[use].var != SW_NONE)
                SW_PUSH(from->arena, needs, (SwPair){user, operands[use].var});
    }
    for (uint32_t i = 0; i < from->edges.count; i++) {
        const SwEdge *edge = &from->edges.at[i];
        uint32_t first_param = from->blocks.at[edge->to].first_param;
        for (uint32_t arg = 0; arg < edge->arg_count; arg++)
            SW_PUSH(from->arena, needs,
                    (SwPair){from->edge_vars.at[first_param + arg],
                             from->edge_vars.at[edge->first_arg + arg]});
    }
    return sw_group(from->arena, &needs, effects + 1);
}

static bool *find_used(const SwLowering *lo) {
    SwLists needs = find_needs(lo);
    bool *used = SW_NEW(lo->builder.arena, bool, needs.key_count);
    SwIds work = {0};
    SW_PUSH(lo->builder.arena, work, needs.key_count - 1);
    while (work.count) {
        SwList list = sw_list(&needs, work.at[--work.count]);
        for (uint32_t i = 0; i < list.count; i++) {
            if (!used[list.at[i]])
                SW_PUSH(lo->builder.arena, work, list.at[i]);
            used[list.at[i]] = true;
        }
    }
    return used;
}

static void copy_inst(Copy *copy, SwInst inst) {
    const SwOperand *operands = defs_of(copy->from, &inst);
    if (is_removable(&inst) && !copy->used[operands[0].var])
        return;
    SwOperand kept[2 * SW_MAX_OPERANDS];
    uint8_t count = 0;
    for (int i = 0; i < inst.def_count + inst.use_count; i++)
        if (i >= inst.def_count || !sw_op_is(inst.op, SW_IS_ABI) || copy->used[operands[i].var])
            kept[count++] = operands[i];
    inst.def_count = (uint8_t)(count - inst.use_count);
    sw_build_inst(&copy->to, inst, kept);
}

/* Of `block`'s parameters, or of an edge's arguments for them, those that are used. */
static SwIds used_part(const Copy *copy, const SwBlock *block, uint32_t first) {
    SwIds part = {0};
    for (uint32_t i = 0; i < block->param_count; i++)
        if (copy->used[copy->from->edge_vars.at[block->first_param + i]])
            SW_PUSH(copy->scratch, part, copy->from->edge_vars.at[first + i]);
    return part;
}

static void copy_block(Copy *copy, uint32_t id) {
    const SwBuilder *from = copy->from;
    const SwBlock *block = &from->blocks.at[id];
    SwIds params = used_part(copy, block, block->first_param);
    sw_build_enter(&copy->to, id, params.at, params.count);
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++)
        copy_inst(copy, from->insts.at[at]);
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const SwEdge *edge = &from->edges.at[block->first_edge + i];
        SwIds args = used_part(copy, &from->blocks.at[edge->to], edge->first_arg);
        sw_build_edge(&copy->to, edge->to, args.at, args.count, edge->weight);
    }
}

SwFunction *sw_lower_finish(SwLowering *lo, SwArena *arena) {
    const SwBuilder *from = &lo->builder;
    Copy copy = {.from = from,
                 .to = sw_build_function(arena, from->function->program, from->function->name),
                 .scratch = from->arena,
                 .used = find_used(lo)};
    copy.to.function->variadic = from->function->variadic;
    for (uint32_t i = 0; i < from->vars.count; i++)
        sw_build_var(&copy.to, from->vars.at[i].cls, NULL);
    for (uint32_t i = 0; i < from->objects.count; i++)
        sw_build_object(&copy.to, from->objects.at[i].size, from->objects.at[i].align, NULL);
    for (uint32_t i = 0; i < from->blocks.count; i++)
        sw_build_block(&copy.to, NULL);
    for (uint32_t i = 0; i < from->layout.count; i++)
        copy_block(&copy, from->layout.at[i]);
    return sw_build_finish(&copy.to);
}
