// Throws through frames that keep many values alive, and shares landing pads between calls.
#include <cstdio>
#include <stdexcept>

namespace {

long destroyed;

struct Guard {
    long &total, amount;
    ~Guard() { total += amount, destroyed++; }
};

__attribute__((noinline)) long step(long value) {
    if (value % 7 == 3)
        throw std::range_error("three");
    if (value % 11 == 5)
        throw value;
    return value * 5 + 1;
}

__attribute__((noinline)) double mix(long a, long b, long c, double scale) {
    long total = 0;
    long d = a * b, e = b ^ c, f = a + c, g = a - b, h = c * c, i = a | 64, j = b * 9, k = c + 17;
    for (int round = 0; round < 40; round++) {
        try {
            Guard outer{total, d};
            d += step(e + round) & 255;
            e += step(f ^ round) & 127;
            Guard inner{total, g};
            f += step(g + h + round) & 63;
            scale = scale * 0.5 + double(step(i + j + round) & 31);
            g += k, h ^= d, i += e, j -= f, k += 3;
        } catch (const std::range_error &error) {
            total += error.what()[0] + d + e + f + g;
            scale += 1.25;
        } catch (long value) {
            total += value % 100 + h + i + j + k;
        }
    }
    return scale + double(total + d + e + f + g + h + i + j + k);
}

} // namespace

int main() {
    for (long seed = 1; seed < 6; seed++)
        std::printf("%.3f\n", mix(seed, seed * 3 + 1, 100 - seed, 2.0));
    std::printf("%ld\n", destroyed);
}
