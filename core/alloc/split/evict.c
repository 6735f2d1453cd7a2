/* Improves a solution by evictions. One live range claims the registers of the weakest segments in
 * its way, and a single minimum cut then chooses its loads and stores and those of their ranges,
 * the victims. A victim may only give registers up, so with its nodes turned about, "the claimant
 * or the victim, not both" is an arc like any other. The solution at hand is one of the cut's
 * answers, so the cost never rises. */
#include "core/alloc/split/range_cut.h"

#include <math.h>

/* A range claims only if it has this share of the cost. */
#define WORTH 0.01
/* Where a load costs less than this share of the claimant's cost, segments stay as they are. */
#define COLD 0.015
/* One more segment of a range that is a victim already counts as this much weaker. */
#define SAME_VICTIM 0.5F
/* A victim that gave nothing up counts as this much stronger, so that others are tried next. */
#define STUBBORN 1.2F
/* The passes end when two in a row leave more than this share of the cost. */
#define NO_PROGRESS 0.998

enum { MOST_PASSES = 10 };

typedef struct {
    SwPlace rival;
    float density;
} Weakest;

typedef struct {
    float strength;
    uint32_t victim_of; /* the latest such claim */
} Standing;

typedef struct {
    SwSpillProblem *spill;
    double scale;
    uint32_t claim;       /* counts them */
    float warm;           /* the least frequency that is not cold */
    uint32_t *resident;   /* by segment: its node */
    uint32_t *claimed_in; /* by segment */
    Weakest *weakest;     /* by point */
    Standing *standings;  /* by range */
    SwIds victims;
    SwPairs conflicts; /* a victim's segment, and the claimant's */
    uint64_t work;     /* segments that have been in a cut */
} Evictor;

/* ---- Victims ---- */

static void find_weakest(const Evictor *evictor, uint32_t range, const SwSpillSegment *seg) {
    const SwSpillProblem *spill = evictor->spill;
    SwSpan rivals = spill->zones.at[spill->points.at[seg->low].zone].rivals;
    for (uint32_t point = seg->low; point < seg->high; point++)
        evictor->weakest[point] = (Weakest){{SW_NONE, SW_NONE}, INFINITY};
    for (uint32_t i = rivals.start; i < rivals.end; i++) {
        SwPlace place = spill->rivals[i];
        const SwSpillSegment *rival = &spill->segments.at[place.seg];
        uint32_t low = SW_MAX(seg->low, rival->low);
        uint32_t high = SW_MIN(seg->high, rival->high);
        if (!rival->resident || low >= high || place.range == range)
            continue;
        Standing standing = evictor->standings[place.range];
        float density = sw_claim_of(spill, rival) * standing.strength *
                        (standing.victim_of == evictor->claim ? SAME_VICTIM : 1);
        for (uint32_t point = low; point < high; point++)
            if (density < evictor->weakest[point].density)
                evictor->weakest[point] = (Weakest){place, density};
    }
}

/* Returns whether the segment would fit without them. */
static bool find_victims(Evictor *evictor, uint32_t range, uint32_t id) {
    const SwSpillProblem *spill = evictor->spill;
    const SwSpillSegment *segments = spill->segments.at;
    find_weakest(evictor, range, &segments[id]);
    for (uint32_t point = segments[id].low; point < segments[id].high;) {
        SwPlace victim = evictor->weakest[point].rival;
        if (spill->points.at[point++].residual > 0)
            continue;
        if (victim.seg == SW_NONE)
            return false;
        Standing *standing = &evictor->standings[victim.range];
        if (standing->victim_of != evictor->claim)
            SW_PUSH(spill->arena, evictor->victims, victim.range);
        standing->victim_of = evictor->claim;
        SW_PUSH(spill->arena, evictor->conflicts, (SwPair){victim.seg, id});
        point = segments[victim.seg].high;
    }
    return true;
}

/* Returns whether the range could gain any register. */
static bool stake_claim(Evictor *evictor, const SwLiveRange *range) {
    const SwSpillProblem *spill = evictor->spill;
    bool has_claim = false;
    evictor->claim++;
    evictor->victims.count = evictor->conflicts.count = 0;
    evictor->warm = sw_least_warm(spill, COLD * range->cost);
    for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
        const SwSpillSegment *seg = &spill->segments.at[id];
        if (seg->resident || seg->barred || seg->frequency < evictor->warm ||
            !(sw_seg_fits(spill, seg) ||
              find_victims(evictor, (uint32_t)(range - spill->ranges.at), id)))
            continue;
        evictor->claimed_in[id] = evictor->claim;
        has_claim |= seg->low < seg->high;
    }
    return has_claim;
}

/* ---- The cut ---- */

static uint32_t decided(bool is_on) { return is_on ? SW_ON : SW_OFF; }

/* Returns the number after the last. */
static uint32_t number_nodes(Evictor *evictor, const SwLiveRange *range, uint32_t count) {
    SwSpillSegment *segments = evictor->spill->segments.at;
    for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
        SwSpillSegment *seg = &segments[id];
        bool is_warm = seg->frequency >= evictor->warm;
        bool is_open = seg->resident || evictor->claimed_in[id] == evictor->claim ||
                       (seg->low == seg->high && !seg->barred);
        evictor->resident[id] =
            is_warm && is_open && !sw_is_pinned(seg) ? count++ : decided(seg->resident);
        if (!sw_pays_stores(range))
            seg->node = SW_OFF;
        else if (seg->start == SW_FROM_USE)
            seg->node = segments[seg->head].node;
        else
            seg->node = is_warm ? count++ : decided(!seg->stored);
    }
    evictor->work += range->end_seg - range->first_seg;
    return count;
}

static void connect_range(const Evictor *evictor, const SwLiveRange *range, bool is_victim) {
    const SwSpillSegment *segments = evictor->spill->segments.at;
    const SwSpillEdge *edges = evictor->spill->edges.at;
    const SwRangeCut cut = {&evictor->spill->cut, segments, evictor->resident, range,
                            evictor->scale,       is_victim};
    for (uint32_t id = range->first_seg; id < range->end_seg; id++)
        if (segments[id].frequency >= evictor->warm)
            sw_connect_segment(&cut, id);
    for (uint32_t i = range->first_edge; i < range->end_edge; i++)
        if (SW_MAX(segments[edges[i].from].frequency, segments[edges[i].to].frequency) >=
            evictor->warm)
            sw_connect_edge(&cut, &edges[i]);
}

static void build_cut(Evictor *evictor, const SwLiveRange *range) {
    SwSpillProblem *spill = evictor->spill;
    uint32_t nodes = number_nodes(evictor, range, 0);
    uint32_t arcs = evictor->conflicts.count + sw_most_connections(range);
    for (uint32_t i = 0; i < evictor->victims.count; i++) {
        nodes = number_nodes(evictor, &spill->ranges.at[evictor->victims.at[i]], nodes);
        arcs += sw_most_connections(&spill->ranges.at[evictor->victims.at[i]]);
    }
    sw_cut_start(&spill->cut, nodes, arcs, false);
    spill->segments.at[spill->segments.count].node = SW_ON;
    connect_range(evictor, range, false);
    for (uint32_t i = 0; i < evictor->victims.count; i++)
        connect_range(evictor, &spill->ranges.at[evictor->victims.at[i]], true);
    for (uint32_t i = 0; i < evictor->conflicts.count; i++) {
        SwPair conflict = evictor->conflicts.at[i];
        sw_connect(&spill->cut, sw_turned(evictor->resident[conflict.key]),
                   evictor->resident[conflict.item], SW_FORBIDDEN);
    }
}

/* ---- The outcome ---- */

static bool is_on(const Evictor *evictor, uint32_t node, bool is_victim) {
    return sw_is_on(&evictor->spill->cut, is_victim ? sw_turned(node) : node) != is_victim;
}

/* Returns what that saves. */
static double adopt(const Evictor *evictor, SwLiveRange *range, bool is_victim) {
    SwSpillProblem *spill = evictor->spill;
    for (uint32_t id = range->first_seg; id < range->end_seg; id++) {
        SwSpillSegment *seg = &spill->segments.at[id];
        if (seg->resident != is_on(evictor, evictor->resident[id], is_victim))
            sw_set_resident(spill, seg, !seg->resident);
        seg->stored = seg->start != SW_FROM_USE && !is_on(evictor, seg->node, is_victim);
    }
    double before = range->cost;
    range->cost = sw_range_cost(spill, range);
    return before - range->cost;
}

static bool evicts(const Evictor *evictor) {
    for (uint32_t i = 0; i < evictor->conflicts.count; i++)
        if (is_on(evictor, evictor->resident[evictor->conflicts.at[i].item], false))
            return true;
    return false;
}

/* Returns what it saves. */
static double evict_for(Evictor *evictor, SwLiveRange *range) {
    SwSpillProblem *spill = evictor->spill;
    if (!stake_claim(evictor, range))
        return 0;
    build_cut(evictor, range);
    if (!sw_cut_solve(&spill->cut))
        return 0;
    bool has_evicted = evicts(evictor);
    double saving = adopt(evictor, range, false);
    for (uint32_t i = 0; i < evictor->victims.count; i++) {
        uint32_t victim = evictor->victims.at[i];
        if (has_evicted)
            saving += adopt(evictor, &spill->ranges.at[victim], true);
        else
            evictor->standings[victim].strength *= STUBBORN;
    }
    return saving;
}

void sw_evict(SwSpillProblem *spill, double cost, double most_work) {
    SwArena *arena = spill->arena;
    Evictor evictor = {.spill = spill,
                       .scale = SW_WHOLE_COST / cost,
                       .resident = sw_new_resident_nodes(spill),
                       .claimed_in = SW_NEW(arena, uint32_t, spill->segments.count),
                       .weakest = SW_NEW_RAW(arena, Weakest, spill->points.count),
                       .standings = SW_NEW_RAW(arena, Standing, spill->ranges.count)};
    for (uint32_t i = 0; i < spill->ranges.count; i++)
        evictor.standings[i] = (Standing){1, 0};
    for (int pass = 0, idle = 0; pass < MOST_PASSES && idle < 2; pass++) {
        double before = cost;
        for (uint32_t i = 0; i < spill->ranges.count && (double)evictor.work < most_work; i++)
            if (spill->ranges.at[i].cost > WORTH * cost)
                cost -= evict_for(&evictor, &spill->ranges.at[i]);
        idle = cost < NO_PROGRESS * before ? 0 : idle + 1;
    }
}
