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

/* Main is asked for fewer than 50 instructions, since its callees add theirs. */
enum { MAIN_INSTRUCTIONS = 30, REGS = 4, PRESSURE = 5, SECONDS = 3 };

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static bool measure(const char *label) {
    const GenOptions options = {&sw_sw1600, .regs = {{REGS, REGS}}, .pressure = PRESSURE,
                                .instructions = MAIN_INSTRUCTIONS};
    const Trial trial = {.allocators = (const SwAllocator *[]){sw_allocators[0], NULL},
                         .wrong_ends = ~(1U << SW_RUN_EXITED)};
    SwArena *arena = sw_arena_new(NULL);
    Finding finding = {0};
    uint64_t cases = 0;
    uint64_t instructions = 0;
    bool well = true;
    double start = cpu_seconds();
    for (; well && (cases % 100 || cpu_seconds() < start + SECONDS); cases++) {
        const SwProgram *program = generate_from_seed(arena, &options, cases);
        instructions += program_instructions(program);
        well = judge_case(arena, program, &trial, &finding);
        sw_arena_reset(arena);
    }
    sw_arena_free(arena);
    if (well)
        printf("fuzzing %s, %-24s %6.0f cases/s, of %.0f instructions on average\n",
               sw_allocators[0]->name, label, (double)cases / (cpu_seconds() - start),
               (double)instructions / (double)cases);
    else
        fprintf(stderr, "%s: %s\n", finding.kind, finding.message);
    fflush(stdout);
    return well;
}

int main(int argc, char **argv) {
    if (argc > 1)
        return !measure(argv[1]);
    if (measure("without sanitizers:")) {
        execl(SANITIZED_BENCH, SANITIZED_BENCH, "with ASan and UBSan:", (char *)NULL);
        perror(SANITIZED_BENCH);
    }
    return 1;
}
