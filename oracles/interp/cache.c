#include "oracles/interp/cache.h"

#include "core/support/arena.h"
#include "core/support/error.h"

const SwCacheShape sw_sw1600_caches[SW_CACHE_LEVELS] = {{8 << 10, 32, 4}, {96 << 10, 64, 3}};

bool sw_cache_check_shape(SwCacheShape shape, SwError *error) {
    uint64_t set_bytes = (uint64_t)shape.line * shape.ways;
    if (shape.line < 8 || shape.line & (shape.line - 1))
        return sw_refuse(error, 0, "a line must be a power of two from 8 bytes up, not %u",
                         shape.line);
    if (!shape.ways || shape.ways > SW_CACHE_MAX_WAYS)
        return sw_refuse(error, 0, "a cache has from 1 to %d ways, not %u", SW_CACHE_MAX_WAYS,
                         shape.ways);
    if (!shape.bytes || shape.bytes % set_bytes)
        return sw_refuse(error, 0,
                         "%u bytes are not a whole number of sets of %u lines of %u bytes",
                         shape.bytes, shape.ways, shape.line);
    return shape.bytes / shape.line <= SW_CACHE_MAX_LINES ||
           sw_refuse(error, 0, "more lines than the limit of %d", SW_CACHE_MAX_LINES);
}

SwCache sw_cache_new(SwArena *arena, const SwCacheShape shapes[SW_CACHE_LEVELS]) {
    SwCache cache;
    for (int i = 0; i < SW_CACHE_LEVELS; i++) {
        uint32_t lines = shapes[i].bytes / shapes[i].line;
        cache.levels[i] =
            (SwCacheLevel){shapes[i], lines / shapes[i].ways, SW_NEW(arena, uint64_t, lines)};
    }
    return cache;
}

/* Makes the line its set's most recent, and returns whether it was there. */
static bool look_up(SwCacheLevel *level, uint64_t line) {
    uint64_t *set = level->lines + line % level->sets * level->shape.ways;
    uint64_t moving = line + 1;
    for (uint32_t way = 0; way < level->shape.ways; way++) {
        uint64_t found = set[way];
        set[way] = moving;
        if (found == line + 1)
            return true;
        moving = found;
    }
    return false;
}

static void access_level(SwCache *cache, int number, uint64_t address, uint64_t size,
                         SwCacheCounts *counts) {
    SwCacheLevel *level = &cache->levels[number];
    int bits = __builtin_ctz(level->shape.line);
    for (uint64_t line = address >> bits; line <= (address + size - 1) >> bits; line++) {
        counts->accesses += number == 0;
        if (look_up(level, line))
            continue;
        counts->misses[number]++;
        if (number + 1 < SW_CACHE_LEVELS)
            access_level(cache, number + 1, line << bits, level->shape.line, counts);
    }
}

void sw_cache_access(SwCache *cache, uint64_t address, uint64_t size, SwCacheCounts *counts) {
    access_level(cache, 0, address, size, counts);
}
