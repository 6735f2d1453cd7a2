/* Each class is tried with every preserved register that could help, then with one fewer at a time,
 * for as long as the save costs more than the spills that it avoids. */
#include "core/alloc/split/contest.h"

#include "core/support/heap.h"

#include <math.h>

enum { ROUNDS = 1, PASSES = 2 };

/* The best answer so far for one class. */
typedef struct {
    SwPlan *plan;
    double cost;
    int32_t fewer;
    SW_VEC(SwClaim) claims;
} Best;

static void keep_if_better(Best *best, const SwContest *contest, int32_t fewer, double cost) {
    if (cost >= best->cost)
        return;
    best->cost = cost;
    best->fewer = fewer;
    best->claims.count = 0;
    for (uint32_t i = 0; i < contest->claims.count; i++)
        if (!contest->claims.at[i].resident || contest->claims.at[i].saved)
            SW_PUSH(best->plan->arena, best->claims, contest->claims.at[i]);
}

/* The values that lose most by being left out come first. */
static SwIds rank_rivals(const SwContest *contest) {
    SwHeap heap = {0};
    SwIds ranked = {0};
    for (uint32_t i = 0; i < contest->rivals.count; i++) {
        const SwRival *rival = &contest->rivals.at[i];
        double worth = 0;
        bool whole = true;
        for (uint32_t at = rival->first_claim; at < rival->end_claim; at++) {
            const SwClaim *claim = &contest->claims.at[at];
            whole &= claim->resident;
            if (!claim->resident && claim->low < claim->high)
                worth = fmax(worth, (double)claim->frequency * claim->worth / claim->length);
        }
        if (!whole)
            sw_heap_push(contest->arena, &heap, -worth, i);
    }
    while (heap.count) {
        uint32_t id = sw_heap_pop(&heap).id;
        SW_PUSH(contest->arena, ranked, id);
    }
    return ranked;
}

static double run_round(SwContest *contest, int round) {
    sw_appraise(contest, round);
    sw_pack_blocks(contest);
    SwIds ranked = rank_rivals(contest);
    for (int pass = 0; pass < PASSES; pass++)
        for (uint32_t i = 0; i < ranked.count; i++)
            sw_place_loads(contest, &contest->rivals.at[ranked.at[i]], pass + 1 == PASSES);
    double cost = 0;
    for (uint32_t i = 0; i < contest->rivals.count; i++) {
        sw_place_stores(contest, &contest->rivals.at[i]);
        cost += contest->rivals.at[i].cost;
    }
    return cost;
}

static double save_price(const SwPlan *plan) {
    const SwFunction *fn = plan->fn;
    const SwProblem *problem = plan->problem;
    double price = (double)problem->frequencies.blocks[0] * problem->weights.store;
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (sw_terminator(fn, &fn->blocks[block])->op == SW_OP_RET)
            price += (double)problem->frequencies.blocks[block] * problem->weights.load;
    return price;
}

static int32_t *count_demand(const SwPlan *plan, SwClass cls) {
    int32_t *demand = SW_NEW(plan->arena, int32_t, plan->row_count + 1);
    for (uint32_t n = 0; n < plan->segments.count; n++) {
        const SwSegment *segment = &plan->segments.at[n];
        if (sw_segment_class(plan, segment) == cls) {
            demand[segment->from]++;
            demand[segment->to]--;
        }
    }
    for (uint32_t row = 0; row < plan->row_count; row++)
        demand[row + 1] += demand[row];
    return demand;
}

/* How many preserved registers can be given up with no spill, and how many at all. */
typedef struct {
    int32_t unneeded, optional;
    bool crowded;
} Slack;

static Slack measure_slack(const SwPlan *plan, const SwField *field) {
    int32_t costly = (int32_t)sw_reg_count(plan->costly & sw_class_regs(field->cls));
    int32_t unneeded = SW_MIN(costly, field->capacity[0] - 1);
    int32_t optional = unneeded;
    for (uint32_t row = 0; row < plan->row_count; row++) {
        unneeded = SW_MIN(unneeded, field->capacity[row] - field->demand[row]);
        optional = SW_MIN(optional, field->capacity[row]);
    }
    return (Slack){SW_MAX(unneeded, 0), SW_MAX(optional, 0), unneeded < 0};
}

static void search(Best *best, const SwField *field, Slack slack) {
    SwPlan *plan = best->plan;
    SwArena *scratch = sw_arena_scratch(plan->arena);
    double price = save_price(plan);
    for (int32_t fewer = slack.unneeded + !slack.crowded; fewer <= slack.optional; fewer++) {
        SwContest contest = sw_contest(scratch, plan, field, fewer);
        double least = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            double cost = run_round(&contest, round) - price * fewer;
            keep_if_better(best, &contest, fewer, cost);
            least = fmin(least, cost);
        }
        sw_arena_reset(scratch);
        if (least > best->cost)
            break;
    }
    sw_arena_free(scratch);
}

static void choose_for_class(SwPlan *plan, const SwField *field) {
    Slack slack = measure_slack(plan, field);
    Best best = {
        plan, slack.crowded ? INFINITY : -save_price(plan) * slack.unneeded, slack.unneeded, {0}};
    if (slack.crowded || slack.unneeded < slack.optional)
        search(&best, field, slack);
    for (uint32_t i = 0; i < best.claims.count; i++) {
        SwSegment *segment = &plan->segments.at[best.claims.at[i].segment];
        segment->resident = best.claims.at[i].resident;
        segment->saved = best.claims.at[i].saved && plan->recipe[segment->value] == SW_NONE;
    }
    SwRegSet given_up = plan->costly & sw_class_regs(field->cls);
    while ((int32_t)sw_reg_count(given_up) > best.fewer)
        sw_take_reg(&given_up);
    plan->regs &= ~given_up;
}

void sw_choose_spills(SwPlan *plan) {
    SwCapacity capacity = sw_count_rows(plan);
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++)
        choose_for_class(plan, &(SwField){cls, capacity.of[cls], count_demand(plan, cls)});
}
