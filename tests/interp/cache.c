#include "oracles/interp/cache.h"

#include "core/support/arena.h"
#include "tests/support/support.h"

static SwCacheCounts counts_of(SwCacheShape first, const uint64_t *addresses, size_t count) {
    SwCache cache = sw_cache_new(test_arena(), (SwCacheShape[]){first, {1024, 64, 2}});
    SwCacheCounts counts = {0};
    for (size_t i = 0; i < count; i++)
        sw_cache_access(&cache, addresses[i], 8, &counts);
    return counts;
}

Test(cache, the_least_recently_used_line_goes) {
    const uint64_t walk[] = {0, 64, 0, 128, 0, 64};
    cr_assert_eq(counts_of((SwCacheShape){128, 32, 2}, walk, SW_COUNT(walk)).misses[0], 4);
    cr_assert_eq(counts_of((SwCacheShape){64, 32, 1}, walk, SW_COUNT(walk)).misses[0], 6);
    cr_assert_eq(counts_of((SwCacheShape){96, 32, 3}, walk, SW_COUNT(walk)).misses[0], 3);
    cr_assert_eq(counts_of((SwCacheShape){64, 32, 1}, walk, SW_COUNT(walk)).misses[1], 3);
}

Test(cache, an_access_may_span_two_lines) {
    SwCacheCounts counts = counts_of(sw_sw1600_caches[0], (uint64_t[]){28}, 1);
    cr_assert(counts.accesses == 2 && counts.misses[0] == 2 && counts.misses[1] == 1);
}

/* Reads 32 KiB twice, and keeps a value across a call. */
static const char TWICE[] = "sir 1\n"
                            "data @table size 32768 align 64\n"
                            "function @read {\n"
                            "  %start = addr @table\n"
                            "  %count = const 4096\n"
                            "  br loop(%start, %count)\n"
                            "loop(%at, %left):\n"
                            "  %x = ldl 0(%at)\n"
                            "  %next = addl %at, 8\n"
                            "  %less = subl %left, 1\n"
                            "  bne %less, loop(%next, %less), done\n"
                            "done:\n"
                            "  ret %x\n"
                            "}\n"
                            "function @main {\n"
                            "  call @read()\n"
                            "  %y = call @read()\n"
                            "  ret %y\n"
                            "}\n";

Test(cache, run_counts_misses_at_each_level) {
    const char *path = test_file("twice.sir", TWICE);
    assert_contains(SPILLWAY("run", "--cache", path).err,
                    "L1 accesses: 8192\nL1 misses: 2048\nL2 misses: 512\nspill accesses: 0\n");
    assert_contains(SPILLWAY("run", "--l1", "32k, 64", path).err, "L1 misses: 512\n");
    assert_contains(SPILLWAY("run", "--l2=16KB,128,1", path).err, "L2 misses: 512\n");
}

Test(cache, spill_traffic_is_counted_apart) {
    Outcome outcome = SPILLWAY("run", "--cache", "--allocator=split", test_file("a.sir", TWICE));
    assert_contains(outcome.err, "L1 accesses: 8194\nL1 misses: 2050\n");
    assert_contains(outcome.err,
                    "spill accesses: 2\nspill misses in L1: 2\nspill misses in L2: 1\n");
}

Test(cache, a_bad_shape_is_refused) {
    static const char *const cases[][2] = {
        {"8K,24", "a power of two"},   {"100", "not a whole number of sets"},
        {"8K,32,0", "from 1 to 1024"}, {"large", "takes a size"},
        {"", "takes a size"},          {"1024M,8,1", "the limit"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        Outcome outcome = SPILLWAY("run", "--l1", cases[i][0], "corpus/examples/lecture.sir");
        assert_status(outcome, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}
