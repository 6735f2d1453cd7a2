/* A probe that stays alive, for callers that have many small modules. */
#ifndef SW_LLVM_SERVER_H
#define SW_LLVM_SERVER_H

#include "core/host/dialogue.h"
#include "core/llvm/run.h"

/* The caller sets the first three, and zeroes the rest. */
typedef struct {
    const SwLlvmDriver *driver;
    const SwLlvmAllocator *allocator;
    double seconds; /* for one module, by the wall clock; may be infinite */
    SwDialogue dialogue;
    uint32_t served;
} SwLlvmServer;

/* `module` is LLVM IR as text. If the probe gives no answer, that is a finding of the rule "hang"
 * or "crash", whether LLVM crashed or refused the module. The next call then starts another. */
bool sw_llvm_serve(SwArena *arena, SwLlvmServer *server, const char *module, SwLlvmRun *run,
                   SwError *error);

void sw_llvm_server_stop(SwLlvmServer *server);

#endif
