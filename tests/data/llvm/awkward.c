/* What makes an allocation hard to write back: indirect jumps, parts of registers, tuples, wide
 * values across calls, and registers that are left to greedy. */
#include <setjmp.h>
#include <stdio.h>

#define APART __attribute__((noinline))

static volatile unsigned long seed = 0x9E3779B97F4A7C15UL;

static APART unsigned long stir(unsigned long x) { return x * 31 + (seed >> (x & 15)); }

static APART unsigned long threaded(const unsigned char *code, unsigned long a) {
    static const void *const labels[] = {&&add, &&mix, &&call, &&turn, &&stop};
    unsigned long b = a + 1, c = a * 3, d = a ^ 5, e = a - 7, f = a * a, g = ~a, h = a << 3;
    if (a & 1)
        goto mix;
    goto *labels[*code++];
add:
    a += b, c += d, e += f, g += h;
    goto *labels[*code++];
mix:
    b ^= c >> 3, d ^= e >> 5, f ^= g >> 7, h ^= a;
    goto *labels[*code++];
call:
    a = stir(b) + stir(h);
    if (a & 2)
        goto add;
    goto *labels[*code++];
turn : {
    unsigned long first = a;
    a = b, b = c, c = d, d = e, e = f, f = g, g = h, h = first;
    goto *labels[*code++];
}
stop:
    return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h;
}

static APART unsigned long switched(const unsigned char *code, unsigned long a) {
    unsigned long b = a + 2, c = a * 5, d = a ^ 9, e = a - 3, f = a * a;
    for (;;) {
        switch (*code++) {
        case 0:
            a += b, c += d; /* fall through */
        case 1:
            e ^= f + a; /* fall through */
        case 2:
            b = stir(e) + c;
            break;
        case 3:
            d += f, f = a;
            break;
        case 4:
            return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f;
        default:
            __builtin_unreachable();
        }
    }
}

static APART unsigned long parts(unsigned x, unsigned char y, short z) {
    unsigned long widened = x * 77U;
    unsigned char high = (unsigned char)(x >> 8), rest = (unsigned char)x % (y | 1);
    unsigned long flags = (x > y) + 2UL * (z < 0);
    return stir(widened) + stir(high) + stir(rest) + flags + widened + (unsigned long)z + high +
           rest;
}

static APART void deal(const float *restrict in, float *restrict out, int count) {
    for (int i = 0; i < count; i++) {
        out[3 * i] = in[2 * i] + in[2 * i + 1];
        out[3 * i + 1] = in[2 * i] * in[2 * i + 1];
        out[3 * i + 2] = in[2 * i] - in[2 * i + 1];
    }
}

typedef double Pair __attribute__((vector_size(16)));

static APART double across(Pair pair, double scale) {
    Pair square = pair * pair;
    scale += (double)(stir(3) & 7);
    square += pair * (double)(stir(4) & 7);
    return square[0] * scale + square[1];
}

static APART double extended(long double x, unsigned long n) {
    return (double)(x * (long double)(stir(n) & 255) + x / (long double)(n + 1));
}

static jmp_buf back;

static APART void leave(unsigned long x) { longjmp(back, 1 + (int)(x & 3)); }

int main(void) {
    static const unsigned char code[] = {0, 2, 1, 3, 3, 0, 1, 2, 2, 3, 0, 0, 1, 3, 2, 1, 4};
    static float in[128], out[192];
    for (int i = 0; i < 128; i++)
        in[i] = (float)(stir((unsigned long)i) & 63);
    deal(in, out, 61 + (int)(seed & 3));
    for (unsigned long i = 0; i < 4; i++)
        printf("%lx %lx %lx %g %g %g\n", threaded(code, stir(i) + i), switched(code, stir(i)),
               parts((unsigned)stir(i), (unsigned char)seed, (short)stir(i + 9)), out[47 * i + 2],
               across((Pair){in[i], in[i + 1]}, in[9]), extended(in[i], i));
    if (!setjmp(back))
        leave(seed);
    puts("ok");
}
