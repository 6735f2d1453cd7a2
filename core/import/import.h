/* LLVM IR to SW1600 instructions. */
#ifndef SW_IMPORT_IMPORT_H
#define SW_IMPORT_IMPORT_H

#include "core/spillway.h"

/* Reads a module, as text or bitcode, and returns a validated program. */
SwProgram *sw_import_llvm(SwArena *arena, const char *bytes, size_t length, SwError *error);

#endif
