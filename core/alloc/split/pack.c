/* Weighted interval packing, in one zone at a time. A short zone takes the densest segments that
 * fit. A long one is scanned from start to end, and wherever too many segments cross a point, the
 * one goes that has the least weight for its remaining length. With equal weights that is Belady's
 * rule, and the best. */
#include "core/alloc/split/spill_problem.h"

#include <math.h>
#include <string.h>

enum { SHORT_ZONE = 16 /* points */ };

static bool is_short(const SwZone *zone) { return zone->high - zone->low <= SHORT_ZONE; }

/* ---- Order ---- */

/* Writes the zone's rivals to `sorted`, by falling density. `ranked` is room for as many. */
static void sort_by_density(const SwSpillProblem *spill, const SwZone *zone, SwRanked *ranked,
                            SwPlace *sorted) {
    const SwPlace *rivals = spill->rivals + zone->rivals.start;
    uint32_t count = zone->rivals.end - zone->rivals.start;
    for (uint32_t i = 0; i < count; i++)
        ranked[i] = (SwRanked){spill->segments.at[rivals[i].seg].density, i};
    sw_rank(spill->arena, ranked, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = rivals[ranked[i].id];
}

/* Only the operands of one instruction can be out of order. */
static void sort_by_first_point(const SwSpillProblem *spill, const SwZone *zone) {
    const SwSpillSegment *segments = spill->segments.at;
    SwPlace *rivals = spill->rivals;
    for (uint32_t i = zone->rivals.start + 1; i < zone->rivals.end; i++) {
        SwPlace next = rivals[i];
        uint32_t at = i;
        for (; at > zone->rivals.start && segments[rivals[at - 1].seg].low > segments[next.seg].low;
             at--)
            rivals[at] = rivals[at - 1];
        rivals[at] = next;
    }
}

/* ---- By density ---- */

/* The least residual along the segment, less `taken`; or 0 if that is not positive. A point that
 * shut the last segment out is tried first, so that long ones fail at once. */
static inline int32_t room_for(const SwExcessPoint *points, uint32_t low, uint32_t high,
                               int32_t taken, uint32_t *full) {
    int32_t least = SW_REGS;
    if (*full - low < high - low)
        return 0;
    for (uint32_t point = low; point < high; point++) {
        if (points[point].residual <= taken) {
            *full = point;
            return 0;
        }
        least = SW_MIN(least, points[point].residual);
    }
    return least - taken;
}

/* Most segments cross the whole zone, and are taken off the residuals together, at the end. Unless
 * `losses` is NULL, each one's weight is added to it, by the room that it found. */
static inline void pack_by_density(const SwSpillProblem *spill, SwZone zone, const SwPlace *sorted,
                                   double *losses) {
    SwExcessPoint *points = spill->points.at;
    uint32_t full = SW_NONE;
    int32_t through = 0;
    int32_t left = room_for(points, zone.low, zone.high, 0, &full);
    for (uint32_t i = 0; i < zone.rivals.end - zone.rivals.start; i++) {
        SwSpillSegment *seg = &spill->segments.at[sorted[i].seg];
        int32_t room = left;
        if (seg->high - seg->low == zone.high - zone.low) {
            through += left > 0;
            left -= left > 0;
        } else if ((room = room_for(points, seg->low, seg->high, through, &full))) {
            left = SW_MIN(left, room - 1);
            for (uint32_t point = seg->low; point < seg->high; point++)
                points[point].residual--;
        }
        seg->resident = room > 0;
        if (losses)
            losses[room] += (double)(seg->density * sw_seg_length(spill, seg));
    }
    for (uint32_t point = zone.low; point < zone.high; point++)
        points[point].residual -= through;
}

/* ---- By a scan ---- */

/* The segments that have a register so far, at the point at hand. */
typedef struct {
    SwSpillSegment *segs[SW_REGS + 1];
    float weights[SW_REGS + 1];
    uint32_t highs[SW_REGS + 1];
    uint32_t count;
} Holders;

static void drop_holder(Holders *holders, uint32_t at) {
    holders->count--;
    holders->segs[at] = holders->segs[holders->count];
    holders->weights[at] = holders->weights[holders->count];
    holders->highs[at] = holders->highs[holders->count];
}

static void shed_excess(Holders *holders, uint32_t point, uint32_t capacity) {
    while (holders->count > capacity) {
        uint32_t weakest = 0;
        float least = INFINITY;
        for (uint32_t i = 0; i < holders->count; i++) {
            float worth = holders->weights[i] / (float)(holders->highs[i] - point);
            weakest = worth < least ? i : weakest;
            least = SW_MIN(least, worth);
        }
        holders->segs[weakest]->resident = false;
        drop_holder(holders, weakest);
    }
}

static void pack_by_scan(const SwSpillProblem *spill, SwZone zone) {
    SwExcessPoint *points = spill->points.at;
    Holders holders; /* not zeroed, for the sake of its arrays */
    holders.count = 0;
    for (uint32_t point = zone.low, next = zone.rivals.start; point < zone.high; point++) {
        uint32_t capacity = (uint32_t)points[point].residual;
        for (uint32_t i = holders.count; i-- > 0;)
            if (holders.highs[i] == point)
                drop_holder(&holders, i);
        shed_excess(&holders, point, capacity);
        for (; next < zone.rivals.end; next++) {
            SwSpillSegment *seg = &spill->segments.at[spill->rivals[next].seg];
            if (seg->low > point)
                break;
            holders.segs[holders.count] = seg;
            holders.weights[holders.count] = seg->density * sw_seg_length(spill, seg);
            holders.highs[holders.count++] = seg->high;
            shed_excess(&holders, point, capacity);
        }
    }
    for (uint32_t i = zone.rivals.start; i < zone.rivals.end; i++) {
        const SwSpillSegment *seg = &spill->segments.at[spill->rivals[i].seg];
        for (uint32_t point = seg->low, end = seg->resident ? seg->high : 0; point < end; point++)
            points[point].residual--;
    }
}

/* ---- All zones ---- */

static void empty_points(SwSpillProblem *spill, int32_t unused) {
    SwExcessPoint *points = spill->points.at;
    for (uint32_t point = 0; point < spill->points.count; point++)
        points[point].residual = points[point].capacity += spill->unused - unused;
    spill->unused = unused;
}

/* A segment that finds room for n more is the first to go when n more registers are unused. */
void sw_survey_zones(SwSpillProblem *spill) {
    SW_SCRATCH(scratch, spill->arena);
    size_t most = 0;
    for (uint32_t i = 0; i < spill->zones.count; i++)
        most = SW_MAX(most, spill->zones.at[i].rivals.end - spill->zones.at[i].rivals.start);
    SwRanked *ranked = SW_NEW_RAW(scratch, SwRanked, most);
    SwPlace *sorted = SW_NEW_RAW(scratch, SwPlace, most);
    empty_points(spill, 0);
    for (uint32_t i = 0; i < spill->zones.count; i++) {
        const SwZone *zone = &spill->zones.at[i];
        sort_by_density(spill, zone, ranked, sorted);
        pack_by_density(spill, *zone, sorted, spill->losses);
        if (is_short(zone))
            memcpy(spill->rivals + zone->rivals.start, sorted,
                   (zone->rivals.end - zone->rivals.start) * sizeof *sorted);
        else
            sort_by_first_point(spill, zone);
    }
    for (int unused = 1; unused <= SW_REGS; unused++)
        spill->losses[unused] += spill->losses[unused - 1];
}

void sw_pack_zones(SwSpillProblem *spill, int32_t unused) {
    empty_points(spill, unused);
    for (SwSpillSegment *seg = spill->segments.at; seg < spill->segments.at + spill->segments.count;
         seg++)
        seg->resident = !seg->barred;
    for (uint32_t i = 0; i < spill->zones.count; i++) {
        const SwZone *zone = &spill->zones.at[i];
        if (is_short(zone))
            pack_by_density(spill, *zone, spill->rivals + zone->rivals.start, NULL);
        else
            pack_by_scan(spill, *zone);
    }
    sw_find_full_points(spill);
}
