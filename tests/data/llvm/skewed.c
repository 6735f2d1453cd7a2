/* Only a profile can tell that the first loop runs long, and the second hardly at all. */
#include <stdio.h>

static volatile long sink;

static __attribute__((noinline)) long touch(long x) { return x + sink; }

__attribute__((noinline)) long skewed(long often, long seldom) {
    long a = touch(1), b = touch(2), c = touch(3), d = touch(4), e = touch(5), f = touch(6);
    long g = touch(7), h = touch(8), sum = 0;
    while (often-- > 0)
        sum = touch(touch(touch(touch(sum + a) ^ b) - c) * d) & 255;
    while (seldom-- > 0)
        sum = touch(touch(touch(touch(sum + e) ^ f) - g) * h) & 255;
    return sum + a + b + c + d + e + f + g + h;
}

int main(void) { printf("%ld\n", skewed(touch(5000), touch(1))); }
