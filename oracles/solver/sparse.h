/* A sparse matrix that is laid out for products with a vector. Its lines are stored a few side by
 * side, each padded to the longest of those, so neighbours should be about equally long. */
#ifndef SW_SOLVER_SPARSE_H
#define SW_SOLVER_SPARSE_H

#include "core/support/arena.h"

enum { SW_LANES = 4 };

/* A product waits mostly for memory, so an entry is one word: a place, and a factor of one byte. */
#define SW_SPARSE_PLACES (1U << 24)

typedef struct {
    uint32_t lines;        /* with the padding: a multiple of SW_LANES */
    uint32_t *line_of;     /* by the caller's number */
    uint32_t *first_entry; /* by group of lines, and one more */
    uint32_t *filled;      /* by line */
    uint32_t *entries;
} SwSparse;

/* With room for `lengths[i]` entries in line `line_of[i]`. The lines stay near their given order,
 * for the cache's sake. */
SwSparse sw_sparse_new(SwArena *arena, const uint32_t *lengths, uint32_t count);

/* A factor beyond a signed byte's range is cut down to it. */
void sw_sparse_add(const SwSparse *matrix, uint32_t line, uint32_t place, int32_t factor);

/* `vector` is by place, and `product` by line. */
void sw_sparse_multiply(const SwSparse *matrix, const float *vector, float *product);

#endif
