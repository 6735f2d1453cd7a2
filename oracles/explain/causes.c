/* Each spill instruction of the allocator's is a debt, and each of the cheaper allocation's is a
 * credit. A credit pays the debt that is most like it, and what is left unpaid was avoidable. So
 * the parts add up, and none is negative. For the total cost, a move is a spill instruction too. */
#include "oracles/explain/causes.h"

#include "core/ir/ir.h"
#include "core/ir/source_map.h"
#include "core/support/map.h"
#include "oracles/cost.h"
#include "oracles/explain/reloads.h"
#include "oracles/explain/trace.h"

#include <stdlib.h>
#include <string.h>

typedef enum { LOAD, STORE, REMAT, MOVE, SAVE, RESTORE } Kind;

/* What two spill instructions may have in common. A value is a web, or else a register that is
 * saved. A position is the source's next instruction; on an edge, the first beyond it. */
enum { KIND, VALUE, BLOCK, POSITION, FREQUENCY, IS_MOVE, TRAITS };

#define SAME(trait) (1U << (trait))

/* The first rounds of payment are for the same code, this many instructions away. */
static const int DISTANCES[] = {0, 1, -1, 2, -2, 3, -3};

/* The later rounds. */
static const unsigned LIKENESSES[] = {
    SAME(KIND) | SAME(VALUE) | SAME(BLOCK),
    SAME(KIND) | SAME(VALUE) | SAME(FREQUENCY),
    SAME(VALUE) | SAME(BLOCK),
    SAME(KIND) | SAME(BLOCK),
    SAME(KIND) | SAME(FREQUENCY),
    SAME(VALUE),
    SAME(IS_MOVE),
    0,
};

typedef struct {
    uint64_t traits[TRAITS];
    uint64_t key[TRAITS]; /* those that count in this round */
    uint64_t rest;        /* of its cost */
    uint32_t inst;
    SwVar var;
    SwWaste cause;
} Spill;

typedef SW_VEC(Spill) Spills;

/* What the source and the cheaper allocation say of a web. */
typedef struct {
    const char *name;
    uint32_t constants, others; /* its definitions, but for copies */
    bool is_spilled;
    uint64_t least_frequency; /* of its spill code */
} Web;

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    SwObjective objective;
    const SwFunction *fn;
    uint32_t *web_of;
    Web *webs; /* by root; then one for the spill code that carries no variable */
    Spills debts, credits;
} Ledger;

/* ---- The two lists ---- */

static Kind kind_of(const SwInst *inst, const SwCost *cost) {
    if (cost->moves)
        return MOVE;
    if (inst->role != SW_ROLE_EDIT)
        return cost->loads ? RESTORE : SAVE;
    return cost->loads ? LOAD : cost->stores ? STORE : REMAT;
}

static uint32_t value_of(const Ledger *ledger, const SwFunction *allocated, const SwInst *inst,
                         SwVar var) {
    if (inst->role == SW_ROLE_PROLOGUE || inst->role == SW_ROLE_EPILOGUE)
        return ledger->fn->var_count + 1 + sw_defs(allocated, inst)->reg;
    return var == SW_NONE ? ledger->fn->var_count : ledger->web_of[var];
}

/* For a copy of the source's that was kept. */
static SwVar copied_var(const Ledger *ledger, SwBlockOrigin origin, const SwInst *inst) {
    const SwFunction *fn = ledger->fn;
    return sw_defs(fn, &fn->insts[fn->blocks[origin.block].first_inst + inst->origin])->var;
}

static void list_block(const Ledger *ledger, const SwFunction *allocated, const SwBlock *block,
                       SwBlockOrigin origin, const SwVar *carried, Spills *spills) {
    uint64_t frequency = sw_origin_frequency(ledger->problem, origin);
    uint32_t start = origin.edge == SW_NONE ? ledger->fn->blocks[origin.block].first_inst
                                            : sw_on_edge(ledger->fn, origin.edge);
    uint32_t position = origin.edge == SW_NONE
                            ? start
                            : ledger->fn->blocks[ledger->fn->edges[origin.edge].to].first_inst;
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
        const SwInst *inst = &allocated->insts[at];
        SwCost cost = sw_inst_cost(ledger->problem, allocated, inst, frequency);
        position += inst->role == SW_ROLE_SOURCE;
        if (!sw_objective_cost(ledger->objective, &cost))
            continue;
        SwVar var = inst->role == SW_ROLE_SOURCE ? copied_var(ledger, origin, inst) : carried[at];
        Spill spill = {{kind_of(inst, &cost), value_of(ledger, allocated, inst, var), start,
                        position, frequency, cost.moves},
                       .rest = sw_objective_cost(ledger->objective, &cost),
                       .inst = at,
                       .var = var};
        SW_PUSH(ledger->arena, *spills, spill);
    }
}

static Spills list_spills(const Ledger *ledger, const SwFunction *allocated) {
    const SwBlockOrigin *origins = sw_block_origins(ledger->arena, ledger->fn, allocated);
    const SwVar *carried = sw_trace_values(ledger->arena, ledger->fn, allocated, NULL, NULL);
    Spills spills = {0};
    for (uint32_t i = 0; i < allocated->block_count; i++)
        list_block(ledger, allocated, &allocated->blocks[i], origins[i], carried, &spills);
    return spills;
}

/* ---- Causes ---- */

/* A .sir file is its own source. */
static const char *name_of(const SwFunction *fn, SwVar var) {
    return fn->source_map || fn->program->mir ? sw_source_name(fn, var) : fn->vars[var].name;
}

static void describe_webs(Ledger *ledger) {
    const SwFunction *fn = ledger->fn;
    for (SwVar var = fn->var_count; var-- > 0;)
        if (name_of(fn, var))
            ledger->webs[ledger->web_of[var]].name = name_of(fn, var);
    for (const SwInst *inst = fn->insts; inst < fn->insts + fn->inst_count; inst++) {
        for (uint32_t i = 0; !sw_inst_is_copy(fn, inst) && i < inst->def_count; i++) {
            SwVar var = sw_defs(fn, inst)[i].var;
            Web *web = &ledger->webs[var == SW_NONE ? fn->var_count : ledger->web_of[var]];
            web->constants += sw_inst_is_remat(fn, inst);
            web->others += !sw_inst_is_remat(fn, inst);
        }
    }
}

static void note_credits(Ledger *ledger, SwMap *loaded) {
    for (uint32_t i = 0; i < ledger->credits.count; i++) {
        const uint64_t *traits = ledger->credits.at[i].traits;
        if (traits[KIND] >= MOVE)
            continue;
        Web *web = &ledger->webs[traits[VALUE]];
        if (!web->is_spilled || traits[FREQUENCY] < web->least_frequency)
            web->least_frequency = traits[FREQUENCY];
        web->is_spilled = true;
        if (traits[KIND] == LOAD)
            *sw_map_at(ledger->arena, loaded, traits, POSITION * sizeof *traits) = i;
    }
}

/* `loaded` has the kind, value and block of each load of the cheaper allocation. */
static SwWaste cause_of(const Ledger *ledger, const Spill *debt, bool is_redundant,
                        const SwMap *loaded) {
    const uint64_t *traits = debt->traits;
    if (traits[KIND] >= MOVE)
        return traits[KIND] == MOVE ? SW_WASTE_MOVE : SW_WASTE_SAVE;
    const Web *web = &ledger->webs[traits[VALUE]];
    if (traits[KIND] != REMAT && web->constants == 1 && !web->others)
        return SW_WASTE_REMAT;
    if (is_redundant || sw_map_get(loaded, traits, POSITION * sizeof *traits) != SW_NONE)
        return SW_WASTE_RELOAD;
    return web->is_spilled && web->least_frequency < traits[FREQUENCY] ? SW_WASTE_HOT_BLOCK
                                                                       : SW_WASTE_WRONG_VALUE;
}

static void name_causes(Ledger *ledger, const SwFunction *own) {
    const bool *redundant = sw_find_redundant_loads(ledger->arena, own);
    SwMap loaded = {0};
    describe_webs(ledger);
    note_credits(ledger, &loaded);
    for (uint32_t i = 0; i < ledger->debts.count; i++) {
        Spill *debt = &ledger->debts.at[i];
        debt->cause = cause_of(ledger, debt, redundant[debt->inst], &loaded);
    }
}

/* ---- Payment ---- */

static int compare(uint64_t one, uint64_t other) { return (one > other) - (one < other); }

static int by_key(const Spill *one, const Spill *other) {
    return memcmp(one->key, other->key, sizeof one->key);
}

/* Among those that are alike, the plainest faults and the hottest code are paid last. */
static int by_turn(const void *first, const void *second) {
    const Spill *one = first;
    const Spill *other = second;
    int order = by_key(one, other);
    order = order ? order : compare(one->cause, other->cause);
    order = order ? order : compare(one->traits[FREQUENCY], other->traits[FREQUENCY]);
    order = order ? order : compare(one->traits[VALUE], other->traits[VALUE]);
    return order ? order : compare(one->inst, other->inst);
}

/* Drops those that are settled. */
static void line_up(Spills *spills, unsigned likeness, int distance) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < spills->count; i++) {
        Spill spill = spills->at[i];
        for (int trait = 0; trait < TRAITS; trait++)
            spill.key[trait] = likeness & SAME(trait) ? spill.traits[trait] : 0;
        spill.key[POSITION] += (uint64_t)distance;
        if (spill.rest)
            spills->at[kept++] = spill;
    }
    spills->count = kept;
    if (kept)
        qsort(spills->at, kept, sizeof(Spill), by_turn);
}

static void pay(Spills *debts, Spills *credits, unsigned likeness, int distance) {
    line_up(debts, likeness, 0);
    line_up(credits, likeness, distance);
    for (uint32_t i = 0, k = 0; i < debts->count && k < credits->count;) {
        Spill *debt = &debts->at[i];
        Spill *credit = &credits->at[k];
        int order = by_key(debt, credit);
        uint64_t paid = order ? 0 : SW_MIN(debt->rest, credit->rest);
        debt->rest -= paid;
        credit->rest -= paid;
        i += order < 0 || !debt->rest;
        k += order > 0 || !credit->rest;
    }
}

/* ---- The result ---- */

/* A restore has the line of its save, which is the function's first. */
static SwAvoidable describe(const Ledger *ledger, const SwFunction *own, const Spill *debt) {
    SwAvoidable avoidable = {sw_cost_value(ledger->problem, debt->rest), debt->cause, debt->inst,
                             sw_line_of(own, debt->cause == SW_WASTE_SAVE ? 0 : debt->inst), NULL};
    if (debt->var != SW_NONE)
        avoidable.variable = name_of(ledger->fn, debt->var)
                                 ? name_of(ledger->fn, debt->var)
                                 : ledger->webs[debt->traits[VALUE]].name;
    return avoidable;
}

static int dearest_first(const void *first, const void *second) {
    const SwAvoidable *one = first;
    const SwAvoidable *other = second;
    int order = (one->cost < other->cost) - (one->cost > other->cost);
    return order ? order : compare(one->inst, other->inst);
}

SwAvoidables sw_find_avoidable(SwArena *arena, const SwProblem *problem, SwObjective objective,
                               const SwFunction *own, const SwFunction *best) {
    SwAvoidables found = {0};
    SwCost costs[] = {sw_cost(problem, own), sw_cost(problem, best)};
    if (sw_objective_cost(objective, &costs[0]) <= sw_objective_cost(objective, &costs[1]))
        return found;
    const SwFunction *fn = problem->function;
    SW_SCRATCH(scratch, arena);
    Ledger ledger = {scratch,
                     problem,
                     objective,
                     fn,
                     sw_find_webs(scratch, fn),
                     .webs = SW_NEW(scratch, Web, fn->var_count + 1)};
    ledger.debts = list_spills(&ledger, own);
    ledger.credits = list_spills(&ledger, best);
    name_causes(&ledger, own);
    for (size_t round = 0; round < SW_COUNT(DISTANCES); round++)
        pay(&ledger.debts, &ledger.credits, SAME(KIND) | SAME(VALUE) | SAME(POSITION),
            DISTANCES[round]);
    for (size_t round = 0; round < SW_COUNT(LIKENESSES); round++)
        pay(&ledger.debts, &ledger.credits, LIKENESSES[round], 0);
    for (uint32_t i = 0; i < ledger.debts.count; i++)
        if (ledger.debts.at[i].rest)
            SW_PUSH(arena, found, describe(&ledger, own, &ledger.debts.at[i]));
    if (found.count)
        qsort(found.at, found.count, sizeof(SwAvoidable), dearest_first);
    return found;
}

void sw_find_causes(SwArena *arena, const SwProblem *problem, SwFunctionGap *gap) {
    for (uint32_t i = 0; i < gap->allocators.count; i++) {
        SwAllocatorGap *result = &gap->allocators.at[i];
        if (result->allocated)
            result->avoidable =
                sw_find_avoidable(arena, problem, gap->objective, result->allocated, result->best);
    }
}

const char *sw_waste_name(SwWaste cause) {
    static const char *const names[SW_WASTES] = {"wrong-value",   "hot-block",
                                                 "needless-save", "needless-reload",
                                                 "missed-remat",  "needless-move"};
    return names[cause];
}

const char *sw_waste_text(SwWaste cause) {
    static const char *const texts[SW_WASTES] = {
        "the wrong value spilled", "spill code in too hot a block", "a needless save",
        "a needless reload",       "a missed rematerialisation",    "a needless move"};
    return texts[cause];
}
