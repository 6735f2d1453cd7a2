#include "core/emit/constant.h"

bool sw_split_constant(int64_t value, SwHalves *halves) {
    halves->low = (int16_t)value;
    halves->high = (int16_t)(((uint64_t)value + 0x8000) >> 16);
    return 65536 * (int64_t)halves->high + halves->low == value;
}
