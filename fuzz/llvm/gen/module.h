/* Bytes to LLVM IR that is hard to allocate. Every byte string gives a valid module with one
 * function, which need not end when it is run.
 *
 * The bytes are genes of MODULE_GENE_BYTES each; missing ones read as zero. The first
 * MODULE_HEADER_GENES choose the features that are on, the processor and the variables. Every later
 * gene is one statement, decoded on its own. */
#ifndef SW_FUZZ_LLVM_GEN_MODULE_H
#define SW_FUZZ_LLVM_GEN_MODULE_H

#include "fuzz/edit/reduce.h"

enum { MODULE_GENE_BYTES = 8, MODULE_HEADER_GENES = 3, MODULE_MAX_GENES = 400 };

/* Who is to read the module. A machine that is not known gets scalars and no named registers. */
typedef struct {
    const char *triple;
    unsigned major; /* LLVM's version */
} Dialect;

const char *generate_module(SwArena *arena, Dialect dialect, Bytes genes);

/* One line of IR: inline assembly that destroys some of the registers. */
const char *generate_clobbers(SwArena *arena, Dialect dialect, uint64_t seed);

#endif
