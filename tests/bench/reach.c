/* How near the bound comes to the best allocation, in the larger functions of programs.txt. Each
 * gets a second, and then the usual time if that leaves it far. */
#include "oracles/bound/bound.h"
#include "tests/bench/support/programs.h"

#include <stdio.h>

enum { FEWEST_INSTRUCTIONS = 200 };
#define BRIEF_SECONDS 1.0
#define NEAR 0.1

typedef struct {
    const char *label, *target;
    uint8_t regs;
    uint32_t functions, largest, near_soon, near;
} Machine;

typedef struct {
    const Options *options;
    Machine machines[4];
    Table slow; /* the functions that need the usual time */
} Study;

/* The share by which the best allocation exceeds the certified bound. */
static double width(SwArena *arena, const SwProblem *problem, uint64_t upper, double seconds) {
    SwBoundSettings settings = {seconds, .upper = upper, .has_upper = true};
    SwBound bound;
    SwError error;
    if (!sw_bound(arena, problem, &settings, &bound, &error))
        bench_fail(NULL, &error);
    return bound.upper ? (double)bound.upper / (double)bound.certified - 1 : 0;
}

static void measure(Study *study, Machine *machine, const SwInput *input, uint32_t symbol) {
    SW_SCRATCH(arena, study->options->arena);
    SwProblem problem = sw_input_problem(arena, input, symbol, &study->options->settings);
    const SwFunction *fn = problem.function;
    SwEvaluation split;
    SwError error;
    if (!sw_evaluate(arena, sw_allocator_find("split"), &problem, &split, &error))
        bench_fail(input->path, &error);
    machine->functions++;
    machine->largest = SW_MAX(machine->largest, fn->inst_count);
    double left = width(arena, &problem, split.cost.spill_cost, BRIEF_SECONDS);
    machine->near_soon += left <= NEAR;
    if (left > NEAR) {
        left = width(arena, &problem, split.cost.spill_cost, SW_BOUND_SECONDS);
        table_add(&study->slow, "%s\t%s\t%u\t%.1f%%", fn->name, machine->label, fn->inst_count,
                  100 * left);
        table_end_row(&study->slow);
    }
    machine->near += left <= NEAR;
}

static void measure_file(Study *study, const Program *program, const char *path) {
    SW_SCRATCH(arena, study->options->arena);
    SwSettings settings = study->options->settings;
    SwInput input = {0};
    SwError error;
    settings.clang_flags = program->flags;
    for (size_t i = 0; i < SW_COUNT(study->machines); i++) {
        Machine *machine = &study->machines[i];
        settings.target = machine->target;
        if ((!input.program || machine->target) &&
            !sw_load_source(arena, path, &settings, &input, &error))
            bench_fail(path, &error);
        input.program->regs = (SwRegLimit){{machine->regs, machine->regs}};
        for (uint32_t k = 0; k < input.functions.count; k++)
            if (input.program->symbols[input.functions.at[k]].function->inst_count >=
                FEWEST_INSTRUCTIONS)
                measure(study, machine, &input, input.functions.at[k]);
    }
}

static void show_machines(const Study *study) {
    Table table = {study->options->arena, "lr", {0}};
    table_add(&table, "machine\tfunctions\tlargest\twithin %g%% in %g s\tin %g s", 100 * NEAR,
              BRIEF_SECONDS, SW_BOUND_SECONDS);
    table_end_row(&table);
    for (size_t i = 0; i < SW_COUNT(study->machines); i++) {
        const Machine *machine = &study->machines[i];
        table_add(&table, "%s\t%u\t%u\t%u\t%u", machine->label, machine->functions,
                  machine->largest, machine->near_soon, machine->near);
        table_end_row(&table);
    }
    table_print(&table);
}

int main(void) {
    Options options = bench_options();
    Programs programs = bench_programs(options.arena);
    Study study = {&options,
                   {{"8 registers", .regs = 8},
                    {"12 registers", .regs = 12},
                    {.label = "all registers"},
                    {"RISC-V", .target = "riscv64"}},
                   {options.arena, "llr", {0}}};
    table_add(&study.slow, "function\tmachine\tinstructions\topen after %g s", SW_BOUND_SECONDS);
    table_end_row(&study.slow);
    for (uint32_t i = 0; i < programs.count; i++) {
        cli_progress(programs.at[i].name, i, programs.count);
        for (uint32_t k = 0; k < programs.at[i].files.count; k++)
            measure_file(&study, &programs.at[i], programs.at[i].files.at[k]);
    }
    cli_progress("", 0, 0);
    show_machines(&study);
    putchar('\n');
    table_print(&study.slow);
    sw_arena_free(options.arena);
    return 0;
}
