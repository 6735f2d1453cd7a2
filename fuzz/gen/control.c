/* Statements that branch and loop. Each takes the genes after its own for its arms or body.
 *
 * Every cycle that can be taken passes a test of its own counter, which nothing else writes, and
 * all other edges lead forwards. So every run ends. */
#include "fuzz/gen/regions.h"

enum { MAX_TRIPS = 4, USUAL_ARMS = 3, MOST_EDGES = 80 };

/* Fills a block that is reached straight from the region's start. */
static void gen_arm(Gen *gen, Gene *gene, const Region *region, uint32_t block, uint32_t length) {
    enter_arm(gen, region, block);
    gen_sequence(gen, length);
    if (!length && tries(gen->plan, gene, FEATURE_SWARM, 2))
        gen_arithmetic(gen, gene);
    jump_to(gen, gene, &region->exit);
}

/* The edges of a terminator, each to one of `arm_count` arms or straight to the exit; then the
 * arms. Several edges may lead to one place. */
static void gen_arms(Gen *gen, Gene *gene, const Region *region, uint32_t edge_count,
                     uint32_t arm_count, uint32_t length) {
    uint32_t *arms = SW_NEW(gen->builder.arena, uint32_t, arm_count);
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
    uint32_t length = draw_length(gen, gene, LONGEST_BODY);
    uint32_t arm_count = arm_counts[draw(gene, SW_COUNT(arm_counts))];
    Region region;
    open_region(gen, gene, &region);
    emit_test(gen, gene);
    gen_arms(gen, gene, &region, 2, arm_count, length);
    close_region(gen, gene, &region);
}

static SwVar emit_index(Gen *gen, Gene *gene, uint32_t edge_count) {
    SwVar kept = edge_count >= KEPT_INDEXES ? recall(gen, gene, ROLE_INDEX) : SW_NONE;
    uint32_t mask = UINT8_MAX;
    while (mask >= edge_count)
        mask /= 2;
    return kept != SW_NONE ? kept
                           : emit_literal(gen, SW_OP_AND, draw_value(gen, gene, SW_INT), mask);
}

static void gen_cases(Gen *gen, Gene *gene, uint32_t edge_count, uint32_t arm_count,
                      uint32_t length) {
    Region region;
    open_region(gen, gene, &region);
    if (gen->wanted != ROLE_INDEX && edge_count <= MOST_EDGES && allows(gen, SHAPE_OPAQUE) &&
        tries(gen->plan, gene, FEATURE_ODDITIES, 4))
        emit_opaque_branch(gen, gene);
    else
        emit_op(gen, SW_OP_SWITCH, emit_index(gen, gene, edge_count), SW_NONE);
    gen_arms(gen, gene, &region, edge_count, arm_count, length);
    close_region(gen, gene, &region);
}

/* Most often each edge has an arm of its own. */
void gen_switch_of(Gen *gen, Gene *gene, uint32_t edge_count) {
    uint32_t arm_count = one_in(gene, 3) ? draw(gene, edge_count + 1) : edge_count;
    gen_cases(gen, gene, edge_count, arm_count, draw_length(gen, gene, LONGEST_BODY));
}

void gen_switch(Gen *gen, Gene *gene) {
    if (gen->wanted != ROLE_INDEX && tries(gen->plan, gene, FEATURE_SWARM, 2)) {
        gen_switch_of(gen, gene, widen(gen->plan, gene, 1 + draw(gene, 5), MOST_EDGES));
        return;
    }
    uint32_t length = draw_length(gen, gene, LONGEST_BODY);
    uint32_t arm_count = 1 + draw(gene, USUAL_ARMS);
    gen_cases(gen, gene, 4U << draw(gene, 2), arm_count, length);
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
    return header->extra ? left : redefine(gen, counter);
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
    uint32_t length = draw_length(gen, gene, LONGEST_BODY);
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
    uint32_t length = draw_length(gen, gene, LONGEST_BODY);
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

/* A loop or a branch whose joins have that many parameters of each class. */
void gen_parameters(Gen *gen, Gene *gene, uint32_t count) {
    static Statement *const kinds[] = {gen_loop, gen_loop, gen_branch};
    gen->next_window = count;
    kinds[draw(gene, SW_COUNT(kinds))](gen, gene);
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
        gen_return(gen, gene, draw_cells(gen, gene));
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
    uint32_t length = draw_length(gen, gene, LONGEST_BODY / 2);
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
