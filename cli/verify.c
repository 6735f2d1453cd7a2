/* spillway verify: checks an allocation that was made elsewhere. */
#include "cli/judged.h"
#include "cli/table.h"
#include "oracles/checker/program.h"

#include <stdio.h>

typedef struct {
    Options options;
    Input before, after;
    uint32_t *counterparts; /* by symbol of `before` */
    Totals totals;
    json_t *functions, *findings;
    int code;
} Verification;

static void record(Verification *verification, const SwError *error) {
    const char *path = verification->options.files.at[1];
    if (error->status == SW_FINDING)
        json_array_append_new(verification->findings, cli_json_error(path, error));
    verification->code = cli_worse(verification->code, cli_report(path, error));
}

static void verify_function(Verification *verification, uint32_t symbol) {
    SwArena *arena = cli_arena();
    SwProblem problem = input_problem(arena, &verification->before, symbol, &verification->options);
    Judged judged = {
        .allocated =
            verification->after.program->symbols[verification->counterparts[symbol]].function};
    SwError error;
    json_t *json = NULL;
    if (sw_check(arena, problem.function, judged.allocated, problem.regs, &error)) {
        Totals own = {0};
        judged.cost = sw_cost(&problem, judged.allocated);
        add_to_totals(&own, &problem, &judged);
        add_to_totals(&verification->totals, &problem, &judged);
        json = totals_json(&own);
        json_object_del(json, "seconds");
        json_object_set_new(json, "verdict", json_string("correct"));
    } else {
        record(verification, &error);
        json = json_pack("{ss}", "verdict", error.status == SW_FINDING ? "wrong" : "refused");
    }
    json_object_set_new(json, "name", cli_json_text(problem.function->name));
    json_array_append_new(verification->functions, json);
    sw_arena_free(arena);
}

static void verify_program(Verification *verification) {
    const Input *before = &verification->before;
    SwArena *arena = verification->options.arena;
    SwError error;
    /* The allocation answers to the registers that were asked for, or else to those that it claims.
     */
    if (!before->program->regs.count[SW_INT] && !before->program->regs.count[SW_FLOAT])
        before->program->regs = verification->after.program->regs;
    verification->counterparts = SW_NEW(arena, uint32_t, before->program->symbol_count);
    if (!sw_check_symbols(arena, before->program, verification->after.program,
                          verification->counterparts, &error)) {
        record(verification, &error);
        return;
    }
    for (uint32_t i = 0; i < before->functions.count; i++)
        verify_function(verification, before->functions.at[i]);
}

static int report(Verification *verification) {
    const Options *options = &verification->options;
    verification->functions = json_array();
    verification->findings = json_array();
    verify_program(verification);
    json_t *json = json_pack("{sb so so so}", "correct", verification->code == EXIT_WELL, "weights",
                             weights_json(options->weights), "functions", verification->functions,
                             "findings", verification->findings);
    if (options->json) {
        cli_print_json(json);
        return verification->code;
    }
    json_decref(json);
    if (verification->code == EXIT_WELL)
        printf("%s: correct. Functions: %u. Spill cost: %.1f (%s).\n",
               table_name(options->arena, verification->after.path),
               verification->before.functions.count, verification->totals.spill_cost,
               weights_text(options->arena, options->weights));
    return verification->code;
}

static int verify(Verification *verification) {
    const Options *options = &verification->options;
    SwError error;
    if (!load_source(options->arena, options->files.at[0], options, &verification->before, &error))
        return cli_report(options->files.at[0], &error);
    if (!load_input(options->arena, options->files.at[1], options, &verification->after, &error))
        return cli_report(options->files.at[1], &error);
    if (require_function(options, verification->before.functions.count))
        return EXIT_REFUSED;
    keep_only_chosen(&verification->before, options);
    keep_only_chosen(&verification->after, options);
    return report(verification);
}

int command_verify(int argc, char **argv) {
    static const Usage usage = {
        .arguments = "BEFORE AFTER",
        .about = "Proves that AFTER is a correct allocation of BEFORE, or shows what is wrong.\v"
                 "Example: spillway verify program.c after.sir",
        .groups = WITH_INPUT | WITH_REGS | WITH_COST | WITH_FUNCTION | WITH_TIMEOUT | WITH_JSON,
        .min_files = 2,
        .max_files = 2};
    Verification verification = {.options = parse_options(&usage, argc, argv, NULL)};
    int code = verify(&verification);
    sw_arena_free(verification.options.arena);
    return code;
}
