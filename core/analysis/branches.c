/* The heuristics are those of Ball and Larus ("Branch Prediction for Free", PLDI 1993), combined as
 * by Wu and Larus ("Static Branch Frequency and Program Profile Analysis", MICRO 1994): each one
 * that applies multiplies the odds. */
#include "core/analysis/branches.h"

#include "core/analysis/cfg.h"

#include <math.h>

/* The odds of an edge of each kind, as fitted to the corpus and Lua. */
#define EQUAL 0.5    /* two values are equal */
#define ZERO 0.6     /* a value is zero or null */
#define NEGATIVE 0.5 /* a value is negative, or not positive */
#define RETURN 0.6   /* it leads to a return */
#define LOOP 2.0     /* it leads into a loop */

#define MOST_TRIPS 1000

enum { TOTAL_WEIGHT = 100 };

typedef struct {
    const SwFunction *fn;
    SwCfg cfg;
    const SwInst **maker; /* by variable: its last definition, or NULL for a block's parameter */
} Predictor;

static const SwInst *maker_of(const Predictor *predictor, SwVar var) {
    return var == SW_NONE ? NULL : predictor->maker[var];
}

/* ---- Branches within a loop, or outside any ---- */

static bool is_truth(SwOp op) {
    return (op >= SW_OP_CMPEQ && op <= SW_OP_CMPULE) || op == SW_OP_FCMPLT || op == SW_OP_FCMPLE ||
           op == SW_OP_FCMPUN;
}

/* Of a value's being 0. */
static double zero_odds(const Predictor *predictor, SwVar var) {
    SwOp maker = maker_of(predictor, var) ? maker_of(predictor, var)->op : SW_OP_PARAMS;
    if (maker == SW_OP_CMPEQ || maker == SW_OP_FCMPEQ)
        return 1 / EQUAL;
    return is_truth(maker) ? 1 : ZERO;
}

/* Of the first edge, which is taken if the condition holds. */
static double condition_odds(const Predictor *predictor, const SwInst *branch) {
    switch (branch->op) {
    case SW_OP_BEQ:
    case SW_OP_FBEQ:
        return zero_odds(predictor, sw_uses(predictor->fn, branch)->var);
    case SW_OP_BNE:
    case SW_OP_FBNE:
        return 1 / zero_odds(predictor, sw_uses(predictor->fn, branch)->var);
    case SW_OP_BLT:
    case SW_OP_BLE:
        return NEGATIVE;
    case SW_OP_BGE:
    case SW_OP_BGT:
        return 1 / NEGATIVE;
    default:
        return 1;
    }
}

static bool enters_loop(const Predictor *predictor, uint32_t from, uint32_t to) {
    return predictor->cfg.loop[to] == to && !sw_loop_holds(&predictor->cfg, to, from);
}

/* A block with other ways in may well follow the other edge too, and so guards no loop. */
static double successor_odds(const Predictor *predictor, uint32_t from, uint32_t to) {
    const SwFunction *fn = predictor->fn;
    const SwBlock *block = &fn->blocks[to];
    bool is_guarded =
        sw_list(&predictor->cfg.preds.in_edges, to).count == 1 && block->edge_count == 1;
    if (enters_loop(predictor, from, to) ||
        (is_guarded && enters_loop(predictor, to, sw_edges(fn, block)->to)))
        return LOOP;
    return sw_terminator(fn, block)->op == SW_OP_RET ? RETURN : 1;
}

static bool is_open(const Predictor *predictor, uint32_t from, const SwEdge *edge) {
    uint32_t loop = predictor->cfg.loop[from];
    return !edge->weight && (loop == SW_NONE || sw_loop_holds(&predictor->cfg, loop, edge->to)) &&
           sw_terminator(predictor->fn, &predictor->fn->blocks[edge->to])->op != SW_OP_TRAP;
}

static void predict(const Predictor *predictor, uint32_t number) {
    const SwFunction *fn = predictor->fn;
    const SwBlock *block = &fn->blocks[number];
    SwEdge *edges = fn->edges + block->first_edge;
    if (block->edge_count != 2 || !is_open(predictor, number, edges) ||
        !is_open(predictor, number, edges + 1))
        return;
    double odds = condition_odds(predictor, sw_terminator(fn, block)) *
                  successor_odds(predictor, number, edges[0].to) /
                  successor_odds(predictor, number, edges[1].to);
    uint32_t weight = (uint32_t)lround(TOTAL_WEIGHT * odds / (1 + odds));
    if (weight == TOTAL_WEIGHT / 2)
        return;
    edges[0].weight = weight;
    edges[1].weight = TOTAL_WEIGHT - weight;
}

/* ---- Loops that count from one constant to another ---- */

static bool read_constant(const Predictor *predictor, SwVar var, double *value) {
    const SwInst *maker = maker_of(predictor, var);
    *value = maker ? (double)maker->imm : 0;
    return var == SW_NONE || (maker && maker->op == SW_OP_CONST);
}

/* Of an operation on a variable and a constant, the first. Else SW_NONE. */
static SwVar read_operation(const Predictor *predictor, const SwInst *inst, double *constant) {
    const SwOperand *uses = sw_uses(predictor->fn, inst);
    *constant = (double)inst->imm;
    return inst->use_count == 1 || read_constant(predictor, uses[1].var, constant) ? uses[0].var
                                                                                   : SW_NONE;
}

/* What `next` adds to `counter`; 0 if it is not such a sum. */
static double step_of(const Predictor *predictor, SwVar next, SwVar counter) {
    const SwInst *sum = maker_of(predictor, next);
    bool adds = sum && (sum->op == SW_OP_ADDL || sum->op == SW_OP_ADDW || sum->op == SW_OP_LDI);
    bool subtracts = sum && (sum->op == SW_OP_SUBL || sum->op == SW_OP_SUBW);
    double step = 0;
    if ((!adds && !subtracts) || !sum->use_count ||
        read_operation(predictor, sum, &step) != counter)
        return 0;
    return adds ? step : -step;
}

/* The constant that a header's parameter has on the loop's one way in, if it has just that. */
static bool read_start(const Predictor *predictor, uint32_t back_edge, uint32_t param,
                       double *start) {
    const SwFunction *fn = predictor->fn;
    SwList ways = sw_list(&predictor->cfg.preds.in_edges, fn->edges[back_edge].to);
    return ways.count == 2 &&
           read_constant(predictor,
                         sw_args(fn, &fn->edges[ways.at[ways.at[0] == back_edge]])[param], start);
}

/* Of a loop whose branch compares `tested` with `limit`; 0 if that is not known. */
static double count_trips(const Predictor *predictor, uint32_t back_edge, SwVar tested,
                          double limit) {
    const SwFunction *fn = predictor->fn;
    const SwEdge *edge = &fn->edges[back_edge];
    for (uint32_t i = 0; tested != SW_NONE && i < edge->arg_count; i++) {
        SwVar counter = sw_params(fn, &fn->blocks[edge->to])[i];
        SwVar next = sw_args(fn, edge)[i];
        double step = tested == counter || tested == next ? step_of(predictor, next, counter) : 0;
        double start = 0;
        if (step != 0 && read_start(predictor, back_edge, i, &start))
            return ceil((limit - start) / step) + (tested == counter);
    }
    return 0;
}

/* A test of "at most n" or "more than n" turns between n and n + 1, and one of "less than n" or "at
 * least n" between n - 1 and n. A counter that moves either way passes that point. */
static double offset_of_limit(SwOp op) {
    if (op == SW_OP_CMPLE || op == SW_OP_CMPULE || op == SW_OP_BLE || op == SW_OP_BGT)
        return 0.5;
    return op == SW_OP_CMPLT || op == SW_OP_CMPULT || op == SW_OP_BLT || op == SW_OP_BGE ? -0.5 : 0;
}

static void predict_latch(const Predictor *predictor, uint32_t number) {
    const SwFunction *fn = predictor->fn;
    const SwInst *branch = sw_terminator(fn, &fn->blocks[number]);
    uint32_t header = predictor->cfg.loop[number];
    uint32_t first = fn->blocks[number].first_edge;
    if (branch->op < SW_OP_BEQ || branch->op > SW_OP_BGE || header == SW_NONE)
        return;
    uint32_t back = first + (fn->edges[first].to != header);
    SwEdge *out = &fn->edges[2 * first + 1 - back];
    if (fn->edges[back].to != header || sw_loop_holds(&predictor->cfg, header, out->to) ||
        out->weight || fn->edges[back].weight)
        return;
    SwVar tested = sw_uses(fn, branch)->var;
    const SwInst *test = maker_of(predictor, tested);
    bool compares = test && test->op >= SW_OP_CMPEQ && test->op <= SW_OP_CMPULE;
    double limit = 0;
    if (compares)
        tested = read_operation(predictor, test, &limit);
    double trips = count_trips(predictor, back, tested,
                               limit + offset_of_limit(compares ? test->op : branch->op));
    if (trips < 2)
        return;
    out->weight = 1;
    fn->edges[back].weight = (uint32_t)fmin(trips, MOST_TRIPS) - 1;
}

void sw_predict_branches(SwArena *arena, SwFunction *fn) {
    SW_SCRATCH(scratch, arena);
    Predictor predictor = {fn, sw_cfg(scratch, fn), SW_NEW(scratch, const SwInst *, fn->var_count)};
    for (const SwInst *inst = fn->insts; inst < fn->insts + fn->inst_count; inst++)
        for (uint32_t i = 0; i < inst->def_count; i++)
            predictor.maker[sw_defs(fn, inst)[i].var] = inst;
    for (uint32_t i = 0; i < predictor.cfg.reachable; i++) {
        predict(&predictor, predictor.cfg.order[i]);
        predict_latch(&predictor, predictor.cfg.order[i]);
    }
}
