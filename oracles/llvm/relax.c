/* Each change lets more allocations in, and raises the cost of none. An operand that is left out is
 * fixed to the stack pointer. To the bound, that is a register outside the set, and so takes none
 * of the allocator's. */
#include "oracles/llvm/relax.h"

#include "core/ir/loaded.h"
#include "core/support/set.h"
#include "core/support/text.h"
#include "core/target/target.h"

typedef struct {
    SwArena *arena;
    const SwLlvmImport *import;
    const SwFunction *source;
    SwFunction *fn;
    SwLiberty *liberties;
    bool has_all_regs;
    bool *is_constant; /* by instruction: it may be repeated, and will count as a constant */
    bool *is_byte, *is_left_out; /* by variable */
    SwSet live, live_bytes;
    int32_t live_integers;
    SwRegSet scratch; /* the integer registers that need no save */
} Relaxer;

static uint32_t operand_end(const SwInst *inst) {
    return inst->first_operand + inst->def_count + inst->use_count;
}

/* ---- What liveness decides ---- */

static void find_bytes(Relaxer *relaxer) {
    const SwFunction *fn = relaxer->source;
    for (uint32_t at = 0; at < fn->inst_count; at++) {
        const SwInst *inst = &fn->insts[at];
        for (uint32_t id = inst->first_operand; id < operand_end(inst); id++) {
            const SwProbeOperand *operand = sw_llvm_virtual(relaxer->import, at, id);
            if (operand && fn->program->target == &sw_x86_64)
                relaxer->is_byte[fn->operands[id].var] =
                    relaxer->import->code.values[operand->id].bytes == 1;
        }
    }
}

/* Two bytes could share a register, as al and ah. Of those that are live together, one is kept. */
static void leave_out_bytes(const Relaxer *relaxer) {
    bool has_one = false;
    for (uint32_t i = 0; i < relaxer->live_bytes.count; i++) {
        bool *is_left_out = &relaxer->is_left_out[relaxer->live_bytes.members[i]];
        *is_left_out |= has_one;
        has_one |= !*is_left_out;
    }
}

static void set_live(Relaxer *relaxer, SwVar var, bool is_live) {
    if (var == SW_NONE || sw_set_has(&relaxer->live, var) == is_live)
        return;
    (is_live ? sw_set_add : sw_set_remove)(&relaxer->live, var);
    if (relaxer->is_byte[var])
        (is_live ? sw_set_add : sw_set_remove)(&relaxer->live_bytes, var);
    if (relaxer->source->vars[var].cls == SW_INT)
        relaxer->live_integers += is_live ? 1 : -1;
}

/* Sharing gains nothing where all that is live fits in the registers that need no save. */
static void share_if_tight(const Relaxer *relaxer, SwRegSet lost, uint32_t more) {
    if (relaxer->live_integers + (int32_t)more > (int32_t)sw_reg_count(relaxer->scratch & ~lost))
        leave_out_bytes(relaxer);
}

/* The model follows a repeat's sources, unless there are too many, or the repeat could be folded as
 * a load, or could fill a register outside the set. Called with what is live after the instruction:
 * wherever its sources are live again, they were then. */
static void consider_repeat(const Relaxer *relaxer, uint32_t at) {
    const SwInst *inst = &relaxer->source->insts[at];
    if (!inst->def_count || !(relaxer->liberties[inst->first_operand] & SW_MAY_REPEAT) ||
        (relaxer->has_all_regs && inst->use_count <= SW_MOST_REPEAT_SOURCES &&
         !(sw_llvm_original(relaxer->import, at)->traits & SW_PROBE_READS_CONSTANT)))
        return;
    relaxer->liberties[inst->first_operand] &= (SwLiberty)~SW_MAY_REPEAT;
    relaxer->is_constant[at] = true;
    for (uint32_t i = 0; i < inst->use_count; i++)
        relaxer->is_constant[at] &=
            sw_set_has(&relaxer->live, sw_uses(relaxer->source, inst)[i].var);
}

static void walk_inst(Relaxer *relaxer, uint32_t at) {
    const SwInst *inst = &relaxer->source->insts[at];
    const SwOperand *defs = sw_defs(relaxer->source, inst);
    SwRegSet fixed = sw_fixed_regs(defs, inst->def_count + inst->use_count);
    consider_repeat(relaxer, at);
    for (uint32_t i = 0; i < inst->def_count; i++)
        set_live(relaxer, defs[i].var, true);
    share_if_tight(relaxer, fixed, 0);
    for (uint32_t i = 0; i < inst->def_count; i++)
        set_live(relaxer, defs[i].var, false);
    share_if_tight(relaxer, fixed | inst->clobbers, 0);
    for (uint32_t i = 0; i < inst->use_count; i++)
        set_live(relaxer, defs[inst->def_count + i].var, true);
    share_if_tight(relaxer, fixed, SW_MAX(inst->def_count, SW_MOST_REPEAT_SOURCES - 1));
}

static void walk_block(Relaxer *relaxer, const SwBlock *block, const SwVarList *live_in) {
    relaxer->live.count = relaxer->live_bytes.count = 0;
    relaxer->live_integers = 0;
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const SwVarList *next = &live_in[sw_edges(relaxer->source, block)[i].to];
        for (uint32_t k = 0; k < next->count; k++)
            set_live(relaxer, next->vars[k], true);
    }
    for (uint32_t at = sw_block_end(block); at-- > block->first_inst;)
        walk_inst(relaxer, at);
}

/* ---- The changes ---- */

static void leave_out(const Relaxer *relaxer, const SwInst *inst, uint32_t id) {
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

static bool is_dead(const Relaxer *relaxer, uint32_t at) {
    const SwProbeInst *inst = sw_llvm_original(relaxer->import, at);
    const SwProbeOperand *operands = sw_llvm_operands(&relaxer->import->code, inst);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if ((operands[i].flags & (SW_PROBE_DEF | SW_PROBE_DEAD)) == SW_PROBE_DEF)
            return false;
    return inst->traits & SW_PROBE_PURE;
}

/* It becomes a constant, and so needs its sources nowhere. */
static void make_constant(const Relaxer *relaxer, uint32_t at) {
    SwInst *inst = &relaxer->fn->insts[at];
    bool loads =
        sw_llvm_costs_a_load(relaxer->import->machine, sw_llvm_original(relaxer->import, at));
    inst->flags = SW_INST_REMAT;
    inst->imm = loads ? SW_LOADED_CONSTANT : 0;
    inst->name = sw_format(relaxer->arena, "%u", at);
    inst->use_count = 0;
    sw_defs(relaxer->fn, inst)->tied = 0;
}

/* A tuple's members are set free. What is left out reads the last variable, which has no value. */
static void relax_inst(const Relaxer *relaxer, uint32_t at) {
    const SwInst *inst = &relaxer->fn->insts[at];
    bool is_open = sw_llvm_is_ordinary(relaxer->import, at);
    bool may_go = is_open && is_dead(relaxer, at);
    for (uint32_t id = inst->first_operand; id < operand_end(inst); id++)
        if (sw_llvm_virtual(relaxer->import, at, id))
            relaxer->fn->operands[id].reg = SW_NO_REG;
    for (uint32_t id = inst->first_operand; id < operand_end(inst); id++) {
        SwOperand *operand = &relaxer->fn->operands[id];
        bool is_out = may_go || (operand->var != SW_NONE && relaxer->is_left_out[operand->var]);
        if (is_open && is_out)
            leave_out(relaxer, inst, id);
        if (is_out && id < inst->first_operand + inst->def_count)
            relaxer->liberties[id] = 0;
        if (is_out && id >= inst->first_operand + inst->def_count)
            operand->var = relaxer->fn->var_count - 1;
    }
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
                        SwLiberty *liberties) {
    const SwFunction *source = problem->function;
    Relaxer relaxer = {.arena = arena,
                       .import = import,
                       .liberties = liberties,
                       .scratch = problem->regs & sw_class_regs(SW_INT) &
                                  ~sw_target_preserved(source->program->target),
                       .has_all_regs = problem->regs == sw_llvm_regs(import, (SwRegLimit){0}),
                       .source = source,
                       .fn = copy_function(arena, source),
                       .is_constant = SW_NEW(arena, bool, source->inst_count),
                       .is_byte = SW_NEW(arena, bool, source->var_count),
                       .is_left_out = SW_NEW(arena, bool, source->var_count),
                       .live = sw_set_new(arena, source->var_count),
                       .live_bytes = sw_set_new(arena, source->var_count)};
    find_bytes(&relaxer);
    /* Past the limit on liveness, the bound declines too. */
    const SwVarList *live_in = sw_live_in(arena, source);
    for (uint32_t number = 0; live_in && number < source->block_count; number++)
        walk_block(&relaxer, &source->blocks[number], live_in);
    for (uint32_t at = 0; at < source->inst_count; at++)
        (relaxer.is_constant[at] ? make_constant : relax_inst)(&relaxer, at);
    SwProblem relaxed = *problem;
    relaxed.function = relaxer.fn;
    relaxed.regs |= import->withheld;
    return relaxed;
}
