/* What the probe writes on its standard output: a list of records, each a SwProbeHeader and then
 * `bytes` of payload, padded to a multiple of four. The probe is always built from the source that
 * the library carries, so the format needs no version.
 *
 * Texts, parts, registers, classes and snapshots are numbered from 0 in the order in which they are
 * written, and each comes before its first use. This header is both C and C++. */
#ifndef SW_LLVM_PROTOCOL_H
#define SW_LLVM_PROTOCOL_H

#include <stdint.h>

#define SW_PROBE_NONE UINT32_MAX

typedef enum {
    SW_PROBE_TEXT,     /* with a NUL after it */
    SW_PROBE_PART,     /* SwProbePart, then its extents, each as two words */
    SW_PROBE_REGISTER, /* a part; in the order of LLVM's numbers */
    SW_PROBE_CLASS,    /* the name, the width, then the registers */
    SW_PROBE_SNAPSHOT, /* SwProbeSnapshot, then its arrays in the order of their counts */
    SW_PROBE_STAGE,    /* SwProbeStage, then its forms, then their origins */
    SW_PROBE_FUNCTION, /* its name; for each function of the module, before anything is run */
    SW_PROBE_FINISHED  /* SwProbeFinished */
} SwProbeKind;

typedef struct {
    uint32_t kind, bytes;
} SwProbeHeader;

/* Some bytes of the register file, of a virtual register or of a slot, from the value's lowest up.
 * Writing them also overwrites the extents that follow theirs, as writing eax does the top of rax.
 */
typedef struct {
    uint32_t name; /* of the register or the sub-register index; or none */
    uint32_t reg;  /* or none */
    uint32_t extent_count, bytes;
    uint32_t written_count, written_bytes; /* with those that follow */
} SwProbePart;

typedef enum {
    SW_PROBE_PHYSICAL, /* `part` is of the register file */
    SW_PROBE_VIRTUAL,  /* `part` is of value number `id` */
    SW_PROBE_SLOT,     /* likewise */
    SW_PROBE_MASK,     /* `part` is what a call destroys */
    SW_PROBE_BLOCK     /* `id` is its place in the function */
} SwProbeBase;

enum {
    SW_PROBE_USE = 1 << 0,
    SW_PROBE_DEF = 1 << 1,
    SW_PROBE_EARLY = 1 << 2,
    SW_PROBE_RESERVED = 1 << 3,
    SW_PROBE_CONSTANT = 1 << 4, /* a register that nothing changes */
    SW_PROBE_RENAMABLE = 1 << 5,
    /* Marks, which are the claims of the passes under test. */
    SW_PROBE_UNDEF = 1 << 6, /* of a definition: the rest of the virtual register is lost */
    SW_PROBE_KILLED = 1 << 7,
    SW_PROBE_DEAD = 1 << 8
};

typedef struct {
    uint8_t base; /* SwProbeBase */
    uint8_t tied; /* for a result, 1 plus the place of its source among the operands; else 0 */
    uint16_t flags;
    uint32_t id, part;
    uint32_t cls; /* that the instruction asks of it; or none */
} SwProbeOperand;

typedef enum {
    SW_PROBE_PLAIN,
    SW_PROBE_COPY, /* of operand `from` to operand `to`, either of which may be a slot */
    SW_PROBE_IMPLICIT_DEF,
    SW_PROBE_KILL /* no code; it only carries marks */
} SwProbeRole;

enum {
    SW_PROBE_PURE = 1 << 0,  /* it has no effect but its results */
    SW_PROBE_LOADS = 1 << 1, /* from memory that may change, spill slots aside */
    SW_PROBE_REMAT = 1 << 2, /* its opcode is one that LLVM may rematerialise */
    SW_PROBE_CALL = 1 << 3,
    SW_PROBE_RETURN = 1 << 4,
    SW_PROBE_TERMINATOR = 1 << 5,
    SW_PROBE_BARRIER = 1 << 6, /* control does not pass on to what follows */
    SW_PROBE_EH_LABEL = 1 << 7,
    SW_PROBE_ASM = 1 << 8,
    SW_PROBE_ASM_GOTO = 1 << 9,
    SW_PROBE_RETURNS_TWICE = 1 << 10,
    SW_PROBE_FRAME_SETUP = 1 << 11,   /* the start or the end of a call sequence */
    SW_PROBE_READS_CONSTANT = 1 << 12 /* from memory that never changes */
};

/* The shape is the instruction's text with a hole for each of its first `explicit_count` operands
 * ("\1" for a register, "\2" for a slot and "\3" for any other), and nothing that an allocator may
 * change. The other operands are implicit. */
typedef struct {
    uint32_t shape;
    uint32_t first_operand;
    uint16_t explicit_count, operand_count;
    uint16_t traits;
    uint8_t role; /* SwProbeRole */
    uint8_t to, from;
    uint32_t ordinal;    /* among the function's instructions, those for debugging included */
    uint32_t file, line; /* in the user's source; or none and 0 */
} SwProbeInst;

typedef struct {
    uint32_t number; /* LLVM's */
    uint32_t first_inst, inst_count;
    uint32_t first_edge, edge_count;
    uint32_t first_live_in, live_in_count; /* among the operands */
    uint32_t is_landing_pad, is_asm_target;
} SwProbeBlock;

typedef struct {
    uint32_t to;
    uint32_t weight; /* out of 1 << 31 */
} SwProbeEdge;

/* A virtual register or a spill slot. */
typedef struct {
    uint32_t number; /* LLVM's */
    uint32_t bytes;
    uint32_t cls;  /* none for a slot */
    uint32_t name; /* in the user's source; or none */
} SwProbeValue;

typedef struct {
    uint32_t first, count; /* among the operands */
} SwProbeOperands;

/* One function, at one point of the pipeline. */
typedef struct {
    uint32_t unmodelled; /* the name of something that these records cannot say; or none */
    SwProbeOperands callee_saved;
    SwProbeOperands unwinding; /* what the unwinder sets, and destroys, before a landing pad */
    uint32_t reserved;         /* a part of the register file */
    uint32_t frame_pointer;    /* a register, if the function has one; else none */
    uint32_t has_prologue, tracks_liveness;
    uint32_t block_count, inst_count, operand_count, edge_count, value_count;
    uint32_t fixture_count; /* for MIR, texts: each stack object, jump table and constant */
} SwProbeSnapshot;

/* Another instruction that the target says does the work of `inst`: with operands commuted, or with
 * one of them in a slot or loaded from where instruction `load` loads. Each of its explicit
 * operands has an origin, which is a place among the operands of `inst`, or of `load`. */
typedef struct {
    uint32_t inst, shape;
    uint32_t first_origin;
    uint32_t load;                   /* or none */
    uint32_t folded_use, folded_def; /* operands of `inst`; or none */
    uint32_t zero; /* a constant register that `folded_use` is taken to equal; or none */
} SwProbeForm;

#define SW_PROBE_FROM_LOAD 0x10000U /* added to an origin */
#define SW_PROBE_LITERAL 0x30000U   /* added to a reserved register that it must be */
#define SW_PROBE_FOLDED 0x20000U    /* the origin of the slot */

typedef enum {
    SW_PROBE_COALESCER,
    SW_PROBE_ALLOCATOR, /* with the rewriter that follows it */
    SW_PROBE_SLOT_COLORING,
    SW_PROBE_COPY_PROPAGATION
} SwProbePass;

/* One run of one pass on one function. If it changed nothing, the two snapshots are one. */
typedef struct {
    uint32_t function, pass;
    uint32_t before, after;
    uint32_t form_count, origin_count;
} SwProbeStage;

typedef struct {
    uint32_t function;
    uint32_t failure; /* LLVM's error message; or none */
} SwProbeFinished;

#endif
