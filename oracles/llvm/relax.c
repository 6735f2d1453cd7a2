/* Each change lets more allocations in, and raises the cost of none.
 *
 * An operand that may be in memory is fixed to the stack pointer. To the bound, that is a register
 * outside the set: it takes none of the allocator's, and a value gets there from a slot at the
 * price of a load, or from there to a slot at that of a store. */
#include "oracles/llvm/relax.h"

#include "core/ir/loaded.h"
#include "core/support/graph.h"
#include "core/support/set.h"
#include "core/support/text.h"
#include "core/target/target.h"

typedef struct {
    SwArena *arena;
    const SwLlvmImport *import;
    const SwLlvmStage *stage;
    const SwFunction *source;
    SwFunction *fn;
    SwLists forms;               /* by LLVM's instruction */
    bool *repeats;               /* by instruction: it may be repeated from registers */
    bool *is_byte, *is_left_out; /* by variable */
    SwSet live, live_bytes;
} Relaxer;

static const SwProbeInst *original(const Relaxer *relaxer, uint32_t at) {
    uint32_t origin = relaxer->import->origins[at];
    return origin == SW_NONE ? NULL : &relaxer->import->code.insts[origin];
}

/* NULL unless operand `id` of instruction `at` stands for a virtual register. */
static const SwProbeOperand *virtual_operand(const Relaxer *relaxer, uint32_t at, uint32_t id) {
    uint32_t place = relaxer->import->operands[id].place;
    const SwProbeOperand *operand =
        place == SW_NO_PLACE
            ? NULL
            : &sw_llvm_operands(&relaxer->import->code, original(relaxer, at))[place];
    return operand && operand->base == SW_PROBE_VIRTUAL ? operand : NULL;
}

static uint32_t operand_end(const SwInst *inst) {
    return inst->first_operand + inst->def_count + inst->use_count;
}

static bool is_ordinary(const SwInst *inst) {
    return (inst->op == SW_OP_OPAQUE || inst->op == SW_OP_OPAQUE_BR) && !inst->flags;
}

/* ---- What liveness decides ---- */

static bool could_be_repeated(const Relaxer *relaxer, uint32_t at) {
    const unsigned traits = SW_PROBE_PURE | SW_PROBE_REMAT | SW_PROBE_LOADS;
    const SwInst *inst = &relaxer->source->insts[at];
    const SwOperand *operands = sw_defs(relaxer->source, inst);
    if (!is_ordinary(inst) || !original(relaxer, at) || inst->def_count != 1 ||
        (original(relaxer, at)->traits & traits) != (SW_PROBE_PURE | SW_PROBE_REMAT))
        return false;
    for (uint32_t i = 0; i <= inst->use_count; i++)
        if (operands[i].reg != SW_NO_REG || (i && operands[i].var == operands->var))
            return false;
    return true;
}

static void survey(Relaxer *relaxer) {
    const SwFunction *fn = relaxer->source;
    for (uint32_t at = 0; at < fn->inst_count; at++) {
        const SwInst *inst = &fn->insts[at];
        for (uint32_t id = inst->first_operand; id < operand_end(inst); id++) {
            const SwProbeOperand *operand = virtual_operand(relaxer, at, id);
            if (operand && fn->program->target == &sw_x86_64)
                relaxer->is_byte[fn->operands[id].var] =
                    relaxer->import->code.values[operand->id].bytes == 1;
        }
    }
    SwPairs forms = {0};
    for (uint32_t i = 0; i < relaxer->stage->form_count; i++)
        SW_PUSH(relaxer->arena, forms, (SwPair){relaxer->stage->forms[i].inst, i});
    relaxer->forms = sw_group(relaxer->arena, &forms, relaxer->import->code.head->inst_count);
}

/* Two bytes could share a register, as al and ah. Of those that are live together, one is kept. */
static void make_live(Relaxer *relaxer, SwVar var) {
    sw_set_add(&relaxer->live, var);
    if (!relaxer->is_byte[var] || relaxer->is_left_out[var] ||
        sw_set_has(&relaxer->live_bytes, var))
        return;
    if (relaxer->live_bytes.count)
        relaxer->is_left_out[var] = true;
    else
        sw_set_add(&relaxer->live_bytes, var);
}

/* Called with what is live after the instruction. Wherever its sources are live again, they were
 * then. To repeat it for just the next instruction gains nothing. */
static bool may_be_repeated(const Relaxer *relaxer, uint32_t at, bool outlives_next) {
    const SwInst *inst = &relaxer->source->insts[at];
    bool has_sources = outlives_next && could_be_repeated(relaxer, at);
    for (uint32_t i = 0; has_sources && i < inst->use_count; i++)
        has_sources = sw_set_has(&relaxer->live, sw_uses(relaxer->source, inst)[i].var);
    return has_sources;
}

static void walk_block(Relaxer *relaxer, const SwBlock *block, const SwVarList *live_in) {
    const SwFunction *fn = relaxer->source;
    relaxer->live.count = relaxer->live_bytes.count = 0;
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const SwVarList *next = &live_in[sw_edges(fn, block)[i].to];
        for (uint32_t k = 0; k < next->count; k++)
            make_live(relaxer, next->vars[k]);
    }
    bool outlives_next = false;
    for (uint32_t at = sw_block_end(block); at-- > block->first_inst;) {
        const SwInst *inst = &fn->insts[at];
        const SwOperand *uses = sw_uses(fn, inst);
        relaxer->repeats[at] = may_be_repeated(relaxer, at, outlives_next);
        for (const SwOperand *def = sw_defs(fn, inst); def < uses; def++) {
            make_live(relaxer, def->var);
            sw_set_remove(&relaxer->live, def->var);
            sw_set_remove(&relaxer->live_bytes, def->var);
        }
        outlives_next =
            at > block->first_inst && inst[-1].def_count &&
            (sw_set_has(&relaxer->live, sw_defs(fn, inst - 1)->var) ||
             (sw_inst_is_copy(fn, inst) && virtual_operand(relaxer, at, inst->first_operand)));
        for (uint32_t i = 0; i < inst->use_count; i++)
            if (uses[i].var != SW_NONE)
                make_live(relaxer, uses[i].var);
    }
}

/* ---- The changes ---- */

static void put_in_memory(const Relaxer *relaxer, const SwInst *inst, uint32_t id) {
    SwOperand *operands = sw_defs(relaxer->fn, inst);
    SwReg memory = relaxer->fn->program->target->stack_pointer;
    uint32_t index = id - inst->first_operand;
    operands[index].reg = memory;
    for (uint32_t i = 0; i < inst->def_count; i++) {
        uint32_t twin = inst->def_count + operands[i].tied - 1U;
        if (operands[i].tied && (i == index || twin == index)) {
            operands[i].reg = operands[twin].reg = memory;
            operands[i].tied = 0;
        }
    }
}

/* A copy can always be a spill or a reload, and a hub stands for jumps of several kinds. Both
 * sources of `test` fold as one. */
static bool may_fold(const Relaxer *relaxer, uint32_t at, uint32_t id) {
    const SwLlvmImport *import = relaxer->import;
    const SwFunction *fn = relaxer->source;
    uint32_t place = import->operands[id].place;
    bool is_again = id > fn->insts[at].first_operand + fn->insts[at].def_count &&
                    fn->operands[id].var == fn->operands[id - 1].var;
    if (original(relaxer, at)->role == SW_PROBE_COPY ||
        import->positions[import->origins[at]] != at)
        return true;
    SwList forms = sw_list(&relaxer->forms, import->origins[at]);
    for (uint32_t i = 0; i < forms.count; i++) {
        const SwProbeForm *form = &relaxer->stage->forms[forms.at[i]];
        if (form->folded_use == place || form->folded_def == place ||
            (is_again && form->folded_use == import->operands[id - 1].place))
            return true;
    }
    return false;
}

static bool is_dead(const Relaxer *relaxer, uint32_t at) {
    const SwProbeInst *inst = original(relaxer, at);
    const SwProbeOperand *operands = sw_llvm_operands(&relaxer->import->code, inst);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if ((operands[i].flags & (SW_PROBE_DEF | SW_PROBE_DEAD)) == SW_PROBE_DEF)
            return false;
    return inst->traits & SW_PROBE_PURE;
}

/* It becomes a constant, and so needs its sources nowhere. */
static void make_constant(const Relaxer *relaxer, uint32_t at) {
    SwInst *inst = &relaxer->fn->insts[at];
    bool loads = sw_llvm_costs_a_load(relaxer->import->machine, original(relaxer, at));
    inst->flags = SW_INST_REMAT;
    inst->imm = loads ? SW_LOADED_CONSTANT : 0;
    inst->name = sw_format(relaxer->arena, "%u", at);
    inst->use_count = 0;
    sw_defs(relaxer->fn, inst)->tied = 0;
}

/* A tuple's members are set free. What is left out reads the last variable, which has no value. */
static void relax_inst(const Relaxer *relaxer, uint32_t at) {
    const SwInst *inst = &relaxer->fn->insts[at];
    bool is_open = is_ordinary(inst) && original(relaxer, at);
    bool may_go = is_open && is_dead(relaxer, at);
    for (uint32_t id = inst->first_operand; id < operand_end(inst); id++)
        if (virtual_operand(relaxer, at, id))
            relaxer->fn->operands[id].reg = SW_NO_REG;
    for (uint32_t id = inst->first_operand; id < operand_end(inst); id++) {
        SwOperand *operand = &relaxer->fn->operands[id];
        bool is_out = may_go || (operand->var != SW_NONE && relaxer->is_left_out[operand->var]);
        if (is_open && (is_out || (virtual_operand(relaxer, at, id) && may_fold(relaxer, at, id))))
            put_in_memory(relaxer, inst, id);
        if (is_out && id >= inst->first_operand + inst->def_count)
            operand->var = relaxer->fn->var_count - 1;
    }
}

static bool writes_memory(const SwFunction *fn, const SwInst *inst) {
    return sw_has_reg(sw_fixed_regs(sw_defs(fn, inst), inst->def_count),
                      fn->program->target->stack_pointer);
}

/* A result that is not spilled needs a register, even if the next instruction may read it from
 * memory. An empty instruction between the two makes the bound count it. */
static void add_pauses(SwArena *arena, SwFunction *fn, const uint32_t **order) {
    const SwInst *old = fn->insts;
    uint32_t old_count = fn->inst_count;
    uint32_t *moved = SW_NEW(arena, uint32_t, old_count + 1);
    fn->insts = SW_NEW(arena, SwInst, 2 * (size_t)old_count);
    fn->inst_count = 0;
    for (uint32_t at = 0; at < old_count; moved[++at] = fn->inst_count) {
        fn->insts[fn->inst_count++] = old[at];
        if (writes_memory(fn, &old[at]))
            fn->insts[fn->inst_count++] = (SwInst){.op = SW_OP_OPAQUE,
                                                   .first_operand = operand_end(&old[at]),
                                                   .ref = SW_NONE,
                                                   .name = ""};
    }
    fn->blocks = sw_copy(arena, fn->blocks, fn->block_count, sizeof(SwBlock));
    for (SwBlock *block = fn->blocks; block < fn->blocks + fn->block_count; block++) {
        block->inst_count = moved[sw_block_end(block)] - moved[block->first_inst];
        block->first_inst = moved[block->first_inst];
    }
    SwIds longer = {0};
    for (uint32_t position = 0; *order && position < old_count; position++)
        for (uint32_t at = moved[(*order)[position]]; at < moved[(*order)[position] + 1]; at++)
            SW_PUSH(arena, longer, at);
    *order = longer.at;
}

static SwFunction *copy_function(SwArena *arena, const SwFunction *source) {
    SwFunction *fn = sw_copy(arena, source, 1, sizeof *source);
    fn->insts = sw_copy(arena, source->insts, source->inst_count, sizeof(SwInst));
    fn->operands = sw_copy(arena, source->operands, source->operand_count, sizeof(SwOperand));
    fn->vars = SW_NEW(arena, SwVarInfo, ++fn->var_count);
    for (SwVar var = 0; var < source->var_count; var++)
        fn->vars[var] = source->vars[var];
    fn->details = NULL;
    fn->source_map = NULL;
    return fn;
}

SwProblem sw_llvm_relax(SwArena *arena, const SwProblem *problem, const SwLlvmImport *import,
                        const SwLlvmStage *stage, const uint32_t **order) {
    const SwFunction *source = problem->function;
    Relaxer relaxer = {.arena = arena,
                       .import = import,
                       .stage = stage,
                       .source = source,
                       .fn = copy_function(arena, source),
                       .repeats = SW_NEW(arena, bool, source->inst_count),
                       .is_byte = SW_NEW(arena, bool, source->var_count),
                       .is_left_out = SW_NEW(arena, bool, source->var_count),
                       .live = sw_set_new(arena, source->var_count),
                       .live_bytes = sw_set_new(arena, source->var_count)};
    survey(&relaxer);
    /* Past the limit on liveness, the bound declines too. */
    const SwVarList *live_in = sw_live_in(arena, source);
    for (uint32_t number = 0; live_in && number < source->block_count; number++)
        walk_block(&relaxer, &source->blocks[number], live_in);
    for (uint32_t at = 0; at < source->inst_count; at++)
        (relaxer.repeats[at] ? make_constant : relax_inst)(&relaxer, at);
    add_pauses(arena, relaxer.fn, order);
    SwProblem relaxed = *problem;
    relaxed.function = relaxer.fn;
    relaxed.regs |= import->withheld;
    return relaxed;
}
