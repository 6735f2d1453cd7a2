/* Places the stores of a global that has been coloured. */
#ifndef SW_ALLOC_SWCC_STORES_H
#define SW_ALLOC_SWCC_STORES_H

#include "core/alloc/swcc/range.h"

/* Adds the holds of the current range to the layout. Its stores go either after each definition or
 * at the borders that a changed value reaches, whichever run less often. `dirty` is scratch space
 * with room for every port. */
void sw_swcc_record_holds(SwccLayout *layout, const SwccRange *range, SwSet *dirty);

#endif
