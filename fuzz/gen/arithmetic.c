/* Statements that compute in registers. */
#include "fuzz/gen/state.h"
#include "fuzz/random.h"

#include <string.h>

/* Appends `op` on `first` and on such further sources as the opcode table asks for. The second may
 * be a literal or a zero register, and the last of three is `last`. */
static SwVar emit_drawn(Gen *gen, Gene *gene, SwOp op, SwVar first, SwVar last) {
    const char *letters = sw_ops[op].uses;
    SwClass cls = letters[0] == 'f' ? SW_FLOAT : SW_INT;
    SwInst inst = sw_inst(op);
    SwOperand operands[4] = {[1] = sw_var_operand(first)};
    inst.def_count = inst.use_count = 1;
    uint32_t form = draw(gene, 8);
    if (letters[1] == 'l' && form >= 6) {
        inst.flags = SW_INST_LITERAL;
        inst.imm = draw(gene, 256);
    } else if (letters[1] && form == 5 && allows(gen, SHAPE_ZERO_REGISTER)) {
        operands[1 + inst.use_count++] = sw_reg_operand(gen->plan->target->zero[cls]);
    } else if (letters[1]) {
        operands[1 + inst.use_count++] = sw_var_operand(draw_value(gen, gene, cls));
    }
    if (last != SW_NONE)
        operands[1 + inst.use_count++] = sw_var_operand(last);
    operands[0] = sw_var_operand(new_var(gen, sw_ops[op].defs[0] == 'f' ? SW_FLOAT : SW_INT));
    sw_build_inst(&gen->builder, inst, operands);
    return operands[0].var;
}

/* An operation that keeps every bit of a cell's value replaces it. Any other is mixed into it. */
void gen_arithmetic(Gen *gen, Gene *gene) {
    static const SwOp reversible[] = {SW_OP_ADDL, SW_OP_SUBL, SW_OP_XOR, SW_OP_EQV};
    if (one_in(gene, 2)) {
        SwOp op = draw_op(gene, SW_OP_ADDL, SW_OP_SEXTH);
        absorb(gen, gene, emit_drawn(gen, gene, op, draw_value(gen, gene, SW_INT), SW_NONE));
        return;
    }
    SwOp op = reversible[draw(gene, SW_COUNT(reversible))];
    Cell cell = draw_cell(gen, gene, SW_INT);
    emit_drawn(gen, gene, op, cell_var(gen, cell), SW_NONE);
    assign(gen, cell);
}

/* An infinity or a NaN in a cell would hide all that is added to it later, so the operations that
 * soon give one send their bits to an integer cell. */
void gen_float_arithmetic(Gen *gen, Gene *gene) {
    if (one_in(gene, 3)) {
        SwOp op = draw_op(gene, SW_OP_FADDD, SW_OP_FCPYSN);
        SwVar result = emit_drawn(gen, gene, op, draw_source(gen, gene, SW_FLOAT), SW_NONE);
        absorb(gen, gene, emit_op(gen, SW_OP_FIMOVD, result, SW_NONE));
        return;
    }
    SwOp op = draw_op(gene, SW_OP_FADDD, SW_OP_FSUBD);
    Cell cell = draw_cell(gen, gene, SW_FLOAT);
    emit_drawn(gen, gene, op, cell_var(gen, cell), SW_NONE);
    assign(gen, cell);
}

void gen_conversion(Gen *gen, Gene *gene) {
    if (one_in(gene, 2)) {
        SwOp op = draw_op(gene, SW_OP_FCVTSD, SW_OP_FCVTDL_Z);
        SwVar converted = emit_op(gen, op, draw_value(gen, gene, SW_FLOAT), SW_NONE);
        op = draw_op(gene, SW_OP_FIMOVD, SW_OP_FIMOVS);
        absorb(gen, gene, emit_op(gen, op, converted, SW_NONE));
        return;
    }
    SwVar small = emit_op(gen, SW_OP_SEXTH, draw_value(gen, gene, SW_INT), SW_NONE);
    SwVar bits = emit_op(gen, SW_OP_IFMOVD, small, SW_NONE);
    absorb(gen, gene, emit_op(gen, draw_op(gene, SW_OP_FCVTLD, SW_OP_FCVTLS), bits, SW_NONE));
}

/* The tied source either dies here or lives on. */
void gen_select(Gen *gen, Gene *gene) {
    SwClass cls = draw_class(gen->plan, gene);
    SwOp op = cls == SW_INT ? draw_op(gene, SW_OP_SELEQ, SW_OP_SELLBS)
                            : draw_op(gene, SW_OP_FSELEQ, SW_OP_FSELGE);
    Cell cell = draw_cell(gen, gene, cls);
    SwVar result = emit_drawn(gen, gene, op, draw_value(gen, gene, cls), cell_var(gen, cell));
    if (one_in(gene, 2))
        assign(gen, cell);
    else
        absorb(gen, gene, result);
}

void gen_division(Gen *gen, Gene *gene) {
    SwOp op = draw_op(gene, SW_OP_DIVL, SW_OP_REMWU);
    SwVar divisor = obtain(gen, gene, ROLE_DIVISOR);
    SwVar dividend = one_in(gene, 8) ? divisor : draw_source(gen, gene, SW_INT);
    absorb(gen, gene, emit_op(gen, op, dividend, divisor));
}

/* Two cells trade values through copies; or one is copied to itself. */
void gen_swap(Gen *gen, Gene *gene) {
    SwClass cls = draw_class(gen->plan, gene);
    Cell first = draw_cell(gen, gene, cls);
    Cell second = draw_cell(gen, gene, cls);
    SwVar saved = cell_var(gen, first);
    if (first.index != second.index) {
        saved = emit_copy(gen, saved);
        emit_copy(gen, cell_var(gen, second));
        assign(gen, first);
    }
    emit_copy(gen, saved);
    assign(gen, second);
}

/* Beside a power of two, where an encoding changes; or an address far from its symbol. */
static SwVar emit_odd_constant(Gen *gen, Gene *gene) {
    uint64_t bits = (UINT64_C(1) << draw(gene, 64)) + draw(gene, 3) - 1;
    if (!one_in(gene, 4))
        return emit_immediate(gen, SW_OP_CONST, (int64_t)(one_in(gene, 2) ? -bits : bits));
    SwVar address = emit_address(gen, data_symbol(gen->plan));
    gen->builder.insts.at[gen->builder.insts.count - 1].imm = (int32_t)bits;
    return address;
}

SwVar emit_constant(Gen *gen, Gene *gene, SwClass cls) {
    if (cls == SW_INT && tries(gen->plan, gene, FEATURE_ODDITIES, 2))
        return emit_odd_constant(gen, gene);
    uint32_t kind = draw(gene, 4);
    uint32_t small = draw(gene, 256);
    if (kind == 3 && allows(gen, SHAPE_ZERO_REGISTER)) {
        SwInst inst = sw_inst(cls == SW_INT ? SW_OP_MOV : SW_OP_FMOV);
        inst.def_count = inst.use_count = 1;
        SwOperand operands[] = {sw_var_operand(new_var(gen, cls)),
                                sw_reg_operand(gen->plan->target->zero[cls])};
        sw_build_inst(&gen->builder, inst, operands);
        return operands[0].var;
    }
    if (cls == SW_FLOAT) {
        double value = (small - 100.0) / 7;
        int64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        return emit_immediate(gen, SW_OP_FCONST, bits);
    }
    if (kind == 2 && !gen->plan->hide_addresses)
        return emit_address(gen, data_symbol(gen->plan));
    return emit_immediate(gen, SW_OP_CONST, kind ? (int64_t)random_next(&(Random){small}) : small);
}

/* A cell hands its value on, and becomes a constant. */
void gen_constant(Gen *gen, Gene *gene) {
    Cell cell = draw_cell(gen, gene, draw_class(gen->plan, gene));
    SwVar old = emit_copy(gen, cell_var(gen, cell));
    emit_constant(gen, gene, cell.cls);
    assign(gen, cell);
    absorb(gen, gene, old);
}

/* A burst of pressure: constants, copies and computed values, all on loan. */
void gen_temporaries(Gen *gen, Gene *gene) {
    SwClass cls = draw_class(gen->plan, gene);
    for (uint32_t count = widen(gen->plan, gene, 1 + draw(gene, 3), MAX_LOANS); count > 0;
         count--) {
        uint32_t kind = draw(gene, 3);
        SwVar value = draw_value(gen, gene, cls);
        if (kind == 0)
            value = emit_constant(gen, gene, cls);
        else if (kind == 1)
            value = emit_copy(gen, value);
        else
            value = emit_mix(gen, value, draw_value(gen, gene, cls));
        lend(gen, gene, (Loan){.var = value, .into.cls = cls});
    }
}

void gen_dead_result(Gen *gen, Gene *gene) {
    SwClass cls = draw_class(gen->plan, gene);
    uint32_t kind = draw(gene, 4);
    SwVar value = draw_value(gen, gene, cls);
    if (kind == 3)
        emit_constant(gen, gene, cls);
    else if (kind == 2)
        emit_copy(gen, value);
    else
        emit_mix(gen, value, draw_value(gen, gene, cls));
}

static bool can_emit(const Gen *gen, SwOp op) {
    bool floats = sw_ops[op].defs[0] == 'f' || sw_ops[op].uses[0] == 'f';
    return !sw_op_is(op, SW_IS_DIVIDE) && !sw_ops[op].bytes &&
           (!floats || allows(gen, SHAPE_FLOAT)) &&
           (!sw_op_is(op, SW_IS_TIED) || allows(gen, SHAPE_TIED_RESULT)) &&
           (!sw_op_is(op, SW_IS_EARLY) || allows(gen, SHAPE_EARLY_RESULT));
}

/* Any operation that cannot trap. Its sources may repeat, and any but a tied one may be zero. */
void gen_any_instruction(Gen *gen, Gene *gene) {
    SwOp op = one_in(gene, 6) ? draw_op(gene, SW_OP_LDI, SW_OP_LDIH)
                              : draw_op(gene, SW_OP_ADDL, SW_OP_FIMOVS);
    SwInst inst = sw_inst(can_emit(gen, op) ? op : SW_OP_LDI);
    const SwOpInfo *info = &sw_ops[inst.op];
    SwClass cls = sw_letter_class(info->uses[0]);
    SwOperand operands[4] = {sw_var_operand(new_var(gen, sw_letter_class(info->defs[0])))};
    SwVar repeated = draw_source(gen, gene, cls);
    for (inst.def_count = 1; info->uses[inst.use_count]; inst.use_count++) {
        uint32_t kind = draw(gene, 4);
        bool is_tied = sw_op_is(inst.op, SW_IS_TIED) && !info->uses[inst.use_count + 1];
        operands[1 + inst.use_count] =
            kind == 3 && !is_tied && allows(gen, SHAPE_ZERO_REGISTER)
                ? sw_reg_operand(gen->plan->target->zero[cls])
                : sw_var_operand(kind == 2 ? draw_value(gen, gene, cls) : repeated);
    }
    if (info->form == SW_FORM_MEMORY)
        inst.imm = draw_displacement(gene);
    sw_build_inst(&gen->builder, inst, operands);
    lend(gen, gene, (Loan){.var = operands[0].var, .into.cls = SW_INT});
}
