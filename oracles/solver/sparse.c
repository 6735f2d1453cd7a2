#include "oracles/solver/sparse.h"

#include <string.h>

/* Lines are sorted by length within windows. Runs of one length also spare the processor a branch
 * that it could not predict. */
enum { WINDOW = 4096, LENGTHS = 256 };

enum { AHEAD = 512 }; /* entries are fetched so far before they are needed */

typedef float Floats __attribute__((vector_size(SW_LANES * sizeof(float))));
typedef int32_t Words __attribute__((vector_size(SW_LANES * sizeof(int32_t))));

static void sort_window(const uint32_t *lengths, uint32_t first, uint32_t end, uint32_t *line_of) {
    uint32_t next[LENGTHS + 1] = {first};
    for (uint32_t i = first; i < end; i++)
        next[SW_MIN(lengths[i], LENGTHS - 1) + 1]++;
    for (uint32_t length = 0; length < LENGTHS; length++)
        next[length + 1] += next[length];
    for (uint32_t i = first; i < end; i++)
        line_of[i] = next[SW_MIN(lengths[i], LENGTHS - 1)]++;
}

SwSparse sw_sparse_new(SwArena *arena, const uint32_t *lengths, uint32_t count) {
    uint32_t groups = count / SW_LANES + 1;
    SwSparse matrix = {.lines = groups * SW_LANES,
                       .line_of = SW_NEW(arena, uint32_t, count),
                       .first_entry = SW_NEW(arena, uint32_t, groups + 1)};
    matrix.filled = SW_NEW(arena, uint32_t, matrix.lines);
    for (uint32_t first = 0; first < count; first += WINDOW)
        sort_window(lengths, first, SW_MIN(first + WINDOW, count), matrix.line_of);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *longest = &matrix.first_entry[matrix.line_of[i] / SW_LANES + 1];
        *longest = SW_MAX(*longest, SW_LANES * lengths[i]);
    }
    for (uint32_t group = 0; group < groups; group++)
        matrix.first_entry[group + 1] += matrix.first_entry[group];
    matrix.entries = SW_NEW(arena, uint32_t, matrix.first_entry[groups] + AHEAD);
    return matrix;
}

void sw_sparse_add(const SwSparse *matrix, uint32_t line, uint32_t place, int32_t factor) {
    uint32_t first = matrix->first_entry[line / SW_LANES] + line % SW_LANES;
    uint8_t byte = (uint8_t)SW_MIN(SW_MAX(factor, INT8_MIN), INT8_MAX);
    matrix->entries[first + SW_LANES * matrix->filled[line]++] = byte * SW_SPARSE_PLACES + place;
}

/* `volatile` keeps this a load of its own, which is quicker than taking it out of a vector. */
static inline uint32_t place_at(const volatile uint32_t *entry) {
    return *entry % SW_SPARSE_PLACES;
}

void sw_sparse_multiply(const SwSparse *matrix, const float *vector, float *product) {
    const uint32_t *at = matrix->entries;
    for (uint32_t line = 0; line < matrix->lines; line += SW_LANES) {
        const uint32_t *end = matrix->entries + matrix->first_entry[line / SW_LANES + 1];
        Floats sum = {0};
        for (; at < end; at += SW_LANES) {
            __builtin_prefetch(at + AHEAD);
            Words words;
            memcpy(&words, at, sizeof words);
            sum += __builtin_convertvector(words >> 24, Floats) *
                   (Floats){vector[place_at(at)], vector[place_at(at + 1)],
                            vector[place_at(at + 2)], vector[place_at(at + 3)]};
        }
        memcpy(product + line, &sum, sizeof sum);
    }
}
