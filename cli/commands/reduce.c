/* spillway reduce: a smaller program on which an allocator fails in the same way, or still loses
 * to the optimum. */
#include "cli/fuzz_options.h"
#include "cli/report/fuzz.h"
#include "core/support/text.h"
#include "fuzz/campaign/llvm.h"
#include "fuzz/edit/draft.h"
#include "fuzz/llvm/input.h"
#include "oracles/driver/allocators.h"

#include <string.h>

enum { KEY_OBJECTIVE = FIRST_OTHER_KEY, KEY_MIN_GAP };
enum { DEFAULT_SECONDS = 300 };

typedef struct {
    CampaignOptions campaign; /* for its time and its fault */
    const char *output;
    bool keeps_gap;
    double least_gap;
} Request;

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    Request *request = state->input;
    if (key == KEY_OBJECTIVE)
        request->keeps_gap = parse_objective(state, arg);
    else if (key == KEY_MIN_GAP)
        request->least_gap = (double)option_count(state, "--min-gap", arg, 1, UINT32_MAX) / 100;
    else if (key == ARGP_KEY_END &&
             (request->keeps_gap ? request->campaign.fault != NULL : request->least_gap > 0))
        argp_error(state, "--min-gap goes with --objective gap, and --fault does not");
    else if (key == 'o')
        request->output = strcmp(arg, "-") ? arg : NULL;
    else
        return parse_campaign_option(key, arg, state, &request->campaign);
    return 0;
}

static const struct argp_option own_options[] = {
    {"time", KEY_TIME, "SECONDS", 0, "Stop at the best so far after this long (default 300)", 0},
    {"objective", KEY_OBJECTIVE, "WHAT", 0, "What must remain: the failure (default), or a gap", 0},
    {"min-gap", KEY_MIN_GAP, "PERCENT", 0, "Keep a gap at least this large", 0},
    {"fault", KEY_FAULT, "NAME", 0, "Switch on a seeded fault", 0},
    {"output", 'o', "FILE", 0, "Write the reduced program to FILE", 0},
    {0}};

static const Usage usage = {
    .arguments = "FILE",
    .about = "Shrink a program for as long as an allocator fails on it in the same way, or loses "
             "to the optimum."
             "\vExample: spillway reduce crash.c --allocator briggs --regs 6 -o small.sir",
    .groups = WITH_INPUT | WITH_ALLOCATORS | WITH_FUNCTION | WITH_RUN | WITH_TIMEOUT | WITH_JSON,
    .min_files = 1,
    .max_files = 1,
    .own = &(const struct argp){.options = own_options, .parser = parse_own}};

typedef struct {
    const char *key, *text; /* the key is its name in JSON */
    uint32_t before, after; /* instructions */
} Reduced;

static Reduced reduced_program(SwArena *arena, const SwInput *input, const SwProgram *program) {
    return (Reduced){"sir", sw_print(arena, program), program_instructions(input->program),
                     program_instructions(program)};
}

static const char *finding_text(SwArena *arena, const Finding *finding) {
    return sw_format(arena, "%s: %s: %s", finding->allocator, finding->kind, finding->message);
}

/* `why` says what is left to see in `reduced`, and `details` says it in JSON. */
static int report(const Options *options, const Request *request, Reduced reduced, const char *why,
                  json_t *details) {
    const char *text = reduced.text;
    bool interrupted = caught_interrupt();
    json_auto_t *json = json_pack("{si si so sb}", "before", reduced.before, "after", reduced.after,
                                  reduced.key, cli_json_text(text), "interrupted", interrupted);
    json_object_update_new(json, details);
    SwError error = {0};
    bool written = (options->json && !request->output) ||
                   sw_file_write(request->output, text, strlen(text), &error);
    fprintf(stderr, "%s%u instructions reduced to %u; %s\n",
            interrupted ? "Interrupted, at the best so far: " : "", reduced.before, reduced.after,
            why);
    /* What its file will not take is not thrown away. */
    if (options->json)
        cli_print_json(json_incref(json));
    else if (!written && request->output)
        fputs(text, stdout);
    return written ? EXIT_WELL : cli_report(request->output, &error);
}

static int reduce_failing(const Options *options, const Request *request, const SwInput *input,
                          const SwAllocator *const *allocators) {
    SwArena *arena = options->arena;
    Reduction reduction = {input->program, allocators, request->campaign.fault,
                           .seconds = request->campaign.seconds};
    SwError error = {0};
    if (!reduce_to_failure(arena, &options->settings, &reduction, &error))
        return cli_report(reduction.blames_program ? input->path : NULL, &error);
    const Finding *finding = &reduction.finding;
    return report(options, request, reduced_program(arena, input, reduction.program),
                  finding_text(arena, finding),
                  json_pack("{so}", "finding", finding_json(finding)));
}

static int reduce_losing(const Options *options, const Request *request, const SwInput *input,
                         const SwAllocator *const *allocators) {
    SwArena *arena = options->arena;
    GapSetup setup = {
        allocators, options->settings.weights, {.seconds = options->settings.timeout}};
    Defeat worst = {.program = input->program};
    SwError error;
    if (!find_worst_defeat(arena, &setup, request->least_gap, &worst, &error))
        return cli_report(input->path, &error);
    catch_interrupts();
    fprintf(stderr, "At the start, %s\n", loss_text(arena, worst.allocator->name, worst.loss));
    worst = reduce_defeat(arena, worst, setup, (LeastLoss){.gap = request->least_gap},
                          request->campaign.seconds);
    return report(options, request, reduced_program(arena, input, worst.program),
                  loss_text(arena, worst.allocator->name, worst.loss),
                  json_pack("{so}", "gap", defeat_json(&worst)));
}

static int reduce_for_llvm(const Options *options, const Request *request) {
    SwArena *arena = options->arena;
    const char *path = options->files.at[0];
    ModuleReduction done = {request->campaign.seconds, request->keeps_gap,
                            .least_gap = request->least_gap};
    SwError error = {0};
    if (request->campaign.fault)
        sw_refuse(&error, 0, "LLVM's allocators have no seeded faults");
    if (error.status || !reduce_llvm_file(arena, &options->settings, path, &done, &error))
        return cli_report(done.blames_file ? path : NULL, &error);
    const char *allocator = done.keeps_gap ? done.defeat.allocator->name : done.finding.allocator;
    const char *why = done.keeps_gap ? loss_text(arena, allocator, done.defeat.loss)
                                     : finding_text(arena, &done.finding);
    const char *heading = module_heading(arena, done.driver, allocator,
                                         request->output ? request->output : "reduced.ll");
    Reduced reduced = {"ll",
                       sw_format(arena, "%s; %s\n%s", heading,
                                 g_strdelimit(sw_format(arena, "%s", why), "\r\n", ' '),
                                 done.module),
                       done.instructions, module_instructions(done.module)};
    json_t *details = done.keeps_gap ? defeat_json(&done.defeat) : finding_json(&done.finding);
    if (done.keeps_gap)
        json_object_set_new(details, "instructions", json_integer(reduced.after));
    return report(options, request, reduced, why,
                  json_pack("{so}", done.keeps_gap ? "gap" : "finding", details));
}

static int reduce_file(const Options *options, const Request *request) {
    const char *path = options->files.at[0];
    SwError error = {0};
    SwAllocators allocators;
    SwInput input;
    if (!sw_choose_runnable_allocators(options->arena, &options->settings, &allocators, &error))
        return cli_report(NULL, &error);
    if (!sw_load_source(options->arena, path, &options->settings, &input, &error))
        return cli_report(path, &error);
    sw_keep_only_chosen(&input, &options->settings);
    if (require_function(options, input.functions.count))
        return EXIT_REFUSED;
    SW_PUSH(options->arena, allocators, NULL);
    return (request->keeps_gap ? reduce_losing : reduce_failing)(options, request, &input,
                                                                 allocators.at);
}

static bool suits_output(const char *path, bool is_llvm) {
    if (!path || !g_regex_match_simple(is_llvm ? "\\.(mir|sir|bc|c|h)$" : "\\.(mir|ll|bc|c|h)$",
                                       path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return true;
    SwError error;
    sw_refuse(&error, 0, "the reduced program is %s text, so it cannot be called '%s'",
              is_llvm ? ".ll" : ".sir", path);
    cli_report(NULL, &error);
    return false;
}

int command_reduce(int argc, char **argv) {
    Request request = {.campaign.seconds = DEFAULT_SECONDS};
    Options options = parse_options(&usage, argc, argv, &request);
    bool is_llvm = is_for_llvm(options.arena, &options.settings);
    int status = EXIT_REFUSED;
    if (suits_output(request.output, is_llvm)) {
        require_output(&options, request.output, is_llvm ? ".ll" : ".sir");
        status = (is_llvm ? reduce_for_llvm : reduce_file)(&options, &request);
    }
    sw_arena_free(options.arena);
    yield_to_interrupt();
    return status;
}
