/* Our code and GCC's call each other. The two files hold the same functions under two prefixes. */
#include "tests/native/runs.h"

#define LEFT "tests/data/native/left.c"
#define RIGHT "tests/data/native/right.c"

static const char TALK[] = "-1 2.5 4000000000 4.25 -5 6597069766656 7.5 200 9.75 -10 k\n"
                           "24\n2147549183 1\n12 -19 5 7\n123456789 864 41\n"
                           "9 0.5 x 1.5 1 2.5 8589934592 3.5\nback with 42\n";

static void assert_talks(const char *left, const char *right) {
    const char *program = test_path("talk");
    assert_status(ALPHA_GCC(left, right, "-o", program), 0);
    Outcome outcome = QEMU(program);
    assert_status(outcome, 3);
    cr_assert_str_eq(outcome.out, sw_format(test_arena(), "%s%s", TALK, TALK));
}

Test(native_calls, with_gcc_s_code_in_both_directions) {
    const char *theirs = test_path("right.o");
    assert_status(ALPHA_GCC("-c", RIGHT, "-o", theirs), 0);
    assert_talks(LEFT, theirs);
    const char *source = test_path("left.sir");
    const char *ours = test_path("left.s");
    assert_status(SPILLWAY_FAST("alloc", "--emit", "source", LEFT, "-o", source), 0);
    for (const SwAllocator *const *each = sw_allocators; *each; each++) {
        for (int few = 0; few < 2; few++) {
            assert_status(SPILLWAY_FAST("alloc", "--emit", "alpha", "--allocator", (*each)->name,
                                        "--regs", few ? "4" : "all", source, "-o", ours),
                          0);
            assert_talks(ours, theirs);
        }
    }
}

/* Far from the executable, a wrong $29 after a call cannot go unnoticed. */
Test(native_calls, as_a_shared_library) {
    const char *ours = test_path("right.s");
    const char *library = test_path("libright.so");
    assert_status(SPILLWAY("alloc", "--emit", "alpha", RIGHT, "-o", ours), 0);
    assert_status(ALPHA_GCC("-shared", "-Wl,-Bsymbolic", ours, "-o", library), 0);
    assert_talks(LEFT, library);
}
