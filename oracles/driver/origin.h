/* What a program keeps of the LLVM code that it was made from. */
#ifndef SW_ORACLES_DRIVER_ORIGIN_H
#define SW_ORACLES_DRIVER_ORIGIN_H

#include "core/llvm/narrow.h"
#include "core/llvm/run.h"

struct SwMirOrigin {
    SwLlvmDriver driver;
    SwLlvmInput module;
    SwLlvmRun source; /* whose code was imported */
    SW_VEC(SwLlvmRun) runs;
    /* By symbol. A refusal is NULL where the import has a function. */
    SwLlvmImport *imports;
    const SwError **refusals;
};

#endif
