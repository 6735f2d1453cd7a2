
#include "fuzz/edit/shrink.h"
#include "fuzz/gen/generate.h"

#include <string.h>

enum { MAX_EDITS = 4, LONGEST_RUN = 4 };

typedef void Mutation(Draft *draft, DraftBlock *block, Random *random);

/* A place before an instruction, and after any `params`. */
static uint32_t pick_place(const Draft *draft, const DraftBlock *block, Random *random) {
    uint32_t first = block == draft->blocks.at;
    return first + random_below(random, block->insts.count - first);
}

/* A variable of that class, or SW_NONE if the search meets none. */
static SwVar pick_var(const Draft *draft, uint32_t cls, Random *random) {
    for (int tries = 0; tries < 8 && draft->classes.count; tries++) {
        SwVar var = random_below(random, draft->classes.count);
        if (draft->classes.at[var] == cls)
            return var;
    }
    return SW_NONE;
}

/* A source or a result becomes another variable, which stretches or joins live ranges. */
static void change_operand(Draft *draft, DraftBlock *block, Random *random) {
    DraftInst *item = &block->insts.at[random_below(random, block->insts.count)];
    uint32_t count = (uint32_t)item->inst.def_count + item->inst.use_count;
    SwOperand *operand = count ? &item->operands[random_below(random, count)] : NULL;
    if (!operand || operand->var == SW_NONE)
        return;
    SwVar var = pick_var(draft, draft->classes.at[operand->var], random);
    if (var != SW_NONE)
        operand->var = var;
}

/* Any opcode with the same operands; the validator judges whether it fits. */
static void change_opcode(Draft *draft, DraftBlock *block, Random *random) {
    DraftInst *item = &block->insts.at[pick_place(draft, block, random)];
    const SwOpInfo *old = &sw_ops[item->inst.op];
    for (uint32_t i = 0, start = random_below(random, SW_OP_BR); i < SW_OP_BR; i++) {
        uint32_t op = (start + i) % SW_OP_BR;
        if (sw_ops[op].form != old->form || strcmp(sw_ops[op].defs, old->defs) != 0 ||
            strlen(sw_ops[op].uses) != strlen(old->uses) || sw_ops[op].uses[0] != old->uses[0])
            continue;
        item->inst.op = (uint16_t)op;
        for (int j = 0; j < item->inst.def_count + item->inst.use_count; j++)
            if (item->operands[j].var != SW_NONE)
                item->operands[j] = sw_var_operand(item->operands[j].var);
        return;
    }
}

/* Repeats an instruction, or moves it, anywhere in the function. */
static void transplant(Draft *draft, DraftBlock *block, Random *random) {
    uint32_t place = pick_place(draft, block, random);
    if (place + 1 == block->insts.count)
        return;
    DraftInst copy =
        draft_inst(draft, block->insts.at[place].inst, block->insts.at[place].operands);
    copy.constraints = block->insts.at[place].constraints;
    copy.clobbers = block->insts.at[place].clobbers;
    block->insts.at[place].removed = random_below(random, 2);
    if (random_below(random, 2))
        block = &draft->blocks.at[random_below(random, draft->blocks.count)];
    draft_insert(draft, block, pick_place(draft, block, random), copy);
}

/* An opaque instruction that reads a variable, under a constraint, and may redefine it. */
static void insert_constraint(Draft *draft, DraftBlock *block, Random *random) {
    const SwTarget *target = draft->source->program->target;
    SwClass cls = random_below(random, SW_CLASSES);
    SwVar var = pick_var(draft, cls, random);
    if (var == SW_NONE || !target->reg_count[cls])
        return;
    SwReg reg = target->order[cls][random_below(random, target->reg_count[cls])];
    SwVar result = random_below(random, 2) ? var : draft_new_var(draft, cls);
    SwOperand operands[] = {sw_var_operand(result), sw_var_operand(var)};
    SwInst inst = sw_inst(SW_OP_OPAQUE);
    inst.name = "mix";
    inst.def_count = inst.use_count = 1;
    uint32_t kind = random_below(random, 5);
    if (kind < 2)
        operands[kind].reg = reg;
    operands[0].tied = kind == 2;
    operands[0].early = kind == 3;
    inst.clobbers = kind == 4 ? sw_reg_bit(reg) | target->call_clobbers : 0;
    draft_insert(draft, block, pick_place(draft, block, random), draft_inst(draft, inst, operands));
}

/* A source is read through a new copy. */
static void insert_copy(Draft *draft, DraftBlock *block, Random *random) {
    uint32_t place = pick_place(draft, block, random);
    const DraftInst *item = &block->insts.at[place];
    if (!item->inst.use_count)
        return;
    SwOperand *use =
        &item->operands[item->inst.def_count + random_below(random, item->inst.use_count)];
    if (use->var == SW_NONE)
        return;
    uint32_t cls = draft->classes.at[use->var];
    SwOperand operands[] = {sw_var_operand(draft_new_var(draft, cls)), sw_var_operand(use->var)};
    SwInst inst = sw_inst(cls == DRAFT_VECTOR ? SW_OP_VMOV
                          : cls == SW_FLOAT   ? SW_OP_FMOV
                                              : SW_OP_MOV);
    inst.def_count = inst.use_count = 1;
    use->var = operands[0].var;
    draft_insert(draft, block, place, draft_inst(draft, inst, operands));
}

/* An edge leads elsewhere, or passes other arguments. This makes any control flow at all. */
static void change_edge(Draft *draft, DraftBlock *block, Random *random) {
    if (!block->edges.count)
        return;
    DraftEdge *edge = &block->edges.at[random_below(random, block->edges.count)];
    if (random_below(random, 2))
        edge->to = 1 + random_below(random, draft->blocks.count - 1);
    const SwIds *params = &draft->blocks.at[edge->to].params;
    SwIds old = edge->args;
    edge->args = (SwIds){0};
    for (uint32_t i = 0; i < params->count; i++) {
        SwVar arg = old.count ? old.at[random_below(random, old.count)] : params->at[i];
        bool fits = draft->classes.at[arg] == draft->classes.at[params->at[i]];
        SW_PUSH(draft->arena, edge->args, fits ? arg : params->at[i]);
    }
}

static void swap_blocks(Draft *draft, DraftBlock *block, Random *random) {
    uint32_t first = (uint32_t)(block - draft->blocks.at);
    if (first == 0)
        return;
    uint32_t second = 1 + random_below(random, draft->blocks.count - 1);
    draft->layout.at[first] = second;
    draft->layout.at[second] = first;
}

/* One step of the reducer, which keeps seeds from only growing. */
static void shrink_somewhere(Draft *draft, DraftBlock *block, Random *random) {
    (void)block;
    uint32_t count = 1;
    while (shrinks[count])
        count++;
    Shrink *shrink = shrinks[random_below(random, count)];
    Draft rehearsal = draft_open(draft->arena, draft->source);
    Sites none = {0};
    shrink(&rehearsal, &none);
    uint32_t site = random_below(random, none.seen + 1);
    shrink(draft, &(Sites){site, site + 1, 0});
}

static void change_regs(SwProgram *program, Random *random) {
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        uint32_t count = GEN_MIN_REGS + random_below(random, 2U << random_below(random, 5));
        program->regs.count[cls] = (uint8_t)SW_MIN(count, program->target->reg_count[cls]);
    }
}

static const SwFunction *pick_function(const SwProgram *program, Random *random) {
    uint32_t start = random_below(random, program->symbol_count + 1);
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const SwFunction *fn = program->symbols[(start + i) % program->symbol_count].function;
        if (fn)
            return fn;
    }
    return NULL;
}

const SwProgram *mutate_program(SwArena *arena, const SwProgram *program, Random *random) {
    static Mutation *const mutations[] = {change_operand,    change_operand, change_opcode,
                                          insert_constraint, transplant,     insert_copy,
                                          change_edge,       swap_blocks,    shrink_somewhere};
    for (uint32_t edits = 1 + random_below(random, MAX_EDITS); edits > 0; edits--) {
        const SwFunction *fn = pick_function(program, random);
        if (!fn)
            break;
        Draft draft = draft_open(arena, fn);
        DraftBlock *block = &draft.blocks.at[random_below(random, draft.blocks.count)];
        mutations[random_below(random, SW_COUNT(mutations))](&draft, block, random);
        SwProgram *mutant = draft_close(&draft);
        if (random_below(random, 8) == 0)
            change_regs(mutant, random);
        SwError error = {0};
        if (sw_validate(arena, mutant, &error))
            program = mutant;
    }
    return program;
}

size_t mutate_genes(uint8_t *bytes, size_t size, size_t limit, Random *random) {
    const size_t header = (size_t)HEADER_GENES * GENE_BYTES;
    if (size < header) {
        size_t grown = SW_MIN(header + GENE_BYTES, limit);
        random_fill(random, bytes + size, grown - size);
        return grown;
    }
    size -= size % GENE_BYTES;
    uint32_t genes = (uint32_t)((size - header) / GENE_BYTES);
    uint8_t *at = bytes + header + (size_t)random_below(random, genes + 1) * GENE_BYTES;
    size_t tail = (size_t)(bytes + size - at);
    size_t run = (size_t)(1 + random_below(random, LONGEST_RUN)) * GENE_BYTES;
    uint32_t kind = random_below(random, 4);
    if (kind == 0 && run <= tail) {
        memmove(at, at + run, tail - run);
        return size - run;
    }
    if (kind == 1 || size + run > limit) {
        random_fill(random, bytes + (size_t)random_below(random, HEADER_GENES + genes) * GENE_BYTES,
                    GENE_BYTES);
        return size;
    }
    memmove(at + run, at, tail);
    if (kind == 2 || run > tail)
        random_fill(random, at, run);
    return size + run;
}
