/* Lines, variables and operands. */
#include "fuzz/llvm/gen/state.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

const char *new_name(Composer *gen, const char *prefix) {
    return sw_format(gen->arena, "%s%u", prefix, gen->names++);
}

void put(Composer *gen, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sw_text_printf(&gen->block->body, "  %s\n", line);
}

const char *define(Composer *gen, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *name = new_name(gen, "%v");
    put(gen, "%s = %s", name, line);
    return name;
}

const char *put_call(Composer *gen, const char *result, const char *line) {
    if (strcmp(result, "void") != 0)
        return define(gen, "%s", line);
    put(gen, "%s", line);
    return NULL;
}

const char *typed(Composer *gen, Operand operand) {
    return sw_format(gen->arena, "%s %s", type_name(gen, operand.type), operand.text);
}

static const char *list(Composer *gen, const Operand *operands, uint32_t count, bool types_only) {
    SwText text = sw_text_new(gen->arena);
    for (uint32_t i = 0; i < count; i++)
        sw_text_printf(&text, "%s%s", i ? ", " : "",
                       types_only ? type_name(gen, operands[i].type) : typed(gen, operands[i]));
    return text.chars;
}

const char *typed_list(Composer *gen, const Operand *operands, uint32_t count) {
    return list(gen, operands, count, false);
}

const char *type_list(Composer *gen, const Operand *operands, uint32_t count) {
    return list(gen, operands, count, true);
}

const char *call_intrinsic(Composer *gen, const char *result, const char *name,
                           const Operand *arguments, uint32_t count) {
    const char *declaration = sw_format(gen->arena, "declare %s @llvm.%s(%s)\n", result, name,
                                        type_list(gen, arguments, count));
    if (!strstr(gen->declarations.chars, declaration))
        sw_text_put(&gen->declarations, declaration);
    return put_call(gen, result,
                    sw_format(gen->arena, "call %s @llvm.%s(%s)", result, name,
                              typed_list(gen, arguments, count)));
}

/* ---- Variables ---- */

uint32_t any_variable(Composer *gen) {
    return one_in(gen, 3) ? gen->latest : below(gen, gen->variables.count);
}

uint32_t variable_like(Composer *gen, Type type) {
    uint32_t first = any_variable(gen);
    for (uint32_t i = 0; i < gen->variables.count; i++) {
        uint32_t variable = (first + i) % gen->variables.count;
        if (same_type(gen->variables.at[variable], type))
            return variable;
    }
    return SW_NONE;
}

Operand read_variable(Composer *gen, uint32_t variable) {
    const char *text = gen->block->assigned[variable];
    return (Operand){gen->variables.at[variable],
                     text ? text : sw_format(gen->arena, "%c%u%c", INCOMING, variable, INCOMING)};
}

void write_variable(Composer *gen, uint32_t variable, Operand value) {
    gen->block->assigned[variable] = convert(gen, value, gen->variables.at[variable]).text;
    gen->latest = variable;
}

const char *results_type(Composer *gen, const Outputs *results) {
    const char *types = type_list(gen, results->values, results->count);
    return results->count > 1 ? sw_format(gen->arena, "{ %s }", types)
           : results->count   ? types
                              : "void";
}

void take_results(Composer *gen, const Outputs *results, const char *name) {
    for (uint32_t i = 0; i < results->count; i++) {
        if (results->variables[i] == SW_NONE)
            continue;
        Operand value = {results->values[i].type, name};
        if (results->count > 1)
            value.text = define(gen, "extractvalue %s %s, %u", results_type(gen, results), name, i);
        write_variable(gen, results->variables[i], value);
    }
}

/* ---- Operands ---- */

static const char *scalar_constant(Composer *gen, Type type) {
    if (type.kind == TYPE_POINTER)
        return ONE_OF(gen, "@data", "@local", "null");
    if (type.kind == TYPE_FLOAT && type.bits > 64)
        return type.bits == 80 ? "0xK4000C000000000000000" : "0xL00000000000000004000800000000000";
    if (type.kind == TYPE_FLOAT)
        return ONE_OF(gen, "0.0", "1.0", "-2.5", "1001.0", "-0.0");
    uint32_t bits = up_to(gen, SW_MIN(type.bits, 64));
    int64_t value = (int64_t)random_next(&gen->random) >> (64 - bits);
    return sw_format(gen->arena, "%" PRId64, value);
}

Operand constant(Composer *gen, Type type) {
    if (!type.lanes)
        return (Operand){type, scalar_constant(gen, type)};
    if (type.scalable || one_in(gen, 3))
        return (Operand){type, "zeroinitializer"};
    bool is_splat = one_in(gen, 2);
    Operand *lanes = SW_NEW(gen->arena, Operand, type.lanes);
    for (uint32_t i = 0; i < type.lanes; i++)
        lanes[i] = i && is_splat ? lanes[0] : constant(gen, lane_of(type));
    return (Operand){type, sw_format(gen->arena, "<%s>", typed_list(gen, lanes, type.lanes))};
}

Operand operand_of(Composer *gen, Type type) {
    if (sometimes(gen, WITH_UNDEF, 8))
        return (Operand){type, "undef"};
    if (sometimes(gen, WITH_CONSTANTS, 6))
        return constant(gen, type);
    uint32_t variable = sometimes(gen, WITH_CONVERSIONS, 8) ? SW_NONE : variable_like(gen, type);
    return convert(gen, read_variable(gen, variable == SW_NONE ? any_variable(gen) : variable),
                   type);
}

Operand any_operand(Composer *gen) { return operand_of(gen, gen->variables.at[any_variable(gen)]); }

const char *condition(Composer *gen) {
    Operand left = one_in(gen, 3) ? load(gen, int_type(32)) : read_variable(gen, any_variable(gen));
    left = left.type.lanes ? convert(gen, left, int_type(64)) : left;
    Operand right = one_in(gen, 2) ? constant(gen, left.type) : operand_of(gen, left.type);
    const char *test = left.type.kind == TYPE_FLOAT
                           ? ONE_OF(gen, "fcmp olt", "fcmp oeq", "fcmp une", "fcmp uge")
                           : ONE_OF(gen, "icmp eq", "icmp ne", "icmp slt", "icmp ugt");
    return define(gen, "%s %s, %s", test, typed(gen, left), right.text);
}
