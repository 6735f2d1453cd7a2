#ifndef SW_TARGET_RISCV64_H
#define SW_TARGET_RISCV64_H

#include "core/spillway.h"

extern const SwTarget sw_riscv64;

#endif
