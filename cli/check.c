/* spillway check: is each allocator's result right? */
#include "cli/allocators.h"
#include "cli/judged.h"
#include "cli/table.h"
#include "core/support/text.h"
#include "oracles/interp/run.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    Options options;
    Allocators allocators;
    Table table;
    json_t *files, *findings, *errors;
    size_t functions;
    int code;
} Check;

/* One file, and its run before allocation if it is a whole program. */
typedef struct {
    Input input;
    uint64_t instructions;
    SwRunOptions run_options;
    SwRun before;
    bool runs;
} Subject;

static void record(Check *check, const char *path, const SwError *error) {
    json_array_append_new(error->status == SW_FINDING ? check->findings : check->errors,
                          cli_json_error(path, error));
    check->code = cli_worse(check->code, cli_report(path, error));
}

/* A run that stops early still has its allocations checked, but cannot count as a success. */
static void run_before(Check *check, SwArena *arena, Subject *subject) {
    const Input *input = &subject->input;
    subject->runs = !check->options.function && !input->program->mir &&
                    sw_program_function(input->program, "main");
    if (!subject->runs)
        return;
    subject->run_options = (SwRunOptions){.argc = 1,
                                          .argv = &input->path,
                                          .max_steps = check->options.max_steps,
                                          .max_memory = check->options.max_memory};
    subject->before = sw_run(arena, input->program, &subject->run_options);
    if (subject->before.end == SW_RUN_LIMIT || subject->before.end == SW_RUN_UNSUPPORTED) {
        SwError error;
        sw_refuse(&error, 0, "cannot be run to its end: %s", subject->before.message);
        record(check, input->path, &error);
        subject->runs = false;
    }
}

/* What came of the two runs, in words; NULL on a finding. */
static const char *run_after(SwArena *arena, const Subject *subject, const SwProgram *allocated,
                             json_t *json, SwError *error) {
    if (!subject->runs)
        return "not run";
    SwRun after = sw_run(arena, allocated, &subject->run_options);
    if (!sw_compare_runs(&subject->before, &after, error))
        return NULL;
    json_object_set_new(json, "executed",
                        json_pack("{sI sI sI sI sI}", "instructions", (json_int_t)after.steps,
                                  "loads", (json_int_t)after.traffic.loads, "stores",
                                  (json_int_t)after.traffic.stores, "remats",
                                  (json_int_t)after.traffic.remats, "moves",
                                  (json_int_t)after.traffic.moves));
    const char *doubt = sw_runs_inconclusive(&subject->before, &after);
    if (doubt)
        return sw_format(arena, "inconclusive: %s", doubt);
    if (after.end == SW_RUN_TRAPPED)
        return sw_format(arena, "same trap: %s", after.message);
    return after.result & 0xFF ? sw_format(arena, "same, exit %d", (int)(after.result & 0xFF))
                               : "same";
}

static json_t *check_allocator(Check *check, const Subject *subject, const SwAllocator *allocator) {
    const Input *input = &subject->input;
    Table *table = &check->table;
    SwArena *arena = cli_arena();
    SwError error;
    Totals totals;
    SwProgram *allocated =
        allocate_program(arena, input, allocator, &check->options, &totals, &error);
    json_t *json = allocated ? totals_json(&totals) : json_object();
    const char *run = allocated ? run_after(arena, subject, allocated, json, &error) : NULL;
    const char *verdict = "correct";
    table_add(table, "%s\t%u\t%" PRIu64 "\t%s", table_name(arena, input->path),
              input->functions.count, subject->instructions, table_name(arena, allocator->name));
    if (run) {
        table_add(table, "%" PRIu64 "\t%" PRIu64 "\t%.1f\t%s\t%s", totals.loads, totals.stores,
                  totals.spill_cost, verdict, table_name(arena, run));
        json_object_set_new(json, "run", cli_json_text(run));
    } else {
        if (allocated)
            sw_error_within(&error, "%s", allocator->name);
        verdict = error.status == SW_FINDING ? "wrong" : "refused";
        table_add(table, "-\t-\t-\t%s\t-", verdict);
        record(check, input->path, &error);
    }
    table_end_row(table);
    json_object_set_new(json, "verdict", json_string(verdict));
    sw_arena_free(arena);
    return json;
}

static void check_subject(Check *check, SwArena *arena, Subject *subject) {
    const Input *input = &subject->input;
    for (uint32_t i = 0; i < input->functions.count; i++)
        subject->instructions +=
            input->program->symbols[input->functions.at[i]].function->inst_count;
    check->functions += input->functions.count;
    run_before(check, arena, subject);
    json_t *results = json_object();
    for (uint32_t i = 0; i < check->allocators.count; i++)
        json_object_set_new_nocheck(results, table_name(arena, check->allocators.at[i]->name),
                                    check_allocator(check, subject, check->allocators.at[i]));
    json_array_append_new(check->files,
                          json_pack("{so sI sI so}", "file", cli_json_text(input->path),
                                    "functions", (json_int_t)input->functions.count, "instructions",
                                    (json_int_t)subject->instructions, "allocators", results));
}

static void check_file(Check *check, const char *path) {
    SwArena *arena = cli_arena();
    SwError error;
    Subject subject = {0};
    if (!load_source(arena, path, &check->options, &subject.input, &error))
        record(check, path, &error);
    else if (subject.input.functions.count || !check->options.function)
        check_subject(check, arena, &subject);
    sw_arena_free(arena);
}

static void check_files(Check *check) {
    const Options *options = &check->options;
    check->table = (Table){options->arena, "lrrlrrrl", {0}};
    check->files = json_array();
    check->findings = json_array();
    check->errors = json_array();
    table_add(&check->table,
              "file\tfunctions\tinstructions\tallocator\tloads\tstores\tspill cost\tverdict\trun");
    table_end_row(&check->table);
    for (uint32_t i = 0; i < options->files.count; i++)
        check_file(check, options->files.at[i]);
    if (check->code == EXIT_WELL)
        check->code = require_function(options, check->functions);
    json_t *json = json_pack("{so so so so}", "weights", weights_json(options->weights), "files",
                             check->files, "findings", check->findings, "errors", check->errors);
    if (options->json) {
        cli_print_json(json);
        return;
    }
    if (json_array_size(check->files)) {
        table_print(&check->table);
        printf("Weights: %s.\n", weights_text(options->arena, options->weights));
    }
    json_decref(json);
}

int command_check(int argc, char **argv) {
    static const Usage usage = {
        .arguments = "FILE...",
        .about = "Allocates with every heuristic allocator, checks every function, and runs the "
                 "program before and after if it has a main.\v"
                 "Example: spillway check --regs 8 program.c",
        .groups = WITH_INPUT | WITH_ALLOCATORS | WITH_FUNCTION | WITH_RUN | WITH_TIMEOUT |
                  WITH_SOLVER | WITH_JSON,
        .min_files = 1,
        .max_files = UINT32_MAX};
    Check check = {.options = parse_options(&usage, argc, argv, NULL)};
    SwError error;
    if (choose_allocators(&check.options, &check.allocators, &error))
        check_files(&check);
    else
        check.code = cli_report(NULL, &error);
    sw_arena_free(check.options.arena);
    return check.code;
}
