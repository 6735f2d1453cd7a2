/* Statements that branch and loop. Each takes the genes after its own for its arms or body.
 *
 * Every cycle that can be taken passes a test of its own counter, which nothing else writes, and
 * all other edges lead forwards. So every run ends. */
#include "fuzz/gen/state.h"

#include <string.h>

enum { MAX_WINDOW = 12, LONGEST_BODY = 12, MAX_TRIPS = 4, MAX_ARMS = 3, MAX_NEST = 24 };

/* A block whose parameters are the cells of a window, and perhaps one more integer. */
typedef struct Join {
    uint32_t block;
    Window window;
    bool extra;
    const struct Join *outer;
} Join;

/* A statement with blocks of its own, and what it must put back when it ends. */
typedef struct {
    Join exit;
    Window outer_window;
    SwVar at_start[SW_CLASSES][MAX_WINDOW];
} Region;

static uint32_t new_block(Gen *gen) { return sw_build_block(&gen->builder, NULL); }
static void enter_block(Gen *gen, uint32_t block) { sw_build_enter(&gen->builder, block, NULL, 0); }
static void edge_to_block(Gen *gen, uint32_t block) {
    sw_build_edge(&gen->builder, block, NULL, 0, 0);
}

static Join new_join(Gen *gen, bool extra) {
    return (Join){new_block(gen), gen->window, extra && gen->style != STYLE_REDEFINE, gen->exits};
}

/* The arguments are the window's cells, rotated by `turn`, and then `extra` if the join has one. */
static void edge_to(Gen *gen, const Join *join, uint32_t turn, SwVar extra) {
    SwVar args[SW_CLASSES * MAX_WINDOW + 1];
    uint32_t count = 0;
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        for (uint32_t i = 0, size = join->window.count[cls]; i < size; i++)
            args[count++] = gen->cells[cls][join->window.first[cls] + (i + turn) % size];
    args[count] = extra;
    sw_build_edge(&gen->builder, join->block, args, count + join->extra, 0);
}

/* An edge to a join whose extra parameter takes any value at all. */
static void drawn_edge_to(Gen *gen, Gene *gene, const Join *join) {
    uint32_t turn = draw(gene, 4);
    edge_to(gen, join, turn, draw_value(gen, gene, SW_INT));
}

static void emit_jump(Gen *gen) { emit_op(gen, SW_OP_BR, SW_NONE, SW_NONE); }

static void jump_to(Gen *gen, Gene *gene, const Join *join) {
    emit_jump(gen);
    drawn_edge_to(gen, gene, join);
}

/* Returns the extra parameter, or `otherwise` if there is none. */
static SwVar enter_join(Gen *gen, const Join *join, SwVar otherwise) {
    SwVar params[SW_CLASSES * MAX_WINDOW + 1];
    uint32_t count = 0;
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        for (uint32_t i = 0; i < join->window.count[cls]; i++)
            params[count++] = gen->cells[cls][join->window.first[cls] + i] = new_var(gen, cls);
    params[count] = join->extra ? new_var(gen, SW_INT) : otherwise;
    sw_build_enter(&gen->builder, join->block, params, count + join->extra);
    return params[count];
}

/* Part of `outer`, with a cell of each class that it has. */
static Window draw_window(Gene *gene, Window outer) {
    uint32_t size = one_in(gene, 4) ? MAX_WINDOW : 1 + draw(gene, 4);
    uint32_t shift = draw(gene, 256);
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        uint32_t count = SW_MIN(size, outer.count[cls]);
        outer.first[cls] += shift * (outer.count[cls] - count + 1) / 256;
        outer.count[cls] = count;
    }
    return outer;
}

static void open_region(Gen *gen, Gene *gene, Region *region) {
    region->outer_window = gen->window;
    gen->window = draw_window(gene, gen->window);
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        memcpy(region->at_start[cls], gen->cells[cls] + gen->window.first[cls],
               gen->window.count[cls] * sizeof(SwVar));
    region->exit = new_join(gen, one_in(gene, 4));
    gen->exits = &region->exit;
}

/* The exit's extra parameter repeats some cell, and may go unread. */
static void close_region(Gen *gen, Gene *gene, const Region *region) {
    SwVar extra = enter_join(gen, &region->exit, SW_NONE);
    gen->exits = region->exit.outer;
    gen->window = region->outer_window;
    if (extra != SW_NONE && !one_in(gene, 4))
        absorb(gen, gene, extra);
}

/* Fills a block that is reached straight from the region's start. */
static void gen_arm(Gen *gen, Gene *gene, const Region *region, uint32_t block, uint32_t length) {
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        memcpy(gen->cells[cls] + gen->window.first[cls], region->at_start[cls],
               gen->window.count[cls] * sizeof(SwVar));
    enter_block(gen, block);
    gen_sequence(gen, length);
    jump_to(gen, gene, &region->exit);
}

/* A terminator that needs two edges, and may take either. */
static void emit_test(Gen *gen, Gene *gene) {
    SwClass cls = draw_class(gen->plan, gene);
    SwInst inst = sw_inst(cls == SW_INT ? draw_op(gene, SW_OP_BLT, SW_OP_BLBS)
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

/* A terminator that needs two edges, and never takes the first. */
static void emit_false_test(Gen *gen, Gene *gene) {
    SwVar never = emit_literal(gen, SW_OP_CMPULT, draw_value(gen, gene, SW_INT), 0);
    emit_op(gen, SW_OP_BNE, never, SW_NONE);
}

static void weigh_last_edges(Gen *gen, Gene *gene, uint32_t count) {
    SwEdge *edges = gen->builder.edges.at + gen->builder.edges.count - count;
    if (one_in(gene, 4))
        for (uint32_t i = 0; i < count; i++)
            edges[i].weight = 1U << draw(gene, 12);
}

/* The edges of a terminator, each to one of `arm_count` arms or straight to the exit; then the
 * arms. Several edges may lead to one place. */
static void gen_arms(Gen *gen, Gene *gene, const Region *region, uint32_t edge_count,
                     uint32_t arm_count, uint32_t length) {
    uint32_t arms[MAX_ARMS];
    for (uint32_t i = 0; i < arm_count; i++)
        arms[i] = new_block(gen);
    for (uint32_t i = 0, shift = draw(gene, edge_count); i < edge_count; i++) {
        uint32_t place = (i + shift) % edge_count;
        uint32_t arm = place < arm_count ? place : draw(gene, arm_count + 1);
        if (arm == arm_count || (place >= arm_count && edge_count == 2))
            drawn_edge_to(gen, gene, &region->exit);
        else
            edge_to_block(gen, arms[arm]);
    }
    weigh_last_edges(gen, gene, edge_count);
    for (uint32_t i = 0; i < arm_count; i++)
        gen_arm(gen, gene, region, arms[i], (length + arm_count - 1 - i) / arm_count);
}

/* A diamond, a triangle, or two edges to one block. */
void gen_branch(Gen *gen, Gene *gene) {
    static const uint32_t arm_counts[] = {1, 2, 1, 2, 1, 2, 0};
    uint32_t length = draw(gene, LONGEST_BODY);
    uint32_t arm_count = arm_counts[draw(gene, SW_COUNT(arm_counts))];
    Region region;
    open_region(gen, gene, &region);
    emit_test(gen, gene);
    gen_arms(gen, gene, &region, 2, arm_count, length);
    close_region(gen, gene, &region);
}

void gen_switch(Gen *gen, Gene *gene) {
    uint32_t length = draw(gene, LONGEST_BODY);
    uint32_t arm_count = 1 + draw(gene, MAX_ARMS);
    uint32_t edge_count = 4U << draw(gene, 2);
    Region region;
    open_region(gen, gene, &region);
    SwVar index = emit_literal(gen, SW_OP_AND, draw_value(gen, gene, SW_INT), edge_count - 1);
    emit_op(gen, SW_OP_SWITCH, index, SW_NONE);
    gen_arms(gen, gene, &region, edge_count, arm_count, length);
    close_region(gen, gene, &region);
}

/* Returns a new counter, and takes its trips out of those that inner loops may make. */
static SwVar start_counter(Gen *gen, Gene *gene) {
    uint32_t trips = 2 + draw(gene, MAX_TRIPS - 1);
    trips = SW_MIN(trips, gen->spare_trips);
    gen->spare_trips /= trips;
    return emit_immediate(gen, SW_OP_CONST, trips);
}

/* Where the header has no parameter for it, the counter is redefined. */
static SwVar count_down(Gen *gen, SwVar counter, const Join *header) {
    SwVar left = emit_literal(gen, SW_OP_SUBL, counter, 1);
    if (!header->extra)
        left = gen->builder.operands.at[gen->builder.operands.count - 2].var = counter;
    return left;
}

/* Counts down, and goes back to `header` or on to `onward`. */
static void gen_latch(Gen *gen, Gene *gene, SwVar counter, const Join *header, const Join *onward) {
    SwVar left = count_down(gen, counter, header);
    if (one_in(gene, 3))
        absorb(gen, gene, counter);
    emit_op(gen, SW_OP_BGT, left, SW_NONE);
    edge_to(gen, header, draw(gene, 4), left);
    edge_to(gen, onward, 0, counter);
    weigh_last_edges(gen, gene, 2);
}

/* A body that statements within it may leave early, as with `continue`. */
static void gen_body(Gen *gen, Gene *gene, uint32_t length) {
    if (!one_in(gene, 4)) {
        gen_sequence(gen, length);
        return;
    }
    Region region;
    open_region(gen, gene, &region);
    gen_sequence(gen, length);
    jump_to(gen, gene, &region.exit);
    close_region(gen, gene, &region);
}

/* The loop is left from its header, so the body reaches what follows only by the back edge. */
static void gen_while(Gen *gen, Gene *gene, SwVar counter, const Join *header, uint32_t length) {
    uint32_t body = new_block(gen);
    emit_op(gen, SW_OP_BGT, counter, SW_NONE);
    edge_to_block(gen, body);
    edge_to(gen, gen->exits, 0, counter);
    weigh_last_edges(gen, gene, 2);
    enter_block(gen, body);
    gen_body(gen, gene, length);
    SwVar left = count_down(gen, counter, header);
    emit_jump(gen);
    edge_to(gen, header, draw(gene, 4), left);
}

void gen_loop(Gen *gen, Gene *gene) {
    uint32_t length = draw(gene, LONGEST_BODY);
    bool tests_first = one_in(gene, 3);
    uint32_t spare_trips = gen->spare_trips;
    Region region;
    open_region(gen, gene, &region);
    Join header = new_join(gen, true);
    SwVar counter = start_counter(gen, gene);
    emit_jump(gen);
    edge_to(gen, &header, 0, counter);
    counter = enter_join(gen, &header, counter);
    if (tests_first) {
        gen_while(gen, gene, counter, &header, length);
    } else {
        gen_body(gen, gene, length);
        gen_latch(gen, gene, counter, &header, &region.exit);
    }
    gen->spare_trips = spare_trips;
    close_region(gen, gene, &region);
}

/* A cycle of two halves, entered at either. */
void gen_irreducible_loop(Gen *gen, Gene *gene) {
    uint32_t length = draw(gene, LONGEST_BODY);
    uint32_t spare_trips = gen->spare_trips;
    Region region;
    open_region(gen, gene, &region);
    Join first = new_join(gen, true);
    Join second = new_join(gen, true);
    SwVar counter = start_counter(gen, gene);
    emit_test(gen, gene);
    edge_to(gen, &first, 0, counter);
    edge_to(gen, &second, 0, counter);
    counter = enter_join(gen, &first, counter);
    gen_sequence(gen, length / 2);
    emit_jump(gen);
    edge_to(gen, &second, draw(gene, 4), counter);
    counter = enter_join(gen, &second, counter);
    gen_sequence(gen, length - length / 2);
    gen_latch(gen, gene, counter, &first, &region.exit);
    gen->spare_trips = spare_trips;
    close_region(gen, gene, &region);
}

/* Loops too deep to run: they never go round, but an allocator's weights must bear them. */
void gen_loop_nest(Gen *gen, Gene *gene) {
    uint32_t length = draw(gene, 4);
    uint32_t depth = 2 + draw(gene, MAX_NEST - 1);
    Region region;
    open_region(gen, gene, &region);
    Join headers[MAX_NEST];
    for (uint32_t i = 0; i < depth; i++) {
        headers[i] = new_join(gen, false);
        jump_to(gen, gene, &headers[i]);
        enter_join(gen, &headers[i], SW_NONE);
    }
    gen_sequence(gen, length);
    SwVar never = emit_literal(gen, SW_OP_CMPULT, draw_value(gen, gene, SW_INT), 0);
    while (depth-- > 0) {
        uint32_t onward = new_block(gen);
        emit_op(gen, SW_OP_BNE, never, SW_NONE);
        drawn_edge_to(gen, gene, &headers[depth]);
        edge_to_block(gen, onward);
        enter_block(gen, onward);
    }
    jump_to(gen, gene, &region.exit);
    close_region(gen, gene, &region);
}

/* A conditional `break` or `continue` of any enclosing statement. */
void gen_jump_out(Gen *gen, Gene *gene) {
    const Join *to = gen->exits;
    if (!to) {
        gen_branch(gen, gene);
        return;
    }
    for (uint32_t levels = draw(gene, 3); levels > 0 && to->outer; levels--)
        to = to->outer;
    uint32_t onward = new_block(gen);
    emit_test(gen, gene);
    drawn_edge_to(gen, gene, to);
    edge_to_block(gen, onward);
    enter_block(gen, onward);
}

/* A second return, or a trap or an endless loop that is never reached. A return is taken only near
 * the function's end, so that most of a long function runs. */
void gen_exit(Gen *gen, Gene *gene) {
    enum { TRAP = 4, ENDLESS_LOOP, KINDS };
    uint32_t kind = draw(gene, KINDS);
    uint32_t exit = new_block(gen);
    uint32_t onward = new_block(gen);
    if (kind < TRAP && gen->last - gen->next < LONGEST_BODY)
        emit_test(gen, gene);
    else
        emit_false_test(gen, gene);
    edge_to_block(gen, exit);
    edge_to_block(gen, onward);
    enter_block(gen, exit);
    if (kind == TRAP) {
        emit_op(gen, SW_OP_TRAP, SW_NONE, SW_NONE);
    } else if (kind == ENDLESS_LOOP) {
        emit_jump(gen);
        edge_to_block(gen, exit);
    } else {
        Window all = {.count = {gen->cell_count[SW_INT], gen->cell_count[SW_FLOAT]}};
        gen_return(gen, draw_window(gene, all));
    }
    enter_block(gen, onward);
}

/* An arm that no edge leads to. */
void gen_unreachable(Gen *gen, Gene *gene) {
    uint32_t length = draw(gene, 3);
    bool unreachable = gen->unreachable;
    Region region;
    open_region(gen, gene, &region);
    jump_to(gen, gene, &region.exit);
    gen->unreachable = true;
    gen_arm(gen, gene, &region, new_block(gen), length);
    gen->unreachable = unreachable;
    close_region(gen, gene, &region);
}

/* Returns a variable that has a value only if `flag` is not zero. On the other path it is an
 * `undef`, or where variables are redefined it has no definition at all. */
static SwVar define_if(Gen *gen, Gene *gene, SwVar flag) {
    Join join = new_join(gen, true);
    uint32_t define = new_block(gen);
    SwVar undefined = join.extra ? emit_op(gen, SW_OP_UNDEF, SW_NONE, SW_NONE) : SW_NONE;
    emit_op(gen, SW_OP_BEQ, flag, SW_NONE);
    edge_to(gen, &join, 0, undefined);
    edge_to_block(gen, define);
    enter_block(gen, define);
    SwVar value = emit_literal(gen, SW_OP_EQV, draw_value(gen, gene, SW_INT), 0);
    emit_jump(gen);
    edge_to(gen, &join, 0, value);
    return enter_join(gen, &join, value);
}

/* A value defined under a condition, and read later under the same one. */
void gen_partly_defined(Gen *gen, Gene *gene) {
    uint32_t length = draw(gene, LONGEST_BODY / 2);
    Region region;
    open_region(gen, gene, &region);
    SwVar flag = emit_literal(gen, SW_OP_AND, draw_value(gen, gene, SW_INT), 2);
    SwVar value = define_if(gen, gene, flag);
    gen_sequence(gen, length);
    uint32_t use = new_block(gen);
    emit_op(gen, SW_OP_BEQ, flag, SW_NONE);
    drawn_edge_to(gen, gene, &region.exit);
    edge_to_block(gen, use);
    enter_block(gen, use);
    absorb(gen, gene, value);
    jump_to(gen, gene, &region.exit);
    close_region(gen, gene, &region);
}
