/* How the harnesses that take programs read their inputs: what the mutator must know of it. */
#ifndef SW_FUZZ_DECODE_H
#define SW_FUZZ_DECODE_H

#include "fuzz/harness/harness.h"

GenOptions harness_gen_options(const Harness *harness, const Setup *setup);

/* NULL unless `bytes` are the text of a program that the harness can take. */
SwProgram *program_from_text(SwArena *arena, const Harness *harness, const Setup *setup,
                             Bytes bytes);

SwProgram *program_from_genes(SwArena *arena, const Harness *harness, const Setup *setup,
                              Bytes bytes);

#endif
