/* The table of built-in heuristic allocators. */
#include "core/alloc/briggs/briggs.h"
#include "core/alloc/split/split.h"

#include <strings.h>

const SwAllocator *const sw_allocators[] = {&sw_split, &sw_briggs, NULL};

const SwAllocator *sw_allocator_find(const char *name) {
    for (const SwAllocator *const *allocator = sw_allocators; *allocator; allocator++)
        if (!strcasecmp((*allocator)->name, name))
            return *allocator;
    return NULL;
}
