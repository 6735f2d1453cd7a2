/* Swarm cases: programs that each have their own mix of features, and counts with heavy tails.
 *
 * Such an input starts with SWARM_GENES: a mark, the stretches and the features. The rest is as
 * generate.h has it. A stretch takes one count, such as a switch's edges, to a stated amount. */
#ifndef SW_FUZZ_SWARM_H
#define SW_FUZZ_SWARM_H

#include "fuzz/gen/generate.h"

#define SWARM_MARK "-swarm1-"

enum {
    SWARM_GENES = 3,
    SWARM_STATEMENTS = 64,
    MAX_SWARM_BYTES = (SWARM_GENES + HEADER_GENES + SWARM_STATEMENTS) * GENE_BYTES,
    STRETCHES = 2 /* in one case */
};

/* Stored inputs hold these numbers, so new ones go at the end. */
/* clang-format off */
typedef enum {
    NO_STRETCH,
    STRETCH_LENGTH, STRETCH_INT_PRESSURE, STRETCH_SWITCH, STRETCH_OBJECTS, STRETCH_PARAMETERS,
    STRETCH_LIVES, STRETCH_ARGUMENTS, STRETCH_BRANCHES, STRETCH_FLOAT_PRESSURE, STRETCH_BLOCK,
    STRETCH_LOOP_DEPTH, STRETCH_OPERANDS, STRETCH_CALLS, STRETCH_FRAME, STRETCH_TANGLE,
    STRETCH_CONSTANTS, STRETCH_EXITS, STRETCH_DEFINITIONS, STRETCH_LOOPS, STRETCH_BRANCH_DEPTH,
    STRETCH_COPIES, STRETCH_DIVISIONS, STRETCH_LATCHES, STRETCH_SYMBOLS, STRETCH_UNREACHABLE,
    STRETCH_ARRAYS, STRETCH_OPAQUES,
    STRETCH_END
} StretchKind;
/* clang-format on */

typedef struct {
    StretchKind kind;
    uint32_t amount;
    uint8_t place; /* among main's statements, in 256ths */
} Stretch;

/* The most that an amount can be. */
uint32_t stretch_limit(StretchKind kind);

/* `bytes` have the mark. The amounts are within their limits, and the second within what the first
 * leaves. */
Stretch read_stretch(const uint8_t *bytes, uint32_t number);
void write_stretch(uint8_t *bytes, uint32_t number, Stretch stretch);

bool has_swarm_mark(const uint8_t *bytes, size_t size);

/* `bytes` have the mark. The options have no pressure or instructions, and do not hide addresses.
 */
SwProgram *generate_swarm(SwArena *arena, const GenOptions *options, const uint8_t *bytes,
                          size_t size);

/* How often a series of cases is stretched far. The more that the smallest case costs to judge, the
 * less a large one adds. */
typedef enum {
    PACE_NEAR, /* never, for judges that take much longer on large cases */
    PACE_BUILT_IN,
    PACE_LIBRARY,
    PACE_PROGRAM
} Pace;

/* The far cases of a series take each kind of stretch in turn, so none is left to luck. */
typedef struct {
    Pace pace;
    uint64_t number;     /* of the next case */
    uint32_t first_kind; /* drawn with case 0, so that a restart does not repeat the last series */
} Series;

/* Writes the next case, in at most MAX_SWARM_BYTES, and returns its size. */
size_t draw_swarm(uint8_t *bytes, Series *series, Random *random);

/* Seeds in a row make a series. */
SwProgram *generate_swarm_from_seed(SwArena *arena, const GenOptions *options, Pace pace,
                                    uint64_t seed);

/* Returns the new size. `bytes` have the mark, and room for MAX_SWARM_BYTES. */
size_t mutate_swarm(uint8_t *bytes, size_t size, Random *random);

/* About how many statements the case has. */
uint32_t swarm_statements(const uint8_t *bytes, size_t size);

#endif
