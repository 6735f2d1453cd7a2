/* The global phase: priority colouring with live-range splitting. */
#ifndef SW_ALLOC_SWCC_GLOBAL_H
#define SW_ALLOC_SWCC_GLOBAL_H

#include "core/alloc/swcc/pressure.h"
#include "core/alloc/swcc/swcc.h"

typedef SW_VEC(SwSwccGlobal) SwccGlobals;

/* Fills in the holds of the planner's layout. Returns what became of each global. */
SwccGlobals sw_swcc_color(SwccPlanner *planner, const SwSwccSettings *settings);

#endif
