/* Real code, through the whole pipeline. */
#include "core/support/text.h"
#include "tests/support/support.h"

#include <glob.h>

static const char *const register_counts[] = {"4", "8", "16", "all"};

static glob_t programs(void) {
    glob_t found;
    cr_assert_eq(glob("corpus/programs/*.c", 0, NULL, &found), 0);
    cr_assert_geq(found.gl_pathc, 12);
    return found;
}

/* Compiles once, so that each register count need not. */
static void assert_checks(const char *path, const char *define) {
    char *source = test_path("source.sir");
    assert_status(SPILLWAY_FAST("alloc", path, "-D", define, "--emit", "source", "-o", source), 0);
    for (size_t i = 0; i < SW_COUNT(register_counts); i++) {
        Outcome outcome = SPILLWAY_FAST("check", source, "--regs", register_counts[i]);
        cr_assert(outcome.status == 0 && !strstr(outcome.out, "inconclusive"),
                  "%s at %s registers:\n%s%s", path, register_counts[i], outcome.out, outcome.err);
    }
}

Test(corpus, every_program_checks_at_every_register_count) {
    glob_t found = programs();
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_checks(found.gl_pathv[i], "UNUSED");
    globfree(&found);
}

Test(corpus, every_program_prints_what_the_host_s_build_prints) {
    glob_t found = programs();
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *built = test_path("built");
        assert_status(RUN("gcc", "-O1", "-w", found.gl_pathv[i], "-lm", "-o", built), 0);
        Outcome ours = SPILLWAY_FAST("run", found.gl_pathv[i]);
        assert_status(ours, 0);
        cr_assert_str_eq(ours.out, RUN(built).out);
    }
    globfree(&found);
}

Test(corpus, all_of_stb_image_checks) {
    assert_checks("/usr/include/stb/stb_image.h", "STB_IMAGE_IMPLEMENTATION");
}

Test(corpus, all_of_duktape_checks) { assert_checks("/usr/share/duktape/duktape.c", "UNUSED"); }
