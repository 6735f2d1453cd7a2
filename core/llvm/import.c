/* Code before allocation, as a function. A virtual register is a variable, which takes a whole root
 * whatever its width. Each value of a physical register is a variable too, fixed wherever an
 * instruction other than a copy or a constant names it. */
#include "core/host/file.h"
#include "core/ir/loaded.h"
#include "core/ir/source_map.h"
#include "core/ir/validate.h"
#include "core/llvm/narrow.h"
#include "core/support/set.h"
#include "core/support/text.h"
#include "core/target/target.h"

typedef struct {
    SwArena *arena;
    SwLlvmImport *result;
    const SwLlvmMachine *machine;
    const SwLlvmCode *code;
    SwBuilder builder;
    SwError *error;
    const bool *returning;
    SwRegSet allocatable;
    SwRegSet unwinding;      /* what a landing pad is given */
    SwVar physical[SW_REGS]; /* what each register holds now, or SW_NONE */
    uint8_t filled[SW_REGS]; /* how many of that one's bytes mean anything */
    SwVar crossing[SW_REGS]; /* the one variable of a register that is live between blocks */
    struct Hub *hubs;        /* by block */
    struct Tuple *tuples;    /* by value */
    SwIds origins;
    SW_VEC(SwLlvmOperand) operands;
    uint32_t file; /* the text that `path` was made from */
    const char *path;
} Import;

/* A tuple's members after the first have variables of their own, and it has its own registers, so
 * that those which are live together seldom want the same. */
typedef struct Tuple {
    SwVar second;
    SwReg home;
} Tuple;

/* It has the jump, and so the edges, of the block whose jump has the most sources. */
typedef struct Hub {
    uint32_t model;
    SW_VEC(SwVar) sources;
} Hub;

/* An instruction in the making. Its results come first. */
typedef struct {
    const SwProbeInst *original; /* or NULL */
    SwInst inst;
    SwOperand operands[2 * UINT8_MAX];
    SwLlvmOperand origins[2 * UINT8_MAX];
} Draft;

static bool refuse(const Import *import, const SwProbeInst *inst, const char *cause) {
    return sw_refuse(import->error, 0, "`%.200s` %s; " SW_ONLY_LLVM,
                     sw_llvm_inst_text(import->arena, import->machine->dump, import->code, inst),
                     cause);
}

static SwRegSet listed_regs(const Import *import, uint32_t first, uint32_t count) {
    SwRegSet regs = 0;
    for (uint32_t i = first; i < first + count; i++)
        regs |= sw_operand_roots(import->machine, import->code, &import->code->operands[i]);
    return regs & import->allocatable;
}

static SwRegSet live_in(const Import *import, uint32_t block) {
    return listed_regs(import, import->code->blocks[block].first_live_in,
                       import->code->blocks[block].live_in_count);
}

/* ---- Operands ---- */

static SwVar new_physical(Import *import, SwReg reg) {
    const char *name = sw_format(import->arena, "%s.%u", import->machine->target->reg_names[reg],
                                 import->builder.vars.count);
    return sw_build_var(&import->builder, sw_reg_class(reg), name);
}

static SwVar define_physical(Import *import, SwReg reg) {
    SwVar var = import->crossing[reg];
    import->filled[reg] = UINT8_MAX;
    return import->physical[reg] = var != SW_NONE ? var : new_physical(import, reg);
}

static uint32_t operand_count(const Draft *draft) {
    return (uint32_t)draft->inst.def_count + draft->inst.use_count;
}

static SwReg root_of(const Import *import, const SwProbeOperand *operand) {
    return operand->base == SW_PROBE_PHYSICAL ? import->machine->roots[operand->id] : SW_NO_REG;
}

static uint8_t bytes_read(const Import *import, const SwProbeOperand *operand) {
    SwExtent extent = sw_operand_extent(import->machine, import->code, operand);
    SwReg root = root_of(import, operand);
    return (uint8_t)SW_MIN(
        extent.first + extent.count,
        root == SW_NO_REG || !(operand->flags & SW_PROBE_USE) ? UINT8_MAX : import->filled[root]);
}

/* A physical register has no variable yet. One that is named twice, as al and ah, is one operand.
 */
static uint32_t add_operand(Draft *draft, bool is_result, SwOperand operand, SwLlvmOperand origin) {
    uint32_t count = operand_count(draft);
    for (uint32_t i = is_result ? 0 : draft->inst.def_count; i < count; i++) {
        if (draft->operands[i].var != operand.var || draft->operands[i].reg != operand.reg ||
            (!is_result && operand.reg == SW_NO_REG))
            continue;
        draft->operands[i].early |= operand.early;
        draft->origins[i].bytes = SW_MAX(draft->origins[i].bytes, origin.bytes);
        return i;
    }
    draft->operands[count] = operand;
    draft->origins[count] = origin;
    ++*(is_result ? &draft->inst.def_count : &draft->inst.use_count);
    return count;
}

static SwVar var_of(const Import *import, const SwProbeOperand *operand, uint32_t member) {
    if (operand->base != SW_PROBE_VIRTUAL)
        return SW_NONE;
    return member ? import->tuples[operand->id].second + member - 1 : operand->id;
}

static void list_operands(const Import *import, Draft *draft, unsigned role) {
    const SwProbeOperand *originals = sw_llvm_operands(import->code, draft->original);
    for (uint8_t i = 0; i < draft->original->operand_count; i++) {
        const SwProbeOperand *each = &originals[i];
        if (!(each->flags & role) ||
            !sw_narrow_has_operand(import->machine, import->code, draft->original, each))
            continue;
        SwExtent members = sw_operand_members(import->machine, import->code, each);
        for (uint32_t member = members.first; member < members.first + members.count; member++) {
            SwOperand operand = {var_of(import, each, member), root_of(import, each),
                                 each->flags & SW_PROBE_EARLY, 0};
            if (members.count > 1)
                operand.reg = (SwReg)(import->tuples[each->id].home + member);
            add_operand(draft, role == SW_PROBE_DEF, operand,
                        (SwLlvmOperand){i, bytes_read(import, each), false});
        }
    }
}

/* A result that keeps the rest of its variable is tied to what that was. */
static void tie_result(const Import *import, Draft *draft, uint32_t index) {
    SwOperand *result = &draft->operands[index];
    SwLlvmOperand *origin = &draft->origins[index];
    if (result->reg != SW_NO_REG)
        return;
    const SwProbeOperand *original =
        &sw_llvm_operands(import->code, draft->original)[origin->place];
    uint32_t source = draft->inst.def_count;
    while (source < operand_count(draft) && draft->origins[source].place + 1 != original->tied)
        source++;
    origin->keeps_rest = sw_narrow_keeps_rest(import->machine, import->code, original);
    if (origin->keeps_rest && source == operand_count(draft))
        add_operand(draft, false, sw_var_operand(result->var),
                    (SwLlvmOperand){.place = SW_NO_PLACE});
    if (source == operand_count(draft) || draft->operands[source].reg != SW_NO_REG)
        return;
    draft->origins[source].keeps_rest = origin->keeps_rest;
    result->tied = (uint8_t)(source - draft->inst.def_count + 1);
    result->early = false;
}

static SwRegSet clobbers_of(const Import *import, const SwProbeInst *inst) {
    const SwProbeOperand *operands = sw_llvm_operands(import->code, inst);
    SwRegSet clobbers = 0;
    for (const SwProbeOperand *each = operands; each < operands + inst->operand_count; each++)
        if (each->base == SW_PROBE_MASK)
            clobbers |= sw_roots_in(import->machine, each->part);
        else if ((each->flags & SW_PROBE_DEF) &&
                 !sw_narrow_has_operand(import->machine, import->code, inst, each))
            clobbers |= sw_reg_bit(root_of(import, each));
    return clobbers & import->allocatable;
}

/* A call that throws also gives the values that its landing pad starts with. */
static void draft_operands(const Import *import, Draft *draft, SwRegSet thrown) {
    list_operands(import, draft, SW_PROBE_DEF);
    while (thrown)
        add_operand(draft, true, sw_reg_operand(sw_take_reg(&thrown)),
                    (SwLlvmOperand){SW_NO_PLACE, 8, false});
    list_operands(import, draft, SW_PROBE_USE);
    for (uint32_t i = 0; i < draft->inst.def_count; i++)
        tie_result(import, draft, i);
    draft->inst.clobbers = clobbers_of(import, draft->original);
}

/* Reads the sources, applies the clobbers, then defines the results. */
static bool name_physicals(Import *import, Draft *draft) {
    for (uint32_t i = draft->inst.def_count; i < operand_count(draft); i++) {
        SwOperand *source = &draft->operands[i];
        source->var = source->var != SW_NONE ? source->var : import->physical[source->reg];
        if (source->var == SW_NONE)
            return refuse(import, draft->original,
                          "reads a register that is neither live in nor written");
    }
    for (SwRegSet rest = draft->inst.clobbers; rest;)
        import->physical[sw_take_reg(&rest)] = SW_NONE;
    for (uint32_t i = 0; i < draft->inst.def_count; i++)
        if (draft->operands[i].var == SW_NONE)
            draft->operands[i].var = define_physical(import, draft->operands[i].reg);
    return true;
}

/* The instruction's own class decides, where it has one. Only some registers have a second byte. */
static SwRegSet allowed_roots(const Import *import, const SwProbeOperand *operand) {
    SwRegSet own = sw_operand_roots(import->machine, import->code, operand);
    SwRegSet asked = operand->cls == SW_NONE ? 0 : import->machine->class_roots[operand->cls];
    if (!asked)
        return own;
    return sw_operand_extent(import->machine, import->code, operand).first ? own & asked : asked;
}

static void narrow_classes(Import *import, const Draft *draft) {
    const SwProbeOperand *originals = sw_llvm_operands(import->code, draft->original);
    for (uint32_t i = 0; i < operand_count(draft); i++) {
        if (draft->operands[i].reg != SW_NO_REG || draft->origins[i].place == SW_NO_PLACE)
            continue;
        SwRegSet allowed = allowed_roots(import, &originals[draft->origins[i].place]);
        SwRegSet file = import->allocatable & ~import->result->reserved &
                        sw_class_regs(import->builder.vars.at[draft->operands[i].var].cls);
        if (file & ~allowed)
            sw_build_narrow(&import->builder, i, file & allowed);
    }
}

/* ---- Instructions ---- */

static void begin(Draft *draft, const SwProbeInst *original, SwOp op) {
    draft->original = original;
    draft->inst = sw_inst(op);
}

static void emit(Import *import, const Draft *draft) {
    sw_build_inst(&import->builder, draft->inst, draft->operands);
    SW_PUSH(import->arena, import->origins,
            draft->original ? (uint32_t)(draft->original - import->code->insts) : SW_NONE);
    for (uint32_t i = 0; i < operand_count(draft); i++)
        SW_PUSH(import->arena, import->operands, draft->origins[i]);
}

static void emit_bare(Import *import, SwOp op, const char *name) {
    Draft draft;
    begin(&draft, NULL, op);
    draft.inst.name = name;
    emit(import, &draft);
}

static SwOp copy_op(const Import *import, SwVar var) {
    return import->builder.vars.at[var].cls == SW_INT ? SW_OP_MOV : SW_OP_FMOV;
}

static const char *name_of(const Import *import, const SwProbeInst *inst) {
    return sw_narrow_name(import->arena, import->machine->dump, import->code, inst);
}

/* A copy of a tuple, or an undefined one, is an instruction for each member. */
static void emit_by_member(Import *import, const Draft *whole) {
    for (uint32_t i = 0; i < whole->inst.def_count; i++) {
        Draft draft;
        begin(&draft, whole->original, whole->inst.use_count ? SW_OP_FMOV : SW_OP_UNDEF);
        for (uint32_t at = i; at < operand_count(whole); at += whole->inst.def_count)
            add_operand(&draft, at == i, sw_var_operand(whole->operands[at].var),
                        whole->origins[at]);
        emit(import, &draft);
    }
}

/* An instruction that an allocator may delete has no fixed operand. x86 names all of xmm0 where it
 * passes a double, so a copy says how much of it is filled. */
static bool import_movable(Import *import, const SwProbeInst *original, SwNarrowKind kind) {
    Draft draft;
    draft.operands[0] = draft.operands[1] = sw_var_operand(SW_NONE);
    draft.origins[0] = draft.origins[1] = (SwLlvmOperand){.place = SW_NO_PLACE};
    begin(&draft, original, kind == SW_NARROW_UNDEF ? SW_OP_UNDEF : SW_OP_OPAQUE);
    draft_operands(import, &draft, 0);
    if (!name_physicals(import, &draft))
        return false;
    if (draft.inst.def_count > 1) {
        emit_by_member(import, &draft);
        return true;
    }
    SwReg root = draft.operands[0].reg;
    if (kind == SW_NARROW_COPY && root != SW_NO_REG && sw_reg_class(root) == SW_FLOAT)
        import->filled[root] = draft.origins[1].bytes;
    draft.operands[0].reg = draft.operands[1].reg = SW_NO_REG;
    if (kind == SW_NARROW_ZERO)
        add_operand(&draft, false, sw_reg_operand(import->machine->target->zero[SW_INT]),
                    (SwLlvmOperand){.place = SW_NO_PLACE});
    if (kind == SW_NARROW_COPY || kind == SW_NARROW_ZERO)
        draft.inst.op = (uint16_t)copy_op(import, draft.operands[0].var);
    if (kind == SW_NARROW_CONSTANT) {
        draft.inst.name = name_of(import, original);
        draft.inst.flags = SW_INST_REMAT;
        draft.inst.imm = sw_llvm_costs_a_load(import->machine, original) ? SW_LOADED_CONSTANT : 0;
    }
    emit(import, &draft);
    return true;
}

/* A tail call is followed by a `ret`. So is a return, off RISC-V, where it may use any register. */
static SwOp op_of(const Import *import, const SwProbeInst *inst) {
    const unsigned leaving = inst->traits & (SW_PROBE_RETURN | SW_PROBE_CALL);
    if (leaving == SW_PROBE_RETURN && import->machine->target == &sw_riscv64)
        return SW_OP_RET;
    return (inst->traits & SW_PROBE_TERMINATOR) && !leaving ? SW_OP_OPAQUE_BR : SW_OP_OPAQUE;
}

/* `sources`, unless it is NULL, stands in for the instruction's own. */
static bool import_opaque(Import *import, const SwProbeInst *inst, SwRegSet thrown,
                          const SwVar *sources) {
    Draft draft;
    begin(&draft, inst, op_of(import, inst));
    draft.inst.name = draft.inst.op == SW_OP_RET ? NULL : name_of(import, inst);
    draft_operands(import, &draft, thrown);
    if (draft.inst.op == SW_OP_OPAQUE_BR && draft.inst.def_count)
        return refuse(import, inst, "is a branch that has a result");
    if (!name_physicals(import, &draft))
        return false;
    for (uint32_t i = 0; sources && i < draft.inst.use_count; i++)
        draft.operands[i].var = sources[i];
    emit(import, &draft);
    narrow_classes(import, &draft);
    return true;
}

static bool has_own_operand(const Import *import, const SwProbeInst *inst) {
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (sw_narrow_is_own(import->machine, import->code,
                             &sw_llvm_operands(import->code, inst)[i]))
            return true;
    return false;
}

/* RISC-V's vectors are allocated already, by a run of their own. */
static bool fits(const Import *import, const SwProbeInst *inst) {
    const SwProbeOperand *operands = sw_llvm_operands(import->code, inst);
    for (const SwProbeOperand *each = operands; each < operands + inst->operand_count; each++) {
        SwReg root = root_of(import, each);
        if (each->base == SW_PROBE_PHYSICAL && !(each->flags & SW_PROBE_RESERVED) &&
            (root == SW_SEVERAL_REGS ||
             (root == SW_NO_REG && import->machine->target == &sw_riscv64)))
            return refuse(import, inst, "has a vector or another register outside the two files");
    }
    return !(inst->traits & SW_PROBE_ASM_GOTO) || refuse(import, inst, "is an `asm goto`");
}

static bool import_inst(Import *import, const SwProbeInst *inst, SwRegSet thrown) {
    SwNarrowKind kind = sw_narrow_kind(import->machine, import->code, inst);
    if (kind == SW_NARROW_MARKER || kind == SW_NARROW_NOTHING)
        return true;
    return kind == SW_NARROW_PLAIN ? import_opaque(import, inst, thrown, NULL)
                                   : import_movable(import, inst, kind);
}

static void draft_jump(const Import *import, uint32_t number, Draft *jump) {
    begin(jump, &import->code->insts[import->result->blocks[number].terminator], SW_OP_OPAQUE_BR);
    list_operands(import, jump, SW_PROBE_USE);
}

static void declare_hub(Import *import, uint32_t number) {
    Hub *hub = &import->hubs[import->result->blocks[number].hub];
    Draft jump;
    draft_jump(import, number, &jump);
    hub->model = jump.inst.use_count >= hub->sources.count ? number : hub->model;
    while (hub->sources.count < jump.inst.use_count) {
        const char *name = sw_format(import->arena, "jump.%u", import->builder.vars.count);
        SW_PUSH(import->arena, hub->sources, sw_build_var(&import->builder, SW_INT, name));
    }
}

/* Hands an indirect jump's sources to the hub that stands for it. */
static void pass_to_hub(Import *import, uint32_t number) {
    const Hub *hub = &import->hubs[import->result->blocks[number].hub];
    const SwLlvmOperand none = {.place = SW_NO_PLACE};
    Draft jump;
    draft_jump(import, number, &jump);
    for (uint32_t i = 0; i < hub->sources.count; i++) {
        Draft copy;
        begin(&copy, NULL, i < jump.inst.use_count ? SW_OP_MOV : SW_OP_UNDEF);
        add_operand(&copy, true, sw_var_operand(hub->sources.at[i]), none);
        if (i < jump.inst.use_count)
            add_operand(&copy, false, jump.operands[i], none);
        emit(import, &copy);
    }
}

/* ---- Blocks ---- */

static void locate(Import *import, const SwProbeInst *inst) {
    if (inst->line && (!import->path || import->file != inst->file)) {
        import->file = inst->file;
        import->path =
            sw_source_path(import->arena, "", import->machine->dump->texts.at[inst->file]);
    }
    import->builder.line = (SwSourceLine){inst->line ? import->path : NULL, inst->line};
}

/* `params` takes only the argument registers. LLVM's fastcc also passes values in others. */
static void import_live_in(Import *import) {
    const SwTarget *target = import->machine->target;
    SwRegSet arguments = 0;
    for (int i = 0; i < target->arg_count; i++)
        arguments |= sw_reg_bit(target->args[SW_INT][i]) | sw_reg_bit(target->args[SW_FLOAT][i]);
    Draft draft;
    begin(&draft, NULL, SW_OP_PARAMS);
    if (live_in(import, 0) & ~arguments) {
        emit(import, &draft);
        begin(&draft, NULL, SW_OP_OPAQUE);
        draft.inst.name = "liveins";
    }
    const SwProbeOperand *listed = import->code->operands + import->code->blocks->first_live_in;
    for (SwRegSet rest = live_in(import, 0); rest;) {
        SwReg reg = sw_take_reg(&rest);
        for (uint32_t i = 0; i < import->code->blocks->live_in_count; i++)
            if (root_of(import, &listed[i]) == reg)
                add_operand(&draft, true, sw_reg_operand(reg),
                            (SwLlvmOperand){SW_NO_PLACE, bytes_read(import, &listed[i]), false});
    }
    name_physicals(import, &draft);
    emit(import, &draft);
}

static void enter_block(Import *import, uint32_t number) {
    SwRegSet given = import->code->blocks[number].is_landing_pad ? import->unwinding : 0;
    SwRegSet live = live_in(import, number);
    SwVar params[SW_REGS];
    uint32_t count = 0;
    for (SwReg reg = 0; reg < SW_REGS; reg++) {
        import->filled[reg] = UINT8_MAX;
        import->physical[reg] = sw_has_reg(live, reg) ? import->crossing[reg] : SW_NONE;
        if (sw_has_reg(given, reg))
            import->physical[reg] = params[count++] = new_physical(import, reg);
    }
    sw_build_enter(&import->builder, import->result->blocks[number].head, params, count);
    if (number == 0)
        import_live_in(import);
}

static uint32_t weight_of(const Import *import, uint32_t number, const SwProbeEdge *edge) {
    return import->returning[number] ? edge->weight : 0;
}

/* Gives the block being filled those of LLVM's edges that lead to landing pads, or the others. */
static void add_edges(Import *import, uint32_t number, bool unwinding) {
    const SwProbeBlock *block = &import->code->blocks[number];
    const SwProbeEdge *edges = import->code->edges + block->first_edge;
    SwVar thrown[SW_REGS];
    uint32_t count = 0;
    for (SwRegSet rest = unwinding ? import->unwinding : 0; rest;)
        thrown[count++] = import->physical[sw_take_reg(&rest)];
    for (const SwProbeEdge *edge = edges; edge < edges + block->edge_count; edge++)
        if (import->code->blocks[edge->to].is_landing_pad == unwinding)
            sw_build_edge(&import->builder, import->result->blocks[edge->to].head, thrown, count,
                          weight_of(import, number, edge));
}

/* How many edges lead to no landing pad, and the sum of their weights. */
static uint32_t count_normal_edges(const Import *import, uint32_t number, uint32_t *weight) {
    const SwProbeBlock *block = &import->code->blocks[number];
    const SwProbeEdge *edges = import->code->edges + block->first_edge;
    uint32_t count = 0;
    *weight = 0;
    for (const SwProbeEdge *edge = edges; edge < edges + block->edge_count; edge++) {
        bool is_normal = !import->code->blocks[edge->to].is_landing_pad;
        count += is_normal;
        *weight += is_normal ? weight_of(import, number, edge) : 0;
    }
    return count;
}

static void end_head(Import *import, uint32_t number) {
    uint32_t tail = import->result->blocks[number].tail;
    uint32_t weight = 0;
    count_normal_edges(import, number, &weight);
    emit_bare(import, SW_OP_OPAQUE_BR, "unwinds");
    sw_build_edge(&import->builder, tail, NULL, 0, weight);
    add_edges(import, number, true);
    sw_build_enter(&import->builder, tail, NULL, 0);
}

/* Jumps, falling through and tail calls have no terminator yet. */
static void end_block(Import *import, uint32_t number) {
    const SwLlvmBlock *block = &import->result->blocks[number];
    uint32_t edges = count_normal_edges(import, number, &(uint32_t){0});
    if (block->hub != SW_NONE) {
        emit_bare(import, SW_OP_BR, NULL);
        sw_build_edge(&import->builder, block->hub, NULL, 0, 0);
        return;
    }
    if (block->terminator == SW_NONE && edges > 1)
        emit_bare(import, SW_OP_OPAQUE_BR, "successors");
    else if (block->terminator == SW_NONE)
        emit_bare(import, edges ? SW_OP_BR : SW_OP_TRAP, NULL);
    else if (op_of(import, &import->code->insts[block->terminator]) == SW_OP_OPAQUE)
        emit_bare(import, SW_OP_RET, NULL);
    add_edges(import, number, false);
}

/* x86 may end a block with two branches on the flags. */
static bool import_within(Import *import, uint32_t number, uint32_t at) {
    const SwLlvmBlock *block = &import->result->blocks[number];
    const SwProbeInst *inst = &import->code->insts[at];
    bool is_late = at > block->terminator;
    import->result->positions[at] = import->builder.insts.count - is_late;
    locate(import, inst);
    if (is_late)
        return ((inst->traits & SW_PROBE_TERMINATOR) && !has_own_operand(import, inst)) ||
               refuse(import, inst, "follows the end of its block");
    if (!fits(import, inst))
        return false;
    if (at == block->terminator && block->hub != SW_NONE)
        pass_to_hub(import, number);
    else if (!import_inst(import, inst, at == block->thrower ? import->unwinding : 0))
        return false;
    if (at == block->thrower)
        end_head(import, number);
    return true;
}

static bool import_blocks(Import *import) {
    const SwLlvmCode *code = import->code;
    for (uint32_t number = 0; number < code->head->block_count; number++) {
        const SwProbeBlock *block = &code->blocks[number];
        enter_block(import, number);
        for (uint32_t at = block->first_inst; at < block->first_inst + block->inst_count; at++)
            if (!import_within(import, number, at))
                return false;
        end_block(import, number);
    }
    return true;
}

static bool import_hubs(Import *import) {
    while (import->builder.layout.count < import->builder.blocks.count) {
        uint32_t hub = import->builder.layout.count;
        uint32_t number = import->hubs[hub].model;
        const SwProbeInst *jump = &import->code->insts[import->result->blocks[number].terminator];
        sw_build_enter(&import->builder, hub, NULL, 0);
        locate(import, jump);
        if (!import_opaque(import, jump, 0, import->hubs[hub].sources.at))
            return false;
        add_edges(import, number, false);
    }
    return true;
}

/* ---- The function ---- */

static bool declare_blocks(Import *import) {
    const SwLlvmCode *code = import->code;
    uint32_t count = sw_llvm_outline(import->arena, import->result, import->error);
    for (uint32_t number = 0; count && number < code->head->block_count; number++) {
        uint32_t own = code->blocks[number].number;
        sw_build_block(&import->builder, sw_format(import->arena, "bb.%u", own));
        if (import->result->blocks[number].thrower != SW_NONE)
            sw_build_block(&import->builder, sw_format(import->arena, "bb.%u.rest", own));
    }
    for (uint32_t hub = import->builder.blocks.count; hub < count; hub++)
        sw_build_block(&import->builder, sw_format(import->arena, "jumps.%u", hub));
    import->hubs = SW_NEW(import->arena, Hub, count);
    for (uint32_t number = 0; count && number < code->head->block_count; number++)
        if (import->result->blocks[number].hub != SW_NONE)
            declare_hub(import, number);
    return count > 0;
}

/* x87's registers and AVX-512's masks overlap none of ours, so greedy can allocate them later. */
static bool may_leave(const Import *import, const SwRegClass *cls) {
    return import->machine->target == &sw_x86_64 && cls->reg_count &&
           import->machine->roots[cls->regs[0]] == SW_NO_REG;
}

/* They take turns in the upper half of the file, which needs no saves. */
static void declare_tuples(Import *import) {
    enum { FIRST = 48 };
    const SwLlvmCode *code = import->code;
    import->tuples = SW_NEW(import->arena, Tuple, code->head->value_count);
    for (uint32_t id = 0, next = FIRST; id < code->head->value_count; id++) {
        uint32_t members = import->machine->class_members[code->values[id].cls];
        if (members == 1)
            continue;
        next = next + members > SW_REGS ? FIRST : next;
        import->tuples[id] = (Tuple){import->builder.vars.count, (SwReg)next};
        next += members;
        for (uint32_t member = 1; member < members; member++)
            sw_build_var(&import->builder, SW_FLOAT,
                         sw_format(import->arena, "%u.%u", code->values[id].number, member));
        import->result->has_tuples = true;
    }
}

static bool declare_vars(Import *import) {
    const SwLlvmCode *code = import->code;
    const SwLlvmDump *dump = import->machine->dump;
    for (const SwProbeValue *value = code->values; value < code->values + code->head->value_count;
         value++) {
        if (value->cls == SW_NONE)
            return sw_refuse(import->error, 0,
                             "it has a spill slot, so it is already allocated, or its vectors are; "
                             "llc -stop-before=greedy gives the MIR before allocation");
        SwRegSet regs = import->machine->class_roots[value->cls];
        if (!regs && !may_leave(import, &dump->file.classes[value->cls]))
            return sw_refuse(import->error, 0, "it has the register class %s; " SW_ONLY_LLVM,
                             dump->file.classes[value->cls].name);
        if (regs && import->machine->target == &sw_x86_64 &&
            sw_has_unknown_regs(import->machine, value->cls, code->head->reserved))
            return sw_refuse(import->error, 0, "it may use APX's registers; " SW_ONLY_LLVM);
        import->result->has_others |= !regs;
        sw_build_var(&import->builder, sw_reg_class(sw_first_reg(regs)),
                     sw_format(import->arena, "%u", value->number));
        if (value->name != SW_NONE)
            sw_build_source_name(&import->builder, (SwVar)(value - code->values),
                                 dump->texts.at[value->name]);
    }
    declare_tuples(import);
    SwRegSet crossing = 0;
    for (uint32_t number = 1; number < code->head->block_count; number++)
        crossing |= code->blocks[number].is_landing_pad ? 0 : live_in(import, number);
    for (SwReg reg = 0; reg < SW_REGS; reg++)
        import->crossing[reg] = sw_has_reg(crossing, reg) ? new_physical(import, reg) : SW_NONE;
    return true;
}

static bool has_usual_registers(Import *import) {
    const SwProbeSnapshot *head = import->code->head;
    const SwTarget *target = import->machine->target;
    import->builder.function->moves_sp = head->frame_pointer != SW_NONE;
    import->allocatable = sw_function_regs(import->builder.function, (SwRegLimit){0});
    import->result->reserved = sw_roots_in(import->machine, head->reserved) & import->allocatable;
    import->unwinding = listed_regs(import, head->unwinding.first, head->unwinding.count);
    if (import->result->reserved && target == &sw_riscv64)
        return sw_refuse(import->error, 0, "it reserves $%s; " SW_ONLY_LLVM,
                         target->reg_names[sw_first_reg(import->result->reserved)]);
    return listed_regs(import, head->callee_saved.first, head->callee_saved.count) ==
               (sw_target_preserved(target) & import->allocatable) ||
           sw_refuse(import->error, 0, "its calling convention is not %s; " SW_ONLY_LLVM,
                     target == &sw_riscv64 ? "LP64D" : "that of C");
}

bool sw_llvm_import(SwArena *arena, const SwProgram *program, const char *name,
                    SwLlvmImport *result, SwError *error) {
    const SwLlvmCode *code = &result->code;
    if (!sw_llvm_is_modelled(result->machine->dump, code, error))
        return false;
    if (code->head->has_prologue)
        return sw_refuse(error, 0, "its frame is already laid out");
    Import import = {arena,
                     result,
                     result->machine,
                     code,
                     sw_build_function(arena, program, name),
                     error,
                     .returning = sw_llvm_returning_blocks(arena, code)};
    result->positions = SW_NEW(arena, uint32_t, code->head->inst_count);
    sw_build_reserve(&import.builder, code->head->inst_count, code->head->operand_count);
    if (!has_usual_registers(&import) || !declare_vars(&import) || !declare_blocks(&import) ||
        !import_blocks(&import) || !import_hubs(&import))
        return false;
    SwFunction *fn = sw_build_finish(&import.builder);
    if (!sw_validate_function(arena, fn, NULL, error))
        return false;
    result->function = fn;
    result->origins = import.origins.at;
    result->operands = import.operands.at ? import.operands.at : SW_NEW(arena, SwLlvmOperand, 0);
    result->withheld = sw_llvm_withheld(arena, result);
    return true;
}

SwRegSet sw_llvm_regs(const SwLlvmImport *import, SwRegLimit limit) {
    return sw_function_regs(import->function, limit) & ~import->reserved & ~import->withheld;
}
