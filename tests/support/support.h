/* What the tests share. They run from the top of the checkout. */
#ifndef SW_TESTS_SUPPORT_H
#define SW_TESTS_SUPPORT_H

#include "core/spillway.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <string.h>

/* Each test is a process of its own; this arena lives as long as it does. */
SwArena *test_arena(void);

/* These fail the test on bad input. `test_function` takes one function's text, with no header. */
SwProgram *test_parse(const char *text);
SwFunction *test_function(const char *text);

char *test_read(const char *path);

/* A path in a folder that is removed after the test; and such a file, with `text` in it. */
char *test_path(const char *name);
char *test_file(const char *name, const char *text);

/* Goes into that folder, where each of `links` leads back to its namesake in the checkout. */
void test_enter_own_folder(const char *const *links, size_t count);

/* `text` with its first `from` replaced; there must be one. */
char *test_replace(const char *text, const char *from, const char *to);

/* How often `part` occurs in `text`. */
size_t test_count(const char *text, const char *part);

/* The text of the fenced block of that language and number, from 0; NULL if there are fewer. */
char *fenced_block(const char *page, const char *language, int number);

typedef struct {
    int status; /* the exit code, or 128 plus the signal */
    char *out, *err;
} Outcome;

Outcome test_spawn(const char *const *argv);

/* The command under the sanitizers, and the release build for large inputs. */
#define RUN(...) test_spawn((const char *const[]){__VA_ARGS__, NULL})
#define SPILLWAY(...) RUN("build/spillway-sanitized", __VA_ARGS__)
#define SPILLWAY_FAST(...) RUN("build/spillway", __VA_ARGS__)

/* The one JSON object that the command printed. It lives as long as the test. */
json_t *test_json(Outcome outcome);

void assert_contains(const char *text, const char *part);
void assert_status(Outcome outcome, int status);

#endif
