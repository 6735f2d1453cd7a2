/* Colouring with k colours as satisfiability. The Boolean x(v,c) says that v may take colour c.
 *
 *     x(v,0) or ... or x(v,k-1)     for each vertex v
 *     not x(u,c) or not x(v,c)      for each edge uv and colour c
 *
 * Colours are interchangeable, and a refutation would have to try each renaming. Two more rules
 * prevent that, and any colouring can be renamed to obey both:
 *
 *     x(q_i,i)                                   for the vertices q_0 to q_(p-1) of a clique
 *     x(v,c) implies x(u,c-1) for some u < v     for each colour c > p, and the first few v
 */
#include "oracles/color/decide.h"

#include "oracles/solver/context.h"

enum { ORDERED_VERTICES = 32 };

typedef struct {
    Z3_context z3;
    Z3_solver solver;
    const SwGraph *graph;
    uint32_t colors;
    Z3_ast *takes, *avoids; /* x and its negation, a row of `colors` for each vertex */
} Encoding;

static size_t cell(const Encoding *encoding, uint32_t vertex, uint32_t color) {
    return (size_t)vertex * encoding->colors + color;
}

static void add_clause(const Encoding *encoding, const Z3_ast *literals, uint32_t count) {
    Z3_solver_assert(encoding->z3, encoding->solver, Z3_mk_or(encoding->z3, count, literals));
}

static void add_vertex(Encoding *encoding, uint32_t vertex) {
    Z3_context z3 = encoding->z3;
    for (uint32_t color = 0; color < encoding->colors; color++) {
        size_t at = cell(encoding, vertex, color);
        encoding->takes[at] = Z3_mk_fresh_const(z3, "x", Z3_mk_bool_sort(z3));
        encoding->avoids[at] = Z3_mk_not(z3, encoding->takes[at]);
    }
    add_clause(encoding, &encoding->takes[cell(encoding, vertex, 0)], encoding->colors);
}

static void add_edge(const Encoding *encoding, uint32_t one, uint32_t other) {
    for (uint32_t color = 0; color < encoding->colors; color++) {
        Z3_ast either[] = {encoding->avoids[cell(encoding, one, color)],
                           encoding->avoids[cell(encoding, other, color)]};
        add_clause(encoding, either, 2);
    }
}

static void add_graph(Encoding *encoding) {
    for (uint32_t vertex = 0; vertex < encoding->graph->key_count; vertex++) {
        add_vertex(encoding, vertex);
        SwList neighbours = sw_list(encoding->graph, vertex);
        for (uint32_t i = 0; i < neighbours.count; i++)
            if (neighbours.at[i] < vertex)
                add_edge(encoding, neighbours.at[i], vertex);
    }
}

static void break_symmetry(const Encoding *encoding, SwList clique) {
    for (uint32_t i = 0; i < clique.count; i++)
        add_clause(encoding, &encoding->takes[cell(encoding, clique.at[i], i)], 1);
    uint32_t ordered = SW_MIN(encoding->graph->key_count, ORDERED_VERTICES);
    for (uint32_t color = clique.count + 1; color < encoding->colors; color++) {
        Z3_ast literals[ORDERED_VERTICES];
        for (uint32_t vertex = 0; vertex < ordered; vertex++) {
            literals[vertex] = encoding->avoids[cell(encoding, vertex, color)];
            add_clause(encoding, literals, vertex + 1);
            literals[vertex] = encoding->takes[cell(encoding, vertex, color - 1)];
        }
    }
}

/* The first colour that the model lets the vertex take, or SW_NONE. */
static uint32_t color_in(const Encoding *encoding, Z3_model model, uint32_t vertex) {
    for (uint32_t color = 0; color < encoding->colors; color++)
        if (sw_z3_holds(encoding->z3, model, encoding->takes[cell(encoding, vertex, color)]))
            return color;
    return SW_NONE;
}

static void read_model(const Encoding *encoding, uint32_t *colors) {
    Z3_model model = Z3_solver_get_model(encoding->z3, encoding->solver);
    Z3_model_inc_ref(encoding->z3, model);
    for (uint32_t vertex = 0; vertex < encoding->graph->key_count; vertex++)
        colors[vertex] = color_in(encoding, model, vertex);
    Z3_model_dec_ref(encoding->z3, model);
}

SwColorability sw_ask_z3(SwArena *arena, const SwGraph *graph, SwList clique,
                         SwColorQuestion question, uint32_t *colors) {
    size_t cells = (size_t)graph->key_count * question.colors;
    Z3_context z3 = sw_z3_context();
    Encoding encoding = {.z3 = z3,
                         .solver = sw_z3_finite_solver(z3, question.max_conflicts),
                         .graph = graph,
                         .colors = question.colors,
                         .takes = SW_NEW(arena, Z3_ast, cells),
                         .avoids = SW_NEW(arena, Z3_ast, cells)};
    add_graph(&encoding);
    break_symmetry(&encoding, clique);
    Z3_lbool answer = Z3_solver_check(z3, encoding.solver);
    if (answer == Z3_L_TRUE)
        read_model(&encoding, colors);
    Z3_solver_dec_ref(z3, encoding.solver);
    Z3_del_context(z3);
    if (answer == Z3_L_UNDEF)
        return SW_UNDECIDED;
    return answer == Z3_L_TRUE ? SW_COLORABLE : SW_UNCOLORABLE;
}
