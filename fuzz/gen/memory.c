/* Statements that load and store. None reads memory that has not been written. */
#include "fuzz/gen/state.h"

uint32_t global_symbol(Plan *plan, const char *name, uint32_t bytes) {
    uint32_t id = sw_build_symbol(&plan->builder, name);
    SwSymbol *symbol = &plan->builder.program->symbols[id];
    if (!symbol->data) {
        symbol->data = SW_NEW(plan->builder.arena, SwData, 1);
        *symbol->data = (SwData){.size = bytes, .align = 8};
    }
    return id;
}

uint32_t data_symbol(Plan *plan) { return global_symbol(plan, "data", DATA_BYTES); }

int64_t draw_displacement(Gene *gene) {
    int64_t distance = one_in(gene, 4) ? INT16_MAX : draw(gene, 2U << draw(gene, 15));
    return one_in(gene, 2) ? -distance - 1 : distance;
}

SwInst memory_inst(SwClass cls, bool store, SwArea area, int64_t offset) {
    static const SwOp ops[SW_CLASSES][2] = {{SW_OP_LDL, SW_OP_STL}, {SW_OP_FLDD, SW_OP_FSTD}};
    SwInst inst = sw_inst(ops[cls][store]);
    inst.area = (uint8_t)area;
    inst.imm = offset;
    return inst;
}

static SwInst load_for(SwInst store) {
    store.op = (uint16_t)(store.op - SW_OP_STB + SW_OP_LDBU);
    return store;
}

/* `base` is SW_NONE for an area. */
static void emit_store(Gen *gen, Gene *gene, SwInst store, SwVar base) {
    SwClass cls = sw_letter_class(sw_ops[store.op].uses[0]);
    if (!allows(gen, SHAPE_ZERO_REGISTER) || !tries(gen->plan, gene, FEATURE_SWARM, 6)) {
        emit(gen, store, draw_source(gen, gene, cls), base);
        return;
    }
    store.use_count = base == SW_NONE ? 1 : 2;
    sw_build_inst(
        &gen->builder, store,
        (SwOperand[]){sw_reg_operand(gen->plan->target->zero[cls]), sw_var_operand(base)});
}

/* Gives `access` any displacement, and returns a base that makes up for it. */
static SwVar displace(Gen *gen, Gene *gene, SwInst *access, SwVar pointer) {
    int64_t displacement = draw_displacement(gene);
    SwVar shift = emit_immediate(gen, SW_OP_CONST, access->imm - displacement);
    access->imm = displacement;
    return emit_op(gen, SW_OP_ADDL, pointer, shift);
}

/* A store of any width, and a later load of that width. Whatever other stores leave there is not
 * fit for a floating-point cell. The global's first word is left to the functions that return
 * nothing. */
void gen_global_access(Gen *gen, Gene *gene) {
    bool floats = draw_class(gen->plan, gene) == SW_FLOAT;
    SwInst store = sw_inst(floats ? draw_op(gene, SW_OP_FSTS, SW_OP_FSTD)
                                  : draw_op(gene, SW_OP_STB, SW_OP_STL));
    store.imm = 8 + 8 * (int64_t)draw(gene, DATA_BYTES / 8 - 16);
    SwVar pointer = obtain(gen, gene, ROLE_GLOBAL);
    if (tries(gen->plan, gene, FEATURE_ODDITIES, 4))
        pointer = displace(gen, gene, &store, pointer);
    emit_store(gen, gene, store, pointer);
    lend(gen, gene,
         (Loan){.var = pointer, .load = load_for(store), .stored = true, .into.cls = SW_INT});
}

/* An access to one of the words at either end of the function's object. Each class has its own.
 * Where the ends coincide, the low one is a second object instead. */
static SwInst object_access(Gen *gen, Gene *gene, SwClass cls) {
    enum { END_BYTES = 64 };
    uint32_t offset = 16 * draw(gene, 4) + 8 * cls;
    bool low = one_in(gene, 4);
    bool second = low && gen->object_bytes == END_BYTES;
    uint32_t *object = &gen->objects[second];
    if (*object == SW_NONE)
        *object = sw_build_object(&gen->builder, gen->object_bytes, second ? 16 : 8, NULL);
    if (!low)
        offset += gen->object_bytes - END_BYTES;
    SwInst store = memory_inst(cls, true, SW_AREA_OBJECT, offset);
    store.ref = *object;
    return store;
}

/* The store names the object. The load does too, or goes through its address. */
void gen_stack_access(Gen *gen, Gene *gene) {
    SwClass cls = draw_class(gen->plan, gene);
    SwInst store = object_access(gen, gene, cls);
    emit(gen, store, draw_source(gen, gene, cls), SW_NONE);
    Loan loan = {.var = SW_NONE, .load = store, .stored = true, .into.cls = cls};
    if (one_in(gene, 3)) {
        loan.load.op = SW_OP_LDI;
        loan.var = emit(gen, loan.load, SW_NONE, SW_NONE);
        loan.load = memory_inst(cls, false, SW_AREA_NONE, 0);
    } else {
        loan.load.op = memory_inst(cls, false, SW_AREA_OBJECT, 0).op;
    }
    lend(gen, gene, loan);
}

/* An object of its own, of any alignment, and an access of any width that suits it. */
void gen_object_of(Gen *gen, Gene *gene, uint32_t bytes) {
    uint32_t align_log = draw(gene, 5);
    uint32_t width_log = SW_MIN(align_log, 3);
    while (width_log && 1U << width_log > bytes)
        width_log--;
    bool floats = width_log >= 2 && draw_class(gen->plan, gene) == SW_FLOAT;
    SwInst store = sw_inst(floats ? SW_OP_FSTS + width_log - 2 : SW_OP_STB + width_log);
    uint32_t places = bytes >> width_log;
    store.area = SW_AREA_OBJECT;
    store.ref = sw_build_object(&gen->builder, bytes, 1U << align_log, NULL);
    store.imm = (int64_t)(one_in(gene, 2) ? places - 1 : draw(gene, places)) << width_log;
    SwVar base = SW_NONE;
    if (one_in(gene, 3)) {
        SwInst address = store;
        address.op = SW_OP_LDI;
        base = emit(gen, address, SW_NONE, SW_NONE);
        store = sw_inst(store.op);
    }
    emit_store(gen, gene, store, base);
    lend(gen, gene,
         (Loan){.var = base, .load = load_for(store), .stored = true, .into.cls = SW_INT});
}

void gen_small_object(Gen *gen, Gene *gene) {
    gen_object_of(gen, gene, 1 + draw(gene, 4U << draw(gene, 4)));
}

/* Of any size up to 128 KiB, and often just short of a power of two, so that spills push the frame
 * past it. */
void gen_object(Gen *gen, Gene *gene) {
    if (!allows(gen, SHAPE_FAR_ACCESS) || !tries(gen->plan, gene, FEATURE_TAILS, 2)) {
        gen_small_object(gen, gene);
        return;
    }
    uint32_t power = 128U << draw(gene, 11);
    uint32_t shortfalls[] = {1, 128, 128, power / 2, power / 2};
    gen_object_of(gen, gene, power - draw(gene, shortfalls[draw(gene, SW_COUNT(shortfalls))]));
}

void gen_variable_array(Gen *gen, Gene *gene) {
    uint32_t length = draw_length(gen, gene, 6);
    SwClass cls = draw_class(gen->plan, gene);
    SwVar saved = one_in(gene, 4) ? SW_NONE : emit_op(gen, SW_OP_GETSP, SW_NONE, SW_NONE);
    SwVar array = emit_op(gen, SW_OP_ALLOCA, obtain(gen, gene, ROLE_SIZE), SW_NONE);
    emit(gen, memory_inst(cls, true, SW_AREA_NONE, 8), draw_value(gen, gene, cls), array);
    gen_sequence(gen, length);
    absorb(gen, gene, emit(gen, memory_inst(cls, false, SW_AREA_NONE, 8), array, SW_NONE));
    if (saved != SW_NONE)
        emit_op(gen, SW_OP_SETSP, saved, SW_NONE);
}
