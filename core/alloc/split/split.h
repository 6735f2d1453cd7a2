/* `split` allocates in two phases: it spills until the pressure fits everywhere, then assigns.
 *
 * Each live range is cut into segments, at its definitions, its uses and the ends of blocks.
 * Segment s is in a register throughout (r[s] = 1) or not at all, and its slot is valid (m[s] = 1)
 * or not. For each register class, with f the frequency and k the number of registers saved:
 *
 *   minimise    load  * (sum of f(s) (1 - r[s])          over segments s that end at a use
 *                      + sum of f(e) max(0, r[t] - r[s]) over edges e from s to t)
 *             + store * (sum of f(s) m[s]                over segments s that start at a definition
 *                      + sum of f(e) max(0, m[t] - m[s]) over edges e from s to t) + save * k
 *   subject to  r[s] + m[s] >= 1, and m does not change at a use
 *               sum of r[s] over the segments that cross point p <= capacity(p, k)
 *
 * Each instruction also has a small price of its own, which is added to each term's f times weight.
 * A constant is rematerialised in place of a load, and is not stored. The problem is near to that
 * of Appel and George ("Optimal Spilling for CISC Machines with Few Registers", PLDI 2001), who
 * solve theirs as an integer program. Here spill.c solves it heuristically, for a few values of k:
 *
 *   coalesce.c   makes one value of the variables that copies keep equal
 *   sink.c       makes a copy on the one edge that needs it
 *   constants.c  parts a constant from the variable that holds it for a while
 *   prune.c      sets r[s] = 0 at once for the hopeless values in crowded blocks
 *   hub.c        stands one segment in for the many edges of a tangle of indirect jumps
 *   excess.c     finds the points of excess pressure, which are the only constraints that bind
 *   weight.c     estimates what r[s] = 1 saves: the segment's spill weight
 *   pack.c       chooses r in each block for a high total weight, and foresees that for every k
 *   saves.c      picks the values of k from that
 *   place.c      chooses r and m again for one live range at a time, by two minimum cuts
 *   negotiate.c  for the best k, puts tolls in place of the capacities, and lets the ranges choose
 *   evict.c      then lets each costly range take the registers of weaker ones, if that pays
 *
 * Assignment is biased colouring with no interference graph, like that of Braun, Mallon and Hack
 * ("Preference-Guided Register Assignment", 2010), but without SSA form. hints.c gives each piece
 * of a live range a register hint; one that gets none is split, and borders.c moves the cuts to
 * where they cost least. trade.c spills a value that would be moved round a call, in place of one
 * that need not be. Where assign.c cannot follow a hint, it inserts a move.
 *
 * The tuning constants' values are empirical, not derived; each comment gives the purpose. */
#ifndef SW_ALLOC_SPLIT_H
#define SW_ALLOC_SPLIT_H

#include "core/spillway.h"

extern const SwAllocator sw_split;

#endif
