/* spillway reduce: a smaller program on which an allocator fails in the same way. */
#include "cli/allocators.h"
#include "cli/fuzz_report.h"
#include "cli/input.h"
#include "fuzz/edit/draft.h"
#include "fuzz/harness/triage.h"

#include <string.h>

enum { KEY_TIME = FIRST_OWN_KEY };
enum { DEFAULT_SECONDS = 300 };

typedef struct {
    double seconds;
    const char *output;
} Request;

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    Request *request = state->input;
    if (key == KEY_TIME)
        request->seconds = option_seconds(state, "--time", arg);
    else if (key == 'o')
        request->output = strcmp(arg, "-") ? arg : NULL;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_option own_options[] = {
    {"time", KEY_TIME, "SECONDS", 0, "Stop at the best so far after this long (default 300)", 0},
    {"output", 'o', "FILE", 0, "Write the reduced program to FILE", 0},
    {0}};

static const Usage usage = {
    .arguments = "FILE",
    .about = "Shrink a program for as long as an allocator fails on it in the same way."
             "\vExample: spillway reduce crash.c --allocator briggs --regs 6 -o small.sir",
    .groups = WITH_INPUT | WITH_ALLOCATORS | WITH_FUNCTION | WITH_RUN | WITH_JSON,
    .min_files = 1,
    .max_files = 1,
    .own = &(const struct argp){.options = own_options, .parser = parse_own}};

static int report(const Options *options, const Request *request, const Case *reduced,
                  const Finding *finding, uint32_t before) {
    const char *text = sw_print(options->arena, reduced->program);
    uint32_t after = program_instructions(reduced->program);
    SwError error = {0};
    if ((request->output || !options->json) &&
        !cli_write(request->output, text, strlen(text), &error))
        return cli_report(request->output, &error);
    fprintf(stderr, "%u instructions reduced to %u; %s: %s: %s\n", before, after,
            finding->allocator, finding->kind, finding->message);
    if (options->json)
        cli_print_json(json_pack("{si si so so}", "before", before, "after", after, "finding",
                                 finding_json(finding), "sir", cli_json_text(text)));
    return EXIT_WELL;
}

static int reduce_input(const Options *options, const Request *request, const Input *input,
                        Allocators allocators) {
    SW_PUSH(options->arena, allocators, NULL);
    Case failing = {.program = input->program,
                    .trial = {.allocators = allocators.at,
                              .max_steps = options->max_steps ? options->max_steps : THOROUGH_STEPS,
                              .max_memory = options->max_memory,
                              .weights = &options->weights},
                    .thorough = true};
    Finding finding = {0};
    SwError error = {0};
    if (judge_isolated(options->arena, harnesses, &failing, options->hang_seconds, &finding))
        sw_refuse(&error, 0, "no allocator fails on this program, so there is nothing to reduce");
    else if (!strcmp(finding.kind, KIND_NOT_STARTED))
        sw_refuse(&error, 0, "%s", finding.message);
    if (error.status)
        return cli_report(input->path, &error);
    reduce_failure(options->arena, harnesses, &failing, &finding, options->hang_seconds,
                   request->seconds);
    return report(options, request, &failing, &finding, program_instructions(input->program));
}

static int reduce_file(const Options *options, const Request *request) {
    const char *path = options->files.at[0];
    SwError error = {0};
    Allocators allocators;
    Input input;
    if (!choose_allocators(options, &allocators, &error))
        return cli_report(NULL, &error);
    if (!load_source(options->arena, path, options, &input, &error))
        return cli_report(path, &error);
    keep_only_chosen(&input, options);
    int status = require_function(options, input.functions.count);
    return status != EXIT_WELL ? status : reduce_input(options, request, &input, allocators);
}

int command_reduce(int argc, char **argv) {
    Request request = {.seconds = DEFAULT_SECONDS};
    Options options = parse_options(&usage, argc, argv, &request);
    int status = reduce_file(&options, &request);
    sw_arena_free(options.arena);
    return status;
}
