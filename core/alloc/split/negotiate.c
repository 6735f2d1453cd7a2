/* Improves a solution, since spill weights are only estimates. Each excess point gets a toll. In a
 * round, each live range in turn takes the registers that are best for it at those tolls, whether
 * or not they fit; then a toll rises if its point is overfull, and falls if it has room. Tolls
 * respond more steeply in each round, until everything fits. This is a Lagrangian relaxation, run
 * as routers run negotiated congestion.
 *
 * A range's choice is one minimum cut, which keeps its flow from round to round. */
#include "core/alloc/split/range_cut.h"

#include <math.h>

/* The share of a toll by which it changes for each register of excess: in the first round, in the
 * last of those asked for, and the growth in each round beyond. */
#define FIRST_STEEPNESS 0.3
#define LAST_STEEPNESS 0.5
#define LATE_GROWTH 2.0
/* A toll changes as if it were higher by this share of its first value, so that it can leave 0. */
#define FLOOR_SHARE 1
/* A change of less than this share of the cost is not worth a cut. */
#define SLIGHT 1e-3
/* Where a load costs less than this share, a segment stays as it is and has no part in a cut. */
#define COLD 1e-3

/* A problem of more than LARGE segments gets another session only if the last saved this share. */
#define GOOD_SESSION 0.03

enum { LARGE = 1500, MOST_WARM = 4000 };
enum { SESSION_ROUNDS = 12, LARGE_SESSION_ROUNDS = 3, LATE_ROUNDS = 10, MOST_EXCESS = 3 };

typedef struct {
    double toll, floor;
} Booth;

/* A segment's part in its range's cut. */
typedef struct {
    uint32_t leader; /* the segment whose nodes it shares */
    bool was_resident, was_stored;
    int64_t paid; /* the tolls that the cut knows of */
    int64_t due;
} Bid;

typedef struct {
    SwSpillProblem *spill;
    double scale; /* from costs to the cuts' units */
    double steepness;
    float warm;         /* the least frequency that is not cold */
    Booth *booths;      /* by point */
    Bid *bids;          /* by segment */
    uint32_t *resident; /* likewise: its node */
    SwCut *cuts;        /* by range; with no arena until it is needed */
} Market;

/* ---- A range's cut ---- */

/* The segment that a hopeless value has may stand for any blocks. */
static bool is_cold(const Market *market, uint32_t id) {
    const SwSpillSegment *segments = market->spill->segments.at;
    return segments[id].frequency < market->warm &&
           !(segments[id].barred && segments[id].start == SW_FROM_ENTRY &&
             segments[id].end == SW_TO_EXIT);
}

static bool is_blocked(const SwSpillProblem *spill, const SwSpillSegment *seg) {
    for (uint32_t point = seg->low; point < seg->high; point++)
        if (!spill->points.at[point].capacity)
            return true;
    return seg->barred;
}

static bool is_idle(const SwSpillSegment *seg) {
    return seg->low == seg->high && seg->start == SW_FROM_ENTRY && seg->end == SW_TO_EXIT &&
           !seg->barred;
}

/* An idle segment, which meets no reference and no toll, may as well do what its predecessors do,
 * if they all do the same: to put off a load or a store never makes it more frequent. */
static void find_leaders(const Market *market, const SwLiveRange *range) {
    const SwSpillSegment *segments = market->spill->segments.at;
    const SwSpillEdge *edges = market->spill->edges.at;
    Bid *bids = market->bids;
    for (uint32_t id = range->first_seg; id < range->end_seg; id++)
        bids[id].leader = is_idle(&segments[id]) ? SW_NONE : id;
    for (uint32_t i = range->first_edge; range->loops && i < range->end_edge; i++)
        if (market->spill->plan->ways[edges[i].edge].goes_back)
            bids[edges[i].to].leader = edges[i].to;
    for (uint32_t i = range->first_edge; i < range->end_edge; i++) {
        uint32_t from = edges[i].from;
        uint32_t to = edges[i].to;
        if (bids[from].leader == SW_NONE)
            bids[from].leader = from;
        if (to >= range->end_seg || is_cold(market, from))
            continue;
        uint32_t leader = from >= range->end_seg ? to : bids[from].leader;
        bids[to].leader = bids[to].leader == SW_NONE || bids[to].leader == leader ? leader : to;
    }
}

/* Whether it has its leader's nodes, and none of its own. */
static bool follows(const Market *market, uint32_t id) {
    return market->bids[id].leader != id && market->bids[id].leader != SW_NONE;
}

static uint32_t number_nodes(const Market *market, const SwLiveRange *range) {
    SwSpillSegment *segments = market->spill->segments.at;
    Bid *bids = market->bids;
    uint32_t count = 0;
    find_leaders(market, range);
    for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
        SwSpillSegment *seg = &segments[id];
        if (is_cold(market, id) || follows(market, id))
            continue;
        market->resident[id] = is_blocked(market->spill, seg) ? SW_OFF
                               : sw_is_pinned(seg)            ? SW_ON
                                                              : count++;
        seg->node = !sw_pays_stores(range)      ? SW_OFF
                    : seg->start == SW_FROM_USE ? segments[seg->head].node
                                                : count++;
    }
    for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
        if (follows(market, id)) {
            market->resident[id] = market->resident[bids[id].leader];
            segments[id].node = segments[bids[id].leader].node;
        }
    }
    return count;
}

static void build_cut(const Market *market, const SwLiveRange *range, SwCut *cut) {
    const SwSpillProblem *spill = market->spill;
    const SwRangeCut whole = {cut, spill->segments.at, market->resident, range,
                              .scale = market->scale};
    cut->arena = spill->arena;
    sw_cut_start(cut, number_nodes(market, range), sw_most_connections(range), true);
    spill->segments.at[spill->segments.count].node = SW_ON;
    for (uint32_t id = range->first_seg; id < range->end_seg; id++)
        if (!is_cold(market, id) && !follows(market, id))
            sw_connect_segment(&whole, id);
    for (uint32_t i = range->first_edge; i < range->end_edge; i++)
        if (!is_cold(market, spill->edges.at[i].from) && !is_cold(market, spill->edges.at[i].to))
            sw_connect_edge(&whole, &spill->edges.at[i]);
}

/* ---- Rounds ---- */

/* The tolls on a segment, which are higher where the other ranges leave it no room. */
static int64_t quote(const Market *market, const SwSpillSegment *seg) {
    double sum = 0;
    for (uint32_t point = seg->low; point < seg->high; point++) {
        const Booth *booth = &market->booths[point];
        double excess = 0.5 - market->spill->points.at[point].residual - seg->resident;
        double toll = booth->toll + (booth->toll + booth->floor) * market->steepness * excess;
        sum += SW_MAX(toll, 0);
    }
    return (int64_t)SW_MIN(sum * market->scale, SW_WHOLE_COST);
}

/* Sets `due`. Returns the most that the range could gain by choosing again. */
static double quote_range(const Market *market, const SwLiveRange *range, bool is_new) {
    double gain = 0;
    for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
        const SwSpillSegment *seg = &market->spill->segments.at[id];
        Bid *bid = &market->bids[id];
        if (seg->low == seg->high || is_cold(market, id))
            continue;
        bid->due = quote(market, seg);
        int64_t worse = seg->resident ? bid->due - bid->paid : bid->paid - bid->due;
        gain += (double)SW_MAX(worse, 0);
    }
    return gain + (is_new ? range->cost * market->scale : 0);
}

static void choose(const Market *market, const SwLiveRange *range, SwCut *cut) {
    if (quote_range(market, range, !cut->arena) < SLIGHT * SW_WHOLE_COST)
        return;
    if (!cut->arena)
        build_cut(market, range, cut);
    for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
        Bid *bid = &market->bids[id];
        if (bid->due != bid->paid && market->resident[id] != SW_OFF)
            sw_cut_charge(cut, market->resident[id], bid->due - bid->paid);
        bid->paid = bid->due;
    }
    sw_cut_solve(cut);
    for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
        SwSpillSegment *seg = &market->spill->segments.at[id];
        if (!is_cold(market, id) && seg->resident != sw_is_on(cut, market->resident[id]))
            sw_set_resident(market->spill, seg, !seg->resident);
    }
}

/* Returns whether everything fits, or the rest is slight. */
static bool adjust_tolls(const Market *market) {
    double unpaid = 0;
    for (uint32_t point = 0; point < market->spill->points.count; point++) {
        Booth *booth = &market->booths[point];
        int32_t excess =
            SW_MAX(SW_MIN(-market->spill->points.at[point].residual, MOST_EXCESS), -MOST_EXCESS);
        booth->toll =
            fmax(booth->toll + (booth->toll + booth->floor) * market->steepness * excess, 0);
        unpaid += excess > 0 ? booth->toll : 0;
    }
    return unpaid * market->scale < SLIGHT * SW_WHOLE_COST;
}

/* Each toll starts midway between the weights of the best segment left out and the worst let in.
 * `floor` holds the second until they are known. */
static void open_booths(const Market *market) {
    const SwSpillProblem *spill = market->spill;
    for (const SwSpillSegment *seg = spill->segments.at;
         seg < spill->segments.at + spill->segments.count; seg++) {
        double density = seg->low < seg->high ? sw_density(spill, seg) : 0;
        for (uint32_t point = seg->low; point < seg->high; point++) {
            Booth *booth = &market->booths[point];
            if (!seg->resident)
                booth->toll = fmax(booth->toll, density);
            else if (booth->floor == 0 || density < booth->floor)
                booth->floor = density;
        }
    }
    for (uint32_t point = 0; point < spill->points.count; point++) {
        Booth *booth = &market->booths[point];
        booth->toll = (booth->toll + booth->floor) / 2 * spill->points.at[point].length;
        booth->floor = FLOOR_SHARE * booth->toll;
    }
}

static void run_rounds(Market *market, int rounds) {
    double growth = pow(LAST_STEEPNESS / FIRST_STEEPNESS, 1.0 / rounds);
    market->steepness = FIRST_STEEPNESS;
    for (int round = 1; round <= rounds + LATE_ROUNDS; round++) {
        for (uint32_t i = 0; i < market->spill->ranges.count; i++)
            choose(market, &market->spill->ranges.at[i], &market->cuts[i]);
        if (adjust_tolls(market) && round >= rounds)
            return;
        market->steepness *= round < rounds ? growth : LATE_GROWTH;
    }
}

/* ---- The outcome ---- */

static void spill_the_excess(SwSpillProblem *spill) {
    for (SwSpillSegment *seg = spill->segments.at; seg < spill->segments.at + spill->segments.count;
         seg++)
        for (uint32_t point = seg->low; seg->resident && point < seg->high; point++)
            if (spill->points.at[point].residual < 0)
                sw_set_resident(spill, seg, false);
}

static void remember(const Market *market) {
    for (uint32_t id = 0; id < market->spill->segments.count; id++) {
        market->bids[id].was_resident = market->spill->segments.at[id].resident;
        market->bids[id].was_stored = market->spill->segments.at[id].stored;
    }
}

static void recall(const Market *market) {
    for (uint32_t id = 0; id < market->spill->segments.count; id++) {
        SwSpillSegment *seg = &market->spill->segments.at[id];
        sw_set_resident(market->spill, seg, market->bids[id].was_resident);
        seg->stored = market->bids[id].was_stored;
    }
    for (uint32_t i = 0; i < market->spill->ranges.count; i++)
        market->spill->ranges.at[i].cost =
            sw_range_cost(market->spill, &market->spill->ranges.at[i]);
}

static uint32_t count_warm(const SwSpillProblem *spill, float least) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < spill->segments.count; id++)
        count += spill->segments.at[id].frequency >= least;
    return count;
}

/* Only so many of the most frequent segments take part, which bounds the time of a round. */
static float least_warm(const SwSpillProblem *spill, double cost) {
    float least = sw_least_warm(spill, COLD * cost);
    while (spill->segments.count > MOST_WARM && count_warm(spill, least) > MOST_WARM)
        least = SW_MAX(2 * least, 1);
    return least;
}

/* Many rounds are spent as several sessions, each of which starts from the last one's tolls. */
double sw_negotiate(SwSpillProblem *spill, double cost, int rounds) {
    Market market = {.spill = spill,
                     .scale = SW_WHOLE_COST / cost,
                     .warm = least_warm(spill, cost),
                     .booths = SW_NEW(spill->arena, Booth, spill->points.count),
                     .bids = SW_NEW(spill->arena, Bid, spill->segments.count + 1),
                     .resident = sw_new_resident_nodes(spill),
                     .cuts = SW_NEW(spill->arena, SwCut, spill->ranges.count)};
    remember(&market);
    open_booths(&market);
    bool is_large = spill->segments.count > LARGE;
    int length = is_large ? LARGE_SESSION_ROUNDS : SESSION_ROUNDS;
    for (int sessions = (rounds + length - 1) / length, left = sessions; left > 0; left--) {
        run_rounds(&market, rounds / sessions);
        spill_the_excess(spill);
        double agreed = sw_place_ranges(spill);
        if (agreed < cost)
            remember(&market);
        bool has_stalled = is_large && agreed > (1 - GOOD_SESSION) * cost;
        cost = fmin(cost, agreed);
        if (has_stalled)
            break;
    }
    recall(&market);
    return cost;
}
