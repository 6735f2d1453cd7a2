/* Runs the search, in a child process or not, and judges what it sends back. */
#include "oracles/bound/bound.h"

#include "core/host/child.h"
#include "core/ir/details.h"
#include "core/ir/wide_allocation.h"
#include "core/support/error.h"
#include "oracles/bound/solve.h"
#include "oracles/evaluate.h"

#include <inttypes.h>
#include <string.h>

/* An allocation crosses the pipe as REGS, DELETED and then EDITS; or if it is wide, WIDE for the
 * last. */
enum { PROGRESS, REGS, DELETED, EDITS, WIDE };

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwBoundSettings *settings;
    SwChannel *channel; /* NULL outside a child */
    SwProgress progress;
    SwAllocation arriving;
    SwAllocation *allocation; /* the last that arrived whole */
} BoundRun;

static void receive(void *context, SwMessage message) {
    BoundRun *run = context;
    if (message.kind == PROGRESS) {
        memcpy(&run->progress, message.bytes, sizeof run->progress);
        return;
    }
    void *bytes = sw_copy(run->arena, message.bytes, message.size, 1);
    if (message.kind == REGS) {
        run->arriving.regs = bytes;
    } else if (message.kind == DELETED) {
        run->arriving.deleted = bytes;
    } else if (message.kind == WIDE) {
        run->arriving.wide = sw_unpack_wide_allocation(run->arena, run->problem->function, bytes);
        run->allocation = sw_copy(run->arena, &run->arriving, 1, sizeof run->arriving);
    } else {
        run->arriving.edits = bytes;
        run->arriving.edit_room = run->arriving.edit_count =
            (uint32_t)(message.size / sizeof(SwEdit));
        run->allocation = sw_copy(run->arena, &run->arriving, 1, sizeof run->arriving);
    }
}

static void post(BoundRun *run, SwMessage message) {
    if (run->channel)
        sw_child_send(run->channel, message);
    else
        receive(run, message);
}

static void post_progress(void *context, const SwProgress *progress) {
    post(context, (SwMessage){PROGRESS, progress, sizeof *progress});
}

static void post_allocation(void *context, const SwAllocation *allocation) {
    BoundRun *run = context;
    const SwFunction *fn = run->problem->function;
    post(run, (SwMessage){REGS, allocation->regs, fn->operand_count * sizeof(SwReg)});
    post(run, (SwMessage){DELETED, allocation->deleted, fn->inst_count * sizeof(bool)});
    if (allocation->wide) {
        SwIds words = sw_pack_wide_allocation(run->arena, fn, allocation->wide);
        post(run, (SwMessage){WIDE, words.at, words.count * sizeof(uint32_t)});
        return;
    }
    post(run, (SwMessage){EDITS, allocation->edits, allocation->edit_count * sizeof(SwEdit)});
}

static void work(void *context, SwChannel *channel) {
    BoundRun *run = context;
    run->channel = channel;
    sw_solve_bound(run->arena, run->problem, run->settings,
                   (SwWatcher){post_progress, post_allocation, run});
}

/* Returns why the bound and the cost may not have met. */
static const char *search(BoundRun *run) {
    static const char *const shortfalls[] = {
        [SW_SHORT_OF_TIME] = "ran out of time",
        [SW_SHORT_TOO_LARGE] = "the model is over the size limit",
        [SW_SHORT_TOO_COSTLY] = "the costs are too large to add up",
        [SW_SHORT_OF_PROOF] = "the solver stopped before its search was closed",
        [SW_SHORT_OF_WITNESS] = "no allocation was found that meets the model's optimum",
        [SW_SHORT_UNASKED] = "no allocation was asked for",
        [SW_SHORT_OF_MOVES] = "only the moves that are forced were counted"};
    const SwBoundSettings *settings = run->settings;
    SwChildJob job = {work, receive, run, settings->seconds,
                      settings->memory ? settings->memory : SW_SOLVER_MEMORY};
    SwChildEnd end = SW_CHILD_FINISHED;
    if (settings->in_process)
        work(run, NULL);
    else
        end = sw_child_run_metered(run->arena, &job);
    if (end == SW_CHILD_OUT_OF_TIME)
        run->progress.seconds = settings->seconds;
    return end == SW_CHILD_FINISHED ? shortfalls[run->progress.shortfall] : sw_child_end_text(end);
}

static bool judge_allocation(const BoundRun *run, SwBound *bound, SwError *error) {
    const SwProblem *problem = run->problem;
    SwAllocation *allocation = run->allocation;
    if (run->settings->order)
        allocation->order = sw_copy(run->arena, run->settings->order, problem->function->inst_count,
                                    sizeof(uint32_t));
    SwEvaluation result = {0};
    if (allocation->wide ? !sw_judge_with_liberties(run->arena, problem, run->settings->liberties,
                                                    allocation, &result.cost, error)
                         : !sw_evaluate_allocation(run->arena, problem, allocation, &result, error))
        return sw_error_within(error, "the solver's allocation");
    bound->allocation = allocation;
    bound->allocated = result.allocated;
    bound->cost = result.cost;
    bound->upper = SW_MIN(bound->upper, sw_objective_cost(run->settings->objective, &bound->cost));
    return true;
}

bool sw_bound(SwArena *arena, const SwProblem *problem, const SwBoundSettings *settings,
              SwBound *bound, SwError *error) {
    if (!sw_require_plain(problem->function, "the bound", error))
        return sw_error_within(error, "function %s", problem->function->name);
    BoundRun run = {.arena = arena, .problem = problem, .settings = settings};
    bool is_free = sw_stops_at_upper(settings) && !settings->upper && !settings->in_process;
    const char *why = "not solved";
    if (settings->seconds > 0 && !is_free)
        why = search(&run);
    *bound = (SwBound){.lower = run.progress.lower,
                       .certified = run.progress.certified,
                       .upper = settings->has_upper ? settings->upper : UINT64_MAX,
                       .is_closed = run.progress.shortfall == SW_SHORT_UNASKED,
                       .seconds = run.progress.seconds,
                       .variables = run.progress.variables,
                       .constraints = run.progress.constraints};
    if (run.progress.error.status != SW_OK) {
        *error = run.progress.error;
        return sw_error_within(error, "function %s", problem->function->name);
    }
    if (run.allocation && !judge_allocation(&run, bound, error))
        return false;
    if (bound->lower > bound->upper)
        return sw_finding(error, SW_RULE_UNSOUND,
                          "function %s: a checked allocation costs %" PRIu64
                          ", which is below the bound of %" PRIu64 " (%" PRIu64 " certified)",
                          problem->function->name, bound->upper, bound->lower, bound->certified);
    if (bound->lower < bound->upper)
        bound->why = why;
    else
        bound->kind =
            bound->certified == bound->upper ? SW_BOUND_CERTIFIED : SW_BOUND_SOLVER_OPTIMAL;
    return true;
}

const char *sw_bound_kind_name(SwBoundKind kind) {
    static const char *const names[] = {[SW_BOUND_INTERVAL] = "interval",
                                        [SW_BOUND_SOLVER_OPTIMAL] = "solver-optimal",
                                        [SW_BOUND_CERTIFIED] = "certified"};
    return names[kind];
}
