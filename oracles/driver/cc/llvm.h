/* One module of a C compiler's job, on one of LLVM's machines. */
#ifndef SW_ORACLES_DRIVER_CC_LLVM_H
#define SW_ORACLES_DRIVER_CC_LLVM_H

#include "core/llvm/run.h"
#include "oracles/driver/cc/job.h"
#include "oracles/driver/settings.h"

/* Finds the settings' LLVM, and sets its code generator up as the job would set up clang's. */
bool sw_cc_driver(SwArena *arena, const SwCcJob *job, const SwSettings *settings,
                  SwLlvmDriver *driver, SwError *error);

typedef struct {
    const SwCcJob *job;
    const SwSettings *settings;
    const SwAllocator *allocator;
    const SwLlvmDriver *driver;
    const char *path; /* of the source */
    SwStream bitcode;
} SwCcModule;

/* The object or the assembly; `bytes` is NULL on failure. `*notes` is for the user. */
SwStream sw_cc_generate(SwArena *arena, const SwCcModule *module, SwStream *notes, SwError *error);

#endif
