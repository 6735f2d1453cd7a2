/* spillway run: interprets a program. */
#include "oracles/interp/run.h"

#include "cli/report/table.h"
#include "oracles/driver/allocate.h"
#include "oracles/driver/allocators.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    bool stats, cache;
    SwCacheShape caches[SW_CACHE_LEVELS];
} RunArgs;

enum { KEY_STATS = FIRST_OWN_KEY, KEY_CACHE, KEY_L1, KEY_L2 };

enum { LISTED_FUNCTIONS = 10, MAX_CACHE_BYTES = 1 << 30 };

static uint32_t parse_size(struct argp_state *state, const char *name, const char *text) {
    static const struct {
        const char *suffix;
        int bits;
    } units[] = {{"", 0}, {"k", 10}, {"kb", 10}, {"kib", 10}, {"m", 20}, {"mb", 20}, {"mib", 20}};
    char *end = NULL;
    uint64_t count = g_ascii_strtoull(text, &end, 10);
    for (size_t i = 0; g_ascii_isdigit(text[0]) && i < SW_COUNT(units); i++)
        if (!g_ascii_strcasecmp(end, units[i].suffix) && count <= MAX_CACHE_BYTES >> units[i].bits)
            return (uint32_t)(count << units[i].bits);
    argp_error(state, "%s takes a size such as 4096, 32K or 1M, up to 1024M, not '%s'", name, text);
    return 0;
}

/* Reads SIZE[,LINE[,WAYS]] over what `shape` holds. */
static void parse_shape(struct argp_state *state, const char *name, const char *text,
                        SwCacheShape *shape) {
    g_auto(GStrv) parts = g_strsplit(text, ",", 3);
    guint count = g_strv_length(parts);
    shape->bytes = parse_size(state, name, count ? g_strstrip(parts[0]) : "");
    if (count > 1)
        shape->line = parse_size(state, name, g_strstrip(parts[1]));
    if (count > 2)
        shape->ways =
            (uint32_t)option_count(state, name, g_strstrip(parts[2]), 1, SW_CACHE_MAX_WAYS);
    SwError error;
    if (!sw_cache_check_shape(*shape, &error))
        argp_error(state, "%s: %s", name, error.message);
}

static error_t parse_own(int key, char *arg, struct argp_state *state) {
    RunArgs *request = state->input;
    if (key < KEY_STATS || key > KEY_L2)
        return ARGP_ERR_UNKNOWN;
    if (key == KEY_L1 || key == KEY_L2)
        parse_shape(state, key == KEY_L1 ? "--l1" : "--l2", arg, &request->caches[key - KEY_L1]);
    *(key == KEY_STATS ? &request->stats : &request->cache) = true;
    return 0;
}

static void write_through(void *context, int stream, const char *bytes, size_t length) {
    (void)context;
    fwrite(bytes, 1, length, stream == 1 ? stdout : stderr);
}

static size_t read_through(void *context, char *buffer, size_t capacity) {
    (void)context;
    fflush(stdout);
    ssize_t got = read(STDIN_FILENO, buffer, capacity);
    return got > 0 ? (size_t)got : 0;
}

static void print_stats(const SwRun *run) {
    fflush(stdout);
    fprintf(stderr,
            "instructions: %" PRIu64 "\nspill loads: %" PRIu64 "\nspill stores: %" PRIu64
            "\nrematerialisations: %" PRIu64 "\nmoves: %" PRIu64 "\n",
            run->steps, run->traffic.loads, run->traffic.stores, run->traffic.remats,
            run->traffic.moves);
}

static void add_counts(SwCacheCounts *sum, const SwCacheCounts *counts) {
    sum->accesses += counts->accesses;
    for (int i = 0; i < SW_CACHE_LEVELS; i++)
        sum->misses[i] += counts->misses[i];
}

typedef struct {
    const char *name;
    SwCacheCounts counts;
} CacheRow;

static int most_misses_first(const void *left, const void *right) {
    const CacheRow *a = left;
    const CacheRow *b = right;
    if (a->counts.misses[0] != b->counts.misses[0])
        return a->counts.misses[0] < b->counts.misses[0] ? 1 : -1;
    return strcmp(a->name, b->name);
}

static void print_functions(SwArena *arena, CacheRow *rows, uint32_t count) {
    qsort(rows, count, sizeof *rows, most_misses_first);
    for (uint32_t i = 0; i < SW_MIN(count, LISTED_FUNCTIONS) && rows[i].counts.misses[0]; i++)
        fprintf(stderr, "  %s: %" PRIu64 " accesses, %" PRIu64 " miss L1, %" PRIu64 " miss L2\n",
                table_name(arena, rows[i].name), rows[i].counts.accesses, rows[i].counts.misses[0],
                rows[i].counts.misses[1]);
}

/* On standard error: the totals, and the functions that miss most. */
static void print_cache_report(SwArena *arena, const SwProgram *program, const SwRun *run) {
    SwCacheCounts all = {0};
    SwCacheCounts spills = {0};
    CacheRow *rows = SW_NEW(arena, CacheRow, program->symbol_count);
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        rows[i] = (CacheRow){program->symbols[i].name, run->cache_use[i].program};
        add_counts(&rows[i].counts, &run->cache_use[i].spills);
        add_counts(&all, &rows[i].counts);
        add_counts(&spills, &run->cache_use[i].spills);
    }
    fflush(stdout);
    fprintf(stderr, "L1 accesses: %" PRIu64 "\nL1 misses: %" PRIu64 "\nL2 misses: %" PRIu64 "\n",
            all.accesses, all.misses[0], all.misses[1]);
    fprintf(stderr,
            "spill accesses: %" PRIu64 "\nspill misses in L1: %" PRIu64
            "\nspill misses in L2: %" PRIu64 "\n",
            spills.accesses, spills.misses[0], spills.misses[1]);
    print_functions(arena, rows, program->symbol_count);
}

static const SwProgram *prepare(const Options *options, SwError *error) {
    const char *path = options->files.at[0];
    SwInput input;
    if (!options->settings.allocators)
        return sw_load_input(options->arena, path, &options->settings, &input, error)
                   ? input.program
                   : NULL;
    const SwAllocator *allocator = sw_choose_allocator(options->arena, &options->settings, error);
    if (!allocator || !sw_load_source(options->arena, path, &options->settings, &input, error))
        return NULL;
    SwTotals totals;
    return sw_allocate_program(options->arena, &input, allocator, &options->settings, &totals,
                               error);
}

static const struct argp_option own_options[] = {
    {"stats", KEY_STATS, NULL, 0, "Count the instructions and spill code executed", 0},
    {"cache", KEY_CACHE, NULL, 0, "Simulate the data caches, and count their misses", 0},
    {"l1", KEY_L1, "SIZE[,LINE[,WAYS]]", 0, "--cache, with this first level (default 8K,32,4)", 0},
    {"l2", KEY_L2, "SIZE[,LINE[,WAYS]]", 0, "--cache, with this second level (default 96K,64,3)",
     0},
    {0}};

static const Usage usage = {
    .arguments = "FILE [-- ARGUMENT...]\n--link FILE... [-- ARGUMENT...]",
    .about = "Interprets a program, after allocation if --allocator is given. The output and "
             "the exit status are the program's.\v"
             "Example: spillway run --allocator briggs --regs 4 --stats program.c",
    .groups = WITH_INPUT | WITH_INTERCHANGE | WITH_PROFILE | WITH_ALLOCATORS | WITH_RUN |
              WITH_TIMEOUT | WITH_SOLVER | WITH_OBJECTIVE | WITH_ARGUMENTS,
    .min_files = 1,
    .max_files = UINT32_MAX,
    .own = &(const struct argp){.options = own_options, .parser = parse_own}};

int command_run(int argc, char **argv) {
    RunArgs request = {.caches = {sw_sw1600_caches[0], sw_sw1600_caches[1]}};
    g_auto(Options) options = parse_options(&usage, argc, argv, &request);
    options.settings.keep_loops |= request.cache;
    const char *path = options.files.at[0];
    SwError error;
    const SwProgram *program = prepare(&options, &error);
    if (!program)
        return cli_report(path, &error);
    SwRunOptions given = sw_run_options(options.arena, &options.settings, path);
    given.caches = request.cache ? request.caches : NULL;
    given.read = given.input ? NULL : read_through;
    given.write = write_through;
    SwRun run = sw_run(options.arena, program, &given);
    if (request.stats)
        print_stats(&run);
    if (request.cache)
        print_cache_report(options.arena, program, &run);
    if (run.end == SW_RUN_EXITED)
        return (int)(run.result & 0xFF);
    if (run.end == SW_RUN_BROKEN)
        sw_finding(&error, "run", "%s", run.message);
    else
        sw_refuse(&error, 0, "%s", run.message);
    int code = cli_report(path, &error);
    return run.aborted ? 128 + SIGABRT : code;
}
