/* Questions that every part asks of a target's table. */
#ifndef SW_TARGET_TARGET_H
#define SW_TARGET_TARGET_H

#include "core/spillway.h"

/* The register of that name, in either letter case and without the '$'; or SW_NO_REG. */
SwReg sw_target_reg(const SwTarget *target, const char *name, size_t length);

/* What a function must hand back as it found it: the callee-saved registers and the link. */
SwRegSet sw_target_preserved(const SwTarget *target);

/* The set that `limit` names, less the frame pointer where `fn` needs one. */
SwRegSet sw_function_regs(const SwFunction *fn, SwRegLimit limit);

/* Fails when `limit` asks for more registers than the target has. */
bool sw_target_check_limit(const SwTarget *target, SwRegLimit limit, SwError *error);

/* The part of `offset` that a displacement holds. The rest is a multiple of 65,536, for `ldih`. */
int64_t sw_low_part(const SwTarget *target, int64_t offset);

extern const SwTarget sw_riscv64, sw_x86_64, sw_aarch64;

/* One of the last two, or NULL. sw_target_find leaves them out, since target files may have their
 * names. */
const SwTarget *sw_target_of_llvm(const char *name);

/* `name` may be NULL, for the default. The same name gives the same target, which lasts as long as
 * the process. The error's message holds the file and the line. */
const SwTarget *sw_target_load(const char *name, SwError *error);

/* The name that sw_target_load was given for a target from a file; NULL for a built-in one. */
const char *sw_target_path(const SwTarget *target);

#endif
