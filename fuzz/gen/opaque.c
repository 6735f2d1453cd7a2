/* Opaque instructions with any mix of constraints.
 *
 * Each operand is first given a register that meets its constraints, and only then perhaps fixed to
 * it. That assignment is a witness that the instruction can be allocated, however tight it is. */
#include "core/support/set.h"
#include "fuzz/gen/state.h"

enum { USUAL_SOURCES = 4, USUAL_RESULTS = 3 };

typedef struct {
    SwOperand sources[SW_MAX_OPERANDS], results[SW_MAX_OPERANDS];
    SwReg witness[SW_MAX_OPERANDS];
    uint32_t source_count, result_count;
    SwRegSet inside, outside; /* the allocator's registers, and the target's other ones */
    SwRegSet read, written;   /* by the witness */
    SwClass cls;              /* of most operands, so that they compete */
} Opaque;

static SwReg draw_reg(Gene *gene, SwRegSet set) {
    for (uint32_t skip = set ? draw(gene, sw_reg_count(set)) : 0; skip > 0; skip--)
        sw_take_reg(&set);
    return sw_first_reg(set);
}

/* A witness from `choices`, or SW_NO_REG. Only a fixed operand may lie outside the allocator's set.
 */
static SwReg place(Gen *gen, Gene *gene, const Opaque *opaque, SwRegSet choices, SwReg *fixed) {
    bool fix = one_in(gene, 3) && allows(gen, SHAPE_OPAQUE_FIXED);
    bool outside = fix && one_in(gene, 4) && (choices & opaque->outside);
    SwReg reg = draw_reg(gene, choices & (outside ? opaque->outside : opaque->inside));
    *fixed = fix ? reg : SW_NO_REG;
    return reg;
}

static SwClass operand_class(const Gen *gen, Gene *gene, const Opaque *opaque) {
    return one_in(gene, 4) ? draw_class(gen->plan, gene) : opaque->cls;
}

static void add_source(Gen *gen, Gene *gene, Opaque *opaque) {
    SwClass cls = operand_class(gen, gene, opaque);
    SwOperand source = {0};
    SwReg reg = place(gen, gene, opaque, sw_class_regs(cls) & ~opaque->read, &source.reg);
    if (reg == SW_NO_REG)
        return;
    source.var = draw_source(gen, gene, cls);
    opaque->read |= sw_reg_bit(reg);
    opaque->witness[opaque->source_count] = reg;
    opaque->sources[opaque->source_count++] = source;
}

/* Ties the result to an unfixed source whose register is free, and returns that; or SW_NO_REG. */
static SwReg tie(Gene *gene, const Opaque *opaque, SwOperand *result) {
    uint32_t source = draw(gene, opaque->source_count);
    SwReg reg = opaque->witness[source];
    if (sw_is_fixed(&opaque->sources[source]) || sw_has_reg(opaque->written, reg))
        return SW_NO_REG;
    result->tied = (uint8_t)(source + 1);
    result->reg = SW_NO_REG;
    return reg;
}

static void add_result(Gen *gen, Gene *gene, Opaque *opaque) {
    SwOperand result = {0};
    uint32_t kind = draw(gene, 3);
    SwReg reg = SW_NO_REG;
    if (kind == 1 && opaque->source_count && allows(gen, SHAPE_TIED_RESULT))
        reg = tie(gene, opaque, &result);
    if (reg == SW_NO_REG) {
        result.early = kind == 2 && allows(gen, SHAPE_EARLY_RESULT);
        SwRegSet taken = opaque->written | (result.early ? opaque->read : 0);
        SwRegSet choices = sw_class_regs(operand_class(gen, gene, opaque)) & ~taken;
        reg = place(gen, gene, opaque, choices, &result.reg);
    }
    if (reg == SW_NO_REG)
        return;
    result.var = new_var(gen, sw_reg_class(reg));
    opaque->written |= sw_reg_bit(reg);
    opaque->results[opaque->result_count++] = result;
}

static SwRegSet draw_clobbers(Gen *gen, Gene *gene, const Opaque *opaque) {
    if (!one_in(gene, 3) || !allows(gen, SHAPE_OPAQUE_CLOBBER))
        return 0;
    if (one_in(gene, 8))
        return opaque->inside;
    SwRegSet clobbers = sw_reg_bit(draw_reg(gene, opaque->inside | opaque->outside));
    for (uint32_t more = draw(gene, 4); more > 0; more--)
        clobbers |= sw_reg_bit(draw_reg(gene, opaque->inside));
    return clobbers;
}

static void emit_opaque(Gen *gen, Gene *gene, SwOp op, const Opaque *opaque) {
    SwInst inst = sw_inst(op);
    inst.name = "mix";
    inst.flags = one_in(gene, 2) && op == SW_OP_OPAQUE ? SW_INST_PURE : 0;
    inst.clobbers = draw_clobbers(gen, gene, opaque);
    if (gen->plan->clear_results)
        inst.clobbers &= ~opaque->written;
    SwOperand operands[2 * SW_MAX_OPERANDS];
    for (; inst.def_count < opaque->result_count; inst.def_count++)
        operands[inst.def_count] = opaque->results[inst.def_count];
    for (; inst.use_count < opaque->source_count; inst.use_count++)
        operands[inst.def_count + inst.use_count] = opaque->sources[inst.use_count];
    if (inst.flags && inst.def_count == 1 && !inst.use_count && !inst.clobbers &&
        operands[0].reg == SW_NO_REG && !operands[0].early)
        inst.flags = SW_INST_REMAT;
    sw_build_inst(&gen->builder, inst, operands);
}

static void open_opaque(Gen *gen, Gene *gene, Opaque *opaque) {
    const SwTarget *target = gen->plan->target;
    SwRegSet usable = sw_target_regs(target, (SwRegLimit){0}) & ~sw_reg_bit(target->frame_pointer);
    if (!allows(gen, SHAPE_FLOAT))
        usable &= sw_class_regs(SW_INT);
    SwRegSet inside = sw_target_regs(target, gen->plan->builder.program->regs);
    *opaque = (Opaque){
        .inside = usable & inside, .outside = usable & ~inside, .cls = draw_class(gen->plan, gene)};
}

static void gen_operands(Gen *gen, Gene *gene, Opaque *opaque, uint32_t sources, uint32_t results) {
    while (sources-- > 0)
        add_source(gen, gene, opaque);
    for (uint32_t i = 0; i < results && (i == 0 || allows(gen, SHAPE_SEVERAL_RESULTS)); i++)
        add_result(gen, gene, opaque);
    emit_opaque(gen, gene, SW_OP_OPAQUE, opaque);
    for (uint32_t i = 0; i < opaque->result_count; i++)
        if (i == 0 || !one_in(gene, 6))
            lend(gen, gene, (Loan){.var = opaque->results[i].var, .into.cls = SW_INT});
}

void gen_opaque(Gen *gen, Gene *gene) {
    Opaque opaque;
    open_opaque(gen, gene, &opaque);
    uint32_t sources = widen(gen->plan, gene, draw(gene, USUAL_SOURCES + 1), SW_MAX_OPERANDS);
    uint32_t results = 1 + draw(gene, allows(gen, SHAPE_SEVERAL_RESULTS) ? USUAL_RESULTS : 1);
    results = tries(gen->plan, gene, FEATURE_SWARM, 6) ? 0 : results;
    gen_operands(gen, gene, &opaque, sources, widen(gen->plan, gene, results, SW_MAX_OPERANDS));
}

void gen_opaque_of(Gen *gen, Gene *gene, uint32_t sources) {
    Opaque opaque;
    open_opaque(gen, gene, &opaque);
    gen_operands(gen, gene, &opaque, sources, one_in(gene, 3) ? draw(gene, sources) : sources);
}

void emit_opaque_branch(Gen *gen, Gene *gene) {
    Opaque opaque;
    open_opaque(gen, gene, &opaque);
    uint32_t sources = widen(gen->plan, gene, draw(gene, USUAL_SOURCES), SW_MAX_OPERANDS);
    while (sources-- > 0)
        add_source(gen, gene, &opaque);
    emit_opaque(gen, gene, SW_OP_OPAQUE_BR, &opaque);
}
