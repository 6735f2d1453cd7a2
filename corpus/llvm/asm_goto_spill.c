/* For x86-64. The greedy allocators of LLVM 19 and 22 spill the output of this `asm goto` only on
 * the path that falls through, and reload it on the path that jumps. It should exit with 0.
 * replay: spillway check FILE --llvm 22 --target x86_64
 */
#define CLOBBER_ALL(text)                                                                          \
    __asm__ volatile(text ::                                                                       \
                         : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "r8", "r9", "r10",     \
                           "r11", "r12", "r13", "r14", "r15")

__attribute__((noinline)) long add_41(long x) {
    __asm__ goto("addq $41, %0; jmp %l[taken]" : "+r"(x) : : "cc" : taken);
    CLOBBER_ALL("nop");
    return -x;
taken:
    CLOBBER_ALL("");
    return x;
}

int main(void) { return add_41(1) != 42; }
