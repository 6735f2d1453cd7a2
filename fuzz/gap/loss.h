/* How much an allocator loses to the optimum on a program, and the smallest program that shows it.
 */
#ifndef SW_FUZZ_LOSS_H
#define SW_FUZZ_LOSS_H

#include "core/ir/prices.h"
#include "fuzz/edit/reduce.h"
#include "fuzz/finding.h"
#include "oracles/bound/bound.h"

/* Spill costs as reports show them, summed over the functions. A loss is measured against `best`,
 * which some checked allocation reaches, so a weak bound cannot pass for a weak allocator. */
typedef struct {
    double cost;
    double lower, best; /* the optimum lies between */
} Loss;

typedef struct {
    const SwAllocator *const *allocators; /* ending with NULL */
    SwPrices weights;
    SwBoundSettings solver;
} GapSetup;

/* Whether the search should weigh this program. A larger one takes the solver long, a hotter loop
 * only multiplies a loss that a cooler one shows, and no compiler reads undefined values. */
bool is_fair_game(SwArena *arena, const SwProgram *program);

/* With limits on size and none on time, so that a small program always gives the same answer. */
GapSetup small_setup(const SwAllocator *const *allocators);

/* One loss for each allocator. Where the solver leaves the optimum open, the built-in heuristics
 * compete for `best`. NULL, with a finding, if one of them or the bound fails. */
Loss *measure_losses(SwArena *arena, const SwProgram *program, const GapSetup *setup,
                     Finding *finding);

/* What the search climbs: above 1 if there is a loss. Unlike the gap it has a value where the
 * optimum is 0, and stays small where both costs are. */
static inline double loss_ratio(Loss loss) { return (loss.cost + 1) / (loss.best + 1); }

/* `cost` over `best`, less one; INFINITY if only `best` is 0. */
double loss_gap(Loss loss);

/* As in "briggs spills for 9.0 where 5.0 is optimal: a gap of 80%". */
const char *loss_text(SwArena *arena, const char *allocator, Loss loss);

typedef struct {
    const SwProgram *program;
    const SwAllocator *allocator;
    Loss loss;
} Defeat;

/* What a smaller program must keep. It always keeps some loss. */
typedef struct {
    double gap, ratio;
} LeastLoss;

/* `setup` gives only the weights and the solver. */
Defeat reduce_defeat(SwArena *arena, Defeat defeat, GapSetup setup, LeastLoss least,
                     double seconds);

/* Finds the allocator that loses the most on `worst->program`. Fails unless its gap is positive and
 * at least `least_gap`. */
bool find_worst_defeat(SwArena *arena, const GapSetup *setup, double least_gap, Defeat *worst,
                       SwError *error);

#endif
