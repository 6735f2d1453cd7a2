/* One backward walk over each run. A web is opened at its last read, and those that meet at a
 * block's boundary are merged. */
#include "core/llvm/webs.h"

#include "core/ir/details.h"
#include "core/support/set.h"
#include "core/support/union_find.h"

typedef struct {
    SwArena *arena;
    const SwLlvmImport *import;
    const SwFunction *fn;
    SwDemand *demand;
    SwLlvmWebs webs;
    SwPairs equal, interfering;
    SwRegSet live;
    uint32_t open[SW_REGS]; /* for those that are live */
} WebFinder;

static uint32_t new_web(WebFinder *finder, SwReg reg) {
    SW_PUSH(finder->arena, finder->webs.list,
            (SwLlvmWeb){reg, sw_class_regs(sw_reg_class(reg)), 0});
    return finder->webs.list.count - 1;
}

/* Makes the register live. */
static uint32_t mention(WebFinder *finder, SwLoc *place, uint32_t prefixes) {
    SwReg reg = (SwReg)*place;
    if (!sw_has_reg(finder->live, reg))
        finder->open[reg] = new_web(finder, reg);
    finder->live |= sw_reg_bit(reg);
    finder->webs.list.at[finder->open[reg]].prefixes += prefixes;
    SW_PUSH(finder->arena, finder->webs.mentions, (SwWebMention){finder->open[reg], place});
    return finder->open[reg];
}

static void interfere(WebFinder *finder, uint32_t web, SwRegSet regs) {
    for (regs &= sw_class_regs(sw_reg_class(finder->webs.list.at[web].reg)); regs;)
        SW_PUSH(finder->arena, finder->interfering,
                (SwPair){web, finder->open[sw_take_reg(&regs)]});
}

static void constrain(WebFinder *finder, uint32_t web, const SwOperand *operand) {
    const SwRegClass *narrow = sw_constraint(finder->fn, operand)->narrow;
    if (operand->reg != SW_NO_REG)
        finder->webs.list.at[web].allowed &= sw_reg_bit(operand->reg);
    if (narrow)
        finder->webs.list.at[web].allowed &= sw_regs_of_class(narrow);
}

/* An operation on 64 bits has the prefix anyway. With no result, those may be just addresses. */
static uint32_t prefixes_of(const WebFinder *finder, const SwInst *inst) {
    const SwOperand *operands = sw_defs(finder->fn, inst);
    for (uint32_t i = 0; i < (inst->def_count ? 1U : inst->use_count); i++)
        if (finder->import->operands[inst->first_operand + i].bytes != 8 ||
            finder->fn->vars[operands[i].var].cls != SW_INT)
            return 2;
    return !inst->def_count;
}

/* The import drops the mark from a tied result. LLVM then lets no other source have its register.
 */
static bool is_early(const WebFinder *finder, const SwInst *inst, uint32_t result) {
    const SwLlvmImport *import = finder->import;
    uint32_t place = import->operands[inst->first_operand + result].place;
    uint32_t origin = import->origins[inst - finder->fn->insts];
    return place != SW_NO_PLACE &&
           (sw_llvm_operands(&import->code, &import->code.insts[origin])[place].flags &
            SW_PROBE_EARLY);
}

static void pass_inst(WebFinder *finder, const SwInst *inst) {
    const SwOperand *operands = sw_defs(finder->fn, inst);
    SwLoc *places = finder->demand->places + inst->first_operand;
    uint32_t prefixes = prefixes_of(finder, inst);
    uint32_t results[SW_MAX_OPERANDS];
    SwRegSet written = 0;
    SwRegSet read = 0;
    for (uint32_t i = 0; i < inst->def_count; i++) {
        results[i] = sw_is_slot(places[i]) ? SW_NONE : mention(finder, &places[i], prefixes);
        written |= sw_is_slot(places[i]) ? 0 : sw_reg_bit((SwReg)places[i]);
    }
    for (uint32_t i = 0; i < inst->def_count; i++) {
        if (results[i] == SW_NONE)
            continue;
        constrain(finder, results[i], &operands[i]);
        interfere(finder, results[i], finder->live);
    }
    finder->live &= ~written;
    for (SwRegSet rest = inst->clobbers ? finder->live : 0; rest;)
        finder->webs.list.at[finder->open[sw_take_reg(&rest)]].allowed &= ~inst->clobbers;
    for (uint32_t i = inst->def_count; i < (uint32_t)inst->def_count + inst->use_count; i++) {
        if (sw_is_slot(places[i]))
            continue;
        constrain(finder, mention(finder, &places[i], prefixes), &operands[i]);
        read |= sw_reg_bit((SwReg)places[i]);
    }
    for (uint32_t i = 0; i < inst->def_count; i++) {
        if (results[i] != SW_NONE && operands[i].tied)
            SW_PUSH(finder->arena, finder->equal, (SwPair){results[i], finder->open[places[i]]});
        if (results[i] != SW_NONE && (operands[i].early || is_early(finder, inst, i)))
            interfere(finder, results[i], read);
    }
}

/* A move's two ends may share a register, even if its source lives on. */
static void pass_edit(WebFinder *finder, SwAction *action, uint64_t frequency) {
    bool is_move = action->kind == SW_ACTION_MOVE;
    bool reads = is_move && !sw_is_slot(action->from);
    bool is_wide = is_move && action->bytes == 8 && SW_MIN(action->to, action->from) < SW_REGS / 2;
    uint32_t prefixes = is_wide || action->kind == SW_ACTION_UNDEFINE ? 0 : 2;
    uint32_t to = sw_is_slot(action->to) ? SW_NONE : mention(finder, &action->to, prefixes);
    if (to != SW_NONE) {
        interfere(finder, to, finder->live & ~(reads ? sw_reg_bit((SwReg)action->from) : 0));
        finder->live &= ~sw_reg_bit((SwReg)action->to);
    }
    uint32_t from = reads ? mention(finder, &action->from, prefixes) : SW_NONE;
    if (to != SW_NONE && from != SW_NONE)
        SW_PUSH(finder->arena, finder->webs.moves, (SwWebMove){{to, from}, frequency});
    if (!action->inputs || to == SW_NONE)
        return;
    const SwInst *inst = &finder->fn->insts[action->from];
    constrain(finder, to, sw_defs(finder->fn, inst));
    for (uint32_t i = 0; i < inst->use_count; i++)
        constrain(finder, mention(finder, &action->inputs[i], 0), &sw_uses(finder->fn, inst)[i]);
}

static void pass_run(WebFinder *finder, SwActions run, uint64_t frequency) {
    for (uint32_t i = run.count; i-- > 0;) {
        if (run.at[i].kind == SW_ACTION_INST)
            pass_inst(finder, &finder->fn->insts[run.at[i].from]);
        else
            pass_edit(finder, &run.at[i], frequency);
    }
}

/* A block's live registers have consecutive webs, from `first`. */
static uint32_t web_on_entry(uint32_t first, SwRegSet live, SwReg reg) {
    return first + sw_reg_count(live & (sw_reg_bit(reg) - 1));
}

static void pass_block(WebFinder *finder, uint32_t number, const SwFrequencies *frequencies,
                       const SwRegSet *live_in, const uint32_t *first) {
    const SwBlock *block = &finder->fn->blocks[number];
    uint32_t leaving[SW_REGS] = {0};
    SwRegSet live_out = 0;
    for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
        uint32_t to = finder->fn->edges[edge].to;
        for (SwRegSet rest = finder->live = live_in[to]; rest;) {
            SwReg reg = sw_take_reg(&rest);
            finder->open[reg] = web_on_entry(first[to], live_in[to], reg);
        }
        pass_run(finder, finder->demand->edges[edge], frequencies->edges[edge]);
        for (SwRegSet rest = finder->live; rest;) {
            SwReg reg = sw_take_reg(&rest);
            if (sw_has_reg(live_out, reg))
                SW_PUSH(finder->arena, finder->equal, (SwPair){leaving[reg], finder->open[reg]});
            leaving[reg] = finder->open[reg];
        }
        live_out |= finder->live;
    }
    finder->live = live_out;
    for (SwReg reg = 0; reg < SW_REGS; reg++)
        finder->open[reg] = leaving[reg];
    pass_run(finder, finder->demand->blocks[number], frequencies->blocks[number]);
    for (SwRegSet rest = finder->live & live_in[number]; rest;) {
        SwReg reg = sw_take_reg(&rest);
        SW_PUSH(finder->arena, finder->equal,
                (SwPair){web_on_entry(first[number], live_in[number], reg), finder->open[reg]});
    }
}

static void merge(WebFinder *finder) {
    SwLlvmWebs *webs = &finder->webs;
    uint32_t *forest = sw_new_forest(finder->arena, webs->list.count);
    for (uint32_t i = 0; i < finder->equal.count; i++) {
        uint32_t kept = sw_find(forest, finder->equal.at[i].key);
        uint32_t gone = sw_find(forest, finder->equal.at[i].item);
        if (kept == gone)
            continue;
        forest[gone] = kept;
        webs->list.at[kept].allowed &= webs->list.at[gone].allowed;
        webs->list.at[kept].prefixes += webs->list.at[gone].prefixes;
        webs->list.at[gone].allowed = 0;
    }
    for (uint32_t i = 0; i < finder->interfering.count; i++) {
        SwPair *pair = &finder->interfering.at[i];
        *pair = (SwPair){sw_find(forest, pair->key), sw_find(forest, pair->item)};
    }
    for (uint32_t i = 0; i < webs->moves.count; i++)
        for (int end = 0; end < 2; end++)
            webs->moves.at[i].ends[end] = sw_find(forest, webs->moves.at[i].ends[end]);
    for (uint32_t i = 0; i < webs->mentions.count; i++)
        webs->mentions.at[i].web = sw_find(forest, webs->mentions.at[i].web);
    webs->interference = sw_graph_new(finder->arena, &finder->interfering, webs->list.count);
}

SwLlvmWebs sw_llvm_webs(SwArena *arena, const SwLlvmImport *import,
                        const SwFrequencies *frequencies, const SwRegSet *live_in,
                        SwDemand *demand) {
    WebFinder finder = {.arena = arena, .import = import, .fn = import->function, .demand = demand};
    uint32_t *first = SW_NEW(arena, uint32_t, finder.fn->block_count);
    for (uint32_t number = 0; number < finder.fn->block_count; number++) {
        first[number] = finder.webs.list.count;
        for (SwRegSet rest = live_in[number]; rest;)
            new_web(&finder, sw_take_reg(&rest));
    }
    for (uint32_t number = 0; number < finder.fn->block_count; number++)
        pass_block(&finder, number, frequencies, live_in, first);
    merge(&finder);
    return finder.webs;
}
