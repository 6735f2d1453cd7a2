/* Sets the first tolls, turns tolls into prices, and lets a range choose at those. */
#include "core/alloc/split/market.h"

/* Shares of the cost: for `slight`, and what a load costs where it is just warm. They are halved at
 * so many segments, among which the cost is spread more thinly. */
#define SLIGHT 4e-3
#define COLD 1e-3
#define HALVING 8000.0

/* A toll starts at this share of the sum of two claims: the best left out and the worst let in. */
#define FIRST_TOLL 0.65
/* The share of its first toll that counts in a surge, so that a toll of 0 can surge too. */
#define SURGE_FLOOR 0.65F

static uint32_t count_warm(const SwSpillProblem *spill, float least) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < spill->segments.count; id++)
        count += spill->segments.at[id].frequency >= least;
    return count;
}

/* Only so many of the most frequent segments take part, which bounds the cuts' time and memory. */
static float least_warm(const SwSpillProblem *spill, double cost) {
    enum { MOST_WARM = 60000 };
    float least = sw_least_warm(spill, cost);
    while (spill->segments.count > MOST_WARM && count_warm(spill, least) > MOST_WARM)
        least = SW_MAX(2 * least, 1);
    return least;
}

static void find_bidders(SwMarket *market) {
    const SwSpillProblem *spill = market->spill;
    market->bids.at = SW_NEW_RAW(spill->arena, SwBid, spill->segments.count);
    for (uint32_t number = 0; number < spill->ranges.count; number++) {
        const SwLiveRange *range = &spill->ranges.at[number];
        uint32_t first = market->bids.count;
        for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
            const SwSpillSegment *seg = &spill->segments.at[id];
            if (seg->low < seg->high && seg->frequency >= market->warm &&
                !sw_is_blocked(spill, seg))
                market->bids.at[market->bids.count++] = (SwBid){
                    .seg = id, .low = seg->low, .high = seg->high, .resident = seg->resident};
        }
        if (market->bids.count > first)
            SW_PUSH(spill->arena, market->bidders,
                    (SwBidder){range, .bids = {first, market->bids.count}});
    }
}

/* Until the tolls are known, a booth holds the best claim left out and the worst let in. */
static void open_booths(const SwMarket *market) {
    const SwSpillProblem *spill = market->spill;
    for (const SwBid *bid = market->bids.at; bid < market->bids.at + market->bids.count; bid++) {
        float claim = sw_claim_of(spill, &spill->segments.at[bid->seg]);
        for (uint32_t point = bid->low; point < bid->high; point++) {
            SwBooth *booth = &market->booths[point];
            if (!bid->resident)
                booth->toll = SW_MAX(booth->toll, claim);
            else if (booth->first_toll == 0 || claim < booth->first_toll)
                booth->first_toll = claim;
        }
    }
    for (uint32_t point = 0; point < spill->points.count; point++) {
        SwBooth *booth = &market->booths[point];
        double claims = (double)(booth->toll + booth->first_toll) * spill->points.at[point].length;
        booth->toll = booth->first_toll =
            (float)fmin(FIRST_TOLL * claims * market->scale, SW_WHOLE_COST);
        sw_set_point_prices(market, point);
    }
}

SwMarket sw_open_market(SwSpillProblem *spill, double cost) {
    double thinning = 1 + spill->segments.count / HALVING;
    SwMarket market = {.spill = spill,
                       .scale = SW_WHOLE_COST / cost,
                       .slight = SLIGHT * SW_WHOLE_COST / thinning,
                       .warm = least_warm(spill, COLD * cost / thinning),
                       .booths = SW_NEW(spill->arena, SwBooth, spill->points.count),
                       .prices = {SW_NEW_RAW(spill->arena, int64_t, spill->points.count),
                                  SW_NEW_RAW(spill->arena, int64_t, spill->points.count)},
                       .leader = SW_NEW(spill->arena, uint32_t, spill->segments.count + 1),
                       .resident = sw_new_resident_nodes(spill)};
    find_bidders(&market);
    open_booths(&market);
    return market;
}

/* A price is higher where the other ranges leave no room. In a surge, no more may crowd in. */
void sw_set_point_prices(const SwMarket *market, uint32_t point) {
    SwBooth booth = market->booths[point];
    int32_t residual = market->spill->points.at[point].residual;
    float step = (booth.toll + booth.first_toll) * market->steepness;
    float prices[2] = {booth.toll + step * (0.5F - (float)residual),
                       booth.toll - step * (0.5F + (float)residual)};
    if (market->surge > 0 && residual <= 0)
        prices[false] = (float)SW_WHOLE_COST;
    if (market->surge > 0 && residual < 0)
        prices[true] = (booth.toll + SURGE_FLOOR * booth.first_toll) * market->surge;
    for (int resident = 0; resident < 2; resident++) {
        float price = SW_MAX(prices[resident], 0);
        market->prices[resident][point] = (int64_t)SW_MIN(price, (float)SW_WHOLE_COST);
    }
}

double sw_quote(const SwMarket *market, const SwBidder *bidder) {
    double gain = bidder->cut.arena ? 0 : bidder->range->cost * market->scale;
    for (uint32_t i = bidder->bids.start; i < bidder->bids.end; i++) {
        SwBid *bid = &market->bids.at[i];
        const int64_t *prices = market->prices[bid->resident];
        int64_t due = 0;
        for (uint32_t point = bid->low; point < bid->high && due < (int64_t)SW_WHOLE_COST; point++)
            due += prices[point];
        int64_t worse = bid->resident ? due - bid->paid : bid->paid - due;
        gain += (double)SW_MAX(worse, 0);
        bid->due = due;
    }
    return gain;
}

void sw_let_choose(const SwMarket *market, SwBidder *bidder) {
    if (sw_quote(market, bidder) < market->slight)
        return;
    if (!bidder->cut.arena)
        sw_build_bidder(market, bidder);
    SwBid *end = market->bids.at + bidder->bids.end;
    for (SwBid *bid = market->bids.at + bidder->bids.start; bid < end; bid++) {
        sw_cut_charge(&bidder->cut, bid->node, bid->due - bid->paid);
        bid->paid = bid->due;
    }
    sw_cut_solve(&bidder->cut);
    for (SwBid *bid = market->bids.at + bidder->bids.start; bid < end; bid++) {
        if (bid->resident == sw_cut_is_on(&bidder->cut, bid->node))
            continue;
        bid->resident = !bid->resident;
        sw_set_resident(market->spill, &market->spill->segments.at[bid->seg], bid->resident);
        for (uint32_t point = bid->low; point < bid->high; point++)
            sw_set_point_prices(market, point);
    }
}
