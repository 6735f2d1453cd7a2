/* A radix-8 Stockham fast Fourier transform, whose butterfly holds 16 values and their twiddles.
 * It is checked against the defining sum, Parseval's theorem and its own inverse. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 8 * 8 * 8 * 8, SIGNALS = 3 };

typedef struct {
    double re, im;
} Complex;

static Complex roots[N]; /* exp(-2 pi i k / N) */

static inline Complex add(Complex a, Complex b) { return (Complex){a.re + b.re, a.im + b.im}; }
static inline Complex sub(Complex a, Complex b) { return (Complex){a.re - b.re, a.im - b.im}; }
static inline Complex times_minus_i(Complex a) { return (Complex){a.im, -a.re}; }
static inline double norm(Complex a) { return a.re * a.re + a.im * a.im; }

static inline Complex mul(Complex a, Complex b) {
    return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline void transform4(Complex a, Complex b, Complex c, Complex d, Complex out[4]) {
    Complex turned = times_minus_i(sub(b, d));
    out[0] = add(add(a, c), add(b, d));
    out[1] = add(sub(a, c), turned);
    out[2] = sub(add(a, c), add(b, d));
    out[3] = sub(sub(a, c), turned);
}

/* Splits each of `stride` interleaved transforms into eight of an eighth the length. */
void pass(Complex *restrict to, const Complex *restrict from, long stride) {
    enum { GAP = N / 8 };
    for (long group = 0; group < GAP; group += stride) {
        for (long i = 0; i < stride; i++) {
            const Complex *in = &from[group + i];
            Complex *out = &to[8 * group + i];
            Complex even[4], odd[4];
            transform4(in[0], in[2 * GAP], in[4 * GAP], in[6 * GAP], even);
            transform4(in[GAP], in[3 * GAP], in[5 * GAP], in[7 * GAP], odd);
            for (long k = 0; k < 4; k++) {
                Complex turned = mul(odd[k], roots[k * GAP]);
                out[k * stride] = mul(add(even[k], turned), roots[k * group]);
                out[(k + 4) * stride] = mul(sub(even[k], turned), roots[(k + 4) * group]);
            }
        }
    }
}

void transform(Complex *spectrum, const Complex *signal) {
    static Complex scratch[N];
    pass(scratch, signal, 1);
    pass(spectrum, scratch, 8);
    pass(scratch, spectrum, 64);
    pass(spectrum, scratch, 512);
}

static Complex by_definition(const Complex *signal, int frequency) {
    Complex sum = {0, 0};
    for (int i = 0; i < N; i++)
        sum = add(sum, mul(signal[i], roots[i * frequency % N]));
    return sum;
}

static double energy(const Complex *values) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += norm(values[i]);
    return sum;
}

static double noise(void) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return state / 2147483648.0 - 1;
}

static bool check_signal(void) {
    static Complex signal[N], spectrum[N], twice[N];
    for (int i = 0; i < N; i++) {
        signal[i].re = noise();
        signal[i].im = noise();
    }
    transform(spectrum, signal);
    double in_time = energy(signal), in_frequency = energy(spectrum) / N;
    printf("energy %.4f in time, %.4f in frequency\n", in_time, in_frequency);
    bool ok = fabs(in_time - in_frequency) < 1e-8;
    for (int frequency = 1; frequency < N; frequency += 1111)
        ok &= norm(sub(spectrum[frequency], by_definition(signal, frequency))) < 1e-18;
    /* A second transform gives the signal backwards, and N times as large. */
    transform(twice, spectrum);
    for (int i = 0; i < N; i++)
        ok &= norm(sub(mul(twice[(N - i) % N], (Complex){1.0 / N, 0}), signal[i])) < 1e-24;
    return ok;
}

int main(void) {
    for (int k = 0; k < N; k++)
        roots[k] = (Complex){cos(2 * M_PI * k / N), -sin(2 * M_PI * k / N)};
    bool ok = true;
    for (int i = 0; i < SIGNALS; i++)
        ok &= check_signal();
    puts(ok ? "ok" : "FAILED");
    return !ok;
}
