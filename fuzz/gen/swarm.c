/* The bytes of swarm cases: reading, drawing and changing them. */
#include "fuzz/gen/swarm.h"

#include <math.h>
#include <string.h>

enum {
    PREFIX_BYTES = SWARM_GENES * GENE_BYTES,
    OUTLINE_BYTES = PREFIX_BYTES + HEADER_GENES * GENE_BYTES,
    STRETCH_BYTES = GENE_BYTES / STRETCHES,
    KINDS = STRETCH_END - 1,
    MOST_PRODUCT = 40000, /* of two amounts, since an allocator's work may grow as that does */
    NEAR = 24,            /* an amount up to this is near */
    PAST_256 = 300,
    PAST_1024 = 1100,
    WARM_UP = 16 /* cases before the first far one, so that a common fault shows on a small case */
};

static const struct {
    uint32_t first_period; /* one case in so many is far, until each kind has had a turn */
    uint32_t period;       /* and after that */
    uint32_t farthest;     /* a slow allocator must not seem to hang */
    uint32_t statements;   /* two cases in three have no more */
} paces[] = {[PACE_NEAR] = {0, 0, NEAR, 6},
             [PACE_BUILT_IN] = {150, 800, UINT16_MAX, 2},
             [PACE_LIBRARY] = {8, 12, UINT16_MAX, 12},
             [PACE_PROGRAM] = {1, 3, PAST_1024, 24}};

bool has_swarm_mark(const uint8_t *bytes, size_t size) {
    return size >= PREFIX_BYTES && !memcmp(bytes, SWARM_MARK, GENE_BYTES);
}

static Stretch stretch_within_limit(const uint8_t *bytes, uint32_t number) {
    const uint8_t *at = bytes + GENE_BYTES + (size_t)number * STRETCH_BYTES;
    StretchKind kind = at[0] < STRETCH_END ? at[0] : NO_STRETCH;
    return (Stretch){kind, SW_MIN(at[1] + 256U * at[2], stretch_limit(kind)), at[3]};
}

Stretch read_stretch(const uint8_t *bytes, uint32_t number) {
    Stretch stretch = stretch_within_limit(bytes, number);
    uint32_t first = number ? stretch_within_limit(bytes, 0).amount : 0;
    stretch.amount = SW_MIN(stretch.amount, MOST_PRODUCT / SW_MAX(first, 1));
    return stretch;
}

void write_stretch(uint8_t *bytes, uint32_t number, Stretch stretch) {
    uint8_t fields[STRETCH_BYTES] = {(uint8_t)stretch.kind, (uint8_t)stretch.amount,
                                     (uint8_t)(stretch.amount >> 8), stretch.place};
    memcpy(bytes + GENE_BYTES + (size_t)number * STRETCH_BYTES, fields, sizeof fields);
}

uint32_t swarm_statements(const uint8_t *bytes, size_t size) {
    size_t genes = (SW_MIN(size, MAX_SWARM_BYTES) - SW_MIN(size, OUTLINE_BYTES)) / GENE_BYTES;
    return (uint32_t)genes + read_stretch(bytes, 0).amount + read_stretch(bytes, 1).amount;
}

/* Each doubling is as likely as any other. */
static uint32_t draw_between(Random *random, uint32_t least, uint32_t most) {
    return (uint32_t)lround(least * pow((double)most / least, random_below(random, 1025) / 1024.0));
}

/* Up to `usual`; but each doubling of that has a third of the chance of the one before. */
static uint32_t draw_tail(Random *random, uint32_t usual, uint32_t most) {
    while (usual < most && random_below(random, 3) == 0)
        usual *= 2;
    return 1 + random_below(random, SW_MIN(usual, most));
}

static Stretch draw_near(Random *random) {
    return (Stretch){1 + random_below(random, KINDS), 1 + draw_tail(random, 6, NEAR - 1),
                     (uint8_t)random_next(random)};
}

/* 64, 256 and 1,024 in turn; then each of those plus 1, and less 1; then the other powers of two.
 */
static uint32_t beside_threshold(uint64_t turn, Random *random) {
    static const int offsets[] = {0, 1, -1};
    uint32_t power = turn < 9 ? 64U << 2 * (turn % 3) : 32U << random_below(random, 6);
    return power + (uint32_t)(turn < 9 ? offsets[turn / 3] : (int)random_below(random, 5) - 3);
}

/* A kind's first turn goes past the usual thresholds, and its second to the limit. */
static Stretch draw_far(const Series *series, uint64_t turn, Random *random) {
    StretchKind kind = (StretchKind)(1 + (series->first_kind + turn) % KINDS);
    uint32_t most = SW_MIN(stretch_limit(kind), paces[series->pace].farthest);
    uint64_t lap = turn / KINDS;
    uint32_t amount = lap == 0        ? PAST_1024
                      : lap % 16 == 1 ? most
                      : lap % 3 == 2  ? beside_threshold(lap / 3, random)
                                      : draw_between(random, NEAR, most);
    return (Stretch){kind, SW_MIN(amount, most), (uint8_t)random_next(random)};
}

/* Most often one that bears on every statement. The first turn of each kind goes alone. */
static Stretch draw_companion(uint64_t turn, Random *random) {
    static const StretchKind broad[] = {STRETCH_INT_PRESSURE, STRETCH_PARAMETERS, STRETCH_FRAME};
    Stretch stretch = draw_near(random);
    uint32_t pick = random_below(random, SW_COUNT(broad) + 2);
    stretch.kind = pick < SW_COUNT(broad) ? broad[pick] : stretch.kind;
    stretch.amount = draw_between(random, NEAR / 2, PAST_256);
    return turn >= KINDS && random_below(random, 2) ? stretch : (Stretch){0};
}

/* How many far cases there are among the first `count`. */
static uint64_t count_far(Pace pace, uint64_t count) {
    if (!paces[pace].period || count < WARM_UP)
        return 0;
    uint64_t first_lap = SW_MIN(count - WARM_UP, (uint64_t)KINDS * paces[pace].first_period);
    return first_lap / paces[pace].first_period +
           (count - WARM_UP - first_lap) / paces[pace].period;
}

size_t draw_swarm(uint8_t *bytes, Series *series, Random *random) {
    Pace pace = series->pace;
    uint64_t number = series->number++;
    if (number == 0)
        series->first_kind = random_below(random, KINDS);
    uint64_t turn = count_far(pace, number);
    bool far = count_far(pace, number + 1) > turn;
    uint32_t usual = far ? SWARM_STATEMENTS / 4 : paces[pace].statements;
    size_t size = OUTLINE_BYTES + (size_t)draw_tail(random, usual, SWARM_STATEMENTS) * GENE_BYTES;
    random_fill(random, bytes, size);
    memcpy(bytes, SWARM_MARK, GENE_BYTES);
    Stretch first = {0};
    Stretch second = {0};
    if (far) {
        first = draw_far(series, turn, random);
        second = draw_companion(turn, random);
    } else if (random_below(random, 8) == 0) {
        first = draw_near(random);
        second = random_below(random, 3) == 0 ? draw_near(random) : second;
    }
    write_stretch(bytes, 0, first);
    write_stretch(bytes, 1, second);
    return size;
}

SwProgram *generate_swarm_from_seed(SwArena *arena, const GenOptions *options, Pace pace,
                                    uint64_t seed) {
    uint8_t bytes[MAX_SWARM_BYTES];
    Random random = {random_next(&(Random){seed})};
    return generate_swarm(arena, options, bytes,
                          draw_swarm(bytes, &(Series){pace, seed, 0}, &random));
}

/* The amount stays about as it was, and with it the cost. */
static void change_stretch(uint8_t *bytes, Random *random) {
    uint32_t number = random_below(random, STRETCHES);
    Stretch stretch = read_stretch(bytes, number);
    if (!stretch.amount)
        stretch = draw_near(random);
    else if (random_below(random, 2))
        stretch.amount = random_below(random, stretch.amount + 2);
    else
        stretch.place = (uint8_t)random_next(random);
    write_stretch(bytes, number, stretch);
}

size_t mutate_swarm(uint8_t *bytes, size_t size, Random *random) {
    size_t rest = SW_MIN(size, MAX_SWARM_BYTES) - PREFIX_BYTES;
    uint32_t kind = random_below(random, 16);
    if (kind == 0)
        change_stretch(bytes, random);
    else if (kind == 1)
        random_fill(random, bytes + PREFIX_BYTES - GENE_BYTES, GENE_BYTES);
    else if (kind < 8 && rest)
        random_fill(random, bytes + PREFIX_BYTES + random_below(random, (uint32_t)rest), 1);
    else
        rest = mutate_genes(bytes + PREFIX_BYTES, rest, MAX_SWARM_BYTES - PREFIX_BYTES, random);
    return PREFIX_BYTES + rest;
}
