/* Optimistic value numbering: the live-in variables of each block start out equal, and are
 * partitioned wherever some edge tells them apart. At the fixed point, two variables have different
 * numbers exactly when they differ on some path. Each number then becomes a value. */
#include "oracles/bound/values/values.h"

#include "oracles/checker/constants.h"
#include "oracles/checker/narrow.h"

#include <stdlib.h>
#include <string.h>

/* Within a block. `id` is the checker's number of a constant, the index in `live_vars` of the first
 * variable that has this number on entry, or a result's operand. */
typedef struct {
    enum { UNDEFINED, CONSTANT, ENTRY, RESULT } kind;
    uint32_t id;
} ValueNumber;

typedef struct {
    SwArena *arena, *scratch;
    SwValues *values;
    const SwIds *live_vars;
    const uint32_t *constant_of; /* by instruction */
    uint32_t *remat_def;         /* by constant */
    ValueNumber **on_entry;      /* by block and live-in variable; NULL until a path arrives */
    bool *is_stale;              /* by block */
    ValueNumber *now;            /* by variable */
    SwVar *argument_of;
    uint32_t **entry_values;   /* like `on_entry` */
    uint32_t *constant_value;  /* by constant: its value in the last block that had one */
    uint32_t zero[SW_CLASSES]; /* constants, or SW_NONE */
} Numbering;

static void enter_block(Numbering *gvn, uint32_t block) {
    for (uint32_t i = 0; i < gvn->live_vars[block].count; i++)
        gvn->now[gvn->live_vars[block].at[i]] = gvn->on_entry[block][i];
}

/* A dead copy may spread a stale number, which nothing then reads. */
static void number_results(Numbering *gvn, uint32_t at) {
    const SwFunction *fn = gvn->values->fn;
    const SwInst *inst = &fn->insts[at];
    for (uint32_t i = 0; i < inst->def_count; i++) {
        ValueNumber vn = {RESULT, inst->first_operand + i};
        if (sw_checker_is_copy(fn, inst))
            vn = gvn->now[sw_uses(fn, inst)->var];
        else if (gvn->constant_of[at] != SW_NONE)
            vn = (ValueNumber){CONSTANT, gvn->constant_of[at]};
        else if (inst->op == SW_OP_UNDEF)
            vn = (ValueNumber){UNDEFINED, 0};
        gvn->now[sw_defs(fn, inst)[i].var] = vn;
    }
}

static ValueNumber arriving(const Numbering *gvn, SwVar var) {
    return gvn->now[gvn->argument_of[var] == SW_NONE ? var : gvn->argument_of[var]];
}

static bool same(ValueNumber a, ValueNumber b) { return a.kind == b.kind && a.id == b.id; }

/* Variables keep a common number only if they had one, and arrive with one. */
static void meet_edge(Numbering *gvn, const SwEdge *edge) {
    const SwIds *live_vars = &gvn->live_vars[edge->to];
    bool is_first = !gvn->on_entry[edge->to];
    if (is_first)
        gvn->on_entry[edge->to] = SW_NEW(gvn->arena, ValueNumber, live_vars->count);
    ValueNumber *vns = gvn->on_entry[edge->to];
    SwMap leaders = {0};
    sw_arena_reset(gvn->scratch);
    sw_bind_arguments(gvn->values->fn, edge, true, gvn->argument_of);
    gvn->is_stale[edge->to] |= is_first;
    for (uint32_t i = 0; i < live_vars->count; i++) {
        ValueNumber vn = arriving(gvn, live_vars->at[i]);
        ValueNumber pair[2] = {is_first ? vn : vns[i], vn};
        if (vn.kind > CONSTANT || !same(pair[0], vn)) {
            uint32_t *leader = sw_map_at(gvn->scratch, &leaders, pair, sizeof pair);
            *leader = SW_MIN(*leader, i);
            vn = (ValueNumber){ENTRY, *leader};
        }
        gvn->is_stale[edge->to] |= !same(vns[i], vn);
        vns[i] = vn;
    }
    sw_bind_arguments(gvn->values->fn, edge, false, gvn->argument_of);
}

static void reach_fixed_point(Numbering *gvn) {
    const SwValues *values = gvn->values;
    gvn->on_entry[0] = SW_NEW(gvn->arena, ValueNumber, gvn->live_vars[0].count);
    gvn->is_stale[0] = true;
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = 0; i < values->reached.count; i++) {
            uint32_t number = values->reached.at[i];
            const SwBlock *block = &values->fn->blocks[number];
            if (!gvn->is_stale[number])
                continue;
            gvn->is_stale[number] = false;
            again = true;
            enter_block(gvn, number);
            for (uint32_t at = block->first_inst; at < sw_block_end(block); at++)
                number_results(gvn, values->order[at]);
            for (uint32_t j = 0; j < block->edge_count; j++)
                meet_edge(gvn, &sw_edges(values->fn, block)[j]);
        }
    }
}

/* ---- From numbers to values ---- */

static uint32_t add_value(Numbering *gvn, uint32_t block, SwVar var, ValueNumber vn, bool live_in) {
    SwValues *values = gvn->values;
    uint32_t known = vn.kind == CONSTANT ? gvn->constant_value[vn.id] : SW_NONE;
    if (known != SW_NONE && values->list.at[known].block == block)
        return known;
    if (vn.kind == CONSTANT)
        gvn->constant_value[vn.id] = values->list.count;
    SwValue value = {.block = block,
                     .remat_def = vn.kind == CONSTANT ? gvn->remat_def[vn.id] : SW_NONE,
                     .cls = values->fn->vars[var].cls,
                     .vector = values->fn->vars[var].vector,
                     .live_in = live_in};
    value.is_zero = vn.kind == CONSTANT && vn.id == gvn->zero[value.cls];
    SW_PUSH(gvn->arena, values->list, value);
    return values->list.count - 1;
}

static uint32_t value_numbered(const Numbering *gvn, uint32_t block, ValueNumber vn) {
    if (vn.kind == ENTRY)
        return gvn->entry_values[block][vn.id];
    if (vn.kind == RESULT)
        return gvn->values->of_operand[vn.id];
    return vn.kind == CONSTANT ? gvn->constant_value[vn.id] : SW_NONE;
}

static void add_entry_values(Numbering *gvn, uint32_t block) {
    const SwIds *live_vars = &gvn->live_vars[block];
    uint32_t *found = gvn->entry_values[block] = sw_new_ids(gvn->arena, live_vars->count);
    for (uint32_t i = 0; i < live_vars->count; i++) {
        ValueNumber vn = gvn->on_entry[block][i];
        if (vn.kind == ENTRY && vn.id != i)
            found[i] = found[vn.id];
        else if (vn.kind != UNDEFINED)
            found[i] = add_value(gvn, block, live_vars->at[i], vn, true);
    }
}

/* In a block that cannot run, results still need registers, and no source needs a value. */
static void add_operand_values(Numbering *gvn, uint32_t block, uint32_t at) {
    const SwFunction *fn = gvn->values->fn;
    const SwInst *inst = &fn->insts[at];
    const SwOperand *operands = sw_defs(fn, inst);
    uint32_t *found = gvn->values->of_operand + inst->first_operand;
    bool counts = !sw_checker_is_copy(fn, inst) && inst->op != SW_OP_UNDEF;
    for (int i = inst->def_count; counts && i < inst->def_count + inst->use_count; i++)
        if (operands[i].var != SW_NONE && gvn->on_entry[block])
            found[i] = value_numbered(gvn, block, gvn->now[operands[i].var]);
    number_results(gvn, at);
    for (int i = 0; counts && i < inst->def_count; i++)
        found[i] = add_value(gvn, block, operands[i].var, gvn->now[operands[i].var], false);
}

/* Until every block has its values, a link's `to` is an index in `live_vars`. */
static void add_links(Numbering *gvn, uint32_t block, uint32_t number) {
    SwValues *values = gvn->values;
    const SwEdge *edge = &values->fn->edges[number];
    const SwIds *live_vars = &gvn->live_vars[edge->to];
    sw_bind_arguments(values->fn, edge, true, gvn->argument_of);
    for (uint32_t i = 0; gvn->on_entry[block] && i < live_vars->count; i++) {
        uint32_t from = value_numbered(gvn, block, arriving(gvn, live_vars->at[i]));
        if (gvn->on_entry[edge->to][i].kind != UNDEFINED)
            SW_PUSH(gvn->arena, values->links, (SwLink){number, from, i});
    }
    sw_bind_arguments(values->fn, edge, false, gvn->argument_of);
}

static void add_block_values(Numbering *gvn, uint32_t number) {
    const SwBlock *block = &gvn->values->fn->blocks[number];
    add_entry_values(gvn, number);
    enter_block(gvn, number);
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++)
        add_operand_values(gvn, number, gvn->values->order[at]);
    for (uint32_t i = 0; i < block->edge_count; i++)
        add_links(gvn, number, block->first_edge + i);
    gvn->values->first[number + 1] = gvn->values->list.count;
}

static int compare_links(const void *a, const void *b) {
    const SwLink *left = a;
    const SwLink *right = b;
    if (left->edge != right->edge)
        return left->edge < right->edge ? -1 : 1;
    if (left->from != right->from)
        return left->from < right->from ? -1 : 1;
    return (left->to > right->to) - (left->to < right->to);
}

static void finish_links(const Numbering *gvn) {
    SwValues *values = gvn->values;
    SwLink *links = values->links.at;
    for (uint32_t i = 0; i < values->links.count; i++)
        links[i].to = gvn->entry_values[values->fn->edges[links[i].edge].to][links[i].to];
    if (links)
        qsort(links, values->links.count, sizeof *links, compare_links);
    SwPairs in = {0};
    SwPairs out = {0};
    for (uint32_t i = 0; i < values->links.count; i++) {
        if (in.count && !compare_links(&links[in.count - 1], &links[i]))
            continue;
        uint32_t kept = in.count;
        links[kept] = links[i];
        values->first_link[links[kept].edge + 1]++;
        SW_PUSH(gvn->scratch, in, (SwPair){links[kept].to, kept});
        if (links[kept].from == SW_NONE)
            continue;
        SW_PUSH(gvn->scratch, out, (SwPair){links[kept].from, kept});
        values->list.at[links[kept].from].live_out = true;
    }
    values->links.count = in.count;
    for (uint32_t edge = 0; edge < values->fn->edge_count; edge++)
        values->first_link[edge + 1] += values->first_link[edge];
    values->links_in = sw_group(gvn->arena, &in, values->list.count);
    values->links_out = sw_group(gvn->arena, &out, values->list.count);
}

uint32_t sw_fan_out_end(const SwValues *values, uint32_t link) {
    const SwLink *links = values->links.at;
    uint32_t end = link + 1;
    while (end < values->first_link[links[link].edge + 1] && links[end].from == links[link].from)
        end++;
    return end;
}

/* Which instructions give the same bits is the checker's to say. */
static void number_constants(Numbering *gvn) {
    SwConstants constants = sw_number_constants(gvn->arena, gvn->values->fn);
    gvn->constant_of = constants.of_inst;
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        gvn->zero[cls] = sw_find_zero(&constants, cls);
    gvn->remat_def = sw_new_ids(gvn->arena, constants.ids.count);
    gvn->constant_value = sw_new_ids(gvn->arena, constants.ids.count);
    for (uint32_t at = gvn->values->fn->inst_count; at-- > 0;)
        if (constants.of_inst[at] != SW_NONE)
            gvn->remat_def[constants.of_inst[at]] = at;
}

static const uint32_t *written_order(SwArena *arena, const SwFunction *fn) {
    uint32_t *order = SW_NEW(arena, uint32_t, fn->inst_count);
    for (uint32_t at = 0; at < fn->inst_count; at++)
        order[at] = at;
    return order;
}

static bool *find_cramped(SwArena *arena, const SwProblem *problem) {
    const SwFunction *fn = problem->function;
    bool *is_cramped = SW_NEW(arena, bool, fn->operand_count);
    for (const SwInst *inst = fn->insts; inst < fn->insts + fn->inst_count; inst++)
        for (uint32_t i = 0; i < (uint32_t)inst->def_count + inst->use_count; i++)
            is_cramped[inst->first_operand + i] = sw_checker_is_cramped(fn, inst, i, problem->regs);
    return is_cramped;
}

bool sw_has_cramped_operand(const SwValues *values) {
    return memchr(values->is_cramped, true, values->fn->operand_count) != NULL;
}

bool sw_leaves_something_out(const SwValues *values) {
    for (uint32_t value = 0; value < values->list.count; value++)
        if (values->list.at[value].maybe_undef)
            return true;
    return sw_has_cramped_operand(values);
}

bool sw_find_values(SwArena *arena, const SwProblem *problem, const uint32_t *order,
                    uint64_t max_pairs, SwValues *values) {
    const SwFunction *fn = problem->function;
    *values = (SwValues){.fn = fn,
                         .order = order ? order : written_order(arena, fn),
                         .first = SW_NEW(arena, uint32_t, fn->block_count + 1),
                         .of_operand = sw_new_ids(arena, fn->operand_count),
                         .is_cramped = find_cramped(arena, problem),
                         .first_link = SW_NEW(arena, uint32_t, fn->edge_count + 1)};
    sw_find_paths(arena, values);
    const SwIds *live_vars = sw_find_live_in(arena, values, max_pairs);
    if (!live_vars)
        return false;
    Numbering gvn = {.arena = arena,
                     .scratch = sw_arena_scratch(arena),
                     .values = values,
                     .live_vars = live_vars,
                     .on_entry = SW_NEW(arena, ValueNumber *, fn->block_count),
                     .is_stale = SW_NEW(arena, bool, fn->block_count),
                     .now = SW_NEW(arena, ValueNumber, fn->var_count),
                     .argument_of = sw_new_ids(arena, fn->var_count),
                     .entry_values = SW_NEW(arena, uint32_t *, fn->block_count)};
    number_constants(&gvn);
    reach_fixed_point(&gvn);
    for (uint32_t block = 0; block < fn->block_count; block++)
        add_block_values(&gvn, block);
    finish_links(&gvn);
    sw_mark_maybe_undef(gvn.scratch, values);
    sw_arena_free(gvn.scratch);
    return true;
}
