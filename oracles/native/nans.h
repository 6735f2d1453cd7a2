/* IEEE 754 leaves the sign and payload of a computed NaN open, and QEMU and the interpreter choose
 * differently. */
#ifndef SW_NATIVE_NANS_H
#define SW_NATIVE_NANS_H

#include "core/spillway.h"

/* A copy of a program before allocation, in which every NaN that arithmetic or a call gives is at
 * once replaced by the positive quiet one. */
SwProgram *sw_settle_nans(SwArena *arena, const SwProgram *program);

#endif
