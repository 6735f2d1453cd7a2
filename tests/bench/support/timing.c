#include "tests/bench/support/timing.h"

#include "core/host/clock.h"
#include "oracles/driver/llvm.h"

#include <glib.h>
#include <math.h>

enum { TIMINGS = 5 };

/* A line of -time-passes ends "USER+SYSTEM (PERCENT) WALL (PERCENT) NAME". */
static double pass_seconds(const char *report) {
    g_autoptr(GRegex) pattern =
        g_regex_new("([0-9.]+) \\([ 0-9.]+%\\) +[0-9.]+ \\([ 0-9.]+%\\) +"
                    "(Live Interval Analysis|Greedy Register Allocator|Virtual Register Rewriter)",
                    0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double seconds = 0;
    for (g_regex_match(pattern, report, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        seconds += g_ascii_strtod(number, NULL);
    }
    return seconds;
}

static double time_split(const SwInput *input, const SwSettings *settings) {
    const SwAllocator *split = sw_allocator_find("split");
    double seconds = 0;
    for (uint32_t i = 0; i < input->functions.count; i++) {
        SwArena *arena = cli_arena();
        SwProblem problem = sw_input_problem(arena, input, input->functions.at[i], settings);
        SwError error;
        double start = sw_cpu_seconds();
        if (!split->allocate(split, arena, &problem, &error))
            bench_fail(input->path, &error);
        seconds += sw_cpu_seconds() - start;
        sw_arena_free(arena);
    }
    return seconds;
}

Seconds bench_time_beside_greedy(const SwInput *input, const SwSettings *settings) {
    static const char *const flags[] = {"-stop-after=virtregrewriter", "-time-passes", NULL};
    SwArena *arena = cli_arena();
    SwError error;
    SwProcess run;
    SwLlvmDriver driver;
    SwLlvmInput bitcode;
    if (!sw_llvm_driver(arena, sw_llvm_triple(arena, settings->target), settings, &driver,
                        &error) ||
        !sw_llvm_read(arena, input->path, &driver, settings, &bitcode, &error))
        bench_fail(input->path, &error);
    Seconds seconds = {INFINITY, INFINITY};
    for (int i = 0; i < TIMINGS; i++) {
        if (!sw_llvm_run_llc(arena, &driver, bitcode.module, flags, &run, &error))
            bench_fail(input->path, &error);
        seconds.greedy = fmin(seconds.greedy, pass_seconds(run.errors.bytes));
        seconds.split = fmin(seconds.split, time_split(input, settings));
    }
    sw_arena_free(arena);
    return seconds;
}
