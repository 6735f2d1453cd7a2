/* What the other passes need to know of prices and of the control flow. */
#include "core/alloc/split/plan.h"
#include "core/ir/prices.h"

/* Even with no price on size, an instruction costs FRUGALITY / (instructions + SLACK) loads in each
 * call. To insert a tenth more code is then worth a load or so, and cold blocks stay clean. */
#define FRUGALITY 15.0
#define SLACK 1000

/* In a tangle, blocks with more than so many edges out lead to blocks with as many in. */
enum { TANGLE_DEGREE = 4 };

static void set_size_prices(SwPlan *plan) {
    const SwProblem *problem = plan->problem;
    double calls = (double)SW_MAX(problem->frequencies.blocks[0], 1);
    double own = FRUGALITY * problem->weights.load * calls / ((double)plan->fn->inst_count + SLACK);
    plan->size = SW_MAX((double)sw_size_price(problem), own);
    plan->load_size = (float)(plan->size / SW_MAX(problem->weights.load, 1)) + 1e-3F;
    plan->move_size = (float)(plan->size / SW_MAX(problem->weights.move, 1)) + 1e-3F;
}

/* Each edge counts for a little more than its runs, so that one which never runs has a share. */
static SwWay way_of(const SwPlan *plan, uint32_t edge) {
    uint32_t from = plan->cfg.preds.edge_from[edge];
    uint32_t to = plan->fn->edges[edge].to;
    uint32_t outs = plan->fn->blocks[from].edge_count;
    uint32_t ins = sw_list(&plan->cfg.preds.in_edges, to).count;
    float runs = (float)plan->problem->frequencies.edges[edge];
    float more = plan->load_size;
    return (SwWay){.frequency = runs,
                   .shares = {(runs + more) / (plan->frequencies[from] + more * (float)outs),
                              (runs + more) / (plan->frequencies[to] + more * (float)ins)},
                   .edges = 1,
                   .to = to,
                   .goes_back = plan->cfg.place[to] <= plan->cfg.place[from],
                   .is_tangled = outs > TANGLE_DEGREE && ins > TANGLE_DEGREE};
}

void sw_survey_ways(SwPlan *plan) {
    const SwFunction *fn = plan->fn;
    set_size_prices(plan);
    plan->cfg = sw_cfg(plan->arena, fn);
    plan->frequencies = SW_NEW_RAW(plan->arena, float, fn->block_count);
    for (uint32_t block = 0, place = plan->cfg.reachable; block < fn->block_count; block++) {
        plan->frequencies[block] = (float)plan->problem->frequencies.blocks[block];
        if (plan->cfg.place[block] == SW_NONE)
            plan->cfg.order[place++] = block;
    }
    plan->ways = SW_NEW_RAW(plan->arena, SwWay, fn->edge_count);
    plan->entries = SW_NEW(plan->arena, uint64_t, fn->block_count);
    for (uint32_t edge = 0; edge < fn->edge_count; edge++) {
        plan->ways[edge] = way_of(plan, edge);
        if (!plan->ways[edge].goes_back)
            plan->entries[fn->edges[edge].to] += plan->problem->frequencies.edges[edge];
    }
}
