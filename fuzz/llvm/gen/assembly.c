/* Inline assembly. Its text is a comment that names the operands, and its constraints can be met
 * unless they need more registers than there are. */
#include "fuzz/llvm/gen/state.h"

enum { MAX_INPUTS = 10, MAX_LABELS = 3 };

/* From these versions on, a label is no operand, and outputs reach the labels too. */
enum { FIRST_WITH_BARE_LABELS = 15, FIRST_WITH_OUTPUTS_AT_LABELS = 16 };

typedef struct {
    Composer *gen;
    Outputs outputs;
    Operand inputs[MAX_INPUTS + MAX_LABELS];
    uint32_t input_count;
    uint32_t tied, early; /* sets of outputs */
    /* By file, sets of the registers that constraints name */
    uint32_t written[2], read[2], written_early[2];
    uint32_t named[MAX_OUTPUTS]; /* each output's set of one, or none */
    SwText constraints;
} Assembly;

static const RegisterFile riscv_vectors = {.constraint = "^vr"};

/* NULL if no one register holds the type. */
static const RegisterFile *file_for(const Composer *gen, Type type) {
    const Machine *machine = gen->machine;
    uint32_t bits = total_bits(type);
    if (type.bits == 1 || machine->arch == ARCH_OTHER)
        return !type.lanes && bits == 32 && type.kind == TYPE_INT ? &machine->general : NULL;
    if (type.scalable)
        return &riscv_vectors;
    if (!type.lanes && type.kind != TYPE_FLOAT)
        return bits <= 64 ? &machine->general : NULL;
    bool fits = type.lanes ? machine->arch != ARCH_RISCV && bits <= gen->processor->vector_bits &&
                                 bits >= (machine->arch == ARCH_X86 ? 128 : 64)
                           : bits == 32 || bits == 64;
    return fits ? &machine->floating : NULL;
}

static Type register_type(Composer *gen, uint32_t variable) {
    Type type = gen->variables.at[variable];
    return file_for(gen, type) ? type : int_type(gen->machine->arch == ARCH_OTHER ? 32 : 64);
}

static uint32_t side_of(const Assembly *assembly, const RegisterFile *file) {
    return file != &assembly->gen->machine->general;
}

static void add_constraint(Assembly *assembly, const char *marks, const char *text) {
    sw_text_printf(&assembly->constraints, "%s%s%s", assembly->constraints.length ? "," : "", marks,
                   text);
}

/* A floating-point register has a name for each width. A clobber's `bits` are 0. */
static const char *register_name(Composer *gen, const RegisterFile *file, uint32_t number,
                                 uint32_t bits) {
    const char *prefix = file->prefix;
    if (file == &gen->machine->floating && gen->machine->arch == ARCH_X86 && bits > 128)
        prefix = bits == 256 ? "ymm" : "zmm";
    if (file == &gen->machine->floating && gen->machine->arch == ARCH_AARCH64 && bits % 128)
        prefix = bits == 32 ? "s" : "d";
    return sw_format(gen->arena, "{%s%s}", prefix, file->names[number]);
}

/* Adds the type's class, or one register of it that is not `taken`. Returns the set of that
 * register. */
static uint32_t add_place(Assembly *assembly, const char *marks, Type type, uint32_t taken) {
    Composer *gen = assembly->gen;
    const RegisterFile *file = file_for(gen, type);
    uint32_t number = file->count ? up_to(gen, file->count) - 1 : 0;
    bool is_fixed = sometimes(gen, WITH_FIXED, 2) && file->count && !(taken >> number & 1);
    add_constraint(assembly, marks,
                   is_fixed ? register_name(gen, file, number, total_bits(type))
                            : file->constraint);
    return is_fixed ? 1U << number : 0;
}

static void add_output(Assembly *assembly) {
    Composer *gen = assembly->gen;
    uint32_t variable = any_variable(gen);
    uint32_t at = assembly->outputs.count++;
    Type type = assembly->outputs.values[at].type = register_type(gen, variable);
    uint32_t side = side_of(assembly, file_for(gen, type));
    bool is_early = sometimes(gen, WITH_EARLY, 2);
    assembly->outputs.variables[at] = sometimes(gen, WITH_UNUSED, 3) ? SW_NONE : variable;
    assembly->named[at] = add_place(assembly, is_early ? "=&" : "=", type, assembly->written[side]);
    assembly->written[side] |= assembly->named[at];
    assembly->written_early[side] |= is_early ? assembly->named[at] : 0;
    assembly->early |= (uint32_t)is_early << at;
}

static bool add_tied_input(Assembly *assembly, uint32_t output) {
    Composer *gen = assembly->gen;
    Type type = assembly->outputs.values[output].type;
    uint32_t *read = &assembly->read[side_of(assembly, file_for(gen, type))];
    if ((assembly->tied >> output & 1) || (*read & assembly->named[output]))
        return false;
    assembly->tied |= 1U << output;
    *read |= assembly->named[output];
    add_constraint(assembly, "", sw_format(gen->arena, "%u", output));
    assembly->inputs[assembly->input_count++] = operand_of(gen, type);
    return true;
}

static void add_input(Assembly *assembly) {
    Composer *gen = assembly->gen;
    if (assembly->outputs.count && sometimes(gen, WITH_TIED, 2) &&
        add_tied_input(assembly, below(gen, assembly->outputs.count)))
        return;
    Type type = register_type(gen, any_variable(gen));
    uint32_t side = side_of(assembly, file_for(gen, type));
    if (!side && sometimes(gen, WITH_MEMORY, 8))
        add_constraint(assembly, "", "rm");
    else
        assembly->read[side] |=
            add_place(assembly, "", type, assembly->read[side] | assembly->written_early[side]);
    assembly->inputs[assembly->input_count++] = operand_of(gen, type);
}

/* Each register that no operand names is left alone with odds of one in `odds`. */
static void add_clobbers(Assembly *assembly, uint32_t odds) {
    Composer *gen = assembly->gen;
    for (uint32_t side = 0; side < 2; side++) {
        const RegisterFile *file = side ? &gen->machine->floating : &gen->machine->general;
        uint32_t taken = assembly->written[side] | assembly->read[side];
        uint32_t room = assembly->outputs.count + assembly->input_count;
        uint32_t count = side && one_in(gen, 2) ? 0 : file->count;
        for (uint32_t i = 0, first = below(gen, SW_MAX(count, 1)); i + room < count; i++) {
            uint32_t number = (first + i) % count;
            if (!(taken >> number & 1) && !one_in(gen, odds))
                add_constraint(assembly, "~", register_name(gen, file, number, 0));
        }
    }
}

static Assembly begin_assembly(Composer *gen, uint32_t outputs, uint32_t inputs) {
    Assembly assembly = {gen, .constraints = sw_text_new(gen->arena)};
    while (outputs--)
        add_output(&assembly);
    while (inputs--)
        add_input(&assembly);
    return assembly;
}

/* Returns the name of its result, or NULL. `rest` ends the line. */
static const char *put_assembly(const Assembly *assembly, const char *opcode, bool has_effects,
                                const char *rest) {
    Composer *gen = assembly->gen;
    SwText text = sw_text_new(gen->arena);
    uint32_t operands = gen->machine->comment ? assembly->outputs.count + assembly->input_count : 0;
    for (uint32_t i = 0; i < operands; i++)
        sw_text_printf(&text, "%s $%u", i ? "" : gen->machine->comment, i);
    const char *line =
        sw_format(gen->arena, "%s %s asm %s\"%s\", \"%s\"(%s)%s", opcode,
                  results_type(gen, &assembly->outputs), has_effects ? "sideeffect " : "",
                  text.chars, assembly->constraints.chars,
                  typed_list(gen, assembly->inputs, assembly->input_count), rest);
    return put_call(gen, results_type(gen, &assembly->outputs), line);
}

static Assembly random_assembly(Composer *gen) {
    uint32_t outputs = one_in(gen, 6) ? 0 : up_to(gen, MAX_OUTPUTS);
    return begin_assembly(gen, outputs, up_to(gen, MAX_INPUTS + 1) - 1);
}

void write_assembly(Composer *gen) {
    Assembly assembly = random_assembly(gen);
    if (sometimes(gen, WITH_CLOBBERS, 4))
        add_clobbers(&assembly, up_to(gen, 8));
    take_results(gen, &assembly.outputs, put_assembly(&assembly, "call", one_in(gen, 2), ""));
}

void write_clobbers(Composer *gen) {
    Assembly assembly = begin_assembly(gen, 0, 0);
    add_clobbers(&assembly, 1 + up_to(gen, 63));
    put_assembly(&assembly, "call", true, "");
}

static void add_label(Assembly *assembly, const Block *target) {
    Composer *gen = assembly->gen;
    add_constraint(assembly, gen->major >= FIRST_WITH_BARE_LABELS ? "!" : "", "i");
    if (gen->major < FIRST_WITH_BARE_LABELS)
        assembly->inputs[assembly->input_count++] = (Operand){
            pointer_type(), sw_format(gen->arena, "blockaddress(@f, %%%s)", target->name)};
}

/* Only the first label may be a block that is there already, so none is named twice. */
void write_asm_goto(Composer *gen) {
    Assembly assembly = random_assembly(gen);
    Block *targets[MAX_LABELS];
    uint32_t count = up_to(gen, MAX_LABELS);
    bool shares_first = one_in(gen, 2);
    Block *next = create_block(gen);
    SwText rest = sw_text_new(gen->arena);
    sw_text_printf(&rest, " to %s [", add_edge_to(gen, next));
    for (uint32_t i = 0; i < count; i++) {
        targets[i] = !i && shares_first ? branch_target(gen) : pending_block(gen);
        add_label(&assembly, targets[i]);
        sw_text_printf(&rest, "%s%s", add_edge_to(gen, targets[i]), i + 1 < count ? ", " : "]");
    }
    if (sometimes(gen, WITH_CLOBBERS, 4))
        add_clobbers(&assembly, up_to(gen, 8));
    const char *result = put_assembly(&assembly, "callbr", true, rest.chars);
    for (uint32_t i = shares_first; i < count && gen->major >= FIRST_WITH_OUTPUTS_AT_LABELS; i++) {
        gen->block = targets[i];
        take_results(gen, &assembly.outputs, result);
    }
    begin_block(gen, next);
    take_results(gen, &assembly.outputs, result);
}
