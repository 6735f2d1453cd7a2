/* From any type to any other, by the ways that make sub-registers and copies between classes. */
#include "fuzz/llvm/gen/state.h"

static Operand cast(Composer *gen, const char *opcode, Operand from, Type to) {
    return (Operand){to, define(gen, "%s %s to %s", opcode, typed(gen, from), type_name(gen, to))};
}

Operand shuffle(Composer *gen, Operand first, Operand second, const uint32_t *picks,
                uint32_t lanes) {
    SwText mask = sw_text_new(gen->arena);
    for (uint32_t i = 0; i < lanes; i++)
        sw_text_printf(&mask, "%si32 %u", i ? ", " : "", picks[i]);
    Type type = first.type;
    type.lanes = lanes;
    return (Operand){type, define(gen, "shufflevector %s, %s, <%u x i32> <%s>", typed(gen, first),
                                  typed(gen, second), lanes, mask.chars)};
}

static Operand random_lane(Composer *gen, Type type) {
    return (Operand){int_type(32),
                     sw_format(gen->arena, "%u", one_in(gen, 2) ? 0 : below(gen, type.lanes))};
}

static Operand extract_lane(Composer *gen, Operand whole) {
    Operand arguments[] = {whole, random_lane(gen, whole.type)};
    if (whole.type.kind != TYPE_TUPLE)
        return (Operand){lane_of(whole.type),
                         define(gen, "extractelement %s", typed_list(gen, arguments, 2))};
    const char *name =
        sw_format(gen->arena, "riscv.tuple.extract.nxv1i64.%s", type_suffix(gen, whole.type));
    return (Operand){field_type(),
                     call_intrinsic(gen, type_name(gen, field_type()), name, arguments, 2)};
}

Operand insert_lane(Composer *gen, Operand whole, Operand part) {
    bool is_tuple = whole.type.kind == TYPE_TUPLE;
    Operand arguments[] = {whole, convert(gen, part, is_tuple ? field_type() : lane_of(whole.type)),
                           random_lane(gen, whole.type)};
    if (!is_tuple)
        return (Operand){whole.type,
                         define(gen, "insertelement %s", typed_list(gen, arguments, 3))};
    const char *name =
        sw_format(gen->arena, "riscv.tuple.insert.%s.nxv1i64", type_suffix(gen, whole.type));
    return (Operand){whole.type,
                     call_intrinsic(gen, type_name(gen, whole.type), name, arguments, 3)};
}

/* A part of a wider vector, or a narrower one repeated. */
static Operand resize(Composer *gen, Operand from, uint32_t lanes) {
    uint32_t *picks = SW_NEW(gen->arena, uint32_t, lanes);
    uint32_t first = lanes * below(gen, SW_MAX(from.type.lanes / lanes, 1));
    for (uint32_t i = 0; i < lanes; i++)
        picks[i] = (first + i) % from.type.lanes;
    return shuffle(gen, from, from, picks, lanes);
}

/* The upper half of an integer is sometimes a register of its own, as `ah` is. */
static Operand narrow(Composer *gen, Operand from, Type to) {
    if (!to.lanes && one_in(gen, 3))
        from.text = define(gen, "lshr %s, %u", typed(gen, from), to.bits);
    return cast(gen, "trunc", from, to);
}

/* Both have the same lanes. */
static Operand convert_lanes(Composer *gen, Operand from, Type to) {
    if (from.type.kind == TYPE_POINTER)
        return convert(gen, cast(gen, "ptrtoint", from, int_type(64)), to);
    if (to.kind == TYPE_POINTER)
        return cast(gen, "inttoptr", convert(gen, from, int_type(64)), to);
    if (from.type.kind != to.kind)
        return cast(gen, to.kind == TYPE_FLOAT ? "sitofp" : "fptosi", from, to);
    if (to.kind == TYPE_FLOAT)
        return cast(gen, from.type.bits < to.bits ? "fpext" : "fptrunc", from, to);
    return from.type.bits < to.bits ? cast(gen, ONE_OF(gen, "zext", "sext"), from, to)
                                    : narrow(gen, from, to);
}

static bool has_same_bits(Type a, Type b) {
    return a.kind <= TYPE_FLOAT && b.kind <= TYPE_FLOAT && a.scalable == b.scalable &&
           total_bits(a) == total_bits(b);
}

Operand convert(Composer *gen, Operand from, Type to) {
    Type type = from.type;
    if (same_type(type, to))
        return from;
    if (has_same_bits(type, to))
        return cast(gen, "bitcast", from, to);
    if (type.kind == TYPE_TUPLE)
        return convert(gen, extract_lane(gen, from), to);
    if (type.lanes == to.lanes && type.scalable == to.scalable && to.kind != TYPE_TUPLE)
        return convert_lanes(gen, from, to);
    if (is_fixed_vector(type) && is_fixed_vector(to) && same_type(lane_of(type), lane_of(to)))
        return resize(gen, from, to.lanes);
    if (!to.lanes)
        return convert(gen, extract_lane(gen, from), to);
    uint32_t other = variable_like(gen, to);
    return insert_lane(gen, other == SW_NONE ? constant(gen, to) : read_variable(gen, other), from);
}
