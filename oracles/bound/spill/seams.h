/* The spill model places the spill code of a value that passes through a block on the block's
 * edges, which costs the same while flow is conserved. A price on size ends that: one reload before
 * a branch is cheaper than one after each arm. So each block that joins paths gets an empty block
 * before it, and each that branches gets one for its terminator. The new edges, or seams, have the
 * block's frequency, and their edits are the block's. */
#ifndef SW_BOUND_SPILL_SEAMS_H
#define SW_BOUND_SPILL_SEAMS_H

#include "oracles/bound/liberties.h"
#include "oracles/bound/values/values.h"

/* An open seam has unknowns for its loads and stores, as an edge into a join has. */
typedef enum { SW_NO_SEAM, SW_PLAIN_SEAM, SW_OPEN_SEAM } SwSeamKind;

typedef struct {
    SwProblem problem;     /* its operands are the source's */
    const uint32_t *order; /* of its instructions; may be NULL */
    bool *is_seam;         /* by edge: it is open, as those to a terminator's own block are */
    const SwFunction *source;
    /* By point, and so by instruction: that of the source. NULL if the function is the source. */
    SwPoint *origin;
} SwSeams;

/* `wanted` asks for more seams, each before a position that is not its block's first. With none,
 * and no price on size, the problem stays as it is. `order` and `wanted` may be NULL. */
SwSeams sw_open_seams(SwArena *arena, const SwProblem *problem, const uint32_t *order,
                      const SwSeamKind *wanted);

/* By position: the seams that repeats need. Takes SW_MAY_REPEAT from where it cannot pay. */
SwSeamKind *sw_find_repeat_seams(SwArena *arena, const SwProblem *problem, const SwValues *values,
                                 SwLiberty *liberties);

/* By position: past the last reference to a new value, where an old one that it is to replace is
 * still needed. Only there can slot_paths.c see that the two want one slot. */
SwSeamKind *sw_find_rival_seams(SwArena *arena, const SwValues *values);

/* The same allocation, of the source. */
SwAllocation *sw_close_seams(SwArena *arena, const SwSeams *seams, SwAllocation *allocation);

#endif
