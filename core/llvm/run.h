/* Runs LLVM's allocators under the probe, or has it read what they left in files. */
#ifndef SW_LLVM_RUN_H
#define SW_LLVM_RUN_H

#include "core/llvm/dump.h"
#include "core/llvm/mir_text.h"
#include "core/llvm/toolchain.h"

/* One LLVM, set up for one machine. */
typedef struct {
    SwLlvm llvm;
    const char *probe;
    const char *triple;
    const char *llc; /* to run in place of the probe's own pipeline; or NULL */
    SwStrings flags; /* more options for llc */
    bool every_fold; /* an allocator's stage lists each fold that the target has, made or not */
} SwLlvmDriver;

typedef struct {
    const char *name;   /* as in "llvm-greedy" */
    const char *pass;   /* as llc knows it */
    const char *option; /* for llc */
} SwLlvmAllocator;

/* Greedy is first, and one with no name is last. */
extern const SwLlvmAllocator sw_llvm_allocators[];

/* In either letter case; or NULL. */
const SwLlvmAllocator *sw_llvm_allocator(const char *name);

/* The triple that a --target stands for: x86_64, aarch64 and riscv64 are on Linux, and any other
 * triple is itself. NULL if it is neither. */
const char *sw_llvm_triple(SwArena *arena, const char *target);

bool sw_is_riscv64(const char *triple);

/* `program`, with the options that llc and the probe share. */
SwStrings sw_llvm_command(SwArena *arena, const SwLlvmDriver *driver, const char *program);

/* What tells the probe to run that allocator. */
const char *sw_llvm_probe_option(const SwLlvmAllocator *allocator);

/* LLVM IR as text or bitcode, or MIR before allocation. */
typedef struct {
    SwStream module;
    const SwMirText *mir; /* in place of `module`; else NULL */
} SwLlvmInput;

/* What one allocator, or the passes between two files, made of a module. */
typedef struct {
    const char *allocator; /* its name, or the file's */
    const char *pass;      /* the allocator's, as llc knows it; NULL if that is not known */
    const SwLlvmDump *dump;
    const SwMirText *after; /* the user's file, if the result came from one; else NULL */
} SwLlvmRun;

/* The fast allocator is given other code than the rest. */
bool sw_llvm_is_fast(const SwLlvmRun *run);

/* Each fails if no function comes through. One that LLVM could not finish has a `failure`. An error
 * has a line only if it is in the input. */
bool sw_llvm_allocate(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput input,
                      const SwLlvmAllocator *allocator, SwLlvmRun *run, SwError *error);

/* Stops as soon as it has the code that greedy would be given. */
bool sw_llvm_prepare(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput input, SwLlvmRun *run,
                     SwError *error);

typedef struct {
    const char *path;
    bool is_assembly;
    SwStream plan; /* steps of plan.h, for greedy's stage; may be empty */
} SwLlvmOutput;

/* Runs the whole pipeline. Fails unless the file is made; `run` may have a dump even so. */
bool sw_llvm_compile(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput input,
                     const SwLlvmAllocator *allocator, SwLlvmOutput output, SwLlvmRun *run,
                     SwError *error);

/* `*in_after` says which of the two an error is in. */
bool sw_llvm_compare(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput before,
                     const SwMirText *after, SwLlvmRun *run, bool *in_after, SwError *error);

/* Runs llc as the probe's pipeline would, with `options` besides, which end with NULL. Fails if llc
 * does. */
bool sw_llvm_run_llc(SwArena *arena, const SwLlvmDriver *driver, SwStream module,
                     const char *const *options, SwProcess *run, SwError *error);

#endif
