/* <string.h>, <ctype.h> and <time.h>. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include "hide.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static long at(const void *found, const char *text) {
    return found ? (const char *)found - text : -1;
}
static int sign(int value) { return (value > 0) - (value < 0); }

static void search(const char *a, const char *b) {
    size_t n = strlen(a), least = strnlen(b, n);
    printf("%zu %d %d %d %d %d", least, sign(strcmp(a, b)), sign(strncmp(a, b, 3)),
           sign(strcasecmp(a, b)), sign(strncasecmp(a, b, 2)), sign(memcmp(a, b, least)));
    printf(" %ld %ld %ld %ld %ld", at(strchr(a, *b), a), at(strrchr(a, *b), a),
           at(strchrnul(a, *b), a), at(memchr(a, *b, n), a), at(memrchr(a, *b, n), a));
    printf(" %ld %ld %ld %ld %zu %zu\n", at(strstr(a, b), a), at(strcasestr(a, b), a),
           at(memmem(a, n, b, least), a), at(strpbrk(a, b), a), strspn(a, b), strcspn(a, b));
}

static void copy(const char *a, const char *b) {
    char out[96];
    memset(out, '#', HIDE(sizeof out));
    printf("%ld", at(stpcpy(out, a), out));
    strncat(strcat(out, b), a, HIDE(2));
    printf(" %ld", at(stpncpy(out + 40, b, HIDE(6)), out));
    printf(" %ld ", at(memccpy(out + 50, a, *b, strlen(a)), out));
    strncpy(out + 70, a, HIDE(4));
    memmove(out + 1, out, HIDE(9));
    for (size_t i = 0; i < sizeof out; i++)
        putchar(out[i] ? out[i] : '0');
    char *whole = strdup(a), *part = strndup(a, 7), *rest = part;
    for (char *token = strtok(whole, b); token; token = strtok(NULL, b))
        printf("<%s>", token);
    while (rest)
        printf("[%s]", strsep(&rest, b));
    putchar('\n');
    free(whole);
    free(part);
}

static void classify(void) {
    int (*const volatile tests[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph,
                                          islower, isprint, ispunct, isspace, isupper, isxdigit};
    for (int c = -128; c < 256; c++) {
        for (int i = 0; i < 12; i++)
            putchar('0' + !!tests[i](c));
        printf(" %x %d %d %d %d\n", (*__ctype_b_loc())[c], tolower(c), toupper(c),
               HIDE(&tolower)(c), HIDE(&toupper)(c));
    }
}

static void calendar(void) {
    char text[200];
    for (time_t t = -12000000000; t < 40000000000; t += 123456789) {
        struct tm tm;
        strftime(text, sizeof text, "%F %T %a %b %j %U %V %-d %Ey %I%p %z %s %%",
                 gmtime_r(&t, &tm));
        tm.tm_mon -= 30;
        tm.tm_mday += 400;
        time_t moved = mktime(&tm);
        printf("%s %ld %d %g %s", text, moved, tm.tm_yday, difftime(moved, t), ctime(&t));
    }
    clock_t start = clock();
    while (clock() == start)
        continue;
    printf("%d\n", time(NULL) > 1000000000);
}

int main(void) {
    static const char *const texts[] = {"", "a", "A", ", ", "one, two,,a", "One", "two", "\xE9t"};
    for (int a = 0; a < 8; a++)
        for (int b = 0; b < 8; b++) {
            search(HIDE(texts[a]), HIDE(texts[b]));
            copy(HIDE(texts[a]), HIDE(texts[b]));
        }
    static const int errors[] = {0, ENOENT, EAGAIN, EDEADLK, EDOM, EOVERFLOW, EILSEQ, -5};
    for (int i = 0; i < 8; i++)
        puts(strerror(errors[i]));
    classify();
    calendar();
    return 0;
}
