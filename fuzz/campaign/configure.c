/* From the settings to the options of a campaign. */
#include "core/plugin/plugin.h"
#include "core/support/text.h"
#include "core/target/target.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/llvm.h"
#include "fuzz/campaign/replay.h"
#include "fuzz/faults.h"
#include "oracles/driver/allocators.h"

#include <glib.h>
#include <string.h>

static Sanitizing sanitizing_for(const SwAllocators *chosen) {
    bool all_programs = true;
    for (uint32_t i = 0; i < chosen->count; i++) {
        if (sw_plugin_is_sanitized(chosen->at[i]))
            return SANITIZE_ALL;
        all_programs &= sw_plugin_is_program(chosen->at[i]->name);
    }
    return all_programs ? SANITIZE_NONE : SANITIZE_KEPT;
}

bool name_allocators(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign,
                     SwError *error) {
    campaign->target = settings->target;
    campaign->allocator_words = replay_allocators(arena, settings, settings->allocators);
    campaign->input_words = replay_input(arena, settings);
    if (memcmp(&settings->weights, &sw_default_prices, sizeof(SwPrices)) != 0)
        return sw_refuse(error, 0, "fuzzing uses the default weights, and takes no --cost");
    bool hunts = campaign->harness->judge == judge_gap;
    if (!hunts && !settings->allocators && !settings->spill_heuristic && !settings->no_optimism) {
        campaign->allocators = campaign->fault ? FAULTY_ALLOCATOR : NULL;
        return true;
    }
    SwAllocators chosen;
    if (!sw_choose_runnable_allocators(arena, settings, &chosen, error))
        return false;
    campaign->sanitizing = sanitizing_for(&chosen);
    SwText names = sw_text_new(arena);
    for (uint32_t i = 0; i < chosen.count; i++)
        sw_text_printf(&names, "%s%s", i ? "," : "",
                       setup_allocator_name(arena, chosen.at[i]->name, settings->spill_heuristic,
                                            settings->no_optimism));
    for (uint32_t i = 0; i < chosen.count; i++) {
        campaign->avoid |= sw_plugin_unsupported(chosen.at[i]);
        campaign->no_coverage |= sw_is_plugin(chosen.at[i]); /* the report is of our own lines */
    }
    campaign->needs = sw_plugin_needs(chosen.at, chosen.count);
    campaign->allocators = names.chars;
    SW_PUSH(arena, chosen, NULL);
    if (!hunts)
        return true;
    campaign->hunt = (Setup){.allocators = chosen.at,
                             .regs = campaign->regs,
                             .target = sw_target_load(settings->target, error),
                             .avoid = campaign->avoid,
                             .needs = campaign->needs};
    return campaign->hunt.target;
}

/* Spillway's path on the other machines, and then the words that are not NULL. */
static void start_command(SwArena *arena, CampaignOptions *campaign, const char **words,
                          size_t count) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    SW_PUSH(arena, campaign->shard_command,
            sw_format(arena, "%s", campaign->remote ? campaign->remote : self));
    for (size_t i = 0; i < count; i++)
        if (words[i])
            SW_PUSH(arena, campaign->shard_command, words[i]);
}

static const char *setting(SwArena *arena, const char *option, const char *value) {
    return value ? sw_format(arena, "%s=%s", option, value) : NULL;
}

void describe_fuzz_shard(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign) {
    const char *words[] = {"fuzz",
                           AS_SHARD,
                           setting(arena, "--engine", engine_names[campaign->engine]),
                           setting(arena, "--harness", campaign->harness->name),
                           sw_format(arena, "--time=%g", campaign->seconds),
                           sw_format(arena, "--hang=%g", campaign->hang_seconds),
                           setting(arena, "--fault", campaign->fault),
                           campaign->keep_going ? "--keep-going" : NULL,
                           setting(arena, "--regs", regs_value(arena, settings->regs)),
                           setting(arena, "--target", settings->target),
                           setting(arena, "--allocator", settings->allocators),
                           setting(arena, "--llvm", llvm_choice(arena, settings, campaign->llvm)),
                           setting(arena, "--llc-flags", llc_flags_value(arena, settings)),
                           setting(arena, "--spill-heuristic", settings->spill_heuristic),
                           settings->no_optimism ? "--no-optimism" : NULL};
    start_command(arena, campaign, words, SW_COUNT(words));
}

void describe_sweep_shard(SwArena *arena, const SwSettings *settings, char **gap_options,
                          CampaignOptions *campaign) {
    const char *words[] = {"sweep", AS_SHARD, "--json",
                           setting(arena, "--target", settings->target)};
    start_command(arena, campaign, words, SW_COUNT(words));
    for (char **word = gap_options; *word; word++)
        SW_PUSH(arena, campaign->shard_command, *word);
}
