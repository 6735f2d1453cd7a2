/* Both sides of a call: prototypes, calls, entries and returns. */
#include "core/support/set.h"
#include "core/target/target.h"
#include "fuzz/gen/state.h"

enum { USUAL_ARGUMENTS = 12, MOST_ARGUMENTS = 80, REGISTER_ARGUMENTS = 8 };

/* Bit `i % 16` of `float_mask` asks that argument `i` be of floating point. */
static void choose_arguments(Plan *plan, Prototype *prototype, uint32_t count,
                             uint32_t float_mask) {
    const SwTarget *target = plan->target;
    prototype->argument_count = count;
    prototype->arguments = SW_NEW(plan->builder.arena, SwClass, count);
    for (uint32_t i = 0; i < count; i++)
        if (plan_allows(plan, SHAPE_FLOAT) && float_mask >> i % 16 & 1 &&
            (i >= target->arg_count || target->args[SW_FLOAT][i] != SW_NO_REG))
            prototype->arguments[i] = SW_FLOAT;
}

static uint32_t draw_argument_count(const Plan *plan, Gene *gene) {
    if (!plan_allows(plan, SHAPE_STACK_ARGUMENT))
        return draw(gene, plan->target->arg_count + 1U);
    uint32_t count = draw(gene, USUAL_ARGUMENTS + 1);
    return tries(plan, gene, FEATURE_SWARM, 2) ? count % 4
                                               : widen(plan, gene, count, MOST_ARGUMENTS);
}

/* A role that both sides of the call can play. */
static Role draw_lead(const Plan *plan, Gene *gene, const Prototype *prototype) {
    if (!prototype->argument_count || prototype->arguments[0] != SW_INT ||
        !tries(plan, gene, FEATURE_LONG_LIVES, 2))
        return ROLE_INT;
    Role role = ROLE_IDENTITY + draw(gene, ROLE_UNUSABLE - ROLE_IDENTITY);
    return has_role(plan, LEAF, role) ? role : ROLE_INT;
}

void draw_prototype(Plan *plan, uint32_t number) {
    const SwTarget *target = plan->target;
    Prototype *prototype = &plan->functions[number];
    *prototype = (Prototype){.symbol = SW_NONE,
                             .outline = number <= LEAF ? gene_at(plan, 1 + number) : (Gene){0}};
    prototype->returns[SW_INT] = target->result[SW_INT] != SW_NO_REG;
    if (number > LEAF || (number == BODY && !has_feature(plan, FEATURE_STARTER)))
        return;
    Gene gene = {prototype->outline.bits, GENE_BYTES / 2};
    uint32_t count = draw_argument_count(plan, &gene);
    prototype->variadic = one_in(&gene, 5) && plan_allows(plan, SHAPE_VARIADIC_CALL);
    uint32_t float_mask = draw(&gene, 256) * 0x101;
    uint32_t results = draw(&gene, 8);
    bool floats = plan_allows(plan, SHAPE_FLOAT);
    choose_arguments(plan, prototype, count, prototype->variadic ? 0 : float_mask);
    prototype->lead = draw_lead(plan, &gene, prototype);
    prototype->returns[SW_FLOAT] = floats && results >= 5 && target->result[SW_FLOAT] != SW_NO_REG;
    if (results == 4 || results == 5 ||
        (prototype->returns[SW_FLOAT] && !plan_allows(plan, SHAPE_SEVERAL_RESULTS)))
        prototype->returns[SW_INT] = false;
}

static int64_t stack_offset(const Gen *gen, uint32_t position) {
    return 8 * ((int64_t)position - gen->plan->target->arg_count);
}

typedef struct {
    const Prototype *callee;
    SwVar pointer; /* the callee's address, or SW_NONE for a direct call */
    SwVar *arguments;
    SwVar results[SW_CLASSES];
} Call;

/* With SW_OP_RET, a tail call. Returns the count of results. */
static uint32_t emit_call(Gen *gen, SwOp op, Call *call) {
    const Prototype *callee = call->callee;
    SwInst inst = sw_inst(op);
    inst.flags = op == SW_OP_RET ? SW_INST_TAIL : 0;
    SwOperand operands[SW_CLASSES + 1 + REGISTER_ARGUMENTS];
    for (SwClass cls = 0; op == SW_OP_CALL && cls < SW_CLASSES; cls++) {
        if (!callee->returns[cls])
            continue;
        call->results[inst.def_count] = new_var(gen, cls);
        operands[inst.def_count] = sw_var_operand(call->results[inst.def_count]);
        inst.def_count++;
    }
    if (call->pointer == SW_NONE)
        inst.ref = callee->symbol;
    else
        operands[inst.def_count + inst.use_count++] = sw_var_operand(call->pointer);
    for (uint32_t i = 0; i < callee->argument_count; i++) {
        int64_t offset = stack_offset(gen, i);
        if (offset < 0)
            operands[inst.def_count + inst.use_count++] = sw_var_operand(call->arguments[i]);
        else
            emit(gen, memory_inst(callee->arguments[i], true, SW_AREA_OUTGOING, offset),
                 call->arguments[i], SW_NONE);
    }
    sw_build_inst(&gen->builder, inst, operands);
    return inst.def_count;
}

static void call_and_absorb(Gen *gen, Gene *gene, Call *call) {
    for (uint32_t i = 0, count = emit_call(gen, SW_OP_CALL, call); i < count; i++)
        if (!one_in(gene, 16))
            absorb(gen, gene, call->results[i]);
}

static Call draw_call(Gen *gen, Gene *gene, const Prototype *callee, SwVar pointer) {
    Call call = {callee, pointer, SW_NEW(gen->builder.arena, SwVar, callee->argument_count), {0}};
    for (uint32_t i = 0; i < callee->argument_count; i++)
        call.arguments[i] = i == 0 && callee->lead != ROLE_INT
                                ? obtain(gen, gene, callee->lead)
                                : draw_source(gen, gene, callee->arguments[i]);
    return call;
}

uint32_t callee_symbol(Plan *plan, uint32_t number) {
    static const char *const names[FUNCTIONS] = {"body", "helper", "leaf", "long", "main"};
    bool is_main = number == BODY && !has_feature(plan, FEATURE_STARTER);
    return plan->functions[number].symbol =
               sw_build_symbol(&plan->builder, is_main ? "main" : names[number]);
}

void gen_call_of(Gen *gen, Gene *gene, uint32_t number, bool indirect) {
    uint32_t symbol = callee_symbol(gen->plan, number);
    SwVar pointer = !indirect        ? SW_NONE
                    : number == LEAF ? obtain(gen, gene, ROLE_LEAF)
                                     : emit_address(gen, symbol);
    Call call = draw_call(gen, gene, &gen->plan->functions[number], pointer);
    call_and_absorb(gen, gene, &call);
}

void gen_call(Gen *gen, Gene *gene) {
    if (gen->number >= LEAF) {
        gen_arithmetic(gen, gene);
        return;
    }
    uint32_t number = LEAF - draw(gene, LEAF - gen->number);
    gen_call_of(gen, gene, number, one_in(gene, 3) && allows(gen, SHAPE_INDIRECT_CALL));
}

/* A second stretch of this kind calls with the arguments of the first. */
void gen_long_call(Gen *gen, Gene *gene, uint32_t count) {
    Prototype *callee = &gen->plan->functions[LONG_CALLEE];
    if (!callee->argument_count)
        choose_arguments(gen->plan, callee, count, one_in(gene, 2) ? draw(gene, 1U << 16) : 0);
    gen_call_of(gen, gene, LONG_CALLEE, one_in(gene, 3) && allows(gen, SHAPE_INDIRECT_CALL));
}

static Prototype library_prototype(Plan *plan, const char *name, bool returns) {
    Prototype callee = {.symbol = sw_build_symbol(&plan->builder, name),
                        .returns[SW_INT] = returns};
    choose_arguments(plan, &callee, 1, 0);
    return callee;
}

void gen_library_call(Gen *gen, Gene *gene) {
    Prototype putchar = library_prototype(gen->plan, "putchar", true);
    SwVar low = emit_literal(gen, SW_OP_AND, draw_value(gen, gene, SW_INT), 63);
    SwVar digit = emit_literal(gen, SW_OP_ADDL, low, '0');
    call_and_absorb(gen, gene, &(Call){&putchar, SW_NONE, &digit, {0}});
}

bool can_call_identity(const Plan *plan) {
    return plan_allows(plan, SHAPE_CALL) && plan->target->arg_count &&
           plan->target->result[SW_INT] != SW_NO_REG;
}

uint32_t identity_symbol(Plan *plan) {
    uint32_t symbol = sw_build_symbol(&plan->builder, "identity");
    SwProgram *program = plan->builder.program;
    if (program->symbols[symbol].function)
        return symbol;
    SwBuilder builder = sw_build_function(plan->builder.arena, program, "identity");
    SwOperand value = sw_var_operand(sw_build_var(&builder, SW_INT, NULL));
    sw_build_enter(&builder, sw_build_block(&builder, NULL), NULL, 0);
    sw_build_inst(&builder, (SwInst){SW_OP_PARAMS, .def_count = 1, .ref = SW_NONE}, &value);
    sw_build_inst(&builder, (SwInst){SW_OP_RET, .use_count = 1, .ref = SW_NONE}, &value);
    program->symbols[symbol].function = sw_build_finish(&builder);
    return symbol;
}

/* It ignores the arguments after `value`, and the last may be its own address. */
static SwVar call_identity(Gen *gen, Gene *gene, SwOp op, SwVar value) {
    Plan *plan = gen->plan;
    Prototype callee = {.symbol = identity_symbol(plan), .returns[SW_INT] = true};
    uint32_t count = 1 + (one_in(gene, 2) ? draw(gene, plan->target->arg_count) : 0);
    choose_arguments(plan, &callee, count, draw(gene, 256) & ~1U);
    bool restored = sw_has_reg(sw_target_preserved(plan->target), plan->target->callee_address);
    bool indirect = allows(gen, SHAPE_INDIRECT_CALL) && (op == SW_OP_CALL || !restored) &&
                    (gen->wanted == ROLE_IDENTITY || one_in(gene, 2));
    Call call =
        draw_call(gen, gene, &callee, indirect ? obtain(gen, gene, ROLE_IDENTITY) : SW_NONE);
    if (indirect && callee.arguments[count - 1] == SW_INT && one_in(gene, 4))
        call.arguments[count - 1] = call.pointer;
    call.arguments[0] = value;
    emit_call(gen, op, &call);
    return call.results[0];
}

SwVar emit_identity_call(Gen *gen, Gene *gene, SwVar value) {
    return call_identity(gen, gene, SW_OP_CALL, value);
}

void gen_identity_call(Gen *gen, Gene *gene) {
    SwVar value = draw_source(gen, gene, SW_INT);
    absorb(gen, gene, can_call_identity(gen->plan) ? emit_identity_call(gen, gene, value) : value);
}

/* To the function itself, or to one that is defined nowhere. */
void emit_cold_call(Gen *gen, Gene *gene, SwVar first) {
    Plan *plan = gen->plan;
    Prototype callee = plan->functions[gen->number];
    if (allows(gen, SHAPE_LIBRARY_CALL) && (first != SW_NONE || !one_in(gene, 4))) {
        callee = (Prototype){.symbol = sw_build_symbol(&plan->builder, "report")};
        uint32_t count = draw_argument_count(plan, gene);
        choose_arguments(plan, &callee, count, draw(gene, 256));
    }
    Call call = draw_call(gen, gene, &callee, SW_NONE);
    for (uint32_t i = 0; first != SW_NONE && i < callee.argument_count; i++) {
        if (callee.arguments[i] == gen->builder.vars.at[first].cls) {
            call.arguments[i] = first;
            first = SW_NONE;
        }
    }
    emit_call(gen, SW_OP_CALL, &call);
    if (first != SW_NONE)
        emit_mix(gen, first, first);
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

static bool asks_return_address(const Gen *gen, Gene *gene) {
    return sw_has_reg(sw_target_regs(gen->plan->target, (SwRegLimit){0}),
                      gen->plan->target->link) &&
           tries(gen->plan, gene, FEATURE_ODDITIES, 8);
}

static void receive_arguments(Gen *gen, Gene *gene, const Prototype *prototype, SwVar *arguments) {
    SwInst params = sw_inst(SW_OP_PARAMS);
    SwOperand operands[REGISTER_ARGUMENTS + 1];
    uint32_t count = prototype->argument_count;
    for (uint32_t i = 0; i < count && stack_offset(gen, i) < 0; i++) {
        arguments[i] = new_var(gen, prototype->arguments[i]);
        operands[params.def_count++] = sw_var_operand(arguments[i]);
    }
    uint32_t in_registers = params.def_count;
    if (asks_return_address(gen, gene)) {
        operands[params.def_count++] =
            sw_fixed_operand(new_var(gen, SW_INT), gen->plan->target->link);
        keep(gen, ROLE_UNUSABLE, operands[in_registers].var);
    }
    sw_build_inst(&gen->builder, params, operands);
    for (uint32_t i = in_registers; i + prototype->variadic < count; i++) {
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
    SwVar *arguments = SW_NEW(gen->builder.arena, SwVar, prototype->argument_count);
    receive_arguments(gen, gene, prototype, arguments);
    bool has_lead = prototype->lead != ROLE_INT;
    if (has_lead)
        keep(gen, prototype->lead, arguments[0]);
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        uint32_t filled = 0;
        for (uint32_t i = has_lead; i < prototype->argument_count; i++)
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

/* Ends the function with a tail call, or the program with a call of exit. */
static bool leaves_by_call(Gen *gen, Gene *gene, SwVar result) {
    const Prototype *prototype = &gen->plan->functions[gen->number];
    if (!can_call_identity(gen->plan) || !tries(gen->plan, gene, FEATURE_TAIL_CALLS, 2))
        return false;
    if (gen->number == BODY && allows(gen, SHAPE_LIBRARY_CALL) && one_in(gene, 4)) {
        Prototype exit = library_prototype(gen->plan, "exit", false);
        emit_call(gen, SW_OP_CALL, &(Call){&exit, SW_NONE, &result, {0}});
        emit_op(gen, SW_OP_TRAP, SW_NONE, SW_NONE);
        return true;
    }
    if (prototype->variadic || !prototype->returns[SW_INT] || prototype->returns[SW_FLOAT])
        return false;
    call_identity(gen, gene, SW_OP_RET, result);
    return true;
}

void gen_return(Gen *gen, Gene *gene, Window window) {
    const bool *returns = gen->plan->functions[gen->number].returns;
    SwVar sums[SW_CLASSES] = {SW_NONE, SW_NONE};
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        if (window.count[cls])
            sums[cls] = fold(gen, cls, gen->cells[cls] + window.first[cls], window.count[cls]);
    if (window.count[SW_FLOAT] && !returns[SW_FLOAT]) {
        SwVar bits = emit_op(gen, SW_OP_FIMOVD, sums[SW_FLOAT], SW_NONE);
        sums[SW_INT] = emit_mix(gen, sums[SW_INT], bits);
    }
    if (leaves_by_call(gen, gene, sums[SW_INT]))
        return;
    if (!returns[SW_INT])
        add_to_global(gen, sums[SW_INT]);
    emit_op(gen, SW_OP_RET, returns[SW_INT] ? sums[SW_INT] : SW_NONE,
            returns[SW_FLOAT] ? sums[SW_FLOAT] : SW_NONE);
}
