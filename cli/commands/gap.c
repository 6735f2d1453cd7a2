/* spillway gap: how much of each allocator's spill code was avoidable? */
#include "cli/report/gap.h"

#include "cli/report/verdicts.h"
#include "oracles/explain/causes.h"

#include <glib.h>
#include <string.h>

enum { DEFAULT_TOP = 30, DEFAULT_EXPLAIN = 3, MAX_JOBS = 256 };
#define DEFAULT_SWEEP "8,12,16,all"

enum {
    KEY_HTML = FIRST_OWN_KEY,
    KEY_BASELINE,
    KEY_JOBS,
    KEY_TOP,
    KEY_SWEEP,
    KEY_EXPLAIN,
    KEY_SARIF
};

typedef struct {
    Options options;
    const char *html, *sarif, *baseline; /* paths; NULL if not given */
    /* A shard's file has lost its name and may hold only data, so the sweep itself compares with
     * the baseline and requires a function. */
    bool is_shard;
    uint32_t jobs, explain;
    uint32_t top; /* the functions to list */
    bool has_sweep;
    bool swept[SW_ALL_REGS + 1]; /* by register count */
} GapRequest;

static void parse_sweep(struct argp_state *state, const char *text, GapRequest *request) {
    request->has_sweep = true;
    if (!g_ascii_strcasecmp(text, "none"))
        return;
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        bool all = !g_ascii_strcasecmp(g_strstrip(*item), "all");
        request->swept[all ? SW_ALL_REGS : option_count(state, "--sweep", *item, 1, 32)] = true;
    }
}

static uint32_t parse_top(struct argp_state *state, const char *text) {
    uint32_t count = (uint32_t)option_count(state, "--top", text, 0, UINT32_MAX);
    return count ? count : UINT32_MAX;
}

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    GapRequest *request = state->input;
    if (key == KEY_HTML)
        request->html = arg;
    else if (key == KEY_SARIF)
        request->sarif = arg;
    else if (key == 'v')
        request->top = request->top ? request->top : DEFAULT_TOP;
    else if (key == KEY_BASELINE)
        request->baseline = request->is_shard ? NULL : arg;
    else if (key == KEY_JOBS)
        request->jobs = (uint32_t)option_count(state, "--jobs", arg, 1, MAX_JOBS);
    else if (key == KEY_TOP)
        request->top = parse_top(state, arg);
    else if (key == KEY_SWEEP)
        parse_sweep(state, arg, request);
    else if (key == KEY_EXPLAIN)
        request->explain = (uint32_t)option_count(state, "--explain", arg, 0, 100);
    else if (key == ARGP_KEY_END && request->html && !request->has_sweep)
        parse_sweep(state, DEFAULT_SWEEP, request);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static void measure_files(const GapRequest *request, GapReport *report) {
    const Options *options = &request->options;
    SwSurvey *survey = &report->survey;
    SwSettings settings = options->settings;
    settings.need = SW_NEED_SOME;
    settings.with_names = true;
    survey->pool = sw_workers_new(survey->arena, request->jobs, cli_progress);
    survey->find_causes = sw_find_causes;
    survey->attach = request->html ? gap_listings : NULL;
    for (uint32_t count = 0; count <= SW_ALL_REGS; count++)
        if (request->swept[count])
            SW_PUSH(survey->arena, survey->sweep, count);
    for (uint32_t i = 0; i < options->files.count; i++) {
        /* Only the page needs a program again after its tasks have begun. */
        SwArena *scratch = cli_arena();
        SwInput input;
        SwError error;
        if (!sw_load_source(request->html ? survey->arena : scratch, options->files.at[i],
                            &settings, &input, &error) ||
            (!note_if_idle(&input, options) && !sw_survey_add(survey, &input, &error)))
            gap_fail(report, options->files.at[i], &error);
        sw_arena_free(scratch);
    }
    sw_survey_finish(survey);
    for (uint32_t i = 0; i < survey->failures.count; i++)
        gap_fail(report, survey->failures.at[i].file, &survey->failures.at[i].error);
    if (request->html)
        gap_explain_worst(report, request->explain, request->jobs, request->html);
}

static int survey_code(const GapRequest *request, const GapReport *report) {
    if (report->failures.count)
        return failures_code(report->failures);
    return request->is_shard ? EXIT_WELL
                             : require_function(&request->options, report->survey.functions.count);
}

static int run_request(const GapRequest *request) {
    const Options *options = &request->options;
    GapReport report = {options, .survey = {options->arena, .settings = &options->settings}};
    GapCosts baseline = {0};
    SwError error;
    if (!sw_choose_allocators(options->arena, &options->settings, &report.survey.allocators,
                              &error))
        return cli_report(NULL, &error);
    if (request->baseline &&
        !gap_read_baseline(options->arena, request->baseline, &baseline, &error))
        return cli_report(request->baseline, &error);
    measure_files(request, &report);
    int code = survey_code(request, &report);
    bool has_results = code == EXIT_WELL || report.survey.functions.count;
    SwComparison comparison;
    if (request->baseline && has_results) {
        GapCosts now = gap_costs(&report.survey);
        code = cli_worse(
            code, gap_compare(options->arena, request->baseline, &baseline, &now, &comparison));
        report.comparison = &comparison;
    }
    if (request->html && has_results)
        code = cli_worse(code, cli_write(request->html, gap_page(&report)));
    if (request->sarif)
        code = cli_worse(code, gap_write_sarif(&report, request->sarif));
    bool is_output_taken = !g_strcmp0(request->html, "-") || !g_strcmp0(request->sarif, "-");
    if (options->json && !is_output_taken)
        cli_print_json(gap_json(&report, NULL));
    else if (has_results && !is_output_taken)
        gap_print(&report, request->top);
    return code;
}

static const struct argp_option own_options[] = {
    {"html", KEY_HTML, "FILE", 0, "Also write the report as one self-contained page", 0},
    {"sarif", KEY_SARIF, "FILE", 0, "Also write the findings and avoidable spills as SARIF", 0},
    {"verbose", 'v', NULL, 0, "Also list the 30 worst functions, with their bounds and colours", 0},
    {"baseline", KEY_BASELINE, "OLD.json", 0, "Exit 1 if a cost has risen since this report", 0},
    {"jobs", KEY_JOBS, "N", 0, "Work on N functions at once (default: one for each core)", 0},
    {"top", KEY_TOP, "N", 0, "--verbose, with N functions; 0 lists all", 0},
    {"sweep", KEY_SWEEP, "N,N,...", 0,
     "Also sum the gaps at these register counts, or none (with --html, " DEFAULT_SWEEP ")", 0},
    {"explain", KEY_EXPLAIN, "N", 0, "Explain the N worst functions in the page (default 3)", 0},
    {0}};

static int run_gap(int argc, char **argv, bool is_shard) {
    static const struct argp own = {.options = own_options, .parser = parse_own};
    static const Usage usage = {
        .arguments = "FILE...",
        .about = "Sets each allocator's spill cost beside the least that is proved possible, and "
                 "gives the causes and source lines of the difference.\v"
                 "Example: spillway gap --regs 8 --html report.html program.c",
        .groups = WITH_INPUT | WITH_INTERCHANGE | WITH_PROFILE | WITH_ALLOCATORS | WITH_FUNCTION |
                  WITH_RUN | WITH_TIMEOUT | WITH_SOLVER | WITH_OBJECTIVE | WITH_NO_REMAT |
                  WITH_JSON,
        .min_files = 1,
        .max_files = UINT32_MAX,
        .own = &own};
    GapRequest request = {.is_shard = is_shard,
                          .jobs = SW_MIN(g_get_num_processors(), MAX_JOBS),
                          .explain = DEFAULT_EXPLAIN};
    request.options = parse_options(&usage, argc, argv, &request);
    SW_PUSH(request.options.arena, request.options.other_inputs, request.baseline);
    require_output(&request.options, request.html, ".html");
    require_output(&request.options, request.sarif, ".sarif");
    int code = run_request(&request);
    sw_arena_free(request.options.arena);
    return code;
}

int command_gap(int argc, char **argv) { return run_gap(argc, argv, false); }

int command_gap_shard(int argc, char **argv) { return run_gap(argc, argv, true); }
