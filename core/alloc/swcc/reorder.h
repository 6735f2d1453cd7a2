/* Relieves fat points for nothing, by moving definitions down and last uses up. */
#ifndef SW_ALLOC_SWCC_REORDER_H
#define SW_ALLOC_SWCC_REORDER_H

#include "core/alloc/swcc/journal.h"
#include "core/alloc/swcc/pressure.h"

/* Permutes the steps of a segment that has been planned, and must then be planned again. `start` is
 * what planning returned. `live` is scratch space, by step. `journal` may be NULL. */
void sw_swcc_reorder(SwccLayout *layout, const SwccSegment *segment, SwccCount start,
                     SwccCount *live, SwccJournal *journal);

#endif
