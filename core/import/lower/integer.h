/* Integers of any width, with LLVM's meaning for each operation. Where that is undefined, the
 * result is some value; only a division by zero traps. */
#ifndef SW_IMPORT_LOWER_INTEGER_H
#define SW_IMPORT_LOWER_INTEGER_H

#include "core/import/lower/lowering.h"

enum {
    SW_MAX_INT_BITS = 1024,  /* clang reads a run of packed bit-fields as one integer */
    SW_MAX_DIVIDE_BITS = 128 /* also for conversions to and from floating point */
};

/* Words, least significant first. The bits of the last one beyond `bits` may hold anything. */
typedef struct {
    SwWord *at;
    uint32_t count;
    uint32_t bits;
} SwInt;

typedef enum {
    SW_ADD,
    SW_SUB,
    SW_MUL,
    SW_AND,
    SW_OR,
    SW_XOR,
    SW_SHL,
    SW_LSHR,
    SW_ASHR,
    SW_UDIV,
    SW_SDIV,
    SW_UREM,
    SW_SREM
} SwIntOp;

/* ---- integer.c ---- */

/* With words that the caller must set. */
SwInt sw_int_new(SwLowering *lo, unsigned bits);

/* `word`, with zeros in any further words. */
SwInt sw_int_of(SwLowering *lo, unsigned bits, SwWord word);

/* `value`, sign-extended. */
SwInt sw_int_const(SwLowering *lo, unsigned bits, int64_t value);

/* Truncates or extends. */
SwInt sw_int_resize(SwLowering *lo, SwInt a, unsigned bits, bool is_signed);

/* Extends to the end of the last word. */
SwInt sw_int_fill(SwLowering *lo, SwInt a, bool is_signed);

/* The operands have one width. */
SwInt sw_int_op(SwLowering *lo, SwIntOp op, SwInt a, SwInt b);
SwInt sw_int_imm(SwLowering *lo, SwIntOp op, SwInt a, int64_t b);
SwWord sw_int_compare(SwLowering *lo, SwRelation relation, SwInt a, SwInt b);
SwWord sw_int_is_negative(SwLowering *lo, SwInt a);
SwInt sw_int_select(SwLowering *lo, SwWord truth, SwInt yes, SwInt no);
SwInt sw_int_negate_if(SwLowering *lo, SwWord truth, SwInt a);

/* ---- wide.c and divide.c: the parts of sw_int_op for several words, and for division ---- */

SwInt sw_wide_op(SwLowering *lo, SwIntOp op, SwInt a, SwInt b);
SwInt sw_int_divide(SwLowering *lo, SwIntOp op, SwInt a, SwInt b);

/* ---- bits.c ---- */

/* `a` if it stands in the relation to `b`, else `b`: a minimum or a maximum. */
SwInt sw_int_extreme(SwLowering *lo, SwRelation relation, SwInt a, SwInt b);
SwInt sw_int_abs(SwLowering *lo, SwInt a);

/* Whether SW_ADD, SW_SUB or SW_MUL overflows. `*result` is the wrapped result. */
SwWord sw_int_overflows(SwLowering *lo, SwIntOp op, bool is_signed, SwInt a, SwInt b,
                        SwInt *result);

/* SW_ADD or SW_SUB. */
SwInt sw_int_saturate(SwLowering *lo, SwIntOp op, bool is_signed, SwInt a, SwInt b);

/* Shifts `high`:`low` by `count` modulo the width; gives the upper half if `left`, else the lower.
 */
SwInt sw_int_funnel(SwLowering *lo, bool left, SwInt high, SwInt low, SwInt count);

/* Reverses the order of the bytes (`unit` 8) or of the bits (1). */
SwInt sw_int_reverse(SwLowering *lo, SwInt a, unsigned unit);

/* SW_OP_CTPOP, SW_OP_CTLZ or SW_OP_CTTZ. The last two give the width for zero. */
SwInt sw_int_count(SwLowering *lo, SwOp op, SwInt a);

#endif
