/* A function's control flow: predecessors, an order, and loops, irreducible ones included. */
#ifndef SW_ANALYSIS_CFG_H
#define SW_ANALYSIS_CFG_H

#include "core/ir/ir.h"
#include "core/support/graph.h"

typedef struct {
    uint32_t *edge_from; /* by edge */
    SwLists in_edges;    /* by block */
} SwPreds;

SwPreds sw_preds(SwArena *arena, const SwFunction *fn);

/* A loop is named by its header: the block by which a depth-first search first entered it. The
 * arrays are by block, and mean nothing for an unreachable one, save that its depth is 0. */
typedef struct {
    SwPreds preds;
    /* The reachable blocks. Each loop lies together, header first, and only an edge to the header
     * of a loop that holds it leads backwards. */
    uint32_t *order;
    uint32_t reachable;
    uint32_t *place;     /* in `order`; SW_NONE if unreachable */
    uint32_t *tree_edge; /* by which the search entered it */
    uint32_t *loop;      /* the innermost that holds it, or SW_NONE */
    uint32_t *outer;     /* for a header, the next loop out, or SW_NONE */
    uint32_t *size;      /* for a header, the blocks in its loop; else 1 */
    uint32_t *depth;
} SwCfg;

SwCfg sw_cfg(SwArena *arena, const SwFunction *fn);

static inline bool sw_loop_holds(const SwCfg *cfg, uint32_t header, uint32_t block) {
    return cfg->place[block] != SW_NONE && cfg->place[block] >= cfg->place[header] &&
           cfg->place[block] < cfg->place[header] + cfg->size[header];
}

#endif
