/* Campaigns and reductions whose subject is LLVM's own allocators. */
#ifndef SW_FUZZ_CAMPAIGN_LLVM_H
#define SW_FUZZ_CAMPAIGN_LLVM_H

#include "fuzz/campaign/campaign.h"

/* Whether the settings name one of those first, or none and a machine that only LLVM has. */
bool is_for_llvm(SwArena *arena, const SwSettings *settings);

/* Sets the campaign's harness, its allocators and its LLVM. */
bool aim_at_llvm(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign,
                 SwError *error);

/* The values of --llvm and --llc-flags that repeat the settings; or NULL. */
const char *llvm_choice(SwArena *arena, const SwSettings *settings, const SwLlvmDriver *driver);
const char *llc_flags_value(SwArena *arena, const SwSettings *settings);

/* C, C++ or LLVM IR, as the text of a module; or NULL. */
const char *read_module(SwArena *arena, const SwSettings *settings, const SwLlvmDriver *driver,
                        const char *path, SwError *error);

/* Comments to head a module that is saved as `path`: the llc command, and LLVM's version. */
const char *module_heading(SwArena *arena, const SwLlvmDriver *driver, const char *allocator,
                           const char *path);

typedef struct {
    double seconds;
    bool keeps_gap;
    double least_gap;
    /* The results */
    const SwLlvmDriver *driver;
    const char *module;
    uint32_t instructions; /* at the start */
    Finding finding;       /* unless it keeps a gap */
    Defeat defeat;         /* if it does; with no program */
    bool blames_file;      /* the error concerns it, and not the settings or the system */
} ModuleReduction;

bool reduce_llvm_file(SwArena *arena, const SwSettings *settings, const char *path,
                      ModuleReduction *reduction, SwError *error);

#endif
