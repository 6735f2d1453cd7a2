/* Preferencing: which of the registers that are free for a part it should take. */
#ifndef SW_ALLOC_SWCC_PREFER_H
#define SW_ALLOC_SWCC_PREFER_H

#include "core/alloc/swcc/parts.h"

/* `first_reg` gives, by value, the register of its best part so far, or SW_NO_REG. */
SwReg sw_swcc_prefer(const SwccSplitter *splitter, const SwccPart *part, const SwReg *first_reg);

#endif
