#include "oracles/gap/optimum.h"

#include "core/ir/ir.h"
#include "core/support/error.h"
#include "core/target/target.h"
#include "oracles/bound/optimal.h"
#include "oracles/driver/llvm.h"

#include <math.h>

uint32_t *sw_allocated_order(SwArena *arena, const SwFunction *source,
                             const SwFunction *allocated) {
    uint32_t *order = SW_NEW(arena, uint32_t, source->inst_count);
    uint32_t count = 0;
    bool changed = false;
    for (uint32_t number = 0; number < allocated->block_count; number++) {
        const SwBlock *block = &allocated->blocks[number];
        uint32_t first = count;
        for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
            if (allocated->insts[at].role != SW_ROLE_SOURCE)
                continue;
            order[count] = first + allocated->insts[at].origin;
            changed |= order[count] != count;
            count++;
        }
    }
    return changed ? order : NULL;
}

static bool find_as_imported(SwArena *arena, const SwProblem *problem, SwBoundSettings settings,
                             const SwEvaluation *known, SwOptimum *optimum, SwError *error) {
    SwEvaluation best = known ? *known : (SwEvaluation){0};
    settings.has_upper = known != NULL;
    settings.upper = sw_objective_cost(settings.objective, &best.cost);
    SwBound bound;
    bool is_bounded = sw_bound(arena, problem, &settings, &bound, error);
    if (!is_bounded)
        bound = (SwBound){.why = "failed"};
    sw_keep_cheaper(settings.objective, &best,
                    &(SwEvaluation){.allocated = bound.allocated, .cost = bound.cost});
    uint64_t upper = sw_objective_cost(settings.objective, &best.cost);
    SwInterval interval = {.lower = sw_cost_value(problem, bound.lower),
                           .upper = sw_cost_value(problem, upper),
                           .save_cost = sw_cost_value(problem, best.cost.save_cost),
                           .has_upper = best.allocated != NULL,
                           .optimal = is_bounded && best.allocated && upper == bound.lower,
                           .certified = sw_cost_value(problem, bound.certified),
                           .seconds = bound.seconds,
                           .kind = bound.kind,
                           .why = bound.why,
                           .variables = bound.variables,
                           .constraints = bound.constraints};
    *optimum = (SwOptimum){interval, bound.lower, .best = best};
    return is_bounded;
}

/* The relaxed problem says nothing of moves, so only spills are bounded. */
static bool bound_llvms_code(SwArena *arena, const SwProblem *problem, SwBoundSettings settings,
                             const SwCost *cheapest, SwBound *bound, SwError *error) {
    SwProblem relaxed;
    settings.objective = SW_OBJECTIVE_SPILL;
    settings.lower_only = true;
    settings.fewest_moves = false;
    settings.has_upper = cheapest != NULL;
    settings.upper = cheapest ? cheapest->spill_cost : 0;
    *bound = (SwBound){.why = "LLVM was not asked for its folds"};
    settings.liberties = sw_relax_for_llvm(arena, problem, &relaxed);
    return !settings.liberties || sw_bound(arena, &relaxed, &settings, bound, error);
}

/* NULL if no allocation of ours is known. */
static const SwCost *own_cost(const SwOptimum *optimum) {
    if (optimum->takes_liberties)
        return &optimum->liberal_cost;
    return optimum->best.allocated ? &optimum->best.cost : NULL;
}

static const SwCost *cheaper(SwObjective objective, const SwCost *own, const SwCost *priced) {
    return own && (!priced || !sw_is_cheaper(objective, priced, own)) ? own : priced;
}

static bool is_met(SwObjective objective, const SwBound *bound, const SwCost *cost) {
    return cost && sw_objective_cost(objective, cost) <= bound->lower;
}

static bool take_liberties(SwArena *arena, const SwProblem *problem, SwBoundSettings settings,
                           SwOptimum *optimum, SwError *error) {
    SwBound liberal;
    if (!sw_take_llvm_liberties(arena, problem, settings, own_cost(optimum), &liberal, error))
        return false;
    optimum->takes_liberties = liberal.allocation != NULL;
    optimum->liberal_cost = liberal.cost;
    optimum->interval.seconds += liberal.seconds;
    if (liberal.variables)
        optimum->interval.why = liberal.why;
    return true;
}

static bool meet(const SwProblem *problem, SwObjective objective, const SwBound *bound,
                 const SwCost *best, SwOptimum *optimum, SwError *error) {
    uint64_t upper = best ? sw_objective_cost(objective, best) : 0;
    bool is_optimal = best && upper == bound->lower;
    const char *why = bound->why && !bound->is_closed ? bound->why : optimum->interval.why;
    optimum->lower = bound->lower;
    optimum->interval =
        (SwInterval){.lower = sw_cost_value(problem, bound->lower),
                     .upper = sw_cost_value(problem, upper),
                     .save_cost = sw_cost_value(problem, best ? best->save_cost : 0),
                     .has_upper = best != NULL,
                     .optimal = is_optimal,
                     .certified = sw_cost_value(problem, bound->certified),
                     .seconds = bound->seconds + optimum->interval.seconds,
                     .kind = !is_optimal                 ? SW_BOUND_INTERVAL
                             : bound->certified == upper ? SW_BOUND_CERTIFIED
                                                         : SW_BOUND_SOLVER_OPTIMAL,
                     .why = is_optimal ? NULL
                            : why      ? why
                                       : "the bound allows more than any allocation found does",
                     .variables = bound->variables,
                     .constraints = bound->constraints};
    return !best || bound->lower <= upper ||
           sw_finding(error, SW_RULE_UNSOUND,
                      "function %s: a checked allocation costs less than the bound",
                      problem->function->name);
}

/* The bound comes first, with half of the time. The imported function is then solved for an
 * allocation, if none of ours meets it; and then with liberties, if none at all does. */
bool sw_find_optimum_beside(SwArena *arena, const SwProblem *problem, SwBoundSettings settings,
                            const SwEvaluation *known, const SwCost *priced, SwOptimum *optimum,
                            SwError *error) {
    const SwProgram *program = problem->function->program;
    const SwObjective objective = settings.objective;
    if (!program->mir || (program->target == &sw_riscv64 && !priced))
        return find_as_imported(arena, problem, settings, known, optimum, error);
    *optimum = (SwOptimum){.best = known ? *known : (SwEvaluation){0}};
    double seconds = settings.seconds;
    SwBound bound;
    settings.seconds /= 2;
    bool is_bounded = bound_llvms_code(
        arena, problem, settings, cheaper(objective, own_cost(optimum), priced), &bound, error);
    if (!is_bounded)
        bound = (SwBound){.why = "failed"};
    seconds = SW_MAX(settings.seconds, seconds - bound.seconds);
    settings.seconds = seconds / 2;
    if (is_bounded && (settings.fewest_moves || !is_met(objective, &bound, own_cost(optimum))))
        is_bounded = find_as_imported(arena, problem, settings, known, optimum, error);
    settings.seconds = SW_MAX(settings.seconds, seconds - optimum->interval.seconds);
    if (is_bounded && !is_met(objective, &bound, own_cost(optimum)) &&
        (settings.fewest_moves || !is_met(objective, &bound, priced)))
        is_bounded = take_liberties(arena, problem, settings, optimum, error);
    return meet(problem, objective, &bound, cheaper(objective, own_cost(optimum), priced), optimum,
                error) &&
           is_bounded;
}

bool sw_find_optimum(SwArena *arena, const SwProblem *problem, SwBoundSettings settings,
                     const SwEvaluation *known, SwOptimum *optimum, SwError *error) {
    return sw_find_optimum_beside(arena, problem, settings, known, NULL, optimum, error);
}

bool sw_gap(SwArena *arena, const SwProblem *problem, const SwFunction *allocated, double seconds,
            SwGap *gap, SwError *error) {
    const SwFunction *source = problem->function;
    if (source->allocated || !allocated->allocated)
        return sw_refuse(error, 0, "function %s: a gap needs it both before and after allocation",
                         source->name);
    SwEvaluation own = {.allocated = (SwFunction *)allocated};
    if (!sw_evaluate_judge(arena, problem, &own, error))
        return false;
    uint64_t cost = own.cost.spill_cost;
    if (cost == UINT64_MAX)
        return sw_refuse(error, 0, "function %s: the cost does not fit in 64 bits", source->name);
    SwBoundSettings settings = {seconds, .order = sw_allocated_order(arena, source, allocated)};
    SwOptimum optimum;
    if (!sw_find_optimum(arena, problem, settings, &own, &optimum, error))
        return false;
    *gap = (SwGap){.cost = cost,
                   .lower = optimum.lower,
                   .upper = optimum.best.cost.spill_cost,
                   .best = optimum.best.allocated,
                   .proved = optimum.interval.optimal,
                   .certified = optimum.interval.kind == SW_BOUND_CERTIFIED,
                   .gap = cost ? INFINITY : 0};
    if (optimum.lower)
        gap->gap = (double)(cost - optimum.lower) / (double)optimum.lower;
    return true;
}
