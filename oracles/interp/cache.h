/* A model of two levels of data cache: set-associative, least recently used, and filled by stores
 * as by loads. The second level sees only what the first misses. */
#ifndef SW_INTERP_CACHE_H
#define SW_INTERP_CACHE_H

#include "core/spillway.h"

enum { SW_CACHE_LEVELS = 2, SW_CACHE_MAX_WAYS = 1024, SW_CACHE_MAX_LINES = 1 << 22 };

typedef struct {
    uint32_t bytes, line, ways;
} SwCacheShape;

extern const SwCacheShape sw_sw1600_caches[SW_CACHE_LEVELS];

/* An access that spans several lines counts once for each. */
typedef struct {
    uint64_t accesses;
    uint64_t misses[SW_CACHE_LEVELS];
} SwCacheCounts;

typedef struct {
    SwCacheShape shape;
    uint32_t sets;
    uint64_t *lines; /* each set's line numbers plus one, the most recent first; 0 is empty */
} SwCacheLevel;

typedef struct {
    SwCacheLevel levels[SW_CACHE_LEVELS];
} SwCache;

bool sw_cache_check_shape(SwCacheShape shape, SwError *error);

/* Empty caches, of shapes that have passed that check. */
SwCache sw_cache_new(SwArena *arena, const SwCacheShape shapes[SW_CACHE_LEVELS]);

/* `size` is at least 1. */
void sw_cache_access(SwCache *cache, uint64_t address, uint64_t size, SwCacheCounts *counts);

#endif
