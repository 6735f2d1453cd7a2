#include "core/llvm/machine.h"

#include "core/support/set.h"
#include "core/support/text.h"
#include "core/target/target.h"

#include <string.h>

typedef struct {
    const char *prefix; /* of a triple */
    const SwTarget *target;
    const char *float_suffix; /* of LLVM's names for the roots */
    const char *views[SW_CLASSES][6];
} Description;

static const Description DESCRIPTIONS[] = {
    {"x86_64-",
     &sw_x86_64,
     "",
     {{"gr8", "gr16", "gr32", "gr64"}, {"fr32x", "fr64x", "vr128x", "vr256x", "vr512"}}},
    {"aarch64-",
     &sw_aarch64,
     "",
     {{"gpr32", "gpr64"}, {"fpr8", "fpr16", "fpr32", "fpr64", "fpr128"}}},
    {"riscv64", &sw_riscv64, "_d", {{"gpr"}, {"fpr16", "fpr32", "fpr64"}}}};

const SwTarget *sw_llvm_target(const char *triple) {
    for (size_t i = 0; i < SW_COUNT(DESCRIPTIONS); i++)
        if (!strncmp(triple, DESCRIPTIONS[i].prefix, strlen(DESCRIPTIONS[i].prefix)))
            return DESCRIPTIONS[i].target;
    return NULL;
}

static bool overlap(const SwRegister *a, const SwRegister *b) {
    for (const SwExtent *one = a->units; one < a->units + a->unit_count; one++)
        for (const SwExtent *other = b->units; other < b->units + b->unit_count; other++)
            if (one->first < other->first + other->count && other->first < one->first + one->count)
                return true;
    return false;
}

static void add_root(SwLlvmMachine *machine, SwReg root, const char *name) {
    const SwRegisterFile *file = &machine->dump->file;
    const SwRegister *whole = file->regs;
    while (whole < file->regs + file->reg_count && strcmp(whole->name, name) != 0)
        whole++;
    if (whole == file->regs + file->reg_count)
        return;
    machine->first_byte[root] = whole->units->first;
    for (uint32_t id = 0; id < file->reg_count; id++)
        if (overlap(&file->regs[id], whole))
            machine->roots[id] = machine->roots[id] == SW_NO_REG ? root : SW_SEVERAL_REGS;
}

static void add_view(SwArena *arena, SwLlvmMachine *machine, SwClass file, const char *name) {
    const SwRegisterFile *all = &machine->dump->file;
    for (const SwRegClass *cls = all->classes; cls < all->classes + all->class_count; cls++) {
        if (strcmp(cls->name, name) != 0)
            continue;
        SwLlvmView view = {(uint32_t)(cls - all->classes), cls->bytes, {0}};
        for (const uint32_t *id = cls->regs; id < cls->regs + cls->reg_count; id++) {
            SwReg root = machine->roots[*id];
            if (root < SW_REGS && all->regs[*id].units->first == machine->first_byte[root])
                view.regs[root % SW_COUNT(view.regs)] = *id;
        }
        SW_PUSH(arena, machine->views[file], view);
    }
}

static SwRegSet roots_in(const SwLlvmMachine *machine, const SwExtent *extents, uint32_t count) {
    SwRegSet roots = 0;
    for (const SwExtent *each = extents; each < extents + count; each++)
        for (SwReg root = 0; root < SW_REGS; root++)
            if (machine->first_byte[root] - each->first < each->count)
                roots |= sw_reg_bit(root);
    return roots;
}

static void add_class(SwLlvmMachine *machine, uint32_t id) {
    const SwRegisterFile *file = &machine->dump->file;
    const SwRegClass *cls = &file->classes[id];
    SwRegSet roots = 0;
    uint32_t members = 1;
    for (const uint32_t *reg = cls->regs; reg < cls->regs + cls->reg_count; reg++) {
        SwRegSet own = machine->roots[*reg] == SW_SEVERAL_REGS
                           ? roots_in(machine, file->regs[*reg].units, file->regs[*reg].unit_count)
                           : sw_reg_bit(machine->roots[*reg]);
        members = SW_MAX(members, sw_reg_count(own));
        roots |= own;
    }
    machine->class_roots[id] = members > 1 && (roots & sw_class_regs(SW_INT)) ? 0 : roots;
    machine->class_members[id] = (uint8_t)members;
}

SwLlvmMachine *sw_llvm_machine(SwArena *arena, const SwTarget *target, const SwLlvmDump *dump) {
    const SwRegisterFile *file = &dump->file;
    const Description *description = DESCRIPTIONS;
    while (description->target != target)
        description++;
    SwLlvmMachine *machine = SW_NEW(arena, SwLlvmMachine, 1);
    *machine = (SwLlvmMachine){target, dump, SW_NEW(arena, SwReg, file->reg_count),
                               .class_roots = SW_NEW(arena, SwRegSet, file->class_count),
                               .class_members = SW_NEW(arena, uint8_t, file->class_count)};
    memset(machine->roots, SW_NO_REG, file->reg_count);
    for (SwReg root = 0; root < SW_REGS; root++) {
        const char *suffix = sw_reg_class(root) == SW_FLOAT ? description->float_suffix : "";
        machine->first_byte[root] = SW_NONE;
        if (target->reg_names[root] && file->reg_count)
            add_root(machine, root, sw_format(arena, "%s%s", target->reg_names[root], suffix));
    }
    for (uint32_t id = 0; id < file->class_count; id++)
        add_class(machine, id);
    for (SwClass cls = SW_INT; cls <= SW_FLOAT && file->class_count; cls++)
        for (const char *const *name = description->views[cls]; *name; name++)
            add_view(arena, machine, cls, *name);
    return machine;
}

const SwLlvmView *sw_llvm_view(const SwLlvmMachine *machine, SwClass cls, uint32_t bytes) {
    uint32_t at = 0;
    while (at + 1 < machine->views[cls].count && machine->views[cls].at[at].bytes < bytes)
        at++;
    return &machine->views[cls].at[at];
}

uint32_t sw_llvm_register(const SwLlvmMachine *machine, SwReg root, uint32_t bytes) {
    const SwLlvmView *view = sw_llvm_view(machine, sw_reg_class(root), bytes);
    return view->regs[root % SW_COUNT(view->regs)];
}

SwRegSet sw_roots_in(const SwLlvmMachine *machine, uint32_t part_id) {
    const SwProbePart *part = machine->dump->parts.at[part_id];
    return roots_in(machine, sw_part_extents(part), part->extent_count);
}

bool sw_has_unknown_regs(const SwLlvmMachine *machine, uint32_t cls, uint32_t reserved) {
    const SwRegisterFile *file = &machine->dump->file;
    const SwProbePart *part = machine->dump->parts.at[reserved];
    for (uint32_t i = 0; i < file->classes[cls].reg_count; i++) {
        uint32_t reg = file->classes[cls].regs[i];
        bool is_known = machine->roots[reg] != SW_NO_REG;
        for (uint32_t k = 0; !is_known && k < part->extent_count; k++)
            is_known = file->regs[reg].units->first - sw_part_extents(part)[k].first <
                       sw_part_extents(part)[k].count;
        if (!is_known)
            return true;
    }
    return false;
}

SwRegSet sw_operand_roots(const SwLlvmMachine *machine, const SwLlvmCode *code,
                          const SwProbeOperand *operand) {
    if (operand->base == SW_PROBE_VIRTUAL)
        return machine->class_roots[code->values[operand->id].cls];
    return operand->base == SW_PROBE_PHYSICAL ? sw_reg_bit(machine->roots[operand->id]) : 0;
}

static uint32_t member_bytes(const SwLlvmMachine *machine, const SwProbeValue *value) {
    return value->bytes / machine->class_members[value->cls];
}

SwExtent sw_operand_members(const SwLlvmMachine *machine, const SwLlvmCode *code,
                            const SwProbeOperand *operand) {
    if (!sw_is_in_tuple(machine, code, operand))
        return (SwExtent){0, 1};
    const SwProbePart *part = machine->dump->parts.at[operand->part];
    const SwExtent *last = sw_part_extents(part) + part->extent_count - 1;
    uint32_t bytes = member_bytes(machine, &code->values[operand->id]);
    uint32_t first = sw_part_extents(part)->first / bytes;
    return (SwExtent){first, (last->first + last->count - 1) / bytes - first + 1};
}

uint32_t sw_llvm_tuple(const SwLlvmMachine *machine, uint32_t cls, SwReg first) {
    const SwRegisterFile *file = &machine->dump->file;
    const SwRegClass *own = &file->classes[cls];
    uint32_t at = 0;
    while (at + 1 < own->reg_count &&
           file->regs[own->regs[at]].units->first != machine->first_byte[first])
        at++;
    return own->regs[at];
}

SwExtent sw_operand_extent(const SwLlvmMachine *machine, const SwLlvmCode *code,
                           const SwProbeOperand *operand) {
    const SwProbePart *part = machine->dump->parts.at[operand->part];
    uint32_t first = sw_part_extents(part)->first;
    if (operand->base == SW_PROBE_PHYSICAL)
        return (SwExtent){first - machine->first_byte[machine->roots[operand->id]], part->bytes};
    return (SwExtent){first % member_bytes(machine, &code->values[operand->id]),
                      part->bytes / sw_operand_members(machine, code, operand).count};
}
