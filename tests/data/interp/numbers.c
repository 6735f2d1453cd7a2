/* <math.h>, <complex.h>, conversions and random numbers. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include "hide.h"

#include <complex.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The sign of a NaN is the host's own affair. */
static void show(double value) { isnan(value) ? printf(" nan") : printf(" %a", value); }

#define ONE(name) (show(name(x)), show(name##f((float)x)))
#define TWO(name) (show(name(x, y)), show(name##f((float)x, (float)y)))

/* The helper behind __builtin_powi. */
double __powidf2(double base, int exponent);

static void real(double x, double y) {
    ONE(sqrt), ONE(cbrt), ONE(floor), ONE(ceil), ONE(trunc), ONE(round), ONE(rint), ONE(sin);
    ONE(cos), ONE(tan), ONE(asin), ONE(atan), ONE(tanh), ONE(exp), ONE(exp2), ONE(expm1);
    ONE(log), ONE(log2), ONE(log10), ONE(erf), ONE(tgamma), ONE(lgamma), ONE(lround), ONE(llrint);
    TWO(pow), TWO(atan2), TWO(hypot), TWO(fmod), TWO(remainder), TWO(fmin), TWO(fdim),
        TWO(nextafter);
    int exponent = 0;
    float whole = 0;
    double sine = 0, cosine = 0;
    show(frexp(x, &exponent)), show(ldexp(y, exponent)), show(ldexpf((float)y, -140));
    show(modff((float)x, &whole)), show(whole), show(fma(x, y, 0.1)),
        show(remquo(x, 0.3, &exponent));
    sincos(x, &sine, &cosine);
    show(sine), show(cosine), show(exponent), show(__powidf2(x, 5));
    errno = 0;
    show(log(HIDE(x)));
    printf(" %d\n", errno);
}

static void show_complex(double complex z) { printf(" %.12g%+.12gi", creal(z), cimag(z)); }

static void convert(const char *text) {
    char *end = NULL;
    for (int base = 0; base <= 36; base += 12) {
        errno = 0;
        long value = strtol(text, &end, base);
        printf("%ld %td %d ", value, end - text, errno);
        printf("%lu ", strtoul(text, NULL, base));
    }
    errno = 0;
    show(strtod(text, &end));
    printf(" %td %d", end - text, errno);
    show(strtof(text, NULL)), show(atof(text));
    printf(" %d\n", atoi(text));
}

int main(void) {
    static const double values[] = {0, 0.3, -2.5, 7.75, 1e-40, 1000};
    for (int a = 0; a < 6; a++)
        for (int b = 0; b < 6; b++)
            real(HIDE(values[a]), HIDE(values[b]));

    double complex z = HIDE(1.5) + HIDE(2.0) * I, w = HIDE(-0.5) + HIDE(4.0) * I;
    show_complex(z * w), show_complex(z / w), show_complex(cexp(z)), show_complex(cpow(z, w)),
        show(cabs(z));
    printf(" %.5f\n", cimagf((float complex)z / (float complex)w));

    static const char *const texts[] = {"",       " -42x", "0x1Fp-1",   "0777",
                                        "1e999",  "zz",    "-infinity", "99999999999999999999",
                                        ".5e-3 7"};
    for (int i = 0; i < 9; i++)
        convert(HIDE(texts[i]));
    div_t small = div(HIDE(-7), HIDE(2));
    ldiv_t large = ldiv(HIDE(-70000000001L), HIDE(3L));
    printf("%d %d %ld %ld %d\n", small.quot, small.rem, large.quot, large.rem, HIDE(&abs)(-3));

    for (unsigned seed = 0, round = 0; round < 6; round++, seed += 900000000) {
        unsigned state = seed;
        for (int i = 0; i < 40; i++)
            printf("%d ", rand());
        printf("%a ", drand48());
        printf("%ld %d\n", lrand48(), rand_r(&state));
        srand(seed);
        srand48(seed);
    }
    return 0;
}
