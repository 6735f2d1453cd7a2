/* Statements that work on registers alone. */
#include "fuzz/llvm/gen/state.h"

static const char *integer_opcode(Composer *gen, Type type) {
    if (type.bits == 1 || one_in(gen, 2))
        return ONE_OF(gen, "xor", "and", "or");
    return type.lanes || !one_in(gen, 3)
               ? ONE_OF(gen, "add", "add", "sub", "mul")
               : ONE_OF(gen, "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem");
}

void write_arithmetic(Composer *gen) {
    uint32_t variable = any_variable(gen);
    Type type = gen->variables.at[variable];
    type = type.kind == TYPE_POINTER ? int_type(64) : type.kind == TYPE_TUPLE ? field_type() : type;
    Operand operands[3];
    operands[0] =
        one_in(gen, 2) ? convert(gen, read_variable(gen, variable), type) : operand_of(gen, type);
    operands[1] = sometimes(gen, WITH_MEMORY, 8) ? load(gen, type) : operand_of(gen, type);
    bool is_float = type.kind == TYPE_FLOAT;
    const char *result = NULL;
    if (one_in(gen, is_float ? 4 : 12) && (is_float || (!type.lanes && type.bits > 1))) {
        operands[2] = operand_of(gen, type);
        const char *name =
            sw_format(gen->arena, "%s.%s", is_float ? "fmuladd" : "fshl", type_suffix(gen, type));
        result = call_intrinsic(gen, type_name(gen, type), name, operands, 3);
    } else {
        result = define(gen, "%s %s, %s",
                        is_float ? ONE_OF(gen, "fadd", "fsub", "fmul", "fdiv")
                                 : integer_opcode(gen, type),
                        typed(gen, operands[0]), operands[1].text);
    }
    write_variable(gen, variable, (Operand){type, result});
}

void write_select(Composer *gen) {
    uint32_t variable = any_variable(gen);
    Type type = gen->variables.at[variable];
    type = type.kind == TYPE_TUPLE ? field_type() : type;
    Operand operands[] = {{int_type(1), condition(gen)}, {type, NULL}, {type, NULL}};
    for (uint32_t i = 1; i < 3; i++)
        operands[i] = operand_of(gen, type);
    write_variable(gen, variable,
                   (Operand){type, define(gen, "select %s", typed_list(gen, operands, 3))});
}

void write_constant(Composer *gen) {
    uint32_t variable = any_variable(gen);
    Type type = gen->variables.at[variable];
    write_variable(gen, variable,
                   sometimes(gen, WITH_UNDEF, 3) ? (Operand){type, "undef"} : constant(gen, type));
}

/* This writes no instruction, but the phis that follow it permute their values. */
void write_rotation(Composer *gen) {
    uint32_t variable = any_variable(gen);
    Operand first = read_variable(gen, variable);
    for (uint32_t left = up_to(gen, 6); left > 0; left--) {
        uint32_t next = variable_like(gen, first.type);
        write_variable(gen, variable, read_variable(gen, next));
        variable = next;
    }
    if (!one_in(gen, 3))
        write_variable(gen, variable, first);
}

void write_conversion(Composer *gen) {
    Operand from = read_variable(gen, any_variable(gen));
    write_variable(gen, below(gen, gen->variables.count),
                   one_in(gen, 3) ? convert(gen, from, random_type(gen)) : from);
}

void write_lanes(Composer *gen) {
    uint32_t variable = any_variable(gen);
    Type type = gen->variables.at[variable];
    if (!type.lanes) {
        write_conversion(gen);
        return;
    }
    Operand whole = operand_of(gen, type);
    if (type.scalable || one_in(gen, 2)) {
        write_variable(gen, variable, insert_lane(gen, whole, any_operand(gen)));
        return;
    }
    uint32_t *picks = SW_NEW(gen->arena, uint32_t, type.lanes);
    uint32_t first = below(gen, type.lanes);
    uint32_t stride = below(gen, 3);
    for (uint32_t i = 0; i < type.lanes; i++)
        picks[i] = (first + i * stride) % (2 * type.lanes);
    write_variable(gen, variable, shuffle(gen, whole, operand_of(gen, type), picks, type.lanes));
}

/* Two results, one of which lives in the flags where the machine has them. */
void write_overflow(Composer *gen) {
    Type type = int_type(32U << below(gen, 2));
    const char *pair = sw_format(gen->arena, "{ i%u, i1 }", type.bits);
    const char *name = sw_format(gen->arena, "%s.with.overflow.i%u",
                                 ONE_OF(gen, "uadd", "ssub", "umul", "smul"), type.bits);
    Operand operands[2];
    for (uint32_t i = 0; i < 2; i++)
        operands[i] = operand_of(gen, type);
    const char *result = call_intrinsic(gen, pair, name, operands, 2);
    for (uint32_t i = 0; i < 2; i++) {
        Operand part = {i ? int_type(1) : type,
                        define(gen, "extractvalue %s %s, %u", pair, result, i)};
        write_variable(gen, below(gen, gen->variables.count), part);
    }
}

/* A narrow operation whose result replaces the low bits of an integer, as a write of `al` does. */
void write_low_bits(Composer *gen) {
    uint32_t variable = any_variable(gen);
    Type type = gen->variables.at[variable];
    if (type.kind != TYPE_INT || type.lanes || type.bits < 16)
        type = int_type(32U << below(gen, 2));
    Type low = int_type(type.bits > 16 && one_in(gen, 2) ? 16 : 8);
    Operand wholes[] = {convert(gen, read_variable(gen, variable), type), operand_of(gen, type)};
    const char *parts[2];
    for (uint32_t i = 0; i < 2; i++)
        parts[i] = define(gen, "trunc %s to i%u", typed(gen, wholes[i]), low.bits);
    const char *result =
        define(gen, "%s i%u %s, %s", integer_opcode(gen, low), low.bits, parts[0], parts[1]);
    result = define(gen, "zext i%u %s to i%u", low.bits, result, type.bits);
    const char *rest =
        define(gen, "and %s, %d", typed(gen, wholes[below(gen, 2)]), -(1 << low.bits));
    write_variable(gen, variable,
                   (Operand){type, define(gen, "or i%u %s, %s", type.bits, rest, result)});
}
