/* Where variables live. One that a single block defines and then uses shares its cell with those of
 * other blocks, and needs no poison. That keeps calls to large functions cheap. */
#include "core/ir/ir.h"
#include "core/support/arena.h"
#include "oracles/interp/code.h"

#define SHARED (SW_NONE - 1)

/* `home` is the one block that has mentioned the variable, or SHARED. */
static void mention(uint32_t *home, SwVar var, uint32_t block, bool defines) {
    if (var != SW_NONE && home[var] != block)
        home[var] = defines && home[var] == SW_NONE ? block : SHARED;
}

static void find_homes(const SwFunction *fn, uint32_t number, uint32_t *home) {
    const SwBlock *block = &fn->blocks[number];
    for (uint32_t i = 0; i < block->param_count; i++)
        home[sw_params(fn, block)[i]] = SHARED;
    for (uint32_t i = block->first_inst; i < sw_block_end(block); i++) {
        const SwInst *inst = &fn->insts[i];
        for (uint32_t use = 0; use < inst->use_count; use++)
            mention(home, sw_uses(fn, inst)[use].var, number, false);
        for (uint32_t def = 0; def < inst->def_count; def++)
            mention(home, sw_defs(fn, inst)[def].var, number, true);
    }
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const SwEdge *edge = &sw_edges(fn, block)[i];
        for (uint32_t arg = 0; arg < edge->arg_count; arg++)
            mention(home, sw_args(fn, edge)[arg], number, false);
    }
}

uint32_t *sw_assign_cells(SwArena *arena, SwCode *code) {
    const SwFunction *fn = code->fn;
    uint32_t *home = sw_new_ids(arena, fn->var_count);
    uint32_t *cells = SW_NEW(arena, uint32_t, fn->var_count);
    uint32_t *locals = SW_NEW(arena, uint32_t, fn->block_count);
    for (uint32_t block = 0; block < fn->block_count; block++)
        find_homes(fn, block, home);

    code->poison_count = SW_CELL_FIRST;
    for (SwVar var = 0; var < fn->var_count; var++)
        if (home[var] == SHARED)
            cells[var] = code->poison_count++;
    code->value_count = code->poison_count;
    for (SwVar var = 0; var < fn->var_count; var++) {
        if (home[var] >= SHARED)
            continue;
        cells[var] = code->poison_count + locals[home[var]]++;
        code->value_count = SW_MAX(code->value_count, cells[var] + 1);
    }
    return cells;
}
