/* An input of the search of LLVM: the text of a module, or else genes for the generator. */
#ifndef SW_FUZZ_LLVM_INPUT_H
#define SW_FUZZ_LLVM_INPUT_H

#include "core/llvm/run.h"
#include "fuzz/llvm/gen/module.h"
#include "fuzz/random.h"

bool is_module_text(Bytes input);

const char *module_of_input(SwArena *arena, const SwLlvmDriver *driver, Bytes input);

/* In place, within `capacity`. */
void mutate_module_input(SwArena *arena, const SwLlvmDriver *driver, Bytes *input, size_t capacity,
                         Random *random);

/* Bitcode, or text as users save it, as plain text; or NULL. */
const char *module_as_text(SwArena *arena, const SwLlvmDriver *driver, SwStream module,
                           SwError *error);

uint32_t module_instructions(const char *module);

#endif
