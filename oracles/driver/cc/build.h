/* Carries out a C compiler's job: clang reads the C, we allocate and check it, and Alpha's GCC
 * assembles and links. On LLVM's machines, LLVM does all but allocate. */
#ifndef SW_ORACLES_DRIVER_CC_BUILD_H
#define SW_ORACLES_DRIVER_CC_BUILD_H

#include "oracles/driver/cc/job.h"
#include "oracles/driver/settings.h"

typedef struct {
    const SwCcJob *job;
    const SwSettings *settings;
    const SwAllocator *allocator;
    /* Receives what another program has printed for the user. */
    void (*relay)(SwStream output, SwStream errors);
} SwCcBuild;

/* Stops at the first failure, and `*culprit` is then its file or NULL. The message is empty if
 * what was relayed says it all. */
bool sw_cc_build(SwArena *arena, const SwCcBuild *build, const char **culprit, SwError *error);

#endif
