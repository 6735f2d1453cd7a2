/* x86-64 and AArch64 on Linux, as two files of whole registers. Like riscv64, they carry LLVM's
 * machine code as opaque instructions. */
#include "core/target/target.h"

#include <strings.h>

#define F(n) (32 + (n))
#define BIT(reg) ((SwRegSet)1 << (reg))
#define SPAN(first, last) ((BIT(last) << 1) - BIT(first))
#define EIGHT(n) (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
#define NAMES(p)                                                                                   \
    p "0", p "1", p "2", p "3", p "4", p "5", p "6", p "7", p "8", p "9", p "10", p "11", p "12",  \
        p "13", p "14", p "15", p "16", p "17", p "18", p "19", p "20", p "21", p "22", p "23",    \
        p "24", p "25", p "26", p "27", p "28"

/* Allocators take the lowest number that will do, so those with short encodings come first. */
enum { RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, RBX, RBP, R14, R15, R12, R13, RSP };

/* clang-format off */
const SwTarget sw_x86_64 = {
    .name = "x86_64",
    .reg_names = {"rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11",
                  "rbx", "rbp", "r14", "r15", "r12", "r13", "rsp",
                  [F(0)] = NAMES("xmm"), "xmm29", "xmm30", "xmm31"},
    .order = {{RAX, RCX, RBX, RDX,  RSI, RDI, R14, R15,  R8, R9, R10, R11,  R12, R13, RBP},
              {EIGHT(F(0)), EIGHT(F(8)), EIGHT(F(16)), EIGHT(F(24))}},
    .reg_count = {15, 32},
    .callee_saved = SPAN(RBX, R13),
    .call_clobbers = SPAN(RAX, R11) | SPAN(F(0), F(31)),
    .zero = {SW_NO_REG, SW_NO_REG},
    .stack_pointer = RSP,
    .frame_pointer = RBP,
    .link = SW_NO_REG,
    .callee_address = R11,
    .args = {{RDI, RSI, RDX, RCX, R8, R9}, {EIGHT(F(0))}},
    .arg_count = 6,
    .result = {RAX, F(0)},
    .dividend = SW_NO_REG,
    .divisor = SW_NO_REG,
    .quotient = SW_NO_REG,
};

const SwTarget sw_aarch64 = {
    .name = "aarch64",
    .reg_names = {NAMES("x"), "fp", "lr", "sp", NAMES("q"), "q29", "q30", "q31"},
    .order = {{0, 1, 19, 2,  3, 4, 20, 21,  5, 6, 7, 22,  8, 9, 23, 24,
               10, 11, 12, 13, 14, 15, 16, 17, 18, 25, 26, 27, 28, 29, 30},
              {F(0), F(1), F(8), F(2),  F(3), F(4), F(9), F(10),  F(5), F(6), F(7), F(11),
               EIGHT(F(16)), EIGHT(F(24)), F(12), F(13), F(14), F(15)}},
    .reg_count = {31, 32},
    .callee_saved = SPAN(19, 29) | SPAN(F(8), F(15)),
    .call_clobbers = SPAN(0, 18) | BIT(30) | SPAN(F(0), F(7)) | SPAN(F(16), F(31)),
    .zero = {SW_NO_REG, SW_NO_REG},
    .stack_pointer = 31,
    .frame_pointer = 29,
    .link = 30,
    .callee_address = 16,
    .args = {{EIGHT(0)}, {EIGHT(F(0))}},
    .arg_count = 8,
    .result = {0, F(0)},
    .dividend = SW_NO_REG,
    .divisor = SW_NO_REG,
    .quotient = SW_NO_REG,
};
/* clang-format on */

const SwTarget *sw_target_of_llvm(const char *name) {
    if (!strcasecmp(name, sw_x86_64.name))
        return &sw_x86_64;
    return strcasecmp(name, sw_aarch64.name) ? NULL : &sw_aarch64;
}
