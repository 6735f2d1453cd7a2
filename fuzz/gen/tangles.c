/* Control flow of any size and shape. A cycle here is never taken round, but an allocator cannot
 * know that. Few parameters go round a great many cycles, since they cost the checker cubic time.
 */
#include "fuzz/gen/regions.h"

enum { MAX_NEST = 24, USUAL_BLOCKS = 6, MOST_BLOCKS = 48, MOST_CIRCLING = 1024 };

static Join *new_joins(Gen *gen, uint32_t count) {
    Join *joins = SW_NEW(gen->builder.arena, Join, count);
    for (uint32_t i = 0; i < count; i++)
        joins[i] = new_join(gen, false);
    return joins;
}

/* Ends the block with an edge to `join` and one to a new block, which it enters. */
static void fork_to(Gen *gen, Gene *gene, const Join *join) {
    uint32_t onward = new_block(gen);
    drawn_edge_to(gen, gene, join);
    edge_to_block(gen, onward);
    enter_block(gen, onward);
}

/* A little work, or none, for one of many blocks. */
static void gen_filling(Gen *gen, Gene *gene) {
    uint32_t kind = draw(gene, 4);
    if (kind == 1)
        gen_sequence(gen, 1);
    else if (kind > 1)
        gen_arithmetic(gen, gene);
}

static void gen_nest(Gen *gen, Gene *gene, uint32_t depth, uint32_t length) {
    Region region;
    open_region(gen, gene, &region);
    Join *headers = new_joins(gen, depth);
    for (uint32_t i = 0; i < depth; i++) {
        if (i + MAX_NEST < depth)
            headers[i].window = (Window){0};
        jump_to(gen, gene, &headers[i]);
        enter_join(gen, &headers[i], SW_NONE);
    }
    gen_sequence(gen, length);
    SwVar never = obtain(gen, gene, ROLE_ZERO);
    while (depth-- > 0) {
        emit_op(gen, SW_OP_BNE, never, SW_NONE);
        fork_to(gen, gene, &headers[depth]);
    }
    jump_to(gen, gene, &region.exit);
    close_region(gen, gene, &region);
}

/* Loops too deep to run, which an allocator's weights must bear. */
void gen_loop_nest(Gen *gen, Gene *gene) {
    uint32_t length = draw(gene, 4);
    gen_nest(gen, gene, 2 + draw(gene, MAX_NEST - 1), length);
}

void gen_loop_nest_of(Gen *gen, Gene *gene, uint32_t depth) {
    gen_nest(gen, gene, depth, draw_length(gen, gene, LONGEST_BODY));
}

/* Conditions within conditions, each with an end of its own or all with one. */
void gen_branch_nest_of(Gen *gen, Gene *gene, uint32_t depth) {
    uint32_t end_count = one_in(gene, 2) ? depth : 0;
    Region region;
    open_region(gen, gene, &region);
    Join *ends = new_joins(gen, end_count);
    for (uint32_t i = 0; i < depth; i++) {
        (i + 2 < depth ? emit_false_test : emit_test)(gen, gene);
        fork_to(gen, gene, end_count ? &ends[i] : &region.exit);
        gen_filling(gen, gene);
    }
    while (end_count-- > 0) {
        jump_to(gen, gene, &ends[end_count]);
        enter_join(gen, &ends[end_count], SW_NONE);
    }
    jump_to(gen, gene, &region.exit);
    close_region(gen, gene, &region);
}

/* The loop of an interpreter: one header, and many ways back to it. */
void gen_dispatch_of(Gen *gen, Gene *gene, uint32_t latches) {
    Region loop;
    open_region(gen, gene, &loop);
    Join header = new_join(gen, false);
    jump_to(gen, gene, &header);
    enter_join(gen, &header, SW_NONE);
    if (one_in(gene, 2) || !allows(gen, SHAPE_SWITCH)) {
        for (uint32_t i = 0; i < latches; i++) {
            gen_filling(gen, gene);
            emit_false_test(gen, gene);
            fork_to(gen, gene, &header);
        }
        jump_to(gen, gene, &loop.exit);
        close_region(gen, gene, &loop);
        return;
    }
    Region cases;
    open_region(gen, gene, &cases);
    emit_op(gen, SW_OP_SWITCH, obtain(gen, gene, ROLE_ZERO), SW_NONE);
    uint32_t first = gen->builder.blocks.count;
    for (uint32_t i = 0; i <= latches; i++)
        edge_to_block(gen, new_block(gen));
    for (uint32_t i = 0; i <= latches; i++) {
        enter_arm(gen, &cases, first + i);
        gen_filling(gen, gene);
        jump_to(gen, gene, i ? &header : &cases.exit);
    }
    close_region(gen, gene, &cases);
    jump_to(gen, gene, &loop.exit);
    close_region(gen, gene, &loop);
}

/* Mostly near `from`. Only the first block is sure to dominate the edges back to it. */
static uint32_t draw_earlier(Gen *gen, Gene *gene, uint32_t from) {
    uint32_t reach = one_in(gene, 8) ? from : SW_MIN(from, 3);
    return allows(gen, SHAPE_IRREDUCIBLE_LOOP) ? from - draw(gene, reach + 1) : 0;
}

static uint32_t draw_later(Gene *gene, uint32_t from, uint32_t last) {
    return from + 1 + draw(gene, one_in(gene, 16) ? last - from : SW_MIN(last - from, 3));
}

/* Ends block `from` of a tangle. One edge leads to the next, so that all are reachable. */
static void gen_gotos(Gen *gen, Gene *gene, const Join *blocks, uint32_t from, uint32_t last) {
    enum { ONWARD, AHEAD, BACK = 3, ANYWHERE = 5, KINDS };
    uint32_t kind = draw(gene, KINDS);
    uint32_t first_edge = gen->builder.edges.count;
    bool switches = kind == ANYWHERE && allows(gen, SHAPE_SWITCH);
    if (switches) {
        emit_op(gen, SW_OP_SWITCH, obtain(gen, gene, ROLE_ZERO), SW_NONE);
    } else if (kind >= BACK) {
        emit_false_test(gen, gene);
        drawn_edge_to(gen, gene, &blocks[draw_earlier(gen, gene, from)]);
    } else if (kind >= AHEAD) {
        emit_test(gen, gene);
        drawn_edge_to(gen, gene, &blocks[draw_later(gene, from, last)]);
    } else {
        emit_jump(gen);
    }
    drawn_edge_to(gen, gene, &blocks[from + 1]);
    for (uint32_t more = switches ? draw(gene, 5) : 0; more > 0; more--) {
        uint32_t to =
            one_in(gene, 2) ? draw_earlier(gen, gene, from) : draw_later(gene, from, last);
        drawn_edge_to(gen, gene, &blocks[to]);
    }
    weigh_last_edges(gen, gene, gen->builder.edges.count - first_edge);
}

/* Blocks that jump anywhere among themselves, as `goto` does. */
void gen_tangle_of(Gen *gen, Gene *gene, uint32_t count) {
    Region region;
    if (count > MOST_BLOCKS)
        gen->next_window = 1 + draw(gene, 1 + MOST_CIRCLING / count);
    open_region(gen, gene, &region);
    Join *blocks = new_joins(gen, count + 1);
    blocks[count] = region.exit;
    jump_to(gen, gene, blocks);
    for (uint32_t i = 0; i < count; i++) {
        enter_join(gen, &blocks[i], SW_NONE);
        gen_filling(gen, gene);
        gen_gotos(gen, gene, blocks, i, count);
    }
    close_region(gen, gene, &region);
}

void gen_tangle(Gen *gen, Gene *gene) {
    gen_tangle_of(gen, gene, widen(gen->plan, gene, 1 + draw(gene, USUAL_BLOCKS), MOST_BLOCKS));
}

/* A path that is never taken, so it may use any value at all. It calls and comes back, as after a
 * warning, or does not, as after a failed assertion. */
void gen_cold_path(Gen *gen, Gene *gene) {
    uint32_t cold = new_block(gen);
    uint32_t onward = new_block(gen);
    emit_false_test(gen, gene);
    edge_to_block(gen, cold);
    edge_to_block(gen, onward);
    weigh_last_edges(gen, gene, 2);
    enter_block(gen, cold);
    SwVar unusable = recall(gen, gene, ROLE_UNUSABLE);
    if (allows(gen, SHAPE_CALL))
        emit_cold_call(gen, gene, unusable);
    else if (unusable != SW_NONE)
        emit_mix(gen, unusable, unusable);
    bool comes_back = one_in(gene, 2);
    emit_op(gen, comes_back ? SW_OP_BR : SW_OP_TRAP, SW_NONE, SW_NONE);
    if (comes_back)
        edge_to_block(gen, onward);
    enter_block(gen, onward);
}
