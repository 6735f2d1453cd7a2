/* What a set of programs has, generated or real, so that the two can be compared. */
#ifndef SW_FUZZ_CENSUS_H
#define SW_FUZZ_CENSUS_H

#include "core/analysis/shapes.h"
#include "core/ir/details.h"
#include "core/support/arena.h"

/* A count within one function; or the greatest among its blocks, instructions or variables. A life
 * runs from a variable's first definition to a use of that kind, in instructions. */
/* clang-format off */
typedef enum {
    MEASURE_INSTRUCTIONS, MEASURE_BLOCKS, MEASURE_VARIABLES, MEASURE_BLOCK_LENGTH,
    MEASURE_SUCCESSORS, MEASURE_PREDECESSORS, MEASURE_PARAMETERS, MEASURE_LOOP_DEPTH,
    MEASURE_INT_PRESSURE, MEASURE_FLOAT_PRESSURE, MEASURE_OPERANDS, MEASURE_USES,
    MEASURE_DEFINITIONS, MEASURE_CALLS, MEASURE_TAIL_CALLS, MEASURE_RECURSIVE_CALLS, MEASURE_RETURNS,
    MEASURE_TRAPS, MEASURE_SYMBOLS, MEASURE_OBJECTS, MEASURE_OBJECT_BYTES, MEASURE_ALIGNMENT,
    MEASURE_ARGUMENT_BYTES, MEASURE_DISPLACEMENT, MEASURE_LIFE, MEASURE_CONSTANT_LIFE,
    MEASURE_CALLEE_LIFE, MEASURE_DIVISOR_LIFE, MEASURE_POINTER_LIFE, MEASURE_CONDITION_LIFE,
    MEASURE_INDEX_LIFE, MEASURE_ARRAY_SIZE_LIFE,
    MEASURE_COUNT
} Measure;
/* clang-format on */

extern const char *const measure_names[MEASURE_COUNT];

/* Zeroed, it is empty. */
typedef struct {
    uint64_t programs, instructions;
    uint64_t with[SHAPE_COUNT], total[SHAPE_COUNT];
    uint64_t with_wide[SW_WIDE_COUNT];
    bool has_op[SW_OP_COUNT];
    SW_VEC(uint64_t) tally[MEASURE_COUNT]; /* by value, up to a limit: the programs that have it */
    uint32_t most[MEASURE_COUNT];
} Census;

/* A program's measure is the greatest of its functions'. */
void census_add(SwArena *arena, Census *census, const SwProgram *program);

/* Counts each function as a program of its own. */
void census_add_functions(SwArena *arena, Census *census, const SwProgram *program);

/* The least value that so many programs in a hundred do not pass. */
uint32_t census_percentile(const Census *census, Measure measure, uint32_t percent);

#endif
