/* One of LLVM's machines in the terms of a built-in target. A *root* is one of the target's whole
 * registers, and stands for each of LLVM's that lies within it, as rax does for eax and ah. */
#ifndef SW_LLVM_MACHINE_H
#define SW_LLVM_MACHINE_H

#include "core/llvm/dump.h"

/* The root of a tuple. */
#define SW_SEVERAL_REGS ((SwReg)0xFE)

/* The lowest `bytes` of each root of one file, and the class that spills just those. */
typedef struct {
    uint32_t cls, bytes;
    uint32_t regs[SW_REGS / SW_CLASSES];
} SwLlvmView;

typedef struct {
    const SwTarget *target;
    const SwLlvmDump *dump;
    SwReg *roots; /* by LLVM's register; SW_NO_REG outside the two files */
    /* By LLVM's class: the roots of its registers, and how many each of those has. Tuples of
     * integer registers count as outside the two files. */
    SwRegSet *class_roots;
    uint8_t *class_members;
    uint32_t first_byte[SW_REGS];         /* of each root, in LLVM's register file; or SW_NONE */
    SW_VEC(SwLlvmView) views[SW_CLASSES]; /* the narrowest first */
} SwLlvmMachine;

/* The target that carries the triple's code, or NULL. */
const SwTarget *sw_llvm_target(const char *triple);

SwLlvmMachine *sw_llvm_machine(SwArena *arena, const SwTarget *target, const SwLlvmDump *dump);

/* The narrowest that has that many bytes, or else the widest. */
const SwLlvmView *sw_llvm_view(const SwLlvmMachine *machine, SwClass cls, uint32_t bytes);

/* LLVM's register for that many of a root's bytes. */
uint32_t sw_llvm_register(const SwLlvmMachine *machine, SwReg root, uint32_t bytes);

/* Those whose lowest byte is in the part. */
SwRegSet sw_roots_in(const SwLlvmMachine *machine, uint32_t part);

/* Whether the class offers a register that has no root and is not in the part `reserved`, as it
 * does with APX's r16 to r31. */
bool sw_has_unknown_regs(const SwLlvmMachine *machine, uint32_t cls, uint32_t reserved);

/* Those that a physical or virtual register may be in. None for any other operand. */
SwRegSet sw_operand_roots(const SwLlvmMachine *machine, const SwLlvmCode *code,
                          const SwProbeOperand *operand);

/* The members of a virtual tuple that such an operand names. Anything else has just one. */
SwExtent sw_operand_members(const SwLlvmMachine *machine, const SwLlvmCode *code,
                            const SwProbeOperand *operand);

static inline bool sw_is_in_tuple(const SwLlvmMachine *machine, const SwLlvmCode *code,
                                  const SwProbeOperand *operand) {
    return operand->base == SW_PROBE_VIRTUAL &&
           machine->class_members[code->values[operand->id].cls] > 1;
}

/* The register of a class of tuples that starts with that root. */
uint32_t sw_llvm_tuple(const SwLlvmMachine *machine, uint32_t cls, SwReg first);

/* The bytes that an operand names, counted from the lowest of its root, or of each. */
SwExtent sw_operand_extent(const SwLlvmMachine *machine, const SwLlvmCode *code,
                           const SwProbeOperand *operand);

#endif
