#include "fuzz/gen/regions.h"

#include <string.h>

enum { LARGE_WINDOW = 12, MAX_WINDOW = 80 };

uint32_t new_block(Gen *gen) { return sw_build_block(&gen->builder, NULL); }
void enter_block(Gen *gen, uint32_t block) { sw_build_enter(&gen->builder, block, NULL, 0); }
void edge_to_block(Gen *gen, uint32_t block) { sw_build_edge(&gen->builder, block, NULL, 0, 0); }
void emit_jump(Gen *gen) { emit_op(gen, SW_OP_BR, SW_NONE, SW_NONE); }

Join new_join(Gen *gen, bool extra) {
    return (Join){new_block(gen), gen->window, extra && gen->style != STYLE_REDEFINE, gen->exits};
}

static SwVar *room_for(const Gen *gen, const Join *join) {
    const uint32_t *count = join->window.count;
    return SW_NEW_RAW(gen->builder.arena, SwVar, count[SW_INT] + count[SW_FLOAT] + 1);
}

void edge_to(Gen *gen, const Join *join, uint32_t turn, SwVar extra) {
    SwVar *args = room_for(gen, join);
    uint32_t count = 0;
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        for (uint32_t i = 0, size = join->window.count[cls]; i < size; i++)
            args[count++] = gen->cells[cls][join->window.first[cls] + (i + turn) % size];
    args[count] = extra;
    sw_build_edge(&gen->builder, join->block, args, count + join->extra, 0);
}

/* In a swarm case an argument may also be any other value, or repeat its neighbour. */
void drawn_edge_to(Gen *gen, Gene *gene, const Join *join) {
    uint32_t turn = draw(gene, 4);
    edge_to(gen, join, turn, draw_value(gen, gene, SW_INT));
    SwBuilder *builder = &gen->builder;
    const SwEdge *edge = &builder->edges.at[builder->edges.count - 1];
    for (uint32_t i = 0; i < edge->arg_count && tries(gen->plan, gene, FEATURE_SWARM, 3); i++) {
        SwVar *arg = &builder->edge_vars.at[edge->first_arg + draw(gene, edge->arg_count)];
        *arg = draw_value(gen, gene, builder->vars.at[*arg].cls);
    }
}

void jump_to(Gen *gen, Gene *gene, const Join *join) {
    emit_jump(gen);
    drawn_edge_to(gen, gene, join);
}

void weigh_last_edges(Gen *gen, Gene *gene, uint32_t count) {
    static const uint32_t extremes[] = {0, 1, INT32_MAX, UINT32_MAX};
    SwEdge *edges = gen->builder.edges.at + gen->builder.edges.count - count;
    if (!one_in(gene, 4))
        return;
    for (uint32_t i = 0; i < count; i++)
        edges[i].weight = tries(gen->plan, gene, FEATURE_ODDITIES, 2)
                              ? extremes[draw(gene, SW_COUNT(extremes))]
                              : 1U << draw(gene, 12);
}

SwVar enter_join(Gen *gen, const Join *join, SwVar otherwise) {
    SwVar *params = room_for(gen, join);
    uint32_t count = 0;
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        for (uint32_t i = 0; i < join->window.count[cls]; i++)
            params[count++] = gen->cells[cls][join->window.first[cls] + i] = new_var(gen, cls);
    params[count] = join->extra ? new_var(gen, SW_INT) : otherwise;
    sw_build_enter(&gen->builder, join->block, params, count + join->extra);
    return params[count];
}

/* Part of `outer`, with a cell of each class that it has. */
static Window draw_window(Gen *gen, Gene *gene, Window outer) {
    uint32_t size = one_in(gene, 4) ? LARGE_WINDOW : 1 + draw(gene, 4);
    uint32_t shift = draw(gene, 256);
    size = gen->next_window ? gen->next_window : widen(gen->plan, gene, size, MAX_WINDOW);
    gen->next_window = 0;
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        uint32_t count = SW_MIN(size, outer.count[cls]);
        outer.first[cls] += shift * (outer.count[cls] - count + 1) / 256;
        outer.count[cls] = count;
    }
    return outer;
}

Window draw_cells(Gen *gen, Gene *gene) {
    Window all = {.count = {gen->cell_count[SW_INT], gen->cell_count[SW_FLOAT]}};
    return draw_window(gen, gene, all);
}

void open_region(Gen *gen, Gene *gene, Region *region) {
    region->outer_window = gen->window;
    gen->window = draw_window(gen, gene, gen->window);
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        region->at_start[cls] =
            sw_copy(gen->builder.arena, gen->cells[cls] + gen->window.first[cls],
                    gen->window.count[cls], sizeof(SwVar));
    region->exit = new_join(gen, one_in(gene, 4));
    gen->exits = &region->exit;
}

/* The exit's extra parameter repeats some cell, and may go unread. */
void close_region(Gen *gen, Gene *gene, const Region *region) {
    SwVar extra = enter_join(gen, &region->exit, SW_NONE);
    gen->exits = region->exit.outer;
    gen->window = region->outer_window;
    if (extra != SW_NONE && !one_in(gene, 4))
        absorb(gen, gene, extra);
}

void enter_arm(Gen *gen, const Region *region, uint32_t block) {
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        memcpy(gen->cells[cls] + gen->window.first[cls], region->at_start[cls],
               gen->window.count[cls] * sizeof(SwVar));
    enter_block(gen, block);
}

void emit_test(Gen *gen, Gene *gene) {
    if (allows(gen, SHAPE_OPAQUE) && tries(gen->plan, gene, FEATURE_ODDITIES, 4)) {
        emit_opaque_branch(gen, gene);
        return;
    }
    SwClass cls = draw_class(gen->plan, gene);
    SwOp least = has_feature(gen->plan, FEATURE_SWARM) ? SW_OP_BEQ : SW_OP_BLT;
    SwInst inst = sw_inst(cls == SW_INT ? draw_op(gene, least, SW_OP_BLBS)
                                        : draw_op(gene, SW_OP_FBEQ, SW_OP_FBGE));
    SwVar first = draw_source(gen, gene, cls);
    SwVar second = SW_NONE;
    if (one_in(gene, 8) && allows(gen, SHAPE_OPAQUE)) {
        inst.op = SW_OP_OPAQUE_BR;
        inst.name = "test";
        second = draw_value(gen, gene, SW_INT);
    }
    emit(gen, inst, first, second);
}

void emit_false_test(Gen *gen, Gene *gene) {
    if (allows(gen, SHAPE_ZERO_REGISTER) && gen->wanted != ROLE_ZERO &&
        tries(gen->plan, gene, FEATURE_ODDITIES, 8)) {
        SwInst test = sw_inst(SW_OP_BNE);
        test.use_count = 1;
        sw_build_inst(&gen->builder, test,
                      (SwOperand[]){sw_reg_operand(gen->plan->target->zero[SW_INT])});
        return;
    }
    emit_op(gen, SW_OP_BNE, obtain(gen, gene, ROLE_ZERO), SW_NONE);
}
