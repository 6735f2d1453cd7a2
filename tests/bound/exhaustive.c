/* A state is the checker's abstract state: a byte for each variable, which says where it is. A
 * fourth byte says where the constant is. Cut at its one join, the function is a tree, so for each
 * state at the join the cheapest way on from every state can be found from the leaves up. */
#include "tests/bound/exhaustive.h"

#include "core/analysis/liveness.h"
#include "core/support/heap.h"
#include "core/support/map.h"

enum { R0, R1, OUTSIDE, FIRST_SLOT, CONSTANT_ROW = 3 };
enum { IS_CONSTANT = 0x40, IS_UNDEFINED = 0x80 };

#define MOST_WORK 3000000U
#define EVERY_ROW 0x01010101U
#define CONSTANT_ALONE ((uint32_t)IS_CONSTANT << 8 * CONSTANT_ROW)
#define SEALED 0x80000000U /* the outside register has been written in this gap */

typedef struct {
    uint32_t to;
    uint64_t price;
} Transition;

typedef struct {
    uint32_t point, state;
    uint32_t first_arc, arc_count;
    uint64_t cost; /* from here on */
} StateNode;

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    bool counts_moves;
    const SwFunction *fn;
    uint32_t places, join;
    uint32_t *relevant; /* by point: the bits of a state that can still matter */
    SwMap ids;
    SW_VEC(StateNode) nodes;
    SW_VEC(Transition) arcs;
    SwIds *at_point;
    uint32_t expanded;
    uint32_t agreed; /* the abstract state at the join */
} Exhaustive;

static uint32_t row(uint32_t state, uint32_t var) { return state >> 8 * var & 0xFF; }

static uint32_t with_row(uint32_t state, uint32_t var, uint32_t bits) {
    return (state & ~(0xFFU << 8 * var)) | bits << 8 * var;
}

/* `place` takes what the rows' bit number `from` says. */
static uint32_t copied(uint32_t state, uint32_t place, uint32_t from) {
    return (state & ~(EVERY_ROW << place)) | (state >> from & EVERY_ROW) << place;
}

static uint32_t with_constant(uint32_t state, uint32_t place) { return copied(state, place, 6); }

static uint32_t wiped(uint32_t state, uint32_t places) { return state & ~(EVERY_ROW * places); }

static uint32_t places_of(SwRegSet regs) {
    return (uint32_t)(regs & 3) | !!(regs >> 16 & 1) << OUTSIDE;
}

static uint32_t node_at(Exhaustive *search, uint32_t point, uint32_t state) {
    state &= search->relevant[point];
    uint32_t key[] = {point, state};
    uint32_t *id = sw_map_at(search->arena, &search->ids, key, sizeof key);
    if (*id == SW_NONE) {
        *id = search->nodes.count;
        SW_PUSH(search->arena, search->nodes, (StateNode){point, state, 0, 0, 0});
        SW_PUSH(search->arena, search->at_point[point], *id);
    }
    return *id;
}

static void add_arc(Exhaustive *search, uint32_t point, uint32_t state, uint64_t price) {
    Transition arc = {node_at(search, point, state), price};
    SW_PUSH(search->arena, search->arcs, arc);
}

static uint64_t price_of(const Exhaustive *search, uint32_t weight, uint64_t frequency) {
    const SwProblem *problem = search->problem;
    return frequency * weight + problem->function->size_weight * problem->frequencies.unit;
}

static void add_swaps(Exhaustive *search, StateNode node, uint64_t price) {
    bool outside_is_full = !(node.state & SEALED) && (node.state & EVERY_ROW << OUTSIDE);
    for (uint32_t other = R1; other <= (outside_is_full ? OUTSIDE : R1); other++) {
        for (uint32_t one = R0; one < other; one++) {
            uint32_t differ = (node.state >> one ^ node.state >> other) & EVERY_ROW;
            add_arc(search, node.point, node.state ^ differ << one ^ differ << other, price);
        }
    }
}

static void add_edits(Exhaustive *search, StateNode node, uint64_t frequency,
                      bool may_fill_outside) {
    SwWeights weights = search->problem->weights;
    uint64_t move = search->counts_moves ? price_of(search, weights.move, frequency) : 0;
    bool is_open = !(node.state & SEALED);
    bool has_use_for_constant = search->relevant[node.point] &
                                with_constant(node.state & EVERY_ROW * IS_CONSTANT, R0) & EVERY_ROW;
    for (uint32_t to = 0; to < search->places; to++) {
        uint32_t seal = to == OUTSIDE ? SEALED : 0;
        if (to == OUTSIDE && !(may_fill_outside && is_open))
            continue;
        if (to < FIRST_SLOT && has_use_for_constant)
            add_arc(search, node.point, with_constant(node.state, to) | seal,
                    price_of(search, weights.remat, frequency));
        for (uint32_t from = 0; from < (to < FIRST_SLOT ? search->places : FIRST_SLOT); from++) {
            uint64_t price = to >= FIRST_SLOT     ? price_of(search, weights.store, frequency)
                             : from >= FIRST_SLOT ? price_of(search, weights.load, frequency)
                                                  : move;
            if (from != to && (from != OUTSIDE || is_open))
                add_arc(search, node.point, copied(node.state, to, from) | seal, price);
        }
    }
    add_swaps(search, node, 3 * move);
}

/* Operand i is in register `choice >> i & 1`, unless it is fixed. */
static uint32_t place_of(const SwOperand *operands, uint32_t i, uint32_t choice) {
    SwReg reg = operands[i].reg;
    return reg == SW_NO_REG ? choice >> i & 1 : SW_MIN(reg, OUTSIDE);
}

static bool can_run(const Exhaustive *search, const SwInst *inst, uint32_t state, uint32_t choice) {
    const SwOperand *operands = sw_defs(search->fn, inst);
    for (uint32_t i = inst->def_count; i < (uint32_t)inst->def_count + inst->use_count; i++) {
        uint32_t place = place_of(operands, i, choice);
        bool is_shared = inst->def_count && place == place_of(operands, 0, choice);
        if (!(row(state, operands[i].var) & (IS_UNDEFINED | 1U << place)) ||
            (inst->def_count && (is_shared ? operands->early : operands->tied == i)))
            return false;
    }
    return true;
}

static uint32_t cleared(const SwInst *inst, uint32_t state) {
    return wiped(state, places_of(inst->clobbers) | 1U << OUTSIDE) & ~SEALED;
}

/* A copy and `undef` are always deleted: an edit can do what they would. */
static void add_step(Exhaustive *search, StateNode node) {
    const SwInst *inst = &search->fn->insts[node.point];
    const SwOperand *operands = sw_defs(search->fn, inst);
    uint32_t state = cleared(inst, node.state);
    if (inst->op == SW_OP_MOV || inst->op == SW_OP_UNDEF) {
        uint32_t bits = inst->op == SW_OP_MOV ? row(state, operands[1].var) : IS_UNDEFINED;
        add_arc(search, node.point + 1, with_row(state, operands->var, bits), 0);
    } else if (inst->op == SW_OP_CONST) {
        state = with_row(state, operands->var, row(state, CONSTANT_ROW));
        add_arc(search, node.point + 1, state, 0);
        add_arc(search, node.point + 1, with_constant(state, R0), 0);
        add_arc(search, node.point + 1, with_constant(state, R1), 0);
    } else {
        for (uint32_t choice = 0; choice < 1U << (inst->def_count + inst->use_count); choice++) {
            uint32_t place = inst->def_count ? 1U << place_of(operands, 0, choice) : 0;
            if (can_run(search, inst, node.state, choice))
                add_arc(search, node.point + 1,
                        place ? with_row(wiped(state, place), operands->var, place) : state, 0);
        }
    }
}

/* A block remembers only what its variables are known to be. */
static uint32_t passed(const Exhaustive *search, const SwEdge *edge, uint32_t state) {
    uint32_t arriving = with_row(state, CONSTANT_ROW, IS_CONSTANT);
    for (uint32_t i = 0; i < edge->arg_count; i++)
        arriving = with_row(arriving, sw_params(search->fn, &search->fn->blocks[edge->to])[i],
                            row(state, sw_args(search->fn, edge)[i]));
    return arriving;
}

static bool can_end(const Exhaustive *search, StateNode node) {
    const SwInst *inst = &search->fn->insts[node.point];
    return can_run(search, inst, node.state, 0) || can_run(search, inst, node.state, 1);
}

static void expand_edge(Exhaustive *search, StateNode node) {
    uint32_t number = node.point - search->fn->inst_count;
    const SwEdge *edge = &search->fn->edges[number];
    if (edge->to == search->join)
        add_edits(search, node, search->problem->frequencies.edges[number], false);
    else
        add_arc(search, search->fn->blocks[edge->to].first_inst, passed(search, edge, node.state),
                0);
}

/* A terminator's arcs to its edges come first, and all are taken. */
static void expand_inst(Exhaustive *search, StateNode node) {
    const SwFunction *fn = search->fn;
    const SwInst *inst = &fn->insts[node.point];
    uint32_t number = sw_block_of(fn, node.point);
    const SwBlock *block = &fn->blocks[number];
    for (uint32_t i = 0; inst == sw_terminator(fn, block) && i < block->edge_count; i++)
        add_arc(search, sw_on_edge(fn, block->first_edge + i), cleared(inst, node.state), 0);
    if (inst != sw_terminator(fn, block))
        add_step(search, node);
    if (node.point)
        add_edits(search, node, search->problem->frequencies.blocks[number],
                  places_of(sw_fixed_regs(sw_uses(fn, inst), inst->use_count)) >> OUTSIDE);
}

static void expand_all(Exhaustive *search) {
    for (; search->expanded < search->nodes.count; search->expanded++) {
        StateNode node = search->nodes.at[search->expanded];
        uint32_t first = search->arcs.count;
        (node.point < search->fn->inst_count ? expand_inst : expand_edge)(search, node);
        search->nodes.at[search->expanded].first_arc = first;
        search->nodes.at[search->expanded].arc_count = search->arcs.count - first;
    }
}

/* ---- Costs ---- */

static bool fulfils(const Exhaustive *search, StateNode node, uint32_t at_join) {
    uint32_t state =
        passed(search, &search->fn->edges[node.point - search->fn->inst_count], node.state);
    for (uint32_t var = 0; var < CONSTANT_ROW; var++)
        if (!(row(state, var) & IS_UNDEFINED) && (row(at_join, var) & ~row(state, var)))
            return false;
    return true;
}

/* Of going on with no further edit here. */
static uint64_t cost_of_leaving(const Exhaustive *search, StateNode node) {
    const SwFunction *fn = search->fn;
    bool is_edge = node.point >= fn->inst_count;
    if (is_edge && fn->edges[node.point - fn->inst_count].to == search->join)
        return fulfils(search, node, search->agreed) ? 0 : NO_ALLOCATION;
    bool ends = !is_edge && sw_op_is(fn->insts[node.point].op, SW_IS_TERMINATOR);
    uint64_t cost = ends && can_end(search, node) ? 0 : NO_ALLOCATION;
    for (uint32_t i = node.first_arc; i < node.first_arc + node.arc_count; i++) {
        const StateNode *next = &search->nodes.at[search->arcs.at[i].to];
        if (next->point == node.point)
            break;
        cost = SW_MIN(ends ? cost + next->cost : next->cost, ends ? NO_ALLOCATION : cost);
    }
    return cost;
}

static void price_point(const Exhaustive *search, uint32_t point) {
    SwIds ids = search->at_point[point];
    StateNode *nodes = search->nodes.at;
    for (uint32_t i = 0; i < ids.count; i++)
        nodes[ids.at[i]].cost = cost_of_leaving(search, nodes[ids.at[i]]);
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = ids.count; i-- > 0;) {
            StateNode *node = &nodes[ids.at[i]];
            for (uint32_t j = node->first_arc; j < node->first_arc + node->arc_count; j++) {
                Transition arc = search->arcs.at[j];
                if (nodes[arc.to].point == point && arc.price + nodes[arc.to].cost < node->cost) {
                    node->cost = arc.price + nodes[arc.to].cost;
                    again = true;
                }
            }
        }
    }
}

/* Without `all`, leaves out the last block, whose costs no state at the join can change. */
static void price_blocks(const Exhaustive *search, bool all) {
    const SwFunction *fn = search->fn;
    for (uint32_t number = fn->block_count - !all; number-- > 0;) {
        const SwBlock *block = &fn->blocks[number];
        for (uint32_t i = 0; i < block->edge_count; i++)
            price_point(search, sw_on_edge(fn, block->first_edge + i));
        for (uint32_t at = sw_block_end(block); at-- > block->first_inst;)
            price_point(search, at);
    }
}

/* ---- Abstract states at the join ---- */

/* While moves are free, one register for each variable is enough. */
static bool is_sensible(const Exhaustive *search, uint32_t bits) {
    uint32_t allowed = IS_CONSTANT | (((1U << search->places) - 1) & ~(1U << OUTSIDE));
    return bits == IS_UNDEFINED ||
           (!(bits & ~allowed) && (search->counts_moves || (bits & 3) != 3));
}

static bool can_be_brought(const Exhaustive *search, const SwPreds *preds, uint32_t at_join) {
    SwIds ids =
        search->at_point[sw_on_edge(search->fn, sw_list(&preds->in_edges, search->join).at[0])];
    for (uint32_t i = 0; i < ids.count; i++)
        if (fulfils(search, search->nodes.at[ids.at[i]], at_join))
            return true;
    return false;
}

/* Swapping the first two slots everywhere would change nothing, nor would swapping the two
 * registers while moves are free. */
static bool is_canonical(const Exhaustive *search, uint32_t at_join) {
    return (search->counts_moves || (at_join & EVERY_ROW) >= (at_join >> R1 & EVERY_ROW)) &&
           (at_join >> FIRST_SLOT & EVERY_ROW) >= (at_join >> (FIRST_SLOT + 1) & EVERY_ROW);
}

static SwIds find_states(Exhaustive *search, const SwPreds *preds) {
    uint32_t useful = search->relevant[search->fn->blocks[search->join].first_inst];
    SwIds states = {0};
    SW_PUSH(search->arena, states, CONSTANT_ALONE);
    for (uint32_t var = 0; var < search->fn->var_count; var++) {
        SwIds longer = {0};
        for (uint32_t bits = 0; bits <= SW_MIN(IS_UNDEFINED, row(useful, var)); bits++)
            for (uint32_t i = 0; is_sensible(search, bits) && i < states.count; i++)
                if (can_be_brought(search, preds, with_row(states.at[i], var, bits)))
                    SW_PUSH(search->arena, longer, with_row(states.at[i], var, bits));
        states = longer;
    }
    SwIds nodes = {0};
    for (uint32_t i = 0; i < states.count; i++) {
        if (!is_canonical(search, states.at[i]))
            continue;
        uint32_t node = node_at(search, search->fn->blocks[search->join].first_inst, states.at[i]);
        SW_PUSH(search->arena, nodes, node);
    }
    return nodes;
}

static uint64_t total_cost(const Exhaustive *search, uint32_t join_node) {
    return search->nodes.at[0].cost + search->nodes.at[join_node].cost;
}

/* The most hopeful first. A state costs at least what it would if every edge fulfilled it. */
static uint64_t try_states(Exhaustive *search, const SwPreds *preds) {
    SwIds states = find_states(search, preds);
    expand_all(search);
    if (search->counts_moves && (uint64_t)states.count * search->arcs.count > MOST_WORK)
        return TOO_MUCH_WORK;
    price_blocks(search, true);
    SwHeap hopes = {0};
    for (uint32_t i = 0; i < states.count; i++)
        sw_heap_push(search->arena, &hopes, (double)total_cost(search, states.at[i]), states.at[i]);
    uint64_t best = NO_ALLOCATION;
    while (hopes.count) {
        SwHeapItem hope = sw_heap_pop(&hopes);
        if (hope.key >= (double)best)
            break;
        search->agreed = search->nodes.at[hope.id].state;
        price_blocks(search, false);
        best = SW_MIN(best, total_cost(search, hope.id));
    }
    return best;
}

static uint32_t rows_of(const SwSet *live) {
    uint32_t bits = CONSTANT_ALONE | SEALED;
    for (uint32_t i = 0; i < live->count; i++)
        bits = with_row(bits, live->members[i], 0xFF);
    return bits;
}

/* Forgetting dead variables, and the constant once its block has no more definitions of it, leaves
 * far fewer states. */
static void find_relevant(const Exhaustive *search, const SwLiveness *liveness,
                          const SwBlock *block) {
    const SwFunction *fn = search->fn;
    SwSet live = sw_set_new(search->arena, fn->var_count);
    uint32_t constant = 0;
    sw_live_out(fn, liveness, block, &live);
    for (uint32_t i = 0; i < block->edge_count; i++)
        search->relevant[sw_on_edge(fn, block->first_edge + i)] = rows_of(&live);
    for (uint32_t at = sw_block_end(block); at-- > block->first_inst;) {
        const SwInst *inst = &fn->insts[at];
        if (inst->def_count)
            sw_set_remove(&live, sw_defs(fn, inst)->var);
        for (uint32_t i = 0; i < inst->use_count; i++)
            sw_set_add(&live, sw_uses(fn, inst)[i].var);
        constant = inst->op == SW_OP_CONST ? with_row(0, CONSTANT_ROW, 0xFF) : constant;
        search->relevant[at] = rows_of(&live) | constant;
    }
}

uint64_t least_cost_of(const SwProblem *problem, SwObjective objective, uint32_t slots) {
    const SwFunction *fn = problem->function;
    SwArena *arena = sw_arena_new(NULL);
    SwPreds preds = sw_preds(arena, fn);
    Exhaustive search = {.arena = arena,
                         .problem = problem,
                         .counts_moves = objective == SW_OBJECTIVE_TOTAL,
                         .fn = fn,
                         .places = FIRST_SLOT + slots,
                         .join = SW_NONE,
                         .relevant = SW_NEW(arena, uint32_t, sw_on_edge(fn, fn->edge_count)),
                         .at_point = SW_NEW(arena, SwIds, sw_on_edge(fn, fn->edge_count))};
    SwLiveness liveness;
    sw_liveness(arena, fn, &preds, &liveness, &(SwError){0});
    for (uint32_t block = 0; block < fn->block_count; block++) {
        find_relevant(&search, &liveness, &fn->blocks[block]);
        if (sw_list(&preds.in_edges, block).count > 1)
            search.join = block;
    }
    node_at(&search, 0, with_row(EVERY_ROW * IS_UNDEFINED, CONSTANT_ROW, IS_CONSTANT));
    expand_all(&search);
    if (search.join == SW_NONE)
        price_blocks(&search, true);
    uint64_t cost = search.join == SW_NONE ? search.nodes.at[0].cost : try_states(&search, &preds);
    sw_arena_free(arena);
    return cost;
}
