/* The random numbers of <stdlib.h>, in glibc's sequences. */
#include "oracles/interp/libc/library.h"

/* rand adds the values of 31 and of 3 draws ago. */
#define LONG_LAG 31
#define SHORT_LAG 3
#define MODULUS 2147483647

static uint32_t draw(SwLibrary *library) {
    uint32_t at = library->random_at;
    uint32_t *sum = &library->random[(at + SHORT_LAG) % LONG_LAG];
    *sum += library->random[at];
    library->random_at = (at + 1) % LONG_LAG;
    return *sum >> 1;
}

static void seed(SwLibrary *library, uint32_t value) {
    int64_t word = value ? (int32_t)value : 1;
    for (int i = 0; i < LONG_LAG; i++) {
        library->random[i] = (uint32_t)word;
        word = (16807 * word % MODULUS + MODULUS) % MODULUS;
    }
    library->random_at = 0;
    library->seeded = true;
    for (int i = 0; i < 10 * LONG_LAG; i++)
        draw(library);
}

static uint64_t do_srand(SwMachine *m) {
    sw_spend(m, 10ULL * LONG_LAG);
    seed(sw_library(m), (uint32_t)sw_arg(m, 0));
    return 0;
}

static uint64_t do_rand(SwMachine *m) {
    SwLibrary *library = sw_library(m);
    if (!library->seeded)
        seed(library, 1);
    return draw(library);
}

static uint64_t do_rand_r(SwMachine *m) {
    uint32_t state = (uint32_t)sw_peek(m, sw_arg(m, 0), 4);
    uint32_t result = 0;
    for (int part = 0; part < 3; part++) {
        state = state * 1103515245 + 12345;
        result = result << 10 ^ (state >> 16) % (part ? 1024 : 2048);
    }
    sw_poke(m, sw_arg(m, 0), state, 4);
    return result;
}

static uint64_t draw48(SwMachine *m) {
    SwLibrary *library = sw_library(m);
    library->random48 = (library->random48 * 0x5DEECE66DULL + 0xB) & ((1ULL << 48) - 1);
    return library->random48;
}

static uint64_t do_srand48(SwMachine *m) {
    sw_library(m)->random48 = (sw_arg(m, 0) & UINT32_MAX) << 16 | 0x330E;
    return 0;
}

static uint64_t do_drand48(SwMachine *m) { return sw_from_double((double)draw48(m) * 0x1p-48); }
static uint64_t do_lrand48(SwMachine *m) { return draw48(m) >> 17; }
static uint64_t do_mrand48(SwMachine *m) { return sw_sext32(draw48(m) >> 16); }

const SwBuiltin sw_random_h[] = {
    SW_BUILTIN("rand", do_rand, INT),         SW_BUILTIN("random", do_rand, LONG),
    SW_BUILTIN("srand", do_srand, VOID),      SW_BUILTIN("srandom", do_srand, VOID),
    SW_BUILTIN("rand_r", do_rand_r, INT),     SW_BUILTIN("srand48", do_srand48, VOID),
    SW_BUILTIN("drand48", do_drand48, FLOAT), SW_BUILTIN("lrand48", do_lrand48, LONG),
    SW_BUILTIN("mrand48", do_mrand48, LONG),  {0},
};
