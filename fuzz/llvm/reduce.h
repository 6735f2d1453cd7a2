/* Shrinks a module of LLVM IR with llvm-reduce. */
#ifndef SW_FUZZ_LLVM_REDUCE_H
#define SW_FUZZ_LLVM_REDUCE_H

#include "fuzz/edit/reduce.h"
#include "fuzz/llvm/trial.h"

typedef struct {
    const SwLlvmDriver *driver;
    const char *tools; /* the folder of the harnesses, which has llvm-reduce's test */
    double seconds;    /* after which, or after a caught interrupt, the best so far stands */
} ModuleReducer;

/* `path` is a file that holds `module`. `arena` is emptied after each call. */
typedef bool ModuleInterest(void *context, SwArena *arena, const char *module, const char *path);

/* `*module` is itself interesting. Fails only if llvm-reduce cannot be started. */
bool reduce_module(SwArena *arena, ModuleReducer reducer, ModuleInterest *holds, void *context,
                   const char **module, SwError *error);

/* For as long as `input` breaks the same rule in the same pass, or crashes in the same way.
 * `*finding` is its failure, and then that of the result. NULL on an error. */
const char *reduce_failing_module(SwArena *arena, ModuleReducer reducer, Bytes input,
                                  double hang_seconds, Finding *finding, SwError *error);

#endif
