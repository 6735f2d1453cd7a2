#include "fuzz/campaign/replay.h"

#include "core/plugin/plugin.h"
#include "fuzz/campaign/state.h"
#include "fuzz/harness/triage.h"

#include <string.h>

/* Quotes cannot put a line's end, or bytes that are not UTF-8, on one line of text. */
static const char *one_line_word(SwArena *arena, const char *word) {
    if (g_utf8_validate(word, -1, NULL) && !strpbrk(word, "\r\n"))
        return sw_shell_word(arena, word);
    SwText format = sw_text_new(arena);
    for (const char *c = word; *c; c++)
        sw_text_printf(&format, g_ascii_isalnum(*c) || strchr("/._", *c) ? "%c" : "\\%03o",
                       (unsigned char)*c);
    return sw_format(arena, "\"$(printf '%s')\"", format.chars);
}

const char *replay_word(SwArena *arena, const char *word) {
    return sw_format(arena, " %s", one_line_word(arena, word));
}

const char *replay_option(SwArena *arena, const char *option, const char *value) {
    return value ? sw_format(arena, " %s %s", option, one_line_word(arena, value)) : "";
}

const char *replay_file(SwArena *arena, const char *path) {
    return replay_word(arena, path[0] == '-' ? sw_format(arena, "./%s", path) : path);
}

const char *replay_hang(SwArena *arena, double seconds) {
    return seconds == DEFAULT_HANG_SECONDS ? "" : sw_format(arena, " --hang %.0f", seconds);
}

const char *replay_allocators(SwArena *arena, const SwSettings *settings, const char *names) {
    return sw_format(arena, "%s%s%s", replay_option(arena, "--allocator", names),
                     replay_option(arena, "--spill-heuristic", settings->spill_heuristic),
                     settings->no_optimism ? " --no-optimism" : "");
}

const char *regs_value(SwArena *arena, SwRegLimit regs) {
    if (regs.count[SW_INT] == SW_ALL_REGS)
        return "all";
    return regs.count[SW_INT] ? sw_format(arena, "%u,%u", regs.count[SW_INT], regs.count[SW_FLOAT])
                              : NULL;
}

const char *replay_regs(SwArena *arena, SwRegLimit regs) {
    return regs.count[SW_INT] ? sw_format(arena, " --regs %s", regs_value(arena, regs)) : "";
}

const char *replay_cost(SwArena *arena, SwPrices weights) {
    double unit = SW_WEIGHT_UNIT;
    if (!memcmp(&weights, &sw_default_prices, sizeof weights))
        return "";
    return sw_format(arena, " --cost load=%.2f,store=%.2f,remat=%.2f,move=%.2f%s",
                     weights.load / unit, weights.store / unit, weights.remat / unit,
                     weights.move / unit,
                     weights.size ? sw_format(arena, ",size=%.2f", weights.size / unit) : "");
}

const char *replay_input(SwArena *arena, const SwSettings *settings) {
    SwText words = sw_text_new(arena);
    sw_text_printf(&words, "%s%s", replay_regs(arena, settings->regs),
                   replay_option(arena, "--llc", settings->llc));
    for (uint32_t i = 0; i + 1 < settings->clang_flags.count; i += 2)
        sw_text_put(&words, replay_option(arena, settings->clang_flags.at[i],
                                          settings->clang_flags.at[i + 1]));
    return words.chars;
}

bool shows_in_check(const Finding *finding) {
    if (!strcmp(finding->kind, KIND_REFUSED) || !strcmp(finding->kind, RULE_UNSUPPORTED))
        return false;
    return !strcmp(finding->judge, "checker") || !strcmp(finding->judge, "allocator") ||
           (!strcmp(finding->judge, "validator") && sw_plugin_is_named(finding->allocator));
}

/* The name of a built-in allocator may hold options, which must stay separate words. */
static const char *allocator_options(const Campaign *campaign, const char *blamed) {
    if (!blamed[0])
        return campaign->options->allocator_words ? campaign->options->allocator_words : "";
    return sw_plugin_is_named(blamed) ? replay_option(campaign->arena, "--allocator", blamed)
                                      : sw_format(campaign->arena, " --allocator %s", blamed);
}

const char *replay_command(const Campaign *campaign, const Discovery *discovery, bool as_given) {
    SwArena *arena = campaign->arena;
    const CampaignOptions *options = campaign->options;
    const Finding *finding = &discovery->finding;
    const char *file = replay_file(arena, discovery->path);
    if (options->llvm)
        return sw_format(
            arena, "spillway %s%s%s%s%s",
            shows_in_check(finding) && !as_given ? "check" : "fuzz --replay", file,
            replay_option(arena, "--allocator",
                          finding->allocator[0] ? finding->allocator : options->allocators),
            options->input_words, replay_hang(arena, options->hang_seconds));
    const char *target = replay_option(arena, "--target", options->target);
    if (!strcmp(finding->judge, "generator") && !as_given && !options->fault)
        return sw_format(arena, "spillway run%s%s", file, target);
    const char *settings =
        sw_format(arena, "%s%s%s%s", allocator_options(campaign, finding->allocator), target,
                  replay_hang(arena, options->hang_seconds),
                  as_given && options->input_words ? options->input_words : "");
    if (options->harness->judge == judge_allocators && shows_in_check(finding) && !as_given &&
        !options->fault)
        return sw_format(arena, "spillway check%s%s", file, settings);
    return sw_format(arena, "spillway fuzz%s --harness %s%s --replay%s",
                     replay_option(arena, "--fault", options->fault), options->harness->name,
                     settings, file);
}
