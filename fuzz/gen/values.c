/* Genes, instructions, cells and loans: what statements are made of. */
#include "fuzz/gen/state.h"
#include "fuzz/random.h"

enum { LONGEST_LOAN = 12, USUAL_LOANS = 8 };

Gene gene_at(const Plan *plan, uint32_t index) {
    Gene gene = {0};
    size_t start = (size_t)index * GENE_BYTES;
    if (start >= plan->size && index >= HEADER_GENES && has_feature(plan, FEATURE_SWARM))
        return (Gene){random_next(&(Random){plan->salt ^ (uint64_t)index << 32}), 0};
    for (size_t i = 0; i < GENE_BYTES && start + i < plan->size; i++)
        gene.bits |= (uint64_t)plan->bytes[start + i] << 8 * i;
    return gene;
}

static uint32_t draw_byte(Gene *gene) {
    uint32_t place = gene->drawn++;
    if (place < GENE_BYTES || !gene->bits)
        return gene->bits >> 8 * (place % GENE_BYTES) & 0xFF;
    return random_next(&(Random){gene->bits + place * (UINT64_C(1) << 56) + (place >> 8)}) & 0xFF;
}

uint32_t draw(Gene *gene, uint32_t bound) {
    uint32_t number = draw_byte(gene);
    for (uint32_t rest = (bound - 1) >> 8; rest; rest >>= 8)
        number = number << 8 | draw_byte(gene);
    return number % bound;
}

uint32_t widen(const Plan *plan, Gene *gene, uint32_t count, uint32_t most) {
    while (count < most && tries(plan, gene, FEATURE_TAILS, 4)) {
        count = 2 * count + 1 + draw(gene, 2);
        count = SW_MIN(count, most);
    }
    return count;
}

uint32_t draw_length(const Gen *gen, Gene *gene, uint32_t bound) {
    uint32_t length = draw(gene, bound);
    if (tries(gen->plan, gene, FEATURE_TAILS, 8))
        return draw(gene, 2 * gen->last + 1);
    return length;
}

SwClass draw_class(const Plan *plan, Gene *gene) {
    return one_in(gene, 2) && plan_allows(plan, SHAPE_FLOAT) ? SW_FLOAT : SW_INT;
}

SwVar new_var(Gen *gen, SwClass cls) { return sw_build_var(&gen->builder, cls, NULL); }

static SwClass class_of(const Gen *gen, SwVar var) { return gen->builder.vars.at[var].cls; }

SwVar emit(Gen *gen, SwInst inst, SwVar first, SwVar second) {
    SwOperand operands[3];
    SwVar result = SW_NONE;
    int letter = sw_op_is(inst.op, SW_IS_TERMINATOR) ? '\0' : sw_ops[inst.op].defs[0];
    if (letter) {
        result = new_var(gen, letter == 'f' ? SW_FLOAT : SW_INT);
        operands[inst.def_count++] = sw_var_operand(result);
    }
    if (first != SW_NONE)
        operands[inst.def_count + inst.use_count++] = sw_var_operand(first);
    if (second != SW_NONE)
        operands[inst.def_count + inst.use_count++] = sw_var_operand(second);
    sw_build_inst(&gen->builder, inst, operands);
    return result;
}

SwVar emit_op(Gen *gen, SwOp op, SwVar first, SwVar second) {
    return emit(gen, sw_inst(op), first, second);
}

SwVar emit_literal(Gen *gen, SwOp op, SwVar first, uint32_t literal) {
    SwInst inst = sw_inst(op);
    inst.flags = SW_INST_LITERAL;
    inst.imm = literal;
    return emit(gen, inst, first, SW_NONE);
}

SwVar emit_immediate(Gen *gen, SwOp op, int64_t imm) {
    SwInst inst = sw_inst(op);
    inst.imm = imm;
    return emit(gen, inst, SW_NONE, SW_NONE);
}

SwVar emit_address(Gen *gen, uint32_t symbol) {
    SwInst inst = sw_inst(SW_OP_ADDR);
    inst.ref = symbol;
    return emit(gen, inst, SW_NONE, SW_NONE);
}

SwVar emit_copy(Gen *gen, SwVar var) {
    return emit_op(gen, class_of(gen, var) == SW_INT ? SW_OP_MOV : SW_OP_FMOV, var, SW_NONE);
}

SwVar emit_mix(Gen *gen, SwVar kept, SwVar added) {
    if (class_of(gen, kept) == SW_INT)
        return emit_op(gen, SW_OP_ADDL, kept, added);
    if (allows(gen, SHAPE_EARLY_RESULT))
        return emit_op(gen, SW_OP_FADDD, kept, added);
    SwVar kept_bits = emit_op(gen, SW_OP_FIMOVD, kept, SW_NONE);
    SwVar added_bits = emit_op(gen, SW_OP_FIMOVD, added, SW_NONE);
    return emit_op(gen, SW_OP_IFMOVD, emit_op(gen, SW_OP_ADDL, kept_bits, added_bits), SW_NONE);
}

static Cell writable_cell(const Gen *gen, SwClass cls, uint32_t number) {
    if (gen->style != STYLE_SSA)
        return (Cell){cls, number % gen->cell_count[cls]};
    return (Cell){cls, gen->window.first[cls] + number % gen->window.count[cls]};
}

Cell draw_cell(Gen *gen, Gene *gene, SwClass cls) {
    return writable_cell(gen, cls, draw(gene, gen->cell_count[cls]));
}

SwVar draw_value(Gen *gen, Gene *gene, SwClass cls) {
    SwVar cell = gen->cells[cls][draw(gene, gen->cell_count[cls])];
    SwVar kept = recall(gen, gene, cls == SW_INT ? ROLE_INT : ROLE_FLOAT);
    return kept == SW_NONE ? cell : kept;
}

SwVar draw_source(Gen *gen, Gene *gene, SwClass cls) {
    SwVar value = draw_value(gen, gene, cls);
    if (!one_in(gene, 4))
        return value;
    return cls == SW_INT ? emit_literal(gen, SW_OP_EQV, value, 1)
                         : emit_op(gen, SW_OP_FCPYSN, value, value);
}

static SwVar *last_result(const Gen *gen) {
    const SwBuilder *builder = &gen->builder;
    return &builder->operands.at[builder->insts.at[builder->insts.count - 1].first_operand].var;
}

SwVar redefine(Gen *gen, SwVar var) { return *last_result(gen) = var; }

void assign(Gen *gen, Cell cell) {
    if (cell.index - gen->window.first[cell.cls] < gen->window.count[cell.cls])
        gen->cells[cell.cls][cell.index] = *last_result(gen);
    else
        redefine(gen, cell_var(gen, cell));
}

static void mix_into(Gen *gen, Cell cell, SwVar var) {
    if (class_of(gen, var) != cell.cls)
        var = emit_op(gen, SW_OP_FIMOVD, var, SW_NONE);
    emit_mix(gen, cell_var(gen, cell), var);
    assign(gen, cell);
}

void absorb(Gen *gen, Gene *gene, SwVar var) {
    mix_into(gen, draw_cell(gen, gene, class_of(gen, var)), var);
}

static void repay(Gen *gen, const Loan *loan) {
    SwVar value = loan->stored ? emit(gen, loan->load, loan->var, SW_NONE) : loan->var;
    mix_into(gen, writable_cell(gen, loan->into.cls, loan->into.index), value);
}

void lend(Gen *gen, Gene *gene, Loan loan) {
    loan.into.index = draw(gene, gen->cell_count[loan.into.cls]);
    loan.due = gen->next + draw_length(gen, gene, LONGEST_LOAN);
    loan.depth = gen->depth;
    uint32_t room = has_feature(gen->plan, FEATURE_TAILS) ? MAX_LOANS : USUAL_LOANS;
    if (gen->loan_count == room || gen->unreachable)
        repay(gen, &loan);
    else
        gen->loans[gen->loan_count++] = loan;
}

void repay_loans(Gen *gen, bool sequence_ends) {
    if (gen->unreachable)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < gen->loan_count; i++) {
        Loan loan = gen->loans[i];
        if (loan.due <= gen->next || (sequence_ends && loan.depth >= gen->depth))
            repay(gen, &loan);
        else
            gen->loans[kept++] = loan;
    }
    gen->loan_count = kept;
}
