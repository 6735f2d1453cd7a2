/* Both sides of a call: prototypes, calls, entries and returns. */
#include "fuzz/gen/state.h"

void draw_prototype(Plan *plan, uint32_t number) {
    const SwTarget *target = plan->target;
    Prototype *prototype = &plan->functions[number];
    *prototype = (Prototype){.symbol = SW_NONE, .outline = gene_at(plan, 1 + number)};
    prototype->returns[SW_INT] = target->result[SW_INT] != SW_NO_REG;
    if (number == 0)
        return;
    Gene gene = {prototype->outline.bits, GENE_BYTES / 2};
    uint32_t most = plan_allows(plan, SHAPE_STACK_ARGUMENT) ? MAX_ARGUMENTS : target->arg_count;
    prototype->argument_count = draw(&gene, most + 1);
    prototype->variadic = one_in(&gene, 5) && plan_allows(plan, SHAPE_VARIADIC_CALL);
    uint32_t float_mask = draw(&gene, 256) * 0x101;
    uint32_t results = draw(&gene, 8);
    bool floats = plan_allows(plan, SHAPE_FLOAT);
    for (uint32_t i = 0; i < prototype->argument_count; i++)
        if (floats && !prototype->variadic && float_mask >> i & 1 &&
            (i >= target->arg_count || target->args[SW_FLOAT][i] != SW_NO_REG))
            prototype->arguments[i] = SW_FLOAT;
    prototype->returns[SW_FLOAT] = floats && results >= 5 && target->result[SW_FLOAT] != SW_NO_REG;
    if (results == 4 || results == 5 ||
        (prototype->returns[SW_FLOAT] && !plan_allows(plan, SHAPE_SEVERAL_RESULTS)))
        prototype->returns[SW_INT] = false;
}

static int64_t stack_offset(const Gen *gen, uint32_t position) {
    return 8 * ((int64_t)position - gen->plan->target->arg_count);
}

/* `pointer` is the callee's address, or SW_NONE for a direct call. */
static void emit_call(Gen *gen, Gene *gene, const Prototype *callee, SwVar pointer,
                      const SwVar *arguments) {
    SwInst call = sw_inst(SW_OP_CALL);
    SwOperand operands[SW_CLASSES + 1 + MAX_ARGUMENTS];
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        if (callee->returns[cls])
            operands[call.def_count++] = sw_var_operand(new_var(gen, cls));
    if (pointer == SW_NONE)
        call.ref = callee->symbol;
    else
        operands[call.def_count + call.use_count++] = sw_var_operand(pointer);
    for (uint32_t i = 0; i < callee->argument_count; i++) {
        int64_t offset = stack_offset(gen, i);
        if (offset < 0)
            operands[call.def_count + call.use_count++] = sw_var_operand(arguments[i]);
        else
            emit(gen, memory_inst(callee->arguments[i], true, SW_AREA_OUTGOING, offset),
                 arguments[i], SW_NONE);
    }
    sw_build_inst(&gen->builder, call, operands);
    for (uint32_t i = 0; i < call.def_count; i++)
        if (!one_in(gene, 16))
            absorb(gen, gene, operands[i].var);
}

void gen_call(Gen *gen, Gene *gene) {
    static const char *const names[FUNCTIONS] = {"main", "helper", "leaf"};
    if (gen->number == FUNCTIONS - 1) {
        gen_arithmetic(gen, gene);
        return;
    }
    uint32_t number = FUNCTIONS - 1 - draw(gene, FUNCTIONS - 1 - gen->number);
    Prototype *callee = &gen->plan->functions[number];
    callee->symbol = sw_build_symbol(&gen->plan->builder, names[number]);
    bool indirect = one_in(gene, 3) && allows(gen, SHAPE_INDIRECT_CALL);
    SwVar pointer = indirect ? emit_address(gen, callee->symbol) : SW_NONE;
    SwVar arguments[MAX_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < callee->argument_count; i++)
        arguments[i] = draw_source(gen, gene, callee->arguments[i]);
    emit_call(gen, gene, callee, pointer, arguments);
}

void gen_library_call(Gen *gen, Gene *gene) {
    Prototype putchar = {.symbol = sw_build_symbol(&gen->plan->builder, "putchar"),
                         .argument_count = 1,
                         .returns[SW_INT] = true};
    SwVar low = emit_literal(gen, SW_OP_AND, draw_value(gen, gene, SW_INT), 63);
    SwVar arguments[MAX_ARGUMENTS] = {emit_literal(gen, SW_OP_ADDL, low, '0')};
    emit_call(gen, gene, &putchar, SW_NONE, arguments);
}

/* Stores the argument registers below the stack arguments, and reads the last argument through a
 * pointer, as va_arg does. */
static void reread_last_argument(Gen *gen, SwVar *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count && stack_offset(gen, i) < 0; i++)
        emit(gen, memory_inst(SW_INT, true, SW_AREA_INCOMING, stack_offset(gen, i)), arguments[i],
             SW_NONE);
    SwInst address = memory_inst(SW_INT, false, SW_AREA_INCOMING, stack_offset(gen, 0));
    address.op = SW_OP_LDI;
    SwVar list = emit(gen, address, SW_NONE, SW_NONE);
    SwInst load = memory_inst(SW_INT, false, SW_AREA_NONE, 8 * (int64_t)(count - 1));
    arguments[count - 1] = emit(gen, load, list, SW_NONE);
}

static void receive_arguments(Gen *gen, const Prototype *prototype, SwVar *arguments) {
    SwInst params = sw_inst(SW_OP_PARAMS);
    SwOperand operands[MAX_ARGUMENTS];
    uint32_t count = prototype->argument_count;
    for (uint32_t i = 0; i < count && stack_offset(gen, i) < 0; i++) {
        arguments[i] = new_var(gen, prototype->arguments[i]);
        operands[params.def_count++] = sw_var_operand(arguments[i]);
    }
    sw_build_inst(&gen->builder, params, operands);
    for (uint32_t i = params.def_count; i + prototype->variadic < count; i++) {
        SwClass cls = prototype->arguments[i];
        SwInst load = memory_inst(cls, false, SW_AREA_INCOMING, stack_offset(gen, i));
        arguments[i] = emit(gen, load, SW_NONE, SW_NONE);
    }
    if (prototype->variadic && count)
        reread_last_argument(gen, arguments, count);
}

/* A value unlike those of the cells before it. Only the first of a class is a constant, or the
 * pressure could be rematerialised away. */
static SwVar emit_initial(Gen *gen, Gene *gene, Cell cell) {
    static const int64_t seeds[SW_CLASSES] = {0x243F6A8885A308D3, 0x400921FB54442D18};
    const SwVar *cells = gen->cells[cell.cls];
    if (cell.index == 0)
        return emit_immediate(gen, cell.cls == SW_INT ? SW_OP_CONST : SW_OP_FCONST,
                              seeds[cell.cls] + draw(gene, 256));
    if (cell.cls == SW_INT)
        return emit_literal(gen, SW_OP_MULL, cells[cell.index - 1], 3 + 2 * (cell.index % 100));
    return emit_mix(gen, cells[cell.index - 1], cells[0]);
}

void gen_entry(Gen *gen, Gene *gene) {
    const Prototype *prototype = &gen->plan->functions[gen->number];
    SwVar arguments[MAX_ARGUMENTS] = {0};
    receive_arguments(gen, prototype, arguments);
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        uint32_t filled = 0;
        for (uint32_t i = 0; i < prototype->argument_count; i++)
            if (prototype->arguments[i] == cls)
                gen->cells[cls][filled++] = arguments[i];
        for (; filled < gen->cell_count[cls]; filled++)
            gen->cells[cls][filled] = emit_initial(gen, gene, (Cell){cls, filled});
    }
}

/* The operations alternate, so that cells which trade places change the result. */
static SwVar fold(Gen *gen, SwClass cls, const SwVar *cells, uint32_t count) {
    SwVar sum = cells[0];
    for (uint32_t i = 1; i < count; i++)
        if (cls == SW_INT)
            sum = emit_op(gen, i % 2 ? SW_OP_XOR : SW_OP_SUBL, sum, cells[i]);
        else if (allows(gen, SHAPE_EARLY_RESULT))
            sum = emit_op(gen, SW_OP_FSUBD, cells[i], sum);
        else
            sum = emit_mix(gen, sum, cells[i]);
    return sum;
}

static void add_to_global(Gen *gen, SwVar value) {
    SwVar base = emit_address(gen, data_symbol(gen->plan));
    SwVar old = emit(gen, memory_inst(SW_INT, false, SW_AREA_NONE, 0), base, SW_NONE);
    emit(gen, memory_inst(SW_INT, true, SW_AREA_NONE, 0), emit_mix(gen, old, value), base);
}

void gen_return(Gen *gen, Window window) {
    const bool *returns = gen->plan->functions[gen->number].returns;
    SwVar sums[SW_CLASSES] = {SW_NONE, SW_NONE};
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        if (window.count[cls])
            sums[cls] = fold(gen, cls, gen->cells[cls] + window.first[cls], window.count[cls]);
    if (window.count[SW_FLOAT] && !returns[SW_FLOAT]) {
        SwVar bits = emit_op(gen, SW_OP_FIMOVD, sums[SW_FLOAT], SW_NONE);
        sums[SW_INT] = emit_mix(gen, sums[SW_INT], bits);
    }
    if (!returns[SW_INT])
        add_to_global(gen, sums[SW_INT]);
    emit_op(gen, SW_OP_RET, returns[SW_INT] ? sums[SW_INT] : SW_NONE,
            returns[SW_FLOAT] ? sums[SW_FLOAT] : SW_NONE);
}
