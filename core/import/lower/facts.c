/* What is known of a result before it is computed. It holds for every bit of the machine's result,
 * whatever the source language leaves undefined. */
#include "core/import/lower/lowering.h"

typedef struct {
    int unsigned_bits, signed_bits;
} Extent;

static bool fold(SwOp op, uint64_t a, uint64_t b, uint64_t *result) {
    /* clang-format off */
    switch (op) {
    case SW_OP_ADDL:   *result = a + b; return true;
    case SW_OP_SUBL:   *result = a - b; return true;
    case SW_OP_MULL:   *result = a * b; return true;
    case SW_OP_ADDW:   *result = (uint64_t)(int32_t)(a + b); return true;
    case SW_OP_SUBW:   *result = (uint64_t)(int32_t)(a - b); return true;
    case SW_OP_MULW:   *result = (uint64_t)(int32_t)(a * b); return true;
    case SW_OP_AND:    *result = a & b; return true;
    case SW_OP_BIS:    *result = a | b; return true;
    case SW_OP_XOR:    *result = a ^ b; return true;
    case SW_OP_SLL:    *result = a << (b & 63); return true;
    case SW_OP_SRL:    *result = a >> (b & 63); return true;
    case SW_OP_SRA:    *result = (uint64_t)((int64_t)a >> (b & 63)); return true;
    case SW_OP_CMPEQ:  *result = a == b; return true;
    case SW_OP_CMPLT:  *result = (int64_t)a < (int64_t)b; return true;
    case SW_OP_CMPLE:  *result = (int64_t)a <= (int64_t)b; return true;
    case SW_OP_CMPULT: *result = a < b; return true;
    case SW_OP_CMPULE: *result = a <= b; return true;
    default:           return false;
    }
    /* clang-format on */
}

static Extent shift_extent(SwOp op, SwWord a, SwWord b) {
    int count = sw_word_is_const(b) ? (int)(b.imm & 63) : 0;
    if (op == SW_OP_SLL)
        return sw_word_is_const(b) ? (Extent){a.unsigned_bits + count, a.signed_bits + count}
                                   : (Extent){64, 64};
    if (op == SW_OP_SRL || a.unsigned_bits < 64)
        return (Extent){a.unsigned_bits - count, 64};
    return (Extent){64, a.signed_bits - count};
}

static Extent in_32_bits(Extent whole) {
    return whole.signed_bits <= 32 ? whole : (Extent){64, 32};
}

static Extent extent(SwOp op, SwWord a, SwWord b) {
    int most_unsigned = SW_MAX(a.unsigned_bits, b.unsigned_bits);
    int most_signed = SW_MAX(a.signed_bits, b.signed_bits);
    int product = a.unsigned_bits + b.unsigned_bits;
    int kept_bytes = sw_word_is_const(b) ? b.unsigned_bits : 8;
    /* clang-format off */
    switch (op) {
    case SW_OP_ADDL:   return (Extent){most_unsigned + 1, most_signed + 1};
    case SW_OP_SUBL:   return (Extent){64, most_signed + 1};
    case SW_OP_MULL:   return (Extent){product, a.signed_bits + b.signed_bits};
    case SW_OP_UMULH:  return (Extent){product - 64, 64};
    case SW_OP_ADDW:   return in_32_bits(extent(SW_OP_ADDL, a, b));
    case SW_OP_SUBW:   return in_32_bits(extent(SW_OP_SUBL, a, b));
    case SW_OP_MULW:   return in_32_bits(extent(SW_OP_MULL, a, b));
    case SW_OP_AND:    return (Extent){SW_MIN(a.unsigned_bits, b.unsigned_bits), most_signed};
    case SW_OP_BIC:    return (Extent){a.unsigned_bits, most_signed};
    case SW_OP_ZAPNOT: return (Extent){SW_MIN(a.unsigned_bits, 8 * kept_bytes), 64};
    case SW_OP_SEXTB:  return (Extent){64, 8};
    case SW_OP_SEXTH:  return (Extent){64, 16};
    case SW_OP_BIS: case SW_OP_XOR:
        return (Extent){most_unsigned, most_signed};
    case SW_OP_ORNOT: case SW_OP_EQV:
        return (Extent){64, most_signed};
    case SW_OP_SLL: case SW_OP_SRL: case SW_OP_SRA:
        return shift_extent(op, a, b);
    case SW_OP_CMPEQ: case SW_OP_CMPLT: case SW_OP_CMPLE: case SW_OP_CMPULT: case SW_OP_CMPULE:
        return (Extent){1, 64};
    case SW_OP_CTPOP: case SW_OP_CTLZ: case SW_OP_CTTZ:
        return (Extent){7, 64};
    case SW_OP_S4ADDW: case SW_OP_S8ADDW: case SW_OP_S4SUBW: case SW_OP_S8SUBW: case SW_OP_FIMOVS:
    case SW_OP_DIVW: case SW_OP_DIVWU: case SW_OP_REMW: case SW_OP_REMWU:
        return (Extent){64, 32};
    default:
        return (Extent){64, 64};
    }
    /* clang-format on */
}

SwWord sw_word_predict(SwOp op, SwWord a, SwWord b) {
    uint64_t value = 0;
    if (sw_word_is_const(a) && sw_word_is_const(b) &&
        fold(op, (uint64_t)a.imm, (uint64_t)b.imm, &value))
        return sw_word_const((int64_t)value);
    Extent known = extent(op, a, b);
    if (known.unsigned_bits <= 0)
        return sw_word_const(0);
    SwWord word = {0, SW_NONE, SW_WORD_VAR, sw_ops[op].defs[0] == 'f' ? SW_FLOAT : SW_INT, 64, 64};
    word = sw_word_known(word, (unsigned)known.unsigned_bits, false);
    return sw_word_known(word, (unsigned)SW_MAX(known.signed_bits, 1), true);
}
