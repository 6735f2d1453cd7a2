/* Allocated programs as files for the GNU assembler. docs/native.md describes them. */
#ifndef SW_EMIT_EMIT_H
#define SW_EMIT_EMIT_H

#include "core/spillway.h"

typedef enum { SW_DIALECT_SW64, SW_DIALECT_ALPHA } SwDialect;

/* Refuses a program, before or after allocation, that has no machine code: one for another target,
 * with an opaque instruction, or with more data than the global pointer reaches. */
bool sw_can_emit(const SwProgram *program, SwError *error);

/* Every function of `program` must be allocated. Returns NULL on failure. */
char *sw_emit(SwArena *arena, const SwProgram *program, SwDialect dialect, SwError *error);

#endif
