/* What decides the moves that a solution needs. An affinity is a move that equal registers would
 * save. */
#ifndef SW_BOUND_SPILL_AFFINITIES_H
#define SW_BOUND_SPILL_AFFINITIES_H

#include "oracles/bound/spill/witness.h"

/* When a segment needs its register. A time is a gap before an instruction, or a block's end. */
typedef struct {
    uint32_t from, until; /* both inclusive */
    SwRegSet allowed;     /* none for a segment that is in no register */
} SwSpan;

/* The ends are segments, or the number of segments plus a fixed register. */
typedef struct {
    uint32_t ends[2];
    int64_t weight;
} SwAffinity;

typedef struct {
    SwSpan *spans;           /* by segment */
    SW_VEC(SwAffinity) list; /* the heaviest first */
    SwRegSet popular;        /* some operand is fixed to each of these */
    uint32_t segment_count, time_count;
} SwAffinities;

SwAffinities sw_find_segment_affinities(SwArena *arena, SwSolution solution, SwRegSet usable);

/* Registers for the segments, no two of which clash. */
typedef struct {
    SwAffinities affinities;
    SwReg *of_end;  /* SW_NO_REG for a segment that has none */
    SwRegSet *busy; /* by time */
} SwHomes;

/* The registers that the segment could take, other than its own. */
SwRegSet sw_free_homes(const SwHomes *homes, uint32_t seg);

/* The caller sees to it that no two segments clash once it has made all its changes. */
void sw_move_home(const SwHomes *homes, uint32_t seg, SwReg reg);

/* rehome.c: lets parts of each web change to another register, while that saves moves. */
void sw_improve_homes(SwArena *arena, const SwHomes *homes, bool is_hasty);

#endif
