/* From the header's genes to functions. */
#include "core/ir/split_edges.h"
#include "core/support/error.h"
#include "core/target/target.h"
#include "fuzz/edit/draft.h"
#include "fuzz/gen/state.h"
#include "fuzz/gen/vectors.h"
#include "fuzz/gen/wide.h"
#include "fuzz/random.h"

enum {
    MAIN_TRIPS = 16, /* the most that loops multiply a statement's runs by */
    CALLEE_TRIPS = 3,
    CALLEE_GENES = 6,
    MOST_LIVE_PAIRS = 16384 /* pressure times the amount of a stretch */
};

static Style draw_style(const Plan *plan, Gene *gene) {
    Style style = draw(gene, STYLE_COUNT);
    if (!plan_allows(plan, SHAPE_REDEFINITION) ||
        (style == STYLE_REDEFINE && stretched(plan, STRETCH_PARAMETERS)))
        return STYLE_SSA;
    return plan_allows(plan, SHAPE_BLOCK_PARAMETER) ? style : STYLE_REDEFINE;
}

/* Small; or just short of the reach of a displacement, so that spills push it over; or beyond. */
static uint32_t draw_object_bytes(const Plan *plan, Gene *gene) {
    uint32_t kind = draw(gene, 64);
    if (kind < 56 || !plan_allows(plan, SHAPE_FAR_ACCESS))
        return 64;
    return kind < 60 ? 32768 - 48 * (kind - 56) : 36000 * (kind - 59);
}

/* What the stretches ask of the body. A stretch of parameters takes either class. */
static uint32_t stretched_pressure(const Plan *plan, SwClass cls) {
    uint32_t pressure =
        stretched(plan, cls == SW_INT ? STRETCH_INT_PRESSURE : STRETCH_FLOAT_PRESSURE);
    bool floats = plan_allows(plan, SHAPE_FLOAT) && plan->salt % 3 == 0;
    uint32_t parameters = floats == (cls == SW_FLOAT) ? stretched(plan, STRETCH_PARAMETERS) : 0;
    return SW_MAX(pressure, parameters);
}

/* A callee has a cell for each argument, and few more unless its gene asks for main's pressure. */
static void make_cells(Gen *gen, Gene *gene) {
    const Plan *plan = gen->plan;
    const Prototype *prototype = &plan->functions[gen->number];
    bool crowded = one_in(gene, 4) || gen->number == BODY;
    for (uint32_t i = prototype->lead != ROLE_INT; i < prototype->argument_count; i++)
        gen->cell_count[prototype->arguments[i]]++;
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        uint32_t wanted = crowded ? plan->pressure[cls] : SW_MIN(plan->pressure[cls], 1);
        wanted += gen->number == BODY ? stretched_pressure(plan, cls) : 0;
        gen->cell_count[cls] = SW_MAX(gen->cell_count[cls], wanted);
        gen->cells[cls] = SW_NEW(gen->builder.arena, SwVar, gen->cell_count[cls]);
        gen->window.count[cls] = gen->style == STYLE_REDEFINE ? 0 : gen->cell_count[cls];
    }
}

/* Main has every statement gene, and a callee repeats a few of them. */
static void choose_genes(Gen *gen, Gene *gene) {
    const Plan *plan = gen->plan;
    size_t genes = SW_MAX((plan->size + GENE_BYTES - 1) / GENE_BYTES, HEADER_GENES);
    gen->end = (uint32_t)SW_MIN(genes - HEADER_GENES, GEN_MAX_INSTRUCTIONS);
    uint32_t closing = gen->cell_count[SW_INT] + gen->cell_count[SW_FLOAT] + 1;
    gen->capacity = plan->instructions - SW_MIN(plan->instructions, closing);
    gen->spare_trips = MAIN_TRIPS;
    if (gen->number == BODY) {
        gen->end += stretched(plan, STRETCH_LENGTH);
    } else {
        uint32_t pick = draw(gene, 256);
        gen->next = SW_MIN(pick / (CALLEE_GENES + 1) % 8, gen->end);
        gen->end = SW_MIN(gen->next + pick % (CALLEE_GENES + 1), gen->end);
        gen->capacity = GEN_MAX_INSTRUCTIONS;
        gen->spare_trips = CALLEE_TRIPS;
    }
    gen->last = gen->end;
}

/* The roles whose values live from the function's entry to its end, a bit for each. */
static unsigned draw_long_lives(const Gen *gen, Gene *gene) {
    const Plan *plan = gen->plan;
    Role lead = plan->functions[gen->number].lead;
    unsigned roles = lead == ROLE_INT ? 0 : 1U << lead;
    if (gen->kept[ROLE_UNUSABLE].count)
        roles |= 1U << ROLE_UNUSABLE;
    for (Role role = 0; gen->number == BODY && role < ROLE_COUNT; role++)
        if (has_role(plan, BODY, role) &&
            (stretched(plan, STRETCH_LIVES) || tries(plan, gene, FEATURE_LONG_LIVES, 6)))
            roles |= 1U << role;
    return roles;
}

static void gen_statements(Gen *gen, Gene *gene) {
    unsigned lives = draw_long_lives(gen, gene);
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (lives >> role & 1 && !gen->kept[role].count)
            begin_life(gen, gene, role);
    gen_sequence(gen, gen->end);
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (lives >> role & 1)
            end_life(gen, gene, role);
    if (gen->number == STARTER)
        gen_call_of(gen, gene, BODY, false);
    repay_loans(gen, true);
}

static Window draw_results(Gen *gen, Gene *gene) {
    const Plan *plan = gen->plan;
    if (has_feature(plan, FEATURE_SHORT_LIVES) && !stretched_pressure(plan, SW_INT) &&
        !stretched_pressure(plan, SW_FLOAT))
        return draw_cells(gen, gene);
    return (Window){.count = {gen->cell_count[SW_INT], gen->cell_count[SW_FLOAT]}};
}

static void gen_function(Plan *plan, uint32_t number) {
    SwProgram *program = plan->builder.program;
    const Prototype *prototype = &plan->functions[number];
    const char *name = program->symbols[prototype->symbol].name;
    Gene gene = prototype->outline;
    Gen gen = {.plan = plan,
               .builder = sw_build_function(plan->builder.arena, program, name),
               .number = number,
               .objects = {SW_NONE, SW_NONE},
               .wanted = ROLE_COUNT};
    gen.builder.function->variadic = prototype->variadic;
    gen.style = draw_style(plan, &gene);
    gen.object_bytes = draw_object_bytes(plan, &gene);
    make_cells(&gen, &gene);
    choose_genes(&gen, &gene);
    uint32_t expected = SW_MIN(5 * (gen.end - gen.next), gen.capacity) +
                        2 * gen.cell_count[SW_INT] + 2 * gen.cell_count[SW_FLOAT];
    sw_build_reserve(&gen.builder, expected, 3 * expected);
    sw_build_enter(&gen.builder, sw_build_block(&gen.builder, NULL), NULL, 0);
    gen_entry(&gen, &gene);
    gen_statements(&gen, &gene);
    gen_return(&gen, &gene, draw_results(&gen, &gene));
    SwFunction *fn = sw_build_finish(&gen.builder);
    program->symbols[prototype->symbol].function = fn;
}

/* What the target has no registers for. */
static ShapeSet lacking(const SwTarget *target) {
    bool floats = target->reg_count[SW_FLOAT] >= GEN_MIN_REGS;
    ShapeSet shapes = floats ? 0 : NEEDS(FLOAT);
    if (target->zero[SW_INT] == SW_NO_REG || (floats && target->zero[SW_FLOAT] == SW_NO_REG))
        shapes |= NEEDS(ZERO_REGISTER);
    if (target->quotient == SW_NO_REG)
        shapes |= NEEDS(DIVISION);
    if (target->frame_pointer == SW_NO_REG)
        shapes |= NEEDS(VARIABLE_ARRAY);
    if (target->callee_address == SW_NO_REG)
        shapes |= NEEDS(INDIRECT_CALL);
    if (!target->arg_count || target->result[SW_INT] == SW_NO_REG)
        shapes |= NEEDS(LIBRARY_CALL) | NEEDS(VARIADIC_CALL);
    return shapes;
}

/* Small sets are the likeliest, since they reach high pressure in few instructions. */
static uint8_t draw_reg_count(const Plan *plan, Gene *gene, uint8_t all) {
    static const uint8_t counts[16] = {4, 4, 4, 4, 4, 4, 5, 5, 6, 6, 7, 8, 8, 12, 16, 32};
    uint8_t count = counts[draw(gene, SW_COUNT(counts))];
    if (tries(plan, gene, FEATURE_SWARM, 12))
        count = (uint8_t)(GEN_MIN_REGS + draw(gene, 32));
    return stretched(plan, STRETCH_OPERANDS) > 2 * count ? all : SW_MIN(count, all);
}

/* Mostly up to a little more than the registers, and at times up to four times as many. */
static uint32_t draw_pressure(Gene *gene, uint32_t regs) {
    enum { USUAL = 232 };
    uint32_t pick = draw(gene, 256);
    if (pick < USUAL)
        return pick * (regs + 5) / USUAL;
    return regs + (pick - USUAL + 1) * 3 * regs / (256 - USUAL);
}

static void draw_machine(Plan *plan, const GenOptions *options, Gene *gene) {
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        uint8_t all = plan->target->reg_count[cls];
        uint8_t regs = draw_reg_count(plan, gene, all);
        if (options->regs.count[cls])
            regs = SW_MIN(options->regs.count[cls], all);
        plan->builder.program->regs.count[cls] = regs;
        uint32_t pressure = draw_pressure(gene, regs);
        pressure = SW_MIN(pressure, MOST_LIVE_PAIRS / SW_MAX(plan->stretches[0].amount, 1));
        plan->pressure[cls] = options->pressure ? options->pressure : pressure;
    }
    plan->pressure[SW_INT] = SW_MAX(plan->pressure[SW_INT], 1);
    if (has_feature(plan, FEATURE_VECTORS) || stretched(plan, STRETCH_FLOAT_PRESSURE))
        plan->pressure[SW_FLOAT] = SW_MAX(plan->pressure[SW_FLOAT], 1);
    if (!plan->pressure[SW_FLOAT] || !plan_allows(plan, SHAPE_FLOAT)) {
        plan->pressure[SW_FLOAT] = 0;
        plan->avoid |= NEEDS(FLOAT);
    }
}

/* Statements are laid out in an order that flows downwards, which an allocator may not count on. */
static SwProgram *reorder_blocks(const Plan *plan) {
    const SwFunction *fn = plan->builder.program->symbols[plan->functions[BODY].symbol].function;
    Draft draft = draft_open(plan->builder.arena, fn);
    uint32_t *layout = draft.layout.at;
    Random random = {plan->salt};
    for (uint32_t place = 1; place < fn->block_count; place++) {
        bool shuffles = has_feature(plan, FEATURE_SHUFFLE);
        uint32_t other = shuffles ? 1 + random_below(&random, place) : place;
        layout[place] = layout[other];
        layout[other] = fn->block_count - place;
    }
    return draft_close(&draft);
}

SwProgram *meet_needs(SwArena *arena, const GenOptions *options, SwProgram *program) {
    for (uint32_t i = 0; options->needs.split_edges && i < program->symbol_count; i++) {
        SwFunction **fn = &program->symbols[i].function;
        if (*fn)
            *fn = sw_split_critical_edges(arena, *fn).function;
    }
    return program;
}

bool generator_check_regs(const SwTarget *target, SwRegLimit *regs, SwError *error) {
    if (target->reg_count[SW_INT] < GEN_MIN_REGS)
        return sw_refuse(error, 0, "generated programs need %d integer registers, and %s has %u",
                         GEN_MIN_REGS, target->name, target->reg_count[SW_INT]);
    /* `--regs N` asks for N of each class, so one class may have fewer. */
    if (regs->count[SW_FLOAT] == regs->count[SW_INT])
        regs->count[SW_FLOAT] = SW_MIN(regs->count[SW_FLOAT], target->reg_count[SW_FLOAT]);
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        if (regs->count[cls] == UINT8_MAX)
            regs->count[cls] = target->reg_count[cls];
        else if (regs->count[cls] &&
                 regs->count[cls] < SW_MIN(GEN_MIN_REGS, target->reg_count[cls]))
            return sw_refuse(error, 0,
                             "generated programs need at least %d registers of each class",
                             GEN_MIN_REGS);
    }
    return sw_target_check_limit(target, *regs, error);
}

static Plan new_plan(SwArena *arena, const GenOptions *options, const uint8_t *bytes, size_t size) {
    return (Plan){.builder = sw_build_program(arena, options->target),
                  .target = options->target,
                  .bytes = bytes,
                  .size = size,
                  .hide_addresses = options->hide_addresses,
                  .clear_results = options->needs.clear_results,
                  .avoid = (options->avoid & (shape_bit((Shape)AVOIDABLE_SHAPES) - 1)) |
                           lacking(options->target),
                  .instructions =
                      options->instructions ? options->instructions : GEN_MAX_INSTRUCTIONS,
                  .features = options->vectors ? FEATURE_VECTORS : 0};
}

/* `shares` is NULL but in a swarm case. */
static SwProgram *follow_plan(Plan *plan, const GenOptions *options, Gene *shares) {
    if (!plan_allows(plan, SHAPE_REDEFINITION) && !plan_allows(plan, SHAPE_BLOCK_PARAMETER))
        plan->avoid |= NEEDS_JOINS;
    Gene gene = gene_at(plan, 0);
    draw_machine(plan, options, &gene);
    choose_shares(plan, shares);
    for (uint32_t number = 0; number < FUNCTIONS; number++)
        draw_prototype(plan, number);
    uint32_t first = has_feature(plan, FEATURE_STARTER) ? STARTER : BODY;
    callee_symbol(plan, first);
    for (uint32_t i = 0; i < FUNCTIONS; i++)
        if (plan->functions[(first + i) % FUNCTIONS].symbol != SW_NONE)
            gen_function(plan, (first + i) % FUNCTIONS);
    SwProgram *program = plan->builder.program;
    if (one_in(&gene, 12) || has_feature(plan, FEATURE_SHUFFLE))
        program = reorder_blocks(plan);
    if (has_feature(plan, FEATURE_VECTORS) && allows_vectors(options))
        program = with_vectors(plan->builder.arena, program, gene.bits);
    return meet_needs(plan->builder.arena, options, program);
}

SwProgram *generate(SwArena *arena, const GenOptions *options, const uint8_t *bytes, size_t size) {
    Plan plan = new_plan(arena, options, bytes, size);
    return follow_plan(&plan, options, NULL);
}

/* Real code lacks most shapes, and some faults show only where another shape is absent. */
static void draw_absences(Plan *plan, Gene *gene) {
    ShapeSet needed = has_feature(plan, FEATURE_VECTORS) ? NEEDS(FLOAT) | NEEDS(EARLY_RESULT) : 0;
    for (uint32_t i = 0; i < STRETCHES; i++)
        needed |= plan->stretches[i].kind == STRETCH_LIVES ? ~(ShapeSet)0
                                                           : stretch_needs(plan->stretches[i].kind);
    /* A join needs one of these two, and a function's style chooses between them anyway. */
    needed |= NEEDS(REDEFINITION) | NEEDS(BLOCK_PARAMETER);
    for (Shape shape = 0; shape < (Shape)AVOIDABLE_SHAPES; shape++)
        if (one_in(gene, shape == SHAPE_FLOAT ? 2 : 12))
            plan->avoid |= shape_bit(shape) & ~needed;
}

static void draw_features(Plan *plan, const GenOptions *options, Gene *gene) {
    static const struct {
        Feature feature;
        uint32_t odds;
    } features[] = {{FEATURE_SWARM, 1},      {FEATURE_TAILS, 2},       {FEATURE_ODDITIES, 3},
                    {FEATURE_LONG_LIVES, 4}, {FEATURE_SHORT_LIVES, 4}, {FEATURE_TAIL_CALLS, 6},
                    {FEATURE_STARTER, 6},    {FEATURE_SHUFFLE, 10},    {FEATURE_VECTORS, 8}};
    for (size_t i = 0; i < SW_COUNT(features); i++)
        if (one_in(gene, features[i].odds))
            plan->features |= features[i].feature;
    if (stretched(plan, STRETCH_FLOAT_PRESSURE) && one_in(gene, 2))
        plan->features |= FEATURE_VECTORS;
    if (!allows_vectors(options))
        plan->features &= ~(unsigned)FEATURE_VECTORS;
    draw_absences(plan, gene);
    if (!plan_allows(plan, SHAPE_CALL))
        plan->features &= ~(unsigned)FEATURE_STARTER;
}

SwProgram *generate_swarm(SwArena *arena, const GenOptions *options, const uint8_t *bytes,
                          size_t size) {
    const size_t prefix = (size_t)SWARM_GENES * GENE_BYTES;
    Gene gene = gene_at(&(Plan){.bytes = bytes, .size = size}, SWARM_GENES - 1);
    Plan plan = new_plan(arena, options, bytes + prefix, SW_MIN(size, MAX_SWARM_BYTES) - prefix);
    plan.salt = gene.bits;
    for (uint32_t i = 0; i < STRETCHES; i++)
        plan.stretches[i] = read_stretch(bytes, i);
    draw_features(&plan, options, &gene);
    return follow_plan(&plan, options, &gene);
}

SwProgram *generate_from_seed(SwArena *arena, const GenOptions *options, uint64_t seed) {
    size_t size = ((size_t)options->instructions + HEADER_GENES) * GENE_BYTES;
    uint8_t *bytes = SW_NEW(arena, uint8_t, size);
    random_fill(&(Random){seed}, bytes, size);
    return (allows_wide(options) ? generate_wide : generate)(arena, options, bytes, size);
}
