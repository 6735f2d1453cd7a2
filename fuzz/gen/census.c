#include "fuzz/gen/census.h"

#include "core/analysis/cfg.h"

#include <stdlib.h>

/* Larger values share the tally's last entry. */
enum { MOST_TALLIED = 1 << 20 };

const char *const measure_names[MEASURE_COUNT] = {
    [MEASURE_INSTRUCTIONS] = "instructions",
    [MEASURE_BLOCKS] = "blocks",
    [MEASURE_VARIABLES] = "variables",
    [MEASURE_BLOCK_LENGTH] = "block-length",
    [MEASURE_SUCCESSORS] = "successors",
    [MEASURE_PREDECESSORS] = "predecessors",
    [MEASURE_PARAMETERS] = "block-parameters",
    [MEASURE_LOOP_DEPTH] = "loop-depth",
    [MEASURE_INT_PRESSURE] = "int-pressure",
    [MEASURE_FLOAT_PRESSURE] = "float-pressure",
    [MEASURE_OPERANDS] = "operands",
    [MEASURE_USES] = "uses-of-a-variable",
    [MEASURE_DEFINITIONS] = "defs-of-a-variable",
    [MEASURE_CALLS] = "calls",
    [MEASURE_TAIL_CALLS] = "tail-calls",
    [MEASURE_RECURSIVE_CALLS] = "recursive-calls",
    [MEASURE_RETURNS] = "returns",
    [MEASURE_TRAPS] = "traps",
    [MEASURE_SYMBOLS] = "symbols",
    [MEASURE_OBJECTS] = "stack-objects",
    [MEASURE_OBJECT_BYTES] = "object-bytes",
    [MEASURE_ALIGNMENT] = "object-alignment",
    [MEASURE_ARGUMENT_BYTES] = "stack-argument-bytes",
    [MEASURE_DISPLACEMENT] = "displacement",
    [MEASURE_LIFE] = "life",
    [MEASURE_CONSTANT_LIFE] = "life-of-constant",
    [MEASURE_CALLEE_LIFE] = "life-of-callee",
    [MEASURE_DIVISOR_LIFE] = "life-of-divisor",
    [MEASURE_POINTER_LIFE] = "life-of-pointer",
    [MEASURE_CONDITION_LIFE] = "life-of-condition",
    [MEASURE_INDEX_LIFE] = "life-of-switch-index",
    [MEASURE_ARRAY_SIZE_LIFE] = "life-of-array-size",
};

typedef struct {
    uint32_t uses, definitions;
    uint32_t birth;
    bool is_constant;
} VarRecord;

typedef struct {
    const SwFunction *fn;
    uint32_t value[MEASURE_COUNT];
    VarRecord *vars;
    bool *names_symbol;
    uint32_t time; /* instructions so far, along the flow and not the layout */
} Survey;

static void raise_to(uint32_t *value, uint32_t least) { *value = SW_MAX(*value, least); }

static void note_definition(Survey *survey, SwVar var, bool is_constant) {
    VarRecord *record = &survey->vars[var];
    if (!record->definitions++)
        record->birth = survey->time;
    record->is_constant = is_constant && record->definitions == 1;
    raise_to(&survey->value[MEASURE_DEFINITIONS], record->definitions);
}

static void note_use(Survey *survey, SwVar var, Measure role) {
    if (var == SW_NONE)
        return;
    VarRecord *record = &survey->vars[var];
    uint32_t life = record->definitions ? survey->time - record->birth : 0;
    raise_to(&survey->value[MEASURE_USES], ++record->uses);
    raise_to(&survey->value[MEASURE_LIFE], life);
    raise_to(&survey->value[MEASURE_CONSTANT_LIFE], record->is_constant ? life : 0);
    raise_to(&survey->value[role], life);
}

static Measure role_of(const SwInst *inst, uint32_t source) {
    if (sw_has_callee(inst))
        return inst->ref == SW_NONE && source == 0 ? MEASURE_CALLEE_LIFE : MEASURE_LIFE;
    if (sw_op_is(inst->op, SW_IS_DIVIDE) && source == 1)
        return MEASURE_DIVISOR_LIFE;
    if (sw_ops[inst->op].bytes && !inst->area && source + 1 == inst->use_count)
        return MEASURE_POINTER_LIFE;
    return sw_ops[inst->op].edges == 2 ? MEASURE_CONDITION_LIFE
           : inst->op == SW_OP_SWITCH  ? MEASURE_INDEX_LIFE
           : inst->op == SW_OP_ALLOCA  ? MEASURE_ARRAY_SIZE_LIFE
                                       : MEASURE_LIFE;
}

static void note_symbol(Survey *survey, const SwInst *inst) {
    const SwFunction *fn = survey->fn;
    survey->value[MEASURE_SYMBOLS] += !survey->names_symbol[inst->ref];
    survey->names_symbol[inst->ref] = true;
    survey->value[MEASURE_RECURSIVE_CALLS] +=
        sw_has_callee(inst) && fn->program->symbols[inst->ref].function == fn;
}

static void survey_inst(Survey *survey, const SwInst *inst) {
    const SwFunction *fn = survey->fn;
    uint32_t *value = survey->value;
    survey->time++;
    for (uint32_t i = 0; i < inst->use_count; i++)
        note_use(survey, sw_uses(fn, inst)[i].var, role_of(inst, i));
    for (uint32_t i = 0; i < inst->def_count; i++)
        note_definition(survey, sw_defs(fn, inst)[i].var, sw_inst_is_remat(fn, inst));
    if ((sw_has_callee(inst) || inst->op == SW_OP_ADDR) && inst->ref != SW_NONE)
        note_symbol(survey, inst);
    if (sw_ops[inst->op].form == SW_FORM_MEMORY && !inst->area)
        raise_to(&value[MEASURE_DISPLACEMENT], (uint32_t)llabs(inst->imm));
    raise_to(&value[MEASURE_OPERANDS], (uint32_t)inst->def_count + inst->use_count);
    value[MEASURE_CALLS] += inst->op == SW_OP_CALL;
    value[MEASURE_TAIL_CALLS] += (inst->flags & SW_INST_TAIL) != 0;
    value[MEASURE_RETURNS] += inst->op == SW_OP_RET;
    value[MEASURE_TRAPS] += inst->op == SW_OP_TRAP;
}

static void survey_block(Survey *survey, const SwCfg *cfg, uint32_t number) {
    const SwFunction *fn = survey->fn;
    const SwBlock *block = &fn->blocks[number];
    for (uint32_t i = 0; i < block->param_count; i++)
        note_definition(survey, sw_params(fn, block)[i], false);
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++)
        survey_inst(survey, &fn->insts[at]);
    for (uint32_t edge = 0; edge < block->edge_count; edge++)
        for (uint32_t i = 0; i < sw_edges(fn, block)[edge].arg_count; i++)
            note_use(survey, sw_args(fn, &sw_edges(fn, block)[edge])[i], MEASURE_LIFE);
    raise_to(&survey->value[MEASURE_BLOCK_LENGTH], block->inst_count);
    raise_to(&survey->value[MEASURE_SUCCESSORS], block->edge_count);
    raise_to(&survey->value[MEASURE_PREDECESSORS], sw_list(&cfg->preds.in_edges, number).count);
    raise_to(&survey->value[MEASURE_PARAMETERS], block->param_count);
    raise_to(&survey->value[MEASURE_LOOP_DEPTH], cfg->depth[number]);
}

/* Raises each of `most` to the function's measure. */
static void measure_function(SwArena *arena, const SwFunction *fn, uint32_t *most) {
    Survey survey = {fn,
                     {[MEASURE_INSTRUCTIONS] = fn->inst_count,
                      [MEASURE_BLOCKS] = fn->block_count,
                      [MEASURE_VARIABLES] = fn->var_count,
                      [MEASURE_OBJECTS] = fn->object_count,
                      [MEASURE_ARGUMENT_BYTES] = fn->outgoing_bytes},
                     SW_NEW(arena, VarRecord, fn->var_count),
                     SW_NEW(arena, bool, fn->program->symbol_count),
                     0};
    SwCfg cfg = sw_cfg(arena, fn);
    for (uint32_t place = 0; place < cfg.reachable; place++)
        survey_block(&survey, &cfg, cfg.order[place]);
    for (const SwObject *object = fn->objects; object < fn->objects + fn->object_count; object++) {
        survey.value[MEASURE_OBJECT_BYTES] += object->size;
        raise_to(&survey.value[MEASURE_ALIGNMENT], object->align);
    }
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        raise_to(&most[measure], survey.value[measure]);
}

static void tally(SwArena *arena, Census *census, Measure measure, uint32_t value) {
    raise_to(&census->most[measure], value);
    value = SW_MIN(value, MOST_TALLIED);
    while (census->tally[measure].count <= value)
        SW_PUSH(arena, census->tally[measure], 0);
    census->tally[measure].at[value]++;
}

void census_add(SwArena *arena, Census *census, const SwProgram *program) {
    SW_SCRATCH(scratch, arena);
    Shapes shapes = shapes_count(scratch, program);
    uint32_t most[MEASURE_COUNT] = {[MEASURE_INT_PRESSURE] = shapes.pressure[SW_INT],
                                    [MEASURE_FLOAT_PRESSURE] = shapes.pressure[SW_FLOAT]};
    SwWideShapes wide = 0;
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const SwFunction *fn = program->symbols[i].function;
        if (!fn)
            continue;
        measure_function(scratch, fn, most);
        wide |= sw_wide_shapes(fn);
        for (uint32_t at = 0; at < fn->inst_count; at++)
            census->has_op[fn->insts[at].op] = true;
    }
    census->programs++;
    census->instructions += shapes.instructions;
    for (SwWideShape shape = 0; shape < SW_WIDE_COUNT; shape++)
        census->with_wide[shape] += wide >> shape & 1;
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
        census->with[shape] += shapes.count[shape] > 0;
        census->total[shape] += shapes.count[shape];
    }
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        tally(arena, census, measure, most[measure]);
}

void census_add_functions(SwArena *arena, Census *census, const SwProgram *program) {
    for (uint32_t i = 0; i < program->symbol_count; i++)
        if (program->symbols[i].function)
            census_add(arena, census,
                       &(SwProgram){.symbols = &program->symbols[i], .symbol_count = 1});
}

uint32_t census_percentile(const Census *census, Measure measure, uint32_t percent) {
    uint64_t programs = 0;
    for (uint32_t value = 0; value < SW_MIN(census->tally[measure].count, MOST_TALLIED); value++) {
        programs += census->tally[measure].at[value];
        if (100 * programs >= percent * census->programs)
            return value;
    }
    return census->most[measure];
}
