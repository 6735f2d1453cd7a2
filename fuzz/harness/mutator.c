/* The mutator that both engines load. */
#include "fuzz/gen/vectors.h"
#include "fuzz/gen/wide.h"
#include "fuzz/harness/decode.h"
#include "fuzz/llvm/input.h"

#include <string.h>

enum {
    USUAL_INSTRUCTIONS = 12,
    MOST_WIDE_STATEMENTS = 24,
    TEXT_BYTES_PER_INSTRUCTION = 12 /* fewer than it has, since text is parsed and printed too */
};

static bool replace_by_text(SwArena *arena, const SwProgram *program, Bytes *bytes,
                            size_t capacity) {
    const char *text = sw_print(arena, program);
    size_t length = strlen(text);
    if (length > capacity)
        return false;
    *bytes = (Bytes){memcpy(bytes->at, text, length), length};
    return true;
}

/* Genes turn into text now and then, which opens the way to any program at all. */
static void turn_into_text(SwArena *arena, const Mutator *mutator, Bytes *bytes, size_t capacity,
                           Random *random) {
    if (bytes->size < MAX_GENE_BYTES / 4 && random_below(random, 256) == 0)
        replace_by_text(arena, program_from_genes(arena, mutator->harness, mutator->setup, *bytes),
                        bytes, capacity);
}

static void mutate_as_genes(const Mutator *mutator, Bytes *bytes, size_t capacity, Random *random) {
    size_t most = SW_MIN(capacity, MAX_GENE_BYTES);
    bytes->size = mutate_genes(bytes->at, SW_MIN(bytes->size, most), most, random);
    GenOptions options = harness_gen_options(mutator->harness, mutator->setup);
    if (allows_wide(&options) && bytes->size >= GENE_BYTES && random_below(random, 16) == 0)
        memcpy(bytes->at, WIDE_MARK, GENE_BYTES);
    if (allows_vectors(&options) && !mutator->harness->wants_nests && bytes->size >= GENE_BYTES &&
        random_below(random, 32) == 0)
        memcpy(bytes->at, VECTOR_MARK, GENE_BYTES);
}

/* The parser's inputs must be wrong in every way, so most turns are the engine's. */
static bool mutate_as_sir(SwArena *arena, Bytes *bytes, size_t capacity, Random *random) {
    if (random_below(random, 32) > 0)
        return false;
    const SwProgram *program = harness_parse(arena, &sw_sw1600, *bytes);
    GenOptions options = {.target = &sw_sw1600, .pressure = 2, .instructions = 12};
    program = program ? mutate_program(arena, program, random)
                      : generate_from_seed(arena, &options, random_next(random));
    return replace_by_text(arena, program, bytes, capacity);
}

bool draws_swarm(const Harness *harness) {
    return harness->judge == judge_allocators || harness->judge == judge_checker ||
           harness->judge == judge_bound;
}

/* Where the generator of wide shapes can be used, it has its share of the new cases. */
static void draw_case(Mutator *mutator, Bytes *bytes, Random *random) {
    GenOptions options = harness_gen_options(mutator->harness, mutator->setup);
    if (allows_wide(&options) && random_below(random, 3) == 0) {
        bytes->size = (size_t)(3 + random_below(random, MOST_WIDE_STATEMENTS)) * GENE_BYTES;
        random_fill(random, bytes->at, bytes->size);
        memcpy(bytes->at, WIDE_MARK, GENE_BYTES);
        return;
    }
    mutator->series.pace =
        mutator->harness->judge == judge_allocators ? mutator->setup->pace : PACE_NEAR;
    bytes->size = draw_swarm(bytes->at, &mutator->series, random);
}

/* With a chance that is the smaller, the further `size` is above `usual`. */
static bool affords(Random *random, size_t size, uint32_t usual) {
    return random_below(random, (uint32_t)size + 1) <= usual;
}

/* Coverage says little of counts and nothing of a plain plug-in, so many cases are new ones. And a
 * large input is changed the less often, so that each takes about the same share of the time. */
static bool wants_new_case(SwArena *arena, const Mutator *mutator, Bytes bytes, Random *random) {
    uint32_t eighths = mutator->setup->pace == PACE_PROGRAM ? 7 : 2;
    if (bytes.size < (size_t)HEADER_GENES * GENE_BYTES || random_below(random, 8) < eighths)
        return true;
    if (!has_swarm_mark(bytes.at, bytes.size))
        return !affords(random, bytes.size / TEXT_BYTES_PER_INSTRUCTION, USUAL_INSTRUCTIONS);
    uint32_t statements = SW_MAX(swarm_statements(bytes.at, bytes.size), USUAL_INSTRUCTIONS);
    if (!affords(random, statements, USUAL_INSTRUCTIONS))
        return true;
    const SwProgram *program = program_from_genes(arena, mutator->harness, mutator->setup, bytes);
    return !affords(random, program_instructions(program), statements);
}

static bool mutate_as_program(SwArena *arena, Mutator *mutator, Bytes *bytes, size_t capacity,
                              Random *random) {
    bool swarms = draws_swarm(mutator->harness) && capacity >= MAX_SWARM_BYTES;
    if (swarms && wants_new_case(arena, mutator, *bytes, random)) {
        draw_case(mutator, bytes, random);
        return true;
    }
    const SwProgram *program = program_from_text(arena, mutator->harness, mutator->setup, *bytes);
    if (program) {
        replace_by_text(arena, mutate_program(arena, program, random), bytes, capacity);
        return true;
    }
    if (swarms && has_swarm_mark(bytes->at, bytes->size))
        bytes->size = mutate_swarm(bytes->at, bytes->size, random);
    else if (bytes->size >= (size_t)HEADER_GENES * GENE_BYTES && random_below(random, 3) == 0)
        return false;
    else
        mutate_as_genes(mutator, bytes, capacity, random);
    turn_into_text(arena, mutator, bytes, capacity, random);
    return true;
}

bool harness_mutate(SwArena *arena, Mutator *mutator, Bytes *bytes, size_t capacity,
                    uint64_t seed) {
    Random random = {seed};
    InputKind input = mutator->harness->input;
    if (input == INPUT_LLVM) {
        mutate_module_input(arena, mutator->setup->llvm, bytes, capacity, &random);
        return true;
    }
    if (input == INPUT_PROGRAM)
        return mutate_as_program(arena, mutator, bytes, capacity, &random);
    return input == INPUT_SIR && mutate_as_sir(arena, bytes, capacity, &random);
}
