/* What the files of negotiation share. Each excess point has a toll, and each live range bids for
 * the segments that cross any. A range's best choice at given tolls is one minimum cut, which keeps
 * its flow from one choice to the next. Tolls are in the cuts' units. */
#ifndef SW_ALLOC_SPLIT_MARKET_H
#define SW_ALLOC_SPLIT_MARKET_H

#include "core/alloc/split/range_cut.h"

typedef struct {
    float toll;
    float first_toll; /* it changes as if it were higher by this, so that it can leave 0 */
} SwBooth;

/* A segment that crosses a point, can be resident, and is not cold. */
typedef struct {
    uint32_t seg, low, high;
    uint32_t node; /* on if it is resident */
    bool resident;
    int64_t paid; /* the tolls that the cut knows of */
    int64_t due;
} SwBid;

/* A range that has any bids. */
typedef struct {
    const SwLiveRange *range;
    SwSpan bids;
    SwCut cut; /* with no arena until it is needed */
} SwBidder;

typedef struct {
    SwSpillProblem *spill;
    double scale;    /* from costs to the cuts' units */
    double slight;   /* in those: what is not worth a cut, or a part in one */
    float warm;      /* the least frequency that is not cold; cold segments stay as they are */
    float steepness; /* the share of a toll by which it changes for each register of excess */
    float surge; /* what multiplies the tolls of overfull points, while they are cleared; or 0 */
    SwBooth *booths;    /* by point */
    int64_t *prices[2]; /* likewise, for a segment that is not resident and for one that is */
    SW_VEC(SwBid) bids;
    SW_VEC(SwBidder) bidders;
    uint32_t *leader;   /* by segment: the one whose nodes it shares */
    uint32_t *resident; /* likewise: its node */
} SwMarket;

/* Whether it can never be resident. */
bool sw_is_blocked(const SwSpillProblem *spill, const SwSpillSegment *seg);

/* Builds its cut, with no tolls yet, and gives each of its bids a node. */
void sw_build_bidder(const SwMarket *market, SwBidder *bidder);

/* For a solution of that cost. */
SwMarket sw_open_market(SwSpillProblem *spill, double cost);

/* From the point's toll and residual. */
void sw_set_point_prices(const SwMarket *market, uint32_t point);

/* Sets each bid's `due`. Returns the most that the range could gain by choosing again. */
double sw_quote(const SwMarket *market, const SwBidder *bidder);

/* The range takes the registers that are best for it at the prices, whether or not they fit. */
void sw_let_choose(const SwMarket *market, SwBidder *bidder);

#endif
