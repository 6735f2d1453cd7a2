/* A problem whose bound holds for LLVM's code itself, in which an allocator may do more than to an
 * imported function. docs/optimum.md lists what. Only the bound may be asked of it: it is no valid
 * function. */
#ifndef SW_ORACLES_LLVM_RELAX_H
#define SW_ORACLES_LLVM_RELAX_H

#include "oracles/llvm/liberties.h"

/* `problem` is that of the import's function. The possible liberties become those of the result,
 * which has the same instructions and operands. */
SwProblem sw_llvm_relax(SwArena *arena, const SwProblem *problem, const SwLlvmImport *import,
                        SwLiberty *liberties);

#endif
