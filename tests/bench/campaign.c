/* Real campaigns: their speed beside that of release 0.1.0, and how soon they catch a plug-in that
 * has no coverage and crashes on one rare shape. */
#include "core/host/file.h"
#include "core/support/text.h"
#include "tests/bench/support/bench.h"

#include <stdlib.h>

#define RELEASE "build/release/build/spillway"

/* The output of `spillway fuzz --json`, and the processor time of all that it started. */
static json_t *run_campaign(SwArena *arena, const char *command, const char *allocator,
                            const char *shape, double *cpu_seconds) {
    SwError error = {0};
    const char *folder = sw_folder_new(arena, &error);
    const char *argv[] = {command,
                          "fuzz",
                          "--json",
                          "--seed=1",
                          *shape ? "--time=120" : "--time=30",
                          "--allocator",
                          allocator,
                          *shape ? "--dir" : NULL,
                          folder,
                          NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "RARE", shape, TRUE);
    SwProcess process;
    if (!folder ||
        !sw_process_run(arena, &(SwCommand){argv, .environment = environment}, &process, &error))
        bench_fail(command, &error);
    sw_folder_remove(folder);
    json_t *results = json_loads(process.output.bytes, 0, NULL);
    if (!results) {
        fputs(process.errors.bytes, stderr);
        exit(1);
    }
    *cpu_seconds = process.seconds;
    return results;
}

static double number_at(json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static void measure_speed(SwArena *arena) {
    const char *const commands[] = {RELEASE, "build/spillway"};
    double rates[2][2];
    for (size_t i = 0; i < SW_COUNT(commands); i++) {
        double cpu_seconds = 0;
        json_auto_t *results = run_campaign(arena, commands[i], "split", "", &cpu_seconds);
        rates[i][0] = number_at(results, "executions") / number_at(results, "seconds");
        rates[i][1] = number_at(results, "executions") / cpu_seconds;
        printf("%-30s %6.0f cases/s, %6.0f for each second of processor time\n", commands[i],
               rates[i][0], rates[i][1]);
    }
    printf("%-30s %6.1f          %6.1f\n\n", "ratio", rates[1][0] / rates[0][0],
           rates[1][1] / rates[0][1]);
}

static bool catches(SwArena *arena, const char *allocator, const char *shape) {
    double cpu_seconds = 0;
    json_auto_t *results = run_campaign(arena, "build/spillway", allocator, shape, &cpu_seconds);
    json_t *finding = json_array_get(json_object_get(results, "findings"), 0);
    bool caught = !g_strcmp0(json_string_value(json_object_get(finding, "kind")), "crash");
    printf("%-53s %-13s", allocator, shape);
    if (caught)
        printf(" %4.1f s, case %5.0f, reduced to %4.0f instructions by %4.1f s\n",
               number_at(finding, "seconds"), number_at(finding, "executions"),
               number_at(finding, "instructions"), number_at(results, "seconds"));
    else
        puts(" MISSED");
    fflush(stdout);
    return caught;
}

int main(void) {
    /* A program is not told of the frame, so it has only the first six. */
    static const char *const shapes[] = {"instructions", "blocks",   "successors",
                                         "parameters",   "pressure", "callee",
                                         "objects",      "frame",    "arguments"};
    static const struct {
        const char *name;
        size_t shape_count;
    } allocators[] = {{"build/plugins/rare.so", SW_COUNT(shapes)},
                      {"exec:/usr/bin/python3 tests/data/plugin/rare.py", 6},
                      {"exec:/usr/bin/python3 tests/data/plugin/rare.py once", 6}};
    SwArena *arena = bench_options().arena;
    measure_speed(arena);
    bool all = true;
    for (size_t i = 0; i < SW_COUNT(allocators); i++)
        for (size_t shape = 0; shape < allocators[i].shape_count; shape++)
            all &= catches(arena, allocators[i].name, shapes[shape]);
    return !all;
}
