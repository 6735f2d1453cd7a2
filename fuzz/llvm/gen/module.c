#include "fuzz/llvm/gen/state.h"

#include <string.h>

enum { MAX_VARIABLES = 96, MAX_TYPES = 6 };

static const struct {
    Statement *write;
    Feature feature;
    uint32_t weight;
} statements[] = {{write_arithmetic, ALWAYS, 8},
                  {write_load, ALWAYS, 2},
                  {write_store, ALWAYS, 3},
                  {write_sweep, ALWAYS, 2},
                  {write_join, ALWAYS, 1},
                  {write_select, WITH_COPIES, 2},
                  {write_rotation, WITH_COPIES, 3},
                  {write_constant, WITH_CONSTANTS, 4},
                  {write_conversion, WITH_CONVERSIONS, 4},
                  {write_overflow, WITH_CONVERSIONS, 1},
                  {write_low_bits, WITH_NARROW, 3},
                  {write_block_copy, WITH_MEMORY, 1},
                  {write_lanes, WITH_VECTORS, 3},
                  {write_tuple, WITH_TUPLES, 4},
                  {write_atomic, WITH_ATOMICS, 2},
                  {write_alloca, WITH_FRAME, 1},
                  {write_call, WITH_CALLS, 5},
                  {write_invoke, WITH_LANDING_PADS, 8},
                  {write_setjmp, WITH_SETJMP, 1},
                  {write_assembly, WITH_ASSEMBLY, 8},
                  {write_clobbers, WITH_CLOBBERS, 3},
                  {write_asm_goto, WITH_ASM_GOTO, 3},
                  {write_label, WITH_LOOPS, 3},
                  {write_branch, WITH_LOOPS, 3},
                  {write_branch, WITH_BRANCHES, 4},
                  {write_join, WITH_BRANCHES, 4},
                  {write_switch, WITH_SWITCHES, 1},
                  {write_join, WITH_SWITCHES, 2},
                  {write_indirect_branch, WITH_INDIRECT_BRANCHES, 1}};

static uint64_t gene_at(Bytes genes, size_t number) {
    uint64_t gene = 0;
    size_t first = number * MODULE_GENE_BYTES;
    if (first < genes.size)
        memcpy(&gene, genes.at + first, SW_MIN(sizeof gene, genes.size - first));
    return gene;
}

static void write_statement(Composer *gen) {
    enum { HEAVIEST = 8 };
    for (;;) {
        uint32_t kind = below(gen, SW_COUNT(statements));
        if (below(gen, HEAVIEST) < statements[kind].weight && has(gen, statements[kind].feature)) {
            statements[kind].write(gen);
            return;
        }
    }
}

static void choose_features(Composer *gen) {
    gen->features = 1U << ALWAYS;
    for (Feature feature = ALWAYS + 1; feature < FEATURE_COUNT; feature++)
        gen->features |= (uint64_t)one_in(gen, feature < FIRST_RARE_FEATURE ? 2 : 4) << feature;
}

static void choose_variables(Composer *gen) {
    Type types[MAX_TYPES];
    uint32_t type_count = up_to(gen, MAX_TYPES);
    for (uint32_t i = 0; i < type_count; i++)
        types[i] = random_type(gen);
    uint32_t count = one_in(gen, 3) ? 8 + below(gen, 40) : up_to(gen, MAX_VARIABLES);
    while (count--)
        SW_PUSH(gen->arena, gen->variables, types[below(gen, type_count)]);
    gen->lasting = one_in(gen, 2) ? gen->variables.count : up_to(gen, gen->variables.count + 1) - 1;
    gen->result = gen->variables.at[0];
}

static const char *choose_attributes(Composer *gen) {
    gen->processor = choose(gen, gen->machine->processors);
    gen->convention =
        sometimes(gen, WITH_CONVENTIONS, 3) ? choose(gen, gen->machine->conventions)->text : "ccc";
    const char *size = ONE_OF(gen, "", "", "", "", " optsize", " minsize optsize");
    const char *frame = one_in(gen, 4) ? " \"frame-pointer\"=\"all\"" : "";
    return sw_format(gen->arena, "nounwind%s%s \"target-features\"=\"%s\"", size, frame,
                     gen->processor->text);
}

static void begin_function(Composer *gen) {
    begin_block(gen, create_block(gen));
    gen->has_frame = has(gen, WITH_FRAME);
    uint32_t bytes = 16 * up_to(gen, 1U << 16);
    if (gen->has_frame)
        put(gen, "%%frame = alloca i8, i64 %u, align %u", bytes, 8U << below(gen, 5));
}

static const char *personality(Composer *gen) {
    if (!gen->pads.count)
        return "";
    sw_text_put(&gen->declarations, "declare i32 @__gxx_personality_v0(...)\n");
    return sw_format(gen->arena, " personality %s @__gxx_personality_v0",
                     pointer_to(gen, "i32 (...)"));
}

const char *generate_module(SwArena *arena, Dialect dialect, Bytes genes) {
    Composer gen = {arena,
                    dialect.major,
                    machine_of(dialect.triple),
                    .random = {gene_at(genes, 0)},
                    .declarations = sw_text_new(arena),
                    .parameters = sw_text_new(arena)};
    choose_features(&gen);
    gen.random = (Random){gene_at(genes, 1)};
    const char *attributes = choose_attributes(&gen);
    gen.random = (Random){gene_at(genes, 2)};
    choose_variables(&gen);
    begin_function(&gen);
    uint64_t seed = random_next(&gen.random);
    size_t count = SW_MIN(genes.size / MODULE_GENE_BYTES, MODULE_MAX_GENES);
    for (size_t number = MODULE_HEADER_GENES; number < count; number++) {
        gen.random = (Random){gene_at(genes, number)};
        write_statement(&gen);
    }
    gen.random = (Random){seed};
    finish_function(&gen);
    const char *body = function_body(&gen, seed + 1);
    const char *unwinder = personality(&gen);
    return sw_format(arena,
                     "target triple = \"%s\"\n"
                     "@data = external global i8\n@local = external dso_local global i8\n"
                     "@own = external thread_local global i8\n%s"
                     "define %s %s @f(%s dereferenceable(4096) align 128 %%base%s) %s%s {\n%s}\n",
                     dialect.triple, gen.declarations.chars, gen.convention,
                     type_name(&gen, gen.result), type_name(&gen, pointer_type()),
                     gen.parameters.chars, attributes, unwinder, body);
}

const char *generate_clobbers(SwArena *arena, Dialect dialect, uint64_t seed) {
    Composer gen = {arena, dialect.major, machine_of(dialect.triple), .random = {seed}};
    gen.block = create_block(&gen);
    write_clobbers(&gen);
    return gen.block->body.chars;
}
