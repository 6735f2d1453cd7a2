/* What `spillway gap` prints, and the reader of its JSON, which docs/gap.md describes. */
#ifndef SW_CLI_REPORT_GAP_H
#define SW_CLI_REPORT_GAP_H

#include "cli/options.h"
#include "oracles/gap/baseline.h"
#include "oracles/gap/survey.h"

#define GAP_JSON_VERSION 1

typedef struct {
    const Options *options;
    SwSurvey survey;
    SwFailures failures;            /* with those of the files that could not be measured */
    const SwComparison *comparison; /* NULL without a baseline */
    SwMessage *explanations;        /* by function, for the page: JSON by allocator, or empty */
} GapReport;

/* Prints the error, and keeps it for the report. */
static inline void gap_fail(GapReport *report, const char *file, const SwError *error) {
    SW_PUSH(report->survey.arena, report->failures, (SwFailure){file, .error = *error});
    cli_report(file, error);
}

/* "spill" or "total". */
static inline const char *gap_objective(const SwSurvey *survey) {
    return sw_objective_name(survey->settings->bound.objective);
}

static inline const char *gap_frequencies(const SwSettings *settings) {
    if (settings->profile)
        return "profile";
    return settings->predict ? "predict" : "estimate";
}

static inline const char *gap_verdict(const SwFunctionGap *function) {
    for (uint32_t i = 0; i < function->failures.count; i++)
        if (function->failures.at[i].status == SW_FINDING)
            return "wrong";
    return function->failures.count ? "refused" : "correct";
}

/* The answer, and then tables of the `top` worst functions, unless that is 0. */
void gap_print(const GapReport *report, uint32_t top);

/* The first allocator's causes and worst places; and the largest cause of each other. */
void gap_print_causes(const SwSurvey *survey);
void gap_print_other_causes(const SwSurvey *survey);

/* Returns the exit code, as cli_write does. */
int gap_write_sarif(const GapReport *report, const char *path);

/* `with_code`, by function, tells whose attachment the page shows. It is NULL for --json. */
json_t *gap_json(const GapReport *report, const bool *with_code);
json_t *avoidable_json(SwAvoidables avoidable);
json_t *causes_json(const SwSurvey *survey, const char *allocator);
json_t *averages_json(SwAverages averages, double less);
json_t *comparison_json(const SwComparison *comparison);

/* ---- The page. Its survey has gap_listings as `attach`, and keeps its programs. ---- */

const char *gap_listings(SwArena *arena, const SwProblem *problem, const SwFunctionGap *gap);
void gap_explain_worst(GapReport *report, uint32_t count, uint32_t jobs, const char *page_path);
char *gap_page(const GapReport *report);

/* ---- Reports that were written elsewhere ---- */

typedef struct {
    SwFunctionGaps functions; /* with only what a comparison or a sweep's table needs */
    SwPrices weights;
    bool has_weights, profiled, no_remat;
    SwObjective objective;
    bool predicted;
} GapCosts;

GapCosts gap_costs(const SwSurvey *survey);
GapCosts gap_costs_from_json(SwArena *arena, const json_t *report);
bool gap_read_baseline(SwArena *arena, const char *path, GapCosts *baseline, SwError *error);

/* Prints each rise and each warning, and returns the exit code. */
int gap_compare(SwArena *arena, const char *path, const GapCosts *baseline, const GapCosts *now,
                SwComparison *comparison);

#endif
