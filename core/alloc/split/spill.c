/* Holds contests for each class, with different numbers of preserved registers given up, and keeps
 * the one whose spills and saves cost least together. */
#include "core/alloc/split/contest.h"

#include "core/support/heap.h"

#include <math.h>

/* The larger a contest, the more of the cost another one must promise to save. After a small one,
 * the neighbouring counts are tried in any case. */
#define SHARE_PER_CLAIM 2e-5
#define MOST_SHARE 0.1
#define SMALL_CONTEST 400

/* ---- One contest ---- */

/* The values that lose most by being left out come first. */
static SwIds rank_rivals(const SwContest *contest) {
    SwHeap heap = {0};
    SwIds ranked = {0};
    for (uint32_t i = 0; i < contest->rivals.count; i++) {
        const SwRival *rival = &contest->rivals.at[i];
        float worth = -1;
        for (uint32_t at = rival->first_claim; at < rival->end_claim; at++) {
            const SwClaim *claim = &contest->claims.at[at];
            if (!claim->resident)
                worth = SW_MAX(worth, (float)claim->frequency * claim->worth / claim->length);
        }
        if (worth >= 0)
            sw_heap_push(contest->arena, &heap, -worth, i);
    }
    while (heap.count) {
        uint32_t id = sw_heap_pop(&heap).id;
        SW_PUSH(contest->arena, ranked, id);
    }
    return ranked;
}

/* Values first give back the registers that gain them nothing, then take what is left. */
static double run_contest(SwContest *contest) {
    sw_appraise(contest);
    sw_pack_blocks(contest);
    SwIds ranked = rank_rivals(contest);
    for (uint32_t i = 0; i < ranked.count; i++)
        sw_place_loads(contest, &contest->rivals.at[ranked.at[i]], false);
    double cost = 0;
    for (uint32_t i = 0; i < ranked.count; i++) {
        SwRival *rival = &contest->rivals.at[ranked.at[i]];
        sw_place_loads(contest, rival, true);
        sw_place_stores(contest, rival);
        cost += rival->cost;
    }
    return cost;
}

/* ---- How many registers to give up ---- */

typedef struct {
    int32_t spare;    /* can be given up with no spill; negative if even all are too few */
    int32_t optional; /* can be given up at all */
    double price;     /* of saving one */
    uint64_t tried;   /* a bit for each count */
    /* The best so far. Its contest has no arena if nothing is spilled. */
    int32_t fewer;
    double spills;
    SwContest contest;
    /* The guess at other counts: `scale` times this power of their excess over `spare`. */
    double scale, power;
} Search;

static double save_price(const SwPlan *plan) {
    const SwFunction *fn = plan->fn;
    const SwProblem *problem = plan->problem;
    double price = (double)problem->frequencies.blocks[0] * problem->weights.store;
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (sw_terminator(fn, &fn->blocks[block])->op == SW_OP_RET)
            price += (double)problem->frequencies.blocks[block] * problem->weights.load;
    return price;
}

static Search start_search(const SwPlan *plan, const SwField *field) {
    int32_t costly = (int32_t)sw_reg_count(plan->costly & sw_class_regs(field->cls));
    int32_t spare = SW_MIN(costly, field->capacity[0] - 1);
    int32_t optional = spare;
    for (uint32_t row = 0; row < plan->row_count; row++) {
        spare = SW_MIN(spare, field->capacity[row] - field->rows[row].demand);
        optional = SW_MIN(optional, field->capacity[row]);
    }
    return (Search){.spare = spare,
                    .optional = SW_MAX(optional, 0),
                    .price = save_price(plan),
                    .fewer = SW_MAX(spare, 0),
                    .spills = spare < 0 ? INFINITY : 0,
                    .power = 1.5};
}

static double total_cost(const Search *search, int32_t fewer, double spills) {
    return spills + search->price * (search->optional - fewer);
}

/* Draws the guess through this trial and the best earlier one. */
static void fit_guess(Search *search, int32_t fewer, double spills) {
    double excess = fewer - search->spare;
    if (search->contest.arena && search->spills > 0 && spills > 0)
        search->power =
            fmax(1, log(spills / search->spills) / log(excess / (search->fewer - search->spare)));
    search->scale = spills / pow(excess, search->power);
    search->tried |= (uint64_t)1 << fewer;
}

/* The untried count that promises most, or -1 if none is worth a contest. */
static int32_t next_try(const Search *search, uint32_t claims) {
    int32_t choice = -1;
    int32_t neighbour = -1;
    double least = (1 - SW_MIN(claims * SHARE_PER_CLAIM, MOST_SHARE)) *
                   total_cost(search, search->fewer, search->spills);
    for (int32_t fewer = search->optional; fewer >= 0 && fewer > search->spare; fewer--) {
        if (search->tried >> fewer & 1)
            continue;
        double cost =
            total_cost(search, fewer, search->scale * pow(fewer - search->spare, search->power));
        if (cost < least) {
            least = cost;
            choice = fewer;
        }
        if (fewer == search->fewer - 1 || fewer == search->fewer + 1)
            neighbour = fewer;
    }
    return choice < 0 && claims < SMALL_CONTEST ? neighbour : choice;
}

/* Returns the count to try next, or -1. */
static int32_t try_count(Search *search, const SwPlan *plan, const SwField *field, int32_t fewer) {
    SwContest contest = sw_contest(sw_arena_scratch(plan->arena), plan, field, fewer);
    double spills = run_contest(&contest);
    fit_guess(search, fewer, spills);
    bool is_best =
        total_cost(search, fewer, spills) < total_cost(search, search->fewer, search->spills);
    sw_arena_free(is_best ? search->contest.arena : contest.arena);
    if (is_best) {
        search->fewer = fewer;
        search->spills = spills;
        search->contest = contest;
    }
    return next_try(search, contest.claims.count);
}

static void adopt(SwPlan *plan, const SwContest *contest) {
    for (uint32_t i = 0; i < contest->claims.count; i++) {
        const SwClaim *claim = &contest->claims.at[i];
        SwSegment *segment = &plan->segments.at[claim->segment];
        segment->resident = claim->resident;
        segment->saved = claim->saved && plan->recipe[segment->value] == SW_NONE;
    }
}

static void choose_for_class(SwPlan *plan, const SwField *field) {
    Search search = start_search(plan, field);
    int32_t fewer = search.spare < 0 ? 0 : (search.spare + search.optional + 2) / 2;
    if (fewer <= search.optional && !plan->segments_of.start)
        sw_index_values(plan);
    while (fewer >= 0 && fewer <= search.optional)
        fewer = try_count(&search, plan, field, fewer);
    if (search.contest.arena) {
        sw_trade(&search.contest, total_cost(&search, search.fewer, search.spills));
        adopt(plan, &search.contest);
        sw_arena_free(search.contest.arena);
    }
    SwRegSet given_up = plan->costly & sw_class_regs(field->cls);
    while ((int32_t)sw_reg_count(given_up) > search.fewer)
        sw_take_reg(&given_up);
    plan->regs &= ~given_up;
}

static bool has_class(const SwFunction *fn, SwClass cls) {
    for (SwVar var = 0; var < fn->var_count; var++)
        if (fn->vars[var].cls == cls)
            return true;
    return false;
}

void sw_choose_spills(SwPlan *plan) {
    SwCapacity capacity = sw_count_rows(plan);
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++) {
        if (!has_class(plan->fn, cls)) {
            plan->regs &= ~(plan->costly & sw_class_regs(cls));
            continue;
        }
        SwField field = sw_field(plan, cls, capacity.of[cls]);
        choose_for_class(plan, &field);
    }
}
