/* Fixes one column at a time, the surest first, and narrows the others' ranges to what the rows
 * then allow. A choice that breaks a row is taken back, and ruled out. A column that is left
 * with no value goes first in the next attempt. */
#include "oracles/solver/rounding.h"

#include "core/support/graph.h"

#include <math.h>

enum { GRADES = 4096, MANY_ROWS = 64 };

/* Each attempt mends one column and visits all, so a small program can afford more of them. */
enum { FEWEST_RETRIES = 8, MOST_RETRIES = 64, RETRIED_COLUMNS = 4000000 };

typedef struct {
    uint32_t column, least, most;
} Range;

typedef struct {
    SwArena *arena;
    const SwLinear *linear;
    SwLists rows; /* by column */
    Range *ranges;
    SW_VEC(Range) trail; /* the earlier ranges of those that the last choice narrowed */
} Rounding;

static void narrow(Rounding *rounding, Range range) {
    SW_PUSH(rounding->arena, rounding->trail, rounding->ranges[range.column]);
    rounding->ranges[range.column] = range;
}

static bool propagate_row(Rounding *rounding, SwRow row) {
    const SwTerm *terms = rounding->linear->terms.at + row.first;
    int64_t room = -row.least;
    for (uint32_t i = 0; i < row.count; i++) {
        Range range = rounding->ranges[terms[i].column];
        room += (int64_t)terms[i].factor * (terms[i].factor > 0 ? range.most : range.least);
    }
    for (uint32_t i = 0; room >= 0 && i < row.count; i++) {
        Range range = rounding->ranges[terms[i].column];
        int64_t width = room / (terms[i].factor > 0 ? terms[i].factor : -terms[i].factor);
        if (width >= range.most - range.least)
            continue;
        if (terms[i].factor > 0)
            range.least = range.most - (uint32_t)width;
        else
            range.most = range.least + (uint32_t)width;
        narrow(rounding, range);
    }
    return room >= 0;
}

/* On failure, every range is as it was. */
static bool try_range(Rounding *rounding, Range range) {
    bool holds = range.least <= range.most;
    rounding->trail.count = 0;
    narrow(rounding, range);
    for (uint32_t done = 0; holds && done < rounding->trail.count; done++) {
        SwList rows = sw_list(&rounding->rows, rounding->trail.at[done].column);
        for (uint32_t i = 0; holds && i < rows.count; i++)
            holds = propagate_row(rounding, rounding->linear->rows.at[rows.at[i]]);
    }
    for (uint32_t i = rounding->trail.count; !holds && i-- > 0;)
        rounding->ranges[rounding->trail.at[i].column] = rounding->trail.at[i];
    return holds;
}

static bool fix(Rounding *rounding, uint32_t column, double wish) {
    for (const Range *range = &rounding->ranges[column]; range->least < range->most;) {
        uint32_t value = (uint32_t)fmin(fmax(round(wish), range->least), range->most);
        if (!try_range(rounding, (Range){column, value, value}) &&
            !(value < range->most &&
              try_range(rounding, (Range){column, value + 1, range->most})) &&
            !(value > range->least &&
              try_range(rounding, (Range){column, range->least, value - 1})))
            return false;
    }
    return true;
}

/* By column: whether it has a price and can only help its rows. Such a one takes what is left,
 * unless it has many rows: the rounding of any one of them would then raise it. */
static bool *index_columns(Rounding *rounding) {
    const SwLinear *linear = rounding->linear;
    bool *only_pays = SW_NEW(rounding->arena, bool, linear->columns.count);
    for (uint32_t i = 0; i < linear->columns.count; i++)
        only_pays[i] = linear->columns.at[i].cost >= 0;
    SwPairs pairs = {SW_NEW(rounding->arena, SwPair, linear->terms.count), 0, linear->terms.count};
    for (uint32_t number = 0; number < linear->rows.count; number++) {
        SwRow row = linear->rows.at[number];
        for (uint32_t i = row.first; i < row.first + row.count; i++) {
            only_pays[linear->terms.at[i].column] &= linear->terms.at[i].factor > 0;
            pairs.at[pairs.count++] = (SwPair){linear->terms.at[i].column, number};
        }
    }
    rounding->rows = sw_group(rounding->arena, &pairs, linear->columns.count);
    for (uint32_t i = 0; i < linear->columns.count; i++)
        only_pays[i] &= sw_list(&rounding->rows, i).count <= MANY_ROWS;
    return only_pays;
}

/* Returns the column at which it was stuck, or SW_NONE. */
static uint32_t fix_all(Rounding *rounding, const SwIds *order, const double *point) {
    for (uint32_t i = 0; i < rounding->linear->columns.count; i++)
        rounding->ranges[i] = (Range){i, 0, rounding->linear->columns.at[i].most};
    for (uint32_t i = order->count; i-- > 0;)
        if (!fix(rounding, order->at[i], point[order->at[i]]))
            return order->at[i];
    for (uint32_t i = 0; i < rounding->linear->columns.count; i++)
        if (!fix(rounding, i, 0))
            return i;
    return SW_NONE;
}

/* The surest come last. */
static SwIds order_by_doubt(Rounding *rounding, const double *point) {
    uint32_t count = rounding->linear->columns.count;
    const bool *only_pays = index_columns(rounding);
    SwPairs doubts = {SW_NEW(rounding->arena, SwPair, count), 0, count};
    for (uint32_t i = count; i-- > 0;) {
        double sureness = fmax(1 - 2 * fabs(point[i] - round(point[i])), 0);
        if (!only_pays[i])
            doubts.at[doubts.count++] = (SwPair){(uint32_t)(sureness * GRADES), i};
    }
    return (SwIds){sw_group(rounding->arena, &doubts, GRADES + 1).items, doubts.count,
                   doubts.count};
}

uint32_t *sw_round_point(SwArena *arena, const SwLinear *linear, const double *point) {
    SW_SCRATCH(scratch, arena);
    uint32_t count = linear->columns.count;
    Rounding rounding = {scratch, linear, .ranges = SW_NEW(scratch, Range, count)};
    SwIds order = order_by_doubt(&rounding, point);
    uint32_t stuck = fix_all(&rounding, &order, point);
    uint32_t retries = SW_MAX(SW_MIN(RETRIED_COLUMNS / (count + 1), MOST_RETRIES), FEWEST_RETRIES);
    for (uint32_t i = 0; i < retries && stuck != SW_NONE; i++) {
        SW_PUSH(scratch, order, stuck);
        stuck = fix_all(&rounding, &order, point);
    }
    if (stuck != SW_NONE)
        return NULL;
    uint32_t *solution = SW_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        solution[i] = rounding.ranges[i].least;
    return solution;
}
