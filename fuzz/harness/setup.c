#include "fuzz/harness/setup.h"

#include "core/alloc/briggs/briggs.h"
#include "core/support/text.h"
#include "fuzz/gen/generate.h"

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
    static const char *const rules[] = {[SW_SPILL_COMBINED] = "combined",
                                        [SW_SPILL_CONFLICTS] = "conflicts",
                                        [SW_SPILL_USES] = "uses",
                                        [SW_SPILL_LOOPS] = "loops"};
    SwBriggsSettings settings = {.rule = (SwSpillRule)(number / 2), .no_optimism = number % 2};
    SwAllocator allocator = {
        setup_allocator_name(arena, sw_briggs.name, rules[settings.rule], settings.no_optimism),
        sw_briggs.allocate, sw_copy(arena, &settings, 1, sizeof settings)};
    return sw_copy(arena, &allocator, 1, sizeof allocator);
}

const SwAllocator *const *setup_allocators(SwArena *arena, const Setup *setup, size_t choice) {
    if (setup->allocators)
        return setup->allocators;
    AllocatorList list = {0};
    for (const SwAllocator *const *allocator = sw_allocators; *allocator; allocator++)
        SW_PUSH(arena, list, *allocator);
    for (size_t number = 1; number < VARIANTS; number++)
        if (setup->thorough || number == choice % ((size_t)VARIANTS * VARIANT_ODDS))
            SW_PUSH(arena, list, variant(arena, number));
    SW_PUSH(arena, list, NULL);
    return list.at;
}

static const SwAllocator *find_allocator(SwArena *arena, const char *name) {
    for (size_t number = 1; number < VARIANTS; number++)
        if (!strcasecmp(variant(arena, number)->name, name))
            return variant(arena, number);
    return sw_allocator_find(name);
}

static bool read_allocators(SwArena *arena, const char *names, Setup *setup, SwError *error) {
    AllocatorList list = {0};
    do {
        size_t length = strcspn(names, ",");
        const char *name = sw_copy_text(arena, names, length);
        const SwAllocator *allocator = find_allocator(arena, name);
        if (!allocator)
            return sw_refuse(error, 0, "there is no allocator '%s' to fuzz", name);
        SW_PUSH(arena, list, allocator);
        names += length;
    } while (*names++);
    SW_PUSH(arena, list, NULL);
    setup->allocators = list.at;
    return true;
}

static bool read_regs(const char *text, Setup *setup, SwError *error) {
    for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
        char *end = NULL;
        unsigned long count = strtoul(text, &end, 10);
        if (!count || count > UINT8_MAX || *end != (cls == SW_INT ? ',' : '\0'))
            return sw_refuse(error, 0, ENV_REGS " takes two counts, as in 8,6");
        setup->regs.count[cls] = (uint8_t)count;
        text = end + 1;
    }
    return generator_check_regs(&sw_sw1600, &setup->regs, error);
}

bool setup_from_environment(SwArena *arena, Setup *setup, SwError *error) {
    const char *allocators = getenv(ENV_ALLOCATORS);
    const char *regs = getenv(ENV_REGS);
    return (!allocators || read_allocators(arena, allocators, setup, error)) &&
           (!regs || read_regs(regs, setup, error));
}
