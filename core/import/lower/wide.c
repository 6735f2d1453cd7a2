/* Arithmetic on integers of several words, without branches. */
#include "core/import/lower/integer.h"

static SwInt add_or_subtract(SwLowering *lo, SwOp op, SwInt a, SwInt b) {
    SwInt result = sw_int_new(lo, a.bits);
    SwWord carry = sw_word_const(0);
    for (uint32_t i = 0; i < a.count; i++) {
        SwWord partial = sw_word_op(lo, op, a.at[i], b.at[i]);
        result.at[i] = sw_word_op(lo, op, partial, carry);
        bool adds = op == SW_OP_ADDL;
        SwWord first = sw_word_compare(lo, SW_ULT, adds ? partial : a.at[i], b.at[i]);
        if (adds && sw_word_is(a.at[i], 0))
            first = sw_word_const(0);
        SwWord second = sw_word_compare(lo, SW_ULT, adds ? result.at[i] : partial, carry);
        carry = sw_word_op(lo, SW_OP_BIS, first, second);
    }
    return result;
}

static SwInt multiply(SwLowering *lo, SwInt a, SwInt b) {
    SwInt sum = sw_int_const(lo, a.bits, 0);
    for (uint32_t i = 0; i < a.count; i++) {
        SwInt lows = sw_int_const(lo, a.bits, 0);
        SwInt highs = sw_int_const(lo, a.bits, 0);
        for (uint32_t j = 0; i + j < a.count; j++) {
            lows.at[i + j] = sw_word_op(lo, SW_OP_MULL, a.at[i], b.at[j]);
            if (i + j + 1 < a.count)
                highs.at[i + j + 1] = sw_word_op(lo, SW_OP_UMULH, a.at[i], b.at[j]);
        }
        sum = add_or_subtract(lo, SW_OP_ADDL, add_or_subtract(lo, SW_OP_ADDL, sum, lows), highs);
    }
    return sum;
}

static SwInt bitwise(SwLowering *lo, SwOp op, SwInt a, SwInt b) {
    SwInt result = sw_int_new(lo, a.bits);
    for (uint32_t i = 0; i < a.count; i++)
        result.at[i] = sw_word_op(lo, op, a.at[i], b.at[i]);
    return result;
}

/* Word i of the result is word i + `step` of `a`, or `fill` beyond its ends. */
static SwInt move_words(SwLowering *lo, SwInt a, int64_t step, SwWord fill) {
    SwInt result = sw_int_new(lo, a.bits);
    for (int64_t i = 0; i < a.count; i++)
        result.at[i] = i + step >= 0 && i + step < a.count ? a.at[i + step] : fill;
    return result;
}

/* `word` shifted by 64 less the low six bits of `count`, which leaves nothing if they are zero. */
static SwWord shift_by_rest(SwLowering *lo, SwOp op, SwWord word, SwWord count) {
    if (sw_word_is_const(count))
        return count.imm & 63 ? sw_word_imm(lo, op, word, 64 - (count.imm & 63)) : sw_word_const(0);
    return sw_word_op(lo, op, sw_word_imm(lo, op, word, 1), sw_word_imm(lo, SW_OP_XOR, count, 63));
}

static SwInt shift(SwLowering *lo, SwIntOp op, SwInt a, SwWord count) {
    bool left = op == SW_SHL;
    int64_t direction = left ? -1 : 1;
    SwInt whole = left ? a : sw_int_fill(lo, a, op == SW_ASHR);
    SwWord zero = sw_word_const(0);
    SwWord fill = op == SW_ASHR ? sw_word_imm(lo, SW_OP_SRA, whole.at[a.count - 1], 63) : zero;
    SwInt neighbours = move_words(lo, whole, direction, zero);
    SwInt result = sw_int_new(lo, a.bits);
    for (uint32_t i = 0; i < a.count; i++) {
        SwOp own = left ? SW_OP_SLL : op == SW_ASHR && i + 1 == a.count ? SW_OP_SRA : SW_OP_SRL;
        SwWord entering = shift_by_rest(lo, left ? SW_OP_SRL : SW_OP_SLL, neighbours.at[i], count);
        result.at[i] = sw_word_op(lo, SW_OP_BIS, sw_word_op(lo, own, whole.at[i], count), entering);
    }
    for (int bit = 0; 1U << bit < a.count; bit++)
        result = sw_int_select(lo, sw_word_imm(lo, SW_OP_SRL, count, 6 + bit),
                               move_words(lo, result, direction * (1 << bit), fill), result);
    return result;
}

SwInt sw_wide_op(SwLowering *lo, SwIntOp op, SwInt a, SwInt b) {
    if (op == SW_ADD || op == SW_SUB)
        return add_or_subtract(lo, op == SW_ADD ? SW_OP_ADDL : SW_OP_SUBL, a, b);
    if (op == SW_MUL)
        return multiply(lo, a, b);
    if (op >= SW_SHL)
        return shift(lo, op, a, b.at[0]);
    return bitwise(lo, op == SW_AND ? SW_OP_AND : op == SW_OR ? SW_OP_BIS : SW_OP_XOR, a, b);
}
