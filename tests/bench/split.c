/* What `split` executes beside the other heuristics, and how it grows with a function's size. */
#include "core/host/clock.h"
#include "core/support/text.h"
#include "fuzz/gen/generate.h"
#include "fuzz/random.h"
#include "tests/bench/support/bench.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL = 10000, LARGE = 100000, SWITCH = 25000, REPEATS = 5 };

static SwProgram *generated(SwArena *arena, uint32_t size) {
    GenOptions options = {.target = &sw_sw1600, .instructions = size, .pressure = 48};
    return generate_from_seed(arena, &options, 3);
}

/* Each sum reads two of the last `window` values. */
static SwProgram *one_block(SwArena *arena, uint32_t size, uint32_t window) {
    Random random = {1};
    SwText text = sw_text_new(arena);
    sw_text_put(&text, "sir 1\nfunction @main {\n%v0 = params\n");
    for (uint32_t i = 1; i < size; i++) {
        uint32_t first = i - 1 - random_below(&random, SW_MIN(i, window));
        uint32_t second = i - 1 - random_below(&random, SW_MIN(i, window));
        sw_text_printf(&text, "%%v%u = addl %%v%u, %%v%u\n", i, first, second);
    }
    sw_text_printf(&text, "ret %%v%u\n}\n", size - 1);
    return sw_parse(arena, text.chars, text.length, NULL, &(SwError){0});
}

static SwProgram *crowded_block(SwArena *arena, uint32_t size) {
    return one_block(arena, size, 100);
}

/* An interpreter's loop, with a case for every five instructions and as many values live in all. */
static SwProgram *crowded_switch(SwArena *arena, uint32_t size) {
    uint32_t count = size / 5;
    Random random = {1};
    SwText text = sw_text_new(arena);
    sw_text_put(&text, "sir 1\nfunction @main {\nentry:\n%p = params\n");
    for (uint32_t i = 0; i < count; i++)
        sw_text_printf(&text, "%%v%u = ldl 0(%%p)\n", i);
    sw_text_put(&text, "br top\ntop:\n%i = ldl 0(%p)\nswitch %i, out");
    for (uint32_t i = 0; i < count; i++)
        sw_text_printf(&text, ", c%u", i);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t changed = random_below(&random, count);
        sw_text_printf(&text,
                       "\nc%u:\n%%t%u = addl %%v%u, %%v%u\n%%v%u = addl %%v%u, %%t%u\nbr top", i, i,
                       random_below(&random, count), i, changed, changed, i);
    }
    sw_text_put(&text, "\nout:\n");
    for (uint32_t i = 1; i < count; i++)
        sw_text_printf(&text, "%%v0 = addl %%v0, %%v%u\n", i);
    sw_text_put(&text, "ret %v0\n}\n");
    return sw_parse(arena, text.chars, text.length, NULL, &(SwError){0});
}

/* A figure of /proc/self/status, in MiB. */
static double status_mebibytes(const char *key) {
    FILE *file = fopen("/proc/self/status", "re");
    char line[200];
    double value = 0;
    while (file && fgets(line, sizeof line, file))
        if (!strncmp(line, key, strlen(key)))
            value = strtod(line + strlen(key), NULL) / 1024;
    if (file)
        fclose(file);
    return value;
}

/* Returns the resident memory, which the kernel then takes as the peak so far. */
static double reset_peak(void) {
    malloc_trim(0);
    FILE *file = fopen("/proc/self/clear_refs", "we");
    if (!file || fputs("5", file) < 0 || fclose(file) != 0) {
        perror("cannot reset the peak of memory");
        exit(EXIT_REFUSED);
    }
    return status_mebibytes("VmRSS:");
}

typedef struct {
    double seconds, mebibytes;
} Effort;

static Effort effort_of(const char *name, SwProgram *(*make)(SwArena *, uint32_t), uint32_t size,
                        int repeats) {
    const SwAllocator *allocator = sw_allocator_find(name);
    SwArena *arena = cli_arena();
    SwProblem problem =
        sw_problem(arena, sw_program_function(make(arena, size), "main"), (SwRegLimit){0});
    Effort effort = {INFINITY, INFINITY};
    for (int i = 0; i < repeats; i++) {
        SwArena *result = cli_arena();
        SwError error;
        double resident = reset_peak();
        double start = sw_cpu_seconds();
        if (!allocator->allocate(allocator, result, &problem, &error))
            bench_fail(NULL, &error);
        effort.seconds = fmin(effort.seconds, sw_cpu_seconds() - start);
        effort.mebibytes = fmin(effort.mebibytes, status_mebibytes("VmHWM:") - resident);
        sw_arena_free(result);
    }
    sw_arena_free(arena);
    return effort;
}

static void add_growth(Table *table, const char *name, SwProgram *(*make)(SwArena *, uint32_t)) {
    Effort small = effort_of("split", make, SMALL, REPEATS);
    Effort large = effort_of("split", make, LARGE, REPEATS);
    table_add(table, "%s\t%.0f\t%.0f\t%.1f\t%.1f\t%.1f\t%.1f", name, 1e3 * small.seconds,
              1e3 * large.seconds, large.seconds / small.seconds, small.mebibytes, large.mebibytes,
              large.mebibytes / small.mebibytes);
    table_end_row(table);
}

static void show_switch(const char *name) {
    Effort effort = effort_of(name, crowded_switch, SWITCH, 1);
    printf("%s, on a crowded switch of %d: %.1f s, %.0f MiB.\n", name, SWITCH, effort.seconds,
           effort.mebibytes);
}

int main(void) {
    Options options = bench_options();
    Table table = {options.arena, "lr", {0}};
    table_add(&table, "split, on one function\tms for %d\tfor %d\ttimes\tMiB for %d\tfor %d\ttimes",
              SMALL, LARGE, SMALL, LARGE);
    table_end_row(&table);
    add_growth(&table, "generated, with loops and calls", generated);
    add_growth(&table, "one crowded block", crowded_block);
    table_print(&table);
    show_switch("split");
    show_switch("briggs");
    putchar('\n');
    Inputs corpus = bench_inputs(&options, BENCH_CORPUS);
    bench_show_executed(&options, corpus.at, corpus.count, NULL);
    sw_arena_free(options.arena);
    return 0;
}
