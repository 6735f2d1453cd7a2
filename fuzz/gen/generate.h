/* Bytes to programs. Every byte string gives a valid program that can be allocated, ends by
 * returning from main, and never computes with an undefined value.
 *
 * The bytes are genes of GENE_BYTES each; missing ones read as zero. The first HEADER_GENES choose
 * the register set and each function's outline. Every later gene is one statement, decoded on its
 * own, so a change to one leaves the others as they were. */
#ifndef SW_FUZZ_GENERATE_H
#define SW_FUZZ_GENERATE_H

#include "core/plugin/plugin.h"
#include "fuzz/edit/draft.h"
#include "fuzz/random.h"

enum { GENE_BYTES = 8, HEADER_GENES = 4, GEN_MAX_PRESSURE = 1000, GEN_MAX_INSTRUCTIONS = 900000 };

/* Wherever a field is zero, the bytes decide. */
typedef struct {
    const SwTarget *target;
    ShapeSet avoid;        /* besides what the target has no registers for */
    SwRegLimit regs;       /* each at least GEN_MIN_REGS */
    uint32_t pressure;     /* values of each class that stay live throughout main */
    uint32_t instructions; /* main takes no more statements once it is about this long */
    bool hide_addresses;   /* no result depends on where the global lies */
    bool vectors;          /* where allows_vectors does */
    SwPluginNeeds needs;
} GenOptions;

/* Refuses a set that is too small to generate for, or larger than the target's. A count of 255
 * becomes all that the target has. */
bool generator_check_regs(const SwTarget *target, SwRegLimit *regs, SwError *error);

SwProgram *generate(SwArena *arena, const GenOptions *options, const uint8_t *bytes, size_t size);

/* From pseudo-random bytes, enough for `options->instructions`. If the options accept wide shapes,
 * the program is generate_wide's. */
SwProgram *generate_from_seed(SwArena *arena, const GenOptions *options, uint64_t seed);

/* A valid program a few edits away from `program`, which is not allocated. Unlike a generated one,
 * it may trap, run for ever or read undefined values. */
const SwProgram *mutate_program(SwArena *arena, const SwProgram *program, Random *random);

/* Inserts, removes, repeats or replaces whole genes, and returns the new size: at most `limit`. */
size_t mutate_genes(uint8_t *bytes, size_t size, size_t limit, Random *random);

/* Random nests of two loops, for loop interchange. */
enum { NEST_GENES = 96 };

/* Any bytes give a valid program that ends. Its nest may be perfect or not, and a swap may or may
 * not change what it computes. */
SwProgram *generate_nest(SwArena *arena, const uint8_t *genes, size_t size);

SwProgram *generate_nest_from_seed(SwArena *arena, uint64_t seed);

#endif
