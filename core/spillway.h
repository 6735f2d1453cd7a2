/* Spillway: register allocation for the Sunway SW1600, and the judges of any allocation.
 *
 *     text ─sw_parse→ program ─allocator→ allocation ─sw_apply→ allocated function
 *                                                                 ├─ sw_check: is it right?
 *                                                                 └─ sw_cost:  what does it cost?
 *
 * The library prints nothing, and but for sw_load keeps no global state. Results live in the arena
 * that the caller passes. A function that can fail returns false or NULL and fills in an SwError.
 */
#ifndef SPILLWAY_H
#define SPILLWAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SW_VERSION "0.1.0"
#define SW_SIR_VERSION 2
#define SW_TARGET_VERSION 2
#define SW_PLUGIN_VERSION 1 /* rises with any change that would break a plug-in */

/* An absent variable, block, instruction or symbol. */
#define SW_NONE UINT32_MAX

/* ---- Limits: input past one of them is refused ---- */

#define SW_MAX_FILE_BYTES (256U << 20)
#define SW_MAX_INSTS 1000000U          /* in one function, before allocation */
#define SW_MAX_VARS 2000000U           /* in one function */
#define SW_MAX_OPERANDS 64U            /* results, and also sources, of one instruction */
#define SW_MAX_SLOTS 4000000U          /* spill slots of one function */
#define SW_MAX_LIVE_PAIRS 100000000U   /* variables live into a block, summed over one function */
#define SW_MAX_OBJECT_BYTES (1U << 30) /* one global, or all stack objects of one function */
#define SW_MAX_OUTGOING_BYTES 16384U   /* stack arguments of one call */
#define SW_MAX_REGISTERS 4096U         /* of one machine, with sub-registers and tuples */
#define SW_MAX_VALUE_BYTES 1024U       /* one register or value */

/* ---- Errors ---- */

typedef enum {
    SW_OK,
    SW_BAD_INPUT, /* malformed or unsupported input, or a limit passed */
    SW_FINDING    /* a wrong allocation, or an allocator that failed on a valid program */
} SwStatus;

typedef struct {
    SwStatus status;
    const char *rule; /* for a finding, the short and stable name of what was broken; else NULL */
    uint32_t line;    /* in the input text; 0 when there is none */
    char message[640];
} SwError;

/* ---- Memory ---- */

typedef struct SwArena SwArena;

/* Called when the system has no more memory. It must not return. */
typedef void SwOutOfMemory(void);

/* A null handler aborts. */
SwArena *sw_arena_new(SwOutOfMemory *handler);
void sw_arena_free(SwArena *arena);

/* Zeroed, suitably aligned and never NULL. */
void *sw_alloc(SwArena *arena, size_t count, size_t size);

/* ---- Registers and targets ---- */

typedef enum { SW_INT, SW_FLOAT } SwClass;
#define SW_CLASSES 2

/* 0 to 31 are integer registers, 32 to 63 floating-point ones. */
typedef uint8_t SwReg;
typedef uint64_t SwRegSet;
#define SW_REGS 64
#define SW_NO_REG ((SwReg)0xFF)

static inline SwClass sw_reg_class(SwReg reg) { return reg < 32 ? SW_INT : SW_FLOAT; }
static inline SwRegSet sw_reg_bit(SwReg reg) { return reg < SW_REGS ? (SwRegSet)1 << reg : 0; }
static inline SwRegSet sw_class_regs(SwClass cls) {
    return cls == SW_INT ? 0xFFFFFFFFULL : 0xFFFFFFFFULL << 32;
}

/* A range of bytes. */
typedef struct {
    uint32_t first, count;
} SwExtent;

/* A register of any machine: its units, from its lowest byte up, as ranges of one register file.
 * Registers overlap where their units do, as `al` does with `rax`, and a tuple with its members. */
typedef struct {
    const char *name; /* without the '$' */
    const SwExtent *units;
    uint32_t unit_count;
    uint32_t bytes; /* the sum of its units' */
} SwRegister;

/* The registers that an operand may have. A value of the class lies in their lowest `bytes`. */
typedef struct {
    const char *name;
    const uint32_t *regs; /* in the order of allocation */
    uint32_t reg_count;
    uint32_t bytes;
} SwRegClass;

/* Registers that overlap, in any number of classes. Each is known by its place in its table. */
typedef struct {
    const SwRegister *regs;
    const SwRegClass *classes;
    uint32_t reg_count, class_count;
    uint32_t file_bytes; /* past the last unit */
} SwRegisterFile;

/* What a machine says of one register, besides its units. */
typedef struct {
    const SwExtent *cleared; /* what a write destroys beyond its units, as `eax` does of `rax` */
    uint32_t cleared_count;
    uint32_t bank;  /* an edit moves a value directly only between registers of one bank */
    SwRegSet roots; /* the int and float registers that it overlaps */
    bool reserved;
    bool zero;
} SwRegisterTraits;

/* All that is known of a target's registers. The first SW_REGS are numbered as SwReg numbers them,
 * and have no name where the target has none. Classes SW_INT and SW_FLOAT have 8 bytes. A tuple has
 * a unit for each member, and any other register has one. */
typedef struct {
    SwRegisterFile file;
    const SwRegisterTraits *traits; /* by register */
    const SwExtent *call_clobbers;  /* rising */
    const uint32_t *preserved;      /* a function that writes one pays for a save and a restore */
    uint32_t call_clobber_count, preserved_count;
    SwReg results[SW_CLASSES][8]; /* by position within the class; then SW_NO_REG */
    bool arguments_apart;         /* each class counts its own positions in `args` */
    /* An access of N bytes to the spill area is aligned to the largest power of two that divides N,
     * or to this if it is less. */
    uint32_t slot_align;
} SwArchitecture;

/* A machine, as code with only 8-byte int and float values sees it. Any single register but
 * `stack_pointer` may be SW_NO_REG. */
typedef struct {
    const char *name;
    const char *reg_names[SW_REGS]; /* without the '$'; NULL where there is no register */
    SwReg order[SW_CLASSES][32];    /* the allocatable registers; `--regs N` takes the first N */
    uint8_t reg_count[SW_CLASSES];
    SwRegSet callee_saved;
    SwRegSet call_clobbers;
    SwReg zero[SW_CLASSES];
    SwReg stack_pointer;
    SwReg frame_pointer;  /* reserved only in a function that moves the stack pointer */
    SwReg link;           /* holds the return address on entry, and must again at each return */
    SwReg callee_address; /* of an indirect call */
    SwReg args[SW_CLASSES][8]; /* by position: the classes share the positions */
    uint8_t arg_count;
    SwReg result[SW_CLASSES];
    SwReg dividend, divisor, quotient;
    SwRegSet divide_clobbers;
    SwRegSet switch_clobbers;
    SwRegSet probe_clobbers;       /* of `probe` and `alloca`; 0 when frames need no probes */
    bool short_displacements;      /* memory displacements are 16 bits, not 32 */
    const SwArchitecture *machine; /* NULL if there is no more to say */
} SwTarget;

extern const SwTarget sw_sw1600;

/* A built-in target, or NULL. */
const SwTarget *sw_target_find(const char *name);

/* Reads and validates the text of a target file, which docs/targets.md describes. */
const SwTarget *sw_parse_target(SwArena *arena, const char *text, size_t length, SwError *error);

/* The target's `machine`, or else one with just its int and float registers. */
const SwArchitecture *sw_architecture(SwArena *arena, const SwTarget *target);

/* How many registers of each class an allocator may use; 0 means all. */
typedef struct {
    uint8_t count[SW_CLASSES];
} SwRegLimit;

SwRegSet sw_target_regs(const SwTarget *target, SwRegLimit limit);

/* ---- Instructions ---- */

/* docs/ir.md gives each one's meaning. New opcodes go at the end. */
/* clang-format off */
typedef enum {
    SW_OP_ADDL, SW_OP_SUBL, SW_OP_MULL, SW_OP_UMULH, SW_OP_ADDW, SW_OP_SUBW, SW_OP_MULW,
    SW_OP_S4ADDL, SW_OP_S8ADDL, SW_OP_S4SUBL, SW_OP_S8SUBL,
    SW_OP_S4ADDW, SW_OP_S8ADDW, SW_OP_S4SUBW, SW_OP_S8SUBW,
    SW_OP_AND, SW_OP_BIC, SW_OP_BIS, SW_OP_ORNOT, SW_OP_XOR, SW_OP_EQV,
    SW_OP_SLL, SW_OP_SRL, SW_OP_SRA, SW_OP_ZAP, SW_OP_ZAPNOT,
    SW_OP_CMPEQ, SW_OP_CMPLT, SW_OP_CMPLE, SW_OP_CMPULT, SW_OP_CMPULE,
    SW_OP_CTPOP, SW_OP_CTLZ, SW_OP_CTTZ, SW_OP_SEXTB, SW_OP_SEXTH,
    SW_OP_SELEQ, SW_OP_SELNE, SW_OP_SELLT, SW_OP_SELLE, SW_OP_SELGT, SW_OP_SELGE,
    SW_OP_SELLBC, SW_OP_SELLBS,
    SW_OP_DIVL, SW_OP_DIVLU, SW_OP_REML, SW_OP_REMLU,
    SW_OP_DIVW, SW_OP_DIVWU, SW_OP_REMW, SW_OP_REMWU,
    SW_OP_LDI, SW_OP_LDIH, SW_OP_LDBU, SW_OP_LDHU, SW_OP_LDW, SW_OP_LDL, SW_OP_FLDS, SW_OP_FLDD,
    SW_OP_STB, SW_OP_STH, SW_OP_STW, SW_OP_STL, SW_OP_FSTS, SW_OP_FSTD,
    SW_OP_FADDD, SW_OP_FSUBD, SW_OP_FMULD, SW_OP_FDIVD, SW_OP_FSQRTD,
    SW_OP_FADDS, SW_OP_FSUBS, SW_OP_FMULS, SW_OP_FDIVS, SW_OP_FSQRTS,
    SW_OP_FCMPEQ, SW_OP_FCMPLT, SW_OP_FCMPLE, SW_OP_FCMPUN, SW_OP_FCPYS, SW_OP_FCPYSN,
    SW_OP_FSELEQ, SW_OP_FSELNE, SW_OP_FSELLT, SW_OP_FSELLE, SW_OP_FSELGT, SW_OP_FSELGE,
    SW_OP_FCVTSD, SW_OP_FCVTDS, SW_OP_FCVTLD, SW_OP_FCVTLS, SW_OP_FCVTDL_Z,
    SW_OP_IFMOVD, SW_OP_IFMOVS, SW_OP_FIMOVD, SW_OP_FIMOVS,
    SW_OP_BEQ, SW_OP_BNE, SW_OP_BLT, SW_OP_BLE, SW_OP_BGT, SW_OP_BGE, SW_OP_BLBC, SW_OP_BLBS,
    SW_OP_FBEQ, SW_OP_FBNE, SW_OP_FBLT, SW_OP_FBLE, SW_OP_FBGT, SW_OP_FBGE,
    SW_OP_BR, SW_OP_SWITCH, SW_OP_RET, SW_OP_TRAP, SW_OP_CALL, SW_OP_PARAMS,
    SW_OP_MOV, SW_OP_FMOV, SW_OP_CONST, SW_OP_FCONST, SW_OP_ADDR, SW_OP_UNDEF,
    SW_OP_ALLOCA, SW_OP_GETSP, SW_OP_SETSP, SW_OP_OPAQUE, SW_OP_OPAQUE_BR,
    SW_OP_PROBE, SW_OP_DELETED,
    SW_OP_VMOV, SW_OP_VLDS, SW_OP_VLDD, SW_OP_VSTS, SW_OP_VSTD,
    SW_OP_VADDD, SW_OP_VSUBD, SW_OP_VMULD, SW_OP_VDIVD, SW_OP_VSQRTD,
    SW_OP_VADDS, SW_OP_VSUBS, SW_OP_VMULS, SW_OP_VDIVS, SW_OP_VSQRTS,
    SW_OP_VFCMPEQ, SW_OP_VFCMPLT, SW_OP_VFCMPLE, SW_OP_VFCMPUN, SW_OP_VCPYS, SW_OP_VCPYSN,
    SW_OP_VFSELEQ, SW_OP_VADDL, SW_OP_VSUBL, SW_OP_VANDW, SW_OP_VBISW, SW_OP_VXORW,
    SW_OP_VADDW, SW_OP_VSUBW, SW_OP_VSLLW, SW_OP_VSRLW, SW_OP_VSRAW,
    SW_OP_VCMPEQW, SW_OP_VCMPLTW, SW_OP_VCMPLEW, SW_OP_VCMPULTW, SW_OP_VCMPULEW, SW_OP_VSELEQW,
    SW_OP_VCPYF, SW_OP_VEXTF, SW_OP_VINSF,
    SW_OP_COUNT
} SwOp;
/* clang-format on */

typedef uint32_t SwVar;

/* Before allocation an operand is a variable, perhaps fixed to `reg`, or else a zero register with
 * no variable. After allocation it is `reg` alone. */
typedef struct {
    SwVar var;
    SwReg reg;
    bool early;   /* a result that may share a register with no source */
    uint8_t tied; /* a result that takes the register of source number `tied - 1`; 0 if free */
} SwOperand;

/* What a memory operand's displacement counts from. */
typedef enum {
    SW_AREA_NONE,     /* its base register, the last source */
    SW_AREA_OBJECT,   /* stack object `ref` */
    SW_AREA_INCOMING, /* this function's first stack argument */
    SW_AREA_OUTGOING  /* the first stack argument of its next call */
} SwArea;

/* Where an instruction of an allocated function came from. */
typedef enum { SW_ROLE_SOURCE, SW_ROLE_EDIT, SW_ROLE_PROLOGUE, SW_ROLE_EPILOGUE } SwRole;

enum {
    SW_INST_LITERAL = 1, /* `imm` stands for the second source, which has no operand */
    SW_INST_PURE = 2,    /* an opaque instruction that touches no memory and cannot trap */
    SW_INST_REMAT = 4,   /* an opaque instruction whose result depends on its sources alone */
    SW_INST_LOAD = 8,    /* with SW_INST_REMAT: it reads constant memory, and costs a load */
    SW_INST_TAIL = 16    /* a `ret` that jumps to a callee, with the `ref` and sources of a call */
};

/* An instruction reads its sources, then destroys `clobbers`, then writes its results. */
typedef struct {
    uint16_t op; /* SwOp */
    uint8_t def_count;
    uint8_t use_count;
    uint8_t flags;
    uint8_t area; /* SwArea. After allocation, an access to an area also names its base register */
    uint8_t role; /* SwRole */
    uint32_t first_operand; /* the results, then the sources */
    uint32_t ref;           /* a symbol, a stack object or SW_NONE */
    uint32_t origin; /* after allocation, for SW_ROLE_SOURCE: its place in the source block */
    /* After allocation, for an access to an area: what the machine adds to the base register.
     * `imm` still counts from the area. Left at 0, it is worked out from the frame's layout. */
    int32_t displacement;
    int64_t imm; /* a literal, a displacement or a constant's bits */
    SwRegSet clobbers;
    const char *name; /* of an opaque instruction */
} SwInst;

/* ---- Functions and programs ---- */

typedef struct {
    uint32_t to;
    uint32_t first_arg; /* in `edge_vars`; copied in parallel to the parameters of `to` */
    uint32_t arg_count;
    uint32_t weight; /* likelihood beside the block's other edges; all 0 to have it estimated */
} SwEdge;

/* A block's last instruction is its only terminator. A conditional branch takes its first edge. */
typedef struct {
    const char *name;
    uint32_t first_inst;
    uint32_t inst_count;
    uint32_t first_edge;
    uint32_t edge_count;
    uint32_t first_param; /* in `edge_vars` */
    uint32_t param_count;
} SwBlock;

typedef struct {
    const char *name; /* NULL for a variable known by its number */
    SwClass cls;
    bool vector; /* it fills all 256 bits of a floating-point register: see docs/vectors.md */
} SwVarInfo;

typedef struct {
    const char *name;
    uint32_t size;
    uint32_t align;
    uint32_t offset; /* from the frame's base, after allocation */
} SwObject;

typedef enum { SW_IN_REGISTER, SW_IN_EITHER, SW_IN_SLOT } SwStorage;

/* What an operand asks beyond its SwOperand. Zeroed, it asks nothing. */
typedef struct {
    const SwRegClass *narrow; /* those of its variable's registers that it may have; or NULL */
    uint32_t fixed;           /* stands for `reg`, for a register past SW_REGS; else 0 */
    SwExtent part;            /* the variable's bytes that it names; a count of 0 for all */
    uint8_t storage;          /* SwStorage */
    bool late;                /* a source that must last until the results are written */
} SwConstraint;

typedef struct {
    uint32_t reg;
    SwExtent part; /* a count of 0 for all */
} SwClobber;

/* What an instruction destroys beyond its `clobbers`. Ask sw_clobbered for the sum. */
typedef struct {
    const SwClobber *at;
    uint32_t count;
    bool as_call; /* an opaque instruction that destroys all that a call does */
} SwClobbers;

/* Each kind has the restrictions of those before it. */
typedef enum {
    SW_EDGE_NORMAL,
    SW_EDGE_ABNORMAL, /* it can hold no edits, as with `asm goto` */
    SW_EDGE_UNWIND,   /* the terminator's results are not assigned, and their places are lost */
    SW_EDGE_LONGJMP   /* every register is lost */
} SwEdgeKind;

/* The side tables of a source function that needs version 2 of the text. None is NULL. */
typedef struct {
    const SwArchitecture *machine;
    uint32_t *classes; /* by variable. Its `cls` is SW_FLOAT if it lies in those registers */
    SwConstraint *constraints; /* by operand */
    SwClobbers *clobbers;      /* by instruction */
    uint8_t *edge_kinds;       /* by edge: SwEdgeKind */
    bool results_unclobbered;  /* sw_clobbered leaves out the registers of fixed results */
} SwDetails;

/* A line of the user's source; NULL and 0 if it is not known. */
typedef struct {
    const char *file;
    uint32_t line;
} SwSourceLine;

/* What debug information says of a function. `.sir` text does not keep it. */
typedef struct {
    SwSourceLine *lines;    /* by instruction */
    const char **variables; /* by variable: its name in the source, or NULL */
} SwSourceMap;

typedef struct SwProgram SwProgram;

/* Block 0 is the entry. It has no predecessor and starts with `params`. Instructions, operands and
 * edges lie in block order.
 *
 * An allocated function has no variables or block parameters. It keeps the source's blocks in
 * order; among them lie the blocks that hold an edge's edits, known by their SW_ROLE_EDIT `br`. */
typedef struct {
    const char *name;
    const SwProgram *program;
    SwBlock *blocks;
    SwInst *insts;
    SwOperand *operands;
    SwEdge *edges;
    SwVar *edge_vars;
    SwVarInfo *vars;
    SwObject *objects;
    uint32_t block_count, inst_count, operand_count, edge_count, edge_var_count;
    uint32_t var_count, object_count;
    uint32_t outgoing_bytes; /* the extent of its accesses to SW_AREA_OUTGOING */
    uint32_t frame_bytes;    /* after allocation */
    bool variadic;           /* it may store the argument registers just below SW_AREA_INCOMING */
    bool moves_sp; /* it has an `alloca` or `setsp`, so the frame pointer is the frame's base */
    bool allocated;
    bool saves_floats;        /* it is variadic, and reaches as far again, for the other class */
    const SwDetails *details; /* NULL if it has only whole 8-byte values, in registers */
    const SwSourceMap *source_map; /* NULL without debug information */
    /* The price of each instruction that an allocation inserts, however rarely it runs, in units of
     * 1 / SW_WEIGHT_UNIT. It adds to the problem's weights. `.sir` text does not keep it. */
    uint32_t size_weight;
} SwFunction;

/* A field of a global that holds `symbol + addend`: 8 bytes, or, when relative, 4 bytes from which
 * the field's own address is subtracted. */
typedef struct {
    uint32_t offset;
    uint32_t symbol;
    int64_t addend;
    bool relative;
} SwReloc;

typedef enum {
    SW_DATA_PLAIN,
    SW_DATA_COMMON,       /* zeros that several files may define; the largest serves for all */
    SW_DATA_CONSTRUCTORS, /* the addresses of functions that run before main, by rising priority */
    SW_DATA_DESTRUCTORS   /* and of those that run at exit, in the opposite order */
} SwDataRole;

#define SW_DEFAULT_PRIORITY 65535

typedef struct {
    const uint8_t *bytes; /* the first `byte_count` bytes; the rest are zero */
    SwReloc *relocs;      /* by rising offset */
    uint32_t size, align, byte_count, reloc_count;
    bool readonly;
    uint8_t role; /* SwDataRole */
    uint16_t priority;
} SwData;

/* With no `function`, `data` or `alias`, the symbol is external. */
typedef struct {
    const char *name;
    SwFunction *function;
    SwData *data;
    bool local;
    bool weak;      /* another file's definition wins; if external, it is null when there is none */
    bool hidden;    /* a shared library does not export it */
    uint32_t alias; /* another name for the function or data of symbol `alias - 1`; or 0 */
} SwSymbol;

struct SwProgram {
    const SwTarget *target;
    SwSymbol *symbols;
    uint32_t symbol_count;
    SwRegLimit regs; /* what it was allocated with, or asks to be */
    bool one_thread; /* the importer has made its atomics or thread-locals plain */
    /* For a program made from LLVM's MIR, what its reader keeps; else NULL. */
    const struct SwMirOrigin *mir;
};

static inline SwOperand *sw_defs(const SwFunction *fn, const SwInst *inst) {
    return fn->operands + inst->first_operand;
}
static inline SwOperand *sw_uses(const SwFunction *fn, const SwInst *inst) {
    return fn->operands + inst->first_operand + inst->def_count;
}

/* A class of the function's machine. */
static inline uint32_t sw_var_class(const SwFunction *fn, SwVar var) {
    return fn->details ? fn->details->classes[var] : (uint32_t)fn->vars[var].cls;
}
static inline uint32_t sw_var_bytes(const SwFunction *fn, SwVar var) {
    return fn->details ? fn->details->machine->file.classes[sw_var_class(fn, var)].bytes : 8;
}
static inline SwEdgeKind sw_edge_kind(const SwFunction *fn, uint32_t edge) {
    return fn->details ? (SwEdgeKind)fn->details->edge_kinds[edge] : SW_EDGE_NORMAL;
}

/* `operand` points into the function's own. */
const SwConstraint *sw_constraint(const SwFunction *fn, const SwOperand *operand);

/* The machine's register that the operand is fixed to, or that it is; else SW_NONE. */
uint32_t sw_fixed_register(const SwFunction *fn, const SwOperand *operand);

typedef struct {
    const SwExtent *at;
    uint32_t count;
} SwExtents;

/* The bytes of the machine's register file that the instruction destroys: rising, and apart. */
SwExtents sw_clobbered(SwArena *arena, const SwArchitecture *machine, const SwFunction *fn,
                       const SwInst *inst);

const char *sw_op_name(SwOp op);

/* A copy of one variable to another. */
bool sw_inst_is_copy(const SwFunction *fn, const SwInst *inst);

/* An instruction that an allocator may delete, and repeat wherever it needs the result. */
bool sw_inst_is_remat(const SwFunction *fn, const SwInst *inst);

/* NULL when the program defines no such function. */
SwFunction *sw_program_function(const SwProgram *program, const char *name);

/* Reads and validates `.sir` text. The text names a built-in target, or else `target`, which may be
 * NULL. */
SwProgram *sw_parse(SwArena *arena, const char *text, size_t length, const SwTarget *target,
                    SwError *error);

char *sw_print(SwArena *arena, const SwProgram *program);

/* Every other function here takes only programs that pass. */
bool sw_validate(SwArena *arena, const SwProgram *program, SwError *error);

/* ---- Frequencies and weights ---- */

/* How often each block and edge of a source function runs. Flow is conserved: a block's count is
 * the sum of its in-edges (for block 0, the calls), and that of its out-edges and `exits`. */
typedef struct {
    uint64_t *blocks;
    uint64_t *edges;
    uint64_t *exits; /* by block: returns, and runs that end inside it */
    uint64_t unit;   /* the count that reports show as 1 */
} SwFrequencies;

SwFrequencies sw_estimate_frequencies(SwArena *arena, const SwFunction *fn);

/* Prices for each run, in units of 1 / SW_WEIGHT_UNIT. See also SwFunction's `size_weight`. */
typedef struct {
    uint32_t load, store, remat, move;
} SwWeights;

#define SW_WEIGHT_UNIT 100U
extern const SwWeights sw_default_weights;

/* ---- Allocations ---- */

/* A register, or SW_REGS plus the number of a spill slot. A slot has 8 bytes, unless sw_apply finds
 * that a vector passes through it. */
typedef uint32_t SwLoc;

static inline SwLoc sw_slot(uint32_t number) { return SW_REGS + number; }
static inline bool sw_is_slot(SwLoc loc) { return loc >= SW_REGS; }

typedef enum {
    SW_EDIT_MOVE,  /* `to` = `from`, of which one at most is a slot */
    SW_EDIT_REMAT, /* register `to` = what instruction number `from` computes */
    SW_EDIT_SWAP   /* of two integer registers, by three xors */
} SwEditKind;

/* A place for edits: before an instruction, or on an edge. */
typedef uint32_t SwPoint;

static inline SwPoint sw_before(uint32_t inst) { return inst; }
static inline SwPoint sw_on_edge(const SwFunction *fn, uint32_t edge) {
    return fn->inst_count + edge;
}

typedef struct {
    SwPoint point;
    SwEditKind kind;
    SwLoc to;
    uint32_t from;
} SwEdit;

/* A register of the machine, or SW_SPILL_AREA plus the offset of a byte in the spill area. */
typedef uint32_t SwLocation;

#define SW_SPILL_AREA 0x80000000U
#define SW_MAX_SPILL_BYTES (8U * SW_MAX_SLOTS)

static inline bool sw_is_spilled(SwLocation location) { return location >= SW_SPILL_AREA; }

/* An SwEdit of any width. It acts on the lowest `bytes` of each register, and destroys the rest of
 * one that it writes. A rematerialisation has the width of its result. */
typedef struct {
    SwPoint point;
    SwEditKind kind;
    SwLocation to;
    uint32_t from;
    uint32_t bytes;
    const SwLocation *inputs; /* of a rematerialisation: a register for each source; else NULL */
} SwWideEdit;

/* An allocation on any machine. */
typedef struct {
    SwLocation *locations; /* by operand: where its whole variable is, even if it names a part */
    SwWideEdit *edits;
    uint32_t edit_count;
    uint32_t edit_room;
} SwWideAllocation;

/* An allocator's answer. Block parameters have no entry: the edits on an edge must leave each
 * argument wherever the successor looks for its parameter. */
typedef struct {
    SwReg *regs;     /* by operand; ignored for zero registers and deleted instructions */
    bool *deleted;   /* by instruction: only copies and rematerialisable ones */
    uint32_t *order; /* the instruction at each position, permuted within blocks; or NULL */
    SwEdit *edits;   /* those of one point run in the order in which they are listed */
    uint32_t edit_count;
    uint32_t edit_room;
    SwWideAllocation *wide; /* if not NULL, it stands for `regs` and `edits` */
} SwAllocation;

/* With no register chosen, nothing deleted and no edits. */
SwAllocation *sw_allocation_new(SwArena *arena, const SwFunction *fn);
void sw_allocation_add(SwArena *arena, SwAllocation *allocation, SwEdit edit);

/* Gives the allocation a `wide` that says what its `regs` and `edits` did. A location not yet
 * chosen is SW_NONE. */
SwWideAllocation *sw_allocation_widen(SwArena *arena, const SwFunction *fn,
                                      SwAllocation *allocation);
void sw_wide_allocation_add(SwArena *arena, SwWideAllocation *wide, SwWideEdit edit);

typedef struct {
    const SwFunction *function;
    SwRegSet regs; /* the allocator's own; it may touch others only for a fixed operand */
    SwFrequencies frequencies;
    SwWeights weights;
} SwProblem;

/* With estimated frequencies and the default weights. */
SwProblem sw_problem(SwArena *arena, const SwFunction *fn, SwRegLimit limit);

typedef struct SwAllocator SwAllocator;
struct SwAllocator {
    const char *name;
    SwAllocation *(*allocate)(const SwAllocator *self, SwArena *arena, const SwProblem *problem,
                              SwError *error);
    const void *settings; /* the allocator's own; NULL for its defaults */
};

/* The built-in heuristic allocators, ending with NULL. The first is the default. */
extern const SwAllocator *const sw_allocators[];

const SwAllocator *sw_allocator_find(const char *name);

/* Turns an allocation into real instructions, and gives them a frame, a prologue and epilogues. It
 * fails, with a finding, only on an allocation too malformed to write down. */
SwFunction *sw_apply(SwArena *arena, const SwProblem *problem, const SwAllocation *allocation,
                     SwError *error);

/* Runs the allocator, then sw_apply. The result is not yet checked. The allocator sees an operand
 * of a narrow class as a fixed one. A function with any wider shape is refused. */
SwFunction *sw_allocate(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                        SwError *error);

/* A program that shares everything with `program` but its table of symbols, so that its functions
 * can be replaced by allocated ones. */
SwProgram *sw_program_copy(SwArena *arena, const SwProgram *program);

/* ---- Plug-ins ---- */

/* A shared library becomes `--allocator ./mine.so` by defining `spillway_plugin`. It need link
 * nothing: the program that loads it supplies the functions that docs/plugins.md lists. */
typedef struct {
    uint32_t version;        /* SW_PLUGIN_VERSION */
    const char *unsupported; /* shapes that it is never given, as in "float,switch"; or NULL */
    /* Fills in `allocation`, which is as sw_allocation_new made it, and returns NULL. Or declines
     * the function, and returns the reason. */
    const char *(*allocate)(SwArena *arena, const SwProblem *problem, SwAllocation *allocation);
} SwPlugin;

extern __attribute__((visibility("default"))) const SwPlugin spillway_plugin;

/* What a library may declare besides, by defining `spillway_plugin_extras`. Any may be NULL. */
typedef struct {
    const char *accepts; /* wide shapes that it knows, as in "tuple,late-use"; or "all" */
    const char *needs;   /* of "ssa", "split-critical-edges" and "results-clear-of-clobbers" */
    /* Called first, for each option of `./mine.so:key=value`. Returns NULL, or what is wrong. */
    const char *(*set_option)(const char *key, const char *value);
} SwPluginExtras;

extern __attribute__((visibility("default"))) const SwPluginExtras spillway_plugin_extras;

typedef struct {
    const SwVar *vars;
    uint32_t count;
} SwVarList;

/* By block: the variables live at its start, without its own parameters. NULL past
 * SW_MAX_LIVE_PAIRS. */
const SwVarList *sw_live_in(SwArena *arena, const SwFunction *fn);

/* ---- Judges ---- */

/* Proves that on every path `allocated` reads the values that `source` does, within `regs` and
 * every constraint, and that its frame is sound. `arena` lends only its out-of-memory handler. */
bool sw_check(SwArena *arena, const SwFunction *source, const SwFunction *allocated, SwRegSet regs,
              SwError *error);

/* Costs are in units of 1 / (SW_WEIGHT_UNIT * frequencies.unit), and stop at UINT64_MAX. */
typedef struct {
    uint64_t spill_cost; /* loads, stores and rematerialisations, saves and restores included */
    uint64_t total_cost; /* with the moves */
    uint64_t save_cost;  /* the part of `spill_cost` in the prologue and epilogues */
    uint32_t loads, stores, remats, moves;    /* instructions in the code */
    uint64_t weighted_loads, weighted_stores; /* each times its frequency */
} SwCost;

/* `allocated` must have passed sw_check against the problem's function. */
SwCost sw_cost(const SwProblem *problem, const SwFunction *allocated);

/* The same two judges, for an allocation as plain data, of any function, with no frame. */
bool sw_check_allocation(SwArena *arena, const SwProblem *problem, const SwAllocation *allocation,
                         SwError *error);
SwCost sw_allocation_cost(SwArena *arena, const SwProblem *problem, const SwAllocation *allocation);

/* A cost as reports show it. */
double sw_cost_value(const SwProblem *problem, uint64_t cost);

/* ---- Loading and running: link these with `pkg-config --static --libs spillway` ---- */

/* Reads a .c, .h, .ll, .bc, .mir or .sir file, as the command does. `target` is a built-in name or
 * a target file, and `clang_flags` ends with NULL; either may be NULL. It may start clang, llc or a
 * child process, and it keeps each target file until the process ends, so call it from one thread.
 */
SwProgram *sw_load(SwArena *arena, const char *path, const char *target,
                   const char *const *clang_flags, SwError *error);

/* What a program is run with. Zeros give no arguments, no input and the default limits. */
typedef struct {
    const char *const *argv; /* from the program's name on, ending with NULL */
    const char *input;       /* its standard input */
    size_t input_length;
    uint64_t max_steps;  /* instructions of the source, so the same before and after allocation */
    uint64_t max_memory; /* bytes */
} SwInvocation;

typedef struct {
    int status;                  /* from 0 to 255, as a process would give it */
    const char *output, *errors; /* standard output and error, each with a NUL after it */
    size_t output_length, errors_length;
    uint64_t instructions;                 /* executed */
    uint64_t loads, stores, remats, moves; /* those of them that sw_cost counts */
} SwExecution;

/* Interprets the main of a program in which every function is allocated, or none is. `invocation`
 * may be NULL. It fails unless the program exits: with a finding if allocated code broke a rule of
 * the machine, and as bad input on a trap, a limit or a missing function. `execution` then holds
 * what happened until there. */
bool sw_interpret(SwArena *arena, const SwProgram *program, const SwInvocation *invocation,
                  SwExecution *execution, SwError *error);

/* ---- The optimum: link this with `pkg-config --static --libs spillway` ---- */

/* Spill costs, in sw_cost's units. The least of any allocation that keeps the given one's order of
 * instructions lies between `lower` and `upper`. */
typedef struct {
    uint64_t cost; /* of the given allocation */
    uint64_t lower, upper;
    const SwFunction *best; /* passes sw_check and costs `upper`; it may be the given one */
    bool proved;            /* `lower` and `upper` meet, so `best` is optimal */
    bool certified;         /* and the proof was checked in integers, not left to the solver */
    /* `cost` over `lower`, less one: the true gap if `proved`, and else no less than it. It is 0 if
     * both are 0, and infinite if only `lower` is. */
    double gap;
} SwGap;

/* Checks `allocated` against the problem's function, and finds how far its spill cost is from the
 * least possible. The solver runs in a child process for about `seconds`, and running out of time
 * is no failure. */
bool sw_gap(SwArena *arena, const SwProblem *problem, const SwFunction *allocated, double seconds,
            SwGap *gap, SwError *error);

#ifdef __cplusplus
}
#endif

#endif
