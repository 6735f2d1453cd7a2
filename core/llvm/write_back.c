#include "core/llvm/write_back.h"

#include "core/analysis/cfg.h"
#include "core/llvm/demand.h"
#include "core/support/set.h"

typedef struct {
    SwArena *arena, *scratch;
    const SwLlvmImport *import;
    const SwLlvmMachine *machine;
    const SwLlvmCode *code;
    const SwFunction *fn;
    const bool *deleted;
    SwReg *regs;          /* by operand; for one in memory, a register that it passes through */
    uint32_t *definition; /* by variable: the last */
    bool *is_repeated;    /* by instruction */
    SwDemand demand;
    SwPreds preds;
    SwPlanSteps steps;
    uint32_t *slot_ids; /* by the allocation's slot: the plan's, once it has one */
    SwIds slot_steps;   /* by the plan's */
    /* The code for one of LLVM's blocks, or for one edge. */
    SwActions run;
    SwIds made;          /* by action: its step */
    uint32_t terminator; /* of that block */
} Writer;

static uint32_t add_step(Writer *writer, SwPlanKind kind, uint32_t a, uint32_t b, uint32_t c) {
    SW_PUSH(writer->arena, writer->steps, (SwPlanStep){kind, a, b, c});
    return writer->steps.count - 1;
}

/* The plan's number for the slot, which grows to that many bytes. */
static uint32_t slot_of(Writer *writer, SwLoc slot, uint32_t bytes) {
    uint32_t *id = &writer->slot_ids[slot - SW_REGS];
    if (*id == SW_NONE) {
        *id = writer->slot_steps.count;
        SW_PUSH(writer->scratch, writer->slot_steps, add_step(writer, SW_PLAN_SLOT, 0, 0, 0));
    }
    SwPlanStep *step = &writer->steps.at[writer->slot_steps.at[*id]];
    step->a = SW_MAX(step->a, bytes);
    return *id;
}

static uint32_t write_move(Writer *writer, SwAction move) {
    SwReg root = (SwReg)(sw_is_slot(move.to) ? move.from : move.to);
    uint32_t reg = sw_llvm_register(writer->machine, root, move.bytes);
    uint32_t cls = sw_llvm_view(writer->machine, sw_reg_class(root), move.bytes)->cls;
    if (sw_is_slot(move.to))
        return add_step(writer, SW_PLAN_SPILL, reg, slot_of(writer, move.to, move.bytes), cls);
    if (sw_is_slot(move.from))
        return add_step(writer, SW_PLAN_RELOAD, reg, slot_of(writer, move.from, move.bytes), cls);
    return add_step(writer, SW_PLAN_MOVE, reg,
                    sw_llvm_register(writer->machine, (SwReg)move.from, move.bytes), 0);
}

/* ---- Operands ---- */

/* LLVM's instruction that the action does or repeats, or SW_NONE. A hub's is the block's own. */
static uint32_t origin_of(const Writer *writer, SwAction action) {
    if (action.kind == SW_ACTION_MOVE || action.kind == SW_ACTION_UNDEFINE)
        return SW_NONE;
    uint32_t origin = writer->import->origins[action.from];
    return origin != SW_NONE && writer->fn->insts[action.from].op == SW_OP_OPAQUE_BR
               ? writer->terminator
               : origin;
}

static const SwProbeOperand *operands_of(const Writer *writer, SwAction action) {
    return sw_llvm_operands(writer->code, &writer->code->insts[origin_of(writer, action)]);
}

/* Where LLVM's instruction has operand `id`. A hub's sources stand for each jump's own, in order.
 */
static uint32_t place_of(const Writer *writer, SwAction action, uint32_t id) {
    if (writer->import->origins[action.from] == origin_of(writer, action))
        return writer->import->operands[id].place;
    const SwProbeInst *jump = &writer->code->insts[writer->terminator];
    uint32_t next = writer->fn->insts[action.from].first_operand;
    for (uint32_t place = 0; place < jump->operand_count; place++)
        if (sw_narrow_has_operand(writer->machine, writer->code, jump,
                                  &operands_of(writer, action)[place]) &&
            next++ == id)
            return place;
    return SW_NO_PLACE;
}

static uint32_t whole_bytes(const Writer *writer, const SwProbeOperand *operand) {
    const SwRegisterFile *file = &writer->machine->dump->file;
    return operand->base == SW_PROBE_VIRTUAL
               ? file->classes[writer->code->values[operand->id].cls].bytes
               : file->regs[operand->id].bytes;
}

/* The register of which `read` bytes are live, if that is more than the one that is written. */
static uint32_t wider(const Writer *writer, SwReg root, SwExtent written, uint32_t read) {
    const SwRegister *regs = writer->machine->dump->file.regs;
    uint32_t live = sw_llvm_register(writer->machine, root, read);
    uint32_t own = sw_llvm_register(writer->machine, root, written.count);
    return read && (written.first || regs[live].bytes > regs[own].bytes) ? live : 0;
}

/* The members of a tuple lie side by side only where an operand names several. */
static void write_members(Writer *writer, const SwProbeOperand *operand, uint32_t place, SwReg root,
                          uint32_t read) {
    SwExtent extent = sw_operand_extent(writer->machine, writer->code, operand);
    uint32_t cls = operand->cls == SW_NONE ? writer->code->values[operand->id].cls : operand->cls;
    if (sw_operand_members(writer->machine, writer->code, operand).count > 1)
        add_step(writer, SW_PLAN_MEMBERS, place, sw_llvm_tuple(writer->machine, cls, root), 0);
    else
        add_step(writer, SW_PLAN_MEMBERS, place,
                 sw_llvm_register(writer->machine, root, extent.count),
                 wider(writer, root, extent, read));
}

/* `read` is 0 for a source. */
static void write_operand(Writer *writer, const SwProbeOperand *operands, uint32_t place,
                          SwReg root, uint32_t read) {
    const SwProbeOperand *operand = &operands[place];
    if (sw_is_in_tuple(writer->machine, writer->code, operand)) {
        write_members(writer, operand, place, root, read);
        return;
    }
    bool is_partial = read && sw_narrow_keeps_rest(writer->machine, writer->code, operand);
    add_step(writer, is_partial ? SW_PLAN_PARTIAL : SW_PLAN_OPERAND, place,
             sw_llvm_register(writer->machine, root, whole_bytes(writer, operand)),
             wider(writer, root, sw_operand_extent(writer->machine, writer->code, operand), read));
}

/* An operand that the function lacks is undefined, or a mark. It goes with its tie, or with another
 * that names its register; or else it takes one that no result has. */
static SwReg root_for_spare(const Writer *writer, const SwProbeOperand *operands, uint32_t count,
                            const SwReg *roots, uint32_t place) {
    SwRegSet free = sw_operand_roots(writer->machine, writer->code, &operands[place]) &
                    sw_llvm_regs(writer->import, (SwRegLimit){0});
    SwReg alike = SW_NO_REG;
    for (uint32_t i = 0; i < count; i++) {
        bool is_result = operands[i].flags & SW_PROBE_DEF;
        if (roots[i] != SW_NO_REG && operands[i].tied == place + 1)
            return roots[i];
        if (roots[i] != SW_NO_REG && operands[i].base == SW_PROBE_VIRTUAL &&
            operands[i].id == operands[place].id &&
            (alike == SW_NO_REG || is_result == !!(operands[place].flags & SW_PROBE_DEF)))
            alike = roots[i];
        if (operands[i].flags & SW_PROBE_EARLY)
            free &= ~(roots[i] != SW_NO_REG
                          ? sw_reg_bit(roots[i])
                          : sw_operand_roots(writer->machine, writer->code, &operands[i]));
    }
    return alike != SW_NO_REG ? alike : sw_first_reg(free);
}

static void write_operands(Writer *writer, SwAction action) {
    const SwInst *inst = &writer->fn->insts[action.from];
    const SwProbeOperand *operands = operands_of(writer, action);
    uint32_t count = writer->code->insts[origin_of(writer, action)].operand_count;
    SwReg roots[UINT8_MAX];
    for (uint32_t place = 0; place < count; place++)
        roots[place] = SW_NO_REG;
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++) {
        uint32_t id = inst->first_operand + i;
        uint32_t place = place_of(writer, action, id);
        bool is_inst = action.kind == SW_ACTION_INST;
        if (place == SW_NO_PLACE || roots[place] != SW_NO_REG ||
            (is_inst && operands[place].base != SW_PROBE_VIRTUAL))
            continue;
        uint32_t read = i >= inst->def_count ? 0
                        : is_inst            ? writer->demand.bytes_after[id]
                                             : action.bytes;
        roots[place] = is_inst ? writer->regs[id] : (SwReg)(i ? action.inputs[i - 1] : action.to);
        write_operand(writer, operands, place, roots[place], read);
    }
    for (uint32_t place = 0; place < count; place++) {
        if (roots[place] != SW_NO_REG || operands[place].base != SW_PROBE_VIRTUAL ||
            !sw_operand_roots(writer->machine, writer->code, &operands[place]))
            continue;
        roots[place] = root_for_spare(writer, operands, count, roots, place);
        write_operand(writer, operands, place, roots[place], 0);
    }
}

static void widen_fixed_results(Writer *writer, const SwInst *inst) {
    for (uint32_t id = inst->first_operand; id < inst->first_operand + inst->def_count; id++) {
        SwReg root = writer->fn->operands[id].reg;
        SwExtent written = {0, writer->import->operands[id].bytes};
        uint32_t wide =
            root == SW_NO_REG ? 0 : wider(writer, root, written, writer->demand.bytes_after[id]);
        if (wide)
            add_step(writer, SW_PLAN_WIDEN, wide,
                     sw_llvm_register(writer->machine, root, written.count), 0);
    }
}

/* ---- Folds ---- */

static bool is_in_memory(const Writer *writer, uint32_t id) {
    return writer->fn->operands[id].var != SW_NONE && sw_is_slot(writer->demand.places[id]);
}

static bool touches(const Writer *writer, SwAction action, SwLoc loc) {
    for (uint32_t i = 0; action.inputs && i < writer->fn->insts[action.from].use_count; i++)
        if (action.inputs[i] == loc)
            return true;
    return action.to == loc || (action.kind == SW_ACTION_MOVE && action.from == loc);
}

/* The nearest action, in that direction, that touches the register, if only edits lie between and
 * none of them touches its slot. Else SW_NONE. */
static uint32_t neighbour(const Writer *writer, uint32_t at, int direction, SwReg reg) {
    const SwAction *run = writer->run.at;
    uint32_t found = at + (uint32_t)direction;
    while (found < writer->run.count && run[found].kind != SW_ACTION_INST &&
           !touches(writer, run[found], reg))
        found += (uint32_t)direction;
    if (found >= writer->run.count || run[found].kind == SW_ACTION_INST)
        return SW_NONE;
    SwLoc slot = run[found].to == reg ? run[found].from : run[found].to;
    for (uint32_t i = SW_MIN(at, found) + 1; i < SW_MAX(at, found); i++)
        if (run[found].kind == SW_ACTION_MOVE && touches(writer, run[i], slot))
            return SW_NONE;
    return found;
}

/* The spill that alone reads the result, and no more of it than is written; or SW_NONE. */
static uint32_t find_spill(const Writer *writer, uint32_t at, SwReg reg, uint32_t bytes) {
    uint32_t found = neighbour(writer, at, 1, reg);
    const SwAction *spill = found == SW_NONE ? NULL : &writer->run.at[found];
    return spill && sw_is_slot(spill->to) && spill->is_last && spill->bytes <= bytes ? found
                                                                                     : SW_NONE;
}

/* The reload, or the load of this very variable from constant memory, that fills the register. */
static uint32_t find_load(const Writer *writer, uint32_t at, SwReg reg,
                          const SwProbeOperand *operand) {
    uint32_t found = neighbour(writer, at, -1, reg);
    if (found == SW_NONE || writer->run.at[found].to != reg)
        return SW_NONE;
    SwAction load = writer->run.at[found];
    if (load.kind == SW_ACTION_MOVE)
        return sw_is_slot(load.from) ? found : SW_NONE;
    return load.kind != SW_ACTION_UNDEFINE && operands_of(writer, load)->base == SW_PROBE_VIRTUAL &&
                   operands_of(writer, load)->id == operand->id &&
                   (writer->code->insts[origin_of(writer, load)].traits & SW_PROBE_READS_CONSTANT)
               ? found
               : SW_NONE;
}

static void add_fold(Writer *writer, uint32_t at, uint32_t place, uint32_t load, uint32_t spill) {
    const SwAction *run = writer->run.at;
    uint32_t bytes = whole_bytes(writer, &operands_of(writer, run[at])[place]);
    if (spill != SW_NONE)
        slot_of(writer, run[spill].to, bytes);
    else if (run[load].kind == SW_ACTION_MOVE)
        slot_of(writer, run[load].from, bytes);
    add_step(writer, SW_PLAN_FOLD, writer->made.at[at], load == SW_NONE ? 0 : writer->made.at[load],
             spill == SW_NONE ? 0 : writer->made.at[spill]);
}

/* A tied pair folds only as one: from a slot, and back to the same. */
static void offer_result(Writer *writer, uint32_t at, uint32_t id) {
    SwAction action = writer->run.at[at];
    const SwLlvmOperand *origin = &writer->import->operands[id];
    const SwProbeOperand *operand = &operands_of(writer, action)[origin->place];
    SwReg reg = action.kind == SW_ACTION_INST ? writer->regs[id] : (SwReg)action.to;
    uint32_t spill = find_spill(writer, at, reg, origin->bytes);
    bool is_tied = writer->fn->operands[id].tied;
    uint32_t load = is_tied ? find_load(writer, at, reg, operand) : SW_NONE;
    if (spill == SW_NONE || operand->base != SW_PROBE_VIRTUAL)
        return;
    if (!operand->tied || (load != SW_NONE && writer->run.at[load].kind == SW_ACTION_MOVE &&
                           writer->run.at[load].from == writer->run.at[spill].to))
        add_fold(writer, at, origin->place, load, spill);
}

static bool has_operand_in_memory(const Writer *writer, const SwInst *inst) {
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++)
        if (is_in_memory(writer, inst->first_operand + i))
            return true;
    return false;
}

/* What the allocation has in memory must be the one operand that is folded. */
static void offer_folds(Writer *writer, uint32_t at) {
    SwAction action = writer->run.at[at];
    const SwInst *inst = &writer->fn->insts[action.from];
    bool is_decided = action.kind == SW_ACTION_INST && has_operand_in_memory(writer, inst);
    if (action.kind == SW_ACTION_REPEAT ||
        (action.kind == SW_ACTION_INST && writer->is_repeated[action.from]) ||
        (inst->def_count && writer->import->operands[inst->first_operand].keeps_rest) ||
        (writer->code->insts[origin_of(writer, action)].traits & (SW_PROBE_RETURN | SW_PROBE_ASM)))
        return;
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++) {
        uint32_t id = inst->first_operand + i;
        uint32_t place = place_of(writer, action, id);
        if (place == SW_NO_PLACE || writer->fn->operands[id].reg != SW_NO_REG ||
            (is_decided && !is_in_memory(writer, id)) ||
            sw_is_in_tuple(writer->machine, writer->code, &operands_of(writer, action)[place]))
            continue;
        uint32_t load =
            i < inst->def_count || writer->demand.bytes_after[id]
                ? SW_NONE
                : find_load(writer, at, writer->regs[id], &operands_of(writer, action)[place]);
        if (i < inst->def_count)
            offer_result(writer, at, id);
        else if (load != SW_NONE)
            add_fold(writer, at, place, load, SW_NONE);
    }
}

/* ---- Runs ---- */

static uint32_t write_action(Writer *writer, SwAction action) {
    static const SwPlanKind kinds[] = {[SW_ACTION_KEEP] = SW_PLAN_KEEP,
                                       [SW_ACTION_REPEAT] = SW_PLAN_REPEAT,
                                       [SW_ACTION_INST] = SW_PLAN_TAKE};
    if (action.kind == SW_ACTION_MOVE)
        return write_move(writer, action);
    if (action.kind == SW_ACTION_UNDEFINE)
        return add_step(writer, SW_PLAN_UNDEFINE,
                        sw_llvm_register(writer->machine, (SwReg)action.to, action.bytes), 0, 0);
    if (origin_of(writer, action) == SW_NONE)
        return 0;
    uint32_t step = add_step(writer, kinds[action.kind], origin_of(writer, action), 0, 0);
    write_operands(writer, action);
    return step;
}

/* Code goes just before the next of LLVM's instructions that stays, or else at the block's end. */
static void move_on(Writer *writer, uint32_t block, uint32_t at) {
    for (; at < writer->run.count; at++) {
        SwAction next = writer->run.at[at];
        if (next.kind == SW_ACTION_INST && origin_of(writer, next) != SW_NONE) {
            add_step(writer, SW_PLAN_BEFORE, origin_of(writer, next), 0, 0);
            return;
        }
    }
    add_step(writer, SW_PLAN_END, block, 0, 0);
}

static void write_run(Writer *writer, uint32_t block) {
    writer->made.count = 0;
    for (uint32_t at = 0; at < writer->run.count; at++) {
        SwAction action = writer->run.at[at];
        SW_PUSH(writer->scratch, writer->made, write_action(writer, action));
        if (action.kind != SW_ACTION_INST)
            continue;
        move_on(writer, block, at + 1);
        widen_fixed_results(writer, &writer->fn->insts[action.from]);
    }
    for (uint32_t at = 0; at < writer->run.count; at++)
        if (origin_of(writer, writer->run.at[at]) != SW_NONE)
            offer_folds(writer, at);
    writer->run.count = 0;
}

/* One of the operand's class that the instruction does not name. It may be live. */
static SwReg passing_root(const Writer *writer, SwAction action, uint32_t id) {
    const SwInst *inst = &writer->fn->insts[action.from];
    SwRegSet free =
        sw_operand_roots(writer->machine, writer->code,
                         &operands_of(writer, action)[writer->import->operands[id].place]) &
        sw_llvm_regs(writer->import, (SwRegLimit){0});
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++)
        if (!is_in_memory(writer, inst->first_operand + i))
            free &= ~sw_reg_bit(writer->regs[inst->first_operand + i]);
    return sw_first_reg(free & ~inst->clobbers ? free & ~inst->clobbers : free);
}

/* An operand in memory is written as a load before and a spill after, which the fold takes in. */
static void append_folded(Writer *writer, SwAction action) {
    const SwInst *inst = &writer->fn->insts[action.from];
    SwAction load = {.to = SW_NONE};
    SwAction spill = {.to = SW_NONE};
    SwReg root = SW_NO_REG;
    for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++) {
        uint32_t id = inst->first_operand + i;
        if (!is_in_memory(writer, id))
            continue;
        SwLoc place = writer->demand.places[id];
        root = writer->regs[id] = root == SW_NO_REG ? passing_root(writer, action, id) : root;
        uint8_t bytes = (uint8_t)sw_llvm_view(writer->machine, sw_reg_class(root),
                                              writer->import->operands[id].bytes)
                            ->bytes;
        writer->demand.bytes_after[id] = i < inst->def_count ? bytes : 0;
        if (i < inst->def_count)
            spill = (SwAction){SW_ACTION_MOVE, bytes, true, place, root, NULL};
        else if (place == sw_pool_place(&writer->demand))
            load = (SwAction){SW_ACTION_REPEAT,
                              bytes,
                              false,
                              root,
                              writer->definition[writer->fn->operands[id].var],
                              NULL};
        else
            load = (SwAction){SW_ACTION_MOVE, bytes, false, root, place, NULL};
    }
    const SwAction parts[] = {load, action, spill};
    for (size_t i = 0; i < SW_COUNT(parts); i++)
        if (parts[i].to != SW_NONE)
            SW_PUSH(writer->scratch, writer->run, parts[i]);
}

static void append(Writer *writer, SwActions actions) {
    for (uint32_t i = 0; i < actions.count; i++) {
        if (actions.at[i].kind == SW_ACTION_INST)
            append_folded(writer, actions.at[i]);
        else
            SW_PUSH(writer->scratch, writer->run, actions.at[i]);
    }
}

static bool is_only_way_in(const Writer *writer, uint32_t edge) {
    return sw_list(&writer->preds.in_edges, writer->fn->edges[edge].to).count == 1;
}

static bool is_only_way_out(const Writer *writer, uint32_t edge) {
    const SwBlock *from = &writer->fn->blocks[writer->preds.edge_from[edge]];
    return sw_terminator(writer->fn, from)->op == SW_OP_BR;
}

/* With the code of those of its edges that need no block. */
static void append_block(Writer *writer, uint32_t number) {
    const SwBlock *block = &writer->fn->blocks[number];
    SwList in_edges = sw_list(&writer->preds.in_edges, number);
    if (in_edges.count == 1 && !is_only_way_out(writer, in_edges.at[0]))
        append(writer, writer->demand.edges[in_edges.at[0]]);
    append(writer, writer->demand.blocks[number]);
    if (block->edge_count && is_only_way_out(writer, block->first_edge))
        append(writer, writer->demand.edges[block->first_edge]);
}

/* One of LLVM's instructions that has sources, and is only repeated. */
static bool is_deleted(const Writer *writer, uint32_t origin) {
    uint32_t at = writer->import->positions[origin];
    return writer->import->origins[at] == origin && writer->deleted[at];
}

static void write_block(Writer *writer, uint32_t number) {
    const SwLlvmBlock *block = &writer->import->blocks[number];
    const SwProbeBlock *own = &writer->code->blocks[number];
    if (block->thrower != SW_NONE)
        add_step(writer, SW_PLAN_THROW, number, block->thrower, block->label);
    for (uint32_t at = own->first_inst; at < own->first_inst + own->inst_count; at++)
        if (sw_narrow_kind(writer->machine, writer->code, &writer->code->insts[at]) >
                SW_NARROW_NOTHING ||
            is_deleted(writer, at))
            add_step(writer, SW_PLAN_DELETE, at, 0, 0);
    writer->terminator = block->terminator;
    for (uint32_t part = block->head; part <= block->tail; part++)
        append_block(writer, part);
    if (block->hub != SW_NONE)
        append_block(writer, block->hub);
    move_on(writer, number, 0);
    write_run(writer, number);
}

static void write_edges(Writer *writer) {
    const SwFunction *fn = writer->fn;
    uint32_t *owners = SW_NEW(writer->scratch, uint32_t, fn->block_count);
    for (uint32_t number = 0; number < writer->code->head->block_count; number++) {
        const SwLlvmBlock *block = &writer->import->blocks[number];
        owners[block->head] = owners[block->tail] = number;
        if (block->hub != SW_NONE)
            owners[block->hub] = number;
    }
    for (uint32_t edge = 0; edge < fn->edge_count; edge++) {
        if (!writer->demand.edges[edge].count || is_only_way_in(writer, edge) ||
            is_only_way_out(writer, edge))
            continue;
        add_step(writer, SW_PLAN_EDGE, owners[writer->preds.edge_from[edge]],
                 owners[fn->edges[edge].to], 0);
        append(writer, writer->demand.edges[edge]);
        write_run(writer, SW_NONE);
    }
}

static void survey(Writer *writer) {
    const SwWideAllocation *wide = writer->demand.wide;
    const SwFunction *fn = writer->fn;
    writer->regs = SW_NEW(writer->scratch, SwReg, fn->operand_count);
    writer->definition = SW_NEW(writer->scratch, uint32_t, fn->var_count);
    writer->is_repeated = SW_NEW(writer->scratch, bool, fn->inst_count);
    for (uint32_t id = 0; id < fn->operand_count; id++)
        writer->regs[id] =
            (SwReg)(sw_is_slot(writer->demand.places[id]) ? SW_NO_REG : writer->demand.places[id]);
    for (uint32_t at = 0; at < fn->inst_count; at++)
        if (fn->insts[at].def_count)
            writer->definition[sw_defs(fn, &fn->insts[at])->var] = at;
    for (uint32_t i = 0; i < wide->edit_count; i++)
        if (wide->edits[i].kind == SW_EDIT_REMAT)
            writer->is_repeated[wide->edits[i].from] = true;
}

SwPlanSteps sw_llvm_write_back(SwArena *arena, const SwLlvmImport *import, uint32_t number,
                               const SwProblem *problem, const SwAllocation *allocation) {
    SW_SCRATCH(scratch, arena);
    const SwProbeSnapshot *head = import->code.head;
    Writer writer = {.arena = arena,
                     .scratch = scratch,
                     .import = import,
                     .machine = import->machine,
                     .code = &import->code,
                     .fn = import->function,
                     .deleted = allocation->deleted,
                     .demand = sw_llvm_demand(scratch, import, problem, allocation),
                     .preds = sw_preds(scratch, import->function)};
    survey(&writer);
    writer.slot_ids = sw_new_ids(scratch, writer.demand.slot_count);
    add_step(&writer, SW_PLAN_FUNCTION, number, head->block_count, head->inst_count);
    for (uint32_t block = 0; block < head->block_count; block++)
        write_block(&writer, block);
    write_edges(&writer);
    return writer.steps;
}
