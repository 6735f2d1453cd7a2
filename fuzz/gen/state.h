/* What the parts of the generator share.
 *
 * A function keeps its values in cells, which are filled on entry and folded into its result, so
 * their number is the pressure. A statement reads any cells, and mixes its result into one. Since
 * every cell is defined everywhere, any statement may stand anywhere.
 *
 * The window is the cells that the enclosing branch or loop passes as block parameters. Writing to
 * one of those makes a new variable; writing to any other redefines its variable. SSA functions
 * write only inside the window.
 *
 * A loan is a value, or a store, that is read back some statements later at whatever depth that
 * falls. Loans make the live ranges that end inside a loop or in one arm of a branch.
 *
 * A keepsake is a value that any later statement of its sequence may use in a certain role.
 *
 * Outside a swarm case there are no features, stretches or keepsakes, and nothing is drawn for
 * them, so that stored inputs keep their meaning. */
#ifndef SW_FUZZ_GEN_STATE_H
#define SW_FUZZ_GEN_STATE_H

#include "core/ir/build.h"
#include "fuzz/gen/swarm.h"

enum { MAX_LOANS = 48, LONGEST_BODY = 12, DATA_BYTES = 256, KEPT_INDEXES = 4 };

/* The functions. Each up to LEAF has a header gene, and calls only later ones. BODY is main, unless
 * STARTER is, which then calls it once. */
enum { BODY, HELPER, LEAF, LONG_CALLEE, STARTER, FUNCTIONS };

#define NEEDS(shape) ((ShapeSet)1 << SHAPE_##shape)
/* Stands for a way to merge values: block parameters or redefinitions. */
#define NEEDS_JOINS NEEDS(LOOP)

typedef enum {
    FEATURE_SWARM = 1 << 0,
    FEATURE_TAILS = 1 << 1,       /* counts may be far above the usual */
    FEATURE_ODDITIES = 1 << 2,    /* extreme weights and constants, and constrained branches */
    FEATURE_LONG_LIVES = 1 << 3,  /* keepsakes that last from a function's entry to its end */
    FEATURE_SHORT_LIVES = 1 << 4, /* most cells are left out of the result, and so die early */
    FEATURE_TAIL_CALLS = 1 << 5,
    FEATURE_STARTER = 1 << 6,
    FEATURE_SHUFFLE = 1 << 7, /* of the blocks */
    FEATURE_VECTORS = 1 << 8
} Feature;

typedef enum {
    ROLE_INT,
    ROLE_FLOAT,
    ROLE_IDENTITY, /* the address of a function that returns its first argument */
    ROLE_LEAF,     /* that of LEAF */
    ROLE_DIVISOR,
    ROLE_INDEX, /* below KEPT_INDEXES */
    ROLE_ZERO,
    ROLE_GLOBAL,   /* a pointer into the first half of the global */
    ROLE_LOCAL,    /* a pointer to a word of the stack */
    ROLE_SIZE,     /* of a variable array */
    ROLE_UNUSABLE, /* undefined, or the return address: only for code that never runs */
    ROLE_COUNT
} Role;

/* A source of small numbers: its own bytes first, then a hash of them. Zeros choose the simplest.
 */
typedef struct {
    uint64_t bits;
    uint32_t drawn;
} Gene;

typedef struct {
    uint32_t symbol; /* SW_NONE until something calls it */
    uint32_t argument_count;
    SwClass *arguments;
    Role lead; /* of the first argument, which fills a cell only if this is ROLE_INT */
    bool returns[SW_CLASSES];
    bool variadic;
    Gene outline; /* what is left of its header gene */
} Prototype;

enum { STATEMENT_KINDS = 31 };

typedef struct {
    SwProgramBuilder builder;
    const SwTarget *target;
    const uint8_t *bytes;
    size_t size;
    ShapeSet avoid;
    bool hide_addresses, clear_results;
    uint32_t pressure[SW_CLASSES];
    uint32_t instructions;
    Prototype functions[FUNCTIONS];
    unsigned features;
    uint32_t shares[STATEMENT_KINDS], share_sum;
    Stretch stretches[STRETCHES];
    uint64_t salt; /* for the choices that have no gene */
} Plan;

typedef enum { STYLE_SSA, STYLE_REDEFINE, STYLE_MIXED, STYLE_COUNT } Style;

typedef struct {
    SwClass cls;
    uint32_t index;
} Cell;

typedef struct {
    uint32_t first[SW_CLASSES], count[SW_CLASSES];
} Window;

typedef struct {
    SwVar var;   /* the value; or the base of `load`, SW_NONE for an area */
    SwInst load; /* when `stored` */
    bool stored;
    Cell into;
    uint32_t due;   /* a gene */
    uint32_t depth; /* of the sequence that made it, with which it ends at the latest */
} Loan;

typedef struct {
    Plan *plan;
    SwBuilder builder;
    uint32_t number; /* of the function */
    Style style;
    SwVar *cells[SW_CLASSES];
    uint32_t cell_count[SW_CLASSES];
    Window window;
    const struct Join *exits; /* the joins that a statement may jump out to, innermost first */
    uint32_t next, end;       /* the genes that the current sequence has left */
    uint32_t last;            /* the end of the function's genes */
    uint32_t depth;
    uint32_t spare_trips; /* by how much inner loops may still multiply the running time */
    uint32_t capacity;    /* instructions, after which the remaining genes are skipped */
    bool unreachable;
    Loan loans[MAX_LOANS];
    uint32_t loan_count;
    uint32_t objects[2]; /* each SW_NONE until it is first used */
    uint32_t object_bytes;
    SwIds kept[ROLE_COUNT];
    Role wanted;          /* whose newest keepsake must be used next; else ROLE_COUNT */
    uint32_t next_window; /* the cells of each class in the next window; 0 to draw it */
    bool has_stretched[STRETCHES];
} Gen;

typedef void Statement(Gen *gen, Gene *gene);

/* `size` is at least 1. */
typedef void SizedStatement(Gen *gen, Gene *gene, uint32_t size);

/* ---- values.c ---- */

Gene gene_at(const Plan *plan, uint32_t index);
uint32_t draw(Gene *gene, uint32_t bound);
static inline bool one_in(Gene *gene, uint32_t odds) { return draw(gene, odds) == odds - 1; }
static inline SwOp draw_op(Gene *gene, SwOp first, SwOp last) {
    return (SwOp)(first + draw(gene, last - first + 1));
}

static inline bool plan_allows(const Plan *plan, Shape shape) {
    return !(plan->avoid & shape_bit(shape));
}
static inline bool allows(const Gen *gen, Shape shape) { return plan_allows(gen->plan, shape); }

static inline bool has_feature(const Plan *plan, Feature feature) {
    return plan->features & feature;
}

/* One time in `odds`, in a case with the feature. */
static inline bool tries(const Plan *plan, Gene *gene, Feature feature, uint32_t odds) {
    return has_feature(plan, feature) && one_in(gene, odds);
}

/* `count`; or with FEATURE_TAILS, at times a multiple of it, up to `most`. */
uint32_t widen(const Plan *plan, Gene *gene, uint32_t count, uint32_t most);

/* How many statements another holds: usually fewer than `bound`, but at times all the rest. */
uint32_t draw_length(const Gen *gen, Gene *gene, uint32_t bound);

SwClass draw_class(const Plan *plan, Gene *gene);
SwVar new_var(Gen *gen, SwClass cls);

/* Each appends an instruction, and returns its result if it has one. Sources may be SW_NONE, which
 * is no operand. */
SwVar emit(Gen *gen, SwInst inst, SwVar first, SwVar second);
SwVar emit_op(Gen *gen, SwOp op, SwVar first, SwVar second);
SwVar emit_literal(Gen *gen, SwOp op, SwVar first, uint32_t literal);
SwVar emit_immediate(Gen *gen, SwOp op, int64_t imm);
SwVar emit_address(Gen *gen, uint32_t symbol);
SwVar emit_copy(Gen *gen, SwVar var);

/* A value that depends on both, which are of one class. */
SwVar emit_mix(Gen *gen, SwVar kept, SwVar added);

/* A cell that may be written here. */
Cell draw_cell(Gen *gen, Gene *gene, SwClass cls);
static inline SwVar cell_var(const Gen *gen, Cell cell) { return gen->cells[cell.cls][cell.index]; }

/* The variable of any cell, or a keepsake. */
SwVar draw_value(Gen *gen, Gene *gene, SwClass cls);

/* The same, or sometimes a new value that dies at its first use. */
SwVar draw_source(Gen *gen, Gene *gene, SwClass cls);

/* Makes `var` the result of the last instruction, and returns it. */
SwVar redefine(Gen *gen, SwVar var);

/* Puts the result of the last instruction in the cell. */
void assign(Gen *gen, Cell cell);

/* Mixes `var` into a cell, so that it reaches the function's result. */
void absorb(Gen *gen, Gene *gene, SwVar var);

/* Fills in when the loan is due. With no room for it, it is repaid at once. */
void lend(Gen *gen, Gene *gene, Loan loan);
void repay_loans(Gen *gen, bool sequence_ends);

/* ---- keepsakes.c ---- */

bool has_role(const Plan *plan, uint32_t function, Role role);
void keep(Gen *gen, Role role, SwVar var);

/* A keepsake, or SW_NONE. */
SwVar recall(Gen *gen, Gene *gene, Role role);

/* A keepsake, or else a new value. */
SwVar obtain(Gen *gen, Gene *gene, Role role);

/* The first keeps a value, and the second is a statement that uses the newest of its role. */
void begin_life(Gen *gen, Gene *gene, Role role);
void end_life(Gen *gen, Gene *gene, Role role);

Statement gen_long_life, gen_keepsake;

/* ---- arithmetic.c ---- */

Statement gen_arithmetic, gen_float_arithmetic, gen_conversion, gen_select, gen_division, gen_swap,
    gen_constant, gen_temporaries, gen_dead_result, gen_any_instruction;

SwVar emit_constant(Gen *gen, Gene *gene, SwClass cls);

/* ---- memory.c ---- */

Statement gen_global_access, gen_stack_access, gen_variable_array, gen_object, gen_small_object;
SizedStatement gen_object_of; /* bytes */

uint32_t global_symbol(Plan *plan, const char *name, uint32_t bytes);

/* The global that programs load from and store to. */
uint32_t data_symbol(Plan *plan);

/* Any that 16 bits hold, and often one of the ends. */
int64_t draw_displacement(Gene *gene);

/* An 8-byte load or store of that class. */
SwInst memory_inst(SwClass cls, bool store, SwArea area, int64_t offset);

/* ---- opaque.c ---- */

Statement gen_opaque;
SizedStatement gen_opaque_of; /* sources */

/* A terminator that may take any of its edges. */
Statement emit_opaque_branch;

/* ---- calls.c ---- */

Statement gen_call, gen_library_call, gen_identity_call;
SizedStatement gen_long_call; /* arguments */

void draw_prototype(Plan *plan, uint32_t number);

/* The function is generated only once something has asked for its symbol. */
uint32_t callee_symbol(Plan *plan, uint32_t number);
void gen_call_of(Gen *gen, Gene *gene, uint32_t number, bool indirect);

bool can_call_identity(const Plan *plan);
uint32_t identity_symbol(Plan *plan);
SwVar emit_identity_call(Gen *gen, Gene *gene, SwVar value);

/* A call that must never run. It changes no cell. `first` is an argument, or SW_NONE. */
void emit_cold_call(Gen *gen, Gene *gene, SwVar first);

/* Receives the arguments, and fills every cell. */
void gen_entry(Gen *gen, Gene *gene);

/* Folds the cells of `window` into the function's results, and returns. */
void gen_return(Gen *gen, Gene *gene, Window window);

/* ---- regions.c ---- */

uint32_t new_block(Gen *gen);
void enter_block(Gen *gen, uint32_t block);
void edge_to_block(Gen *gen, uint32_t block);
void emit_jump(Gen *gen);

/* Terminators that need two edges. The first may take either, and the second only its last. */
Statement emit_test, emit_false_test;

/* Part of the function's cells, with some of each class that it has. */
Window draw_cells(Gen *gen, Gene *gene);

/* ---- control.c and tangles.c ---- */

Statement gen_branch, gen_switch, gen_loop, gen_irreducible_loop, gen_jump_out, gen_exit,
    gen_unreachable, gen_partly_defined, gen_loop_nest, gen_tangle, gen_cold_path;
SizedStatement gen_switch_of, gen_parameters, gen_loop_nest_of, gen_branch_nest_of, gen_dispatch_of,
    gen_tangle_of;

/* ---- stretches.c ---- */

ShapeSet stretch_needs(StretchKind kind);

/* The amount, or 0 if the case has no such stretch. */
uint32_t stretched(const Plan *plan, StretchKind kind);

/* The statements of the stretches whose place has come. */
void gen_stretches(Gen *gen);

/* ---- statements.c ---- */

/* Gives the kinds of statement their usual shares; or with `gene`, a swarm case's. */
void choose_shares(Plan *plan, Gene *gene);

/* The statements of the next `length` genes, or as many as the enclosing sequence has left. */
void gen_sequence(Gen *gen, uint32_t length);

#endif
