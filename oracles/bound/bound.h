/* The least cost of any allocation that the checker accepts, and an allocation that comes as near
 * to it as the solver can. spill/model.h and total/model.h give the models of the two objectives.
 * Costs are in sw_cost's units. */
#ifndef SW_BOUND_BOUND_H
#define SW_BOUND_BOUND_H

#include "oracles/bound/liberties.h"
#include "oracles/bound/objective.h"

typedef enum { SW_SOLVER_CBC, SW_SOLVER_Z3 } SwSolver;

/* Zeroed, it solves nothing. */
typedef struct {
    double seconds; /* of processor time; 0 solves nothing, and INFINITY sets no limit */
    SwSolver solver;
    SwObjective objective;
    /* A function whose model has more variables is not solved. With no limit on time, this one
     * gives the same result on every machine. 0 for SW_BOUND_MAX_VARIABLES. */
    uint32_t max_variables;
    uint32_t max_nodes; /* of CBC's branch and bound, likewise; 0 for no limit */
    size_t memory;      /* the solver's resident bytes; 0 for SW_SOLVER_MEMORY */
    /* Bounds the function in this order, which is an SwAllocation's and must have passed the
     * checker; NULL for the order as written. */
    const uint32_t *order;
    /* With `has_upper`, the cost of a checked allocation in that order. The search stops as
     * soon as the bound reaches it, and then builds no allocation. The bound is never clamped to
     * it: a bound above it is a finding. */
    uint64_t upper;
    bool has_upper;
    bool lower_only; /* builds no allocation */
    /* With SW_OBJECTIVE_SPILL: goes on to look for fewer moves at the same spill cost, even when
     * the bound has reached `upper`. */
    bool fewest_moves;
    /* Starts no child process. `seconds` then only asks the solver to stop, `memory` is ignored,
     * and a solver's crash is the caller's. For small functions, with the limits on size. */
    bool in_process;
    /* By operand, or NULL. They need SW_OBJECTIVE_SPILL, and an `order` only with `lower_only`. The
     * allocation is then wide, and has no `allocated`. */
    const SwLiberty *liberties;
} SwBoundSettings;

static inline bool sw_stops_at_upper(const SwBoundSettings *settings) {
    return settings->has_upper &&
           (!settings->fewest_moves || settings->objective == SW_OBJECTIVE_TOTAL);
}

#define SW_BOUND_MAX_VARIABLES 2000000U /* a guard on memory, which grows with the model */
#define SW_BOUND_SECONDS 10.0 /* for one function: short enough to wait for at a terminal */

typedef enum {
    SW_BOUND_INTERVAL,       /* the optimum lies between `lower` and `upper` */
    SW_BOUND_SOLVER_OPTIMAL, /* they meet, and `lower` rests on the solver's word */
    SW_BOUND_CERTIFIED       /* they meet, and `lower` was proved in integer arithmetic */
} SwBoundKind;

typedef struct {
    uint64_t lower;     /* no allocation costs less; 0 when nothing was solved */
    uint64_t certified; /* as much of `lower` as was proved without trusting the solver */
    uint64_t upper;     /* the least of `cost` and the settings'; else UINT64_MAX */
    SwBoundKind kind;
    /* For an interval, a few words that say why, such as "ran out of time"; else NULL. */
    const char *why;
    bool is_closed;                  /* with `lower_only`: more time would not raise `lower` */
    double seconds;                  /* of processor time */
    uint32_t variables, constraints; /* of the model; 0 if none was built */
    /* The solver's allocation, which has passed sw_check; NULL if none was built. */
    SwAllocation *allocation;
    SwFunction *allocated;
    SwCost cost;
} SwBound;

/* A time-out or a crash is no failure: it leaves an interval. This refuses a function that no
 * allocation fits into the registers. It gives a finding if the solver's allocation fails the
 * checker, or if a checked cost lies below the bound (the rule is then SW_RULE_UNSOUND). */
bool sw_bound(SwArena *arena, const SwProblem *problem, const SwBoundSettings *settings,
              SwBound *bound, SwError *error);

#define SW_RULE_UNSOUND "unsound-bound"

/* "interval", "solver-optimal" or "certified". */
const char *sw_bound_kind_name(SwBoundKind kind);

/* Its settings are an SwBoundSettings; by default, CBC for SW_BOUND_SECONDS. It gives the solver's
 * allocation, unless there is none or a built-in heuristic's is cheaper. */
extern const SwAllocator sw_optimal;

#endif
