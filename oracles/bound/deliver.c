#include "oracles/bound/deliver.h"

#include "core/support/set.h"

#include <stdlib.h>

void sw_order(SwCourier *courier, uint32_t value, SwLoc to) {
    SW_PUSH(courier->mover.arena, courier->orders, (SwPair){value, to});
}

static int by_value_then_place(const void *a, const void *b) {
    const SwPair *left = a;
    const SwPair *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->item > right->item) - (left->item < right->item);
}

static SwRegSet regs_named(const SwPair *orders, uint32_t count) {
    SwRegSet regs = 0;
    for (uint32_t i = 0; i < count; i++)
        regs |= sw_is_slot(orders[i].item) ? 0 : sw_reg_bit((SwReg)orders[i].item);
    return regs;
}

/* A move of the value, as yet to nowhere. */
static SwMove source_of(const SwCourier *courier, uint32_t id) {
    SwValue value = courier->values->list.at[id];
    if (courier->reg_of[id] != SW_NO_REG)
        return (SwMove){0, courier->reg_of[id], value.cls, false};
    if (value.recipe != SW_NONE)
        return (SwMove){0, value.recipe, value.cls, true};
    return (SwMove){0, courier->stays->list.at[courier->stays->first[id]].slot, value.cls, false};
}

/* The zero register, if the move rematerialises what it holds; else SW_NO_REG. */
static SwReg zero_for(const SwCourier *courier, SwMove move) {
    const SwFunction *fn = courier->values->fn;
    const SwInst *inst = move.remat ? &fn->insts[move.from] : NULL;
    bool is_zero =
        inst && !inst->imm && !inst->area && inst->op != SW_OP_ADDR && inst->op != SW_OP_OPAQUE;
    return is_zero ? fn->program->target->zero[move.cls] : SW_NO_REG;
}

/* Routes the orders of one value, and takes any register that it needs from `*free`. */
static void route(SwCourier *courier, const SwPair *orders, uint32_t count, SwRegSet *free) {
    SwMove move = source_of(courier, orders->key);
    SwReg hub = SW_NO_REG;
    if (courier->reg_of[orders->key] == SW_NO_REG && count > 1) {
        SwRegSet own = regs_named(orders, count) & courier->usable;
        hub = sw_first_reg(own ? own : *free & sw_class_regs(move.cls));
    }
    if (hub != SW_NO_REG) {
        *free &= ~sw_reg_bit(hub);
        move.to = hub;
        sw_mover_add(&courier->mover, move);
    }
    SwReg zero = zero_for(courier, move);
    for (uint32_t i = 0; i < count; i++) {
        move.to = orders[i].item;
        SwReg via = hub == SW_NO_REG && sw_is_slot(move.to) ? zero : hub;
        if (via == SW_NO_REG)
            sw_mover_add(&courier->mover, move);
        else
            SW_PUSH(courier->mover.arena, courier->onward, (SwMove){move.to, via, move.cls, false});
    }
}

void sw_deliver(SwCourier *courier, SwPoint point) {
    SwPair *orders = courier->orders.at;
    uint32_t count = courier->orders.count;
    if (!count)
        return;
    qsort(orders, count, sizeof *orders, by_value_then_place);
    SwRegSet free = courier->usable & ~regs_named(orders, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && orders[end].key == orders[first].key)
            end++;
        route(courier, orders + first, end - first, &free);
    }
    sw_mover_flush(&courier->mover, point, free);
    for (uint32_t i = 0; i < courier->onward.count; i++)
        sw_mover_add(&courier->mover, courier->onward.at[i]);
    sw_mover_flush(&courier->mover, point, 0);
    courier->orders.count = courier->onward.count = 0;
}
