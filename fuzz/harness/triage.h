/* Judging a case at arm's length, and shrinking one that fails. */
#ifndef SW_FUZZ_TRIAGE_H
#define SW_FUZZ_TRIAGE_H

#include "fuzz/harness/harness.h"

enum { DEFAULT_HANG_SECONDS = 10, CASE_MEMORY_MIB = 1024, ENGINE_MEMORY_MIB = 2 * CASE_MEMORY_MIB };

/* Judges in a child process, so that a crash, a hang or a memory blow-up is a finding too. */
bool judge_isolated(SwArena *arena, const Harness *harness, const Case *input, double hang_seconds,
                    Finding *finding);

/* For a case that is stretched far, and fails with `finding`: lowers the amounts while it fails
 * with the same signature, for at most about `seconds`. */
void relax_stretches(SwArena *arena, const Harness *harness, const Setup *setup, Case *input,
                     const Finding *finding, double hang_seconds, double seconds);

/* Shrinks `input`, which fails with `finding`, for at most about `seconds`, while it fails with the
 * same signature. Both are updated. */
void reduce_failure(SwArena *arena, const Harness *harness, Case *input, Finding *finding,
                    double hang_seconds, double seconds);

#endif
