#include "oracles/driver/allocators.h"

#include "core/alloc/briggs/briggs.h"
#include "core/llvm/machine.h"
#include "core/plugin/plugin.h"
#include "core/support/text.h"
#include "core/target/target.h"
#include "oracles/driver/llvm.h"

#include <glib.h>
#include <string.h>

static const SwAllocator *set_up_briggs(SwArena *arena, const SwSettings *settings,
                                        SwError *error) {
    const char *const *rules = sw_spill_rule_names;
    const char *rule = settings->spill_heuristic ? settings->spill_heuristic : rules[0];
    for (size_t i = 0; i < SW_COUNT(sw_spill_rule_names); i++) {
        if (g_ascii_strcasecmp(rule, rules[i]))
            continue;
        SwBriggsSettings own = {.rule = (SwSpillRule)i, .no_optimism = settings->no_optimism};
        SwAllocator *briggs = sw_copy(arena, &sw_briggs, 1, sizeof *briggs);
        briggs->settings = sw_copy(arena, &own, 1, sizeof own);
        return briggs;
    }
    sw_refuse(error, 0, "--spill-heuristic takes combined, conflicts, uses or loops, not '%s'",
              rule);
    return NULL;
}

static const SwAllocator *set_up_optimal(SwArena *arena, const SwSettings *settings) {
    SwBoundSettings own = sw_bound_settings(settings);
    SwAllocator *optimal = sw_copy(arena, &sw_optimal, 1, sizeof *optimal);
    optimal->settings = sw_copy(arena, &own, 1, sizeof own);
    return optimal;
}

static const SwAllocator *open_plugin(SwArena *arena, const SwSettings *settings, const char *name,
                                      SwError *error) {
    const char *triple = settings->target ? sw_llvm_triple(arena, settings->target) : NULL;
    const SwTarget *machine = triple ? sw_llvm_target(triple) : NULL;
    SwPluginOptions own = {.target = machine ? machine : sw_target_load(settings->target, error),
                           .hang_seconds = settings->hang_seconds};
    return own.target ? sw_plugin_open(arena, name, &own, error) : NULL;
}

static const SwAllocator *allocator_named(SwArena *arena, const SwSettings *settings,
                                          const char *name, SwError *error) {
    const SwAllocator *allocator = sw_allocator_find(name);
    if (allocator)
        return allocator == &sw_briggs ? set_up_briggs(arena, settings, error) : allocator;
    if (!g_ascii_strcasecmp(name, sw_optimal.name))
        return set_up_optimal(arena, settings);
    allocator = sw_llvm_allocator_named(arena, name);
    if (allocator)
        return allocator;
    if (sw_plugin_is_named(name))
        return open_plugin(arena, settings, name, error);
    SwText known = sw_text_new(arena);
    for (const SwAllocator *const *each = sw_allocators; *each; each++)
        sw_text_printf(&known, " %s", (*each)->name);
    sw_refuse(error, 0,
              "unknown allocator '%s'; the heuristics are:%s; the solver's is optimal; "
              "a plug-in is ./FILE.so or exec:COMMAND; LLVM's are llvm-greedy, llvm-basic, "
              "llvm-pbqp, llvm-fast and FILE.mir",
              name, known.chars);
    return NULL;
}

static bool add_named(SwArena *arena, const SwSettings *settings, const char *name,
                      SwAllocators *chosen, SwError *error) {
    const SwAllocator *allocator = allocator_named(arena, settings, name, error);
    if (!allocator)
        return false;
    for (uint32_t i = 0; i < chosen->count; i++)
        if (!strcmp(chosen->at[i]->name, allocator->name))
            return true;
    SW_PUSH(arena, *chosen, allocator);
    return true;
}

bool sw_choose_allocators(SwArena *arena, const SwSettings *settings, SwAllocators *chosen,
                          SwError *error) {
    *chosen = (SwAllocators){0};
    if (!settings->allocators) {
        for (const SwAllocator *const *each = sw_allocators; *each; each++)
            if (!add_named(arena, settings, (*each)->name, chosen, error))
                return false;
        return true;
    }
    if (!settings->allocators[0])
        return sw_refuse(error, 0, "--allocator names no allocator");
    for (const char **name = sw_split_allocator_names(arena, settings->allocators); *name; name++)
        if (!add_named(arena, settings, *name, chosen, error))
            return false;
    for (uint32_t i = 0; settings->no_remat && i < chosen->count; i++)
        if (sw_llvm_allocator_named(arena, chosen->at[i]->name))
            return sw_refuse(error, 0, "--no-remat cannot stop %s from rematerialising",
                             chosen->at[i]->name);
    return true;
}

bool sw_choose_runnable_allocators(SwArena *arena, const SwSettings *settings, SwAllocators *chosen,
                                   SwError *error) {
    if (!sw_choose_allocators(arena, settings, chosen, error))
        return false;
    for (uint32_t i = 0; i < chosen->count; i++)
        if (sw_llvm_allocator_named(arena, chosen->at[i]->name))
            return sw_refuse(error, 0,
                             "%s answers only for the program that LLVM was given, so it cannot "
                             "be tried on others",
                             chosen->at[i]->name);
    return true;
}

const SwAllocator *sw_choose_allocator(SwArena *arena, const SwSettings *settings, SwError *error) {
    SwAllocators chosen;
    if (!sw_choose_allocators(arena, settings, &chosen, error))
        return NULL;
    if (!chosen.count || (settings->allocators && chosen.count > 1)) {
        sw_refuse(error, 0, "this command takes one allocator");
        return NULL;
    }
    return chosen.at[0];
}
