/* Real programs on x86-64, with `split` inside LLVM and with greedy: what runs, how large it is,
 * how long it takes, and what the cost model predicted. See --help. */
#include "core/host/file.h"
#include "core/support/text.h"
#include "oracles/driver/allocators.h"
#include "oracles/driver/llvm_build.h"
#include "oracles/gap/gap.h"
#include "tests/bench/support/programs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FOLDER "build/bench/inside-llvm"
#define OWN "tests/data/llvm/bench/workloads/"
#define CORPUS(name) name, "corpus/programs/" name ".c"

/* `rounds` of its main take about a second; repeat.c says what a negative count means. @ stands for
 * the fetched sources. */
static const struct Program {
    const char *name, *words;
    int rounds;
} PROGRAMS[] = {
    {CORPUS("bytecode"), 1300},
    {CORPUS("enough"), 4000},
    {CORPUS("fft"), 2000},
    {CORPUS("graph_search"), 1400},
    {CORPUS("lattice_boltzmann"), 2500},
    {CORPUS("lu"), -2500},
    {CORPUS("matmul"), -2000},
    {CORPUS("nbody"), -2000},
    {CORPUS("sha2"), 3000},
    {CORPUS("stb_image"), 2500},
    {CORPUS("stb_sprintf"), 2500},
    {CORPUS("stb_truetype"), -1200},
    {CORPUS("stencil"), 6000},
    {CORPUS("xxhash"), 10000},
    {"bzip2",
     OWN "compress.c -DBZIP2 @bzip2/blocksort.c @bzip2/bzlib.c @bzip2/*compress.c "
         "@bzip2/*table.c @bzip2/huffman.c",
     40},
    {"duktape", OWN "script.c /usr/share/duktape/duktape.c", 60},
    {"gsm",
     OWN "speech.c -I@libgsm/inc -DSASR -DNeedFunctionPrototypes @libgsm/src/[aclprs]*.c "
         "@libgsm/src/decode.c @libgsm/src/gsm_[cd]*.c @libgsm/src/gsm_encode.c "
         "@libgsm/src/table.c",
     300},
    {"json", OWN "records.cpp", 300},
    {"lua",
     OWN "script.c -DLUA -Dluai_makeseed(L)=0 -Dl_randomizePivot()=0 @lua5.4/src/l[!u]*.c "
         "@lua5.4/src/lu[nt]*.c",
     300},
    {"lz4", OWN "compress.c @lz4/lib/lz4.c", 1000},
    {"mujs", OWN "script.c -DMUJS @mujs/one.c", 80},
    {"yaml",
     OWN "yaml.c -I@libyaml/include -DYAML_VERSION_STRING=0 -DYAML_VERSION_MAJOR=0 "
         "-DYAML_VERSION_MINOR=0 -DYAML_VERSION_PATCH=0 @libyaml/src/[aprs]*.c",
     300},
    {"zlib", OWN "compress.c -DZLIB @zlib/[acdiz]*.c @zlib/trees.c @zlib/uncompr.c", 100}};

enum { GREEDY, OURS, BUILDS };
enum { INSTRUCTIONS, ACCESSES, TEXT, TIME, MEASURES };

/* Cachegrind is some fifty times slower, and every round does the same work. */
enum { COUNTED_SHARE = 100 };

static int pairs = 9;
static const char *allocator_name = "split";

typedef struct {
    SwArena *arena;
    const struct Program *program;
    SwSettings settings;
    bool is_profiled;
    SwInput input;
    const char *paths[BUILDS];
    double *saved; /* by symbol: the data accesses that the model says a call saves */
} Job;

typedef struct {
    const char *name;
    double ratios[MEASURES], least_time, most_time, seconds;
    double predicted; /* ours over greedy's data accesses */
    uint32_t functions, fallbacks;
} Result;

#define RUN(...) bench_run(job->arena, (const char *const[]){__VA_ARGS__, NULL})

static const char *path_of(const Job *job, const char *ending) {
    return sw_format(job->arena, FOLDER "/%s%s", job->program->name, ending);
}

/* ---- Building ---- */

/* Each file is optimised alone. One module of them all gives each function a name of its own. */
static void make_bitcode(const Job *job, const char *path) {
    SwClang clang = {.triple = "x86_64-linux-gnu", .program = "clang-22"};
    SwStrings files = {0};
    SwStrings link = {0};
    SW_PUSH(job->arena, clang.flags, "-g0");
    bench_add_words(job->arena, job->program->words, &files, &clang.flags);
    SW_PUSH(job->arena, link, "llvm-link-22");
    SW_PUSH(job->arena, link, sw_format(job->arena, "-o=%s", path));
    for (uint32_t i = 0; i < files.count; i++) {
        SwError error;
        SwStream made = sw_compile_c(job->arena, files.at[i], clang, &error);
        SW_PUSH(job->arena, link, path_of(job, sw_format(job->arena, ".%u.bc", i)));
        if (!made.bytes || !sw_file_write(link.at[link.count - 1], made.bytes, made.length, &error))
            bench_fail(files.at[i], &error);
    }
    SW_PUSH(job->arena, link, NULL);
    bench_run(job->arena, link.at);
}

static void link_program(const Job *job, const char *object, const char *path, const char *flag) {
    RUN("clang++-22", object, (FOLDER "/repeat.o"), "-Wl,--wrap=main,--as-needed", "-o", path,
        flag);
}

/* The same code, with its branches' true weights. */
static void add_profile(const Job *job, const char *plain, const char *path) {
    const char *counting = path_of(job, ".counting.bc");
    const char *raw = path_of(job, ".profraw");
    const char *merged = path_of(job, ".profdata");
    RUN("opt-22", "-passes=pgo-instr-gen,instrprof", "-disable-vp", plain, "-o", counting);
    RUN("clang-22", "-c", counting, "-o", path_of(job, ".o"));
    link_program(job, path_of(job, ".o"), path_of(job, ".counting"), "-fprofile-generate");
    RUN("env", sw_format(job->arena, "LLVM_PROFILE_FILE=%s", raw), path_of(job, ".counting"));
    RUN("llvm-profdata-22", "merge", raw, "-o", merged);
    RUN("opt-22", "-passes=pgo-instr-use", "-disable-vp",
        sw_format(job->arena, "-pgo-test-profile-file=%s", merged), plain, "-o", path);
}

/* The bitcode is kept from run to run. */
static void load(Job *job) {
    const char *plain = path_of(job, ".bc");
    const char *path = job->is_profiled ? path_of(job, ".profiled.bc") : plain;
    SwError error;
    if (!g_file_test(plain, G_FILE_TEST_EXISTS))
        make_bitcode(job, plain);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        add_profile(job, plain, path);
    SwInput input;
    if (!sw_load_source(job->arena, path, &job->settings, &input, &error))
        bench_fail(path, &error);
    job->input = input;
}

static double accesses(const SwProblem *problem, const SwCost *cost) {
    return (double)(cost->weighted_loads + cost->weighted_stores) /
           (double)problem->frequencies.unit;
}

static void allocate(Job *job, const SwAllocator *allocator, uint32_t symbol, SwLlvmBuild *build) {
    const SwProgram *program = job->input.program;
    SW_SCRATCH(arena, job->arena);
    if (!program->symbols[symbol].function) {
        sw_llvm_build_leave(build, sw_llvm_refusal(program, symbol));
        return;
    }
    SwProblem problem = sw_input_problem(arena, &job->input, symbol, &job->settings);
    SwEvaluation ours;
    SwLlvmOutcome greedy;
    SwError error;
    if (!sw_allocate_any(arena, allocator, &problem, &job->settings.hooks, &ours, &error) ||
        !sw_judge_llvm_function(arena, &job->input, symbol, sw_llvm_run_of(program, "llvm-greedy"),
                                &job->settings, &greedy, &error))
        bench_fail(job->input.path, &error);
    sw_llvm_build_take(build, symbol, &problem, &ours);
    job->saved[symbol] =
        accesses(&greedy.problem, &greedy.evaluation.cost) - accesses(&problem, &ours.cost);
}

static void build_both(Job *job, Result *result) {
    const SwProgram *program = job->input.program;
    SwSettings own = job->settings;
    SwError error;
    own.allocators = allocator_name;
    const SwAllocator *allocator = sw_choose_allocator(job->arena, &own, &error);
    if (!allocator)
        bench_fail(NULL, &error);
    job->saved = SW_NEW(job->arena, double, program->symbol_count);
    SwLlvmBuild builds[BUILDS] = {[OURS] = sw_llvm_build_for(job->arena, program)};
    builds[GREEDY] =
        sw_llvm_build_by(job->arena, builds[OURS].driver, builds[OURS].module, sw_llvm_allocators);
    for (uint32_t symbol = 0; symbol < program->symbol_count; symbol++)
        allocate(job, allocator, symbol, &builds[OURS]);
    for (int way = 0; way < BUILDS; way++) {
        job->paths[way] = path_of(job, way == OURS ? ".spillw" : ".greedy");
        const char *object = sw_format(job->arena, "%s.o", job->paths[way]);
        if (!sw_llvm_build_write(&builds[way], object, false, &error))
            bench_fail(object, &error);
        link_program(job, object, job->paths[way], NULL);
    }
    for (uint32_t i = 0; i < builds[OURS].fallbacks.count; i++)
        cli_report(job->program->name, &builds[OURS].fallbacks.at[i]);
    result->functions = builds[OURS].functions;
    result->fallbacks = builds[OURS].fallbacks.count;
}

/* ---- Measuring ---- */

/* The text of the tool's file of counts. */
static char *under_valgrind(const Job *job, const char *tool, const char *option, int way) {
    const char *path = sw_format(job->arena, "%s.%s", job->paths[way], tool);
    int rounds = job->program->rounds / COUNTED_SHARE;
    RUN("valgrind", sw_format(job->arena, "--tool=%s", tool), option, "--demangle=no",
        sw_format(job->arena, "--%s-out-file=%s", tool, path), job->paths[way],
        sw_format(job->arena, "%d", rounds ? rounds : 1));
    SwError error;
    char *text = sw_file_read(job->arena, path, &(size_t){0}, &error);
    if (!text)
        bench_fail(path, &error);
    return text;
}

static void count(const Job *job, int way, double *measures) {
    enum { FETCHES = 0, READS = 3, WRITES = 6, EVENTS };
    char *next =
        strchr(strstr(under_valgrind(job, "cachegrind", "--cache-sim=yes", way), "\nsummary"), ' ');
    double events[EVENTS];
    for (int i = 0; i < EVENTS; i++)
        events[i] = strtod(next, &next);
    measures[INSTRUCTIONS] = events[FETCHES];
    measures[ACCESSES] = events[READS] + events[WRITES];
    const char *sizes =
        RUN("size", "-A", sw_format(job->arena, "%s.o", job->paths[way])).output.bytes;
    while ((sizes = strstr(sizes + 1, "\n.text")))
        measures[TEXT] += strtod(strchr(sizes, ' '), NULL);
}

/* Each function's saving for one call, times the calls that Callgrind counts in greedy's build. */
static double predicted_saving(const Job *job) {
    const SwProgram *program = job->input.program;
    const SwLlvmDump *dump = sw_llvm_run_of(program, "llvm-greedy")->dump;
    const char *text = under_valgrind(job, "callgrind", "--compress-strings=no", GREEDY);
    double saving = 0;
    while ((text = strstr(text + 1, "\ncfn="))) {
        const char *name = text + strlen("\ncfn=");
        uint32_t symbol = sw_map_get(&dump->function_ids, name, strcspn(name, "'\n"));
        if (symbol < program->symbol_count)
            saving +=
                job->saved[symbol] * strtod(strstr(name, "\ncalls=") + strlen("\ncalls="), NULL);
    }
    return saving;
}

/* In pairs, each in the other order from the last. The builds must print the same. */
static void time_both(const Job *job, Result *result) {
    int timed = job->is_profiled ? 0 : pairs;
    const char *rounds = sw_format(job->arena, "%d", timed ? job->program->rounds : 1);
    SwSamples ratios = {0};
    for (int pair = 0; pair < SW_MAX(timed, 1); pair++) {
        SwProcess runs[BUILDS];
        for (int turn = 0; turn < BUILDS; turn++)
            runs[(turn + pair) % BUILDS] = RUN(job->paths[(turn + pair) % BUILDS], rounds);
        SwError error;
        if (strcmp(runs[OURS].output.bytes, runs[GREEDY].output.bytes) != 0 &&
            !sw_finding(&error, "native-greedy", "the two builds print different things"))
            bench_fail(job->program->name, &error);
        SW_PUSH(job->arena, ratios, timed ? runs[OURS].seconds / runs[GREEDY].seconds : 1);
        result->seconds = runs[GREEDY].seconds;
    }
    result->ratios[TIME] = sw_average(ratios).median;
    result->least_time = ratios.at[ratios.count / 4];
    result->most_time = ratios.at[ratios.count - 1 - ratios.count / 4];
}

static Result measure(const Options *options, const struct Program *program, bool is_profiled) {
    SW_SCRATCH(arena, options->arena);
    Job job = {arena, program, .settings = options->settings, .is_profiled = is_profiled};
    Result result = {.name = program->name};
    double counts[BUILDS][MEASURES] = {0};
    load(&job);
    build_both(&job, &result);
    for (int way = 0; way < BUILDS; way++)
        count(&job, way, counts[way]);
    for (int which = 0; which < TIME; which++)
        result.ratios[which] = counts[OURS][which] / counts[GREEDY][which];
    result.predicted = 1 - predicted_saving(&job) / counts[GREEDY][ACCESSES];
    time_both(&job, &result);
    return result;
}

/* ---- Reporting ---- */

typedef struct {
    Result at[SW_COUNT(PROGRAMS)];
    uint32_t count;
    bool is_profiled;
} Results;

static void add_summary(Table *table, SwSamples *ratios) {
    table_add(table, "geometric mean\t");
    for (int which = 0; which < MEASURES; which++)
        table_add(table, which == TEXT ? "\t%.3f" : "%.3f",
                  sw_average(ratios[which]).geometric_mean);
    table_end_row(table);
    table_add(table, "worst\t");
    for (int which = 0; which < MEASURES; which++)
        table_add(table, which == TEXT ? "\t%.3f" : "%.3f",
                  ratios[which].at[ratios[which].count - 1]);
    table_end_row(table);
}

static void print_results(SwArena *arena, const Results *results) {
    Table table = {arena, "lr", {0}};
    table_add(&table,
              "program\tfell back\tinstructions\taccesses\tpredicted\ttext\ttime\tquartiles\ts");
    table_end_row(&table);
    SwSamples ratios[MEASURES] = {0};
    for (const Result *each = results->at; each < results->at + results->count; each++) {
        table_add(&table, "%s\t%u of %u\t%.3f\t%.3f\t%.3f\t%.3f\t%.3f\t%.3f-%.3f\t%.1f", each->name,
                  each->fallbacks, each->functions, each->ratios[INSTRUCTIONS],
                  each->ratios[ACCESSES], each->predicted, each->ratios[TEXT], each->ratios[TIME],
                  each->least_time, each->most_time, each->seconds);
        table_end_row(&table);
        for (int which = 0; which < MEASURES; which++)
            SW_PUSH(arena, ratios[which], each->ratios[which]);
    }
    if (results->count)
        add_summary(&table, ratios);
    if (results->is_profiled)
        printf("\n%s over greedy, both with a profile. These are not timed.\n", allocator_name);
    else
        printf("%s over greedy, with LLVM's estimated frequencies. Times are the medians of %d "
               "pairs.\n",
               allocator_name, pairs);
    table_print(&table);
    fflush(stdout);
}

/* Savings from -10% to 30% span the plot. One beyond that is drawn at the rim. */
static double place(double ratio) { return 60 + 10 * fmin(fmax(100 * (1 - ratio) + 10, 0), 40); }

static void plot_points(SwText *svg, const Results *results) {
    const char *style = results->is_profiled ? "fill='#26a'" : "fill='none' stroke='#c60'";
    int legend = results->is_profiled ? 56 : 74;
    sw_text_printf(svg, "<circle cx='76' cy='%d' r='4' %s/><text x='86' y='%d'>%s</text>\n", legend,
                   style, legend + 4,
                   results->is_profiled ? "with a profile" : "estimated frequencies");
    for (const Result *each = results->at; each < results->at + results->count; each++)
        sw_text_printf(svg, "<circle cx='%.1f' cy='%.1f' r='4' %s><title>%s</title></circle>\n",
                       place(each->predicted), 500 - place(each->ratios[ACCESSES]), style,
                       each->name);
}

static void write_plot(SwArena *arena, const Results *estimated, const Results *profiled) {
    const char *path = FOLDER "/savings.svg";
    SwText svg = sw_text_new(arena);
    sw_text_put(&svg, "<svg xmlns='http://www.w3.org/2000/svg' width='500' height='500' "
                      "font-family='sans-serif' font-size='11'>\n"
                      "<rect width='500' height='500' fill='white'/>\n"
                      "<path d='M60 440L460 40' stroke='#999' stroke-dasharray='4'/>\n"
                      "<g font-size='13' text-anchor='middle'>\n"
                      "<text x='260' y='22'>Data accesses saved over greedy</text>\n"
                      "<text x='260' y='480'>predicted (beyond 30% is drawn at 30%)</text>\n"
                      "<text transform='translate(18 240) rotate(-90)'>measured</text></g>\n");
    for (int percent = -10, at = 60; percent <= 30; percent += 10, at += 100)
        sw_text_printf(
            &svg,
            "<path d='M%d 40V440M60 %dH460' stroke='#ddd'/><text x='%d' y='458' "
            "text-anchor='middle'>%d%%</text><text x='54' y='%d' text-anchor='end'>%d%%</text>\n",
            at, 500 - at, at, percent, 504 - at, percent);
    plot_points(&svg, estimated);
    plot_points(&svg, profiled);
    sw_text_put(&svg, "</svg>\n");
    SwError error;
    if (!sw_file_write(path, svg.chars, svg.length, &error))
        bench_fail(path, &error);
    printf("The plot is %s.\n", path);
}

/* `names` ends with NULL, and is empty for all. */
static void measure_all(const Options *options, const char *const *names, Results *results) {
    for (const struct Program *each = PROGRAMS; each < PROGRAMS + SW_COUNT(PROGRAMS); each++)
        if (!*names || g_strv_contains(names, each->name))
            results->at[results->count++] = measure(options, each, results->is_profiled);
    print_results(options->arena, results);
}

static Options prepare(void) {
    Options options = bench_options();
    SwSettings *settings = &options.settings;
    const Job *job = &(Job){.arena = options.arena};
    settings->target = "x86_64";
    settings->llvm = "22";
    settings->allocators = "llvm-greedy";
    settings->need = SW_NEED_NONE;
    settings->writes_back = true;
    SW_PUSH(options.arena, settings->llc_flags, "-like-clang");
    bench_fetch_sources(options.arena);
    RUN("mkdir", "-p", FOLDER);
    RUN("clang-22", "-O2", "-c", (OWN "repeat.c"), "-o", (FOLDER "/repeat.o"));
    return options;
}

int main(int argc, char **argv) {
    const GOptionEntry entries[] = {
        {"pairs", 0, 0, G_OPTION_ARG_INT, &pairs, "Time this many pairs of runs (9)", "N"},
        {"allocator", 0, 0, G_OPTION_ARG_STRING, &allocator_name, "In place of split", "NAME"},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("[PROGRAM...]");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, NULL))
        return EXIT_REFUSED;
    const Options options = prepare();
    Results estimated = {0};
    Results profiled = {.is_profiled = true};
    measure_all(&options, (const char *const *)argv + 1, &estimated);
    measure_all(&options, (const char *const *)argv + 1, &profiled);
    write_plot(options.arena, &estimated, &profiled);
    return 0;
}
