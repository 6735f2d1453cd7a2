/* What the steps of loop interchange share. A nest has this shape:
 *
 *     head:  a chain of blocks from the outer header; one of them may skip to the tail
 *     body:  the inner loop, with any control flow, and left only at its latch
 *     tail:  a chain of blocks to the outer latch, which alone leaves the nest
 *
 * A step that may object returns its reason, or else NULL. */
#ifndef SW_INTERCHANGE_NEST_H
#define SW_INTERCHANGE_NEST_H

#include "core/analysis/cfg.h"

enum { OUTER, INNER, LOOPS };

/* What a value changes with, inside its nest. A value with none of these is invariant. */
enum { WITH_OUTER = 1 << OUTER, WITH_INNER = 1 << INNER, WITH_DATA = 4 };

typedef struct {
    uint32_t inst;   /* that defines it, or SW_NONE */
    uint32_t block;  /* of its definition */
    uint32_t param;  /* its position, for a block parameter */
    uint32_t reads;  /* in the whole function */
    uint32_t writes; /* likewise; one more if it may be read before any */
    /* The rest means something only for the nest that defines it. */
    uint8_t varies;
    bool is_counter; /* a header's parameter that steps by an invariant from an invariant */
    SwVar total;     /* the outer parameter whose running total it holds, or SW_NONE */
    uint32_t reads_inside;
} NestVar;

/* The edges that enter a loop (SW_NONE if there are several), repeat it and leave it. */
typedef struct {
    uint32_t header, entry, back, exit;
} NestLoop;

typedef struct {
    SwArena *arena;
    const SwFunction *fn;
    const SwCfg *cfg;
    NestVar *vars;
    NestLoop loops[LOOPS];
    uint32_t skip;             /* the edge from the head to the tail, or SW_NONE */
    SwIds blocks;              /* the head's, the body's and the tail's, definitions before uses */
    uint32_t body_at, tail_at; /* in `blocks` */
} Nest;

static inline const SwBlock *nest_header(const Nest *nest, int loop) {
    return &nest->fn->blocks[nest->loops[loop].header];
}

static inline uint32_t nest_source(const Nest *nest, uint32_t edge) {
    return nest->cfg->preds.edge_from[edge];
}

/* The branch that chooses `edge`. */
static inline const SwInst *nest_branch(const Nest *nest, uint32_t edge) {
    return sw_terminator(nest->fn, &nest->fn->blocks[nest_source(nest, edge)]);
}

static inline SwVar nest_arg(const Nest *nest, uint32_t edge, uint32_t param) {
    return sw_args(nest->fn, &nest->fn->edges[edge])[param];
}

static inline bool nest_defines(const Nest *nest, SwVar var) {
    return var != SW_NONE && nest->vars[var].writes == 1 && nest->vars[var].block != SW_NONE &&
           sw_loop_holds(nest->cfg, nest->loops[OUTER].header, nest->vars[var].block);
}

static inline unsigned nest_varies(const Nest *nest, SwVar var) {
    return nest_defines(nest, var) ? nest->vars[var].varies : 0;
}

/* Fills in the rest of `nest` from its two headers. */
const char *sw_nest_shape(Nest *nest);

/* Finds the counters, and what each value varies with. */
const char *sw_nest_counters(Nest *nest);

/* Every other value that passes from one turn to the next must be a total that any order gives. */
const char *sw_nest_totals(Nest *nest);

/* Whether memory allows the swap and rewards it. `reason` is set either way. */
bool sw_nest_accesses(const Nest *nest, const char **reason);

/* The function with each of the nests swapped. */
SwFunction *sw_swap_nests(SwArena *arena, const SwFunction *fn, const Nest *nests, uint32_t count);

#endif
