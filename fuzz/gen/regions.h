/* What the statements with blocks of their own are made of. */
#ifndef SW_FUZZ_GEN_REGIONS_H
#define SW_FUZZ_GEN_REGIONS_H

#include "fuzz/gen/state.h"

/* A block whose parameters are the cells of a window, and perhaps one more integer. */
typedef struct Join {
    uint32_t block;
    Window window;
    bool extra;
    const struct Join *outer;
} Join;

/* A statement with blocks of its own, and what it must put back when it ends. */
typedef struct {
    Join exit;
    Window outer_window;
    SwVar *at_start[SW_CLASSES];
} Region;

Join new_join(Gen *gen, bool extra);

/* The arguments are the window's cells, rotated by `turn`, and then `extra` if the join has one. */
void edge_to(Gen *gen, const Join *join, uint32_t turn, SwVar extra);

/* An edge to a join whose extra parameter takes any value at all. */
void drawn_edge_to(Gen *gen, Gene *gene, const Join *join);
void jump_to(Gen *gen, Gene *gene, const Join *join);
void weigh_last_edges(Gen *gen, Gene *gene, uint32_t count);

/* Returns the extra parameter, or `otherwise` if there is none. */
SwVar enter_join(Gen *gen, const Join *join, SwVar otherwise);

void open_region(Gen *gen, Gene *gene, Region *region);
void close_region(Gen *gen, Gene *gene, const Region *region);

/* Enters a block that is reached straight from the region's start. */
void enter_arm(Gen *gen, const Region *region, uint32_t block);

#endif
