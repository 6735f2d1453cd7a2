/* What the optimiser makes of plain arithmetic, and floating point at its edges. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))
#define COUNT(array) (int)(sizeof(array) / sizeof((array)[0]))

typedef unsigned __int128 Wide;

static volatile uint64_t integers[] = {0,
                                       1,
                                       77,
                                       0x80000001,
                                       0x20000000000001,
                                       0x7FFFFFFFFFFFFFFF,
                                       0x8000008000000001,
                                       0x8000000000000401,
                                       UINT64_MAX};
static volatile double reals[] = {0.0, -0.0, 0.75, -2.5, 3e9, 1e19, 1e30, 1e-42, INFINITY, NAN};

/* The closed form of this loop needs 65 and more bits. */
APART uint64_t sum_of_cubes(uint64_t n) {
    uint64_t sum = 0;
    for (uint64_t i = 0; i < n; i++)
        sum += i * i * i + i;
    return sum;
}

APART uint64_t power_modulo(uint64_t base, uint64_t exponent, uint64_t modulus) {
    uint64_t result = 1;
    for (; exponent; exponent >>= 1, base = (uint64_t)((Wide)base * base % modulus))
        if (exponent & 1)
            result = (uint64_t)((Wide)result * base % modulus);
    return result;
}

APART void show_integer(uint64_t x) {
    Wide wide = (Wide)x << 41 | 1;
    printf("%a %a %a %a %a %a %a %a\n", (double)x, (float)x, (double)(int64_t)x, (float)(uint32_t)x,
           (float)(int8_t)x, (double)wide, (float)wide, (double)-(__int128)wide);
    long product;
    printf("%d %d %d %d %lx %x\n", __builtin_mul_overflow((long)x, 3u, &product),
           x && x * 5 / x != 5, __builtin_parityl(x), __builtin_ffsl((long)x), x << 13 | x >> 51,
           __builtin_bswap32((uint32_t)x));
}

APART void show_real(double x) {
    if (isfinite(x) && x < 1.8e19 && x > -1)
        printf("%lu %lu ", (uint64_t)x, (uint64_t)(float)x);
    if (fabs(x) < 2e9)
        printf("%d %d %ld ", (int)x, (short)(float)x, lround(x));
    if (isfinite(x)) {
        __int128 wide = (__int128)-x;
        printf("%lx %lx %a %a %a %a %a ", (uint64_t)(wide >> 64), (uint64_t)wide, floor(x),
               ceilf((float)x), trunc(x), fmod(x, 0.7), sqrtf(fabsf((float)x)));
    }
    printf("%a %a %a %d %d\n", fmin(x, 1), fmaxf(-1, (float)x), copysign(2, x), !!signbit(x),
           fpclassify(x) == FP_ZERO);
}

APART int relations(double a, double b) {
    return (a < b) | (a <= b) << 1 | (a == b) << 2 | !(a > b) << 3 | !(a >= b) << 4 |
           islessgreater(a, b) << 5 | isunordered(a, b) << 6;
}

int main(void) {
    printf("%lu %lu\n", sum_of_cubes(100000 + integers[2]),
           power_modulo(integers[4], integers[5], integers[7]));
    printf("%a\n", __builtin_powi(0.3, 4 + (int)integers[1]));
    for (int i = 0; i < COUNT(integers); i++)
        show_integer(integers[i]);
    for (int i = 0; i < COUNT(reals); i++) {
        show_real(reals[i]);
        for (int j = 0; j < COUNT(reals); j++)
            printf("%x ", relations(reals[i], reals[j]));
    }
    return 0;
}
