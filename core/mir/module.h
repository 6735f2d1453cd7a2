/* A MIR file as it was read, and what the parts of core/mir share.
 *
 *   read.c      the file's documents; header.c, body.c and inst.c read each function
 *   opcodes.c   the opcodes and register classes that are modelled
 *   import.c    a module before allocation, as a program
 *   match.c     a function after allocation, as an allocation
 *   widths.c    that no floating-point value is moved at the wrong width */
#ifndef SW_MIR_MODULE_H
#define SW_MIR_MODULE_H

#include "core/mir/mir.h"
#include "core/support/map.h"
#include "core/support/text.h"

typedef enum {
    SW_MIR_UNKNOWN,
    SW_MIR_PLAIN,
    SW_MIR_CALL,
    SW_MIR_MARKER,  /* the start or end of a call sequence, which has no allocatable register */
    SW_MIR_NOTHING, /* no code; the reader drops it */
    /* An allocator may add and remove these. */
    SW_MIR_COPY,
    SW_MIR_ZERO, /* a copy of $x0 */
    SW_MIR_REMAT,
    SW_MIR_UNDEF,
    SW_MIR_RELOAD,
    SW_MIR_SPILL,
    /* Terminators. Only a branch lets control pass on to what follows it. */
    SW_MIR_BRANCH,
    SW_MIR_JUMP,
    SW_MIR_INDIRECT,
    SW_MIR_RETURN,
    SW_MIR_TAIL
} SwMirKind;

static inline bool sw_mir_is_terminator(SwMirKind kind) { return kind >= SW_MIR_BRANCH; }

typedef struct {
    const char *name;
    SwRegSet regs;
    uint8_t bytes;
} SwMirClass;

typedef struct {
    const char *name; /* without the '%' */
    const SwMirClass *cls;
} SwMirVirtual;

/* A register that can be allocated. Reserved ones are part of the instruction's shape. */
typedef struct {
    uint32_t virtual_id; /* SW_NONE for a physical register */
    SwReg reg;
    uint8_t bytes;
    uint8_t tied; /* for a source, 1 plus the place of its result among these operands; else 0 */
    bool def, early, undef, dead;
} SwMirOperand;

typedef struct {
    SwMirKind kind;
    const char *text; /* as written, less annotations */
    /* The text with `_` for each operand, and nothing that renumbering or allocation changes. */
    const char *shape;
    uint32_t line;
    uint32_t first_operand, operand_count;
    uint32_t block; /* that it names, by position; or SW_NONE */
    uint32_t slot;  /* that a spill or reload names, by position among the objects */
    SwReg reserved; /* the last reserved register that it names, or SW_NO_REG */
    uint8_t bytes;  /* that a spill or reload moves */
} SwMirInst;

typedef struct {
    uint32_t to, weight;
} SwMirEdge;

typedef struct {
    const char *name;
    uint32_t line;
    uint32_t first_inst, inst_count;
    SW_VEC(SwMirEdge) edges;
    SwRegSet live_in;
} SwMirBlock;

typedef struct {
    int64_t offset, size, align;
    uint32_t line;
    bool spill_slot;
} SwMirObject;

typedef SW_VEC(SwMirObject) SwMirObjects;

typedef struct {
    const char *name;
    uint32_t line;
    SW_VEC(SwMirBlock) blocks;
    SW_VEC(SwMirInst) insts;
    SW_VEC(SwMirOperand) operands;
    SW_VEC(SwMirVirtual) virtuals;
    SwMirObjects objects;
    const char *tables; /* its constants and jump tables, in a form that can be compared */
    bool has_frame_pointer, returns_twice;
} SwMirFunction;

struct SwMirModule {
    SW_VEC(SwMirFunction) functions;
    SwMap function_ids;
};

static inline const SwMirOperand *sw_mir_operands(const SwMirFunction *fn, const SwMirInst *inst) {
    return inst->operand_count ? fn->operands.at + inst->first_operand : NULL;
}

/* Whether the operand is one of the imported instruction too. An undefined source needs no value,
 * and a call's dead result is a clobber. */
static inline bool sw_mir_is_imported(const SwMirInst *inst, const SwMirOperand *operand) {
    if (!operand->def)
        return !operand->undef;
    return inst->kind != SW_MIR_CALL || !operand->dead || operand->virtual_id != SW_NONE;
}

/* NULL if there is none. */
const SwMirFunction *sw_mir_function(const SwMirModule *module, const char *name);

/* What an instruction with this opcode is, unless its operands make it plain. `bytes` is set for a
 * load or store that can serve a spill slot. */
SwMirKind sw_mir_opcode_kind(const char *opcode, uint8_t *bytes);

/* NULL if it is not modelled. */
const SwMirClass *sw_mir_class(const char *name, size_t length);

/* Reads a physical register's name, without the '$'. SW_NO_REG if it is in neither file. */
SwReg sw_mir_reg(const char *name, size_t length, uint8_t *bytes);

/* A finding, with its line, unless every floating-point register and slot of an allocated function
 * is read at the width at which it was written. */
bool sw_mir_check_widths(SwArena *arena, const SwMirFunction *after, SwError *error);

#endif
