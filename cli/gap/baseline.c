/* Sets a report beside an earlier one, function by function and allocator by allocator. */
#include "cli/gap/gap.h"
#include "cli/table.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

/* Stored costs are rounded to 15 digits. */
#define TOLERANCE 1e-12

static bool check_function(const json_t *function, size_t place, SwError *error) {
    json_t *results = json_object_get(function, "allocators");
    bool well = json_is_string(json_object_get(function, "file")) &&
                json_is_string(json_object_get(function, "name")) && json_is_object(results);
    const char *name = NULL;
    json_t *result = NULL;
    json_object_foreach(results, name, result) {
        well = well && json_is_number(json_object_get(result, "spill_cost")) &&
               json_is_number(json_object_get(result, "total_cost"));
    }
    return well ||
           sw_refuse(error, 0, "function %zu lacks its file, its name or a cost", place + 1);
}

static bool check_report(const json_t *report, SwError *error) {
    const json_t *functions = json_object_get(report, "functions");
    if (!json_is_array(functions) || !json_is_number(json_object_get(report, "version")))
        return sw_refuse(error, 0, "this is not the output of 'spillway gap --json'");
    if (gap_number(report, "version") != GAP_JSON_VERSION)
        return sw_refuse(error, 0, "this report has version %g, and this program reads version %d",
                         gap_number(report, "version"), GAP_JSON_VERSION);
    for (size_t i = 0; i < json_array_size(functions); i++)
        if (!check_function(json_array_get(functions, i), i, error))
            return false;
    return true;
}

static json_t *parse_report(const char *text, size_t length, SwError *error) {
    if (g_str_has_prefix(text, "\xFF\xFE") || g_str_has_prefix(text, "\xFE\xFF")) {
        sw_refuse(error, 0, "the file is in UTF-16; save it as UTF-8");
        return NULL;
    }
    size_t mark = g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    json_error_t failure;
    json_t *report = json_loadb(text + mark, length - mark, 0, &failure);
    if (!report)
        sw_refuse(error, (uint32_t)SW_MAX(failure.line, 0), "this is not JSON: %s", failure.text);
    return report;
}

json_t *gap_read_baseline(const char *path, SwError *error) {
    SwArena *arena = cli_arena();
    size_t length = 0;
    const char *text = cli_read(arena, path, &length, error);
    json_t *report = text ? parse_report(text, length, error) : NULL;
    sw_arena_free(arena);
    if (report && check_report(report, error))
        return report;
    json_decref(report);
    return NULL;
}

typedef struct {
    SwArena *arena;
    json_t *by_name; /* lists of the baseline's functions */
    json_t *rises;
    json_int_t compared, fell, unmatched;
    bool other_registers;
} Comparison;

static json_t *group_by_name(const json_t *functions) {
    json_t *groups = json_object();
    for (size_t i = 0; i < json_array_size(functions); i++) {
        json_t *function = json_array_get(functions, i);
        const char *name = gap_text(function, "name");
        if (!json_object_get(groups, name))
            json_object_set_new(groups, name, json_array());
        json_array_append(json_object_get(groups, name), function);
    }
    return groups;
}

static size_t common_suffix(const char *one, const char *other) {
    size_t a = strlen(one);
    size_t b = strlen(other);
    size_t length = 0;
    while (length < a && length < b && one[a - 1 - length] == other[b - 1 - length])
        length++;
    return length + (length == a && length == b);
}

/* Checkouts move, so among namesakes it takes the one whose path ends most like this one's. */
static const json_t *counterpart(const Comparison *comparison, const json_t *function) {
    const json_t *namesakes = json_object_get(comparison->by_name, gap_text(function, "name"));
    const json_t *best = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < json_array_size(namesakes); i++) {
        const json_t *each = json_array_get(namesakes, i);
        size_t length = 1 + common_suffix(gap_text(each, "file"), gap_text(function, "file"));
        if (length >= longest)
            best = length > longest ? each : NULL;
        longest = SW_MAX(longest, length);
    }
    return best;
}

static void compare_result(Comparison *comparison, const json_t *function, const char *allocator,
                           const json_t *before) {
    static const char *const keys[] = {"spill_cost", "total_cost"};
    const json_t *now = gap_result(function, allocator);
    comparison->compared++;
    for (size_t i = 0; i < SW_COUNT(keys); i++) {
        double old = gap_number(before, keys[i]);
        double new = gap_number(now, keys[i]);
        if (new <= old *(1 + TOLERANCE))
            continue;
        fprintf(stderr, "spillway: %s: function %s: %s: the %s cost rose from %.10g to %.10g\n",
                gap_text(function, "file"),
                table_name(comparison->arena, gap_text(function, "name")), allocator,
                i ? "total" : "spill", old, new);
        json_array_append_new(comparison->rises,
                              json_pack("{ss ss ss ss sf sf}", "file", gap_text(function, "file"),
                                        "name", gap_text(function, "name"), "allocator", allocator,
                                        "cost", keys[i], "before", old, "after", new));
        return;
    }
    comparison->fell +=
        gap_number(now, "total_cost") * (1 + TOLERANCE) < gap_number(before, "total_cost");
}

static bool differ(const json_t *one, const json_t *other, const char *key) {
    return !json_equal(json_object_get(one, key), json_object_get(other, key));
}

static void compare_function(Comparison *comparison, const json_t *function) {
    const json_t *old = counterpart(comparison, function);
    const char *allocator = NULL;
    json_t *result = NULL;
    comparison->other_registers |= old && differ(old, function, "registers");
    json_object_foreach(json_object_get(function, "allocators"), allocator, result) {
        if (gap_result(old, allocator))
            compare_result(comparison, function, allocator, gap_result(old, allocator));
        else
            comparison->unmatched++;
    }
}

static void warn_if(bool differs, const char *path, const char *what) {
    if (differs)
        fprintf(stderr, "spillway: %s: warning: the baseline has other %s\n", path, what);
}

int gap_compare(const char *path, const json_t *baseline, json_t *report) {
    Comparison comparison = {.arena = cli_arena(),
                             .by_name = group_by_name(json_object_get(baseline, "functions")),
                             .rises = json_array()};
    const json_t *functions = json_object_get(report, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++)
        compare_function(&comparison, json_array_get(functions, i));
    json_decref(comparison.by_name);
    sw_arena_free(comparison.arena);
    warn_if(comparison.other_registers, path, "registers");
    warn_if(differ(baseline, report, "weights"), path, "weights");
    warn_if(differ(baseline, report, "frequencies"), path, "frequencies");
    size_t rises = json_array_size(comparison.rises);
    json_object_set_new(report, "baseline",
                        json_pack("{sI sI sI so}", "compared", comparison.compared, "fell",
                                  comparison.fell, "unmatched", comparison.unmatched, "rises",
                                  comparison.rises));
    if (comparison.compared || !comparison.unmatched)
        return rises ? EXIT_FINDING : EXIT_WELL;
    SwError error;
    sw_refuse(&error, 0, "the baseline has none of these functions with these allocators");
    return cli_report(path, &error);
}
