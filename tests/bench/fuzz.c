/* Cases judged in a second of CPU time: generate, allocate, validate, check, and run both ways.
 * The same source is built again under the sanitizers, and this program then runs that one. */
#include "core/support/arena.h"
#include "fuzz/edit/draft.h"
#include "fuzz/gen/generate.h"
#include "fuzz/judge.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define SANITIZED_BENCH "build/bench/fuzz-sanitized"

/* The programs have from 45 to 55 instructions, callees included. */
enum { PROGRAMS = 1000, MAIN_INSTRUCTIONS = 45, LEAST = 45, MOST = 55, ROUNDS = 7 };

/* Registers and pressure as a campaign's generator chooses them; and so that every case spills. */
static const struct {
    const char *name;
    GenOptions options;
} LOADS[] = {{"as in a campaign", {&sw_sw1600, .instructions = MAIN_INSTRUCTIONS}},
             {"always crowded",
              {&sw_sw1600, .regs = {{4, 4}}, .pressure = 5, .instructions = MAIN_INSTRUCTIONS}}};

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

/* Returns their mean length. */
static double choose_seeds(SwArena *arena, const GenOptions *options, uint64_t *seeds) {
    uint64_t instructions = 0;
    for (uint64_t seed = 0, count = 0; count < PROGRAMS; seed++) {
        uint64_t length = program_instructions(generate_from_seed(arena, options, seed));
        if (length >= LEAST && length <= MOST) {
            seeds[count++] = seed;
            instructions += length;
        }
        sw_arena_reset(arena);
    }
    return (double)instructions / PROGRAMS;
}

/* The rate of the fastest round, or 0 after a finding. */
static double measure(SwArena *arena, const SwAllocator *allocator, const GenOptions *options,
                      const uint64_t *seeds) {
    const Trial trial = {.allocators = (const SwAllocator *[]){allocator, NULL},
                         .wrong_ends = ~(1U << SW_RUN_EXITED)};
    Finding finding = {0};
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_seconds();
        for (int i = 0; i < PROGRAMS; i++) {
            if (!judge_case(arena, generate_from_seed(arena, options, seeds[i]), &trial,
                            &finding)) {
                fprintf(stderr, "%s: %s\n", finding.kind, finding.message);
                return 0;
            }
            sw_arena_reset(arena);
        }
        double rate = PROGRAMS / (cpu_seconds() - start);
        best = SW_MAX(best, rate);
    }
    return best;
}

static bool measure_load(const char *label, size_t load) {
    SwArena *arena = sw_arena_new(NULL);
    uint64_t seeds[PROGRAMS];
    double length = choose_seeds(arena, &LOADS[load].options, seeds);
    double rate = 1;
    for (const SwAllocator *const *allocator = sw_allocators; rate > 0 && *allocator; allocator++) {
        rate = measure(arena, *allocator, &LOADS[load].options, seeds);
        printf("fuzzing %-13s %-16s %-20s %6.0f cases/s, of %.0f instructions on average\n",
               (*allocator)->name, LOADS[load].name, label, rate, length);
    }
    sw_arena_free(arena);
    fflush(stdout);
    return rate > 0;
}

static bool measure_each(const char *label) {
    return measure_load(label, 0) && measure_load(label, 1);
}

int main(int argc, char **argv) {
    if (argc > 1)
        return !measure_each(argv[1]);
    if (measure_each("without sanitizers:")) {
        execl(SANITIZED_BENCH, SANITIZED_BENCH, "with ASan and UBSan:", (char *)NULL);
        perror(SANITIZED_BENCH);
    }
    return 1;
}
