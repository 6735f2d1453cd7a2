/* What the page has beyond the JSON: listings, and explanations of the worst functions. */
#include "cli/report/gap.h"
#include "cli/report/page.h"
#include "cli/report/table.h"

#include <glib.h>
#include <string.h>

/* The page holds the listings of the worst functions, up to about this size. */
#define MAX_CODE_BYTES (32U << 20)

/* The place in `listings` of the function's listing, which is added if it is new. */
static int listing_number(const SwProblem *problem, json_t *listings, const SwFunction *fn) {
    json_auto_t *listing = listing_json(problem, fn);
    size_t place = 0;
    while (place < json_array_size(listings) &&
           !json_equal(listing, json_array_get(listings, place)))
        place++;
    if (place == json_array_size(listings))
        json_array_append(listings, listing);
    return (int)place;
}

/* Gives each allocator that spills a pair of listings: its own, and the best in its order. */
const char *gap_listings(SwArena *arena, const SwProblem *problem, const SwFunctionGap *gap) {
    if (gap->instructions > SW_MAX_LISTED_INSTS)
        return NULL;
    json_t *listings = json_array();
    json_t *pairs = json_object();
    for (uint32_t i = 0; i < gap->allocators.count; i++) {
        const SwAllocatorGap *result = &gap->allocators.at[i];
        if (result->cost == 0 || !result->allocated)
            continue;
        int own = listing_number(problem, listings, result->allocated);
        json_object_set_new(
            pairs, table_name(arena, result->name),
            json_pack("[ii]", own, listing_number(problem, listings, result->best)));
    }
    json_auto_t *code = json_pack("{so so so}", "source", outline_json(problem), "listings",
                                  listings, "pairs", pairs);
    g_autofree char *text = json_dumps(code, JSON_COMPACT);
    return text ? sw_copy_text(arena, text, strlen(text)) : NULL;
}

typedef struct {
    const SwSurvey *survey;
    SwIds places;         /* among the functions, of those to explain */
    SwAllocators *wanted; /* by function: the allocators that have it among their worst */
} Choice;

static void choose_worst(Choice *choice, const SwAllocator *allocator, uint32_t count) {
    const SwSurvey *survey = choice->survey;
    SwIds order = sw_worst_first(survey->arena, survey->functions, allocator->name);
    for (const uint32_t *place = order.at; count && place < order.at + order.count; place++) {
        const SwFunctionGap *function = &survey->functions.at[*place];
        const SwAllocatorGap *result = sw_gap_of(function, allocator->name);
        if (!function->attachment || !result || result->totals.spill_cost == 0 || result->is_priced)
            continue;
        if (!choice->wanted[*place].count)
            SW_PUSH(survey->arena, choice->places, *place);
        SW_PUSH(survey->arena, choice->wanted[*place], allocator);
        count--;
    }
}

static void explain_task(void *context, uint32_t number, SwChannel *channel) {
    const Choice *choice = context;
    const SwSurvey *survey = choice->survey;
    const SwFunctionGap *function = &survey->functions.at[choice->places.at[number]];
    SwAllocators allocators = choice->wanted[choice->places.at[number]];
    SwProblem problem =
        sw_input_problem(survey->arena, function->input, function->symbol, survey->settings);
    SwExplainer explainer = {survey->arena, &problem, .settings = survey->settings};
    json_auto_t *explanations = json_object();
    for (uint32_t i = 0; i < allocators.count; i++) {
        SwError error;
        json_t *json = explain_json(&explainer, function->input->path, allocators.at[i], &error);
        if (json) {
            json_object_set_new(explanations, table_name(survey->arena, allocators.at[i]->name),
                                json);
        } else {
            sw_error_within(&error, "warning: no explanation");
            cli_report(function->input->path, &error);
        }
    }
    g_autofree char *text = json_dumps(explanations, JSON_COMPACT);
    sw_child_send(channel, (SwMessage){0, text, text ? strlen(text) : 0});
}

void gap_explain_worst(GapReport *report, uint32_t count, uint32_t jobs, const char *page_path) {
    const SwSurvey *survey = &report->survey;
    Choice choice = {survey,
                     .wanted = SW_NEW(survey->arena, SwAllocators, survey->functions.count)};
    for (uint32_t i = 0; i < survey->allocators.count; i++)
        choose_worst(&choice, survey->allocators.at[i], count);
    SwWorkers *pool = sw_workers_new(survey->arena, jobs, cli_progress);
    SwError error;
    if (!sw_workers_run(pool, explain_task, &choice, choice.places.count, "explanations", &error))
        gap_fail(report, page_path, &error);
    const SwWorkerResult *results = sw_workers_finish(pool);
    report->explanations = SW_NEW(survey->arena, SwMessage, survey->functions.count);
    for (uint32_t i = 0; i < choice.places.count; i++)
        report->explanations[choice.places.at[i]] = results[i].message;
}

static void add_explanations(const GapReport *report, json_t *functions) {
    for (uint32_t i = 0; i < report->survey.functions.count; i++) {
        SwMessage text = report->explanations[i];
        if (text.size)
            json_object_set_new(json_array_get(functions, i), "explanations",
                                json_loadb(text.bytes, text.size, 0, NULL));
    }
}

static json_t *wastes_json(const SwSurvey *survey) {
    json_t *wastes = json_object();
    for (uint32_t i = 0; i < survey->allocators.count; i++) {
        const char *name = survey->allocators.at[i]->name;
        json_object_set_new(wastes, table_name(survey->arena, name),
                            waste_json(survey->functions, name));
    }
    return wastes;
}

static json_t *words_json(SwStrings words) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < words.count; i++)
        json_array_append_new(list, cli_json_text(words.at[i]));
    return list;
}

char *gap_page(const GapReport *report) {
    const SwSurvey *survey = &report->survey;
    SwIds places = sw_worst_first(survey->arena, survey->functions, survey->allocators.at[0]->name);
    bool *with_code = SW_NEW(survey->arena, bool, places.count);
    size_t left = MAX_CODE_BYTES;
    for (uint32_t i = 0; i < places.count; i++) {
        const char *code = survey->functions.at[places.at[i]].attachment;
        with_code[places.at[i]] = code && strlen(code) <= left;
        left -= with_code[places.at[i]] ? strlen(code) : 0;
    }
    json_auto_t *data = gap_json(report, with_code);
    add_explanations(report, json_object_get(data, "functions"));
    json_object_set_new(data, "options", words_json(report->options->repeatable));
    json_object_set_new(data, "linked", words_json(survey->settings->linked));
    json_object_set_new(data, "arguments", words_json(survey->settings->workload.arguments));
    json_object_set_new(data, "waste", wastes_json(survey));
    return html_page(survey->arena, PAGE_GAP, data);
}
