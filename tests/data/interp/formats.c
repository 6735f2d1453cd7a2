/* The printf and scanf families, and the standard streams. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include "hide.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH(i, array) for (size_t i = 0; i < sizeof(array) / sizeof *(array); i++)

static void through_list(const char *format, ...) {
    char text[20];
    va_list args, copy;
    va_start(args, format);
    va_copy(copy, args);
    vprintf(format, args);
    printf(" %d %s\n", vsnprintf(text, sizeof text, format, copy), text);
    va_end(copy);
    va_end(args);
}

static void print_every_way(const char *flags, const char *size) {
    static const char *const integers[] = {"d", "hhi", "hu", "lo", "x", "llX", "zu", "jd"};
    static const long values[] = {0, 1, -1, 300, 70000, LONG_MIN};
    static const double reals[] = {0, -0.0, 2.5, 1e-5, -123456789.125, 1e22, 5e-324, INFINITY, NAN};
    char format[32];
    EACH(c, integers) EACH(v, values) {
        sprintf(format, "%%%s%s%s|", flags, size, integers[c]);
        printf(format, values[v]);
    }
    for (const char *c = "fFeEgGaA"; *c; c++)
        EACH(v, reals) {
            sprintf(format, "%%%s%s%c|", flags, size, *c);
            printf(format, reals[v]);
        }
    sprintf(format, "%%%s%ss|%%%s%sc|%%%s%sp\n", flags, size, flags, size, flags, size);
    printf(format, "letters", 'c', (void *)0xBEEF);
}

static void print(void) {
    static const char *const flags[] = {"", "-", "+", " ", "#", "0", "-0", "+#0"};
    static const char *const sizes[] = {"", "12", ".0", ".3", "14.5"};
    EACH(f, flags) EACH(s, sizes) print_every_way(flags[f], sizes[s]);
    int count = 0;
    printf(HIDE("%*d|%-*.*f|%.*s|%%|%n%s|%p|%ls\n"), -6, 1, 9, 2, 0.125, 2, "abc", &count, NULL,
           NULL, L"wide");
    printf(HIDE("%3$s %1$d %2$.1f %1$x\n"), count, 2.25, "third");
    through_list("%d %g %s %ld %f %c %d %e", 1, 2.5, "three", 4L, 5.5, '6', 7, 8.0);
    char *text = NULL;
    count = asprintf(&text, "%05d", 42);
    printf("%d %s %d\n", count, text, snprintf(NULL, 0, HIDE("%300d"), 1));
    errno = ERANGE;
    fprintf(stderr, HIDE("%m\n"));
    perror("prefix");
    printf("%d\n", !fopen("/no/such/file", "r") && errno == ENOENT);
}

static void scan(void) {
    static const char *const texts[] = {
        "", " ", "x", "-12 0x1F 1.5e3 ab-c]d!", "7 017 inf z", "1,2", "+3 9 0x1p4 ]"};
    EACH(t, texts) {
        int a = 0, used = 0;
        long b = 0;
        double c = 0;
        char word[8] = "", next = '.';
        int count = sscanf(texts[t], "%d%li %lf %7[]a-c-]%c%n", &a, &b, &c, word, &next, &used);
        printf("%d: %d %ld %g %s %c %d\n", count, a, b, c, word, next, used);
    }
    short half = 0;
    float single = 0;
    int count = sscanf("12345 skip 100% 0.1", "%3hd%*d %*s %*u%% %f", &half, &single);
    printf("%d %d %a\n", count, half, single);
}

static void read_input(void) {
    int a = 0, b = 0;
    char word[32], *line = NULL;
    size_t room = 0;
    int count = scanf("%d %x %s", &a, &b, word);
    printf("%d %d %d %s\n", count, a, b, word);
    ungetc(getchar() + 23, stdin);
    putchar_unlocked(getc_unlocked(stdin));
    puts(fgets(word, 5, stdin));
    printf("%zd\n", getline(&line, &room, stdin));
    printf("%zd\n", getdelim(&line, &room, ';', stdin));
    printf("%s %d\n", line, feof(stdin));
    fwrite(word, 1, fread(word, 1, sizeof word, stdin), stdout);
    printf(" %d\n", feof(stdin));
    printf("%d\n", getchar());
}

/* The native run is given its input as a file. */
int main(int argc, char **argv) {
    if (argc > 1 && !freopen(argv[1], "r", stdin))
        return 1;
    print();
    scan();
    read_input();
    return 0;
}
