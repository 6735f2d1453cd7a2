/* Live-range splitting: grows a part of the current range that one register can serve. */
#ifndef SW_ALLOC_SWCC_PARTS_H
#define SW_ALLOC_SWCC_PARTS_H

#include "core/alloc/swcc/range.h"
#include "core/support/heap.h"

/* Nodes of the range, the registers that are free at all of them, and what one would save. */
typedef struct {
    SwSet nodes;
    SwRegSet regs;
    double gain;
} SwccPart;

typedef struct {
    const SwccRange *range;
    const SwccDemand *demand; /* NULL without estimation */
    uint32_t reserve;
    SwRegSet *taken; /* by port */
    SwHeap frontier;
} SwccSplitter;

/* The registers that no other global has at the port, and that survive it. */
SwRegSet sw_swcc_vacant(const SwccSplitter *splitter, uint32_t port);

/* Those of them that the reserve leaves to globals. */
SwRegSet sw_swcc_allowed(const SwccSplitter *splitter, uint32_t port);

/* Whether a register held at this node, or along this link, is one that a segment needs itself. */
bool sw_swcc_node_is_demanded(const SwccSplitter *splitter, const SwccNode *node);
bool sw_swcc_link_is_demanded(const SwccSplitter *splitter, const SwccLink *link);

/* Grows from `seed` over nodes that have no register, by the busiest link first, while one of
 * `regs` stays free. Keeps the prefix that gains most, which is empty if none gains. It gives up
 * after looking at `patience` links in vain. */
void sw_swcc_grow(SwccSplitter *splitter, uint32_t seed, SwRegSet regs, uint32_t patience,
                  SwccPart *part);

#endif
