/* The spill model counts a value's slots and does not name them, so `prev = cur; cur = next` is
 * free there even if all three are in memory. The constraints here follow the slots of one value u,
 * the anchor, backwards from the start of its block. With d[v] the number of them that hold v, e[v]
 * the number that could without another load, and M the most that there can be:
 *
 *   d[u at its start] = in[u]
 *   d[later] <= d[earlier] + the stores between them       within a block, and along a link
 *   e[v] <= d[v] + M r[last of v]                          at the end of a block
 *   e[later] <= e[earlier] + M l                           along a link; before a reference, e is d
 *   sum of d[v] over the values at a block's end <= in[u]  a slot holds one value
 *   d[v at its start] = 0                                  for a lender v in the anchor's block
 *
 * An allocation meets the fifth, since the model may move a store up past a block's start, but
 * never past its end. It need not meet the last: v may wait in a register until u has been loaded,
 * and then take u's slot. But u could as well have had that register and no slot, at no more cost.
 * A register can be lent only once, so v is the lender of one anchor at most.
 *
 * An anchor has no sole link: along one, the model lets a value keep a slot that the allocation has
 * given up. Otherwise, any choice of anchors, and of the values to follow, is sound. */
#ifndef SW_BOUND_SPILL_SLOT_PATHS_H
#define SW_BOUND_SPILL_SLOT_PATHS_H

#include "oracles/bound/spill/model.h"

/* By value: whether links join it to two that are in one block. */
bool *sw_find_webs_with_rivals(SwArena *arena, const SwValues *values);

/* Adds the constraints to a model that is otherwise complete, and has no liberties. */
void sw_follow_slots(SwModel *model);

#endif
