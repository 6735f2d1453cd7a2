#include "tests/support/support.h"

#include "core/support/text.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

SwArena *test_arena(void) {
    static SwArena *arena;
    if (!arena)
        arena = sw_arena_new(NULL);
    return arena;
}

SwProgram *test_parse(const char *text) {
    SwError error;
    SwProgram *program = sw_parse(test_arena(), text, strlen(text), NULL, &error);
    cr_assert_not_null(program, "line %u: %s", error.line, error.message);
    return program;
}

SwFunction *test_function(const char *text) {
    SwFunction *fn = test_parse(sw_format(test_arena(), "sir 1\n%s", text))->symbols[0].function;
    cr_assert_not_null(fn);
    return fn;
}

static char *adopt(char *text) {
    char *copy = sw_copy_text(test_arena(), text, strlen(text));
    g_free(text);
    return copy;
}

char *test_read(const char *path) {
    char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return adopt(text);
}

static char *folder;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

__attribute__((destructor)) static void remove_folder(void) {
    if (folder)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *test_path(const char *name) {
    if (!folder)
        folder = g_dir_make_tmp("spillway-test-XXXXXX", NULL);
    cr_assert_not_null(folder);
    return sw_format(test_arena(), "%s/%s", folder, name);
}

char *test_file(const char *name, const char *text) {
    char *path = test_path(name);
    cr_assert(g_file_set_contents(path, text, -1, NULL));
    return path;
}

void test_enter_own_folder(const char *const *links, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *path = g_canonicalize_filename(links[i], NULL);
        cr_assert_eq(symlink(path, test_path(links[i])), 0);
    }
    cr_assert_eq(chdir(test_path(".")), 0);
}

char *test_replace(const char *text, const char *from, const char *to) {
    const char *at = strstr(text, from);
    cr_assert_not_null(at, "no \"%s\" in:\n%s", from, text);
    return sw_format(test_arena(), "%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
}

size_t test_count(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

char *fenced_block(const char *page, const char *language, int number) {
    const char *fence = sw_format(test_arena(), "\n\n```%s\n", language);
    char *start = test_read(page);
    for (; number >= 0; number--) {
        start = strstr(start, fence);
        if (!start)
            return NULL;
        start += strlen(fence);
    }
    *strstr(start, "```") = '\0';
    return start;
}

Outcome test_spawn(const char *const *argv) {
    /* 'make test-quick' does not bring the release build up to date. */
    if (g_getenv("SPILLWAY_TEST_QUICK") && g_strv_contains(argv, "build/spillway"))
        cr_skip_test();
    /* A sanitizer's report must not pass for a finding, whose exit code is 1. A child must also not
     * take itself for one of Criterion's workers. */
    char **env = g_environ_setenv(g_get_environ(), "ASAN_OPTIONS", "exitcode=99", TRUE);
    env = g_environ_setenv(env, "UBSAN_OPTIONS", "exitcode=99", TRUE);
    env = g_environ_unsetenv(env, "BXFI_MAP");
    char *out = NULL;
    char *err = NULL;
    int status = 0;
    bool started = g_spawn_sync(NULL, (char **)argv, env, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                                &err, &status, NULL);
    g_strfreev(env);
    cr_assert(started, "cannot start %s", argv[0]);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), adopt(out),
                     adopt(err)};
}

json_t *test_json(Outcome outcome) {
    static json_t *kept;
    json_error_t error;
    json_t *json = json_loads(outcome.out, 0, &error);
    cr_assert(json_is_object(json), "%s in:\n%s%s", error.text, outcome.out, outcome.err);
    if (!kept)
        kept = json_array();
    json_array_append_new(kept, json);
    return json;
}

void assert_contains(const char *text, const char *part) {
    cr_assert_not_null(strstr(text, part), "no \"%s\" in:\n%.4000s", part, text);
}

void assert_status(Outcome outcome, int status) {
    cr_assert_eq(outcome.status, status, "exit %d, not %d:\n%.4000s\n%.4000s", outcome.status,
                 status, outcome.out, outcome.err);
}
