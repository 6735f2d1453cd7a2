/* briggs's rounds: each one's graph, in the order that simplify took the nodes. */
#include "cli/explain/explain.h"
#include "cli/explain/listing.h"
#include "cli/graphs.h"
#include "core/support/text.h"

/* Over all rounds. A round that would pass it is recorded as null. */
#define MAX_SHOWN_EDGES 600000U

typedef struct {
    Explanation *explanation;
    SwUsage *usage;
    json_t *rounds;
    uint32_t edges;
} Watcher;

/* A node after coalescing. */
typedef struct {
    SwVar var; /* its own; for a temporary, the one that it is a piece of */
    uint32_t place, members;
    double cost;
} Node;

static Node *describe_nodes(const Watcher *watcher, SwArena *arena, const SwBriggsRound *round) {
    const SwFunction *fn = watcher->explanation->problem->function;
    Node *nodes = SW_NEW(arena, Node, round->built->nodes.count);
    for (uint32_t operand = 0; operand < fn->operand_count; operand++)
        if (round->built->node_of[operand] != SW_NONE && fn->operands[operand].var != SW_NONE)
            nodes[round->built->node_of[operand]].var = fn->operands[operand].var;
    for (SwVar var = 0; var < fn->var_count; var++) {
        nodes[var].var = var;
        nodes[round->merged_into[var]].members++;
        nodes[round->merged_into[var]].cost += watcher->usage[var].cost;
    }
    for (uint32_t place = 0; place < round->trial->removed.count; place++)
        nodes[round->trial->removed.at[place]].place = place;
    return nodes;
}

/* "later" lists the neighbours that were still there when the node was removed. */
static json_t *node_json(const Watcher *watcher, const SwBriggsRound *round, const Node *nodes,
                         uint32_t number) {
    const SwProblem *problem = watcher->explanation->problem;
    const Node *node = &nodes[number];
    SwReg color = round->trial->colors[number];
    SwList neighbours = sw_list(&round->coalesced->graph, number);
    json_t *later = json_array();
    for (uint32_t i = 0; i < neighbours.count; i++)
        if (nodes[neighbours.at[i]].place > node->place)
            json_array_append_new(later, json_integer(nodes[neighbours.at[i]].place));
    return json_pack("{si si si sf sb so so}", "var", node->var, "members", node->members, "room",
                     sw_reg_count(round->coalesced->nodes.at[number].allowed), "cost",
                     node->cost * sw_cost_value(problem, 1), "forced", round->trial->forced[number],
                     "reg", id_json(color == SW_NO_REG ? SW_NONE : color), "later", later);
}

static void note_spills(const Watcher *watcher, const SwBriggsRound *round) {
    const Explanation *explanation = watcher->explanation;
    for (SwVar var = 0; var < explanation->problem->function->var_count; var++) {
        uint32_t node = round->merged_into[var];
        if (!round->spilled[var] || explanation->notes[var])
            continue;
        explanation->notes[var] =
            round->trial->forced[node]
                ? sw_format(explanation->arena,
                            "got no colour in round %zu (%u neighbours, %u registers open to it)",
                            json_array_size(watcher->rounds) + 1,
                            sw_list(&round->coalesced->graph, node).count,
                            sw_reg_count(round->coalesced->nodes.at[node].allowed))
                : "was spilled before colouring, to thin out hundreds of live values";
    }
}

static void observe(void *context, const SwBriggsRound *round) {
    Watcher *watcher = context;
    const SwGraph *graph = &round->coalesced->graph;
    uint32_t edges = graph->start[graph->key_count] / 2;
    note_spills(watcher, round);
    if (edges > MAX_SHOWN_EDGES - watcher->edges) {
        json_array_append_new(watcher->rounds, json_null());
        return;
    }
    watcher->edges += edges;
    SwArena *arena = cli_arena();
    const Node *nodes = describe_nodes(watcher, arena, round);
    json_t *list = json_array();
    for (uint32_t place = 0; place < round->trial->removed.count; place++)
        json_array_append_new(list,
                              node_json(watcher, round, nodes, round->trial->removed.at[place]));
    json_array_append_new(watcher->rounds, json_pack("{so}", "nodes", list));
    sw_arena_free(arena);
}

const SwAllocator *watch_briggs(Explanation *explanation, const SwAllocator *allocator) {
    if (allocator->allocate != sw_briggs.allocate)
        return allocator;
    Watcher *watcher = SW_NEW(explanation->arena, Watcher, 1);
    *watcher = (Watcher){
        explanation, sw_measure_usage(explanation->arena, &explanation->homes, &explanation->cfg),
        json_array(), 0};
    json_object_set_new(explanation->json, "rounds", watcher->rounds);
    return observed_briggs(explanation->arena, allocator, observe, watcher);
}
