/* The differential search: random programs, run under QEMU beside the interpreter and GCC; or
 * on LLVM's machines, beside greedy's build. */
#ifndef SW_FUZZ_DIFFERENTIAL_SEARCH_H
#define SW_FUZZ_DIFFERENTIAL_SEARCH_H

#include "fuzz/campaign/campaign.h"
#include "oracles/driver/allocators.h"

/* ---- One case: a random program, one allocator and one set of registers ---- */

#define CSMITH_INCLUDE "-I/usr/include/csmith"

typedef enum { SOURCE_CSMITH, SOURCE_GEN, SOURCE_COUNT } CaseSource;

extern const char *const source_names[SOURCE_COUNT];

typedef struct {
    CaseSource source;
    uint64_t seed;
    const SwAllocator *allocator;
    SwRegLimit regs; /* as --regs gives them */
    double seconds;  /* for each native run */
    const char *text;
} NativeCase;

typedef enum { CASE_AGREES, CASE_SKIPPED, CASE_FINDING, CASE_FAILED } CaseEnd;

typedef struct {
    CaseEnd end;
    Finding finding; /* for CASE_FAILED, only the message: why it could not be judged */
    uint32_t instructions;
    uint32_t functions, fallbacks; /* on LLVM's machines */
} CaseVerdict;

static inline const char *case_extension(const NativeCase *each) {
    return each->source == SOURCE_CSMITH ? "c" : "sir";
}

/* Sets the text. Csmith leaves a file in `folder`. */
bool case_make(SwArena *arena, const char *folder, NativeCase *each, SwError *error);

/* Works in a child process, so that a crash or a hang is a finding, and within `folder`. */
CaseVerdict case_judge(SwArena *arena, const SwSettings *settings, const char *folder,
                       const NativeCase *each);

/* ---- The search ---- */

typedef struct NativeSearch NativeSearch;
struct NativeSearch {
    /* The caller sets these. */
    CampaignOptions
        campaign;      /* `dir`, `seed`, `keep_going`, `found` and `seconds` (< 0: default) */
    CaseSource source; /* SOURCE_COUNT for each in turn */
    double run_seconds;
    uint64_t count;     /* 0 for any */
    const char *replay; /* a case to judge, in place of a search; or NULL */
    const char *llvm;   /* --llvm; or NULL */
    void (*progress)(const NativeSearch *search, uint64_t tried);

    SwArena *arena;
    SwSettings *settings;
    SwAllocators allocators;
    const char *folder; /* for findings */
    uint64_t agreed[SOURCE_COUNT], skipped;
    uint64_t functions, fallbacks; /* in the cases that agree, on LLVM's machines */
    Results results;
};

/* Fails only if it could not go on. Whatever it found before that is in `results`. */
bool search_natively(SwArena *arena, SwSettings *settings, NativeSearch *search, SwError *error);

#endif
