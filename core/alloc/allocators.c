/* The table of built-in heuristic allocators. */
#include "core/alloc/briggs/briggs.h"
#include "core/alloc/common.h"
#include "core/alloc/split/split.h"
#include "core/alloc/swcc/swcc.h"

#include <strings.h>

const SwAllocator *const sw_allocators[] = {
    &sw_split, &sw_briggs, &sw_swcc, &sw_swcc_fixed, &sw_swcc_estimate, &sw_swcc_fat, NULL};

const SwAllocator *sw_allocator_find(const char *name) {
    for (const SwAllocator *const *allocator = sw_allocators; *allocator; allocator++)
        if (!strcasecmp((*allocator)->name, name))
            return *allocator;
    return NULL;
}

bool sw_heeds_classes(const SwAllocator *allocator) { return allocator == &sw_split; }
