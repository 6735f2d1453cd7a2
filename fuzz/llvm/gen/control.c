/* Control flow. A branch names a block behind it, or one that is pending and that a later statement
 * places. So every block is reached, and loops may overlap in any way. */
#include "fuzz/llvm/gen/state.h"

#include <string.h>

enum { MAX_CASES = 24, MAX_INDIRECT_TARGETS = 4 };

Block *create_block(Composer *gen) {
    Block block = {new_name(gen, "b"), sw_text_new(gen->arena),
                   SW_NEW(gen->arena, const char *, gen->variables.count), .place = SW_NONE};
    return sw_copy(gen->arena, &block, 1, sizeof block);
}

void begin_block(Composer *gen, Block *block) {
    block->place = gen->layout.count;
    SW_PUSH(gen->arena, gen->layout, block);
    gen->block = block;
}

const char *add_edge_to(Composer *gen, Block *block) {
    SW_PUSH(gen->arena, block->predecessors, gen->block);
    return sw_format(gen->arena, "label %%%s", block->name);
}

/* No other branch will name it, so it may begin with the results of the one that does. */
Block *pending_block(Composer *gen) {
    Block *block = create_block(gen);
    SW_PUSH(gen->arena, gen->pending, block);
    return block;
}

/* A recent one is the likeliest. NULL if the one drawn would close a loop, and there are to be
 * none.
 */
static Block *one_of_the_last(Composer *gen, Blocks blocks) {
    Block *block = blocks.count ? blocks.at[blocks.count - up_to(gen, blocks.count)] : NULL;
    return block && (block->place == SW_NONE || has(gen, WITH_LOOPS)) ? block : NULL;
}

Block *branch_target(Composer *gen) {
    Block *block = one_in(gen, 3) ? NULL : one_of_the_last(gen, gen->labels);
    if (!block) {
        block = pending_block(gen);
        SW_PUSH(gen->arena, gen->labels, block);
    }
    return block;
}

Block *landing_pad(Composer *gen) {
    Block *pad = one_in(gen, 4) ? NULL : one_of_the_last(gen, gen->pads);
    if (pad)
        return pad;
    Block *caller = gen->block;
    gen->block = pad = pending_block(gen);
    pad->is_pad = true;
    SW_PUSH(gen->arena, gen->pads, pad);
    const char *pointer = type_name(gen, pointer_type());
    const char *caught = define(gen, "landingpad { %s, i32 } catch %s null", pointer, pointer);
    for (uint32_t i = 0; i < 2; i++) {
        if (!one_in(gen, 3))
            continue;
        Operand part = {i ? int_type(32) : pointer_type(),
                        define(gen, "extractvalue { %s, i32 } %s, %u", pointer, caught, i)};
        write_variable(gen, any_variable(gen), part);
    }
    gen->block = caller;
    return pad;
}

static void jump(Composer *gen, Block *target) { put(gen, "br %s", add_edge_to(gen, target)); }

void write_label(Composer *gen) {
    Block *block = create_block(gen);
    jump(gen, block);
    begin_block(gen, block);
    SW_PUSH(gen->arena, gen->labels, block);
}

void write_branch(Composer *gen) {
    const char *test = condition(gen);
    Block *next = create_block(gen);
    const char *taken = add_edge_to(gen, branch_target(gen));
    uint32_t weight = up_to(gen, 1U << 14);
    const char *weights =
        sometimes(gen, WITH_WEIGHTS, 2)
            ? sw_format(gen->arena, ", !prof !{!\"branch_weights\", i32 %u, i32 128}", weight)
            : "";
    put(gen, "br i1 %s, %s, %s%s", test, taken, add_edge_to(gen, next), weights);
    begin_block(gen, next);
}

void write_switch(Composer *gen) {
    Operand selector = one_in(gen, 2) ? load(gen, int_type(32)) : operand_of(gen, int_type(32));
    Block *next = create_block(gen);
    SwText cases = sw_text_new(gen->arena);
    uint32_t stride = one_in(gen, 4) ? 1000 : 1;
    for (uint32_t i = up_to(gen, MAX_CASES); i > 0; i--)
        sw_text_printf(&cases, " i32 %u, %s", i * stride, add_edge_to(gen, branch_target(gen)));
    put(gen, "switch %s, %s [%s ]", typed(gen, selector), add_edge_to(gen, next), cases.chars);
    begin_block(gen, next);
}

void write_indirect_branch(Composer *gen) {
    Block *next = create_block(gen);
    const char *pointer = type_name(gen, pointer_type());
    const char *chosen = sw_format(gen->arena, "blockaddress(@f, %%%s)", next->name);
    SwText labels = sw_text_new(gen->arena);
    for (uint32_t i = up_to(gen, MAX_INDIRECT_TARGETS); i > 0; i--) {
        Block *target = branch_target(gen);
        chosen = define(gen, "select i1 %s, %s blockaddress(@f, %%%s), %s %s", condition(gen),
                        pointer, target->name, pointer, chosen);
        sw_text_printf(&labels, ", %s", add_edge_to(gen, target));
    }
    put(gen, "indirectbr %s %s, [%s%s]", pointer, chosen, add_edge_to(gen, next), labels.chars);
    begin_block(gen, next);
}

static bool is_label(const Composer *gen, const Block *block) {
    for (uint32_t i = 0; i < gen->labels.count; i++)
        if (gen->labels.at[i] == block)
            return true;
    return false;
}

static Block *take_pending(Composer *gen) {
    Blocks *pending = &gen->pending;
    uint32_t at = pending->count - up_to(gen, pending->count);
    Block *block = pending->at[at];
    memmove(pending->at + at, pending->at + at + 1, (--pending->count - at) * sizeof(Block *));
    return block;
}

/* Ends the current block, by falling through if it may, and places one that is pending. */
void write_join(Composer *gen) {
    if (!gen->pending.count) {
        write_label(gen);
        return;
    }
    Block *block = take_pending(gen);
    if (is_label(gen, block) && one_in(gen, 2))
        jump(gen, block);
    else if (one_in(gen, 5))
        write_return(gen);
    else
        jump(gen, branch_target(gen));
    begin_block(gen, block);
}

void finish_function(Composer *gen) {
    Block *last = gen->pending.count ? create_block(gen) : NULL;
    while (gen->pending.count) {
        Block *block = take_pending(gen);
        jump(gen, is_label(gen, block) && one_in(gen, 3) ? block : last);
        begin_block(gen, block);
        if (!one_in(gen, 3))
            store(gen, read_variable(gen, any_variable(gen)), true);
    }
    if (last) {
        jump(gen, last);
        begin_block(gen, last);
    }
    write_return(gen);
}
