; LLVM 22 gives an early result the register of an undefined input that is fixed to it. The assembly
; reads its input before and after it writes the result, and returns the difference.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
; wrong with -O2, right with -O0
target triple = "x86_64-linux-gnu"

define i32 @main() {
  %changed = call i32 asm sideeffect "movl $1, %r8d; leal 1(%r8), $0; subl $1, %r8d; movl %r8d, $0", "=&r,{eax},~{r8},~{flags}"(i32 undef)
  ret i32 %changed
}
