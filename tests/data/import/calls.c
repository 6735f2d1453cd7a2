/* The calling convention: stack arguments, structures by value, variadics and callbacks. */
#include <complex.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

typedef struct {
    int a, b;
} Ints;
typedef struct {
    long a, b;
} Longs;
typedef struct {
    float x, y;
} Floats;
typedef struct {
    double d;
    int i;
} Mixed;
typedef struct {
    char c[3];
} Tiny;
typedef struct {
    long v[9];
    char tail;
} Big;

static volatile int one = 1;

APART double many(int a, double b, signed char c, float d, unsigned e, long f, float g, short h,
                  double i, unsigned j, bool k, unsigned char l) {
    return a + b + c + d + e + f + g + h + i + j + k + l;
}
APART Ints swap_ints(Ints p) { return (Ints){p.b, p.a}; }
APART Longs late_longs(long a, long b, long c, long d, long e, Longs p) {
    return (Longs){p.b + a + b, p.a - c - d - e};
}
APART Floats turn(Floats p) { return (Floats){-p.y, p.x}; }
APART Mixed mix(Mixed m, int n) { return n ? (Mixed){m.d * m.i, m.i - n} : m; }
APART Tiny bump(Tiny t) { return (Tiny){{t.c[2], t.c[0], (char)(t.c[1] + 1)}}; }
APART Big grow(Big b) {
    for (int i = 1; i < 9; i++)
        b.v[i] += b.v[i - 1];
    b.tail++;
    return b;
}
APART signed char narrow(int x) { return (signed char)x; }
APART unsigned short narrow_unsigned(int x) { return (unsigned short)x; }
APART double complex rotate(double complex z, float complex w) {
    return z + __builtin_complex(-cimagf(w), crealf(w));
}

APART double total(const char *kinds, ...) {
    va_list list, again;
    va_start(list, kinds);
    va_copy(again, list);
    double sum = 0;
    for (const char *kind = kinds; *kind; kind++) {
        if (*kind == 'i')
            sum += va_arg(list, int);
        else if (*kind == 'd')
            sum += va_arg(list, double);
        else if (*kind == 'L')
            sum += (double)va_arg(list, Longs).b;
        else if (*kind == 'B')
            sum += (double)va_arg(list, Big).v[8];
        else
            sum += (double)(long)(va_arg(list, __int128) >> 64);
    }
    sum += 1000 * va_arg(again, int);
    va_end(again);
    va_end(list);
    return sum;
}

APART void say(double scale, int a, int b, int c, int d, int e, int f, const char *format, ...) {
    char text[100];
    va_list list;
    va_start(list, format);
    vsnprintf(text, sizeof text, format, list);
    va_end(list);
    printf("%g %s\n", scale * (a + b + c + d + e + f), text);
}

APART void print(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static int descending(const void *a, const void *b) { return ascending(b, a); }

int main(void) {
    printf("%.2f\n",
           many(-one, 2.5, -3, 4.25f, 4000000000u, -6, 7.5f, -8, 9, 4000000001u, one, 200));
    Ints ints = swap_ints((Ints){-one, 2});
    Longs longs = late_longs(one, 2, 3, 4, 5, (Longs){-60, 70});
    Floats floats = turn((Floats){1.5f, (float)one});
    Mixed mixed = mix((Mixed){0.25, -7}, one);
    Tiny tiny = bump((Tiny){{1, 2, (char)one}});
    printf("%d %d %ld %ld %g %g %g %d %d%d%d\n", ints.a, ints.b, longs.a, longs.b, floats.x,
           floats.y, mixed.d, mixed.i, tiny.c[0], tiny.c[1], tiny.c[2]);
    Big big = {{one, 2, 3, 4, 5, 6, 7, 8, 9}, 'a'};
    Big grown = grow(grow(big));
    printf("%ld %ld %c %d %d\n", big.v[8], grown.v[8], grown.tail, narrow(200 * one),
           narrow_unsigned(-one));
    double complex z = rotate(__builtin_complex(1.0 * one, 2.0), __builtin_complex(3.0f, 4.0f));
    printf("%g %g\n", creal(z), cimag(z));
    printf("%.2f\n", total("idWdLBidW", -one, 2.5, (__int128)3 << 64, 0.25, longs, big, 7, 8.0,
                           (__int128)9 << 64));
    say(0.5, one, 2, 3, 4, 5, 6, "%d %s %.1f", -7, "text", 8.5);
    print("%.1f %d %.1f %ld %.1f %c %.1f %u\n", 1.5, 2, 3.5, -4L, 5.5, '6', 7.5, 4000000000u);
    int (*const orders[])(const void *, const void *) = {ascending, descending};
    int values[] = {3, -1, 4, 1, -5};
    qsort(values, 5, sizeof(int), orders[one]);
    div_t small = div(-17 * one, 5);
    ldiv_t large = ldiv(10000000000L * one, -7);
    printf("%d %d %d %d %ld %ld\n", values[0], values[4], small.quot, small.rem, large.quot,
           large.rem);
    return 3;
}
