#include "oracles/bound/parallel_copy.h"

#include "core/support/set.h"

#include <stdlib.h>

void sw_add_destination(SwParallelCopy *copy, uint32_t value, SwLoc to) {
    SW_PUSH(copy->mover.arena, copy->pending, (SwPair){value, to});
}

static int by_value_then_location(const void *a, const void *b) {
    const SwPair *left = a;
    const SwPair *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->item > right->item) - (left->item < right->item);
}

static SwRegSet destination_regs(const SwPair *pending, uint32_t count) {
    SwRegSet regs = 0;
    for (uint32_t i = 0; i < count; i++)
        regs |= sw_is_slot(pending[i].item) ? 0 : sw_reg_bit((SwReg)pending[i].item);
    return regs;
}

/* A move of the value, with no destination yet. */
static SwMove source_of(const SwParallelCopy *copy, uint32_t id) {
    SwValue value = copy->values->list.at[id];
    if (copy->reg_of[id] != SW_NO_REG)
        return (SwMove){0, copy->reg_of[id], value.cls, false};
    if (value.remat_def != SW_NONE)
        return (SwMove){0, value.remat_def, value.cls, true};
    return (SwMove){0, copy->slot_of[id], value.cls, false};
}

/* Routes one value, with a single reload if a destination or one of `*free` can stage it. */
static void route(SwParallelCopy *copy, const SwPair *pending, uint32_t count, SwRegSet *free) {
    SwMove move = source_of(copy, pending->key);
    SwReg staging = SW_NO_REG;
    bool is_remade = move.remat && copy->remats_freely && !sw_is_slot(pending[count - 1].item);
    if (copy->reg_of[pending->key] == SW_NO_REG && count > 1 && !is_remade) {
        SwRegSet own = destination_regs(pending, count) & copy->usable;
        staging = sw_first_reg(own ? own : *free & sw_class_regs(move.cls));
    }
    if (staging != SW_NO_REG) {
        *free &= ~sw_reg_bit(staging);
        move.to = staging;
        sw_mover_add(&copy->mover, move);
    }
    bool is_zero = move.remat && copy->values->list.at[pending->key].is_zero;
    SwReg zero = is_zero ? copy->values->fn->program->target->zero[move.cls] : SW_NO_REG;
    for (uint32_t i = 0; i < count; i++) {
        move.to = pending[i].item;
        SwReg via = staging == SW_NO_REG && sw_is_slot(move.to) ? zero : staging;
        if (via == SW_NO_REG)
            sw_mover_add(&copy->mover, move);
        else
            SW_PUSH(copy->mover.arena, copy->onward, (SwMove){move.to, via, move.cls, false});
    }
}

void sw_emit_parallel_copy(SwParallelCopy *copy, SwPoint point, SwRegSet kept) {
    SwPair *pending = copy->pending.at;
    uint32_t count = copy->pending.count;
    if (!count)
        return;
    qsort(pending, count, sizeof *pending, by_value_then_location);
    SwRegSet free = copy->usable & ~kept & ~destination_regs(pending, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && pending[end].key == pending[first].key)
            end++;
        route(copy, pending + first, end - first, &free);
    }
    sw_mover_flush(&copy->mover, point, free);
    for (uint32_t i = 0; i < copy->onward.count; i++)
        sw_mover_add(&copy->mover, copy->onward.at[i]);
    sw_mover_flush(&copy->mover, point, 0);
    copy->pending.count = copy->onward.count = 0;
}
