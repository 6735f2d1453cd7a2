/* Which variables are live where. A block's parameters are defined at its start, and the arguments
 * of its edges are read at its end. */
#ifndef SW_ANALYSIS_LIVENESS_H
#define SW_ANALYSIS_LIVENESS_H

#include "core/analysis/cfg.h"
#include "core/support/set.h"

typedef struct {
    SwLists in; /* by block, in rising order; without the block's own parameters */
} SwLiveness;

/* Takes time in proportion to its result. Fails past SW_MAX_LIVE_PAIRS. */
bool sw_liveness(SwArena *arena, const SwFunction *fn, const SwPreds *preds, SwLiveness *liveness,
                 SwError *error);

/* Sets `live` to the variables live at the end of `block`. */
void sw_live_out(const SwFunction *fn, const SwLiveness *liveness, const SwBlock *block,
                 SwSet *live);

/* The most variables of each class that are live at one point. */
typedef struct {
    uint32_t peak[SW_CLASSES];
} SwPressure;

SwPressure sw_pressure(SwArena *arena, const SwFunction *fn, const SwLiveness *liveness);

#endif
