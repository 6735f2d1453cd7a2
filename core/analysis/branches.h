/* Static branch prediction, for compiled code that comes with no probabilities. */
#ifndef SW_ANALYSIS_BRANCHES_H
#define SW_ANALYSIS_BRANCHES_H

#include "core/spillway.h"

/* Gives weights to the edges of conditional branches that have none. A loop that counts from
 * one constant to another gets its true length. Other exits, and edges to traps, are left to the
 * rules of sw_estimate_frequencies. */
void sw_predict_branches(SwArena *arena, SwFunction *fn);

#endif
