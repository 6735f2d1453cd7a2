#include "fuzz/llvm/gen/state.h"

enum { FIRST_WITH_PTR = 15, FIRST_WITH_TUPLES = 20 };

bool same_type(Type a, Type b) {
    return a.kind == b.kind && a.bits == b.bits && a.lanes == b.lanes && a.scalable == b.scalable;
}

static Type random_scalar(Composer *gen) {
    bool is_float = sometimes(gen, WITH_FLOATS, 2);
    if (is_float && sometimes(gen, WITH_WIDE, 3))
        return (Type){TYPE_FLOAT, gen->machine->arch == ARCH_X86 && one_in(gen, 2) ? 80 : 128, 0,
                      false};
    if (is_float)
        return (Type){TYPE_FLOAT, sometimes(gen, WITH_NARROW, 6) ? 16 : 32U << below(gen, 2), 0,
                      false};
    if (sometimes(gen, WITH_WIDE, 3))
        return int_type(128);
    if (one_in(gen, 8))
        return pointer_type();
    return int_type(!has(gen, WITH_NARROW) ? 64 : one_in(gen, 12) ? 1 : 8U << below(gen, 4));
}

/* From half a register to two; on RISC-V, to a group of eight. */
static Type random_vector(Composer *gen) {
    bool is_riscv = gen->machine->arch == ARCH_RISCV;
    if (is_riscv && gen->major >= FIRST_WITH_TUPLES && sometimes(gen, WITH_TUPLES, 3))
        return (Type){TYPE_TUPLE, 64, 2 + below(gen, 7), true};
    Type type = sometimes(gen, WITH_FLOATS, 2) ? (Type){TYPE_FLOAT, 32U << below(gen, 2), 0, false}
                                               : int_type(8U << below(gen, 4));
    type.scalable = is_riscv && one_in(gen, 2);
    uint32_t bits = type.scalable ? 64 : gen->processor->vector_bits;
    if (is_riscv || one_in(gen, 2))
        bits = (is_riscv ? bits << below(gen, 5) : bits << below(gen, 3)) / 2;
    type.lanes = SW_MIN(SW_MAX(bits / type.bits, type.scalable ? 1U : 2U), 64);
    if (type.kind == TYPE_INT && type.lanes <= 16 && sometimes(gen, WITH_NARROW, 10))
        type.bits = 1;
    return type;
}

Type random_type(Composer *gen) {
    return sometimes(gen, WITH_VECTORS, 2) && gen->processor->vector_bits ? random_vector(gen)
                                                                          : random_scalar(gen);
}

static const char *scalar_name(Composer *gen, Type type) {
    if (type.kind != TYPE_FLOAT)
        return type.kind == TYPE_POINTER ? pointer_to(gen, "i8")
                                         : sw_format(gen->arena, "i%u", type.bits);
    return type.bits == 16   ? "half"
           : type.bits == 32 ? "float"
           : type.bits == 64 ? "double"
           : type.bits == 80 ? "x86_fp80"
                             : "fp128";
}

const char *type_name(Composer *gen, Type type) {
    if (type.kind == TYPE_TUPLE)
        return sw_format(gen->arena, "target(\"riscv.vector.tuple\", <vscale x 8 x i8>, %u)",
                         type.lanes);
    return type.lanes ? sw_format(gen->arena, "<%s%u x %s>", type.scalable ? "vscale x " : "",
                                  type.lanes, scalar_name(gen, type))
                      : scalar_name(gen, type);
}

const char *type_suffix(Composer *gen, Type type) {
    if (type.kind == TYPE_TUPLE)
        return sw_format(gen->arena, "triscv.vector.tuple_nxv8i8_%ut", type.lanes);
    const char *lanes =
        type.lanes ? sw_format(gen->arena, "%sv%u", type.scalable ? "nx" : "", type.lanes) : "";
    return sw_format(gen->arena, "%s%c%u", lanes, type.kind == TYPE_FLOAT ? 'f' : 'i', type.bits);
}

const char *pointer_to(Composer *gen, const char *pointee) {
    return gen->major >= FIRST_WITH_PTR ? "ptr" : sw_format(gen->arena, "%s*", pointee);
}
