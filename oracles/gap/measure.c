#include "core/host/clock.h"
#include "oracles/bound/optimal.h"
#include "oracles/driver/llvm.h"
#include "oracles/gap/gap.h"

#include <string.h>

/* The colouring questions get this much of the time, and the bound gets what they leave. */
#define COLORING_SHARE 0.25

typedef struct {
    const SwAllocator *allocator;
    SwEvaluation judged;   /* with no function if the allocator failed */
    bool is_priced;        /* or if it folds or repeats as LLVM does, and has only a cost */
    const uint32_t *order; /* NULL for the order as written; equal orders are one array */
    const SwOptimum *optimum;
} Entry;

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwHooks *hooks;
    SwBoundSettings settings;
    Entry *entries, *end;
    SwFunctionGap gap;
} Measure;

static bool is_solver(const Entry *entry) {
    return entry->allocator->allocate == sw_optimal.allocate;
}

static void run_allocator(Measure *measure, Entry *entry) {
    const SwFunction *fn = measure->problem->function;
    SwError error;
    if (!sw_allocate_judged(measure->arena, entry->allocator, measure->problem, measure->hooks,
                            &entry->judged, &error)) {
        entry->judged.allocated = NULL;
        entry->is_priced =
            error.status != SW_FINDING && sw_price_llvm_allocator(measure->arena, entry->allocator,
                                                                  measure->problem, &entry->judged);
        if (!entry->is_priced)
            SW_PUSH(measure->arena, measure->gap.failures, error);
        return;
    }
    entry->order = sw_allocated_order(measure->arena, fn, entry->judged.allocated);
    for (const Entry *other = measure->entries; entry->order && other < entry; other++)
        if (other->order && !memcmp(other->order, entry->order, fn->inst_count * sizeof(uint32_t)))
            entry->order = other->order;
}

/* The best allocation for the written order is also that of `optimal`, if it is asked for. */
static const SwOptimum *bound_order(Measure *measure, const uint32_t *order) {
    SwBoundSettings settings = measure->settings;
    SwEvaluation known = {0};
    const SwCost *priced = NULL;
    SwError error;
    settings.order = order;
    for (const Entry *entry = measure->entries; entry < measure->end; entry++) {
        settings.fewest_moves |= is_solver(entry) && !order;
        if (entry->is_priced && !order &&
            (!priced || sw_is_cheaper(settings.objective, &entry->judged.cost, priced)))
            priced = &entry->judged.cost;
        if (entry->order == order)
            sw_keep_cheaper(settings.objective, &known, &entry->judged);
    }
    if (settings.fewest_moves) {
        SwHeuristics best =
            sw_best_heuristics(measure->arena, measure->problem, settings.objective, &error);
        sw_keep_cheaper(settings.objective, &known, &best.as_written);
    }
    SwOptimum *optimum = SW_NEW(measure->arena, SwOptimum, 1);
    if (!sw_find_optimum_beside(measure->arena, measure->problem, settings,
                                known.allocated ? &known : NULL, priced, optimum, &error))
        SW_PUSH(measure->arena, measure->gap.failures, error);
    for (Entry *entry = measure->entries; entry < measure->end; entry++)
        if (entry->order == order)
            entry->optimum = optimum;
    return optimum;
}

/* `optimal` would solve the same model again, so it takes the best allocation known. For the total
 * cost, that may be in another allocator's order. */
static void run_solver(Measure *measure, Entry *entry) {
    SwObjective objective = measure->settings.objective;
    for (const Entry *other = measure->entries; other < measure->end; other++) {
        if (objective == SW_OBJECTIVE_TOTAL && other->optimum->best.allocated &&
            sw_is_cheaper(objective, &other->optimum->best.cost, &entry->optimum->best.cost)) {
            entry->order = other->order;
            entry->optimum = other->optimum;
        }
    }
    entry->is_priced = entry->optimum->takes_liberties;
    entry->judged = entry->is_priced ? (SwEvaluation){.cost = entry->optimum->liberal_cost}
                                     : entry->optimum->best;
    entry->judged.seconds = entry->optimum->interval.seconds;
    if (!entry->judged.allocated && !entry->is_priced)
        run_allocator(measure, entry);
}

static double move_cost(const SwProblem *problem, const SwCost *cost) {
    return sw_cost_value(problem, cost->total_cost - cost->spill_cost);
}

static SwAllocatorGap result_of(const Measure *measure, const Entry *entry) {
    const SwProblem *problem = measure->problem;
    const SwCost *cost = &entry->judged.cost;
    const SwFunction *best = entry->optimum->best.allocated;
    double unit = (double)problem->frequencies.unit;
    SwAllocatorGap result = {
        .name = entry->allocator->name,
        .cost = sw_cost_value(problem, sw_objective_cost(measure->settings.objective, cost)),
        .save_cost = sw_cost_value(problem, cost->save_cost),
        .weighted_loads = (double)cost->weighted_loads / unit,
        .weighted_stores = (double)cost->weighted_stores / unit,
        .bound = entry->optimum->interval,
        .reordered = entry->order != NULL,
        .is_priced = entry->is_priced,
        .allocated = entry->judged.allocated,
        .best = best ? best : entry->judged.allocated};
    if (best)
        result.extra_moves =
            move_cost(problem, cost) - move_cost(problem, &entry->optimum->best.cost);
    sw_add_to_totals(&result.totals, problem, &entry->judged);
    return result;
}

static double processor_time(void) { return sw_cpu_seconds() + sw_children_cpu_seconds(); }

static void add_colors(Measure *measure, SwSettings settings) {
    double seconds = measure->settings.seconds * COLORING_SHARE;
    double start = processor_time();
    SwError error;
    settings.allocators = sw_briggs.name;
    const SwAllocator *briggs = sw_choose_allocator(measure->arena, &settings, &error);
    if (!sw_answer_colors(measure->arena, measure->problem, briggs, seconds, &measure->gap.colors,
                          &error))
        SW_PUSH(measure->arena, measure->gap.failures, error);
    measure->settings.seconds -= SW_MIN(processor_time() - start, seconds);
}

static void add_costs(Measure *measure, SwAllocators allocators) {
    measure->entries = SW_NEW(measure->arena, Entry, allocators.count);
    measure->end = measure->entries + allocators.count;
    for (Entry *entry = measure->entries; entry < measure->end; entry++) {
        entry->allocator = allocators.at[entry - measure->entries];
        if (!is_solver(entry))
            run_allocator(measure, entry);
    }
    measure->gap.bound = bound_order(measure, NULL)->interval;
    for (Entry *entry = measure->entries; entry < measure->end; entry++)
        if (!entry->optimum)
            bound_order(measure, entry->order);
    for (Entry *entry = measure->entries; entry < measure->end; entry++) {
        if (is_solver(entry))
            run_solver(measure, entry);
        if (entry->judged.allocated || entry->is_priced)
            SW_PUSH(measure->arena, measure->gap.allocators, result_of(measure, entry));
    }
}

SwFunctionGap sw_measure_gap(SwArena *arena, const SwProblem *problem, SwAllocators allocators,
                             const SwSettings *settings, bool with_colors) {
    const SwFunction *fn = problem->function;
    Measure measure = {arena, problem, &settings->hooks, sw_bound_settings(settings),
                       .gap = {.name = fn->name,
                               .target = fn->program->target->name,
                               .instructions = fn->inst_count,
                               .is_llvms = fn->program->mir != NULL,
                               .objective = settings->bound.objective}};
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++)
        measure.gap.registers[cls] = sw_reg_count(problem->regs & sw_class_regs(cls));
    if (with_colors)
        add_colors(&measure, *settings);
    add_costs(&measure, allocators);
    return measure.gap;
}
