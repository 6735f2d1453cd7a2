#include "fuzz/gap/loss.h"

#include "core/analysis/flow.h"
#include "core/support/arena.h"
#include "core/support/text.h"
#include "fuzz/edit/draft.h"
#include "fuzz/interrupt.h"
#include "oracles/gap/optimum.h"

#include <math.h>
#include <string.h>

enum { SMALL_VARIABLES = 6000, SMALL_NODES = 50 };

enum { FAIR_INSTRUCTIONS = 80, FAIR_FREQUENCY = 128 };

static bool is_fair_function(SwArena *arena, const SwFunction *fn) {
    SwFrequencies counts = sw_estimate_frequencies(arena, fn);
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (counts.blocks[block] > FAIR_FREQUENCY * counts.unit)
            return false;
    return !flow_measure(arena, fn).live_on_entry;
}

bool is_fair_game(SwArena *arena, const SwProgram *program) {
    bool fair = program_instructions(program) <= FAIR_INSTRUCTIONS;
    for (uint32_t i = 0; fair && i < program->symbol_count; i++)
        fair =
            !program->symbols[i].function || is_fair_function(arena, program->symbols[i].function);
    return fair;
}

GapSetup small_setup(const SwAllocator *const *allocators) {
    return (GapSetup){allocators,
                      sw_default_prices,
                      {.seconds = INFINITY,
                       .max_variables = SMALL_VARIABLES,
                       .max_nodes = SMALL_NODES,
                       .in_process = true}};
}

/* Adds the allocator's cost to `loss`. If it kept the order, it may become the `best`. */
static bool add_cost(SwArena *arena, const SwProblem *problem, const SwAllocator *allocator,
                     SwEvaluation *best, Loss *loss, Finding *finding) {
    SwError error = {0};
    finding_blame(finding, allocator->name);
    SwEvaluation result;
    if (!sw_evaluate(arena, allocator, problem, &result, &error))
        return finding_from_stage(finding, result.stage, &error);
    loss->cost += sw_cost_value(problem, result.cost.spill_cost);
    if (!result.allocation->order &&
        (!best->allocated || result.cost.spill_cost < best->cost.spill_cost))
        *best = result;
    return true;
}

static bool add_function(SwArena *arena, const SwFunction *fn, const GapSetup *setup, Loss *losses,
                         Finding *finding) {
    SwProblem problem = sw_problem(arena, fn, fn->program->regs);
    sw_set_prices(arena, &problem, setup->weights);
    SwBoundSettings solver = setup->solver;
    if (caught_interrupt())
        solver.seconds = 0;
    SwEvaluation known = {0};
    for (size_t i = 0; setup->allocators[i]; i++)
        if (!add_cost(arena, &problem, setup->allocators[i], &known, &losses[i], finding))
            return false;
    finding_blame(finding, "");
    SwOptimum optimum;
    SwError error = {0};
    if (!sw_find_optimum(arena, &problem, solver, known.allocated ? &known : NULL, &optimum,
                         &error))
        return finding_from_error(finding, "bound", &error);
    /* A heuristic that fails only shows nothing. */
    for (size_t i = 0; !optimum.interval.optimal && sw_allocators[i]; i++)
        add_cost(arena, &problem, sw_allocators[i], &optimum.best, &(Loss){0}, &(Finding){0});
    uint64_t best = optimum.best.allocated ? optimum.best.cost.spill_cost : UINT64_MAX;
    for (size_t i = 0; setup->allocators[i]; i++) {
        losses[i].lower += optimum.interval.lower;
        losses[i].best += sw_cost_value(&problem, best);
    }
    return true;
}

Loss *measure_losses(SwArena *arena, const SwProgram *program, const GapSetup *setup,
                     Finding *finding) {
    size_t count = 0;
    while (setup->allocators[count])
        count++;
    Loss *losses = SW_NEW(arena, Loss, count);
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const SwFunction *fn = program->symbols[i].function;
        if (fn && !add_function(arena, fn, setup, losses, finding))
            return NULL;
    }
    return losses;
}

double loss_gap(Loss loss) {
    if (loss.best > 0)
        return loss.cost / loss.best - 1;
    return loss.cost > 0 ? INFINITY : 0;
}

const char *loss_text(SwArena *arena, const char *allocator, Loss loss) {
    bool optimal = loss.lower == loss.best;
    const char *gap = loss.best > 0 ? sw_format(arena, ": a gap of %s%.1f%%",
                                                optimal ? "" : "at least ", 100 * loss_gap(loss))
                                    : "";
    return sw_format(arena, "%s spills for %.10g where %.10g is %s%s", allocator, loss.cost,
                     loss.best, optimal ? "optimal" : "possible", gap);
}

typedef struct {
    GapSetup setup;
    LeastLoss least;
    Loss last; /* of the last program that was interesting */
} Shrink;

static bool loses_in(Shrink *search, SwArena *arena, const SwProgram *program,
                     const GapSetup *setup) {
    const Loss *loss = measure_losses(arena, program, setup, &(Finding){0});
    if (!loss || loss_gap(*loss) <= 0 || loss_gap(*loss) < search->least.gap ||
        loss_ratio(*loss) < search->least.ratio)
        return false;
    search->last = *loss;
    return true;
}

/* A better heuristic shows a gap much sooner than the solver does. */
static bool still_loses(void *context, SwArena *arena, const SwProgram *program) {
    Shrink *search = context;
    GapSetup unsolved = {.allocators = search->setup.allocators, .weights = search->setup.weights};
    return loses_in(search, arena, program, &unsolved) ||
           loses_in(search, arena, program, &search->setup);
}

Defeat reduce_defeat(SwArena *arena, Defeat defeat, GapSetup setup, LeastLoss least,
                     double seconds) {
    setup.allocators = (const SwAllocator *[]){defeat.allocator, NULL};
    Shrink search = {setup, least, defeat.loss};
    const SwProgram *given = defeat.program;
    defeat.program =
        reduce_program(arena, given, &(Interest){still_loses, &search, seconds, false});
    if (defeat.program != given && !caught_interrupt() && search.last.lower < search.last.best)
        loses_in(&search, arena, defeat.program, &setup);
    defeat.loss = search.last;
    return defeat;
}

/* Only the bound can show that there is none. */
static const char *why_no_gap(SwArena *arena, const Defeat *worst, double least_gap) {
    const char *name = worst->allocator->name;
    double most = loss_gap((Loss){worst->loss.cost, .best = worst->loss.lower});
    if (most <= 0 || most < least_gap)
        return sw_format(arena, "there is no such gap to keep: %s",
                         loss_text(arena, name, worst->loss));
    return sw_format(arena,
                     "it is not known whether there is a gap to keep: %s spills for %.10g, and the "
                     "optimum lies between %.10g and %.10g; a longer --timeout may settle it",
                     name, worst->loss.cost, worst->loss.lower, worst->loss.best);
}

bool find_worst_defeat(SwArena *arena, const GapSetup *setup, double least_gap, Defeat *worst,
                       SwError *error) {
    Finding finding = {0};
    const Loss *losses = measure_losses(arena, worst->program, setup, &finding);
    if (!losses) {
        sw_refuse(error, 0, "%s%s%s", finding.allocator, finding.allocator[0] ? ": " : "",
                  finding.message);
        error->status = strcmp(finding.kind, KIND_REFUSED) ? SW_FINDING : SW_BAD_INPUT;
        return false;
    }
    for (size_t i = 0; setup->allocators[i]; i++)
        if (!i || losses[i].cost > worst->loss.cost)
            *worst = (Defeat){worst->program, setup->allocators[i], losses[i]};
    return (loss_gap(worst->loss) > 0 && loss_gap(worst->loss) >= least_gap) ||
           sw_refuse(error, 0, "%s", why_no_gap(arena, worst, least_gap));
}
