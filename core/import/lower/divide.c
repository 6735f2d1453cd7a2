/* Division: by a constant through its reciprocal, by a word through the machine's helpers, and by
 * two words through long division. */
#include "core/import/lower/integer.h"

__extension__ typedef unsigned __int128 Wide;

static int log2_ceiling(uint64_t value) { return 64 - __builtin_clzll(value - 1); }

/* The least integer above 2^power / divisor, modulo 2^64. */
static int64_t reciprocal(int power, uint64_t divisor) {
    return (int64_t)(uint64_t)(((Wide)1 << power) / divisor + 1);
}

/* Whether multiplying by that reciprocal errs by less than 1 / divisor, for any `bits`-bit word. */
static bool is_exact(int power, uint64_t divisor, int bits) {
    Wide excess = divisor - ((Wide)1 << power) % divisor;
    return excess <= (Wide)1 << (power - bits);
}

static SwWord unsigned_quotient(SwLowering *lo, SwWord a, uint64_t divisor) {
    if (!(divisor & (divisor - 1)))
        return sw_word_imm(lo, SW_OP_SRL, a, __builtin_ctzll(divisor));
    if (divisor > INT64_MAX)
        return sw_word_compare(lo, SW_UGE, a, sw_word_const((int64_t)divisor));
    if (is_exact(64, divisor, a.unsigned_bits))
        return sw_word_imm(lo, SW_OP_UMULH, a, reciprocal(64, divisor));
    int log = log2_ceiling(divisor);
    if (is_exact(63 + log, divisor, a.unsigned_bits))
        return sw_word_imm(lo, SW_OP_SRL,
                           sw_word_imm(lo, SW_OP_UMULH, a, reciprocal(63 + log, divisor)), log - 1);
    /* The reciprocal has 65 bits: add `a` for the top one, halving first to keep the carry. */
    SwWord high = sw_word_imm(lo, SW_OP_UMULH, a, reciprocal(64 + log, divisor));
    SwWord half = sw_word_imm(lo, SW_OP_SRL, sw_word_op(lo, SW_OP_SUBL, a, high), 1);
    return sw_word_imm(lo, SW_OP_SRL, sw_word_op(lo, SW_OP_ADDL, half, high), log - 1);
}

static SwWord signed_quotient(SwLowering *lo, SwWord a, uint64_t divisor) {
    if (divisor == 1 || a.unsigned_bits < 64)
        return unsigned_quotient(lo, a, divisor);
    int log = log2_ceiling(divisor);
    SwWord sign = sw_word_imm(lo, SW_OP_SRA, a, 63);
    if (!(divisor & (divisor - 1))) {
        SwWord bias = sw_word_imm(lo, SW_OP_SRL, log == 1 ? a : sign, 64 - log);
        return sw_word_imm(lo, SW_OP_SRA, sw_word_op(lo, SW_OP_ADDL, a, bias), log);
    }
    SwWord floor;
    if (a.signed_bits <= 32 && log <= 32) {
        SwWord product = sw_word_imm(lo, SW_OP_MULL, a, reciprocal(31 + log, divisor));
        floor = sw_word_imm(lo, SW_OP_SRA, product, 31 + log);
    } else {
        int64_t factor = reciprocal(63 + log, divisor);
        SwWord high = sw_word_imm(lo, SW_OP_UMULH, a, factor);
        high = sw_word_op(lo, SW_OP_SUBL, high, sw_word_imm(lo, SW_OP_AND, sign, factor));
        floor = sw_word_imm(lo, SW_OP_SRA, high, log - 1);
    }
    return sw_word_op(lo, SW_OP_SUBL, floor, sign);
}

static SwWord constant_quotient(SwLowering *lo, bool is_signed, SwWord a, int64_t divisor) {
    if (!is_signed)
        return unsigned_quotient(lo, a, (uint64_t)divisor);
    if (divisor > 0)
        return signed_quotient(lo, a, (uint64_t)divisor);
    SwWord quotient = signed_quotient(lo, a, (uint64_t)sw_negated(divisor));
    return sw_word_op(lo, SW_OP_SUBL, sw_word_const(0), quotient);
}

static SwWord call_helper(SwLowering *lo, SwIntOp op, bool is_signed, SwInt a, SwInt b) {
    static const SwOp LONG[] = {SW_OP_DIVLU, SW_OP_DIVL, SW_OP_REMLU, SW_OP_REML};
    static const SwOp WORD[] = {SW_OP_DIVWU, SW_OP_DIVW, SW_OP_REMWU, SW_OP_REMW};
    SwWord dividend = sw_int_fill(lo, a, is_signed || a.bits == 32).at[0];
    SwWord divisor = sw_int_fill(lo, b, is_signed || a.bits == 32).at[0];
    return sw_lower_op(lo, (a.bits <= 32 ? WORD : LONG)[op - SW_UDIV], dividend, divisor);
}

static SwInt pair(SwLowering *lo, SwWord high, SwWord low) {
    SwInt result = sw_int_of(lo, 128, low);
    result.at[1] = high;
    return result;
}

/* The quotient of `*rest`:`next` by a divisor whose top bit is set, where `next` is 32 bits and
 * `*rest` is less than the divisor. The estimate is at most 2 too large (Knuth's algorithm D). */
static SwWord quotient_digit(SwLowering *lo, SwWord *rest, SwWord next, SwWord divisor) {
    SwWord most = sw_word_const(UINT32_MAX);
    SwWord digit = sw_lower_op(lo, SW_OP_DIVLU, *rest, sw_word_imm(lo, SW_OP_SRL, divisor, 32));
    digit = sw_word_select(lo, sw_word_compare(lo, SW_ULT, most, digit), most, digit);
    SwInt left = sw_int_imm(lo, SW_SHL, sw_int_of(lo, 128, *rest), 32);
    left = sw_int_op(lo, SW_OR, left, sw_int_of(lo, 128, next));
    SwInt taken = sw_int_op(lo, SW_MUL, sw_int_of(lo, 128, digit), sw_int_of(lo, 128, divisor));
    left = sw_int_op(lo, SW_SUB, left, taken);
    for (int correction = 0; correction < 2; correction++) {
        SwWord sign = sw_word_imm(lo, SW_OP_SRA, left.at[1], 63);
        digit = sw_word_op(lo, SW_OP_ADDL, digit, sign);
        SwInt back = sw_int_of(lo, 128, sw_word_op(lo, SW_OP_AND, divisor, sign));
        left = sw_int_op(lo, SW_ADD, left, back);
    }
    *rest = left.at[0];
    return digit;
}

/* The upper word of `a` is less than the divisor, so the quotient is one word. */
static SwWord two_words_by_one(SwLowering *lo, SwInt a, SwWord divisor) {
    SwWord shift = sw_word_imm(lo, SW_OP_AND, sw_lower_unary(lo, SW_OP_CTLZ, divisor), 63);
    divisor = sw_word_op(lo, SW_OP_SLL, divisor, shift);
    a = sw_int_op(lo, SW_SHL, a, sw_int_of(lo, 128, shift));
    SwWord rest = a.at[1];
    SwWord high = quotient_digit(lo, &rest, sw_word_imm(lo, SW_OP_SRL, a.at[0], 32), divisor);
    SwWord low = quotient_digit(lo, &rest, sw_word_extend(lo, a.at[0], 32, false), divisor);
    return sw_word_op(lo, SW_OP_BIS, sw_word_imm(lo, SW_OP_SLL, high, 32), low);
}

/* A divisor of two words is cut to its top 64 bits. That gives an estimate which, less one, is the
 * quotient or one below it. */
static SwInt wide_quotient(SwLowering *lo, SwInt a, SwInt b) {
    SwWord zero = sw_word_const(0);
    SwWord one_word = sw_word_compare(lo, SW_EQ, b.at[1], zero);
    SwWord shift = sw_lower_unary(lo, SW_OP_CTLZ, b.at[1]);
    SwWord top = sw_int_op(lo, SW_SHL, b, sw_int_of(lo, 128, shift)).at[1];
    SwWord divisor = sw_word_select(lo, one_word, b.at[0], top);
    SwWord high = sw_lower_op(lo, SW_OP_DIVLU, a.at[1], divisor);
    SwWord rest = sw_word_op(lo, SW_OP_SUBL, a.at[1], sw_word_op(lo, SW_OP_MULL, high, divisor));
    SwInt halved = sw_int_imm(lo, SW_LSHR, a, 1);
    SwInt dividend = sw_int_select(lo, one_word, pair(lo, rest, a.at[0]), halved);
    SwWord low = two_words_by_one(lo, dividend, divisor);

    SwWord guess = sw_word_op(lo, SW_OP_SRL, low, sw_word_imm(lo, SW_OP_XOR, shift, 63));
    guess = sw_word_op(lo, SW_OP_SUBL, guess, sw_word_compare(lo, SW_NE, guess, zero));
    SwInt left = sw_int_op(lo, SW_SUB, a, sw_int_op(lo, SW_MUL, sw_int_of(lo, 128, guess), b));
    guess = sw_word_op(lo, SW_OP_ADDL, guess, sw_int_compare(lo, SW_UGE, left, b));
    return sw_int_select(lo, one_word, pair(lo, high, low), pair(lo, zero, guess));
}

static SwInt signed_wide_quotient(SwLowering *lo, SwInt a, SwInt b) {
    SwWord a_negative = sw_int_is_negative(lo, a);
    SwWord b_negative = sw_int_is_negative(lo, b);
    a = sw_int_negate_if(lo, a_negative, a);
    b = sw_int_negate_if(lo, b_negative, b);
    SwInt quotient = wide_quotient(lo, a, b);
    return sw_int_negate_if(lo, sw_word_op(lo, SW_OP_XOR, a_negative, b_negative), quotient);
}

SwInt sw_int_divide(SwLowering *lo, SwIntOp op, SwInt a, SwInt b) {
    bool is_signed = op == SW_SDIV || op == SW_SREM;
    SwInt divisor = sw_int_fill(lo, b, is_signed);
    if (a.count == 1 && (!sw_word_is_const(divisor.at[0]) || !divisor.at[0].imm))
        return sw_int_of(lo, a.bits, call_helper(lo, op, is_signed, a, b));
    SwInt dividend = sw_int_fill(lo, a, is_signed);
    SwInt quotient;
    if (a.count == 1)
        quotient =
            sw_int_of(lo, 64, constant_quotient(lo, is_signed, dividend.at[0], divisor.at[0].imm));
    else
        quotient = (is_signed ? signed_wide_quotient : wide_quotient)(lo, dividend, divisor);
    quotient.bits = a.bits;
    if (op == SW_UDIV || op == SW_SDIV)
        return quotient;
    return sw_int_op(lo, SW_SUB, a, sw_int_op(lo, SW_MUL, quotient, b));
}
