/* The verdict on one function of a run of LLVM, and what its allocation costs. */
#ifndef SW_ORACLES_LLVM_JUDGE_H
#define SW_ORACLES_LLVM_JUDGE_H

#include "core/ir/prices.h"
#include "core/llvm/narrow.h"
#include "core/llvm/run.h"

enum { SW_LLVM_PASSES = SW_PROBE_COPY_PROPAGATION + 1 };

typedef struct {
    /* By SwProbePass: whether it ran, and the worst that came of its runs. */
    bool ran[SW_LLVM_PASSES];
    SwStatus status[SW_LLVM_PASSES];
    /* Of the failure that is reported. Each is NULL or 0 if it is not known. */
    const char *pass; /* as llc knows it */
    const char *source_file;
    uint32_t source_line;
} SwLlvmVerdict;

/* Checks every pass. The error is the first finding, or else the first refusal; it does not
 * name the function, and its line is one of the run's `after`. */
bool sw_judge_llvm(SwArena *arena, const SwLlvmRun *run, const char *function,
                   SwLlvmVerdict *verdict, SwError *error);

/* As llc knows it, with "regalloc" for an allocator that is not known. */
const char *sw_llvm_pass_name(const SwLlvmRun *run, SwProbePass pass);

/* For a function that has passed. It fills in `frequencies`. LLVM
 * adds the saves later; each callee-saved register that is written is charged one on entry, and a
 * restore at each return. */
SwCost sw_llvm_cost(SwArena *arena, const SwLlvmDump *dump, const SwLlvmFunction *fn,
                    SwPrices prices, SwFrequencies *frequencies);

/* The same, where the function was imported and has that problem. Fails if the run is no allocation
 * of the import's code. */
bool sw_llvm_cost_beside(SwArena *arena, const SwProblem *problem, const SwLlvmImport *import,
                         const SwLlvmRun *run, SwCost *cost);

#endif
