/* Improves a solution, since spill weights are only estimates. In a round, each live range in turn
 * takes the registers that are best for it at the tolls, whether or not they fit; then a toll rises
 * if its point is overfull, and falls if it has room. This is a Lagrangian relaxation, run as
 * routers run negotiated congestion. After a few rounds, an auction clears the points that are
 * still overfull, and the loads and stores are placed again. That makes one session. */
#include "core/alloc/split/market.h"

/* The market's steepness in a session's first round, and past its last. */
#define FIRST_STEEPNESS 0.3F
#define LAST_STEEPNESS 0.5F
enum { MOST_EXCESS = 3 }; /* that a toll responds to */

/* The auction's surge grows so in each round. It ends when the overfull points' prices come to
 * less than this share of the cost. */
#define SURGE_GROWTH 1.6F
#define SETTLED 1e-3
enum { AUCTION_ROUNDS = 20 };

/* The share of the cost that negotiation is likely to save: the least, and how the two gains of
 * `promise_of` count. */
#define LEAST_PROMISE 0.01
#define TAKING_SHARE 0.04
#define MOST_GIVING 0.3

/* It gets one session when the stake times the promise is this much. It gets more rounds each time
 * that this doubles, but only half as many more in a problem of so many segments. */
#define LEAST_GAIN 1.4e-4
#define ROUNDS_PER_DOUBLING 3.0
#define HALVING 6000.0
enum { SESSION_ROUNDS = 4, MOST_ROUNDS = 32 };

/* ---- Rounds ---- */

static void adjust_tolls(const SwMarket *market) {
    for (uint32_t point = 0; point < market->spill->points.count; point++) {
        SwBooth *booth = &market->booths[point];
        int32_t excess =
            SW_MAX(SW_MIN(-market->spill->points.at[point].residual, MOST_EXCESS), -MOST_EXCESS);
        float toll =
            booth->toll + (booth->toll + booth->first_toll) * market->steepness * (float)excess;
        toll = SW_MAX(toll, 0);
        booth->toll = SW_MIN(toll, (float)SW_WHOLE_COST);
    }
}

static void set_prices(const SwMarket *market) {
    for (uint32_t point = 0; point < market->spill->points.count; point++)
        sw_set_point_prices(market, point);
}

static void run_rounds(SwMarket *market, int rounds) {
    market->surge = 0;
    for (SwBid *bid = market->bids.at; bid < market->bids.at + market->bids.count; bid++)
        bid->resident = market->spill->segments.at[bid->seg].resident;
    for (int round = 0; round < rounds; round++) {
        market->steepness =
            FIRST_STEEPNESS + (LAST_STEEPNESS - FIRST_STEEPNESS) * (float)round / (float)rounds;
        set_prices(market);
        for (uint32_t i = 0; i < market->bidders.count; i++)
            sw_let_choose(market, &market->bidders.at[i]);
        adjust_tolls(market);
    }
}

/* ---- The auction ---- */

static bool holds_overfull(const SwMarket *market, const SwBidder *bidder) {
    for (uint32_t i = bidder->bids.start; i < bidder->bids.end; i++) {
        const SwBid *bid = &market->bids.at[i];
        for (uint32_t point = bid->low; bid->resident && point < bid->high; point++)
            if (market->spill->points.at[point].residual < 0)
                return true;
    }
    return false;
}

/* Returns the sum of those prices. */
static double price_overfull(const SwMarket *market) {
    double sum = 0;
    for (uint32_t point = 0; point < market->spill->points.count; point++) {
        if (market->spill->points.at[point].residual < 0) {
            sw_set_point_prices(market, point);
            sum += (double)market->prices[true][point];
        }
    }
    return sum;
}

/* The prices of overfull points rise until their holders leave, the weakest first. No other point
 * becomes overfull, so ever fewer ranges take part. */
static void run_auction(SwMarket *market) {
    SwIds holders = {0};
    market->steepness = LAST_STEEPNESS;
    market->surge = 1;
    set_prices(market);
    for (uint32_t i = 0; i < market->bidders.count; i++)
        SW_PUSH(market->spill->arena, holders, i);
    for (int round = 0; round < AUCTION_ROUNDS && price_overfull(market) > SETTLED * SW_WHOLE_COST;
         round++) {
        uint32_t left = 0;
        for (uint32_t i = 0; i < holders.count; i++) {
            if (holds_overfull(market, &market->bidders.at[holders.at[i]])) {
                sw_let_choose(market, &market->bidders.at[holders.at[i]]);
                holders.at[left++] = holders.at[i];
            }
        }
        holders.count = left;
        market->surge *= SURGE_GROWTH;
    }
}

static bool is_overfull_along(const SwSpillProblem *spill, const SwSpillSegment *seg) {
    for (uint32_t point = seg->low; point < seg->high; point++)
        if (spill->points.at[point].residual < 0)
            return true;
    return false;
}

/* In a short zone, the last rivals are the weakest. */
static void spill_the_excess(SwSpillProblem *spill) {
    for (uint32_t point = 0; point < spill->points.count; point++) {
        if (spill->points.at[point].residual >= 0)
            continue;
        SwSpan rivals = spill->zones.at[spill->points.at[point].zone].rivals;
        for (uint32_t i = rivals.end; i-- > rivals.start;) {
            SwSpillSegment *seg = &spill->segments.at[spill->rivals[i].seg];
            if (seg->resident && is_overfull_along(spill, seg))
                sw_set_resident(spill, seg, false);
        }
    }
}

/* ---- Sessions ---- */

/* Roughly, with no register at any excess point. */
static double cost_if_spilled(const SwSpillProblem *spill, const SwLiveRange *range) {
    double cost = 0;
    for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
        const SwSpillSegment *seg = &spill->segments.at[id];
        if (seg->end == SW_TO_USE && (seg->start == SW_FROM_ENTRY || seg->low < seg->high))
            cost += sw_price(range->load, seg->frequency);
        if (seg->start == SW_FROM_DEF)
            cost += sw_price(range->store, seg->frequency);
    }
    return cost;
}

/* The share of the cost that negotiation is likely to save. It is guessed with no cut, from what
 * each range would gain at the first tolls by taking every register, or by giving every one up. */
static double promise_of(const SwMarket *market) {
    double taking = 0;
    double giving = 0;
    for (uint32_t number = 0; number < market->bidders.count; number++) {
        const SwBidder *bidder = &market->bidders.at[number];
        double cost = bidder->range->cost;
        double tolls[2] = {0}; /* of the segments that are not resident, and that are */
        sw_quote(market, bidder);
        for (uint32_t i = bidder->bids.start; i < bidder->bids.end; i++)
            tolls[market->bids.at[i].resident] += (double)market->bids.at[i].due;
        double dearer = cost_if_spilled(market->spill, bidder->range) - cost;
        taking += fmax(cost * market->scale - tolls[false], 0);
        giving += fmax(tolls[true] - dearer * market->scale, 0);
    }
    return LEAST_PROMISE + TAKING_SHARE * taking / SW_WHOLE_COST +
           fmin(giving / SW_WHOLE_COST, MOST_GIVING);
}

/* Each session starts from the last one's tolls. */
static double run_sessions(SwMarket *market, double cost, int rounds) {
    SwSpillProblem *spill = market->spill;
    SwSolution best = {0};
    int sessions = rounds / SESSION_ROUNDS;
    sw_remember(spill, &best);
    for (int session = 0; session < sessions; session++) {
        run_rounds(market, rounds / sessions);
        run_auction(market);
        spill_the_excess(spill);
        double agreed = sw_place_ranges(spill);
        if (agreed < cost)
            sw_remember(spill, &best);
        cost = fmin(cost, agreed);
    }
    sw_recall(spill, &best);
    return cost;
}

double sw_negotiate(SwSpillProblem *spill, double cost, double stake) {
    SwMarket market = sw_open_market(spill, cost);
    double doublings = log2(stake * promise_of(&market) / LEAST_GAIN);
    double more = ROUNDS_PER_DOUBLING * doublings / (1 + spill->segments.count / HALVING);
    return more > 0 && market.bids.count
               ? run_sessions(&market, cost, (int)fmin(SESSION_ROUNDS + more, MOST_ROUNDS))
               : cost;
}
