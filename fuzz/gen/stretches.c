/* Each kind of stretch: how far it goes, and the statement that takes it there. */
#include "core/support/text.h"
#include "fuzz/gen/state.h"

enum { PAST_256 = 300, PAST_1024 = 1100, PAST_4096 = 4200 };

/* Values that are all live at once, and die in the order of their birth or in the opposite one. */
static void gen_burst(Gen *gen, Gene *gene, const SwVar *values, uint32_t count) {
    bool nested = one_in(gene, 2);
    gen_sequence(gen, draw_length(gen, gene, LONGEST_BODY));
    for (uint32_t i = 0; i < count; i++)
        absorb(gen, gene, values[nested ? count - 1 - i : i]);
}

static void gen_constants(Gen *gen, Gene *gene, uint32_t count) {
    SwVar *values = SW_NEW(gen->builder.arena, SwVar, count);
    SwClass cls = draw_class(gen->plan, gene);
    for (uint32_t i = 0; i < count; i++)
        values[i] = emit_constant(gen, gene, cls);
    gen_burst(gen, gene, values, count);
}

/* A chain of copies, or many of one value. */
static void gen_copies(Gen *gen, Gene *gene, uint32_t count) {
    SwVar *values = SW_NEW(gen->builder.arena, SwVar, count);
    SwVar value = draw_value(gen, gene, draw_class(gen->plan, gene));
    bool chain = !one_in(gene, 3);
    for (uint32_t i = 0; i < count; i++)
        values[i] = emit_copy(gen, chain && i ? values[i - 1] : value);
    bool all_live = !chain || one_in(gene, 4);
    gen_burst(gen, gene, all_live ? values : values + count - 1, all_live ? count : 1);
}

/* One variable that is read again and again, and another that is written as often. */
static void gen_definitions(Gen *gen, Gene *gene, uint32_t count) {
    SwVar step = draw_value(gen, gene, draw_class(gen->plan, gene));
    SwVar sum = emit_copy(gen, step);
    while (count-- > 0) {
        SwVar next = emit_mix(gen, sum, step);
        sum = allows(gen, SHAPE_REDEFINITION) ? redefine(gen, sum) : next;
    }
    absorb(gen, gene, sum);
}

static void gen_symbols(Gen *gen, Gene *gene, uint32_t count) {
    while (count-- > 0) {
        const char *name = sw_format(gen->builder.arena, "word%u", count);
        SwVar address = emit_address(gen, global_symbol(gen->plan, name, 8));
        emit(gen, memory_inst(SW_INT, true, SW_AREA_NONE, 0), draw_value(gen, gene, SW_INT),
             address);
    }
}

static void gen_frame(Gen *gen, Gene *gene, uint32_t kibibytes) {
    gen_object_of(gen, gene, 1024 * kibibytes - draw(gene, 256));
}

/* Statements of any kind that stays within a block. */
static void gen_straight(Gen *gen, Gene *gene) {
    static Statement *const kinds[] = {gen_arithmetic, gen_any_instruction, gen_swap, gen_constant};
    kinds[one_in(gene, 2) ? draw(gene, SW_COUNT(kinds)) : 0](gen, gene);
}

/* What a value with a long life must outlast. */
static void gen_obstacle(Gen *gen, Gene *gene) {
    uint32_t kind = draw(gene, 4);
    if (kind == 0 && can_call_identity(gen->plan))
        gen_identity_call(gen, gene);
    else if (kind == 1 && allows(gen, SHAPE_LOOP))
        (one_in(gene, 4) ? gen_loop : gen_branch)(gen, gene);
    else
        gen_arithmetic(gen, gene);
}

static void gen_any_call(Gen *gen, Gene *gene) {
    (one_in(gene, 8) || !can_call_identity(gen->plan) ? gen_call : gen_identity_call)(gen, gene);
}

/* A kind has one statement of that size, or repeats one, or else changes the function's outline. */
static const struct {
    uint32_t limit;
    SizedStatement *sized;
    Statement *repeated;
    ShapeSet needs;
} kinds[STRETCH_END] = {
    [STRETCH_LENGTH] = {.limit = PAST_4096},
    [STRETCH_INT_PRESSURE] = {.limit = PAST_4096},
    [STRETCH_FLOAT_PRESSURE] = {PAST_1024, .needs = NEEDS(FLOAT)},
    [STRETCH_PARAMETERS] = {PAST_1024, gen_parameters,
                            .needs = NEEDS_JOINS | NEEDS(BLOCK_PARAMETER)},
    [STRETCH_SWITCH] = {PAST_4096, gen_switch_of, .needs = NEEDS_JOINS | NEEDS(SWITCH)},
    [STRETCH_TANGLE] = {PAST_1024, gen_tangle_of, .needs = NEEDS_JOINS},
    [STRETCH_LOOP_DEPTH] = {PAST_256, gen_loop_nest_of, .needs = NEEDS_JOINS},
    [STRETCH_BRANCH_DEPTH] = {PAST_1024, gen_branch_nest_of, .needs = NEEDS_JOINS},
    [STRETCH_LATCHES] = {PAST_1024, gen_dispatch_of, .needs = NEEDS_JOINS},
    [STRETCH_ARGUMENTS] = {SW_MAX_OUTGOING_BYTES / 8, gen_long_call,
                           .needs = NEEDS(CALL) | NEEDS(STACK_ARGUMENT)},
    [STRETCH_OPERANDS] = {SW_MAX_OPERANDS, gen_opaque_of, .needs = NEEDS(OPAQUE)},
    [STRETCH_FRAME] = {PAST_1024, gen_frame, .needs = NEEDS(FAR_ACCESS)},
    [STRETCH_CONSTANTS] = {PAST_1024, .sized = gen_constants},
    [STRETCH_COPIES] = {PAST_1024, .sized = gen_copies},
    [STRETCH_DEFINITIONS] = {PAST_4096, .sized = gen_definitions},
    [STRETCH_SYMBOLS] = {PAST_1024, .sized = gen_symbols},
    [STRETCH_BLOCK] = {5 * PAST_4096, .repeated = gen_straight},
    [STRETCH_LIVES] = {PAST_1024, .repeated = gen_obstacle},
    [STRETCH_OBJECTS] = {PAST_1024, .repeated = gen_small_object},
    [STRETCH_BRANCHES] = {2 * PAST_1024, .repeated = gen_branch, .needs = NEEDS_JOINS},
    [STRETCH_LOOPS] = {PAST_1024, .repeated = gen_loop, .needs = NEEDS_JOINS},
    [STRETCH_EXITS] = {PAST_1024, .repeated = gen_exit},
    [STRETCH_CALLS] = {PAST_1024, .repeated = gen_any_call, .needs = NEEDS(CALL)},
    [STRETCH_DIVISIONS] = {PAST_1024, .repeated = gen_division, .needs = NEEDS(DIVISION)},
    [STRETCH_OPAQUES] = {PAST_1024, .repeated = gen_opaque, .needs = NEEDS(OPAQUE)},
    [STRETCH_ARRAYS] = {PAST_256, .repeated = gen_variable_array, .needs = NEEDS(VARIABLE_ARRAY)},
    [STRETCH_UNREACHABLE] = {PAST_256, .repeated = gen_unreachable,
                             .needs = NEEDS_JOINS | NEEDS(UNREACHABLE_BLOCK)},
};

uint32_t stretch_limit(StretchKind kind) { return kinds[kind].limit; }

ShapeSet stretch_needs(StretchKind kind) { return kinds[kind].needs; }

uint32_t stretched(const Plan *plan, StretchKind kind) {
    for (const Stretch *stretch = plan->stretches; stretch < plan->stretches + STRETCHES; stretch++)
        if (stretch->kind == kind && !(kinds[kind].needs & plan->avoid))
            return stretch->amount;
    return 0;
}

static void gen_stretch(Gen *gen, Stretch stretch) {
    Gene gene = {random_next(&(Random){gen->plan->salt + stretch.kind}), 0};
    gen->next_window = stretched(gen->plan, STRETCH_PARAMETERS);
    if (kinds[stretch.kind].sized)
        kinds[stretch.kind].sized(gen, &gene, stretch.amount);
    for (uint32_t i = 0; kinds[stretch.kind].repeated && i < stretch.amount; i++) {
        repay_loans(gen, false);
        kinds[stretch.kind].repeated(gen, &(Gene){random_next(&(Random){gene.bits + i}), 0});
    }
}

/* Only the outermost statements can pass every cell as a parameter. */
void gen_stretches(Gen *gen) {
    for (uint32_t i = 0; gen->number == 0 && !gen->unreachable && i < STRETCHES; i++) {
        Stretch stretch = gen->plan->stretches[i];
        uint32_t due =
            stretched(gen->plan, STRETCH_PARAMETERS) ? 0 : gen->last * stretch.place / 256;
        if (gen->has_stretched[i] || gen->next < due || !stretch.amount ||
            (kinds[stretch.kind].needs & gen->plan->avoid))
            continue;
        gen->has_stretched[i] = true;
        gen_stretch(gen, stretch);
    }
}
