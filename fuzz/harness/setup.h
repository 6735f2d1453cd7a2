/* How a campaign tells a harness program what to test: through its environment, since the command
 * line is the engine's. */
#ifndef SW_FUZZ_SETUP_H
#define SW_FUZZ_SETUP_H

#include "core/llvm/server.h"
#include "core/plugin/plugin.h"
#include "fuzz/gen/swarm.h"

#define ENV_HARNESS "SPILLWAY_HARNESS"       /* for AFL++'s mutator, which serves them all */
#define ENV_ALLOCATORS "SPILLWAY_ALLOCATORS" /* NAME[,NAME] */
#define ENV_REGS "SPILLWAY_REGS"             /* N,M */
#define ENV_TARGET "SPILLWAY_TARGET"         /* a name or a file */
#define ENV_DIRECTORY "SPILLWAY_DIRECTORY"   /* that paths are relative to, and plug-ins run in */
#define ENV_AVOID "SPILLWAY_AVOID"           /* a ShapeSet, in decimal */
#define ENV_ACCEPT "SPILLWAY_ACCEPT"         /* the SwWideShapes, likewise */
#define ENV_LLVM "SPILLWAY_LLVM"             /* from driver_line, if the allocators are LLVM's */
#define ENV_TOOLS "SPILLWAY_FUZZ_TOOLS"      /* the folder of the harnesses */
#define ENV_COUNTER "SPILLWAY_COUNTER"       /* a file whose first 8 bytes count the cases */
#define ENV_KNOWN "SPILLWAY_KNOWN"           /* signatures to pass over, each between commas */

typedef struct {
    const SwAllocator *const *allocators; /* ending with NULL; or NULL for all, in every setting */
    SwRegLimit regs;                      /* zeros to let each case choose */
    bool thorough;                        /* replaying one case, so speed does not matter */
    const SwTarget *target;               /* NULL for the SW1600 */
    ShapeSet avoid;                       /* what some allocator declares unsupported */
    SwPluginNeeds needs;
    Pace pace;
    const SwLlvmDriver *llvm;     /* NULL unless the allocators are LLVM's */
    SW_VEC(SwLlvmServer) servers; /* then one for each, in place of `allocators` */
} Setup;

bool setup_from_environment(SwArena *arena, Setup *setup, SwError *error);

/* All but the allocators: enough for a mutator, which must load no plug-in. */
bool setup_inputs_from_environment(SwArena *arena, Setup *setup, SwError *error);

static inline const SwTarget *setup_target(const Setup *setup) {
    return setup->target ? setup->target : &sw_sw1600;
}

/* The allocators for one case. `choice` picks among the settings that are not tried every time. */
const SwAllocator *const *setup_allocators(SwArena *arena, const Setup *setup, size_t choice);

/* An allocator's name with the options that select its settings, as a command line has them. */
const char *setup_allocator_name(SwArena *arena, const char *name, const char *spill_heuristic,
                                 bool no_optimism);

#endif
