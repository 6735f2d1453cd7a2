/* A web is a group of variables, joined by copies and block arguments, of which no two hold
 * different values at once. One location can serve them all, and the copies between them then
 * vanish. */
#ifndef SW_ANALYSIS_WEBS_H
#define SW_ANALYSIS_WEBS_H

#include "core/analysis/liveness.h"

/* Instruction i reads at position 2i and writes at 2i + 1. The end is not included. */
typedef struct {
    uint32_t start, end;
} SwSpan;

typedef struct {
    SwVar *of_var;    /* the variable that stands for its web */
    SwSpan *extents;  /* by such a variable, if eligible: from first to last; else empty */
    bool *live_param; /* by a block parameter's place in `edge_vars` */
} SwWebs;

typedef enum {
    SW_WEBS_DISJOINT, /* no two variables of a web are live at once */
    SW_WEBS_SHARING   /* they may be, where copies within the web made them equal */
} SwWebRule;

/* Coalesces only variables in `eligible`, across the most frequent copies first. */
SwWebs sw_coalesce_webs(SwArena *arena, const SwProblem *problem, const SwLiveness *liveness,
                        const bool *eligible, SwWebRule rule);

/* By variable: its only definition, if that is rematerialisable; else SW_NONE. */
uint32_t *sw_find_remat_defs(SwArena *arena, const SwFunction *fn);

#endif
