/* Sets up a contest: the values that cross a crowded row, with their claims and passages. */
#include "core/alloc/split/contest.h"

typedef struct {
    SwContest contest;
    const SwPlan *plan;
    uint32_t *crowded_before; /* by row */
    uint32_t *claim_of;       /* by segment */
    SwPairs crossing;         /* block and claim */
} Setup;

static bool crosses(const Setup *setup, SwList segments) {
    for (uint32_t i = 0; i < segments.count; i++) {
        const SwSegment *segment = &setup->plan->segments.at[segments.at[i]];
        if (setup->crowded_before[segment->from] != setup->crowded_before[segment->to])
            return true;
    }
    return false;
}

static void add_rival(SwContest *contest, SwVar value) {
    const SwPlan *plan = contest->plan;
    const SwWeights *weights = &plan->problem->weights;
    bool constant = plan->recipe[value] != SW_NONE;
    uint32_t claims = sw_list(&plan->segments_of, value).count;
    uint32_t passages = sw_list(&plan->links_of, value).count;
    SW_PUSH(contest->arena, contest->rivals,
            (SwRival){.value = value,
                      .first_claim = contest->claims.count,
                      .end_claim = contest->claims.count + claims,
                      .first_passage = contest->passages.count,
                      .end_passage = contest->passages.count + passages,
                      .load_price = constant ? weights->remat : weights->load,
                      .store_price = constant ? 0 : weights->store});
    contest->claims.count += claims;
    contest->passages.count += passages;
    contest->most_claims = SW_MAX(contest->most_claims, claims);
    contest->most_passages = SW_MAX(contest->most_passages, passages);
}

static void add_claims(Setup *setup, uint32_t number) {
    const SwPlan *plan = setup->plan;
    const SwRival *rival = &setup->contest.rivals.at[number];
    SwList segments = sw_list(&plan->segments_of, rival->value);
    for (uint32_t i = 0; i < segments.count; i++) {
        const SwSegment *segment = &plan->segments.at[segments.at[i]];
        uint32_t id = setup->claim_of[segments.at[i]] = rival->first_claim + i;
        uint32_t low = setup->crowded_before[segment->from];
        uint32_t high = setup->crowded_before[segment->to];
        setup->contest.claims.at[id] = (SwClaim){.segment = segments.at[i],
                                                 .rival = number,
                                                 .low = low,
                                                 .high = high,
                                                 .head = setup->claim_of[segment->head],
                                                 .frequency = sw_segment_frequency(plan, segment),
                                                 .start = segment->start,
                                                 .end = segment->end,
                                                 .resident = low == high};
        setup->crossing.at[setup->crossing.count] = (SwPair){segment->block, id};
        setup->crossing.count += low != high;
    }
}

static void add_passages(const Setup *setup, SwRival *rival) {
    const SwPlan *plan = setup->plan;
    SwList links = sw_list(&plan->links_of, rival->value);
    for (uint32_t i = 0; i < links.count; i++) {
        const SwLink *link = &plan->links.at[links.at[i]];
        bool leaves = plan->segments.at[link->from].value == rival->value;
        bool enters = plan->segments.at[link->to].value == rival->value;
        bool closes_loop = leaves && enters && sw_leads_back(plan, link->edge);
        rival->loops |= closes_loop;
        setup->contest.passages.at[rival->first_passage + i] =
            (SwPassage){leaves ? setup->claim_of[link->from] : SW_NONE,
                        enters ? setup->claim_of[link->to] : SW_NONE, sw_link_frequency(plan, link),
                        closes_loop};
    }
}

SwContest sw_contest(SwArena *arena, const SwPlan *plan, const SwField *field, int32_t fewer) {
    Setup setup = {.contest = {.arena = arena, .plan = plan, .cut.arena = arena},
                   .plan = plan,
                   .claim_of = SW_NEW_RAW(arena, uint32_t, plan->segments.count)};
    SwContest *contest = &setup.contest;
    setup.crowded_before = sw_find_crowded_rows(contest, field, fewer);
    for (SwVar value = 0; value < plan->fn->var_count; value++)
        if (plan->fn->vars[value].cls == field->cls &&
            crosses(&setup, sw_list(&plan->segments_of, value)))
            add_rival(contest, value);
    contest->claims.at = SW_NEW_RAW(arena, SwClaim, contest->claims.count);
    contest->passages.at = SW_NEW_RAW(arena, SwPassage, contest->passages.count);
    setup.crossing.at = SW_NEW_RAW(arena, SwPair, contest->claims.count + 1);
    for (uint32_t number = 0; number < contest->rivals.count; number++) {
        add_claims(&setup, number);
        add_passages(&setup, &contest->rivals.at[number]);
    }
    contest->by_block = sw_group(arena, &setup.crossing, plan->fn->block_count);
    return *contest;
}

void sw_index_values(SwPlan *plan) {
    const SwSegment *segments = plan->segments.at;
    SwArena *scratch = sw_arena_scratch(plan->arena);
    SwPairs pairs = {
        SW_NEW_RAW(scratch, SwPair,
                   SW_MAX(plan->segments.count, plan->links.count + plan->fn->edge_var_count)),
        0, 0};
    for (uint32_t id = 0; id < plan->segments.count; id++)
        if (segments[id].end != SW_TO_NOTHING)
            pairs.at[pairs.count++] = (SwPair){segments[id].value, id};
    plan->segments_of = sw_group(plan->arena, &pairs, plan->fn->var_count);
    pairs.count = 0;
    for (uint32_t id = 0; id < plan->links.count; id++) {
        const SwLink *link = &plan->links.at[id];
        if (segments[link->to].end == SW_TO_NOTHING)
            continue;
        pairs.at[pairs.count++] = (SwPair){segments[link->from].value, id};
        if (sw_link_is_copy(plan, link))
            pairs.at[pairs.count++] = (SwPair){segments[link->to].value, id};
    }
    plan->links_of = sw_group(plan->arena, &pairs, plan->fn->var_count);
    sw_arena_free(scratch);
}
