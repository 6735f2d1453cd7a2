/* How `ldih` and `ldi` build a constant. */
#ifndef SW_EMIT_CONSTANT_H
#define SW_EMIT_CONSTANT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int16_t high, low;
} SwHalves;

/* Whether `value` is 65,536 times `high`, plus `low`, for some halves; and if so, for which. */
bool sw_split_constant(int64_t value, SwHalves *halves);

#endif
