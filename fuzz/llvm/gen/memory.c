/* Statements that touch memory. */
#include "fuzz/llvm/gen/state.h"

#include <string.h>

static Operand base_pointer(Composer *gen) {
    if (gen->has_frame && one_in(gen, 3))
        return (Operand){pointer_type(), "%frame"};
    if (sometimes(gen, WITH_CALLS, 16))
        return (Operand){pointer_type(), "@own"};
    uint32_t variable = variable_like(gen, pointer_type());
    if (variable != SW_NONE && one_in(gen, 2))
        return read_variable(gen, variable);
    return (Operand){pointer_type(), ONE_OF(gen, "%base", "%base", "@data", "@local")};
}

static const char *as_pointer_to(Composer *gen, Operand pointer, Type pointee) {
    const char *name = pointer_to(gen, type_name(gen, pointee));
    if (strcmp(name, type_name(gen, pointer.type)) != 0)
        pointer.text = define(gen, "bitcast %s to %s", typed(gen, pointer), name);
    return sw_format(gen->arena, "%s %s", name, pointer.text);
}

const char *address(Composer *gen, Type pointee) {
    Operand pointer =
        has(gen, WITH_MEMORY) ? base_pointer(gen) : (Operand){pointer_type(), "%base"};
    if (sometimes(gen, WITH_MEMORY, 6))
        pointer.text = define(gen, "getelementptr i8, %s, %s", typed(gen, pointer),
                              typed(gen, operand_of(gen, int_type(64))));
    if (sometimes(gen, WITH_MEMORY, 2))
        pointer.text = define(gen, "getelementptr i8, %s, i64 %u", typed(gen, pointer),
                              16 * up_to(gen, 1U << 14));
    return as_pointer_to(gen, pointer, pointee);
}

/* A load from memory that never changes may be repeated in place of a reload. */
Operand load(Composer *gen, Type type) {
    const char *name = type_name(gen, type);
    if (sometimes(gen, WITH_CONSTANTS, 4)) {
        Operand pointer = {pointer_type(), NULL};
        pointer.text = define(gen, "getelementptr inbounds i8, %s %%base, i64 %u",
                              type_name(gen, pointer.type), 1024 + 128 * below(gen, 16));
        return (Operand){type, define(gen, "load %s, %s, !invariant.load !{}", name,
                                      as_pointer_to(gen, pointer, type))};
    }
    const char *from = address(gen, type);
    return (Operand){type, define(gen, "load volatile %s, %s", name, from)};
}

void store(Composer *gen, Operand value, bool is_volatile) {
    const char *to = address(gen, value.type);
    put(gen, "store %s%s, %s", is_volatile ? "volatile " : "", typed(gen, value), to);
}

void write_load(Composer *gen) {
    uint32_t variable = below(gen, gen->variables.count);
    write_variable(gen, variable, load(gen, gen->variables.at[variable]));
}

void write_store(Composer *gen) {
    Operand value = any_operand(gen);
    store(gen, value, one_in(gen, 2));
}

/* Uses, or defines again, a run of variables. */
void write_sweep(Composer *gen) {
    uint32_t first = any_variable(gen);
    bool stores = !one_in(gen, 3);
    for (uint32_t i = up_to(gen, gen->variables.count); i > 0; i--) {
        uint32_t variable = (first + i) % gen->variables.count;
        if (stores)
            store(gen, read_variable(gen, variable), true);
        else
            write_variable(gen, variable, load(gen, gen->variables.at[variable]));
    }
}

/* This becomes a call, a burst of loads and stores, or an instruction with fixed registers. */
void write_block_copy(Composer *gen) {
    Operand operands[] = {base_pointer(gen), {0}, {int_type(64), NULL}, {int_type(1), "false"}};
    operands[1] = base_pointer(gen);
    operands[2].text = one_in(gen, 4) ? operand_of(gen, int_type(64)).text
                                      : sw_format(gen->arena, "%u", up_to(gen, 300));
    const char *name = sw_format(gen->arena, "%s.p0i8.p0i8.i64", ONE_OF(gen, "memcpy", "memmove"));
    call_intrinsic(gen, "void", name, operands, SW_COUNT(operands));
}

/* These become pseudo-instructions with early results, fixed registers or pairs. */
void write_atomic(Composer *gen) {
    Type type = int_type(8U << below(gen, has(gen, WITH_WIDE) ? 5 : 4));
    const char *place = address(gen, type);
    Operand operands[2];
    for (uint32_t i = 0; i < 2; i++)
        operands[i] = operand_of(gen, type);
    const char *result = NULL;
    if (one_in(gen, 2)) {
        result = define(gen, "atomicrmw %s %s, %s seq_cst",
                        ONE_OF(gen, "add", "xchg", "nand", "max"), place, typed(gen, operands[0]));
    } else {
        result = define(gen, "cmpxchg %s, %s seq_cst seq_cst", place, typed_list(gen, operands, 2));
        result = define(gen, "extractvalue { i%u, i1 } %s, 0", type.bits, result);
    }
    write_variable(gen, any_variable(gen), (Operand){type, result});
}

void write_alloca(Composer *gen) {
    Operand size = operand_of(gen, int_type(64));
    size.text = define(gen, "and %s, 4095", typed(gen, size));
    Operand area = {pointer_type(), define(gen, "alloca i8, %s, align 16", typed(gen, size))};
    write_variable(gen, any_variable(gen), area);
}

/* ---- Tuples. LLVM makes strided shuffles next to a load or a store into ld2, vlseg and the like.
 * ---- */

static void load_interleaved(Composer *gen, Type type, uint32_t fields) {
    Type wide = type;
    wide.lanes *= fields;
    const char *from = address(gen, wide);
    Operand whole = {wide, define(gen, "load %s, %s, align 8", type_name(gen, wide), from)};
    uint32_t *picks = SW_NEW(gen->arena, uint32_t, type.lanes);
    for (uint32_t field = 0; field < fields; field++) {
        for (uint32_t i = 0; i < type.lanes; i++)
            picks[i] = field + i * fields;
        Operand part = shuffle(gen, whole, (Operand){wide, "undef"}, picks, type.lanes);
        gen->latest = below(gen, gen->variables.count);
        write_variable(gen, variable_like(gen, type), part);
    }
}

static void store_interleaved(Composer *gen, Type type, uint32_t fields) {
    uint32_t *picks = SW_NEW(gen->arena, uint32_t, 4 * (size_t)type.lanes);
    for (uint32_t i = 0; i < 2 * type.lanes; i++)
        picks[i] = i;
    Operand halves[2];
    for (uint32_t half = 0; half < 2; half++) {
        Operand first = operand_of(gen, type);
        halves[half] =
            fields == 2 ? first : shuffle(gen, first, operand_of(gen, type), picks, 2 * type.lanes);
    }
    for (uint32_t i = 0; i < fields * type.lanes; i++)
        picks[i] = i % fields * type.lanes + i / fields;
    Operand whole = shuffle(gen, halves[0], halves[1], picks, fields * type.lanes);
    const char *to = address(gen, whole.type);
    put(gen, "store %s, %s, align 8", typed(gen, whole), to);
}

static void look_up_in_table(Composer *gen, uint32_t variable, uint32_t fields) {
    const Type bytes = {TYPE_INT, 8, 16, false};
    Operand operands[5];
    for (uint32_t i = 0; i <= fields; i++)
        operands[i] = convert(gen, operand_of(gen, gen->variables.at[variable]), bytes);
    const char *name = sw_format(gen->arena, "aarch64.neon.tbl%u.v16i8", fields);
    write_variable(gen, variable,
                   (Operand){bytes, call_intrinsic(gen, "<16 x i8>", name, operands, fields + 1)});
}

void write_tuple(Composer *gen) {
    uint32_t variable = any_variable(gen);
    Type type = gen->variables.at[variable];
    uint32_t fields = 2 + below(gen, 3);
    if (!is_fixed_vector(type) || type.bits == 1 || type.lanes > 16)
        write_lanes(gen);
    else if (gen->machine->arch == ARCH_AARCH64 && one_in(gen, 3))
        look_up_in_table(gen, variable, fields);
    else
        (one_in(gen, 2) ? load_interleaved : store_interleaved)(gen, type, fields);
}
