/* Costs and weights, as reports show them. */
#ifndef SW_CLI_REPORT_COST_H
#define SW_CLI_REPORT_COST_H

#include "cli/cli.h"
#include "oracles/gap/optimum.h"

/* With the keys "spill_cost", "total_cost", "loads", "stores", "remats", "moves", "inserted",
 * "frame_bytes" and "seconds". */
json_t *totals_json(const SwTotals *totals);

json_t *interval_json(const SwInterval *bound);

/* As in "load 4, store 1, remat 0.2, move 0.2", with the size unless it is 0; and as an object. */
char *weights_text(SwArena *arena, SwPrices weights);
json_t *weights_json(SwPrices weights);

#endif
