#include "fuzz/harness/harness.h"

#include "core/support/arena.h"
#include "fuzz/gen/generate.h"
#include "fuzz/gen/vectors.h"
#include "fuzz/gen/wide.h"
#include "fuzz/harness/decode.h"
#include "fuzz/harness/reference.h"
#include "fuzz/llvm/input.h"

#include <string.h>
#include <strings.h>

/* A mutated program may never end, so its runs are short. */
enum { TEXT_STEPS = 20000 };

const Harness harnesses[] = {
    {"allocators", judge_allocators, "sir", INPUT_PROGRAM, false},
    {"bound", judge_bound, "sir", INPUT_PROGRAM, false},
    {"checker", judge_checker, "sir", INPUT_PROGRAM, false},
    {"dimacs", judge_dimacs, "col", INPUT_BYTES, false},
    {"gap", judge_gap, "sir", INPUT_PROGRAM, false},
    {"interchange", judge_interchange, "sir", INPUT_PROGRAM, true},
    {"llvm", judge_llvm, "ll", INPUT_LLVM, false},
    {"moves", judge_moves, "bin", INPUT_BYTES, false},
    {"parser", judge_parser, "sir", INPUT_SIR, false},
    {0},
};

const Harness *harness_find(const char *name, SwError *error) {
    char names[200] = "";
    for (const Harness *harness = harnesses; harness->name; harness++) {
        if (!strcasecmp(harness->name, name))
            return harness;
        strncat(names, harness == harnesses ? "" : ", ", sizeof names - strlen(names) - 1);
        strncat(names, harness->name, sizeof names - strlen(names) - 1);
    }
    sw_refuse(error, 0, "there is no harness '%s'; choose from %s", name, names);
    return NULL;
}

size_t harness_input_limit(const Harness *harness) {
    return harness->judge == judge_allocators || harness->input == INPUT_LLVM ? MAX_PROGRAM_BYTES
                                                                              : MAX_INPUT_BYTES;
}

SwProgram *harness_parse(SwArena *arena, const SwTarget *target, Bytes bytes) {
    if (!bytes.size || !memmem(bytes.at, bytes.size, "function", strlen("function")))
        return NULL;
    SwProgram *program = sw_parse(arena, (const char *)bytes.at, bytes.size, target, &(SwError){0});
    for (uint32_t i = 0; program && i < program->symbol_count; i++)
        if (program->symbols[i].function && program->symbols[i].function->allocated)
            return NULL;
    return program && program->target == target ? program : NULL;
}

bool is_for_own_target(const Harness *harness, Bytes bytes) {
    static const char line[] = "\ntarget tangled";
    return harness->judge == judge_checker && bytes.size &&
           memmem(bytes.at, bytes.size, line, strlen(line));
}

SwProgram *program_from_text(SwArena *arena, const Harness *harness, const Setup *setup,
                             Bytes bytes) {
    return harness_parse(
        arena, is_for_own_target(harness, bytes) ? tangled_target(arena) : setup_target(setup),
        bytes);
}

/* The checker takes every wide shape, and the allocators those that all of them accept. */
GenOptions harness_gen_options(const Harness *harness, const Setup *setup) {
    GenOptions options = {.target = setup_target(setup),
                          .avoid = setup->avoid,
                          .regs = setup->regs,
                          .needs = setup->needs};
    if (harness->judge != judge_allocators)
        options.needs.accept = harness->judge == judge_checker ? SW_ALL_WIDE_SHAPES : 0;
    return options;
}

static bool is_wide(const Harness *harness, const Setup *setup, Bytes bytes) {
    GenOptions options = harness_gen_options(harness, setup);
    return allows_wide(&options) && has_wide_mark(bytes.at, bytes.size);
}

SwProgram *program_from_genes(SwArena *arena, const Harness *harness, const Setup *setup,
                              Bytes bytes) {
    if (harness->wants_nests)
        return generate_nest(arena, bytes.at, bytes.size);
    GenOptions options = harness_gen_options(harness, setup);
    if (has_swarm_mark(bytes.at, bytes.size))
        return generate_swarm(arena, &options, bytes.at, bytes.size);
    size_t size = SW_MIN(bytes.size, MAX_GENE_BYTES);
    options.vectors = has_vector_mark(bytes.at, size);
    if (options.vectors)
        return generate(arena, &options, bytes.at + GENE_BYTES, size - GENE_BYTES);
    if (!is_wide(harness, setup, bytes))
        return generate(arena, &options, bytes.at, size);
    /* No registers of the default machine overlap, so it mostly gives way to one whose do. */
    if (harness->judge == judge_checker && options.target == &sw_sw1600 && size > GENE_BYTES &&
        bytes.at[GENE_BYTES] % 4)
        options.target = tangled_target(arena);
    return generate_wide(arena, &options, bytes.at, size);
}

bool is_stretched_far(Bytes bytes) {
    enum { MANY_STATEMENTS = 128 };
    return has_swarm_mark(bytes.at, bytes.size) &&
           swarm_statements(bytes.at, bytes.size) > MANY_STATEMENTS;
}

/* Every setting of every allocator on a large case could take as long as a hang. */
static const SwAllocator *const *allocators_for(SwArena *arena, Setup setup, Bytes bytes,
                                                uint8_t choice) {
    setup.thorough &= !is_stretched_far(bytes);
    return setup_allocators(arena, &setup, choice);
}

/* A few programs get too few registers, and must then be allocated rightly or refused cleanly. */
static void starve(SwProgram *program, uint8_t choice) {
    enum { FIRST = 200, WAYS = SW_CLASSES * (GEN_MIN_REGS - 1) };
    if (choice < FIRST || choice >= FIRST + WAYS)
        return;
    uint8_t *count = &program->regs.count[choice % SW_CLASSES];
    *count = (uint8_t)SW_MIN(*count, 1 + (choice - FIRST) / SW_CLASSES);
}

static bool is_starved(const SwProgram *program) {
    const uint8_t *count = program->regs.count;
    return (count[SW_INT] && count[SW_INT] < GEN_MIN_REGS) ||
           (count[SW_FLOAT] && count[SW_FLOAT] < GEN_MIN_REGS);
}

/* Under an engine the allocators take turns. LLVM may decline what the generator made. */
static Case decode_module(SwArena *arena, const Setup *setup, Bytes bytes) {
    uint32_t turn = bytes.size ? bytes.at[bytes.size / 2] : 0;
    uint32_t count = setup->thorough ? setup->servers.count : 1;
    Case input = {.bytes = bytes,
                  .module = module_of_input(arena, setup->llvm, bytes),
                  .servers = SW_NEW(arena, SwLlvmServer *, count + 1),
                  .may_refuse = !setup->thorough || !is_module_text(bytes)};
    for (uint32_t i = 0; i < count; i++)
        input.servers[i] = &setup->servers.at[(turn + i) % setup->servers.count];
    return input;
}

Case harness_decode(SwArena *arena, const Harness *harness, const Setup *setup, Bytes bytes) {
    if (harness->input == INPUT_LLVM)
        return decode_module(arena, setup, bytes);
    Case input = {.bytes = bytes, .trial.max_steps = THOROUGH_STEPS, .thorough = setup->thorough};
    if (harness->input != INPUT_PROGRAM)
        return input;
    uint8_t choice = bytes.size ? bytes.at[bytes.size / 2] : 0;
    input.trial.allocators = allocators_for(arena, *setup, bytes, choice);
    SwProgram *program = program_from_text(arena, harness, setup, bytes);
    if (!program) {
        program = program_from_genes(arena, harness, setup, bytes);
        input.trial.wrong_ends = is_wide(harness, setup, bytes) ? 0 : ~(1U << SW_RUN_EXITED);
        if (input.trial.wrong_ends && !setup->allocators && !setup->regs.count[SW_INT])
            starve(program, bytes.size ? bytes.at[bytes.size / 3] : 0);
    } else {
        if (setup->regs.count[SW_INT])
            program->regs = setup->regs;
        input.may_refuse = !setup->thorough;
        input.trial.max_steps = setup->thorough ? THOROUGH_STEPS : TEXT_STEPS;
    }
    input.may_refuse |= is_starved(program);
    input.program = program;
    return input;
}

bool harness_run(SwArena *arena, const Harness *harness, const Setup *setup, Bytes bytes,
                 Finding *finding) {
    Case input = harness_decode(arena, harness, setup, bytes);
    return harness->judge(arena, &input, finding);
}
