/* Z3's meaning of an imported function. */
#ifndef SW_PROOFS_LOWERING_MACHINE_H
#define SW_PROOFS_LOWERING_MACHINE_H

#include "proofs/lowering/llvm.h"

/* The words that `fn` returns, packed with the first lowest; valid unless it traps. It may use
 * integer operations and branch, but not loop. `arguments` has a word for each argument register.
 */
Meaning machine_run(Ledger *ledger, const SwFunction *fn, const Z3_ast *arguments,
                    unsigned result_words);

#endif
