#include "oracles/solver/linear.h"

#include <stdlib.h>

SwUnknown sw_linear_column(SwLinear *linear, uint32_t most) {
    SW_PUSH(linear->arena, linear->columns, (SwColumn){0, most});
    return linear->columns.count - 1;
}

uint32_t sw_linear_most(const SwLinear *linear, SwUnknown unknown) {
    return unknown >= SW_ONE ? unknown == SW_ONE : linear->columns.at[unknown].most;
}

void sw_linear_charge(SwLinear *linear, SwUnknown unknown, SwWide price) {
    if (unknown == SW_ZERO || linear->overflowed)
        return;
    linear->prices += price < 0 ? -price : price;
    if (linear->prices > SW_MAX_PRICE)
        linear->overflowed = true;
    else if (unknown == SW_ONE)
        linear->constant += (int64_t)price;
    else
        linear->columns.at[unknown].cost += (int64_t)price;
}

void sw_linear_term(SwLinear *linear, SwUnknown unknown, int32_t factor) {
    if (unknown == SW_ONE)
        linear->open_constant += factor;
    else if (unknown != SW_ZERO)
        SW_PUSH(linear->arena, linear->terms, (SwTerm){unknown, factor});
}

static int by_column(const void *a, const void *b) {
    uint32_t left = ((const SwTerm *)a)->column;
    uint32_t right = ((const SwTerm *)b)->column;
    return (left > right) - (left < right);
}

/* Returns how many terms are left. */
static uint32_t merge_terms(SwTerm *terms, uint32_t count) {
    qsort(terms, count, sizeof *terms, by_column);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept && terms[kept - 1].column == terms[i].column)
            terms[kept - 1].factor += terms[i].factor;
        else
            terms[kept++] = terms[i];
        kept -= !terms[kept - 1].factor;
    }
    return kept;
}

void sw_linear_at_least(SwLinear *linear, int64_t least) {
    SwRow row = {linear->open_from, linear->terms.count - linear->open_from,
                 least - linear->open_constant, linear->scale};
    if (row.count)
        row.count = merge_terms(linear->terms.at + row.first, row.count);
    int64_t lowest = 0;
    int64_t highest = 0;
    for (uint32_t i = row.first; i < row.first + row.count; i++) {
        SwTerm term = linear->terms.at[i];
        *(term.factor < 0 ? &lowest : &highest) +=
            (int64_t)term.factor * linear->columns.at[term.column].most;
    }
    linear->infeasible |= highest < row.least;
    if (lowest < row.least) {
        SW_PUSH(linear->arena, linear->rows, row);
        linear->open_from += row.count;
    }
    linear->terms.count = linear->open_from;
    linear->open_constant = 0;
}

bool sw_linear_evaluate(const SwLinear *linear, const uint32_t *solution, int64_t *cost) {
    SwWide total = linear->constant;
    for (uint32_t i = 0; i < linear->columns.count; i++) {
        if (solution[i] > linear->columns.at[i].most)
            return false;
        total += (SwWide)linear->columns.at[i].cost * solution[i];
    }
    for (uint32_t number = 0; number < linear->rows.count; number++) {
        SwRow row = linear->rows.at[number];
        int64_t sum = 0;
        for (uint32_t i = row.first; i < row.first + row.count; i++)
            sum += (int64_t)linear->terms.at[i].factor * solution[linear->terms.at[i].column];
        if (sum < row.least)
            return false;
    }
    *cost = (int64_t)total;
    return *cost == total;
}

int64_t sw_linear_step(const SwLinear *linear) {
    int64_t step = 0;
    for (uint32_t i = 0; i < linear->columns.count; i++) {
        for (int64_t other = llabs(linear->columns.at[i].cost); other;) {
            int64_t rest = step % other;
            step = other;
            other = rest;
        }
    }
    return SW_MAX(step, 1);
}

SwLinear sw_linear_restrict(SwArena *arena, const SwLinear *linear, const uint32_t *fixed) {
    SwLinear rest = {.arena = arena};
    SwUnknown *renamed = SW_NEW(arena, SwUnknown, linear->columns.count);
    SwWide constant = linear->constant;
    for (uint32_t i = 0; i < linear->columns.count; i++) {
        renamed[i] = rest.columns.count;
        if (fixed[i] == SW_NONE)
            SW_PUSH(arena, rest.columns, linear->columns.at[i]);
        else
            constant += (SwWide)linear->columns.at[i].cost * fixed[i];
    }
    rest.constant = (int64_t)constant;
    rest.overflowed = rest.constant != constant;
    for (uint32_t number = 0; number < linear->rows.count; number++) {
        SwRow row = linear->rows.at[number];
        for (uint32_t i = row.first; i < row.first + row.count; i++) {
            SwTerm term = linear->terms.at[i];
            if (fixed[term.column] == SW_NONE)
                sw_linear_term(&rest, renamed[term.column], term.factor);
            else
                row.least -= (int64_t)term.factor * fixed[term.column];
        }
        rest.scale = row.scale;
        sw_linear_at_least(&rest, row.least);
    }
    return rest;
}
