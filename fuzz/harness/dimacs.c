/* The DIMACS reader: it refuses with a cause, or gives a simple graph that survives writing. */
#include "oracles/color/dimacs.h"

#include "fuzz/harness/harness.h"
#include "fuzz/random.h"

#include <string.h>

/* Edges as a sum that does not depend on their order. `flipped` takes each from its other end. */
static uint64_t edge_sum(const SwGraph *graph, bool flipped) {
    uint64_t sum = 0;
    for (uint64_t a = 0; a < graph->key_count; a++)
        for (uint32_t i = graph->start[a]; i < graph->start[a + 1]; i++) {
            uint64_t b = graph->items[i];
            sum += random_next(&(Random){flipped ? b << 32 | a : a << 32 | b});
        }
    return sum;
}

static bool is_simple(SwArena *arena, const SwGraph *graph) {
    uint32_t *listed_by = sw_new_ids(arena, graph->key_count);
    for (uint32_t a = 0; a < graph->key_count; a++)
        for (uint32_t i = graph->start[a]; i < graph->start[a + 1]; i++) {
            uint32_t b = graph->items[i];
            if (b >= graph->key_count || b == a || listed_by[b] == a)
                return false;
            listed_by[b] = a;
        }
    return edge_sum(graph, false) == edge_sum(graph, true);
}

bool judge_dimacs(SwArena *arena, const Case *input, Finding *finding) {
    SwError error = {0};
    SwDimacs first = {0};
    SwDimacs second = {0};
    if (!sw_dimacs_read(arena, (const char *)input->bytes.at, input->bytes.size, &first, &error))
        return (error.status == SW_BAD_INPUT && error.message[0]) ||
               finding_set(finding, "dimacs", "no-cause", "the text is refused with no cause");
    const SwGraph *graph = &first.graph;
    if (!is_simple(arena, graph) || graph->start[graph->key_count] != 2 * first.edges)
        return finding_set(finding, "dimacs", "not-simple",
                           "the graph has a loop, or a repeated, one-way or uncounted edge");
    const char *text = sw_dimacs_write(arena, graph);
    if (!sw_dimacs_read(arena, text, strlen(text), &second, &error))
        return finding_set(finding, "dimacs", "refuses-written", "%s", error.message);
    return (second.graph.key_count == graph->key_count &&
            edge_sum(&second.graph, false) == edge_sum(graph, false)) ||
           finding_set(finding, "dimacs", "round-trip", "writing and reading changes the graph");
}
