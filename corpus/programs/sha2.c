/* SHA-256 and SHA-512, with the state and a window of 16 message words in local variables. The
 * digests of "abc" are NIST's examples; those of the long message are Python's hashlib's. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { LONG_MESSAGE = 47999 };

/* The fractions of the square roots, and of the cube roots, of the first primes.
 * SHA-256 uses their upper halves. */
static const uint64_t square_roots[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};
static const uint64_t cube_roots[80] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
};

static inline uint32_t rotate32(uint32_t x, int n) { return x >> n | x << (32 - n); }
static inline uint64_t rotate64(uint64_t x, int n) { return x >> n | x << (64 - n); }

static inline uint64_t read_big_endian(const unsigned char *bytes, int size) {
    uint64_t word = 0;
    for (int i = 0; i < size; i++)
        word = word << 8 | bytes[i];
    return word;
}

/* One round, which also replaces the oldest word of the window. The names rotate, not the values.
 * SUM0, SUM1, SIGMA0, SIGMA1 and CONSTANT are defined below, once for each word size. */
#define ROUND(a, b, c, d, e, f, g, h, i)                                                           \
    h += SUM1(e) + ((e & f) ^ (~e & g)) + CONSTANT(round + (i)) + w[i];                            \
    d += h;                                                                                        \
    h += SUM0(a) + ((a & b) ^ (a & c) ^ (b & c));                                                  \
    w[i] += SIGMA0(w[((i) + 1) % 16]) + w[((i) + 9) % 16] + SIGMA1(w[((i) + 14) % 16])

#define EIGHT_ROUNDS(i)                                                                            \
    ROUND(a, b, c, d, e, f, g, h, (i));                                                            \
    ROUND(h, a, b, c, d, e, f, g, (i) + 1);                                                        \
    ROUND(g, h, a, b, c, d, e, f, (i) + 2);                                                        \
    ROUND(f, g, h, a, b, c, d, e, (i) + 3);                                                        \
    ROUND(e, f, g, h, a, b, c, d, (i) + 4);                                                        \
    ROUND(d, e, f, g, h, a, b, c, (i) + 5);                                                        \
    ROUND(c, d, e, f, g, h, a, b, (i) + 6);                                                        \
    ROUND(b, c, d, e, f, g, h, a, (i) + 7)

#define SUM0(x) (rotate32(x, 2) ^ rotate32(x, 13) ^ rotate32(x, 22))
#define SUM1(x) (rotate32(x, 6) ^ rotate32(x, 11) ^ rotate32(x, 25))
#define SIGMA0(x) (rotate32(x, 7) ^ rotate32(x, 18) ^ (x) >> 3)
#define SIGMA1(x) (rotate32(x, 17) ^ rotate32(x, 19) ^ (x) >> 10)
#define CONSTANT(i) (uint32_t)(cube_roots[i] >> 32)

static void compress256(uint64_t state[8], const unsigned char *block) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    uint32_t w[16];
    for (int i = 0; i < 16; i++)
        w[i] = read_big_endian(&block[4 * i], 4);
    for (int round = 0; round < 64; round += 16) {
        EIGHT_ROUNDS(0);
        EIGHT_ROUNDS(8);
    }
    const uint32_t result[8] = {a, b, c, d, e, f, g, h};
    for (int i = 0; i < 8; i++)
        state[i] = (uint32_t)(state[i] + result[i]);
}

#undef SUM0
#undef SUM1
#undef SIGMA0
#undef SIGMA1
#undef CONSTANT
#define SUM0(x) (rotate64(x, 28) ^ rotate64(x, 34) ^ rotate64(x, 39))
#define SUM1(x) (rotate64(x, 14) ^ rotate64(x, 18) ^ rotate64(x, 41))
#define SIGMA0(x) (rotate64(x, 1) ^ rotate64(x, 8) ^ (x) >> 7)
#define SIGMA1(x) (rotate64(x, 19) ^ rotate64(x, 61) ^ (x) >> 6)
#define CONSTANT(i) cube_roots[i]

static void compress512(uint64_t state[8], const unsigned char *block) {
    uint64_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint64_t e = state[4], f = state[5], g = state[6], h = state[7];
    uint64_t w[16];
    for (int i = 0; i < 16; i++)
        w[i] = read_big_endian(&block[8 * i], 8);
    for (int round = 0; round < 80; round += 16) {
        EIGHT_ROUNDS(0);
        EIGHT_ROUNDS(8);
    }
    const uint64_t result[8] = {a, b, c, d, e, f, g, h};
    for (int i = 0; i < 8; i++)
        state[i] += result[i];
}

typedef struct {
    size_t word_size;
    void (*compress)(uint64_t state[8], const unsigned char *block);
} Hash;

/* The message is padded with a 1 bit, zeros, and two words that hold its length in bits. */
static void digest(const Hash *hash, const unsigned char *message, size_t length,
                   uint64_t state[8]) {
    size_t block = 16 * hash->word_size, rest = length % block;
    for (int i = 0; i < 8; i++)
        state[i] = square_roots[i] >> (64 - 8 * hash->word_size);
    for (size_t done = 0; done < length - rest; done += block)
        hash->compress(state, message + done);
    unsigned char tail[256] = {0};
    memcpy(tail, message + length - rest, rest);
    tail[rest] = 0x80;
    size_t padded = rest + 2 * hash->word_size < block ? block : 2 * block;
    for (int i = 0; i < 8; i++)
        tail[padded - 1 - i] = 8 * (uint64_t)length >> 8 * i & 0xFF;
    for (size_t done = 0; done < padded; done += block)
        hash->compress(state, tail + done);
}

static bool gives(const Hash *hash, const void *message, size_t length, const char *expected) {
    uint64_t state[8];
    digest(hash, message, length, state);
    char hex[129] = {0};
    size_t digits = 2 * hash->word_size;
    for (size_t i = 0; i < 8 * digits; i++)
        hex[i] = "0123456789abcdef"[state[i / digits] >> 4 * (digits - 1 - i % digits) & 15];
    printf("SHA-%zu of %5zu bytes: %.32s...\n", 64 * hash->word_size, length, hex);
    return strcmp(hex, expected) == 0;
}

int main(void) {
    static const Hash sha256 = {4, compress256}, sha512 = {8, compress512};
    static unsigned char message[LONG_MESSAGE];
    for (int i = 0; i < LONG_MESSAGE; i++)
        message[i] = i % 251;
    bool ok = gives(&sha256, "abc", 3,
                    "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    ok &= gives(&sha512, "abc", 3,
                "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
                "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f");
    ok &= gives(&sha256, message, LONG_MESSAGE,
                "47492d00ba6f00a7659bf3db51ce1faf658d5927263db17470a16b81d0cf8515");
    ok &= gives(&sha512, message, LONG_MESSAGE,
                "2b4b022c3adb3934dbe5426c5e227d1adccde711a2842e0342d0ac20ac73bf85"
                "5b28a2303f03a2e1b0d1c9ee7a131c5f430604c5e84eb843c463579f60219a07");
    puts(ok ? "ok" : "FAILED");
    return !ok;
}
