/* Minimises an integer program, by either solver. Whatever a solver says is checked against the
 * program's own data, except the part of `lower` above `certified`. */
#ifndef SW_SOLVER_SEARCH_H
#define SW_SOLVER_SEARCH_H

#include "core/host/clock.h"
#include "oracles/solver/linear.h"

typedef struct {
    int64_t lower, certified;
    const uint32_t *solution; /* the cheapest so far, or NULL */
    int64_t cost;             /* INT64_MAX without a solution */
} SwAnswer;

static inline bool sw_is_optimum(SwAnswer answer) { return answer.lower >= answer.cost; }

typedef struct {
    SwArena *arena;
    const SwLinear *linear; /* neither overflowed nor infeasible */
    double deadline;        /* on sw_cpu_seconds; a solver may overrun it */
    uint32_t max_nodes;     /* of one branch and bound; 0 for no limit */
    /* Hears of each improvement, and returns whether to go on. */
    bool (*listener)(void *context, const SwAnswer *answer);
    /* May be NULL. Sees each optimum of the relaxation, by column, and returns whether it has added
     * rows to the program. */
    bool (*tighten)(void *context, const double *point);
    void *context;
    SwAnswer answer;
    bool stopped; /* by the listener */
} SwSearch;

/* Set the first seven fields. */
void sw_search_by_cbc(SwSearch *search);
void sw_search_by_z3(SwSearch *search);

/* CLP takes about a second on this many rows, and ten on three times as many. */
#define SW_LARGE_ROWS 20000

/* For a program that is too large for those two. It certifies a bound near the relaxation's, and
 * `with_solution` it rounds its way to a solution. Each column's `most` should be small. */
void sw_search_by_gradient(SwSearch *search, bool with_solution);

/* For the solvers. */
void sw_search_begin(SwSearch *search);
void sw_search_raise(SwSearch *search, int64_t lower, bool is_certified);
void sw_search_offer(SwSearch *search, const uint32_t *solution);
double sw_search_seconds_left(const SwSearch *search);
bool sw_search_is_over(const SwSearch *search);

#endif
