#include "core/support/rank.h"

#include <string.h>

enum { FEW = 128, DIGIT_BITS = 8, DIGITS = 3, LANES = 4 };

typedef int32_t Lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

/* Rises as the key falls. Floats that are not negative are in the order of their bits. */
static uint32_t code_of(SwRanked item) {
    uint32_t bits = 0;
    memcpy(&bits, &item.key, sizeof bits);
    return (~bits & INT32_MAX) / FEW;
}

/* Each item's place is the number of lower codes. Counting them takes no unpredictable branch. */
static void rank_by_counting(SwRanked *items, uint32_t count) {
    Lanes codes[FEW / LANES];
    SwRanked given[FEW];
    uint32_t groups = (count + LANES - 1) / LANES;
    codes[groups - 1] = (Lanes){0} + INT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        given[i] = items[i];
        codes[i / LANES][i % LANES] = (int32_t)(code_of(items[i]) * FEW + i);
    }
    for (uint32_t group = 0; group < groups; group++) {
        Lanes places = {0};
        for (uint32_t i = 0; i < count; i++)
            places -= codes[i / LANES][i % LANES] < codes[group];
        for (uint32_t lane = 0; lane < LANES && group * LANES + lane < count; lane++)
            items[places[lane]] = given[group * LANES + lane];
    }
}

static void rank_by_digit(SwRanked *to, const SwRanked *from, uint32_t count, int digit) {
    uint32_t start[(1 << DIGIT_BITS) + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        start[(uint8_t)(code_of(from[i]) >> DIGIT_BITS * digit) + 1]++;
    for (int value = 0; value < 1 << DIGIT_BITS; value++)
        start[value + 1] += start[value];
    for (uint32_t i = 0; i < count; i++)
        to[start[(uint8_t)(code_of(from[i]) >> DIGIT_BITS * digit)]++] = from[i];
}

void sw_rank(SwArena *arena, SwRanked *items, uint32_t count) {
    if (count <= 1)
        return;
    if (count <= FEW) {
        rank_by_counting(items, count);
        return;
    }
    SW_SCRATCH(scratch, arena);
    SwRanked *other = sw_copy(scratch, items, count, sizeof *items);
    for (int digit = 0; digit < DIGITS; digit++)
        rank_by_digit(digit % 2 ? other : items, digit % 2 ? items : other, count, digit);
}
