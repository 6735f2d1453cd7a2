#include "cli/graphs.h"

const char *class_name(SwClass cls) { return cls == SW_INT ? "integer" : "float"; }

static ClassGraph class_graph(SwArena *arena, const SwFunction *fn, const SwInterference *whole,
                              SwClass cls) {
    ClassGraph result = {0};
    uint32_t *vertex = sw_new_ids(arena, whole->nodes.count);
    for (SwVar var = 0; var < fn->var_count; var++) {
        if (fn->vars[var].cls != cls)
            continue;
        vertex[var] = result.vars.count;
        SW_PUSH(arena, result.vars, var);
    }
    SwPairs edges = {0};
    for (uint32_t i = 0; i < whole->edges.count; i++) {
        SwPair edge = {vertex[whole->edges.at[i].key], vertex[whole->edges.at[i].item]};
        if (edge.key != SW_NONE && edge.item != SW_NONE)
            SW_PUSH(arena, edges, edge);
    }
    result.graph = sw_graph_new(arena, &edges, result.vars.count);
    return result;
}

bool class_graphs(SwArena *arena, const SwHomes *homes, ClassGraph *graphs, SwError *error) {
    const SwFunction *fn = homes->problem->function;
    SwPressure pressure = sw_pressure(arena, fn, &homes->liveness);
    uint64_t peak = SW_MAX(pressure.peak[SW_INT], pressure.peak[SW_FLOAT]);
    if (peak * fn->inst_count > MAX_INTERFERENCE_EDGES)
        return sw_refuse(error, 0,
                         "function %s: its interference graph may pass the limit of %u edges",
                         fn->name, MAX_INTERFERENCE_EDGES);
    SwInterference whole = sw_interference(arena, homes);
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++)
        graphs[cls] = class_graph(arena, fn, &whole, cls);
    return true;
}

const SwAllocator *observed_briggs(SwArena *arena, const SwAllocator *briggs,
                                   void (*observe)(void *context, const SwBriggsRound *round),
                                   void *context) {
    SwBriggsSettings *settings = SW_NEW(arena, SwBriggsSettings, 1);
    if (briggs->settings)
        *settings = *(const SwBriggsSettings *)briggs->settings;
    settings->observe = observe;
    settings->context = context;
    SwAllocator *copy = sw_copy(arena, briggs, 1, sizeof *copy);
    copy->settings = settings;
    return copy;
}
