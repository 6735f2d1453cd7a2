/* Works out, from the code alone, which variable each register and slot of an allocated function
 * is kept for. It serves pictures, and judges nothing: the function has passed the checker. */
#ifndef SW_CLI_EXPLAIN_TRACE_H
#define SW_CLI_EXPLAIN_TRACE_H

#include "core/support/arena.h"

/* A later instruction will read `var` from what `loc` holds now. */
typedef struct {
    SwVar var;
    SwLoc loc; /* a register, or SW_REGS plus an offset in the frame */
} Holding;

typedef SW_VEC(Holding) Holdings;

/* Where a block of the allocated function came from. */
typedef struct {
    uint32_t block; /* of the source */
    uint32_t edge;  /* the source's edge out of that block whose edits it holds; or SW_NONE */
} BlockOrigin;

/* By block of `allocated`. */
BlockOrigin *block_origins(SwArena *arena, const SwFunction *source, const SwFunction *allocated);

static inline uint64_t origin_frequency(const SwProblem *problem, BlockOrigin origin) {
    return origin.edge == SW_NONE ? problem->frequencies.blocks[origin.block]
                                  : problem->frequencies.edges[origin.edge];
}

/* Sees what is held just before each instruction, from the last instruction to the first. */
typedef void TraceVisitor(void *context, uint32_t inst, const Holdings *held);

/* By instruction of `allocated`: the variable that an edit carries, or SW_NONE. `visit` may be
 * NULL. */
SwVar *trace_values(SwArena *arena, const SwFunction *source, const SwFunction *allocated,
                    TraceVisitor *visit, void *context);

#endif
