/* What went wrong with a case. It holds no pointers, so that it can outlive a child process. */
#ifndef SW_FUZZ_FINDING_H
#define SW_FUZZ_FINDING_H

#include "core/support/error.h"
#include "oracles/evaluate.h"

typedef struct {
    char judge[24];       /* who saw it: "checker", "interpreter", "sanitizer" and so on */
    char kind[48];        /* the rule that was broken; or "crash", "hang" or "memory" */
    char allocator[1024]; /* the one at work; empty if none was */
    char message[640];
    /* In LLVM, where they are known; else empty */
    char pass[48], function[256];
    char setting[48]; /* what sets it apart from other failures of that rule in that pass */
} Finding;

typedef struct {
    char text[240];
} Signature;

/* Each returns false, and leaves `allocator` as it is. */
SW_PRINTF(4)
bool finding_set(Finding *finding, const char *judge, const char *kind, const char *format, ...);
bool finding_from_error(Finding *finding, const char *judge, const SwError *error);
bool finding_from_stage(Finding *finding, SwStage stage, const SwError *error);

void finding_blame(Finding *finding, const char *allocator);

/* Equal for findings that count as the same failure, and fit for a file's name. */
Signature finding_signature(const Finding *finding);

/* The kind of a finding whose error is bad input: an allocator declined the function. */
#define KIND_REFUSED "refused"

/* Not a finding at all: the system would not start the process that was to judge. */
#define KIND_NOT_STARTED "not-started"

#endif
