/* Integer programs with exact data: minimise constant + cost.x subject to rows of the form
 * terms >= least, with each x a whole number from 0 to its `most`. */
#ifndef SW_SOLVER_LINEAR_H
#define SW_SOLVER_LINEAR_H

#include "core/support/arena.h"

__extension__ typedef __int128 SwWide;

/* A column's number, or one of the two constants. */
typedef uint32_t SwUnknown;
#define SW_ZERO UINT32_MAX
#define SW_ONE (UINT32_MAX - 1)

typedef struct {
    int64_t cost;
    uint32_t most;
} SwColumn;

typedef struct {
    uint32_t column;
    int32_t factor;
} SwTerm;

typedef struct {
    uint32_t first, count; /* in `terms`, which name distinct columns */
    int64_t least;
    float scale;
} SwRow;

/* Set `arena` and zero the rest. */
typedef struct {
    SwArena *arena;
    SW_VEC(SwColumn) columns;
    SW_VEC(SwRow) rows;
    SW_VEC(SwTerm) terms;
    int64_t constant;
    bool overflowed; /* its prices add up to more than SW_MAX_PRICE, and mean nothing */
    bool infeasible; /* some row can never hold */
    SwWide prices;
    /* About what it would cost to break the rows that are written next. Only the speed of
     * sw_search_by_gradient depends on it. */
    float scale;
    uint32_t open_from;    /* the first term of the row being written */
    int64_t open_constant; /* and the sum of its constants */
} SwLinear;

#define SW_MAX_PRICE ((int64_t)1 << 62)

SwUnknown sw_linear_column(SwLinear *linear, uint32_t most);
uint32_t sw_linear_most(const SwLinear *linear, SwUnknown unknown);

/* Adds `price` times the unknown to the objective. */
void sw_linear_charge(SwLinear *linear, SwUnknown unknown, SwWide price);

/* A row is its terms, in which an unknown may repeat, and then a call of sw_linear_at_least. One
 * that always holds is dropped. */
void sw_linear_term(SwLinear *linear, SwUnknown unknown, int32_t factor);
void sw_linear_at_least(SwLinear *linear, int64_t least);

static inline uint32_t sw_value_of(const uint32_t *solution, SwUnknown unknown) {
    return unknown >= SW_ONE ? unknown == SW_ONE : solution[unknown];
}

/* Whether `solution` meets every bound and row; and then its cost. */
bool sw_linear_evaluate(const SwLinear *linear, const uint32_t *solution, int64_t *cost);

/* Any two solutions' costs differ by a multiple of this, which is at least 1. */
int64_t sw_linear_step(const SwLinear *linear);

/* The program that is left when each column takes its value in `fixed`, unless that is SW_NONE.
 * The free columns keep their order. */
SwLinear sw_linear_restrict(SwArena *arena, const SwLinear *linear, const uint32_t *fixed);

#endif
