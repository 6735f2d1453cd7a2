/* Values with a role, such as a callee's address or a divisor. A statement makes its own just
 * before it needs one, unless an earlier statement has kept one for it. */
#include "fuzz/gen/state.h"

typedef SwVar Maker(Gen *gen, Gene *gene);

/* A constant, or what a cell holds now and may soon be replaced in. */
static SwVar make_value(Gen *gen, Gene *gene, SwClass cls) {
    return one_in(gene, 3) ? emit_constant(gen, gene, cls) : draw_value(gen, gene, cls);
}

static SwVar make_int(Gen *gen, Gene *gene) { return make_value(gen, gene, SW_INT); }
static SwVar make_float(Gen *gen, Gene *gene) { return make_value(gen, gene, SW_FLOAT); }

static SwVar make_identity(Gen *gen, Gene *gene) {
    (void)gene;
    return emit_address(gen, identity_symbol(gen->plan));
}

static SwVar make_leaf(Gen *gen, Gene *gene) {
    (void)gene;
    return emit_address(gen, callee_symbol(gen->plan, LEAF));
}

/* Odd and below 65,536, so a division neither traps nor overflows. */
static SwVar make_divisor(Gen *gen, Gene *gene) {
    SwVar low = emit_literal(gen, SW_OP_ZAPNOT, draw_value(gen, gene, SW_INT), 3);
    return emit_literal(gen, SW_OP_BIS, low, 1);
}

static SwVar make_index(Gen *gen, Gene *gene) {
    return emit_literal(gen, SW_OP_AND, draw_value(gen, gene, SW_INT), KEPT_INDEXES - 1);
}

static SwVar make_zero(Gen *gen, Gene *gene) {
    return emit_literal(gen, SW_OP_CMPULT, draw_value(gen, gene, SW_INT), 0);
}

static SwVar make_global(Gen *gen, Gene *gene) {
    SwVar base = emit_address(gen, data_symbol(gen->plan));
    if (!one_in(gene, 2))
        return base;
    SwVar index = emit_literal(gen, SW_OP_AND, draw_value(gen, gene, SW_INT), 15);
    return emit_op(gen, SW_OP_S8ADDL, index, base);
}

static SwInst new_word(Gen *gen, SwOp op) {
    SwInst inst = sw_inst(op);
    inst.area = SW_AREA_OBJECT;
    inst.ref = sw_build_object(&gen->builder, 8, 8, NULL);
    return inst;
}

static SwVar make_local(Gen *gen, Gene *gene) {
    (void)gene;
    return emit(gen, new_word(gen, SW_OP_LDI), SW_NONE, SW_NONE);
}

static SwVar make_size(Gen *gen, Gene *gene) {
    SwVar bytes = emit_literal(gen, SW_OP_AND, draw_value(gen, gene, SW_INT), 0x30);
    return emit_literal(gen, SW_OP_ADDL, bytes, 16);
}

/* An `undef`, or a variable with no definition at all. */
static SwVar make_undefined(Gen *gen, Gene *gene) {
    SwVar var = new_var(gen, draw_class(gen->plan, gene));
    SwInst undef = sw_inst(SW_OP_UNDEF);
    undef.def_count = 1;
    if (!one_in(gene, 4))
        sw_build_inst(&gen->builder, undef, (SwOperand[]){sw_var_operand(var)});
    return var;
}

static void use_leaf(Gen *gen, Gene *gene) { gen_call_of(gen, gene, LEAF, true); }

static void use_local(Gen *gen, Gene *gene) {
    SwClass cls = draw_class(gen->plan, gene);
    SwVar pointer = obtain(gen, gene, ROLE_LOCAL);
    emit(gen, memory_inst(cls, true, SW_AREA_NONE, 0), draw_value(gen, gene, cls), pointer);
    absorb(gen, gene, emit(gen, memory_inst(cls, false, SW_AREA_NONE, 0), pointer, SW_NONE));
}

static void use_int(Gen *gen, Gene *gene) { absorb(gen, gene, obtain(gen, gene, ROLE_INT)); }
static void use_float(Gen *gen, Gene *gene) { absorb(gen, gene, obtain(gen, gene, ROLE_FLOAT)); }

static const struct {
    Maker *make;
    Statement *use;
    ShapeSet needs;
} roles[ROLE_COUNT] = {
    [ROLE_INT] = {make_int, use_int, 0},
    [ROLE_FLOAT] = {make_float, use_float, NEEDS(FLOAT)},
    [ROLE_IDENTITY] = {make_identity, gen_identity_call, NEEDS(CALL) | NEEDS(INDIRECT_CALL)},
    [ROLE_LEAF] = {make_leaf, use_leaf, NEEDS(CALL) | NEEDS(INDIRECT_CALL)},
    [ROLE_DIVISOR] = {make_divisor, gen_division, NEEDS(DIVISION)},
    [ROLE_INDEX] = {make_index, gen_switch, NEEDS_JOINS | NEEDS(SWITCH)},
    [ROLE_ZERO] = {make_zero, gen_cold_path, 0},
    [ROLE_GLOBAL] = {make_global, gen_global_access, 0},
    [ROLE_LOCAL] = {make_local, use_local, 0},
    [ROLE_SIZE] = {make_size, gen_variable_array, NEEDS(VARIABLE_ARRAY)},
    [ROLE_UNUSABLE] = {make_undefined, gen_cold_path, NEEDS(UNDEFINED_VALUE)},
};

bool has_role(const Plan *plan, uint32_t function, Role role) {
    return !(roles[role].needs & plan->avoid) && (role != ROLE_LEAF || function < LEAF) &&
           (role != ROLE_IDENTITY || can_call_identity(plan));
}

void keep(Gen *gen, Role role, SwVar var) { SW_PUSH(gen->builder.arena, gen->kept[role], var); }

SwVar recall(Gen *gen, Gene *gene, Role role) {
    const SwIds *kept = &gen->kept[role];
    if (gen->wanted == role) {
        gen->wanted = ROLE_COUNT;
        return kept->at[kept->count - 1];
    }
    if (!kept->count || one_in(gene, role <= ROLE_FLOAT ? 2 : 8))
        return SW_NONE;
    return kept->at[draw(gene, kept->count)];
}

SwVar obtain(Gen *gen, Gene *gene, Role role) {
    SwVar var = recall(gen, gene, role);
    return var != SW_NONE ? var : roles[role].make(gen, gene);
}

/* As the parameter of a block that two edges enter, or of a loop that never goes round. */
static SwVar pass_as_parameter(Gen *gen, Gene *gene, SwVar var) {
    SwBuilder *builder = &gen->builder;
    SwVar parameter = new_var(gen, builder->vars.at[var].cls);
    uint32_t join = new_block(gen);
    uint32_t other = new_block(gen);
    if (one_in(gene, 2)) {
        emit_jump(gen);
        sw_build_edge(builder, join, &var, 1, 0);
        sw_build_enter(builder, join, &parameter, 1);
        emit_false_test(gen, gene);
        sw_build_edge(builder, join, &parameter, 1, 0);
        edge_to_block(gen, other);
        enter_block(gen, other);
        return parameter;
    }
    emit_test(gen, gene);
    sw_build_edge(builder, join, &var, 1, 0);
    edge_to_block(gen, other);
    enter_block(gen, other);
    SwVar copy = emit_copy(gen, var);
    emit_jump(gen);
    sw_build_edge(builder, join, &copy, 1, 0);
    sw_build_enter(builder, join, &parameter, 1);
    return parameter;
}

static SwVar pass_through_memory(Gen *gen, SwVar var) {
    SwInst access = new_word(gen, SW_OP_STL);
    emit(gen, access, var, SW_NONE);
    access.op = SW_OP_LDL;
    return emit(gen, access, SW_NONE, SW_NONE);
}

static SwVar pass_through_select(Gen *gen, Gene *gene, SwVar var) {
    SwInst select = sw_inst(SW_OP_SELLBS);
    select.def_count = 1;
    select.use_count = 3;
    SwVar result = new_var(gen, SW_INT);
    sw_build_inst(&gen->builder, select,
                  (SwOperand[]){sw_var_operand(result),
                                sw_var_operand(draw_value(gen, gene, SW_INT)), sw_var_operand(var),
                                sw_var_operand(var)});
    return result;
}

/* The same value from another kind of definition. Only an integer may be computed with. */
static SwVar disguise(Gen *gen, Gene *gene, SwVar var, bool is_integer) {
    enum { COPY = 2, PARAMETER, REDEFINED, SUM, LOADED, SELECTED, RETURNED, WAYS };
    uint32_t way = draw(gene, is_integer ? WAYS : SUM);
    if (way == PARAMETER && allows(gen, SHAPE_BLOCK_PARAMETER))
        return pass_as_parameter(gen, gene, var);
    if (way == REDEFINED && allows(gen, SHAPE_REDEFINITION)) {
        SwVar copy = emit_copy(gen, var);
        emit_copy(gen, var);
        return redefine(gen, copy);
    }
    if (way == SELECTED && allows(gen, SHAPE_TIED_RESULT))
        return pass_through_select(gen, gene, var);
    if (way == RETURNED && can_call_identity(gen->plan))
        return emit_identity_call(gen, gene, var);
    if (way == LOADED)
        return pass_through_memory(gen, var);
    if (way == SUM)
        return emit_literal(gen, SW_OP_ADDL, var, 0);
    return way == COPY ? emit_copy(gen, var) : var;
}

void begin_life(Gen *gen, Gene *gene, Role role) {
    SwVar var = obtain(gen, gene, role);
    keep(gen, role, disguise(gen, gene, var, role != ROLE_FLOAT && role != ROLE_UNUSABLE));
}

void end_life(Gen *gen, Gene *gene, Role role) {
    gen->wanted = role;
    roles[role].use(gen, gene);
    gen->wanted = ROLE_COUNT;
}

/* A value that outlives the statements after it. */
void gen_long_life(Gen *gen, Gene *gene) {
    Role role = draw(gene, ROLE_COUNT);
    role = has_role(gen->plan, gen->number, role) ? role : ROLE_INT;
    begin_life(gen, gene, role);
    gen_sequence(gen, draw_length(gen, gene, LONGEST_BODY));
    end_life(gen, gene, role);
}

/* A value that dies wherever a later statement last happens to read it. */
void gen_keepsake(Gen *gen, Gene *gene) {
    begin_life(gen, gene, draw_class(gen->plan, gene) == SW_INT ? ROLE_INT : ROLE_FLOAT);
}
