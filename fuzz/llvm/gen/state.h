/* What the parts of the generator share. Statements read and assign variables, and ssa.c turns
 * those into values and phis at the end. */
#ifndef SW_FUZZ_LLVM_GEN_STATE_H
#define SW_FUZZ_LLVM_GEN_STATE_H

#include "core/support/text.h"
#include "fuzz/llvm/gen/module.h"
#include "fuzz/random.h"

/* Each module has only some, so that none is crowded out by the others. */
typedef enum {
    ALWAYS,
    WITH_NARROW,
    WITH_FLOATS,
    WITH_VECTORS,
    WITH_CONSTANTS,
    WITH_COPIES,
    WITH_CONVERSIONS,
    WITH_MEMORY,
    WITH_TUPLES,
    WITH_CALLS,
    WITH_CONVENTIONS,
    WITH_BRANCHES,
    WITH_LOOPS,
    WITH_SWITCHES,
    WITH_WEIGHTS,
    WITH_ASSEMBLY,
    WITH_TIED,
    WITH_EARLY,
    WITH_FIXED,
    WITH_UNUSED,
    WITH_CLOBBERS,
    FIRST_RARE_FEATURE,
    WITH_UNDEF = FIRST_RARE_FEATURE,
    WITH_WIDE,
    WITH_FRAME,
    WITH_ATOMICS,
    WITH_INDIRECT_BRANCHES,
    WITH_LANDING_PADS,
    WITH_ASM_GOTO,
    WITH_SETJMP,
    FEATURE_COUNT
} Feature;

/* ---- machines.c ---- */

typedef enum { ARCH_X86, ARCH_AARCH64, ARCH_RISCV, ARCH_OTHER } Arch;

/* A word of LLVM IR, and the first version that takes it. Lists end with a null one. */
typedef struct {
    const char *text;
    unsigned since;
    unsigned vector_bits; /* for a processor, the width of its vector registers */
} Choice;

typedef struct {
    const char *constraint;
    const char *prefix;       /* of each name that is a number */
    const char *const *names; /* those of the calling convention first */
    uint32_t count;
} RegisterFile;

typedef struct {
    Arch arch;
    const char *comment; /* starts one in assembly */
    RegisterFile general, floating;
    const Choice *processors, *conventions;
} Machine;

const Machine *machine_of(const char *triple);

/* ---- The state ---- */

typedef enum { TYPE_INT, TYPE_FLOAT, TYPE_POINTER, TYPE_TUPLE } TypeKind;

typedef struct {
    TypeKind kind;
    uint32_t bits;  /* of one lane */
    uint32_t lanes; /* 0 for a scalar; a tuple's fields */
    bool scalable;
} Type;

typedef struct {
    Type type;
    const char *text;
} Operand;

/* Until ssa.c has run, what a variable holds on entry to the block is written as this byte, the
 * variable's number and the byte again. */
#define INCOMING '\1'

typedef struct Block {
    const char *name;
    SwText body;
    const char **assigned;               /* by variable; NULL where it is not */
    SW_VEC(struct Block *) predecessors; /* one for each edge */
    uint32_t place;                      /* in the layout; SW_NONE until it has one */
    bool is_pad;
} Block;

typedef SW_VEC(Block *) Blocks;

typedef struct {
    SwArena *arena;
    unsigned major;
    const Machine *machine;
    const Choice *processor;
    uint64_t features;
    Random random; /* the current gene's */
    SW_VEC(Type) variables;
    uint32_t latest;  /* the variable that was assigned last */
    uint32_t lasting; /* so many are stored at each return */
    const char *convention;
    Type result;
    Block *block;
    Blocks layout, pending; /* placed, and named by a branch but not yet placed */
    Blocks labels, pads;    /* what a branch may name, and an invoke */
    SwText declarations, parameters;
    uint32_t names, setjmps;
    bool has_frame;
} Composer;

static inline bool has(const Composer *gen, Feature feature) {
    return gen->features >> feature & 1;
}

static inline uint32_t below(Composer *gen, uint32_t bound) {
    return random_below(&gen->random, bound);
}

static inline bool one_in(Composer *gen, uint32_t odds) { return below(gen, odds) == 0; }

static inline bool sometimes(Composer *gen, Feature feature, uint32_t odds) {
    return one_in(gen, odds) && has(gen, feature);
}

/* From 1 to `most`, with each power of two about as likely as the next. */
static inline uint32_t up_to(Composer *gen, uint32_t most) {
    uint32_t scale = 2U << below(gen, 32 - (uint32_t)__builtin_clz(most));
    return 1 + below(gen, SW_MIN(scale, most));
}

#define ONE_OF(gen, ...)                                                                           \
    ((const char *[]){__VA_ARGS__}[below(gen, SW_COUNT(((const char *[]){__VA_ARGS__})))])

/* One that this LLVM takes. */
const Choice *choose(Composer *gen, const Choice *choices);

/* ---- types.c ---- */

static inline Type int_type(uint32_t bits) { return (Type){TYPE_INT, bits, 0, false}; }
static inline Type lane_of(Type type) { return (Type){type.kind, type.bits, 0, false}; }
static inline Type pointer_type(void) { return (Type){TYPE_POINTER, 64, 0, false}; }
static inline Type field_type(void) { return (Type){TYPE_INT, 64, 1, true}; } /* of a tuple */
static inline uint32_t total_bits(Type type) { return type.bits * SW_MAX(type.lanes, 1); }
static inline bool is_fixed_vector(Type type) { return type.lanes && !type.scalable; }

bool same_type(Type a, Type b);
Type random_type(Composer *gen);
const char *type_name(Composer *gen, Type type);
const char *type_suffix(Composer *gen, Type type); /* in the name of an intrinsic */
const char *pointer_to(Composer *gen, const char *pointee);

/* ---- values.c ---- */

/* Each adds a line to the current block. `define` gives it a result, and returns its name. */
SW_PRINTF(2) void put(Composer *gen, const char *format, ...);
SW_PRINTF(2) const char *define(Composer *gen, const char *format, ...);
const char *put_call(Composer *gen, const char *result, const char *line); /* NULL for void */
const char *new_name(Composer *gen, const char *prefix);

const char *typed(Composer *gen, Operand operand);
const char *typed_list(Composer *gen, const Operand *operands, uint32_t count);
const char *type_list(Composer *gen, const Operand *operands, uint32_t count);

/* Declares it too. */
const char *call_intrinsic(Composer *gen, const char *result, const char *name,
                           const Operand *arguments, uint32_t count);

uint32_t any_variable(Composer *gen);
uint32_t variable_like(Composer *gen, Type type); /* SW_NONE if there is none */
Operand read_variable(Composer *gen, uint32_t variable);

/* Converts it if need be. */
void write_variable(Composer *gen, uint32_t variable, Operand value);

enum { MAX_OUTPUTS = 6 };

/* Of a call or of assembly. Only the types of the values are set. */
typedef struct {
    Operand values[MAX_OUTPUTS];
    uint32_t variables[MAX_OUTPUTS]; /* SW_NONE for a result that is not used */
    uint32_t count;
} Outputs;

const char *results_type(Composer *gen, const Outputs *results);
void take_results(Composer *gen, const Outputs *results, const char *name);

Operand constant(Composer *gen, Type type);
Operand any_operand(Composer *gen);
Operand operand_of(Composer *gen, Type type);
const char *condition(Composer *gen);

/* ---- conversions.c ---- */

Operand convert(Composer *gen, Operand from, Type to);
Operand shuffle(Composer *gen, Operand first, Operand second, const uint32_t *picks,
                uint32_t lanes);
Operand insert_lane(Composer *gen, Operand whole, Operand part);

/* ---- memory.c ---- */

/* With its type, as a pointer to `pointee`. */
const char *address(Composer *gen, Type pointee);
Operand load(Composer *gen, Type type);
void store(Composer *gen, Operand value, bool is_volatile);

/* ---- control.c ---- */

Block *create_block(Composer *gen);
void begin_block(Composer *gen, Block *block);

/* Adds the edge from the current block, and returns "label %NAME". */
const char *add_edge_to(Composer *gen, Block *block);
Block *branch_target(Composer *gen);
Block *pending_block(Composer *gen);
Block *landing_pad(Composer *gen);

/* Places the blocks that are still pending, and returns. */
void finish_function(Composer *gen);

/* ---- calls.c ---- */

void write_return(Composer *gen);

/* ---- ssa.c ---- */

/* The function's blocks. Adds to the parameters. */
const char *function_body(Composer *gen, uint64_t seed);

/* ---- The statements ---- */

typedef void Statement(Composer *gen);

Statement write_arithmetic, write_select, write_constant, write_rotation, write_conversion,
    write_lanes, write_overflow, write_low_bits;
Statement write_load, write_store, write_sweep, write_atomic, write_alloca, write_tuple,
    write_block_copy;
Statement write_call, write_invoke, write_setjmp;
Statement write_assembly, write_clobbers, write_asm_goto;
Statement write_label, write_branch, write_switch, write_indirect_branch, write_join;

#endif
