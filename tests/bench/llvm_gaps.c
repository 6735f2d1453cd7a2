/* Greedy's gap on each of LLVM's machines, with the saves and without; and a search of generated
 * modules for an allocation of LLVM's below the bound, or one of ours that cannot be written back.
 *
 *     llvm_gaps [SECONDS [MODULES [TARGET]]]     for each bound (10), or 0 to skip the real code;
 *                                                for each machine (500); a machine, or `libraries`
 */
#include "core/host/file.h"
#include "core/support/text.h"
#include "fuzz/llvm/input.h"
#include "oracles/driver/llvm_build.h"
#include "oracles/gap/gap.h"
#include "tests/bench/support/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const TARGETS[] = {"x86_64", "aarch64", "riscv64"};

/* The program must outlast the gaps. A finding ends the benchmark. */
static void measure(SwArena *arena, const SwInput *input, const SwSettings *settings,
                    SwFunctionGaps *gaps) {
    SwAllocators allocators;
    SwError error;
    if (!sw_choose_allocators(arena, settings, &allocators, &error))
        bench_fail(NULL, &error);
    for (uint32_t i = 0; i < input->functions.count; i++) {
        SwProblem problem = sw_input_problem(arena, input, input->functions.at[i], settings);
        SwFunctionGap gap = sw_measure_gap(arena, &problem, allocators, settings, false);
        for (uint32_t k = 0; k < gap.failures.count; k++)
            if (!g_strcmp0(gap.failures.at[k].rule, SW_RULE_UNSOUND))
                bench_fail(input->path, &gap.failures.at[k]);
        if (!gap.failures.count)
            SW_PUSH(arena, *gaps, gap);
    }
}

/* An allocator's cost over that of the best allocation found; 0 if either is 0. */
static double ratio(SwFunctionGaps functions, const char *name, bool with_saves) {
    SwGapSums sums = sw_sum_gaps(functions, name);
    double best = sums.upper - (with_saves ? 0 : sums.best_save_cost);
    return best > 1e-6 ? (sums.cost - (with_saves ? 0 : sums.save_cost)) / best : 0;
}

typedef SW_VEC(SwFunctionGaps) Programs;

static void add_gap(Table *table, Programs programs, SwFunctionGaps all, const char *name,
                    bool with_saves) {
    SwSamples ratios = {0};
    for (uint32_t i = 0; i < programs.count; i++)
        if (ratio(programs.at[i], name, with_saves) > 1e-6)
            SW_PUSH(table->arena, ratios, ratio(programs.at[i], name, with_saves));
    double mean = sw_average(ratios).geometric_mean;
    table_add(table, "%.1f%% (%.1f%%, %.0f%%)", 100 * (ratio(all, name, with_saves) - 1),
              100 * (mean - 1), ratios.at ? 100 * (ratios.at[ratios.count - 1] - 1) : 0);
}

static void add_real_code(Table *table, Options options, const char *label, unsigned which) {
    SW_SCRATCH(arena, table->arena);
    options.arena = arena;
    options.settings.allocators = "llvm-greedy,split";
    Inputs inputs = bench_inputs(&options, which);
    Programs programs = {0};
    SwFunctionGaps all = {0};
    for (uint32_t i = 0; i < inputs.count; i++) {
        SwFunctionGaps own = {0};
        measure(arena, &inputs.at[i], &options.settings, &own);
        SW_PUSH(arena, programs, own);
        for (uint32_t k = 0; k < own.count; k++)
            SW_PUSH(arena, all, own.at[k]);
    }
    for (const SwFunctionGap *gap = all.at; gap && gap < all.at + all.count; gap++)
        if (!gap->bound.optimal)
            fprintf(stderr, "%s: %s, of %u instructions, is from %.2f to %.2f: %s\n", label,
                    gap->name, gap->instructions, gap->bound.lower, gap->bound.upper,
                    gap->bound.why);
    SwBoundSums bounds = sw_sum_bounds(all);
    table_add(table, "%s\t%u\t%u\t%u\t%.1f%%", label, all.count, bounds.spilling,
              bounds.spilling - bounds.kinds[SW_BOUND_INTERVAL],
              100 * (bounds.upper / bounds.lower - 1));
    for (const char *const *name = (const char *[]){"llvm-greedy", "split", NULL}; *name; name++) {
        add_gap(table, programs, all, *name, true);
        add_gap(table, programs, all, *name, false);
    }
    table_end_row(table);
}

typedef struct {
    uint32_t functions, spilling, met, written, fallbacks;
} Search;

static void write_back(SwArena *arena, const SwInput *input, SwSettings settings, const char *name,
                       Search *search) {
    SwLlvmBuild build = sw_llvm_build_for(arena, input->program);
    SwError error;
    settings.allocators = name;
    const SwAllocator *allocator = sw_choose_allocator(arena, &settings, &error);
    if (!allocator || !sw_llvm_build_allocate(&build, input, allocator, &settings, &error))
        bench_fail(input->path, &error);
    uint32_t refused = build.fallbacks.count;
    if (!sw_llvm_build_write(&build, sw_format(arena, "%s.o", input->path), false, &error))
        return;
    search->written += input->program->symbol_count - refused;
    search->fallbacks += build.fallbacks.count - refused;
    for (uint32_t i = refused; i < build.fallbacks.count; i++)
        cli_report(input->path, &build.fallbacks.at[i]);
}

/* A module stays behind only if it shows something. */
static void try_module(SwArena *parent, const SwLlvmDriver *driver, const SwSettings *settings,
                       uint32_t seed, Search *search) {
    SW_SCRATCH(arena, parent);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Bytes genes = {.size = 200 + 200 * (seed % 8)};
    genes.at = SW_NEW(arena, uint8_t, genes.size);
    for (size_t i = 0; i < genes.size; i++)
        genes.at[i] = (uint8_t)g_rand_int(random);
    const char *text = module_of_input(arena, driver, genes);
    const char *path = sw_format(arena, "build/bench/%s-%u.ll", settings->target, seed);
    SwInput input;
    SwError error;
    SwFunctionGaps gaps = {0};
    uint32_t known = search->fallbacks;
    if (!sw_file_write(path, text, strlen(text), &error))
        bench_fail(path, &error);
    if (sw_load_source(arena, path, settings, &input, &error) && input.functions.count) {
        measure(arena, &input, settings, &gaps);
        write_back(arena, &input, *settings, seed % 3 ? "split" : "optimal", search);
    }
    for (const SwFunctionGap *gap = gaps.at; gap && gap < gaps.at + gaps.count; gap++) {
        search->functions++;
        search->spilling += gap->bound.lower > 0;
        search->met += gap->bound.lower > 0 && gap->bound.optimal;
    }
    sw_folder_remove(search->fallbacks == known ? path : NULL);
    sw_folder_remove(sw_format(arena, "%s.o", path));
    sw_folder_remove(sw_format(arena, "%s.o.plan", path));
}

static void add_search(Table *table, SwSettings settings, uint32_t count) {
    SwLlvmDriver driver;
    SwError error;
    Search search = {0};
    settings.allocators = "llvm-greedy,llvm-basic,llvm-pbqp,split";
    settings.writes_back = true;
    settings.timeout = SW_MIN(settings.timeout, 0.5);
    if (!sw_llvm_driver(table->arena, sw_llvm_triple(table->arena, settings.target), &settings,
                        &driver, &error))
        bench_fail(NULL, &error);
    for (uint32_t seed = 1; seed <= count; seed++)
        try_module(table->arena, &driver, &settings, seed, &search);
    table_add(table, "%s\t%u\t%u\t%u\t%u\t%u", settings.target, search.functions, search.spilling,
              search.met, search.written, search.fallbacks);
    table_end_row(table);
}

int main(int argc, char **argv) {
    Options options = bench_options();
    double seconds = argc > 1 ? strtod(argv[1], NULL) : SW_BOUND_SECONDS;
    uint32_t count = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 500;
    options.settings.llvm = "22";
    options.settings.need = SW_NEED_SOME;
    options.settings.timeout = seconds > 0 ? seconds : 1;
    Table real = {options.arena, "lr", {0}};
    Table generated = {options.arena, "lr", {0}};
    table_add(&real, "code\tfunctions\tspill\tproved\topen\tgreedy\tno saves\tsplit\tno saves");
    table_end_row(&real);
    table_add(&generated, "target\tfunctions\tbound above 0\tand met\twritten back\tfell back");
    table_end_row(&generated);
    for (size_t i = 0; i < SW_COUNT(TARGETS); i++) {
        options.settings.target = TARGETS[i];
        if (argc > 3 && strcmp(argv[3], TARGETS[i]) != 0)
            continue;
        if (seconds > 0)
            add_real_code(&real, options, TARGETS[i], BENCH_CORPUS);
        add_search(&generated, options.settings, count);
    }
    options.settings.target = TARGETS[0];
    if (seconds > 0 && (argc <= 3 || !strcmp(argv[3], "libraries")))
        add_real_code(&real, options, "x86_64's libraries", BENCH_LIBRARIES);
    puts("LLVM 22, on the corpus. Costs are above the best allocation found, which is `open` above "
         "the bound: the sum (the geometric mean over programs, the worst program).");
    table_print(&real);
    puts("\nGenerated modules. No allocation was below the bound.");
    table_print(&generated);
    return 0;
}
