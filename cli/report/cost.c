#include "cli/report/cost.h"

#include "core/support/text.h"

json_t *totals_json(const SwTotals *totals) {
    return json_pack(
        "{sf sf sI sI sI sI sI so sf}", "spill_cost", totals->spill_cost, "total_cost",
        totals->total_cost, "loads", (json_int_t)totals->loads, "stores",
        (json_int_t)totals->stores, "remats", (json_int_t)totals->remats, "moves",
        (json_int_t)totals->moves, "inserted", (json_int_t)sw_inserted(totals), "frame_bytes",
        totals->frameless ? json_null() : json_integer((json_int_t)totals->frame_bytes), "seconds",
        totals->seconds);
}

static double weight_value(uint32_t weight) { return (double)weight / SW_WEIGHT_UNIT; }

char *weights_text(SwArena *arena, SwPrices weights) {
    return sw_format(arena, "load %g, store %g, remat %g, move %g%s", weight_value(weights.load),
                     weight_value(weights.store), weight_value(weights.remat),
                     weight_value(weights.move),
                     weights.size ? sw_format(arena, ", size %g", weight_value(weights.size)) : "");
}

json_t *weights_json(SwPrices weights) {
    return json_pack("{sf sf sf sf sf}", "load", weight_value(weights.load), "store",
                     weight_value(weights.store), "remat", weight_value(weights.remat), "move",
                     weight_value(weights.move), "size", weight_value(weights.size));
}

json_t *interval_json(const SwInterval *bound) {
    return json_pack("{sf so sb sf sf ss ss? sI sI sf}", "lower", bound->lower, "upper",
                     bound->has_upper ? json_real(bound->upper) : json_null(), "optimal",
                     bound->optimal, "seconds", bound->seconds, "certified", bound->certified,
                     "kind", sw_bound_kind_name(bound->kind), "why", bound->why, "variables",
                     (json_int_t)bound->variables, "constraints", (json_int_t)bound->constraints,
                     "save_cost", bound->save_cost);
}
