#include "core/alloc/split/contest.h"

bool sw_claim_fits(const SwContest *contest, const SwClaim *claim) {
    for (uint32_t row = claim->low; !claim->resident && row < claim->high; row++)
        if (contest->room[row] <= 0)
            return false;
    return true;
}

void sw_set_resident(SwContest *contest, SwClaim *claim, bool resident) {
    int change = claim->resident - resident;
    for (uint32_t row = claim->low; change && row < claim->high; row++)
        contest->room[row] += change;
    claim->resident = resident;
}

typedef struct {
    SwContest contest;
    const SwPlan *plan;
    uint32_t *crowded_before; /* by row */
    uint32_t *rival_of;       /* by value */
    uint32_t *claim_of;       /* by segment */
} Setup;

/* A row that takes many registers at a stroke, as a call does, decides more than one among a run of
 * crowded rows, each of which differs from the last by a value. */
static void find_crowded_rows(Setup *setup, const SwField *field, int32_t fewer) {
    enum { STROKE_PRICE = 12 };
    SwContest *contest = &setup->contest;
    uint32_t rows = setup->plan->row_count;
    for (uint32_t row = 0; row < rows; row++) {
        setup->crowded_before[row] = contest->row_count;
        contest->row_count += field->demand[row] > SW_MAX(field->capacity[row] - fewer, 0);
    }
    setup->crowded_before[rows] = contest->row_count;
    contest->capacity = SW_NEW(contest->arena, int32_t, contest->row_count);
    contest->price = SW_NEW(contest->arena, float, contest->row_count);
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t crowded = setup->crowded_before[row];
        if (setup->crowded_before[row + 1] == crowded)
            continue;
        contest->capacity[crowded] = SW_MAX(field->capacity[row] - fewer, 0);
        contest->price[crowded] = field->capacity[0] - field->capacity[row] > 3 ? STROKE_PRICE : 1;
    }
    contest->room = sw_copy(contest->arena, contest->capacity, contest->row_count, sizeof(int32_t));
}

static void find_rivals(Setup *setup, SwClass cls) {
    const SwPlan *plan = setup->plan;
    const SwWeights *weights = &plan->problem->weights;
    SwContest *contest = &setup->contest;
    for (uint32_t n = 0; n < plan->segments.count; n++) {
        const SwSegment *segment = &plan->segments.at[n];
        if (setup->crowded_before[segment->from] == setup->crowded_before[segment->to] ||
            setup->rival_of[segment->value] != SW_NONE || sw_segment_class(plan, segment) != cls)
            continue;
        bool constant = plan->recipe[segment->value] != SW_NONE;
        setup->rival_of[segment->value] = contest->rivals.count;
        SW_PUSH(contest->arena, contest->rivals,
                (SwRival){.load_price = constant ? weights->remat : weights->load,
                          .store_price = constant ? 0 : weights->store});
    }
}

static SwRival *rival_of(const Setup *setup, uint32_t segment) {
    const SwSegment *found = &setup->plan->segments.at[segment];
    uint32_t rival = found->end == SW_TO_NOTHING ? SW_NONE : setup->rival_of[found->value];
    return rival == SW_NONE ? NULL : &setup->contest.rivals.at[rival];
}

/* Counts each value's claims and passages, then gives it an empty range with room for them. */
static void make_room(Setup *setup) {
    const SwPlan *plan = setup->plan;
    SwContest *contest = &setup->contest;
    for (uint32_t id = 0; id < plan->segments.count; id++)
        if (rival_of(setup, id))
            rival_of(setup, id)->end_claim++;
    for (uint32_t n = 0; n < plan->links.count; n++) {
        const SwLink *link = &plan->links.at[n];
        SwRival *from = rival_of(setup, link->from);
        SwRival *to = rival_of(setup, link->to);
        if (from)
            from->end_passage++;
        if (to && to != from)
            to->end_passage++;
    }
    for (uint32_t n = 0; n < contest->rivals.count; n++) {
        SwRival *rival = &contest->rivals.at[n];
        rival->first_claim = contest->claims.count;
        rival->first_passage = contest->passages.count;
        contest->claims.count += rival->end_claim;
        contest->passages.count += rival->end_passage;
        rival->end_claim = rival->first_claim;
        rival->end_passage = rival->first_passage;
    }
    contest->claims.at = SW_NEW(contest->arena, SwClaim, contest->claims.count);
    contest->passages.at = SW_NEW(contest->arena, SwPassage, contest->passages.count);
}

static void add_claims(Setup *setup) {
    const SwPlan *plan = setup->plan;
    SwContest *contest = &setup->contest;
    SwPairs crossing = {0};
    for (uint32_t id = 0; id < plan->segments.count; id++) {
        const SwSegment *segment = &plan->segments.at[id];
        SwRival *rival = rival_of(setup, id);
        if (!rival)
            continue;
        setup->claim_of[id] = rival->end_claim++;
        SwClaim *claim = &contest->claims.at[setup->claim_of[id]];
        *claim = (SwClaim){.segment = id,
                           .low = setup->crowded_before[segment->from],
                           .high = setup->crowded_before[segment->to],
                           .head = setup->claim_of[segment->head],
                           .frequency = sw_segment_frequency(plan, segment),
                           .start = segment->start,
                           .end = segment->end};
        claim->resident = claim->low == claim->high;
        if (!claim->resident)
            SW_PUSH(contest->arena, crossing, (SwPair){segment->block, setup->claim_of[id]});
    }
    contest->by_block = sw_group(contest->arena, &crossing, plan->fn->block_count);
}

static void add_passages(Setup *setup, const SwLink *link) {
    const SwPlan *plan = setup->plan;
    SwRival *from = rival_of(setup, link->from);
    SwRival *to = rival_of(setup, link->to);
    if ((!from && !to) || plan->segments.at[link->to].end == SW_TO_NOTHING)
        return;
    SwPassage *passages = setup->contest.passages.at;
    uint64_t frequency = sw_link_frequency(plan, link);
    if (from)
        passages[from->end_passage++] =
            (SwPassage){setup->claim_of[link->from],
                        to == from ? setup->claim_of[link->to] : SW_NONE, frequency};
    if (to && to != from)
        passages[to->end_passage++] = (SwPassage){SW_NONE, setup->claim_of[link->to], frequency};
}

SwContest sw_contest(SwArena *arena, const SwPlan *plan, const SwField *field, int32_t fewer) {
    Setup setup = {{.arena = arena, .plan = plan, .cut.arena = arena},
                   plan,
                   SW_NEW(arena, uint32_t, plan->row_count + 1),
                   sw_new_ids(arena, plan->fn->var_count),
                   SW_NEW(arena, uint32_t, plan->segments.count)};
    find_crowded_rows(&setup, field, fewer);
    find_rivals(&setup, field->cls);
    make_room(&setup);
    add_claims(&setup);
    for (uint32_t i = 0; i < plan->links.count; i++)
        add_passages(&setup, &plan->links.at[i]);
    return setup.contest;
}
