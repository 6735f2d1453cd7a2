/* What the native tests share. */
#ifndef SW_TESTS_NATIVE_RUNS_H
#define SW_TESTS_NATIVE_RUNS_H

#include "core/emit/emit.h"
#include "core/support/text.h"
#include "tests/support/support.h"

#define ALPHA_GCC(...) RUN("alpha-linux-gnu-gcc", "-O2", "-mcpu=ev67", "-mieee", __VA_ARGS__)
#define QEMU(program) RUN("qemu-alpha", "-L", "/usr/alpha-linux-gnu", program)

/* By the default allocator, and checked. */
SwProgram *allocated_program(const SwProgram *source);

char *assembly_of(const SwProgram *source, SwDialect dialect);

/* The program's output under QEMU, which must be the interpreter's too. */
const char *agreed_output(const SwProgram *source);

#endif
