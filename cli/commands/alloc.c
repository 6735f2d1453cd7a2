/* spillway alloc: writes the allocated program. */
#include "cli/options.h"
#include "cli/report/graphs.h"
#include "core/emit/emit.h"
#include "oracles/driver/allocate.h"
#include "oracles/driver/allocators.h"

typedef enum { EMIT_SIR, EMIT_SW64, EMIT_ALPHA, EMIT_SOURCE, EMIT_GRAPH } Emit;

typedef struct {
    Emit emit;
    const GraphFormat *graph; /* for EMIT_GRAPH */
    const char *output;
    bool for_llvm;
} AllocArgs;

enum { KEY_EMIT = FIRST_OWN_KEY, KEY_ASSEMBLER };

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    static const char *const names[EMIT_GRAPH] = {"sir", "sw64", "alpha", "source"};
    AllocArgs *request = state->input;
    if (key == 'o') {
        request->output = arg;
        return 0;
    }
    if (key == KEY_ASSEMBLER) {
        request->for_llvm = !g_ascii_strcasecmp(arg, "llvm");
        if (!request->for_llvm && g_ascii_strcasecmp(arg, "gnu"))
            argp_error(state, "--assembler takes gnu or llvm, not '%s'", arg);
        return 0;
    }
    if (key != KEY_EMIT)
        return ARGP_ERR_UNKNOWN;
    request->emit = name_place(arg, names, EMIT_GRAPH);
    request->graph = find_graph_format(arg);
    if (request->emit == EMIT_GRAPH && !request->graph)
        argp_error(state, "--emit knows no format '%s'", arg);
    return 0;
}

static const struct argp_option own_options[] = {
    {"emit", KEY_EMIT, "FORMAT", 0,
     "sir (default); sw64 or alpha: a file for the assembler; "
     "source: the .sir text before allocation; "
     "dot, dimacs or cfg: a graph, as in explain",
     0},
    {"assembler", KEY_ASSEMBLER, "NAME", 0, "Write assembly for gnu (default) or llvm", 0},
    {"output", 'o', "FILE", 0, "Write to FILE, not to standard output", 0},
    {0}};

static const Usage usage = {
    .arguments = "FILE",
    .about = "Allocates a program, checks the result and writes it.\v"
             "Example: spillway alloc --regs 8 program.c -o after.sir",
    .groups = WITH_INPUT | WITH_INTERCHANGE | WITH_PROFILE | WITH_ALLOCATORS | WITH_FUNCTION |
              WITH_TIMEOUT | WITH_SOLVER | WITH_OBJECTIVE,
    .min_files = 1,
    .max_files = 1,
    .own = &(const struct argp){.options = own_options, .parser = parse_own}};

/* NULL on failure. */
static const char *emit(const Options *options, const AllocArgs *request, const SwInput *input,
                        const SwAllocator *allocator, SwError *error) {
    SwArena *arena = options->arena;
    if (request->graph)
        return request->graph->write(arena, input, error);
    if (request->emit == EMIT_SOURCE)
        return sw_print(arena, input->program);
    SwTotals totals;
    const SwProgram *allocated =
        sw_allocate_program(arena, input, allocator, &options->settings, &totals, error);
    if (!allocated)
        return NULL;
    SwAsmStyle style = {.dialect = request->emit == EMIT_SW64 ? SW_DIALECT_SW64 : SW_DIALECT_ALPHA,
                        .for_llvm = request->for_llvm};
    return request->emit == EMIT_SIR ? sw_print(arena, allocated)
                                     : sw_emit_styled(arena, allocated, style, error);
}

int command_alloc(int argc, char **argv) {
    AllocArgs request = {0};
    g_auto(Options) options = parse_options(&usage, argc, argv, &request);
    bool is_assembly = request.emit == EMIT_SW64 || request.emit == EMIT_ALPHA;
    const char *extension = is_assembly ? ".s" : ".sir";
    require_output(&options, request.output, request.graph ? request.graph->extension : extension);
    const char *path = options.files.at[0];
    SwError error;
    const SwAllocator *allocator = sw_choose_allocator(options.arena, &options.settings, &error);
    if (!allocator)
        return cli_report(NULL, &error);
    SwInput input;
    if (!sw_load_source(options.arena, path, &options.settings, &input, &error))
        return cli_report(path, &error);
    /* A file of data alone still has to be assembled with the rest of its program. */
    if ((!is_assembly || options.settings.function) &&
        require_function(&options, input.functions.count))
        return EXIT_REFUSED;
    sw_keep_only_chosen(&input, &options.settings);
    const char *text = emit(&options, &request, &input, allocator, &error);
    return text ? cli_write(request.output, text) : cli_report(path, &error);
}
