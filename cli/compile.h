/* C, LLVM text and bitcode files to programs. */
#ifndef SW_CLI_COMPILE_H
#define SW_CLI_COMPILE_H

#include "cli/options.h"

/* Runs clang, with the options' flags, and imports its output. */
SwProgram *load_c(SwArena *arena, const char *path, const Options *options, SwError *error);

/* Imports a .ll or .bc file. */
SwProgram *load_llvm(SwArena *arena, const char *path, const Options *options, SwError *error);

#endif
