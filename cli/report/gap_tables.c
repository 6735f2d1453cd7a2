#include "cli/report/cost.h"
#include "cli/report/gap.h"
#include "cli/report/table.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

static const char *gap_cell(SwArena *arena, double cost, double lower, double upper,
                            bool reordered) {
    const char *at_most = lower < upper ? "<=" : "";
    const char *mark = reordered ? "*" : "";
    if (lower > 0)
        return sw_format(arena, "%s%.1f%%%s", at_most, 100 * (cost / lower - 1), mark);
    return cost > 0 ? sw_format(arena, "%s+%.1f%s", at_most, cost, mark)
                    : sw_format(arena, "-%s", mark);
}

static const char *summed_gap_cell(SwArena *arena, SwGapSums sums) {
    return gap_cell(arena, sums.bounded.cost, sums.bounded.lower, sums.bounded.upper,
                    sums.reordered);
}

static const char *interval_cell(SwArena *arena, double lower, double upper, int decimals) {
    return lower < upper ? sw_format(arena, "%.*f..%.*f", decimals, lower, decimals, upper)
                         : sw_format(arena, "%.*f", decimals, lower);
}

static const char *bound_heading(const SwSurvey *survey) {
    return survey->settings->no_remat ? "bound, no remat" : "bound";
}

static void add_name(const GapReport *report, Table *table, const SwFunctionGap *function) {
    g_autofree char *file = g_path_get_basename(function->file);
    bool many = report->options->files.count > 1;
    table_add(table, "%s%s%s", many ? table_name(table->arena, file) : "", many ? ":" : "",
              table_name(table->arena, function->name));
}

static void end_heading(Table *table, SwAllocators allocators) {
    for (uint32_t i = 0; i < allocators.count; i++)
        table_add(table, "%s", table_name(table->arena, allocators.at[i]->name));
    table_end_row(table);
}

static void add_bound_row(const GapReport *report, Table *table, const SwFunctionGap *function) {
    SwAllocators allocators = report->survey.allocators;
    const uint32_t *peak = function->colors.pressure.peak;
    const SwAllocatorGap *first = sw_gap_of(function, allocators.at[0]->name);
    const SwInterval *bound = first ? &first->bound : &function->bound;
    add_name(report, table, function);
    table_add(table, "%u\t%u, %u\t%s", function->instructions, peak[SW_INT], peak[SW_FLOAT],
              gap_verdict(function));
    if (first)
        table_add(table, "%" PRIu64 "\t%.1f", first->totals.loads + first->totals.stores,
                  first->cost);
    else
        table_add(table, "-\t-");
    table_add(table, "%s\t%s", interval_cell(table->arena, bound->lower, bound->upper, 1),
              sw_bound_kind_name(bound->kind));
    for (uint32_t i = 0; i < allocators.count; i++) {
        const SwAllocatorGap *each = sw_gap_of(function, allocators.at[i]->name);
        table_add(table, "%s",
                  each ? gap_cell(table->arena, each->cost, each->bound.lower, each->bound.upper,
                                  each->reordered)
                       : "failed");
    }
    table_end_row(table);
}

static void print_bounds(const GapReport *report, SwIds rows) {
    const SwSurvey *survey = &report->survey;
    Table table = {survey->arena, "nrrlrrrlr", {0}};
    putchar('\n');
    print_wrapped("The bound, beside %s's spills and each allocator's gap\n",
                  table_name(survey->arena, survey->allocators.at[0]->name));
    table_add(&table, "function\tinstructions\tpressure\tverdict\tspills\tcost\t%s\tproof",
              bound_heading(survey));
    end_heading(&table, survey->allocators);
    for (uint32_t i = 0; i < rows.count; i++)
        add_bound_row(report, &table, &survey->functions.at[rows.at[i]]);
    table_print_fitted(&table, 1);
    if (rows.count < survey->functions.count)
        printf("... and %u more; --top 0 lists all\n", survey->functions.count - rows.count);
}

static void add_colors_row(const GapReport *report, Table *table, const SwFunctionGap *function) {
    const SwColorAnswers *answers = &function->colors;
    add_name(report, table, function);
    for (int cls = 0; cls < SW_CLASSES; cls++) {
        const SwColoring *colors = &answers->colorings[cls];
        if (answers->has_colorings)
            table_add(table, "%s\t%u", interval_cell(table->arena, colors->lower, colors->upper, 0),
                      colors->simplify);
        else
            table_add(table, "-\t-");
    }
    if (answers->has_spill_sets)
        table_add(table, "%s (%u)\t%.1f (%u)",
                  interval_cell(table->arena, answers->lower, answers->best.cost, 1),
                  answers->best.names.count, answers->briggs.cost, answers->briggs.names.count);
    else
        table_add(table, "-\t-");
    table_end_row(table);
}

static void print_colors(const GapReport *report, SwIds rows) {
    Table table = {report->survey.arena, "nr", {0}};
    puts("\nColours: the fewest, beside what simplify and select needs. Spill sets: cost "
         "(variables)\n");
    table_add(&table, "function\tinteger colours\tsimplify\tfloat colours\tsimplify\t"
                      "best spill set\tbriggs's set");
    table_end_row(&table);
    for (uint32_t i = 0; i < rows.count; i++)
        add_colors_row(report, &table, &report->survey.functions.at[rows.at[i]]);
    table_print_fitted(&table, 1);
}

static void add_averages(Table *table, SwAverages ratios) {
    if (!ratios.count) {
        table_add(table, "-\t-");
        return;
    }
    table_add(table, "%.1f%%\t%.1f%%", 100 * (ratios.median - 1),
              100 * (ratios.geometric_mean - 1));
}

static void print_allocators(const SwSurvey *survey) {
    Table table = {survey->arena, "nr", {0}};
    table_add(&table, "allocator\t%s cost\t%s\tgap\tmedian\tgeomean\tat the bound",
              gap_objective(survey), bound_heading(survey));
    table_end_row(&table);
    for (uint32_t i = 0; i < survey->allocators.count; i++) {
        const char *name = survey->allocators.at[i]->name;
        SwGapSums sums = sw_sum_gaps(survey->functions, name);
        table_add(&table, "%s\t%.1f\t%s\t%s", table_name(table.arena, name), sums.cost,
                  interval_cell(table.arena, sums.lower, sums.upper, 1),
                  summed_gap_cell(table.arena, sums));
        add_averages(&table, sw_average_ratio(table.arena, survey->functions, name));
        table_add(&table, "%u of %u", sums.at_bound, sums.functions);
        table_end_row(&table);
    }
    putchar('\n');
    table_print_fitted(&table, 1);
}

/* LLVM may later move a save off the paths that do not need it. */
static void print_saves(const SwSurvey *survey) {
    Table table = {survey->arena, "nr", {0}};
    table_add(&table, "allocator\tsaves\tthe rest\tbest found: saves\tthe rest");
    table_end_row(&table);
    for (uint32_t i = 0; i < survey->allocators.count; i++) {
        const char *name = survey->allocators.at[i]->name;
        SwGapSums sums = sw_sum_gaps(survey->functions, name);
        table_add(&table, "%s\t%.1f\t%.1f\t%.1f\t%.1f", table_name(table.arena, name),
                  sums.save_cost, sums.cost - sums.save_cost, sums.best_save_cost,
                  sums.upper - sums.best_save_cost);
        table_end_row(&table);
    }
    putchar('\n');
    table_print_fitted(&table, 1);
}

static void print_counts(const SwSurvey *survey) {
    Table table = {survey->arena, "nr", {0}};
    table_add(&table, "allocator\tloads\tstores\tremats\tmoves\tinserted\tframe bytes");
    table_end_row(&table);
    for (uint32_t i = 0; i < survey->allocators.count; i++) {
        const char *name = survey->allocators.at[i]->name;
        SwTotals totals = sw_sum_gaps(survey->functions, name).totals;
        table_add(&table, "%s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%s",
                  table_name(table.arena, name), totals.loads, totals.stores, totals.remats,
                  totals.moves, sw_inserted(&totals),
                  totals.frameless ? "-" : sw_format(table.arena, "%" PRIu64, totals.frame_bytes));
        table_end_row(&table);
    }
    putchar('\n');
    table_print_fitted(&table, 1);
}

static void print_sweep(const SwSurvey *survey) {
    Table table = {survey->arena, "lr", {0}};
    table_add(&table, "registers\t%s", bound_heading(survey));
    end_heading(&table, survey->allocators);
    for (uint32_t point = 0; point < survey->sweep.count; point++) {
        uint32_t regs = survey->sweep.at[point];
        SwBoundSums bounds = sw_sum_bounds(survey->swept[point]);
        table_add(&table, "%s\t%s",
                  regs == SW_ALL_REGS ? "all" : sw_format(table.arena, "%u", regs),
                  interval_cell(table.arena, bounds.lower, bounds.upper, 1));
        for (uint32_t i = 0; i < survey->allocators.count; i++) {
            SwGapSums sums = sw_sum_gaps(survey->swept[point], survey->allocators.at[i]->name);
            table_add(&table, "%s", summed_gap_cell(table.arena, sums));
        }
        table_end_row(&table);
    }
    putchar('\n');
    table_print_fitted(&table, 1);
}

static void print_notes(const SwSurvey *survey) {
    SwBoundSums bounds = sw_sum_bounds(survey->functions);
    putchar('\n');
    print_wrapped("Functions: %u. Optimum certified: %u; on the solver's word: %u; within an "
                  "interval: %u.",
                  survey->functions.count, bounds.kinds[SW_BOUND_CERTIFIED],
                  bounds.kinds[SW_BOUND_SOLVER_OPTIMAL], bounds.kinds[SW_BOUND_INTERVAL]);
    print_wrapped("Weights: %s. Frequencies: %s.",
                  weights_text(survey->arena, survey->settings->weights),
                  survey->settings->profile ? "counted in a run" : "estimated");
    puts("Gap: cost / bound - 1, or +cost where the bound is 0. <= is against the low end of an "
         "interval.");
    uint32_t reordered = 0;
    for (uint32_t i = 0; i < survey->allocators.count; i++)
        reordered += sw_sum_gaps(survey->functions, survey->allocators.at[i]->name).reordered;
    if (reordered)
        puts("* is against the bound for the order of instructions that the allocator chose.");
}

static void print_functions(const GapReport *report, uint32_t top) {
    const SwSurvey *survey = &report->survey;
    SwIds rows = sw_worst_first(survey->arena, survey->functions, survey->allocators.at[0]->name);
    rows.count = SW_MIN(rows.count, top);
    print_counts(survey);
    print_bounds(report, rows);
    print_colors(report, rows);
}

void gap_print(const GapReport *report, uint32_t top) {
    const SwSurvey *survey = &report->survey;
    const SwComparison *changes = report->comparison;
    if (changes)
        printf("Baseline: %u costs compared, of which %u rose and %u fell; %u are new.\n",
               changes->compared, changes->rises.count, changes->fell, changes->unmatched);
    if (report->failures.count)
        printf("Failures: %u, on standard error. What follows leaves them out.\n",
               report->failures.count);
    gap_print_causes(survey);
    print_allocators(survey);
    if (survey->functions.count && survey->functions.at->is_llvms)
        print_saves(survey);
    gap_print_other_causes(survey);
    if (survey->sweep.count)
        print_sweep(survey);
    if (top)
        print_functions(report, top);
    print_notes(survey);
    if (!top)
        puts("--verbose adds each function's bound, colours and best spill set.");
}
