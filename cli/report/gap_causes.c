/* What was avoidable, why and where: for the terminal, JSON and SARIF. */
#include "cli/report/gap.h"
#include "cli/report/sarif.h"
#include "cli/report/table.h"
#include "oracles/explain/causes.h"
#include "oracles/gap/waste.h"

#include <stdio.h>

enum { WORST_PLACES = 5 };

/* Code review services take only so many results of a run. */
enum { MOST_SARIF_PLACES = 5000 };

/* ---- The terminal ---- */

static const char *place_text(SwArena *arena, const SwWastePlace *place) {
    SwSourceLine line = place->sum.line;
    return line.line ? sw_format(arena, "%s:%u", table_name(arena, line.file), line.line)
                     : table_name(arena, place->function->file);
}

static void print_headline(const SwSurvey *survey, const char *name, const SwWasteSums *waste) {
    SwArena *arena = survey->arena;
    SwGapSums sums = sw_sum_gaps(survey->functions, name);
    const char *best = waste->open > 0 ? "the best allocation found" : "the optimum";
    const char *rule = survey->settings->no_remat ? " without rematerialisation" : "";
    name = table_name(arena, name);
    if (!sums.functions) {
        print_wrapped("%s has no result.", name);
    } else if (!waste->places.count && sums.cost <= sums.upper) {
        print_wrapped("%s's %s cost of %.1f is that of %s%s.", name, gap_objective(survey),
                      sums.cost, best, rule);
    } else {
        print_wrapped("%s's %s cost of %.1f is %.1f above that of %s%s.", name,
                      gap_objective(survey), sums.cost, sums.cost - sums.upper, best, rule);
    }
    const SwWasteSum *largest = &waste->causes[waste->ranks[0]];
    if (waste->places.count)
        print_wrapped("The largest cause is %s (%.0f%%), worst at %s.",
                      sw_waste_text(waste->ranks[0]), 100 * largest->cost / waste->cost,
                      place_text(arena, largest->worst));
    if (waste->open > 0)
        print_wrapped(
            "The optimum may be up to %.1f lower still; a longer --timeout may settle it.",
            waste->open);
    SwBoundSums bounds = sw_sum_bounds(survey->functions);
    if (bounds.unbounded)
        print_wrapped(
            "%.1f%% of the cost, in %u of %u functions, has no useful bound and is in no gap.",
            100 * bounds.unbounded_cost / bounds.upper, bounds.unbounded, survey->functions.count);
}

static void print_cause_table(SwArena *arena, const SwWasteSums *waste) {
    Table table = {arena, "lr", {0}};
    table_add(&table, "cause\tavoidable\tshare\tfunctions\tmedian\tgeomean");
    table_end_row(&table);
    for (int i = 0; i < SW_WASTES && waste->causes[waste->ranks[i]].worst; i++) {
        const SwWasteSum *sum = &waste->causes[waste->ranks[i]];
        table_add(&table, "%s\t%.1f\t%.0f%%\t%u\t%.1f\t%.1f", sw_waste_text(waste->ranks[i]),
                  sum->cost, 100 * sum->cost / waste->cost, sum->by_function.count,
                  sum->by_function.median, sum->by_function.geometric_mean);
        table_end_row(&table);
    }
    if (waste->extra_moves > 0) {
        table_add(&table, "moves, which no gap counts\t%.1f", waste->extra_moves);
        table_end_row(&table);
    }
    putchar('\n');
    table_print_fitted(&table, 1);
}

static void print_places(SwArena *arena, const SwWasteSums *waste) {
    Table table = {arena, "prln", {0}};
    table_add(&table, "worst places\tavoidable\tcause\tvariable\tfunction");
    table_end_row(&table);
    for (uint32_t i = 0; i < waste->places.count && i < WORST_PLACES; i++) {
        const SwWastePlace *place = &waste->places.at[i];
        table_add(&table, "%s\t%.1f\t%s\t%s\t%s", place_text(arena, place), place->sum.cost,
                  sw_waste_name(place->sum.cause),
                  place->sum.variable ? table_name(arena, place->sum.variable) : "-",
                  table_name(arena, place->function->name));
        table_end_row(&table);
    }
    putchar('\n');
    table_print_fitted(&table, 1);
}

void gap_print_causes(const SwSurvey *survey) {
    const char *name = survey->allocators.at[0]->name;
    SwWasteSums waste = sw_sum_waste(survey->arena, survey->functions, name);
    print_headline(survey, name, &waste);
    if (!waste.places.count)
        return;
    print_cause_table(survey->arena, &waste);
    print_places(survey->arena, &waste);
}

void gap_print_other_causes(const SwSurvey *survey) {
    SwArena *arena = survey->arena;
    Table table = {arena, "nlrp", {0}};
    table_add(&table, "allocator\tlargest cause\tshare\tworst at");
    table_end_row(&table);
    uint32_t heading = table.cells.count;
    for (uint32_t i = 1; i < survey->allocators.count; i++) {
        const char *name = survey->allocators.at[i]->name;
        SwWasteSums waste = sw_sum_waste(arena, survey->functions, name);
        const SwWasteSum *largest = &waste.causes[waste.ranks[0]];
        if (!largest->worst)
            continue;
        table_add(&table, "%s\t%s\t%.0f%%\t%s", table_name(arena, name),
                  sw_waste_text(waste.ranks[0]), 100 * largest->cost / waste.cost,
                  place_text(arena, largest->worst));
        table_end_row(&table);
    }
    if (table.cells.count == heading)
        return;
    putchar('\n');
    table_print_fitted(&table, 1);
}

/* ---- JSON ---- */

static json_t *text_or_null(const char *text) { return text ? cli_json_text(text) : json_null(); }

json_t *avoidable_json(SwAvoidables avoidable) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < avoidable.count; i++) {
        const SwAvoidable *each = &avoidable.at[i];
        json_array_append_new(
            list,
            json_pack("{sf ss so so? so sI}", "cost", each->cost, "cause",
                      sw_waste_name(each->cause), "file", text_or_null(each->line.file), "line",
                      each->line.line ? json_integer(each->line.line) : NULL, "variable",
                      text_or_null(each->variable), "instruction", (json_int_t)each->inst));
    }
    return list;
}

json_t *averages_json(SwAverages averages, double less) {
    return json_pack("{si so? so?}", "functions", averages.count, "median",
                     averages.count ? json_real(averages.median - less) : NULL, "geometric_mean",
                     averages.count ? json_real(averages.geometric_mean - less) : NULL);
}

json_t *causes_json(const SwSurvey *survey, const char *allocator) {
    g_autoptr(SwArena) arena = cli_arena();
    SwWasteSums waste = sw_sum_waste(arena, survey->functions, allocator);
    json_t *causes = json_object();
    for (int i = 0; i < SW_WASTES; i++) {
        const SwWasteSum *sum = &waste.causes[waste.ranks[i]];
        json_t *json = averages_json(sum->by_function, 0);
        json_object_set_new(json, "cost", json_real(sum->cost));
        json_object_set_new(causes, sw_waste_name(waste.ranks[i]), json);
    }
    return causes;
}

/* ---- SARIF ---- */

static void add_place(Sarif *sarif, const SwSurvey *survey, const char *allocator,
                      const SwWastePlace *place) {
    const SwAvoidable *sum = &place->sum;
    const char *message =
        sw_format(sarif->arena, "%s loses %.4g in %s to %s%s%s%s.", allocator, sum->cost,
                  place->function->name, sw_waste_text(sum->cause), sum->variable ? ": " : "",
                  sum->variable ? sum->variable : "",
                  survey->settings->no_remat ? ", against a bound without rematerialisation" : "");
    sarif_add(sarif,
              (SarifResult){sw_waste_name(sum->cause), sw_waste_text(sum->cause), "note", message,
                            sum->line.line ? sum->line : (SwSourceLine){place->function->file, 0},
                            place->function->name,
                            json_pack("{so sf so sI}", "allocator", cli_json_text(allocator),
                                      "cost", sum->cost, "variable", text_or_null(sum->variable),
                                      "instructions", (json_int_t)place->instructions)});
}

static void add_rise(Sarif *sarif, const SwRise *rise) {
    const char *message = sw_format(sarif->arena, "%s's %s cost in %s rose from %.10g to %.10g.",
                                    rise->allocator, rise->is_total ? "total" : "spill",
                                    rise->function->name, rise->before, rise->after);
    sarif_add(sarif, (SarifResult){"cost-rose",
                                   "A cost is higher than in the baseline",
                                   "error",
                                   message,
                                   {rise->function->file, 0},
                                   rise->function->name,
                                   NULL});
}

int gap_write_sarif(const GapReport *report, const char *path) {
    const SwSurvey *survey = &report->survey;
    Sarif sarif = sarif_new(survey->arena);
    sarif_add_failures(&sarif, report->failures);
    for (uint32_t i = 0; report->comparison && i < report->comparison->rises.count; i++)
        add_rise(&sarif, &report->comparison->rises.at[i]);
    uint32_t most = MOST_SARIF_PLACES / survey->allocators.count;
    for (uint32_t i = 0; i < survey->allocators.count; i++) {
        const char *name = survey->allocators.at[i]->name;
        SwWasteSums waste = sw_sum_waste(survey->arena, survey->functions, name);
        for (uint32_t k = 0; k < waste.places.count && k < most; k++)
            add_place(&sarif, survey, name, &waste.places.at[k]);
    }
    return sarif_write(&sarif, path);
}
