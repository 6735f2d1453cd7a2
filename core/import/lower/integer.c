#include "core/import/lower/integer.h"

SwInt sw_int_new(SwLowering *lo, unsigned bits) {
    uint32_t count = (bits + 63) / 64;
    return (SwInt){SW_NEW(lo->builder.arena, SwWord, count), count, bits};
}

SwInt sw_int_of(SwLowering *lo, unsigned bits, SwWord word) {
    SwInt result = sw_int_new(lo, bits);
    for (uint32_t i = 0; i < result.count; i++)
        result.at[i] = i ? sw_word_const(0) : word;
    return result;
}

SwInt sw_int_const(SwLowering *lo, unsigned bits, int64_t value) {
    return sw_int_resize(lo, sw_int_of(lo, 64, sw_word_const(value)), bits, true);
}

SwInt sw_int_resize(SwLowering *lo, SwInt a, unsigned bits, bool is_signed) {
    if (bits <= a.bits)
        return (SwInt){a.at, (bits + 63) / 64, bits};
    SwInt result = sw_int_new(lo, bits);
    uint32_t last = a.count - 1;
    for (uint32_t i = 0; i < last; i++)
        result.at[i] = a.at[i];
    result.at[last] = sw_word_extend(lo, a.at[last], a.bits - 64 * last, is_signed);
    for (uint32_t i = a.count; i < result.count; i++)
        result.at[i] =
            is_signed ? sw_word_imm(lo, SW_OP_SRA, result.at[last], 63) : sw_word_const(0);
    return result;
}

SwInt sw_int_fill(SwLowering *lo, SwInt a, bool is_signed) {
    return sw_int_resize(lo, a, 64 * a.count, is_signed);
}

/* A constant may be extended either way, so take the way that makes a literal or keeps a 32-bit
 * result extended. */
static SwWord suit(SwLowering *lo, SwWord word, unsigned bits, bool is_signed) {
    return sw_word_is_const(word) ? sw_word_extend(lo, word, bits, is_signed) : word;
}

static SwWord narrow_shift(SwLowering *lo, SwIntOp op, SwWord a, SwWord count, unsigned bits) {
    if (bits < 6)
        count = sw_word_extend(lo, count, bits, false);
    if (op == SW_SHL)
        return sw_word_op(lo, SW_OP_SLL, a, count);
    a = sw_word_extend(lo, a, bits, op == SW_ASHR);
    return sw_word_op(lo, op == SW_ASHR ? SW_OP_SRA : SW_OP_SRL, a, count);
}

static SwWord narrow_op(SwLowering *lo, SwIntOp op, SwWord a, SwWord b, unsigned bits) {
    static const SwOp LONG[] = {SW_OP_ADDL, SW_OP_SUBL, SW_OP_MULL,
                                SW_OP_AND,  SW_OP_BIS,  SW_OP_XOR};
    static const SwOp WORD[] = {SW_OP_ADDW, SW_OP_SUBW, SW_OP_MULW,
                                SW_OP_AND,  SW_OP_BIS,  SW_OP_XOR};
    if (op >= SW_SHL)
        return narrow_shift(lo, op, a, b, bits);
    bool is_signed = op <= SW_MUL || bits >= 32;
    return sw_word_op(lo, bits == 32 ? WORD[op] : LONG[op], suit(lo, a, bits, is_signed),
                      suit(lo, b, bits, is_signed));
}

SwInt sw_int_op(SwLowering *lo, SwIntOp op, SwInt a, SwInt b) {
    if (op >= SW_UDIV)
        return sw_int_divide(lo, op, a, b);
    if (a.count > 1)
        return sw_wide_op(lo, op, a, b);
    return sw_int_of(lo, a.bits, narrow_op(lo, op, a.at[0], b.at[0], a.bits));
}

SwInt sw_int_imm(SwLowering *lo, SwIntOp op, SwInt a, int64_t b) {
    return sw_int_op(lo, op, a, sw_int_const(lo, a.bits, b));
}

static int extension_cost(SwInt a, bool is_signed) {
    SwWord top = a.at[a.count - 1];
    unsigned known = is_signed ? top.signed_bits : top.unsigned_bits;
    return !sw_word_is_const(top) && known > a.bits - 64 * (a.count - 1);
}

/* Either extension keeps equality and the unsigned order. */
static bool compares_signed(SwRelation relation, SwInt a, SwInt b) {
    int saving = extension_cost(a, false) + extension_cost(b, false) - extension_cost(a, true) -
                 extension_cost(b, true);
    return relation >= SW_SGT || saving > 0 || (saving == 0 && a.bits == 32);
}

static SwWord wide_equality(SwLowering *lo, SwRelation relation, SwInt a, SwInt b) {
    SwWord differences = sw_word_const(0);
    for (uint32_t i = 0; i < a.count; i++)
        differences =
            sw_word_op(lo, SW_OP_BIS, differences, sw_word_op(lo, SW_OP_XOR, a.at[i], b.at[i]));
    return sw_word_compare(lo, relation, differences, sw_word_const(0));
}

SwWord sw_int_compare(SwLowering *lo, SwRelation relation, SwInt a, SwInt b) {
    bool is_signed = compares_signed(relation, a, b);
    a = sw_int_fill(lo, a, is_signed);
    b = sw_int_fill(lo, b, is_signed);
    if (a.count > 1 && relation <= SW_NE)
        return wide_equality(lo, relation, a, b);
    SwRelation lower = relation >= SW_SGT ? relation - SW_SGT + SW_UGT : relation;
    SwWord truth = sw_word_const(0);
    for (uint32_t i = 0; i < a.count; i++) {
        SwWord here = sw_word_compare(lo, i + 1 < a.count ? lower : relation, a.at[i], b.at[i]);
        truth = i ? sw_word_select(lo, sw_word_compare(lo, SW_EQ, a.at[i], b.at[i]), truth, here)
                  : here;
    }
    return truth;
}

SwWord sw_int_is_negative(SwLowering *lo, SwInt a) {
    SwWord top = sw_int_fill(lo, a, true).at[a.count - 1];
    return top.unsigned_bits < 64 ? sw_word_const(0)
                                  : sw_word_compare(lo, SW_SLT, top, sw_word_const(0));
}

SwInt sw_int_select(SwLowering *lo, SwWord truth, SwInt yes, SwInt no) {
    SwInt result = sw_int_new(lo, yes.bits);
    for (uint32_t i = 0; i < result.count; i++)
        result.at[i] = sw_word_select(lo, truth, yes.at[i], no.at[i]);
    return result;
}

SwInt sw_int_negate_if(SwLowering *lo, SwWord truth, SwInt a) {
    return sw_int_select(lo, truth, sw_int_op(lo, SW_SUB, sw_int_const(lo, a.bits, 0), a), a);
}
