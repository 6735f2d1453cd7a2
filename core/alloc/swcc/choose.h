/* Which register a value gets in the local phase, and which value gives one up when none is free.
 */
#ifndef SW_ALLOC_SWCC_CHOOSE_H
#define SW_ALLOC_SWCC_CHOOSE_H

#include "core/alloc/swcc/file.h"
#include "core/alloc/swcc/journal.h"
#include "core/alloc/swcc/pressure.h"

typedef struct {
    SwccFile file;
    bool by_benefit;      /* rather than by the furthest next use */
    SwccCount *fat_below; /* by place of the profile: the fat points of its segment before it */
    /* Of the current step. */
    const SwccSegment *segment;
    uint32_t step;
    SwRegSet grant, exit_regs;
    SwccJournal *journal; /* or NULL */
} SwccChooser;

typedef struct {
    SwVar value;
    SwRegSet avoid;
    SwReg wish;
    bool optional; /* it may stay out of the registers, if it is itself the best to spill */
} SwccRequest;

/* A register that is now vacant, or SW_NO_REG. */
SwReg sw_swcc_choose(SwccChooser *chooser, SwccRequest request);

#endif
