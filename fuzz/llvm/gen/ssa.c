/* From variables to values and phis. A phi is made where different values meet, and is written only
 * if something needs it. Likewise for a variable's first value. */
#include "fuzz/llvm/gen/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;   /* NULL for a first value, until it is needed */
    const Block *block; /* of a phi */
    uint32_t variable;
    bool is_needed;
} Value;

typedef struct {
    Composer *gen;
    uint64_t seed;
    Value **incoming,
        **assigned;       /* by place and variable; NULL while unknown, or if there is none */
    SW_VEC(Value *) phis; /* that are needed */
    Block *prologue;
} Renamer;

static size_t cell(const Renamer *renamer, const Block *block, uint32_t variable) {
    return (size_t)block->place * renamer->gen->variables.count + variable;
}

static Value *new_value(Renamer *renamer, Value value) {
    return sw_copy(renamer->gen->arena, &value, 1, sizeof value);
}

static Value *outgoing(Renamer *renamer, const Block *block, uint32_t variable) {
    const char *text = block->assigned[variable];
    if (text && *text == INCOMING)
        variable = (uint32_t)strtoul(text + 1, NULL, 10);
    if (!text || *text == INCOMING)
        return renamer->incoming[cell(renamer, block, variable)];
    Value **value = &renamer->assigned[cell(renamer, block, variable)];
    return *value ? *value : (*value = new_value(renamer, (Value){.text = text}));
}

/* Returns whether that changed what the variable holds on entry. */
static bool meet(Renamer *renamer, const Block *block, uint32_t variable) {
    Value **known = &renamer->incoming[cell(renamer, block, variable)];
    if (*known && (*known)->block == block && (*known)->variable == variable)
        return false;
    Value *only = NULL;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        Value *value = outgoing(renamer, block->predecessors.at[i], variable);
        if (value && only && value != only) {
            *known =
                new_value(renamer, (Value){new_name(renamer->gen, "%p"), block, variable, false});
            return true;
        }
        only = value ? value : only;
    }
    bool changed = only != *known;
    *known = only;
    return changed;
}

static void propagate(Renamer *renamer) {
    const Composer *gen = renamer->gen;
    for (uint32_t variable = 0; variable < gen->variables.count; variable++)
        renamer->incoming[variable] = new_value(renamer, (Value){.variable = variable});
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t place = 1; place < gen->layout.count; place++)
            for (uint32_t variable = 0; variable < gen->variables.count; variable++)
                changed |= meet(renamer, gen->layout.at[place], variable);
    }
}

/* A parameter, a constant or a load. */
static const char *first_value(Renamer *renamer, uint32_t variable) {
    Composer *gen = renamer->gen;
    Type type = gen->variables.at[variable];
    gen->random = (Random){renamer->seed + variable};
    gen->block = renamer->prologue;
    if (sometimes(gen, WITH_UNDEF, 8))
        return "undef";
    if (sometimes(gen, WITH_CONSTANTS, 6))
        return constant(gen, type).text;
    if (type.scalable || !one_in(gen, 3)) {
        uint64_t features = gen->features;
        gen->features &= ~((uint64_t)1 << WITH_MEMORY); /* whose addresses read variables */
        const char *loaded = load(gen, type).text;
        gen->features = features;
        return loaded;
    }
    Operand parameter = {type, new_name(gen, "%a")};
    sw_text_printf(&gen->parameters, ", %s", typed(gen, parameter));
    return parameter.text;
}

static const char *need(Renamer *renamer, Value *value) {
    if (value->block && !value->is_needed)
        SW_PUSH(renamer->gen->arena, renamer->phis, value);
    value->is_needed = true;
    return value->text ? value->text : (value->text = first_value(renamer, value->variable));
}

static const char *renamed_body(Renamer *renamer, const Block *block) {
    SwText text = sw_text_new(renamer->gen->arena);
    const char *rest = block->body.chars;
    for (char *mark; (mark = strchr(rest, INCOMING)); rest = mark + 1) {
        sw_text_add(&text, rest, (size_t)(mark - rest));
        uint32_t variable = (uint32_t)strtoul(mark + 1, &mark, 10);
        sw_text_put(&text, need(renamer, renamer->incoming[cell(renamer, block, variable)]));
    }
    sw_text_put(&text, rest);
    return text.chars;
}

static void write_phi(Renamer *renamer, const Value *phi, SwText *head) {
    Composer *gen = renamer->gen;
    sw_text_printf(head, "  %s = phi %s", phi->text,
                   type_name(gen, gen->variables.at[phi->variable]));
    for (uint32_t i = 0; i < phi->block->predecessors.count; i++) {
        const Block *from = phi->block->predecessors.at[i];
        sw_text_printf(head, "%s [ %s, %%%s ]", i ? "," : "",
                       need(renamer, outgoing(renamer, from, phi->variable)), from->name);
    }
    sw_text_put(head, "\n");
}

const char *function_body(Composer *gen, uint64_t seed) {
    SwArena *arena = gen->arena;
    uint32_t blocks = gen->layout.count;
    size_t cells = (size_t)blocks * gen->variables.count;
    Renamer renamer = {gen, seed, SW_NEW(arena, Value *, cells), SW_NEW(arena, Value *, cells),
                       .prologue = create_block(gen)};
    propagate(&renamer);
    SwText *heads = SW_NEW(arena, SwText, blocks);
    const char **bodies = SW_NEW(arena, const char *, blocks);
    for (uint32_t place = 0; place < blocks; place++) {
        heads[place] = sw_text_new(arena);
        bodies[place] = renamed_body(&renamer, gen->layout.at[place]);
    }
    for (uint32_t i = 0; i < renamer.phis.count; i++)
        write_phi(&renamer, renamer.phis.at[i], &heads[renamer.phis.at[i]->block->place]);
    SwText text = sw_text_new(arena);
    for (uint32_t place = 0; place < blocks; place++)
        sw_text_printf(&text, "%s:\n%s%s", gen->layout.at[place]->name,
                       place ? heads[place].chars : renamer.prologue->body.chars, bodies[place]);
    return text.chars;
}
