/* Worth is only an estimate, so the costliest values each get a second chance. A value that stands
 * in the way steps aside, both are placed again, and the result is kept if it really is cheaper. */
#include "core/alloc/split/contest.h"

#include "core/support/heap.h"

#include <string.h>

enum { PARTNERS = 6, LEAST_BUDGET = 1000 };

/* Of the total cost, that a value must have to trade. */
#define LEAST_SHARE 0.03

/* What a trader would gain by another value's registers, and what that value would lose. */
typedef struct {
    double gain, loss;
} Offer;

typedef struct {
    SwContest *contest;
    Offer *offers; /* by rival */
    SwClaim *kept[2];
    SwHeap partners;
    int64_t budget; /* of claims to look at */
} Market;

/* The first full row that the claim crosses, or `high`. */
static uint32_t first_full(const SwContest *contest, const SwClaim *claim) {
    uint32_t row = claim->low;
    while (row < claim->high && contest->rows.at[row].room)
        row++;
    return row;
}

static void collect_offers(Market *market, const SwRival *trader) {
    const SwContest *contest = market->contest;
    const SwClaim *claims = contest->claims.at;
    for (const SwClaim *claim = claims + trader->first_claim; claim < claims + trader->end_claim;
         claim++) {
        if (sw_claim_fits(contest, claim) || claim->worth <= 0)
            continue;
        uint32_t row = first_full(contest, claim);
        SwList others =
            sw_list(&contest->by_block, contest->plan->segments.at[claim->segment].block);
        market->budget -= others.count / 8;
        if (market->budget < 0)
            return;
        for (uint32_t i = 0; i < others.count; i++) {
            const SwClaim *other = &claims[others.at[i]];
            if (other->resident && other->low <= row && row < other->high) {
                market->offers[other->rival].gain += (double)claim->frequency * claim->worth;
                market->offers[other->rival].loss += (double)claim->frequency * other->worth;
            }
        }
    }
}

static void restore(SwContest *contest, SwRival *rival, const SwClaim *kept, bool resident) {
    for (uint32_t i = 0; i < rival->end_claim - rival->first_claim; i++) {
        SwClaim *claim = &contest->claims.at[rival->first_claim + i];
        claim->saved = kept[i].saved;
        if (kept[i].resident == resident)
            sw_set_resident(contest, claim, resident);
    }
}

static void try_trade(Market *market, SwRival *trader, SwRival *partner) {
    SwContest *contest = market->contest;
    SwRival *const pair[] = {trader, partner};
    const double costs[] = {trader->cost, partner->cost};
    for (int i = 0; i < 2; i++) {
        uint32_t count = pair[i]->end_claim - pair[i]->first_claim;
        memcpy(market->kept[i], contest->claims.at + pair[i]->first_claim, count * sizeof(SwClaim));
        market->budget -= count;
    }
    for (uint32_t at = partner->first_claim; at < partner->end_claim; at++)
        sw_set_resident(contest, &contest->claims.at[at], false);
    sw_place_loads(contest, trader, false);
    sw_place_loads(contest, partner, true);
    sw_place_loads(contest, trader, true);
    sw_place_stores(contest, trader);
    sw_place_stores(contest, partner);
    if (trader->cost + partner->cost < costs[0] + costs[1])
        return;
    for (int resident = 0; resident < 2; resident++)
        for (int i = 0; i < 2; i++)
            restore(contest, pair[i], market->kept[i], resident);
    trader->cost = costs[0];
    partner->cost = costs[1];
}

static void seek_partners(Market *market, SwRival *trader) {
    SwContest *contest = market->contest;
    collect_offers(market, trader);
    market->partners.count = 0;
    for (uint32_t i = 0; i < contest->rivals.count; i++) {
        Offer offer = market->offers[i];
        if (offer.gain > 0)
            sw_heap_push(contest->arena, &market->partners, offer.loss / offer.gain / offer.gain,
                         i);
        market->offers[i] = (Offer){0};
    }
    for (int left = PARTNERS;
         left && market->budget > 0 && market->partners.count && trader->cost > 0; left--)
        try_trade(market, trader, &contest->rivals.at[sw_heap_pop(&market->partners).id]);
}

void sw_trade(SwContest *contest, double total) {
    SwHeap traders = {0};
    for (uint32_t i = 0; i < contest->rivals.count; i++)
        if (contest->rivals.at[i].cost > LEAST_SHARE * total)
            sw_heap_push(contest->arena, &traders, -contest->rivals.at[i].cost, i);
    Market market = {contest,
                     SW_NEW(contest->arena, Offer, contest->rivals.count),
                     {SW_NEW_RAW(contest->arena, SwClaim, contest->most_claims),
                      SW_NEW_RAW(contest->arena, SwClaim, contest->most_claims)},
                     {0},
                     contest->claims.count / 4 + LEAST_BUDGET};
    while (traders.count && market.budget > 0)
        seek_partners(&market, &contest->rivals.at[sw_heap_pop(&traders).id]);
}
