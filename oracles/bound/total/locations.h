/* Chooses the registers and slots of a solution of the total model. */
#ifndef SW_BOUND_TOTAL_LOCATIONS_H
#define SW_BOUND_TOTAL_LOCATIONS_H

#include "oracles/bound/total/model.h"

typedef struct {
    SwLists of_node; /* of SwLoc */
    SwRegSet usable; /* the allocator's registers that need no further save */
    uint32_t slot_count;
} SwLocations;

/* Fails if no choice needs as few writes as the solution has, or if Z3 finds none soon. */
bool sw_choose_locations(SwArena *arena, const SwTotalModel *model, const uint32_t *solution,
                         SwLocations *locations);

#endif
