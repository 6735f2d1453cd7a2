/* Input for LLVM's machines, and LLVM's allocators. Such a program has a symbol for each function.
 * Those that fit two files of whole registers also have a SwFunction. */
#ifndef SW_ORACLES_DRIVER_LLVM_H
#define SW_ORACLES_DRIVER_LLVM_H

#include "oracles/driver/input.h"
#include "oracles/evaluate.h"
#include "oracles/llvm/judge.h"

/* The machine of LLVM's that the file is for, or NULL. */
const char *sw_llvm_triple_of(SwArena *arena, const char *path, const SwSettings *settings);

/* Whether this file of C, C++, LLVM IR or MIR is for one of LLVM's machines. */
bool sw_goes_to_llvm(SwArena *arena, const char *path, const SwSettings *settings);

/* For `check`: it needs no import. Off RISC-V its default is greedy, unless it runs others beside
 * that. */
void sw_prepare_to_check(SwArena *arena, SwStrings paths, SwSettings *settings);

/* The settings' LLVM, or else the one that is usual for the machine. */
bool sw_choose_llvm(SwArena *arena, const char *triple, const SwSettings *settings, SwLlvm *llvm,
                    SwError *error);

/* Finds that LLVM, and builds its probe if need be. */
bool sw_llvm_driver(SwArena *arena, const char *triple, const SwSettings *settings,
                    SwLlvmDriver *driver, SwError *error);

/* Compiles C and C++ with the driver's own clang, and reads anything else. */
bool sw_llvm_read(SwArena *arena, const char *path, const SwLlvmDriver *driver,
                  const SwSettings *settings, SwLlvmInput *input, SwError *error);

/* Also runs, or reads the results of, those of LLVM's allocators that the settings name. */
SwProgram *sw_load_llvm(SwArena *arena, const char *path, const SwSettings *settings,
                        SwError *error);

/* The same for a module that is already read, and with no run. */
SwProgram *sw_import_for_llvm(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput module,
                              const SwSettings *settings, SwError *error);

/* With one run, which is named `after`. */
SwProgram *sw_load_llvm_pair(SwArena *arena, const char *before, const char *after,
                             const SwSettings *settings, const char **culprit, SwError *error);

/* Why the symbol has no SwFunction. */
const SwError *sw_llvm_refusal(const SwProgram *program, uint32_t symbol);
uint32_t sw_llvm_inst_count(const SwProgram *program, uint32_t symbol);

/* NULL if the program has no run of that name. */
const SwLlvmRun *sw_llvm_run_of(const SwProgram *program, const char *allocator);

/* The pass that a pair of files lie on either side of; NULL if it is an allocator. */
const char *sw_llvm_other_pass(const SwLlvmRun *run);

typedef struct {
    SwLlvmVerdict verdict;
    SwProblem problem;       /* with no function, unless the allocation fits the import */
    SwEvaluation evaluation; /* likewise with only its cost */
} SwLlvmOutcome;

/* The error's line is one of the run's `after`. */
bool sw_judge_llvm_function(SwArena *arena, const SwInput *input, uint32_t symbol,
                            const SwLlvmRun *run, const SwSettings *settings,
                            SwLlvmOutcome *outcome, SwError *error);

/* For an allocator of LLVM's whose correct code cannot be read as an allocation: gives just a cost.
 * Fails for any other. */
bool sw_price_llvm_allocator(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                             SwEvaluation *result);

/* For a function of LLVM's, a problem whose bound holds for such code too (see relax.h). Returns
 * its liberties; or NULL if the program was loaded with SW_NEED_NONE, and not for `optimal`. */
const SwLiberty *sw_relax_for_llvm(SwArena *arena, const SwProblem *problem, SwProblem *relaxed);

/* Solves for an allocation that folds and repeats as LLVM's may. `bound` has one only if its spill
 * cost is below `known`, which may be NULL. Its lower end says nothing of LLVM's allocators. */
bool sw_take_llvm_liberties(SwArena *arena, const SwProblem *problem, SwBoundSettings settings,
                            const SwCost *known, SwBound *bound, SwError *error);

/* For `optimal` on x86-64 and AArch64, replaces the allocation and the cost by those of a cheaper
 * one of that kind, if any. `allocated` stays, so the result serves only LLVM's build and totals.
 */
bool sw_perfect_for_llvm(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                         SwEvaluation *judged, SwError *error);

/* Puts the run's name, with that line, before the message. */
void sw_blame_run(const SwLlvmRun *run, SwError *error);

/* One of LLVM's allocators, or a .mir file that holds some allocator's result; else NULL. It serves
 * only programs that were loaded with it among the settings' allocators. */
const SwAllocator *sw_llvm_allocator_named(SwArena *arena, const char *name);

#endif
