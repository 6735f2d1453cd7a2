/* LLVM's machine IR for RISC-V 64, on either side of its register allocator.
 *
 *     before.mir ─sw_mir_read→ module ─sw_mir_import→ program ─┐
 *     after.mir  ─sw_mir_read→ module ─────────────────────────┴─sw_mir_allocation→ allocation
 *
 * The allocation then meets the same frame pass, checker and cost function as any other. */
#ifndef SW_MIR_MIR_H
#define SW_MIR_MIR_H

#include "core/support/arena.h"

typedef struct SwMirModule SwMirModule;

/* Refuses, by name and line, whatever is not modelled. */
SwMirModule *sw_mir_read(SwArena *arena, const char *text, size_t length, SwError *error);

/* What an allocator made of a whole module. */
typedef struct {
    const char *allocator;
    const SwMirModule *after;
} SwMirResult;

struct SwMirOrigin {
    const SwMirModule *before;
    uint32_t **positions;        /* by symbol, then MIR instruction: its place in the function */
    SW_VEC(SwMirResult) results; /* for the caller to fill */
};
typedef struct SwMirOrigin SwMirOrigin;

/* A validated program of opaque instructions, whose `mir` is `origin`. Its symbols are the module's
 * functions, in order. */
SwProgram *sw_mir_import(SwArena *arena, const SwMirModule *before, SwMirOrigin *origin,
                         SwError *error);

/* Refuses a module that still has virtual registers. */
bool sw_mir_is_allocated(const SwMirModule *after, SwError *error);

/* A finding if `after` has a function that the program lacks. */
bool sw_mir_adds_no_function(const SwProgram *program, const SwMirModule *after, SwError *error);

/* How many of the functions call setjmp or the like, whose second return MIR does not show. */
uint32_t sw_mir_count_returns_twice(const SwProgram *program, const SwIds *functions);

typedef struct {
    SwAllocation *allocation;
    /* Lines of `after`, by instruction of the source (0 if it is deleted) and by edit. */
    uint32_t *inst_lines, *edit_lines;
} SwMirAllocation;

/* Reads off how `after` allocates `source`, a function of an imported program. Every instruction of
 * `after` becomes a source instruction or an edit, or else is a finding or a refusal, with its
 * line. Whether the registers hold the right values is left to sw_check. */
bool sw_mir_allocation(SwArena *arena, const SwFunction *source, const SwMirModule *after,
                       SwMirAllocation *result, SwError *error);

#endif
