/* Demand estimation: how many registers each segment needs for itself, place by place.
 *
 * The estimate starts with every global in memory, so a global counts from its first mention in the
 * segment to its last. Each register that a global then holds adds to it over the other places. */
#ifndef SW_ALLOC_SWCC_DEMAND_H
#define SW_ALLOC_SWCC_DEMAND_H

#include "core/alloc/swcc/pressure.h"

/* Places of one segment's profile. The end is not included. */
typedef struct {
    uint32_t segment;
    uint32_t start, end;
} SwccStretch;

typedef struct {
    const SwccLayout *layout;
    SwccCount *profile;
    SwSpan
        *full[SW_CLASSES]; /* by segment: from the first place with no register over to the last */
    SwccCount *spare;      /* by segment: the registers left for globals that it does not mention */
} SwccDemand;

/* No global may be held yet. */
SwccDemand sw_swcc_demand(SwccPlanner *planner);

/* Whether the segment needs all its registers somewhere in a stretch that reaches one of its ends.
 */
bool sw_swcc_is_demanded(const SwccDemand *demand, SwClass cls, SwccStretch stretch);

void sw_swcc_occupy(SwccDemand *demand, SwClass cls, SwccStretch stretch);

/* The same for a global that only passes through. It must also leave room for the globals that the
 * segment mentions, which may not have been coloured yet. */
bool sw_swcc_is_crowded(const SwccDemand *demand, SwClass cls, uint32_t segment);
void sw_swcc_pass_through(SwccDemand *demand, SwClass cls, uint32_t segment);

/* The most locals that are live at once in the segment. No global may be held yet. */
SwccCount sw_swcc_local_demand(SwccPlanner *planner, const SwccSegment *segment);

static inline SwccStretch swcc_whole(const SwccLayout *layout, uint32_t number) {
    const SwccSegment *segment = &layout->segments.at[number];
    return (SwccStretch){number, 2 * segment->first_step, 2 * segment->end_step};
}

#endif
