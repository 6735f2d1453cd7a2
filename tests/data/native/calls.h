/* One side of a conversation between two compilers. A file defines OWN and OTHER, the prefixes of
 * its names and of the other file's, and includes this. */
#include <complex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* The C library defines these only for GCC. */
#undef CMPLX
#undef CMPLXF
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))

#define PASTE(prefix, name) prefix##_##name
#define NAME(prefix, name) PASTE(prefix, name)
#define own(name) NAME(OWN, name)
#define other(name) NAME(OTHER, name)

typedef struct {
    long a, b, c;
} Triple;

#define DECLARE(side)                                                                              \
    extern int side(counter);                                                                      \
    double side(mixed)(signed char a, float b, unsigned c, double d, short e, long f, float g,     \
                       unsigned char h, double i, int j, const char *k);                           \
    unsigned side(top_bit)(unsigned short low);                                                    \
    float complex side(turn)(float complex a, double complex b);                                   \
    Triple side(triple)(long first);                                                               \
    long side(sum)(int count, ...);                                                                \
    double side(crowd)(double (*inner)(long), long seed);                                          \
    int side(descending)(const void *a, const void *b);                                            \
    void side(escape)(jmp_buf to, int depth);                                                      \
    void side(talk)(void);

DECLARE(own)
DECLARE(other)

int own(counter) = 40;

double own(mixed)(signed char a, float b, unsigned c, double d, short e, long f, float g,
                  unsigned char h, double i, int j, const char *k) {
    printf("%d %g %u %g %d %ld %g %d %g %d %s\n", a, b, c, d, e, f, g, h, i, j, k);
    return b + d + g + i;
}

unsigned own(top_bit)(unsigned short low) { return 0x80000000U | low; }

float complex own(turn)(float complex a, double complex b) {
    return CMPLXF(cimagf(a) + (float)creal(b), crealf(a) - (float)cimag(b));
}

Triple own(triple)(long first) { return (Triple){first, first + 1, first + 2}; }

long own(sum)(int count, ...) {
    va_list args;
    va_start(args, count);
    long sum = 0;
    while (count--)
        sum = 10 * sum + va_arg(args, int);
    va_end(args);
    return sum;
}

/* More values live across the call than there are callee-saved registers of either class. */
double own(crowd)(double (*inner)(long), long seed) {
    static volatile long longs[10] = {3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
    static volatile double reals[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
#define EACH(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7) step(8) step(9)
#define LOAD(n)                                                                                    \
    long long##n = longs[n] * seed;                                                                \
    double real##n = reals[n] + (double)seed;
#define ADD(n) sum = 2 * sum + (double)(long##n ^ (long)sum) + real##n * sum / 64;
    EACH(LOAD)
    double sum = inner(seed + 1);
    EACH(ADD)
    return (double)((long)sum % 1000);
}

static double bounce(long depth) { return depth > 3 ? 1 : other(crowd)(bounce, depth); }

int own(descending)(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

void own(escape)(jmp_buf to, int depth) {
    if (!depth)
        longjmp(to, 7);
    own(crowd)(bounce, depth);
    other(escape)(to, depth - 1);
    puts("never");
}

static void say(const char *format, ...) {
    char line[100];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    puts(line);
}

void own(talk)(void) {
    printf("%g\n",
           other(mixed)(-1, 2.5F, 4000000000U, 4.25, -5, 6L << 40, 7.5F, 200, 9.75, -10, "k"));
    printf("%lu %d\n", (unsigned long)other(top_bit)(65535), other(top_bit)(1) == 0x80000001U);
    float complex turned = other(turn)(CMPLXF(1, 2), CMPLX(10, 20));
    Triple triple = other(triple)(5);
    printf("%g %g %ld %ld\n", crealf(turned), cimagf(turned), triple.a, triple.c);
    printf("%ld %g %d\n", other(sum)(9, 1, 2, 3, 4, 5, 6, 7, 8, 9), own(crowd)(bounce, 1),
           ++other(counter));
    int numbers[] = {3, 9, 1, 7};
    qsort(numbers, 4, sizeof *numbers, own(descending));
    say("%d %g %s %g %d %g %ld %g", numbers[0], 0.5, "x", 1.5, numbers[3], 2.5, 1L << 33, 3.5);
    jmp_buf here;
    long kept = other(sum)(2, 4, 2);
    if (setjmp(here) == 0)
        other(escape)(here, 3);
    printf("back with %ld\n", kept);
}
