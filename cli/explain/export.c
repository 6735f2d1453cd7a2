#include "cli/explain/export.h"

#include "cli/explain/listing.h"
#include "cli/graphs.h"
#include "cli/table.h"
#include "core/text/print.h"
#include "oracles/color/dimacs.h"

/* The interference graphs of all the functions, numbered as one. */
typedef struct {
    Strings names; /* by vertex */
    SwIds ends;    /* by function: the vertex after its last */
    SwPairs edges; /* each once, the lower end first */
} Union;

static const SwFunction *function_at(const Input *input, uint32_t place) {
    return input->program->symbols[input->functions.at[place]].function;
}

static void add_class(SwArena *arena, const SwFunction *fn, const ClassGraph *part, Union *whole) {
    uint32_t first = whole->names.count;
    for (uint32_t vertex = 0; vertex < part->vars.count; vertex++) {
        SW_PUSH(arena, whole->names, var_text(arena, fn, part->vars.at[vertex]));
        SwList neighbours = sw_list(&part->graph, vertex);
        for (uint32_t i = 0; i < neighbours.count; i++)
            if (neighbours.at[i] > vertex)
                SW_PUSH(arena, whole->edges, (SwPair){first + vertex, first + neighbours.at[i]});
    }
}

static bool add_function(SwArena *arena, const SwFunction *fn, Union *whole, SwError *error) {
    SwArena *scratch = cli_arena();
    SwProblem problem = sw_problem(scratch, fn, (SwRegLimit){0});
    SwPreds preds = sw_preds(scratch, fn);
    SwHomes homes;
    ClassGraph graphs[SW_CLASSES];
    bool built = sw_homes(scratch, &problem, &preds, &homes, error) &&
                 class_graphs(scratch, &homes, graphs, error);
    for (int cls = 0; built && cls < SW_CLASSES; cls++)
        add_class(arena, fn, &graphs[cls], whole);
    SW_PUSH(arena, whole->ends, whole->names.count);
    sw_arena_free(scratch);
    return built;
}

static bool build_union(SwArena *arena, const Input *input, Union *whole, SwError *error) {
    *whole = (Union){0};
    for (uint32_t i = 0; i < input->functions.count; i++) {
        if (!add_function(arena, function_at(input, i), whole, error))
            return false;
        if (whole->edges.count > MAX_INTERFERENCE_EDGES)
            return sw_refuse(error, 0, "the graph passes the limit of %u edges; use --function",
                             MAX_INTERFERENCE_EDGES);
    }
    return true;
}

char *export_dimacs(SwArena *arena, const Input *input, const SwProgram *allocated,
                    SwError *error) {
    (void)allocated;
    Union whole;
    if (!build_union(arena, input, &whole, error))
        return NULL;
    SwText text = sw_text_new(arena);
    for (uint32_t i = 0, vertex = 0; i < whole.ends.count; i++) {
        sw_text_printf(&text, "c function %s\n", table_name(arena, function_at(input, i)->name));
        for (; vertex < whole.ends.at[i]; vertex++)
            sw_text_printf(&text, "c vertex %u %s\n", vertex + 1,
                           table_name(arena, whole.names.at[vertex]));
    }
    SwGraph graph = sw_graph_new(arena, &whole.edges, whole.names.count);
    sw_text_put(&text, sw_dimacs_write(arena, &graph));
    return text.chars;
}

/* Inside a quoted label, where a backslash starts an escape and '&' an entity. */
static void put_label(SwText *text, const char *label) {
    for (const char *at = table_name(text->arena, label); *at; at++) {
        if (*at == '"' || *at == '\\')
            sw_text_put(text, "\\");
        sw_text_add(text, at, 1);
        if (*at == '&')
            sw_text_put(text, "amp;");
    }
}

static void open_cluster(SwText *text, const Input *input, uint32_t place) {
    sw_text_printf(text, "  subgraph cluster_%u {\n    label = \"", place);
    put_label(text, function_at(input, place)->name);
    sw_text_put(text, "\";\n");
}

char *export_dot(SwArena *arena, const Input *input, const SwProgram *allocated, SwError *error) {
    (void)allocated;
    Union whole;
    if (!build_union(arena, input, &whole, error))
        return NULL;
    SwText text = sw_text_new(arena);
    sw_text_put(&text, "graph interference {\n");
    for (uint32_t i = 0, vertex = 0; i < whole.ends.count; i++) {
        open_cluster(&text, input, i);
        for (; vertex < whole.ends.at[i]; vertex++) {
            sw_text_printf(&text, "    v%u [label = \"", vertex + 1);
            put_label(&text, whole.names.at[vertex]);
            sw_text_put(&text, "\"];\n");
        }
        sw_text_put(&text, "  }\n");
    }
    for (uint32_t i = 0; i < whole.edges.count; i++)
        sw_text_printf(&text, "  v%u -- v%u;\n", whole.edges.at[i].key + 1,
                       whole.edges.at[i].item + 1);
    sw_text_put(&text, "}\n");
    return text.chars;
}

/* Graphviz limits the length of one quoted string, so each line is a string of its own. */
static void put_block(SwText *text, const SwFunction *fn, uint32_t place, uint32_t number) {
    const SwBlock *block = &fn->blocks[number];
    sw_text_printf(text, "    f%ub%u [label = \"", place, number);
    put_label(text, block->name);
    for (uint32_t i = 0; i < block->param_count; i++) {
        sw_text_put(text, i ? ", " : "(");
        put_label(text, var_text(text->arena, fn, sw_params(fn, block)[i]));
    }
    sw_text_put(text, block->param_count ? "):\\l\"" : ":\\l\"");
    for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
        SwText line = sw_text_new(text->arena);
        sw_print_inst(&line, fn, block, &fn->insts[at]);
        sw_text_put(text, "\n      + \"  ");
        put_label(text, line.chars);
        sw_text_put(text, "\\l\"");
    }
    sw_text_put(text, "];\n");
    for (uint32_t i = 0; i < block->edge_count; i++)
        sw_text_printf(text, "    f%ub%u -> f%ub%u;\n", place, number, place,
                       sw_edges(fn, block)[i].to);
}

char *export_cfg(SwArena *arena, const Input *input, const SwProgram *allocated, SwError *error) {
    (void)allocated, (void)error;
    SwText text = sw_text_new(arena);
    sw_text_put(&text, "digraph cfg {\n  node [shape = box, fontname = monospace];\n");
    for (uint32_t i = 0; i < input->functions.count; i++) {
        open_cluster(&text, input, i);
        for (uint32_t number = 0; number < function_at(input, i)->block_count; number++)
            put_block(&text, function_at(input, i), i, number);
        sw_text_put(&text, "  }\n");
    }
    sw_text_put(&text, "}\n");
    return text.chars;
}
