/* The webs of an allocation: each is all that must be renamed together, if a register is. */
#ifndef SW_LLVM_WEBS_H
#define SW_LLVM_WEBS_H

#include "core/llvm/demand.h"
#include "core/support/graph.h"

typedef struct {
    SwReg reg;
    SwRegSet allowed; /* by its operands' constraints, and the clobbers that it lives across */
    /* An estimate, in half bytes, of the prefixes that its instructions need on x86-64 if it is in
     * a register from the ninth on. */
    uint32_t prefixes;
} SwLlvmWeb;

typedef struct {
    uint32_t ends[2];
    uint64_t frequency;
} SwWebMove;

typedef struct {
    uint32_t web;
    SwLoc *place; /* in the demand */
} SwWebMention;

/* Some webs have been merged into others, and have no mention. */
typedef struct {
    SW_VEC(SwLlvmWeb) list;
    SW_VEC(SwWebMove) moves;
    SW_VEC(SwWebMention) mentions;
    SwGraph interference;
} SwLlvmWebs;

/* `live_in` is by block. */
SwLlvmWebs sw_llvm_webs(SwArena *arena, const SwLlvmImport *import,
                        const SwFrequencies *frequencies, const SwRegSet *live_in,
                        SwDemand *demand);

/* Renames webs, to save moves and prefixes. It uses only the problem's registers, and puts no more
 * in those that need a save. A move may then be from a register to itself. */
void sw_llvm_rename(SwArena *arena, const SwProblem *problem, const SwLlvmWebs *webs);

#endif
