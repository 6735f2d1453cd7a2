#include "fuzz/harness/setup.h"

#include "core/alloc/briggs/briggs.h"
#include "core/alloc/swcc/swcc.h"
#include "core/plugin/plugin.h"
#include "core/support/text.h"
#include "core/target/target.h"
#include "fuzz/gen/generate.h"
#include "fuzz/harness/triage.h"
#include "fuzz/llvm/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Briggs has a variant for each spill rule, with and without optimism. Number 0 is itself. */
enum { VARIANTS = 8, VARIANT_ODDS = 4 };

typedef SW_VEC(const SwAllocator *) AllocatorList;

const char *setup_allocator_name(SwArena *arena, const char *name, const char *spill_heuristic,
                                 bool no_optimism) {
    if (strcasecmp(name, sw_briggs.name) != 0)
        return name;
    bool has_rule = spill_heuristic && strcasecmp(spill_heuristic, "combined") != 0;
    return sw_format(arena, "%s%s%s%s", name, has_rule ? " --spill-heuristic " : "",
                     has_rule ? spill_heuristic : "", no_optimism ? " --no-optimism" : "");
}

static const SwAllocator *variant(SwArena *arena, size_t number) {
    SwBriggsSettings settings = {.rule = (SwSpillRule)(number / 2), .no_optimism = number % 2};
    SwAllocator allocator = {setup_allocator_name(arena, sw_briggs.name,
                                                  sw_spill_rule_names[settings.rule],
                                                  settings.no_optimism),
                             sw_briggs.allocate, sw_copy(arena, &settings, 1, sizeof settings)};
    return sw_copy(arena, &allocator, 1, sizeof allocator);
}

static void ignore_trace(void *context, const SwSwccTrace *trace) {
    (void)context;
    (void)trace;
}

/* The allocator as `explain` runs it, keeping a record of its decisions. */
static const SwAllocator *observed(SwArena *arena, const SwAllocator *swcc) {
    SwSwccSettings settings = *sw_swcc_settings(swcc);
    settings.observe = ignore_trace;
    SwAllocator allocator = {swcc->name, swcc->allocate,
                             sw_copy(arena, &settings, 1, sizeof settings)};
    return sw_copy(arena, &allocator, 1, sizeof allocator);
}

const SwAllocator *const *setup_allocators(SwArena *arena, const Setup *setup, size_t choice) {
    if (setup->allocators)
        return setup->allocators;
    AllocatorList list = {0};
    AllocatorList swccs = {0};
    for (const SwAllocator *const *allocator = sw_allocators; *allocator; allocator++) {
        if (!sw_swcc_settings(*allocator)) {
            SW_PUSH(arena, list, *allocator);
            continue;
        }
        SW_PUSH(arena, swccs, *allocator);
        SW_PUSH(arena, swccs, observed(arena, *allocator));
    }
    /* They share nearly all of their code, so they take turns. */
    for (size_t i = 0; i < swccs.count; i++)
        if (setup->thorough || i == choice % swccs.count)
            SW_PUSH(arena, list, swccs.at[i]);
    for (size_t number = 1; number < VARIANTS; number++)
        if (setup->thorough || number == choice % ((size_t)VARIANTS * VARIANT_ODDS))
            SW_PUSH(arena, list, variant(arena, number));
    SW_PUSH(arena, list, NULL);
    return list.at;
}

static const SwAllocator *find_allocator(SwArena *arena, const Setup *setup, const char *name,
                                         SwError *error) {
    for (size_t number = 1; number < VARIANTS; number++)
        if (!strcasecmp(variant(arena, number)->name, name))
            return variant(arena, number);
    SwPluginOptions options = {.directory = getenv(ENV_DIRECTORY),
                               .target = setup_target(setup),
                               .hang_seconds = DEFAULT_HANG_SECONDS,
                               .under_engine = true};
    if (sw_plugin_is_named(name))
        return sw_plugin_open(arena, name, &options, error);
    if (!sw_allocator_find(name))
        sw_refuse(error, 0, "there is no allocator '%s' to fuzz", name);
    return sw_allocator_find(name);
}

static bool read_allocators(SwArena *arena, const char *names, Setup *setup, SwError *error) {
    AllocatorList list = {0};
    for (const char **name = sw_split_allocator_names(arena, names); *name; name++) {
        const SwAllocator *allocator = find_allocator(arena, setup, *name, error);
        if (!allocator)
            return false;
        setup->avoid |= sw_plugin_unsupported(allocator);
        SW_PUSH(arena, list, allocator);
    }
    setup->needs = sw_plugin_needs(list.at, list.count);
    SW_PUSH(arena, list, NULL);
    setup->allocators = list.at;
    return true;
}

/* Whoever runs a case keeps the time. */
static bool read_servers(SwArena *arena, const char *names, Setup *setup, SwError *error) {
    for (const char **name = sw_split_allocator_names(arena, names); *name; name++) {
        if (!sw_llvm_allocator(*name))
            return sw_refuse(error, 0, "LLVM has no allocator '%s'", *name);
        SW_PUSH(arena, setup->servers,
                (SwLlvmServer){setup->llvm, sw_llvm_allocator(*name), .seconds = INFINITY});
    }
    return setup->servers.count || sw_refuse(error, 0, "no allocator is named");
}

static bool read_regs(const char *text, Setup *setup, SwError *error) {
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        char *end = NULL;
        unsigned long count = strtoul(text, &end, 10);
        if (end == text || count > UINT8_MAX || *end != (cls == SW_INT ? ',' : '\0'))
            return sw_refuse(error, 0, ENV_REGS " takes two counts, as in 8,6");
        setup->regs.count[cls] = (uint8_t)count;
        text = end + 1;
    }
    return generator_check_regs(setup_target(setup), &setup->regs, error);
}

static bool read_target(SwArena *arena, const char *name, Setup *setup, SwError *error) {
    const char *directory = getenv(ENV_DIRECTORY);
    bool is_relative = directory && name[0] != '/' && !sw_target_find(name);
    setup->target =
        sw_target_load(is_relative ? sw_format(arena, "%s/%s", directory, name) : name, error);
    return setup->target;
}

/* That of the kind of allocator that takes longest over a small case. */
static Pace pace_of(SwArena *arena, const char *names) {
    Pace pace = PACE_BUILT_IN;
    for (const char **name = sw_split_allocator_names(arena, names ? names : ""); *name; name++) {
        if (sw_plugin_is_program(*name))
            return PACE_PROGRAM;
        pace = sw_plugin_is_named(*name) ? PACE_LIBRARY : pace;
    }
    return pace;
}

bool setup_inputs_from_environment(SwArena *arena, Setup *setup, SwError *error) {
    const char *target = getenv(ENV_TARGET);
    const char *regs = getenv(ENV_REGS);
    const char *avoid = getenv(ENV_AVOID);
    const char *accept = getenv(ENV_ACCEPT);
    const char *llvm = getenv(ENV_LLVM);
    if (llvm)
        return (setup->llvm = parse_driver(arena, llvm, error)) != NULL;
    setup->needs.accept = accept ? (SwWideShapes)strtoul(accept, NULL, 10) : 0;
    setup->pace = pace_of(arena, getenv(ENV_ALLOCATORS));
    setup->avoid = avoid ? strtoull(avoid, NULL, 10) : 0;
    return (!target || read_target(arena, target, setup, error)) &&
           (!regs || read_regs(regs, setup, error));
}

bool setup_from_environment(SwArena *arena, Setup *setup, SwError *error) {
    const char *allocators = getenv(ENV_ALLOCATORS);
    if (!setup_inputs_from_environment(arena, setup, error))
        return false;
    return setup->llvm ? read_servers(arena, allocators ? allocators : "", setup, error)
                       : !allocators || read_allocators(arena, allocators, setup, error);
}
