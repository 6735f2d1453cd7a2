/* Ways in to real functions, for Z3. This file is compiled to LLVM IR and never linked: the proofs
 * read the IR, so they cover every argument. */
#include "core/emit/constant.h"
#include "core/target/target.h"
#include "oracles/interp/eval.h"

/* ---- The interpreter ---- */

uint64_t result(uint64_t op, uint64_t a, uint64_t b, uint64_t c) {
    return sw_eval((SwOp)op, a, b, c);
}

uint64_t condition(uint64_t op, uint64_t a) { return sw_condition((SwOp)op, a); }

uint64_t zero_divisor(uint64_t op, uint64_t b) { return sw_is_zero_divisor((SwOp)op, b); }

/* ---- The frame ---- */

int64_t low_part(int64_t offset) { return sw_low_part(&sw_sw1600, offset); }

/* ---- The emitter ---- */

uint64_t constant_splits(int64_t value) {
    SwHalves halves;
    return sw_split_constant(value, &halves);
}

int64_t constant_high(int64_t value) {
    SwHalves halves;
    return sw_split_constant(value, &halves) ? halves.high : 0;
}

int64_t constant_low(int64_t value) {
    SwHalves halves;
    return sw_split_constant(value, &halves) ? halves.low : 0;
}
