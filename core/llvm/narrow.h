/* LLVM's code in the terms of a built-in target: two files of whole registers. That lets Spillway's
 * own allocators and the bound work on the same instructions as LLVM's.
 *
 *     code before allocation ─sw_llvm_import→ function ─┐
 *     code after it ────────────────────────────────────┴─sw_llvm_allocation→ allocation
 *
 * Neither judges anything: the allocation then meets the same frame pass and cost as any other. */
#ifndef SW_LLVM_NARROW_H
#define SW_LLVM_NARROW_H

#include "core/ir/build.h"
#include "core/llvm/machine.h"

/* What an operand of the function stands for. */
typedef struct {
    uint8_t place;   /* among the operands of LLVM's instruction; SW_NO_PLACE if it has none */
    uint8_t bytes;   /* of a source: how many of its register's lowest are read */
    bool keeps_rest; /* a result that writes part of its variable, and the source tied to it */
} SwLlvmOperand;

#define SW_NO_PLACE UINT8_MAX

/* What becomes of one of LLVM's blocks. Each field is SW_NONE where it does not apply. */
typedef struct {
    uint32_t head, tail; /* blocks of the function: two if a call throws, and else the same */
    /* That call and the label that ends its range. The head ends with the call. */
    uint32_t thrower, label;
    /* Blocks that jump indirectly to the same successors must leave their values alike, so the jump
     * stands once, in a block of its own. */
    uint32_t hub;
    uint32_t terminator; /* the first that is no plain jump */
} SwLlvmBlock;

/* The caller sets the first three. */
typedef struct {
    const SwLlvmMachine *machine;
    SwLlvmCode code;
    bool with_hubs;
    SwFunction *function; /* NULL if it was refused */
    SwRegSet reserved;    /* by LLVM, in this function, of the target's allocatable registers */
    SwRegSet withheld;    /* likewise from allocators, as calls keep only part of each */
    bool has_others;      /* virtual registers outside the two files, which are left to greedy */
    bool has_tuples;      /* each member is a variable, fixed wherever several are named */
    uint32_t *positions;  /* by instruction of `code`: its place in the function */
    SwLlvmBlock *blocks;  /* by block of `code` */
    uint32_t *origins;    /* by instruction of the function: that of `code`, or SW_NONE */
    SwLlvmOperand *operands;
} SwLlvmImport;

/* Makes a validated function of opaque instructions, or refuses by name what does not fit. */
bool sw_llvm_import(SwArena *arena, const SwProgram *program, const char *name,
                    SwLlvmImport *import, SwError *error);

/* The registers that an allocator may use. */
SwRegSet sw_llvm_regs(const SwLlvmImport *import, SwRegLimit limit);

/* Whether sw_llvm_allocation can be asked: on RISC-V, if the function has just LLVM's blocks. */
bool sw_llvm_is_readable(const SwLlvmImport *import);

/* Refuses what an allocation of whole registers cannot say. */
SwAllocation *sw_llvm_allocation(SwArena *arena, const SwLlvmImport *import, const SwLlvmDump *dump,
                                 const SwLlvmCode *after, SwError *error);

/* How often each block of any machine's code runs, from LLVM's branch probabilities. */
SwFrequencies sw_llvm_frequencies(SwArena *arena, const SwLlvmCode *code);

/* ---- What the parts share ---- */

#define SW_ONLY_LLVM "only LLVM's own allocators can be checked on it"

typedef enum {
    SW_NARROW_PLAIN,
    SW_NARROW_MARKER, /* a jump, a label, or an end of a call sequence: it has no operand of ours */
    /* An allocator may add and remove these. */
    SW_NARROW_NOTHING,
    SW_NARROW_UNDEF,
    SW_NARROW_COPY, /* between the lowest bytes of two registers of one file */
    SW_NARROW_ZERO, /* a copy of the target's zero register */
    SW_NARROW_CONSTANT,
    SW_NARROW_TRANSFER
} SwNarrowKind;

SwNarrowKind sw_narrow_kind(const SwLlvmMachine *machine, const SwLlvmCode *code,
                            const SwProbeInst *inst);

/* Whether it is a register of the two files, and not a reserved one. */
bool sw_narrow_is_own(const SwLlvmMachine *machine, const SwLlvmCode *code,
                      const SwProbeOperand *operand);

/* Whether the imported instruction has the operand too. Any other register is part of its name, an
 * undefined source needs no value, and a call's dead result is a clobber. */
bool sw_narrow_has_operand(const SwLlvmMachine *machine, const SwLlvmCode *code,
                           const SwProbeInst *inst, const SwProbeOperand *operand);

/* Whether repeating the instruction does. On RISC-V, stored baselines count it as any other
 * rematerialisation. */
bool sw_llvm_costs_a_load(const SwLlvmMachine *machine, const SwProbeInst *inst);

/* Whether a result leaves some of its virtual register as it was. */
bool sw_narrow_keeps_rest(const SwLlvmMachine *machine, const SwLlvmCode *code,
                          const SwProbeOperand *result);

/* The instruction's text, with `_` for each register that can be allocated. */
const char *sw_narrow_name(SwArena *arena, const SwLlvmDump *dump, const SwLlvmCode *code,
                           const SwProbeInst *inst);

/* Sets `blocks`. Returns how many the function will have, or 0 if it is refused. */
uint32_t sw_llvm_outline(SwArena *arena, SwLlvmImport *import, SwError *error);

SwRegSet sw_llvm_withheld(SwArena *arena, const SwLlvmImport *import);

/* The block's call that may throw, or SW_NONE. `*label` is then the end of its range. */
uint32_t sw_llvm_thrower(const SwLlvmCode *code, const SwProbeBlock *block, uint32_t *label);

/* By block: whether some path from it returns. */
bool *sw_llvm_returning_blocks(SwArena *arena, const SwLlvmCode *code);

/* Gives the block being filled the edges of block `number`. */
void sw_llvm_build_edges(SwBuilder *builder, const SwLlvmCode *code, uint32_t number,
                         const bool *returning);

#endif
