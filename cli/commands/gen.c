/* spillway gen: a random program, or a census of the shapes in many. */
#include "cli/options.h"
#include "cli/report/census.h"
#include "core/plugin/plugin.h"
#include "core/target/target.h"
#include "fuzz/gen/swarm.h"
#include "fuzz/gen/vectors.h"
#include "fuzz/gen/wide.h"
#include "oracles/driver/allocators.h"

#include <string.h>

enum {
    KEY_SEED = FIRST_OWN_KEY,
    KEY_INSTRUCTIONS,
    KEY_PRESSURE,
    KEY_AVOID,
    KEY_ALLOCATOR,
    KEY_STATS,
    KEY_NEST,
    KEY_WIDE,
    KEY_VECTORS,
    KEY_SWARM,
    KEY_COUNT
};
enum { DEFAULT_INSTRUCTIONS = 50 };

typedef struct {
    GenOptions gen;
    uint64_t seed, count;
    bool stats, nest, wide, swarm;
    const char *output, *allocators;
} GenArgs;

static ShapeSet parse_shapes(struct argp_state *state, const char *text) {
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    ShapeSet shapes = 0;
    for (char **name = names; *name; name++) {
        Shape shape = name_place(*name, shape_names, AVOIDABLE_SHAPES);
        if (shape == (Shape)AVOIDABLE_SHAPES)
            argp_error(state,
                       "--avoid takes shapes from '%s' to '%s' in the list of --stats, not '%s'",
                       shape_names[0], shape_names[AVOIDABLE_SHAPES - 1], *name);
        shapes |= shape_bit(shape);
    }
    return shapes;
}

static void finish_options(struct argp_state *state, GenArgs *request) {
    bool is_shaped =
        request->gen.instructions || request->gen.pressure || request->wide || request->nest;
    if (request->count > 1 && !request->stats)
        argp_error(state, "--count goes with --stats");
    if (request->output && request->stats)
        argp_error(state, "--stats prints no program, so it takes no -o");
    if (request->nest && request->stats)
        argp_error(state, "--stats does not go with --nest");
    if (request->swarm && is_shaped)
        argp_error(state, "--swarm takes no --instructions, --pressure, --wide or --nest");
    request->swarm |= request->stats && !is_shaped;
    if (!request->swarm && !request->gen.instructions)
        request->gen.instructions = DEFAULT_INSTRUCTIONS;
}

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    GenArgs *request = state->input;
    GenOptions *gen = &request->gen;
    if (key == KEY_SEED)
        request->seed = option_count(state, "--seed", arg, 0, UINT64_MAX);
    else if (key == KEY_INSTRUCTIONS)
        gen->instructions =
            (uint32_t)option_count(state, "--instructions", arg, 1, GEN_MAX_INSTRUCTIONS);
    else if (key == KEY_PRESSURE)
        gen->pressure = (uint32_t)option_count(state, "--pressure", arg, 1, GEN_MAX_PRESSURE);
    else if (key == KEY_AVOID)
        gen->avoid |= parse_shapes(state, arg);
    else if (key == KEY_ALLOCATOR)
        request->allocators = arg;
    else if (key == KEY_COUNT)
        request->count = option_count(state, "--count", arg, 1, UINT32_MAX);
    else if (key == KEY_STATS)
        request->stats = true;
    else if (key == KEY_NEST)
        request->nest = true;
    else if (key == KEY_WIDE)
        request->wide = true;
    else if (key == KEY_VECTORS)
        gen->vectors = true;
    else if (key == 'o')
        request->output = arg;
    else if (key == KEY_SWARM)
        request->swarm = true;
    else if (key == ARGP_KEY_END)
        finish_options(state, request);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_option own_options[] = {
    {"seed", KEY_SEED, "N", 0, "The same seed gives the same program (default 1)", 0},
    {"instructions", KEY_INSTRUCTIONS, "N", 0, "About how long main is (default 50)", 0},
    {"pressure", KEY_PRESSURE, "N", 0, "Keep N values of each class live (default: by seed)", 0},
    {"avoid", KEY_AVOID, "SHAPE[,SHAPE]", 0, "Leave these shapes out", 0},
    {"allocator", KEY_ALLOCATOR, "NAME[,NAME]", 0, "Leave out what these declare unsupported", 0},
    {"nest", KEY_NEST, NULL, 0, "Write a nest of loops for --interchange, from the seed alone", 0},
    {"wide", KEY_WIDE, NULL, 0,
     "Write a function with the wide shapes: sub-registers, slot operands and so on", 0},
    {"vectors", KEY_VECTORS, NULL, 0, "Make most floating-point values vectors", 0},
    {"swarm", KEY_SWARM, NULL, 0, "Draw the size and features as a campaign does", 0},
    {"stats", KEY_STATS, NULL, 0,
     "Print no program, but its shapes and counts beside those of real functions: the corpus's, or "
     "the FILEs'. Implies --swarm, unless a size or pressure is given",
     0},
    {"count", KEY_COUNT, "N", 0, "With --stats, over N seeds in a row", 0},
    {"output", 'o', "FILE", 0, "Write the program to FILE", 0},
    {0}};

static const Usage usage = {
    .arguments = "[FILE...]",
    .max_files = UINT32_MAX,
    .about =
        "Write a random program that is valid, ends, and prints or returns all that it computes."
        "\vExample: spillway gen --seed 7 --instructions 200 --pressure 40 -o random.sir",
    .groups = WITH_TARGET | WITH_REGS | WITH_JSON,
    .own = &(const struct argp){.options = own_options, .parser = parse_own}};

static SwProgram *program_of(SwArena *arena, const GenArgs *request, uint64_t seed) {
    return request->nest    ? generate_nest_from_seed(arena, seed)
           : request->swarm ? generate_swarm_from_seed(arena, &request->gen, PACE_BUILT_IN, seed)
                            : generate_from_seed(arena, &request->gen, seed);
}

/* NULL after an error, which it reports. */
static json_t *real_census(const Options *options) {
    Census census = {0};
    for (uint32_t i = 0; i < options->files.count; i++) {
        SW_SCRATCH(scratch, options->arena);
        SwInput input;
        SwError error = {0};
        if (!sw_load_source(scratch, options->files.at[i], &options->settings, &input, &error)) {
            cli_report(options->files.at[i], &error);
            return NULL;
        }
        census_add_functions(options->arena, &census, input.program);
    }
    return options->files.count ? census_json(&census) : recorded_census();
}

static int write_stats(const Options *options, const GenArgs *request) {
    json_auto_t *real = real_census(options);
    if (!real)
        return EXIT_REFUSED;
    Census census = {0};
    for (uint64_t i = 0; i < request->count; i++) {
        SW_SCRATCH(scratch, options->arena);
        census_add(options->arena, &census, program_of(scratch, request, request->seed + i));
    }
    json_auto_t *generated = census_json(&census);
    json_object_set(generated, "real", real);
    if (options->json)
        cli_print_json(json_incref(generated));
    else
        print_censuses(options->arena, generated, real);
    return EXIT_WELL;
}

static int write_program(const Options *options, const GenArgs *request) {
    SwArena *arena = options->arena;
    const char *text = sw_print(arena, program_of(arena, request, request->seed));
    bool to_json = options->json && (!request->output || !strcmp(request->output, "-"));
    if (!to_json && cli_write(request->output, text))
        return EXIT_REFUSED;
    if (options->json)
        cli_print_json(json_pack("{so}", to_json ? "sir" : "path",
                                 cli_json_text(to_json ? text : request->output)));
    return EXIT_WELL;
}

int command_gen(int argc, char **argv) {
    GenArgs request = {.seed = 1, .count = 1};
    g_auto(Options) options = parse_options(&usage, argc, argv, &request);
    options.settings.allocators = request.allocators;
    require_output(&options, request.output, ".sir");
    SwError error = {0};
    if (options.files.count && !request.stats) {
        sw_refuse(&error, 0, "a FILE goes with --stats; -o names the file to write");
        return cli_report(NULL, &error);
    }
    SwAllocators chosen;
    GenOptions *gen = &request.gen;
    gen->regs = options.settings.regs;
    gen->target = sw_target_load(options.settings.target, &error);
    if (!gen->target || !generator_check_regs(gen->target, &gen->regs, &error) ||
        !sw_choose_allocators(options.arena, &options.settings, &chosen, &error))
        return cli_report(NULL, &error);
    for (uint32_t i = 0; i < chosen.count; i++)
        gen->avoid |= sw_plugin_unsupported(chosen.at[i]);
    gen->needs = sw_plugin_needs(chosen.at, chosen.count);
    if (!request.wide || !request.allocators)
        gen->needs.accept = request.wide ? SW_ALL_WIDE_SHAPES : 0;
    if (request.wide && (request.nest || !allows_wide(gen))) {
        sw_refuse(&error, 0,
                  "--wide needs opaque instructions, allocators that accept some wide shape, and "
                  "no --nest");
        return cli_report(NULL, &error);
    }
    if (gen->vectors && (request.nest || request.wide || !allows_vectors(gen))) {
        sw_refuse(&error, 0,
                  "--vectors needs sw1600, the shapes 'float' and 'early-result', allocators that "
                  "accept vectors, and no --nest or --wide");
        return cli_report(NULL, &error);
    }
    return (request.stats ? write_stats : write_program)(&options, &request);
}
