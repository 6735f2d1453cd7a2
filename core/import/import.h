/* LLVM IR to SW1600 instructions. */
#ifndef SW_IMPORT_IMPORT_H
#define SW_IMPORT_IMPORT_H

#include "core/spillway.h"

/* Reads a module, as text or bitcode, and returns a validated program, with the registers and
 * calling convention of `target`. LLVM itself may end the process on corrupt input, so read what
 * you do not trust in a process of its own. */
SwProgram *sw_import_llvm(SwArena *arena, const SwTarget *target, const char *bytes, size_t length,
                          SwError *error);

#endif
