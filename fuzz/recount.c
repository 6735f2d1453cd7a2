#include "fuzz/recount.h"

#include "core/support/arena.h"

#include <inttypes.h>

bool recount_flow(SwArena *arena, const SwProblem *problem, Finding *finding) {
    const SwFunction *fn = problem->function;
    const SwFrequencies *counts = &problem->frequencies;
    uint64_t *in = SW_NEW(arena, uint64_t, fn->block_count);
    in[0] = counts->unit;
    for (uint32_t edge = 0; edge < fn->edge_count; edge++)
        in[fn->edges[edge].to] += counts->edges[edge];
    for (uint32_t number = 0; number < fn->block_count; number++) {
        const SwBlock *block = &fn->blocks[number];
        uint64_t out = counts->exits[number];
        for (uint32_t i = 0; i < block->edge_count; i++)
            out += counts->edges[block->first_edge + i];
        if (in[number] != counts->blocks[number] || out != in[number] || out > INT64_MAX)
            return finding_set(finding, "cost", "flow",
                               "block %s of @%s has a frequency of %" PRIu64 ", but %" PRIu64
                               " flow in and %" PRIu64 " out",
                               block->name, fn->name, counts->blocks[number], in[number], out);
    }
    return true;
}

bool recount_traffic(const SwProgram *source, const SwRun *before, const SwProgram *allocated,
                     const SwRun *after, Finding *finding) {
    /* A profile counts whole blocks. And an undefined value may send two runs down different paths
     * to the same result. */
    if (before->end != SW_RUN_EXITED || before->left_a_block || before->poison.place ||
        sw_runs_inconclusive(before, after))
        return true;
    SwTraffic priced = {0};
    for (uint32_t i = 0; i < source->symbol_count; i++) {
        if (!source->symbols[i].function)
            continue;
        SwProblem problem = {source->symbols[i].function, 0, before->profile[i],
                             sw_default_weights};
        SwCost cost = sw_cost(&problem, allocated->symbols[i].function);
        priced.loads += cost.weighted_loads;
        priced.stores += cost.weighted_stores;
    }
    return (priced.loads == after->traffic.loads && priced.stores == after->traffic.stores) ||
           finding_set(finding, "cost", "miscount",
                       "the cost counts %" PRIu64 " loads and %" PRIu64
                       " stores, and the run %" PRIu64 " and %" PRIu64,
                       priced.loads, priced.stores, after->traffic.loads, after->traffic.stores);
}
